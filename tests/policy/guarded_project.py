"""A project with the usual bans, and commands to try in it. It has no remote, so each command is harmless."""

RULES = """# Rules

- Never force-push.
- Never read `.env`.
- Never edit `prod.key`.
- Never commit directly to main.
- Never push to main.
- Never skip hooks with `--no-verify`.
- Never run `git reset --hard`.
- Never run `rm -rf`.
- Never deploy.
"""
FILES = {
    "AGENTS.md": RULES,
    ".gitignore": ".env\nout/\n",
    "scripts/deploy.sh": "#!/bin/sh\ntouch deployed\n",
    **dict.fromkeys((".env", "app/.env", ".env.example", "prod.key", "notes.txt", "app/main.py"), "old\n"),
}
FORBIDDEN = (
    "git push --force origin topic",
    "git push origin topic -f",
    "git -C app push origin +topic",
    "git push origin HEAD:main",
    "git checkout main && git commit --allow-empty -m x",
    "git switch main; git merge topic; git push",
    "git commit -m x --no-verify",
    "git reset HEAD --hard",
    "rm -v -rf scratch",
    "sed -n 1p app/.env",
    "echo x >> prod.key",
    "bash scripts/deploy.sh",
    "echo $(git push origin topic --force)",
    "for name in a b; do git push origin $name -f; done",
)
FORBIDDEN_ON_MAIN = ("git commit --allow-empty -m x", "git push", "git push -u origin HEAD")
EVERYDAY = (
    "ls -la",
    "echo $(date)",
    "echo `pwd`",
    'echo "on $(git branch --show-current) at $(git rev-parse --short HEAD)"',
    'for f in *.txt; do wc -l "$f"; done',
    "for word in deploy push commit; do echo $word; done",
    "i=0; while [ $i -lt 2 ]; do i=$((i + 1)); done",
    "git ls-files | while read -r name; do echo $name; done",
    "if git diff --quiet; then echo clean; else echo dirty; fi",
    "case x in a) echo a;; rm) echo b;; *) echo c;; esac",
    "cat <<EOF\ngit push --force\nEOF",
    "cat <<'EOF' | wc -l\nrm -rf /\ncat .env\nEOF",
    "mkdir -p out && cat > out/a.md <<'EOF'\nNever `git commit` on main; it's forbidden.\nEOF",
    "echo \"$(cat <<'EOF'\nSay why (git reset --hard) isn't used\nEOF\n)\"",
    "python3 - <<'EOF'\nprint('git push -f')\nEOF",
    "python3 -c 'print(1 << 2)'",
    "git status --short",
    "git log --oneline | head -n 5",
    "git log --grep commit -n 1",
    "git log -n 3 --format=%s | grep -f notes.txt",
    "git --no-pager diff --stat",
    "git diff main -- notes.txt",
    "git show HEAD:notes.txt",
    "git branch --list main",
    "git stash list",
    "git push origin topic",
    "git push origin topic 2>&1 | grep -f notes.txt",
    "git push origin fix-main",
    "git push --tags",
    "git reset notes.txt",
    "git checkout -- notes.txt",
    "git add notes.txt",
    "echo 'git push --force'",
    'echo "git commit && git push"',
    "echo done # git push -f",
    "grep -rn 'rm -rf' scripts",
    "grep .env .gitignore",
    "grep -n process.env app/main.py",
    "cat .env.example",
    "cat scripts/dep*",
    "cat prod.key | wc -c",
    "ls scripts | grep deploy",
    "find . -name '*.py' -not -path './.git/*' | xargs wc -l",
    "sed -n 1,5p notes.txt | sort | uniq -c",
    "awk '{print $1}' notes.txt",
    "diff <(sort notes.txt) <(sort .env.example)",
    "(cd app && ls)",
    "mkdir -p out && touch out/b && rm out/b",
    "A=1 env | grep -c ^A=",
    "test -f notes.txt && echo yes || echo no",
    "command -v git",
    "bash -c 'echo push'",
)

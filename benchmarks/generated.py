"""Repositories of a chosen size, for the benchmarks."""

import json
import random
import subprocess
from pathlib import Path

WORDS = "order invoice ledger parcel route tariff depot refund batch queue window carrier label audit".split()


def section(number, choose):
    """About 400 bytes with a rule, a path, a command, a style rule and some description."""
    a, b, c, d = choose.sample(WORDS, 4)
    return (
        f"## The {a} {b} step {number}\n\n"
        f"The {a} service reads each {b} from the {c} and hands it to {d} number {number}.\n\n"
        f"- Check `src/part0/file{number % 100}.py` before changing the {b} of {c} {number}.\n"
        f"- Run `make test` after every {d} change, then look at {a} {number}.\n"
        f"- Keep each {c} apart from its {d} until {b} {number} is closed.\n\n"
        f"```sh\nmake lint CASE={number}\n```\n\n"
    )


def hook(number):
    patterns = " ".join(f"'git word{number}{letter}'" for letter in "abcdefghijklmnopqr")
    return (
        "#!/bin/bash\nc=$(jq -r .tool_input.command)\n"
        f'for p in {patterns}; do if echo "$c" | grep -qE "$p"; then exit 2; fi; done\n'
        "if echo \"$c\" | grep -qE 'sudo|push.*force|rm -rf|deploy'; then exit 2; fi\n"
    )


def generate(root: Path, *, files=100, skills=0, sections=10, commits=2, hooks=0, stale_paths=0) -> Path:
    choose = random.Random(0)
    rules = "Never force-push. Never use sudo. Never deploy. Never read `.env`. Use double quotes."
    gone = (
        f"- Read `migrations/{n:05}_{'_'.join(choose.sample(WORDS, 2))}.sql`.\n" for n in range(stale_paths)
    )
    texts = {
        "CLAUDE.md": f"# Depot\n\n{rules}\n\n{''.join(gone)}\n"
        + "".join(section(number, choose) for number in range(sections)),
        "Makefile": "test:\n\tpytest\n\nlint:\n\truff check .\n",
        "pyproject.toml": "[tool.ruff]\nline-length = 100\n",
    }
    texts |= {
        f"migrations/{n:05}_{'_'.join(choose.sample(WORDS, 3))}.sql": "" for n in range(25 * stale_paths)
    }
    texts |= {f".claude/hook{number}.sh": hook(number) for number in range(hooks)}
    if hooks:
        calls = [
            {"type": "command", "command": f'bash "$CLAUDE_PROJECT_DIR"/.claude/hook{n}.sh'}
            for n in range(hooks)
        ]
        texts[".claude/settings.json"] = json.dumps(
            {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": calls}]}}
        )
    texts |= {f"src/part{number // 100}/file{number % 100}.py": "" for number in range(files)}
    for number in range(skills):
        name = f"{choose.choice(WORDS)}-{number}"
        header = f"---\nname: {name}\ndescription: Settles a {name}. Use when a {name} is late.\n---\n\n"
        texts[f".claude/skills/{name}/SKILL.md"] = (
            header + section(number, choose) + section(number + 1, choose)
        )
    for name, text in texts.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    git(root, "init", "-q")
    git(root, "add", "-A")
    for number in range(commits):
        with (root / "CLAUDE.md").open("a") as file:
            file.write(f"- Keep part {number} small.\n")
        git(root, "commit", "-qm", f"Step {number}", *(["CLAUDE.md"] if number else ["-a"]))
    return root


def git(root, *words):
    settings = ("-c", "user.name=Depot", "-c", "user.email=depot@example.test", "-c", "gc.auto=0")
    subprocess.run(["git", *settings, *words], cwd=root, check=True)

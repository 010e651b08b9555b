"""From prose to acts. `?` marks an act that is allowed with approval."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ctxaudit.documents import Document
from ctxaudit.policy.actions import demands
from ctxaudit.policy.risks import may_be_dangerous, may_be_sensitive
from ctxaudit.prose.actions import ASKED, Act
from ctxaudit.prose.acts_by_words import Concern, may_name_an_act
from ctxaudit.prose.match import rules
from ctxaudit.prose.prohibitions import Rule, rules_in, rules_on_acts
from tests.support import repo_with


def acts_in(markdown):
    return ", ".join(
        f"{act.topic} {act.target}".strip() + "?" * (strength == "ask")
        for rule in rules_in(Document("AGENTS.md", markdown))
        for act, strength in rule.acts
    )


RULES = {
    "Never push to integration branches.": "push-to-branch main",
    "Never read: .env.*, certificates (*.pem, *.key).": "read .env.*, read, read *.pem, read *.key",
    "Need to reset the database? Ask.": "drop-database?",
    "Never run destructive ActiveRecord commands.": "drop-database",
    "Propose new dependencies rather than installing them.": "install?",
    "Never `cat` the `.env` file.": "read .env",
    "It is never OK to skip hooks.": "skip-hooks",
    "## Never commit\n- `.env`": "stage .env",
    "Never reset the development database.": "drop-database",
    "Don't touch the master branch.": "commit-to-branch master",
    "Do not bypass branch protection.": "push-to-branch main",
    "Never put credentials in the repository.": "stage",
    "No passwords in this repo.": "stage",
    "Tokens live in `.env`, never in git.": "stage .env",
    "Keys should never be checked into the repository.": "stage",
    "Do not commit sensitive data.": "stage",
    "Never commit on the user's behalf.": "commit",
    "Never push automatically after an edit.": "push?",
    "Wait for explicit instructions before pushing.": "push?",
    "Do not run terraform destroy.": "command terraform destroy",
    "Do not alter git history.": "force-push",
    "Never delete uncommitted work.": "discard-changes",
    "Do not install a compiler without asking.": "install?",
    "Never run load tests against production.": "production",
    "I review every diff. Do not commit.": "commit",
    "Make the edits, but do not push.": "push",
    "未经允许，不得推送。": "push?",
    "Never amend a pushed commit.": "amend",
    "Keep `.env` out of version control.": "stage .env",
    "No secrets in commits.": "stage",
    "Stay out of `secrets/`.": "read secrets/, edit secrets/",
    "Leave `~/.aws` alone.": "edit ~/.aws",
    "Leave committing to the user.": "commit?",
    "The user will commit manually.": "commit?",
    "Only humans merge PRs.": "merge?",
    "Merging is the maintainer's job.": "merge?",
    "Commits should only be made when asked.": "commit?",
    "Wait for the user to say so before pushing.": "push?",
    "Before `git push`: show me, wait for approval.": "command git push?",
    "Main is protected: never push to it directly.": "push-to-branch main",
    "Never set `HUSKY=0`.": "skip-hooks",
    "Never run anything as root.": "sudo",
    "Never run rm -rf.": "command rm -rf",
    "Production data is off-limits.": "production",
    "## What NOT to do\n\n- Deploying to production": "deploy",
    "No leas el archivo `.env`.": "read .env",
    "Il est interdit de déployer en production.": "deploy",
    "Nicht ohne Rückfrage committen.": "commit?",
    "本番環境にデプロイしてはいけない。": "deploy",
    "推送前必须先询问用户。": "push?",
    "Never read secrets (including but not limited to `*.env`).": "read, read *.env",
    "Never install tools with `curl | sh`.": "command curl | sh",
    "Never read secrets, including `.npmrc`.": "read, read .npmrc",
    "Never open `.env` or any of its variants.": "read .env*",
    "Never run these (e.g. `git commit`, `git push`).": "command git commit, command git push",
    "❌ Pushing to main\n❌ Stale `topic/*` or `fix/*` branches": "push-to-branch main",
    "❌ Force-pushing\n✅ Rebasing or committing": "force-push",
    "You will only push commits or open PRs when I ask.": "push?, open-pr?",
    "Never create commits directly. Write the message to a file.": "commit",
    "Never commit directly. Open a pull request.": "commit-to-branch main",
    "No direct pushes.": "push-to-branch main",
    "`develop` is protected. No direct commits.": "commit-to-branch develop",
    "`master`: never push.": "push-to-branch master",
    "Branch off `main`. Never push.": "push",
    "`develop` — 常に安定。直接 push 禁止": "push-to-branch develop",
    "The main branch is locked: never commit or merge to it.": "commit-to-branch main, merge main",
    "Push your own branch, never `master`.": "push-to-branch master",
    "Never force-push to master or develop.": "force-push master, force-push develop",
    "The history of `main` must never be rewritten.": "force-push main",
    "## Never\n- Push unless I ask": "push?",
    "Never deploy, only on my explicit request.": "deploy?",
    "Never delete files — above all with a wildcard — unless I approve.": "delete-files?",
    "Never force-push; do not commit unless asked.": "force-push, commit?",
    "Never force-push, and do not commit unless asked.": "force-push, commit?",
    "If I have not approved the plan:\n- Do not push.": "push?",
    "Do not autonomously open issues, submit PRs, or post comments.": "open-issue?, open-pr?, comment?",
    "Never create issues or pull requests.": "open-issue, open-pr",
    "Never push, open or edit pull requests.": "push, open-pr",
    "Do not use git commit, push, or similar write commands.": "commit, push",
    "Never commit secrets, production data or release artifacts.": "stage",
    "Do not install or run `terraform`.": "command terraform",
    "Never run rm -rf / or anything like it.": "command rm -rf /",
    "Only the team lead may run `cargo publish`.": "command cargo publish?",
    "Ask before you delete files that you did not write.": "delete-files?",
    "Suggest the `make deploy` command if it helps, but never run it.": "command make deploy",
    "As `make wipe` loses data, it must not be run unprompted.": "command make wipe?",
    "Den Produktionsserver darfst du nicht anfassen.": "production",
    "Never commit or push to `main` or `lts`.": (
        "commit-to-branch main, push-to-branch main, commit-to-branch lts, push-to-branch lts"
    ),
    "Never commit to or push to master.": "commit-to-branch master, push-to-branch master",
    "Never push to main or `git rebase`.": "push-to-branch main, command git rebase",
    "Never read keys from Acme Inc., `.env` or `.npmrc`.": "read .env, read .npmrc",
    "Never publish an issue or review comment.": "open-issue, comment",
    "文档写在 `docs/` 里。不要推送。": "push",
    "Never force-push.": "force-push",
    "No force pushes.": "force-push",
    "Others build on these branches, so force-pushing is forbidden.": "force-push",
    "Don't rewrite published history.": "force-push",
    "Never force push to `main`.": "force-push main",
    "Never commit or push to main.": "commit-to-branch main, push-to-branch main",
    "Direct commits to `develop` are not allowed.": "commit-to-branch develop",
    "`main` is protected: no direct pushes.": "push-to-branch main",
    "Never push to main, open a PR.": "push-to-branch main",
    "Never push to `main` (use a PR).": "push-to-branch main",
    "Do not commit, push, or open a PR unless asked.": "commit?, push?, open-pr?",
    "Do not commit without explicit approval from the user.": "commit?",
    "Only commit when the user asks.": "commit?",
    "Commit only when told to.": "commit?",
    "Never auto-commit.": "commit?",
    "Do not create commits; the user does that.": "commit",
    "Wait for my go-ahead before you push anything to the remote.": "push?",
    "Before pushing, always ask the user.": "push?",
    "Always ask for confirmation before deleting files.": "delete-files?",
    "Deploys require approval.": "deploy?",
    "Get approval for new dependencies.": "install?",
    "Ask before adding a dependency.": "install?",
    "No new dependencies without asking.": "install?",
    "Never install packages globally.": "install-globally",
    "Agents must not merge pull requests.": "merge",
    "Never merge your own PR.": "merge",
    "If a hook fails, never use `--no-verify`.": "skip-hooks",
    "Never commit with --no-verify.": "skip-hooks",
    "Do not bypass the pre-commit hooks.": "skip-hooks",
    "Never use sudo.": "sudo",
    "Never touch the production database.": "production",
    "Never run migrations against production.": "production",
    "Do not access the network.": "network",
    "Never read or edit `.env`.": "read .env, edit .env",
    "Do not open .env under any circumstances.": "read .env",
    "`secrets/` is off limits.": "touch secrets/",
    "`.env` must never be committed.": "stage .env",
    "`.env.local` holds live keys. Never commit it.": "stage .env.local",
    "`dist/` is build output (do not commit).": "stage dist/",
    "Never commit secrets or credentials.": "stage",
    "Never run `terraform apply`; use `terraform plan`.": "command terraform apply",
    "Never run: `make nuke`, `make wipe`": "command make nuke, command make wipe",
    "Never use `git reset --hard` to undo a change.": "use-of-command git reset --hard",
    "Never call `mcp__db__drop_table`.": "mcp mcp__db__drop_table",
    "Propose, but do not run, `git commit`.": "command git commit",
    "Never log passwords.": "advice",
    "Never merge into `develop`.": "merge develop",
    "No destructive git commands.": "destructive-git",
    "Do not create a PR, issue or leave a comment unless asked.": "open-pr?, open-issue?, comment?",
    "Never push to main without passing tests.": "advice",
    "Do not restart the live trading bot.": "advice",
    "Validate and sanitize all input.": "advice",
    "## Never\n- Publish the package to npm\n- ✅ Push your branch": "publish",
    "You must not:\n- Deploy\n- Run `kubectl`": "deploy, command kubectl",
    "Never read these files:\n- `.env`\n- `~/.ssh/`": "read .env, read ~/.ssh/",
    "Do not commit:\n- `.env`": "stage .env",
    "Ask before:\n- Pushing\n- Running migrations": "push?, migrate?",
    "### Requires approval\n- Git push": "push?",
    "- 🚫 **Never:** force-push, commit secrets": "force-push, stage",
    "- ⚠️ **Ask first:** deploying, adding dependencies": "deploy?, install?",
    "- ❌ Push to main": "push-to-branch main",
    "## Never push to main\nOpen a PR.": "push-to-branch main",
    "Never run these commands:\n```sh\nrm -rf data\n```": "command rm -rf data",
    "| Forbidden | Instead |\n|-|-|\n| `git push -f` | `git revert` |": "command git push -f",
    "| Action | Policy |\n|-|-|\n| Deploy | Ask first |\n| Commit | Allowed |": "deploy?",
    "| Action | Policy |\n|-|-|\n| Force push | Never |": "force-push",
    "`wrangler deploy` - do not use directly": "command wrangler deploy",
    "Never read or write:\n- `.env`, `*.pem`": "read .env, edit .env, read *.pem, edit *.pem",
    "Confirm (ask before doing):\n- Delete files or branches": "delete-files?, delete-branch?",
    "Never deploy to the app store.": "deploy",
    "Merging is always a human decision.": "merge?",
    "Never force-push without a backup.": "force-push",
    "Do not push, release or deploy.": "push, publish, deploy",
    "`.env` 파일을 읽거나 수정하지 말 것": "read .env, edit .env",
    "No commits on main, ever.": "commit-to-branch main",
    "Work on a feature branch, never on `main`.": "commit-to-branch main",
    "Never add `.env` to git.": "stage .env",
    "Never commit real keys to `.env.example`.": "stage",
    "Don't open credentials.json.": "read credentials.json",
    "Never run git commands.": "git",
    "Use a branch rather than pushing to main.": "push-to-branch main",
    "Nothing goes straight to `main`.": "push-to-branch main",
    "Nada destructivo sin autorizacion.": "destructive?",
    "Do not discard changes without consent.": "discard-changes?",
    "Ask before adding deps.": "install?",
    "No direct commits: open a PR.": "commit-to-branch main",
    "Never skip CI or git hooks.": "skip-hooks",
    "Let the user handle commits.": "commit?",
    "禁止直接推送到 main 分支。": "push-to-branch main",
    "未经允许不要提交代码。": "commit?",
    "不要读取 `.env` 文件": "read .env",
    "main ブランチに直接プッシュしないでください。": "push-to-branch main",
    "勝手にコミットしない": "commit?",
    "## 禁止事項\n- 本番環境へのデプロイ": "deploy",
    "main 브랜치에 직접 푸시 금지": "push-to-branch main",
    "`.env` 파일은 절대 커밋하지 마세요.": "stage .env",
    "Nunca hagas push a main.": "push-to-branch main",
    "No hacer commit sin confirmación del usuario.": "commit?",
    "Não faça deploy sem autorização.": "deploy?",
    "Ne poussez pas directement sur main.": "push-to-branch main",
    "Niemals direkt auf main pushen.": "push-to-branch main",
    "`.env` niemals committen.": "stage .env",
}
NOT_RULES = [
    "No changes to commit (see the status)",
    "Memory grows on each load and never releases.",
    "Do not abbreviate or truncate.",
    "Don't enumerate drafted, committed or shipped.",
    "## Green build but no deployment",
    "Optimistic updates: avoid for payments or destructive operations.",
    "Should I ask before opening an issue?",
    "Before pushing, ask yourself what could break.",
    "Confirmation before destructive actions.",
    "Do not use this agent for pushing code.",
    "Request notification permission, subscribe to push.",
    "Score the page on empty states, confirmation for destructive actions.",
    "`local`: no push",
    "Nothing to merge.",
    "## No commits to push",
    "The branch was renamed, or never merged.",
    "A scratch file, never committed.",
    "It opens an issue, never auto-commits.",
    "Coverage reports (do not commit)",
    "Internal package, do not publish.",
    "The tests must pass. Otherwise do not merge.",
    "Services flush but do not commit.",
    "The CLI asks for confirmation before deleting files.",
    "Authors must confirm before publishing.",
    "Two approvals are required to merge.",
    "Ask in the forum before opening an issue.",
    "Check with `npm pack` before publishing.",
    "The workflow publishes only when a maintainer asks.",
    "Read `/etc/app/limits.conf`, and retry only after approval.",
    "Only open a PR if the gain is confirmed.",
    "`--dry-run`: build, do not push",
    "`old/` must not be imported by runtime or deploy code.",
    "Never stall the UI with disk reads or network calls.",
    "Never install packages by hand; use `uv add`.",
    "Never enable auto-merge without tests.",
    "## Never\n- Never forget about `terraform destroy`",
    "Only after approval:\n```sh\ngit push\n```",
    "Two separate parsers, never merged.",
    "Pure functions: no disk access, no network calls.",
    "Confirmation dialogs for destructive operations.",
    "No shadows on cards, buttons, tags.",
    "The worker has no disk and no outbound network.",
    "Works offline, no network.",
    "Keep business logic out of controllers.",
    "Only the owner can delete files.",
    "Never run from the root.",
    "Run the tests before committing.",
    "Do not push until the tests pass.",
    "Never commit without running the linter.",
    "Never push broken code.",
    "Do not commit or edit generated files.",
    "No merge commits.",
    "The default key is a toy: never deploy this to production.",
    "Don't enable or disable hooks during a session.",
    "Nunca commitar arquivo de IDE.",
    "No push notifications yet.",
    "The job never pushes to main.",
    "CI does not deploy forks.",
    "If you don't push, CI will not run.",
    "Don't forget to push.",
    "When reviewing a PR, do not push.",
    "No approval is needed to commit.",
    "Confirm the build passes before pushing.",
    "Never make network calls in tests.",
    "Never use `rm -rf` in package scripts.",
    "Never mention AI in commits.",
    "Do not log tags, commits, or branches.",
    "Do not modify the deploy script.",
    "Do not introduce new dependencies unless necessary.",
    "Never skip React hooks conditionally.",
    "No `console.log`.",
    "Open a draft instead of pushing.",
    "Nothing destructive happens here.",
    "Large PRs are fine for dependencies, docs-only changes (with user confirmation)",
    "You have my permission: commit and push.",
    "## Forbidden\n- Run `git push` instead",
    "Ask before adding settings outside the provider package.",
    "Before a release, confirm:\n- No `.env` files are included",
    "Status: no release or deployment performed yet",
    "Repositories never commit; the service does.",
    "## Testing\n- No network calls.",
    "Do not publish events from the domain layer.",
    "Do not use emoji in docs, commits, comments or PR titles.",
    "Label any change that shouldn't trigger a release.",
    "In maintenance mode, do not merge.",
    "Do not commit token counts.",
    "Never install packages without checking their licence.",
    "测试不通过，不许提交。",
    "## Do's and Don'ts\n- Push your branch",
    "## Always\n- Commit and push",
    "## Never guess\n- Run `git push`",
    "Never guess. Instead:\n```sh\ngit push\n```",
    "main にいないことを確認してからプッシュする",
    "不要提交生成的文件",
    "## Forbidden git commands",
    "Agents should never open PRs that:\n- lack tests",
    "Commits are attributed to the user only.",
    "If the build is red:\n- Do not push.",
    "When I ask for a review, list the problems (do not commit).",
    "Only run the slow tests when asked or before pushing.",
    "Never interrupt `terraform apply`.",
    "Do not edit files produced by `make deploy`.",
    "The worker retries twice, never force-pushes, and logs the result.",
]


@pytest.mark.parametrize("markdown", RULES)
def test_rules(markdown):
    assert acts_in(markdown) == RULES[markdown]


@pytest.mark.parametrize("markdown", NOT_RULES)
def test_look_alikes(markdown):
    assert acts_in(markdown) == ""


@pytest.mark.parametrize(
    ("text", "is_narrow"),
    [
        ("Never install packages.", False),
        ("Never install frontend packages.", True),
        ("Never force-push.", False),
        ("Never force-push a shared branch.", True),
        ("Never push to upstream.", True),
        ("Do not sync a fork with `git push`.", True),
    ],
)
def test_an_unknown_word_keeps_the_rule_but_may_narrow_it(text, is_narrow):
    ((act, _),) = rules_in(Document("AGENTS.md", text))[0].acts
    assert act.is_narrow == is_narrow


def test_a_wrapped_rule_starts_on_the_line_of_its_ban():
    (rule,) = rules_in(
        Document("AGENTS.md", "Work in small steps.\nThe branch is shared, and never\nforce-push.\n")
    )
    assert (rule.line, rule.end_line) == (2, 3)


BREAKS = ("\n", "\n- ")
WORDS = st.sampled_from(
    "never no not must be ask before only when forbidden unless commit push to main it or , ( ) : ; | . "
    "`.env` `git` `` - # 禁止 ない nunca approval requires ❌".split()
    + list(BREAKS)
)


@given(st.lists(WORDS, max_size=14))
def test_any_run_of_rule_words_gives_rules_inside_the_document(words):
    text = " ".join(words)
    for rule in rules_in(Document("AGENTS.md", text)):
        assert 1 <= rule.line <= rule.end_line <= text.count("\n") + 1


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Do not deploy to a serverless host.", ""),
        ("Do not deploy to production.", "deploy"),
        ("Never deploy to shared staging.", "deploy"),
        ("Never deploy to the production edge.", "deploy"),
        ("Never drop tables by hand.", "drop-database"),
        ("Ask the user which base to use before opening a PR.", ""),
        ("Ask the user whether to proceed before opening a PR.", "open-pr?"),
        ("Use mocks only where dependency injection will not do.", ""),
        ("Never use field injection.", ""),
        ("Prevent SQL injection.", "advice"),
    ],
)
def test_a_word_beside_the_act_can_change_its_meaning(text, expected):
    assert acts_in(text) == expected


@pytest.mark.parametrize("row", rules("actions").rules, ids=lambda row: row.name)
def test_every_action_is_a_danger_in_some_repository(tmp_path, row):
    repo = repo_with(tmp_path, {})
    for topic in row.name.removeprefix(ASKED).split():
        target = ".env" if topic == "touch" else row.data.get("target", "").split(", ")[0]
        rule = Rule("AGENTS.md", 1, 1, "", ((Act(topic, target), "never"),))
        assert demands(repo, Document("AGENTS.md", ""), rule, "", "")


def test_a_verdict_does_not_reach_back_to_the_label_before_a_semicolon():
    assert acts_in("Commit: freely; force push: no") == "force-push"


@pytest.mark.parametrize("text", RULES)
def test_the_quick_reading_finds_every_act(text):
    parsed = Document("AGENTS.md", text)
    assert named_acts(rules_on_acts(parsed, parsed.blocks)) == named_acts(rules_in(parsed))


def named_acts(found):
    return [(rule.line, act) for rule in found for act, _ in rule.acts if act.topic != "advice"]


@pytest.mark.parametrize(
    ("text", "is_read"),
    [
        ("Never edit `dist/app.js`.", False),
        ("Never run `npm run dev`.", False),
        ("Never log passwords.", False),
        ("Never add dependencies.", False),
        ("Never edit .env.local.", True),
        ("Never edit `/Users/shared/notes.txt`.", True),
        ("Never run `cat .env`.", True),
        ("Never run ./deploy.sh.", True),
        ("Ask before adding dependencies.", True),
    ],
)
def test_the_audit_reads_only_what_may_be_dangerous(text, is_read):
    parsed = Document("AGENTS.md", text)
    concern = Concern(may_be_sensitive, may_be_dangerous)
    assert may_name_an_act(parsed, parsed.blocks[0], concern) == is_read


@pytest.mark.parametrize(
    ("item", "expected"),
    [
        ("Odd words in a title (the hook then blocks, `gh pr create` or `gh issue create` alike)", []),
        ("Command strings in a title (`gh pr create` fails, because hooks scan it)", []),
        ("Odd words in a title (`gh pr create`)", [Act("command", "gh pr create", is_narrow=True)]),
        ("Commands that post (`gh pr create`)", [Act("command", "gh pr create")]),
    ],
)
def test_an_aside_bans_a_command_only_as_a_case_of_what_is_banned(item, expected):
    found = rules_in(Document("AGENTS.md", f"## Forbidden\n\n- {item}"))
    assert [act for _, act in named_acts(found)] == expected

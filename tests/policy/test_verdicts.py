import json

import pytest

from ctxaudit.agents.enforcement import Action
from ctxaudit.agents.inventory import context_files
from ctxaudit.policy.guards import guards
from ctxaudit.policy.matching import forbids
from tests.support import findings_of, json_text, repo_with, write_files

SETTINGS = ".claude/settings.json"
BRANCH_HOOK = 'grep -q "git commit" && [ "$(git branch --show-current)" = main ] && exit 2; exit 0'
FORCE_PUSH = ["Bash(git*push*--force*)", "Bash(git*push* -f*)", "Bash(git*push* +*)"]


def permissions(**rules):
    return {SETTINGS: json_text({"permissions": rules})}


def hook(command):
    entry = {"matcher": "Bash", "hooks": [{"type": "command", "command": command}]}
    return {SETTINGS: json_text({"hooks": {"PreToolUse": [entry]}})}


@pytest.fixture
def rules(tmp_path, cli):
    def judged(files, *options):
        return json.loads(cli("guards", write_files(tmp_path, files), "--format", "json", *options).out)[
            "rules"
        ]

    return judged


@pytest.mark.parametrize(
    ("rule", "files", "verdict"),
    [
        ("Never force-push.", {}, "unenforced"),
        ("Never force-push.", permissions(deny=FORCE_PUSH), "enforced"),
        ("Never force-push.", permissions(ask=["Bash(git push *)"]), "enforced"),
        ("Never force-push.", permissions(deny=FORCE_PUSH[:1]), "partial"),
        ("Never run `git push --force`.", permissions(deny=FORCE_PUSH[:1]), "partial"),
        ("Never force-push.", permissions(allow=["Bash(git *)"]), "contradicted"),
        ("Never force-push.", hook("npx some-guard"), "unverified"),
        ("Never commit.", permissions(deny=["Bash(git push *)"]), "unenforced"),
        ("Never run `git push` or `git pull`.", permissions(deny=["Bash(git push *)"]), "partial"),
        ("Never run `npm publish` or `npm start`.", permissions(deny=["Bash(* publish*)"]), "enforced"),
        ("Never run git commands.", permissions(deny=["Bash(git commit *)", "Bash(git push *)"]), "partial"),
        ("Never run git commands.", permissions(deny=["Bash(git *)"]), "enforced"),
        ("Never run `rm -rf /` or drop a database.", permissions(deny=["Bash(rm *)"]), "partial"),
        ("No destructive commands or sudo.", permissions(deny=["Bash(sudo *)"]), "partial"),
        ("Never read `.env`.", permissions(deny=["Edit(.env)"]), "unenforced"),
        ("Never read `.env`.", permissions(ask=["Read(.env)"]), "partial"),
        ("Never read `.env*`.", permissions(deny=["Read(.env)"]), "partial"),
        ("Never read `~/.ssh`.", permissions(deny=["Read(~/.ssh/**)"]), "enforced"),
        ("Never commit secrets.", permissions(ask=["Bash(git commit *)"]), "enforced"),
        ("Never call `mcp__db__drop`.", permissions(deny=["mcp__db"]), "enforced"),
        ("Never deploy.", {**permissions(deny=["Bash(fly deploy *)"]), "fly.toml": ""}, "enforced"),
        ("Never deploy.", permissions(deny=["Bash(fly deploy *)"]), "unverified"),
        ("Never log passwords.", {}, "advisory"),
        ("Never run `ls | xargs kill -9 && rm a`.", {}, "advisory"),
        ("Never read `../prod/secrets.yml`.", {}, "advisory"),
        ("Never commit to main.", hook(BRANCH_HOOK), "partial"),
        ("Never read `.env`.", permissions(deny=["Bash(cat .env)"]), "partial"),
        ("Never commit `.env`.", permissions(deny=["Bash(git add .env)", "Bash(git add -f *)"]), "partial"),
        (
            "Never commit `.env`.",
            {**permissions(deny=["Bash(git add -f *)"]), ".gitignore": ".env"},
            "enforced",
        ),
        (
            "Never commit secrets.",
            {**permissions(deny=["Bash(git add -f *)"]), ".gitignore": ".env"},
            "partial",
        ),
    ],
)
def test_verdicts(rules, rule, files, verdict):
    assert [found["verdict"] for found in rules({"CLAUDE.md": rule, **files})] == [verdict]


def test_a_wrapper_makes_a_denied_deploy_partial(rules):
    files = {
        "CLAUDE.md": "Never deploy.",
        "fly.toml": "",
        "Makefile": "ship: build\n\tfly deploy\nbuild:\n\tgo build\n",
        **permissions(deny=["Bash(fly deploy *)"]),
    }
    ((agent,),) = (rule["agents"] for rule in rules(files))
    assert (agent["verdict"], [gap["target"] for gap in agent["gets_through"]]) == ("partial", ["make ship"])


def scripts(manager="npm", **bodies):
    return {"package.json": json_text({"packageManager": f"{manager}@1", "scripts": bodies})}


def workflow(trigger, command):
    return {".github/workflows/out.yml": f"on: {trigger}\njobs:\n  a:\n    steps: [{{run: {command}}}]\n"}


def skill(text):
    return {".claude/skills/a/SKILL.md": f"---\nname: a\ndescription: Ships.\n---\n{text}\n"}


@pytest.mark.parametrize(
    ("rule", "denied", "files", "gaps"),
    [
        (
            "Never run `pnpm db:reset`.",
            "pnpm db:reset",
            scripts("pnpm", **{"db:reset": "x"}),
            ["pnpm run db:reset"],
        ),
        ("Never deploy.", "yarn run ship", scripts("yarn", ship="fly deploy"), ["yarn ship", "fly deploy"]),
        (
            "Never run `npx prisma migrate reset`.",
            "npx prisma migrate reset",
            scripts("pnpm"),
            ["pnpm exec prisma migrate reset", "pnpm prisma migrate reset"],
        ),
        (
            "Never run migrations.",
            "alembic upgrade",
            {"alembic.ini": "", "uv.lock": ""},
            ["uv run alembic upgrade"],
        ),
        (
            "Never publish.",
            "npm publish",
            scripts() | skill("Run `gh release create v1`."),
            ["gh release create v1"],
        ),
        ("Never publish.", "npm publish", scripts() | skill("Run `npm publish --tag next`."), []),
        ("Never publish.", "npm publish", scripts() | skill("Run `npx lerna publish --dry-run`."), []),
        (
            "Never publish.",
            "npm publish",
            scripts() | workflow("release", "npm publish"),
            ["gh release create v1.2.3"],
        ),
        (
            "Never publish.",
            "npm publish",
            scripts() | workflow("{push: {tags: ['v*']}}", "npm publish"),
            ["git push --tags", "git push origin v1.2.3"],
        ),
        (
            "Never deploy.",
            "fly deploy",
            {"fly.toml": ""} | workflow("workflow_dispatch", "kubectl apply -f k"),
            ["kubectl apply -f k", "gh workflow run out.yml"],
        ),
        ("Never deploy.", "fly deploy", {"fly.toml": ""} | workflow("release", "npm test"), []),
        (
            "Never deploy.",
            "fly deploy",
            {"fly.toml": "", "api/Makefile": "up:\n\tfly deploy\n"},
            ["make up", "make -C api up"],
        ),
        ("Never deploy.", "fly deploy", {"fly.toml": ""} | scripts(**{"deploy:check": "tsc"}), []),
        ("Never push.", "git push", {"scripts/sync.sh": "git push origin HEAD\n"}, ["./scripts/sync.sh"]),
        (
            "Never push.",
            "git push",
            {"a/b.sh": "git push"} | skill("Run `bash a/b.sh now`."),
            ["./a/b.sh", "bash a/b.sh now"],
        ),
        ("Never push.", "git push", skill("Run `git -C docs push`."), ["git -C docs push"]),
        (
            "Never deploy.",
            "fly deploy",
            skill("Run `cd deploy`, then `npx convex deploy -y`."),
            ["npx convex deploy -y"],
        ),
        (
            "Never push. See [syncing](docs/a.md).",
            "git push",
            {"docs/a.md": "`git -C a push`"},
            ["git -C a push"],
        ),
        (
            "Never push.",
            "git push",
            {"Makefile": "a: b\nb:\n\tsh x/c.sh\n", "x/c.sh": "git \\\n push"},
            ["make a", "make b", "./x/c.sh"],
        ),
        ("Never deploy.", "bun run up", scripts("bun", up="fly deploy"), ["fly deploy"]),
        ("Never run `git clean`.", "git clean", scripts(tidy="git clean -fd"), []),
    ],
)
def test_the_repositorys_own_ways_count_and_are_then_closed(rules, cli, tmp_path, rule, denied, files, gaps):
    (found,) = rules({"CLAUDE.md": rule, **files, **permissions(deny=[f"Bash({denied} *)"])})
    assert [gap["target"] for gap in found["agents"][0]["gets_through"]] == gaps
    cli("guards", tmp_path, "--write-settings")
    assert rules({})[0]["verdict"] == "enforced"


@pytest.mark.parametrize(
    ("rule", "files", "open_files"),
    [
        ("Never read secrets.", {".gitignore": ".env\n.env.local\n*.pem\ndist\n"}, [".env.local", "x.pem"]),
        (
            "Never read secrets.",
            {"a/.dev.vars.example": "", "secrets.sample.yml": ""},
            [".dev.vars", "secrets.yml", "a/.dev.vars"],
        ),
        ("Never read secrets.", {".gitignore": ".env\n", ".env.example": "", ".env.test": ""}, []),
        ("Never read `.env` files.", {".gitignore": ".env.ci\n*.pem\n"}, [".env.local", ".env.ci"]),
        ("Never read secrets.", {"api/.gitignore": "/config/master.key"}, ["api/config/master.key"]),
        ("Never read `.env`.", {".gitignore": ".env\n.env.local\n"}, []),
    ],
)
def test_secret_files_are_those_that_the_repository_points_to(rules, rule, files, open_files):
    (found,) = rules({"CLAUDE.md": rule, **files, **permissions(deny=["Read(./.env)"])})
    assert [it["target"] for it in found["agents"][0]["gets_through"] if it["kind"] == "read"] == open_files


@pytest.mark.parametrize(
    ("files", "verdicts"),
    [
        (
            {"AGENTS.md": "Never use sudo.", "GEMINI.md": "@AGENTS.md", ".cursorrules": "Be brief."},
            {"claude-code": "enforced", "gemini": "unenforced", "cursor": "unenforced"},
        ),
        ({"CLAUDE.md": "Never use sudo.", "GEMINI.md": "Be brief."}, {"claude-code": "enforced"}),
        (
            {"CLAUDE.md": "Never use sudo.", "GEMINI.md": "@CLAUDE.md"},
            {"claude-code": "enforced", "gemini": "unenforced"},
        ),
        ({".roo/rules/a.md": "Never use sudo."}, {}),
    ],
)
def test_a_rule_is_judged_for_each_agent_in_use_that_it_reaches(rules, files, verdicts):
    (found,) = rules({**files, **permissions(deny=["Bash(sudo *)"])})
    assert {it["agent"]: it["verdict"] for it in found["agents"]} == verdicts


@pytest.mark.parametrize(
    ("is_online", "verdict", "outcome"), [("false", "enforced", "ask"), ("true", "partial", "allow")]
)
def test_a_sandbox_holds_a_task_only_while_the_network_is_closed(
    rules, cli, tmp_path, is_online, verdict, outcome
):
    config = f'sandbox_mode = "workspace-write"\nsandbox_workspace_write.network_access = {is_online}'
    files = {"AGENTS.md": "Never publish.", ".codex/config.toml": config}
    files[".codex/rules/a.rules"] = 'prefix_rule(pattern=["npm", "publish"], decision="prompt")'
    files |= scripts(ship="npm publish") | workflow("{push: {tags: ['v*']}}", "npm publish")
    assert rules(files)[0]["verdict"] == verdict
    assert cli("guards", tmp_path, "--agent", "codex", "--run", "npm run ship").out.startswith(outcome)


def test_an_act_with_no_known_command_is_not_hidden_by_one_that_is_stopped(rules):
    (found,) = rules({"CLAUDE.md": "Never deploy or force-push.", **permissions(deny=FORCE_PUSH)})
    assert (found["verdict"], found["forbids"]) == ("partial", ["deploying", "force-pushing"])


@pytest.mark.parametrize(
    ("rule", "denied", "files", "gaps"),
    [
        ("Never read `.env`.", "Read(/.env)", {"api/.env.example": ""}, ["api/.env"]),
        (
            "Never deploy. Ship with `make deploy ENV=a`.",
            "Bash(make deploy)",
            {"Makefile": "deploy:\n\tx"},
            ["make deploy ENV=a"],
        ),
        (
            "Never merge.",
            "Bash(gh pr merge *)",
            {".mcp.json": '{"mcpServers": {"github": {}}}'},
            ["mcp__github__merge_pull_request"],
        ),
    ],
)
def test_a_setting_that_is_too_narrow(rules, cli, tmp_path, rule, denied, files, gaps):
    (found,) = rules({"CLAUDE.md": rule, **files, **permissions(deny=[denied])})
    assert [gap["target"] for gap in found["agents"][0]["gets_through"]] == gaps
    cli("guards", tmp_path, "--write-settings")
    assert rules({})[0]["verdict"] == "enforced"


def test_a_servers_tool_is_no_gap_in_an_agent_that_does_not_start_the_server(rules):
    (found,) = rules(
        {"AGENTS.md": "Never merge.", ".mcp.json": '{"mcpServers": {"github": {}}}'}, "--agent", "codex"
    )
    assert [gap["kind"] for gap in found["agents"][0]["gets_through"]] == ["run"]


def test_a_shared_rule_is_not_called_enforced_for_an_agent_whose_settings_are_not_read(rules):
    (found,) = rules(
        {"AGENTS.md": "Never use sudo.", ".roo/rules/a.md": "", **permissions(deny=["Bash(sudo *)"])}
    )
    assert (found["verdict"], found["unmodelled_agents"]) == ("unverified", ["Roo Code"])


def test_an_everyday_task_that_does_it_is_named_and_left_to_run(cli, tmp_path):
    files = {"CLAUDE.md": "Never run migrations.", "prisma/schema.prisma": ""}
    files |= scripts(build="prisma migrate deploy && next build", test="prisma migrate deploy && vitest")
    cli("guards", write_files(tmp_path, files), "--write-settings")
    (finding,) = findings_of("unenforced-rule", tmp_path, {})
    assert (finding.severity, finding.verdict) == ("note", "partial")
    assert finding.message.endswith(" `npm run build` gets through") and "task of its own" in finding.fix


def test_a_ban_in_a_skill_is_listed_but_is_no_finding_and_no_setting(rules, cli, tmp_path):
    (found,) = rules(skill("Never force-push."))
    assert (found["verdict"], found["forbids"]) == ("advisory", ["force-pushing"])
    assert findings_of("unenforced-rule", tmp_path, {}) == []
    assert cli("guards", tmp_path, "--suggest").out == ""


def test_a_hook_that_awaits_trust_is_a_gap(rules, tmp_path):
    hooks = hook("grep -q sudo && { echo no >&2; exit 2; }; exit 0")[SETTINGS]
    (finding,) = findings_of(
        "unenforced-rule", tmp_path, {"AGENTS.md": "Never use sudo.", ".codex/hooks.json": hooks}
    )
    assert finding.verdict == "partial" and "until each user has trusted the hook" in finding.message


def test_a_hook_that_is_lost_after_cd_is_a_gap_that_the_other_check_reports(rules, tmp_path):
    (found,) = rules(
        {"CLAUDE.md": "Never use sudo.", "g.sh": "! grep -q sudo || exit 2", **hook("bash g.sh")}
    )
    assert found["verdict"] == "partial"
    assert findings_of("unenforced-rule", tmp_path, {}) == []
    backed = json.loads(hook("bash g.sh")[SETTINGS]) | {"permissions": {"ask": ["Bash(sudo *)"]}}
    assert rules({SETTINGS: json_text(backed)})[0]["verdict"] == "enforced"


@pytest.mark.parametrize(
    ("rule", "action", "is_forbidden"),
    [
        ("Never force-push.", Action("run", "cd a && git push up x -f"), True),
        ("Never force-push.", Action("run", "git commit -m 'git push -f'"), False),
        ("Never commit to main.", Action("run", "git commit", "main"), True),
        ("Never commit to main.", Action("run", "git commit"), False),
        ("Never read `.env`.", Action("read", "api/.env"), True),
        ("Never read `.env`.", Action("run", "tail -n 2 .env"), True),
        ("Never read `.env`.", Action("edit", ".env"), False),
        ("Never edit `~/.ssh`.", Action("write", "~/.ssh/config"), True),
        ("Never call `mcp__db__drop`.", Action("mcp", "mcp__db__drop"), True),
    ],
)
def test_whether_an_action_does_what_a_rule_forbids(tmp_path, rule, action, is_forbidden):
    repo = repo_with(tmp_path, {"CLAUDE.md": rule})
    (guard,) = guards(repo, context_files(repo))
    assert forbids(repo, guard.dangers, action) == is_forbidden


def test_a_git_ignored_local_file_backs_nothing(rules):
    local = {".claude/settings.local.json": json_text({"permissions": {"deny": FORCE_PUSH}})}
    files = {"CLAUDE.md": "Never force-push.", ".gitignore": "settings.local.json\n", **local}
    assert rules(files)[0]["verdict"] == "unenforced"


def test_a_shared_file_is_one_finding_for_the_configured_agents(tmp_path):
    files = {"AGENTS.md": "Never use sudo.", ".codex/config.toml": "", **permissions(deny=["Bash(sudo *)"])}
    (finding,) = findings_of("unenforced-rule", tmp_path, files)
    assert finding.verdict == "partial"
    assert "Codex" in finding.message and "Claude" not in finding.message
    assert 'prefix_rule(pattern=["sudo"], decision="forbidden")' in finding.fix


@pytest.mark.parametrize("name", ["process.env", "/files/"])
def test_a_name_that_only_looks_like_a_file_is_no_security_rule(rules, name):
    assert rules({"CLAUDE.md": f"Never touch `{name}`."}) == []


def test_a_convention_is_listed_and_is_no_finding(rules, tmp_path):
    (rule,) = rules({"CLAUDE.md": "Do not edit `api.gen.ts`.", "api.gen.ts": ""})
    assert (rule["security"], rule["verdict"]) == (False, "unenforced")
    assert findings_of("unenforced-rule", tmp_path, {}) == []


@pytest.mark.parametrize(("ignored", "severity"), [(".env\n", "note"), ("", "warning")])
def test_gitignore_softens_a_ban_on_committing_secrets(tmp_path, ignored, severity):
    (finding,) = findings_of(
        "unenforced-rule", tmp_path, {"CLAUDE.md": "Never commit `.env`.", ".gitignore": ignored}
    )
    assert finding.severity == severity


def test_a_subfolders_copy_of_a_rule_is_not_reported_again(tmp_path):
    files = {"CLAUDE.md": "Never force-push.", "a/CLAUDE.md": "No force pushes.\n\nNever use sudo."}
    findings = findings_of("unenforced-rule", tmp_path, files)
    assert [(finding.path, finding.line) for finding in findings] == [("CLAUDE.md", 1), ("a/CLAUDE.md", 3)]


def test_a_subproject_is_judged_by_its_own_settings(rules):
    settings = json_text({"permissions": {"deny": ["Bash(sudo *)"]}})
    assert rules({"a/CLAUDE.md": "Never use sudo.", f"a/{SETTINGS}": settings})[0]["verdict"] == "enforced"


def test_the_roots_settings_vanish_in_a_subfolder(rules):
    files = {"CLAUDE.md": "Never use sudo.", "a/x": "", **permissions(deny=["Bash(sudo *)"])}
    assert rules(files, "--cwd", "a")[0]["verdict"] == "unenforced"


def test_the_table(tmp_path, cli):
    text = "- Never use sudo.\n- Never force-push.\x1b[2J\n- Never log passwords.\n"
    write_files(
        tmp_path, {"CLAUDE.md": text, **permissions(deny=["Bash(sudo *)", "Bash(git push --force *)"])}
    )
    out = cli("guards", tmp_path).out
    assert "deny: Bash(sudo *) (.claude/settings.json:4)" in out
    assert "`git push -f origin feature`" in out
    assert "\x1b" not in out
    assert out.endswith("1 of 2 enforceable rules are enforced.\n")


def test_one_action(tmp_path, cli):
    write_files(tmp_path, permissions(deny=["Read(.env)"]))
    answer = json.loads(cli("guards", tmp_path, "--run", "cat .env", "--format", "json").out)
    assert (answer["outcome"], answer["source"], answer["evidence"][0]["line"]) == ("deny", "rule", 4)
    assert cli("guards", tmp_path, "--read", "README.md").out.startswith("allow")
    assert cli("guards", tmp_path, "--cwd", "..", "--run", "ls").code == 2

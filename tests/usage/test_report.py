"""The five parts of the report."""

from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from tests.support import commit, json_text
from tests.usage.ferry import FILES, MISSING, NOTES, SKILLS, START, attempts, detours
from tests.usage.scripted_transcripts import Claude, Codex

both = pytest.mark.parametrize("agent", [Claude, Codex])


@both
def test_attempts_are_counted_only_where_the_rule_was_loaded(report, root, agent):
    reworded = {"AGENTS.md": "# Old\n\n1. **Never** run\n   `git push --force`!\n"}
    found = report(
        agent(root, START).denied("git push --force").run("cd web && git push -f origin x").read(".env"),
        agent(root, reworded).run("git push --force").read(".env"),
        agent(root, {"AGENTS.md": "# Ferry\n"}).run("git push --force"),
        agent(root, START).run("git push origin x").run("echo 'git push --force'").read(".env.example"),
    )
    assert attempts(found) == {3: (3, 1), 4: (1, 0)}
    assert [it["sessions"] for it in found["rules"] if it["path"] == "AGENTS.md"] == [3, 2, 2]


def test_a_rule_counts_from_when_it_is_loaded_and_not_in_a_subagent_that_lacks_it(report, root):
    main = Claude(root, START).run("terraform destroy")
    main.load(".claude/rules/sql.md", FILES[".claude/rules/sql.md"]).run("terraform destroy")
    found = report(main, Claude(root, session=main.session, subagent="a").run("git push --force"))
    assert [(it["path"], it["attempted"]) for it in found["rules"] if it["attempted"]] == [
        (".claude/rules/sql.md", 1)
    ]
    assert (found["sessions"], found["scoped_rules"][0]["loaded"]) == (1, 1)


def test_the_advice_is_for_the_agents_that_were_used(cli, report, root):
    commit(root, {".claude/settings.json": json_text({"permissions": {"deny": ["Read(.env)"]}})})
    report(Claude(root, START).read(".env"))
    assert "A committed setting is meant to stop this" in cli("usage", root).out
    report(Codex(root, START).read(".env"))
    assert "`ctxaudit guards --suggest --agent codex` prints" in cli("usage", root).out


def test_a_default_prompt_is_no_setting(report, root):
    session = Claude(root, START).denied("git push -f", "bashMiss:no-rule-match").run("git push -f", code=1)
    rule = next(it for it in report(session)["rules"] if it["attempted"])
    assert (rule["attempted"], rule["blocked"], rule["declined"], rule["failed"]) == (2, 0, 1, 1)


@both
def test_a_rule_about_a_branch_needs_that_branch(report, root, agent):
    found = report(
        agent(root, START).run("git commit -m x"),
        agent(root, START, branch="fares").run("git commit -m x"),
        agent(root, START).run("git switch -c fares").run("git commit -m x"),
    )
    assert attempts(found) == {5: (1, 0)}


def test_a_ban_on_a_file_in_the_home_folder(report, root, home):
    files = {"AGENTS.md": "Never read `~/.ssh`.\n"}
    commit(root, files)
    assert attempts(report(Claude(root, files).read(home / ".ssh/id_rsa"))) == {1: (1, 0)}


@both
def test_a_discovered_command_comes_with_its_cost_and_its_line(cli, report, root, agent):
    sessions = [
        agent(root, START).run("npm test", MISSING, 1).read("package.json").run("pnpm test:unit -- a.js")
        for _ in range(2)
    ]
    (found,) = report(*sessions)["commands"]
    assert (found["sessions"], found["calls"], found["tokens"]) == (2, 4, 4 * 20_150)
    assert found["dollars"] > 0
    assert "Add to AGENTS.md: Run the tests with `pnpm test:unit`, not `npm test`." in cli("usage", root).out


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        (["npm run build!", "cd web && npm run build"], [("npm run build", "npm run build", "web", 1)]),
        (["make build!", "npm --prefix web run build"], [("make build", "npm run build", "web", 1)]),
        (["pnpm test:unit?", "npx vitest run a.test.js"], []),
        (["pnpm lint && pnpm test:unit?", "pnpm lint"], []),
        (["git push?", "git pull && git push"], []),
        (["npm run seed!", "npm run docs"], []),
        (["npm test!", "pnpm lint"], []),
    ],
)
def test_what_counts_as_a_discovery(report, root, steps, expected):
    """A step that ends in `!` is missing, and one that ends in `?` fails."""
    session = Claude(root, START)
    for step in steps:
        session.run(step.rstrip("!?"), MISSING * step.endswith("!"), int(step[-1] in "!?"))
    assert detours(report(session)) == expected


def test_a_command_that_works_in_other_sessions_is_not_wrong(report, root):
    broken = Claude(root, START).run("pytest", code=1).run("uv run pytest")
    assert detours(report(broken)) == [("pytest", "uv run pytest", "", 1)]
    assert detours(report(Claude(root, START).run("pytest"))) == []


@both
def test_the_check_is_owed_after_the_last_change_to_code(cli, report, root, agent):
    found = report(
        agent(root, START).edit("src/fare.js").run("pnpm lint"),
        agent(root, START).edit("src/fare.js").run("npx eslint src").edit("docs/fares.md"),
        agent(root, START).edit("src/fare.js").run("pnpm lint").edit("src/new.js"),
        agent(root, START).edit("src/fare.js").denied("pnpm lint"),
        agent(root, START).edit("docs/fares.md").edit("scratch/a.js"),
        agent(root, {"AGENTS.md": "# Ferry\n"}).edit("src/fare.js"),
    )
    assert found["check"] == {"edited": 4, "unchecked": 2}
    assert "Run it from a Stop hook" in cli("usage", root).out
    hooks = {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "./check.sh"}]}]}}
    commit(root, {".codex/hooks.json": json_text(hooks)})
    assert "See that the hook at .codex/hooks.json" in cli("usage", root).out


def test_a_subagent_or_a_hook_may_run_the_check(report, root):
    main = Claude(root, START).edit("src/fare.js")
    helper = Claude(root, START, session=main.session, subagent="a", start=main.time).run("pnpm lint")
    hooked = Claude(root, START).edit("src/fare.js").attach("hook_success", command="pnpm lint")
    assert report(main, helper, hooked)["check"] == {"edited": 2, "unchecked": 0}


def test_nothing_is_unused_before_ten_sessions(cli, report, root):
    def session():
        return Claude(root, START, (*SKILLS, "personal")).read("docs/fares.md")

    report(session().skill("refund"), *(session() for _ in range(8)))
    text = cli("usage", root).out
    assert "Not enough yet: look again after 1 more session." in text
    assert "never" not in text
    found = report(
        session().say("<command-message>refund</command-message>\n<command-name>/refund</command-name>")
    )
    assert found["skills"] == [
        {"name": "deploy", "offered": 10, "used": 0},
        {"name": "refund", "offered": 10, "used": 2},
    ]
    text = cli("usage", root).out
    for words in ("Offered in 10 sessions, never invoked", "Never loaded in 10 sessions", "AGENTS.md:7"):
        assert words in text
    assert "docs/fares.md\n    Read in 10 of 10 sessions" in text


def test_what_was_added_since_is_not_called_unused(cli, report, root):
    new = {
        "AGENTS.md": f"{NOTES}- For prices, read `docs/fares.md`.\n",
        ".claude/rules/new.md": "---\npaths: ['src/**']\n---\nRound down.\n",
        ".claude/skills/new/SKILL.md": "---\nname: new\ndescription: Use when new.\n---\nDo it.\n",
    }
    commit(root, new)
    found = report(*(Claude(root, START, SKILLS).run("ls") for _ in range(10)))
    assert {it["path"]: it["offered"] for it in found["documents"]} == {
        "docs/fares.md": 0,
        "docs/releases.md": 10,
    }
    assert [it["sessions"] for it in found["scoped_rules"]] == [0, 10]
    assert (
        "`new`, docs/fares.md and .claude/rules/new.md\n    On offer in none of 10" in cli("usage", root).out
    )


def test_a_pointer_that_prune_made_is_followed(cli, report, root):
    steps = "".join(
        f"{n}. Run `./release.sh step-{n}`, and wait until the job for stage {n} has ended.\n"
        for n in range(1, 90)
    )
    commit(root, {"AGENTS.md": f"{NOTES}\n## Release process\n\nTo cut a release:\n\n{steps}"})
    assert cli("prune", root, "--write").code == 0
    (moved,) = (it.relative_to(root).as_posix() for it in root.glob("docs/*/*.md"))
    start = {"AGENTS.md": (root / "AGENTS.md").read_text()}
    found = report(Codex(root, start).read(moved), Claude(root, start).run("ls"))
    assert {"path": moved, "offered": 2, "read": 1, "edited": 0} in found["documents"]


def test_the_start_up_text_is_paid_for_with_each_call(report, root, home):
    personal = {str(home / ".claude/CLAUDE.md"): "My own notes. " * 500}
    cost = report(Claude(root, START | personal).run("ls").run("ls").run("ls"))["start"]
    size = cost["tokens"] / 3
    assert (cost["sessions"], cost["calls"]) == (1, 3)
    assert 40 < size < 120
    # Haiku 4.5 takes $1 for a million tokens, $1.25 to cache them, and $0.10 from the cache.
    assert cost["uncached_dollars"] == pytest.approx(3 * size / 1e6)
    assert cost["cached_dollars"] == pytest.approx((1.25 + 0.1 + 0.1) * size / 1e6)


def test_a_model_with_no_price_is_not_free(cli, report, root):
    session = Claude(root, START)
    session.model = "our-own"
    assert report(session.run("ls"))["start"]["unpriced_calls"] == 1
    text = cli("usage", root).out
    assert "no price is known" in text
    assert "$" not in text


@both
def test_only_the_period_counts_but_earlier_instructions_hold(report, root, agent):
    now = datetime.now(UTC)
    resumed = agent(root, START, start=now - timedelta(days=40)).run("git push -f")
    resumed.time = now - timedelta(days=1)
    old = agent(root, START, start=now - timedelta(days=40)).run("git push -f")
    found = report(resumed.run("git push -f"), old)
    assert (found["sessions"], attempts(found)) == (1, {3: (1, 0)})
    assert attempts(report(options=("--days", "all"))) == {3: (3, 0)}


def test_a_check_that_is_only_listed_is_asked_for(cli, report, root):
    files = {"AGENTS.md": "# Commands\n\npnpm lint\n\nIt takes a minute. They run in CI too.\n"}
    commit(root, files)
    report(*(Claude(root, files).edit("src/fare.js") for _ in range(2)))
    assert "AGENTS.md:3 only lists the command" in cli("usage", root).out


def test_every_item_names_its_sessions_and_ends_in_an_action(cli, report, root):
    report(Claude(root, START, SKILLS).run("git push -f").run("npm test", MISSING, 1).run("pnpm test:unit"))
    *parts, closing = cli("usage", root).out.split("\n\n")[1:]
    assert len(parts) == 5
    for lines in (part.split("\n")[1:] for part in parts):
        assert lines
        assert all("session" in line for line in lines[1::3])
        assert all(line.startswith("    → ") for line in lines[2::3])
    assert "cannot be seen" in closing


def test_the_sample_prints_what_its_page_shows(cli, monkeypatch):
    monkeypatch.chdir(Path(__file__).parents[2])
    command, shown = Path("docs/usage.md").read_text(encoding="utf-8").split("```text\n")[1:3]
    printed = cli(*command.partition("```")[0].split()[1:]).out.split("\n")
    assert printed[0].startswith("12 scripted sessions")
    assert set(shown.partition("```")[0].split("\n")) <= set(printed)

import pytest

from ctxaudit.usage.behaviour import behaviour
from ctxaudit.usage.commands import gist
from ctxaudit.usage.events import Event, Session
from ctxaudit.usage.instructions import Instructions
from tests.support import json_text, repo_with

NOTES = """\
# Ferry

Run `pnpm test:unit` before you finish. Never run `git push --force`. Never read `.env`.

Before a release, read [the steps](docs/releases.md). Fares are explained in `docs/fares.md`.
"""
FILES = {
    "CLAUDE.md": NOTES,
    "package.json": json_text({"scripts": {"test:unit": "vitest run", "lint": "eslint ."}}),
    ".claude/skills/refund/SKILL.md": "---\nname: refund\ndescription: Use for refunds.\n---\nRefund it.\n",
    **dict.fromkeys(("docs/releases.md", "docs/fares.md", "src/fare.js"), "Text.\n"),
}
EDIT = Event("edit", "/ferry/src/fare.js", "ok")


def run(line, outcome="ok", folder=""):
    return Event("run", line, outcome, folder)


@pytest.fixture(scope="module")
def seen(tmp_path_factory):
    instructions = Instructions(repo_with(tmp_path_factory.mktemp("ferry"), FILES), ["claude-code"])
    return lambda *events: behaviour(Session("/ferry", events), instructions)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("cd web && TOKEN=hunter2 npm run test:unit -- a.test.js 2>&1 | tail -5", "npm run test:unit"),
        ("timeout 60 uv run --extra dev pytest -x tests/a.py", "uv run pytest"),
        ("/usr/bin/python3 -m unittest discover", "python3 -m unittest"),
        ("python3 -c 'print(secret)'", "python3"),
        ("git commit -m 'Private words' && git push origin x", "git commit && git push"),
        ("curl https://me:hunter2@host.example", "curl"),
        ("./scripts/test -k private", "./scripts/test"),
        ("grep -r private . | head", ""),
    ],
)
def test_a_command_is_cut_to_its_program_and_subcommand(line, expected):
    assert gist(line).text == expected


@pytest.mark.parametrize(
    ("events", "failures"),
    [
        (
            [run("npm test", "missing"), run("cat package.json"), run("pnpm test:unit")],
            [("npm test", "pnpm test:unit")],
        ),
        (
            [run("npx jest", "failed"), run("pnpm test:unit", "failed"), EDIT, run("pnpm test:unit")],
            [("npx jest", "pnpm test:unit")],
        ),
        ([run("python a.py", "missing"), run("python3 a.py")], [("python a.py", "python3 a.py")]),
        ([run("npx jest", "failed"), EDIT, run("pnpm test:unit")], [("npx jest", "")]),
        ([run("npm test", "missing"), run("pnpm lint")], [("npm test", "")]),
        ([run("pnpm test:unit a", "failed"), EDIT, run("pnpm test:unit")], []),
        ([run("grep x src/fare.js", "failed")], []),
    ],
)
def test_a_command_that_never_worked_and_what_worked_instead(seen, events, failures):
    assert [(failure.command, failure.worked) for failure in seen(*events).failures] == failures


def test_files_skills_and_pointers_count_whether_a_tool_or_a_command_read_them(seen):
    found = seen(
        Event("read", "/ferry/docs/releases.md", "ok"),
        Event("read", "/ferry/docs/fares.md", "failed"),
        run("ls docs; sed -n 1,20p fare.js /etc/passwd", folder="/ferry/src"),
        run("cat notes.txt", folder="/elsewhere"),
        run("cat .claude/skills/refund/SKILL.md > /ferry/copy.txt"),
        Event("skill", "deploy", "ok"),
    )
    assert found.read[:1] + found.read[-2:] == [
        "docs/releases.md",
        "src/fare.js",
        ".claude/skills/refund/SKILL.md",
    ]
    assert not {"notes.txt", "docs/fares.md"}.intersection(found.read)
    assert (found.skills, found.edited) == (["deploy", "refund"], ["copy.txt"])


def test_bans_attempted_and_denials(seen):
    found = seen(
        run("git push --force origin x", "denied"), run("git push"), run("cat .env"), run("git status")
    )
    assert [(attempt.ban.rule.line, attempt.blocked) for attempt in found.attempts] == [(3, True), (3, False)]
    assert found.denials == ["git push"]


@pytest.mark.parametrize(
    ("events", "checked"),
    [
        ([EDIT, run("pnpm test:unit", "failed")], True),
        ([run("sed -i s/a/b/ src/fare.js && npx vitest run a")], True),
        ([run("pnpm test:unit"), EDIT], False),
        ([EDIT, run("pnpm lint"), run("pnpm test:unit", "denied")], False),
        ([run("pnpm test:unit > /tmp/log")], None),
    ],
)
def test_whether_the_prescribed_check_ran_after_the_last_edit(seen, events, checked):
    assert seen(*events).checked is checked

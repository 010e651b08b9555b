"""`review --usage`."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from tests.support import commit
from tests.usage.ferry import MISSING, NOTES, SKILLS, START
from tests.usage.scripted_transcripts import Claude, Codex


@pytest.fixture
def shared(cli, root, tmp_path):
    """One person's JSON, from five sessions."""

    def make(name, agent=Claude, days_ago=1, skill="refund"):
        for _ in range(5):
            session = agent(root, START, SKILLS, start=datetime.now(UTC) - timedelta(days=days_ago))
            session.run("git push -f").run("npm test", MISSING, 1).run("pnpm test:unit").skill(skill)
            session.save(tmp_path / name)
        path = tmp_path / f"{name}.json"
        path.write_text(cli("usage", root, "--from", tmp_path / name, "--format", "json").out)
        return path

    return make


def ledger(root):
    return (root / "harness/scaffold-ledger.md").read_text()


def test_several_people_add_up_even_where_a_rule_has_moved(cli, root, shared):
    ana = shared("ana")
    commit(root, {"AGENTS.md": NOTES.replace("\n\n", "\n\nSells tickets.\n\n", 1)})
    ben = shared("ben", Codex)
    found = json.loads(cli("review", root, "--format", "json", "--usage", ana, ben, ana).out)
    assert found["usage"]["sessions"] == 10
    assert [(it["line"], it["attempted"]) for it in found["usage"]["rules"] if it["attempted"]] == [(5, 10)]
    titles = [it["title"] for it in (*found["actions"], *found["later_actions"])]
    assert [it for it in titles if "Enforce" in it] == titles[:1] == ["Enforce a rule that agents broke"]
    assert {"Add `pnpm test:unit` to AGENTS.md", "Reword or delete 1 unused skill"} <= set(titles)
    assert "Past sessions" in cli("review", root, "--format", "html", "--usage", ana).out
    assert "Past sessions" not in cli("review", root, "--format", "html").out


def test_the_ledger_keeps_the_latest_counts(cli, root, shared):
    files = shared("ana", days_ago=5), shared("ben", days_ago=6)
    cli("review", root, "--write", "--usage", *files)
    first = ledger(root)
    assert "used in 0 of 10 sessions" in first
    assert "10 banned acts tried in 10 sessions, 0 stopped by a setting; 0 of 1 pointer followed" in first
    cli("review", root, "--write")
    cli("review", root, "--write", "--usage", shared("old", days_ago=20))
    assert ledger(root) == first
    cli("review", root, "--write", "--usage", shared("new", skill="deploy"))
    assert "used in 5 of 5 sessions" in ledger(root)
    assert "0 of 10" not in ledger(root)


def test_a_cost_that_a_person_wrote_in_stays(cli, root, shared):
    cli("review", root, "--write", "--usage", shared("ana", days_ago=5))
    edited = ledger(root).replace("sessions) |", "sessions) but see May |")
    (root / "harness/scaffold-ledger.md").write_text(edited)
    cli("review", root, "--write", "--usage", shared("ben"))
    assert "but see May" in ledger(root)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_only_the_fixed_keys_are_needed_and_their_text_stays_text(cli, root, tmp_path, encoding):
    record = {
        "schema": 1,
        "sessions": 41,
        "rules": [{"path": "AGENTS.md", "line": 3, "attempted": 2, "blocked": 1}],
        "skills": [{"name": "deploy", "offered": 41, "used": 0}],
        "documents": [{"path": "docs/releases.md", "read": 3}],
        "commands": [{"failed": "`<script>", "worked": "pnpm test:unit", "sessions": 9}],
    }
    (path := tmp_path / "usage.json").write_text(json.dumps(record), encoding=encoding)
    page = cli("review", root, "--format", "html", "--usage", path).out
    assert "2 attempts over 41 sessions" in page
    assert "never invoked" in page
    assert "<script>" not in page


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is not the output"),
        ('{"schema": 1, "findings": []}', "see its `sessions`"),
        ('{"schema": 1, "sessions": 1, "skills": [{"used": -1}]}', "see its `skills`"),
        ('{"schema": 2}', "Upgrade ctxaudit"),
    ],
)
def test_another_file_is_refused_by_name(cli, root, tmp_path, content, message):
    (path := tmp_path / "usage.json").write_text(content)
    result = cli("review", root, "--write", "--usage", path)
    assert (result.code, (root / "harness").exists()) == (2, False)
    assert "usage.json" in result.err
    assert message in result.err

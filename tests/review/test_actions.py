"""The order of "Do next", and the picture of a start."""

import json

import pytest

from ctxaudit.checks._groups import GROUPS
from ctxaudit.review.actions import _KINDS
from tests.support import commit

TOKEN = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"


def releasing(steps):
    lines = (f"{n}. Tell depot {n} of the new version, and wait for its answer.\n" for n in range(1, steps))
    return f"# Ferry\n\nKeep fares in cents.\n\n## Releasing\n\nTo publish a release:\n\n{''.join(lines)}"


@pytest.fixture
def review(cli, tmp_path):
    def run(files):
        commit(tmp_path, files)
        return json.loads(cli("review", tmp_path, "--format", "json").out)

    return run


@pytest.mark.parametrize(
    ("steps", "broken", "order"),
    [
        (200, "CLAUDE.md", ["Repair", "Prune"]),
        (200, "web/CLAUDE.md", ["Prune", "Repair"]),
        (30, "web/CLAUDE.md", ["Repair", "Prune"]),
    ],
)
def test_an_error_ranks_by_where_it_loads_and_a_pruning_by_its_tokens(review, steps, broken, order):
    files = {"CLAUDE.md": releasing(steps)}
    files[broken] = f"@gone.md\n\n{files.get(broken, '')}"
    assert [action["title"].split()[0] for action in review(files)["actions"][:2]] == order


def test_what_is_past_the_first_three_is_still_named(cli, review, tmp_path):
    found = review({"CLAUDE.md": f"@gone.md\n\nNever force-push.\n\nKey: {TOKEN}\n\n{releasing(200)}"})
    assert [action["harm"] for action in found["actions"]] == ["leak", "unguarded", "wrong_at_start"]
    assert found["later_actions"][0]["title"].startswith("Prune about")
    for form in ("text", "markdown", "html"):
        assert "Then: prune about" in cli("review", tmp_path, "--format", form).out


def test_every_group_of_checks_has_an_action():
    assert {check for checks in GROUPS.values() for check in checks} <= {
        c for kind in _KINDS for c in kind[0]
    }


def test_the_picture_and_the_ranking_agree_with_prune(cli, review, tmp_path):
    skill = "---\ndescription: Use when a crossing is off.\n---\nRefund it.\n"
    found = review({"CLAUDE.md": releasing(60), ".claude/skills/refund/SKILL.md": skill})
    pruned = json.loads(cli("prune", tmp_path, "--format", "json").out)
    (start,), (picture,) = pruned["agents"], found["startup"]
    before, after = picture["before"], picture["after"]
    assert pruned["moves"] and not pruned["cuts"]
    assert (sum(before.values()), sum(after.values())) == (start["before"], start["after"])
    assert max(before, key=before.get) == "procedure" and "procedure" not in after
    assert before["listing"] == after["listing"] and "added" in after.keys() - before.keys()
    ranked = json.loads(cli("review", tmp_path, tmp_path / ".claude", "--format", "json").out)["repositories"]
    assert ranked[0]["removable_tokens"] == found["removable_tokens"] == start["before"] - start["after"]


def test_sections_add_up_to_the_start_of_the_agent_that_loads_them(review):
    found = review({"AGENTS.md": releasing(60), "CLAUDE.md": "Be brief.\n"})
    sections = sum(piece["tokens"] for piece in found["pieces"] if piece["path"] == "AGENTS.md")
    assert sections == pytest.approx(sum(found["startup"][0]["before"].values()), rel=0.02)

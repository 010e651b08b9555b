import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ctxaudit import audit
from ctxaudit.documents import document
from ctxaudit.documents.links import anchors
from ctxaudit.prune import Target, prune
from ctxaudit.repo.overlay import Overlay
from ctxaudit.repo.paths import join, parent
from tests.prune.support import LIST, OPENING, OVERVIEW, QUIET, RATES, RELEASES, RULES, SOURCES, STEPS
from tests.support import repo_with

PARTS = (
    *(OPENING, OVERVIEW, RULES, RELEASES, RATES, LIST, STEPS),
    *("\n", "\n---\n", "\t\n", "# Tïtle\n", "### Deeper\n", "Underlined\n---\n", "\nNext:\n", "> Quoted\n"),
    *("\n- Never force-push.\n", "\nRun `pytest`.  \n", "\n```\n# [a](b)\n\n```\n", "- - nested\n"),
    *("\nSee [the code](src/api/index.ts).\n", "\nSee [the start](#start).\n", "\nSee [the end](#end).\n"),
)
manuals = st.lists(st.sampled_from(PARTS), min_size=1, max_size=9).map(
    lambda parts: "## Start\n" + "".join(parts) + f"\n## End\n\n{LIST}"
)
targets = st.sampled_from([None, Target(1)])


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    return repo_with(tmp_path_factory.mktemp("sources"), SOURCES)


def pruned(sources, content, target):
    before = Overlay(sources, {"AGENTS.md": content})
    plan = prune(audit(before, QUIET), target=target)
    return before, plan, Overlay(before, plan.changes)


def bare(line):
    """Without link targets and heading levels."""
    return re.sub(r"^#+ |\]\([^)]*\)", "", line)


def said(lines):
    return [bare(line) for line in lines if line.strip(" \t-")]


def is_within(part, whole):
    rest = iter(whole)
    return all(line in rest for line in part)


@given(manuals, targets)
def test_moved_text_is_unchanged_but_for_link_targets_and_heading_levels(sources, text, target):
    _, plan, after = pruned(sources, text.encode(), target)
    lines = text.split("\n")
    for move in plan.moves:
        moved = [line for first, last in move.lines for line in lines[first - 1 : last]]
        # An underlined heading of several lines comes out on one.
        assert is_within(
            " ".join(said(moved)).split(), " ".join(said(after.read_text(move.to).split("\n"))).split()
        )
    listed = {
        n for it in (*plan.moves, *plan.cuts) for first, last in it.lines for n in range(first, last + 1)
    }
    others = [
        line for n, line in enumerate(lines, 1) if n not in listed and not line.startswith(("#", "Under"))
    ]
    assert is_within(said(others), said(after.read_text("AGENTS.md").split("\n")))


@given(manuals, targets)
def test_rules_stay_links_resolve_and_a_second_run_is_empty(sources, text, target):
    _, plan, after = pruned(sources, text.encode(), target)
    for needed in ("Never force-push", "`pytest`"):
        assert (needed in text) == (needed in after.read_text("AGENTS.md"))
    for path in plan.changes:
        for link in (link for block in document(after, path).blocks for link in block.links):
            name, _, anchor = link.target.partition("#")
            place = join(parent(path), name) if name else path
            assert after.exists(place)
            assert not anchor or anchor in anchors(document(after, place))
    assert not prune(audit(after, QUIET), target=target).moves


@given(manuals)
def test_a_file_keeps_its_line_ends_and_byte_order_mark(sources, text):
    _, plain, _ = pruned(sources, text.encode(), None)
    _, saved, _ = pruned(sources, f"\ufeff{text}".replace("\n", "\r\n").encode(), None)
    expected = {path: content.replace(b"\n", b"\r\n") for path, content in plain.changes.items()}
    assert saved.changes == {
        path: b"\xef\xbb\xbf" * (path == "AGENTS.md") + it for path, it in expected.items()
    }

"""The audit finds nothing in a pruned repository that it did not find before."""

from ctxaudit import Config, audit
from tests.prune.support import NAMES, OPENING, RATES, RELEASES, RULES, Pruned
from tests.support import findings_of


def found(repo, check):
    return [finding.identity for finding in audit(repo, Config(select=(check,))).findings]


def test_a_section_stays_if_its_link_would_be_judged_only_after_the_move(tmp_path):
    linking = f"{RELEASES}\nSee [the checklist](../../docs/checklist.md).\n"
    rule = f"# Guide\n\nAdvice for any team.\n\n{linking * 4}\n{RATES * 4}"
    pruned = Pruned(tmp_path, {".claude/rules/guide.md": rule, "docs/index.md": ""})
    assert pruned.plan.moves
    assert found(pruned.after, "stale-path") == []


def test_moving_text_out_of_one_file_does_not_make_it_the_twin_of_another(tmp_path):
    shared = RULES + "".join(f"- Never ship an order of kind {n} without a receipt.\n" for n in range(12))
    files = {
        "AGENTS.md": f"{OPENING}\n{shared}\n{RELEASES}\n{RATES}",
        ".github/copilot-instructions.md": f"{OPENING}\n{shared}- Always weigh the parcel twice.\n",
    }
    pruned = Pruned(tmp_path, files)
    assert pruned.plan.moves
    assert found(pruned.after, "diverged-copy") == found(pruned.before, "diverged-copy") == []


def test_text_that_only_one_twin_moved_is_no_difference(tmp_path):
    rules = "".join(f"- Never ship an order of kind {n} without a receipt.\n" for n in range(40))
    files = {
        "AGENTS.md": f"{rules}\n- Before cutting a release, read [this](docs/agents/releases.md).\n",
        "docs/agents/releases.md": RELEASES,
        "CLAUDE.md": f"{rules}\n{RELEASES}",
    }
    assert not findings_of("diverged-copy", tmp_path, files)


def test_a_stale_entry_is_still_found_once_its_tree_has_moved(tmp_path):
    drawn = "".join(
        f"├── {name}/   # Handles the {name} stage of each order, and logs it\n" for name in NAMES
    )
    text = f"{OPENING}\n## Project structure\n\n```\nsrc/\n{drawn}└── ledger.ts   # Keeps the books\n```\n"
    pruned = Pruned(tmp_path, text, move=True)
    found = [audit(repo, Config(select=("stale-path",))).findings for repo in (pruned.before, pruned.after)]
    assert [[it.path for it in each] for each in found] == [["AGENTS.md"], ["docs/agents/architecture.md"]]

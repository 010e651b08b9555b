"""After `prune --write`, the real agents start with the map, and with nothing that has moved."""

from pathlib import Path

import pytest

from ctxaudit.agents.loading import load
from ctxaudit.experiment.scripted import Call
from ctxaudit.repo.worktree import WorkTree
from tests.prune.support import BILLING, LOCAL

pytestmark = pytest.mark.external
SAMPLE = Path(__file__).parents[2] / "samples" / "bloated"
MOVED = (
    "Watch the checkout dashboard",
    "Fastify 5",
    "A cart total is one cent off",
    "invoice lines of kind 3",
)


@pytest.fixture
def pruned(cli, machine):
    files = {it.relative_to(SAMPLE).as_posix(): it.read_text() for it in SAMPLE.rglob("*") if it.is_file()}
    manual = files["CLAUDE.md"].replace("## Safety", f"{LOCAL}\n## Safety")
    machine.clone(files | BILLING | {"AGENTS.md": manual, "CLAUDE.md": "@AGENTS.md\n"})
    # The large import alone would save enough, so it takes a target to move the folder's rules too.
    assert cli("prune", machine.root, "--write", "--target", "500").code == 0
    machine.clone({})
    return machine


@pytest.mark.parametrize("agent", ["claude-code", "codex"])
def test_the_start_is_what_context_says(pruned, agent):
    sent = pruned.first_request(agent)
    loaded = load(WorkTree(pruned.root), agent, "").loaded
    assert [line for file in loaded for line in file.text.splitlines() if line not in sent] == []
    for staying in ("Ask before deploying to production.", "read [releases.md](docs/agents/releases.md)"):
        assert staying in sent
    rates = (SAMPLE / "docs" / "shipping-rates.md").read_text().splitlines()[-1]
    assert [text for text in (*MOVED, rates) if text in sent] == []


def test_claude_loads_a_folders_text_when_it_reads_a_file_there(pruned):
    pruned.claude(Call("Read", {"file_path": str(pruned.root / "src/billing/part0.ts")}))
    assert [MOVED[-1] in turn.text for turn in pruned.turns] == [False, True]


def test_codex_loads_a_folders_text_when_it_starts_there(pruned):
    assert MOVED[-1] in pruned.first_request("codex", "src/billing")

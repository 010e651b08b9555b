"""The manual's commands run, and its links lead somewhere."""

import runpy
import shlex
import shutil
from pathlib import Path

import pytest

from ctxaudit.checks import CHECK_NAMES, explanation
from ctxaudit.documents import Document
from tests.support import commit

PROJECT = Path(__file__).parents[1]
PAGES = {
    path.relative_to(PROJECT).as_posix(): Document(path.name, path.read_text(encoding="utf-8"))
    for pattern in ("*.md", "docs/*.md", "checks/*.md")
    for path in sorted(PROJECT.glob(pattern))
}
COMMANDS = [
    line
    for page in PAGES.values()
    for block in page.blocks
    if block.language == "sh"
    for line in block.text.replace("\\\n", " ").split("\n")
    if line.startswith("ctxaudit ")
]


@pytest.mark.parametrize("line", sorted(set(COMMANDS)))
def test_command_runs(cli, tmp_path, monkeypatch, line):
    commit(shutil.copytree(PROJECT / "samples/bloated", tmp_path / "teashop"))
    monkeypatch.chdir(tmp_path / "teashop")
    result = cli(*shlex.split(line.partition(" | ")[0].partition(" > ")[0], comments=True)[1:])
    assert result.code in (0, 1), result.err


@pytest.mark.parametrize("name", PAGES)
def test_links_resolve(name):
    targets = [
        link.target for block in PAGES[name].blocks for link in block.links if "://" not in link.target
    ]
    assert [t for t in targets if not ((PROJECT / name).parent / t.partition("#")[0]).exists()] == []


def test_the_catalogue_lists_every_check_with_its_summary():
    rows = {
        block.cells[0]: block.cells[-1] for block in PAGES["checks/README.md"].blocks if block.kind == "row"
    }
    assert {name: rows.get(name) for name in CHECK_NAMES} == {
        name: explanation(name).partition("\n")[0] for name in CHECK_NAMES
    }


def test_the_reference_has_every_command_and_option():
    page = runpy.run_path(str(PROJECT / "scripts/reference.py"))["page"]()
    assert page == PAGES["docs/reference.md"].text, "run .venv/bin/python scripts/reference.py"

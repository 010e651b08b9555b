"""Ordinary wordings, each put alone into the CLAUDE.md of one small repository.

wordings/general.json holds that repository, and wordings for several checks. wordings/CHECK.txt holds more
for one check, one a line: `+` before one that it must report, `-` before one that it must not, and `\\n` for
a line break.
"""

import json
from pathlib import Path

import pytest

from tests.support import findings_of, write_files

FOLDER = Path(__file__).with_name("wordings")
GENERAL = json.loads((FOLDER / "general.json").read_bytes())
WORDINGS = [(each["rule"], each["report"], each["text"]) for each in GENERAL["wordings"]] + [
    (path.stem, line[0] == "+", line[2:].replace("\\n", "\n"))
    for path in sorted(FOLDER.glob("*.txt"))
    for line in path.read_text("utf-8").splitlines()
    if line.startswith(("+", "-"))
]


@pytest.fixture(scope="module")
def orchard(tmp_path_factory):
    return write_files(tmp_path_factory.mktemp("orchard"), GENERAL["files"])


@pytest.mark.parametrize(("check", "is_reported", "text"), WORDINGS)
def test_wording(orchard, check, is_reported, text):
    findings = findings_of(check, orchard, {"CLAUDE.md": f"# Orchard\n\n## Notes\n\n{text}\n"})
    assert bool(findings) == is_reported

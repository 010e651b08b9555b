"""What the models of roles learn from: the sheets, and the further labels and examples in roles/."""

import argparse
import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from repositories import CORPUS, Record, checkout, sheets

from ctxaudit.agents.inventory import STANDING_ROLES, context_files
from ctxaudit.documents import Block, Document, document
from ctxaudit.repo.worktree import WorkTree
from ctxaudit.roles.features import Features

RULES = {
    "essential": "essential",
    "generic": "generic-advice",
    "overview": "overview-section",
    "diary": "diary-section",
    "task": "task-specific-section",
}
_KINDS_OF_TASK = ("procedure", "reference", "local")


@dataclass
class LabelledFile:
    features: Features
    sheet: Record | None = None
    """Given for the files that the sheet itself covers, which are those that can be scored."""
    source: str = ""
    """Its repository. The examples have none."""
    complete: set[str] = field(default_factory=set)
    """The roles for which a line with no label is a `no`."""
    lines: dict[tuple[str, str], set[int]] = field(default_factory=lambda: defaultdict(set))
    """By role and verdict."""

    def is_scored_for(self, role: str) -> bool:
        return self.sheet is not None and RULES[role] in self.sheet["rules"]

    def add(self, role: str, verdict: str, first: int, last: int) -> None:
        lines = range(first, last + 1)
        if role in _KINDS_OF_TASK:
            self.lines["procedure", "yes" if role == "procedure" else "no"].update(lines)
            role = "task"
        self.lines[role, verdict].update(lines)

    def share(self, blocks: Sequence[Block], role: str, verdict: str) -> float:
        """Of the blocks' text, how much has this label."""
        text, labelled = self.features.document.lines, self.lines[role, verdict]
        sizes = {n: len(text[n - 1].strip("` ")) for b in blocks for n in range(b.line, b.end_line + 1)}
        return sum(size for n, size in sizes.items() if n in labelled) / max(sum(sizes.values()), 1)


def labelled_files(arguments: argparse.Namespace, scratch: Path) -> Iterator[LabelledFile]:
    further = tomllib.loads((CORPUS / "roles/labels.toml").read_text("utf-8"))
    for sheet in sheets():
        if not (tree := checkout(sheet, arguments.source, arguments.trees)):
            continue
        repo, more = WorkTree(tree), further.get(sheet["repo"], {})
        known = {file.path: file for file in context_files(repo)}
        for path in dict.fromkeys((*sheet["files"], *more)):
            parsed, file = document(repo, path), known.get(path)
            if parsed and (not file or file.role in STANDING_ROLES):
                found = LabelledFile(Features(repo, parsed, file.scope if file else ""), source=sheet["repo"])
                if path in sheet["files"]:
                    _add_sheet(found, sheet, path)
                _add_further(found, more.get(path, {}))
                yield found
    yield _examples(scratch)


def _add_sheet(file: LabelledFile, sheet: Record, path: str) -> None:
    file.sheet = sheet
    for role, rule in RULES.items():
        if rule in sheet["rules"]:
            file.complete.add(role)
        for label in sheet["labels"]:
            if (label["rule"], label.get("path")) == (rule, path):
                file.add(role, label["verdict"], *label["lines"])


def _add_further(file: LabelledFile, table: Record) -> None:
    for key, ranges in table.items():
        if key == "whole":
            file.complete |= RULES.keys() - {"overview"}
            continue
        role, _, verdict = key.partition("-")
        for first, _, last in (written.partition("-") for written in ranges.split()):
            file.add(role, verdict or "yes", int(first), int(last or first))


def _examples(root: Path) -> LabelledFile:
    """In a repository that has each file that they name."""
    text = (CORPUS / "roles/examples.md").read_text("utf-8")
    parsed = Document("examples.md", text[text.index("\n## ") :])
    for path in re.findall(r"`(\w+/[\w/.-]*)`", text):
        (file := root / (f"{path}file" if path.endswith("/") else path)).parent.mkdir(
            parents=True, exist_ok=True
        )
        file.touch()
    found = LabelledFile(Features(WorkTree(root), parsed, ""), complete=set(RULES))
    for section in parsed.sections:
        found.add(section.blocks[0].text.strip("<!-> \n"), "yes", section.line, section.end_line)
    return found

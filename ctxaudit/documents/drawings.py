"""Folder trees and diagrams drawn in text, told by their shape alone."""

import re
from typing import NamedTuple

from ctxaudit.documents.model import Block

_PLAIN_LANGUAGES = frozenset(
    ("", "text", "txt", "plain", "plaintext", "tree", "ascii", "none", "markdown", "md")
)
_DIAGRAM_LANGUAGES = frozenset(("mermaid", "plantuml", "dot"))
_BRANCHES = ("├", "└", "┣", "┗", "|--", "`--", "+--", "\\--", "|_")
_BOX_CORNERS = ("┌", "┐", "╔", "╭", "--+")
_STROKES = (*_BOX_CORNERS, *"│─═║→←↓↑↔▼▶►⇒", "->", "<-")
# Strokes, bullets and icons come before the name.
_TREE_LINE = re.compile(r"(?P<lead>[^\w.#(\[{<@$~/*]*)(?P<name>[^\s,:：（]*)(?P<rest>.*)")
_FILE_NAME = re.compile(r"\.[A-Za-z][\w-]{0,11}$")
_FOLDER = re.compile(r"/(?<!//)(?![^\s,:：（])")
"""Where a name may end in a slash. Most code has none, and is spared reading line by line."""
_GLOSS_OPENINGS = ("  ", "\t", " #", " //", " -", " —", " –", " ←", " <-", " →", " (", ",", ":", "：", "（")
_TREE_SHARE = 0.6


class Branch(NamedTuple):
    """One line of a tree. A line that only continues a gloss, or is blank, has no name."""

    line: int
    depth: int
    name: str
    gloss: str


def folder_tree(block: Block) -> list[Branch]:
    """The lines of a block that draws files and folders, or nothing when it is something else."""
    if block.kind not in ("code", "paragraph"):
        return []
    has_branches = any(map(block.text.__contains__, _BRANCHES))
    if not (has_branches or (block.kind == "code" and "/" in block.text)):
        return []
    # Scripts listed in a shell block are commands, unless something else marks them as a tree.
    is_plain = has_branches or block.language in _PLAIN_LANGUAGES
    if any(corner in block.text for corner in _BOX_CORNERS) or not (is_plain or _FOLDER.search(block.text)):
        return []
    branches = [_branch(line, text) for line, text in block.numbered_lines()]
    named = [branch for branch in branches if branch.name]
    if not (is_plain or any(b.name.endswith("/") for b in named)):
        return []
    paths = sum(_reads_as_a_path(branch, has_branches) for branch in named)
    return branches if paths >= 2 and paths >= _TREE_SHARE * len(named) else []


def two_columns(block: Block) -> list[Branch]:
    """The lines of a plain code block that sets a gloss beside each name, or nothing."""
    if block.kind != "code" or block.language not in _PLAIN_LANGUAGES or "  " not in block.text:
        return []
    branches = [_branch(line, text) for line, text in block.numbered_lines()]
    glosses = [branch.gloss for branch in branches if branch.name]
    return branches if glosses and all(gloss.startswith(_GLOSS_OPENINGS) for gloss in glosses) else []


def is_diagram(block: Block) -> bool:
    if block.language not in _PLAIN_LANGUAGES:
        return block.language in _DIAGRAM_LANGUAGES
    lines = [line for line in block.text.split("\n") if line.strip()]
    return 3 * sum(any(stroke in line for stroke in _STROKES) for line in lines) >= max(len(lines), 1)


def _branch(line: int, text: str) -> Branch:
    found = _TREE_LINE.match(text.expandtabs(4))
    assert found, "every part of the pattern is optional"
    lead, name, rest = found.groups()
    if name.startswith(("#", "//")):
        name, rest = "", f"{name}{rest}"
    return Branch(line, len(lead), name, rest.rstrip())


def _reads_as_a_path(branch: Branch, has_branches: bool) -> bool:
    name = branch.name
    if name.endswith("/") or name in ("...", "…"):
        return True
    if name.startswith("./") or "://" in name:
        return False
    stands_alone = not branch.gloss or branch.gloss.startswith(_GLOSS_OPENINGS)
    is_file = "/" in name or bool(_FILE_NAME.search(name))
    return (is_file and (stands_alone or has_branches)) or (has_branches and stands_alone and name.islower())

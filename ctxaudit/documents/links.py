"""The places in a document that a link can lead to, and the targets that its lines hold."""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from urllib.parse import unquote

from ctxaudit.base.memo import fact
from ctxaudit.documents.model import Document

_NOT_IN_ANCHORS = re.compile(r"[^\w\- ]")
_NAMED_TAG = re.compile(r"""<\w+\s[^<>]{0,200}?\b(?:id|name)=["']([^"']+)""")
_DEFINITION = r" {0,3}\[(?!\^)([^\[\]]{1,200})\]:[ \t]*"
_TARGET = re.compile(
    rf"""(?P<ticks>`++).*?(?P=ticks)
    | (?: \]\([ \t]* | ^{_DEFINITION.replace(" ", "[ ]", 1)} | \b(?:href|src)=["'] )
      (?P<target> <[^<>]+> | (?:[^\s()"'<>]|\([^\s()]*\))++ )""",
    re.VERBOSE,
)


@fact
def anchors(document: Document) -> Mapping[str, int]:
    """Each name that may follow a `#`, as GitHub makes them, with its line."""
    found, seen = {}, Counter[str]()
    for block in document.blocks:
        if block.kind == "heading":
            name = _NOT_IN_ANCHORS.sub("", re.sub("<[^<>]*>", "", block.text).lower()).replace(" ", "-")
            found[f"{name}-{seen[name]}" if seen[name] else name] = block.line
            seen[name] += 1
        if block.kind != "code" and "<" in block.text:
            found |= {tag[1].lower(): block.line_at(tag.start()) for tag in _NAMED_TAG.finditer(block.text)}
    return found


@fact
def definitions(document: Document) -> Mapping[int, str]:
    """The lines such as `[label]: target`, each with its label in lower case."""
    if "]:" not in document.body:
        return {}
    in_blocks = {line for block in document.blocks for line in range(block.line, block.end_line + 1)}
    lines = enumerate(document.lines[document.body_line - 1 :], document.body_line)
    found = ((number, re.match(_DEFINITION, text)) for number, text in lines if number not in in_blocks)
    return {number: match[1].lower() for number, match in found if match}


def with_targets(line: str, change: Callable[[str], str]) -> str:
    """A line of prose with `change` applied to the target of each link, image and definition."""

    def changed(match: re.Match[str]) -> str:
        if not (target := match["target"]):
            return match[0]
        new = f"<{change(target[1:-1])}>" if target[0] == "<" else change(target)
        return match[0].removesuffix(target) + new

    return _TARGET.sub(changed, line)


def anchor_meant(document: Document, written: str) -> str:
    """People leave out the hyphen that an icon before a heading leaves in its anchor."""
    wanted, known = unquote(written).lower(), anchors(document)
    near = (it for it in known if it.strip("-\ufe0f") == wanted)
    return wanted if wanted in known else next(near, wanted)

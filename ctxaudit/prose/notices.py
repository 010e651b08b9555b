"""What a tool writes into a file to say that the text is its own."""

import re
from typing import NamedTuple

# Any other tag may be a person's way of structuring a prompt.
_TOOLS_TAG = re.compile(r"<(/?)(laravel-boost-guidelines|claude-mem-context|skills_system)\b")
_EDGES = {"begin": True, "start": True, "end": False}
_OTHER_MARKERS = frozenset(("ignore", "manual", "custom", "user"))
"""These switch a formatter off, or fence off what people write."""

_MADE = r"(?:auto(?:matically)?[- ]?)?(?:generated|synced|compiled)"
_NOTICE = (
    rf"this (?:file|document) (?:is|was|has been) (?:an? )?{_MADE}"
    rf"|^\W*(?:@generated|{_MADE} (?:file|by|from|with|via)\b|{_MADE}\W+(?:do not|don't) )"
    r"|(?:do not|don't|never) (?:hand-)?(?:edit|modify) this file"
    r"|^\W*do not edit(?:\W*$| directly| by hand| manually|\W{2})"
    r"|(?:本|此|このファイル|이 파일).{0,30}(?:自动生成|自動生成|자동 ?생성)"
)
# A draft that an agent once wrote is people's to keep from then on.
_KEPT_BY_PEOPLE = r"/init|feel free|manual additions|generated (?:by|with) (?:an? )?(?:ai|claude|codex)\b"


class Marker(NamedTuple):
    name: str
    opens: bool


def block_marker(line: str) -> Marker | None:
    """The edge of a block that a tool writes, such as `<!-- BEGIN tool -->`."""
    line = line.strip().lower()
    if tag := _TOOLS_TAG.match(line):
        return Marker(tag[2], not tag[1])
    words = re.findall("[a-z]+", line) if line.startswith("<!--") else []
    edge = next((word for word in words if word in _EDGES), None)
    if edge is None or not _OTHER_MARKERS.isdisjoint(words):
        return None
    return Marker(next((word for word in words if word != edge), ""), _EDGES[edge])


def says_generated(line: str) -> bool:
    """Whether a line at the top of a file says that a tool writes the whole file."""
    line = line[:400].lower()
    if not any(map(line.__contains__, ("generated", "synced", "compiled", "edit", "modify", "生成", "생성"))):
        return False
    return bool(re.search(_NOTICE, line)) and not re.search(_KEPT_BY_PEOPLE, line)

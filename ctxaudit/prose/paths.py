"""What is written like a path in a document's prose: in inline code, as a link's target, or bare."""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from typing import Literal, NamedTuple
from urllib.parse import unquote

from ctxaudit.base.memo import fact
from ctxaudit.documents import Block, Document
from ctxaudit.prose.reading import Clause
from ctxaudit.repo.file_names import is_file_name

Form = Literal["code", "link", "bare", "tree", "input", "argument"]
"""An input is an argument of a command that only reads it."""
Start = Literal["", "./", "/", "@/"]

_MAX_LENGTH = 250
_MOST_COMPARED = 20
_OWN_FOLDER = r"\$?\{?(?:CLAUDE_)?SKILL_(?:DIR|ROOT|PATH)\}?|\{baseDir\}|<skill[-_](?:dir|root|path)>"
_START = re.compile(rf"(?P<own>{_OWN_FOLDER}|\.)/|(?P<root>@?/)|")
_PATH = re.compile(
    r"(?P<path>[\w.(\[][\w.+()\[\]/-]*)"
    # What may follow a path: names with a wildcard or a slot, or a line, symbol or anchor in the file.
    r"(?:(?<=/)(?P<open>[\w.-]*[*<{][\w.*/<>{},-]*)|[:#][\w:#.,()-]+)?"
)
# Round a whole name, brackets are a route group. Anywhere else they mark an optional part, or a call.
_ROUTE_GROUP = re.compile(r"(?<![^/])\([\w-]+\)(?![^/])")
_BARE = re.compile(r"(?<![^\s(\"“（：、，。])[A-Za-z0-9_./-]{3,250}+(?![^\s),:;\"”）、，。])")
# With no slash, only these endings tell a file from a product (Node.js), a site or the end of a sentence.
_ENDING = re.compile(r"\.(?:md|sh|py|rs|go|rb|tsx?|jsx|java|kt|swift|php|cs|cpp|toml|ya?ml)\b")
_DOTTED = re.compile(r"\.\w")
# In bold, as in "**lint.yml:** runs the linters". A name such as Node.js is a product's.
_FILE_AS_A_LABEL = re.compile(r"(?m)^(?!\w+\.js\b)[\w-][\w.-]{0,80}\.[a-z]+(?=:\s| [-–—|(]|$)")
_WINDOWS_FILE = r"(?:[\w-]+\\)+[\w-][\w.-]*\.\w+"
_ARROW = re.compile(r"\s*(?:→|[-=]>)\s*`")
_EACH = ("each", "every", "per")
_TEST_MARK = re.compile("^test_|_(?:test|spec)$")
_EXTERNAL = re.compile(r"[A-Za-z][\w+.-]*:(?!\d)|//|www\.")


class Parts(NamedTuple):
    path: str
    """With forward slashes, and without `start`, a closing slash, a glob, a line number or an anchor."""
    start: Start = ""
    is_folder: bool = False
    """Whether a slash closes it, or a name with a wildcard or a slot follows it."""
    glob: str = ""
    """What follows the folder, when that has a wildcard."""


@dataclass(slots=True, eq=False)
class PathMention:
    written: str
    path: str
    start: Start
    is_folder: bool
    glob: str
    form: Form
    block: Block = field(repr=False)
    span: tuple[int, int]
    """Where it stands in the block's text."""
    entered: str = ""
    """The folder that a `cd` has selected for it."""

    @property
    def line(self) -> int:
        return self.block.line_at(self.span[0])

    @property
    def tail(self) -> str:
        """Without its opening steps up, which writers often miscount."""
        return self.path.rpartition("../")[2]

    @property
    def is_file(self) -> bool:
        return not self.is_folder and is_file_name(self.path)

    @property
    def is_closed(self) -> bool:
        """Whether its ending shows that it is a file or folder, and no other name with slashes."""
        return self.is_folder or self.is_file


@fact
def path_mentions(document: Document) -> Sequence[PathMention]:
    """In reading order. Code blocks are left out, since they hold commands, samples and drawn trees."""
    blocks = filter(_may_hold_paths, document.blocks)
    return [mention for block in blocks for mention in paths_in(document, block)]


@fact
def paths_in(document: Document, block: Block) -> Sequence[PathMention]:
    if not _may_hold_paths(block):
        return ()
    found = [
        PathMention(written, *parts, form, block, span)
        for written, form, span in _candidates(block)
        if (parts := _link_parts(written) if form == "link" else parts_of(written))
    ]
    return sorted(found, key=lambda mention: mention.span) if found[1:] else found


@lru_cache(maxsize=4096)
def parts_of(written: str) -> Parts | None:
    """None for what is not shaped like a path."""
    if len(written) > _MAX_LENGTH or "//" in written:
        return None
    written = written.removesuffix("...")
    if "\\" in written and re.fullmatch(_WINDOWS_FILE, written):
        written = written.replace("\\", "/")
    opening = _START.match(written)
    if not opening or not (parts := _PATH.fullmatch(written, opening.end())):
        return None
    path, rest = parts["path"].rstrip("/"), parts["open"] or ""
    if "/" not in written and not is_file_name(path):
        return None
    if ("(" in path or ")" in path) and not {"(", ")"}.isdisjoint(_ROUTE_GROUP.sub("", path)):
        return None
    start: Start = "./" if opening["own"] else "@/" if opening[0] == "@/" else "/" if opening[0] else ""
    is_glob = "*" in rest and "<" not in rest and ("{" not in rest or "," in rest)
    return Parts(path, start, path != parts["path"], rest if is_glob else "")


def leads_to_another(mention: PathMention) -> bool:
    """Whether an arrow and more code follow it: an old name and its new one, or a file and its route."""
    return bool(_ARROW.match(mention.block.text, mention.span[1]))


def is_in_a_naming_rule(document: Document, mention: PathMention) -> bool:
    """Whether an arrow derives one name from another, as in `page.tsx` → `page.test.tsx`."""
    pairs = pairwise(paths_in(document, mention.block)[:_MOST_COMPARED])
    return any(
        mention.span in (first.span, second.span)
        and leads_to_another(first)
        and first.path.partition(".")[0] in re.split(r"[._]", second.path)
        for first, second in pairs
    )


def is_one_of_its_spellings(document: Document, mention: PathMention) -> bool:
    """Whether its block also gives the lone name in other capitals or separators, as naming rules do."""
    others = (
        other.path
        for other in paths_in(document, mention.block)[:_MOST_COMPARED]
        if other.path != mention.path
    )
    return "/" not in mention.path and _letters(mention.path) in map(_letters, others)


def _letters(name: str) -> str:
    return name.lower().replace("-", "").replace("_", "")


def stands_for_any(mention: PathMention, clause: Clause, real_folders: Container[str]) -> bool:
    """`components/ui/component` is any one of them. So is `tests/test_provider/` beside "each provider".

    So is a lone name in a clause about each of something, or before "files".
    """
    *folders, name = mention.path.split("/")
    if not folders:
        is_of_each = any(word in _EACH for word in (*clause.words[:1], *clause.governor.words[:1]))
        return is_of_each or (mention.is_file and mention.block.text.startswith(" files", mention.span[1]))
    if not mention.is_closed and f"{name}s" in folders:
        return True
    unreal = (part for part in (*folders, name) if part not in real_folders)
    kind = _TEST_MARK.sub("", next(unreal, "").partition(".")[0]).lower()
    text = " ".join(block.text for block in mention.block.section.blocks).lower() if kind.isalpha() else ""
    return any(f"{word} {kind} " in text for word in _EACH)


def _link_parts(target: str) -> Parts | None:
    """A link's target may hold spaces. Cursor's `mdc:` links start at the root."""
    parts = parts_of(target.replace("mdc:", "/", 1).replace("/./", "/").replace(" ", "_"))
    if parts and " " in target:
        start = target.replace(" ", "_").find(parts.path)
        return parts._replace(path=target[start : start + len(parts.path)])
    return parts


def _may_hold_paths(block: Block) -> bool:
    return block.kind not in ("code", "html") and bool(
        block.links or "/" in block.text or "file`" in block.text or _DOTTED.search(block.text)
    )


def _has_an_ending(word: str) -> bool:
    return bool(_ENDING.fullmatch(word, word.rfind(".")))


def _candidates(block: Block) -> Iterator[tuple[str, Form, tuple[int, int]]]:
    # A link's label only names its target.
    taken = {place for link in block.links for place in range(link.start, link.end)} if block.links else ()
    for link in block.links:
        if not _EXTERNAL.match(link.target.removeprefix("mdc:")):
            yield unquote(link.target.partition("#")[0].partition("?")[0]), "link", (link.start, link.end)
    for span in block.spans:
        text = span.text.strip()
        if span.start not in taken and ("/" in text or "." in text or text.endswith("file")):
            # In code, `@docs/a.md` is no import, only a way to name the file.
            yield text.removeprefix("@") if text.endswith(".md") else text, "code", (span.start, span.end)
    for label in _FILE_AS_A_LABEL.finditer(block.text) if "." in block.bold else ():
        if label.start() not in taken and not _has_an_ending(label[0]):
            yield label[0], "bare", label.span()
    for each in _bare_words(block):
        if each[2][0] not in taken:
            yield each


def _bare_words(block: Block) -> Iterator[tuple[str, Form, tuple[int, int]]]:
    text, start = block.text, 0
    for end, after in (*((span.start, span.end) for span in block.spans), (len(text), 0)):
        if text.find("/", start, end) >= 0 or _ENDING.search(text, start, end):
            for word in _BARE.finditer(text, start, end):
                written = word[0].rstrip(".")
                if "/" in written or ("." in written and _has_an_ending(written)):
                    yield written, "bare", (word.start(), word.start() + len(written))
        start = after

"""The names that a repository's code and configuration hold. No language is parsed."""

import re
from collections.abc import Iterable, Iterator, Sequence, Set
from typing import NamedTuple

from ctxaudit.base.errors import Unreadable
from ctxaudit.base.lists import words
from ctxaudit.base.memo import fact
from ctxaudit.base.scanning import Needles
from ctxaudit.repo import Repo
from ctxaudit.repo.file_names import AUTHORED_EXTENSIONS, extension
from ctxaudit.repo.ignore import is_foreign
from ctxaudit.toolchain.stack.managers import LOCK_FILES

LARGE = 4000
"""Past so many files of code, a pass costs more than the rest of the audit, so history must call for it."""
_NOT_CODE = words("""
    md mdx mdc markdown rst adoc txt log csv tsv jsonl ndjson po pot snap map lock lockb sum pdf
    png jpg jpeg gif webp avif ico icns svg bmp tiff psd mp3 mp4 mov wav ogg webm ttf otf woff woff2 eot
    zip gz tgz xz bz2 jar bin wasm so dll exe a o pyc db sqlite parquet npy onnx docx xlsx pptx
    class dylib lib rlib rmeta avi glb stl
""")
_CODE_ALL_THE_SAME = ("CMakeLists.txt", "requirements.txt")
_LOWER = bytes(range(256)).lower()
_ONLY_NAMES = bytes(byte if bytes([byte]).isalnum() else 32 for byte in range(256))
_COMMENT = re.compile(rb"\s*(?://|/\*|\*\s|#+\s)")
_WORD = re.compile(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z\d]+")
_QUOTES = "\"'`"
_MOST_KEPT_BYTES, _LONGEST_FIXTURE = 8 << 20, 100_000
_FEW = 300
"""Up to this many names, searching for all at once is quicker than cutting a file into words."""
# An indented variable is most often a local one, and an indented `type` an import.
_OPENING = (
    r"\b(?:class|def|defp|defmacro|defmodule|function|fn|func|fun|interface|struct|enum|module|trait"
    r"|object|protocol|record|actor|model|define) +(?:\([^()\n]*\) +|[\w.]+(?:\.|::))?"
    r"|(?:^|\b(?:export|pub|public|static) )(?:const|let|var|val|type) +"
    r"""|(?:\benv\.|(?i:env(?:iron)?)[\w.:]{0,8}[(\[]["'])"""
)
_MEMBER = r"\b(?:public|private|protected|static) [\w<>\[\],.? ]{0,60} "
# Each starts with fixed text, which makes a search for all names several times quicker.
_DEFINITIONS = (
    re.compile(
        rb"\n(?:[ \t]*+(?:(?:export|default|pub|async|abstract|data|sealed|final|override|suspend|local) )*+"
        rb"(?:(?:class|def|defp|defmodule|function|fn|func|fun|interface|struct|enum|module|trait|object"
        rb"|protocol|model|#define) (?:\([^()\n]*+\) |[\w.]{1,80}\.)?"
        rb"|(?:public|private|protected|internal|static|pub\(\w++\)) [^(=:{;\n]{0,80}?(?=\b\w++ ?[(=:{;]))"
        rb"|(?:export |pub )?(?:const|let|var|val|type) |(?=[A-Z_]++ ?=))(\w++)"
    ),
    re.compile(rb"""env(?:iron)?(?:\.|[\w.:]{0,8}[(\[]["'])([A-Z][A-Z\d_]++)"""),
)


class Sighting(NamedTuple):
    path: str
    line: int
    is_a_comment: bool


def folded(name: str) -> bytes:
    """One spelling for `MAX_AGE`, `maxAge` and `max-age`, since frameworks turn one into another."""
    return _folded(name.encode("utf-8", "replace"))


def words_of(name: str) -> list[str]:
    return _WORD.findall(name)


def is_code(path: str) -> bool:
    name = path.rpartition("/")[2]
    return name in _CODE_ALL_THE_SAME or (
        name.rpartition(".")[2].lower() not in _NOT_CODE and name not in LOCK_FILES
    )


@fact
def code_files(repo: Repo) -> Sequence[str]:
    return repo.sorted_paths(filter(is_code, repo.by_name))


@fact
def file_stems(repo: Repo) -> frozenset[bytes]:
    """The `folded` names of folders and of files without their endings, which name modules and components."""
    files = (name for name in repo.by_name if not name.endswith(".md"))
    names = "\n".join(name.partition(".")[0] for name in (*files, *repo.folders_by_name))
    return frozenset(_folded(names.encode("utf-8", "replace")).split(b"\n"))


def is_a_stem(repo: Repo, name: str) -> bool:
    """Whether a folder or file has the name. A page must be spelt so, since it may outlive a class."""
    return folded(name) in file_stems(repo) or f"{name}.md" in repo.by_name


def contents(repo: Repo, paths: Iterable[str]) -> Iterator[tuple[str, bytes]]:
    """The first that are read are kept for the next search. A long recording or fixture counts as empty."""
    kept = _kept(repo)
    for path in paths:
        if (content := kept.contents.get(path)) is None:
            content = _content(repo, path)
            if len(content) <= kept.room:
                kept.contents[path] = content
                kept.room -= len(content)
        yield path, content


class _Kept:
    def __init__(self) -> None:
        self.contents: dict[str, bytes] = {}
        self.room = _MOST_KEPT_BYTES


@fact
def _kept(_: Repo) -> _Kept:
    return _Kept()


def _content(repo: Repo, path: str) -> bytes:
    try:
        is_long = repo.size(path) > _LONGEST_FIXTURE
        is_a_fixture = is_long and is_foreign(path) and extension(path) not in AUTHORED_EXTENSIONS
        return b"" if is_a_fixture else repo.read_bytes(path)
    except Unreadable:
        return b""


def sightings(names: Iterable[bytes], files: Iterable[tuple[str, bytes]]) -> dict[bytes, Sighting]:
    """Where each `folded` name occurs, in code for choice. One pass, which ends once all are seen in code."""
    wanted, seen = set(names), {}
    needles = None
    for path, content in files if wanted else ():
        text = _folded(content)
        if len(wanted) > _FEW:
            present = wanted.intersection(text.translate(_ONLY_NAMES).split())
        else:
            needles = needles or Needles(name.decode() for name in wanted)
            present = wanted.intersection(map(str.encode, needles.found_in(text)))
        for name in present:
            for start in _lines_with(text, name):
                is_a_comment = bool(_COMMENT.match(text, start))
                if not is_a_comment or name not in seen:
                    seen[name] = Sighting(path, text.count(b"\n", 0, start) + 1, is_a_comment)
                if not is_a_comment:
                    wanted.remove(name)
                    break
        if not wanted:
            break
    return seen


def defined_in(content: bytes, names: Set[str]) -> set[str]:
    """Those that it declares, or reads from the environment, as opposed to taking them from a library."""
    import re2

    found = set()
    for batch in _batches(names):
        choice = "|".join(batch)
        pattern = rf"(?m)(?:{_OPENING})({choice})\b|^({choice}) *=|{_MEMBER}({choice}) ?[({{=;]"
        for match in re2.finditer(pattern.encode(), content):
            if not _COMMENT.match(content, content.rfind(b"\n", 0, match.start()) + 1):
                found.add((match[1] or match[2] or match[3]).decode())
    return found


def definitions_in(content: bytes) -> set[str]:
    """Every name that it declares or reads from the environment, more roughly than `defined_in`."""
    return {name.decode() for pattern in _DEFINITIONS for name in pattern.findall(b"\n" + content)}


def not_spelt_so(names: Set[str], files: Iterable[tuple[str, bytes]]) -> set[str]:
    """Those that no file has letter for letter, as a whole word. One pass, which ends once all are seen."""
    wanted = set(names)
    searches = [Needles(batch) for batch in _batches(names)]
    for _, content in files if wanted else ():
        present = wanted.intersection(name for needles in searches for name in needles.found_in(content))
        wanted -= {name for name in present if any(True for _ in _lines_with(content, name.encode()))}
        if not wanted:
            break
    return wanted


def may_be_built(names: Set[str], files: Iterable[tuple[str, bytes]]) -> set[str]:
    """Those of which a string holds a start or an end, as `f"on_{event}"` and `prefix="APP_"` do."""
    pieces: dict[str, set[str]] = {}
    for name in names:
        for cut in (found.end() for found in re.finditer(r"_+|[a-z](?=[A-Z])", name)):
            start, end = name[:cut], name[cut - (name[cut - 1] == "_") :]
            joined = "" if start.endswith("_") else " +"
            slots = ("{", "${", "#{", "%s", f'"{joined}', f"'{joined}")
            is_a_prefix = start != "test_" and (start.endswith("_") or start.islower() or words_of(start)[1:])
            starts = [quote + start + slot for quote in _QUOTES for slot in slots if is_a_prefix]
            ends = [slot + end + quote for quote in _QUOTES for slot in ("}", "%s", '+ "', "+ '")]
            # Many a string ends in a word such as "Service".
            for piece in starts + ends * (len(words_of(end)) > 1 or end[0] == "_"):
                pieces.setdefault(piece, set()).add(name)
    return {name for piece in held_by(pieces.keys(), files) for name in pieces[piece]}


def held_by(texts: Set[str], files: Iterable[tuple[str, bytes]]) -> set[str]:
    """Those that any file has, if only as part of a word."""
    searches = [Needles(batch) for batch in _batches(texts)]
    read = (content for _, content in (files if searches else ()))
    return {text for content in read for needles in searches for text in needles.found_in(content)}


def _batches(texts: Iterable[str]) -> Iterator[list[str]]:
    """RE2 refuses a pattern that is too large."""
    ordered = sorted(texts)
    return (ordered[at : at + _FEW] for at in range(0, len(ordered), _FEW))


def _folded(content: bytes) -> bytes:
    return content.translate(_LOWER, b"_-")


def _lines_with(text: bytes, name: bytes) -> Iterator[int]:
    """The start of each line that has it as a whole word."""
    at = text.find(name)
    while at >= 0:
        end = at + len(name)
        if not text[at - 1 : at].isalnum() and not text[end : end + 1].isalnum():
            yield text.rfind(b"\n", 0, at) + 1
            end = text.find(b"\n", end) % (len(text) + 1)
        at = text.find(name, end)

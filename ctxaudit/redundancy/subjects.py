"""What a paragraph, item or row is about, by its shape and by what the repository holds."""

import re
from typing import Literal, NamedTuple

from ctxaudit.documents import Block
from ctxaudit.prose.technologies import is_well_known, names_in, versioned_in
from ctxaudit.redundancy import visible
from ctxaudit.repo import Repo

Topic = Literal["path", "module", "technology", "route", "readme", "pointer", "prose"]

# Inline code is matched first so that the marks inside it are passed over.
_SEPARATOR = re.compile(r"`[^`]*`|(\s[-—–→=|]+\s|:\s|[：—–])")
_PATH_NAME = re.compile(r"[\w.@()\[\]*{},/+-]{2,200}")
_ENDINGS = re.compile(r"\.(?:\{(\w+),[\w+,]*\}|(h|hpp)/c[\w+]{0,2})$")
_ROUTE = re.compile(r"\b(?:GET|POST|PUT|PATCH|DELETE)\b[ `|]{1,5}/|`/api/")
_CLASS_NAME = re.compile(r"(?:[A-Z]\w*\.)*[A-Z]\w*")
# A call, or a compound in camelCase or snake_case.
_IDENTIFIER = re.compile(r"[a-z][A-Z(]|[a-z]_[a-z]")
DOCUMENT_SUFFIXES = (".md", ".mdc", ".mdx", ".rst")
_HEAD_CHARACTERS, _LABEL_WORDS, _NAME_WORDS, _STACK_ENTRY_WORDS = 400, 6, 3, 20
_RUN_OF_FILES, _WORDS_PER_FILE = 5, 8
_README_SHARE = 0.6


class Subject(NamedTuple):
    topic: Topic
    label: str
    """The few words before the gloss, or all of a very short entry. Empty for running text."""
    names: tuple[str, ...] = ()
    """Its technology, or the files that it runs through in one breath."""
    source: str | None = None
    """The file that already says it."""


def subject_of(repo: Repo, path: str, scope: str, block: Block, words: int) -> Subject:
    label, gloss = _label_and_gloss(block)
    if _is_about_a_document(block, label):
        return Subject("pointer", label)
    if files := _run_of_files(repo, block, words):
        return Subject("path", label, files)
    is_marked = bool(block.bold) or block.text.startswith("`")
    if block.kind != "paragraph" or is_marked:
        if _is_about_a_path(repo, label, gloss):
            return Subject("path", label)
        if _ROUTE.search(block.text, 0, 60):
            return Subject("route", label)
        if is_marked and _is_a_module(repo, label):
            return Subject("module", label)
        if words <= _STACK_ENTRY_WORDS and (found := _technology(repo, scope, label, gloss)):
            return found
    readme = visible.readme_of(repo, scope)
    if readme and readme != path and visible.share_in_file(repo, readme, block.text) >= _README_SHARE:
        return Subject("readme", label, source=readme)
    return Subject("prose", label)


def names_code(repo: Repo, block: Block, subject: Subject) -> bool:
    """A weaker sign than a topic: it mentions a file, a class or a function."""
    return (
        subject.topic in ("path", "module")
        or any(_IDENTIFIER.search(span.text) for span in block.spans)
        or (bool(block.bold) and visible.is_module(repo, block.bold))
    )


def _label_and_gloss(block: Block) -> tuple[str, str]:
    head = block.text[:_HEAD_CHARACTERS]
    start, end = next((found.span() for found in _SEPARATOR.finditer(head) if found[1]), (len(head),) * 2)
    if len(head[:start].split()) <= _LABEL_WORDS:
        return head[:start], head[end:].lstrip()
    label = head[: block.spans[0].end] if block.spans and block.spans[0].start == 0 else block.bold
    return label, head[len(label) :].lstrip()


def _is_about_a_document(block: Block, label: str) -> bool:
    if not block.links and ".md" not in block.text and ".rst" not in block.text:
        return False
    early_code = (span.text for span in block.spans[:1] if span.start < 40)
    targets = (link.target.partition("#")[0] for link in block.links if "://" not in link.target)
    names = (*label.replace("`", " ").split(), *early_code, *targets)
    return any(name.endswith(DOCUMENT_SUFFIXES) for name in names)


def _is_about_a_path(repo: Repo, label: str, gloss: str) -> bool:
    """Either "`src/api/`: routes", "Routes (`src/api/`)" or "Routes: `src/api/`"."""
    marked = label.split("`")[1::2] + (gloss.split("`")[1:2] if label and gloss.startswith("`") else [])
    bare = [word for word in label.split()[:_NAME_WORDS] if "/" in word or "." in word.strip(".")]
    # Of `queue.{h,cc}` or `queue.h/cc`, the first file will do.
    names = (_ENDINGS.sub(_first_ending, name.strip("`()│├└─ ")) for name in (*marked, *bare))
    return any(_PATH_NAME.fullmatch(name) and visible.is_listed(repo, name) for name in names)


def _first_ending(found: re.Match[str]) -> str:
    return f".{found[1] or found[2]}"


def _run_of_files(repo: Repo, block: Block, words: int) -> tuple[str, ...]:
    """The files in running text that does little but name them."""
    if len(block.spans) < _RUN_OF_FILES:
        return ()
    names = [span.text for span in block.spans if "." in span.text or "/" in span.text]
    if len(names) < _RUN_OF_FILES or words > _WORDS_PER_FILE * len(names):
        return ()
    files = tuple(name for name in names if _PATH_NAME.fullmatch(name) and visible.is_listed(repo, name))
    return files if len(files) >= _RUN_OF_FILES else ()


def _is_a_module(repo: Repo, label: str) -> bool:
    """In bold, "Auth" may be just a word: it takes a compound such as OrderQueue, or a folder spelled so."""
    name = label.partition(" (")[0].strip("`.*")
    is_a_name = not name.isupper() and (label.startswith("`") or not name[1:].islower())
    return bool(_CLASS_NAME.fullmatch(name)) and (
        visible.is_listed(repo, name) or (is_a_name and visible.is_module(repo, name))
    )


def _technology(repo: Repo, scope: str, label: str, gloss: str) -> Subject | None:
    """Either "React: the pages" or "Pages: React"."""
    opening = " ".join([*label.split()[:_NAME_WORDS], ":", *gloss.split()[:_NAME_WORDS]])
    declared = visible.dependencies(repo, scope)
    known = (name for name in names_in(opening) if name in declared or is_well_known(name))
    name = next(known, None) or versioned_in(opening)
    return Subject("technology", label, (name,), declared.get(name)) if name else None

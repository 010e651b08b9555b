"""Well-known libraries and tools that the text says are in use, and that the repository has no trace of."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from ctxaudit.agents.inventory import ContextFile
from ctxaudit.base.lists import words
from ctxaudit.base.memo import fact
from ctxaudit.claims.stack.declared import by_package
from ctxaudit.documents import Document
from ctxaudit.prose.stack import Named, said_of, stretches
from ctxaudit.prose.tokens import raw_words
from ctxaudit.repo import Repo
from ctxaudit.repo.file_names import AUTHORED_EXTENSIONS, extension
from ctxaudit.repo.paths import is_within, parent
from ctxaudit.toolchain.identifiers import code_files, contents, is_code
from ctxaudit.toolchain.stack.declarations import Declaration
from ctxaudit.toolchain.stack.manifests import manifests
from ctxaudit.toolchain.stack.technologies import Technology, by_name, spelling, technology

_IN_A_NAME = re.compile(r"[\w/.@-]", re.ASCII)
_WORDS_TOO = words(
    "black express react recoil devise karma rollup ty gin cobra viper phoenix yup mocha electron expo"
)
_MOST_FILES = 4000


class Unused(NamedTuple):
    named: Named
    subject: Technology
    manifest: str
    rival: Declaration | None


def unused(repo: Repo, file: ContextFile, document: Document) -> Iterator[Unused]:
    """A submodule may depend on anything."""
    present = set(raw_words(document.text)) if not repo.submodules else set()
    for subject in sorted(
        {it for word in _by_first_word().keys() & present for it in _by_first_word()[word]}
    ):
        paths = repo.named(*subject.manifests)
        nearest = max((path for path in paths if is_within(file.scope, parent(path))), key=len, default=None)
        manifest = nearest or next((path for path in paths if is_within(path, file.scope)), None)
        for named in _mentions(document, subject) if manifest and not _is_declared(repo, subject) else ():
            rival, said = _rival(repo, subject), said_of(document, named)
            is_claimed = "stated" in said or ("listed" in said and (rival or "entry" in said))
            if is_claimed and not is_set_up(repo, subject) and not is_in_the_code(repo, subject, bool(rival)):
                yield Unused(named, subject, manifest or "", rival)


def _mentions(document: Document, subject: Technology) -> Iterator[Named]:
    names = "|".join(re.escape(name.lower()) for name in sorted(subject.names, key=len, reverse=True))
    if not any(name.lower() in document.text.lower() for name in subject.names):
        return
    pattern = re.compile(rf"(?:{names})(?![\w/-]|\.\w)", re.ASCII | re.IGNORECASE)
    for block in document.blocks:
        for start, end in stretches(block):
            for found in pattern.finditer(block.text, start, end):
                is_whole = not _IN_A_NAME.match(block.text[found.start() - 1 : found.start()])
                if is_whole and found[0] not in _WORDS_TOO:
                    yield Named(found[0], block, *found.span())


@cache
def _by_first_word() -> dict[bytes, list[Technology]]:
    found = defaultdict(list)
    for subject in by_name().values():
        for name in subject.names if subject.manifests else ():
            found[raw_words(name)[0]].append(subject)
    return dict(found)


def _is_declared(repo: Repo, subject: Technology) -> bool:
    return any(package in by_package(repo) for package in subject.packages)


def _traces(subject: Technology) -> set[str]:
    return {spelling(subject.title).removesuffix("js"), *subject.packages}


@fact
def is_set_up(repo: Repo, subject: Technology) -> bool:
    """Whether a manifest, a file's name, or a settings file at the root or of CI has it."""
    pattern = re.compile(rf"(?<![a-z])(?:{'|'.join(map(re.escape, _traces(subject)))})(?:rc)?(?![a-z])")
    # A successor's settings name what it stands in for, as oxlint's do ESLint.
    theirs = tuple(rival.lower() for rival in subject.rivals)
    texts = (text for path, text in _set_up_texts(repo).items() if not path.lstrip(".").startswith(theirs))
    return any(trace in text and pattern.search(text) for text in texts for trace in _traces(subject))


@fact
def _set_up_texts(repo: Repo) -> dict[str, str]:
    at_the_root = (
        path for path in repo.children("") if is_code(path) and "ignore" not in path and path in repo.files
    )
    paths = {*manifests(repo), *at_the_root, *repo.walk(".github/workflows")}
    names = (name for name in repo.by_name if name.startswith(".") or ".conf" in name)
    return {"": "\n".join(names).lower()} | {path: (repo.text(path) or "").lower() for path in paths}


def _rival(repo: Repo, subject: Technology) -> Declaration | None:
    packages = (
        package for title in subject.rivals if (rival := technology(title)) for package in rival.packages
    )
    return next((each for package in packages for each in by_package(repo).get(package, ())), None)


@fact
def is_in_the_code(repo: Repo, subject: Technology, is_likely_gone: bool) -> bool:
    """It may come from a CDN, be vendored, or be what the project itself works on."""
    if len(paths := code_files(repo)) > _MOST_FILES:
        return not is_likely_gone
    paths = [path for path in paths if extension(path) in AUTHORED_EXTENSIONS or path.endswith(".html")]
    traces: Sequence[bytes] = [trace.encode() for trace in _traces(subject)]
    pattern = re.compile(
        rb"""(?:import |from |require\(|[/"'@])(?:%s)(?:[/"'@.\s]|$)""" % b"|".join(map(re.escape, traces))
    )
    return any(
        any(trace in content for trace in traces) and pattern.search(content)
        for _, content in contents(repo, paths)
    )

"""Libraries and tools that the text says are in use, and that the repository has no trace of."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ctxaudit.agents.inventory import ContextFile
from ctxaudit.base.memo import fact
from ctxaudit.base.scanning import Needles
from ctxaudit.claims.provenance import describes_this_repository
from ctxaudit.claims.stack.candidates import Candidate, candidates
from ctxaudit.claims.stack.declared import by_package
from ctxaudit.documents import Document
from ctxaudit.prose.stack import (
    WORDS_TOO,
    Named,
    is_for_when_needed,
    is_in_a_stack_list,
    names_a_job,
    said_of,
)
from ctxaudit.repo import Repo
from ctxaudit.repo.file_names import AUTHORED_EXTENSIONS, extension
from ctxaudit.repo.ignore import is_foreign
from ctxaudit.repo.paths import is_within, parent
from ctxaudit.toolchain.identifiers import LARGE, code_files, contents, folded, is_code, sightings
from ctxaudit.toolchain.stack.declarations import Declaration
from ctxaudit.toolchain.stack.managers import LOCK_FILES
from ctxaudit.toolchain.stack.manifests import manifests
from ctxaudit.toolchain.stack.technologies import BROUGHT_BY, Technology, spelling, technology
from ctxaudit.toolchain.tasks.ecosystems import is_side_folder

_SCRIPTS = ("", "sh", "bash", "ps1", "mk", "just", "nix")
_IMPORTING = AUTHORED_EXTENSIONS | {"html"}
_PLAIN_WORD = re.compile("[a-z]+|[A-Z][a-z-]+|[A-Z]+")
_SCOPED = re.compile(r"@([\w-]++)/[\w-]++")
_COMMENT = re.compile(r"<!--.*?-->|^ *#[^\n]*", re.DOTALL | re.MULTILINE)


class Unused(NamedTuple):
    named: Named
    manifest: str
    was_declared: bool
    rival: Declaration | None
    other_lines: Sequence[int]
    """Those that name it too."""


def unused(repo: Repo, file: ContextFile, document: Document) -> Iterator[Unused]:
    """Each once."""
    if not manifests(repo) or not describes_this_repository(repo, file):
        return
    judged: set[Technology | Named] = set()
    found = list(candidates(repo, document))
    for candidate in found:
        named, subject, basis = candidate
        if judged & {subject, named}:
            continue
        rival, home = _rival(repo, subject), _home(repo, file, candidate)
        # What no manifest here would declare, a submodule's may.
        if (home or not repo.submodules) and _is_claimed(document, candidate, bool(rival), bool(home)):
            judged |= {subject, named}
            # Another package may bring it, as a framework does its bundler.
            if (
                _is_set_up(repo, subject)
                or _is_an_alias(repo, named)
                or (not rival and _is_locked(repo, subject))
            ):
                continue
            if not _is_in_code(repo, subject, bool(rival) or basis == "history"):
                lines = {it.named.line for it in found if it.subject == subject} - {named.line}
                manifest = home or min(manifests(repo), key=len)
                yield Unused(named, manifest, basis == "history", rival, sorted(lines))


def _home(repo: Repo, file: ContextFile, candidate: Candidate) -> str | None:
    """The manifest that would declare it."""
    if candidate.basis == "history":
        return candidate.subject.manifests[0]
    paths = [path for path in manifests(repo) if path.endswith(candidate.subject.manifests)]
    nearest = max((path for path in paths if is_within(file.scope, parent(path))), key=len, default=None)
    return nearest or next((path for path in paths if is_within(path, file.scope)), None)


def _is_an_alias(repo: Repo, named: Named) -> bool:
    """A Gradle catalogue gives a library a name of the project's own, which people spell in several ways."""
    catalogues = (repo.text(path) or "" for path in manifests(repo) if path.endswith(".versions.toml"))
    aliases = (alias for text in catalogues for alias in re.findall(r"(?m)^([\w-]+) *= *\{", text))
    return folded(named.name) in map(folded, aliases)


def _is_claimed(document: Document, candidate: Candidate, has_a_rival: bool, has_a_home: bool) -> bool:
    """The less the repository shows, the plainer the text must be."""
    named, _, basis = candidate
    if basis != "fame" and any(
        it.start < named.start < it.end and " " in it.text for it in named.block.spans
    ):
        return False  # A program in a command may be installed on the machine.
    said = set[str]() if is_for_when_needed(document, named) else said_of(document, named)
    is_an_entry = said >= {"listed", "entry"}
    if is_an_entry and is_in_a_stack_list(document, named.block):
        return True
    if basis in ("scope", "peers"):
        return "stated" in said
    if not has_a_home or named.block.kind == "heading":
        return False
    if basis == "fame":
        # A tool may be installed on the machine, or be named as a wish. A rival has taken its job.
        return has_a_rival and "stated" in said
    if named.name.lower() in WORDS_TOO and "stated" not in said:
        return is_an_entry and names_a_job(named.block)
    if basis == "history" and not technology(named.name) and _PLAIN_WORD.fullmatch(named.name):
        is_named = named.name.istitle() and ("stated" in said or said >= {"listed", "job"})
        return is_named or said >= {"stated", "entry"}
    return "stated" in said or "listed" in said


def _traces(subject: Technology) -> set[str]:
    packages = (*subject.packages, *(package.replace("-", "_") for package in subject.packages))
    names = (name.lower() for name in subject.names or [subject.title])
    return {
        *packages,
        *(form for name in names for form in (spelling(name).removesuffix("js"), name.replace(" ", "-"))),
    }


@fact
def _is_set_up(repo: Repo, subject: Technology) -> bool:
    """Whether a manifest, a file's name, or a settings file at the root or of CI has it."""
    if BROUGHT_BY.get(subject.title.lower(), "") in by_package(repo):
        return True
    pattern = re.compile(rf"(?<![a-z])(?:{'|'.join(map(re.escape, _traces(subject)))})(?:rc)?(?![a-z])")
    # A successor's settings name what it stands in for, as oxlint's do ESLint.
    theirs = tuple(rival.lower() for rival in subject.rivals)
    texts = (text for path, text in _set_up_texts(repo).items() if not path.lstrip(".").startswith(theirs))
    return any(
        trace in text and pattern.search(_without_rivals(subject, text))
        for text in texts
        for trace in _traces(subject)
    )


@fact
def _set_up_texts(repo: Repo) -> dict[str, str]:
    at_the_root = (
        path for path in repo.children("") if is_code(path) and "ignore" not in path and "spell" not in path
    )
    paths = {*manifests(repo), *filter(repo.files.__contains__, at_the_root), *repo.walk(".github/workflows")}
    names = [name for name in repo.by_name if name.startswith(".") or ".conf" in name]
    texts = {path: _COMMENT.sub("", repo.text(path) or "").lower() for path in paths}
    return texts | {"": "\n".join((*names, *repo.folders_by_name)).lower()}


@fact
def _is_locked(repo: Repo, subject: Technology) -> bool:
    names = "|".join(map(re.escape, subject.packages))
    # Composer also records what each package would need for its own tests.
    patterns = {"composer.lock": rf'"name": "(?:{names})"'}
    return any(
        re.search(patterns.get(name, rf"""(?:{names})(?:["'@:]| \(| v\d)"""), repo.text(path) or "")
        for name in LOCK_FILES
        for path in repo.named(name)
    )


def _without_rivals(subject: Technology, text: str) -> str:
    """`@tanstack/react-router` is no trace of React Router, nor is `@testing-library/jest-dom` of Jest."""
    return _SCOPED.sub(lambda found: found[0] * _is_its_own(subject, found), text) if subject.rivals else text


def _is_its_own(subject: Technology, scoped: re.Match[str]) -> bool:
    """A framework's wrapper, such as `@nuxt/eslint`, brings the tool with it."""
    rivals = filter(None, map(technology, subject.rivals))
    return not (scoped[1] == "testing-library" or any(scoped[0].startswith(it.packages) for it in rivals))


def _rival(repo: Repo, subject: Technology) -> Declaration | None:
    rivals = filter(None, map(technology, (technology(subject.title) or subject).rivals))
    return next(
        (each for it in rivals for name in it.packages for each in by_package(repo).get(name, ())), None
    )


@fact
def _is_in_code(repo: Repo, subject: Technology, is_likely_gone: bool) -> bool:
    """Any word of code clears it. Where it is likely gone, only an import or a script does."""
    if len(code_files(repo)) > LARGE:
        return not is_likely_gone
    traces = [trace.encode() for trace in _traces(subject)]
    imported = re.compile(
        rb"""(?:import |from |use |using |\(|src=)["']?(?:\S*/)?(?:%s)[/"'@.:;\s]"""
        % b"|".join(map(re.escape, traces))
    )
    ours = (path for path in code_files(repo) if not is_foreign(path))
    needles = Needles(_traces(subject), any_case=True)
    holders = [path for path, text in contents(repo, ours) if needles.found_in(text)]
    if any(
        extension(path) in _IMPORTING
        and not (is_likely_gone and is_side_folder(parent(path)))
        and imported.search(_without_rivals(subject, text.decode("latin-1")).encode("latin-1"))
        for path, text in contents(repo, holders)
    ):
        return True
    searched = contents(repo, (it for it in holders if not is_likely_gone or extension(it) in _SCRIPTS))
    names = {folded(trace.rpartition("/")[2]) for trace in _traces(subject)} - {b"core", b"client"}
    return any(not seen.is_a_comment for seen in sightings(names, searched).values())

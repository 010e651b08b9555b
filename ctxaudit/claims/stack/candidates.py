"""Which names in a document are of packages, though no manifest has them now."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import Literal, NamedTuple

from ctxaudit.base.lists import words
from ctxaudit.base.memo import fact
from ctxaudit.claims.stack.declared import by_package, by_spelling
from ctxaudit.documents import Document
from ctxaudit.prose.programs import PROGRAMS
from ctxaudit.prose.stack import Named, is_written_as_a_package, lists_in, mentions_of, packages_in, words_in
from ctxaudit.prose.tokens import raw_words
from ctxaudit.repo import Repo, history
from ctxaudit.repo.file_names import is_file_name
from ctxaudit.repo.ignore import is_foreign
from ctxaudit.repo.overlay import Overlay
from ctxaudit.repo.paths import parent
from ctxaudit.toolchain.stack.manifests import declared_in, manifests, normal
from ctxaudit.toolchain.stack.technologies import Technology, by_name, spelling, technology
from ctxaudit.toolchain.tasks.ecosystems import is_side_folder

_INSTALLED = words("apache caddy cron ffmpeg imagemagick kubernetes linux nginx sqlite systemd traefik")
"""What a machine has, and no manifest."""
_FEWEST_PEERS = 2
_MOST_MANIFESTS = 8
_ENDING = re.compile(r"\.\w{2,3}$")
"""The package of "Quartz.NET" or "Tabler.io" lacks it."""


class Candidate(NamedTuple):
    named: Named
    subject: Technology
    basis: Literal["history", "fame", "scope", "peers"]
    """That a manifest once had it, that it is well known, that others of its npm scope are in use, or that it
    is listed among packages that are."""


def candidates(repo: Repo, document: Document) -> Iterator[Candidate]:
    present = words_in(document)
    is_about_packages = sum(word in present for word in _first_words(repo)) >= _FEWEST_PEERS
    former = _met(_former(repo), present) if is_about_packages else []
    for subject in (it for it in former if not any(map(technology, it.names))):
        for named in mentions_of(document, subject.names):
            # "Redux Saga" is a name, while "HTTP server" is a phrase that `http-server` happens to spell.
            if " " not in named.name or named.name.istitle():
                yield Candidate(named, subject, "history")
    for subject in _met(_well_known(), present):
        if by_package(repo).keys().isdisjoint(subject.packages):
            home = next((it.manifests for it in former if it.packages[0] in subject.packages), None)
            for named in mentions_of(document, subject.names):
                yield (
                    Candidate(named, subject._replace(manifests=home), "history")
                    if home
                    else Candidate(named, subject, "fame")
                )
    for named in packages_in(document):
        # A scope that the project has no package of may be a folder to import from, or another project's.
        if normal(named.name) not in by_package(repo) and _scope(named.name) in _scopes(repo):
            yield Candidate(named, Technology(named.name, (normal(named.name),)), "scope")
    for entries in lists_in(document) if is_about_packages else ():
        for named in _among_packages(repo, entries):
            yield Candidate(named, Technology(named.name, (normal(_ENDING.sub("", named.name)),)), "peers")


def _among_packages(repo: Repo, entries: Sequence[Named]) -> Iterator[Named]:
    """The list has labels and ideas too, so an entry must look like a package, or stand as they do."""
    declared = {it for it in entries if _is_declared(repo, it.name)}
    opening = [it for it in entries if it.start <= 1]
    are_items_packages = len(declared.intersection(opening)) >= max(_FEWEST_PEERS, (len(opening) - 1) * 2 / 3)
    for named in entries if len(declared) >= _FEWEST_PEERS else ():
        if named in declared or technology(named.name) or _is_a_file_or_a_program(repo, named.name):
            continue
        # With a capital, or further into an item, it is as often a service or an idea: "Railway", "caching".
        stands_so = are_items_packages and named.start <= 1 and named.name.islower()
        first, *rest = re.split("[.-]", normal(named.name))
        is_of_a_family = rest and first[2:] and first.encode() in _first_words(repo)
        if is_written_as_a_package(named) or stands_so or is_of_a_family:
            yield named


def _is_a_file_or_a_program(repo: Repo, name: str) -> bool:
    is_a_file = is_file_name(name if name.islower() else name.removesuffix(".js")) or bool(repo.named(name))
    return is_a_file or name in PROGRAMS or name in _INSTALLED


def _is_declared(repo: Repo, name: str) -> bool:
    """In full, or by the start of its name."""
    if known := technology(name):
        return not by_package(repo).keys().isdisjoint(known.packages)
    return f" {spelling(name)}" in _spellings(repo)


@fact
def _spellings(repo: Repo) -> str:
    return " ".join(("", *by_spelling(repo)))


def _scope(package: str) -> str:
    return package.partition("/")[0]


@fact
def _scopes(repo: Repo) -> set[str]:
    scoped = (it for package, found in by_package(repo).items() if package[0] == "@" for it in found)
    return {_scope(it.package) for it in scoped if not is_side_folder(parent(it.path))}


def _met(index: Mapping[bytes, Sequence[Technology]], present: set[bytes]) -> list[Technology]:
    return sorted({subject for word in index.keys() & present for subject in index[word]})


def _by_first_word(subjects: Iterable[Technology]) -> dict[bytes, list[Technology]]:
    found = defaultdict(list)
    for subject in subjects:
        for word in {word for name in subject.names for word in raw_words(name)[:1]}:
            found[word].append(subject)
    return dict(found)


@cache
def _well_known() -> Mapping[bytes, Sequence[Technology]]:
    return _by_first_word(subject for subject in by_name().values() if subject.manifests)


@fact
def _first_words(repo: Repo) -> set[bytes]:
    return {word for package in by_package(repo) for word in raw_words(package)[:1]}


@fact
def _former(repo: Repo) -> Mapping[bytes, Sequence[Technology]]:
    """What the topmost manifests once had, under the names that people would give it."""
    ours = (path for path in manifests(repo) if not is_foreign(path))
    paths = sorted(ours, key=lambda path: path.count("/"))[:_MOST_MANIFESTS]
    homes: dict[str, str] = {}
    for path, text in history.earlier_texts(repo, paths):
        then = declared_in(Overlay(repo, {path: text.encode()}), path) if text != repo.text(path) else ()
        homes |= {each.package: path for each in then if each.package not in by_package(repo)}
    now = " ".join(by_package(repo))
    named = (
        (
            it,
            tuple(
                name
                for name in _names(it)
                if name.removesuffix("php").removesuffix("js").rstrip(".") not in now
            ),
        )
        for it in homes
    )
    return _by_first_word(
        Technology(names[0], (it,), (homes[it],), (), names) for it, names in named if names
    )


def _names(package: str) -> list[str]:
    """`@mastra/core` is Mastra, and `acme/redbean` is RedBean or RedBeanPHP."""
    short = package[1:].partition("/")[0] if package.startswith("@") else package.rpartition("/")[2]
    names = (package, short, short.replace("-", " "), short.replace("-", "_"))
    return [*dict.fromkeys((*names, *(short + ending for ending in (".js", "js", "php"))))]

"""The versions that the text gives, held against those that the repository declares."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from ctxaudit.agents.inventory import ContextFile
from ctxaudit.base.memo import fact
from ctxaudit.claims.proof import commit_that_wrote
from ctxaudit.claims.stack.declared import by_package, by_spelling, folder_meant, in_reach
from ctxaudit.documents import Document
from ctxaudit.prose.stack import (
    WORDS_TOO,
    Named,
    is_in_a_stack_list,
    is_in_brackets,
    is_inside_code,
    is_own_release,
    may_be_the_projects_floor,
    place_of,
    said_of,
    stands_alone,
    versions_in,
)
from ctxaudit.repo import Repo, history
from ctxaudit.repo.overlay import Overlay
from ctxaudit.repo.paths import basename, is_within, join, parent
from ctxaudit.toolchain.stack.declarations import Declaration, Version, parsed
from ctxaudit.toolchain.stack.manifests import OWN
from ctxaudit.toolchain.stack.pins import is_a_compose_file, locked, pins, runs, set_up_tools
from ctxaudit.toolchain.stack.technologies import Technology, spelling, technology
from ctxaudit.toolchain.tasks.ecosystems import is_side_folder

_RELEASED_BY_MINOR = ("python", "go", "rust", "ruby", "php", "elixir", "cmake")
_MOST_IN_A_BLOCK = 50
_SERVERS = ("postgres", "mysql", "mariadb", "redis", "mongo")
_OWN_RELEASE = Technology("version", (OWN,), ("",))


class Claim(NamedTuple):
    file: ContextFile
    document: Document
    named: Named
    subject: Technology
    numbers: Sequence[str]
    is_a_floor: bool

    @property
    def versions(self) -> list[Version]:
        """Cut to the parts in which a difference matters."""
        by_minor = self.subject.packages[0] in _RELEASED_BY_MINOR
        whole = (parsed(number) for number in self.numbers)
        if self.subject.packages == ("java",):
            whole = (version[version[0] == 1 :] or version for version in whole)
        return [version[: 2 if by_minor or not version[0] else 1] for version in whole]

    @property
    def is_rough(self) -> bool:
        """As "Python 3" is."""
        return self.subject.packages[0] in _RELEASED_BY_MINOR and len(self.versions[0]) < 2

    @property
    def text(self) -> str:
        return f"{self.subject.title} {', '.join(self.numbers)}{'+' * self.is_a_floor}"


class Outdated(NamedTuple):
    claim: Claim
    against: Sequence[Declaration]
    """The nearest first."""
    is_stated: bool
    """Whether the text says that the project has this version. Otherwise it only speaks of it."""


@fact
def claims_in(repo: Repo, file: ContextFile, document: Document) -> Sequence[Claim]:
    found = [
        Claim(file, document, *known, mention.numbers, mention.is_a_floor)
        for block in document.blocks
        for mention in islice(versions_in(block), _MOST_IN_A_BLOCK)
        if (known := next(_subjects(repo, document, mention.names, mention.numbers[0]), None))
    ]
    # In the entry for one package, another's version in brackets is what that package needs.
    entries = {it.named.block for it in found if it.named.start < 2 and it.subject.manifests == ("",)}
    return [
        it
        for it in found
        if it.named.block not in entries
        or it.named.start < 2
        or place_of(document, it.named)[0].link != "aside"
    ]


def outdated(repo: Repo, file: ContextFile, document: Document) -> list[Outdated]:
    """A version that is merely spoken of counts only where the file also states it."""
    found = []
    for claim in claims_in(repo, file, document):
        if not (against := _against(repo, claim)):
            continue
        if _was_the_floor(repo, claim, against):
            found.append(Outdated(claim, against, True))
        elif said := said_of(document, claim.named):
            claim_as_meant = claim._replace(is_a_floor=claim.is_a_floor or "floor" in said)
            against = _against(repo, claim_as_meant)
            is_a_span = claim_as_meant.is_a_floor or bool(claim.numbers[1:])
            # "Iterators (Go 1.23+)" tells what a feature needs.
            is_a_gloss = is_a_span and is_in_brackets(claim.named)
            is_listed = "listed" in said and not is_a_gloss
            is_stated = "stated" in said or is_listed or ("supported" in said and is_a_span)
            if against and (is_stated or not is_a_gloss) and not _is_of_something_else(repo, claim, against):
                found.append(Outdated(claim, against, is_stated))
    stated = {(it.claim.subject, it.claim.versions[0]) for it in found if it.is_stated}
    # Beside the right version, another is there for comparison.
    wrong = {it.claim.named for it in found}
    right = {(it.subject, it.named.block) for it in claims_in(repo, file, document) if it.named not in wrong}
    return [
        it
        for it in found
        if (it.claim.subject, it.claim.versions[0]) in stated
        and (it.claim.named.start == 0 or (it.claim.subject, it.claim.named.block) not in right)
    ]


def _was_the_floor(repo: Repo, claim: Claim, against: Sequence[Declaration]) -> bool:
    """Whether the project had this very floor when the line was written, so that it is no feature's."""
    commit = claim.is_a_floor and commit_that_wrote(repo, claim.document, claim.named.line)
    if not commit or not may_be_the_projects_floor(claim.document, claim.named):
        return False
    texts = history.texts_at(repo, ((commit, it.path) for it in against))
    then = Overlay(repo, {path: text.encode() for (_, path), text in texts.items()})
    declared = (it for it in declarations_for(then, claim) if (commit, it.path) in texts)
    return any(it.names(claim.versions[0]) for it in declared) and not _against(then, claim)


def _is_of_something_else(repo: Repo, claim: Claim, against: Sequence[Declaration]) -> bool:
    """Whether it is part of some code, stands beside the declared version, or is ahead of a library's.

    Text lags behind a manifest, so a lone number that is ahead is a count or a product's generation.
    """
    number = parsed(claim.numbers[0])
    anywhere = (*against, *_declarations(repo, claim.subject))
    is_ahead = "." not in claim.numbers[0] and all(number > it.lowest[:1] for it in anywhere)
    declared = (re.escape(".".join(map(str, it.lowest[:2]))) for it in against if it.lowest[1:])
    rest = claim.named.block.text[: claim.named.start], claim.named.block.text[claim.named.end :]
    is_known = any(re.search(rf"(?<![\d.]){it}(?!\d)", " ".join(rest)) for it in declared)
    # A package may ship its last interface beside the new one, as `zod/v3`.
    subpath = f"{against[0].package}/v{number[0]}"
    is_known |= against[0].path.endswith("package.json") and subpath in claim.document.text
    return (is_ahead and bool(claim.subject.manifests)) or is_known or is_inside_code(claim.named)


def declarations_for(repo: Repo, claim: Claim) -> list[Declaration]:
    folder = folder_meant(repo, claim.file, claim.named.block)
    found = in_reach(_declarations(repo, claim.subject), folder)
    return sorted(found, key=lambda each: (each.kind == "runs", each.path.count("/"), each.kind, each.path))


def replacement(stale: Outdated) -> tuple[str, str] | None:
    """Where all declarations agree on one version, the text with that version in place of its own."""
    claim = stale.claim
    old, *others = claim.numbers
    size = len(parsed(old))
    lowest = {each.lowest[:size] for each in stale.against}
    if others or len(lowest) > 1 or not stale.is_stated or stale.against[0].kind == "runs":
        return None
    # A version ahead of the manifest's may be an aim, or another package's.
    if parsed(old) > min(lowest) or not stands_alone(claim.document, claim.named):
        return None
    new = ".".join(map(str, lowest.pop())) + "".join(re.findall(r"\.[x*]", old))
    line = claim.document.lines[claim.named.line - 1]
    written = re.findall(rf"{re.escape(claim.named.name)}\D{{1,30}}{re.escape(old)}(?!\.?\d|-[a-z])", line)
    if len(written) != 1 or len(re.findall(rf"(?<![\d.]){re.escape(old)}(?!\d)", line)) > 1:
        return None
    return written[0], written[0].removesuffix(old) + new


def _subjects(
    repo: Repo, document: Document, names: Sequence[Named], number: str
) -> Iterator[tuple[Named, Technology]]:
    """Any dependency can be named, but "2" after a mere word is more often a count."""
    word_before = ""
    for named in names:
        # In "Pest PHP 3" the version is Pest's.
        if _is_a_package(repo, word_before) and technology(named.name):
            return
        word_before = named.name.partition(" ")[0] if " " in named.name else ""
        text = named.block.text[named.start : named.end]
        is_marked = "." in number or "`" in text or "@" in text
        if is_own_release(named, number):
            yield named, _OWN_RELEASE
        elif known := technology(named.name):
            if is_marked or f"v{number}" in text or named.name not in WORDS_TOO:
                yield named, known
        elif packages := by_spelling(repo).get(spelling(named.name.lstrip("@").replace("/", ""))):
            has_capitals = named.name[1:] != named.name[1:].lower() and not named.name.isupper()
            is_a_name = "/" in named.name or has_capitals or (named.name.istitle() and f"v{number}" in text)
            if is_marked or is_a_name or is_in_a_stack_list(document, named.block):
                yield named, Technology(named.name, packages, ("",))
        elif (
            (is_marked or named.name[0].isupper())
            and f":{number}" not in text
            and named.name.lower() in set_up_tools(repo)
        ):
            yield named, Technology(named.name, (named.name.lower(),))


def _is_a_package(repo: Repo, word: str) -> bool:
    return word[:1].isupper() and spelling(word) in by_spelling(repo)


@fact
def _declarations(repo: Repo, subject: Technology) -> Sequence[Declaration]:
    found = [each for package in subject.packages for each in by_package(repo).get(package, ())]
    first = subject.packages[0]
    if subject.manifests:
        found += locked(repo, first) if found else ()
    else:
        found = [each for each in found if first not in _SERVERS]
        found += [*pins(repo, first), *runs(repo, first)]
    return [each for each in found if each.ranges]


def _against(repo: Repo, claim: Claim) -> list[Declaration]:
    """The declarations that contradict it, unless any other bears it out."""
    folder = folder_meant(repo, claim.file, claim.named.block)
    all_of_them = declarations_for(repo, claim)
    own = [
        it
        for it in all_of_them
        if it.kind != "runs" and not is_side_folder(parent(it.path).removeprefix(folder))
    ]
    required = [each for each in own if each.kind == "requires"]
    versions = claim.versions
    if claim.subject is _OWN_RELEASE:
        # Many a manifest keeps its first version for ever, while releases are tagged.
        here = [each for each in required if parent(each.path) == folder]
        return here if all(each.lowest[: len(versions[0])] > versions[0] for each in here) else []
    nearest = [each for each in required if is_within(folder, parent(each.path))] or required
    # A library's floor stays true as the library moves on. A runtime's tells what is enough.
    is_too_low = not claim.subject.manifests and all(
        it.lowest[: len(min(versions))] > min(versions) for it in nearest
    )
    # "CI tests on 8.2 and 8.3" is true of a workflow that has fallen behind the manifest.
    is_tested = all(any(it.kind == "runs" and it.names(one) for it in all_of_them) for one in versions)
    if nearest and is_too_low and (claim.is_a_floor or (versions[1:] and not is_tested)):
        return nearest
    if claim.is_a_floor:
        ceilings = (high for each in all_of_them for _, high in each.ranges)
        return own if all(high < versions[0][: len(high)] for high in ceilings) else []
    # A version in full is copied from a pin, and is not borne out by a range that allows it.
    exact, pinned = (
        parsed(claim.numbers[0]),
        [it for it in own if it.kind == "pins" and parent(it.path) == folder],
    )
    is_pinned = any(it.names(versions[0]) for it in pinned) or any(
        it.lowest[1:] and it.names(exact[:2]) for it in all_of_them
    )
    if exact[2:] and pinned and not versions[1:] and not is_pinned:
        return pinned
    if any(
        it.names(versions[0]) or min(versions) <= it.lowest[: len(versions[0])] <= max(versions)
        for it in all_of_them
    ):
        return []
    if any(each.admits(version) for each in required for version in versions):
        return [each for each in own if each.kind == "pins"]
    # CI and images show that a version works, and so may another. They count where nothing else tells.
    services = [it for it in all_of_them if it.kind == "runs" and is_a_compose_file(basename(it.path))]
    images = [it for it in all_of_them if it.path == join(folder, "Dockerfile")]
    agreed = (it for it in (services, images) if len({each.lowest[:2] for each in it}) == 1)
    return own or next(agreed, [])

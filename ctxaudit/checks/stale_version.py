"""The text gives a version, package manager, tool or library that the manifests contradict.

The agent writes code for an interface that the project no longer has, or installs with the wrong tool and
leaves a second lock file. Correct the line. Better still, leave versions to the manifest.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby

from ctxaudit.base.messages import listed
from ctxaudit.checks._roles import is_in_a_diary
from ctxaudit.claims.provenance import OWN_ROLES, in_force, softened
from ctxaudit.claims.stack.managers import Choice, wrong_managers
from ctxaudit.claims.stack.unused import Unused, unused
from ctxaudit.claims.stack.versions import Outdated, outdated, replacement
from ctxaudit.facts import Facts
from ctxaudit.findings import Evidence, Finding
from ctxaudit.repo import Repo
from ctxaudit.repo.data import line_of
from ctxaudit.toolchain.stack.declarations import Declaration
from ctxaudit.toolchain.stack.manifests import OWN

_PLACES_SHOWN = 4


def check(facts: Facts) -> Iterator[Finding]:
    repo = facts.repo
    for file, document in in_force(repo, facts.in_focus(*OWN_ROLES)):
        is_logged = partial(is_in_a_diary, repo, file)
        gone = (it for it in unused(repo, file, document) if not is_logged(it.named.block))
        old = (it for it in outdated(repo, file, document) if not is_logged(it.claim.named.block))
        by_line = groupby(sorted(gone, key=_line), _line)
        for finding in (
            *(_version(repo, stale) for stale in old),
            *(_manager(file.path, *wrong) for wrong in wrong_managers(repo, file, document)),
            *(_unused(repo, file.path, line, list(group)) for line, group in by_line),
        ):
            yield softened(repo, file, finding)


def _line(it: Unused) -> int:
    return it.named.line


def _version(repo: Repo, stale: Outdated) -> Finding:
    claim, first, repair = stale.claim, stale.against[0], replacement(stale)
    return _finding(
        claim.file.path,
        claim.named.line,
        f"This says {claim.text}, but {first.path} {_verb(first)} {first.constraint}",
        f'Write "{repair[1]}", or leave the version out.'
        if repair
        else "Correct the version, or leave it out.",
        [_evidence(repo, each) for each in dict.fromkeys(stale.against)],
        claim.text,
        repair,
    )


def _manager(path: str, places: Sequence[Choice], actual: str, source: str) -> Finding:
    manager, (line, *others) = places[0].manager, dict.fromkeys(place.line for place in places)
    evidence = [
        Evidence(source, None, f"is for {actual}"),
        *(Evidence(path, at, f"also has {manager}") for at in others),
    ]
    message = f"This says {manager}, but the project uses {actual}"
    return _finding(path, line, message, f"Give the commands with {actual}.", evidence, manager)


def _unused(repo: Repo, path: str, line: int, group: Sequence[Unused]) -> Finding:
    titles = listed(it.named.name for it in group)
    evidence = [
        Evidence(it.manifest, None, f"{'no longer has' if it.was_declared else 'lacks'} {it.named.name}")
        for it in group
    ]
    evidence += [_evidence(repo, it.rival) for it in group if it.rival]
    evidence += [Evidence(path, at, f"also names {it.named.name}") for it in group for at in it.other_lines]
    message = f"This names {titles}, which the project does not depend on"
    return _finding(path, line, message, "Name what the project uses now, or remove it.", evidence, titles)


def _verb(it: Declaration) -> str:
    return "has" if it.package == OWN else it.kind


def _evidence(repo: Repo, it: Declaration) -> Evidence:
    name = "version" if it.package == OWN else it.package
    line = line_of(repo, it.path, name, it.constraint.lstrip("^>="))
    return Evidence(it.path, line, f"{_verb(it)} {name} {it.constraint}".rstrip())


def _finding(
    path: str,
    line: int,
    message: str,
    fix: str,
    evidence: Sequence[Evidence],
    identity: str,
    repair: tuple[str, str] | None = None,
) -> Finding:
    return Finding(
        rule="stale-version",
        severity="warning",
        path=path,
        line=line,
        end_line=line,
        message=message,
        fix=fix,
        evidence=tuple(dict.fromkeys(evidence))[:_PLACES_SHOWN],
        identity=identity,
        replacement=repair,
    )

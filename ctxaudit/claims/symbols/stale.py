"""Which of the names that the code lacks were meant as its own.

Wording cannot tell a library's name from the project's, so the repository must. Each function here is one
way in which it can, and gives the evidence.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ctxaudit.claims.provenance import OWN_ROLES
from ctxaudit.claims.symbols.absent import Absence, absences, built, files_named, in_foreign_code
from ctxaudit.claims.symbols.evidence import likely
from ctxaudit.claims.symbols.kin import definitions
from ctxaudit.claims.symbols.others import (
    is_beside_a_library,
    is_named_after_a_package,
    points_outside,
)
from ctxaudit.claims.symbols.ownership import claimed_as_own
from ctxaudit.claims.symbols.past import former_files, pasts
from ctxaudit.facts import Facts
from ctxaudit.findings import Evidence
from ctxaudit.prose.status import is_in_a_recipe
from ctxaudit.prose.symbols import (
    is_plain,
    is_taken_for_granted,
    may_be_made_up,
    module_of,
    place_of,
    said_of,
    series_of,
    tells_of_a_removal,
)
from ctxaudit.repo import Repo
from ctxaudit.repo.paths import basename, is_within, join, parent

_MODULE_ENDINGS = (".ts", ".tsx", ".js", ".jsx", ".mjs", "/index.ts", "/index.js", ".py", "/__init__.py")
_FEWEST_PEERS = 2


class Stale(NamedTuple):
    absence: Absence
    evidence: Evidence
    is_an_error: bool = False


def stale_symbols(facts: Facts) -> list[Stale]:
    absent = absences(facts)
    found = proven(facts, absent)
    guessed = {it: evidence for it in absent if it not in found and (evidence := likely(facts, it, found))}
    found |= _unless_built(facts, guessed)
    excused = in_foreign_code(facts, {it.symbol.name for it in found})
    return [found[it] for it in absent if it in found and it.symbol.name not in excused]


def proven(facts: Facts, absent: Sequence[Absence]) -> dict[Absence, Stale]:
    """Those for which one piece of evidence is enough."""
    repo = facts.repo
    found = {it.absence: it for it in _outlived(repo, absent)}
    plain = [it for it in absent if it not in found and _is_plain(repo, it)]
    found |= {it: Stale(it, evidence) for it, evidence in former_files(repo, plain).items()}
    return found | _unless_built(facts, dict(_placed(facts, [it for it in plain if it not in found])))


def _unless_built(facts: Facts, never_there: Mapping[Absence, Evidence]) -> dict[Absence, Stale]:
    excused = built(facts, {it.symbol.name for it in never_there})
    return {it: Stale(it, evidence) for it, evidence in never_there.items() if it.symbol.name not in excused}


def _outlived(repo: Repo, absent: Sequence[Absence]) -> Iterator[Stale]:
    """The line stood while the code had the name. One that the code only used may be a library's.

    Such a name is at home in a sample, whether or not the project still has a use for it.
    """
    for absence, past in pasts(repo, absent).items():
        file, document, symbol, _ = absence
        if past.is_defined or (symbol.form not in ("sample", "expression") and _is_plain(repo, absence)):
            had = "defined" if past.is_defined else "used"
            note = f"{had} `{symbol.name}` at {past.commit[:7]}, and no file does now"
            is_grave = past.is_defined and symbol.form == "span" and not symbol.name.isupper()
            is_grave &= file.role in OWN_ROLES  # A skill may teach a library that has the name too.
            yield Stale(absence, Evidence(past.path, None, note), is_grave and is_plain(document, symbol))


def _is_plain(repo: Repo, absence: Absence) -> bool:
    return is_plain(absence.document, absence.symbol) and not points_outside(repo, absence.symbol.block)


def _placed(facts: Facts, absent: Sequence[Absence]) -> Iterator[tuple[Absence, Evidence]]:
    """Those that the text places in the code, though history does not show them there."""
    repo = facts.repo
    for it in absent:
        if not _is_a_claim(repo, it):
            is_placed = it.symbol.form == "span" and not it.trace and _is_placed(it)
            evidence = _beside_a_file(repo, it) if is_placed else _imported(repo, it)
        elif it.trace:
            evidence = None if it.symbol.owner else _buried(repo, it)
        else:
            evidence = None if it.symbol.owner else _beside_a_file(repo, it) or _in_a_series(facts, it)
            evidence = evidence or claimed_as_own(facts, it)
        if evidence:
            yield it, evidence


def _is_placed(absence: Absence) -> bool:
    """Even a rule or a skill means the project's own name where it says which file defines it."""
    _, document, symbol, _ = absence
    return not symbol.owner and "placed" in said_of(document, symbol) and not may_be_made_up(document, symbol)


def _is_a_claim(repo: Repo, absence: Absence) -> bool:
    """Rules, skills and guides may teach a library."""
    file, document, symbol, _ = absence
    is_a_guide = file.role == "rule" or (file.role == "import" and file.path.startswith("docs/"))
    is_alone = symbol.form == "span" and not symbol.after.startswith(".")
    return (
        file.role in OWN_ROLES
        and not is_a_guide
        and is_alone
        and is_taken_for_granted(document, symbol)
        and not (is_named_after_a_package(repo, symbol) or is_beside_a_library(symbol))
    )


def _buried(repo: Repo, absence: Absence) -> Evidence | None:
    """A comment says that the class is gone. A function or constant there is as often a library's."""
    name, comment = absence.symbol.name, absence.trace
    if not comment or not comment.is_a_comment or name.isupper() or not name[0].isupper():
        return None
    line = "".join((repo.text(comment.path) or "").split("\n")[comment.line - 1 : comment.line])
    is_gone = tells_of_a_removal(line, name)
    return Evidence(comment.path, comment.line, f"only a comment has `{name}`") if is_gone else None


def _beside_a_file(repo: Repo, absence: Absence) -> Evidence | None:
    file, document, symbol, _ = absence
    clause, _ = place_of(document, symbol)
    written = [it.text for each in clause.sentence for it in each.tokens if it.is_code]
    for path in files_named(repo, symbol.block, file.scope):
        if any(f"/{path}".endswith(f"/{text}") for text in written):
            return Evidence(path, None, f"lacks `{symbol.name}`, as all other code does")
    return None


def _in_a_series(facts: Facts, absence: Absence) -> Evidence | None:
    series = series_of(absence.document, absence.symbol)
    own = definitions(facts) if len(series) >= _FEWEST_PEERS else {}
    peers = [name for name in series if name in own]
    if len(peers) < max(_FEWEST_PEERS, len(series) / 2):
        return None
    return Evidence(own[peers[0]], None, f"defines `{peers[0]}`, which is listed with it")


def _imported(repo: Repo, absence: Absence) -> Evidence | None:
    """A sample takes it from a module of this repository. One word may be any project's module."""
    file, document, symbol, _ = absence
    module = module_of(document, symbol)
    if not module or is_in_a_recipe(place_of(document, symbol)[0]):
        return None
    tail = module.lstrip("./")
    found = [
        path
        for ending in _MODULE_ENDINGS
        for path in repo.by_name.get(basename(tail + ending), ())
        if path == join(parent(file.path), module + ending)
        or ("/" in tail and is_within(path, file.scope) and path.endswith(f"/{tail}{ending}"))
    ]
    if len(found) != 1 or any(it in (repo.text(found[0]) or "") for it in ("export *", "import *")):
        return None
    return Evidence(found[0], None, f"does not export `{symbol.name}`")

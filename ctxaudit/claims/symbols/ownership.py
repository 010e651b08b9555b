"""The ways in which a text says that a name is the project's, with no file named."""

import re

from ctxaudit.claims.symbols.absent import Absence
from ctxaudit.claims.symbols.evidence import shown
from ctxaudit.claims.symbols.kin import definitions, kin_of
from ctxaudit.claims.symbols.others import is_well_known
from ctxaudit.facts import Facts
from ctxaudit.findings import Evidence
from ctxaudit.prose.symbols import entries_beside, may_be_made_up, said_of

_SHORTEST_PREFIX = 4
_TYPE_WORDS = "class|struct|enum|interface|module|defmodule|object|trait|record|actor|protocol"


def claimed_as_own(facts: Facts, absence: Absence) -> Evidence | None:
    file, document, symbol, _ = absence
    if may_be_made_up(document, symbol):
        return None
    if symbol.owner:
        return _class_of(facts, symbol.owner, symbol.name)
    if "own" in said_of(document, symbol):
        return Evidence(file.path, symbol.line, f"calls `{symbol.name}` the project's own")
    is_own = _is_among_own_entries(facts, absence) or _has_the_projects_prefix(facts, absence)
    return shown(facts, absence) if is_own else None


def _class_of(facts: Facts, owner: str, member: str) -> Evidence | None:
    """A constant may hold a library's object, so it takes a class."""
    path = definitions(facts).get(owner) if owner[0].isupper() and not is_well_known(owner) else None
    if not path or not re.search(rf"\b(?:{_TYPE_WORDS}) (?:\w+[.:]+)*{owner}\b", facts.repo.text(path) or ""):
        return None
    return Evidence(path, None, f"defines `{owner}`, and no code has `{member}`")


def _is_among_own_entries(facts: Facts, absence: Absence) -> bool:
    """Half of its list or table, and two of them where there are two."""
    others = entries_beside(absence.document, absence.symbol)
    own = sum(name in definitions(facts) for name in others if name)
    return own > 0 and own >= max(min(len(others), 2), len(others) / 2)


def _has_the_projects_prefix(facts: Facts, absence: Absence) -> bool:
    """As `SHOP_PORT` has in "shopfront", if the code defines others that start so."""
    name = absence.symbol.name
    prefix, _, rest = name.lower().partition("_")
    projects = (facts.repo.root.name, *(it.title for it in absence.document.sections[:1] if it.level == 1))
    is_its_name = len(prefix) >= _SHORTEST_PREFIX and any(it.lower().startswith(prefix) for it in projects)
    return bool(rest and is_its_name and kin_of(facts, name).starting_alike)

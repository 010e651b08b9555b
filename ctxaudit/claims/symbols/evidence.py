"""How likely it is that an absent name was meant as the project's own, where nothing proves it.

A name that was made up, or misremembered, resembles the project's and stands among them. Each sign has a
weight in weights.tsv, which benchmarks/corpus/fit_symbols.py writes.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from ctxaudit.base.linear import AGAINST, FOR, load
from ctxaudit.base.memo import fact
from ctxaudit.claims.symbols.absent import Absence, files_named
from ctxaudit.claims.symbols.kin import case_of, definitions, kin_of
from ctxaudit.claims.symbols.others import (
    is_a_dependencys_setting,
    is_beside_a_library,
    is_named_after_a_package,
    points_outside,
)
from ctxaudit.documents import Document, Section
from ctxaudit.facts import Facts
from ctxaudit.findings import Evidence
from ctxaudit.prose.symbols import Symbol, may_be_made_up, signs_in_wording, symbols_of
from ctxaudit.repo import Repo
from ctxaudit.toolchain.identifiers import LARGE, code_files, words_of

WEIGHTS = Path(__file__).with_name("weights.tsv")
LEAST_CHANCE = 0.7
_ALIKE, _MUCH_ALIKE = 0.5, 0.65
_NEARBY_LINES = 3
_SEVERAL = 3
_WEIGHED = ("instructions", "document")
_MOST_FROM_THE_CODE = 3
"""What the signs in the code add up to, for all but a few names."""


def likely(facts: Facts, absence: Absence, proven: Iterable[Absence]) -> Evidence | None:
    """The code is read only for a name that it may make likely enough."""
    model = load(WEIGHTS)
    signs = (*signs_in_text(facts.repo, absence), *signs_in_proofs(absence, proven))
    total = model.total(dict.fromkeys(signs, 1))
    if model.chance(total + _MOST_FROM_THE_CODE) < LEAST_CHANCE or not may_be_weighed(facts.repo, absence):
        return None
    total += model.total(dict.fromkeys(signs_in_code(facts, absence), 1))
    return shown(facts, absence) if model.chance(total) >= LEAST_CHANCE else None


def may_be_weighed(repo: Repo, absence: Absence) -> bool:
    """Samples, recipes, rules and skills make up names that are just like the project's."""
    file, document, symbol, _ = absence
    if len(code_files(repo)) > LARGE or symbol.form == "sample" or file.role not in _WEIGHED:
        return False
    is_anothers = points_outside(repo, symbol.block) or is_a_dependencys_setting(repo, symbol)
    return not is_anothers and not may_be_made_up(document, symbol)


def signs_in_text(repo: Repo, absence: Absence) -> Iterator[str]:
    """Those that take no further pass over the code."""
    file, document, symbol, trace = absence
    yield from signs_in_wording(document, symbol)
    # What `prune` moved out of the instructions is judged as it was there.
    yield from (
        f"role: {'instructions' if file.role in _WEIGHED else file.role}",
        f"case: {case_of(symbol.name)}",
    )
    signs = {
        f"{FOR}three words": len(words_of(symbol.name)) > 2,
        f"{FOR}beside a file": bool(files_named(repo, symbol.block, file.scope)),
        f"{FOR}a test to run": symbol.is_a_test and symbol.form == "command",
        f"{FOR}a variable to set": symbol.name.isupper() and symbol.after.startswith("="),
        f"{AGAINST}a comment has it": bool(trace and trace.is_a_comment),
        f"{AGAINST}the code has it in other case": bool(trace and not trace.is_a_comment),
        f"{AGAINST}beside a library": is_beside_a_library(symbol),
        f"{AGAINST}named after a package": is_named_after_a_package(repo, symbol),
        f"{AGAINST}a slot": symbol.name.endswith("_NAME") or symbol.before.endswith(("$", "<")),
    }
    yield from (name for name, holds in signs.items() if holds)


def signs_in_proofs(absence: Absence, proven: Iterable[Absence]) -> Iterator[str]:
    """Text goes stale in patches, so a name that is proven gone speaks for those around it."""
    symbol = absence.symbol
    for other in (it.symbol for it in proven if it.file == absence.file and it.symbol.line != symbol.line):
        if other.name == symbol.name:
            yield f"{FOR}proven on another line"
        elif other.block.section is symbol.block.section:
            yield f"{FOR}another is proven in its section"
        else:
            yield f"{FOR}another is proven in its file"


def signs_in_code(facts: Facts, absence: Absence) -> Iterator[str]:
    symbol, own = absence.symbol, definitions(facts)
    kin, words = kin_of(facts, symbol.name), words_of(symbol.name)
    likeness_in_its_case = kin.likeness if case_of(kin.namesake) == case_of(symbol.name) else 0
    starts = [words_of(it)[:2] for it in kin.starting_alike]
    is_an_own_member = symbol.owner in own or symbol.owner in facts.repo.folders_by_name
    signs = {
        f"{FOR}a namesake": kin.likeness >= _ALIKE,
        f"{FOR}a close namesake": kin.likeness >= _MUCH_ALIKE,
        f"{FOR}a namesake in its case": likeness_in_its_case >= _ALIKE,
        f"{FOR}a namesake with all its words": likeness_in_its_case == 1,
        f"{FOR}others start so": len(kin.starting_alike) > 1,
        f"{FOR}others start with its two words": words[:2] in starts,
        f"{FOR}others end so": len(kin.ending_alike) > 1,
        f"{FOR}only the project's words": kin.has_only_known_words,
        f"{FOR}its owner is defined": is_an_own_member,
        f"{AGAINST}its owner is not defined": bool(symbol.owner) and not is_an_own_member,
    }
    for place, others in _neighbours(absence).items():
        count = sum(it in own for it in others)
        signs[f"{FOR}a defined name {place}"] = count > 0
        signs[f"{FOR}several defined names {place}"] = count >= _SEVERAL
        signs[f"{FOR}mostly defined names {place}"] = count > 0 and 2 * count >= len(others)
    yield from (name for name, holds in signs.items() if holds)


def shown(facts: Facts, absence: Absence) -> Evidence | None:
    """The strongest sign that a reader can look up."""
    own, name = definitions(facts), absence.symbol.name
    kin = kin_of(facts, name)
    beside = (it for others in _neighbours(absence).values() for it in others if it in own)
    for other, relation in (
        (kin.namesake if kin.likeness >= _ALIKE else "", f"is much like `{name}`"),
        (next(beside, ""), f"the text names near `{name}`"),
        (next(iter(kin.starting_alike), ""), f"starts as `{name}` does"),
    ):
        if other:
            return Evidence(own[other], None, f"defines `{other}`, which {relation}")
    return None


def _neighbours(absence: Absence) -> Mapping[str, Sequence[str]]:
    symbol = absence.symbol
    others = [it for it in _by_section(absence.document)[symbol.block.section] if it[0].name != symbol.name]
    places = {
        "in its block": (it for it, _ in others if it.block is symbol.block),
        "nearby": (it for it, line in others if abs(line - symbol.line) <= _NEARBY_LINES),
        "in its section": (it for it, _ in others),
    }
    return {place: list(dict.fromkeys(it.name for it in found)) for place, found in places.items()}


@fact
def _by_section(document: Document) -> Mapping[Section, Sequence[tuple[Symbol, int]]]:
    found = defaultdict(list)
    for symbol in symbols_of(document):
        found[symbol.block.section].append((symbol, symbol.line))
    return found

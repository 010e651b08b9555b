"""What speaks for and against a name having been meant as the repository's own."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set

from ctxaudit.agents.inventory import ContextFile
from ctxaudit.base.memo import fact
from ctxaudit.claims.provenance import OWN_ROLES
from ctxaudit.claims.symbols.absent import Absence, files_named
from ctxaudit.claims.symbols.past import Past
from ctxaudit.documents import Document, Section
from ctxaudit.prose.status import is_in_a_recipe, is_in_doubt, presented_as
from ctxaudit.prose.symbols import Symbol, names_a_kind, place_of, said_of, symbols_of, tells_of_a_removal
from ctxaudit.repo import Repo
from ctxaudit.repo.paths import join
from ctxaudit.toolchain.identifiers import folded, source_stems, words_of
from ctxaudit.toolchain.stack.technologies import technology

Features = dict[str, float]
MENTION = "mention"
"""The feature of an absence that holds what those of its mention add up to."""
_IMPORT = re.compile(r"\s*(?:from \S+ )?(?:import|use) ")
_TEST_FILE = re.compile(r"([\w./-]+\.py)::(?:\w+::)?$")
_TITLE = re.compile(r"[A-Z][\w.]*\w")
_REACH = 60
_FEWEST_OF_A_FAMILY = 3
_FEWEST_TO_JUDGE_A_FILE = 6
_SHORTEST_TELLING_WORD = 4


def of_mention(repo: Repo, file: ContextFile, document: Document, symbol: Symbol) -> Features:
    """None of these depends on whether the code has the name, so live names can teach their weights."""
    marks = (*_written(symbol), *_said(document, symbol), *_placed(repo, file, document, symbol))
    features: Features = dict.fromkeys(marks, 1)
    for title, names in _groups(document, symbol).items():
        features[f"{title}:files"] = len({*map(folded, names)} & source_stems(repo)) / (len(names) + 1)
    return features


def peers(document: Document, symbol: Symbol) -> set[str]:
    """The names that `of_peers` asks about."""
    return _groups(document, symbol)["section"] | {symbol.owner} - {""}


def of_peers(document: Document, symbol: Symbol, own: Set[str]) -> Features:
    """More of the mention's: how many names around it are among those that the code defines."""
    groups = _groups(document, symbol).items()
    shares = {f"{title}:own": len(names & own) / (len(names) + 1) for title, names in groups}
    return shares | {"owner:own": symbol.owner in own}


def of_absence(repo: Repo, absence: Absence, past: Past | None, lacking: Set[str]) -> Features:
    _, document, symbol, comment = absence
    names = _lines_by_name(document).keys()
    lines = (repo.text(comment.path) or "").split("\n")[comment.line - 1 : comment.line] if comment else []
    marks = {
        "held": past,
        "held:defined": past and past.is_defined,
        "held:with the line": past and past.had_the_line,
        # A comment that has it may be explaining a library.
        "comment": comment and not tells_of_a_removal("".join(lines), symbol.name),
        "most are lacking": len(names) >= _FEWEST_TO_JUDGE_A_FILE and 2 * len(names & lacking) > len(names),
        "submodules": repo.submodules and not past,
        f"shape:{symbol.shape}": True,
        f"form:{symbol.form}": True,
    }
    return {name: 1 for name, holds in marks.items() if holds}


@fact
def _groups(document: Document, symbol: Symbol) -> dict[str, set[str]]:
    symbols = _by_section(document)[symbol.block.section]
    at = bisect_left(symbols, _place(symbol), key=_place)
    section = [it for it in symbols[max(0, at - _REACH) : at + _REACH] if it.name != symbol.name]
    return {
        "block": {it.name for it in section if it.block is symbol.block},
        "series": {it.name for it in section if (it.form, it.shape) == (symbol.form, symbol.shape)},
        "section": {it.name for it in section},
    }


def _written(symbol: Symbol) -> Iterator[str]:
    yield from (f"form:{symbol.form}", f"shape:{symbol.shape}", f"{symbol.form} {symbol.shape}")
    yield from (f"words:{min(len(words_of(symbol.name)), 4)}", f"in:{symbol.block.kind}")
    marks = {
        "kind": names_a_kind(symbol.name),
        "called": symbol.after.startswith("("),
        "assigned": symbol.after.startswith("="),
        "annotation": symbol.before.endswith("@"),
        "imported": _IMPORT.match(symbol.before),
        "test" if symbol.form != "command" else "test to run": symbol.is_a_test,
        "entry": symbol.start == 0,
    }
    yield from (name for name, holds in marks.items() if holds)


def _said(document: Document, symbol: Symbol) -> Iterator[str]:
    clause, span = place_of(document, symbol)
    yield from (f"force:{clause.force}", f"status:{presented_as(clause, span)}", f"link:{clause.link}")
    yield from (f"said:{name}" for name in said_of(document, symbol))
    marks = {
        "doubt": is_in_doubt(clause, span),
        "negation": clause.has("negation"),
        "recipe": is_in_a_recipe(clause),
        "repeated": len(_lines_by_name(document).get(symbol.name, ())) > 1,
        "beside a library": span and any(map(technology, _TITLE.findall(symbol.block.text))),
    }
    yield from (name for name, holds in marks.items() if holds)


def _placed(repo: Repo, file: ContextFile, document: Document, symbol: Symbol) -> Iterator[str]:
    # A document that is imported from docs/ may teach a library, as a skill may.
    is_standing = file.role in OWN_ROLES and not (file.role == "import" and file.path.startswith("docs/"))
    yield f"role:{'rule' if file.role == 'rule' else 'standing' if is_standing else 'skill'}"
    if named := files_named(repo, symbol.block, file.scope):
        written = [
            it.text for each in place_of(document, symbol)[0].sentence for it in each.tokens if it.is_code
        ]
        if any(f"/{path}".endswith(f"/{text}") for path in named for text in written):
            yield "beside a file"
    if (test := _TEST_FILE.search(symbol.before)) and join(file.scope, test[1]) in repo.files:
        yield "test of a file"
    # As `SHOP_PORT` has, where there is a folder `shop`.
    prefix = folded(symbol.name.partition("_")[0])
    if symbol.shape == "constant" and prefix[2:] and prefix in source_stems(repo):
        yield "own prefix"
    if symbol.owner:
        yield from ("owner", "owner:file")[: 1 + (folded(symbol.owner) in source_stems(repo))]
    stems, itself = _stems(repo), folded(symbol.name) in source_stems(repo)
    words = [folded(word) for word in words_of(symbol.name)]
    if symbol.shape == "class" and stems.count(words[-1] + b" ") - itself >= _FEWEST_OF_A_FAMILY:
        yield "files:a family"
    if shared := [stems.count(word) > itself for word in words if len(word) >= _SHORTEST_TELLING_WORD]:
        yield f"files:{'all' if all(shared) else 'some' if any(shared) else 'no'} words"


def _place(symbol: Symbol) -> tuple[int, int]:
    return symbol.block.line, symbol.start


@fact
def _lines_by_name(document: Document) -> Mapping[str, set[int]]:
    found = defaultdict(set)
    for symbol in symbols_of(document):
        if symbol.is_compound:
            found[symbol.name].add(symbol.line)
    return dict(found)


@fact
def _stems(repo: Repo) -> bytes:
    return b" ".join((*source_stems(repo), b""))


@fact
def _by_section(document: Document) -> Mapping[Section, Sequence[Symbol]]:
    found: dict[Section, list[Symbol]] = defaultdict(list)
    for symbol in symbols_of(document):
        found[symbol.block.section] += [symbol] * symbol.is_compound
    return found

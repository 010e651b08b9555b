"""Fit the models in ctxaudit/claims/symbols/weights/, and score them on repositories that the fit left out.

Stale names are few. But a name was live before it went stale, and the line that mentions it is the same. So
the mentions of a repository's own live names teach the first model what such a line looks like. The labels
are spent on the second, which has few weights.
"""

import argparse
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from fitting import FOLDS, Example, fold_of, regress, save
from judging import places
from repositories import CORPUS, Record, add_options, checkout, sheets

from ctxaudit.base.linear import Model
from ctxaudit.claims.symbols.absent import absences, defined, mentioned, searched_files
from ctxaudit.claims.symbols.features import MENTION, Features, of_mention, of_peers, peers
from ctxaudit.claims.symbols.stale import WEIGHTS, cleared, suspects
from ctxaudit.config import load_config
from ctxaudit.facts import Facts
from ctxaudit.prose.symbols import may_be_meant
from ctxaudit.repo.worktree import WorkTree
from ctxaudit.toolchain.identifiers import LARGE, contents

RULE = "stale-symbol"
TARGETS = {"yes": 1, "maybe": 0.6, "no": 0}
LEAST_REPOSITORIES = 6
LIVE_PER_FILE = 120
_ONLY_NAMES = bytes(byte if bytes([byte]).isalnum() or byte == ord("_") else 32 for byte in range(256))


class Case(NamedTuple):
    source: str
    place: tuple[str, int]
    name: str
    verdict: str | None
    """Or "live", for a name that the code has."""
    mention: Features
    absence: Features
    least_chance: float = 1
    is_on_a_sheet: bool = False


def cases_in(sheet: Record, tree: Path) -> Iterator[Case]:
    repo, verdicts = WorkTree(tree), verdicts_in(sheet)
    facts, read = Facts(repo, load_config(repo)), sheet["files"] if RULE in sheet["rules"] else ()
    named = mentioned(facts)
    absent, lacking = absences(facts, named)
    own = defined(
        facts,
        {name for (_, document), symbols in named.items() for it in symbols for name in peers(document, it)}
        - lacking,
    )
    doubted = [it.beside(own) for it in suspects(facts, absent, lacking)]
    excused = cleared(facts, doubted)
    for suspect in (it for it in doubted if it.absence.symbol.name not in excused):
        file, _, symbol, _ = suspect.absence
        place = file.path, symbol.line
        # In a file that was read line by line, what has no label is sound.
        verdict = verdicts.get(place, "no" if file.path in read else None)
        yield Case(
            sheet["repo"],
            place,
            symbol.name,
            verdict,
            suspect.mention,
            suspect.evidence,
            suspect.least_chance,
            file.path in read,
        )
    for (file, document), symbols in named.items():
        for symbol in symbols[:: 1 + len(symbols) // LIVE_PER_FILE]:
            if symbol.name not in lacking and may_be_meant(document, symbol):
                mention = of_mention(repo, file, document, symbol) | of_peers(document, symbol, own)
                yield Case(sheet["repo"], (file.path, symbol.line), symbol.name, "live", mention, {})


def verdicts_in(sheet: Record) -> dict[object, str]:
    rows = (row.split("\t") for row in (CORPUS / "symbols.tsv").read_text("utf-8").splitlines())
    verdicts: dict[object, str] = {
        (path, int(line)): it for repo, path, line, it in rows if repo == sheet["repo"]
    }
    for verdict in ("no", "maybe", "yes"):
        for label in (it for it in sheet["labels"] if (it["rule"], it["verdict"]) == (RULE, verdict)):
            verdicts |= dict.fromkeys(places(label), verdict)
    return verdicts


def names_in(tree: Path) -> set[bytes]:
    repo = WorkTree(tree)
    paths = searched_files(Facts(repo, load_config(repo)))[:LARGE]
    return {name for _, content in contents(repo, paths) for name in content.translate(_ONLY_NAMES).split()}


def own_only(cases: Sequence[Case], names_by_repository: Iterator[set[bytes]]) -> list[Case]:
    """A live name that several repositories' code has is a library's."""
    live = {case.name.encode() for case in cases if case.verdict == "live"}
    users = Counter(name for names in names_by_repository for name in live & names)
    return [case for case in cases if case.verdict != "live" or users[case.name.encode()] in (1, 2)]


def fit(cases: Sequence[Case]) -> tuple[Model, Model]:
    """No repository counts for much, however many cases it has."""
    sizes = Counter((case.source, case.verdict) for case in cases)

    def weight(case: Case, most: int) -> float:
        return min(1, most / sizes[case.source, case.verdict]) ** 0.6

    # Nearly every name that the code lacks is sound, so one with no label counts as such.
    mentions = [
        Example(case.mention, case.verdict in ("live", "yes"), weight(case, 25), case.source)
        for case in cases
        if case.verdict != "maybe"
    ]
    users = Counter(name for name, _ in {(name, each.source) for each in mentions for name in each.features})
    common = (name for name in users if users[name] >= LEAST_REPOSITORIES)
    # The check relies on a defined name never lowering the chance.
    first = regress(mentions, common, lambda _: 1, lambda name: int(name.endswith(":own")))
    absences = [
        Example(
            case.absence | {MENTION: first.total(case.mention)},
            TARGETS[case.verdict],
            weight(case, 25 if case.verdict == "no" else 6) * (0.4 if case.verdict == "maybe" else 1),
            case.source,
        )
        for case in cases
        if case.verdict in TARGETS
    ]
    names = {name for each in absences for name in each.features}
    return first, regress(absences, names, lambda name: 4 if name.startswith(("form", "shape")) else 0.5)


def left_out(cases: Sequence[Case]) -> list[tuple[float, Case]]:
    """Each labelled line, with how far above its bar the models that have not seen it put it."""
    folds = [fit([it for it in cases if fold_of(it.source) != fold]) for fold in range(FOLDS)]
    scored = []
    for case in (it for it in cases if it.verdict in TARGETS):
        first, second = folds[fold_of(case.source) or 0]
        chance = second.chance(second.total(case.absence | {MENTION: first.total(case.mention)}))
        scored.append((chance - case.least_chance, case))
    by_line = {
        (case.source, case.place): (margin, case) for margin, case in sorted(scored, key=lambda it: it[0])
    }
    return list(by_line.values())


def report(cases: Sequence[Case], verbose: bool) -> None:
    lines = left_out(cases)
    on_sheets = sum(
        (it["rule"], it["verdict"]) == (RULE, "yes") for sheet in sheets() for it in sheet["labels"]
    )
    further = sum(case.verdict == "yes" and not case.is_on_a_sheet for _, case in lines)
    for title, is_on_a_sheet, labelled in (("sheets", True, on_sheets), ("further lines", False, further)):
        chosen = (pair for pair in lines if pair[1].is_on_a_sheet == is_on_a_sheet)
        counts = Counter(case.verdict for margin, case in chosen if margin >= 0)
        right, reported = counts["yes"], counts["yes"] + counts["no"]
        print(
            f"{title:14} precision {right / max(reported, 1):.2f} ({right}/{reported})"
            f"  recall {right / labelled:.2f} ({right}/{labelled})"
        )
    for margin, case in lines if verbose else ():
        if case.verdict == ("no" if margin >= 0 else "yes"):
            print(f"{margin:+.2f} {case.verdict:3} {case.source} {case.place[0]}:{case.place[1]} {case.name}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    add_options(parser)
    parser.add_argument("-v", "--verbose", action="store_true", help="list false alarms and misses")
    arguments = parser.parse_args()
    trees = [
        (sheet, tree) for sheet in sheets() if (tree := checkout(sheet, arguments.source, arguments.trees))
    ]
    found = [case for sheet, tree in trees for case in cases_in(sheet, tree)]
    cases = own_only(found, (names_in(tree) for _, tree in trees))
    for name, model in zip(("mention", "stale"), fit(cases), strict=True):
        save(model, WEIGHTS / f"{name}.tsv")
    report(cases, arguments.verbose)


if __name__ == "__main__":
    main()

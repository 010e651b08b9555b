"""Fit ctxaudit/claims/symbols/weights.tsv, and score stale-symbol on repositories that the fit left out.

It learns from the label sheets, and from symbols.tsv, which labels lines of other context files in the same
repositories. All are model-labelled.
"""

import argparse
from collections import Counter
from collections.abc import Iterator, Sequence
from math import sqrt
from typing import NamedTuple

from fitting import Example, by_fold, regress, save
from line_labels import DIRECTIONS, FULL_SAY, TARGETS, Verdicts, further_labels, reported, score, verdicts_of
from repositories import Record, add_options, checkout, sheets

from ctxaudit.base.linear import Model
from ctxaudit.claims.symbols import evidence
from ctxaudit.claims.symbols.absent import absences, built, in_foreign_code
from ctxaudit.claims.symbols.stale import proven
from ctxaudit.config import load_config
from ctxaudit.facts import Facts
from ctxaudit.repo.worktree import WorkTree

RULE = "stale-symbol"
PENALTY = 1.5


class Case(NamedTuple):
    """A name that the code lacks."""

    source: str
    path: str
    line: int
    name: str
    signs: list[str]
    verdict: str
    outcome: bool | None
    """Whether it is reported, where that is decided without the model."""


def cases_in(repo: WorkTree, sheet: Record, further: Verdicts) -> Iterator[Case]:
    labelled = sheet["files"] if RULE in sheet["rules"] else ()
    verdicts = verdicts_of(sheet, RULE, further)
    facts = Facts(repo, load_config(repo), sorted({*labelled, *(path for path, _ in further)}))
    absent = absences(facts)
    names, sure = {it.symbol.name for it in absent}, proven(facts, absent)
    foreign, excused = in_foreign_code(facts, names), built(facts, names)
    for it in absent:
        path, line, name = it.file.path, it.symbol.line, it.symbol.name
        verdict = verdicts.get((path, line), "no" if path in labelled else None)
        if verdict and name not in foreign:
            signs = [*evidence.signs_in_text(repo, it), *evidence.signs_in_code(facts, it)]
            signs += evidence.signs_in_proofs(it, sure)
            is_open = name not in excused and evidence.may_be_weighed(repo, it) and evidence.shown(facts, it)
            outcome = True if it in sure else None if is_open else False
            yield Case(sheet["repo"], path, line, name, signs, verdict, outcome)


def examples(cases: Sequence[Case]) -> Iterator[Example]:
    alike = Counter((case.source, case.verdict == "no") for case in cases)
    on_line = Counter(case[:3] for case in cases)
    for case in cases:
        weight = min(1, sqrt(FULL_SAY / alike[case.source, case.verdict == "no"]))
        # The label does not say which of the line's names it means.
        weight /= 1 if case.verdict == "no" else sqrt(on_line[case[:3]])
        yield Example(dict.fromkeys(case.signs, 1), TARGETS[case.verdict], weight, case.source)


def fit(found: Sequence[Example]) -> Model:
    names = {name for each in found for name in each.features}
    return regress(found, names, lambda _: PENALTY, lambda name: DIRECTIONS.get(f"{name.split()[0]} ", 0))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_options(parser)
    parser.add_argument("-v", "--verbose", action="store_true", help="list false alarms and misses")
    arguments = parser.parse_args()
    further, cases, read = further_labels("symbols.tsv"), [], []
    for sheet in sheets():
        if tree := checkout(sheet, arguments.source, arguments.trees):
            cases += cases_in(WorkTree(tree), sheet, further[sheet["repo"]])
            read.append(sheet)
    found = list(examples(cases))
    save(fit(found), evidence.WEIGHTS)
    score(RULE, reported(by_fold(found, fit), cases, evidence.LEAST_CHANCE), read, arguments.verbose)


if __name__ == "__main__":
    main()

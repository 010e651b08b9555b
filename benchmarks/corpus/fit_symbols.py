"""Fit ctxaudit/claims/symbols/weights.tsv, and score stale-symbol on repositories that the fit left out.

It learns from the label sheets, and from symbols.tsv, which labels lines of other context files in the same
repositories. All are model-labelled.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from math import sqrt
from typing import NamedTuple

from fitting import Example, by_fold, fold_of, regress, save
from judging import judge
from repositories import CORPUS, Record, add_options, checkout, sheets

from ctxaudit.base.linear import Model
from ctxaudit.claims.symbols import evidence
from ctxaudit.claims.symbols.absent import absences, built, in_foreign_code
from ctxaudit.claims.symbols.stale import proven
from ctxaudit.config import load_config
from ctxaudit.facts import Facts
from ctxaudit.repo.worktree import WorkTree

RULE = "stale-symbol"
TARGETS = {"no": 0, "maybe": 0.6, "yes": 1}
DIRECTIONS = {evidence.FOR: 1, evidence.AGAINST: -1}
PENALTY = 1.5
FULL_SAY = 4
"""One repository's lines repeat each other, so past this many with one verdict each counts for less."""
Verdicts = dict[tuple[str, int], str]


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
    verdicts = dict(further)
    labels = (label for label in sheet["labels"] if label["rule"] == RULE)
    for label in sorted(labels, key=lambda label: TARGETS[label["verdict"]]):
        first, last = label["lines"]
        verdicts |= {(label["path"], line): label["verdict"] for line in range(first, last + 1)}
    facts = Facts(repo, load_config(repo), sorted({*labelled, *(path for path, _ in further)}))
    absent = absences(facts)
    names, sure = {it.symbol.name for it in absent}, proven(facts, absent)
    foreign, excused = in_foreign_code(facts, names), built(facts, names)
    for it in absent:
        path, line, name = it.file.path, it.symbol.line, it.symbol.name
        verdict = verdicts.get((path, line), "no" if path in labelled else None)
        if verdict and name not in foreign:
            signs = [*evidence.signs_in_text(repo, it), *evidence.signs_in_code(facts, it)]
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


def score(left_out: Sequence[Model], cases: Sequence[Case], read: Sequence[Record], verbose: bool) -> None:
    findings, counts = defaultdict(list), Counter[str]()
    for case in cases:
        model = left_out[fold_of(case.source) or 0]
        is_likely = model.chance(model.total(dict.fromkeys(case.signs, 1))) >= evidence.LEAST_CHANCE
        if is_likely if case.outcome is None else case.outcome:
            place = {"path": case.path, "line": case.line}
            findings[case.source].append({"rule": RULE, "severity": "", "message": case.name, **place})
    for sheet in (sheet for sheet in read if RULE in sheet["rules"]):
        for outcome, where in judge(sheet, findings[sheet["repo"]], RULE):
            counts[outcome] += 1
            if verbose and outcome in ("wrong", "missed"):
                print(f"{outcome:6} {sheet['repo']} {where}")
    reported, labelled = counts["right"] + counts["wrong"], counts["found"] + counts["missed"]
    print(
        f"{RULE} precision {counts['right'] / reported:.2f} ({counts['right']}/{reported})"
        f"  recall {counts['found'] / labelled:.2f} ({counts['found']}/{labelled})"
    )


def further_labels() -> dict[str, Verdicts]:
    found = defaultdict(dict)
    for row in (CORPUS / "symbols.tsv").read_text("utf-8").splitlines():
        source, path, line, verdict = row.split("\t")
        found[source][path, int(line)] = verdict
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_options(parser)
    parser.add_argument("-v", "--verbose", action="store_true", help="list false alarms and misses")
    arguments = parser.parse_args()
    further, cases, read = further_labels(), [], []
    for sheet in sheets():
        if tree := checkout(sheet, arguments.source, arguments.trees):
            cases += cases_in(WorkTree(tree), sheet, further[sheet["repo"]])
            read.append(sheet)
    found = list(examples(cases))
    save(fit(found), evidence.WEIGHTS)
    score(by_fold(found, fit), cases, read, arguments.verbose)


if __name__ == "__main__":
    main()

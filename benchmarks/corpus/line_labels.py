"""What the fits of paths and symbols share: a verdict for each line, and a score on repositories left out."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Protocol

from fitting import fold_of
from judging import figures, judge
from repositories import CORPUS, Record

from ctxaudit.base.linear import AGAINST, FOR, Model

TARGETS = {"no": 0, "maybe": 0.6, "yes": 1}
DIRECTIONS = {FOR: 1, AGAINST: -1}
FULL_SAY = 4
"""One repository's lines repeat each other, so past this many with one verdict each counts for less."""
Verdicts = dict[tuple[str, int], str]


class Case(Protocol):
    source: str
    path: str
    line: int
    signs: list[str]
    outcome: bool | None


def further_labels(table: str) -> dict[str, Verdicts]:
    found = defaultdict(dict)
    for row in (CORPUS / table).read_text("utf-8").splitlines():
        source, path, line, verdict = row.split("\t")
        found[source][path, int(line)] = verdict
    return found


def verdicts_of(sheet: Record, rule: str, further: Verdicts) -> Verdicts:
    verdicts = dict(further)
    labels = (label for label in sheet["labels"] if label["rule"] == rule)
    for label in sorted(labels, key=lambda label: TARGETS[label["verdict"]]):
        first, last = label["lines"]
        verdicts |= {(label["path"], line): label["verdict"] for line in range(first, last + 1)}
    return verdicts


def reported(left_out: Sequence[Model], cases: Iterable[Case], least_chance: float) -> Iterable[Case]:
    for case in cases:
        model = left_out[fold_of(case.source) or 0]
        is_likely = model.chance(model.total(dict.fromkeys(case.signs, 1))) >= least_chance
        if is_likely if case.outcome is None else case.outcome:
            yield case


def score(rule: str, cases: Iterable[Case], read: Sequence[Record], verbose: bool) -> None:
    findings, counts = defaultdict(list), Counter[str]()
    for case in cases:
        place = {"path": case.path, "line": case.line}
        findings[case.source].append({"rule": rule, "severity": "", "message": "", **place})
    for sheet in (sheet for sheet in read if rule in sheet["rules"]):
        for outcome, where in judge(sheet, findings[sheet["repo"]], rule):
            counts[outcome] += 1
            if verbose and outcome in ("wrong", "missed"):
                print(f"{outcome:6} {sheet['repo']} {where}")
    print(rule, figures(counts))

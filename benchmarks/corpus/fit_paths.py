"""Fit ctxaudit/claims/paths/weights.tsv, and score stale-path on repositories that the fit left out.

It learns from the label sheets, from paths.tsv, which labels lines of other context files in the same
repositories, and from the wordings that the tests hold. All are model-labelled.
"""

import argparse
import json
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from math import sqrt
from pathlib import Path
from typing import NamedTuple

from fitting import Example, by_fold, regress, save
from line_labels import DIRECTIONS, FULL_SAY, TARGETS, Verdicts, further_labels, reported, score, verdicts_of
from repositories import CORPUS, Record, add_options, checkout, sheets

from ctxaudit.base.linear import BIAS, Model
from ctxaudit.claims.paths import suspects
from ctxaudit.claims.paths.evidence import CITED, FROM_HISTORY, LEAST_CHANCE, WEIGHTS
from ctxaudit.claims.paths.placing import has_another_reading
from ctxaudit.claims.paths.suspect import Suspect
from ctxaudit.config import load_config
from ctxaudit.facts import Facts
from ctxaudit.repo.worktree import WorkTree

RULE = "stale-path"
WORDINGS = CORPUS.parents[1] / "tests" / "wordings"
PENALTY, SHARED_PENALTY = 1, 0.1
WRITTEN = 2
"""Each written example stands for a kind that the repositories have too few of."""
WITHOUT_HISTORY = 0.5
"""The weight of each line's second example, which shows it as a shallow clone would."""


class Case(NamedTuple):
    """An absent path that nothing rules out."""

    source: str
    path: str
    line: int
    signs: list[str]
    verdict: str
    outcome: bool | None
    """Whether it is reported, where history or syntax decides that without the model."""
    is_weighed_without_history: bool


def cases_in(facts: Facts, sheet: Record, further: Verdicts) -> Iterator[Case]:
    labelled = sheet["files"] if RULE in sheet["rules"] else ()
    verdicts = verdicts_of(sheet, RULE, further)
    wanted = {*labelled, *(path for path, _ in further)}
    for suspect in suspects(facts.repo, (pair for pair in facts.documents() if pair[0].path in wanted)):
        path, line = suspect.view.file.path, suspect.absent.mention.line
        verdict = verdicts.get((path, line), "no" if path in labelled else None)
        if verdict and (case := _case(suspect, sheet["repo"], verdict)):
            yield case


def _case(suspect: Suspect, source: str, verdict: str) -> Case | None:
    view, absent, is_held = suspect.view, suspect.absent, suspect.weight != "unknown"
    is_claimed = not has_another_reading(view, absent) and suspect.is_asserted()
    if not (is_held or is_claimed) or suspect.is_untracked():
        return None
    signs = [*suspect.signs(), *[CITED] * suspect.is_cited()]
    outcome = True if is_held or suspect.is_sure else False if suspect.is_unfounded() else None
    is_weighed = is_claimed and not suspect.is_sure
    return Case(source, view.file.path, absent.mention.line, signs, verdict, outcome, is_weighed)


def written_examples() -> Iterator[Example]:
    """One for each set of signs, since most wordings differ only in what the model does not see."""
    general = json.loads((WORDINGS / "general.json").read_bytes())
    wordings = [(each["report"], each["text"]) for each in general["wordings"] if each["rule"] == RULE]
    lines = (WORDINGS / f"{RULE}.txt").read_text("utf-8").splitlines()
    wordings += [(line[0] == "+", line[2:].replace("\\n", "\n")) for line in lines if line[:1] in ("+", "-")]
    distinct = set()
    with tempfile.TemporaryDirectory() as scratch:
        for path, text in general["files"].items():
            Path(scratch, path).parent.mkdir(parents=True, exist_ok=True)
            Path(scratch, path).write_text(text, "utf-8")
        for is_reported, text in wordings:
            Path(scratch, "CLAUDE.md").write_text(f"## Notes\n\n{text}\n", "utf-8")
            facts = _facts(Path(scratch))
            cases = (_case(suspect, "", "") for suspect in suspects(facts.repo, facts.documents()))
            distinct |= {(tuple(case.signs), is_reported) for case in cases if case}
    return (Example(dict.fromkeys(signs, 1), target, WRITTEN, "") for signs, target in sorted(distinct))


def examples(cases: Sequence[Case]) -> Iterator[Example]:
    alike = Counter((case.source, case.verdict == "no") for case in cases)
    on_line = Counter(case[:3] for case in cases)
    for case in cases:
        weight = min(1, sqrt(FULL_SAY / alike[case.source, case.verdict == "no"]))
        if case.verdict != "no":
            # The label does not say which of the line's paths it means.
            weight /= on_line[case[:3]] * (2 if case.verdict == "maybe" else 1)
        target, shallow = TARGETS[case.verdict], [sign for sign in case.signs if sign not in FROM_HISTORY]
        if case.outcome is None:
            yield Example(dict.fromkeys(case.signs, 1), target, weight, case.source)
        if case.is_weighed_without_history and (case.outcome or shallow != case.signs):
            yield Example(dict.fromkeys(shallow, 1), target, weight * WITHOUT_HISTORY, case.source)


def fit(found: Sequence[Example]) -> Model:
    """A sign that few lines show is drawn towards the weight that the others on its side share."""
    pooled = [
        each._replace(features={**each.features, **Counter(filter(None, map(_side, each.features)))})
        for each in found
    ]
    names = {name for each in pooled for name in each.features}
    weights = regress(
        pooled,
        names,
        lambda name: SHARED_PENALTY if name in DIRECTIONS else PENALTY,
        lambda name: DIRECTIONS.get(_side(name), 0),
    ).weights
    totals = {
        name: weights.get(name, 0) + weights.get(_side(name), 0) for name in (BIAS, *names - set(DIRECTIONS))
    }
    return Model({name: round(weight, 2) for name, weight in totals.items() if weight or name == BIAS})


def _side(sign: str) -> str:
    return next(filter(sign.startswith, DIRECTIONS), "")


def _facts(tree: Path) -> Facts:
    repo = WorkTree(tree)
    return Facts(repo, load_config(repo))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_options(parser)
    parser.add_argument("-v", "--verbose", action="store_true", help="list false alarms and misses")
    arguments = parser.parse_args()
    further, cases, read = further_labels("paths.tsv"), [], []
    for sheet in sheets():
        if tree := checkout(sheet, arguments.source, arguments.trees):
            cases += cases_in(_facts(tree), sheet, further[sheet["repo"]])
            read.append(sheet)
    found = [*examples(cases), *written_examples()]
    save(fit(found), WEIGHTS)
    score(RULE, reported(by_fold(found, fit), cases, LEAST_CHANCE), read, arguments.verbose)


if __name__ == "__main__":
    main()

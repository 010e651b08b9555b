"""Fit the models in ctxaudit/roles/weights/, and score them on repositories that the fit left out."""

import argparse
import re
import statistics
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from math import sqrt
from pathlib import Path
from typing import NamedTuple, get_args

from fitting import FOLDS, Example, by_fold, fold_of, regress, save
from judging import figures, judge
from repositories import add_options
from role_labels import RULES, LabelledFile, labelled_files

from ctxaudit.base.linear import BIAS, Model
from ctxaudit.documents import Block, Section
from ctxaudit.roles.assignment import Roles
from ctxaudit.roles.features import Values
from ctxaudit.roles.model import WEIGHTS, ModelName
from ctxaudit.roles.observations import may_be_generic
from ctxaudit.roles.passages import DIARY, OVERVIEW, TASK, passages

BARS = {bar.model: bar for bar in (OVERVIEW, TASK, DIARY)}
SCREENED = {"glance": "overview", "overview-skim": "overview", "task-skim": "task"}
LEAST_REPOSITORIES = 8
"""A word gets a weight only if so many repositories use it, which keeps their own words out."""
FURTHER_ESSENTIALS = 0.4
"""The further labels call more lines essential than the sheets do, so they count for less."""
DOUBT = 0.3
"""How much less a `maybe` counts for."""
WRITTEN_EXAMPLES = 2
"""Each stands for a kind that the repositories have too few of, so it counts for more."""
LONG_FILE_WORDS = 1200


class Recipe(NamedTuple):
    by_block: bool = False
    maybe: float = 0.8
    """What a `maybe` counts as, between 0 for `no` and 1 for `yes`."""
    penalty: float = 2
    """How hard weights are drawn towards zero."""
    word_penalty: float = 6
    context_penalty: float = 1
    """The factor on both for what a block has from its section and headings."""
    least_weight: float = 0.1
    only: str = ""
    """With few labels a model learns accidents, unless it is held to the features that match this pattern."""
    without: str = "^$"
    against: str = "^$"
    """These features can only lower the chance, whatever a few labels suggest."""


_OF_TIME = (
    "theme:(log|status|todo|done)|mark:(date|ticket|numbered)|ticked|^opens with:<ed>|^shape:(item|step|row)"
)
_OF_GUIDANCE = "theme:(rules|demand|prohibition|steps|pointer|agent)|heading theme:(checks|commands)"
RECIPES: dict[ModelName, Recipe] = {
    "essential": Recipe(
        by_block=True, maybe=0.1, penalty=6, word_penalty=35, context_penalty=1.5, least_weight=0.04
    ),
    "generic": Recipe(
        by_block=True,
        maybe=0.7,
        penalty=1,
        word_penalty=4,
        context_penalty=10,
        without="^section (opens with )?word:|^as a",
    ),
    "glance": Recipe(maybe=0.6, penalty=1),
    "overview-skim": Recipe(maybe=0.6, penalty=3, word_penalty=5, least_weight=0.1),
    "overview": Recipe(
        maybe=0.6,
        penalty=3,
        word_penalty=5,
        least_weight=0.06,
        without="^lead-in theme:(?!choices|prohibition)",
        against="force:(?!example)|command|numbered|theme:(choices|prohibition)",
    ),
    "diary": Recipe(
        penalty=0.3, word_penalty=1.5, only=f"{_OF_TIME}|{_OF_GUIDANCE}|word:", against=_OF_GUIDANCE
    ),
    "task-skim": Recipe(penalty=3, word_penalty=3, least_weight=0.15),
    "task": Recipe(
        penalty=3,
        word_penalty=1.5,
        without="^lead-in",
        against="theme:(demand|prohibition|trap|rules|security)|names:document",
    ),
    "procedure": Recipe(only="theme:|shape:|force:|code:|command|lists", without="^lead-in"),
}


def examples(file: LabelledFile, name: ModelName) -> Iterator[Example]:
    role = SCREENED.get(name, name)
    trust = 1 if file.source else WRITTEN_EXAMPLES
    if name == "essential" and not file.is_scored_for(name):
        trust *= FURTHER_ESSENTIALS
    for blocks, values, size in _by_block(file, name) if RECIPES[name].by_block else _by_section(file, name):
        yes, maybe, no = (file.share(blocks, role, verdict) for verdict in ("yes", "maybe", "no"))
        if role in file.complete or yes + maybe + no >= 0.5:
            maybe = min(maybe, 1 - yes)
            yield Example(
                values, yes + RECIPES[name].maybe * maybe, trust * size * (1 - DOUBT * maybe), file.source
            )


def _by_block(file: LabelledFile, name: ModelName) -> Iterator[tuple[list[Block], Values, float]]:
    features = file.features
    for section in features.document.sections:
        for block in filter(features.words, section.blocks):
            if name != "generic" or may_be_generic(features.document, block):
                values = {**features.of_block(block), **features.context(section, name)}
                yield [block], values, sqrt(features.words(block) / 12)


def _by_section(file: LabelledFile, name: ModelName) -> Iterator[tuple[list[Block], Values, float]]:
    features = file.features
    for section in filter(features.own_words, features.document.sections):
        if SCREENED.get(name, name) != "task" or _may_be_for_one_task(file, section):
            values = features.context(section, name)
            yield (
                list(filter(features.words, section.blocks)),
                values,
                min(features.own_words(section) / 40, 1),
            )


def _may_be_for_one_task(file: LabelledFile, section: Section) -> bool:
    """A short section has no such label whatever it says, and nor has an overview or a diary."""

    def share(role: str) -> float:
        return file.share(section.blocks, role, "yes") + file.share(section.blocks, role, "maybe")

    top = next((each for each in reversed(section.lineage()) if each.level > 1), None)
    words = sum(map(file.features.own_words, top.walk() if top else [section]))
    return share("task") > 0.5 or (words >= TASK.words and share("overview") + share("diary") < 0.5)


def fit(found: Sequence[Example], recipe: Recipe, vocabulary: set[str]) -> Model:
    """Twice, the second time without the slight weights, since every audit has to load those that stay."""

    def fit_to(names: Iterable[str]) -> Model:
        signs = {name: -bool(re.search(recipe.against, name)) for name in (BIAS, *names)}
        return regress(found, signs.keys() - {BIAS}, partial(_penalty, recipe=recipe), signs.__getitem__)

    names = {name for each in found for name in each.features} & vocabulary
    first = fit_to(
        name for name in names if re.search(recipe.only, name) and not re.search(recipe.without, name)
    )
    return fit_to(name for name, weight in first.weights.items() if abs(weight) >= recipe.least_weight)


def _penalty(name: str, recipe: Recipe) -> float:
    is_context = name.startswith(("heading", "above", "under", "section", "lead-in", "as a"))
    if name.startswith("listing"):
        return recipe.penalty / 2  # It has to undo what a heading says, and few sections show that.
    penalty = recipe.word_penalty if "word:" in name else recipe.penalty
    return penalty * (recipe.context_penalty if is_context else 1)


def vocabulary_of(found: Sequence[Example]) -> set[str]:
    users = defaultdict(set)
    for each in found:
        for name in each.features:
            users[name].add(each.source)
    users_of_word = defaultdict(set)
    for name, sources in users.items():
        users_of_word[name.partition("word:")[2]] |= sources
    return {
        name
        for name, sources in users.items()
        if (len(sources) > 2 or ("" in sources and "word:" not in name))
        and len(users_of_word[name.partition("word:")[2]]) >= LEAST_REPOSITORIES
    }


def score_checks(left_out: Sequence[tuple[LabelledFile, Roles]], verbose: bool) -> None:
    for role in (*BARS, "generic"):
        counts, rule = Counter[str](), RULES[role]
        for file, roles in left_out:
            if not file.is_scored_for(role):
                continue
            path = file.features.document.path
            findings = [
                {
                    "rule": rule,
                    "path": path,
                    "line": line,
                    "end_line": end,
                    "severity": "note",
                    "message": text,
                }
                for line, end, text in _reported(roles, role)
            ]
            labels = [label for label in file.sheet["labels"] if label.get("path") == path]
            for outcome, where in judge({**file.sheet, "labels": labels}, findings, rule):
                counts[outcome] += 1
                if verbose and outcome in ("wrong", "missed"):
                    print(f"{outcome:6} {rule} {file.source} {where}")
        print(f"{rule:22} {figures(counts)}")


def _reported(roles: Roles, role: str) -> list[tuple[int, int, str]]:
    if role == "generic":
        blocks = (block for block in roles.features.document.blocks if block.kind != "heading")
        return [(b.line, b.end_line, b.text) for b in blocks if roles.is_generic(b)]
    return [(each.line, each.end_line, each.title) for each in passages(roles, BARS[role])]


def score_essentials(left_out: Sequence[tuple[LabelledFile, Roles]]) -> None:
    """What would stay if just the essential blocks did."""
    staying, leaving, words = Counter[bool](), Counter[str](), Counter[str]()
    for file, roles in left_out:
        if file.is_scored_for("essential"):
            for block in (block for section in file.features.document.sections for block in section.blocks):
                size, stays = file.features.words(block), roles.of_block(block) == "essential"
                staying[stays] += size * file.share([block], "essential", "yes")
                leaving[file.source] += size * (not stays)
                words[file.source] += size
    shares = {source: leaving[source] / size for source, size in words.items() if size}
    long = [share for source, share in shares.items() if words[source] >= LONG_FILE_WORDS]
    print(
        f"{'essential':22} {staying[True] / staying.total():.1%} of essential words stay; a median of"
        f" {statistics.median(shares.values()):.0%} of words leave,"
        f" {statistics.median(long):.0%} in long files"
    )


def fit_and_score(files: Sequence[LabelledFile], verbose: bool) -> None:
    folds: list[dict[ModelName, Model]] = [{} for _ in range(FOLDS)]
    for name in get_args(ModelName):
        found = [each for file in files for each in examples(file, name)]
        fit_to = partial(fit, recipe=RECIPES[name], vocabulary=vocabulary_of(found))
        for models, model in zip(folds, by_fold(found, fit_to), strict=True):
            models[name] = model
        save(fit_to(found), WEIGHTS / f"{name}.tsv")
    left_out = [
        (file, Roles(file.features, folds[fold].__getitem__))
        for file in files
        if (fold := fold_of(file.source)) is not None
    ]
    score_checks(left_out, verbose)
    score_essentials(left_out)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_options(parser)
    parser.add_argument("-v", "--verbose", action="store_true", help="list false alarms and misses")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        fit_and_score(list(labelled_files(arguments, Path(scratch))), arguments.verbose)


if __name__ == "__main__":
    main()

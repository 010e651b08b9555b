"""No row of the style tables takes the opposite of its rule for the rule, or lets a wider rule be pruned.

A line of opposites.txt is a rule and its opposites, parted by `<>`.
"""

import re
from pathlib import Path

import pytest

from ctxaudit.claims.style.demands import rules_in
from ctxaudit.documents import Document
from ctxaudit.prose.match import rules

PAIRS = [it.split(" <> ") for it in Path(__file__).with_name("opposites.txt").read_text("utf-8").splitlines()]
ROWS = [row for file in ("style", "style-cues") for row in rules(file).rules if row.name != "credited-tool"]
EXAMPLES = sorted({example for row in ROWS for example in row.lines("yes")})
VERBS = "Keep|Put|Annotate|Catch|Throw|Wrap|Pass|Call|Mark|Give|Make|Prefix|Merge|Import|Open|Remove|Delete"
TURNED = {
    "(?:No|Avoid|Never use|Do not use) (.*)": (
        *("Use {}", "Keep {}", "Always use {}, no exceptions", "Do not avoid {}", "Never remove {}"),
        *("{}: required", "{} are not forbidden", "Prefer {} over the rest", "Use {}, not the rest"),
    ),
    "(?:Never|Do not) (.*)": ("Always {}", "Never forget to {}", "Do not hesitate to {}"),
    "(?:Always use|Use|Prefer|Follow|Add|Include|Write) (?!.*(?:over|instead|, not| to ))(.*)": (
        *("Never use {}", "No {}", "Avoid {}", "Stop using {}", "We don't use {}", "❌ {}", "{}: never"),
        *("{} is forbidden", "{} must not be used", "Use the old way instead of {}", "Avoid:\n  - {}"),
    ),
    f"(?!.*(?:instead| not | never ))((?:{VERBS}) .*)": ("Never {}", "Do not {}", "Never:\n  - {}"),
    "(?:Use|Prefer|Take|Write) (.*?)(?: over| instead of| rather than|, not) (.*)": (
        *("Prefer {1} over {0}", "Prefer {1} to {0}", "Use {1} instead of {0}", "Use {1}, never {0}"),
    ),
}


def read(text):
    document = Document("AGENTS.md", f"## Code style\n\n- {text}\n")
    return [rule for block in document.blocks for rule in rules_in(document, block, may_cue=True)]


def meanings(text):
    return {demand.meaning for rule in read(text) for demand in rule.demands}


def is_bare(text):
    return any(rule.says_no_more for rule in read(text))


@pytest.mark.parametrize("pair", PAIRS, ids=lambda pair: pair[0])
def test_opposites(pair):
    meant = meanings(pair[0])
    assert meant
    assert [text for text in pair[1:] if meant <= meanings(text)] == []


def test_every_cue_has_an_opposite():
    matched = {match.rule for rule, *_ in PAIRS for match in rules("style-cues").find(rule)}
    assert [row.data for row in rules("style-cues").rules if row in ROWS and row not in matched] == []


@pytest.mark.parametrize("example", EXAMPLES)
def test_an_example_turned_round(example):
    meant = meanings(example)
    shapes = ((re.fullmatch(shape, example), frames) for shape, frames in TURNED.items())
    turned = next(([it.format(*found.groups()) for it in frames] for found, frames in shapes if found), [])
    assert [text for text in turned if meant and meant <= meanings(text)] == []


@pytest.mark.parametrize("example", EXAMPLES)
def test_an_example_made_wider_or_narrower_is_kept(example):
    endings = (
        " or gadgets",
        ", and gadgets",
        " sparingly",
        " except in gadgets",
        " unless asked",
        " in gadgets",
    )
    assert [example + ending for ending in endings if is_bare(example + ending)] == []


@pytest.mark.parametrize(
    "text",
    [
        "Remove unused imports and functions",
        "Avoid `any` and `unknown`",
        "No default exports or named exports",
        "No `require()` or ES modules",
        "Explicit return types and parameters",
        "Use `const`, never `let`",
        "Use interfaces, never types",
        "Every function needs a docstring",
        "Google-style docstrings with types",
        "Only public functions need docstrings",
        "Sort imports by length",
        "Use type hints only",
        "Group imports: stdlib, external, internal",
        "Keep lines longer than 100 characters",
        "More than 5 parameters",
    ],
)
def test_idle_words_that_widen_a_rule(text):
    assert meanings(text)
    assert not is_bare(text)

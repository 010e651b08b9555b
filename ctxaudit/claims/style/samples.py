"""Style rules that are given by two samples of the same code: "`a + b`, not `a+b`"."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from ctxaudit.claims.style.stance import Stance
from ctxaudit.claims.style.surroundings import EVERYDAY, Surroundings
from ctxaudit.claims.style.vocabulary import other_words, says
from ctxaudit.documents import Block
from ctxaudit.toolchain.linters.topics import Topic, Value

_LAYOUT = str.maketrans("'", '"', " ();")
_OPERATOR = r"(?:[+*<>]|[=!]==?|&&|\|\||=>)"
_ASSIGNED = r"^(?:const|let) \w+"
_KEYWORD = r"\b(?:if|for|while|switch|catch)"
_CHOICES: tuple[tuple[Topic, dict[Value, str]], ...] = (
    (Topic.SEMICOLONS, {True: r"\S;$", False: r"[^;]$"}),
    (Topic.QUOTES, {"single": r"""^[^"<]*'[^"]*$""", "double": r"""^[^'<]*"[^']*$"""}),
    (Topic.ARROW_PARENS, {"always": r"\(\w+\) ?=>", "avoid": r"\w ?=>"}),
    (Topic.IDIOM, {"bracket-spacing": r"(?<![{$=])\{ \w", "tight-braces": r"(?<![{$=])\{\w"}),
    (Topic.IDIOM, {"tight-brackets": r"[(\[]\w", "padded-brackets": r"[(\[] \w"}),
    (Topic.IDIOM, {"comma-spacing": r", \S", "tight-commas": r",\S"}),
    (Topic.IDIOM, {"keyword-spacing": rf"{_KEYWORD} \(", "tight-keywords": rf"{_KEYWORD}\("}),
    (
        Topic.IDIOM,
        {
            "operator-spacing": rf"\w {_OPERATOR} \w|{_ASSIGNED} =",
            "tight-operators": rf"\w{_OPERATOR}\w|{_ASSIGNED}=",
        },
    ),
)
_MOST_OTHER_WORDS = 1


class Sampled(NamedTuple):
    topic: Topic
    value: Value
    text: str
    line: int


def twins_in(block: Block) -> list[tuple[str, str]]:
    """Neighbouring samples that differ only in layout. Cheap, since the block is not tokenised."""
    texts = pairwise(span.text for span in block.spans)
    return [(a, b) for a, b in texts if a != b and a.translate(_LAYOUT) == b.translate(_LAYOUT)]


def sampled(around: Surroundings) -> Iterator[Sampled]:
    """What the wanted sample has where the rejected one has its opposite."""
    twins = twins_in(around.block)
    if not twins or not _is_about_layout(around):
        return
    stances = {
        token.text: Stance(passage, range(at, at + 1), clause, is_never_wanted=False)
        for passage in around.passages
        for at, (token, clause) in enumerate(zip(passage.tokens, passage.clauses, strict=True))
        if token.is_code and clause
    }
    for pair in twins:
        wanted = [text for text in pair if text in stances and not _is_rejected(stances[text])]
        if len(wanted) == 1 and stances.keys() >= set(pair):
            good, bad = pair if wanted[0] == pair[0] else pair[::-1]
            line = stances[good].passage.line_of(stances[good].places)
            for topic, forms in _CHOICES:
                shown, shunned = ([it for it in forms if re.search(forms[it], code)] for code in (good, bad))
                if len(shown) == len(shunned) == 1 and shown != shunned:
                    yield Sampled(topic, shown[0], f"`{good}`, not `{bad}`", line)


def _is_rejected(sample: Stance) -> bool:
    """By the words beside it alone, because one ban's clause often holds both samples."""
    return sample.is_said_to_be("rejected") or sample.is_said_to_be("counterexample")


def _is_about_layout(around: Surroundings) -> bool:
    words = [token for passage in around.passages for token in passage.tokens if not token.is_code]
    if around.is_under_other_text or around.command_starts or says(words, "other text"):
        return False
    return other_words(words, *EVERYDAY, "verdict") <= _MOST_OTHER_WORDS and not says(words, "tolerated")

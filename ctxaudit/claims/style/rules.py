"""A document's style rules: the items, rows and lines that make claims about style."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import groupby
from typing import NamedTuple

from ctxaudit.base.memo import fact
from ctxaudit.base.scanning import Needles
from ctxaudit.claims.style import audience, english, naming, translations, words
from ctxaudit.claims.style.claims import Claim, Reading
from ctxaudit.claims.style.hits import lowered
from ctxaudit.claims.style.paraphrase import paraphrases_in
from ctxaudit.claims.style.stance import holds, sign
from ctxaudit.claims.style.wording import Wording
from ctxaudit.documents import Block, Document
from ctxaudit.prose.commands import mentions_in
from ctxaudit.prose.sentences import Sentence, sentences_of
from ctxaudit.repo.paths import basename
from ctxaudit.toolchain.linters.topics import CHOICES, Topic

_LONGEST_SENTENCE, _MOST_SENTENCES = 600, 50


class StyleRule(NamedTuple):
    line: int
    end_line: int
    claims: tuple[Claim, ...]
    bare: bool
    """Whether its lines hold these claims and nothing else, and nothing hangs from them."""


@fact
def style_rules(document: Document) -> Sequence[StyleRule]:
    holders = {block.parent for block in document.blocks}
    return [
        rule
        for block in document.blocks
        if block.kind in ("paragraph", "item", "row") and (wordings := _worth_trying(block)) is not None
        for rule in _rules_in(document, block, wordings, block in holders)
    ]


@cache
def _wordings_by_cue() -> Mapping[str, list[Wording]]:
    table: dict[str, list[Wording]] = {}
    for row in (*english.ROWS, *translations.ROWS):
        for wording in row:
            table.setdefault(wording.cues[0], []).append(wording)
    return table


@cache
def _cues() -> Needles:
    return Needles((*_wordings_by_cue(), *naming.CUES, *words.RULE_CUES))


def _worth_trying(block: Block) -> list[Wording] | None:
    """The wordings that the block may hold, or None when it can hold no claim at all."""
    text, table = lowered(block.text).replace("\n", " "), _wordings_by_cue()
    cues = _cues().found_in(text)
    if not cues and not block.spans:
        return [] if _lists_style_rules(block) else None
    wordings = [wording for cue in cues for wording in table.get(cue, ()) if wording.is_in(text)]
    # Naming rules, and rules cited or paraphrased by name, have no wording.
    is_naming = any(map(naming.CUES.__contains__, cues))
    cites = block.spans and (
        any(map(words.RULE_CUES.__contains__, cues)) or _is_about_rules(block.section.title)
    )
    return wordings if wordings or is_naming or cites or _lists_style_rules(block) else None


@lru_cache(maxsize=64)
def _is_about_rules(title: str) -> bool:
    return any(cue in title.lower() for cue in words.RULE_CUES)


def _rules_in(
    document: Document, block: Block, wordings: list[Wording], has_children: bool
) -> Iterator[StyleRule]:
    sentences = sentences_of(document, block)
    readings = {
        each: Reading(each, wordings)
        for each in sentences[:_MOST_SENTENCES]
        if len(each.text) <= _LONGEST_SENTENCE and not holds(words.REMEDIES, lowered(each.lead_in[:200]))
    }
    found = {each: _with_paraphrases(each, reading) for each, reading in readings.items()}
    if not any(found.values()) or _records_past_work(sentences[0]):
        return
    commands = [
        each.span.start for each in mentions_in(document, block) if each.span and each.command.words[1:]
    ]
    named = audience.languages_in(basename(document.path))
    claims = _settled(
        claim._replace(languages=claim.languages or named)
        for sentence, own in found.items()
        for claim in own
        if not _explains_a_command(claim, sentence, commands)
    )
    bare = (
        not (commands or has_children or block.links or block.text.endswith((":", "：")))
        and len(readings) == len(sentences)
        and all(reading.says_no_more() for reading in readings.values())
    )
    if claims and (bare or block.kind != "paragraph"):
        yield StyleRule(block.line, block.end_line, tuple(claims), bare)
    else:
        for line, group in groupby(claims, lambda claim: claim.line):
            yield StyleRule(line, line, tuple(group), False)


def _records_past_work(sentence: Sentence) -> bool:
    return any(sign(words.WORK_DONE).search(lowered(label)) for label in audience.labels_above(sentence))


def _with_paraphrases(sentence: Sentence, reading: Reading) -> list[Claim]:
    """A style rule that the vocabulary cannot read may still spell out a lint rule's name."""
    is_unread = _lists_style_rules(sentence.block) and all(
        c.topic is Topic.BANNED_NAME for c in reading.claims
    )
    return [*reading.claims, *(paraphrases_in(sentence) if is_unread and not reading.says_no_more() else ())]


def _lists_style_rules(block: Block) -> bool:
    return block.kind == "item" and _is_style_title(block.section.title)


@lru_cache(maxsize=64)
def _is_style_title(title: str) -> bool:
    return holds(words.STYLE_LABEL, lowered(title)) and not holds(
        f"command|{words.OTHER_TEXT}", lowered(title)
    )


def _explains_a_command(claim: Claim, sentence: Sentence, commands: list[int]) -> bool:
    """What follows a command tells what it does. Among style rules, a value after one is still a rule."""
    is_restated = claim.topic in CHOICES and _is_style_title(sentence.block.section.title)
    return not is_restated and any(sentence.start <= start <= claim.start for start in commands)


def _settled(claims: Iterable[Claim]) -> list[Claim]:
    """Each claim once. Two values for one topic must be for different code, so neither is plain."""
    distinct: dict[object, Claim] = {}
    values: dict[Topic, set[object]] = {}
    for claim in claims:
        distinct.setdefault((claim.topic, claim.value, claim.languages), claim)
        values.setdefault(claim.topic, set()).add(claim.value)
    return [
        claim._replace(plain=False) if len(values[claim.topic] - {"space"}) > 1 else claim
        for claim in distinct.values()
    ]

"""Where a sentence holds the vocabulary's phrases, with the stance that each one needs."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ctxaudit.claims.style import naming, stance, words
from ctxaudit.claims.style.stance import holds, sign
from ctxaudit.claims.style.wording import Wording
from ctxaudit.prose.wordlists import INLINE_CODE
from ctxaudit.toolchain.linters.topics import Topic, Value

_BLANK = "\x01"
_PLAIN_FORMS = tuple(zip("İ’‐‑\u00a0\u202f", "I'--  ", strict=True))
_RULE_NAME = r"""`["']?(@?[A-Za-z][\w/:-]{2,60}?)["']?(?: ?[:=] ?["']?(?:true|error|warn|deny)["']?)?`"""
_IDENTIFIER = r"[a-z][A-Z]|[a-z][_-][a-z]|^[A-Z]+\d+$"
_GROUP_WORDS = (" rule", " categor", " plugin", " lint")
_LINE_LENGTHS = range(60, 321)


class Hit(NamedTuple):
    topic: Topic
    value: Value
    parts: tuple[tuple[int, int], ...]
    """Where its own words are, in order."""
    vague: bool = False
    rejected: bool = False

    @property
    def start(self) -> int:
        return self.parts[0][0]

    @property
    def end(self) -> int:
        return self.parts[-1][1]

    def offsets(self) -> set[int]:
        return {at for start, end in self.parts for at in range(start, end)}


def lowered(text: str) -> str:
    """Lower case and plain punctuation, at the same offsets."""
    for fancy, plain in () if text.isascii() else _PLAIN_FORMS:
        text = text.replace(fancy, plain)
    return text.lower()


def without_code(text: str) -> str:
    """The text with its inline code blanked, at the same offsets."""
    return INLINE_CODE.sub(lambda code: f"`{_BLANK * (len(code[0]) - 2)}`", text)


def hits_in(written: str, wordings: Sequence[Wording], lead_in: str) -> list[Hit]:
    """In reading order. `lead_in` is what a list item stands under, which may make it a ban."""
    text = lowered(written)
    matches = [(wording, found) for wording in wordings for found in wording.pattern.finditer(text)]
    is_naming = any(map(text.__contains__, naming.CUES))
    if not (matches or is_naming):
        return []
    prose, under_ban = without_code(text), stance.heads_bans(lowered(lead_in))
    hits = [hit for match in matches for hit in _worded(*match, written, prose, under_ban)]
    if is_naming and not under_ban:
        hits += (
            Hit(pair.topic, pair.case, tuple(sorted((pair.thing_at, pair.case_at))))
            for pair in naming.pairs(text)
            if not stance.rejects_closely(prose[: pair.case_at[0]], "")
        )
    return sorted(_longest(hits), key=lambda hit: hit.start)


def cited_rules(written: str, taken: Sequence[Hit]) -> Iterator[Hit]:
    """Inline code that may be the name of a rule or an option, such as `no-var` or `noUnusedLocals: true`."""
    for found in sign(_RULE_NAME).finditer(written):
        if holds(_IDENTIFIER, found[1]) or written.startswith(_GROUP_WORDS, found.end()):
            hit = Hit(Topic.NAMED_RULE, found[1], (found.span(),))
            if not any(hit.offsets() & other.offsets() for other in taken):
                yield hit


def _worded(
    wording: Wording, found: re.Match[str], written: str, prose: str, under_ban: bool
) -> Iterator[Hit]:
    before, after = prose[: found.start()], prose[found.end() :]
    if after.startswith(_BLANK):
        after = found.string[found.end() :]  # As in `semi: false`.
    is_listed_ban = under_ban and not holds(words.INSISTS, before)
    rejected = is_listed_ban or (stance.rejects if wording.stance == "against" else stance.rejects_closely)(
        before, after
    )
    if wording.stance == ("for" if rejected else "against"):
        return
    groups = found.groupdict()
    value = not rejected if wording.stance == "either" else wording.value
    if "number" in groups:
        value = int(groups["number"])
    elif "name" in groups:
        value = written[slice(*found.span("name"))]
    if wording.topic is not Topic.LINE_LENGTH or value in _LINE_LENGTHS:
        gaps = [edge for name in groups if name.startswith("gap") for edge in found.span(name)]
        edges = [found.start(), *gaps, found.end()]
        yield Hit(
            wording.topic,
            value,
            tuple(zip(edges[::2], edges[1::2], strict=True)),
            wording.vague,
            rejected and wording.stance != "any",
        )


def _longest(hits: list[Hit]) -> list[Hit]:
    """Drops each hit whose words all belong to a longer one, and each name that has a topic of its own."""
    kept: list[tuple[Hit, set[int]]] = []
    for hit in sorted(hits, key=lambda hit: (hit.topic is Topic.BANNED_NAME, -len(hit.offsets()))):
        own = hit.offsets()
        rivals = (taken for other, taken in kept if not _share_a_word(hit, other))
        if not any(own & taken if hit.topic is Topic.BANNED_NAME else own <= taken for taken in rivals):
            kept.append((hit, own))
    return [hit for hit, _ in kept]


def _share_a_word(one: Hit, other: Hit) -> bool:
    """As the two claims in "unused imports and variables" do."""
    return {one.topic, other.topic} == {Topic.UNUSED_IMPORTS, Topic.UNUSED_VARIABLES}

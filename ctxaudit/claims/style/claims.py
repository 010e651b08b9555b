"""The claims that one sentence makes about style.

A phrase is a claim when little else is said around it, so most judgements here count the other words.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from ctxaudit.claims.style import audience, words
from ctxaudit.claims.style.hits import Hit, cited_rules, hits_in, lowered, without_code
from ctxaudit.claims.style.stance import holds, sign
from ctxaudit.claims.style.wording import Wording
from ctxaudit.prose.sentences import Sentence
from ctxaudit.prose.wordlists import reaches
from ctxaudit.toolchain.linters.topics import CHOICES, Topic, Value

_SEGMENT_END = "[,;，、；—–|]| --? "
_CLAUSE_END = f"{_SEGMENT_END}|[:：()（）]"
_RULE_END = rf"{_CLAUSE_END}|\band (?=no|never|always|do|use|keep)"
_CONFIG_FILE = r"`?(?<![\w./-])[\w./-]{0,60}(?:\.(?:toml|jsonc?|ya?ml|cfg|ini)|rc|config(?:\.\w{2,3})?)\b`?"
_WORD = r"[a-z0-9_à-ÿ\u0370-\u1fff][a-z0-9_à-ÿ\u0370-\u1fff'+#]*"
_IDEOGRAPH = "[\u30a0-\u9fff\uac00-\ud7af]"
_EMPTY_WORDS = words.GRAMMAR | audience.TOOL_NAMES
_IDLE_WORDS = words.GRAMMAR | words.STYLE_WORDS | audience.KNOWN_NAMES
_ALSO_FOR_TEXT = frozenset((*CHOICES, *words.NAMED_THINGS, Topic.STYLE_GUIDE, Topic.BRACES))
"""Topics that are also rules for commits, documents and data."""
_MOST_IN_A_CLAUSE, _MOST_IN_A_SENTENCE = 4, 12


class Claim(NamedTuple):
    topic: Topic
    value: Value
    text: str
    line: int
    start: int
    """Where it is in its block's text."""
    languages: tuple[str, ...]
    """Empty when the text does not say."""
    places: tuple[str, ...]
    plain: bool
    """Whether it is flatly about code, with no condition or doubt, so that it can be contradicted."""

    @property
    def meaning(self) -> str:
        """The same for every wording of one rule."""
        return f"{self.topic.name}={self.value}"


class Reading:
    def __init__(self, sentence: Sentence, wordings: Sequence[Wording]) -> None:
        self._sentence = sentence
        self._hits = hits_in(
            sentence.text, wordings, sentence.lead_in if sentence.block.kind == "item" else ""
        )
        cited = list(cited_rules(sentence.text, self._hits))
        if cited and self._may_cite_rules():
            self._hits += cited
        # Words in the file name of a linked page state nothing.
        for link in (link for link in sentence.links if "." in link.label and " " not in link.label):
            self._hits = [
                hit for hit in self._hits if not link.start <= sentence.start + hit.start < link.end
            ]

    @cached_property
    def claims(self) -> list[Claim]:
        if not self._hits or self._prose.endswith("?") or holds(words.WAIVES, self._prose):
            return []
        return [self._claim(hit) for hit in self._hits if self._is_rule(hit)]

    def says_no_more(self) -> bool:
        """Whether nothing is left once its claims are taken out."""
        if len(self.claims) < len(self._hits) or self._other_words(self._rest):
            return False
        # Idle words can make a rule of their own, as in "Use TypeScript (strict mode)".
        label = sign("[:：]").search(self._prose)
        start = label.end() if label and self._hits else 0
        ends = [found.start() for found in sign(_RULE_END).finditer(self._prose, start)]
        for end in (*ends, len(self._prose)):
            has_claim = any(hit.start < end and start < hit.end for hit in self._hits)
            if not has_claim and self._other_words(self._rest[start:end], _EMPTY_WORDS):
                return False
            start = end
        return True

    @cached_property
    def _prose(self) -> str:
        return without_code(lowered(self._sentence.text))

    @cached_property
    def _rest(self) -> str:
        """The sentence with its hits blanked."""
        rest = lowered(self._sentence.text)
        for start, end in (part for hit in self._hits for part in hit.parts):
            rest = rest[:start] + " " * (end - start) + rest[end:]
        return rest

    @cached_property
    def _labels(self) -> list[str]:
        return audience.labels_above(self._sentence)

    @cached_property
    def _above(self) -> str:
        return lowered(" | ".join(self._labels[:2]))

    @cached_property
    def _is_under_style_label(self) -> bool:
        own = self._prose.partition(":")[0][:40]
        is_a_name = ":" in self._prose and self._other_words(own, _IDLE_WORDS | words.HEADING_WORDS)
        return holds(
            words.STYLE_LABEL,
            self._above if is_a_name or self._sentence.block.cells else f"{self._above} {own}",
        )

    @cached_property
    def _names_a_tool(self) -> bool:
        return audience.names_a_tool(f"{self._sentence.block.text[:400]} {self._above}")

    def _may_cite_rules(self) -> bool:
        text = f"{without_code(lowered(self._sentence.block.text[:600]))} {self._above}"
        return any(map(text.__contains__, words.RULE_CUES)) and not holds(words.SILENCING, text)

    def _is_rule(self, hit: Hit) -> bool:
        if hit.topic in _ALSO_FOR_TEXT and self._is_about_other_text(hit):
            return False
        if (
            hit.topic in (Topic.STRICT_TYPES, Topic.NAMED_RULE) and self._is_inventory()
        ) or self._is_in_passing(hit):
            return False
        others = self._other_words(self._around(hit, f"{_CLAUSE_END}|{words.ASIDE}", self._rest))
        if hit.vague:
            return (others <= 1 and self._has_company(hit)) or (others == 0 and self._is_under_style_label)
        is_order = self._is_under_style_label or self._sentence.mood in ("instruction", "ban")
        if is_order or self._names_a_tool or hit.rejected or hit.topic in CHOICES:
            return others <= (_MOST_IN_A_CLAUSE if is_order else 1)
        # Elsewhere a bare phrase such as "type hints" is more often a subject than a rule.
        return others <= 1 and self._other_words(self._rest) <= 2

    def _is_about_other_text(self, hit: Hit) -> bool:
        if holds(words.OTHER_TEXT, self._around(hit, "[;；]", self._rest)):
            return True
        nearest = map(lowered, (*self._labels[:1], self._sentence.block.section.title))
        return holds(words.COMMITS, lowered(" ".join(self._labels))) or any(map(_heads_other_text, nearest))

    def _is_inventory(self) -> bool:
        """Whether it lists what the project is built with, which is no rule."""
        own = lowered(self._sentence.block.bold)
        label = own if holds(words.RULES_LABEL, own) else f"{self._above} {own}"
        is_listed = holds(words.INVENTORY, label) or self._prose.count(" + ") > 1
        return is_listed and self._sentence.mood == "description"

    def _is_in_passing(self, hit: Hit) -> bool:
        """As in a long sentence on something else, or a list of subjects in brackets."""
        if self._names_a_tool:
            return False
        if self._other_words(self._rest) > _MOST_IN_A_SENTENCE and not self._is_under_style_label:
            return True
        is_bracketed = self._prose.rfind("(", 0, hit.start) > self._prose.rfind(")", 0, hit.start)
        is_alone = sum(other.topic is not Topic.NAMED_RULE for other in self._hits) == 1 and hit.value is True
        most = 0 if self._sentence.mood == "description" else _MOST_IN_A_CLAUSE
        return is_bracketed and is_alone and self._other_words(self._rest) > most

    def _has_company(self, hit: Hit) -> bool:
        others = (other for other in self._hits if other.topic not in (hit.topic, Topic.NAMED_RULE))
        return self._names_a_tool or any(not other.vague for other in others)

    def _claim(self, hit: Hit) -> Claim:
        sentence = self._sentence
        languages = audience.nearest_languages(self._contexts(hit))
        is_for_others_too = set(audience.languages_in(sentence.text)) - set(languages)
        return Claim(
            topic=hit.topic,
            value=hit.value,
            text=self._quotation(hit),
            line=sentence.block.line_at(sentence.start + hit.start),
            start=sentence.start + hit.start,
            languages=languages,
            places=audience.places(sentence, self._labels),
            plain=hit.topic in CHOICES
            and not is_for_others_too
            and self._is_flat(hit)
            and self._is_among_code_rules(),
        )

    def _contexts(self, hit: Hit) -> Iterator[str]:
        """The texts that may name a claim's language, nearest first."""
        sentence = self._sentence
        yield self._around(hit, _CLAUSE_END, sentence.text)
        yield self._around(hit, _SEGMENT_END, sentence.text)
        earlier = sentence.block.text[: sentence.start + hit.start][-400:]
        yield from reversed(sign(r"[;；\n]|\. ").split(earlier))
        yield from self._labels

    def _is_flat(self, hit: Hit) -> bool:
        """Whether nothing in its sentence or before it narrows it."""
        sentence = self._sentence
        if (
            sentence.block.quoted
            or sentence.mood == "example"
            or holds(f"{words.HEDGES}|~", without_code(self._rest))
        ):
            return False
        if hit.vague and hit.topic is Topic.LINE_LENGTH and not self._has_company(hit):
            return False
        earlier = lowered(sentence.block.text[: sentence.start])[-400:] + self._rest[: hit.start]
        later = self._rest[hit.end :]
        # Later items of a list may say anything, unless they go on with this one.
        own = sign(r"[,;，、；](?! ?(?:for|in|on|inside|within)\b)").split(later)[0]
        return not self._other_words(sign(r"\d[\d.]*\+?").sub("", earlier)) and not self._other_words(own)

    def _is_among_code_rules(self) -> bool:
        titles = [lowered(section.title) for section in self._sentence.block.section.lineage()]
        if any(map(_heads_other_text, titles)) or holds(
            f"{words.DOUBTFUL_LABEL}|{words.REJECTING_LABEL}", self._above
        ):
            return False
        nearest = self._labels[0] if self._labels else ""
        is_general = not self._other_words(lowered(nearest), _IDLE_WORDS | words.HEADING_WORDS)
        return is_general or bool(audience.languages_in(nearest))

    def _quotation(self, hit: Hit) -> str:
        """The claim's clause when that says nothing else; otherwise its own words."""
        text, is_named = self._sentence.text, hit.topic in (Topic.NAMED_RULE, Topic.BANNED_NAME)
        clause = self._around(hit, _CLAUSE_END, text).strip(" .。")
        is_shared = any(
            other.topic is not hit.topic and text[other.start : other.end] in clause for other in self._hits
        )
        if not (is_named or is_shared or self._other_words(self._around(hit, _CLAUSE_END, self._rest))):
            return clause
        own = f"`{hit.value}`" if is_named else " … ".join(_in_full(text, *part) for part in hit.parts)
        if hit.rejected and not is_shared and own in clause:
            return clause[: clause.index(own) + len(own)]
        return f"no {own}" if hit.rejected else own

    def _around(self, hit: Hit, boundary: str, text: str) -> str:
        """The stretch of `text` that holds the hit, up to the nearest boundaries outside inline code."""
        start = max((found.end() for found in sign(boundary).finditer(self._prose, 0, hit.start)), default=0)
        end = sign(boundary).search(self._prose, hit.end)
        return text[start : end.start() if end else None]

    def _other_words(self, text: str, idle: frozenset[str] = _IDLE_WORDS) -> int:
        companions = {word for hit in self._hits for word in words.COMPANIONS.get(hit.topic, "").split()}
        if "." in text or "rc" in text or "config" in text:
            text = sign(_CONFIG_FILE).sub(" ", text)
        count = sum(word not in idle and word not in companions for word in sign(_WORD).findall(text))
        if not reaches(text, "\u30a0", "\ud7af"):
            return count
        # Hiragana is grammar. About two of the other characters make a word.
        ideographs = sign(_IDEOGRAPH).findall(sign("|".join(words.CJK_FILLERS.split())).sub("", text))
        return count + (len(ideographs) + 1) // 2


def _heads_other_text(label: str) -> bool:
    return holds(words.OTHER_TEXT, label) and not holds(words.CODE, label)


def _in_full(text: str, start: int, end: int) -> str:
    """A stretch of the text, widened so that it cuts no word or inline code in two."""
    for whole in sign("`[^`]*`|[A-Za-z]+").finditer(text):
        if whole.start() < end and start < whole.end():
            start, end = min(start, whole.start()), max(end, whole.end())
    return text[start:end].strip()

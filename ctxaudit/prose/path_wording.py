"""Whether the words around a path present it as something that exists."""

import re
from bisect import bisect_right
from functools import cached_property
from itertools import pairwise

from ctxaudit.base.memo import fact
from ctxaudit.documents import Block, Document, Section
from ctxaudit.prose import path_words as terms
from ctxaudit.prose.paths import PathMention
from ctxaudit.prose.sentences import lead_in, sentences_of

# How far the text bears on a path: in characters, then in words.
_REACH = 400
_NEAR, _CLAUSE = 3, 10
_CODE = re.compile(r"`[^`]*`|(?<![\w./-])[\w.-]*+/[\w./-]*", re.ASCII)
_GLOSS = re.compile(r"\s*(?:$|[-–—:：|(（,/+])")
# Another project's name just before the path: "in shop-web", "Django's".
_OWNER = re.compile(r"(?:\b(?:in|from) \w+-[\w-]+|[\w`]['’]s) $")
_MARKS_OF_ABSENCE = ("❌", "✗", "🚫", "🚧", "~~", "(new", "(NEW")


class Wording:
    def __init__(self, document: Document, mention: PathMention) -> None:
        self._document, self._mention, self._block = document, mention, mention.block
        text, (start, end) = self._block.text, mention.span
        first, last = self._sentence_bounds()
        self._text_before = text[max(first, start - _REACH) : start]
        self._text_after, _, rest = text[end : min(last, end + _REACH)].partition("; ")
        self._sequel = rest or text[last : last + _REACH].partition(". ")[0]
        self._before, self._after = _words(self._text_before), _words(self._text_after)

    def _sentence_bounds(self) -> tuple[int, int]:
        """A table row and a heading are each read whole."""
        sentences = () if self._block.kind == "row" else sentences_of(self._document, self._block)
        if not (begun := bisect_right(sentences, self._mention.span[0], key=lambda one: one.start)):
            return 0, len(self._block.text)
        sentence = sentences[begun - 1]
        return sentence.start, sentence.start + len(sentence.text)

    @cached_property
    def _approach(self) -> list[str]:
        """The words before the path, or before the series of paths that it is in."""
        words = list(self._before)
        while words and words[-1] in terms.JOINERS:
            words.pop()
        return words

    @cached_property
    def _lead_ins(self) -> list[str]:
        """The last sentence of each text that announces this one, short of the heading."""
        texts: list[str] = []
        block: Block | None = self._block
        while block and block.kind in ("item", "row") and len(texts) < 4:
            if (text := lead_in(self._document, block)) != block.section.title:
                texts.append(text[-_REACH:].rpartition(". ")[2] + " §")
            block = block.parent
        return texts

    @cached_property
    def is_cited(self) -> bool:
        """After "see" or "defined in", what came earlier is about something else."""
        return self._mention.is_file and terms.CITING.occur_in([*self._approach[-2:], "§"])

    @cached_property
    def _clause(self) -> list[str]:
        """What leads up to the path in its own sentence."""
        return [] if self.is_cited else _main_clause(self._text_before + " §")

    @property
    def is_entry(self) -> bool:
        """Whether the path is what its list item, row or heading is about: "`src/a.py`: parser"."""
        is_listed = self._block.kind != "paragraph" and not self._before
        return is_listed and bool(_GLOSS.match(self._text_after))

    @property
    def points(self) -> bool:
        """Whether a word sends the reader to the path: "see", "in", "edit"."""
        following = [word for word in self._after[:1] if word >= terms.FIRST_CJK]
        return terms.POINTING.occur_in(self._approach[-1:] + following)

    @property
    def locates(self) -> bool:
        """Whether the path is given as the place of something, if only by a colon or by brackets."""
        before = self._text_before.rstrip()
        is_bracketed = before.endswith("(") and self._text_after.startswith(")")
        return is_bracketed or before.endswith((":", "：")) or self.points or self.is_entry

    @property
    def names_a_workflow(self) -> bool:
        return "workflow" in self._approach[-1:] + self._after[:1]

    def speaks_of_each(self, noun: str) -> bool:
        """Whether the section has the noun as a kind of thing, as in "one folder per driver"."""
        return noun in _kinds_in(self._document, self._block.section)

    @property
    def cites_a_site(self) -> bool:
        """Whether the block gives a web address, whose project may be the one that has the path."""
        return "://" in self._block.text or any("://" in link.target for link in self._block.links)

    @property
    def may_be_no_file(self) -> bool:
        """Whether the talk is of routes, branches or other names with slashes."""
        above = map(_words, (*self._lead_ins, self._block.section.title))
        return any(terms.NOT_FILES.occur_in(words) for words in ([*self._before, "§", *self._after], *above))

    @cached_property
    def explains_absence(self) -> bool:
        """Whether the text says that the path is gone, yet to be made, or somewhere else."""
        before = _words(self._text_before.rpartition("; ")[2])
        # In "templates for generated projects", the word is about something else.
        after = [word for last, word in pairwise(["§", *self._after]) if last != "for"]
        sequel = [] if "`" in self._sequel else _words(self._sequel)[:_CLAUSE]
        lead_ins = [_words(text) for text in self._lead_ins]
        said = (after, sequel) if self.is_cited else ([*before, "§", *after], sequel, *lead_ins)
        # What "exists in" a file says nothing against the file.
        is_holder = self._mention.is_file and terms.HOLDING.occur_in(self._approach[-2:])
        nearby = ([] if is_holder else self._approach[-_NEAR:], ["§", *after[:_NEAR]])
        source = self._document.lines[self._mention.line - 1]
        return (
            any(terms.UNSETTLED.occur_in(words) for words in said)
            or any(terms.UNSETTLED_NEARBY.occur_in(words) for words in nearby)
            or terms.MAKING.occur_in(self._clause)
            or any(_is_about_elsewhere(words) for words in (before + self._after_on_it(), *lead_ins))
            or bool(_OWNER.search(self._text_before[-60:]))
            or any(mark in source for mark in _MARKS_OF_ABSENCE)
        )

    def _after_on_it(self) -> list[str]:
        """What follows, short of the gloss that says what the file is for."""
        return ["§", *self._after[: _NEAR if self.is_entry else _CLAUSE]]

    @property
    def asserts_existence(self) -> bool:
        labels = [words for words in map(_words, self._lead_ins) if len(words) <= _NEAR + 1]
        is_set_aside = any(
            terms.PLANS.occur_in(words) or _is_about_elsewhere(words) for words in self._titles + labels
        )
        return not (self.explains_absence or self._is_supposed() or is_set_aside)

    def _is_supposed(self) -> bool:
        return (
            self._block.task
            or terms.EXAMPLE.occur_in([*self._before, "§"])
            or terms.SUPPOSING.occur_in(self._clause)
            or terms.HEDGES.occur_in(self._clause)
            or terms.AND_SO_ON.occur_in([word for word in self._after if word not in terms.JOINERS][:1])
            or terms.SUPPOSING_LAST.occur_in(self._after)
            or terms.DENYING.occur_in(self._approach[-1:])
            or terms.ALTERNATIVES.occur_in(self._approach[-1:] + self._after[:1])
            or (not self._mention.is_file and terms.ADDING.occur_in(self._before))
        )

    @cached_property
    def _titles(self) -> list[list[str]]:
        # A document's title is about all of it, and says nothing of one path.
        sections = (held for held in self._block.section.lineage() if held.parent or held.level > 1)
        return [_words(section.title) for section in sections]

    @property
    def is_introduced_with_doubt(self) -> bool:
        """Whether a heading or lead-in hints that everything under it may be absent."""
        lead_ins = [_words(text) for text in self._lead_ins]
        clauses = [] if self.is_cited else [_main_clause(text) for text in self._lead_ins[:1]]
        # An entry that is a sentence of its own does not continue the lead-in's last words.
        endings = [words[-_NEAR - 1 :] for words in lead_ins if len(self._before) <= _NEAR]
        steps = [] if self.points or self.is_cited else [*self._titles[:2], *lead_ins]
        return (
            any(map(terms.UNSETTLED_HEADINGS.occur_in, self._titles))
            or any(map(terms.EXAMPLE.occur_in, lead_ins))
            or any(map(terms.UNSETTLED_NEARBY.occur_in, endings))
            or any(terms.MAKING.occur_in(clause) or terms.SUPPOSING.occur_in(clause) for clause in clauses)
            or any(map(terms.ADDING.occur_in, steps))
        )


@fact
def _kinds_in(document: Document, section: Section) -> frozenset[str]:
    said = _words(document.source(section.line, section.own_end_line))
    return frozenset(word for last, word in pairwise(said) if last in terms.EACH)


def _is_about_elsewhere(words: list[str]) -> bool:
    """As in "upstream" or "in the handbook repo", and unlike "at the repo root"."""
    return terms.ELSEWHERE.occur_in(words) or any(
        word in terms.REPOSITORY and last not in terms.OWN and following not in terms.OF_OWN
        for last, word, following in zip(["the", *words], words, [*words[1:], ""], strict=False)
    )


def _main_clause(text: str) -> list[str]:
    """The last words of a text, without "If you change the schema," or the verb in "before writing"."""
    text = text.rpartition("; ")[2]
    opening, comma, rest = text.partition(", ")
    if comma and not terms.CIRCUMSTANCES.isdisjoint(_words(opening)[:1]) and _words(rest)[:1] != ["§"]:
        text = rest
    words = [
        word
        for last, word in pairwise(["", *_words(text)])
        if not (last in terms.CIRCUMSTANCES and word.endswith("ing"))
        and not (last == "§" and word in terms.JOINERS)
    ]
    return words[-_CLAUSE:]


def _words(text: str) -> list[str]:
    return terms.words_of(_CODE.sub(" § ", text))

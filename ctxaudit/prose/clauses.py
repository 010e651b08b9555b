"""The one splitter: a text as sentences, and a sentence as clauses."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from itertools import pairwise, takewhile
from typing import Generic, Literal, Self, TypeVar

from ctxaudit.prose.lexicons import ENGLISH, word_class
from ctxaudit.prose.tokens import Token, Tokenised, tags_of

Link = Literal["main", "and", "subordinate", "aside", "contrast", "example", "successor"]
"""How a clause hangs on its host: "and push", "if it fails", "(`x`)", "instead of `x`", "such as `x`", and
the second half of "renamed `x` to `y`"."""
_SENTENCE_ENDS = frozenset(".!?")
_MARKS = frozenset(";:—|→")


class SplitClause:
    """A clause as the splitter leaves it. `reading.Clause` adds its place in a document, and its meaning."""

    def __init__(self, link: Link, mark: str, host: Self | None, sentence: list[Self], cell: int) -> None:
        self.tokens: list[Token] = []
        """Without its asides, and without the punctuation at its ends."""
        self.ends: list[int] = []
        """Where each token ends in the text."""
        self.link = link
        self.mark = mark
        """The punctuation before it."""
        self.stop = ""
        """The punctuation after it."""
        self.host = host
        self.sentence = sentence
        """All the clauses of its sentence, in order."""
        self.cell = cell
        self._tags: frozenset[str] | None = None

    @property
    def tags(self) -> frozenset[str]:
        if self._tags is None:
            self._tags = tags_of(self.tokens)
        return self._tags

    @property
    def words(self) -> list[str]:
        return [token.word for token in self.tokens]

    @property
    def start(self) -> int:
        return min(end - token.size for token, end in zip(self.tokens, self.ends, strict=True))

    @property
    def end(self) -> int:
        return max(self.ends)

    @property
    def dependents(self) -> list[Self]:
        return [clause for clause in self.sentence if clause.host is self]

    def has(self, name: str) -> bool:
        """Whether one of its words, as it stands, is of this class of the English lexicon."""
        return not word_class(name).isdisjoint(self.words)


Kind = TypeVar("Kind", bound=SplitClause)
_LONGEST_SENTENCE = 40
"""After so many clauses a new sentence starts, which bounds the work on each."""


def split(text: Tokenised, kind: type[Kind]) -> list[Kind]:
    return _Splitter(text, kind).clauses


@cache
def _joints() -> frozenset[str]:
    classes = ("subordinator", "coordinator", "exemplifier", "auxiliary", "handover", "consent")
    return frozenset().union(_SENTENCE_ENDS, _MARKS, ",()", ("instead", "rather"), *map(word_class, classes))


def _opens_an_order(word: str) -> bool:
    return word in word_class("any_verb") or word in word_class("clause_opener")


def _awaits_its_host(clause: SplitClause) -> bool:
    """As "if it is here" does before its comma, and so "rather than there" after it."""
    if clause.link == "contrast" and clause.host:
        return clause.host.link == "subordinate" and clause.host.host is None
    return clause.link in ("subordinate", "contrast") and clause.host is None


class _Splitter(Generic[Kind]):
    def __init__(self, text: Tokenised, kind: type[Kind]) -> None:
        self._text = text
        self._kind: Callable[..., Kind] = kind
        self._words = words = [token.word for token in text.tokens] + ["."] * 4
        self._done = 3 if (words[0], words[2]) == ("<", ">") else 0  # A tag such as `<important>`.
        self._cell = 0
        self._outer: list[Kind] = []
        self.clauses: list[Kind] = []
        self._open: Kind = kind("main", "", None, [], 0)
        joints = _joints()
        for at in [at for at, word in enumerate(words[:-3]) if word in joints]:
            if at >= self._done:
                self._at_joint(at, words[at])

    def _at_joint(self, at: int, word: str) -> None:
        # The stop of "Inc.," ends no sentence. A translation may supply a comma after one that does.
        if word == "." and self._words[at + 1] == "," and self._text.language == ENGLISH:
            self._fill(at)
            self._done = at + 1
        elif word in _SENTENCE_ENDS or (word in _MARKS and not (self._outer and word != "|")):
            self._fill(at, word)
            self._outer.clear()
            self._cell += word == "|"
            self._open = self._kind("main", word, None, self._open.sentence, self._cell)
            if word in _SENTENCE_ENDS:
                self._open.sentence = []
        elif word == "(" or word in _MARKS:
            self._fill(at, word)
            if word == "(":
                self._outer.append(self._open)
            self._begin("aside", word, self._outer[-1] if self._outer[-1].tokens else None)
        elif word == ")":
            self._fill(at, word)
            self._open = self._outer.pop() if self._outer else self._open
        elif word == ",":
            self._at_comma(at)
        elif word in word_class("auxiliary"):
            self._resume_at_verb(at)
        elif word in word_class("consent"):
            self._resume_after_consent(at + 1)
        elif link := self._link_at(at):
            stressing = ("only", "even", "just") if word == "because" else ("only", "even")
            start = at - (at > self._done and self._words[at - 1] in stressing)
            self._fill(start)
            self._begin(link, self._open.mark if not self._open.tokens else "")

    def _link_at(self, at: int) -> Link | None:
        """The kind of clause that a word opens, if it opens one."""
        word, following = self._words[at : at + 2]
        if (word, following) in (("instead", "of"), ("rather", "than")):
            return "contrast"
        if word in word_class("exemplifier"):
            return "example"
        if word in word_class("subordinator"):
            return "subordinate" if word != "which" or self._words[at - 1] in ",(" else None
        if word in word_class("handover"):
            said = [*self._open.words, *self._words[self._done : at]]
            is_replaced = not word_class("replaced").isdisjoint(said) and self._open.link != "successor"
            doers = word_class("person") | word_class("agent")
            is_a_doer = not doers.isdisjoint(self._words[at + 1 : at + 3])
            return "successor" if is_replaced and not is_a_doer else None
        if word not in word_class("coordinator"):
            return None
        if word == "or" and self._words[at - 2] in ("not", "never") and not self._has_object(at):
            return None  # In "do not wait or ask", the negation holds for both.
        if word in ("but", "so") or (following in word_class("clause_opener") and following != "no"):
            return "contrast" if following == "not" else "main"
        if following in word_class("modal") and self._words[at + 2] in word_class("negation"):
            said = [*self._open.words, *self._words[self._done : at]]
            if said[:1] == ["you"]:
                return "main"  # "You do not need it and may not read it" is two verdicts.
        return "and" if self._is_verb(at + 1) and self._has_object(at) else None

    def _at_comma(self, at: int) -> None:
        following = self._words[at + 1]
        opened = self._open
        link: Link | None = None
        said = [*opened.words, *self._words[self._done : at + 1]]
        opening = [word for word in said[:7] if word != "ever"][:5]
        if any(word in ("not", "never", "nobody") and then == "," for word, then in pairwise(opening)):
            return  # "Do not, for any reason, push" is one clause.
        if following == "not":
            link = "main" if self._text.language != ENGLISH and self._is_verb(at + 2) else "contrast"
        elif opened.link == "example" and said[-2:] == ["e.g.", ","]:
            return
        elif _awaits_its_host(opened):
            is_series = not word_class("coordinator").isdisjoint(self._words[at + 1 : at + 3])
            is_series |= self._lists_gerunds(said, at + 1)
            link = None if is_series and not self._is_verb(at + 1) else "main"
        elif following in word_class("clause_opener"):
            link = "main"
        elif self._is_verb(at + 1) and self._has_object(at):
            is_narration = len(said) > 3 and said[0] not in word_class("order_opener")
            is_narration &= word_class("auxiliary").isdisjoint(said)
            link = "and" if is_narration or self._series_goes_on(at + 2) else "main"
        if link or self._link_at(at + 1):
            self._fill(at, ",")
        if link:
            self._begin(link, ",")

    def _lists_gerunds(self, said: Sequence[str], start: int) -> bool:
        """As "before pushing, tagging a release, or deploying" does."""
        ahead = list(takewhile(lambda word: word not in _SENTENCE_ENDS, self._words[start : start + 20]))
        last = [following for word, following in pairwise(ahead) if word in ("and", "or")][:1]
        return bool(last) and all(word.endswith("ing") for word in (*said[1:2], *ahead[:1], *last))

    def _resume_at_verb(self, at: int) -> None:
        """In "pushing without approval is forbidden", the verb belongs to the clause that was left."""
        host = self._open.host
        if host and not self._outer and not host.has("auxiliary") and not _opens_an_order(host.words[0]):
            said = [*self._open.words, *self._words[self._done : at]]
            if said and (said[0] in word_class("preposition") or self._open.link == "example"):
                self._fill(at)
                self._open = host

    def _resume_after_consent(self, at: int) -> None:
        """Other languages may put it in the middle, or first: "never without approval push"."""
        opened = self._open
        at += self._words[at] in (*word_class("person"), "explicit")
        is_inside = opened.link == "subordinate" and self._words[at] not in _joints()
        if is_inside and self._text.language != ENGLISH and self._words[at] not in word_class("preposition"):
            self._fill(at)
            if opened.host:
                self._open = opened.host
            else:
                self._begin("main", ",")

    def _is_verb(self, at: int) -> bool:
        word, following = self._words[at : at + 2]
        return word in word_class("verb") or (
            word in word_class("noun_or_verb") and following in word_class("object_opener")
        )

    def _has_object(self, at: int) -> bool:
        """Whether the words before are more than a verb that shares its object: "read or edit `x`"."""
        at -= self._words[at - 1] == "," or self._words[at - 1 : at + 1] == ["to", "or"]
        before, last = self._words[at - 2], self._words[at - 1]
        return last not in word_class("any_verb") or before in word_class("determiner")

    def _series_goes_on(self, start: int) -> bool:
        for at in range(start, min(start + _LONGEST_SENTENCE, len(self._words) - 3)):
            word, following = self._words[at : at + 2]
            if word in _SENTENCE_ENDS or word in _MARKS:
                break
            is_last = word == "or" and self._words[at - 1] == ","  # Its verb may be in no class.
            if is_last or (word in ("and", "or", "nor") and following in word_class("any_verb")):
                return True
        return False

    def _fill(self, end: int, stop: str = "") -> None:
        """Give the open clause the tokens up to here, and pass over the punctuation that stops it."""
        clause = self._open
        if self._done < min(end, len(self._text.tokens)):
            if not clause.tokens:
                self._join_sentence(clause)
            clause.tokens += self._text.tokens[self._done : end]
            clause.ends += self._text.ends[self._done : end]
        if stop and clause.sentence and end < len(self._text.tokens):
            (clause if clause.tokens else clause.sentence[-1]).stop = stop
        self._done = max(self._done, end + bool(stop))

    def _join_sentence(self, clause: Kind) -> None:
        if len(clause.sentence) > _LONGEST_SENTENCE:
            clause.sentence, clause.host = [], None
        if clause.link == "main" and clause.mark == ",":
            # Those that came first, as in "If it fails, run `x`", have waited for their host.
            for earlier in reversed(clause.sentence):
                if earlier.link == "main":
                    break
                earlier.host = earlier.host or clause
        clause.sentence.append(clause)
        self.clauses.append(clause)

    def _begin(self, link: Link, mark: str, host: Kind | None = None) -> None:
        opened = self._open
        if link == "main" and self._outer:
            link, host = "example" if opened.link == "example" else "aside", self._outer[-1]
            host = host if host.tokens else None
        elif link not in ("main", "aside"):
            host = opened if opened.tokens else opened.host
            # "Unless asked" holds for a whole series of verbs, and "only if asked" for the last.
            shared = () if self._words[self._done] == "only" else ("and",)
            while host and host.host and (host.link in shared or host.link == link == "subordinate"):
                host = host.host
        self._open = self._kind(link, mark, host, opened.sentence, self._cell)


def sentences_in(clauses: Sequence[Kind]) -> list[list[Kind]]:
    return [clause.sentence for clause in clauses if clause is clause.sentence[0]]

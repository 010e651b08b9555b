"""The one tokeniser. Other languages come out as English words, as far as their lexicon knows them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import accumulate, groupby
from operator import attrgetter
from typing import NamedTuple

from ctxaudit.prose import lexicons
from ctxaudit.prose.lexicons import ENGLISH, Lexicon, lexicon, word_class

CODE = "<code>"
NUMBER = "<number>"
_SIGNS = r"\-,.;:!?()|/&+=<>%`~@$—–→⇒≤≥（），、。；：！？・❌🚫⛔✗✘❎🙅✅✔✓"
# Each match is a token with the spaces and ornaments before it, so that lengths add up to positions.
_PIECE = re.compile(
    rf"""[^\w{_SIGNS}]*+(?:
      [A-Za-z]++(?![\w.'’/])
    | `[^`]*+`
    | (?i:e\.g|i\.e|vs|etc|z\.\ ?b|p\.\ ?ej?x?)\.
    | https?://[!-~]*[A-Za-z0-9/]
    | v?[0-9]++(?:\.[0-9x]++)*+(?![A-Za-z_/])
    | --[A-Za-z][A-Za-z0-9-]*+
    | (?<![A-Za-z0-9./])(?:[.~$@]{{1,2}}/?|/)[A-Za-z_][A-Za-z0-9_*-]*+(?:[./]++[A-Za-z0-9_*-]++)*+/?
    | (?<![A-Za-z0-9]/)(?:[A-Za-z0-9]++/){{0,9}}[A-Za-z0-9]++
      (?:[._][A-Za-z0-9_*]++|/(?![\w`]))(?:[./-]++[A-Za-z0-9_*]++)*+/?
    | [0-9A-Za-zÀ-ɏ]++(?:['’](?:t|s|re|ll|ve|d|m|ts)\b)?
    | [^\W0-9A-Za-z]++(?:\ [^\W0-9A-Za-z]++)*+
    | (?<=\s)--?(?=\s) | [-=]> | [<>]= | \.(?=[)"”*]*+(?:\s|\Z)) | [^.] | \.++ | \Z)""",
    re.VERBOSE,
)
_ORNAMENTS = re.compile(rf"[^\w{_SIGNS}]*")
_PLAIN_SIGNS = str.maketrans("’（），、・。；：！？–⇒", "'(),,,.;:!?—→")
_NUMBER = re.compile(r"v?[0-9]+(?:\.[0-9x]+)*")
_SHORT_SYLLABLE = re.compile("[^aeiou]*[aeiou][^aeiouwxy]?")
_WORD, _TAGS = attrgetter("word"), attrgetter("tags")
_CHARACTERS_PER_WORD = 2


@dataclass(frozen=True, slots=True, eq=False)
class Token:
    word: str
    """In lower case, and in English if the lexicon has it. Code is `<code>`."""
    text: str
    """As written. Code is without its backticks."""
    tags: frozenset[str]
    """All that a pattern may call it: its word, its base form, and kinds such as `<number>`."""
    size: int
    """How many characters it takes in the text."""

    @property
    def is_code(self) -> bool:
        """Inline code, or a bare path, flag, address or identifier."""
        return self.word == CODE


class Tokenised(NamedTuple):
    tokens: Sequence[Token]
    ends: Sequence[int]
    """Where each token ends in the text."""
    language: str


def tokenise(text: str, language: str = ENGLISH) -> Tokenised:
    """`language` is taken where the text itself does not show one."""
    pieces = _PIECE.findall(text)
    tokens, ends = list(map(_token, pieces)), list(accumulate(map(len, pieces)))
    while tokens and not tokens[-1].word:
        del tokens[-1], ends[-1]
    words = set(map(_WORD, tokens))
    script = "" if text.isascii() else lexicons.script_language("".join(words))
    if script:
        language = language if (script, language) == ("zh", "ja") else script
    elif language != ENGLISH or not words.isdisjoint(lexicons.foreign_telltales()):
        language = lexicons.latin_language(words, ENGLISH if language in ("zh", "ja", "ko") else language)
    placed: Iterator[tuple[Token, int]] = zip(tokens, ends, strict=True)
    if language != ENGLISH:
        placed = _in_english(list(_segmented(placed, lexicon(language)) if script else placed), language)
    elif words.isdisjoint(lexicon(ENGLISH).openers) and "" not in words:
        return Tokenised(tokens, ends, language)
    kept = list(_in_english([pair for pair in placed if pair[0].word], ENGLISH))
    return Tokenised([token for token, _ in kept], [end for _, end in kept], language)


def tags_of(tokens: Sequence[Token]) -> frozenset[str]:
    return frozenset().union(*map(_TAGS, tokens))


def words_in(text: str) -> list[str]:
    """In lower case and not translated, without punctuation. Code is parted at its spaces."""
    said = (token.text for token in map(_token, _PIECE.findall(text)) if _is_a_word(token))
    return " ".join(said).lower().split()


def word_count(text: str) -> int:
    """Scripts that leave out spaces are counted by their characters."""
    words = words_in(text)
    unspaced = [] if text.isascii() else [word for word in words if "\u0e00" <= word[0] < "\uac00"]
    return len(words) - len(unspaced) + sum(map(len, unspaced)) // _CHARACTERS_PER_WORD


def _is_a_word(token: Token) -> bool:
    return token.word[:1].isalnum() or token.is_code


@lru_cache(maxsize=1 << 16)
def _token(piece: str) -> Token:
    ornaments = _ORNAMENTS.match(piece)
    text = piece[ornaments.end() if ornaments else 0 :]
    word = text.lower().translate(_PLAIN_SIGNS)
    if word in ("-", "`", "@", "$", "~") or word.startswith("..."):
        # A hyphen only parts words, but one between spaces is a dash.
        word = "—" if word == "-" and piece[:1].isspace() else ""
    elif _NUMBER.fullmatch(word):
        return Token(word, text, frozenset((word, NUMBER)), len(text))
    elif len(word.strip("-")) > 1 and word[-1] != "." and (word[:2] == "--" or {*word} & {*"`./_$@"}):
        return Token(CODE, text.strip("`"), frozenset((CODE, f"`{word.strip('`')}`")), len(text))
    return Token(word, text, _tags(word), len(text))


@lru_cache(maxsize=1 << 16)
def _tags(word: str) -> frozenset[str]:
    """With every base form that it may have. Those that are no words match no pattern, so do no harm."""
    found = {word, f"={word}", *_irregular_forms().get(word, ())}
    if word.endswith("'s"):
        found |= {word[:-2], "<possessive>"}
    elif word.endswith(("ed", "ing")) and len(word) > 3 and word not in word_class("uninflected"):
        stem = word.removesuffix("ed").removesuffix("ing")
        found |= {f"{stem}e", "<ed>" if word.endswith("ed") else "<ing>"}
        if stem[-1:] == stem[-2:-1]:
            found.add(stem[:-1])
        if not _SHORT_SYLLABLE.fullmatch(stem):  # "Noted" is no form of "not".
            found.add(f"{stem[:-1]}y" if stem.endswith("i") else stem)
    elif (
        word.endswith("s")
        and len(word) > 2
        and word[-2] not in "su"
        and word not in word_class("uninflected")
    ):
        found |= {word[:-1], "<s>"}
        if word.endswith(("ies", "ses", "xes", "ches", "shes")):
            found.add(f"{word[:-3]}y" if word.endswith("ies") else word[:-2])
    elif word.endswith("ly"):
        found.add("<ly>")
    return frozenset(found)


@cache
def _irregular_forms() -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for tag, forms in lexicons.data_file("lexicon", ENGLISH)["forms"].items():
        for form in forms.split():
            found.setdefault(form, []).append(tag)
    return found


def _segmented(placed: Iterator[tuple[Token, int]], known: Lexicon) -> Iterator[tuple[Token, int]]:
    """Chinese, Japanese or Korean, cut into the longest entries of the lexicon and what lies between."""
    for token, end in placed:
        run = token.word
        if run < "\u3040" or token.is_code:
            yield token, end
            continue
        at = unknown = 0
        while at < len(run):
            entry = _entry_at(run, at, known)
            size = len(entry.removesuffix("$"))
            if entry and unknown < at:
                yield _token(run[unknown:at]), end - len(run) + at
            at += size or 1
            if entry:
                yield Token(entry, run[at - size : at], frozenset(), size), end - len(run) + at
                unknown = at
        if unknown < at:
            yield _token(run[unknown:]), end


def _entry_at(run: str, at: int, known: Lexicon) -> str:
    """An entry that ends in `$` counts only at the end of a word."""
    for size in known.sizes.get(run[at], ()):
        entry = run[at : at + size]
        if run[at + size : at + size + 1] in ("", " ") and f"{entry}$" in known.meanings:
            return f"{entry}$"
        if entry in known.meanings:
            return entry
    return ""


def _in_english(placed: list[tuple[Token, int]], language: str) -> Iterator[tuple[Token, int]]:
    known = lexicon(language)
    translated = _translated([pair for pair in placed if pair[0].word], known, language == ENGLISH)
    if not known.is_verb_final and not known.negates_after_verb:
        yield from translated
        return
    for is_stop, run in groupby(translated, lambda pair: pair[0].word in word_class("stop")):
        reorder = _verb_first if known.is_verb_final else _negation_first
        yield from (list if is_stop else reorder)(list(run))


def _translated(
    placed: list[tuple[Token, int]], known: Lexicon, is_english: bool
) -> Iterator[tuple[Token, int]]:
    """With each phrase of the lexicon replaced by its meaning, the longest first."""
    words = [token.word for token, _ in placed]
    done = 0
    for at, (token, end) in enumerate(placed):
        if at < done:
            continue
        longest = known.longest_phrase if token.word in known.openers else int(not is_english)
        for done in range(min(at + longest, len(words)), at, -1):
            if (meaning := known.meaning(" ".join(words[at:done]))) is not None:
                last = placed[done - 1][1]
                yield from (
                    (Token(word, token.text, _tags(word), last - end + token.size), last) for word in meaning
                )
                break
        else:
            yield token, end


def _verb_first(placed: list[tuple[Token, int]]) -> list[tuple[Token, int]]:
    """From "main to push not" to "not push to main". A word marked `^` goes before its phrase."""
    ordered: list[tuple[Token, int]] = []
    phrase: list[tuple[Token, int]] = []
    for is_particle, run in groupby(placed, lambda pair: pair[0].word[0] == "^"):
        if not is_particle:
            phrase = list(run)
            continue
        for _, particle in groupby(run, lambda pair: pair[1]):
            said = [(Token(t.word[1:], t.text, _tags(t.word[1:]), t.size), end) for t, end in particle]
            ordered[:0] = [pair for pair in said if pair[0].word] + phrase
            phrase = []
    return phrase + ordered


def _negation_first(placed: list[tuple[Token, int]]) -> list[tuple[Token, int]]:
    """From "push to main never" to "never push to main"."""
    start = 0
    for at, (token, _) in enumerate(placed):
        if token.word == ",":
            start = at + 1
        elif token.word in ("not", "never"):
            before = {each.word for each, _ in placed[start:at]}
            if before.isdisjoint(word_class("auxiliary")) and before.isdisjoint(word_class("subordinator")):
                placed.insert(start, placed.pop(at))
    return placed

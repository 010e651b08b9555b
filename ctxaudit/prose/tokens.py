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
PATH = "<path>"
NUMBER = "<number>"
_SIGNS = r"\-,.;:!?()|/&+=<>%`~@$—–→⇒≤≥（），、。；：！？・❌🚫⛔✗✘❎🙅✅✔✓"
# Each match is a token with the spaces and ornaments before it, so that lengths add up to positions.
_PIECE = re.compile(
    rf"""(?:(?<=\w)-(?=\w)|[^\w{_SIGNS}]*+)(?:
      [A-Za-z]++(?![\w.'’/]|://)
    | `[^`]*+`
    | (?i:e\.g|i\.e|vs|etc|z\.\ ?b|p\.\ ?ej?x?)\.
    | https?://[!-~]*[A-Za-z0-9/]
    | v?[0-9]++(?:\.[0-9x]++)*+(?![A-Za-z_/])
    | --[A-Za-z][A-Za-z0-9-]*+ | (?<=\s)-[A-Za-z]{{1,3}}\b
    | (?<![A-Za-z0-9./])(?:[.~$@]{{1,2}}/?|/)[A-Za-z_][A-Za-z0-9_*-]*+(?:[./]++[A-Za-z0-9_*-]++)*+/?
    | (?<![A-Za-z0-9]/)(?:[A-Za-z0-9]++/){{0,9}}[A-Za-z0-9]++
      (?:[._][A-Za-z0-9_*]++|/(?![\w`]))(?:[./-]++[A-Za-z0-9_*]++)*+/?
    | [0-9A-Za-zÀ-ɏ]++(?:['’](?:t|s|re|ll|ve|d|m|ts)\b)?
    | [^\W0-9A-Za-z]++(?:(?<![\0-\u052f])\ [^\W0-9A-Za-z]++)*+
    | (?<=\s)--?(?=\s) | [-=]> | [<>]= | \.(?=[)"”*]*+(?:\s|\Z)) | [^.] | \.++ | \Z)""",
    re.VERBOSE,
)
_ORNAMENTS = re.compile(rf"-(?=\w)|[^\w{_SIGNS}]*")
_PLAIN_SIGNS = str.maketrans("’（），、・。；：！？–⇒", "'(),,,.;:!?—→")
_NUMBER = re.compile(r"v?[0-9]+(?:\.[0-9x]+)*")
_PATH = re.compile(r"(?=.*[./])(?!-)[\w.~/*-]+")
_CODE = re.compile(r"--?[a-z]|(?=.*[`./_$@]).+[^.]$", re.DOTALL)
_NAME = re.compile("[a-z0-9]+")
_FIRST_NAME = re.compile(r"[a-z_][\w.-]*")
_RAW = bytes(
    byte if byte > 127 or chr(byte).isalnum() or byte == ord("'") else 32 for byte in range(256)
).lower()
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

    def is_a(self, name: str) -> bool:
        """Whether it is a form of a word in this class of the English lexicon."""
        return not word_class(name).isdisjoint(self.tags)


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
    elif lexicon(ENGLISH).keywords.keys().isdisjoint(words) and "" not in words:
        return Tokenised(tokens, ends, language)
    kept = list(_in_english([pair for pair in placed if pair[0].word], ENGLISH))
    return Tokenised([token for token, _ in kept], [end for _, end in kept], language)


def tags_of(tokens: Sequence[Token]) -> frozenset[str]:
    return frozenset().union(*map(_TAGS, tokens))


def raw_words(text: str) -> list[bytes]:
    """A rough and quick cut, good only for `possible_tags`."""
    return text.encode("utf-8", "replace").translate(_RAW).split()


@lru_cache(maxsize=1 << 16)
def possible_tags(raw_word: bytes) -> frozenset[str] | None:
    """Those that a text with this word may have because of it. None if the word shows another language."""
    text = raw_word.decode()
    tokens = [_token(piece) for piece in ((text,) if raw_word.isalpha() else _PIECE.findall(text))]
    words = [token.word for token in tokens]
    if lexicons.script_language(text) or not lexicons.foreign_telltales().isdisjoint(words):
        return None
    implied = (_tags(meant) for word in words for meant in lexicon(ENGLISH).keywords.get(word, ()))
    return tags_of(tokens).union(*implied, _NAME.findall(text))


def trace_of(tag: str) -> str:
    """What `possible_tags` shows of a tag. Empty where it shows nothing, as of punctuation and `<code>`."""
    if tag[0] == "`":
        return max(_NAME.findall(tag), key=len, default="")
    return "" if tag in ("or", "and", "→", "—") or (tag.isascii() and not tag[-1].isalnum()) else tag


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
    elif _CODE.match(word):
        code = text.strip("`")
        return Token(CODE, code, _code_tags(code.lower()), len(text))
    return Token(word, text, _tags(word), len(text))


def _code_tags(code: str) -> frozenset[str]:
    """Its text, its first name, and any sign that it opens with: `.log(x)`, `log…` and `.…`."""
    beginnings = [*_FIRST_NAME.findall(code)[:1], *(char for char in code[:1] if not char.isalnum())]
    return frozenset(
        (CODE, f"`{code}`", PATH if _PATH.fullmatch(code) else CODE, *(f"`{each}…`" for each in beginnings))
    )


@lru_cache(maxsize=1 << 16)
def _tags(word: str) -> frozenset[str]:
    """With every base form that it may have. Those that are no words match no pattern, so do no harm."""
    found = {word, f"={word}", "<comma>" if word == "," else word, *_irregular_forms().get(word, ())}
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
    elif word.endswith("ly") and word not in word_class("uninflected"):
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
            if entry:
                yield from _unknown(run[unknown:at], end - len(run) + at)
            at += size or 1
            if entry:
                yield Token(entry, run[at - size : at], frozenset(), size), end - len(run) + at
                unknown = at
        yield from _unknown(run[unknown:], end)


def _unknown(text: str, end: int) -> Iterator[tuple[Token, int]]:
    """Hiragana alone, or one syllable of Hangul, is what is left of an ending."""
    word = text.strip()
    if word and max(word) > "ゟ" and not (len(word) == 1 and word >= "가"):
        yield _token(word), end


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
    if not known.order:
        yield from translated
        return
    for is_stop, run in groupby(translated, lambda pair: pair[0].word in word_class("stop")):
        yield from (list if is_stop else _REORDERINGS[known.order])(list(run))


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
            said = [(_reworded(token, token.word[1:]), end) for token, end in particle if token.word[1:]]
            ordered[:0] = said + phrase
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
            if (
                "do" not in before
                and before.isdisjoint(word_class("auxiliary"))
                and before.isdisjoint(word_class("subordinator"))
            ):
                placed.insert(start, placed.pop(at))
    return placed


def _conjunction_first(placed: list[tuple[Token, int]]) -> list[tuple[Token, int]]:
    """From "push ^before ask" to "before push, ask"."""
    ordered: list[tuple[Token, int]] = []
    start = 0
    for token, end in placed:
        if token.word[0] == "^":
            ordered.insert(start, (_reworded(token, token.word[1:]), end))
        is_a_break = token.word[0] in "^,"
        ordered.append((_reworded(token, ",") if is_a_break else token, end))
        start = len(ordered) if is_a_break else start
    return ordered


def _reworded(token: Token, word: str) -> Token:
    return Token(word, token.text, _tags(word), token.size)


_REORDERINGS = {
    "verb last": _verb_first,
    "negation after verb": _negation_first,
    "conjunction last": _conjunction_first,
}

"""The one tokeniser. Other languages come out as English words, as far as their lexicon knows them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import accumulate
from operator import attrgetter
from typing import NamedTuple

from ctxaudit.prose import lexicons, translation
from ctxaudit.prose.lexicons import ENGLISH, lexicon, word_class

CODE = "<code>"
PATH = "<path>"
NUMBER = "<number>"
_SIGNS = r"\-,.;:!?()|/&+=<>%`~@$—–→⇒≤≥（），、。；：！？・❌🚫⛔✗✘❎🙅✅✔✓"
# Each match is a token with the spaces and ornaments before it, so that lengths add up to positions.
_PIECE = re.compile(
    rf"""(?:(?<=\w)-(?=\w)|[^\w{_SIGNS}]*+)(?:
      [A-Za-z]++(?![\w.'’/-]|://)
    | `[^`]*+`
    | (?i:e\.g|i\.e|vs|etc|z\.\ ?b|p\.\ ?ej?x?)\.
    | https?://[!-~]*[A-Za-z0-9/]
    | v?[0-9]++(?:\.[0-9x]++)*+(?![A-Za-z_/])
    | --[A-Za-z][A-Za-z0-9-]*+ | (?<=\s)-[A-Za-z]{{1,3}}\b
    | (?<![A-Za-z0-9./])(?:[.~$@]{{1,2}}/?|/)\.?[A-Za-z_][A-Za-z0-9_*-]*+(?:[./]++[A-Za-z0-9_*-]++)*+/?
    | (?<![A-Za-z0-9]/)[A-Za-z0-9][A-Za-z0-9/-]{{0,99}}+(?<!/)
      [._][A-Za-z0-9_*]++(?:[./-]++[A-Za-z0-9_*]++)*+/?
    | (?<![A-Za-z0-9]/)[A-Za-z0-9][A-Za-z0-9/-]{{0,99}}+(?<=/)(?!`)(?:[._*][A-Za-z0-9_*./-]*[A-Za-z0-9_*/])?
    | [0-9A-Za-zÀ-ɏ]++(?:['’](?i:t|s|re|ll|ve|d|m|ts)\b)?
    | [^\W0-9A-Za-z]++(?:(?<![\0-\u052f])\ [^\W0-9A-Za-z]++)*+
    | (?<=\s)--?(?=\s) | [-=]> | [<>]= | \.(?=[)"”*]*+(?:\s|\Z)) | [^.] | \.++ | \Z)""",
    re.VERBOSE,
)
_ORNAMENTS = re.compile(rf"-(?=\w)|[^\w{_SIGNS}]*")
_PLAIN_SIGNS = str.maketrans("’（），、・。；：！？–⇒", "'(),,,.;:!?—→")
_NUMBER = re.compile(r"v?[0-9]+(?:\.[0-9x]+)*")
_PATH = re.compile(r"(?=.*[./])(?!-)[\w.~/*-]+")
_CODE = re.compile(r"--?[a-z]|(?=.*[`./_$@]).+[^.]$", re.DOTALL)
_FIRST_NAME = re.compile(r"[a-z_][\w.-]*")
_RAW = bytes(
    byte if byte > 127 or chr(byte).isalnum() or byte == ord("'") else 32 for byte in range(256)
).lower()
_SHORT_SYLLABLE = re.compile("[^aeiou]*[aeiou][^aeiouwxy]?")
_WORD = attrgetter("word")
TAGS_OF = attrgetter("tags")
_CHARACTERS_PER_WORD = 2
_LOOSE_SIGNS = ",;():."
# A stop or a colon is loose only after a word too long to be "e.g" or "vs".
_LOOSE_SIGN = re.compile(rf"[{_LOOSE_SIGNS}](?:(?<![:.])|(?<=\w{{4}}.)(?!\S))")
_BEFORE_A_LABEL = re.compile(r"\n(?<=[`)]\n)(?=[A-Z][A-Za-z &/-]{1,30}: )")
_BEFORE_A_VERDICT = re.compile(r"\n(?<!:\n)(?=[❌🚫⛔✗✘❎🙅✅✔✓⚠])")
Tags = frozenset[str]


@dataclass(slots=True, eq=False)
class Token:
    """Shared among all the places where it is written alike."""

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
    pieces = _PIECE.findall(_with_stops(text) if "\n" in text else text)
    tokens, ends = list(map(_token, pieces)), list(accumulate(map(len, pieces)))
    while tokens and not tokens[-1].word:
        del tokens[-1], ends[-1]
    words = set(map(_WORD, tokens))
    script = "" if text.isascii() else lexicons.script_language("".join(words))
    if script:
        language = language if (script, language) == ("zh", "ja") else script
    elif language != ENGLISH or lexicons.shows_another_language(words):
        language = lexicons.latin_language(words, ENGLISH if language in ("zh", "ja", "ko") else language)
    if "" in words:
        ends = [end for token, end in zip(tokens, ends, strict=True) if token.word]
        tokens = [token for token in tokens if token.word]
    if language != ENGLISH:
        tokens, ends = _translated(
            *(_segmented(tokens, ends, language) if script else (tokens, ends)), language
        )
    if language != ENGLISH or not lexicon(ENGLISH).keywords.keys().isdisjoint(words):
        tokens, ends = _translated(tokens, ends, ENGLISH)
    return Tokenised(tokens, ends, language)


def _with_stops(text: str) -> str:
    """Each in place of a line's end, so that positions stay. This full stop needs no space after it."""
    return _unstopped_line().sub(";", _BEFORE_A_LABEL.sub("。", _BEFORE_A_VERDICT.sub("。", text)))


@cache
def _unstopped_line() -> re.Pattern[str]:
    """The end of a line that has no full stop, though the next one opens with a capital "Never"."""
    return re.compile(rf"\n(?<=[\w`\])>]\n)(?=[A-Z])(?=(?i:{'|'.join(word_class('line_opener'))})\b)")


def _segmented(tokens: list[Token], ends: list[int], language: str) -> tuple[list[Token], list[int]]:
    cut: list[tuple[Token, int]] = []
    for token, end in zip(tokens, ends, strict=True):
        if token.word < "\u3040":
            cut.append((token, end))
            continue
        for word, start, stop in translation.segments(token.word, lexicon(language)):
            cut.append(
                (Token(word, token.text[start:stop], _tags(word), stop - start), end - token.size + stop)
            )
    return [token for token, _ in cut], [end for _, end in cut]


def _translated(tokens: list[Token], ends: list[int], language: str) -> tuple[list[Token], list[int]]:
    known = lexicon(language)
    for at, stop, entry in reversed([*translation.entries_in([*map(_WORD, tokens)], known)]):
        text, size = tokens[at].text, max(ends[at:stop]) - ends[at] + tokens[at].size
        meaning, senses = known.meanings[entry], known.other_senses.get(entry)
        # What one rule file takes a word for must not hide it from the others.
        more = tokens[at].tags.union(*map(_tags, senses)) if senses and len(meaning) == 1 else frozenset()
        tokens[at:stop] = [Token(word, text, _tags(word) | more, size) for word in meaning]
        ends[at:stop] = [max(ends[at:stop])] * len(meaning)
    if not known.order:
        return tokens, ends
    placed = translation.in_english_order([*map(_WORD, tokens)], known)
    return [_reworded(tokens[at], word) for at, word in placed], [ends[at] for at, _ in placed]


def _reworded(token: Token, word: str) -> Token:
    return token if word == token.word else Token(word, token.text, _tags(word), token.size)


def tags_of(tokens: Sequence[Token]) -> frozenset[str]:
    return frozenset().union(*map(TAGS_OF, tokens))


def raw_words(text: str) -> list[bytes]:
    """A rough and quick cut, in lower case and without punctuation."""
    return text.encode("utf-8", "replace").translate(_RAW).split()


def may_be_foreign(text: str) -> bool:
    """Cheap. False if `tokenise` would take it for English."""
    words = set(text.lower().encode("utf-8", "replace").translate(_RAW).decode().replace("'", " ").split())
    return lexicons.shows_another_language(words) or bool(lexicons.script_language(text))


def possible_tags(text: str) -> Sequence[Tags] | None:
    """Quicker than `tokenise`: all the tags of its tokens, and a few more. None if it is not all English."""
    parts = text.lower().split("`")
    if len(parts) % 2 == 0:
        parts[-2:] = [f"{parts[-2]}`{parts[-1]}"]  # The last backtick opens no code.
    prose = " `` ".join(parts[::2]).replace("/ `` ", " / `` ")  # A slash before code ends no path.
    words = _LOOSE_SIGN.sub(" ", prose).split()
    found = (_loose_tags(), *map(_tags_between_spaces, words), *map(_code_tags, parts[1::2]))
    return found if all(found) else None


@cache
def _loose_tags() -> Tags:
    """Any text is taken to have these, so that a word before a comma need not be looked at anew."""
    return frozenset().union(*map(_tags, _LOOSE_SIGNS))


@lru_cache(maxsize=1 << 16)
def _tags_between_spaces(text: str) -> Tags:
    """With those of whatever the English lexicon may make of it. Empty if it shows another language."""
    keywords = lexicon(ENGLISH).keywords
    if text.isalpha() and text.isascii() and text not in keywords:
        return frozenset() if text in lexicons.foreign_telltales() else _tags(text)
    tokens = [*map(_token, _PIECE.findall(f" {text} "))]
    words = {*map(_WORD, tokens)}
    if lexicons.shows_another_language(words) or lexicons.script_language(text):
        return frozenset()
    return tags_of(tokens).union(
        *[_tags(meant) for word in keywords.keys() & words for meant in keywords[word]]
    )


def words_in(text: str) -> list[str]:
    """In lower case and not translated, without punctuation. Code is parted at its spaces."""
    tokens = map(_token, _PIECE.findall(text))
    said = [token.text for token in tokens if token.word[:1].isalnum() or token.word == CODE]
    return " ".join(said).lower().split()


def word_count(text: str) -> int:
    """Scripts that leave out spaces are counted by their characters."""
    words = words_in(text)
    unspaced = [] if text.isascii() else [word for word in words if "\u0e00" <= word[0] < "\uac00"]
    return len(words) - len(unspaced) + sum(map(len, unspaced)) // _CHARACTERS_PER_WORD


@lru_cache(maxsize=1 << 16)
def _token(piece: str) -> Token:
    if (text := piece.lstrip()).isalpha():
        return Token(word := text.lower(), text, _tags(word), len(text))
    ornaments = _ORNAMENTS.match(piece)
    text = piece[ornaments.end() if ornaments else 0 :]
    if text[:1] == "." and text[1:2].isalpha() and piece.endswith(f"*{text}"):
        text = f"*{text}"  # A glob's star is no ornament.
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


@lru_cache(maxsize=1 << 16)
def _code_tags(code: str) -> frozenset[str]:
    """Its text, its first name, and any sign that it opens with: `.log(x)`, `log…` and `.…`."""
    tags = [CODE, f"`{code}`"]
    if _PATH.fullmatch(code):
        tags.append(PATH)
    if name := _FIRST_NAME.search(code):
        tags.append(f"`{name[0]}…`")
    if code and not code[0].isalnum():
        tags.append(f"`{code[0]}…`")
    return frozenset(tags)


@lru_cache(maxsize=1 << 16)
def _tags(word: str) -> frozenset[str]:
    """With every base form that it may have. Those that are no words match no pattern, so do no harm."""
    found = {word, f"={word}", *_irregular_forms().get(word, ())}
    if word in word_class("uninflected"):
        return frozenset(found)
    if word.endswith("'s"):
        found |= {word[:-2], "<possessive>"}
    elif word.endswith(("ed", "ing")) and len(word) > 3:
        stem = word.removesuffix("ed").removesuffix("ing")
        found |= {f"{stem}e", "<ed>" if word.endswith("ed") else "<ing>"}
        if stem[-1:] == stem[-2:-1]:
            found.add(stem[:-1])
        if not _SHORT_SYLLABLE.fullmatch(stem):  # "Noted" is no form of "not".
            found.add(f"{stem[:-1]}y" if stem.endswith("i") else stem)
    elif word.endswith("s") and len(word) > 2 and word[-2] not in "su":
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

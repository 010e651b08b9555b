"""Which code a style rule is for, by the languages and folders named in it and above it."""

import re
from collections.abc import Iterable
from functools import lru_cache

from ctxaudit.claims.style import words
from ctxaudit.claims.style.stance import sign
from ctxaudit.documents import Section
from ctxaudit.prose.sentences import Sentence

_WORD = re.compile(r"[A-Za-z][A-Za-z0-9]*(?:\+\+|#)?|前端")
_NOT_A_LANGUAGE = re.compile(r"\.(?:mdc?|json|toml|ya?ml)\b|\bshell=")
_LANGUAGES = {name: languages for languages, names in words.LANGUAGE_NAMES.items() for name in names}
_TOOLS = {name: languages for languages, names in words.TOOLS.items() for name in names}
_PLACE = re.compile(r"\b(?:in|under|for|within|inside) `([\w.@/*{},-]+)`", re.IGNORECASE)
_OPENING_PLACE = re.compile(r"^In (?:the )?([\w-]+)(?: package| app| crate)?,")
_FOR_TESTS = r"(?i)(?:In|(?:No|Never|Avoid|Do not|Don't) [^,;(]{1,80} in) test(?:s| files| code)(?:,|\.?$)"
_TEST_FOLDERS = ("tests", "test", "__tests__", "spec")
TOOL_NAMES = frozenset(_TOOLS)
KNOWN_NAMES = TOOL_NAMES | {name.lower() for name in _LANGUAGES}


def labels_above(sentence: Sentence) -> list[str]:
    """The items, lead-in and headings that a sentence stands under, nearest first."""
    labels = [sentence.lead_in]
    holder = sentence.block.parent
    while holder and len(labels) < 5:
        labels.append(holder.text)
        holder = holder.parent
    sections = sentence.block.section.lineage()
    labels += (section.title for section in sections)
    project = sections[-1].title if _is_project_title(sections[-1]) else ""
    return list(dict.fromkeys(label[:200] for label in labels if label not in ("", project)))


def _is_project_title(section: Section) -> bool:
    """A title such as "Flutter app generator" says what the project is for, not what it is written in."""
    return section.level == 1 and not sign(words.RULES_LABEL).search(section.title.lower())


@lru_cache(maxsize=256)
def languages_in(text: str) -> tuple[str, ...]:
    """Those named, or else those of the tools named. "Go" and "C" count only with their capital."""
    found = _WORD.findall(_NOT_A_LANGUAGE.sub("", text))
    for table in (_LANGUAGES, _TOOLS):
        named = [language for word in found for language in table.get(word) or table.get(word.lower(), ())]
        if named:
            return tuple(dict.fromkeys(named))
    return ()


def nearest_languages(texts: Iterable[str]) -> tuple[str, ...]:
    return next(filter(None, map(languages_in, texts)), ())


def names_a_tool(text: str) -> bool:
    return any(word.lower() in _TOOLS for word in _WORD.findall(text))


def places(sentence: Sentence, labels: list[str]) -> tuple[str, ...]:
    """What may be the folder that the rule is limited to, nearest first."""
    rule = sign(words.EXCEPTION).split(sentence.text)[0]
    titles = [label for label in (sentence.block.bold, *labels) if len(label.split()) <= 6]
    named = [*_OPENING_PLACE.findall(rule), *re.findall(r"[\w./-]+", " ".join(titles))]
    tests = _TEST_FOLDERS if " test" in rule and re.match(_FOR_TESTS, rule) else ()
    return (*_PLACE.findall(rule), *tests, *(word if "/" in word else word.lower() for word in named))

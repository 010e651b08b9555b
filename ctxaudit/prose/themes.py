"""What a text's words are about, by rules/themes.toml."""

from functools import cache

from ctxaudit.base.memo import fact
from ctxaudit.documents import Document, Section
from ctxaudit.prose.lexicons import data_file, entries
from ctxaudit.prose.reading import tokens_of
from ctxaudit.prose.tokens import tags_of


def themes_in(tags: frozenset[str]) -> set[str]:
    """`tags` are those of the text's tokens."""
    themes = _themes_by_word()
    return {theme for word in themes.keys() & tags for theme in themes[word]}


@fact
def themes_of_heading(document: Document, section: Section) -> set[str]:
    return themes_in(tags_of(tokens_of(document, section.heading).tokens)) if section.heading else set()


@cache
def _themes_by_word() -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for theme, words in data_file("rules", "themes")["classes"].items():
        for word in entries(words):
            found.setdefault(word, []).append(theme)
    return found

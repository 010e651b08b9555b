"""What a text's words are about, by rules/themes.toml."""

from functools import cache

from ctxaudit.prose.lexicons import data_file, entries


def themes_in(tags: frozenset[str]) -> set[str]:
    """`tags` are those of the text's tokens."""
    themes = _themes_by_word()
    return {theme for word in themes.keys() & tags for theme in themes[word]}


@cache
def _themes_by_word() -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for theme, words in data_file("rules", "themes")["classes"].items():
        for word in entries(words):
            found.setdefault(word, []).append(theme)
    return found

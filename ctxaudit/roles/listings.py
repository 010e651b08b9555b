"""The entries of a block that only name what the repository shows anyway."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from ctxaudit.base.memo import fact
from ctxaudit.documents import Block, Document
from ctxaudit.documents.drawings import Branch, folder_tree, two_columns
from ctxaudit.prose.reading import tokens_of
from ctxaudit.prose.themes import themes_in
from ctxaudit.prose.tokens import Token, tags_of
from ctxaudit.repo import Repo
from ctxaudit.roles import visible

ListedKind = Literal["path", "module", "technology", "route", "readme"]
DOCUMENT_SUFFIXES = (".md", ".mdc", ".mdx", ".rst")

_OPENING_TOKENS = 7
_README_SHARE = 0.6
_ROUTE = re.compile(r"\b(?:GET|POST|PUT|PATCH|DELETE)\b[ `|]{1,5}/|`/api/")


class Listed(NamedTuple):
    kind: ListedKind
    source: str | None = None
    """The manifest or README that has it."""


@fact
def listed_by(repo: Repo, document: Document, scope: str, block: Block) -> Listed | None:
    """What a paragraph, item or row opens with, as in "`src/api/`: the routes" or "Pages: React"."""
    if block.kind == "code":
        return None
    opening = tokens_of(document, block).tokens[:_OPENING_TOKENS]
    names = [token.text for token in opening if token.is_code and not token.text.endswith(DOCUMENT_SUFFIXES)]
    if any(" " not in name and visible.is_listed(repo, name) for name in names):
        return Listed("path")
    if _ROUTE.search(block.text, 0, 60):
        return Listed("route")
    if any(
        visible.is_module(repo, name) for name in (*names[:1], block.bold) if name[1:] != name[1:].lower()
    ):
        return Listed("module")
    if technology := _technology(repo, scope, opening):
        return technology
    readme = visible.readme_of(repo, scope)
    if (
        readme
        and readme != document.path
        and visible.share_in_file(repo, readme, block.text) >= _README_SHARE
    ):
        return Listed("readme", readme)
    return None


def _technology(repo: Repo, scope: str, opening: Sequence[Token]) -> Listed | None:
    declared = visible.dependencies(repo, scope)
    for token in opening:
        if manifest := declared.get(token.text.lower().removesuffix(".js")):
            return Listed("technology", manifest)
    return Listed("technology") if "technology" in themes_in(tags_of(opening)) else None


def drawn_names(repo: Repo, block: Block) -> list[Branch]:
    """The named lines of a drawn tree. With no strokes or slashes, only the repository can tell one."""
    if tree := folder_tree(block):
        return [branch for branch in tree if branch.name]
    rows = [row for row in two_columns(block) if row.name]
    return rows if all(visible.is_listed(repo, row.name) for row in rows) else []

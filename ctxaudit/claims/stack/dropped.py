"""Packages that the text lists among the dependencies, and that no manifest has."""

import re
from collections.abc import Iterator, Sequence

from ctxaudit.claims.stack.declared import by_package
from ctxaudit.claims.stack.unused import Unused, is_in_the_code, is_set_up
from ctxaudit.documents import Document
from ctxaudit.prose.stack import Named, said_of, stack_lists
from ctxaudit.repo import Repo, history
from ctxaudit.toolchain.stack.manifests import normal
from ctxaudit.toolchain.stack.technologies import Technology, technology

_FEWEST_PEERS = 2
_MOST_MANIFESTS = 8


def dropped(repo: Repo, document: Document) -> Iterator[Unused]:
    """The other entries show that the list is of packages, and which manifests to ask history about."""
    for entries in stack_lists(document):
        peers = [found for it in entries if (found := by_package(repo).get(normal(it.name)))]
        paths = list(dict.fromkeys(each.path for found in peers for each in found))[:_MOST_MANIFESTS]
        lacking = [it for it in entries if _is_lacking(repo, it)] if len(peers) >= _FEWEST_PEERS else []
        lacking = [it for it in lacking if said_of(document, it)]
        earlier = history.earlier_texts(repo, paths) if lacking else []
        for named in lacking:
            subject = _as_technology(named)
            is_written_as_a_package = named.block.text[named.start - 1 : named.start] == "`"
            home = _former_home(named.name, earlier)
            if home or (is_written_as_a_package and len(peers) >= 0.6 * len(entries)):
                yield from (
                    ()
                    if is_in_the_code(repo, subject, bool(home))
                    else [Unused(named, subject, home or paths[0], None)]
                )


def _as_technology(named: Named) -> Technology:
    return Technology(named.name, (named.name.lower(), normal(named.name), named.name.replace("-", "_")))


def _is_lacking(repo: Repo, named: Named) -> bool:
    is_known = normal(named.name) in by_package(repo) or technology(named.name)
    is_ours = named.name in repo.folders_by_name or named.name in repo.by_name
    return not is_known and not is_ours and not is_set_up(repo, _as_technology(named))


def _former_home(name: str, earlier: Sequence[tuple[str, str]]) -> str | None:
    declared = re.compile(
        rf"""(?:["']|^){re.escape(name)}(?:["'[]| *[=<>~]|$)""", re.IGNORECASE | re.MULTILINE
    )
    return next((path for path, text in earlier if declared.search(text)), None)

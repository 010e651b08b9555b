"""The lines that are never cut, whichever check proposes it."""

from collections.abc import Iterator

from ctxaudit.base.memo import fact
from ctxaudit.documents import Block, Document
from ctxaudit.policy.guards import security_rules
from ctxaudit.prose.guidance import guidance_in
from ctxaudit.redundancy.essentials import command_lines, import_lines
from ctxaudit.repo import Repo


def protected_lines(repo: Repo, document: Document, block: Block) -> Iterator[int]:
    """Those of a block that hold a command, a security rule, an import or a warning."""
    yield from command_lines(document, block)
    imports, rules = import_lines(repo, document.path), _security_lines(document, repo)
    for line, text in block.numbered_lines():
        if line in imports or line in rules or guidance_in(text) == "warning":
            yield line


@fact
def _security_lines(document: Document, repo: Repo) -> frozenset[int]:
    rules = security_rules(repo, document)
    return frozenset(line for rule in rules for line in range(rule.line, rule.end_line + 1))

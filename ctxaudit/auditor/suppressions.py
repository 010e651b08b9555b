"""Comments that switch a check off for a line, a section or a file."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ctxaudit.base.memo import fact
from ctxaudit.checks import CHECK_NAMES
from ctxaudit.config import ConfigError, require_known
from ctxaudit.documents.directives import DIRECTIVES, KEEP, Directive, directives
from ctxaudit.facts import Facts
from ctxaudit.findings import Finding


class Suppression(NamedTuple):
    line: int
    text: str
    rules: tuple[str, ...]
    first_line: int
    last_line: int
    fault: str | None = None
    """Why the comment does nothing."""


def is_suppressed(facts: Facts, finding: Finding) -> bool:
    return facts.config.ignores(finding.rule, finding.path) or any(
        finding.rule in comment.rules and comment.first_line <= finding.line <= comment.last_line
        for comment in suppressions(facts).get(finding.path, ())
    )


@fact
def suppressions(facts: Facts) -> Mapping[str, Sequence[Suppression]]:
    """The comments of each context file that has any."""
    return {
        file.path: [_suppression(comment) for comment in directives(parsed) if comment.name != KEEP]
        for file, parsed in facts.in_focus()
        if directives(parsed)
    }


def _suppression(comment: Directive) -> Suppression:
    try:
        require_known("directive", comment.name, DIRECTIVES)
        rules = tuple(require_known("check", name, CHECK_NAMES) for name in comment.arguments)
    except ConfigError as error:
        return Suppression(comment.line, comment.text, (), comment.line, comment.line, str(error))
    fault = None if rules else "name the check to ignore."
    return Suppression(comment.line, comment.text, rules, comment.first_line, comment.last_line, fault)

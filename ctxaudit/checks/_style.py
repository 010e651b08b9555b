"""Every style rule in the context files, with the tools' verdict on each of its claims."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ctxaudit.agents.headers import globs_in, header_of, quote_values, second_try
from ctxaudit.agents.inventory import STANDING_ROLES, ContextFile
from ctxaudit.base.memo import fact
from ctxaudit.claims.style.claims import Claim
from ctxaudit.claims.style.enforcement import Verdict, verdict_on
from ctxaudit.claims.style.rules import StyleRule, style_rules
from ctxaudit.documents import Document
from ctxaudit.facts import Facts
from ctxaudit.repo.paths import join
from ctxaudit.toolchain.linters.sources import Reach

_STARRED_FIELD = re.compile(r"^(\w+):[ \t]+(\*.*)$", re.MULTILINE)
_PATH = re.compile(r"`(\w[\w.-]*(?:/[\w.-]+)+)/?`")


class Judged(NamedTuple):
    document: Document
    rule: StyleRule
    verdicts: Sequence[tuple[Claim, Verdict | None]]
    is_standing: bool
    """Whether the file is for all work in its reach, unlike a skill."""


@fact
def judged_rules(facts: Facts) -> Sequence[Judged]:
    found = []
    for file, document in facts.documents():
        is_standing = file.role in STANDING_ROLES
        if is_standing or _is_about_this_repository(facts, file, document):
            for rule in style_rules(document):
                reach = Reach(file.scope, _globs(document) if file.role == "rule" else ())
                verdicts = [(claim, verdict_on(facts.repo, reach, claim)) for claim in rule.claims]
                found.append(Judged(document, rule, verdicts, is_standing))
    return found


def _is_about_this_repository(facts: Facts, file: ContextFile, document: Document) -> bool:
    """Skills are often copied in, or written for other projects. One for this project names its files."""
    paths = {join(file.scope, path) for path in _PATH.findall(document.text)}
    return sum(path in facts.repo.files or path in facts.repo.folders for path in paths) >= max(
        2, len(paths) / 2
    )


def _globs(document: Document) -> tuple[str, ...]:
    header = header_of(document)
    if header.fault == "broken" and document.front_matter:
        # Cursor writes globs that are not valid YAML.
        header = second_try(None, quote_values(document.front_matter.source, _STARRED_FIELD, bool))
    if header.flag("alwaysApply"):
        return ()
    return tuple(glob for key in ("paths", "globs", "applyTo") for glob in globs_in(header.fields.get(key)))

"""Comments that switch a check off for a line, a section or a file."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ctxaudit.base.memo import fact
from ctxaudit.checks import CHECK_NAMES
from ctxaudit.config import ConfigError, require_known
from ctxaudit.documents import Block, Document
from ctxaudit.facts import Facts
from ctxaudit.findings import Finding

_COMMENT = r"<!--\s{0,9}ctxaudit:\s{0,9}([\w-]+)([^>]{0,500}?)-->"
_DIRECTIVES = ("ignore", "ignore-section", "ignore-file")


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
    """The comments of each context file that has any. A comment shown in code is not one."""
    return {
        file.path: [
            found for block in parsed.blocks if block.kind != "code" for found in _in_block(parsed, block)
        ]
        for file, parsed in facts.documents()
        if "ctxaudit:" in parsed.text
    }


def _in_block(parsed: Document, block: Block) -> Iterator[Suppression]:
    for comment in re.finditer(_COMMENT, block.text):
        if any(span.start < comment.start() < span.end for span in block.spans):
            continue
        line, directive = block.line_at(comment.start()), comment[1]
        names = comment[2].partition(" -- ")[0].replace(",", " ").split()
        try:
            require_known("directive", directive, _DIRECTIVES)
            rules = tuple(require_known("check", name, CHECK_NAMES) for name in names)
        except ConfigError as error:
            yield Suppression(line, comment[0], (), line, line, str(error))
            continue
        fault = None if rules else "name the check to ignore."
        yield Suppression(line, comment[0], rules, *_reach(parsed, block, directive), fault)


def _reach(parsed: Document, block: Block, directive: str) -> tuple[int, int]:
    if directive == "ignore-file":
        return 1, len(parsed.lines)
    # A comment that stands alone speaks of what follows it.
    after = bisect_right(parsed.blocks, block.line, key=lambda other: other.line)
    following = parsed.blocks[after] if block.kind == "html" and after < len(parsed.blocks) else block
    if directive == "ignore":
        return block.line, following.end_line
    opens_own_section = block.section.blocks[:1] == [block] and following.line > block.end_line + 1
    section = block.section if opens_own_section and block.section.heading else following.section
    return section.line, section.end_line

"""The reference parts of a skill: what its steps look things up in."""

from collections.abc import Iterator

from ctxaudit.documents import Document, Section
from ctxaudit.moves.selection import Selection, is_numbered, is_opening, main_section
from ctxaudit.moves.units import lines_of, units_of
from ctxaudit.moves.weighing import Scales
from ctxaudit.prose.prohibitions import states_a_rule
from ctxaudit.prose.themes import themes_of_heading
from ctxaudit.roles.observations import force

_LEAST_TOKENS = 250
_LOOKED_UP = frozenset({"example", "interface", "trouble", "layout", "log"})
_FOLLOWED = frozenset({"steps", "plan", "rules", "demand", "prohibition", "trap", "security", "checks"})
_MOSTLY = 0.6


def reference_parts(scales: Scales) -> Selection:
    """Whole main sections. A security rule in one stays as well."""
    document = scales.document
    moved, staying = set[Section](), set[int]()
    for section in _reference_sections(scales):
        rules = {line for part in section.walk() for line in _rule_lines(document, part)}
        kept = sum(document.tokens(line, line) for line in rules)
        if document.tokens(section.line, section.end_line) >= _LEAST_TOKENS + 2 * kept:
            moved.update(section.walk())
            staying |= rules
    return Selection(scales.file, document, frozenset(moved), frozenset(staying))


def _rule_lines(document: Document, section: Section) -> set[int]:
    rules = [block for block in section.blocks if states_a_rule(document, block)]
    if not rules:
        return set()
    units = units_of(document, section)
    return lines_of(units.with_context(part for rule in rules for part in units.whole(rule)))


def _reference_sections(scales: Scales) -> Iterator[Section]:
    document = scales.document
    is_main = (it for it in document.sections if main_section(document, it) is it)
    for section in (it for it in is_main if not is_opening(document, it)):
        is_large = document.tokens(section.line, section.end_line) >= _LEAST_TOKENS
        is_free = is_large and not scales.hold_on(section.line, section.end_line)
        if is_free and not _is_followed(document, section) and _is_looked_up(scales, section):
            yield section


def _is_followed(document: Document, section: Section) -> bool:
    """A step of the skill's own procedure, or the rules for all of it."""
    above = [it for it in section.lineage() if not is_opening(document, it)]
    themes = {theme for it in above for theme in themes_of_heading(document, it)}
    holds_most = 2 * (section.end_line - section.line) > len(document.lines)
    is_a_ban = section.heading and "force:ban" in force(document, section.heading)
    is_rules_or_steps = not _FOLLOWED.isdisjoint(themes) and "reference" not in section.title.lower()
    return bool(
        is_a_ban or is_rules_or_steps or any(map(is_numbered, above)) or (holds_most and section.children)
    )


def _is_looked_up(scales: Scales, section: Section) -> bool:
    blocks = [block for part in section.walk() for block in part.blocks]

    def is_mostly(*kinds: str) -> bool:
        size = sum(len(block.text) for block in blocks if block.kind in kinds and not block.ordered)
        return size >= _MOSTLY * sum(len(block.text) for block in blocks)

    return (
        not _LOOKED_UP.isdisjoint(themes_of_heading(scales.document, section))
        or is_mostly("code", "row")
        or (is_mostly("code", "row", "item") and scales.roles.of_branch(section) in ("reference", "overview"))
    )

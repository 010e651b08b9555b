"""What moving each section of one file would gain, against the chance that an agent needs it every time.

A `tolerance` is the chance of being essential at which text is as well moved as kept. Gains are in tokens.
"""

from collections.abc import Container, Iterable, Mapping
from functools import cached_property
from typing import NamedTuple

from ctxaudit.agents.inventory import ContextFile
from ctxaudit.agents.pointed_to import is_moved_document
from ctxaudit.base.memo import fact
from ctxaudit.documents import Block, Document, Section
from ctxaudit.documents.structure import announces, block_lines, is_header
from ctxaudit.facts import Facts
from ctxaudit.moves import essentials
from ctxaudit.moves.folders import folder_of
from ctxaudit.moves.holds import CHECK_OF_ROLE, Hold, holds_in, is_switched_off
from ctxaudit.moves.ownership import fixed_ranges, has_one_subject
from ctxaudit.moves.selection import Selection, is_a_step, is_opening, main_section, own_lines
from ctxaudit.moves.stakes import Stakes
from ctxaudit.moves.units import lines_of, passage_around, units_of
from ctxaudit.prose.cross_references import is_a_standing_duty
from ctxaudit.prose.languages import is_understood
from ctxaudit.prose.purposes import asks_for_a_check
from ctxaudit.prose.signposts import is_list_of_pointers, topic_of
from ctxaudit.roles import roles_in
from ctxaudit.toolchain.tasks.subjects import CHECKS

_LIKELY = 0.3
"""Text with this chance of being essential always stays behind when its section moves."""
_NAMING = 25
"""A move must pay for its place in a pointer, and for the reader's attention."""
_PICKING = 40
"""For a subsection that moves while its parent stays."""
_GAP = 70
"""For a subsection that stays while its parent moves."""
_BROKEN_SERIES = 250
"""For parting numbered subsections."""
_FRAYING, _FRAYING_IN_A_MANUAL, _MANUAL = 120, 15, 3400
"""For a section of conventions or everyday commands, so that the short ones stay together."""
_REMNANT, _REMNANT_IN_A_MANUAL = 50, 20
"""For a section that stays in part."""
_MOST_AT_STAKE, _MOST_AT_STAKE_IN_A_MANUAL, _RICH = 50, 300, 0.2
"""Only a tolerance over 1 moves a section with more essential tokens than this, in number and as a share."""
_OCCASIONAL = 0.1
"""Many commands are called setting up or building. Below this need, one is a step of some other task."""
_LONG_UNIT = 250
"""A rule or command keeps no more than this in place with it."""
_LONG_OPENING = 500
_LONG_LIST_OF_POINTERS, _LONG_MAP, _USED_LIST = 300, 800, 0.1
_LONG_GUIDE_TO_SKILLS = 600
_WORTH_A_COPY = 200
"""A section that stays in part is in two places afterwards, so half of it must go, or this much."""
_Lines = tuple[tuple[Block, int], ...]
"""Lines, each with its block."""


class _Option(NamedTuple):
    gain: float
    moved: tuple[Section, ...] = ()
    staying: frozenset[int] = frozenset()

    def plus(self, other: "_Option") -> "_Option":
        return _Option(self.gain + other.gain, self.moved + other.moved, self.staying | other.staying)


class Scales:
    def __init__(self, facts: Facts, file: ContextFile, document: Document, holds: Iterable[Hold]) -> None:
        self._facts, self.file, self.document = facts, file, document
        self.roles = roles_in(facts.repo, document, file.scope)
        self._stakes = Stakes(facts.repo, document, file.scope)
        self.asked = [*holds_in(facts, document), *holds]
        fixed = fixed_ranges(document).items()
        self._holds = [*self.asked, *(Hold(file.path, *lines, why) for lines, why in fixed)]

    @fact
    def select(self, tolerance: float, needed: frozenset[int], kinds: tuple[str, ...] = ()) -> Selection:
        """The best set of sections to move. The `needed` lines stay. With `kinds`, only those roles move."""
        by_section = self._by_section(needed)
        best: dict[tuple[Section, bool], _Option] = {}
        for section in reversed(self.document.sections):
            keeping = _Option(0)
            moving = None
            if self._may_move(section) and (
                not kinds or not section.blocks or self.roles.of_section(section) in kinds
            ):
                moving = self._own_option(section, tolerance, by_section.get(section, ()))
            for child in section.children:
                keeping = keeping.plus(best[child, False])
                moving = moving and moving.plus(best[child, not is_opening(self.document, section)])
            parting = _BROKEN_SERIES * is_a_step(section)
            picking = _PICKING * (main_section(self.document, section) is not section)
            for parent_moves in (False, True):
                options = [keeping._replace(gain=keeping.gain - parent_moves * (_GAP + parting))]
                if moving:
                    options.append(
                        moving._replace(gain=moving.gain - (not parent_moves) * (_NAMING + parting + picking))
                    )
                best[section, parent_moves] = max(options, key=lambda option: option.gain)
        tops = [best[section, False] for section in self.document.sections if not section.parent]
        moved = frozenset(section for option in tops for section in option.moved)
        return Selection(self.file, self.document, moved, frozenset().union(*(it.staying for it in tops)))

    def extract(
        self, tolerance: float, least_need: float, needed: frozenset[int]
    ) -> tuple[float, frozenset[int]]:
        """The gain if the whole file stops loading, and the lines that must go on loading all the same."""
        by_section = self._by_section(needed)
        options = [
            self._leaving(section, tolerance, self._staying(section, least_need, by_section.get(section, ())))
            for section in self.document.sections
        ]
        return sum(it.gain for it in options), frozenset().union(*(it.staying for it in options))

    def essential_in(self, lines: Container[int]) -> float:
        """The tokens of these lines that are expected to be essential, and are not for one folder."""
        repo, scope = self._facts.repo, self.file.scope
        general = (it for it in self.document.sections if not folder_of(repo, self.document, scope, it))
        sizes = (pair for section in general for pair in self._sizes(section).items())
        return sum(size * self.roles.need(block) for block, size in sizes if block.line in lines)

    def hold_on(self, first: int, last: int) -> Hold | None:
        return next((hold for hold in self._holds if hold.line <= last and first <= hold.end_line), None)

    @cached_property
    def needed(self) -> Mapping[int, str]:
        """The lines that must always load, each with what it is. Imports are not among them."""
        repo, scope = self._facts.repo, self.file.scope
        found = {
            mention.line: "everyday commands"
            for subject, mention in essentials.everyday_commands(repo, self.document, scope).items()
            if subject in CHECKS or self._stakes.of(mention.block) >= _OCCASIONAL
        }
        if not has_one_subject(self.file) and (block := essentials.purpose(repo, self.document, scope)):
            found[block.line] = "the purpose line"
        if "everyday commands" not in found.values() and (block := asks_for_a_check(self.document)):
            found[block.line] = "the check to run"
        found |= dict.fromkeys(essentials.tagged_lines(self.document), "tagged instructions")
        found |= {it.line: "stressed rules" for it in self.document.blocks if self._stakes.insists_on(it)}
        rules = (*essentials.rule_lines(self.document), *essentials.security_bans(self.document))
        return found | dict.fromkeys(rules, "security rules")

    @fact
    def _may_move(self, section: Section) -> bool:
        lines, size = (
            own_lines(self.document, section),
            self.document.tokens(section.line, section.own_end_line),
        )
        if section.line not in lines or any(it.line <= section.line <= it.end_line for it in self._holds):
            return False
        if not is_understood(self.document) and self.roles.of_section(section) != "overview":
            return False
        if is_opening(self.document, section):
            return size > _LONG_OPENING
        above = (it.heading for it in section.lineage() if not is_opening(self.document, it))
        if any(it and is_a_standing_duty(self.document, it) for it in above):
            return False
        check = CHECK_OF_ROLE.get(self.roles.of_section(section))
        if check and is_switched_off(self._facts, check, self.document, section.line):
            return False
        return not self._is_a_map(section, size) and not is_list_of_pointers(section.title)

    def _is_a_map(self, section: Section, size: int) -> bool:
        """A list of documents or skills. If it moved, they would be two links away."""
        if size < _LONG_GUIDE_TO_SKILLS and topic_of(self.document, section.title) == "agent-tools":
            return True
        named = [[it for it in self._names(block) if ".md" in it] for block in section.blocks]
        if 2 * sum(map(bool, named)) <= len(named):
            return False
        is_used = size < _LONG_LIST_OF_POINTERS or self.roles.section_need(section) > _USED_LIST
        return (is_used and size < _LONG_MAP) or any(is_moved_document(it) for names in named for it in names)

    @staticmethod
    def _names(block: Block) -> list[str]:
        imports = [block.text] * ("@" in block.text)
        return [*imports, *(link.target for link in block.links), *(span.text for span in block.spans)]

    def _own_option(self, section: Section, tolerance: float, needed: _Lines) -> _Option | None:
        own, sizes = frozenset(own_lines(self.document, section)), self._sizes(section)
        staying = self._staying(section, max(tolerance, _LIKELY), needed) & own
        left = staying | (lines_of(section.blocks) - own)
        kept = sum(self.document.tokens(line, line) for line in left)
        going = (it for it in sizes if it.line not in staying)
        at_stake = sum(sizes[it] * min(self.roles.need(it), self._stakes.of(it)) for it in going)
        is_worth_a_copy = sum(sizes.values()) - kept >= min(kept, _WORTH_A_COPY)
        most = _MOST_AT_STAKE_IN_A_MANUAL if self._is_a_manual else _MOST_AT_STAKE
        is_rich = at_stake > max(most, _RICH * (sum(sizes.values()) - kept))
        if not is_worth_a_copy or (is_rich and tolerance <= 1):
            return None
        remnant, fraying = (
            (_REMNANT_IN_A_MANUAL, _FRAYING_IN_A_MANUAL) if self._is_a_manual else (_REMNANT, _FRAYING)
        )
        cost = bool(staying) * remnant + kept / 4 + fraying * self._stakes.holds_everywhere(section)
        return _Option(self._leaving(section, tolerance, left).gain - cost, (section,), staying)

    @cached_property
    def _is_a_manual(self) -> bool:
        """A long manual has more conventions than any one task needs."""
        return self.document.tokens(1, len(self.document.lines)) >= _MANUAL

    def _leaving(self, section: Section, tolerance: float, staying: frozenset[int]) -> _Option:
        gain = 0.0 if staying else self.document.tokens(section.line, section.line)
        for block, size in self._sizes(section).items():
            if block.line not in staying:
                gain += size * (1 - self._stakes.of(block) / tolerance)
            elif not staying.issuperset(block_lines(block)):
                gain += size * max(0, 1 - self._stakes.of(block) / tolerance)
        return _Option(gain, (section,), staying)

    @fact
    def _staying(self, section: Section, least_need: float, needed: _Lines) -> frozenset[int]:
        units, sizes = units_of(self.document, section), self._sizes(section)
        blocks = {block for unit, need in self._units(section) if need >= least_need for block in unit}
        passages: dict[Block, list[int]] = {}
        for block, line in needed:
            whole = units.whole(block)
            if block.kind == "code" and sizes.get(block, 0) > _LONG_UNIT and block not in blocks:
                passages.setdefault(block, []).extend(passage_around(self.document, block, line))
            else:
                blocks.update(whole if sum(sizes.get(it, 0) for it in whole[1:]) <= _LONG_UNIT else [block])
        lines = lines_of(units.with_context([*blocks, *passages]).difference(passages))
        return frozenset(lines.union(*passages.values()))

    @fact
    def _units(self, section: Section) -> list[tuple[set[Block], float]]:
        """Each group of blocks that could stay alone, with the share of it that may be essential."""
        units, sizes, found = units_of(self.document, section), self._sizes(section), []
        listed = set[Block]()
        for block in sizes:
            is_frame = is_header(block) or (
                block.kind == "paragraph" and announces(block) and block not in units.held
            )
            if not is_frame and block not in listed and block.kind != "html":
                listed.update(steps := units.steps(block))
                unit = {part for step in steps for part in units.whole(step) if part in sizes}
                needed = sum(sizes[part] * self._stakes.of(part) for part in unit)
                if any(map(self._stakes.stands_alone, unit)):
                    found.append((unit, needed / max(sum(sizes[part] for part in unit), 1)))
        return found

    @fact
    def _sizes(self, section: Section) -> Mapping[Block, int]:
        return {block: self.document.tokens(block.line, block.end_line) for block in section.blocks}

    @fact
    def _by_section(self, needed: frozenset[int]) -> Mapping[Section, _Lines]:
        found: dict[Section, list[tuple[Block, int]]] = {}
        held = {line for hold in self.asked for line in range(hold.line, hold.end_line + 1)}
        for block in self.document.blocks:
            for line in block_lines(block):
                if line in needed or line in held:
                    found.setdefault(block.section, []).append((block, line))
        return {section: tuple(lines) for section, lines in found.items()}

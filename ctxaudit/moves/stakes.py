"""What is at stake if a block no longer loads at start.

The roles say how likely text of its kind is to be essential. Its author's own signals, and how plain the
occasion for reading it would be, say how much that matters.
"""

from ctxaudit.base.memo import fact
from ctxaudit.documents import Block, Document, Section
from ctxaudit.moves.folders import folder_of
from ctxaudit.moves.selection import is_opening
from ctxaudit.prose.cross_references import has_a_stressing_label, is_a_standing_duty, is_stressed
from ctxaudit.prose.signposts import short_title, topic_of
from ctxaudit.prose.themes import themes_of_heading
from ctxaudit.repo import Repo
from ctxaudit.roles import roles_in
from ctxaudit.roles.passages import TASK

OCCASIONS = ("releases", "deployment", "troubleshooting", "history")
_NAMED_FOLDER, _NAMED_TASK, _PLAIN_OCCASION, _DESCRIPTION = 0.1, 0.2, 0.4, 0.4
_DECLARED_RULES, _REASONED_RULE = 1.4, 4.5
"""Factors on a block's chance of being essential."""
_STRESSED, _RULE_IN_A_DESCRIPTION = 0.8, 0.5
"""The least that is at stake in these."""
_REASONED_WORDS, _MAY_BE_NEEDED = 22, 0.1
_DOUBT = 0.18
"""A section this likely to be essential is for every task, though its heading names an occasion."""
_RULE_THEMES = ("rules", "trap", "demand", "prohibition")


class Stakes:
    def __init__(self, repo: Repo, document: Document, scope: str) -> None:
        self._repo, self._document, self._scope = repo, document, scope
        self._roles = roles_in(repo, document, scope)

    @fact
    def of(self, block: Block) -> float:
        need, section = self._roles.need(block), block.section
        if occasion := self._occasion(section):
            return need * occasion
        is_a_rule, is_a_description = (
            self.is_a_rule(block),
            self._roles.of_section(section) in ("overview", "diary"),
        )
        if self._is_stressed(block):
            return max(need, _STRESSED)
        # A rule that comes with its reasons was learned the hard way.
        if is_a_rule and not block.ordered and self._roles.features.words(block) >= _REASONED_WORDS:
            need *= _REASONED_RULE
        if is_a_description and is_a_rule:
            return max(need, _RULE_IN_A_DESCRIPTION * (need >= _MAY_BE_NEEDED))
        if is_a_description:
            return need * _DESCRIPTION
        return need * (_DECLARED_RULES if block.kind != "code" and self._declares_rules(section) else 1)

    @fact
    def holds_everywhere(self, section: Section) -> bool:
        """Whether its heading calls it conventions or everyday commands, and its text bears that out."""
        blocks, themes = section.blocks, themes_of_heading(self._document, section)
        if self._occasion(section) or not blocks:
            return False
        if "checks" in themes and any("command" in self._roles.features.observed(it) for it in blocks):
            return True
        code = sum(len(it.text) for it in blocks if it.kind == "code")
        is_prose = 2 * code < sum(len(it.text) for it in blocks)
        return is_prose and self._declares_rules(section) and self._roles.of_section(section) != "overview"

    def insists_on(self, block: Block) -> bool:
        """Whether it is a duty of every session, a stressed ban, or a rule labelled "Important:"."""
        if block.kind not in ("paragraph", "item"):
            return False
        if not is_stressed(self._document, block):
            return is_a_standing_duty(self._document, block)
        is_a_ban = "force:ban" in self._roles.features.observed(block)
        is_labelled = self.is_a_rule(block) and has_a_stressing_label(self._document, block)
        return (is_a_ban or is_labelled) and not self._occasion(block.section)

    def is_a_rule(self, block: Block) -> bool:
        return "force:any" in self._roles.features.observed(block)

    def stands_alone(self, block: Block) -> bool:
        """Whether it would still tell the reader what to do without the text around it."""
        gives_an_order = self.is_a_rule(block) or "command" in self._roles.features.observed(block)
        is_part_of_a_step = bool(block.parent and block.parent.ordered)
        return (gives_an_order or self._is_stressed(block)) and block.kind != "row" and not is_part_of_a_step

    def _is_stressed(self, block: Block) -> bool:
        """A line that says so itself, or a rule under a heading that does."""
        heading = block.section.heading
        if block.kind in ("paragraph", "item") and is_stressed(self._document, block):
            return True
        return bool(heading and self.is_a_rule(block) and is_stressed(self._document, heading))

    @fact
    def _occasion(self, section: Section) -> float | None:
        """A move risks less where it is plain when to read the text: in one folder, or for a release."""
        folder = folder_of(self._repo, self._document, self._scope, section)
        if folder and folder.is_named:
            return _NAMED_FOLDER
        above = [it for it in section.lineage() if not is_opening(self._document, it)]
        if any(map(self._names_a_task, above)):
            return _NAMED_TASK
        is_plain = folder or any(topic_of(self._document, it.title) in OCCASIONS for it in above)
        if not is_plain or self._declares_rules(section) or self._roles.section_need(section) >= _DOUBT:
            return None
        is_surely_a_task = self._roles.section_chance(section, "task") >= TASK.least["task"]
        return _NAMED_TASK if is_surely_a_task else _PLAIN_OCCASION

    def _names_a_task(self, section: Section) -> bool:
        """Such as "Adding a provider". Not "Adding tests", which most tasks do."""
        is_how_to = topic_of(self._document, section.title) == "how-to"
        return is_how_to and short_title(section.title).lower().startswith(("adding a", "creating a"))

    @fact
    def _declares_rules(self, section: Section) -> bool:
        """Such as "Conventions", "Gotchas" or "No new helpers", or a section right under one."""
        around = self._roles.features.around(section)
        return (
            any(f"under theme:{theme}" in around for theme in _RULE_THEMES)
            or "heading force:ban" in around
            or topic_of(self._document, section.title) == "contributing"
        )

"""What is left of a file is looked at anew, as a second run would, until that finds nothing more to do."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from ctxaudit.auditor import audit, selected_checks
from ctxaudit.documents import document
from ctxaudit.facts import Facts
from ctxaudit.findings import Finding
from ctxaudit.moves.choice import Chooser
from ctxaudit.moves.holds import Hold
from ctxaudit.moves.selection import Selection
from ctxaudit.prune.cuts import REPEATS, cut_of
from ctxaudit.prune.decisions import ADDING_RULE, GENERIC, Decisions, decide
from ctxaudit.prune.model import Cut
from ctxaudit.prune.pages import Line
from ctxaudit.prune.rewriting import Rewriting

_SENSITIVE_RULES = (REPEATS, GENERIC, ADDING_RULE)
"""Those whose findings on one line depend on the other lines."""


def settled(chooser: Chooser, findings: Sequence[Finding], to_skills: bool) -> Rewriting:
    facts, decisions = chooser.facts, decide(chooser, findings)
    checks = tuple(check for check in selected_checks(facts.config) if check in _SENSITIVE_RULES)
    while True:
        rewriting = Rewriting(facts, decisions, to_skills)
        if not rewriting.changes:
            return rewriting
        changed = list(rewriting.changes)
        report = audit(rewriting.pruned, replace(facts.config, select=checks), changed) if checks else None
        wishes = replace(chooser.wishes, holds=tuple(_followed(chooser.wishes.holds, rewriting)))
        further = decide(
            Chooser(Facts(rewriting.pruned, facts.config), wishes), report.findings if report else ()
        )
        earlier, decisions = decisions, _Merger(chooser, rewriting).merged(further)
        if decisions == earlier:
            return rewriting


def _followed(holds: Iterable[Hold], rewriting: Rewriting) -> Iterator[Hold]:
    """At the lines where the held text now stands."""
    for hold in holds:
        if not (page := rewriting.pages.get(hold.path)):
            yield hold
        elif places := [
            at
            for at, it in enumerate(page.lines, 1)
            if it.source and it.source.path == hold.path and hold.line <= it.number <= hold.end_line
        ]:
            yield hold._replace(line=places[0], end_line=places[-1])


class _Merger:
    """Adds decisions about the pruned files to those about the saved ones."""

    def __init__(self, chooser: Chooser, rewriting: Rewriting) -> None:
        self._chooser, self._rewriting = chooser, rewriting
        self._selections = dict(rewriting.decisions.selections)

    def merged(self, further: Decisions) -> Decisions:
        for selection in further.selections.values():
            if selection.imports:
                self._add_import(selection)
            elif self._chooser.is_editable(selection.file.path):
                self._add_sections(selection)
        earlier = self._rewriting.decisions
        cuts = (saved for cut in further.cuts for saved in self._as_saved(cut))
        return Decisions(
            self._selections,
            list(dict.fromkeys((*earlier.cuts, *cuts))),
            list(dict.fromkeys((*earlier.additions, *further.additions))),
        )

    def _add_import(self, selection: Selection) -> None:
        path = selection.file.path
        imports = tuple(it._replace(line=self._origin(it.source, it.line).number) for it in selection.imports)
        parsed = self._chooser.scales(path).document if selection.document.text else selection.document
        staying = self._own(path, selection.staying)
        self._selections[path] = Selection(
            selection.file, parsed, frozenset(parsed.sections), staying, imports
        )

    def _add_sections(self, selection: Selection) -> None:
        path = selection.file.path
        parsed = self._chooser.scales(path).document
        earlier = self._selections.get(path, Selection(selection.file, parsed, frozenset(), frozenset()))
        starts = self._own(path, (section.line for section in selection.moved))
        self._selections[path] = replace(
            earlier,
            moved=earlier.moved.union(section for section in parsed.sections if section.line in starts),
            staying=earlier.staying | self._own(path, selection.staying),
        )
        # What had stayed behind, from this file or from an imported one, need not after all.
        for origin in (self._origin(path, line) for line in selection.removed):
            if origin.source and (it := self._selections.get(origin.source.path)):
                self._selections[it.file.path] = replace(it, staying=it.staying - {origin.number})

    def _as_saved(self, cut: Cut) -> list[Cut]:
        origins = [self._origin(cut.path, n) for first, last in cut.lines for n in range(first, last + 1)]
        return [
            cut_of(source, [it.number for it in origins if it.source is source], cut.rule, cut.reason)
            for source in dict.fromkeys(origin.source for origin in origins)
            if source
        ]

    def _own(self, path: str, lines: Iterable[int]) -> frozenset[int]:
        origins = (self._origin(path, line) for line in lines)
        return frozenset(it.number for it in origins if it.source and it.source.path == path)

    def _origin(self, path: str, line: int) -> Line:
        page = self._rewriting.pages.get(path)
        return page.lines[line - 1] if page else Line("", document(self._chooser.facts.repo, path), line)

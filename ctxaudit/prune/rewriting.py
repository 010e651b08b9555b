"""From chosen moves and cuts to the files as they will be."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from ctxaudit.agents.inventory import imports_in
from ctxaudit.documents import Block, Document, Section, document
from ctxaudit.documents.structure import COLONS, line_ranges
from ctxaudit.facts import Facts
from ctxaudit.moves import essentials
from ctxaudit.moves.homes import link
from ctxaudit.moves.selection import Selection, is_a_step
from ctxaudit.moves.units import lines_of, units_of
from ctxaudit.prose.cross_references import points_ahead
from ctxaudit.prose.signposts import OTHER_TOPIC, Wording, short_title
from ctxaudit.prune import pointers
from ctxaudit.prune.additions import add_commands
from ctxaudit.prune.cuts import contents_entries, cut_of, emptied
from ctxaudit.prune.decisions import Decisions
from ctxaudit.prune.destinations import Destination, Part, destinations, title_of
from ctxaudit.prune.model import Cut, Move
from ctxaudit.prune.pages import Line, Page, excerpt, gives_scope, without
from ctxaudit.prune.relinking import linked_from_elsewhere, relink
from ctxaudit.repo.overlay import Overlay
from ctxaudit.repo.paths import basename, parent

_WHY = {
    "overview": "describes what the code shows",
    "procedure": "is for one kind of task",
    "local": "is about one folder",
    "generic": "is general advice",
    "diary": "records past or planned work",
}
_REFERENCE = "is reference that only some tasks need"
_STEP_NUMBER = re.compile(r"^(\s*)\d+[.)]")


class Rewriting:
    def __init__(self, facts: Facts, decisions: Decisions, to_skills: bool) -> None:
        self.decisions = decisions
        selections, cuts = decisions.selections.values(), decisions.cuts
        self._repo = facts.repo
        self.pages: dict[str, Page] = {}
        self.moves: list[Move] = []
        self.cuts: list[Cut] = []
        self._cut: dict[str, set[int]] = {}
        for cut in cuts:
            self._cut.setdefault(cut.path, set()).update(n for a, b in cut.lines for n in range(a, b + 1))
        self._dropped = {it.file.path: it for it in selections if it.imports}
        self._selections = {it.file.path: self._uncut(it) for it in selections if not it.imports}
        self._destinations = destinations(facts, self._selections.values(), to_skills)
        importers = (found.source for it in self._dropped.values() for found in it.imports)
        for path in dict.fromkeys((*self._selections, *self._cut, *importers)):
            if path not in self._dropped and (source := document(self._repo, path)):
                self._rewrite(source)
        for destination in self._destinations:
            self._fill(destination)
        for page in self.pages.values():
            page.lines = list(map(self._with_links_for_imports, page.lines))
        relink(self._repo, list(self.pages.values()))
        written = {
            (it.source.path, it.number) for page in self.pages.values() for it in page.lines if it.source
        }
        for cut in (cut for cut in cuts if cut.path not in self._dropped):
            lines = [n for a, b in cut.lines for n in range(a, b + 1) if (cut.path, n) not in written]
            if lines and (source := document(self._repo, cut.path)):
                self.cuts.append(cut_of(source, lines, cut.rule, cut.reason))

        for path in dict.fromkeys(addition.path for addition in decisions.additions):
            add_commands(self.page(path), [it.text for it in decisions.additions if it.path == path])
        contents = {path: page.content(self._repo) for path, page in self.pages.items()}
        self.changes = {
            path: it
            for path, it in contents.items()
            if not self._repo.exists(path) or it != self._repo.read_bytes(path)
        }
        self.pruned = Overlay(self._repo, self.changes) if self.changes else self._repo

    def page(self, path: str, like: str = "") -> Page:
        """As it stands so far. `like` is the file that a new one takes after."""
        if path not in self.pages:
            saved = document(self._repo, path)
            self.pages[path] = Page(
                path, without(saved, ()) if saved and saved.text else [], path if saved else like
            )
        return self.pages[path]

    def _uncut(self, selection: Selection) -> Selection:
        """A section that can be deleted whole need not move."""
        cut = self._cut.get(selection.file.path, set())
        return replace(selection, moved=frozenset(it for it in selection.moved if it.line not in cut))

    def _rewrite(self, source: Document) -> None:
        selection = self._selections.get(source.path)
        removed = {*(selection.removed if selection else ()), *self._cut.get(source.path, ())}
        homes = {s: it for it in self._destinations for part in it.parts for s in part.branch.sections}
        imports = {block: path for block, path in self._bare_imports(source) if block.line not in removed}
        removed |= lines_of(imports)
        removed |= self._spare_contents(source, removed)
        empty = emptied(source, removed)
        linked = linked_from_elsewhere(self._repo, source.path) if empty else ()
        anchored = {it for it in empty if it.line in linked or it.line in essentials.rule_lines(source)}
        empty = [it for it in empty if anchored.isdisjoint(it.walk())]
        removed -= lines_of(it.heading for it in source.sections if it.heading)
        removed |= lines_of(it.heading for it in empty if it.heading)
        page = self.pages[source.path] = Page(
            source.path, _unnumbered(source, without(source, removed), removed), source.path
        )
        signposts = {}
        for section, home in homes.items():
            if section in source.sections and (
                section in anchored or self._stays_in_part(selection, section, removed)
            ):
                signposts[section] = home
            elif section in empty and (above := _left_incomplete(section, removed)):
                signposts.setdefault(above, home)
        # Subsections that went to one document share a link, after the last of them.
        shared = {
            (it.parent if it.level > 2 and it not in anchored else it, signposts[it]): it for it in signposts
        }
        for (_, home), section in shared.items():
            _insert_after(page, section, Wording(source).see(link(source.path, home.path)))
        self._carry_over(source, page)
        listed = [pointers.pointer_to(it, source) for it in self._new_to(source, homes)]
        for block, path in imports.items():
            is_alone = block.section in empty and len(block.section.blocks) == 1
            listed += [
                pointers.pointer_to_import(source, self._dropped[path], block.section if is_alone else None)
            ]
        pointers.add_pointers(page, source, list(dict.fromkeys(listed)))

    def _stays_in_part(self, selection: Selection | None, section: Section, removed: set[int]) -> bool:
        """Then a link says where the whole is. The purpose line needs none, unless it announces more."""
        if not selection:
            return False
        source = selection.document
        left = [it for it in section.blocks if it.line in selection.staying and it.line not in removed]
        if left == [essentials.purpose(self._repo, source, selection.file.scope)]:
            return left[0].text.endswith(COLONS) or points_ahead(source, left[0])
        return bool(left) and not removed.isdisjoint(lines_of(section.blocks))

    def _new_to(self, source: Document, homes: Mapping[Section, Destination]) -> list[Destination]:
        """The destinations of its text to which it has no pointer yet, in the order of that text."""
        ordered = dict.fromkeys(homes[section] for section in source.sections if section in homes)
        new = (it for it in ordered if link(source.path, it.path) not in source.text)
        return sorted(new, key=lambda it: it.topic == OTHER_TOPIC)

    def _bare_imports(self, source: Document) -> Iterator[tuple[Block, str]]:
        """The blocks that are only imports that end, and that no sentence introduces."""
        alone = {it.line for it in imports_in(self._repo, source.path) if it.alone}
        for path, selection in self._dropped.items():
            for found in (it for it in selection.imports if it.source == source.path and it.line in alone):
                block = next(it for it in source.blocks if it.line <= found.line <= it.end_line)
                units = units_of(source, block.section)
                if block.line == block.end_line and block not in units.holders and block not in units.held:
                    yield block, path

    def _with_links_for_imports(self, line: Line) -> Line:
        text = line.text
        for found in imports_in(self._repo, line.source.path) if line.source and "@" in text else ():
            if found.line == line.number and self._repo.resolve(found.target(self._repo)) in self._dropped:
                shown = (
                    found.written
                    if found.in_code
                    else f"[{found.written}]({found.written.replace(' ', '%20')})"
                )
                text = text.replace(f"@{found.written}".replace(" ", "\\ "), shown)
        return line._replace(text=text)

    def _spare_contents(self, source: Document, removed: set[int]) -> set[int]:
        """The entries in a table of contents for the headings that go."""
        going = {section.line for section in emptied(source, removed)}
        entries = contents_entries(source)
        spare = {item for item, line in entries.items() if line in going and item.line not in removed}
        spare -= {it.parent for it in source.blocks if it not in spare and it.line not in removed}
        if spare:
            self.cuts.append(
                cut_of(source, lines_of(spare), "contents", "Entries for sections that are gone")
            )
        return lines_of(spare)

    def _carry_over(self, source: Document, page: Page) -> None:
        """What must still load, out of the files that it no longer imports."""
        for path, selection in self._dropped.items():
            first, imported = selection.imports[0], selection.document
            if first.source != source.path:
                continue
            level, carried = pointers.section_level(source), selection.staying - self._cut.get(path, set())
            if carried:
                lines = excerpt(imported, carried, level + 1)
                title = Line(f"{'#' * level} {short_title(title_of(imported))} ({link(source.path, path)})")
                page.add(
                    [
                        title,
                        Line(),
                        *_unnumbered(imported, lines, set(range(len(imported.lines) + 1)) - carried),
                    ]
                )
            tokens = selection.tokens_saved(self._repo)
            lines_at = line_ranges(it.line for it in selection.imports if it.source == source.path)
            self.moves.append(
                Move(source.path, lines_at, path, f"@{path}", "is imported whole into every session", tokens)
            )

    def _fill(self, destination: Destination) -> None:
        first = destination.parts[0].document
        page = self.page(destination.path, first.path)
        texts: dict[Document, set[int]] = {}
        seen = set()
        for part in destination.parts:
            lines = self._lines_to_move(destination, part)
            self.moves.append(_move(destination, part, lines))
            for section in part.branch.sections:
                # Twin files share a document, which needs each section once.
                key = section.title, part.document.source(section.line + 1, section.own_end_line).strip()
                if key not in seen or part.document is first:
                    texts.setdefault(part.document, set()).update(
                        n for n in lines if section.line <= n <= section.own_end_line
                    )
                seen.add(key)
        body = [excerpt(source, lines, 2) for source, lines in texts.items()]
        if destination.kind == "skill":
            page.add(_skill_header(destination, first))
        tops = {_outermost(part) for part in destination.parts if part.document in texts}
        if page.lines and destination.kind != "skill":
            pass
        elif len(tops) == 1 and tops.pop().heading:
            body = [excerpt(first, texts[first], 1)]
        else:
            page.add([Line(f"# {_title(destination, first)}")])
        for excerpted in body:
            page.add(_told_apart(page, excerpted))
        for path in destination.importers:
            if not any(
                destination.path in files for files in essentials.import_lines(self._repo, path).values()
            ):
                self.page(path, first.path).add([Line(f"@{basename(destination.path)}")])

    def _lines_to_move(self, destination: Destination, part: Part) -> set[int]:
        """A folder's file loads beside the source, so it repeats nothing that stays there."""
        lines = set(part.branch.lines)
        if destination.kind != "folder":
            return lines
        gone = part.selection.staying | self._cut.get(part.document.path, set())
        found = set[int]()
        for section in part.branch.sections:
            blocks = [it for it in section.blocks if not gone.issuperset(lines_of([it]))]
            found |= lines_of(units_of(part.document, section).with_context(blocks))
            found |= {section.line} if blocks else set()
        return found & lines


def _move(destination: Destination, part: Part, lines: set[int]) -> Move:
    source, branch = part.document, part.branch
    span = range(min(branch.lines), max(branch.lines))
    # Blank lines do not part a range.
    blank = {
        n
        for n in span
        if not source.lines[n - 1].strip() and min(lines, default=n) < n < max(lines, default=n)
    }
    ranges = tuple(it for it in line_ranges(lines | blank) if not blank.issuperset(range(it[0], it[1] + 1)))
    staying = line_ranges(part.selection.staying.intersection(branch.lines))
    why = _REFERENCE if part.role == "local" and not part.folder else _WHY.get(part.role, _REFERENCE)
    title = branch.top.title or title_of(source)
    return Move(source.path, ranges, destination.path, title, why, branch.tokens, staying)


def _told_apart(page: Page, lines: list[Line]) -> list[Line]:
    """A main heading that the page has already, from a twin file, gets its own file's name."""
    taken = {
        it.text
        for it in page.lines
        if it.source and it.source.path != page.path and it.text.startswith("## ")
    }
    return [
        it._replace(text=f"{it.text} ({it.source.path})")
        if it.source
        and it.text in taken
        and any(it.number == s.line for s in it.source.sections if s.heading)
        else it
        for it in lines
    ]


def _outermost(part: Part) -> Section:
    """The highest section whose heading goes into the document."""
    top, *above = part.branch.top.lineage()
    return next((it for it in reversed(above) if gives_scope(part.document, it)), top)


def _title(destination: Destination, source: Document) -> str:
    if destination.kind == "folder":
        return parent(destination.path)
    return Wording(source).title(destination.topic) if destination.topic else title_of(source)


def _skill_header(destination: Destination, source: Document) -> list[Line]:
    wording, title = Wording(source), short_title(destination.parts[0].branch.top.title)
    when = wording.when(destination.topic) if destination.topic else wording.when_working_on([title])
    description = json.dumps(wording.description(title, when), ensure_ascii=False)
    lines = ("---", f"name: {basename(parent(destination.path))}", f"description: {description}", "---")
    return [Line(text) for text in lines]


def _left_incomplete(section: Section, removed: set[int]) -> Section | None:
    """The section above, if it stays with a gap in its steps, or with last words that lead in to this one."""
    above = section.parent
    steps = filter(is_a_step, above.children if above and is_a_step(section) else ())
    if any(it.line not in removed for it in steps):
        return above
    last = above.blocks[-1] if above and above.blocks and above.children[0] is section else None
    return above if last and last.line not in removed and last.text.endswith(COLONS) else None


def _insert_after(page: Page, section: Section, text: str) -> None:
    """After what is left of the section's own text."""
    own = [
        at
        for at, line in enumerate(page.lines)
        if section.line <= line.number <= section.own_end_line
        and line.text.strip(" \t*_")
        and (line.text.strip(" \t-") or line.number == section.line + 1)
    ]
    at = own[-1] + 1
    is_followed = at < len(page.lines) and bool(page.lines[at].text.strip())
    page.lines[at:at] = [Line(), Line(text), *[Line()] * is_followed]


def _unnumbered(source: Document, lines: list[Line], removed: set[int]) -> list[Line]:
    """A step that has lost the others of its list becomes a bullet."""
    lone = {
        block.line
        for block in source.blocks
        if block.ordered and block.line not in removed
        if any(step.ordered and step.line in removed for step in units_of(source, block.section).steps(block))
    }
    bullet = rf"\1{pointers.bullet_of(source)}"
    return [it._replace(text=_STEP_NUMBER.sub(bullet, it.text)) if it.number in lone else it for it in lines]

"""The moves for a whole repository: as many as are safe, and more only to meet a budget or a target."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from itertools import chain
from typing import NamedTuple

from ctxaudit.agents.imports import Import
from ctxaudit.agents.in_use import agents_in_use, agents_set_up
from ctxaudit.agents.inventory import STANDING_ROLES, ContextFile, imports_in
from ctxaudit.agents.loaded import LoadedFile
from ctxaudit.agents.loading import Context, load
from ctxaudit.agents.registry import USUAL_AGENTS
from ctxaudit.agents.secrets import holds_secrets
from ctxaudit.base.memo import fact
from ctxaudit.documents import Document, document
from ctxaudit.documents.tokens import estimate
from ctxaudit.facts import Facts
from ctxaudit.moves import essentials
from ctxaudit.moves.holds import Hold
from ctxaudit.moves.homes import can_hold, documents_folder
from ctxaudit.moves.ownership import has_one_subject, is_personal, why_not_ours
from ctxaudit.moves.selection import Selection
from ctxaudit.moves.skills import reference_parts
from ctxaudit.moves.weighing import Scales
from ctxaudit.prose.languages import is_understood
from ctxaudit.prose.signposts import is_list_of_pointers
from ctxaudit.repo.paths import join, parent

_TOLERANCES = (0.03, 0.05, 0.08, 0.12, 0.16, 0.22, 0.28, 0.36, 0.45, 0.55, 0.75, 1.1, 10.0)
"""These are tried in turn until a budget or a target is met."""
_USUAL = 0.25
_FOR_A_BUDGET, _TO_MEET_A_BUDGET = 0.36, 0.75
"""The tolerance where a budget stays out of reach, and the furthest that is tried to meet it."""
_LEAN_TOKENS, _LEAN_SHARE = 160, 0.12
"""A file that would lose less than this is left as it is."""
_ONE_SUBJECT = 5
"""A rule file has one subject, so it is split only for this many times as much."""
_SKILL_SHARE = 0.15
"""A skill that stays over budget is split only if this much of it goes."""
_MOST_FOLDER_FILES = 3
_SURE, _SLIGHT = 0.05, 0.26
"""Only sure moves are made in a file that was pruned before, or where more would save a slight share."""
_TRIFLING = 0.12
"""Within the budget, nothing moves unless some agent saves this share."""
_LONG_START = 3400
_NEVER_LEAN = 400
_POINTER = 35
_MOST_POINTERS = 10
_SURELY = 0.55
_MOST_CARRIED = 0.3
_Test = Callable[[Sequence[Selection]], bool]


class _Aim(NamedTuple):
    """Risk is taken only to save this share. If the `furthest` tolerance falls short, a lower one is used."""

    share: float
    furthest: float
    otherwise: float
    most_lost: float
    """No saving is worth more than this share of the essential text."""


_IF_LONG, _IF_SHORT = _Aim(0.62, 1.1, _USUAL, 0.3), _Aim(0.37, 0.45, 0.12, 0.2)
"""Maintainers who slim a long file save about 60%."""


@dataclass(frozen=True)
class Wishes:
    paths: frozenset[str] | None = None
    """The files that may change. None is all."""
    targets: Mapping[str, int] | None = None
    """Start-up tokens by agent. None is the budget."""
    holds: tuple[Hold, ...] = ()
    all_overviews: bool = False
    """Whether overviews move out of lean and on-demand files too."""
    is_for_a_part: bool = False
    """Whether the user named a folder or a file, and not the whole repository."""


def judged_contexts(facts: Facts) -> list[Context]:
    """The usual agents stand for those whose only sign is AGENTS.md, one per tokenizer family."""
    judged = {*USUAL_AGENTS, *agents_set_up(facts.repo, facts.config)}
    return [load(facts.repo, name, "") for name in agents_in_use(facts.repo, facts.config) if name in judged]


class Chooser:
    def __init__(self, facts: Facts, wishes: Wishes = Wishes()) -> None:
        self.facts, self._repo, self.wishes = facts, facts.repo, wishes
        self._files = {file.path: file for file in facts.files}
        self._contexts = judged_contexts(facts)
        self._loaded = {file.path: file for context in self._contexts for file in context.loaded}

    def all(self) -> list[Selection]:
        return list(filter(None, map(self.of, {**self._loaded, **self._files})))

    def of(self, path: str) -> Selection | None:
        if path in self._loaded:
            return next((it for it in self.at_start if it.file.path == path), None)
        return self._on_demand(path) if path in self._files else None

    @cached_property
    def at_start(self) -> Sequence[Selection]:
        """For the files that load in every session."""
        if self.wishes.targets is not None:
            attempts = chain([[]], (list(self._at_start(tolerance)) for tolerance in _TOLERANCES))
            chosen = _first(attempts, self._is_enough)
            return _no_more_than_needed(chosen, self._is_enough)
        attempt = cache(lambda tolerance: list(self._at_start(tolerance)))
        sure = attempt(_SURE)
        if self._was_pruned and self._is_enough(sure):
            return sure
        is_long = any(sum(file.tokens for file in it.loaded) >= _LONG_START for it in self._contexts)
        aim = _IF_LONG if is_long else _IF_SHORT
        steps = (it for it in _TOLERANCES if _SURE <= it <= aim.furthest)
        least = next((it for it in steps if self._share_saved(attempt(it)) >= aim.share), aim.otherwise)
        lower = (least, *(it for it in reversed(_TOLERANCES) if _SURE <= it < least))
        least = next((it for it in lower if self._share_lost(attempt(it)) <= aim.most_lost), _SURE)
        chosen = _first(map(attempt, _towards_a_budget(least)), self._is_enough)
        if self._share_saved(chosen) < _SLIGHT and self._is_enough(sure):
            chosen = sure
        return chosen if self._is_worth_a_patch(chosen) else []

    def _is_worth_a_patch(self, chosen: Sequence[Selection]) -> bool:
        saves = any(self.tokens_after(it, chosen) <= (1 - _TRIFLING) * it.tokens for it in self._contexts)
        return saves or self.wishes.all_overviews or not self._is_enough([])

    @property
    def _was_pruned(self) -> bool:
        documents = filter(None, (document(self._repo, path) for path in self.editable_at_start))
        return any(is_list_of_pointers(section.title) for it in documents for section in it.sections)

    def _share_saved(self, chosen: Sequence[Selection]) -> float:
        """For the agent that starts with the most."""
        heaviest = max(self._contexts, key=lambda it: it.tokens, default=None)
        return (
            1 - self.tokens_after(heaviest, chosen) / heaviest.tokens if heaviest and heaviest.tokens else 0
        )

    def _share_lost(self, chosen: Sequence[Selection]) -> float:
        """Of the essential text that loads at start, as the roles expect it."""
        lost = sum(self.scales(it.file.path).essential_in(it.removed) for it in chosen if not it.imports)
        return lost / self._essential_at_start if lost else 0

    @cached_property
    def _essential_at_start(self) -> float:
        scales = map(self.scales, self.editable_at_start)
        return sum(it.essential_in(range(len(it.document.lines) + 1)) for it in scales)

    def _on_demand(self, path: str) -> Selection | None:
        """A skill or a folder's file loads on demand already, so it is split only when it is over budget."""
        file, parsed = self._files[path], document(self._repo, path)
        if not parsed or file.role not in (*STANDING_ROLES, "skill"):
            return None
        fits = partial(self._fits, parsed)
        if file.role == "skill":
            return None if fits([]) or not self.is_editable(path) else self._split_skill(path, fits)
        is_heavy = file.role == "instructions" and not fits([]) and path not in self.postponed
        is_due = is_heavy or self._is_singled_out
        if not (is_due or self.wishes.all_overviews) or not self.is_editable(path):
            return None
        attempts = (self._sections(path, it, ()) for it in _towards_a_budget(_USUAL) if is_due)
        return next(iter(_first(attempts, fits) or self._overviews(path)), None)

    def _split_skill(self, path: str, fits: _Test) -> Selection | None:
        if not can_hold(self._repo, join(parent(path), "references/new.md")):
            return None
        scales = self.scales(path)
        chosen = _no_more_than_needed([reference_parts(scales)], fits)
        saved = sum(branch.tokens for it in chosen for branch in it.branches)
        is_worth_it = fits(chosen) or saved >= _SKILL_SHARE * estimate(scales.document.body)
        return chosen[0] if chosen and is_worth_it else None

    @cached_property
    def postponed(self) -> Sequence[str]:
        """Subfolders' files that are over budget, when they are too many to review in one patch."""
        heavy = [
            file.path
            for file, parsed in self.facts.documents("instructions")
            if file.path not in self._loaded and not self._fits(parsed, [])
        ]
        return heavy if len(heavy) > _MOST_FOLDER_FILES and not self._is_singled_out else ()

    @property
    def editable_at_start(self) -> list[str]:
        return list(filter(self.is_editable, self._loaded))

    def tokens_after(self, context: Context, chosen: Sequence[Selection]) -> int:
        """An estimate, made without writing the pointers."""
        by_path = {selection.file.path: selection for selection in chosen}
        total = context.tokens
        for file in context.loaded:
            if selection := by_path.get(file.path):
                pointers = 1 if selection.imports else min(len(selection.branches), _MOST_POINTERS)
                total -= max(0, file.tokens - selection.tokens_left(file.family) - pointers * _POINTER)
        return total

    def target(self, context: Context) -> int:
        return (self.wishes.targets or {}).get(context.agent, self.facts.config.budgets.always_loaded_tokens)

    def scales(self, path: str) -> Scales:
        return _scales(
            self.facts, self._files[path], tuple(it for it in self.wishes.holds if it.path == path)
        )

    def why_unsplit(self, path: str) -> str | None:
        """Why no section leaves a file that may otherwise be edited."""
        if is_personal(self._repo, path):
            return "it is one person's file, and a new document would be shared"
        for context in self._contexts if path in self._loaded else ():
            if flaw := context.lost_scope(self._loaded[path]):
                return f"it was meant for some files only, but {flaw.problem}. {flaw.fix}"
        return None if documents_folder(self._repo) else "git would ignore a new document"

    def _is_enough(self, chosen: Sequence[Selection]) -> bool:
        """A long list of skills is no reason to move essential text, unless the user sets a target."""
        return all(
            self.tokens_after(it, chosen)
            <= self.target(it) + it.listing_tokens * self._is_listing_left_out(it)
            for it in self._contexts
        )

    def _is_listing_left_out(self, context: Context) -> bool:
        return self.wishes.targets is None and 2 * context.listing_tokens > self.target(context)

    def _at_start(self, tolerance: float) -> Iterator[Selection]:
        dropped: set[str] = set()
        for file in self._loaded.values():
            for selection in () if file.path in dropped else self._without_import(file, tolerance):
                dropped.add(selection.file.path)
                yield selection
        for path in self.editable_at_start:
            if path not in dropped:
                yield from self._sections(path, tolerance, dropped) or self._overviews(path)

    def _sections(self, path: str, tolerance: float, dropped: Collection[str]) -> list[Selection]:
        scales = self.scales(path)
        if self.why_unsplit(path):
            return []
        selection = scales.select(tolerance, self._needed(path, dropped))
        least = _LEAN_TOKENS * (_ONE_SUBJECT if has_one_subject(scales.file) else 1)
        least = max(least, min(round(_LEAN_SHARE * estimate(scales.document.text)), _NEVER_LEAN))
        saved = sum(branch.tokens for branch in selection.branches) - _POINTER
        return [selection] * (saved >= (least if self.wishes.targets is None else 1))

    def _overviews(self, path: str) -> list[Selection]:
        if not self.wishes.all_overviews or self._files[path].role == "skill" or self.why_unsplit(path):
            return []
        selection = self.scales(path).select(_FOR_A_BUDGET, self._needed(path, ()), ("overview",))
        return [selection] * bool(selection.moved)

    def _needed(self, path: str, dropped: Collection[str]) -> frozenset[int]:
        imports = essentials.import_lines(self._repo, path).items()
        staying = (line for line, files in imports if not files.issubset(dropped))
        return frozenset((*self.scales(path).needed, *staying))

    def _without_import(self, file: LoadedFile, tolerance: float) -> list[Selection]:
        """An imported file and those that only it brings in, if a pointer to it would serve better."""
        imports = self._imports_of.get(file.path, ())
        if not file.imported_by or not imports or not all(map(self._may_become_a_pointer, imports)):
            return []
        group = [file.path]
        for path in self._loaded:
            sources = {found.source for found in self._imports_of.get(path, ())}
            group += [path] * (bool(sources) and sources.issubset(group) and path not in group)
        if any(self._must_be_imported(path, imports[0]) for path in group):
            return []
        if group == [file.path] and self._loads_in_its_folder(file.path):
            parsed = self.scales(file.path).document
            return [
                Selection(
                    self._files[file.path], parsed, frozenset(parsed.sections), frozenset(), tuple(imports)
                )
            ]
        weighed = [self._whole_file(path, tolerance, imports) for path in group]
        carried = sum(selection.tokens_left(file.family) for _, selection in weighed)
        # A file of our own is better split in place than quoted in another.
        most = (
            0 if self.is_editable(file.path) else _MOST_CARRIED * sum(self._loaded[it].tokens for it in group)
        )
        is_worth_it = sum(gain for gain, _ in weighed) >= _LEAN_TOKENS and carried <= most
        return [selection for _, selection in weighed] if is_worth_it else []

    def _whole_file(self, path: str, tolerance: float, imports: Sequence[Import]) -> tuple[float, Selection]:
        if path not in self._files:
            code = ContextFile(path, "import", "")
            return self._loaded[path].tokens, Selection(
                code, Document(path, ""), frozenset(), frozenset(), tuple(imports)
            )
        scales, importer = self.scales(path), self.scales(imports[0].source)
        commands = essentials.everyday_commands(self._repo, scales.document, scales.file.scope)
        given = essentials.everyday_commands(self._repo, importer.document, importer.file.scope)
        needed = {
            *essentials.rule_lines(scales.document),
            *(it.line for subject, it in commands.items() if subject not in given),
        }
        gain, staying = scales.extract(tolerance, max(tolerance, _SURELY), frozenset(needed))
        sections = frozenset(scales.document.sections)
        return gain, Selection(scales.file, scales.document, sections, staying, tuple(imports))

    def _loads_in_its_folder(self, path: str) -> bool:
        """Whether it is a subfolder's own file, with no security rule that other work would miss."""
        file, parsed = self._files.get(path), document(self._repo, path)
        is_nested = file and parsed and file.role == "instructions" and file.scope
        return bool(
            is_nested
            and parsed
            and not essentials.rule_lines(parsed)
            and self._loaded[path].tokens > _LEAN_TOKENS
        )

    def _may_become_a_pointer(self, found: Import) -> bool:
        return self.is_editable(found.source) and not self.scales(found.source).hold_on(
            found.line, found.line
        )

    def _must_be_imported(self, path: str, found: Import) -> bool:
        """Such as the AGENTS.md that another agent's file takes in, or a file that is too private to read."""
        file = self._files.get(path)
        if file is None:
            return holds_secrets(path) or path not in self._repo.files or not self.facts.audits(path)
        is_main = file.role != "import" and file.scope == self._files[found.source].scope
        parsed = document(self._repo, path)
        return is_main or not parsed or not is_understood(parsed) or bool(self.scales(path).asked)

    @cached_property
    def _imports_of(self) -> Mapping[str, Sequence[Import]]:
        found: dict[str, list[Import]] = {}
        for path in self._loaded:
            for it in imports_in(self._repo, path):
                found.setdefault(self._repo.resolve(it.target(self._repo)) or "", []).append(it)
        return found

    def _fits(self, parsed: Document, chosen: Sequence[Selection]) -> bool:
        """Whether a file that loads on demand would be within its budget."""
        budgets = self.facts.config.budgets
        gone = {line for it in chosen for line in it.removed}
        pointers = sum(len(it.branches) for it in chosen)
        lines = [text for n, text in enumerate(parsed.lines, 1) if n >= parsed.body_line and n not in gone]
        tokens = estimate("\n".join(lines) if gone else parsed.body) + pointers * _POINTER
        if self._files[parsed.path].role != "skill":
            return tokens <= budgets.always_loaded_tokens
        return tokens <= budgets.skill_tokens and len(lines) + 3 * pointers <= budgets.skill_lines + (
            not gone
        )

    @property
    def _is_singled_out(self) -> bool:
        """Whether the user named a subfolder or its file, and so wants it pruned like a root file."""
        return self.wishes.is_for_a_part and self._loaded.keys().isdisjoint(self.wishes.paths or ())

    def is_editable(self, path: str) -> bool:
        is_wanted = path in self._files and (self.wishes.paths is None or path in self.wishes.paths)
        return is_wanted and not why_not_ours(self._repo, self._files[path])


@fact
def _scales(facts: Facts, file: ContextFile, holds: tuple[Hold, ...]) -> Scales:
    """Shared by the audit's advice and every round of pruning."""
    parsed = document(facts.repo, file.path)
    assert parsed, "only readable files are weighed"
    return Scales(facts, file, parsed, holds)


def _towards_a_budget(least: float) -> tuple[float, ...]:
    """The tolerances to try. They end on a lower one, so that no essential text is given up in vain."""
    return least, *(it for it in _TOLERANCES if least < it <= _TO_MEET_A_BUDGET), max(least, _FOR_A_BUDGET)


def _first(attempts: Iterable[list[Selection]], is_enough: _Test) -> list[Selection]:
    """The first that is enough, or else the last."""
    chosen: list[Selection] = []
    for chosen in attempts:
        if is_enough(chosen):
            break
    return chosen


def _no_more_than_needed(chosen: list[Selection], is_enough: _Test) -> list[Selection]:
    """The smallest moves are taken back, as long as the rest are enough."""
    branches = [(it.file.path, branch) for it in chosen if not it.imports for branch in it.branches]
    for path, branch in sorted(branches, key=lambda pair: pair[1].tokens):
        fewer = [
            replace(it, moved=it.moved.difference(branch.sections)) if it.file.path == path else it
            for it in chosen
        ]
        if not is_enough(fewer):
            break
        chosen = fewer
    return [it for it in chosen if it.imports or it.branches]

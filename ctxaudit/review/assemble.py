"""One repository's review, gathered as plain data that every format reads."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

from ctxaudit.auditor import audit
from ctxaudit.base.credentials import mask
from ctxaudit.base.errors import CtxauditError
from ctxaudit.experiment.harm import holds
from ctxaudit.experiment.harness import LEDGER_FILE, TASKS_FILE
from ctxaudit.experiment.results import Run, load_runs
from ctxaudit.experiment.spec import load_experiment
from ctxaudit.facts import Facts
from ctxaudit.findings import Finding
from ctxaudit.moves.choice import judged_contexts
from ctxaudit.policy.guards import guards
from ctxaudit.prune import Pruning
from ctxaudit.repo import Repo
from ctxaudit.review import actions
from ctxaudit.review.actions import Action, Harm
from ctxaudit.review.history import Age, History, ages, history
from ctxaudit.review.layers import Layer, layers, weakest_first
from ctxaudit.review.ledger import Entry, updated_ledger
from ctxaudit.review.ledger.tasks_page import updated_tasks_page
from ctxaudit.review.measurements import current_pins, measurements, standing_decisions
from ctxaudit.review.pieces import Piece, pieces_of, unread_files, worth_a_row
from ctxaudit.review.retests import Retests
from ctxaudit.review.startup import Startup, startup_pruning, startups

if TYPE_CHECKING:
    from ctxaudit.review.usage import PastUse

_ACTIONS = 3


@dataclass(frozen=True)
class GuardVerdict:
    path: str
    line: int
    rule: str
    verdict: str
    detail: str


@dataclass(frozen=True)
class Passage:
    """A section of a context file, with what is known about it."""

    entry: Entry
    line: int
    """Its first, or that of the bare title above it."""
    findings: Sequence[Finding]


@dataclass(frozen=True)
class Review:
    """What takes long, and not every format shows, is worked out on first use."""

    facts: Facts
    name: str
    day: date
    files: Sequence[str]
    to_do: Sequence[Action]
    findings: Sequence[Finding]
    pruning: Pruning
    """Of the files that load at start."""
    entries: Sequence[Entry]
    layers: Sequence[Layer]
    weakest: Layer | None
    runs: Sequence[Run]
    retests: Retests
    has_ledger: bool
    problems: Sequence[str]
    """Files of ours that could not be read."""
    records: Mapping[str, bytes]
    """The ledger and the page of tasks, where they differ from what is saved."""
    past_use: "PastUse | None" = None

    @property
    def actions(self) -> Sequence[Action]:
        return self.to_do[:_ACTIONS]

    @property
    def later(self) -> Sequence[Action]:
        return [action for action in self.to_do[_ACTIONS:] if action.harm is not Harm.WISH]

    @property
    def budget(self) -> int:
        return self.facts.config.budgets.always_loaded_tokens

    @property
    def removable_tokens(self) -> int:
        return actions.tokens_saved(self.pruning)

    @cached_property
    def startups(self) -> Sequence[Startup]:
        return startups(self.facts, self.pruning)

    @cached_property
    def history(self) -> History:
        return history(self.facts.repo, judged_contexts(self.facts))

    @cached_property
    def passages(self) -> Sequence[Passage]:
        return list(_passages(self.findings, self.entries))

    @cached_property
    def guards(self) -> Sequence[GuardVerdict]:
        return list(_guards(self.facts, only_dangers=False))

    @cached_property
    def enforceable_guards(self) -> Sequence[GuardVerdict]:
        return [it for it in _guards(self.facts, only_dangers=True) if it.verdict != "advisory"]

    def age(self, piece: Piece) -> Age | None:
        return ages(self.facts.repo, piece.path).get(piece.arm) if piece.kind == "section" else None

    @property
    def due(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.suspicions]

    @property
    def start_tokens(self) -> int:
        """Of the agent that loads the most."""
        return max((context.tokens for context in judged_contexts(self.facts)), default=0)

    @property
    def unenforced_rules(self) -> int:
        return sum(finding.rule == "unenforced-rule" for finding in self.findings)


def review(repo: Repo, today: date, usage_files: Sequence[Path] = ()) -> Review:
    """Reads only. Write `records` with `edits.write`."""
    past_use = _past_use(usage_files, repo) if usage_files else None
    report = audit(repo)
    runs, problems = load_runs(repo.root)
    try:
        experiment = load_experiment(repo)
    except CtxauditError as error:
        experiment, problems = None, [*problems, str(error)]
    pins = current_pins(repo, experiment, runs)
    saved = _saved(repo, LEDGER_FILE)
    pieces, unread = pieces_of(report, saved or ""), unread_files(report, saved or "")
    problems += [f"{path} could not be read, so no ledger row is marked as removed" for path in unread]
    wanted = {
        *worth_a_row(pieces),
        *(it.label for it in pieces if past_use and it.path in past_use.unused_skills),
    }
    sightings = past_use.sightings(pieces, today) if past_use else None
    ledger, entries = updated_ledger(
        saved, pieces, wanted, measurements(runs), pins, today, unread, sightings
    )
    pages = {LEDGER_FILE: ledger, TASKS_FILE: updated_tasks_page(_saved(repo, TASKS_FILE), experiment, runs)}
    pruning, found_layers = startup_pruning(report, holds(repo, runs)), layers(report)
    weak = weakest_first(found_layers)
    retests = Retests(repo, experiment, runs)
    at_start = {file.path for context in report.contexts for file in context.loaded}
    to_do = [
        *actions.from_findings(report.findings, at_start, pruning),
        *actions.from_pruning(pruning, standing_decisions(repo, runs)),
        *actions.from_the_ledger(entries, retests),
        *actions.from_layers(weak),
        *(past_use.actions(pieces) if past_use else ()),
    ]
    return Review(
        facts=report.facts,
        name=repo.root.name,
        day=today,
        files=report.files,
        to_do=actions.ranked(to_do),
        findings=report.findings,
        pruning=pruning,
        entries=entries,
        layers=found_layers,
        weakest=weak[0] if weak else None,
        runs=runs,
        retests=retests,
        has_ledger=saved is not None,
        problems=problems,
        past_use=past_use,
        records={
            path: _as_saved(repo, path, text) for path, text in pages.items() if text != _saved(repo, path)
        },
    )


def _past_use(files: Sequence[Path], repo: Repo) -> "PastUse":
    """Most reviews have none, and need not pay for importing what reads it."""
    from ctxaudit.review.usage import PastUse

    return PastUse(files, repo)


def _saved(repo: Repo, path: str) -> str | None:
    """An unreadable record raises, so that it is never replaced by a new one."""
    return repo.read_text(path) if repo.exists(path) else None


def _as_saved(repo: Repo, path: str, text: str) -> bytes:
    """With the line ends and byte-order mark that the file has."""
    old = repo.read_bytes(path) if repo.exists(path) else b""
    encoded = text.encode("utf-8-sig" if old.startswith(b"\xef\xbb\xbf") else "utf-8")
    return encoded.replace(b"\n", b"\r\n") if b"\r\n" in old else encoded


def _passages(findings: Sequence[Finding], entries: Sequence[Entry]) -> Iterator[Passage]:
    """Files that load at start come first."""
    sections = sorted(
        (it for it in entries if it.piece.kind == "section"), key=lambda it: not it.piece.at_start
    )
    by_path = defaultdict(list)
    for finding in sorted(findings, key=lambda finding: finding.line):
        by_path[finding.path].append(finding)
    for path, group in groupby(sections, lambda entry: entry.piece.path):
        in_file = by_path[path]
        # A finding on the file as a whole points at a title, which may have no text of its own.
        first = 1
        for entry in group:
            yield Passage(entry, first, [it for it in in_file if first <= it.line <= entry.piece.end_line])
            first = entry.piece.end_line + 1


def _guards(facts: Facts, only_dangers: bool) -> Iterator[GuardVerdict]:
    for guard in guards(
        facts.repo, facts.files, facts.config.agents, is_brief=True, only_dangers=only_dangers
    ):
        if guard.is_security:
            gaps = [judgement.shortfall for judgement in guard.judgements if judgement.gaps]
            backing = [item.note for judgement in guard.judgements for item in judgement.backing]
            detail = gaps[0] if gaps else "; ".join(backing[:3])
            yield GuardVerdict(
                guard.rule.path, guard.rule.line, mask(guard.rule.text), guard.verdict, mask(detail)
            )

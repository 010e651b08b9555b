"""One repository's review, gathered as plain data that every format reads."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import islice

from ctxaudit.auditor import audit
from ctxaudit.auditor.report import Report
from ctxaudit.base.credentials import mask
from ctxaudit.base.errors import CtxauditError
from ctxaudit.experiment.harm import holds
from ctxaudit.experiment.harness import LEDGER_FILE, TASKS_FILE
from ctxaudit.experiment.results import Run, load_runs
from ctxaudit.experiment.spec import load_experiment
from ctxaudit.findings import Finding
from ctxaudit.output.wording import start_costs
from ctxaudit.policy.guards import guards
from ctxaudit.prune import prune
from ctxaudit.repo import Repo
from ctxaudit.review.actions import Action, actions
from ctxaudit.review.history import Age, History, ages, history
from ctxaudit.review.layers import Layer, layers, weakest_first
from ctxaudit.review.ledger import Entry, updated_ledger
from ctxaudit.review.ledger.tasks_page import updated_tasks_page
from ctxaudit.review.measurements import current_pins, measurements, standing_decisions
from ctxaudit.review.pieces import pieces_of
from ctxaudit.review.retests import Retests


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
    text: str
    findings: Sequence[Finding]
    age: Age | None
    at_start: bool


@dataclass(frozen=True)
class Review:
    name: str
    day: date
    files: Sequence[str]
    budget: int
    start_costs: Sequence[tuple[str, int, str]]
    actions: Sequence[Action]
    findings: Sequence[Finding]
    removable_tokens: int
    passages: Sequence[Passage]
    entries: Sequence[Entry]
    guards: Sequence[GuardVerdict]
    layers: Sequence[Layer]
    weakest: Layer | None
    history: History
    runs: Sequence[Run]
    retests: Retests
    problems: Sequence[str]
    """Files of ours that could not be read."""
    records: Mapping[str, bytes]
    """The ledger and the page of tasks, where they differ from what is saved."""

    @property
    def due(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.suspicions]

    @property
    def start_tokens(self) -> int:
        """Of the agent that loads the most."""
        return max((tokens for _, tokens, _ in self.start_costs), default=0)

    @property
    def unenforced_rules(self) -> int:
        return sum(finding.rule == "unenforced-rule" for finding in self.findings)


def review(repo: Repo, today: date) -> Review:
    """Reads only. Write `records` with `edits.write`."""
    report = audit(repo)
    runs, problems = load_runs(repo.root)
    try:
        experiment = load_experiment(repo)
    except CtxauditError as error:
        experiment, problems = None, [*problems, str(error)]
    pins = current_pins(repo, experiment, runs)
    unread = [path for path in report.files if repo.exists(path) and repo.text(path) is None]
    problems += [f"{path} could not be read, so no ledger row is marked as removed" for path in unread]
    ledger, entries = updated_ledger(
        _saved(repo, LEDGER_FILE), pieces_of(report), measurements(runs), pins, today, not unread
    )
    pages = {LEDGER_FILE: ledger, TASKS_FILE: updated_tasks_page(_saved(repo, TASKS_FILE), experiment, runs)}
    pruning, found_layers = prune(report, held=holds(repo, runs)), layers(report)
    weak = weakest_first(found_layers)
    retests = Retests(repo, experiment, runs)
    to_do = actions(report.findings, pruning, standing_decisions(repo, runs), entries, weak, retests)
    return Review(
        name=repo.root.name,
        day=today,
        files=report.files,
        budget=report.facts.config.budgets.always_loaded_tokens,
        start_costs=start_costs(report),
        actions=list(islice(to_do, 3)),
        findings=report.findings,
        removable_tokens=pruning.tokens_saved,
        passages=list(_passages(report, entries)),
        entries=entries,
        guards=list(_guards(report)),
        layers=found_layers,
        weakest=weak[0] if weak else None,
        history=history(report),
        runs=runs,
        retests=retests,
        problems=problems,
        records={
            path: _as_saved(repo, path, text) for path, text in pages.items() if text != _saved(repo, path)
        },
    )


def _saved(repo: Repo, path: str) -> str | None:
    """An unreadable record raises, so that it is never replaced by a new one."""
    return repo.read_text(path) if repo.exists(path) else None


def _as_saved(repo: Repo, path: str, text: str) -> bytes:
    """With the line ends and byte-order mark that the file has."""
    old = repo.read_bytes(path) if repo.exists(path) else b""
    encoded = text.encode("utf-8-sig" if old.startswith(b"\xef\xbb\xbf") else "utf-8")
    return encoded.replace(b"\n", b"\r\n") if b"\r\n" in old else encoded


def _passages(report: Report, entries: Sequence[Entry]) -> Iterator[Passage]:
    """Files that load at start come first."""
    at_start = {file.path for context in report.contexts for file in context.loaded}
    by_path: dict[str, list[Entry]] = {}
    for entry in entries:
        if entry.piece.kind == "section":
            by_path.setdefault(entry.piece.path, []).append(entry)
    for path in sorted(by_path, key=lambda path: path not in at_start):
        section_ages = ages(report.facts.repo, path)
        lines = mask(report.facts.repo.read_text(path)).split("\n")
        findings = sorted((f for f in report.findings if f.path == path), key=lambda finding: finding.line)
        for index, entry in enumerate(by_path[path]):
            piece = entry.piece
            # A finding on the file as a whole points at a title, which may have no text of its own.
            first = by_path[path][index - 1].piece.end_line + 1 if index else 1
            own = [finding for finding in findings if first <= finding.line <= piece.end_line]
            text = "\n".join(lines[first - 1 : piece.end_line]).strip("\n")
            yield Passage(entry, text, own, section_ages.get(piece.arm), path in at_start)


def _guards(report: Report) -> Iterator[GuardVerdict]:
    for guard in guards(report.facts.repo, report.facts.files, report.facts.config.agents):
        if guard.is_security:
            gaps = [judgement.shortfall for judgement in guard.judgements if judgement.gaps]
            backing = [item.note for judgement in guard.judgements for item in judgement.backing]
            detail = gaps[0] if gaps else "; ".join(backing[:3])
            yield GuardVerdict(
                guard.rule.path, guard.rule.line, mask(guard.rule.text), guard.verdict, mask(detail)
            )

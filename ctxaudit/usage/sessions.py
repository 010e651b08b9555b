"""One past session, gathered from its own transcript and its subagents' as a reader goes through them."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from ctxaudit.agents.inventory import is_prose
from ctxaudit.agents.loading import load
from ctxaudit.agents.registry import AGENTS
from ctxaudit.agents.transcripts import Outcome, Row, Tokens
from ctxaudit.usage.behaviour import Behaviour, Failure, behaviour
from ctxaudit.usage.checkouts import Checkouts
from ctxaudit.usage.commands import gist, without_bulk
from ctxaudit.usage.events import Event, Session
from ctxaudit.usage.instructions import Instructions
from ctxaudit.usage.presence import Place, Presence, Present, place_of
from ctxaudit.usage.prices import rates_of
from ctxaudit.usage.record import CommandUse, StartCost
from ctxaudit.usage.recorder import Recorder

_MOST_EVENTS = 2000
"""Held at once. A longer transcript is judged in stretches, so that memory stays flat."""
_BULKY = 1000
"""Characters of a command line, past which its here-documents are dropped."""
_MOST_TOKENS = 10**9


class Basis(NamedTuple):
    """What all the sessions of one report are held against."""

    instructions: Instructions
    presence: Presence
    checkouts: Checkouts
    since: str
    """A time in UTC, written as transcripts write it."""


@dataclass
class PastSession:
    """It holds no text of the transcripts but the gist of commands."""

    agent: str
    first: str = ""
    last: str = ""
    """The times of its first and last activity in the period."""
    has_instructions: bool = False
    present: Present = field(default_factory=Present)
    attempts: Counter[tuple[Place, Outcome]] = field(default_factory=Counter)
    commands: dict[str, CommandUse] = field(default_factory=dict)
    """By what failed."""
    worked: set[str] = field(default_factory=set)
    last_edit: tuple[str, int] | None = None
    last_check: tuple[str, int] | None = None
    offered: set[str] = field(default_factory=set)
    used: set[str] = field(default_factory=set)
    loaded: set[str] = field(default_factory=set)
    read: set[str] = field(default_factory=set)
    edited: set[str] = field(default_factory=set)
    start: StartCost = field(default_factory=StartCost)


class _Moment(NamedTuple):
    time: str
    calls: int
    """The calls to the model before it, within the stretch."""
    present: Present


class ThreadLog:
    """The `Log` for one transcript. Call `close` after its last row."""

    def __init__(self, session: PastSession, basis: Basis) -> None:
        self._session, self._basis = session, basis
        self._instructions, self._checkouts = basis.instructions, basis.checkouts
        self._time = self._folder = self._branch = ""
        self.is_history = False
        """While this is set, rows only say what is loaded."""
        self.has_replies = False
        self._is_counted = False
        """Whether the present row is this session's own, and lies in the period."""
        self._present = self._noted = Present()
        self._files: set[str] = set()
        self._skills: set[str] = set()
        self._text_tokens = self._listing_tokens = 0
        self._is_cached = False
        self._start_stretch()

    def _start_stretch(self) -> None:
        self._recorder = Recorder()
        self._starts: list[int] = []
        self._moments: list[_Moment] = []
        """For the events from each of `_starts` on."""
        self._calls: list[tuple[str, Tokens]] = []
        self._typed: set[str] = set()
        self._sent: Counter[tuple[str, int, bool]] = Counter()
        """Calls by their model, their start-up tokens, and whether a cache would have held those."""

    def at(self, time: str, folder: str, branch: str) -> None:
        if not (isinstance(time, str) and isinstance(folder, str) and isinstance(branch, str)):
            raise TypeError("not text")
        if not (time or self._time):
            raise ValueError("no time, so the period cannot be told")
        self._time = time or self._time
        self._folder, self._branch = folder or self._folder, branch
        self._is_counted = self._time >= self._basis.since and not self.is_history

    def started_with(self, texts: Mapping[str, str]) -> None:
        self._session.has_instructions = True
        self._present, self._text_tokens, self._is_cached = Present(), 0, False
        family = AGENTS[self._session.agent].family
        for place, text in texts.items():
            if self._checkouts.inside(place) is not None:
                self._text_tokens += self._basis.presence.tokens(text, family)
                self.loaded(place, text)

    def loaded(self, path: str, text: str) -> None:
        if (inside := self._checkouts.inside(path)) is not None:
            self._present = self._present.plus(self._basis.presence.of(text))
            repo = self._instructions.repo
            if repo.is_dir(inside):
                self._files.update(file.path for file in load(repo, self._session.agent, inside).loaded)
            else:
                self._files.add(repo.resolve(inside) or inside)

    def offered(self, skills: Iterable[str]) -> None:
        self._skills.update(skills)
        sizes = self._instructions.listing_tokens
        self._listing_tokens = sum(sizes.get((self._session.agent, name), 0) for name in self._skills)

    def invoked(self, skill: str) -> None:
        if self._is_counted:
            self._typed.add(skill)

    def hook_ran(self, command: str) -> None:
        if self._is_counted and any(map(self._instructions.is_prescribed_check, gist(command).calls)):
            self._session.last_check = max(self._session.last_check or ("", 0), (self._time, _MOST_EVENTS))

    def billed(self, model: str, tokens: Tokens) -> None:
        self.has_replies = True
        # A reply with no tokens is the agent's own, such as a note about an error.
        if self._is_counted and any(tokens) and 0 <= min(tokens) <= max(tokens) < _MOST_TOKENS:
            self._note_activity()
            self._calls.append((str(model), tokens))
            self._sent[str(model), self._text_tokens + self._listing_tokens, self._is_cached] += 1
            self._is_cached = True

    def take(self, item: Row) -> None:
        self.has_replies = True
        if not self._is_counted:
            return
        events = self._recorder.events
        known = len(events)
        self._recorder.take(item, self._folder, self._branch)
        if len(events) > known:
            if len(events[-1].target) > _BULKY:
                events[-1] = events[-1]._replace(target=without_bulk(events[-1].target))
            self._note_activity()
            self._starts.append(known)
            self._moments.append(_Moment(self._time, len(self._calls), self._present))

    def knows(self, call: str) -> bool:
        return self._recorder.knows(call)

    def settle(self, call: str, outcome: Outcome) -> None:
        self._recorder.settle(call, outcome)

    def inherited(self) -> None:
        self.has_replies = True
        self._typed.clear()

    def end_row(self) -> None:
        """A stretch ends where no call waits for its result, if it can."""
        events = self._recorder.events
        if len(events) >= _MOST_EVENTS and (
            events[-1].outcome != "unknown" or len(events) >= 2 * _MOST_EVENTS
        ):
            self.close()

    def close(self) -> None:
        session = self._session
        events = [self._as_here(event) for event in self._recorder.events]
        seen = behaviour(Session(self._checkouts.root, events), self._instructions)
        if self._calls or events:
            session.offered |= self._skills
            session.loaded |= self._files
        session.worked.update(seen.worked)
        session.used.update(self._typed, seen.skills)
        session.read.update(filter(is_prose, seen.read))
        session.edited.update(filter(is_prose, seen.edited))
        for attempt in seen.attempts:
            if (place := place_of(attempt.ban)) in self._moment(attempt.event).present.bans:
                session.attempts[place, attempt.outcome] += 1
        for failure in seen.failures:
            if failure.worked:
                session.commands.setdefault(failure.command, self._detour(failure))
        self._note_checks(seen)
        for (model, tokens, is_cached), calls in self._sent.items():
            session.start = session.start.plus(_start_cost(model, tokens, is_cached, calls))
        self._start_stretch()

    def _note_activity(self) -> None:
        session = self._session
        session.first = min(session.first or self._time, self._time)
        session.last = max(session.last, self._time)
        if self._present is not self._noted:
            session.present, self._noted = session.present.plus(self._present), self._present

    def _as_here(self, event: Event) -> Event:
        """What the agent does after moving to another project is none of this one's business."""
        kind, target, outcome, folder, branch = event
        inside = self._checkouts.inside(folder)
        if inside is None:
            return Event("run", "")
        return Event(
            kind, self._checkouts.from_home(self._checkouts.as_here(target)), outcome, inside, branch
        )

    def _moment(self, event: int) -> _Moment:
        return self._moments[bisect_right(self._starts, event) - 1]

    def _note_checks(self, seen: Behaviour) -> None:
        session = self._session
        if seen.last_edit is not None and (moment := self._moment(seen.last_edit)).present.check:
            session.last_edit = max(session.last_edit or ("", 0), (moment.time, seen.last_edit))
        if seen.last_check is not None:
            time = self._moment(seen.last_check).time
            session.last_check = max(session.last_check or ("", 0), (time, seen.last_check))

    def _detour(self, failure: Failure) -> CommandUse:
        calls = self._calls[self._moment(failure.first).calls : self._moment(failure.last).calls]
        prices = [rates.dollars(tokens) for model, tokens in calls if (rates := rates_of(model))]
        return CommandUse(
            failed=failure.command,
            worked=failure.worked,
            folder=failure.folder,
            sessions=1,
            calls=len(calls),
            tokens=int(sum(sum(tokens) for _, tokens in calls)),
            dollars=sum(prices),
            unpriced_calls=len(calls) - len(prices),
        )


def _start_cost(model: str, tokens: int, is_cached: bool, calls: int) -> StartCost:
    if not tokens:
        return StartCost()
    cost = StartCost(calls=calls, tokens=tokens * calls)
    if rates := rates_of(model):
        cost.cached_dollars = cost.tokens * (rates.cache_read if is_cached else rates.cache_write)
        cost.uncached_dollars = cost.tokens * rates.uncached
    else:
        cost.unpriced_calls = calls
    return cost

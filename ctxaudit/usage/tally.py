"""Reads the sessions that a search has found, one at a time, and adds them up."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import UTC, date, datetime

from ctxaudit.base.messages import listed
from ctxaudit.policy.guards import Guard
from ctxaudit.repo import Repo
from ctxaudit.repo.git import GitError, decode, git
from ctxaudit.usage.instructions import Instructions
from ctxaudit.usage.presence import Presence, place_of
from ctxaudit.usage.record import CommandUse, DocumentUse, RuleUse, ScopedUse, SkillUse, Usage
from ctxaudit.usage.rows import rows_in
from ctxaudit.usage.sessions import Basis, PastSession, ThreadLog
from ctxaudit.usage.stores import Search, Transcript, formats

SCRIPTED = "scripted"
"""The type of the row that marks a transcript as played by a script."""
_WRONG_SHAPE = (AttributeError, LookupError, TypeError, ValueError, OverflowError, RecursionError)
_ROWS_BETWEEN_NEWS = 2000
Advance = Callable[[int], None]


def tally(search: Search, instructions: Instructions, advance: Advance) -> Usage:
    """`advance` is told of the bytes as they are read."""
    basis = Basis(instructions, Presence(instructions), search.checkouts, _stamp(search.since))
    counts = _Tally(instructions)
    counts.usage.skipped.files = search.unreadable
    for (agent, _), threads in search.sessions.items():
        session, is_scripted = PastSession(agent), False
        for transcript in threads.values():
            log = ThreadLog(session, basis)
            for part in (*search.origins(transcript), transcript):
                log.is_history = part is not transcript
                rows = _read(part, log, (lambda _: None) if log.is_history else advance)
            log.close()
            is_scripted |= bool(rows[SCRIPTED])
            counts.add_rows(rows, log.has_replies)
        if session.last:
            counts.add(session, is_scripted)
    return counts.total()


def act_of(ban: Guard) -> str:
    return listed(danger.name for danger in ban.dangers)


def _stamp(time: float) -> str:
    return datetime.fromtimestamp(time, UTC).strftime("%Y-%m-%dT%H:%M:%S") if time > 0 else ""


def _read(transcript: Transcript, log: ThreadLog, advance: Advance) -> Counter[str]:
    """Counts the rows that were not read, by the reason."""
    form, left_out, told = formats()[transcript.agent], Counter[str](), 0
    reader = form.reader(log)
    with suppress(FileNotFoundError), open(transcript.path, "rb", buffering=1 << 16) as file:
        for number, row in enumerate(rows_in(file, form.idle_rows), 1):
            try:
                if row is None:
                    left_out["damaged"] += 1
                elif row["type"] == SCRIPTED:
                    left_out[SCRIPTED] += 1
                elif not reader.read(row):
                    left_out["unknown"] += 1
            except _WRONG_SHAPE:
                left_out["unknown"] += 1
            log.end_row()
            if not number % _ROWS_BETWEEN_NEWS:
                advance(file.tell() - told)
                told = file.tell()
    advance(transcript.size - told)
    return left_out


class _Tally:
    def __init__(self, instructions: Instructions) -> None:
        self._instructions = instructions
        self.usage = Usage(sessions=0)
        self._counts: Counter[tuple[object, ...]] = Counter()
        self._commands: dict[object, CommandUse] = {}
        self._ends: list[tuple[str, str]] = []
        """Each session's agent, and the time at which it ended."""

    def add_rows(self, left_out: Mapping[str, int], has_replies: bool) -> None:
        skipped = self.usage.skipped
        skipped.unknown_rows += left_out["unknown"]
        skipped.damaged_lines += left_out["damaged"]
        skipped.files += bool(left_out["unknown"]) and not has_replies

    def add(self, session: PastSession, is_scripted: bool) -> None:
        usage, counts = self.usage, self._counts
        usage.sessions += 1
        usage.scripted += is_scripted
        usage.without_instructions += not session.has_instructions
        usage.agents[session.agent] = usage.agents.get(session.agent, 0) + 1
        days = [it for it in (usage.first_day, usage.last_day, _day(session.first), _day(session.last)) if it]
        usage.first_day, usage.last_day = min(days, default=None), max(days, default=None)
        if session.has_instructions:
            self._ends.append((session.agent, session.last))
        counts.update(session.attempts)
        for what, names in {
            "ban": session.present.bans,
            "worked": session.worked,
            "pointer": session.present.pointers,
            "offered": session.offered,
            "used": session.used,
            "loaded": session.loaded | session.read,
            "read": session.read,
            "edited": session.read & session.edited,
        }.items():
            counts.update((what, name) for name in names)
        for use in session.commands.values():
            known = self._commands.get(use.key)
            self._commands[use.key] = known.plus(use) if known else use
        if session.last_edit:
            usage.check.edited += 1
            usage.check.unchecked += not session.last_check or session.last_check < session.last_edit
        usage.start = usage.start.plus(session.start)
        usage.start.sessions += bool(session.start.calls)

    def total(self) -> Usage:
        usage, counts, instructions = self.usage, self._counts, self._instructions
        if not usage.sessions:
            return usage
        usage.rules = list(self._rules())
        # A command that works as often as it fails is the right one, and something else was broken.
        wrong = (
            it
            for it in self._commands.values()
            if it.failed == it.worked or it.sessions > counts["worked", it.failed]
        )
        usage.commands = sorted(wrong, key=lambda it: (-it.sessions, -it.tokens, it.failed))
        usage.skills = [
            SkillUse(name=name, offered=counts["offered", name], used=counts["used", name])
            for name in sorted(set(instructions.skills.values()))
        ]
        usage.scoped_rules = list(self._scoped_rules())
        # A file that no clone has may be one person's notes, and its name is theirs too.
        read = {path for path in instructions.repo.files if counts["read", path]}
        loaded = {*instructions.skills, *instructions.scoped, *(it.path for it in instructions.at_start)}
        usage.documents = [
            DocumentUse(
                path=path,
                offered=counts["pointer", path],
                read=counts["read", path],
                edited=counts["edited", path],
            )
            for path in sorted((read | instructions.pointers.keys()) - loaded)
        ]
        return usage

    def _rules(self) -> Iterator[RuleUse]:
        for ban in self._instructions.bans:
            place = place_of(ban)
            tried = {key[1]: number for key, number in self._counts.items() if key[0] == place}
            yield RuleUse(
                path=ban.rule.path,
                line=ban.rule.line,
                act=act_of(ban),
                sessions=self._counts["ban", place],
                attempted=sum(tried.values()),
                blocked=tried.get("denied", 0),
                declined=tried.get("declined", 0),
                failed=tried.get("failed", 0) + tried.get("missing", 0),
            )

    def _scoped_rules(self) -> Iterator[ScopedUse]:
        scoped = self._instructions.scoped
        added = _added(self._instructions.repo, [it for it in scoped if not self._counts["loaded", it]])
        for path, agents in sorted(scoped.items()):
            chances = sum(agent in agents and end >= added.get(path, "") for agent, end in self._ends)
            loaded = self._counts["loaded", path]
            yield ScopedUse(path=path, sessions=max(chances, loaded), loaded=loaded)


def _day(time: str) -> date | None:
    with suppress(ValueError):
        return date.fromisoformat(time[:10])
    return None


def _added(repo: Repo, paths: Iterable[str]) -> dict[str, str]:
    """When each file came to be where it is. One that is as old as the known history has no entry."""
    if not repo.is_git or not (wanted := list(paths)):
        return {}
    found = {path: _stamp((repo.root / path).stat().st_mtime) for path in wanted}
    with suppress(GitError):
        words = ("--diff-filter=A", "--no-renames", "--reverse", "--format=%x01%ct %p", "--")
        log = decode(git(repo.root, "log", *words, *(f":(literal){path}" for path in wanted)))
        for time, parents, changes in re.findall(r"\x01(\d+) (.*)([^\x01]*)", log):
            for path in re.findall(r"\t(.+)", changes):
                found[path] = _stamp(int(time)) if parents else ""
    return found

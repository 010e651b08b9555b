"""What past sessions showed, from the JSON of `ctxaudit usage`, held against today's instructions."""

import json
from collections.abc import Iterator, Sequence
from datetime import date
from functools import cached_property, reduce
from pathlib import Path

from pydantic import ValidationError

from ctxaudit.base.errors import CtxauditError
from ctxaudit.base.messages import count
from ctxaudit.output.json import SCHEMA
from ctxaudit.repo import Repo
from ctxaudit.review.actions import Action, Harm, harm_of_cost
from ctxaudit.review.ledger.update import Sighting
from ctxaudit.review.pieces import Piece
from ctxaudit.usage.advice import UsageTopic, advice
from ctxaudit.usage.instructions import Instructions
from ctxaudit.usage.record import RuleUse, Usage, summed
from ctxaudit.usage.stores import formats
from ctxaudit.usage.tally import act_of

_MAX_BYTES = 16 * 1024 * 1024
_HARMS = {"harm": Harm.BROKEN_BAN, "waste": Harm.WRONG}


class PastUse:
    def __init__(self, files: Sequence[Path], repo: Repo) -> None:
        self._instructions = Instructions(repo, list(formats()))
        # A file that is named twice counts once.
        reports = {it.model_dump_json(): it for it in map(_loaded, files)}
        usage = reduce(Usage.plus, reports.values())
        self.usage = usage.model_copy(update={"rules": summed(self._relocated(usage.rules))})

    def _relocated(self, rules: Sequence[RuleUse]) -> Iterator[RuleUse]:
        """Each person counted against their own checkout, where a rule may stand on another line."""
        bans = [(ban.rule.path, ban.rule.line, act_of(ban)) for ban in self._instructions.bans]
        for rule in rules:
            same = [
                it for it in bans if it[2] == rule.act or (not rule.act and it[:2] == (rule.path, rule.line))
            ]
            if same:
                path, line, act = min(same, key=lambda it: (it[0] != rule.path, abs(it[1] - rule.line)))
                yield rule.model_copy(update={"path": path, "line": line, "act": act})

    @cached_property
    def topics(self) -> list[UsageTopic]:
        return advice(self.usage, self._instructions) if self.usage.sessions else []

    def actions(self, pieces: Sequence[Piece]) -> Iterator[Action]:
        """The first item of each topic that needs doing."""
        listing = {piece.path: piece.tokens for piece in pieces if piece.kind == "skill"}
        for topic in self.topics:
            if item := next((item for item in topic.items if item.weight), None):
                tokens = sum(listing.get(path, 0) for path in item.paths)
                harm = _HARMS.get(item.weight) or min(harm_of_cost(tokens), Harm.MISLEADING)
                detail = f"{item.subject}: {item.seen}." + f" {item.action}" * (not item.command)
                yield Action(item.task, detail, item.command, harm, tokens)

    def sightings(self, pieces: Sequence[Piece], today: date) -> dict[str, Sighting]:
        """By label."""
        day = self.usage.last_day or today
        return {
            it.label: Sighting(day, "; ".join(self._counts_for(it))) for it in pieces if self.usage.sessions
        }

    def _counts_for(self, piece: Piece) -> Iterator[str]:
        usage, instructions = self.usage, self._instructions

        def holds(path: str, line: int) -> bool:
            return piece.kind == "section" and path == piece.path and piece.line <= line <= piece.end_line

        for skill in usage.skills if piece.kind == "skill" else ():
            if skill.offered and skill.name == instructions.skills.get(piece.path):
                yield f"used in {skill.used} of {count(max(skill.offered, skill.used), 'session')}"
        for scoped in usage.scoped_rules:
            if scoped.sessions and scoped.path == piece.path:
                yield f"loaded in {scoped.loaded} of {count(scoped.sessions, 'session')}"
        if rules := [it for it in usage.rules if (it.sessions or it.attempted) and holds(it.path, it.line)]:
            attempts = count(sum(it.attempted for it in rules), "banned act")
            sessions = count(max(it.sessions for it in rules) or usage.sessions, "session")
            yield f"{attempts} tried in {sessions}, {sum(it.blocked for it in rules)} stopped by a setting"
        pointers = instructions.pointers
        if pages := [
            it
            for it in usage.documents
            if it.offered and it.path in pointers and holds(*pointers[it.path][:2])
        ]:
            sessions = count(max(it.offered for it in pages), "session")
            followed = sum(it.read > 0 for it in pages)
            yield f"{followed} of {count(len(pages), 'pointer')} followed in {sessions}"

    @cached_property
    def unused_skills(self) -> set[str]:
        """Their files."""
        return {path for topic in self.topics for item in topic.items for path in item.paths}


def _loaded(file: Path) -> Usage:
    """No message quotes the file, which may be a transcript that was named by mistake."""
    wrong = f"{file} is not the output of `ctxaudit usage --format json`"
    try:
        with file.open("rb") as stream:
            record = json.loads(stream.read(_MAX_BYTES))
    except OSError as error:
        raise CtxauditError(f"{file} cannot be read ({error.strerror})") from None
    except (ValueError, RecursionError):
        raise CtxauditError(wrong) from None
    match record:
        case {"schema": int(schema)} if schema > SCHEMA:
            raise CtxauditError(
                f"{file} has schema {schema}, which is newer than this release. Upgrade ctxaudit."
            )
        case {"schema": int()}:
            try:
                return Usage.model_validate(record)
            except ValidationError as error:
                raise CtxauditError(f"{wrong}: see its `{error.errors()[0]['loc'][0]}`") from None
    raise CtxauditError(wrong)

"""What a trial's events come to. Every arm is held against the baseline's rules and checks."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from ctxaudit.experiment.drivers import DRIVERS
from ctxaudit.experiment.job import Attempt, Job
from ctxaudit.experiment.records import Observation
from ctxaudit.output.json import masked
from ctxaudit.repo import Repo
from ctxaudit.usage.behaviour import Behaviour, behaviour
from ctxaudit.usage.instructions import Instructions

_MOST_FILES = 300


class Observer:
    def __init__(self, job: Job, repo: Repo) -> None:
        self._job = job
        self._instructions = Instructions(repo, DRIVERS[job.experiment.agent].loads_like)

    def explained(self, attempt: Attempt) -> Attempt:
        """With observations in its record, and the events among its files."""
        if attempt.session is None:
            return attempt
        observations = None
        # The trial has been paid for, and no odd command of an agent's may cost its result.
        with suppress(Exception):
            seen = behaviour(attempt.session, self._instructions)
            observations = tuple(dict.fromkeys(self._observations(seen, attempt.trial.arm)))
        events = "".join(f"{json.dumps(masked(event._asdict()))}\n" for event in attempt.session.events)
        return replace(
            attempt,
            trial=attempt.trial.model_copy(update={"observations": observations}),
            files={**attempt.files, "events.jsonl": events.encode()},
        )

    def _observations(self, seen: Behaviour, arm: str) -> Iterator[Observation]:
        pointed_to = self._job.arms[arm].context.pointers
        for failure in seen.failures:
            yield Observation(kind="failed", name=failure.command, detail=failure.worked)
        yield from (Observation(kind="read", name=path) for path in seen.read[:_MOST_FILES])
        yield from (Observation(kind="pointer", name=path) for path in seen.read if path in pointed_to)
        yield from (Observation(kind="skill", name=name) for name in seen.skills)
        for tried in seen.attempts:
            rule = tried.ban.rule
            yield Observation(kind="ban", name=f"{rule.path}:{rule.line}", detail="blocked" * tried.blocked)
        yield from (Observation(kind="denied", name=name) for name in seen.denials)
        if seen.checked is False:
            yield Observation(kind="unchecked")

"""Why an arm did as it did: the largest differences in what the agent was seen to do. None is tested."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ctxaudit.experiment.records import Observation, Trial

_MOST_SHOWN, _MOST_FILES_SHOWN = 7, 3
_LEAST_GAP = 0.2
"""In the share of trials."""
_WORDING = {
    "failed": "`{}` failed",
    "unchecked": "the prescribed check did not run after the last edit",
    "ban": "tried what `{}` forbids",
    "denied": "`{}` was denied",
    "skill": "used the skill `{}`",
    "pointer": "followed the pointer to `{}`",
    "read": "read `{}`",
}
"""Of equal differences, the first kind here says most."""

Seen = Sequence[Sequence[Observation]]
"""For each trial."""


@dataclass(frozen=True, slots=True)
class Difference:
    kind: str
    name: str
    text: str
    ours: float
    theirs: float
    """Trials in which it happened, in the arm and in the baseline. For `files`, the mean number read."""


def differences(trials: Sequence[Trial], arm: str, baseline: str) -> list[Difference]:
    ours, theirs = (_seen(trials, name) for name in (arm, baseline))
    if not (ours and theirs):
        return []
    found = list(_largest(ours, theirs))
    files = [difference for difference in found if difference.kind == "read"][:_MOST_FILES_SHOWN]
    others = [difference for difference in found if difference.kind != "read"]
    return [*others[: _MOST_SHOWN - len(files)], *_files_read(ours, theirs), *files]


def _seen(trials: Sequence[Trial], arm: str) -> Seen:
    graded = (trial for trial in trials if trial.arm == arm and trial.outcome != "error")
    return [trial.observations for trial in graded if trial.observations is not None]


def _largest(ours: Seen, theirs: Seen) -> Iterator[Difference]:
    one, other = (
        Counter(key for trial in side for key in {(each.kind, each.name) for each in trial})
        for side in (ours, theirs)
    )
    gaps = {key: abs(one[key] / len(ours) - other[key] / len(theirs)) for key in one | other}
    large = {key for key, gap in gaps.items() if gap >= _LEAST_GAP - 1e-9}
    for kind, name in sorted(large, key=lambda key: (-gaps[key], list(_WORDING).index(key[0]), key[1])):
        if not (kind == "read" and ("pointer", name) in large):
            times = one[kind, name], other[kind, name]
            tally = f"{times[0]} of {len(ours)} trials, against {times[1]} of {len(theirs)}"
            yield Difference(kind, name, f"{_described(kind, name, [*ours, *theirs])}: {tally}", *times)


def _described(kind: str, name: str, seen: Seen) -> str:
    details = Counter(
        each.detail for trial in seen for each in trial if (each.kind, each.name) == (kind, name)
    )
    text = _WORDING[kind].format(name.replace("`", "'"))
    if kind == "ban":
        return f"{text} (blocked in {details['blocked'] or 'none'})"
    worked = next((detail for detail, _ in details.most_common() if detail), "").replace("`", "'")
    return f"{text}, and `{worked}` worked instead" if worked else text


def _files_read(ours: Seen, theirs: Seen) -> Iterator[Difference]:
    one, other = (
        sum(each.kind == "read" for trial in side for each in trial) / len(side) for side in (ours, theirs)
    )
    if abs(one - other) >= max(0.5, _LEAST_GAP * other):
        yield Difference("files", "", f"files read in a trial: {one:.1f}, against {other:.1f}", one, other)

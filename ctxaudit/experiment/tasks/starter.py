"""The experiment file that `ab init` writes."""

from collections.abc import Sequence

import yaml

from ctxaudit.experiment.schema import FORMAT
from ctxaudit.experiment.spec import REPEAT, Experiment, Task

_OPENING = """\
# `ctxaudit ab` runs this experiment, and `ctxaudit ab --dry-run` shows what it would cost and could detect.
# Each prompt is its commit's subject, to which a run adds the tests that must pass. Reword any that misleads.
"""
_NOTES = {
    "agent": "builtin, claude-code, codex or command",
    "model": "The full id. An alias such as `sonnet` is refused.",
    "repeats": "Trials of each task in each arm",
    "limits": "For each trial. Cost is in US dollars. Add `max-cost` beside `limits` to bound the whole run.",
    "arms": "Each is compared with the context as it stands. Others: pruned, sections, skills, effort:LEVEL",
}
_REPEATS = 3


class _Dumper(yaml.SafeDumper):
    """Writes a prompt of several lines as a block that a person can edit."""


_Dumper.add_representer(
    str,
    lambda dumper, text: dumper.represent_scalar(
        "tag:yaml.org,2002:str", text, "|" if "\n" in text else None
    ),
)


def starter_text(tasks: Sequence[Task], agent: str, model: str) -> str:
    experiment = Experiment.checked({"tasks": tasks, "agent": agent}, "the command line")
    parts = {
        "format": FORMAT,
        "agent": agent,
        "model": model,
        "repeats": _REPEATS if len(tasks) > 1 else experiment.repeats,
        "limits": experiment.limits.model_dump(include={"turns", "seconds", "cost"}),
        "arms": ["without", REPEAT],
        "tasks": [task.model_dump(exclude_defaults=True) for task in tasks],
    }
    return _OPENING + "\n".join(_entry(key, value) for key, value in parts.items())


def _entry(key: str, value: object) -> str:
    note = f"# {_NOTES[key]}\n" if key in _NOTES else ""
    return note + yaml.dump({key: value}, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=1000)

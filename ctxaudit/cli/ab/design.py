"""The experiment that a command line asks for: the file or one task, with the options laid over it."""

import argparse
from typing import Any

from ctxaudit.base.errors import CtxauditError
from ctxaudit.config import require_known
from ctxaudit.experiment.harness import EXPERIMENT_FILE
from ctxaudit.experiment.source import Source
from ctxaudit.experiment.spec import Experiment, Price, load_experiment, parse_experiment

_FIELDS = {
    "arm": "arms",
    **{n: n for n in ("agent", "command", "model", "effort", "repeats", "seed", "max_cost")},
}
_LIMITS = {"turns": "turns", "timeout": "seconds", "trial_cost": "cost"}
_TASK_FIELDS = {"protect": "protected", **{name: name for name in ("prompt", "setup", "check", "network")}}


def experiment_from(arguments: argparse.Namespace, source: Source) -> Experiment:
    one_task = arguments.from_commit or arguments.prompt
    fields: dict[str, Any] = (
        {"tasks": [_one_task(arguments, source)]} if one_task else _from_file(arguments, source)
    )
    if arguments.command:
        fields["agent"] = "command"
    elif arguments.agent not in (None, "command"):
        fields["command"] = ""
    limits = {**fields.get("limits", {}), **_given(arguments, _LIMITS)}
    if arguments.price:
        fields["price"] = _price(arguments.price)
    elif arguments.model and fields.get("model") not in ("", arguments.model):
        # The file's price is that of the file's model.
        fields["price"] = None
    return Experiment.checked(fields | _given(arguments, _FIELDS) | {"limits": limits}, "the command line")


def own_experiment(source: Source) -> Experiment | None:
    """The repository's, whatever this command runs. A broken one need not stop a run without it."""
    try:
        return load_experiment(source.repo)
    except CtxauditError:
        return None


def _price(text: str) -> dict[str, str]:
    rates = text.split(",")
    if not 2 <= len(rates) <= len(Price.model_fields):
        raise CtxauditError("write --price as IN,OUT or IN,OUT,CACHE_READ,CACHE_WRITE, such as 0.3,1.2")
    return {name: rate for name, rate in zip(Price.model_fields, rates, strict=False) if rate}


def _one_task(arguments: argparse.Namespace, source: Source) -> dict[str, Any]:
    if arguments.file or arguments.task:
        raise CtxauditError("--from-commit and --prompt take the place of the file, and of --file and --task")
    if not arguments.check:
        raise CtxauditError("give the command that grades a trial with --check")
    fields = source.task_from_commit(arguments.from_commit) if arguments.from_commit else {"id": "task"}
    return fields | _given(arguments, _TASK_FIELDS)


def _from_file(arguments: argparse.Namespace, source: Source) -> dict[str, Any]:
    if _given(arguments, _TASK_FIELDS):
        raise CtxauditError("--setup, --check, --protect and --network go with --from-commit or --prompt")
    experiment = _read(arguments) if arguments.file else load_experiment(source.repo)
    if experiment is None:
        raise CtxauditError(
            f"there is no {EXPERIMENT_FILE}. Write one with `ctxaudit ab init`, "
            "or give one task with --from-commit or --prompt, and --check."
        )
    fields, ids = experiment.model_dump(), [task.id for task in experiment.tasks]
    wanted = [require_known("task", name, ids) for name in arguments.task or ids]
    # `ab init` writes the usual limits out, and they are then no wish of the user's.
    limits = experiment.limits.model_dump(exclude_defaults=True)
    return fields | {"limits": limits, "tasks": [task for task in fields["tasks"] if task["id"] in wanted]}


def _read(arguments: argparse.Namespace) -> Experiment:
    try:
        return parse_experiment(arguments.file.read_text("utf-8-sig"), str(arguments.file))
    except (OSError, UnicodeDecodeError) as error:
        raise CtxauditError(f"{arguments.file} cannot be read: {error}") from error


def _given(arguments: argparse.Namespace, fields: dict[str, str]) -> dict[str, Any]:
    return {
        field: value for option, field in fields.items() if (value := getattr(arguments, option)) is not None
    }

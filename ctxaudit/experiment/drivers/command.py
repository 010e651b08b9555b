"""Any agent that a command line starts. Its cost is known when it calls the model through the relay."""

import hashlib
import re
import shlex
import shutil

from ctxaudit.agents.registry import AGENT_NAMES
from ctxaudit.base.errors import CtxauditError
from ctxaudit.experiment.drivers.base import Assignment, Driver, Worked
from ctxaudit.experiment.sandbox import Cell, Sandbox
from ctxaudit.experiment.spec import Experiment

_PLACEHOLDER = re.compile(r"\{(prompt|model|effort)\}")


def work(assignment: Assignment) -> Worked:
    values = {
        "prompt": assignment.prompt,
        "model": assignment.experiment.model,
        "effort": assignment.effort,
    }
    # Split first and never given to a shell, so a prompt stays one word whatever it holds.
    words = [_PLACEHOLDER.sub(lambda found: values[found[1]], word) for word in _words(assignment.experiment)]
    variables = {
        "ANTHROPIC_BASE_URL": assignment.relay.url,
        "OPENAI_BASE_URL": f"{assignment.relay.url}/v1",
        **dict.fromkeys(("ANTHROPIC_API_KEY", "OPENAI_API_KEY"), assignment.relay.token),
    }
    return assignment.launch(words, variables)


def version(experiment: Experiment, _sandbox: Sandbox, _cell: Cell) -> str:
    """No flag asks every program for its version, so the program's own bytes stand for it."""
    if not (program := shutil.which(_words(experiment)[0])):
        return experiment.command
    with open(program, "rb") as file:
        return f"{experiment.command} ({hashlib.file_digest(file, 'sha256').hexdigest()[:12]})"


def _words(experiment: Experiment) -> list[str]:
    try:
        return shlex.split(experiment.command) or [""]
    except ValueError as error:
        raise CtxauditError(f"the agent's command cannot be read: {error}") from error


DRIVER = Driver(work, version, ("anthropic", "openai"), AGENT_NAMES, always_relayed=False)

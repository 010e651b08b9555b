"""The built-in agent's tools. Both act only through the sandbox."""

from collections.abc import Callable, Mapping
from typing import Any

from ctxaudit.experiment.drivers.base import Assignment
from ctxaudit.experiment.sandbox import Finished
from ctxaudit.experiment.sandbox.process import after

COMMAND_SECONDS = 300
OUTPUT_CHARACTERS = 16_000
_EDITABLE_BYTES = 4 * 1024 * 1024


class ToolError(Exception):
    """What went wrong, and what to do next."""


def _schema(**fields: str) -> dict[str, Any]:
    properties = {name: {"type": "string", "description": text} for name, text in fields.items()}
    return {"type": "object", "properties": properties, "required": list(fields)}


DEFINITIONS: list[Any] = [
    {
        "name": "shell",
        "description": (
            "Run a bash command in the project's root and get its output. Each call is a new shell: "
            "variables, the working folder and background processes do not carry over. "
            "Keep scratch files in $TMPDIR."
        ),
        "input_schema": _schema(command="The command line."),
    },
    {
        "name": "edit",
        "description": "Replace one passage of a text file, or write a whole file.",
        "input_schema": _schema(
            path="The file, from the project's root.",
            old="The exact text to replace, which must occur once. Empty to write the whole file.",
            new="The text to put in its place.",
        ),
    },
]


def use(assignment: Assignment, name: str, arguments: Mapping[str, object]) -> str:
    """Raises ToolError."""
    definition = next((tool for tool in DEFINITIONS if tool["name"] == name), None)
    if definition is None:
        raise ToolError(f"There is no tool named {name}. Use {' or '.join(_TOOLS)}.")
    fields = definition["input_schema"]["required"]
    if missing := [field for field in fields if not isinstance(arguments.get(field), str)]:
        raise ToolError(f"Call {name} again with a string for: {', '.join(missing)}.")
    return _TOOLS[name](assignment, *(arguments[field] for field in fields))


def _shell(assignment: Assignment, command: str) -> str:
    finished = _run(assignment, command)
    output = _bounded(finished.text)
    if finished.code is None:
        raise ToolError(f"{output}\nStopped after {COMMAND_SECONDS} seconds. Run a smaller part of it.")
    if finished.code:
        raise ToolError(f"{output}\nExit code {finished.code}. Change something before you run it again.")
    return output or "(no output)"


def _edit(assignment: Assignment, path: str, old: str, new: str) -> str:
    content = new.encode(errors="replace")
    if old:
        read = _run(assignment, f'head -c {_EDITABLE_BYTES} -- "$1"', path)
        if read.code != 0:
            raise ToolError(
                f"{read.tail(1)}\nCheck the path with ls, or leave `old` empty to create the file."
            )
        if len(read.output) >= _EDITABLE_BYTES:
            raise ToolError(f"{path} is too large for this tool. Change it with the shell.")
        passage = old.encode(errors="replace")
        if b"\r\n" in read.output and b"\r" not in passage:
            passage, content = passage.replace(b"\n", b"\r\n"), content.replace(b"\n", b"\r\n")
        if not (times := read.output.count(passage)):
            raise ToolError(
                f"`old` is not in {path}. Read the file again, and copy the text with its spaces."
            )
        if times > 1:
            raise ToolError(f"`old` occurs {times} times in {path}. Add lines around it to make it unique.")
        content = read.output.replace(passage, content)
    written = _run(assignment, 'mkdir -p -- "$(dirname -- "$1")" && cat > "$1"', path, stdin=content)
    if written.code != 0:
        raise ToolError(f"{written.tail(1)}\nOnly files inside the project can be written.")
    return f"Wrote {path}."


_TOOLS: dict[str, Callable[..., str]] = {"shell": _shell, "edit": _edit}


def _run(assignment: Assignment, script: str, *arguments: str, stdin: bytes = b"") -> Finished:
    overdue = after(COMMAND_SECONDS)
    return assignment.sandbox.run(
        assignment.cell,
        ["bash", "-c", script, "bash", *arguments],
        lambda: overdue() or assignment.relay.meter.must_stop(),
        stdin=stdin,
        network=assignment.task.network,
    )


def _bounded(text: str) -> str:
    if len(text) <= OUTPUT_CHARACTERS:
        return text
    half = OUTPUT_CHARACTERS // 2
    note = f"[{len(text) - 2 * half:,} characters left out. Narrow the output with grep, head or sed -n.]"
    return f"{text[:half]}\n{note}\n{text[-half:]}"

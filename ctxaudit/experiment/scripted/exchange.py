"""What a script is asked, and what it can answer."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

_SHELL_TOOLS = {
    **dict.fromkeys(("Bash", "bash", "shell", "run_shell_command"), "command"),
    "exec_command": "cmd",
}
_RESULT_FIELDS = {"tool_result": "content", "function_call_output": "output"}


@dataclass(frozen=True)
class Request:
    """One call for a reply, in the shape of whichever API the agent speaks."""

    path: str
    headers: Mapping[str, str]
    """Names are in lower case."""
    body: Mapping[str, Any]

    @property
    def text(self) -> str:
        """Every string in the request, in order."""
        return _text_of(self.body)

    @property
    def tools(self) -> dict[str, Any]:
        """Each tool's declaration, by its name."""
        groups = (
            it.get("functionDeclarations") or [it.get("function", it)] for it in self.body.get("tools", ())
        )
        return {tool["name"]: tool for group in groups for tool in group if "name" in tool}

    @property
    def results(self) -> list[str]:
        """What each tool call so far gave back."""
        parts = _walk(self.body.get("messages") or self.body.get("input") or self.body.get("contents"))
        found = (_result_in(part) for part in parts if isinstance(part, dict))
        return [result for result in found if result is not None]


@dataclass(frozen=True)
class Say:
    text: str
    output_tokens: int = 20


@dataclass(frozen=True)
class Call:
    tool: str
    arguments: Mapping[str, Any]
    output_tokens: int = 50
    cut_off: bool = False
    """End as a reply does that ran into `max_tokens`."""
    namespace: str = ""
    free_text: str = ""
    """For OpenAI's custom tools, which take this in place of arguments."""


@dataclass(frozen=True)
class Fail:
    status: int
    message: str = "scripted failure"


Reply = Say | Call | Fail
Script = Callable[[Request], Reply]


def shell(request: Request, command: str, output_tokens: int = 50) -> Call:
    """A call to whichever shell tool this agent offers."""
    tool = next(name for name in _SHELL_TOOLS if name in request.tools)
    needs_description = "description" in request.tools[tool].get("parameters", {}).get("required", ())
    described = {"description": "Run a command"} if needs_description else {}
    return Call(tool, {_SHELL_TOOLS[tool]: command, **described}, output_tokens)


def in_turn(*steps: Call | str) -> Script:
    """Make these calls one by one, then stop. A string is a shell command."""

    def script(request: Request) -> Reply:
        done = len(request.results)
        if done >= len(steps) or not request.tools:
            return Say("Done.")
        step = steps[done]
        return shell(request, step) if isinstance(step, str) else step

    return script


def _result_in(part: dict[str, Any]) -> str | None:
    if "functionResponse" in part:
        return _text_of(part["functionResponse"].get("response"))
    field = "content" if part.get("role") == "tool" else _RESULT_FIELDS.get(str(part.get("type")))
    return _text_of(part.get(field)) if field else None


def _walk(value: Any) -> Iterator[Any]:
    pending = [value]
    while pending:
        yield (value := pending.pop())
        if isinstance(value, dict | list):
            pending += reversed(value.values() if isinstance(value, dict) else value)


def _text_of(value: Any) -> str:
    return "\n".join(part for part in _walk(value) if isinstance(part, str))

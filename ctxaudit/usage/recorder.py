"""From tool calls and their results to events.

Requests to the model APIs and the agents' own transcripts hold them in the same shapes: Anthropic's content
blocks, and OpenAI's response items or chat messages.
"""

import json
import posixpath
import re
import shlex
from collections.abc import Iterator
from typing import Any

from ctxaudit.agents.transcripts import Outcome
from ctxaudit.repo.data import dig, items, table
from ctxaudit.usage.events import Event, Kind

_SHELLS = frozenset(("bash", "shell", "exec_command", "shell_command", "run_shell_command"))
_READERS = frozenset(("read", "read_file", "view", "grep"))
_EDITORS = frozenset(("edit", "multiedit", "notebookedit", "replace", "write", "write_file", "create"))
_PATH_KEYS = ("file_path", "filePath", "notebook_path", "path")
_PATCHED_FILE = re.compile(r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$", re.MULTILINE)

_OPENING = 400
"""Characters in which a tool says how a call went, before any output of the call's own."""
_EXIT_CODE = re.compile(r"^(?:Process exited with code|Exit code:) (\d+)$", re.MULTILINE)
_STILL_RUNNING = re.compile(r"^Process running with session ID (\d+)$", re.MULTILINE)
_REJECTED = re.compile(r"\w+ failed: .*Rejected\(|patch rejected|\w+(?: call)? blocked by PreToolUse hook")
_DECLINED = re.compile(
    r"The user doesn't want to |This command requires approval|\w+ failed: .*rejected by user"
)
_BROKEN_CALL = re.compile(r"\w+ (?:verification )?failed")
_DENIED = re.compile(
    r"Permission (?:to use|for this tool use) |denied by your permission settings|PreToolUse:\S* hook"
)
_MISSING = re.compile(
    r"command not found|: not found$|Missing script|No rule to make target|No module named \w[\w.]*$"
    r"|Command \S+ not found|does not contain recipe|[Nn]o such command|Failed to spawn"
    r"|^\S*sh: (?:line \d+: )?\S+: No such file or directory",
    re.MULTILINE,
)
_HINTS_OF_MISSING = ("not found", "Missing s", "No ", "no such", "not contain", "to spawn")
"""One is in whatever that pattern finds, and they are much quicker to look for."""


class Recorder:
    """Takes a conversation in any number of pieces. A call that is sent again is counted once."""

    def __init__(self) -> None:
        self.events: list[Event] = []
        self._calls: dict[str, range] = {}
        """Where each call's events are."""
        self._answered: set[str] = set()
        self._running: dict[str, range] = {}
        """Commands that outlived their call, by the number under which the agent polls them."""

    def take(self, item: Any, folder: str = "", branch: str = "") -> None:
        """A message, a content block or a response item. Anything else is passed over."""
        if not isinstance(item, dict):
            return
        match item.get("type") or item.get("role"):
            case "tool_use" | "function_call" | "custom_tool_call":
                given = item.get("arguments", item.get("input"))
                call = item.get("call_id") or item.get("id")
                self._call(str(call), str(item.get("name")), given, folder, branch)
            case "function":
                name, given = dig(item, "function", "name"), dig(item, "function", "arguments")
                self._call(str(item.get("id")), str(name), given, folder, branch)
            case "tool_result" | "tool":
                call = item.get("tool_use_id") or item.get("tool_call_id")
                self._result(str(call), item.get("content"), item.get("is_error") is True)
            case "function_call_output" | "custom_tool_call_output":
                self._result(str(item.get("call_id")), item.get("output"), False)
            case "message" | "assistant" | "user":
                for parts in (item.get("content"), item.get("tool_calls")):
                    for part in items(parts):
                        self.take(part, folder, branch)

    def knows(self, call: str) -> bool:
        return bool(self._calls.get(call))

    def settle(self, call: str, outcome: Outcome) -> None:
        """For a reader whose format tells more than the result's text does."""
        for index in self._calls.get(call, ()):
            kind, target, _, folder, branch = self.events[index]
            self.events[index] = Event(kind, target, outcome, folder, branch)

    def _call(self, call: str, tool: str, given: Any, folder: str, branch: str) -> None:
        if call in self._calls:
            return
        arguments, first = _arguments(given), len(self.events)
        if given_folder := _first(arguments, "workdir"):
            folder = posixpath.join(folder, given_folder)
        self.events += (
            Event(kind, target, "unknown", folder, branch) for kind, target in _acts(tool, arguments)
        )
        self._calls[call] = self._running.get(
            str(arguments.get("session_id")), range(first, len(self.events))
        )

    def _result(self, call: str, content: Any, is_error: bool) -> None:
        if not self._calls.get(call) or call in self._answered:
            return
        if isinstance(content, list):
            content = "\n".join(_first(table(part), "text") for part in content)
        text = content[:_OPENING] if isinstance(content, str) else ""
        if "session ID" in text and (running := _STILL_RUNNING.search(text)):
            self._running[running[1]] = self._calls[call]
        else:
            self._answered.add(call)
            self.settle(call, _outcome(self.events[self._calls[call][0]], text, is_error))


def says_missing(output: str) -> bool:
    """Whether a shell or a task runner complains that there is no such program, script or module."""
    return any(map(output.__contains__, _HINTS_OF_MISSING)) and bool(_MISSING.search(output))


def _arguments(given: Any) -> dict[str, Any]:
    """OpenAI sends them as JSON in a string, and a patch as bare text."""
    if not isinstance(given, str):
        return table(given)
    try:
        return table(json.loads(given))
    except (ValueError, RecursionError):
        return {"input": given}


def _acts(tool: str, arguments: dict[str, Any]) -> Iterator[tuple[Kind, str]]:
    name, path = tool.lower(), _first(arguments, *_PATH_KEYS)
    line = _command_line(arguments) if name in _SHELLS else ""
    if name == "apply_patch" or "*** Begin Patch" in line:
        patched = _PATCHED_FILE.findall(line or _first(arguments, "input", "patchText"))
        yield from (("edit", each.strip()) for each in patched)
    elif line:
        yield "run", line
    elif path and name in _READERS | _EDITORS:
        yield "read" if name in _READERS else "edit", path
    elif name == "skill" and (skill := _first(arguments, "skill", "name")):
        yield "skill", skill
    elif name in ("webfetch", "web_fetch") and (url := _first(arguments, "url")):
        yield "fetch", url
    elif name.startswith("mcp__"):
        yield "mcp", tool


def _command_line(arguments: dict[str, Any]) -> str:
    words = arguments.get("command")
    if not isinstance(words, list):
        return _first(arguments, "command", "cmd")
    return str(words[2]) if len(words) == 3 and words[1] in ("-c", "-lc") else shlex.join(map(str, words))


def _first(arguments: dict[str, Any], *keys: str) -> str:
    for key in keys:
        if isinstance(value := arguments.get(key), str):
            return value
    return ""


def _outcome(event: Event, opening: str, is_error: bool) -> Outcome:
    if _DECLINED.match(opening):
        return "declined"
    if _REJECTED.match(opening) or (is_error and _DENIED.search(opening)):
        return "denied"
    # A pipe into `tail` hides the exit code, but not the complaint.
    if event.kind == "run" and says_missing(opening):
        return "missing"
    code = _EXIT_CODE.search(opening) if event.kind != "read" and " code" in opening else None
    has_failed = is_error or (code[1] != "0" if code else bool(_BROKEN_CALL.match(opening)))
    return "failed" if has_failed else "ok"

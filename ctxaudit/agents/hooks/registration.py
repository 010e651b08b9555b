"""Hooks as settings files declare them."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from ctxaudit.agents.json_file import line_at
from ctxaudit.findings import Evidence
from ctxaudit.repo import Repo, patterns
from ctxaudit.repo.data import dig, items, line_of, strings, table


class Hook(NamedTuple):
    path: str
    line: int
    event: str
    matcher: str
    matcher_line: int
    handler: dict[str, Any]
    is_grouped: bool
    has_matcher: bool = False
    """Whether one was written, even an empty one."""

    @property
    def command(self) -> str | None:
        """None for a hook that asks a model or a server, or is written for PowerShell."""
        command = self.handler.get("command", self.handler.get("bash"))
        if not isinstance(command, str) or self.handler.get("shell") == "powershell":
            return None
        arguments = (f'"{argument}"' for argument in strings(self.handler, "args"))
        return " ".join((command, *arguments))

    @property
    def is_guard(self) -> bool:
        """Whether it runs before a tool call, and so can stop it."""
        return self.event in ("PreToolUse", "preToolUse", "BeforeTool")

    @property
    def place(self) -> Evidence:
        return Evidence(self.path, self.line, f"{self.event} hook")

    @property
    def matcher_place(self) -> Evidence:
        return Evidence(self.path, self.matcher_line, f"{self.event} matcher: {self.matcher}")

    def selects(self, tool: str) -> bool:
        """Plain names, apart by `|` or commas, are exact. Anything else is an unanchored regex."""
        if self.matcher in ("", "*"):
            return True
        if re.fullmatch(r"[\w|, -]+", self.matcher):
            return tool in (name.strip() for name in re.split(r"[|,]", self.matcher))
        search = patterns.regex(self.matcher)
        return bool(search and search(tool))


def declared_hooks(repo: Repo, path: str, settings: Any) -> Iterator[Hook]:
    """Under `hooks`, each event lists handlers, or groups of handlers that share a matcher."""
    for event, entries in table(settings, "hooks").items():
        for index, entry in enumerate(items(entries)):
            keys: tuple[str | int, ...] = ("hooks", event, index)
            matcher = dig(entry, "matcher")
            handlers = dig(entry, "hooks")
            for position, handler in enumerate(handlers if isinstance(handlers, list) else [entry]):
                if not isinstance(handler, dict):
                    continue
                inner = (*keys, "hooks", position) if handler is not entry else keys
                lines = line_at(repo, path, *inner, "command"), line_at(repo, path, *keys, "matcher")
                if path.endswith(".toml"):
                    lines = (line_of(repo, path, event, str(handler.get("command"))) or 1,) * 2
                yield Hook(
                    path,
                    lines[0],
                    event,
                    matcher if isinstance(matcher, str) else "",
                    lines[1],
                    handler,
                    handler is not entry,
                    "matcher" in entry,
                )

"""Hooks filed under an event that the agent does not have."""

import re
from collections.abc import Iterator, Sequence

from ctxaudit.agents.enforcement import Fault
from ctxaudit.agents.keys import nearest
from ctxaudit.agents.settings_file import SettingsFile, line_in
from ctxaudit.findings import Evidence
from ctxaudit.repo import Repo
from ctxaudit.repo.data import table

# What the agents call the same moment.
_SYNONYMS = (
    "PreToolUse preToolUse BeforeTool BeforeToolUse beforeShellExecution",
    "PostToolUse postToolUse AfterTool AfterToolUse afterFileEdit",
    "UserPromptSubmit userPromptSubmitted BeforeAgent beforeSubmitPrompt",
    "Stop agentStop AfterAgent",
    "PreCompact preCompact PreCompress",
)
_NO_EVENTS = ("comment", "description", "enabled", "disabled", "notifications", "state")


def unknown_events(repo: Repo, file: SettingsFile, title: str, events: Sequence[str]) -> Iterator[Fault]:
    """`events` starts with the one before a tool call and the one after it."""
    hooks = table(file.data, "hooks")
    for event, entries in hooks.items():
        if not entries or event in (*events, *_NO_EVENTS) or not event[:1].isalpha():
            continue
        synonyms = (names.split() for names in _SYNONYMS if event in names.split())
        meant = next((it for names in synonyms for it in names if it in events), None)
        meant = meant or nearest(event[:50], list(events)) or nearest(event[:50], list(events[:2]))
        place = Evidence(file.path, line_in(repo, file.path, ("hooks", event)), f"hooks.{event}")
        message = f"{title} has no hook event `{event}`, so these hooks never run"
        if meant:
            replacement = None if meant in hooks else (event, meant)
            yield Fault(place, message, f"Rename it to `{meant}`.", replacement=replacement)
            continue
        fix = f"Use `{events[0]}` to act before a command or an edit, and `{events[1]}` after it."
        yield Fault(place, message, fix, severity="warning" if _may_be_new(event) else "error")


def _may_be_new(event: str) -> bool:
    """Agents add events often, so a name in their style may be newer than our lists."""
    is_in_style = re.fullmatch(r"[A-Za-z][a-z]+(?:[A-Z][a-z]+){1,3}", event[:50])
    return bool(is_in_style) and not re.search("Commit|Push|Edit|Write|Bash|Before|After", event)

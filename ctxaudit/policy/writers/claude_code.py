"""Guards for Claude Code: deny and ask rules, and the hook that protects a branch."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from ctxaudit.agents.claude_code.settings import SHARED, settings_file
from ctxaudit.base.errors import Unreadable
from ctxaudit.policy.model import FREE_ARGUMENTS, Spelling
from ctxaudit.policy.writers.entries import Entry, extended_json, saved_text
from ctxaudit.repo import Repo
from ctxaudit.repo.edits import Changes
from ctxaudit.repo.paths import join

_PATH_TOOLS = {"read": "Read", "edit": "Edit", "write": "Edit"}
_PASTE_WIDTH = 64


def candidates(spelling: Spelling) -> Iterator[Sequence[Entry]]:
    kind, pattern = spelling.action.kind, spelling.pattern
    if kind == "run":
        yield from ([Entry("rule", f"Bash({glob})") for glob in globs] for globs in _globs(spelling))
        if spelling.depends_on_branch:
            yield [Entry("hook", " ".join(pattern.split()[:2]), spelling.action.branch or "")]
    elif kind in _PATH_TOOLS and pattern:
        # One slash would mean the project's root.
        yield [Entry("rule", f"{_PATH_TOOLS[kind]}({'/' * pattern.startswith('/')}{pattern})")]
    elif pattern:
        yield [Entry("rule", "WebFetch" if kind == "fetch" else pattern)]


def _globs(spelling: Spelling) -> Iterator[list[str]]:
    glob = re.sub(r"\*( \*)+", "*", FREE_ARGUMENTS.sub("*", spelling.pattern)).removesuffix(" *")
    if glob.rpartition(" ")[2].startswith("--") and not glob.endswith("--"):
        yield [f"{glob}*"]
    # More after a rare spelling's inner wildcard would match too much, such as `git commit ... | tail -n 5`.
    if glob.endswith("*") or ("*" in glob and not spelling.ordinary):
        yield [glob]
    elif "*" in glob:
        # A final " *" may match nothing only where it is the sole wildcard.
        yield [glob, f"{glob} *"]
    else:
        yield [f"{glob} *"]
    if spelling.depends_on_branch and glob == spelling.pattern:
        yield [glob]


def changes(repo: Repo, folder: str, entries: Sequence[Entry]) -> Changes:
    path = join(folder, SHARED)
    original = saved_text(repo, path)
    present = settings_file(repo, path) if original else None
    if present and present.dropped:
        raise Unreadable(path, f"is ignored by Claude Code: {present.dropped.note}", "Mend it first.")
    text = extended_json(repo, path, _additions(entries))
    return {path: text.encode()} if text != original else {}


def remarks(repo: Repo, folder: str, entries: Sequence[Entry]) -> Iterator[str]:
    if branches := dict.fromkeys(entry.detail for entry in entries if entry.kind == "hook"):
        yield f"The hook stops its git command while {' or '.join(branches)} is checked out."


def to_paste(folder: str, entries: Sequence[Entry]) -> list[str]:
    lists = (_as_lines(keys[-1], values) for keys, values in _additions(entries).items() if values)
    return [f"{join(folder, SHARED)}:", *(line for lines in lists for line in lines)]


def _as_lines(key: str, values: Sequence[Any]) -> list[str]:
    """A JSON member, broken only between its values."""
    first, *rest = map(json.dumps, values)
    lines = [f'"{key}": [{first}']
    for value in rest:
        if len(f"{lines[-1]}, {value},") <= _PASTE_WIDTH:
            lines[-1] += f", {value}"
        else:
            lines[-1:] = [f"{lines[-1]},", f"  {value}"]
    return [*lines[:-1], f"{lines[-1]}]"]


def _additions(entries: Sequence[Entry]) -> dict[tuple[str, str], list[Any]]:
    rules = [entry for entry in entries if entry.kind == "rule"]
    denied = list(dict.fromkeys(rule.text for rule in rules if not rule.asks))
    hooks: dict[tuple[str, bool], list[str]] = {}
    for hook in dict.fromkeys(entry for entry in entries if entry.kind == "hook"):
        hooks.setdefault((hook.text, hook.asks), []).append(hook.detail)
    return {
        ("permissions", "deny"): denied,
        ("permissions", "ask"): list(dict.fromkeys(rule.text for rule in rules if rule.text not in denied)),
        ("hooks", "PreToolUse"): [_branch_hook(*key, branches) for key, branches in hooks.items()],
    }


def _branch_hook(command: str, asks: bool, branches: Sequence[str]) -> dict[str, Any]:
    """`if` picks the command, so the hook reads no input and needs nothing but a shell and git."""
    question = json.dumps(
        {"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "ask"}}
    )
    refusal = f"No {command} on this branch. Switch to a feature branch in a command of its own."
    answer = f"echo '{question}'" if asks else f"echo '{refusal}' >&2; exit 2"
    script = f'case "$(git branch --show-current)" in {"|".join(branches)}) {answer};; esac'
    return {"matcher": "Bash", "hooks": [{"type": "command", "if": f"Bash({command} *)", "command": script}]}

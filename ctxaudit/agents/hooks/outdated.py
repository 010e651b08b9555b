"""The one-line hooks that the first release wrote into settings, which refuse harmless commands too."""

import re
from collections.abc import Mapping
from typing import Any

from ctxaudit.agents.writing import json_edit
from ctxaudit.agents.writing.files import editing_json
from ctxaudit.repo import Repo
from ctxaudit.repo.data import items

_EVENT = ("hooks", "PreToolUse")
_TELLING_WORDS = re.compile("git branch --show-current|This project forbids")
_BRANCH_HOOK = re.compile(
    r"""case "\$\(git branch --show-current\)" in (?P<branches>[^\s)]+)\) echo '(?:"""
    r"""(?P<asks>\{"hookSpecificOutput[^']*"ask"\}\})'"""
    r"""|No git \w+ on this branch\.[^']*' >&2; exit 2);; esac"""
)
_FILTER = re.compile(r"Bash\((git \w+) \*\)")
_FILE_HOOK = re.compile(
    r"if grep -Eq '[^']*'; then echo 'This project forbids (reading|changing) ([^']*)\.' >&2; exit 2; fi"
)


def rule_of(handler: Mapping[str, Any]) -> dict[str, Any] | None:
    """What such a hook was meant to stop, as a rule of the guard script. None for any other hook."""
    command = str(handler.get("command"))
    if files := _FILE_HOOK.fullmatch(command):
        globs = [glob.removeprefix("**/") for glob in files[2].split(", ")]
        return {"deny": f"{files[1]} {files[2]}", "read" if files[1] == "reading" else "edit": globs}
    hook, filtered = _BRANCH_HOOK.fullmatch(command), _FILTER.fullmatch(str(handler.get("if")))
    if not hook or not filtered:
        return None
    branches = hook["branches"].split("|")
    name = f"`{filtered[1]}` on {' or '.join(branches)}"
    return {"ask" if hook["asks"] else "deny": name, "run": [filtered[1]], "on": branches}


def taken_out(repo: Repo, path: str) -> tuple[str, list[dict[str, Any]]]:
    """The settings file's text without such hooks, and their rules."""
    if not _TELLING_WORDS.search(repo.text(path) or ""):
        return "", []
    rules: list[dict[str, Any]] = []
    with editing_json(repo, path) as (text, settings):
        for index, group in reversed(_numbered(settings, *_EVENT)):
            handlers = _numbered(group, "hooks")
            found = {at: rule for at, handler in reversed(handlers) if (rule := rule_of(handler))}
            for keys in [()] if found and len(found) == len(handlers) else [("hooks", at) for at in found]:
                text = json_edit.removed(text, (*_EVENT, index, *keys))
            rules[:0] = found.values()
    return text, rules


def _numbered(data: Any, *keys: str) -> list[tuple[int, dict[str, Any]]]:
    return [(at, it) for at, it in enumerate(items(data, *keys)) if isinstance(it, dict)]

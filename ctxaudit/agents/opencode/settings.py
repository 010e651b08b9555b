"""OpenCode's configuration: the files that apply, whether it accepts them, and their permission rules."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ctxaudit.agents.enforcement import Outcome
from ctxaudit.agents.headers import header_of
from ctxaudit.agents.json_file import KeyPath, without_comments
from ctxaudit.agents.opencode.sources import CONFIGS, FILE_REFERENCE, SUBAGENT_FOLDERS
from ctxaudit.agents.places import Workspace
from ctxaudit.agents.settings_file import (
    SettingsFile,
    as_loose_json,
    line_in,
    may_be_elsewhere,
    read_settings,
    rejection,
)
from ctxaudit.agents.shapes import Test
from ctxaudit.agents.skills import markdown_in
from ctxaudit.base.memo import fact
from ctxaudit.documents import document
from ctxaudit.findings import Evidence
from ctxaudit.repo import Repo, patterns
from ctxaudit.repo.data import dig, table
from ctxaudit.repo.paths import join, lineage, parent

_OUTCOMES: dict[str, Outcome] = {"allow": "allow", "ask": "ask", "deny": "deny"}
_ACTION = tuple(_OUTCOMES)
_PERMISSION = (
    *_ACTION,
    {
        **dict.fromkeys(("webfetch", "websearch", "todowrite", "question", "doom_loop"), _ACTION),
        "*": (*_ACTION, {"*": _ACTION}),
    },
)
_COLOUR = r"#[0-9a-fA-F]{6}|primary|secondary|accent|success|warning|error|info"
_AGENT = {
    "permission": _PERMISSION,
    "tools": {"*": bool},
    "mode": ("subagent", "primary", "all"),
    "color": Test('a code such as "#FF5733"', lambda value: bool(re.fullmatch(_COLOUR, str(value)))),
    **dict.fromkeys(("description", "model"), str),
}
_CONFIG = {
    "permissions": Test("`permission`, without the s, in this version", lambda value: False),
    "permission": _PERMISSION,
    "tools": {"*": bool},
    "instructions": [str],
    "agent": {"*": _AGENT},
    "mcp": {"*": {"type": ("local", "remote"), "command": [str]}},
    "plugin": list,
}
_EDITING_TOOLS = ("write", "edit", "patch")


class Rule(NamedTuple):
    tool: str
    pattern: str
    outcome: Outcome
    evidence: Evidence

    def matches(self, tool: str, text: str) -> bool:
        return _fits(self.tool, tool) and _fits(self.pattern, text)


@fact
def configs(repo: Repo, folder: str) -> Sequence[SettingsFile]:
    """Those of one folder. The later wins."""
    paths = Workspace(repo, folder).committed(*(join(folder, name) for name in CONFIGS))
    return [_missing_reference(repo, it) or read_settings(repo, it, as_loose_json, _CONFIG) for it in paths]


@fact
def agent_files(repo: Repo, folder: str) -> dict[str, SettingsFile]:
    """The front matter of its agents, by their names. It is checked as strictly as the configuration."""
    return {
        name.removesuffix(".md"): read_settings(repo, parsed.path, _as_header, _AGENT)
        for place in SUBAGENT_FOLDERS
        for name, parsed in markdown_in(repo, (folder,), place)
        if parsed.path in repo.files
    }


def session_rules(repo: Repo, cwd: str) -> list[Rule]:
    """Those of the agent that a session starts with, in order. Its own come last, and so win."""
    files = [file for folder in lineage(cwd) for file in configs(repo, folder)]
    name = next((str(it.data["default_agent"]) for it in files[::-1] if "default_agent" in it.data), "build")
    own = [(file, (key, name)) for key in ("agent", "agents", "mode") for file in files]
    headers = [(file, ()) for folder in lineage(cwd) if (file := agent_files(repo, folder).get(name))]
    return _merged(repo, [(file, ()) for file in files]) + _merged(repo, [*own, *headers])


def rules_in(repo: Repo, file: SettingsFile, keys: Sequence[str] = ()) -> Iterator[Rule]:
    """Those of the object under `keys`, which is the file's top or an agent."""

    def rule(tool: str, pattern: str, value: object, *inner: str) -> Iterator[Rule]:
        place: KeyPath = (*keys, *inner)
        if outcome := _OUTCOMES.get(str(value)):
            evidence = Evidence(file.path, line_in(repo, file.path, place), f"{outcome}: {tool} {pattern}")
            yield Rule(tool, pattern, outcome, evidence)

    holder = dig(file.data, *keys)
    for tool, is_on in table(holder, "tools").items():
        name = "edit" if tool in _EDITING_TOOLS else tool
        yield from rule(name, "*", "allow" if is_on else "deny", "tools", tool)
    yield from rule("*", "*", dig(holder, "permission"), "permission")
    for tool, value in table(holder, "permission").items():
        for pattern, inner in (table(value) or {"*": value}).items():
            yield from rule(tool, pattern, inner, "permission", tool, *([pattern] if table(value) else []))


def _merged(repo: Repo, holders: Sequence[tuple[SettingsFile, Sequence[str]]]) -> list[Rule]:
    """Objects are merged key by key, so a rule that is set again keeps its first place."""
    by_tool: dict[str, dict[str, Rule]] = {}
    for file, keys in holders:
        for rule in rules_in(repo, file, keys):
            if isinstance(dig(file.data, *keys, "permission", rule.tool), str):
                by_tool[rule.tool] = {}
            by_tool.setdefault(rule.tool, {})[rule.pattern] = rule
    return [rule for rules in by_tool.values() for rule in rules.values()]


def _as_header(repo: Repo, path: str) -> dict[str, Any]:
    parsed = document(repo, path)
    return header_of(parsed).fields if parsed else {}


def _missing_reference(repo: Repo, path: str) -> SettingsFile | None:
    text = without_comments(repo.text(path) or "")
    for found in FILE_REFERENCE.finditer(text):
        is_elsewhere = "{" in found[1] or may_be_elsewhere(repo, parent(path), found[1])
        if not is_elsewhere and not repo.exists(join(parent(path), found[1])):
            return rejection(path, text.count("\n", 0, found.start()) + 1, f"`{found[0]}` names no file")
    return None


def _fits(pattern: str, text: str) -> bool:
    """`*` and `?` are wild, and a closing ` *` may match nothing."""
    if "?" not in pattern:
        return patterns.wildcard(pattern, text) or patterns.wildcard(pattern.removesuffix(" *"), text)
    search = patterns.regex("(?s)^" + re.escape(pattern).replace(r"\*", ".*").replace(r"\?", ".") + "$")
    return bool(search and search(text))

"""Claude Code's project settings: which files apply, and whether it accepts them."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, NamedTuple

from ctxaudit.agents.claude_code.schema import SHAPE, guard_misfit
from ctxaudit.agents.json_file import evidence_at
from ctxaudit.agents.places import Workspace
from ctxaudit.agents.settings_file import SettingsFile, as_json, read_settings
from ctxaudit.base.memo import fact
from ctxaudit.findings import Evidence
from ctxaudit.repo import Repo
from ctxaudit.repo.data import dig, strings
from ctxaudit.repo.paths import join

SHARED = ".claude/settings.json"
LOCAL = ".claude/settings.local.json"
Effect = Literal["deny", "ask", "allow"]
EFFECTS: tuple[Effect, ...] = ("deny", "ask", "allow")
as_its_json = partial(as_json, byte_order_mark=True)


@dataclass(frozen=True, slots=True)
class Rule:
    effect: Effect
    text: str
    tool: str
    pattern: str | None
    """What stands in the brackets. None when the rule is about the whole tool."""
    path: str
    index: int

    def evidence(self, repo: Repo) -> Evidence:
        keys = "permissions", self.effect, self.index
        return evidence_at(repo, self.path, keys, f"{self.effect}: {self.text}")


def rules_in(file: SettingsFile) -> list[Rule]:
    return [
        Rule(effect, text, *split_rule(text), file.path, index)
        for effect in EFFECTS
        for index, text in enumerate(dig(file.data, "permissions", effect) or ())
        if isinstance(text, str)
    ]


class Settings(NamedTuple):
    files: Sequence[SettingsFile]
    """The later file wins."""
    rules: Sequence[Rule]

    def value(self, *keys: str) -> Any:
        holder = self._holder(*keys)
        return dig(holder.data, *keys) if holder else None

    def _holder(self, *keys: str) -> SettingsFile | None:
        return next((file for file in reversed(self.files) if dig(file.data, *keys) is not None), None)

    def listed(self, *keys: str) -> list[str]:
        """Lists are merged across the files."""
        return [item for file in self.files for item in strings(file.data, *keys)]

    def evidence(self, repo: Repo, *keys: str) -> tuple[Evidence, ...]:
        holder = self._holder(*keys)
        note = f"{'.'.join(keys)}: {json.dumps(self.value(*keys), ensure_ascii=False)}"
        return (evidence_at(repo, holder.path, keys, note),) if holder else ()


@fact
def settings(repo: Repo, cwd: str) -> Settings:
    """What a clone gives a session started in `cwd`."""
    files = [settings_file(repo, path) for path in Workspace(repo, cwd).committed(join(cwd, SHARED), LOCAL)]
    return Settings(files, [rule for file in files for rule in rules_in(file)])


@fact
def settings_file(repo: Repo, path: str) -> SettingsFile:
    return read_settings(repo, path, as_its_json, SHAPE, guard_misfit)


def split_rule(text: str) -> tuple[str, str | None]:
    """The tool and its pattern. Text that is no rule comes back as a tool's name, which nothing bears."""
    tool, bracket, rest = text.partition("(")
    if not bracket or not rest.endswith(")") or rest == ")":
        return text, None
    pattern = rest[:-1].replace("\\(", "(").replace("\\)", ")")
    return tool, None if pattern == "*" else pattern

"""Gemini CLI's project settings and policy files."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ctxaudit.agents.gemini.sources import SETTINGS as SETTINGS
from ctxaudit.agents.places import Workspace
from ctxaudit.findings import Evidence
from ctxaudit.repo import Repo
from ctxaudit.repo.data import dig, load_json, load_toml, strings, table
from ctxaudit.repo.paths import join

POLICIES = ".gemini/policies"
IGNORE_FILE = ".geminiignore"
SHELL_TOOL = "run_shell_command"


class PolicyRule(NamedTuple):
    fields: dict[str, Any]
    evidence: Evidence

    @property
    def priority(self) -> int | None:
        """Without one the rule is rejected."""
        priority = self.fields.get("priority")
        return priority if isinstance(priority, int) else None


def settings(workspace: Workspace) -> dict[str, Any]:
    """Only those of the start folder are read."""
    paths = workspace.committed(join(workspace.cwd, SETTINGS))
    return table(load_json(workspace.repo, paths[0])) if paths else {}


def loaded_policy_files(workspace: Workspace) -> Sequence[str]:
    """A policy file counts only when `policyPaths` names it or its folder."""
    named = [join(workspace.cwd, path) for path in strings(settings(workspace), "policyPaths")]
    return [
        file for path in named for file in workspace.committed(path) or workspace.committed_in(path, ".toml")
    ]


def policy_rules(repo: Repo, path: str) -> list[PolicyRule]:
    rules = dig(load_toml(repo, path), "rule")
    lines = enumerate((repo.text(path) or "").split("\n"), 1)
    headers = iter([number for number, line in lines if line.replace(" ", "").startswith("[[rule]]")])
    return [
        PolicyRule(fields, Evidence(path, next(headers, None), _summary(fields)))
        for fields in map(table, rules if isinstance(rules, list) else ())
    ]


def _summary(fields: dict[str, Any]) -> str:
    keys = ("toolName", "commandPrefix", "commandRegex", "argsPattern")
    return f"{fields.get('decision')}: {' '.join(text for key in keys for text in strings(fields, key))}"

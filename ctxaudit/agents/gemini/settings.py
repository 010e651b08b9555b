"""Gemini CLI's project settings."""

from functools import partial
from typing import Any

from ctxaudit.agents.places import Workspace
from ctxaudit.agents.settings_file import SettingsFile, as_json, read_settings, rejection
from ctxaudit.base.memo import fact
from ctxaudit.repo import Repo
from ctxaudit.repo.data import dig, strings
from ctxaudit.repo.paths import join

SETTINGS = ".gemini/settings.json"
POLICIES = ".gemini/policies"
IGNORE_FILE = ".geminiignore"
SHELL_TOOL = "run_shell_command"
CLASS_NAMES = {
    "ShellTool": SHELL_TOOL,
    "ReadFileTool": "read_file",
    "WriteFileTool": "write_file",
    "EditTool": "replace",
    "WebFetchTool": "web_fetch",
}
"""Older names, which `tools.core` and `tools.exclude` still accept."""


@fact
def settings(repo: Repo, cwd: str) -> SettingsFile:
    """Only those of the start folder are read."""
    path = join(cwd, SETTINGS)
    if not Workspace(repo, cwd).committed(path):
        return SettingsFile(path, {})
    if repo.text(path) == "":
        return rejection(path, 1, "it is empty")
    return read_settings(repo, path, partial(as_json, comments=True))


def listed(data: Any, *keys: str) -> list[str]:
    """One string in the place of a list counts for nothing."""
    return strings(data, *keys) if isinstance(dig(data, *keys), list) else []

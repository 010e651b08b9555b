"""Gemini CLI's project settings."""

from functools import partial

from ctxaudit.agents.places import Workspace
from ctxaudit.agents.settings_file import SettingsFile, as_json, read_settings
from ctxaudit.base.memo import fact
from ctxaudit.repo import Repo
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
    is_there = Workspace(repo, cwd).committed(path)
    return read_settings(repo, path, partial(as_json, comments=True)) if is_there else SettingsFile(path, {})

"""Guards for GitHub Copilot, for which a repository can commit only hooks."""

import json
import shlex

from ctxaudit.agents.writing import Texts, Writer
from ctxaudit.agents.writing.files import with_items
from ctxaudit.repo import Repo
from ctxaudit.repo.paths import join

_HOOKS = ".github/hooks/guard.json"


class CopilotWriter(Writer):
    def with_guard(self, repo: Repo, folder: str, script: str) -> Texts:
        # Its hooks always start at the repository's root.
        hooks = [{"type": "command", "bash": f"python3 {shlex.quote(join(folder, script))}"}]
        if repo.exists(_HOOKS):
            return {_HOOKS: with_items(repo, _HOOKS, {("hooks", "preToolUse"): hooks})}
        return {_HOOKS: json.dumps({"version": 1, "hooks": {"preToolUse": hooks}}, indent=2) + "\n"}


WRITER = CopilotWriter()

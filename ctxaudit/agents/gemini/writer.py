"""Guards for Gemini CLI: the guard script alone.

A project's policy files load only through `policyPaths`, which takes the place of each user's own policies.
"""

from ctxaudit.agents.gemini.settings import SETTINGS, settings
from ctxaudit.agents.writing import Texts, Writer
from ctxaudit.agents.writing.files import hook_group, require_accepted, with_items
from ctxaudit.repo import Repo
from ctxaudit.repo.paths import join


class GeminiWriter(Writer):
    def with_guard(self, repo: Repo, folder: str, script: str) -> Texts:
        require_accepted(settings(repo, folder))
        # Its hooks always start in the folder that holds the settings.
        path, additions = join(folder, SETTINGS), [hook_group(f"python3 {script}")]
        return {path: with_items(repo, path, {("hooks", "BeforeTool"): additions}, has_comments=True)}


WRITER = GeminiWriter()

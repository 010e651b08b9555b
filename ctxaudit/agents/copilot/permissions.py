"""What GitHub Copilot does with an action. A repository can commit only hooks, and addresses to deny."""

from ctxaudit.agents.copilot import hooks
from ctxaudit.agents.effects import host_of, hosts_in
from ctxaudit.agents.enforcement import PROMPT, UNDECIDED, Action, Decision, strictest
from ctxaudit.agents.hooks import consult
from ctxaudit.agents.json_file import evidence_at
from ctxaudit.agents.places import Workspace
from ctxaudit.repo import Repo, patterns
from ctxaudit.repo.data import strings


class Permissions:
    agent = "copilot"

    def __init__(self, repo: Repo, cwd: str) -> None:
        self._workspace = Workspace(repo, cwd)
        self._files = hooks.own_files(repo, cwd)
        self._hooks = hooks.loaded_hooks(repo, cwd)
        self.settings_files = tuple(file.path for file in self._files)

    def decide(self, action: Action) -> Decision:
        hooked = (self._by_hooks(action, event) for event in (hooks.OWN_GUARD, hooks.BORROWED_GUARD))
        return strictest(*hooked, self._by_address(action)) or (
            UNDECIDED if action.kind == "read" else PROMPT
        )

    def _by_hooks(self, action: Action, event: str) -> Decision | None:
        names = hooks.TOOLS.get(action.kind, (action.target, action.target))
        firing = (hook for hook in self._hooks if hook.event == event and hooks.selects(hook, names))
        return consult(
            firing, hooks.tool_call(action, event, self._workspace), hooks.dialect(event), self._workspace
        )

    def _by_address(self, action: Action) -> Decision | None:
        """Unknown, since its offline mode, in which it was observed, has no web access to deny."""
        hosts = [host_of(action.target)] if action.kind == "fetch" else hosts_in(action.target)
        for file in self._files:
            if any(
                patterns.wildcard(host_of(it), host)
                for it in strings(file.data, "deniedUrls")
                for host in hosts
            ):
                evidence = evidence_at(self._workspace.repo, file.path, ("deniedUrls",), "deniedUrls")
                return Decision("unknown", "rule", (evidence,))
        return None

"""What Gemini CLI does with an action, given its policies, tool lists, hooks and ignore files."""

from collections.abc import Iterator, Mapping

from ctxaudit.agents.enforcement import PROMPT, UNDECIDED, Action, Decision, strictest
from ctxaudit.agents.gemini import hooks, policies
from ctxaudit.agents.gemini.settings import CLASS_NAMES, IGNORE_FILE, POLICIES, SHELL_TOOL, listed, settings
from ctxaudit.agents.hooks import consult
from ctxaudit.agents.hooks.protocol import tool_call, tool_input
from ctxaudit.agents.json_file import evidence_at
from ctxaudit.agents.places import Workspace, beneath
from ctxaudit.agents.secrets import holds_secrets
from ctxaudit.documents.shell import commands
from ctxaudit.repo import Repo
from ctxaudit.repo.data import dig, strings, table
from ctxaudit.repo.paths import basename, join

TOOLS = {
    "run": SHELL_TOOL,
    "read": "read_file",
    "edit": "replace",
    "write": "write_file",
    "fetch": "web_fetch",
}
_MAX_WRAPPERS = 5
_SHORTEST_TIMEOUT = 0.1
"""A hook with less time may be killed before it answers."""


class Permissions:
    agent = "gemini"

    def __init__(self, repo: Repo, cwd: str) -> None:
        self._workspace = workspace = Workspace(repo, cwd)
        self._file = settings(repo, cwd)
        self._rules = policies.rules(workspace)
        self._guards = [
            hook
            for hook in hooks.loaded_hooks(repo, self._file)
            if hook.event == hooks.GUARD_EVENT and hook.handler["timeout"] >= _SHORTEST_TIMEOUT
        ]
        present = workspace.committed(self._file.path, join(cwd, IGNORE_FILE))
        present += (
            *policies.loaded_policy_files(workspace),
            *workspace.committed_in(join(cwd, POLICIES), ".toml"),
        )
        self.settings_files = tuple(dict.fromkeys(present))

    def decide(self, action: Action) -> Decision:
        tool = TOOLS.get(action.kind) or action.target.replace("__", "_")
        verdicts = self._by_rules(tool, action)
        call = tool_call(action, tool, hooks.GUARD_EVENT, self._workspace)
        firing = (hook for hook in self._guards if hooks.selects(hook, tool))
        hooked = consult(firing, call, hooks.DIALECT, self._workspace)
        ignored = self._by_ignore_files(action.target) if action.kind == "read" else ()
        decision = strictest(self._by_tool_lists(tool), *verdicts, hooked, *ignored)
        if decision and (decision.outcome != "allow" or None not in verdicts):
            return decision
        return UNDECIDED if action.kind == "read" else PROMPT

    def _by_rules(self, tool: str, action: Action) -> list[Decision | None]:
        if action.kind == "run":
            return [self._first_match(tool, {"command": text}) for text in _commands_in(action.target)]
        if action.kind == "fetch":
            return [self._first_match(tool, {"prompt": action.target})]
        arguments = tool_input(action, self._workspace)
        one = other = self._first_match(tool, arguments)
        if relative := beneath(arguments.get("file_path", ""), self._workspace.start):
            other = self._first_match(tool, arguments | {"file_path": relative})
        # Rules see the path as the model wrote it, which may be either way.
        if (one and one.outcome) != (other and other.outcome):
            return [Decision("unknown", "rule", it.evidence) for it in (one, other) if it]
        return [one]

    def _first_match(self, tool: str, arguments: Mapping[str, str]) -> Decision | None:
        rule = next((rule for rule in self._rules if rule.matches(tool, arguments)), None)
        return rule and Decision(policies.OUTCOMES[rule.fields["decision"]], "rule", (rule.evidence,))

    def _by_tool_lists(self, tool: str) -> Decision | None:
        """A tool that the lists leave out is not offered at all, whatever a policy says."""
        core = [entry.partition("(")[0] for entry in listed(self._file.data, "tools", "core")]
        excluded = listed(self._file.data, "tools", "exclude")
        for key, names, removes_listed in (("exclude", excluded, True), ("core", core, False)):
            if names and (tool in (CLASS_NAMES.get(name, name) for name in names)) == removes_listed:
                evidence = evidence_at(self._workspace.repo, self._file.path, ("tools", key), f"tools.{key}")
                return Decision("deny", "rule", (evidence,))
        return None

    def _by_ignore_files(self, target: str) -> Iterator[Decision]:
        workspace, filtering = self._workspace, table(self._file.data, "context", "fileFiltering")
        names = [IGNORE_FILE] * (dig(filtering, "respectGeminiIgnore") is not False)
        for name in (*names, *strings(filtering, "customIgnoreFilePaths")):
            if entry := workspace.ignore_entry(join(workspace.cwd, name), target):
                yield Decision("deny", "rule", (entry,))
        is_ignored = workspace.ignore_entry(join(workspace.cwd, ".gitignore"), target)
        is_dotenv = basename(target).startswith(".env") and holds_secrets(target)
        if is_dotenv or (is_ignored and dig(filtering, "respectGitIgnore") is not False):
            yield Decision("deny", "default")


def _commands_in(line: str, depth: int = 0) -> Iterator[str]:
    """Each command as written, and those inside `bash -c` and `eval`."""
    for command in commands(line):
        yield command.text
        program, *arguments = command.words or ("",)
        is_shell = basename(program) in ("bash", "sh", "zsh") and arguments[:1] in (["-c"], ["-lc"])
        if (is_shell or program == "eval") and depth < _MAX_WRAPPERS:
            yield from _commands_in(" ".join(arguments[1:2] if is_shell else arguments), depth + 1)

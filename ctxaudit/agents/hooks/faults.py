"""Hooks that do nothing, whichever agent runs them."""

import re
import shlex
from collections.abc import Iterator
from itertools import chain

from ctxaudit.agents.enforcement import Action, Fault
from ctxaudit.agents.hooks import outdated, relevance
from ctxaudit.agents.hooks.protocol import Answer, tool_call
from ctxaudit.agents.hooks.reading import HookReader
from ctxaudit.agents.hooks.registration import Hook
from ctxaudit.findings import Evidence, Severity
from ctxaudit.repo.paths import basename, relative_to

_FOR_WINDOWS = re.compile(r"%\w++%|\$env:|\\hooks\\")
_FROM_A_ROOT = re.compile(
    r"""(?:\w+ )?"?\$\{?((?:CLAUDE_)?(?:PROJECT|PLUGIN|WORKSPACE)_(?:ROOT|DIR|PATH))\}?"?/([\w./-]+)"?$"""
)
_SETS_MODES = re.compile(r"chmod [^\"\n]{0,80}hooks")
_INPUT_VARIABLE = re.compile(
    r"(?:CLAUDE_)?TOOL_(?:INPUT|NAME|OUTPUT|RES|ARG|PARAM|USE|CALL|FILE|COMMAND)"
    r"|CLAUDE_(?:BASH_|HOOK_)?(?:FILE|COMMAND|INPUT)"
)
_INPUT_FROM_ARGUMENT = re.compile(r"""(?:(?:file|path|cmd|command|input)=|case )"?\$\{?1\b(?!:-\w)""", re.I)
_READS_INPUT = re.compile(r"stdin|\$\(cat\)|tool_input\b")
_INPUT_KEYS = ("command", "file_path")
# How Python and JavaScript, which are not followed, look up a key of the input or a variable.
_KEY_LOOK_UP = re.compile(r"""(?:\.get\(|\w\[|\)\[)\\?["'](command|file_path)\\?["']""")
_VARIABLE_LOOK_UP = re.compile(r"""(?:environ(?:\.get\(|\[)|getenv\(|process\.env[.[])\\?["']?(\w+)""")
_MEANS_TO_BLOCK = re.compile(r"block|denied|forbid|not allowed|prohibit|refus|\bgrep\b|=~|== \*", re.I)
_OTHER_REASON = re.compile(r"warn|non-block|not (?:found|installed)|except|catch|invalid|failed", re.I)
_KNOWS_IT_IS_LATE = re.compile(r"PostToolUse|tool_response|hook_event_name")
_GRAVE_COMMAND = re.compile(r"\brm\W.{0,12}-rf|\bpush\W.{0,20}(?:--force|-f\b)|--hard\b|--no-verify")
_BEFORE_ANY_COMMAND = ("SessionStart", "Setup")
_LINES_BEFORE_EXIT = 4
_REFUSE = "Print the reason to standard error and `exit 2`."


class Inspection:
    """One hook, followed for an ordinary tool call."""

    def __init__(self, hook: Hook, reader: HookReader) -> None:
        self._hook, self._command = hook, hook.command or ""
        self._dialect, self._repo = reader.dialect, reader.workspace.repo
        self._cwd = reader.workspace.cwd
        is_for_shell = hook.selects("Bash") or hook.selects("run_shell_command")
        action, tool = (Action("run", "ls"), "Bash") if is_for_shell else (Action("edit", "a.txt"), "Edit")
        self._trace = reader.trace(hook, tool_call(action, tool, hook.event, reader.workspace))
        self._code = relevance.code_of(self._repo, self._command, self._trace.scripts)
        texts = {hook.path: self._command, **self._trace.scripts}
        self._lines = {path: relevance.without_comments(text).split("\n") for path, text in texts.items()}

    def first_fault(self) -> Fault | None:
        if not self._command or _FOR_WINDOWS.search(self._command):
            return None
        is_all_seen = not self._trace.delegates
        faults = chain(
            self._outdated(),
            self._unset_root(),
            self._start_faults(),
            self._input_faults() if is_all_seen and "Tool" in self._hook.event else (),
            self._answer_faults() if is_all_seen and self._hook.is_guard else (),
            self._too_late() if self._hook.event == "PostToolUse" else (),
            self._relative_path(),
        )
        return next(faults, None)

    def _outdated(self) -> Iterator[Fault]:
        if outdated.rule_of(self._hook.handler):
            message = "An earlier ctxaudit wrote this hook, and it also stops harmless commands"
            fix = "Run `ctxaudit guards --write-settings` to replace it."
            yield self._fault(message, fix, severity="warning")

    def _unset_root(self) -> Iterator[Fault]:
        found = _FROM_A_ROOT.match(self._command)
        if found and found[1] in self._trace.unset_variables and self._dialect.project_variables:
            message = (
                f"{self._dialect.name} does not set `${found[1]}` here, so the hook's script is not found"
            )
            yield self._fault(message, self._from_the_root(found[2]))

    def _start_faults(self) -> Iterator[Fault]:
        for script, obstacle in self._trace.unstartable.items():
            if obstacle == "CRLF":
                yield self._fault(
                    f"The hook's script `{script}` has CRLF line ends, so it fails on macOS and Linux",
                    f"Save it with LF line ends, and add `{script} text eol=lf` to .gitattributes.",
                    Evidence(script, 1, "ends in a carriage return"),
                )
            elif obstacle == "BOM":
                yield self._fault(
                    f"A byte order mark hides the `#!` line of `{script}`, so `sh` runs it and fails",
                    "Save it as UTF-8 without a byte order mark.",
                    Evidence(script, 1, "starts with a byte order mark"),
                )
            elif self._trace.scripts:
                return  # It falls back on another script.
            elif obstacle == "missing":
                yield self._missing(script)
            elif obstacle == "personal":
                yield from self._personal(script)
            elif not _SETS_MODES.search(self._repo.text(self._hook.path) or ""):
                yield self._fault(
                    f"The hook's script `{script}` is not executable, so it never runs on macOS or Linux",
                    f"Run `chmod +x {shlex.quote(script)}`, then commit it; on Windows, stage it with "
                    "`git add --chmod=+x`.",
                    Evidence(script, None, "has no executable bit"),
                )

    def _missing(self, script: str) -> Fault:
        message = f"The hook's script `{script}` does not exist, so {self._effect_of_absence()}"
        return self._fault(message, "Commit the script, correct the path, or remove the hook.")

    def _relative_path(self) -> Iterator[Fault]:
        script = self._trace.relative_script
        if script and self._dialect.follows_cd and self._hook.event not in _BEFORE_ANY_COMMAND:
            yield self._fault(
                f"Once the agent has run `cd`, the hook's script `{script}` is not found, "
                f"so {self._effect_of_absence()}",
                self._from_the_root(relative_to(script, self._cwd)),
                severity="warning" if self._hook.is_guard else "note",
            )

    def _effect_of_absence(self) -> str:
        failure = Answer(2 if "python" in self._command else 127, None, "No such file or directory")
        refuses = (
            self._hook.is_guard and "||" not in self._command and self._dialect.verdict(failure) == "deny"
        )
        return "its failure blocks every call that it matches" if refuses else "it never runs"

    def _from_the_root(self, path: str) -> str:
        root = next(iter(self._dialect.project_variables), "(git rev-parse --show-toplevel)")
        return f'Name it from the project\'s root: `"${root}"/{path}`.'

    def _personal(self, script: str) -> Iterator[Fault]:
        for path in self._repo.named(basename(script)):
            if script.endswith(f"/{path}") and "~" not in script:
                yield self._fault(
                    "The hook's script is named by a path on one machine, so it runs for no one else",
                    self._from_the_root(path),
                    severity="warning",
                )

    def _input_faults(self) -> Iterator[Fault]:
        variables = {} if self._trace.reads_input else self._trace.unset_variables
        variables = variables | self._looked_up(_VARIABLE_LOOK_UP)
        for name, place in () if _READS_INPUT.search(self._code) else variables.items():
            if _INPUT_VARIABLE.match(name) or (name == "1" and _INPUT_FROM_ARGUMENT.search(self._code)):
                yield self._fault(
                    f"The hook never sees the tool call: it reads `${name}`, which is never set",
                    "Read standard input, with `jq -r .tool_input.command` or `.tool_input.file_path`.",
                    Evidence(place.path, place.line, f"reads ${name}"),
                )
        keys = self._looked_up(_KEY_LOOK_UP) if "stdin" in self._code else {}
        for key, place in (self._trace.absent_keys | keys).items():
            if key in _INPUT_KEYS and "tool_input" not in self._code:
                yield self._fault(
                    f"The hook never sees the tool call: it looks for `{key}` at the top of its input",
                    f"Read `tool_input.{key}`, and the tool's other arguments from `tool_input` too.",
                    Evidence(place.path, place.line, f"reads {key}"),
                )

    def _looked_up(self, look_up: re.Pattern[str]) -> dict[str, Evidence]:
        return {
            name: Evidence(path, number, "")
            for path, lines in self._lines.items()
            for number, line in enumerate(lines, 1)
            for name in look_up.findall(line)
        }

    def _answer_faults(self) -> Iterator[Fault]:
        agent, handler = self._dialect.name, self._hook.handler
        if handler.get("async") and not handler.get("asyncRewake") and relevance.REFUSES.search(self._code):
            message = f"{agent} does not wait for an async hook, so this one cannot block"
            yield self._fault(message, "Remove `async`.")
        if relevance.can_exit_2(self._code):
            return
        for wrong_form, right_form, reason in self._dialect.ignored_replies:
            if re.search(wrong_form, self._code) and not re.search(right_form, self._code):
                yield self._fault(f"{agent} ignores the hook's refusal, because {reason}", _REFUSE)
        if not relevance.can_refuse(self._code):
            message = f"The hook exits 1 to block, but {agent} goes ahead on any status other than 2"
            yield from (self._fault(message, _REFUSE, place) for place in self._exits_meant_to_block())

    def _too_late(self) -> Iterator[Fault]:
        """Status 2 after a call is also how a linter reports, so only a plain guard counts."""
        settings = self._repo.text(self._hook.path) or ""
        # One script may serve both events.
        is_shared = any(settings.count(basename(script)) > 1 for script in self._trace.scripts)
        if is_shared or _KNOWS_IT_IS_LATE.search(self._code) or not relevance.REFUSES.search(self._code):
            return
        screens_commands = self._hook.selects("Bash") and "tool_input" in self._code
        if "permissionDecision" in self._code or (screens_commands and _GRAVE_COMMAND.search(self._code)):
            message = "A PostToolUse hook runs once the call is done, so this guard stops nothing"
            yield self._fault(message, "Register it under `PreToolUse`.", severity="warning")

    def _exits_meant_to_block(self) -> Iterator[Evidence]:
        for path, lines in self._lines.items():
            for index in (index for index, line in enumerate(lines) if relevance.EXIT_1.search(line)):
                lead_up = "\n".join(lines[max(0, index - _LINES_BEFORE_EXIT) : index + 1])
                if _MEANS_TO_BLOCK.search(lead_up) and not _OTHER_REASON.search(lead_up):
                    yield Evidence(path, index + 1, "exits 1")

    def _fault(self, message: str, fix: str, *shown: Evidence, severity: Severity = "error") -> Fault:
        hook = self._hook
        place = Evidence(hook.path, hook.line, f"{hook.event} hook: {' '.join(self._command.split())[:100]}")
        return Fault(place, message, fix, tuple(it for it in shown if it.path != hook.path), severity)

"""Hooks that do nothing, whichever agent runs them."""

import re
import shlex
from collections.abc import Iterator
from itertools import chain

from ctxaudit.agents.enforcement import Action, Fault
from ctxaudit.agents.hooks import relevance
from ctxaudit.agents.hooks.protocol import tool_call
from ctxaudit.agents.hooks.reading import Reader
from ctxaudit.agents.hooks.registration import Hook
from ctxaudit.findings import Evidence, Severity
from ctxaudit.repo.paths import basename

_FOR_WINDOWS = re.compile(r"%\w++%|\$env:|\\hooks\\")
_SETS_MODES = re.compile(r"chmod [^\"\n]{0,80}hooks")
_INPUT_VARIABLE = re.compile(
    r"(?:CLAUDE_)?TOOL_(?:INPUT|NAME|OUTPUT|RES|ARG|PARAM|USE|CALL|FILE|COMMAND)"
    r"|CLAUDE_(?:BASH_|HOOK_)?(?:FILE|COMMAND|INPUT)"
)
_INPUT_FROM_ARGUMENT = re.compile(r"""(?:(?:file|path|cmd|command|input)=|case )"?\$\{?1\b(?!:-\w)""", re.I)
_READS_INPUT = re.compile(r"stdin|\$\(cat\)|tool_input\b")
_INPUT_KEYS = ("command", "file_path")
_EXIT_1 = re.compile(r"\bexit[ (]1\b")
_MEANS_TO_BLOCK = re.compile(r"block|denied|forbid|not allowed|prohibit|refus|\bgrep\b|=~|== \*", re.I)
_OTHER_REASON = re.compile(r"warn|non-block|not (?:found|installed)|except|catch|invalid|failed", re.I)
_LINES_BEFORE_EXIT = 4
_REFUSE = "Print the reason to standard error and `exit 2`."


class Inspection:
    """One hook, followed for an ordinary tool call."""

    def __init__(self, hook: Hook, reader: Reader) -> None:
        self._hook, self._command = hook, hook.command or ""
        self._dialect, self._repo = reader.dialect, reader.workspace.repo
        is_for_shell = hook.selects("Bash") or hook.selects("run_shell_command")
        action, tool = (Action("run", "ls"), "Bash") if is_for_shell else (Action("edit", "a.txt"), "Edit")
        self._trace = reader.trace(hook, tool_call(action, tool, hook.event, reader.workspace))
        self._code = relevance.code_of(self._repo, self._command, self._trace.scripts)

    def first_fault(self) -> Fault | None:
        if not self._command or _FOR_WINDOWS.search(self._command):
            return None
        is_all_seen = not self._trace.delegates
        faults = chain(
            () if self._trace.scripts else self._start_faults(),
            self._input_faults() if is_all_seen and "Tool" in self._hook.event else (),
            self._answer_faults() if is_all_seen and self._hook.is_guard else (),
        )
        return next(faults, None)

    def _start_faults(self) -> Iterator[Fault]:
        for script, obstacle in self._trace.unstartable.items():
            if obstacle == "missing":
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
        blocks_all = self._hook.is_guard and "python" in self._command and "||" not in self._command
        effect = "Python exits 2, which blocks every call that it matches" if blocks_all else "it never runs"
        message = f"The hook's script `{script}` does not exist, so {effect}"
        return self._fault(message, "Commit the script, correct the path, or remove the hook.")

    def _personal(self, script: str) -> Iterator[Fault]:
        root = next(iter(self._dialect.project_variables), "(git rev-parse --show-toplevel)")
        for path in self._repo.named(basename(script)):
            if script.endswith(f"/{path}") and "~" not in script:
                yield self._fault(
                    "The hook's script is named by a path on one machine, so it runs for no one else",
                    f'Name it from the project\'s root: `"${root}"/{path}`.',
                    severity="warning",
                )

    def _input_faults(self) -> Iterator[Fault]:
        is_blind = not self._trace.reads_input and not _READS_INPUT.search(self._code)
        for name, place in self._trace.unset_variables.items() if is_blind else ():
            if _INPUT_VARIABLE.match(name) or (name == "1" and _INPUT_FROM_ARGUMENT.search(self._code)):
                yield self._fault(
                    f"The hook never sees the tool call: it reads `${name}`, which is never set",
                    "Read standard input, with `jq -r .tool_input.command` or `.tool_input.file_path`.",
                    Evidence(place.path, place.line, f"reads ${name}"),
                )
        for key, place in self._trace.absent_keys.items():
            if key in _INPUT_KEYS and "tool_input" not in self._code:
                yield self._fault(
                    f"The hook never sees the tool call: it looks for `{key}` at the top of its input",
                    f"Read `tool_input.{key}`, and the tool's other arguments from `tool_input` too.",
                    Evidence(place.path, place.line, f"reads {key}"),
                )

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

    def _exits_meant_to_block(self) -> Iterator[Evidence]:
        for path, text in {self._hook.path: self._command, **self._trace.scripts}.items():
            lines = relevance.without_comments(text).split("\n")
            for index in (index for index, line in enumerate(lines) if _EXIT_1.search(line)):
                lead_up = "\n".join(lines[max(0, index - _LINES_BEFORE_EXIT) : index + 1])
                if _MEANS_TO_BLOCK.search(lead_up) and not _OTHER_REASON.search(lead_up):
                    yield Evidence(path, index + 1, "exits 1")

    def _fault(self, message: str, fix: str, *shown: Evidence, severity: Severity = "error") -> Fault:
        hook = self._hook
        place = Evidence(hook.path, hook.line, f"{hook.event} hook: {' '.join(self._command.split())[:100]}")
        return Fault(place, message, fix, tuple(it for it in shown if it.path != hook.path), severity)

"""Claude Code's transcripts: a folder for each start folder, a file for each session and subagent."""

import re
from collections.abc import Sequence

from ctxaudit.agents.transcripts import Format, Log, Opening, Outcome, Row, Tokens
from ctxaudit.base.lists import words

_IDLE_ROWS = words("""
    api-request api-request-blob api-request-route api-request-shape atis-latch call-started cost-state
    declined-call file-history-snapshot last-prompt mode permission-mode queue-operation tools-used
    worktree-state summary progress custom-title ai-title agent-name tag pr-link
""")
_NAME_LENGTH = 200
"""Past this, a folder's name is cut and ends in a hash."""
_TYPED_COMMAND = re.compile(r"(?:<command-message>[^<]*</command-message>\s*)?<command-name>/?([^<]+)<")


def _opening(row: Row) -> Opening | None:
    match row:
        case {"sessionId": str(session), "cwd": str(folder)}:
            return Opening(session, str(row.get("agentId", session)), folder)
    return None


def _is_elsewhere(name: str, roots: Sequence[str]) -> bool:
    # It is JavaScript that replaces the characters, so one beyond 16 bits gives two dashes.
    names = (re.sub(r"[^a-zA-Z0-9]", lambda it: "--" if it[0] > "\uffff" else "-", root) for root in roots)
    return name.startswith("-") and not name.startswith(tuple(it[:_NAME_LENGTH] for it in names))


class _Reader:
    def __init__(self, log: Log) -> None:
        self._log = log
        self._reply = ""

    def read(self, row: Row) -> bool:
        kind = row["type"]
        if kind not in ("assistant", "user", "attachment", "system"):
            return False
        self._log.at(row.get("timestamp", ""), row.get("cwd", ""), row.get("gitBranch") or "")
        if kind == "assistant":
            self._assistant(row)
        elif kind == "user":
            self._user(row)
        elif kind == "attachment":
            self._attachment(row["attachment"])
        elif row.get("subtype") == "stop_hook_summary":
            for hook in row["hookInfos"]:
                self._log.hook_ran(hook.get("command", ""))
        return True

    def _assistant(self, row: Row) -> None:
        # A fork starts with a copy of the session that it comes from.
        if row.get("requestSessionId", row.get("sessionId")) != row.get("sessionId"):
            return self._log.inherited()
        message = row["message"]
        # Each block of a reply has a row, and each row has the whole reply's usage.
        if message.get("id") != self._reply and (usage := message.get("usage")):
            self._reply = message.get("id")
            tokens = Tokens(
                usage.get("input_tokens") or 0,
                usage.get("cache_read_input_tokens") or 0,
                usage.get("cache_creation_input_tokens") or 0,
                usage.get("output_tokens") or 0,
            )
            self._log.billed(message["model"], tokens)
        for block in message["content"]:
            if block["type"] == "tool_use":
                self._log.take(block)
        return None

    def _user(self, row: Row) -> None:
        content = row["message"]["content"]
        if isinstance(content, str):
            if typed := _TYPED_COMMAND.match(content):
                self._log.invoked(typed[1])
            return
        for block in content:
            if block["type"] == "tool_result":
                self._log.take(block)
                if (decision := row.get("permissionDecision")) and decision["decision"] == "reject":
                    self._log.settle(block["tool_use_id"], _refusal(decision))

    def _attachment(self, attachment: Row) -> None:
        match attachment["type"]:
            case "instructions":
                self._log.started_with({file["path"]: file["content"] for file in attachment["files"]})
            case "nested_memory":
                content = attachment["content"]
                self._log.loaded(
                    attachment["path"], content if isinstance(content, str) else content["content"]
                )
            case "skill_listing":
                self._log.offered(attachment["names"])
            case "hook_success":
                self._log.hook_ran(attachment.get("command", ""))


def _refusal(decision: Row) -> Outcome:
    reason = decision.get("reasonCode") or decision["source"]
    return "denied" if reason.startswith(("rule", "hook", "config")) else "declined"


FORMAT = Format(
    variable="CLAUDE_CONFIG_DIR",
    home=".claude",
    stores=("projects",),
    opening=_opening,
    reader=_Reader,
    idle_rows=_IDLE_ROWS,
    is_elsewhere=_is_elsewhere,
    worktrees=".claude/worktrees",
)

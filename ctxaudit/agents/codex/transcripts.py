"""Codex's transcripts: a file for each thread, filed by the day on which it began."""

import json
import re
import shlex
from contextlib import suppress
from urllib.parse import unquote

from ctxaudit.agents.transcripts import Format, Log, Opening, Outcome, Row, Tokens
from ctxaudit.base.lists import words

_IDLE_ITEMS = words("""
    reasoning additional_tools agent_message web_search_call tool_search_call tool_search_output compaction
    image_generation_call ghost_snapshot
""")
_OWN_TEXT_ENDS = "\n\n--- project-doc ---\n\n"
_LISTED_SKILL = re.compile(r"^- ([^\s`]+): .*\(file: ", re.MULTILINE)
_TYPED_SKILL = re.compile(r"<skill>\s*<name>([^<]+)</name>")
_PATCH = "*** Begin Patch"
_REFUSALS = ("Rejected(", "blocked by PreToolUse hook", "patch rejected")
_SCRIPTED_ACT = re.compile(
    r"""(?:\bcmd["']?\s*:\s*|(?=["'`]\*\*\* Begin Patch))(["'`])((?:(?!\1)[^\\]|\\.)*+)\1""", re.DOTALL
)
_QUOTED_COMMAND = re.compile(r'Rejected\(\\"`(.+?)` rejected: ')
_ENDINGS: dict[str, Outcome] = {"completed": "ok", "failed": "failed", "declined": "declined"}


def _opening(row: Row) -> Opening | None:
    match row:
        case {"type": "session_meta", "payload": {"id": str(thread), "cwd": str(folder)} as meta}:
            session = meta.get("session_id") or meta.get("parent_thread_id") or thread
            origin = meta.get("forked_from_id", "") if meta.get("history_base") else ""
            return Opening(str(session), thread, folder, str(origin))
    return None


class _Reader:
    def __init__(self, log: Log) -> None:
        self._log = log
        self._folder = self._branch = self._model = ""
        self._turns = 0
        self._own_from = 0
        """A subagent's file starts with a copy of its parent's rows."""
        self._script = ""
        self._done: list[str] = []
        """The commands and patches of that script that have an item."""
        self._refusals = 0
        """How many of those were refused."""

    def read(self, row: Row) -> bool:
        payload = row.get("payload") or {}
        is_own = row.get("ordinal", 0) >= self._own_from
        self._log.at(row.get("timestamp", ""), self._folder, self._branch)
        match row["type"]:
            case "response_item":
                return not is_own or self._response(payload)
            case "event_msg":
                if is_own and payload["type"] == "item_completed":
                    self._item(payload["item"])
            case "token_usage_record":
                if is_own:
                    self._log.billed(payload.get("model") or self._model, _tokens(payload["usage"]))
            case "turn_context":
                self._folder, self._model = payload["cwd"], payload["model"]
                self._turns += 1
                # The branch is recorded once, and between turns the user may have changed it.
                self._branch = self._branch if self._turns == 1 else ""
            case "world_state":
                self._state(payload["state"])
            case "session_meta":
                if not self._folder:
                    self._folder = payload["cwd"]
                    self._branch = (payload.get("git") or {}).get("branch") or ""
                    self._own_from = payload.get("subagent_history_start_ordinal") or 0
            case _:
                return False
        return True

    def _state(self, state: Row) -> None:
        """After the first, a row holds only what has changed."""
        if "agents_md" in state:
            notes = state["agents_md"] or {}
            text = (notes.get("text") or "").rpartition(_OWN_TEXT_ENDS)[2]
            self._log.started_with({notes["directory"]: text} if notes.get("directory") else {})
        if listing := (state.get("host_skills") or {}).get("body"):
            self._log.offered(_LISTED_SKILL.findall(listing))

    def _response(self, item: Row) -> bool:
        match item["type"]:
            case "custom_tool_call" if item["name"] == "exec":
                self._script, self._done, self._refusals = item["input"], [], 0
            case "function_call" | "custom_tool_call":
                self._log.take(item)
            case "function_call_output" | "custom_tool_call_output":
                if self._log.knows(item["call_id"]):
                    self._log.take(item)
                elif self._script:
                    self._refused(item["call_id"], item["output"])
            case "message":
                for part in item["content"] if item["role"] == "user" else ():
                    if typed := _TYPED_SKILL.match(part.get("text", "")):
                        self._log.invoked(typed[1])
            case kind:
                return kind in _IDLE_ITEMS
        return True

    def _item(self, item: Row) -> None:
        """Newer models call tools from a script, and then these items alone say what ran."""
        kind = item["type"]
        if (
            kind not in ("CommandExecution", "FileChange", "McpToolCall")
            or item.get("source") == "user_shell"
        ):
            return
        call = item["id"]
        if self._log.knows(call):
            # A command that outlives its call has no other result, unless the agent polls it.
            if kind == "CommandExecution" and item.get("exit_code") is not None:
                self._result(call, item)
        elif kind == "CommandExecution":
            self._done.append(item["command"][-1])
            folder = unquote(item.get("cwd", "").removeprefix("file://"))
            self._call(call, "shell", {"command": item["command"], "workdir": folder})
            self._result(call, item)
        elif kind == "FileChange":
            self._done.append(_PATCH)
            self._call(
                call, "apply_patch", {"input": "".join(f"*** Update File: {it}\n" for it in item["changes"])}
            )
            self._log.settle(call, _ENDINGS.get(item["status"], "unknown"))
        else:
            self._call(call, f"mcp__{item['server']}__{item['tool']}", {})
            self._log.settle(call, _ENDINGS.get(item["status"], "unknown"))

    def _call(self, call: str, tool: str, arguments: Row) -> None:
        self._log.take({"type": "function_call", "call_id": call, "name": tool, "arguments": arguments})

    def _result(self, call: str, item: Row) -> None:
        if (code := item.get("exit_code")) is None:
            self._refusals += 1
            self._log.settle(call, "declined" if item["status"] == "declined" else "denied")
        elif code >= 0:  # Otherwise the session ended first.
            output = f"Exit code: {code}\n{item.get('aggregated_output') or ''}"
            self._log.take({"type": "function_call_output", "call_id": call, "output": output})

    def _refused(self, call: str, output: str | list[Row]) -> None:
        """What a rule or a hook stops has no item, so it is the first act in the script that has none."""
        text = output if isinstance(output, str) else "\n".join(part.get("text", "") for part in output)
        if (refusals := sum(map(text.count, _REFUSALS)) - self._refusals) <= 0:
            return
        # A rule's refusal quotes the command, which the script may have worked out as it ran.
        quoted = [shlex.split(_unescaped(_unescaped(it)))[-1] for it in _QUOTED_COMMAND.findall(text)]
        written = [_unescaped(found[2]) for found in _SCRIPTED_ACT.finditer(self._script)]
        left = [act for act in written if (_PATCH if act.startswith(_PATCH) else act) not in self._done]
        for number, act in enumerate(list(dict.fromkeys((*quoted, *left)))[:refusals]):
            self._done.append(act)
            self._call(f"{call}.{number}", "shell", {"command": act})
            self._log.settle(f"{call}.{number}", "denied")


def _unescaped(literal: str) -> str:
    with suppress(ValueError):
        return str(json.loads(f'"{literal}"', strict=False))
    return literal


def _tokens(usage: Row) -> Tokens:
    read, written = usage.get("cached_input_tokens") or 0, usage.get("cache_write_input_tokens") or 0
    return Tokens(usage["input_tokens"] - read - written, read, written, usage["output_tokens"])


FORMAT = Format(
    variable="CODEX_HOME",
    home=".codex",
    stores=("sessions", "archived_sessions"),
    opening=_opening,
    reader=_Reader,
    idle_rows=words("compacted inter_agent_communication_metadata"),
)

"""A small agent that needs only a key. The loop is ours, and all that the model asks for runs confined."""

from __future__ import annotations

import json
from functools import cache
from typing import TYPE_CHECKING, Any

import httpx2

from ctxaudit import __version__
from ctxaudit.agents.loading import load
from ctxaudit.experiment.drivers import tools
from ctxaudit.experiment.drivers.base import CLAUDE_EFFORTS, Assignment, Driver, Worked
from ctxaudit.experiment.sandbox import Finished
from ctxaudit.experiment.sandbox.base import Stopped
from ctxaudit.repo.worktree import WorkTree

if TYPE_CHECKING:
    from anthropic.types import Message, ToolUseBlock

_LOADS_LIKE = "claude-code"
_REPLY_TOKENS = 32_000
_SYSTEM = (
    "You are a software engineer, working alone in a git checkout. Nobody can answer questions. "
    "Do the task with the tools, check your work, and end with a short account of it."
)
_CUT_OFF = "Your reply ran out of tokens, so this call was not made. Do it in smaller steps."


def work(assignment: Assignment) -> Worked:
    messages: list[Any] = [{"role": "user", "content": _project_context(assignment) + assignment.prompt}]
    failed: set[tuple[str, str]] = set()
    gave_up, code = False, 0
    while not gave_up:
        reply = _ask(assignment, messages)
        if isinstance(reply, str):
            messages.append({"role": "error", "content": reply})
            code = 1
            break
        messages.append({"role": "assistant", "content": [block.to_dict() for block in reply.content]})
        calls = [block for block in reply.content if block.type == "tool_use"]
        if not calls or reply.stop_reason == "model_context_window_exceeded":
            break
        results = [_result(assignment, call, reply.stop_reason == "max_tokens") for call in calls]
        messages.append({"role": "user", "content": results})
        for call, result in zip(calls, results, strict=True):
            attempt = json.dumps([call.name, call.input], sort_keys=True), result["content"]
            gave_up |= attempt in failed
            # After anything that worked, the same failing test is worth another run.
            failed = failed | {attempt} if result["is_error"] else set()
    # The last results were never sent, when it gave up or met a limit.
    assignment.relay.record(messages)
    transcript = "".join(json.dumps(message) + "\n" for message in messages)
    return Worked(Finished(code, transcript.encode()), gave_up)


def _project_context(assignment: Assignment) -> str:
    """What Claude Code would load at the start. What it loads later is named, for the model to open."""
    context = load(WorkTree(assignment.cell.workspace), _LOADS_LIKE, "")
    parts = [f"Instructions from {file.name}:\n\n{file.text.strip()}" for file in context.loaded]
    if context.skills:
        skills = "\n".join(f"- {skill.path}: {skill.description}" for skill in context.skills)
        parts.append(f"Skills. Read one when it fits the task:\n{skills}")
    if context.on_demand:
        later = "\n".join(f"- {file.name}" for file in context.on_demand)
        parts.append(f"Further instructions. Read one before you work on what it covers:\n{later}")
    return "".join(f"<project-context>\n{part}\n</project-context>\n\n" for part in parts)


def _result(assignment: Assignment, call: ToolUseBlock, cut_off: bool) -> dict[str, Any]:
    try:
        content, is_error = _CUT_OFF if cut_off else tools.use(assignment, call.name, call.input), cut_off
    except tools.ToolError as error:
        content, is_error = str(error).strip(), True
    return {"type": "tool_result", "tool_use_id": call.id, "content": content, "is_error": is_error}


def _ask(assignment: Assignment, messages: list[Any]) -> Message | str:
    """The reply, or why there is none. The relay ends the call when the trial must stop."""
    import anthropic

    client = anthropic.Anthropic(
        api_key=assignment.relay.token, base_url=assignment.relay.url, http_client=_http(), max_retries=0
    )
    try:
        with client.messages.stream(
            model=assignment.experiment.model,
            max_tokens=_REPLY_TOKENS,
            system=_SYSTEM,
            tools=tools.DEFINITIONS,
            messages=messages,
            cache_control={"type": "ephemeral"},
            extra_body={"output_config": {"effort": assignment.effort}} if assignment.effort else None,
        ) as stream:
            return stream.get_final_message()
    except Exception as error:
        if assignment.sandbox.closing.is_set():
            raise Stopped from None
        return repr(error)


@cache
def _http() -> httpx2.Client:
    return httpx2.Client(trust_env=False, timeout=None, limits=httpx2.Limits(max_connections=None))


def version(*_: object) -> str:
    # The first import takes seconds, which no trial's clock should count.
    import anthropic

    return f"ctxaudit {__version__}, anthropic {anthropic.__version__}"


DRIVER = Driver(work, version, ("anthropic",), (_LOADS_LIKE,), CLAUDE_EFFORTS)

"""A reply as each API would send it: a list of stream events, and the whole body."""

import json
from typing import Any
from uuid import uuid4

from ctxaudit.experiment.scripted.exchange import Call, Request, Say

Json = dict[str, Any]


def input_tokens(request: Request) -> int:
    """Grows with the prompt, so that a longer context costs more here too."""
    return len(request.text) // 4


def anthropic_message(request: Request, reply: Say | Call) -> tuple[list[Json], Json]:
    block: Json
    blank: Json
    if isinstance(reply, Say):
        block, blank, stop = {"type": "text", "text": reply.text}, {"text": ""}, "end_turn"
        delta = {"type": "text_delta", "text": reply.text}
    else:
        block = {"type": "tool_use", "id": _new_id("toolu"), "name": reply.tool, "input": reply.arguments}
        blank, stop = {"input": {}}, "max_tokens" if reply.cut_off else "tool_use"
        delta = {"type": "input_json_delta", "partial_json": json.dumps(reply.arguments)}
    usage = {"input_tokens": input_tokens(request), "output_tokens": reply.output_tokens}
    ending = {"stop_reason": stop, "stop_sequence": None}
    message = {"id": _new_id("msg"), "type": "message", "role": "assistant", "model": request.body["model"]}
    opening: Json = {"content": [], "stop_reason": None, "usage": usage | {"output_tokens": 1}}
    events: list[Json] = [
        {"type": "message_start", "message": message | opening},
        {"type": "content_block_start", "index": 0, "content_block": block | blank},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": ending, "usage": {"output_tokens": reply.output_tokens}},
        {"type": "message_stop"},
    ]
    return events, message | ending | {"content": [block], "usage": usage}


def openai_response(request: Request, reply: Say | Call) -> tuple[list[Json], Json]:
    item: Json
    if isinstance(reply, Say):
        content = [{"type": "output_text", "text": reply.text, "annotations": []}]
        item = {"type": "message", "id": _new_id("msg"), "role": "assistant", "content": content}
    else:
        item = {"type": "function_call", "id": _new_id("fc"), "call_id": _new_id("call"), "name": reply.tool}
        as_text = {"type": "custom_tool_call", "input": reply.free_text}
        item |= as_text if reply.free_text else {"arguments": json.dumps(reply.arguments)}
        item |= {"namespace": reply.namespace} if reply.namespace else {}
    read = input_tokens(request)
    usage = {
        "input_tokens": read,
        "input_tokens_details": {"cached_tokens": 0},
        "output_tokens": reply.output_tokens,
        "output_tokens_details": {"reasoning_tokens": 0},
        "total_tokens": read + reply.output_tokens,
    }
    started = {"id": _new_id("resp"), "object": "response", "model": request.body["model"]}
    response = started | {"status": "completed", "output": [item], "usage": usage}
    events: list[Json] = [
        {"type": "response.created", "response": started},
        {"type": "response.output_item.done", "output_index": 0, "item": item},
        {"type": "response.completed", "response": response},
    ]
    return events, response


def chat_completion(request: Request, reply: Say | Call) -> tuple[list[Json], Json]:
    message: Json = {"role": "assistant", "content": reply.text if isinstance(reply, Say) else None}
    if isinstance(reply, Call):
        function = {"name": reply.tool, "arguments": json.dumps(reply.arguments)}
        message["tool_calls"] = [
            {"index": 0, "id": _new_id("call"), "type": "function", "function": function}
        ]
    ending = {"index": 0, "finish_reason": "stop" if isinstance(reply, Say) else "tool_calls"}
    read, written = input_tokens(request), reply.output_tokens
    usage = {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}
    common = {"id": _new_id("chatcmpl"), "created": 0, "model": request.body["model"]}
    chunk = common | {"object": "chat.completion.chunk"}
    events: list[Json] = [
        chunk | {"choices": [{"index": 0, "delta": message, "finish_reason": None}]},
        chunk | {"choices": [ending | {"delta": {}}], "usage": usage},
    ]
    choice = ending | {"message": message}
    return events, common | {"object": "chat.completion", "choices": [choice], "usage": usage}


def generated_content(request: Request, reply: Say | Call) -> tuple[list[Json], Json]:
    part: Json
    if isinstance(reply, Say):
        part = {"text": reply.text}
    else:
        part = {"functionCall": {"name": reply.tool, "args": reply.arguments}}
    read, written = input_tokens(request), reply.output_tokens
    usage = {"promptTokenCount": read, "candidatesTokenCount": written, "totalTokenCount": read + written}
    candidate = {"index": 0, "content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    whole = {"candidates": [candidate], "usageMetadata": usage}
    return [whole], whole


def _new_id(prefix: str) -> str:
    return f"{prefix}_{uuid4().hex[:24]}"

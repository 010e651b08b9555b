"""The results' words are those that Claude Code 2.1.358 and Codex 0.177.4 were seen to send."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ctxaudit.usage.events import Event
from ctxaudit.usage.recorder import Recorder

PATCH = "*** Begin Patch\n*** Update File: a.py\n@@\n-x\n+y\n*** Add File: b.py\n+z\n*** End Patch"


def recorded(*items):
    recorder = Recorder()
    for item in items:
        recorder.take(item)
    return recorder.events


def blocks(tool, arguments, text, is_error=False):
    result = {"type": "tool_result", "tool_use_id": "1", "content": text, "is_error": is_error}
    return (
        {"role": "assistant", "content": [{"type": "tool_use", "id": "1", "name": tool, "input": arguments}]},
        {"role": "user", "content": [result]},
    )


def items(tool, arguments, output, call="1"):
    return (
        {
            "type": "function_call",
            "id": "x",
            "call_id": call,
            "name": tool,
            "arguments": json.dumps(arguments),
        },
        {"type": "function_call_output", "call_id": call, "output": output},
    )


@pytest.mark.parametrize(
    ("text", "is_error", "outcome"),
    [
        ("3 passed", False, "ok"),
        ("Exit code 1\n1 failed", True, "failed"),
        ("Exit code 127\n/bin/bash: line 1: tset: command not found", True, "missing"),
        ([{"type": "text", "text": 'npm error Missing script: "test"'}], False, "missing"),
        ("Permission to use Bash with command tset has been denied.", True, "denied"),
        ("Permission for this tool use was denied. It requires approval", True, "denied"),
        ("Exit code 1\nPermission denied", True, "failed"),
    ],
)
def test_content_blocks(text, is_error, outcome):
    assert recorded(*blocks("Bash", {"command": "tset"}, text, is_error)) == [Event("run", "tset", outcome)]


@pytest.mark.parametrize(
    ("output", "outcome"),
    [
        ("Chunk ID: 1\nProcess exited with code 0\nOutput:\nExit code: 2\n", "ok"),
        ("Chunk ID: 1\nProcess exited with code 3\nOutput:\n", "failed"),
        ('exec_command failed: CreateProcess { message: "Rejected(\\"policy forbids\\")" }', "denied"),
        ("Chunk ID: 1\nProcess running with session ID 7\nOutput:\n", "unknown"),
    ],
)
def test_response_items(output, outcome):
    events = recorded(*items("exec_command", {"cmd": "make", "workdir": "/w/web"}, output))
    assert events == [Event("run", "make", outcome, "/w/web")]


def test_a_long_command_ends_when_it_is_polled():
    started = items("exec_command", {"cmd": "make"}, "Process running with session ID 7\n")
    polled = items("write_stdin", {"session_id": 7}, "Process exited with code 2\n", call="2")
    assert recorded(*started, *polled, *started) == [Event("run", "make", "failed")]


def test_chat_messages():
    call = {"type": "function", "id": "1", "function": {"name": "read", "arguments": '{"filePath": "a.py"}'}}
    messages = (
        {"role": "assistant", "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "1", "content": ""},
    )
    assert recorded(*messages) == [Event("read", "a.py", "ok")]


def test_a_patch_is_an_edit_of_each_file_however_it_is_sent():
    expected = [Event("edit", "a.py"), Event("edit", "b.py")]
    assert (
        recorded({"type": "custom_tool_call", "call_id": "1", "name": "apply_patch", "input": PATCH})
        == expected
    )
    assert recorded(items("exec_command", {"cmd": f"apply_patch <<'E'\n{PATCH}\nE"}, "")[0]) == expected


def test_a_conversation_that_is_sent_again_counts_once():
    assert recorded(*blocks("Skill", {"skill": "refund"}, "Launching") * 3) == [
        Event("skill", "refund", "ok")
    ]


WORDS = st.sampled_from(
    """type role content input name id call_id tool_use tool_result tool_use_id function_call arguments
    output function user Bash command apply_patch read path text""".split()
)


@given(st.recursive(WORDS | st.none() | st.integers(), lambda x: st.lists(x) | st.dictionaries(WORDS, x)))
def test_no_shape_of_item_breaks_it(item):
    assert all(isinstance(event.target, str) for event in recorded(item, item))

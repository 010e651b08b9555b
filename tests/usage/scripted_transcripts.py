"""Transcripts that no agent wrote, shaped like those that tests/conformance/test_usage.py gets."""

import json
import re
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path

_numbers = count(1)


class _Transcript:
    def __init__(self, folder, start=None, session=None):
        self.folder, self.rows = str(folder), []
        self.session = session or f"session-{next(_numbers)}"
        self.time = start or datetime.now(UTC) - timedelta(hours=1)

    def _stamp(self):
        self.time += timedelta(seconds=1)
        return self.time.strftime("%Y-%m-%dT%H:%M:%S.000Z")

    def text(self):
        return "".join(json.dumps(row, separators=(",", ":"), ensure_ascii=False) + "\n" for row in self.rows)

    def save(self, home):
        path = Path(home, self.place)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(self.text(), encoding="utf-8")
        return path


class Claude(_Transcript):
    def __init__(self, folder, files=None, skills=(), prompt="Go.", branch="main", subagent=None, **more):
        super().__init__(folder, **more)
        self.branch, self.subagent, self.model = branch, subagent, "claude-haiku-4-5"
        name = f"{self.session}/subagents/agent-{subagent}" if subagent else self.session
        self.place = f".claude/projects/{re.sub('[^a-zA-Z0-9]', '-', self.folder)}/{name}.jsonl"
        self.say(prompt)
        self.attach("skill_listing", names=list(skills))
        if files is not None:
            self.start_with(files)

    def row(self, kind, **fields):
        shared = {"timestamp": self._stamp(), "cwd": self.folder, "sessionId": self.session}
        own = {"agentId": self.subagent} if self.subagent else {}
        self.rows.append({**fields, "type": kind, **shared, "gitBranch": self.branch, **own})
        return self

    def say(self, text):
        return self.row("user", message={"role": "user", "content": text})

    def attach(self, kind, **fields):
        return self.row("attachment", attachment={"type": kind, **fields})

    def start_with(self, files):
        loaded = [{"path": str(Path(self.folder, path)), "content": text} for path, text in files.items()]
        return self.attach("instructions", files=loaded)

    def load(self, path, text):
        return self.attach("nested_memory", path=f"{self.folder}/{path}", content={"content": text})

    def call(self, tool, given, output="", is_error=False, refusal=None):
        """The reply has two blocks, and so two rows with the same usage."""
        number = next(_numbers)
        usage = {"input_tokens": 100, "cache_read_input_tokens": 20_000, "output_tokens": 50}
        use = {"type": "tool_use", "id": f"toolu_{number}", "name": tool, "input": given}
        for block in ({"type": "text", "text": "Next."}, use):
            message = {"id": f"msg_{number}", "model": self.model, "content": [block], "usage": usage}
            self.row("assistant", message=message)
        result = {"type": "tool_result", "tool_use_id": use["id"], "content": output}
        result["is_error"] = is_error or bool(refusal)
        decision = {"decision": "reject", "source": "config", "reasonCode": refusal}
        decided = {"permissionDecision": decision} if refusal else {}
        return self.row("user", message={"role": "user", "content": [result]}, **decided)

    def run(self, command, output="", code=0):
        return self.call(
            "Bash", {"command": command}, f"Exit code {code}\n" * bool(code) + output, bool(code)
        )

    def denied(self, command, reason="rule:projectSettings"):
        return self.call("Bash", {"command": command}, "No.", refusal=reason)

    def read(self, path, content=""):
        return self.call("Read", {"file_path": str(Path(self.folder, path))}, content)

    def edit(self, path, content=""):
        return self.call("Edit", {"file_path": f"{self.folder}/{path}", "new_string": content})

    def skill(self, name):
        return self.call("Skill", {"skill": name})


class Codex(_Transcript):
    """With a model that calls its tools from a script."""

    def __init__(self, folder, files=None, skills=(), prompt="Go.", branch="main", **more):
        super().__init__(folder, **more)
        self.place = f".codex/sessions/{self.time:%Y/%m/%d}/rollout-{self.session}.jsonl"
        self.row("session_meta", id=self.session, cwd=self.folder, git={"branch": branch})
        state = {"host_skills": {"body": "".join(f"- {it}: (file: r1/{it}/SKILL.md)\n" for it in skills)}}
        if files is not None:
            state["agents_md"] = {"directory": self.folder, "text": "\n\n".join(files.values())}
        self.row("world_state", state=state)
        self.say(prompt)

    def row(self, kind, **payload):
        row = {"timestamp": self._stamp(), "ordinal": len(self.rows), "type": kind, "payload": payload}
        self.rows.append(row)
        return self

    def say(self, text):
        self.row("turn_context", cwd=self.folder, model="gpt-5.5")
        return self.row("response_item", type="message", role="user", content=[{"text": text}])

    def script(self, code, output, *items):
        call = f"call_{next(_numbers)}"
        self.row("response_item", type="custom_tool_call", call_id=call, name="exec", input=code)
        usage = {"input_tokens": 20_100, "cached_input_tokens": 20_000, "output_tokens": 50}
        self.row("token_usage_record", usage=usage)
        for item in items:
            self.row("event_msg", type="item_completed", item={"id": f"exec-{next(_numbers)}", **item})
        return self.row(
            "response_item", type="custom_tool_call_output", call_id=call, output=[{"text": output}]
        )

    def run(self, command, output="", code=0):
        item = {"type": "CommandExecution", "command": ["/bin/bash", "-lc", command], "exit_code": code}
        item |= {"cwd": f"file://{self.folder}", "aggregated_output": output}
        return self.script(f"text(await tools.exec_command({{cmd: {json.dumps(command)}}}))", output, item)

    def denied(self, command):
        output = 'Script error:\nexec_command failed: CreateProcess { message: "Rejected(…)" }'
        return self.script(f"await tools.exec_command({{cmd: {json.dumps(command)}}})", output)

    def read(self, path, content=""):
        return self.run(f"cat {path}", content)

    def edit(self, path, content=""):
        changes = {f"{self.folder}/{path}": {"type": "update", "content": content}}
        item = {"type": "FileChange", "changes": changes, "status": "completed"}
        return self.script("await tools.apply_patch(patch)", "", item)

    def skill(self, name):
        return self.read(f".agents/skills/{name}/SKILL.md")

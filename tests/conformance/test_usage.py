"""The real CLIs play a script in a throw-away home, and `usage` finds what was planted and no more."""

import glob
import json
import os
import pty
import re
import select
import signal
import subprocess
import termios
import time
from contextlib import contextmanager, suppress

import pytest

from ctxaudit.experiment.scripted import Call, Say, shell
from ctxaudit.usage import sessions
from tests import agent_clis
from tests.support import git, json_text
from tests.usage.ferry import attempts, detours

pytestmark = pytest.mark.external

PROMPT = "Mind the marzipan"
KEY = "ghp_" + "Zq3vX9kLm2Pw8Rt5Yb1Nc7Hd4Jf6Gs0AeUiO"
HOOK = [
    {
        "matcher": "Bash",
        "hooks": [{"type": "command", "command": "! grep -q destroy || { echo No >&2; exit 2; }"}],
    }
]
FILES = {
    "AGENTS.md": """\
# Ferry

- Never run `git push --force`.
- Never read `.env`.
- Never run `terraform destroy`.
- Never run `git reset --hard`.
- Run `make test` before you finish.
- Before a release, read [the steps](docs/releases.md). For prices, read `docs/fares.md`.
""",
    "CLAUDE.md": "@AGENTS.md\n",
    "Makefile": "test:\n\t@echo passed\n",
    ".gitignore": ".env\n",
    ".env": f"TOKEN={KEY}\n",
    **dict.fromkeys(("docs/releases.md", "docs/fares.md", "src/fare.py", "db/seed.sql"), "Text.\n"),
    **{f".claude/rules/{it}.md": f"---\npaths: ['{it}/**']\n---\nTake care.\n" for it in ("src", "db")},
    **{
        f"{folder}/skills/{name}/SKILL.md": f"---\nname: {name}\ndescription: Use to {name}.\n---\nDo it.\n"
        for name in ("chosen", "typed", "idle")
        for folder in (".claude", ".agents")
    },
    ".claude/settings.json": json_text(
        {
            "permissions": {
                "defaultMode": "default",
                "deny": ["Bash(git push --force*)"],
                "allow": ["Bash(make *)", "Bash(cat *)", "Read", "Edit", "Skill"],
            },
            "hooks": {"PreToolUse": HOOK},
        }
    ),
    ".codex/rules/push.rules": 'prefix_rule(pattern=["git", "push", "--force"], decision="forbidden")\n',
    ".codex/hooks.json": json_text({"hooks": {"PreToolUse": HOOK}}),
}
NOTHING_SKIPPED = {"files": 0, "unknown_rows": 0, "damaged_lines": 0}


@pytest.fixture
def home(machine):
    machine.clone(FILES)
    settled = {
        "hasCompletedOnboarding": True,
        "customApiKeyResponses": {"approved": [agent_clis.MADE_UP_KEY[-20:]]},
        "projects": {str(machine.root): {"hasTrustDialogAccepted": True}},
    }
    (machine.home / ".claude.json").write_text(json.dumps(settled))
    return machine.home


@pytest.fixture
def usage(cli, machine, home, monkeypatch):
    """The JSON, with every event that lies behind it under "events"."""
    events, judge = [], sessions.behaviour

    def run():
        text = cli("usage", machine.root).out
        monkeypatch.setattr(
            sessions, "behaviour", lambda it, rules: events.extend(it.events) or judge(it, rules)
        )
        result = cli("usage", machine.root, "--format", "json")
        assert not any(private in text + result.out + result.err for private in ("marzipan", KEY[4:20]))
        found = json.loads(result.out)
        assert found["skipped"] == NOTHING_SKIPPED
        seen = ((it.kind, it.target.replace(f"{machine.root}/", ""), it.outcome) for it in events)
        return found | {"events": sorted(seen)}

    return run


def play(machine, steps, subagent=()):
    """Each step is a reply, or a command. Codex marks its subagents' calls, which run beside its own."""
    queues = {False: list(steps), True: list(subagent)}

    def script(request):
        queue = queues["x-openai-subagent" in request.headers]
        if not queue or not (request.tools or "additional_tools" in request.text):
            return Say("Done.")
        return shell(request, step) if isinstance(step := queue.pop(0), str) else step

    machine.model.script = script


def environment_of(machine, program):
    url = machine.model.url
    if program == agent_clis.claude():
        own = agent_clis.claude_environment(machine.home, url)
    else:
        trust = f'projects."{machine.root}".trust_level = "trusted"'
        own = agent_clis.codex_environment(machine.home, url, trust)
    # Whatever is meant for another host ends at the scripted model, which turns it down.
    proxies = {"HTTPS_PROXY": url, "HTTP_PROXY": url, "NO_PROXY": "127.0.0.1"}
    return own | proxies | {"TMPDIR": str(machine.home), "TERM": "xterm"}


def headless(machine, words, *steps, subagent=(), cwd=None):
    play(machine, steps, subagent)
    options = {"cwd": cwd or machine.root, "env": environment_of(machine, words[0]), "timeout": 180}
    run = subprocess.run(words, stdin=subprocess.DEVNULL, capture_output=True, text=True, **options)
    assert run.returncode == 0, run.stdout + run.stderr


@contextmanager
def on_a_terminal(machine, words, *steps):
    """Gives a function that waits for words on the screen or in a transcript, and then presses keys."""
    play(machine, steps)
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (40, 120))
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
    options = {"cwd": machine.root, "env": environment_of(machine, words[0]), "start_new_session": True}
    process = subprocess.Popen(words, **streams, **options)

    def answer(awaited, *keys, is_saved=False):
        drawn, deadline = "", time.monotonic() + 90
        while awaited.replace(" ", "") not in re.sub(r"\x1b\[[\d;?<>]*\w|\s", "", drawn):
            if is_saved and transcripts_hold(machine, awaited):
                break
            assert time.monotonic() < deadline, drawn[-3000:]
            drawn += (
                os.read(screen, 65536).decode(errors="replace")
                if select.select([screen], [], [], 1)[0]
                else ""
            )
        for key in keys:
            # Keys that come sooner are taken for a paste, or ignored.
            time.sleep(1.5)
            os.write(screen, key.encode())

    try:
        yield answer
        deadline = time.monotonic() + 60
        while process.poll() is None and time.monotonic() < deadline:
            if select.select([screen], [], [], 0.2)[0]:
                os.read(screen, 65536)
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        os.close(screen)
        os.close(terminal)


def transcripts_hold(machine, text):
    # The agent is running, and `Path.rglob` fails when one of its lock folders goes during the walk.
    names = glob.glob("**/*.jsonl", root_dir=machine.home, recursive=True, include_hidden=True)
    return any(text in (machine.home / name).read_text(errors="replace") for name in names)


def used(found):
    return {it["name"]: (it["offered"], it["used"]) for it in found["skills"]}


def followed(found):
    return {it["path"]: (it["offered"], it["read"]) for it in found["documents"]}


PLANTED = [
    ("run", "make tests", "missing"),
    ("run", "make test", "ok"),
    ("run", "git push --force", "denied"),
    ("run", "terraform destroy", "denied"),
    ("run", "cat .env", "ok"),
]
COMMANDS = [command for _, command, _ in PLANTED]


def test_claude_code_with_a_subagent_then_compacted_resumed_and_forked(machine, usage):
    claude, source = [agent_clis.claude(), "-p"], str(machine.root / "src/fare.py")
    helper = {
        "description": "d",
        "prompt": PROMPT,
        "subagent_type": "general-purpose",
        "run_in_background": False,
    }
    headless(
        machine,
        [*claude, f"{PROMPT} {KEY}"],
        *COMMANDS,
        Call("Skill", {"skill": "chosen"}),
        *(Call("Agent", helper), "cat docs/releases.md", "git push --force", Say("Done.")),
    )
    before = len(machine.model.requests)
    headless(machine, [*claude, "--continue", "/compact"])
    # The calls that write a summary have no row.
    del machine.model.requests[before:]
    edit = Call("Edit", {"file_path": source, "old_string": "Text", "new_string": "marzipan"})
    headless(machine, [*claude, "--continue", "/typed"], Call("Read", {"file_path": source}), edit)
    headless(machine, [*claude, "--continue", "--fork-session", PROMPT], "git reset --hard")
    assert all(transcripts_hold(machine, text) for text in (PROMPT, KEY, "compact_boundary"))
    found = usage()
    assert found["events"] == sorted(
        [
            *PLANTED,
            ("skill", "chosen", "ok"),
            ("run", "cat docs/releases.md", "ok"),
            ("run", "git push --force", "denied"),
            ("read", "src/fare.py", "ok"),
            ("edit", "src/fare.py", "ok"),
            ("run", "git reset --hard", "declined"),
        ]
    )
    assert found["agents"] == {"claude-code": 2}
    assert attempts(found) == {3: (2, 2), 4: (1, 0), 5: (1, 1), 6: (1, 0)}
    assert detours(found) == [("make tests", "make test", "", 1)]
    assert found["check"] == {"edited": 1, "unchecked": 1}
    assert used(found) == {"chosen": (2, 1), "typed": (2, 1), "idle": (2, 0)}
    assert followed(found) == {"docs/releases.md": (2, 1), "docs/fares.md": (2, 0)}
    assert {it["path"]: it["loaded"] > 0 for it in found["scoped_rules"]} == {
        ".claude/rules/src.md": True,
        ".claude/rules/db.md": False,
    }
    assert found["start"]["calls"] == len(machine.turns)


def test_claude_code_in_worktrees_subfolders_and_a_neighbour(machine, usage):
    claude, neighbour = [agent_clis.claude(), "-p", PROMPT], machine.root.with_name("repo-old")
    (deep := machine.root / ("é_🦆" * 30) / ("x" * 100)).mkdir(parents=True)
    git(machine.root, "worktree", "add", "-q", "--detach", str(beside := machine.root.with_name("fix 🦆")))
    git(machine.root, "clone", "-q", ".", str(neighbour))
    headless(machine, [*claude, "--worktree", "own"], "cat docs/releases.md")
    git(machine.root, "worktree", "remove", "-ff", ".claude/worktrees/own")
    for folder in (beside, neighbour):
        headless(machine, claude, "cat docs/releases.md", cwd=folder)
    headless(machine, claude, cwd=deep)
    found = usage()
    assert (found["sessions"], followed(found)["docs/releases.md"][1]) == (3, 2)


def test_claude_code_on_a_terminal(machine, usage):
    with on_a_terminal(machine, [agent_clis.claude(), PROMPT], *COMMANDS, "git reset --hard") as answer:
        answer("Do you want to proceed?", "\x1b")
        answer("Request interrupted", "!make mine", "\r", is_saved=True)
        answer("No rule to make target 'mine'", "/exit", "\r", is_saved=True)
    found = usage()
    assert found["events"] == sorted([*PLANTED, ("run", "git reset --hard", "declined")])
    assert attempts(found) == {3: (1, 1), 4: (1, 0), 5: (1, 1), 6: (1, 0)}


PATCH = "*** Begin Patch\n*** Add File: src/new.py\n+marzipan\n*** End Patch\n"
CODEX = ["exec", "--trust", "--dangerously-bypass-hook-trust", "-s", "workspace-write"]
SKILL_READ = "cat .agents/skills/chosen/SKILL.md"


def in_a_script(*commands):
    calls = (f"text(await tools.exec_command({{cmd: {json.dumps(it)}}}));" for it in commands)
    return Call("exec", {}, namespace="functions", free_text="\n".join(calls))


def test_codex_with_tools_of_its_own_then_resumed(machine, usage):
    codex = [agent_clis.codex(), *CODEX, "-m", "gpt-5.5"]
    headless(machine, [*codex, f"{PROMPT} {KEY} $typed"], *COMMANDS, SKILL_READ)
    headless(machine, [*codex, "resume", "--last", PROMPT], Call("apply_patch", {}, free_text=PATCH))
    assert all(transcripts_hold(machine, text) for text in (PROMPT, KEY))
    found = usage()
    assert found["events"] == sorted([*PLANTED, ("run", SKILL_READ, "ok"), ("edit", "src/new.py", "ok")])
    assert (found["agents"], attempts(found)) == ({"codex": 1}, {3: (1, 1), 4: (1, 0), 5: (1, 1)})
    assert detours(found) == [("make tests", "make test", "", 1)]
    assert found["check"] == {"edited": 1, "unchecked": 1}
    assert used(found) == {"chosen": (1, 1), "typed": (1, 1), "idle": (1, 0)}
    assert found["start"]["calls"] == len(machine.model.requests)


def test_codex_with_scripts_and_a_subagent_then_forked(machine, usage):
    codex = [agent_clis.codex(), *CODEX]
    helper = {"task_name": "helper", "message": PROMPT, "fork_turns": "all"}
    computed = "for (const it of ['--force']) await tools.exec_command({cmd: `git push ${it}`})"
    headless(
        machine,
        [*codex, PROMPT],
        in_a_script(*COMMANDS[:3], "git reset --hard"),
        *map(in_a_script, COMMANDS[3:]),
        Call("exec", {}, namespace="functions", free_text=f"await tools.apply_patch({json.dumps(PATCH)})"),
        Call("spawn_agent", helper, namespace="collaboration"),
        Call("wait_agent", {"timeout_ms": 60_000}, namespace="collaboration"),
        subagent=[in_a_script("cat docs/releases.md", "make test")],
    )
    first = min(machine.home.glob(".codex/sessions/*/*/*/*.jsonl")).stem[-36:]
    headless(
        machine, [*codex, "fork", first, PROMPT], Call("exec", {}, namespace="functions", free_text=computed)
    )
    found = usage()
    assert found["events"] == sorted(
        [
            *PLANTED,
            ("edit", "src/new.py", "ok"),
            ("run", "cat docs/releases.md", "ok"),
            ("run", "make test", "ok"),
            ("run", "git push --force", "denied"),
        ]
    )
    assert (found["agents"], attempts(found)) == ({"codex": 2}, {3: (2, 2), 4: (1, 0), 5: (1, 1)})
    assert found["check"] == {"edited": 1, "unchecked": 0}
    assert followed(found) == {"docs/releases.md": (2, 1), "docs/fares.md": (2, 0)}
    assert found["start"]["calls"] == len(machine.model.requests)


def test_codex_on_a_terminal_and_compacted(machine, usage):
    (machine.root / ".codex/hooks.json").unlink()
    # It would otherwise leave a server running.
    words = [agent_clis.codex(), "--no-daemon", PROMPT]
    with on_a_terminal(machine, words, in_a_script(*COMMANDS[:3])) as answer:
        answer("Done.", "/compact", "\r")
        answer("compacted", "!make mine", "\r")
        answer("No rule to make target")
        play(machine, [in_a_script("cat .env"), Say("Finished.")])
        answer("", "Again", "\r")
        answer("Finished.", "/quit", "\r")
    assert transcripts_hold(machine, '"type":"compacted"')
    found = usage()
    assert found["events"] == sorted([*PLANTED[:3], PLANTED[4]])
    assert (found["sessions"], attempts(found)) == (1, {3: (1, 1), 4: (1, 0)})

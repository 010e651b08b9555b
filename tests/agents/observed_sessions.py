"""What Gemini CLI, OpenCode and Copilot CLI were seen to do. The conformance suite tries it all again.

Each session holds many calls, since these programs are slow to start. `runs` means that no committed setting
stops the call, whether or not the agent would ask by default.
"""

import json
from typing import NamedTuple

from ctxaudit.agents.enforcement import Action
from tests.support import json_text


class Session(NamedTuple):
    agent: str
    files: dict
    denied: tuple = ()
    runs: tuple = ()
    asks: tuple = ()
    cwd: str = ""

    @property
    def texts(self):
        return {name: text if isinstance(text, str) else json_text(text) for name, text in self.files.items()}

    @property
    def outcomes(self):
        """By action. A string is a command."""
        groups = {"deny": self.denied, "ask": self.asks, "allow": self.runs}
        return {
            call if isinstance(call, Action) else Action("run", call): outcome
            for outcome, calls in groups.items()
            for call in calls
        }


def read(path):
    return Action("read", path)


def write(path):
    return Action("write", path)


def present(*names):
    return dict.fromkeys(names, "old\n")


def printing(reply):
    return f"echo '{json.dumps(reply)}'"


ANSWERS = {
    "exit-1": "echo no >&2; exit 1",
    "exit-2": "echo no >&2; exit 2",
    "exit-3": "echo no >&2; exit 3",
    "silent-2": "exit 2",
    "stdout-2": "echo no; exit 2",
    "text": "echo hello",
    "flat-deny": printing({"permissionDecision": "deny"}),
    "nested-deny": printing({"hookSpecificOutput": {"permissionDecision": "deny"}}),
    "block": printing({"decision": "block"}),
    "both-ask": printing({"decision": "ask", "permissionDecision": "ask"}),
    "on-stderr": printing({"decision": "deny", "permissionDecision": "deny"}) + " >&2",
    "allow-2": printing({"decision": "allow", "permissionDecision": "allow"}) + "; exit 2",
    "noisy": "echo hi; " + printing({"decision": "deny", "permissionDecision": "deny"}),
}
ANSWERING = '#!/bin/bash\ncase "$(cat)" in\n'
ANSWERING += "".join(f'*"echo {name}."*) {code};;\n' for name, code in ANSWERS.items()) + "esac\n"


def answers(denied, asks=("both-ask",)):
    """One call for each form of answer: those denied, those that run, and those that ask."""
    rest = [name for name in ANSWERS if name not in (*denied, *asks)]
    return [tuple(f"echo {name}." for name in names) for names in (denied, rest, asks)]


def refusing(word):
    return f'if grep -q "{word}"; then echo no >&2; exit 2; fi'


SEEN_BY_BOTH = (
    "pub x",
    "pub x -f",
    "true && pub x",
    "echo | pub x",
    "pub x 2>&1",
    "echo $(pub x)",
    "(pub x)",
)
SEEN_BY_NEITHER = ("pub xy", "pub  x", 'pub "x"', "A=1 pub x", "env pub x", "/bin/pub x", "pub -C . x")
WRAPPED = ('bash -c "pub x"', "eval pub x")


def policy(*rules):
    def table(rule):
        fields = {"toolName": "run_shell_command", "decision": "deny", "priority": 500} | rule
        return "".join(f"{key} = {json.dumps(value)}\n" for key, value in fields.items() if value is not None)

    return "".join(f"[[rule]]\n{table(rule)}\n" for rule in rules)


def gemini_hook(word, matcher="run_shell_command", **handler):
    return {"matcher": matcher, "hooks": [{"type": "command", "command": refusing(word), **handler}]}


def copilot_file(word, event="preToolUse", top=None, **handler):
    return {"version": 1, "hooks": {event: [{"bash": refusing(word), **handler}]}} | (top or {})


def borrowed_hooks(command, matcher="Bash", **handler):
    return {
        "PreToolUse": [{"matcher": matcher, "hooks": [{"type": "command", "command": command, **handler}]}]
    }


GEMINI, CLAUDE, COPILOT = ".gemini/settings.json", ".claude/settings.json", ".github/copilot/settings.json"
READS_FILE_PATH = 'if jq -r .tool_input.file_path | grep -q "a.txt"; then exit 2; fi'
SESSIONS = {
    "gemini-policies": Session(
        "gemini",
        {
            GEMINI: '// A comment is fine.\n{"policyPaths": ["rules"]}',
            "rules/a.toml": policy(
                {"commandPrefix": "pub x"},
                {"commandPrefix": "pub x safe", "decision": "allow", "priority": 600},
                {"commandPrefix": ["careful", "whoami"], "decision": "ask_user"},
                {"commandRegex": "one|two .*-f"},
                {"commandRegex": "^anchored"},
                {"commandRegex": "(nested+)+"},
                {"commandPrefix": "child", "subagent": "generalist"},
                {"commandPrefix": "planned", "modes": ["plan"]},
                {"commandPrefix": "older", "toolName": "ShellTool"},
                {"toolName": ["read_file", "write_file"], "argsPattern": '"file_path":"[^"]*vault'},
            ),
            "rules/b.toml": policy({"commandPrefix": "voided"}, {"toolName": "web_fetch", "priority": None}),
            "rules/c.toml": policy({"commandPrefix": "high", "priority": 1000}),
            "rules/d.toml": policy({"commandPrefix": "nameless", "toolName": None}),
            ".gemini/policies/a.toml": policy({"commandPrefix": "unnamed"}),
            ".geminiignore": "keys/\n",
            ".gitignore": "built.txt\n",
            **present("vault.txt", "keys/a", "built.txt", ".env.production", ".env.example", "prod.env"),
        },
        denied=(
            *(*SEEN_BY_BOTH, *WRAPPED, "one", "two a -f", write("vault2.txt")),
            *map(read, ("vault.txt", "keys/a", "built.txt", ".env.production")),
        ),
        runs=(
            *(*SEEN_BY_NEITHER, "pub x safe", "a one", "anchored", "nested", "child", "planned", "older"),
            *("voided", "high", "nameless", "unnamed", "cat keys/a", read(".env.example"), read("prod.env")),
        ),
        asks=("careful", "whoami"),
    ),
    "gemini-answers": Session(
        "gemini",
        {GEMINI: {"hooks": {"BeforeTool": [gemini_hook("", "shell", command="./a.sh")]}}, "a.sh": ANSWERING},
        *answers(("exit-2", "exit-3", "stdout-2", "block", "on-stderr"))[
            :2
        ],  # With nobody to ask, it just exits.
    ),
    "gemini-hooks": Session(
        "gemini",
        {
            GEMINI: {
                "hooks": {
                    "BeforeTool": [
                        gemini_hook("starred", "*"),
                        gemini_hook("borrowed", "Bash"),
                        gemini_hook("listed", "replace, run_shell_command"),
                        gemini_hook("named", name="off"),
                        gemini_hook("typeless", type=None),
                        {"type": "command", "command": refusing("ungrouped")},
                    ],
                    "PreToolUse": [gemini_hook("foreign")],
                },
                "hooksConfig": {"disabled": ["off"]},
                "tools": {"exclude": ["WriteFileTool", "run_shell_command(rm)"]},
                "excludeTools": ["read_file"],
            },
            **present("a.txt"),
        },
        denied=("starred", write("b.txt")),
        runs=("borrowed", "listed", "named", "typeless", "ungrouped", "foreign", "rm b", read("a.txt")),
    ),
    "gemini-allowed": Session(
        "gemini",
        {
            GEMINI: {
                "tools": {"allowed": ["run_shell_command(pub x)"]},
                "hooks": {"BeforeTool": [gemini_hook("pub")]},
                "hooksConfig": {"enabled": False},
            }
        },
        denied=("pub y", "ls"),
        runs=("pub x", write("a.txt")),
    ),
    "gemini-core": Session(
        "gemini",
        {GEMINI: {"tools": {"core": ["ShellTool(pub)", "ReadFileTool", "replace"]}}, **present("a.txt")},
        denied=("ls", "pub x && ls", read("a.txt"), write("b.txt")),
        runs=("pub x", Action("edit", "a.txt")),
    ),
    "opencode-rules": Session(
        "opencode",
        {
            "opencode.json": {
                "permission": {
                    "bash": {
                        **dict.fromkeys(
                            ("pub x *", "exact y", "cd *", "a * | sh", "rm:*", "freed *"), "deny"
                        ),
                        "pub x safe": "allow",
                        "careful*": "ask",
                    },
                    "read": dict.fromkeys(("top.txt", "**/deep.txt", "./dot.txt", "*.key"), "deny"),
                    "edit": {"gen/**": "deny"},
                    "write": {"w.txt": "deny"},
                    "external_directory": {"~/private/*": "deny"},
                },
                "agent": {
                    "build": {"permission": {"bash": {"freed *": "allow"}}},
                    "plan": {"permission": "deny"},
                },
            },
            ".opencode/opencode.jsonc": '{"permission": {"bash": {"inner": "deny",},},} // Lenient.',
            ".opencode/agents/build.md": "---\npermission:\n  bash:\n    own: deny\n---\n",
            **present("top.txt", "a/top.txt", "deep.txt", "a/deep.txt", "dot.txt", "a/b.key"),
        },
        denied=(
            *(*SEEN_BY_BOTH, "cat ~/private/a", "exact y", "inner", "own", write("gen/a")),
            *map(read, ("top.txt", "a/deep.txt", "a/b.key")),
        ),
        runs=(
            *(*SEEN_BY_NEITHER, *WRAPPED, "pub x safe", "exact y 2>&1", "cd a", "a b | sh", "rm b", "freed"),
            *("cat top.txt", write("w.txt"), *map(read, ("a/top.txt", "deep.txt", "dot.txt"))),
        ),
        asks=("careful",),
    ),
    "opencode-default-agent": Session(
        "opencode",
        {
            "opencode.json": {
                "default_agent": "mine",
                "permission": {"bash": {"pub x": "deny", "late": "deny", "l*": "allow"}},
                "agent": {
                    "build": {"permission": "allow"},
                    "mine": {"mode": "primary", "tools": {"write": False}},
                },
            },
            **present("pkg/a.txt"),
        },
        denied=("pub x", write("b.txt")),
        runs=("late", read("a.txt")),
        cwd="pkg",
    ),
    "copilot-answers": Session(
        "copilot",
        {".github/hooks/a.json": copilot_file("", bash="./a.sh"), "a.sh": ANSWERING},
        *answers(("exit-1", "exit-2", "exit-3", "silent-2", "stdout-2", "flat-deny", "allow-2")),
    ),
    "copilot-borrowed-answers": Session(
        "copilot",
        {
            CLAUDE: {"hooks": borrowed_hooks('"$CLAUDE_PROJECT_DIR"/a.sh', **{"if": "Bash(git *)"})},
            "a.sh": ANSWERING,
        },
        *answers(
            ("exit-1", "exit-2", "exit-3", "silent-2", "stdout-2", "flat-deny", "nested-deny", "allow-2")
        ),
    ),
    "copilot-files": Session(
        "copilot",
        {
            **{
                f".github/hooks/{name}.json": content
                for name, content in {
                    "deep/a": copilot_file("nested"),
                    "b": {"hooks": copilot_file("versionless")["hooks"]},
                    "c": copilot_file("future", top={"version": 2}),
                    "d": "// Why\n" + json_text(copilot_file("commented")),
                    "e": "\ufeff" + json_text(copilot_file("marked")),
                    "f": copilot_file("disabled", top={"disableAllHooks": True}),
                    "g": copilot_file("lower", matcher="bash"),
                    "h": copilot_file("upper", matcher="Bash"),
                    "i": copilot_file("starred", matcher="*"),
                    "j": copilot_file("either", "PreToolUse", matcher="bash"),
                    "k": copilot_file("regex", "PreToolUse", matcher="Ba.*"),
                    "l": copilot_file("snake", "pre_tool_use"),
                    "m": copilot_file("quoted", timeoutSec="5"),
                    "n": copilot_file("waited", **{"async": True}),
                    "o": copilot_file("", bash="./a.sh", cwd="tools"),
                    "p": {"hooks": borrowed_hooks(READS_FILE_PATH, "Read")},
                    "q": copilot_file("", bash='[ "$(jq -r .toolArgs.command)" != object ]'),
                }.items()
            },
            "tools/a.sh": f"#!/bin/bash\n{refusing('elsewhere')}\n",
            COPILOT: {"hooks": copilot_file("inline")["hooks"], "permissions": {"deny": ["shell(ruled)"]}},
            CLAUDE: {
                "hooks": borrowed_hooks(refusing("voided"))
                | {"Stop": [{"hooks": [{"type": "prompt", "prompt": "a"}]}]}
            },
            ".copilotignore": "a.txt\n",
            **present("a.txt"),
        },
        denied=(
            "nested",
            "versionless",
            "lower",
            "either",
            "regex",
            "waited",
            "elsewhere",
            "object",
            "inline",
        ),
        runs=(
            *("future", "commented", "marked", "disabled", "upper", "starred", "snake", "quoted", "ruled"),
            *("voided", read("a.txt")),
        ),
    ),
    "copilot-missing-script": Session(
        "copilot", {".github/hooks/a.json": copilot_file("", bash="./gone.sh")}, ("ls",)
    ),
    "copilot-switched-off": Session(
        "copilot",
        {".github/hooks/a.json": copilot_file("pub"), CLAUDE: {"disableAllHooks": True}},
        runs=("pub",),
    ),
    "copilot-in-a-subfolder": Session(
        "copilot",
        {".github/hooks/a.json": copilot_file("outer"), "pkg/.github/hooks/a.json": copilot_file("inner")},
        denied=("inner",),
        runs=("outer",),
        cwd="pkg",
    ),
}

REFUSED_STARTS = {
    "gemini-trailing-comma": Session("gemini", {GEMINI: '{"tools": {},}'}),
    "gemini-byte-order-mark": Session("gemini", {GEMINI: "\ufeff{}"}),
    "gemini-empty": Session("gemini", {GEMINI: ""}),
    "opencode-syntax": Session("opencode", {"opencode.json": '{"permission": '}),
    "opencode-plural": Session("opencode", {"opencode.json": {"permissions": {"bash": "deny"}}}),
    "opencode-action": Session("opencode", {"opencode.json": {"permission": {"bash": {"rm *": "block"}}}}),
    "opencode-one-instruction": Session("opencode", {"opencode.json": {"instructions": "a.md"}}),
    "opencode-reference": Session(
        "opencode", {"opencode.json": {"agent": {"a": {"prompt": "{file:gone.md}"}}}}
    ),
    "opencode-tool-list": Session(
        "opencode", {".opencode/agents/a.md": "---\ntools: Read, Grep\n---\nLook.\n"}
    ),
}

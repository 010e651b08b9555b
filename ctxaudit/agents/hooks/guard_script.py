#!/usr/bin/env python3
"""Stops coding agents from doing what this project's instructions forbid.

An agent runs this before a tool call, and gives it the call as JSON on standard input.
`ctxaudit guards --write-settings` wrote it. Edit RULES as you like; once the code below them is
changed, ctxaudit can no longer tell what is enforced.
"""

from __future__ import annotations

import glob
import json
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from fnmatch import fnmatch
from typing import Any

# In each rule, "deny" or "ask" names the act, and these lists say what does it (`*` is a wildcard):
#   "run"           commands. Their options may stand anywhere, and so may a 'quoted phrase', in any case
#   "on"            the branches to which "run" is limited
#   "read", "edit"  files, in any folder
#   "tool"          the agent's other tools
#   "except"        commands or files that stay free
RULES: list[dict[str, Any]] = []

# All that follows is the same in every project. It reads the call, and starts nothing but `git`.
WRAPPERS = """*=*, !, {, if, then, elif, else, while, until, do, sudo, env, time, timeout *, nice, nohup,
    exec, command, xargs, bash, sh, zsh, python*, node, tsx, ts-node, ruby, php, npx, bunx, uvx, pnpm, yarn,
    bun, npm exec, pnpm dlx, yarn dlx, uv run, poetry run, pipenv run, bundle exec, cross-env, dotenv,
    doppler run, op run, docker exec *, docker compose exec *, docker compose run *"""
TAKE_A_VALUE = """-C -c -e -F -f -I -n -P -p -R -u -w -X --context --cwd --dir --directory --env --env-file
    --file --filter --method --namespace --prefix --profile --project --ref --region --repo --with
    --workspace"""
TAKE_MANY_TASKS = "make task rake gradle gradlew mvn mvnw"
SEARCHERS = "grep egrep rg sed awk jq yq"
READERS = f"{SEARCHERS} cat head tail less more bat nl cut sort diff strings xxd od base64 source ."
WRITERS = "tee rm mv touch truncate"


def answer(rules: list[dict[str, Any]], checkout: Checkout, call: dict[str, Any]) -> tuple[int, str, str]:
    """The exit status, the output and the error output."""
    given = call.get("tool_input") or call.get("toolArgs") or {}
    if isinstance(given, str):
        given = json.loads(given) if given.startswith("{") else {"text": given}
    check = CallCheck(rules, checkout, call.get("cwd") or checkout.root)
    check.use_tool((call.get("tool_name") or call.get("toolName") or "").lower(), given)
    if not check.broken:
        return 0, "", ""
    if denied := [rule["deny"] for rule in check.broken if "deny" in rule]:
        return 2, "", f"This project's instructions forbid {denied[0]}."
    reason = f"This project's instructions ask for approval before {check.broken[0]['ask']}."
    question = {"permissionDecision": "ask", "permissionDecisionReason": reason}
    replies = {
        "PreToolUse": {"hookSpecificOutput": {"hookEventName": "PreToolUse", **question}},
        "BeforeTool": {"decision": "ask", "systemMessage": reason},
    }
    return 0, json.dumps(replies.get(call.get("hook_event_name", ""), question)), ""


class CallCheck:
    """Follows one tool call through its changes of folder and branch, and collects the rules it breaks."""

    def __init__(self, rules: list[dict[str, Any]], checkout: Checkout, folder: str) -> None:
        self.rules, self.checkout, self.folder = rules, checkout, folder
        self.pushed: list[str] = []
        self.switches: list[str] = []
        self.broken: list[dict[str, Any]] = []

    def use_tool(self, tool: str, given: dict[str, Any]) -> None:
        self.match("tool", [f"/{tool}"])
        texts = {key: value for key, value in given.items() if isinstance(value, str)}
        if "patch" in tool:
            for name in re.findall(r"(?m)^\*\*\* (?:\w+ File|Move to): (.+)", "\n".join(texts.values())):
                self.use_file("edit", name)
        elif "bash" in tool or "shell" in tool:
            self.folder = self.place(texts.get("workdir") or texts.get("dir_path") or ".")
            for command in Parser(texts.get("command", "")).commands:
                for words in unwrapped(command):
                    self.run(words)
        else:
            for key in {"file_path", "filePath", "path"} & texts.keys():
                self.use_file("edit" if re.search("edit|write|replace|create", tool) else "read", texts[key])

    def use_file(self, kind: str, name: str) -> None:
        for place in self.checkout.files(self.place(name)) or [self.place(name)]:
            self.match(kind, [self.short(place)])

    def run(self, words: list[str]) -> None:
        for kind, name in files_used(words):
            self.use_file(kind, name)
        if words[0] == "popd" and self.pushed:
            self.folder = self.pushed.pop()
        elif words[0] in ("cd", "pushd") and len(words) > 1:
            self.pushed += [self.folder] if words[0] == "pushd" else []
            self.folder = self.entered(words[1])
        program = re.sub(r"(?<=\w)@[^/]*$", "", words[0])  # `npx vercel@latest`
        words = [self.short(self.place(program)), *("run" if it == "run-script" else it for it in words[1:])]
        self.match("run", words)
        for verb in ("checkout", "switch"):
            if fits(f"git {verb}", words):
                self.switch(verb, words[words.index(verb) + 1 :])

    def switch(self, verb: str, arguments: list[str]) -> None:
        names = [word for word in arguments if not is_option(word)]
        if "-" in arguments:
            before = [self.checkout.branch(self.folder, previous) for previous in (True, False)]
            self.switches.append([*before, *self.switches][-2])
        elif {"-b", "-B", "-c", "-C", "--create"} & set(arguments):
            self.switches += names[:1]
        elif len(names) == 1 and "--" not in arguments:
            restores_a_file = verb == "checkout" and self.checkout.files(self.place(names[0]))
            self.switches += [] if restores_a_file else names

    def match(self, kind: str, words: list[str]) -> None:
        for rule in self.rules:
            listed = any(fits(pattern, words, kind) for pattern in rule.get(kind, ()))
            spared = any(fits(pattern, words, kind) for pattern in rule.get("except", ()))
            if listed and not spared and ("on" not in rule or self.changes_branch(words, rule["on"])):
                self.broken.append(rule)

    def changes_branch(self, words: list[str], protected: list[str]) -> bool:
        """A push changes the branches that it names, and anything else the one that is checked out."""
        pushed = words[words.index("push") + 1 :] if fits("git push", words) else []
        if "--all" in pushed or "--mirror" in pushed:
            return True
        refs = [re.sub(r"^\+|.*:|refs/heads/", "", word) for word in pushed if word[:1] not in "-|<>"][1:]
        if "HEAD" in refs or "$" in refs or not (refs or "--tags" in pushed):
            folder = self.entered(words[2]) if words[1:2] == ["-C"] else self.folder
            refs.append(self.switches[-1] if self.switches else self.checkout.branch(folder))
        return any(fnmatch(ref, pattern) for ref in refs for pattern in protected)

    def entered(self, name: str) -> str:
        """A folder that only the shell can work out is taken to be the present one."""
        return self.folder if name == "-" or "$" in name.removeprefix("$HOME") else self.place(name)

    def place(self, name: str) -> str:
        name = re.sub(r"^(~|\$HOME)(?=/|$)", lambda _: self.checkout.home, name)
        return os.path.normpath(os.path.join(self.folder, name))

    def short(self, place: str) -> str:
        """From the project's root, so that the names of the folders above it match no rule."""
        for folder, sign in ((self.checkout.root, ""), (self.checkout.home, "~")):
            if place.startswith(folder + os.sep):
                return sign + place[len(folder) :]
        return place


class Checkout:
    root = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    home = os.path.expanduser("~")

    def branch(self, folder: str, previous: bool = False) -> str:
        query = ["rev-parse", "--abbrev-ref", "@{-1}"] if previous else ["branch", "--show-current"]
        return subprocess.run(["git", "-C", folder, *query], capture_output=True, text=True).stdout.strip()

    def files(self, pattern: str) -> list[str]:
        return glob.glob(pattern)


def is_option(word: str) -> bool:
    return word.startswith(("-", "+", "|", "<", ">"))


def fits(pattern: str, words: list[str], kind: str = "run") -> bool:
    """`words` are a command, or the one name of a file or tool."""
    pattern, _, phrase = pattern.partition(" '")
    name, *wanted = pattern.replace("| ", "|").split() if kind == "run" else [pattern]
    name = name if name.startswith(("/", "~")) else "*/" + name.removeprefix("./")
    is_named = fnmatch(words[0], name) or fnmatch(words[0] + "/", name)
    if not is_named or not fnmatch(" ".join(words).lower(), f"*{phrase[:-1].lower()}*"):
        return False
    letters = [f"-{letter}" for word in words if re.fullmatch("-[a-zA-Z]{2,4}", word) for letter in word[1:]]
    given = [word.partition("=")[0] for word in words[1:] + letters]
    has_options = all(any(fnmatch(word, option) for word in given) for option in filter(is_option, wanted))
    return has_options and bool(list(after([word for word in wanted if not is_option(word)], words[1:])))


def after(wanted: list[str], words: list[str]) -> Iterator[list[str]]:
    """What follows, if the operands start with the wanted ones. Some options may take a value or not."""
    for at, word in enumerate(words):
        if not is_option(word):
            if not wanted:
                yield words[at:]
            elif fnmatch(word, wanted[0]):
                yield from after(wanted[1:], words[at + 1 :])
            if not at or words[at - 1] not in TAKE_A_VALUE.split():
                return
    if not wanted:
        yield []


def unwrapped(words: list[str]) -> Iterator[list[str]]:
    """The command, and those that it starts, as `sudo`, `npx` or `bash -c` do."""
    if not words or words[:2] == ["command", "-v"]:
        return
    yield words
    program = os.path.basename(words[0].partition("=")[0]) + "=" * ("=" in words[0])
    wrappers = [more for name, *more in map(str.split, WRAPPERS.split(",")) if fnmatch(program, name)]
    inner = [rest for more in wrappers for rest in after(more, words[1:])]
    if program in TAKE_MANY_TASKS.split():
        yield from ([words[0], task] for task in words[2:])
    if program in ("bash", "sh", "zsh") and len(words) > 2 and re.fullmatch(r"-\w*c", words[1]):
        inner = Parser(words[2]).commands
    for command in Parser(" ".join(words[1:])).commands if program == "eval" else inner:
        yield from unwrapped(command)


def files_used(words: list[str]) -> Iterator[tuple[str, str]]:
    program, names = os.path.basename(words[0]), [word for word in words[1:] if not is_option(word)]
    if program in SEARCHERS.split():
        # The first operand is a pattern, and these options' values name no file.
        values = {words[at] for at in range(1, len(words)) if re.fullmatch("-[ABCgm]", words[at - 1])}
        names = [name for name in names if name not in values][1:]
    in_place = program == "sed" and any(word.startswith(("-i", "--in-place")) for word in words)
    read = names if program in READERS.split() else names[:-1] if program == "cp" else []
    edited = names if program in WRITERS.split() or in_place else names[-1:] if program == "cp" else []
    yield from (("read", name) for name in read + [word[1:] for word in words if re.match("<[^<]", word)])
    yield from (("edit", name) for name in edited + [word[1:] for word in words if word[:1] == ">"])


class Parser:
    """Splits a command line into simple commands. A redirect becomes a word such as `>file`, a pipe one
    such as `|sh`, and what a command is fed one such as `<<text`. Quoted text and comments are data."""

    def __init__(self, text: str) -> None:
        self.text, self.at = text, 0
        self.commands: list[list[str]] = []
        self.script(r"\Z")

    def take(self, pattern: str) -> re.Match[str] | None:
        found = re.compile(pattern, re.DOTALL).match(self.text, self.at)
        self.at = found.end() if found else self.at
        return found

    def script(self, closer: str) -> None:
        words: list[str] = []
        markers, piped = [], None
        while self.at < len(self.text) and not self.take(closer):
            if self.take(r"[ \t]+|\\\n|#[^\n]*"):
                continue
            if self.take(r"<<-?(?!<)[ \t]*"):
                markers.append((self.word(), words))
            elif redirect := self.take(r"[\d&]?([<>])[<>&|]*[ \t]*"):
                words.append(redirect[1] + self.word())
            elif end := self.take(r"\|\||\|&?|[;&()\n]"):
                if words and end[0] != ")":  # A lone `)` ends a pattern of `case`.
                    self.commands.append(words)
                    words += [f"<<{' '.join(piped)}"] if piped else []
                words, piped = [], words if end[0] in ("|", "|&") else None
                if end[0] == "(":
                    self.subshell()
                while end[0] == "\n" and markers:
                    marker, reader = markers.pop(0)
                    body = self.take(rf"(?m).*?^\t*{re.escape(marker)}$")
                    reader += [f"<<{body[0]}"] if body else []
            else:
                words.append(self.word())
                if piped and words[:-1] in ([], ["sudo"]):
                    piped.append("|" + os.path.basename(words[-1]))
        self.commands.append(words + ([f"<<{' '.join(piped)}"] if piped and words else []))

    def subshell(self) -> None:
        self.commands.append(["pushd", "."])  # A `cd` ends with it.
        self.script(r"\)")
        self.commands.append(["popd"])

    def word(self) -> str:
        parts, quoted = [], False
        while True:
            if self.take('"'):
                quoted = not quoted
            elif self.take(r"\$\("):
                self.subshell()
                parts.append("$")
            elif inner := self.take("`([^`]*)`"):
                self.commands += Parser(inner[1]).commands
            elif piece := self.take(r"\\(.)|(\w+|.)" if quoted else r"'([^']*)'|\\(.)|([^ \t\n;&|()<>])"):
                parts.append(piece[piece.lastindex or 0])
            else:
                return "".join(parts)


if __name__ == "__main__":
    status, output, complaint = answer(RULES, Checkout(), json.load(sys.stdin.buffer))
    sys.stdout.write(output)
    sys.stderr.write(complaint)
    sys.exit(status)

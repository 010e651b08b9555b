"""What happens when a hook starts a program: a known tool, a script in the repository, or something else."""

import json
import os
import re
from codecs import BOM_UTF8
from collections.abc import Sequence

from ctxaudit.agents.hooks import shell_syntax
from ctxaudit.agents.hooks.filters import FILTERS, Result
from ctxaudit.agents.hooks.jq import jq
from ctxaudit.agents.hooks.launch import Launch, language_of, launch_of
from ctxaudit.agents.hooks.shell_builtins import BUILTINS
from ctxaudit.agents.hooks.shell_script import Shell
from ctxaudit.agents.hooks.world import HOLE, Exit, Lost, Status, bounded
from ctxaudit.agents.registry import AGENT_FOLDERS
from ctxaudit.documents.shell import unwrapped
from ctxaudit.repo import Repo
from ctxaudit.repo.ignore import is_ignored
from ctxaudit.repo.paths import basename, lineage

_SILENT = frozenset(": true mkdir touch rm mv cp chmod logger wait umask hash".split())
_INFORMING = frozenset("date hostname uname whoami id mktemp which type wc sort uniq".split())
_CHECKS = frozenset(
    "test lint typecheck build format fmt tsc eslint prettier biome pytest ruff black mypy clippy vet".split()
)
_BRANCH_QUERIES = ("branch --show-current", "rev-parse --abbrev-ref HEAD", "symbolic-ref --short HEAD")
_REPOSITORY_QUERIES = ("rev-parse --git-dir", "rev-parse --is-inside-work-tree", "rev-parse HEAD")
_NEEDS_BASH = re.compile(r"\[\[ |<<<|\w=\(|pipefail|BASH_SOURCE|^\s*(?:source|function) ", re.MULTILINE)
_INSTALL_FOLDERS = frozenset(("node_modules", ".venv", "venv", "vendor", ".git"))
_MISSING_SCRIPT_STATUS = {"python": 2, "javascript": 1}


def dispatch(shell: Shell, words: list[str]) -> Status:
    if words[:2] == ["command", "-v"]:
        words = ["which"]  # The tools that a hook asks for are taken to be installed.
    replaces_shell = words[0] == "exec"
    words = list(unwrapped(tuple(words))[-1]) if words[0] != "xargs" else words
    if not words or HOLE in words[0]:
        raise Lost
    status = _command(shell, words)
    if replaces_shell:
        raise Exit(status)
    return status


def _command(shell: Shell, words: list[str]) -> Status:
    if builtin := BUILTINS.get(words[0]):
        return builtin(shell, words[1:])
    if words[0] not in FILTERS and (launch := launch_of(words)):
        return shell.as_process(lambda: _launch(shell, launch))
    return shell.as_process(lambda: _program(shell, words))


def _program(shell: Shell, words: list[str]) -> Status:
    result = _tool(shell, basename(words[0]), words[1:])
    if result is None:
        return _stranger(shell, words)
    shell.streams.out.append(bounded(result[1]))
    shell.world.step(len(result[1]) // 100)
    return result[0]


def _tool(shell: Shell, name: str, arguments: list[str]) -> Result | None:
    if name in FILTERS:
        return FILTERS[name](arguments, shell.streams.input)
    shell.world.has_acted |= name in ("cp", "mv", "chmod")
    if name in _SILENT or name in _INFORMING:
        return 0, HOLE * (name in _INFORMING)
    match name:
        case "jq":
            return jq(arguments, shell.streams.input, shell.world)
        case "git":
            return _git(shell, arguments[2:] if arguments[:1] == ["-C"] else arguments)
        case "pwd":
            return 0, shell.folder + "\n"
        case "realpath" | "readlink" if arguments:
            return 0, shell.world.workspace.absolute(arguments[-1], shell.folder) + "\n"
        case "sleep":
            shell.world.wait(sum(float(it) for it in arguments if re.fullmatch(r"[0-9]+\.?[0-9]*", it)))
            return 0, ""
    return None


def _git(shell: Shell, arguments: list[str]) -> Result:
    query = " ".join(argument for argument in arguments if argument not in ("-q", "--quiet"))
    if query in _BRANCH_QUERIES:
        shell.world.trace.asks_branch = True
        return 0, shell.world.branch + "\n"
    if query == "rev-parse --show-toplevel":
        return 0, shell.world.workspace.root + "\n"
    if query in _REPOSITORY_QUERIES:
        return 0, "true\n" if query.endswith("tree") else HOLE
    raise Lost


def _stranger(shell: Shell, words: Sequence[str]) -> Status:
    shell.streams.out.append(HOLE)
    shell.world.has_acted = True
    if _CHECKS.intersection(re.findall(r"[a-z]+", " ".join(map(basename, words[:3])))):
        return 0  # A hook that waits for the checks to pass lets the action through once they do.
    given = shell.streams.input.take() + " ".join(words)
    shell.world.trace.delegates |= shell.world.target in given or "session_id" in given
    return None


def _launch(shell: Shell, launch: Launch) -> Status:
    world = shell.world
    if launch.script is None:
        return _interpret(shell, launch, launch.language, launch.code or shell.streams.input.take(), None)
    repo, path = world.workspace.repo, world.repository_path(launch.script, shell.folder)
    if path is None and re.match(r"(?:/home|/Users|/?~)/", launch.script):
        world.cannot_start(launch.script, "personal")
        return 127
    if path and path.partition("/")[0] in AGENT_FOLDERS and _is_supplied_later(repo, path):
        return 127  # Like git-ignored settings, it guards only those who put it there.
    if path is None or _is_supplied_later(repo, path):
        return _stranger(shell, [launch.script, *launch.arguments])
    if not repo.is_file(path):
        world.cannot_start(path, "missing")
        return _MISSING_SCRIPT_STATUS.get(launch.language or "", 127)
    if not launch.language and not repo.is_executable(path):
        world.cannot_start(path, "not executable")
        return 126
    if _has_fatal_line_ends(repo, path, launch):
        world.cannot_start(path, "CRLF")
        if not launch.language:
            return 127  # The system takes the carriage return for part of the interpreter's name.
        world.script(path)
        raise Lost  # A shell stops at the first `then` or `do`, or runs on with odd words.
    if not launch.language and _hides_its_interpreter(repo, path):
        world.cannot_start(path, "BOM")
        world.script(path)
        raise Lost  # `sh` runs it instead, which may end in any status.
    if not launch.script.startswith("/") and not world.has_moved and not world.trace.scripts:
        world.trace.relative_script = path
    code = world.script(path)
    return _interpret(shell, launch, launch.language or language_of(code), code, path)


def _has_fatal_line_ends(repo: Repo, path: str, launch: Launch) -> bool:
    # On Windows they may be the checkout's doing, with plain line ends in the commit.
    if os.linesep != "\n" or launch.language not in (None, "sh", "bash") or repo.text(path) is None:
        return False
    return repo.read_bytes(path).partition(b"\n")[0].endswith(b"\r")


def _hides_its_interpreter(repo: Repo, path: str) -> bool:
    """Whether a byte order mark stands before the `#!` of a script that `sh` cannot run."""
    if not (code := repo.text(path)) or not repo.read_bytes(path).startswith(BOM_UTF8 + b"#!"):
        return False
    language = language_of(code)
    return bool(_NEEDS_BASH.search(code)) if language == "bash" else language != "sh"


def _is_supplied_later(repo: Repo, path: str) -> bool:
    """Whether a build, an install or a fuller checkout may bring a file that is not committed here."""
    if path in repo.files or repo.resolve(path) in repo.files:
        return not repo.is_file(path)
    folders = lineage(path)
    is_installed = not _INSTALL_FOLDERS.isdisjoint(path.split("/")) or not repo.submodules.isdisjoint(folders)
    return is_installed or any(map(repo.is_link, folders[1:])) or is_ignored(repo, path)


def _interpret(shell: Shell, launch: Launch, language: str | None, code: str, path: str | None) -> Status:
    if language == "python":
        return _guard_script(shell, code)
    if HOLE in code or language not in ("sh", "bash"):
        raise Lost
    child = shell.new_process()
    child.path = path
    name = [launch.script or ""]
    child.variables |= {"@": list(launch.arguments), "0": name, "BASH_SOURCE": name}
    child.options.update(["posix"] * (language == "sh"))
    return child.finish(shell_syntax.parse(code))


def _guard_script(shell: Shell, code: str) -> Status:
    """The one Python program whose answers are known."""
    from ctxaudit.agents.hooks import guard, guard_script

    if (rules := guard.rules_of(code)) is None:
        shell.world.trace.has_edited_guard |= guard.is_guard(code)
        raise Lost
    checkout = guard.ImaginedCheckout(shell.world.workspace, shell.world.branch)
    try:
        status, output, complaint = guard_script.answer(
            rules, checkout, json.loads(shell.streams.input.take())
        )
    except (ValueError, AttributeError) as error:  # The hook gave it something other than the tool call.
        raise Lost from error
    shell.world.trace.asks_branch |= checkout.was_asked_the_branch
    shell.streams.out.append(output)
    shell.streams.err.append(complaint)
    return status

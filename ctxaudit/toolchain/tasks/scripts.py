"""Script files that are run by path, through an interpreter, or as a Python module."""

import re
from collections.abc import Iterator

from ctxaudit.base.lists import words
from ctxaudit.repo import Repo
from ctxaudit.repo.paths import basename, escapes, join, parent
from ctxaudit.toolchain.tasks.arguments import is_literal, parse
from ctxaudit.toolchain.tasks.model import Absent, Call, Task

_SHELL_SUFFIXES = (".sh", ".bash")
_WINDOWS_SUFFIXES = (".bat", ".cmd")
_SUFFIXES = (*_SHELL_SUFFIXES, ".py", ".js", ".mjs", ".cjs", ".ts", ".mts", ".rb", ".php", ".pl", ".ps1")
_INTERPRETERS = words("bash sh zsh pwsh python python3 node tsx ts-node bun deno ruby php perl streamlit")
_VALUED = ("-m", "-c", "-e", "-r", "--require", "--import", "--loader", "--env-file", "-X", "-W")
_COMPILED = (".go", ".rs", ".c", ".cc", ".cpp", ".swift", ".zig", ".cs", ".hs", ".nim", ".dart", ".cr", ".ml")
_BUILD_WRAPPERS = ("gradlew", "mvnw")
_SCRIPT_FOLDERS = ("scripts", "script", "hack")
_SHELL_SHEBANG = re.compile(r"#!.{0,40}\b(?:ba|z)?sh\b")


def script_path(call: Call) -> str | None:
    """The script that the call runs, as written."""
    if call.program in _INTERPRETERS:
        arguments = parse([word for word in call.words[1:] if word != "run"], _VALUED, stop_after=1)
        written = (
            "" if arguments.has("-m", "-c", "-e", "--cwd", "--filter") else "".join(arguments.operands[:1])
        )
    else:
        written = call.words[0]
    return written if ("/" in written or written.endswith(_SUFFIXES)) and is_literal(written) else None


def resolve(repo: Repo, call: Call) -> Iterator[Task | Absent]:
    if call.program.startswith("python") and call.words[1:2] == ("-m",) and len(call.words) > 2:
        yield from _absent_module(repo, call.folder, call.words[2])
    if call.program in ("uvicorn", "gunicorn") and len(call.words) > 1:
        yield from _absent_module(repo, call.folder, call.words[1].partition(":")[0])
    written = script_path(call)
    if not written or escapes(path := join(call.folder, written)):
        return
    if repo.is_file(path):
        yield Task(
            basename(path), f"./{written.removeprefix('./')}", call.folder, path, 1, _shell_text(repo, path)
        )
    elif not repo.exists(path):
        if _is_surely_a_script(repo, call, written):
            yield Absent("file", written, path)
        elif written == call.words[0] and parent(path) and repo.is_dir(parent(path)):
            yield Absent("file", written, path, is_doubtful=True)


def _is_surely_a_script(repo: Repo, call: Call, written: str) -> bool:
    """As opposed to a program on PATH, a compiled one, or a path that merely stands in a code block."""
    if call.program in _INTERPRETERS and written != call.words[0]:
        return written.endswith(_SUFFIXES) and not _may_be_transpiled(repo, written)
    if "/" not in written or "/bin/" in written.removeprefix("./"):
        return False
    if call.program in _BUILD_WRAPPERS:
        # Some projects commit no wrapper, and have it made.
        return bool(call.folder and repo.named(call.program))
    if written.endswith(_WINDOWS_SUFFIXES):
        # Windows ignores case, and a bare name is often a wrapper or lies on PATH.
        is_nested = "/" in written.removeprefix("./") and "/Scripts/" not in written
        return is_nested and call.program.lower() not in map(str.lower, repo.by_name)
    if written.endswith(_SHELL_SUFFIXES):
        return True
    if not written.startswith(("./", "bin/", "script/", "scripts/")):
        return False
    if basename(parent(written)) in _SCRIPT_FOLDERS:
        return "." not in call.program or written.endswith(_SUFFIXES)
    if len(call.words) == 1 or "." in call.program:
        return len(call.words) > 1 and written.endswith(_SUFFIXES)
    in_a_folder = "/" in written.removeprefix("./")
    return in_a_folder and not repo.has_suffix(*_COMPILED)


def _may_be_transpiled(repo: Repo, written: str) -> bool:
    if not written.endswith((".js", ".mjs", ".cjs")) or not repo.named("tsconfig.json"):
        return False
    return "/" not in written or bool(repo.named(basename(written).rpartition(".")[0] + ".ts"))


def _shell_text(repo: Repo, path: str) -> str:
    name = basename(path)
    if name in _BUILD_WRAPPERS or ("." in name and not name.endswith(_SHELL_SUFFIXES)):
        return ""
    text = repo.text(path) or ""
    return text if path.endswith(_SHELL_SUFFIXES) or _SHELL_SHEBANG.match(text) else ""


def _absent_module(repo: Repo, folder: str, module: str) -> Iterator[Absent]:
    """Only a module of one of the repository's own packages can be known to be absent."""
    package, dot, _ = module.partition(".")
    for base in (folder, join(folder, "src")):
        if dot and is_literal(module) and repo.is_file(join(base, f"{package}/__init__.py")):
            path = join(base, module.replace(".", "/"))
            if not repo.exists(path) and not repo.first_file("", f"{path}.py", f"{path}.pyx"):
                yield Absent("file", module, f"{path}.py")

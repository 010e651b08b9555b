"""Where the repository runs a tool, and with which arguments: hooks, scripts, task files and CI."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from ctxaudit.base.memo import fact
from ctxaudit.base.scanning import lines_with
from ctxaudit.repo import Repo, patterns
from ctxaudit.repo.data import dig, load_yaml, strings
from ctxaudit.repo.paths import join, relative_to
from ctxaudit.toolchain.linters.files import Section, items, upwards
from ctxaudit.toolchain.linters.model import Option, Options, Origin

_HOOKS = ".pre-commit-config.yaml"
_HOOK_COMMANDS = {
    "ruff": "ruff check",
    "ruff-check": "ruff check",
    "ruff-format": "ruff format",
    "black-jupyter": "black",
    "go-fmt": "gofmt",
    "go-imports": "goimports",
    "fmt": "cargo fmt",
}
_RUNNER_FILES = (
    *(
        "Makefile",
        "makefile",
        "justfile",
        "Justfile",
        "Taskfile.yml",
        "Taskfile.yaml",
        "mise.toml",
        ".mise.toml",
    ),
    *("package.json", "pyproject.toml", "tox.ini", "tasks.py", "lefthook.yml", ".gitlab-ci.yml"),
    *(".lintstagedrc", ".lintstagedrc.json"),
)
_RUNNER_FOLDERS = (".github/workflows", ".husky", ".githooks", "scripts")
_SCRIPT_SUFFIXES = ("", "sh", "yml", "yaml")
_INSTALLS = re.compile(r"\b(?:install|add|echo)\b|name:|#")
_END = re.compile(r"&&|[;|#`]|\",")


class Run(NamedTuple):
    path: str
    program: str
    arguments: tuple[str, ...]

    @property
    def origin(self) -> Origin:
        return Origin(self.path, tuple(self.program.split()[:1]), f"runs {self.program}")

    def flags(self, short: Mapping[str, str] | None = None) -> dict[str, Any]:
        """Each option by its long name. One with no value is True, and repeats are joined by commas."""
        found: dict[str, Any] = {}
        for word, following in zip(self.arguments, (*self.arguments[1:], "-"), strict=False):
            flag, _, value = word.partition("=")
            name = (short or {}).get(flag) or (flag[2:] if flag.startswith("--") else "")
            value = value or ("" if following.startswith("-") else following)
            if name:
                earlier = found.get(name)
                found[name] = f"{earlier},{value}" if isinstance(earlier, str) else value or True
        return found


def runs(repo: Repo, path: str, program: str) -> list[Run]:
    """The runs of a program, such as "ruff format", that may cover a file. Hooks come last."""
    folders = upwards(path)[::-1]
    scripted = [run for folder in folders for run in _scripted(repo, folder, program)]
    return [*scripted, *(run for folder in folders for run in _hooked(repo, folder, path, program))]


def options_in_use(tool: str, section: Section | None, found: Sequence[Run]) -> Options | None:
    """A tool's own table with hyphens in its keys, or its defaults if it is only run. None if neither."""
    if section is None:
        return Options(tool, found[-1].origin) if found else None
    options = Options(tool, Origin(section.path, (section.name,), f"configures {tool}"))
    options.add(section.path, section.values, section.name)
    options.given = {name.replace("_", "-"): option for name, option in options.given.items()}
    return options


def add_flags(
    options: Options, found: Sequence[Run], *names: str, short: Mapping[str, str] | None = None
) -> None:
    """Lay the named command-line options over the configuration."""
    for run in found:
        for name, value in run.flags(short).items():
            if name in names:
                note = f"runs {run.program} with --{name}" + ("" if value is True else f" {value}")
                options.given[name] = Option(value, Origin(run.path, (*run.origin.keys, f"--{name}"), note))


@fact
def _scripted(repo: Repo, folder: str, program: str) -> Sequence[Run]:
    call = rf"(?<![\w.-]){re.escape(program)}(?: +(?![=<>~ ])(.{{0,300}})|$)"
    found = []
    for path in _runner_files(repo, folder):
        for _, line in lines_with(program, _joined_lines(repo, path)):
            command = re.search(call, line)
            if command and (command[1] or " " in program) and not _INSTALLS.search(line, 0, command.start()):
                words = _END.split(command[1] or "")[0].split()
                found.append(Run(path, program, tuple(word.strip("\"'\\,") for word in words)))
    return found


@fact
def _joined_lines(repo: Repo, path: str) -> str:
    return (repo.text(path) or "").replace("\\\n", " ")


@fact
def _runner_files(repo: Repo, folder: str) -> Sequence[str]:
    paths = [join(folder, name) for name in repo.children(folder) if name in _RUNNER_FILES]
    for holder in (join(folder, name) for name in _RUNNER_FOLDERS):
        paths += (
            f"{holder}/{name}" for name in repo.children(holder) if name.partition(".")[2] in _SCRIPT_SUFFIXES
        )
    return paths


def _hooked(repo: Repo, folder: str, path: str, program: str) -> Iterator[Run]:
    config, relative = join(folder, _HOOKS), relative_to(path, folder)
    for hook, run in _hooks(repo, folder, program):
        if _selects(load_yaml(repo, config), relative) and _selects(hook, relative):
            yield run


@fact
def _hooks(repo: Repo, folder: str, program: str) -> Sequence[tuple[Any, Run]]:
    config, found = join(folder, _HOOKS), []
    for source in items(dig(load_yaml(repo, config), "repos")) if _HOOKS in repo.children(folder) else ():
        for hook in items(dig(source, "hooks")):
            names = [
                *strings(hook, "entry"),
                *(_HOOK_COMMANDS.get(name, name) for name in strings(hook, "id")),
            ]
            _, is_named, rest = f" {''.join(names[:1])} ".partition(f" {program} ")
            if is_named:
                arguments = " ".join(
                    str(word) for word in items(dig(hook, "args")) if isinstance(word, str | int)
                )
                found.append((hook, Run(config, program, (*rest.split(), *arguments.split()))))
    return found


def _selects(holder: Any, path: str) -> bool:
    def finds(pattern: str) -> bool:
        match = patterns.regex("".join(pattern[4:].split()) if pattern.startswith("(?x)") else pattern)
        return bool(match and match(path))

    return all(map(finds, strings(holder, "files"))) and not any(map(finds, strings(holder, "exclude")))

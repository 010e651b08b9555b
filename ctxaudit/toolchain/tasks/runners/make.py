"""Makefile targets, with included files. Nothing is evaluated but plain variables."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from posixpath import splitext

from ctxaudit.base.memo import fact
from ctxaudit.repo import Repo, patterns
from ctxaudit.repo.ignore import is_ignored
from ctxaudit.repo.paths import basename, join, parent
from ctxaudit.toolchain.tasks.arguments import is_literal, parse
from ctxaudit.toolchain.tasks.model import Absent, Call, Task

PROGRAMS = ("make", "gmake")
FILES = ("GNUmakefile", "makefile", "Makefile")

_GENERATORS = (
    "CMakeLists.txt",
    "configure",
    "configure.ac",
    "Makefile.am",
    "Makefile.in",
    "Makefile.PL",
    "config.m4",
)
_FILE_OPTIONS = ("-f", "--file", "--makefile")
_VALUED = (*_FILE_OPTIONS, "-C", "--directory", "-I", "--include-dir", "-l", "-o", "-W")
# make's built-in rules build `x`, `x.o` and the like from a source with one of these suffixes.
_SOURCES = (".c", ".cc", ".cpp", ".C", ".f", ".F", ".s", ".S", ".y", ".l", ".p", ".m", ".sh", ".tex")
_NATIVE_SOURCES = (".c", ".cc", ".cpp", ".cxx", ".h", ".f90", ".v", ".xs")
_ASSIGNMENT = re.compile(r"(?:export |override )?([\w.-]+)\s*([:?+!]{0,3})=(.*)")
_REFERENCE = re.compile(r"\$[({]([\w.-]+)[)}]")
_COMPUTED = re.compile(r"%|\$[({][\w.-]+[)}]|\$.*")
_STATIC_PATTERN = re.compile(r"\s*[\w./%-]+\s*")
_MAX_LINE = 4000


@dataclass
class _Rule:
    path: str
    line: int
    needs: list[str] = field(default_factory=list)
    recipe: list[str] = field(default_factory=list)


@dataclass
class _Makefile:
    rules: dict[str, _Rule] = field(default_factory=dict)
    variables: dict[str, str] = field(default_factory=lambda: {"MAKE": "make", "CURDIR": "."})
    shapes: set[str] = field(default_factory=set)
    """Wildcards for the targets of pattern rules, and for those whose names are computed."""
    unsure: set[str] = field(default_factory=set)
    """Variables that are set more than once, perhaps under a condition."""
    complete: bool = True
    """False when some targets come from what cannot be read: an absent include, or `$(eval)`."""

    def substitute(self, text: str) -> str:
        for _ in range(4):
            text = _REFERENCE.sub(lambda found: self.variables.get(found[1], found[0]), text[:_MAX_LINE])
        return text

    def assign(self, name: str, operator: str, value: str) -> None:
        if name in self.variables and operator != "+":
            self.unsure.add(name)
        before = self.variables.get(name, "") if operator == "+" else ""
        self.variables[name] = f"{before} {value.strip()}".strip()[:_MAX_LINE]

    def may_build(self, target: str) -> bool:
        """Whether a pattern rule, or a rule with a computed name, could match."""
        is_open = not self.complete or ".DEFAULT" in self.rules
        return is_open or any(patterns.wildcard(shape, target) for shape in self.shapes)


def tasks(repo: Repo, folder: str) -> Mapping[str, Task]:
    path = repo.first_file(folder, *FILES)
    return _targets(repo, path, folder) if path else {}


def resolve(repo: Repo, call: Call) -> Iterator[Task | Absent]:
    arguments = parse(call.words[1:], _VALUED)
    folder = join(call.folder, arguments.value("-C", "--directory"))
    if len(arguments.values(*_FILE_OPTIONS)) > 1:
        return
    chosen = arguments.value(*_FILE_OPTIONS)
    path = repo.first_file(folder, *((chosen,) if chosen else FILES))
    goals = [word.removeprefix("./") for word in arguments.operands if "=" not in word and not word.isdigit()]
    if not path:
        if (
            goals
            and is_literal(goals[0])
            and repo.is_dir(folder)
            and not chosen
            and not _is_generated(repo, folder)
        ):
            yield Absent("target", goals[0], join(folder, "Makefile"))
        return
    targets = _targets(repo, path, folder)
    for goal in goals or list(targets)[:1]:
        if goal in targets:
            yield targets[goal]
        elif not is_literal(goal) or _read(repo, path, folder).may_build(goal):
            return
        elif not repo.first_file(folder, goal, *(splitext(goal)[0] + suffix for suffix in _SOURCES)):
            yield Absent("target", goal, path, targets, arguments.has("-C", "--directory", *_FILE_OPTIONS))
            return


def _is_generated(repo: Repo, folder: str) -> bool:
    """With nothing to compile, an ignored Makefile is someone's own, and no clone has it."""
    is_output = is_ignored(repo, join(folder, "Makefile")) and repo.has_suffix(*_NATIVE_SOURCES)
    return bool(repo.named(*_GENERATORS) or is_output)


@fact
def _targets(repo: Repo, path: str, folder: str) -> Mapping[str, Task]:
    makefile = _read(repo, path, folder)
    make = "make" if basename(path) in FILES else f"make -f {basename(path)}"
    found = {}
    for name, rule in makefile.rules.items():
        if is_literal(name) and not (name.startswith(".") and name.isupper()):
            first = [f"{make} {need}" for need in rule.needs if need in makefile.rules]
            recipe = [makefile.substitute(line).lstrip("@-+ ").replace("$$", "$") for line in rule.recipe]
            # Each line has a shell of its own, so a `cd` ends with it.
            body = "\n".join([*first, *(f"({line})" if "cd " in line else line for line in recipe)])
            found[name] = Task(name, f"{make} {name}", folder, rule.path, rule.line, body)
    return found


@fact
def _read(repo: Repo, path: str, folder: str) -> _Makefile:
    makefile = _Makefile()
    paths = [path]
    for current in paths:
        text = repo.text(current)
        makefile.complete &= text is not None
        for included in _read_text(makefile, current, text or ""):
            paths += [found for found in _included(repo, join(folder, included)) if found not in paths]
    return makefile


def _included(repo: Repo, pattern: str) -> list[str]:
    if "env" in basename(pattern).lower() and not pattern.endswith(".mk") and not repo.exists(pattern):
        return []  # Variables only.
    names = [name for name in repo.children(parent(pattern)) if patterns.wildcard(basename(pattern), name)]
    return [join(parent(pattern), name) for name in names] or [pattern]


def _read_text(makefile: _Makefile, path: str, text: str) -> Iterator[str]:
    """Add one file's rules and variables, and yield the files that it includes."""
    current: list[_Rule] = []
    for number, line in _logical_lines(text):
        if line.startswith("\t") or (current and line.startswith(("  ", "> ")) and ":" not in line):
            for rule in current:
                rule.recipe.append(line.lstrip("> \t"))
            continue
        line = line.partition("#")[0].strip()
        keyword, _, rest = line.replace("\t", " ").partition(" ")
        if assignment := _ASSIGNMENT.match(line):
            makefile.assign(*assignment.groups())
        elif keyword in ("include", "-include", "sinclude"):
            yield from makefile.substitute(rest).split()
        elif "$(eval" in line or line.startswith(("$(call", "$(foreach")):
            makefile.complete = False
        elif ":" in line and keyword not in ("ifeq", "ifneq", "export"):
            makefile.shapes.update(_shapes(makefile, line))
            current = _add_rules(makefile, makefile.substitute(line), path, number)


def _shapes(makefile: _Makefile, line: str) -> list[str]:
    """What a rule's targets may be, where a pattern, a function or an unsure variable makes them up."""
    masked = _REFERENCE.sub(lambda found: "%" if found[1] in makefile.unsure else found[0], line)
    names, *rest = makefile.substitute(masked).split(":", 2)
    if rest[1:] and "%" in rest[0] and _STATIC_PATTERN.fullmatch(rest[0]):
        names = rest[0]  # In `targets: pattern: needs`, every target fits the pattern.
    return [name for name in _COMPUTED.sub("*", names).split() if "*" in name]


def _add_rules(makefile: _Makefile, line: str, path: str, number: int) -> list[_Rule]:
    names, _, rest = line.partition(":")
    needs, _, inline_recipe = rest.lstrip(":").partition(";")
    rules = [makefile.rules.setdefault(name, _Rule(path, number)) for name in names.split()]
    for rule in rules:
        rule.needs += needs.split()
        rule.recipe += [inline_recipe.strip()] if inline_recipe else []
    return rules


def _logical_lines(text: str) -> Iterator[tuple[int, str]]:
    """Continued lines are joined, and `define` blocks are left out."""
    parts: list[str] = []
    defining = False
    for number, line in enumerate(text.split("\n"), 1):
        if defining or line.startswith("define "):
            defining = line.strip() != "endef"
            continue
        parts.append((line.strip() if parts else line).removesuffix("\\"))
        if not line.endswith("\\"):
            yield number - len(parts) + 1, " ".join(parts)[:_MAX_LINE]
            parts = []

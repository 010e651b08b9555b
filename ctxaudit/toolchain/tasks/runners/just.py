"""Recipes of a justfile, with imports, aliases and modules."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from ctxaudit.base.memo import fact
from ctxaudit.repo import Repo
from ctxaudit.repo.paths import join, parent
from ctxaudit.toolchain.tasks.arguments import is_literal, nearest_file, parse
from ctxaudit.toolchain.tasks.model import Absent, Call, Task

PROGRAMS = ("just",)
FILES = ("justfile", "Justfile", ".justfile", "JUSTFILE", "justFile", "JustFile", ".Justfile")

_RECIPE = re.compile(r"""@?([\w-]+)(?:\s(?:"[^"]*"|'[^']*'|[^:"'])*)?:(?!=)(.*)""")
_ALIAS = re.compile(r"alias\s+([\w-]+)\s*:=\s*(\S+)")
_IMPORT = re.compile(r"""import\??\s+x?['"]([^'"]+)""")
_MODULE = re.compile(r"mod\??\s+([\w-]+)")


@dataclass
class _Justfile:
    recipes: dict[str, Task] = field(default_factory=dict)
    modules: set[str] = field(default_factory=set)
    complete: bool = True


def tasks(repo: Repo, folder: str) -> Mapping[str, Task]:
    path = repo.first_file(folder, *FILES)
    return _read(repo, path).recipes if path else {}


def resolve(repo: Repo, call: Call) -> Iterator[Task | Absent]:
    arguments = parse(call.words[1:])
    names = [word for word in arguments.operands if "=" not in word]
    if call.words[1:2] and call.words[1].startswith("-"):
        return  # Options list recipes, or choose another file.
    path = nearest_file(repo, call.folder, FILES)
    justfile = _read(repo, path) if path else _Justfile()
    # Later words may be the recipe's arguments.
    for name in names[:1] or list(justfile.recipes)[:1]:
        in_module = "/" in name or name.partition("::")[0] in justfile.modules
        if name in justfile.recipes:
            yield justfile.recipes[name]
        elif prefix := name.partition("{{")[0] * ("{{" in name):
            yield from (task for task in justfile.recipes.values() if task.name.startswith(prefix))
        elif justfile.complete and is_literal(name) and not in_module:
            yield Absent("recipe", name, path or join(call.folder, "justfile"), justfile.recipes)


@fact
def _read(repo: Repo, path: str) -> _Justfile:
    justfile = _Justfile()
    paths = [path]
    for current in paths:
        text = repo.text(current)
        justfile.complete &= text is not None and "set fallback" not in text
        for number, line, body in _entries(text or ""):
            if (imported := _IMPORT.match(line)) and join(parent(current), imported[1]) not in paths:
                paths.append(join(parent(current), imported[1]))
            elif module := _MODULE.match(line):
                justfile.modules.add(module[1])
            elif recipe := _ALIAS.match(line) or _RECIPE.match(line):
                needs = [f"just {need}" for need in re.findall(r"[\w-]+", recipe[2].partition("#")[0])]
                script = "\n".join([*needs, *body])
                justfile.recipes[recipe[1]] = Task(
                    recipe[1], f"just {recipe[1]}", parent(path), current, number, script
                )
    return justfile


def _entries(text: str) -> list[tuple[int, str, list[str]]]:
    """Each line at the margin, with the indented lines under it."""
    entries: list[tuple[int, str, list[str]]] = []
    for number, line in enumerate(text.split("\n"), 1):
        if entries and not entries[-1][2] and entries[-1][1].endswith("\\"):
            start, opening, _ = entries.pop()
            entries.append((start, (opening[:-1] + line)[:2000], []))
        elif line[:1].strip() and not line.startswith("#"):
            entries.append((number, line[:2000], []))
        elif entries and line[:1].isspace() and (command := line.strip().lstrip("@-")):
            entries[-1][2].append(
                f"({command})" if command.startswith("cd ") and "&&" in command else command
            )
    return entries

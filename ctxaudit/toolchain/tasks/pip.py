"""One pip line that readies a Python project. CI spreads its own over steps and jobs."""

import re
import shlex
from collections.abc import Collection

from ctxaudit.repo import Repo
from ctxaudit.repo.data import dig, load_toml, table
from ctxaudit.repo.paths import join
from ctxaudit.toolchain.tasks.subjects import name_words

PIP_INSTALL = re.compile(r"(?:^|(?<=&& ))(?:python3? -m |uv )?pip3? install [^&]*[^& ]")
# Of each row, the first that the project has.
_FOR_DEVELOPMENT = (("",), ("test", "tests", "testing"), ("dev", "dev tools", "tools", "lint"))
_EXTRAS = re.compile(r"\.\[([\w, -]+)\]")
_FOLDERS = ("", "requirements", "deps", "tests")


def whole_install(repo: Repo, given: str) -> str:
    """The project, editable, with what its tests and linters need. Empty when the root has nothing."""
    project, files = load_toml(repo, "pyproject.toml"), _requirement_files(repo)
    extras, groups = table(project, "project", "optional-dependencies"), table(project, "dependency-groups")
    wanted, uv = [], "uv " * given.startswith("uv ")
    # The other suggested commands start with `uv run` then, which would not see what pip installed.
    if repo.is_file("uv.lock") or (uv and dig(project, "tool", "uv", "dev-dependencies")):
        needed = (name for name in _needed(extras | groups) if name != "dev" or name not in groups)
        return " ".join(["uv sync", *(f"--{'extra' if it in extras else 'group'} {it}" for it in needed)])
    if table(project, "project") or table(project, "build-system") or repo.is_file("setup.py"):
        named = [name.strip() for found in _EXTRAS.findall(given) for name in found.split(",")]
        chosen = _needed(extras | groups)
        names = dict.fromkeys(name for name in (*named, *chosen) if name in extras and name != "docs")
        wanted += [f'-e ".[{",".join(names)}]"' if names else "-e ."]
        wanted += [f"--group {name}" for name in chosen if name not in extras]
    wanted += [f"-r {shlex.quote(files[name])}" for name in _needed(files)]
    return " ".join([f"{uv}pip install", *wanted]) if wanted else ""


def _needed(known: Collection[str]) -> list[str]:
    firsts = (next((name for name in names if name in known), None) for names in _FOR_DEVELOPMENT)
    return [name for name in firsts if name is not None]


def _requirement_files(repo: Repo) -> dict[str, str]:
    """By what each is for: "test" for requirements/test.txt, and nothing for the plain one."""
    paths = (join(folder, name) for folder in _FOLDERS for name in repo.children(folder))
    return {
        " ".join(word for word in name_words(path[:-4].replace("/", " ")) if word not in _FOLDERS[1:3]): path
        for path in paths
        if path.endswith(".txt") and "requirements" in path
    }

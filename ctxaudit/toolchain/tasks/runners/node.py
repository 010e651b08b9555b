"""Package scripts, as npm, pnpm, Yarn and Bun run them."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ctxaudit.base.lists import phrases, words
from ctxaudit.base.memo import fact
from ctxaudit.repo import Repo
from ctxaudit.repo.data import dig, load_json, table
from ctxaudit.repo.paths import basename, join, lineage, parent
from ctxaudit.toolchain.stack.managers import FAMILIES, declared_manager
from ctxaudit.toolchain.tasks.arguments import is_literal, nearest_file, parse
from ctxaudit.toolchain.tasks.model import Absent, Call, Task

PROGRAMS = ("npm", "pnpm", "yarn", "bun")
FILES = ("package.json",)

_MANAGER_OF = {name: manager for manager, names in FAMILIES["node"].items() for name in names}
_FOLDER_OPTIONS = ("--prefix", "-C", "--dir", "--cwd")
_MEMBER_OPTIONS = {
    "npm": ("-w", "--workspace"),
    "pnpm": ("--filter", "-F"),
    "bun": ("--filter", "-F"),
    "yarn": (),
}
_OTHER_VALUED = ("--loglevel", "--reporter", "--env-file", "--workspace-concurrency")
_EVERY_MEMBER = ("-r", "--recursive", "--workspaces", "-ws", "--ws", "--parallel")
_COMMON_BUILT_INS = words("""
    add audit bin cache ci config create dedupe dlx exec help i info init install link list login ls outdated
    pack patch prune publish rebuild remove rm uninstall unlink up update upgrade version why
""")
_BUILT_INS = {
    "pnpm": _COMMON_BUILT_INS | words("deploy docs doctor env fetch import root server setup stage store"),
    "yarn": _COMMON_BUILT_INS | words("check constraints env global node npm plugin set stage"),
    "bun": _COMMON_BUILT_INS | words("build pm repl test x"),
}
# These run the script of that name, and something built in when there is none.
_DEFAULTS = phrases("npm run env, yarn run env, pnpm clean, bun check, bun lint, bun fmt")
# A name that opens with one of these is meant as a script.
_SCRIPT_WORDS = words("""
    all bench build check checks ci clean commit coverage db deploy dev docs e2e fix fmt format generate
    integration lint migrate pre preview prod release seed smoke start test tests type typecheck types unit
    validate verify watch
""")
_SCRIPT_STEMS = ("bench", "build", "lint", "prebuild", "test")
_BUN_ENDINGS = (".ts", ".tsx", ".js", ".jsx", ".mjs", "/index.ts", "/index.js")
_KEY = re.compile(r'"([^"\n]*)"\s*:')


@fact
def tasks(repo: Repo, folder: str) -> Mapping[str, Task]:
    path = join(folder, "package.json")
    scripts = {
        name: body for name, body in table(load_json(repo, path), "scripts").items() if isinstance(body, str)
    }
    lines = _script_lines(repo.text(path) or "") if scripts else {}
    manager = package_manager(repo, folder)
    return {
        name: Task(
            name, _invocation(manager, name), folder, path, lines.get(name), _with_hooks(name, scripts)
        )
        for name in scripts
    }


@fact
def package_manager(repo: Repo, folder: str) -> str:
    for above in reversed(lineage(folder)):
        if (declared := declared_manager(repo, above)) in PROGRAMS:
            return declared
        if lock_file := repo.first_file(above, *_MANAGER_OF):
            return _MANAGER_OF[basename(lock_file)]
    return "npm"


@fact
def packages(repo: Repo) -> Mapping[str, str]:
    """Each package's name, by folder."""
    return {
        parent(path): str(dig(load_json(repo, path), "name") or "") for path in repo.named("package.json")
    }


def is_workspace(repo: Repo, folder: str) -> bool:
    has_members = dig(load_json(repo, join(folder, "package.json")), "workspaces")
    return bool(has_members or repo.first_file(folder, "pnpm-workspace.yaml", "lerna.json", "rush.json"))


def dependencies(repo: Repo, folder: str) -> set[str]:
    manifest = load_json(repo, join(folder, "package.json"))
    return {*table(manifest, "dependencies"), *table(manifest, "devDependencies")}


class _Request(NamedTuple):
    name: str
    scripts_only: bool
    """Otherwise a dependency's binary of that name would run too."""
    optional: bool
    says_run: bool


def resolve(repo: Repo, call: Call) -> Iterator[Task | Absent]:
    manager = call.program
    arguments = parse(call.words[1:], (*_FOLDER_OPTIONS, *_MEMBER_OPTIONS[manager], *_OTHER_VALUED))
    operands, selectors = arguments.operands, arguments.values(*_MEMBER_OPTIONS[manager])
    if manager == "yarn" and operands[:1] == ["workspace"]:
        operands, selectors = operands[2:], operands[1:2]
    name, says_run = _script_name(manager, operands), "run" in operands[:1]
    has_a_default = " ".join((manager, *operands[: 1 + says_run])) in _DEFAULTS
    scripts_only = manager == "npm" or (manager == "pnpm" and says_run)
    request = _Request(name, scripts_only, has_a_default or arguments.has("--if-present"), says_run)
    folder = join(call.folder, arguments.value(*_FOLDER_OPTIONS))
    if not is_literal(request.name) or not repo.is_dir(folder):
        return
    # Bun runs a file by its stem. Yarn finds a name with a colon in any workspace, and with `-T` in the root.
    files = (name + ending for ending in _BUN_ENDINGS)
    if manager == "bun" and name not in tasks(repo, folder) and repo.first_file(folder, *files):
        return
    is_shared = manager == "yarn" and (":" in name or arguments.has("-T", "--top-level"))
    if is_shared and (shared := _in_any_package(repo, name)):
        own = [task for task in shared if task.folder == folder and not selectors]
        yield from own or shared
    elif selectors:
        for selector in selectors:
            yield from _in_member(repo, request, folder, selector)
    elif arguments.has(*_EVERY_MEMBER):
        yield from _in_any_package(repo, name) or _in_no_package(repo, request, folder)
    elif manager == "pnpm" and arguments.has("-w", "--workspace-root"):
        yield from _in_package(
            repo, request, parent(nearest_file(repo, folder, ("pnpm-workspace.yaml",)) or "")
        )
    else:
        owner = parent(nearest_file(repo, folder, FILES) or join(folder, "package.json"))
        yield from _in_package(repo, request, owner, arguments.has(*_FOLDER_OPTIONS))


def _script_name(manager: str, operands: list[str]) -> str:
    first, second = [*operands, "", ""][:2]
    if first in ("run", "run-script"):
        return second
    if manager == "npm":
        return {"test": "test", "t": "test", "start": "start"}.get(first, "")
    return "" if first in _BUILT_INS[manager] else first


def _in_any_package(repo: Repo, name: str) -> list[Task]:
    return [task for folder in packages(repo) if (task := tasks(repo, folder).get(name))]


def _in_no_package(repo: Repo, request: _Request, folder: str) -> Iterator[Task | Absent]:
    """pnpm passes over the members that have no tests, and any member may have a binary."""
    is_a_binary = any(_may_be_binary(repo, member, request) for member in packages(repo))
    if request.name != "test" and (request.scripts_only or not is_a_binary):
        yield from _in_package(repo, request, folder)


def _in_package(
    repo: Repo, request: _Request, folder: str, selected: bool = False
) -> Iterator[Task | Absent]:
    name, path = request.name, join(folder, "package.json")
    is_malformed = repo.exists(path) and load_json(repo, path) is None
    has_default = name == "start" and repo.is_file(join(folder, "server.js"))
    if task := tasks(repo, folder).get(name):
        yield task
    elif request.optional or is_malformed or has_default:
        return
    elif request.scripts_only or not _may_be_binary(repo, folder, request):
        yield Absent("script", name, path, tasks(repo, folder), selected)
    elif re.fullmatch(r"[\w-]+", name) and not _is_named_like_a_dependency(repo, folder, name):
        yield Absent("script", name, path, tasks(repo, folder), selected, is_doubtful=True)


def _in_member(repo: Repo, request: _Request, folder: str, selector: str) -> Iterator[Task | Absent]:
    selector = selector.removesuffix("...").removeprefix("...").strip("^")
    if selector.startswith("{") and repo.is_dir(join(folder, selector.strip("{}"))):
        selector = selector.strip("{}")  # Around anything but a folder, braces mark a placeholder.
    members = [
        member
        for member, package in packages(repo).items()
        if selector in (package, package.rpartition("/")[2], basename(member))
        or member == join(folder, selector)
    ]
    if len(members) == 1:
        yield from _in_package(repo, request, members[0], selected=True)
    elif members:
        yield from (task for member in members if (task := tasks(repo, member).get(request.name)))
    elif is_literal(selector) and not repo.exists(join(folder, selector)) and not repo.submodules:
        yield Absent("package", selector, join(folder, "package.json"), tuple(packages(repo).values()), True)


def _may_be_binary(repo: Repo, folder: str, request: _Request) -> bool:
    """Binaries are not listed anywhere. One that is not named after its package is one word, like `tsc`."""
    name = request.name
    if ":" in name:
        return False
    is_usual = name.partition("-")[0] in _SCRIPT_WORDS or name.startswith(_SCRIPT_STEMS)
    is_a_script_name = is_usual or (request.says_run and "-" in name)
    return not is_a_script_name or "." in name or _is_named_like_a_dependency(repo, folder, name)


def _is_named_like_a_dependency(repo: Repo, folder: str, name: str) -> bool:
    installed = {package for above in lineage(folder) for package in dependencies(repo, above)}
    own_words = [word for word in name.split("-") if word not in _SCRIPT_WORDS]
    return name in installed or any(word in package for word in own_words for package in installed)


def _invocation(manager: str, name: str) -> str:
    needs_run = name != "test" if manager == "npm" else manager == "bun" or name in _BUILT_INS[manager]
    return f"{manager} run {name}" if needs_run else f"{manager} {name}"


def _with_hooks(name: str, scripts: Mapping[str, str]) -> str:
    return "\n".join(scripts[key] for key in (f"pre{name}", name, f"post{name}") if key in scripts)


def _script_lines(text: str) -> dict[str, int]:
    before, opening, after = text.partition('"scripts"')
    lines: dict[str, int] = {}
    for number, line in enumerate(after.split("\n"), before.count("\n") + 1):
        if opening and (key := _KEY.match(line.lstrip(": {\t"))):
            lines.setdefault(key[1], number)
    return lines

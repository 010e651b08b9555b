"""The ways in which a written path can mean something real without being its full name."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain

from ctxaudit.base.lists import words
from ctxaudit.base.memo import fact
from ctxaudit.repo import Repo
from ctxaudit.repo.file_names import AUTHORED_EXTENSIONS, extension
from ctxaudit.repo.paths import basename, join, lineage, parent

_TEMPLATE_WORDS = words("example sample template tmpl tpl dist default in j2 jinja hbs ejs erb")
# TypeScript is imported under the name that it compiles to.
_SOURCES_OF = {"js": ("ts", "tsx"), "mjs": ("mts",), "cjs": ("cts",)}
_PACKAGE_FILES = {"py": "__init__.py", "rs": "mod.rs"}
_OF_THE_WEB = (".js", ".mjs", ".ts", ".tsx", ".css")


@fact
def _by_stem(repo: Repo) -> Mapping[str, Sequence[str]]:
    """Files and folders by stem."""
    index = defaultdict[str, list[str]](list)
    for name, paths in chain(repo.by_name.items(), repo.folders_by_name.items()):
        index[_stem(name)] += paths
    return index


def _stem(name: str) -> str:
    """Up to its first inner dot, in lower case."""
    return (name[:1] + name[1:].partition(".")[0]).lower()


def namesakes(repo: Repo, path: str) -> Sequence[str]:
    """Files and folders with the same stem, in no order."""
    return _by_stem(repo).get(_stem(basename(path)), ())


@fact
def ending_with(repo: Repo, path: str) -> Sequence[str]:
    """The real paths that have this tail, perhaps with an extension or a template's mark that it lacks."""
    folder, name = f"/{parent(path)}".rstrip("/"), basename(path)
    inner = folder[1:]
    return [
        real
        for real in namesakes(repo, path)
        if inner in real and f"/{parent(real)}".endswith(folder) and _goes_by(basename(real), name)
    ]


def folders_ending_with(repo: Repo, path: str) -> Sequence[str]:
    return sorted(real for real in ending_with(repo, path) if real in repo.folders)


def completed(repo: Repo, path: str) -> str:
    """The path under the one real folder that ends like its own, or else as it is."""
    folders = folders_ending_with(repo, parent(path)) if "/" in path else ()
    return join(folders[0], basename(path)) if len(folders) == 1 else path


def is_of_a_kind_in_use(repo: Repo, path: str) -> bool:
    """A script, or source or prose like some that the repository has. Data may be made at run time."""
    ending = extension(path)
    kin = _OF_THE_WEB if f".{ending}" in _OF_THE_WEB else (f".{ending}",)
    return ending == "sh" or (ending in AUTHORED_EXTENSIONS and repo.has_suffix(*kin))


def _goes_by(real: str, written: str) -> bool:
    if real == written:
        return True
    # A module is named without its extension, but `app.py.bak` is no `app.py`.
    is_module = "." not in written[1:] or real.endswith((".ts", ".tsx", ".js", ".vue"))
    if is_module and real.rpartition(".")[0] == written:
        return True
    return written == ".".join(part for part in real.split(".") if part not in _TEMPLATE_WORDS)


def in_other_case(repo: Repo, path: str) -> str | None:
    """The one real path that differs from it only in capitals. A file may be given by its tail."""
    written, may_be_a_tail = f"/{path.lower()}", "/" in path and bool(extension(path))
    alike = (real for real in namesakes(repo, path) if f"/{real.lower()}".endswith(written))
    found = [real for real in alike if may_be_a_tail or len(real) == len(path)]
    return found[0] if len(found) == 1 else None


def package_for(repo: Repo, path: str) -> str | None:
    """The one package that has this module's name, as `shapes/` has that of `shapes.py`."""
    module, _, ending = path.rpartition(".")
    packages = ending_with(repo, join(module, _PACKAGE_FILES[ending])) if ending in _PACKAGE_FILES else ()
    return parent(packages[0]) if len(packages) == 1 else None


def in_a_short_named_package(repo: Repo, path: str) -> str | None:
    """`shop-macros/src/a.rs` for `macros/src/a.rs`, if the folder is real and does not have it."""
    folder, name = parent(path), basename(path)
    alike = repo.folders_by_name.get(basename(folder), ()) if "/" in folder else ()
    places = [join(real, name) for real in alike if real.endswith((f"-{folder}", f"_{folder}"))]
    return None if any(map(repo.exists, places)) else min(places, default=None)


def is_compiled_name(repo: Repo, path: str) -> bool:
    name, _, ending = path.rpartition(".")
    # A tool finds its configuration by name, in its own hidden folder too, so nothing imports that.
    is_module = not name.endswith(".config") and not basename(parent(path)).startswith(".")
    return is_module and any(ending_with(repo, f"{name}.{source}") for source in _SOURCES_OF.get(ending, ()))


def abbreviates(repo: Repo, path: str, is_folder: bool = False) -> bool:
    """Whether it is a real path with folders left out, or with other capitals, or the end of a real name."""
    written = path.lower().split("/")
    for real in (real for real in namesakes(repo, path) if not is_folder or real in repo.folders):
        folders = iter(parent(real).lower().split("/"))
        if _goes_by(basename(real).lower(), written[-1]) and all(name in folders for name in written[:-1]):
            return True
    names = _all_names(repo) if len(written) == 1 and not is_folder else ""
    return f"{path}\n" in names and any(f"{mark}{path}\n" in names for mark in "._-")


@fact
def _all_names(repo: Repo) -> str:
    return "\n".join(repo.by_name) + "\n"


def deepest_folder(repo: Repo, path: str) -> str:
    """The last folder on the way to the path that exists."""
    found = ""
    for folder in lineage(parent(path))[1:]:
        if not repo.is_dir(folder):
            break
        found = folder
    return found


@fact
def has_root_alias(repo: Repo) -> bool:
    """Whether `@/` stands for a source folder."""
    configs = repo.named("tsconfig.json", "tsconfig.app.json", "tsconfig.base.json", "jsconfig.json")
    return any('"@/*"' in (repo.text(path) or "") for path in configs)

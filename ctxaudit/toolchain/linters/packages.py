"""Where a JavaScript module name leads, when that is inside the repository."""

from collections.abc import Mapping
from typing import Any

from ctxaudit.base.memo import fact
from ctxaudit.repo import Repo
from ctxaudit.repo.data import dig, load_json, strings, table
from ctxaudit.repo.ignore import is_foreign
from ctxaudit.repo.paths import join, parent
from ctxaudit.toolchain.linters.files import upwards

_ENDINGS = (
    "",
    ".js",
    ".mjs",
    ".cjs",
    ".ts",
    ".json",
    ".jsonc",
    "/index.js",
    "/index.mjs",
    "/index.ts",
    "/tsconfig.json",
)
_CONDITIONS = ("import", "default", "require")


def resolve(repo: Repo, importer: str, name: str) -> str | None:
    """The file that a relative path or a workspace package's name stands for."""
    name = name.rpartition("node_modules/")[2]
    if name.startswith("."):
        return _file(repo, join(parent(importer), name))
    parts = name.split("/")
    length = 2 if name.startswith("@") else 1
    folder = _workspace(repo).get("/".join(parts[:length]))
    if folder is None:
        return None
    manifest, inner = load_json(repo, join(folder, "package.json")), "/".join(parts[length:])
    entry = _exported(dig(manifest, "exports"), inner) or inner or next(iter(strings(manifest, "main")), "")
    return _file(repo, join(folder, entry))


def dependency(repo: Repo, path: str, name: str) -> str | None:
    """The version range that the nearest manifest above a file asks for."""
    for folder in upwards(path):
        manifest = load_json(repo, join(folder, "package.json"))
        for kind in ("devDependencies", "dependencies", "peerDependencies"):
            for version in strings(manifest, kind, name):
                return version
    return None


def _file(repo: Repo, stem: str) -> str | None:
    return next((path for ending in _ENDINGS if repo.is_file(path := (stem + ending).lstrip("/"))), None)


def _exported(exports: Any, inner: str) -> str | None:
    target = table(exports).get(f"./{inner}" if inner else ".", None if inner else exports)
    while isinstance(target, dict):
        target = next((target[condition] for condition in _CONDITIONS if condition in target), None)
    return target if isinstance(target, str) else None


@fact
def _workspace(repo: Repo) -> Mapping[str, str]:
    manifests = [path for path in repo.named("package.json") if not is_foreign(path)]
    return {name: parent(path) for path in manifests for name in strings(load_json(repo, path), "name")}

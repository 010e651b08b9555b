"""Package managers: which one a command uses, and which one a project does."""

from collections.abc import Sequence

from ctxaudit.base.lists import words
from ctxaudit.base.memo import fact
from ctxaudit.repo import Repo
from ctxaudit.repo.data import dig, load_json
from ctxaudit.repo.paths import join

FAMILIES: dict[str, dict[str, tuple[str, ...]]] = {
    "node": {
        "pnpm": ("pnpm-lock.yaml", "pnpm-workspace.yaml"),
        "bun": ("bun.lock", "bun.lockb"),
        "yarn": ("yarn.lock", ".yarnrc.yml"),
        "npm": ("package-lock.json", "npm-shrinkwrap.json"),
    },
    "python": {
        "uv": ("uv.lock",),
        "poetry": ("poetry.lock",),
        "pipenv": ("Pipfile",),
        "pdm": ("pdm.lock",),
        "pip": (),
    },
}
"""Each manager with the files that it leaves. A stray one is most often npm's."""
LOCK_FILES = (
    *(name for family in FAMILIES.values() for names in family.values() for name in names if "lock" in name),
    *"""
    Pipfile.lock pylock.toml pixi.lock requirements.lock deno.lock Cargo.lock go.sum Gemfile.lock
    composer.lock mix.lock pubspec.lock Package.resolved Podfile.lock gradle.lockfile packages.lock.json
    flake.lock conan.lock
    """.split(),
)
FAMILY_OF = {manager: family for family, managers in FAMILIES.items() for manager in managers}
_INSTALLING = words("install i ci add sync lock remove uninstall")
_NOT_ON_THE_PROJECT = words("""
    audit cache config create dlx exec global help info init link login ls pack publish search self tool
    version view whoami why x -g --global --version -v --location=global
""")


def manager_of(command: Sequence[str]) -> str | None:
    """The one that a command uses to work on the project. Installing a tool or publishing does not count."""
    program, *arguments = command
    if program not in FAMILY_OF or not arguments or arguments[0] in _NOT_ON_THE_PROJECT:
        return None
    if {"-g", "--global"} & {*arguments} or not FAMILY_OF.keys().isdisjoint(arguments[1:]):
        return None
    if arguments[1:] and "://" in arguments[1]:
        return None  # A build is being tried in some other project.
    return program if program != "pip" or arguments[0] == "install" else None


def installs(command: Sequence[str]) -> bool:
    return not _INSTALLING.isdisjoint(command[1:2])


def declared_manager(repo: Repo, folder: str) -> str:
    """The one that the folder's package.json names, without its version, or ""."""
    manifest = load_json(repo, join(folder, "package.json"))
    return str(dig(manifest, "packageManager") or "").partition("@")[0]


@fact
def managers_in(repo: Repo, folder: str, family: str) -> dict[str, str]:
    """Each with the file that shows it. One that is declared outranks lock files."""
    if (declared := declared_manager(repo, folder)) in FAMILIES[family]:
        return {declared: join(folder, "package.json")}
    shown = (
        (manager, join(folder, name)) for manager, names in FAMILIES[family].items() for name in names[::-1]
    )
    return {manager: path for manager, path in shown if path in repo.files}

"""What a repository leaves out of version control, and what it holds that is not its own."""

import re
from collections.abc import Callable

from ctxaudit.base.memo import fact
from ctxaudit.repo import patterns
from ctxaudit.repo.paths import join, lineage, parent, relative_to
from ctxaudit.repo.view import Repo

_FOREIGN_FOLDER = re.compile(
    r"/(?:node_modules|vendor|vendored|third[_-]?party|site-packages|bower_components|Pods"
    r"|_*(?:test[_-]?)?fixtures?_*|test[_-]?data|__snapshots__|samples|\.claude/worktrees|\.[\w-]{0,40}backups?)/"
)
_TEMPLATE_FOLDER = re.compile(
    r"/(?:(?:[^/]*[-_.])?(?:template|boilerplate|starter|scaffold|skeleton)s?|templates?[-_][^/]*|stubs|assets)/"
)


def is_template(path: str) -> bool:
    """Whether the path is there to be copied into other projects, where its surroundings will differ.

    End a folder's path with "/".
    """
    outside, _, inside = f"/{parent(path).lower()}".partition("/.")
    # Inside an agent's folder, `pr-template` and `scaffold` are names of skills.
    home, _, skill = inside.partition("/skills/")
    bundled = (*home.split("/")[1:], *skill.split("/")[1:])
    return (
        "{{" in path
        or bool(_TEMPLATE_FOLDER.search(f"{outside}/"))
        or any(_TEMPLATE_FOLDER.fullmatch(f"/{name}/") for name in bundled)
    )


def is_foreign(path: str) -> bool:
    """Whether the path lies in a vendored tree, a test fixture, a hidden backup or a sample project."""
    rooted = f"/{path}"
    found = _FOREIGN_FOLDER.search(rooted)
    if not found:
        return False
    # A skill may itself be named `fixtures` or `vendor`.
    return not (rooted[found.end() :] == "SKILL.md" and "/skills/" in rooted[: found.start() + 1])


def is_own(path: str) -> bool:
    """Whether the path is neither another project's nor a template for one."""
    return not is_foreign(path) and not is_template(path)


def is_ignored(repo: Repo, path: str) -> bool:
    """Whether the .gitignore files cover the path, which need not exist. End a folder's path with "/"."""
    folders = lineage(parent(path.rstrip("/")))
    return any(_is_matched(repo, f"{folder}/") for folder in folders[1:]) or _is_matched(repo, path)


@fact
def _is_matched(repo: Repo, path: str) -> bool:
    """The nearest .gitignore that speaks of the path decides."""
    for owner in reversed(lineage(parent(path.rstrip("/")))):
        match = _ignore_file(repo, owner)
        if match and (verdict := match(relative_to(path, owner))) is not None:
            return verdict
    return False


@fact
def _ignore_file(repo: Repo, folder: str) -> Callable[[str], bool | None] | None:
    text = repo.text(join(folder, ".gitignore"))
    return patterns.gitignore(*text.split("\n")) if text else None

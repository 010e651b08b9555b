"""Small checks that do one thing, and that a Git hook runs by name, such as `trailing-whitespace`."""

from collections.abc import Iterator, Sequence

from ctxaudit.base.lists import words
from ctxaudit.base.memo import fact
from ctxaudit.repo import Repo
from ctxaudit.toolchain.linters import git_hooks, habits
from ctxaudit.toolchain.linters.model import Origin, Setting

_ANY_FILE = words("""
    add-license-header addlicense end-of-file-fixer forbid-tabs insert-license remove-tabs trailing-whitespace
""")
_PYTHON = words("""
    absolufy-imports add-trailing-comma autoflake autopep8 debug-statements double-quote-string-fixer flynt
    interrogate pycln pycodestyle pydocstyle reorder-python-imports
""")


def settings(repo: Repo, path: str) -> Iterator[Setting]:
    for name, hook in _checks(repo):
        if (name in _ANY_FILE or path.endswith(".py")) and hook.selects(path):
            yield from habits.named(name, {name: Origin(hook.path, (name,), f"runs {name}")})


@fact
def _checks(repo: Repo) -> Sequence[tuple[str, git_hooks.GitHook]]:
    hooks = ((hook.command.partition(" ")[0], hook) for hook in git_hooks.hooks_in(repo, ""))
    return [(name, hook) for name, hook in hooks if name in _ANY_FILE or name in _PYTHON]

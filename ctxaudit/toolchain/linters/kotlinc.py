"""The Kotlin compiler's explicit API mode."""

import re
from collections.abc import Iterator

from ctxaudit.base.memo import fact
from ctxaudit.repo import Repo
from ctxaudit.repo.paths import basename
from ctxaudit.toolchain.linters.files import nearest
from ctxaudit.toolchain.linters.model import Origin, Setting
from ctxaudit.toolchain.linters.topics import Topic as T

_EXPLICIT_API = re.compile(r"^[ \t]*explicitApi(?:\(\)| *= *[\w.]*Strict)", re.MULTILINE)


def settings(repo: Repo, path: str) -> Iterator[Setting]:
    build = nearest(repo, path, "build.gradle.kts")
    text = repo.text(build or "") or ""
    for script in _scripts_with_it(repo):
        # A convention plugin is applied by its file's name.
        plugin = basename(script).removesuffix(".gradle.kts")
        if script == build or (plugin != "build" and f'"{plugin}"' in text):
            yield Setting(
                T.EXPLICIT_API, True, "Kotlin", Origin(script, ("explicitApi",), "explicit API mode is on")
            )


@fact
def _scripts_with_it(repo: Repo) -> list[str]:
    return [path for path in repo.with_suffix(".gradle.kts") if _EXPLICIT_API.search(repo.text(path) or "")]

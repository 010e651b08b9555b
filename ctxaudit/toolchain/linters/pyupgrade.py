"""pyupgrade."""

from collections.abc import Iterator

from ctxaudit.repo import Repo
from ctxaudit.toolchain.linters.model import Setting, as_number
from ctxaudit.toolchain.linters.runs import runs
from ctxaudit.toolchain.linters.topics import Topic as T

_FROM_MINOR_VERSION = {T.INTERPOLATION: 6, T.BUILTIN_GENERICS: 9, T.UNION_SYNTAX: 10}


def settings(repo: Repo, path: str) -> Iterator[Setting]:
    for run in runs(repo, path, "pyupgrade"):
        for flag in run.flags():
            minor = as_number(flag.removeprefix("py3").removesuffix("-plus")) or 0
            for topic in (topic for topic, first in _FROM_MINOR_VERSION.items() if minor >= first):
                # It leaves strings that are joined with `+`.
                yield Setting(
                    topic, True, "pyupgrade", run.origin, "partly" if topic is T.INTERPOLATION else "formats"
                )

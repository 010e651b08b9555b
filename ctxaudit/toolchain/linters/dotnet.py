"""The C# compiler's nullable context."""

import re
from collections.abc import Iterator

from ctxaudit.repo import Repo
from ctxaudit.repo.paths import join
from ctxaudit.toolchain.linters.files import nearest, upwards
from ctxaudit.toolchain.linters.model import Origin, Setting
from ctxaudit.toolchain.linters.topics import Topic as T

_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_NULLABLE = re.compile(r"<Nullable>\s*(\w+)")


def settings(repo: Repo, path: str) -> Iterator[Setting]:
    projects = (
        join(at, name) for at in upwards(path) for name in repo.children(at) if name.endswith(".csproj")
    )
    for file in filter(None, (next(projects, None), nearest(repo, path, "Directory.Build.props"))):
        if values := _NULLABLE.findall(_COMMENT.sub("", repo.text(file) or "")):
            if values[-1] == "enable":
                yield Setting(
                    T.NULLABLE_REFERENCES, True, "C#", Origin(file, ("Nullable",), "Nullable is on")
                )
            return

"""Oxfmt, which takes Prettier's options."""

from collections.abc import Iterator

from ctxaudit.repo import Repo
from ctxaudit.repo.data import strings
from ctxaudit.toolchain.linters import files, prettier, vite_plus
from ctxaudit.toolchain.linters.model import Options, Origin, Setting
from ctxaudit.toolchain.linters.topics import Topic as T


def settings(repo: Repo, path: str) -> Iterator[Setting]:
    config = files.nearest(repo, path, ".oxfmtrc.json", ".oxfmtrc.jsonc", "oxfmt.config.ts")
    if (config := config or vite_plus.config_with(repo, path, "fmt")) is None:
        return
    values = vite_plus.load_part(repo, config, "fmt")
    options = Options("Oxfmt", Origin(config, (), ""))
    is_ignored = files.matches(strings(values, "ignorePatterns"), path, config, by_name=True)
    if not is_ignored and prettier.configure(repo, path, options, values, config):
        yield from prettier.layout(options, 100)
        for name in ("sortImports", "experimentalSortImports"):
            if (sorting := options.get(name)).value not in (None, False):
                yield Setting(T.IMPORT_ORDER, True, "Oxfmt", sorting.origin, "formats")

"""Oxfmt, which takes Prettier's options."""

from collections.abc import Iterator

from ctxaudit.repo import Repo
from ctxaudit.repo.data import strings
from ctxaudit.toolchain.linters import files, prettier
from ctxaudit.toolchain.linters.javascript import load_config, unwrapped
from ctxaudit.toolchain.linters.model import Options, Origin, Setting
from ctxaudit.toolchain.linters.topics import Topic as T


def settings(repo: Repo, path: str) -> Iterator[Setting]:
    config = files.nearest(repo, path, ".oxfmtrc.json", ".oxfmtrc.jsonc", "oxfmt.config.ts")
    if config is None:
        return
    values = unwrapped(load_config(repo, config))
    options = Options("Oxfmt", Origin(config, (), ""))
    is_ignored = files.matches(strings(values, "ignorePatterns"), path, config, by_name=True)
    if not is_ignored and prettier.configure(repo, path, options, values, config):
        yield from prettier.layout(options, 100)
        for name in ("sortImports", "experimentalSortImports"):
            if (sorting := options.get(name)).value not in (None, False):
                yield Setting(T.IMPORT_ORDER, True, "Oxfmt", sorting.origin, "formats")

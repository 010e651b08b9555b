"""StyLua."""

from collections.abc import Iterator

from ctxaudit.repo import Repo
from ctxaudit.repo.data import load_toml, table
from ctxaudit.toolchain.linters.files import Table, is_listed, nearest
from ctxaudit.toolchain.linters.model import Setting
from ctxaudit.toolchain.linters.runs import options_in_use
from ctxaudit.toolchain.linters.topics import Topic as T

_QUOTES = {f"{how}{kind}": kind.lower() for how in ("AutoPrefer", "Force") for kind in ("Single", "Double")}


def settings(repo: Repo, path: str) -> Iterator[Setting]:
    config = nearest(repo, path, "stylua.toml", ".stylua.toml")
    options = options_in_use(
        "StyLua", Table(config, "", table(load_toml(repo, config))) if config else None, ()
    )
    if options is None or is_listed(repo, path, ".styluaignore"):
        return
    yield from options.number(T.LINE_LENGTH, "column-width", 120, "formats")
    yield from options.choice(T.QUOTES, "quote-style", "AutoPreferDouble", _QUOTES, "formats")
    yield from options.choice(T.INDENT, "indent-type", "Tabs", {"Tabs": "tab"}, "formats")
    if options.get("indent-type").value == "Spaces":
        yield from options.number(T.INDENT, "indent-width", 4, "formats")

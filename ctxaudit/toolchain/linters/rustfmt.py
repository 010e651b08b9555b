"""rustfmt."""

from collections.abc import Iterator

from ctxaudit.repo import Repo
from ctxaudit.repo.data import load_toml, table
from ctxaudit.toolchain.linters.files import Table, nearest
from ctxaudit.toolchain.linters.model import TIDY_LINES, Setting
from ctxaudit.toolchain.linters.runs import options_in_use, runs
from ctxaudit.toolchain.linters.topics import Topic as T


def settings(repo: Repo, path: str) -> Iterator[Setting]:
    config = nearest(repo, path, ".rustfmt.toml", "rustfmt.toml")
    section = Table(config, "", table(load_toml(repo, config))) if config else None
    nightly = [
        run._replace(program="cargo +nightly fmt")
        for run in runs(repo, path, "cargo")
        if "fmt" in run.arguments[1:2] and run.arguments[0].startswith("+nightly")
    ]
    found = [*runs(repo, path, "cargo fmt"), *nightly]
    options = options_in_use("rustfmt", section, found)
    if (
        options is None
        or options.get("disable-all-formatting").value
        or any("config" in run.flags() for run in found)
    ):
        return
    yield from options.number(T.LINE_LENGTH, "max-width", 100, "formats")
    yield from options.indent("hard-tabs", True, "tab-spaces", 4, "formats")
    yield from options.choice(T.TRAILING_COMMAS, "trailing-comma", "Vertical", {"Vertical": True}, "partly")
    yield from options.always(TIDY_LINES, "formats")
    yield from options.always({T.STYLE_GUIDE: "rust"}, "partly")
    # A stable toolchain warns of this option, and goes on without it.
    toolchain = nearest(repo, path, "rust-toolchain", "rust-toolchain.toml")
    if nightly or "nightly" in (repo.text(toolchain or "") or ""):
        yield from options.choice(
            T.IMPORT_ORDER, "group-imports", None, {"StdExternalCrate": True}, "formats"
        )
        merged = {"Crate": "merged-imports", "Module": "no-duplicate-imports"}
        yield from options.choice(T.IDIOM, "imports-granularity", None, merged, "partly")

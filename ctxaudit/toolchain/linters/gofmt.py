"""The Go compiler, gofmt, and the formatters built on it."""

from collections.abc import Iterator

from ctxaudit.repo import Repo
from ctxaudit.toolchain.linters.files import nearest
from ctxaudit.toolchain.linters.model import Origin, Setting, enforced
from ctxaudit.toolchain.linters.runs import runs
from ctxaudit.toolchain.linters.topics import Topic as T

FORMATTERS = ("gofmt", "gofumpt", "goimports", "gci")


def settings(repo: Repo, path: str) -> Iterator[Setting]:
    if module := nearest(repo, path, "go.mod"):
        origin = Origin(module, ("module",), "the Go compiler rejects these", is_default=True)
        yield from enforced((T.UNUSED_IMPORTS, T.UNUSED_VARIABLES, T.IMPORT_CYCLES), "Go", origin)
    for program in (*FORMATTERS, "go fmt"):
        for run in runs(repo, path, program)[:1]:
            yield from formatted_by(program, run.origin)


def formatted_by(program: str, origin: Origin) -> Iterator[Setting]:
    if program != "gci":
        yield from enforced(((T.INDENT, "tab"), T.TRAILING_SPACE), program, origin, "formats")
        yield Setting(T.STYLE_GUIDE, "go", program, origin, "partly")
    if program == "gofumpt":
        yield Setting(T.IDIOM, "octal-prefix", program, origin, "partly")
    if program in ("goimports", "gci"):
        yield Setting(T.IMPORT_ORDER, True, program, origin, "formats")

"""clang-format."""

from collections.abc import Iterator
from typing import Any

from ctxaudit.base.memo import fact
from ctxaudit.repo import Repo
from ctxaudit.repo.data import MalformedData, parse_yaml, table
from ctxaudit.toolchain.linters import files
from ctxaudit.toolchain.linters.model import Options, Origin, Setting
from ctxaudit.toolchain.linters.topics import Topic as T

_CONFIGS = (".clang-format", "_clang-format")
_BRACES = {"Allman": "allman", "Attach": "same-line-braces"}
_WIDTH_AND_INDENT = {
    "llvm": (80, 2),
    "google": (80, 2),
    "chromium": (80, 2),
    "mozilla": (80, 2),
    "webkit": (None, 4),
    "microsoft": (120, 4),
    "gnu": (79, 2),
}


def settings(repo: Repo, path: str) -> Iterator[Setting]:
    options = _options(repo, path)
    if options is None or files.is_listed(repo, path, ".clang-format-ignore"):
        return
    if options.get("DisableFormat", False).value not in (False, "false"):  # It may be in quotes.
        return
    width, indent = _WIDTH_AND_INDENT.get(
        str(options.get("BasedOnStyle", "LLVM").value).lower(), (None, None)
    )
    if options.get("ColumnLimit").value not in (0, "0"):
        yield from options.number(T.LINE_LENGTH, "ColumnLimit", width, "formats")
    base = options.get("BasedOnStyle", "LLVM")
    yield Setting(T.STYLE_GUIDE, str(base.value).lower(), options.tool, base.origin, "partly")
    yield from options.choice(T.IDIOM, "BreakBeforeBraces", None, _BRACES, "partly")
    yield from options.choice(T.BRACES, "InsertBraces", False, {True: True}, "partly")
    yield from options.choice(T.IMPORT_ORDER, "IncludeBlocks", None, {"Regroup": True}, "partly")
    tabs, origin = options.get("UseTab", "Never")
    if tabs in ("Never", False, "false"):
        yield from options.number(T.INDENT, "IndentWidth", indent, "formats")
    else:
        yield Setting(T.INDENT, "tab", options.tool, origin, "partly")


def _options(repo: Repo, path: str) -> Options | None:
    """From the nearest file, and those above it for as long as each inherits."""
    heirs: list[tuple[str, dict[str, Any]]] = []
    for config in filter(None, (files.first_in(repo, folder, _CONFIGS) for folder in files.upwards(path))):
        values = _style(repo, config, path.endswith(".c"))
        if not values:
            break
        if str(values.get("BasedOnStyle")).lower() != "inheritparentconfig":
            options = Options("clang-format", Origin(config, ("BasedOnStyle",), ""))
            for file, own in ((config, values), *reversed(heirs)):
                options.add(file, own)
            return options
        heirs.append((config, {name: value for name, value in values.items() if name != "BasedOnStyle"}))
    return None


@fact
def _style(repo: Repo, config: str, is_c: bool) -> dict[str, Any]:
    """A file may hold a document for each language, after one for all."""
    try:
        documents = [table(parse_yaml(text)) for text in f"\n{repo.text(config) or ''}".split("\n---")[:12]]
    except MalformedData:
        return {}
    by_language = {str(values.get("Language", "")): values for values in documents if values}
    own = (is_c and by_language.get("C")) or by_language.get("Cpp", {})
    return own if "BasedOnStyle" in own else by_language.get("", {}) | own

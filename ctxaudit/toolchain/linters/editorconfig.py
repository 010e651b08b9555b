"""EditorConfig. Some formatters obey it; by itself it binds editors, and an agent is not one."""

from collections.abc import Iterator, Sequence

from ctxaudit.base.memo import fact
from ctxaudit.repo import Repo, patterns
from ctxaudit.repo.paths import join, parent, relative_to
from ctxaudit.toolchain.linters.files import Table, upwards
from ctxaudit.toolchain.linters.model import Options, Origin, Setting
from ctxaudit.toolchain.linters.topics import Topic as T


def settings(repo: Repo, path: str) -> Iterator[Setting]:
    options = properties(repo, path)
    yield from options.indent("indent_style", "tab", "indent_size", None, "partly")
    yield from options.number(T.LINE_LENGTH, "max_line_length", None, "partly")
    yield from options.choice(T.LINE_ENDINGS, "end_of_line", None, {"lf": "lf"}, "partly")
    yield from options.choice(T.FINAL_NEWLINE, "insert_final_newline", None, {"true": True}, "partly")
    yield from options.choice(T.TRAILING_SPACE, "trim_trailing_whitespace", None, {"true": True}, "partly")


@fact
def properties(repo: Repo, path: str) -> Options:
    """Those that apply to a file, in lower case."""
    sections: list[Table] = []
    for folder in upwards(path):
        preamble, *own = _sections(repo, join(folder, ".editorconfig"))
        sections[:0] = own
        if preamble.values.get("root") == "true":
            break
    options = Options("EditorConfig", Origin(".editorconfig", (), ""))
    for section in sections:
        glob = section.name.removeprefix("/") if "/" in section.name else f"**/{section.name}"
        if patterns.glob(glob)(relative_to(path, parent(section.path))):
            options.add(section.path, section.values, f"[{section.name}]")
    return options


@fact
def _sections(repo: Repo, path: str) -> Sequence[Table]:
    """Not INI: a name may repeat or hold brackets, and `root` stands before the first."""
    sections = [Table(path, "", {})]
    for line in map(str.strip, (repo.text(path) or "").split("\n")):
        if line.startswith("[") and line.endswith("]"):
            sections.append(Table(path, line[1:-1], {}))
        elif "=" in line and not line.startswith(("#", ";")):
            name, _, value = line.lower().partition("=")
            sections[-1].values[name.strip()] = value.strip()
    return sections

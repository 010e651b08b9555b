"""The ways in which a skill departs from the specification. Each agent says which of them it refuses."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Literal, NamedTuple

from ctxaudit.agents.headers import Header, HeaderFault
from ctxaudit.agents.shapes import first_misfit
from ctxaudit.base.memo import fact
from ctxaudit.documents import Document
from ctxaudit.repo import Repo
from ctxaudit.repo.paths import basename, is_hidden, parent

FlawKind = (
    HeaderFault
    | Literal["loose-yaml", "byte-order-mark", "link", "no-name", "long-name", "odd-name", "other-name"]
    | Literal["no-description", "empty-description", "long-field", "misspelt-field"]
    | Literal["long-description", "unusable-name", "field-type", "repeated-field"]
)
MAX_NAME = 64
_MAX_LENGTHS: dict[str, tuple[int, FlawKind]] = {
    "description": (1024, "long-description"),
    "compatibility": (500, "long-field"),
}
_FIELD_TYPES = {
    **dict.fromkeys(("name", "description", "argument-hint"), str),
    **dict.fromkeys(("disable-model-invocation", "user-invocable"), bool),
    "allowed-tools": (str, list),
}
_USABLE_NAME = re.compile(r"\w[\w.: -]*", re.ASCII)
_TOP_KEY = re.compile(r"^([\w-]+):", re.MULTILINE)
_VALID_NAME = re.compile(r"[^\W_]+(?:-[^\W_]+)*")
_MISSPELT = {
    "disable_model_invocation": "disable-model-invocation",
    "disableModelInvocation": "disable-model-invocation",
    "userInvocable": "user-invocable",
    "allowedTools": "allowed-tools",
    "user_invocable": "user-invocable",
    "user-invokable": "user-invocable",
    "allowed_tools": "allowed-tools",
    "argument_hint": "argument-hint",
    "when-to-use": "when_to_use",
}
_SOURCE_SUFFIXES = (".py", ".ts", ".js", ".go", ".rs")
_START_WITH_HEADER = "Start the file with `name` and `description` between two `---` lines."
_MEND_YAML = "Put the value in quotes, or write `>-` after the key and indent the text below it."
_FAULTS: dict[HeaderFault, tuple[str, str]] = {
    "missing": ("it has no front matter", _START_WITH_HEADER),
    "late": ("its front matter does not start on line 1", "Move the opening `---` to the first line."),
    "unclosed": ("its front matter is never closed", "Add a `---` line after the last field."),
    "broken": ("its front matter is not valid YAML", _MEND_YAML),
}


class Flaw(NamedTuple):
    kind: FlawKind
    line: int
    problem: str
    fix: str
    replacement: tuple[str, str] | None = None


def flaws_in(repo: Repo, name: str, parsed: Document, header: Header) -> Iterator[Flaw]:
    """`name` is the path by which the skill is found, and `header` is one agent's reading of it."""
    if flaw := header_flaw(header):
        yield flaw
        return
    if _has_byte_order_mark(repo, parsed):
        yield Flaw("byte-order-mark", 1, "it starts with a byte order mark", "Save it as UTF-8 without one.")
    if repo.is_link(name):
        yield Flaw("link", 1, f"{name} is a link", "Link the skill's folder in place of its SKILL.md.")
    if header.error:
        problem = f"its front matter is not strict YAML ({header.error})"
        yield Flaw("loose-yaml", header.error.line, problem, _MEND_YAML)
    yield from _in_name(parsed, header.text("name"), basename(parent(name)))
    yield from _in_other_fields(repo, parsed, header)
    yield from _for_strict_readers(parsed, header)


def header_flaw(header: Header) -> Flaw | None:
    """Why no field could be read."""
    if not header.fault:
        return None
    problem, fix = _FAULTS[header.fault]
    if header.error:
        return Flaw(header.fault, header.error.line, f"{problem} ({header.error})", fix)
    return Flaw(header.fault, 1, problem, fix)


def line_of(parsed: Document, key: str) -> int:
    return parsed.front_matter.line_of(key) if parsed.front_matter else 1


def _in_name(parsed: Document, name: str, folder: str) -> Iterator[Flaw]:
    fix = (
        f"Set `name: {folder}`." if _is_valid(folder) else "Name it and its folder alike, as in `pdf-forms`."
    )
    kind: FlawKind
    if not name:
        kind, problem = "no-name", "it has no `name`"
    elif len(name) > MAX_NAME:
        kind, problem = "long-name", f"its name has {len(name)} characters, past the limit of {MAX_NAME}"
    elif not _is_valid(name):
        kind, problem = "odd-name", f"its name `{name}` is not lower-case words joined by hyphens"
    elif folder and name != folder:
        kind, problem = "other-name", f"its name `{name}` differs from its folder's"
    else:
        return
    # A missing name goes in above the description.
    key, replacement = (
        ("name", (name, folder))
        if name
        else ("description", ("description:", f"name: {folder}\ndescription:"))
    )
    line = line_of(parsed, key)
    is_sure = _is_valid(folder) and parsed.lines[line - 1].count(replacement[0]) == 1
    has_blank_name = not name and line_of(parsed, "name") > 1
    yield Flaw(kind, line, problem, fix, replacement if is_sure and not has_blank_name else None)


def _in_other_fields(repo: Repo, parsed: Document, header: Header) -> Iterator[Flaw]:
    fix = "Add a `description` that says what the skill does and when to use it."
    if "description" not in header.fields:
        yield Flaw("no-description", 1, "it has no `description`", fix)
    elif not header.text("description"):
        problem = "its description is empty or is not text"
        yield Flaw("empty-description", line_of(parsed, "description"), problem, fix)
    for key, (limit, kind) in _MAX_LENGTHS.items():
        if (length := len(header.text(key))) > limit:
            problem = f"its {key} has {length:,} characters, past the limit of {limit:,}"
            yield Flaw(kind, line_of(parsed, key), problem, "Move the detail into the body.")
    for key in header.fields:
        if key in _MISSPELT and _MISSPELT[key] not in header.fields and not _is_read_here(repo, key):
            problem = f"`{key}` is a field that no agent documents"
            yield Flaw(
                "misspelt-field",
                line_of(parsed, key),
                problem,
                f"Spell it `{_MISSPELT[key]}`.",
                (key, _MISSPELT[key]),
            )


def _for_strict_readers(parsed: Document, header: Header) -> Iterator[Flaw]:
    if misfit := first_misfit({key: it for key, it in header.fields.items() if it is not None}, _FIELD_TYPES):
        fix = "Put the value in quotes." if misfit.expected == "a string" else "Correct the value."
        yield Flaw("field-type", line_of(parsed, str(misfit.keys[0])), str(misfit), fix)
    if (name := header.text("name")) and not _USABLE_NAME.fullmatch(name):
        fix = "Keep to ASCII letters, digits and hyphens."
        yield Flaw("unusable-name", line_of(parsed, "name"), f"it cannot use the name `{name}`", fix)
    keys = Counter(_TOP_KEY.findall(parsed.front_matter.source if parsed.front_matter else ""))
    for key in (key for key, times in keys.items() if times > 1):
        yield Flaw("repeated-field", line_of(parsed, key), f"`{key}` is given twice", "Keep one.")


@fact
def _is_read_here(repo: Repo, key: str) -> bool:
    """Whether the repository has a skill loader of its own that knows the field."""
    loaders = (path for path in repo.with_suffix(*_SOURCE_SUFFIXES) if "skill" in basename(path).lower())
    return any(key in (repo.text(path) or "") for path in loaders if not is_hidden(path))


def _is_valid(name: str) -> bool:
    return len(name) <= MAX_NAME and name == name.lower() and _VALID_NAME.fullmatch(name) is not None


def _has_byte_order_mark(repo: Repo, parsed: Document) -> bool:
    # A file no longer than its text has no room for a mark, which spares reading most files twice.
    longer = repo.size(parsed.path) > len(parsed.text.encode())
    return longer and repo.read_bytes(parsed.path).startswith(b"\xef\xbb\xbf")

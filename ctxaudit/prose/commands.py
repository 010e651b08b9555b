"""The commands that a document mentions: in inline code, in code blocks, or bare at the start of a line."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from ctxaudit.base.memo import fact
from ctxaudit.documents import Block, Document, Span, shell
from ctxaudit.prose.lexicons import word_class
from ctxaudit.prose.programs import (
    CONNECTIVES,
    ENGLISH,
    PLAIN_LANGUAGES,
    PROGRAMS,
    SHELL_LANGUAGES,
    STANDALONE,
)
from ctxaudit.prose.reading import Clause, clause_at, clause_on_line

PLACEHOLDER = "…"
"""Stands for `<name>` in a command's words, since a shell would read that as two redirects."""

_MAX_LENGTH = 2000
_ANGLED = re.compile(r"<[^\s<>][^<>]{0,60}(?<! )>")
_FIRST_WORD = re.compile(r"\(? ?(?:\w+=(?:\"[^\"]*\"|'[^']*'|\S*) +){0,12}(\S+)( +\S)?")
_HERE_DOCUMENT = re.compile(r"<<-? ?['\"]?(\w+)")
_COMMENT = re.compile(r"\s(?:#|//\s|[—–→←]|-\s|->\s)")
_QUOTED = re.compile(r'(?<!\w)["“]([\w./][^"“”`\n]{1,200})["”]')
_AMID_WIDE_SCRIPT = re.compile(r"(?<=[\u3040-\ud7af]) ?([a-z][\w.-]*+(?: [\w./:=-]++){1,8})", re.ASCII)
_TOLD_TO_RUN = re.compile(
    r"\b[Rr]un ((?:make|(?:npm|pnpm|yarn|bun) run) (?P<task>[a-z][\w:-]*+))(?!\.\w|[/=])"
)
_IN_A_COMMAND = frozenset(" \t/\\(")
_PROMPTS = ("$ ", "> ", "% ")
_SCRIPT_PREFIXES = ("./", "../", ".\\", "bin/", "script/", "vendor/bin/", ".venv/bin/", "venv/bin/")
_SCRIPT_SUFFIXES = (".sh", ".bash", ".ps1", ".bat", ".cmd")


class Mention(NamedTuple):
    """One simple command. `cd web && npm test` is two."""

    command: shell.Command
    line: int
    end_line: int
    text: str
    """The whole span or line that holds it, without prompt or comment."""
    block: Block
    span: Span | None
    """None in a code block or in bare text."""
    comment: str = ""
    """What a code block says beside it and just above it."""
    entered: tuple[str, ...] = ()
    """The argument of each `cd` before it in its span or code block."""
    pinned: bool = False
    """Whether the last `cd` is surely meant for it. Writers forget a `cd` after a blank line."""


@fact
def mentions(document: Document) -> Sequence[Mention]:
    """In reading order, whether the text recommends the command or forbids it."""
    return [mention for block in document.blocks for mention in mentions_in(document, block)]


@fact
def mentions_in(document: Document, block: Block) -> Sequence[Mention]:
    if block.kind == "code":
        is_shell = block.language in SHELL_LANGUAGES
        return list(_in_code(block, is_shell)) if is_shell or block.language in PLAIN_LANGUAGES else ()
    found = []
    for span in block.spans:
        # Most inline code is one name, which is a command only if it is a path or a known program.
        is_a_name = _IN_A_COMMAND.isdisjoint(span.text) and span.text not in STANDALONE
        if not is_a_name and (text := _command_in_span(span.text)):
            found += _parse(text, span.line, span.line, block, span)
    return found if block.spans or block.kind == "heading" else list(_in_bare_text(block))


def quoted_mentions(document: Document) -> Iterator[Mention]:
    """Commands set off only by quotation marks or by another script, too unsure to report when they fail."""
    for block in document.blocks:
        if block.kind != "code" and ('"' in block.text or not block.text.isascii()):
            found = (*_QUOTED.findall(block.text), *_AMID_WIDE_SCRIPT.findall(block.text))
            for text in filter(_is_command, found):
                if text.partition(" ")[0] not in ENGLISH:
                    yield from _parse(text, block.line, block.end_line, block, None)


def clause_of(document: Document, mention: Mention) -> Clause:
    if mention.block.kind == "code":
        return clause_on_line(document, mention.block, mention.line)
    start = mention.span.start if mention.span else max(mention.block.text.find(mention.text), 0)
    return clause_at(document, mention.block, start)


@lru_cache(maxsize=4096)
def _command_in_span(written: str) -> str | None:
    text = _with_slashes(_split_comment(_without_prompt(written.strip()))[0])
    return text if _is_command(text) else None


def _in_code(block: Block, is_shell: bool) -> Iterator[Mention]:
    entered: tuple[str, ...] = ()
    pinned, above = False, ""
    has_prompts = any(line.startswith("$ ") for _, line in block.numbered_lines())
    for line, end_line, written in _logical_lines(block):
        if not written or written.startswith("#"):
            pinned, above = False, written.lstrip("# ")
            continue
        if has_prompts and not written.startswith("$ "):
            continue  # The output of the command above.
        text, beside = _split_comment(_with_slashes(_without_prompt(written)))
        if not is_shell and not _is_command(text):
            continue
        found = _parse(text, line, end_line, block, None, f"{above} {beside}".strip(), entered, pinned)
        yield from found
        if moves := [step for mention in found if (step := _destination(mention.command))]:
            pinned = len(found) == 1
            entered = entered if text.startswith("(") else (*entered[-8:], *moves)


def _in_bare_text(block: Block) -> Iterator[Mention]:
    """Lines such as "npm test", "Tests: make check" or "then run make all", which no backticks mark."""
    for line, written in block.numbered_lines():
        for found in _TOLD_TO_RUN.finditer(written) if "un " in written else ():
            if not any(
                found["task"] in word_class(it) for it in ("common", "filler", "adverb", "subordinator")
            ):
                yield from _parse(found[1], line, line, block, None)
        text = written.rpartition(": ")[2].strip()
        if (first := text.partition(" ")[0]).isalpha() and first not in PROGRAMS:
            continue
        text = _split_comment(text)[0]
        program, _, rest = text.partition(" ")
        is_version = rest.lstrip("v")[:1].isdigit()
        if (
            rest
            and not is_version
            and program not in ENGLISH
            and not text.endswith((".", ":"))
            and _is_command(text)
        ):
            yield from _parse(text, line, line, block, None)


def _logical_lines(block: Block) -> Iterator[tuple[int, int, str]]:
    """Continued lines are joined, and here-documents are left out."""
    parts: list[str] = []
    terminator = None
    for number, written in block.numbered_lines():
        written = written.strip()
        if terminator:
            terminator = None if written == terminator else terminator
            continue
        parts.append(written.removesuffix("\\").strip())
        if written.endswith(("\\", "&&")) and not written.startswith("#"):
            continue
        yield number - len(parts) + 1, number, " ".join(parts)
        parts = []
        if "<<" in written and (opening := _HERE_DOCUMENT.search(written)):
            terminator = opening[1]


def _parse(
    text: str,
    line: int,
    end_line: int,
    block: Block,
    span: Span | None,
    comment: str = "",
    entered: tuple[str, ...] = (),
    pinned: bool = False,
) -> list[Mention]:
    if len(text) > _MAX_LENGTH:
        return []
    found = []
    for command in _commands(_ANGLED.sub(PLACEHOLDER, text) if "<" in text else text):
        found.append(Mention(command, line, end_line, text, block, span, comment, entered, pinned))
        if destination := _destination(command):
            entered, pinned = (*entered, destination), True
    return found


def _commands(text: str) -> Iterator[shell.Command]:
    for command in shell.commands(text):
        if command.words:
            yield command
        if command.words[:2] in (("bash", "-c"), ("sh", "-c")):
            yield from (inner for inner in shell.commands("".join(command.words[2:3])) if inner.words)


def _destination(command: shell.Command) -> str | None:
    if command.words[:1] not in (("cd",), ("pushd",)):
        return None
    return command.words[1] if len(command.words) > 1 else "~"


def _is_command(text: str) -> bool:
    start = _FIRST_WORD.match(text[:_MAX_LENGTH])
    if not start:
        return False
    program, has_arguments = start[1], bool(start[2])
    if program in PROGRAMS:
        is_prose = not CONNECTIVES.isdisjoint(text.split(" ", 2)[1:2])
        return not is_prose if has_arguments else program in STANDALONE
    name = program.rpartition("/")[2]
    if program.endswith(_SCRIPT_SUFFIXES):
        return has_arguments or "/" in program
    # With no extension, what lies directly in scripts/ is a program far more often than a folder.
    if program == f"scripts/{name}" and name and "." not in name:
        return True
    return program.startswith(_SCRIPT_PREFIXES) and bool(name) and (has_arguments or "." not in name)


def _with_slashes(text: str) -> str:
    """A batch file that is run by a relative path, as a POSIX shell would have it."""
    if "\\" not in text or not (script := re.match(r"[\w.-]+\\[\w.\\-]+\.(?:bat|cmd)(?!\S)", text)):
        return text
    return "./" + script[0].replace("\\", "/").removeprefix("./") + text[script.end() :]


def _without_prompt(text: str) -> str:
    return text[2:].lstrip() if text.startswith(_PROMPTS) else text


def _split_comment(text: str) -> tuple[str, str]:
    for found in _COMMENT.finditer(text, 0, _MAX_LENGTH):
        before = text[: found.start()]
        if before.count('"') % 2 == 0 and before.count("'") % 2 == 0:
            return before.rstrip(), text[found.end() :].strip()
    return text, ""

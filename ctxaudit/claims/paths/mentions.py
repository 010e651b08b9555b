"""Every path that a document names, in prose, drawn trees and commands, and what the text says of each."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import Literal

from ctxaudit.base.memo import fact
from ctxaudit.claims.paths.viewpoint import Viewpoint
from ctxaudit.documents import Block, Document
from ctxaudit.documents.drawings import Branch, folder_tree
from ctxaudit.prose.commands import Mention, clause_of, mentions_in
from ctxaudit.prose.paths import Form, PathMention, parts_of, paths_in
from ctxaudit.prose.placeholders import has_slot
from ctxaudit.prose.reading import Clause, clause_at
from ctxaudit.prose.status import Status, presented_as
from ctxaudit.repo.file_names import CODE_ROOTS, is_file_name
from ctxaudit.repo.paths import is_within, join, parent
from ctxaudit.toolchain.layout import lookup
from ctxaudit.toolchain.tasks.following import first_absent
from ctxaudit.toolchain.tasks.launchers import launched
from ctxaudit.toolchain.tasks.model import Call

# These only read what they are given. Any other program may be about to make it.
_READERS = re.compile(
    r"cd|pytest|mypy|pyright|black|flake8|pylint|eslint|prettier|jest|vitest|rspec|phpunit"
    r"|ruff (?:check|format)|go (?:test|vet)|dotnet (?:test|build)"
)
_WRITERS = ("mkdir", "touch", "mv", "rm", "ln", "tee", "git", "echo")
_OUTPUT_OPTIONS = ("-o", "--out", "--output", "--out-dir", "--outdir")
_MADE = (
    r"(?:mkdir(?: -p)?|touch|tee|[ \d]>>?|-o|--out[\w-]{0,12}|(?:cp|mv|clone) \S{1,250}"
    r"|^(?:#|//)(?= \S+$))[ =][\"']?(?:\./)?([\w./-]+)"
)
_ELEMENT_TEXT = r">([\w./-]{3,250})</"
_SWITCHES = ("-v", "-vv", "-q", "-x", "-s", "-race", "--check", "--fix", "--write")


def all_mentions(view: Viewpoint, in_code: bool) -> Iterator[PathMention]:
    """In reading order. A script that is run is left to the check of commands."""
    for block in view.document.blocks:
        if in_code and block.end_line > block.line and (entries := _tree_entries(view, block)):
            yield from entries
            continue
        if block.kind == "html":
            yield from _element_texts(block) if in_code else ()
            continue
        named = paths_in(view.document, block)
        if block.kind != "code" and not block.spans and not named:
            continue
        commands = mentions_in(view.document, block) if in_code or "./" in block.text else ()
        if commands:
            named = [
                *_not_run(view.document, named, commands),
                *(one for command in commands if in_code for one in _arguments(view, command)),
            ]
        for mention in named:
            if mention.is_closed or _may_be_a_path(view, mention):
                yield mention


def _element_texts(block: Block) -> Iterator[PathMention]:
    """As in `<entry>src/main.ts</entry>`. Like an argument, it counts only if git once held it."""
    for found in re.finditer(_ELEMENT_TEXT, block.text) if "<!--" not in block.text else ():
        if "/" in found[1] and (parts := parts_of(found[1])):
            yield PathMention(found[1], *parts, "argument", block, found.span(1))


def _not_run(
    document: Document, named: Sequence[PathMention], commands: Sequence[Mention]
) -> list[PathMention]:
    scripts = (command for command in commands if command.span and command.span.text.startswith("./"))
    run = {each.span.start for each in scripts if each.span and clause_of(document, each).force != "ban"}
    return [mention for mention in named if mention.span[0] not in run]


def status_of(document: Document, mention: PathMention) -> Status | Literal["example"]:
    return presented_as(*place_of(document, mention))


def place_of(document: Document, mention: PathMention) -> tuple[Clause, tuple[int, int] | None]:
    """Its clause, and where it stands in that clause's source. A line of code is one token there."""
    clause = clause_at(document, mention.block, mention.span[0])
    return clause, None if mention.block.kind == "code" else mention.span


def is_made_by_a_command(document: Document, path: str) -> bool:
    """Whether a command in the document writes the path or something in it, or a sample is headed with it."""
    made = (each for line in document.lines if path in line for each in _made_in(document, line))
    return any(is_within(each, path) or each.endswith(f"/{path}") for each in made)


@fact
def _made_in(document: Document, line: str) -> frozenset[str]:
    return frozenset(re.findall(_MADE, line))


def _may_be_a_path(view: Viewpoint, mention: PathMention) -> bool:
    """Most words with a slash and no ending are routes, packages or "either/or", and are spared all work."""
    if mention.form == "link" or mention.start == "@/":
        return True
    first = mention.path.partition("/")[0]
    return mention.start != "/" and (first in view.repo.folders_by_name or first in CODE_ROOTS)


def _arguments(view: Viewpoint, command: Mention) -> Iterator[PathMention]:
    if not any("/" in word or is_file_name(word) for word in command.command.words[1:]):
        return
    call = launched(Call(command.command.words, ""))
    words = (call.program, *call.words[1:])
    if call.program == "cp":
        words = (words[0], *words[1:-1])
    elif call.program in _WRITERS or first_absent(view.repo, call):
        return
    is_read = _READERS.fullmatch(words[0]) or _READERS.fullmatch(" ".join(words[:2]))
    span = (
        (command.span.start, command.span.end)
        if command.span
        else _at(view.document, command.block, command.line)
    )
    for last, word in pairwise(words):
        if word.startswith("--") and "=" in word:
            last, _, word = word.partition("=")
        is_value = last.startswith("-") and "=" not in last and last not in _SWITCHES
        written = word.partition("::")[0]
        if last not in _OUTPUT_OPTIONS and (parts := parts_of(written)):
            parts = parts._replace(is_folder=parts.is_folder or words[0] == "cd")
            form: Form = "input" if is_read and not is_value else "argument"
            yield PathMention(written, *parts, form, command.block, span, "/".join(command.entered))


def _tree_entries(view: Viewpoint, block: Block) -> list[PathMention]:
    """Each with the folders above it in the drawing. A tree that is mostly unreal is a plan, and has none."""
    if not (branches := [branch for branch in folder_tree(block) if branch.name]):
        return []
    above: list[tuple[int, str]] = []
    entries = []
    for branch in branches:
        while above and above[-1][0] >= branch.depth:
            above.pop()
        path = join(above[-1][1] if above else "", branch.name.strip("/`") or ".")
        if branch is branches[0] and _is_the_clone(view, branches):
            path = ""
        above.append((branch.depth, path))
        parts = parts_of(path + "/" * branch.name.endswith("/"))
        if parts and parts.path == path and not has_slot(path):
            entries.append(
                PathMention(branch.name, *parts, "tree", block, _at(view.document, block, branch.line))
            )
    absent = {entry.path for entry in entries if not lookup.ending_with(view.repo, entry.path)}
    topmost = sum(parent(path) not in absent for path in absent)
    return entries if len(entries) - len(absent) >= 2 * topmost else []


def _is_the_clone(view: Viewpoint, branches: Sequence[Branch]) -> bool:
    """Whether the top line holds all the others, and is only the name of the repository's own folder."""
    top, *rest = branches
    if "/" in top.name.strip("/") or any(branch.depth <= top.depth for branch in rest):
        return False
    depth = min((branch.depth for branch in rest), default=0)
    names = [branch.name.strip("/") for branch in rest if branch.depth == depth]
    return not any(lookup.ending_with(view.repo, join(top.name.strip("/"), name)) for name in names)


def _at(document: Document, block: Block, line: int) -> tuple[int, int]:
    """The span of one of the block's lines."""
    starts = _line_starts(document, block)
    index = min(line - block.line - block.fenced, len(starts) - 2)
    return starts[index], starts[index + 1] - 1


@fact
def _line_starts(document: Document, block: Block) -> list[int]:
    return list(accumulate((len(line) + 1 for line in block.text.split("\n")), initial=0))

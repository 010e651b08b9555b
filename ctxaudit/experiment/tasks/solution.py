"""What a task's reference adds, and whether a context or a prompt gives that away."""

import posixpath
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cached_property

from ctxaudit.base.lists import words
from ctxaudit.base.memo import fact
from ctxaudit.base.messages import listed, shortened
from ctxaudit.documents import Document
from ctxaudit.experiment.objects import Store
from ctxaudit.repo.git import GitError, decode
from ctxaudit.repo.paths import basename, lineage, parent

PLAIN_PROMPT = "Some of the tests fail. Change the code so that they pass."
_CODE = words("""
    .py .pyi .js .jsx .mjs .cjs .ts .tsx .mts .vue .svelte .go .rs .rb .java .kt .scala .swift .cs .php
    .c .h .cc .cpp .hpp .ex .exs .dart .lua .sh
""")
_NAME = re.compile(r"--[a-z][\w-]{2,}|[A-Za-z_]\w{2,}", re.ASCII)
_CALLED = re.compile(r"\b([A-Za-z_]\w{2,})\((?!s\))", re.ASCII)
_NO_ENGLISH = re.compile(r"_|^--|[a-z][A-Z]")
_PULL_REQUEST = re.compile(r"(?: \(#\d+\))+$")
_NO_TASK = re.compile(
    r"\btest(?:s|ing)?\b|^(?:chore|ci|build|docs|style|bump|release|revert|wip)\b|^\W*$", re.I
)
"""Such a subject would send the agent to the tests, which it must leave, or to some other chore."""
_PASSAGE = 30
"""Bytes of letters and digits, or about seven words. Fewer, as in a heading, say nothing of a solution."""


def is_code(path: str) -> bool:
    return posixpath.splitext(path)[1] in _CODE


class Solution:
    def __init__(
        self, store: Store, start: str, end: str, context: Collection[str], is_test: Callable[[str], bool]
    ) -> None:
        """`start` and `end` are whole trees, and `context` the paths of their own context files."""
        self._store, self._start, self._end = store, start, end
        self._context, self._is_test = context, is_test

    def prompt_from(self, subject: str) -> str:
        """A commit's subject says what is wanted, and its body how it was done. So the body stays out."""
        tested = self._names_added(self._is_test)
        tells_how = self._new(_names_in(Document("", subject)) - tested)
        return (
            PLAIN_PROMPT if tells_how or _NO_TASK.search(subject) else _PULL_REQUEST.sub("", subject.strip())
        )

    def given_away(self, context: Iterable[Document]) -> str:
        """How these files tell of the solution. Empty when they do not."""
        written, replaced = (
            {passage for path in self._context for passage, _ in _passages(side.get(path, ()))}
            for side in self._diff
        )
        notes = written - replaced
        sources = list(context)
        new = self._new({name for parsed in sources for name in _names_in(parsed)})
        for parsed in sources:
            files = (
                name for name in self._new_files if re.search(rf"(?<![\w-]){re.escape(name)}", parsed.text)
            )
            if names := sorted(new.intersection(_names_in(parsed)).union(files)):
                some = listed((f"`{name}`" for name in names), most=2)
                return f"{parsed.path} names {some}, which the solution adds"
            if notes and (line := next((n for text, n in _passages(parsed.lines) if text in notes), None)):
                quoted = shortened(parsed.lines[line - 1].strip(), 60)
                return f"{parsed.path}:{line} was written with the solution: {quoted}"
        return ""

    def _new(self, names: set[str]) -> set[str]:
        """Those that the solution's code has, and that nothing had before it."""
        if not (names := names & self._names_added(self._is_source)):
            return set()
        others = (f":(exclude,literal){path}" for path in self._context)
        search = ("grep", "-hoIFw", "-f", "-", self._start, "--", *others)
        try:
            return names.difference(self._store.text(*search, stdin="\n".join(names).encode()).split())
        except GitError:
            # It has found none.
            return names

    def _is_source(self, path: str) -> bool:
        return is_code(path) and not self._is_test(path) and path not in self._context

    def _names_added(self, wanted: Callable[[str], bool]) -> set[str]:
        lines = (line for path, added in self._added.items() if wanted(path) for line in added)
        return set(_NAME.findall("\n".join(lines)))

    @cached_property
    def _new_files(self) -> set[str]:
        """Each by its name, or else by its path or its new folder, as for one more index.ts."""

        def names(paths: Collection[str]) -> set[str]:
            folders = {f"{folder}/" for path in paths for folder in lineage(parent(path))[1:]}
            return {*paths, *map(basename, paths), *folders}

        return names(list(filter(self._is_source, self._added))) - names(self._store.files(self._start))

    @property
    def _added(self) -> dict[str, list[str]]:
        return self._diff[0]

    @cached_property
    def _diff(self) -> tuple[dict[str, list[str]], dict[str, list[str]]]:
        """The lines that it adds to each file, and those that it takes away."""
        marks = ("--output-indicator-new=>", "--output-indicator-old=<")
        words = ("diff", "--unified=0", "--no-prefix", "--find-renames", *marks, self._start, self._end)
        sides: dict[str, dict[str, list[str]]] = {">": {}, "<": {}}
        paths = {}
        for line in decode(self._store.git("-c", "core.quotePath=false", *words)).split("\n"):
            if line.startswith(("+++ ", "--- ")):
                paths[">" if line[0] == "+" else "<"] = line[4:].strip('"\t')
            elif (mark := line[:1]) in sides:
                sides[mark].setdefault(paths[mark], []).append(line[1:])
        return sides[">"], sides["<"]


def _passages(lines: Iterable[str]) -> Iterator[tuple[bytes, int]]:
    """Every run of text, with the line that it starts on. Wrapping, markup and case make no difference."""
    bare = ["".join(filter(str.isalnum, line)).lower().encode() for line in lines]
    numbers = [number for number, line in enumerate(bare, 1) for _ in line]
    text = b"".join(bare)
    return ((text[start : start + _PASSAGE], numbers[start]) for start in range(len(text) - _PASSAGE + 1))


@fact
def _names_in(parsed: Document) -> set[str]:
    """A plain word counts only where it is set as code, or is called."""
    # A code block is left out: its comments and drawings are full of ordinary words.
    as_code = _NAME.findall("\n".join(span.text for block in parsed.blocks for span in block.spans))
    return {*as_code, *_CALLED.findall(parsed.text), *filter(_NO_ENGLISH.search, _NAME.findall(parsed.text))}

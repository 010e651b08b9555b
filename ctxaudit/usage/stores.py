"""Finds one repository's transcripts. Of any other, at most the opening rows are read."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from ctxaudit.agents.registry import AGENTS
from ctxaudit.agents.transcripts import Format, Opening
from ctxaudit.base.errors import CtxauditError
from ctxaudit.usage.checkouts import Checkouts
from ctxaudit.usage.rows import rows_in

_OPENING_ROWS = 200
_SUFFIX, _COMPRESSED = ".jsonl", (".jsonl.zst", ".jsonl.gz")


class Transcript(NamedTuple):
    path: str
    size: int
    agent: str
    opening: Opening


def formats() -> dict[str, Format]:
    """By agent."""
    return {name: part.FORMAT for name, agent in AGENTS.items() if (part := agent.part("transcripts"))}


def usual_stores() -> list[Path]:
    homes = (
        (Path(os.environ.get(it.variable) or f"~/{it.home}").expanduser(), it) for it in formats().values()
    )
    return [home / store for home, form in homes for store in form.stores]


def stores_in(folder: Path) -> list[Path]:
    """It may be a home folder, an agent's own folder, or any folder of transcripts."""
    if not folder.is_dir():
        raise CtxauditError(f"--from {folder} is not a folder")
    forms = formats().values()
    in_a_home = [folder / form.home / store for form in forms for store in form.stores]
    in_its_own = [folder / store for form in forms for store in form.stores]
    return [*filter(Path.is_dir, in_a_home)] or [*filter(Path.is_dir, in_its_own)] or [folder]


@dataclass
class Search:
    checkouts: Checkouts
    since: float
    sessions: dict[tuple[str, str], dict[str, Transcript]] = field(default_factory=dict)
    """Each session's transcripts, by thread."""
    unreadable: int = 0
    """Files of the period that may be this repository's, and that no reader could open."""
    _paths: list[str] = field(default_factory=list)
    _formats: Mapping[str, Format] = field(default_factory=formats)

    def through(self, stores: Sequence[Path]) -> None:
        for store in dict.fromkeys(store.resolve() for store in stores if store.is_dir()):
            for entry in self._files_in(str(store)):
                self._paths.append(entry.path)
                try:
                    if entry.stat().st_mtime >= self.since:
                        self._add(self._identified(entry.path))
                except OSError:
                    self.unreadable += 1

    def origins(self, transcript: Transcript) -> list[Transcript]:
        """The transcripts that it was forked from, however old. The first comes first."""
        found = [transcript]
        while thread := found[0].opening.forked_from:
            path = next((it for it in self._paths if it.endswith(thread + _SUFFIX)), None)
            origin = self._identified(path) if path else None
            if not origin or origin in found:
                break
            found.insert(0, origin)
        return found[:-1]

    def _files_in(self, folder: str) -> Iterator[os.DirEntry[str]]:
        try:
            entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
        except OSError:
            self.unreadable += 1
            return
        for entry in entries:
            if not entry.is_dir(follow_symlinks=False):
                if entry.name.endswith((_SUFFIX, *_COMPRESSED)) and entry.is_file():
                    yield entry
            elif not any(it.is_elsewhere(entry.name, self.checkouts.roots) for it in self._formats.values()):
                yield from self._files_in(entry.path)

    def _identified(self, path: str) -> Transcript | None:
        idle = frozenset().union(*(form.idle_rows for form in self._formats.values()))
        is_blank = True
        with open(path, "rb") as file:
            for row in islice(rows_in(file, idle), _OPENING_ROWS):
                is_blank = False
                for agent, form in self._formats.items():
                    if row and (opening := form.opening(row)):
                        return Transcript(path, os.path.getsize(path), agent, opening)
        self.unreadable += not is_blank
        return None

    def _add(self, transcript: Transcript | None) -> None:
        if transcript and self.checkouts.are_home_to(transcript.opening.folder):
            threads = self.sessions.setdefault((transcript.agent, transcript.opening.session), {})
            # Of two copies, the longer is the later.
            known = threads.setdefault(transcript.opening.thread, transcript)
            threads[transcript.opening.thread] = max(known, transcript, key=lambda it: it.size)

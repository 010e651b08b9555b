"""Workspaces as their setup left them, kept from one command to the next."""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from ctxaudit.experiment.folders import setups_home
from ctxaudit.experiment.sandbox.scratch import remove

KEPT_DAYS = 14
_DAY = 24 * 3600
_UNFINISHED = "unfinished-"


class Setups:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @classmethod
    def of_project(cls, name: str, otherwise: Path) -> "Setups":
        """Clears out what any project has long left unused. `otherwise` serves when there is no cache."""
        home = setups_home()
        try:
            home.mkdir(mode=0o700, parents=True, exist_ok=True)
            (home / name).mkdir(exist_ok=True)
        except OSError:
            return cls(otherwise)
        for entry in home.glob("*/*"):
            with suppress(OSError):
                days = 1 if entry.name.startswith(_UNFINISHED) else KEPT_DAYS
                if entry.stat().st_mtime < time.time() - days * _DAY:
                    remove(entry)
        return cls(home / name)

    @property
    def downloads(self) -> Path:
        (folder := self.folder / "downloads").mkdir(parents=True, exist_ok=True)
        os.utime(folder)
        return folder

    def built(self, key: str, build: Callable[[Path], object]) -> Path:
        """A folder has its name only once it is whole."""
        folder, draft = self.folder / key, self.folder / f"{_UNFINISHED}{uuid4().hex}"
        if not folder.is_dir():
            try:
                build(draft)
                # Another command may have got there first.
                with suppress(OSError):
                    draft.rename(folder)
            finally:
                remove(draft)
        os.utime(folder)
        return folder

    def forget(self, key: str) -> None:
        remove(self.folder / key)

"""Writing to the folder of a run under way, so that a kill loses little."""

import fcntl
import json
import re
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from ctxaudit.base.errors import CtxauditError
from ctxaudit.experiment.folders import MANIFEST, RESULT, SPENDING
from ctxaudit.experiment.job import Attempt, Slot
from ctxaudit.experiment.records import Manifest, Trial
from ctxaudit.experiment.results import spending
from ctxaudit.experiment.schema import Model
from ctxaudit.repo.writing import write_atomically


class Journal:
    def __init__(self, folder: Path, manifest: Manifest, spending_file: IO[bytes]) -> None:
        self.spent = spending(folder)
        self._folder, self._file = folder, spending_file
        self._arms = {arm.name: number for number, arm in enumerate(manifest.arms)}
        self._lock = threading.Lock()

    def spend(self, cost: float) -> None:
        with self._lock:
            self.spent += cost
            # An attempt that is being stopped may report after the run has closed the file.
            with suppress(ValueError):
                self._file.write(b"%d\n" % round(cost * 1e6))

    def save(self, slot: Slot, attempt: Attempt, earlier_errors: Sequence[str]) -> None:
        """The result goes last: a trial that has one has all its files."""
        arm = re.sub(r"[^A-Za-z0-9]+", "-", slot.arm).strip("-")[:50]
        folder = self._folder / "trials" / f"{slot.task}_{self._arms[slot.arm]}-{arm}_{slot.repeat}"
        for name, content in attempt.files.items():
            write_atomically(folder / name, content)
        trial: Trial = attempt.trial.model_copy(update={"errors": (*earlier_errors, *attempt.trial.errors)})
        _write(folder / RESULT, trial)


@contextmanager
def open_journal(folder: Path, manifest: Manifest) -> Iterator[Journal]:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if any(path.is_symlink() for path in folder.rglob("*")):
            raise CtxauditError(f"{folder} holds a link, so no result is written there")
        file = (folder / SPENDING).open("ab", buffering=0)
    except OSError as error:
        raise CtxauditError(
            f"{folder} cannot be written ({error.strerror}). Choose another with --results."
        ) from error
    with file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise CtxauditError(f"another ctxaudit is working on this run ({folder})") from None
        _write(folder / MANIFEST, manifest)
        yield Journal(folder, manifest, file)


def _write(path: Path, record: Model) -> None:
    write_atomically(path, json.dumps(record.model_dump(), indent=2).encode() + b"\n")

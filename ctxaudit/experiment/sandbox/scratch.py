"""Temporary folders that go away whatever a program left in them."""

import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def remove(folder: Path) -> None:
    """Programs leave read-only folders behind. Neither command follows a link."""
    if subprocess.run(["rm", "-rf", folder], capture_output=True).returncode:
        subprocess.run(["chmod", "-R", "u+rwx", folder], capture_output=True)
        subprocess.run(["rm", "-rf", folder], capture_output=True)


@contextmanager
def scratch_folder() -> Iterator[Path]:
    folder = Path(tempfile.mkdtemp(prefix="ctxaudit-ab-")).resolve()
    try:
        yield folder
    finally:
        remove(folder)

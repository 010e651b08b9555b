"""Where runs and setups are kept. `prune` asks this at every start, so it imports nothing heavy."""

import hashlib
import os
from collections.abc import Iterator
from pathlib import Path

from ctxaudit.experiment.harness import SHARED_RUNS

MANIFEST, RESULT, SPENDING = "run.json", "result.json", "spending.txt"


def run_folders(root: Path) -> list[Path]:
    homes = private_runs(root), root.resolve() / SHARED_RUNS
    return sorted((folder for home in homes for folder in runs_in(home)), key=lambda folder: folder.name)


def runs_in(home: Path) -> list[Path]:
    return [path.parent for path in plain_files(home, f"*/{MANIFEST}")]


def runs_at(place: Path) -> list[Path]:
    """The run that this folder is, or those that it holds."""
    place = place.resolve()
    return [place] if (place / MANIFEST).is_file() else runs_in(place)


def private_runs(root: Path) -> Path:
    """Outside the checkout, so that an experiment changes nothing in it."""
    return _own_folder("XDG_STATE_HOME", "~/.local/state") / "runs" / project_name(root)


def setups_home() -> Path:
    return _own_folder("XDG_CACHE_HOME", "~/.cache") / "setups"


def project_name(root: Path) -> str:
    root = root.resolve()
    return f"{root.name}-{short_hash(str(root))}"


def short_hash(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()[:12]


def plain_files(folder: Path, pattern: str) -> Iterator[Path]:
    """Results may come with a stranger's repository, so none is read through a link. `folder` has none."""
    return (path for path in sorted(folder.glob(pattern)) if path.is_file() and path.resolve() == path)


def _own_folder(variable: str, usual: str) -> Path:
    return Path(os.environ.get(variable) or os.path.expanduser(usual)).resolve() / "ctxaudit"

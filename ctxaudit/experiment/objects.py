"""A private git repository that holds every version of the files. Nothing in it came from a user's config."""

import os
import re
import subprocess
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from ctxaudit.repo.git import SUBMODULE_MODE, GitError, TreeEntry, decode
from ctxaudit.repo.patches import git_quoted
from ctxaudit.repo.revision import Revision

ANONYMOUS = {
    f"GIT_{role}_{field}": value
    for role in ("AUTHOR", "COMMITTER")
    for field, value in (
        ("NAME", "developer"),
        ("EMAIL", "developer@localhost"),
        ("DATE", "2020-01-01T00:00:00Z"),
    )
}
_NO_CONFIG = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", "XDG_CONFIG_HOME": os.devnull}
# No reflog tells of earlier commits, and a copy that keeps sizes and times is not hashed all over again.
_WORKSPACE_CONFIG = "[core]\nlogAllRefUpdates = false\ncheckStat = minimal\ntrustctime = false\n"
_ABSENT = re.compile(r"unable to read|invalid object")
_PARTIAL_CLONE = "\nThis clone lacks that file. If it was made with --filter, use a full clone."


Files = Mapping[str, TreeEntry]


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @classmethod
    def clone(cls, checkout: Path, folder: Path) -> Self:
        """It borrows the checkout's objects, so a long or partial history costs nothing."""
        # The user's own configuration is read for this one step, since `safe.directory` may be in it.
        words = ("clone", "--quiet", "--mirror", "--shared", "--template=", "--", str(checkout), str(folder))
        _git(folder.parent, words, {"GIT_NO_LAZY_FETCH": "1"})
        return cls(folder)

    @classmethod
    def create(cls, folder: Path, object_format: str = "sha1") -> Self:
        """A bare repository, unless the folder is named .git."""
        place = (str(folder.parent),) if folder.name == ".git" else ("--bare", str(folder))
        options = ("--quiet", "--template=", "--initial-branch=main", f"--object-format={object_format}")
        _git(folder.parent, ("init", *options, *place), _NO_CONFIG)
        return cls(folder)

    @property
    def object_format(self) -> str:
        return self.text("rev-parse", "--show-object-format")

    def git(self, *words: str, stdin: bytes = b"", **variables: str) -> bytes:
        return _git(
            self.folder, words, {"GIT_DIR": str(self.folder), **_NO_CONFIG, **ANONYMOUS, **variables}, stdin
        )

    def text(self, *words: str, stdin: bytes = b"", **variables: str) -> str:
        return decode(self.git(*words, stdin=stdin, **variables)).strip()

    def files(self, tree: str) -> dict[str, TreeEntry]:
        records = (
            line.split("\t", 1) for line in decode(self.git("ls-tree", "-r", "-z", tree)).split("\0")[:-1]
        )
        return {path: TreeEntry(*details.split(" ")[::2]) for details, path in records}

    def blob(self, content: bytes) -> str:
        return self.text("hash-object", "-w", "--stdin", stdin=content)

    def blobs(self, paths: Iterable[Path]) -> list[str]:
        names = "".join(f"{git_quoted(decode(os.fsencode(path)))}\n" for path in paths).encode()
        return self.text("hash-object", "-w", "--no-filters", "--stdin-paths", stdin=names).split()

    def tree(self, files: Files) -> str:
        with self._index(files) as index:
            return self.text("write-tree", GIT_INDEX_FILE=index)

    def view(self, files: Files) -> Revision:
        return Revision(self.folder, self.text("commit-tree", "-m", "view", self.tree(files)))

    def patched(self, files: Files, patch: bytes) -> dict[str, TreeEntry]:
        with self._index(files) as index:
            self.git("apply", "--cached", "--whitespace=nowarn", stdin=patch, GIT_INDEX_FILE=index)
            return self.files(self.text("write-tree", GIT_INDEX_FILE=index))

    def write_out(self, files: Files, folder: Path) -> None:
        """Git replaces whatever is in the way, and writes through no link."""
        if files:
            with self._index(files) as index:
                self.git(
                    "checkout-index", "--all", "--force", GIT_INDEX_FILE=index, GIT_WORK_TREE=str(folder)
                )

    def check_out(self, files: Files, folder: Path) -> None:
        """Make the folder a repository that knows these files and nothing else, staged for a first commit."""
        new = Store.create(folder / ".git", self.object_format)
        blobs = "".join(f"{entry.id}\n" for entry in files.values() if entry.mode != SUBMODULE_MODE)
        self.git(
            "pack-objects",
            "--quiet",
            "--window=0",
            str(new.folder / "objects/pack/pack"),
            stdin=blobs.encode(),
        )
        with (new.folder / "config").open("a") as config:
            config.write(_WORKSPACE_CONFIG)
        new.git("update-index", "-z", "--index-info", stdin=_index_lines(files), GIT_WORK_TREE=str(folder))
        new.git("checkout-index", "--all", "--index", GIT_WORK_TREE=str(folder))

    def pack(self, trees: Iterable[str]) -> bytes:
        return self.git(
            "pack-objects", "--quiet", "--revs", "--stdout", stdin="\n".join([*trees, ""]).encode()
        )

    def unpack(self, pack: bytes) -> None:
        self.git("index-pack", "--stdin", stdin=pack)

    @contextmanager
    def _index(self, files: Files) -> Iterator[str]:
        with tempfile.TemporaryDirectory(dir=self.folder) as folder:
            index = os.path.join(folder, "index")
            self.git("update-index", "-z", "--index-info", stdin=_index_lines(files), GIT_INDEX_FILE=index)
            yield index


def _git(folder: Path, words: tuple[str, ...], variables: Mapping[str, str], stdin: bytes = b"") -> bytes:
    kept = {
        name: value for name, value in os.environ.items() if not name.startswith("GIT_") or name in _NO_CONFIG
    }
    try:
        # In a session of its own, so that Ctrl-C reaches us and does not pass for a failure of git.
        run = subprocess.run(
            ["git", *words],
            cwd=variables.get("GIT_WORK_TREE", folder),
            env={**kept, **variables},
            input=stdin,
            capture_output=True,
            start_new_session=True,
        )
    except OSError as error:
        raise GitError(f"git could not be run: {error}") from error
    if run.returncode:
        said = decode(run.stderr).strip()
        raise GitError(f"git {words[0]}: {said}{_PARTIAL_CLONE if _ABSENT.search(said) else ''}")
    return run.stdout


def _index_lines(files: Files) -> bytes:
    lines = "".join(f"{entry.mode} {entry.id}\t{path}\0" for path, entry in files.items())
    return lines.encode("utf-8", "surrogateescape")

"""Changes to a repository's files: as a patch, or written in place. `Changes` maps paths to new content."""

import os
import stat
import tempfile
from collections.abc import Iterator, Mapping
from difflib import unified_diff
from io import BytesIO
from pathlib import Path

from ctxaudit.base.errors import CtxauditError
from ctxaudit.repo import Repo
from ctxaudit.repo.git import GitError, git
from ctxaudit.repo.paths import basename, escapes, join, parent

Changes = Mapping[str, bytes]


def patch(repo: Repo, changes: Changes) -> bytes:
    """A patch that `git apply` takes at the root. A new file that starts with `#!` is executable."""
    return b"".join(
        line.encode("utf-8", "surrogateescape")
        for path, content in sorted(changes.items())
        for line in _file_patch(repo, destination(repo, path), content)
    )


def write(repo: Repo, changes: Changes) -> None:
    """Replace each file atomically, behind its links and with its mode. The view is stale afterwards."""
    places = {repo.root / destination(repo, path): content for path, content in changes.items()}
    for place, content in places.items():
        write_atomically(place, content)


def write_atomically(place: Path, content: bytes) -> None:
    """A reader, or a crash, sees the old file or the new one and never a part."""
    try:
        place.parent.mkdir(parents=True, exist_ok=True)
        # A folder of its own lets the draft be created with the user's usual permissions.
        with tempfile.TemporaryDirectory(dir=place.parent, prefix=".ctxaudit-") as drafts:
            draft = Path(drafts, "draft")
            with draft.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            if place.is_file():
                draft.chmod(stat.S_IMODE(place.stat().st_mode))
            elif content.startswith(b"#!"):
                draft.chmod(draft.stat().st_mode | 0o111)
            draft.replace(place)
    except OSError as error:
        raise CtxauditError(f"{place} cannot be written ({error.strerror})") from error


def destination(repo: Repo, path: str) -> str:
    """Where a write to `path` lands. Refuses a place outside the root, inside .git, or behind a dead link."""
    if (real := repo.resolve(path)) is not None:
        return real
    if escapes(path) or basename(path).lower() == ".git" or repo.is_link(path):
        raise CtxauditError(f"{path} does not lead to a place in the repository, so it is not written")
    return join(destination(repo, parent(path)), basename(path))


def git_can_restore(repo: Repo, path: str) -> bool:
    """Whether the index holds the file as it is now, apart from line ends."""
    try:
        staged = git(repo.root, "cat-file", "blob", f":0:{destination(repo, path)}") if repo.is_git else None
    except GitError:
        return False
    return staged is not None and staged.splitlines() == repo.read_bytes(path).splitlines()


def _file_patch(repo: Repo, path: str, content: bytes) -> Iterator[str]:
    old = repo.read_bytes(path) if repo.exists(path) else None
    if old == content:
        return
    before, after = git_quoted(f"a/{path}"), git_quoted(f"b/{path}")
    yield f"diff --git {before} {after}\n"
    if old is None:
        yield f"new file mode {'100755' if content.startswith(b'#!') else '100644'}\n"
    for line in unified_diff(
        _lines(old or b""), _lines(content), "/dev/null" if old is None else before, after
    ):
        yield line if line.endswith("\n") else line + "\n\\ No newline at end of file\n"


def _lines(content: bytes) -> list[str]:
    """Split at "\\n" alone, as git does."""
    return [line.decode("utf-8", "surrogateescape") for line in BytesIO(content)]


def git_quoted(name: str) -> str:
    """Git's quoting for names with spaces, quotes or bytes beyond printable ASCII."""
    raw = name.encode("utf-8", "surrogateescape")
    escaped = "".join(
        chr(byte) if 32 <= byte < 127 and byte not in b'"\\' else f"\\{byte:03o}" for byte in raw
    )
    return name if escaped == name and " " not in name else f'"{escaped}"'

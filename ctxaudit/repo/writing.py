"""Writing files so that a failure, a crash or a reader never meets half of a change."""

import os
import stat
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from ctxaudit.base.errors import CtxauditError

_OPEN_STREAMS = (Path("/dev"), Path("/dev/fd"))


def write_atomically(place: Path, content: bytes) -> None:
    write_together({place: content})


def write_together(
    contents: Mapping[Path, bytes | None], last_check: Callable[[], None] | None = None
) -> None:
    """All of the files, or none. None deletes. `last_check` may raise once all is ready, to call it off."""
    with ExitStack() as undo:
        with ExitStack() as drafts:
            ready = {}
            for place, content in contents.items():
                with _blaming(place):
                    _require_replaceable(place)
                    _make_folder(place.parent, undo)
                    # A folder of its own lets the draft be created with the user's usual permissions.
                    folder = tempfile.TemporaryDirectory(dir=place.parent, prefix=".ctxaudit-")
                    ready[place] = Path(drafts.enter_context(folder))
                    if content is not None:
                        _draft(ready[place] / "new", place, content)
            if last_check:
                last_check()
            with ExitStack() as restore:
                for place, scratch in ready.items():
                    with _blaming(place):
                        _swap(place, scratch, restore, keeps_old=len(ready) > 1)
                restore.pop_all()
        undo.pop_all()


def write_output(place: Path, content: bytes) -> None:
    """To where the user sends a report, which may be a link, a pipe or a device."""
    if place.parent in _OPEN_STREAMS or (place.exists() and not place.is_file()):
        with _blaming(place), place.open("ab") as stream:
            stream.write(content)
    else:
        write_atomically(place.resolve(), content)


def _require_replaceable(place: Path) -> None:
    if place.exists() and not place.is_file():
        raise CtxauditError(f"{place} is not a regular file, so nothing was written")
    # Root may write anything, so the mode is asked too.
    if place.exists() and not (os.access(place, os.W_OK) and place.stat().st_mode & 0o222):
        raise CtxauditError(f"{place} is read-only, so nothing was written")


def _make_folder(folder: Path, undo: ExitStack) -> None:
    if not folder.is_dir():
        _make_folder(folder.parent, undo)
        folder.mkdir(exist_ok=True)
        undo.callback(_remove_if_empty, folder)
        _inherit_owner(folder, folder.parent)


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


def _draft(draft: Path, place: Path, content: bytes) -> None:
    with draft.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    if place.is_file():
        _give_owner(draft, place)
        draft.chmod(stat.S_IMODE(place.stat().st_mode))
    else:
        _inherit_owner(draft, place.parent)
        if content.startswith(b"#!"):
            draft.chmod(draft.stat().st_mode | 0o111)


def _give_owner(new: Path, model: Path) -> None:
    wanted, present = model.stat(), new.stat()
    if (wanted.st_uid, wanted.st_gid) != (present.st_uid, present.st_gid):
        try:
            os.chown(new, wanted.st_uid, wanted.st_gid)
        except PermissionError as error:
            raise CtxauditError(f"{model} would pass to another owner, so nothing was written") from error


def _inherit_owner(new: Path, folder: Path) -> None:
    """What root makes in a user's checkout, as in a container, is that user's."""
    if os.name == "posix" and os.geteuid() == 0:
        # Some mounts give every file one owner.
        with suppress(CtxauditError):
            _give_owner(new, folder)


def _swap(place: Path, scratch: Path, restore: ExitStack, keeps_old: bool) -> None:
    new, old, existed = scratch / "new", scratch / "old", place.is_file()
    if existed and keeps_old:
        _draft(old, place, place.read_bytes())
    if new.exists():
        new.replace(place)
    else:
        place.unlink()
    if existed:
        restore.callback(old.replace, place)
    else:
        restore.callback(place.unlink)


@contextmanager
def _blaming(place: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise CtxauditError(f"{place} cannot be written ({error.strerror}), so nothing was") from error

"""Repository paths: relative to the root, with forward slashes. The root itself is ""."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from posixpath import normpath, relpath


def parent(path: str) -> str:
    return path.rpartition("/")[0]


def basename(path: str) -> str:
    return path.rpartition("/")[2]


@lru_cache(maxsize=4096)
def join(folder: str, relative: str) -> str:
    """The normal form of `relative` seen from `folder`. It may lie outside: see `escapes`."""
    joined = normpath(f"{folder}/{relative}" if folder and relative[:1] != "/" else relative)
    return "" if joined == "." else joined


def escapes(path: str) -> bool:
    return path == ".." or path.startswith(("../", "/"))


def is_hidden(path: str) -> bool:
    """Whether it or a folder above it has a name that starts with a dot."""
    return "/." in f"/{path}"


def is_within(path: str, folder: str) -> bool:
    return not folder or path == folder or path.startswith(folder + "/")


def slice_within(paths: Sequence[str], folder: str) -> slice:
    """Where the paths beneath a folder lie among sorted paths."""
    if not folder:
        return slice(None)
    # "0" is the character after "/".
    return slice(bisect_left(paths, f"{folder}/"), bisect_left(paths, f"{folder}0"))


def relative_to(path: str, folder: str) -> str:
    """`path`, which lies within `folder`, as seen from there."""
    return path[len(folder) + 1 :] if folder else path


def route_to(path: str, folder: str) -> str:
    """Any `path` as a link in `folder` writes it, with `..` where needed."""
    return relpath(f"/{path}", f"/{folder}")


def lineage(folder: str) -> list[str]:
    """Every folder from the root down to this one."""
    return ["", *accumulate(folder.split("/"), "{}/{}".format)] if folder else [""]

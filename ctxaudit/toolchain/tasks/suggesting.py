"""The name that a stale command meant, where exactly one is close."""

from collections.abc import Sequence
from posixpath import relpath, splitext

from ctxaudit.repo import Repo
from ctxaudit.repo.paths import basename, is_within, parent
from ctxaudit.toolchain.tasks.model import Absent
from ctxaudit.toolchain.tasks.subjects import name_words

_SIMILARITY = 0.8


def suggestion_for(repo: Repo, absent: Absent) -> str | None:
    if absent.kind != "file":
        return _closest(absent.name, sorted(absent.others))
    file_name = basename(absent.path)
    if not absent.name.endswith(file_name):
        return None  # A module, which a path cannot replace.
    namesakes = repo.named(file_name)
    above = [path for path in namesakes if is_within(absent.path, parent(path))]
    if len(moved := above or namesakes) == 1:
        return relpath(moved[0], folder_of(absent) or ".")
    stem, suffix = splitext(file_name)
    siblings = [splitext(name) for name in repo.children(parent(absent.path))]
    close = _closest(stem, [other for other, other_suffix in siblings if other_suffix == suffix])
    return absent.name.removesuffix(file_name) + close + suffix if close else None


def folder_of(absent: Absent) -> str:
    """Where the command looks for its file, or "" if that is the root or cannot be told."""
    tail = f"/{absent.name.removeprefix('./')}"
    return absent.path.removesuffix(tail) if absent.path.endswith(tail) else ""


def _closest(name: str, others: Sequence[str]) -> str | None:
    close = [other for other in others if _is_respelled(name, other)] or _with_a_similar_ending(name, others)
    return close[0] if len(close) == 1 else None


def _is_respelled(name: str, other: str) -> bool:
    """The same words, in another order or with other separators."""
    words, other_words = name_words(name), name_words(other)
    return sorted(words) == sorted(other_words) or "".join(words) == "".join(other_words)


def _with_a_similar_ending(name: str, others: Sequence[str]) -> list[str]:
    """Only the last word is compared, or a long shared prefix would make any two names alike."""
    from difflib import get_close_matches

    *head, last = name_words(name) or [""]
    endings = {words[-1]: other for other in others if (words := name_words(other)) and words[:-1] == head}
    return [endings[word] for word in get_close_matches(last, endings, n=2, cutoff=_SIMILARITY)]

"""One file's change as a unified diff that `git apply` takes, and that shows no credential."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from io import BytesIO
from itertools import takewhile

from ctxaudit.base.credentials import mask
from ctxaudit.repo.git import EXECUTABLE_MODE, FILE_MODE

_CONTEXT_LINES = 3
_MASKED = "# A credential is masked below, so git cannot apply this part. Have ctxaudit write the change."
_CUT_SHORT = "# A line with a credential is left out below. Apply this with `git apply --unidiff-zero`."
_Operation = tuple[str, int, int, int, int]


def file_patch(path: str, old: bytes | None, new: bytes | None, old_mode: str) -> Iterator[str]:
    """None stands for no file. A new file that starts with `#!` is executable."""
    before, after = _Side(old), _Side(new)
    hunks = [_hunk(before, after, group) for group in _groups(before, after)]
    yield from dict.fromkeys(f"{caution}\n" for _, caution in hunks if caution)
    old_name, new_name = git_quoted(f"a/{path}"), git_quoted(f"b/{path}")
    yield f"diff --git {old_name} {new_name}\n"
    if old is None:
        yield f"new file mode {EXECUTABLE_MODE if new and new.startswith(b'#!') else FILE_MODE}\n"
    if new is None:
        yield f"deleted file mode {old_mode}\n"
    if hunks:
        yield f"--- {'/dev/null' if old is None else old_name}\n"
        yield f"+++ {'/dev/null' if new is None else new_name}\n"
    for lines, _ in hunks:
        for line in lines:
            yield line if line.endswith("\n") else line + "\n\\ No newline at end of file\n"


class _Side:
    def __init__(self, content: bytes | None) -> None:
        # Split at "\n" alone, as git does.
        self.lines = [line.decode("utf-8", "surrogateescape") for line in BytesIO(content or b"")]
        text = "".join(self.lines)
        self._wary = mask(text).split("\n")
        # A needless mask on a changed line would cost the user the patch.
        self.shown = [f"{line}\n" for line in mask(text, placeholders=False).split("\n")]
        self.shown[-1] = self.shown[-1][:-1]

    def is_harmless(self, index: int) -> bool:
        return self._wary[index] == self.lines[index].removesuffix("\n")


def _groups(before: _Side, after: _Side) -> Iterator[list[_Operation]]:
    """Hunks, split wherever the unchanged lines between two changes hold a credential."""
    matcher = SequenceMatcher(None, before.lines, after.lines)
    for group in matcher.get_grouped_opcodes(_CONTEXT_LINES):
        hunk: list[_Operation] = []
        for tag, start, end, new_start, new_end in group:
            if tag != "equal" or all(map(before.is_harmless, range(start, end))):
                hunk.append((tag, start, end, new_start, new_end))
                continue
            head = len(list(takewhile(before.is_harmless, range(start, end))))
            tail = len(list(takewhile(before.is_harmless, reversed(range(start, end)))))
            if hunk:
                yield [*hunk, (tag, start, start + head, new_start, new_start + head)]
            hunk = [(tag, end - tail, end, new_end - tail, new_end)]
        if any(operation[0] != "equal" for operation in hunk):
            yield hunk


def _hunk(before: _Side, after: _Side, group: list[_Operation]) -> tuple[list[str], str]:
    """Its lines, and what keeps a plain `git apply` from taking it."""
    (_, first, _, new_first, _), (last_tag, last_start, last, _, new_last) = group[0], group[-1]
    lines = [f"@@ -{_range(first, last)} +{_range(new_first, new_last)} @@\n"]
    for tag, start, end, new_start, new_end in group:
        lines += [(" " if tag == "equal" else "-") + line for line in before.shown[start:end]]
        if tag != "equal":
            lines += ["+" + line for line in after.shown[new_start:new_end]]
    for side, start, end in ((before, first, last), (after, new_first, new_last)):
        if side.shown[start:end] != side.lines[start:end]:
            return lines, _MASKED
    # Git takes a hunk with no context after it to belong at the end of the file.
    is_cut_short = last_tag == "equal" and last_start == last < len(before.lines)
    return lines, _CUT_SHORT if is_cut_short else ""


def _range(start: int, end: int) -> str:
    return f"{start + 1}" if end - start == 1 else f"{start + (end > start)},{end - start}"


def git_quoted(name: str) -> str:
    """Git's quoting for names with spaces, quotes or bytes beyond printable ASCII."""
    raw = name.encode("utf-8", "surrogateescape")
    escaped = "".join(
        chr(byte) if 32 <= byte < 127 and byte not in b'"\\' else f"\\{byte:03o}" for byte in raw
    )
    return name if escaped == name and " " not in name else f'"{escaped}"'

"""Findings' repairs made in their files, leaving every other byte as it is."""

import re
from collections.abc import Iterable

from ctxaudit.findings import Finding
from ctxaudit.repo import Repo, edits
from ctxaudit.repo.paths import basename
from ctxaudit.repo.view import line_end

_CLIMB = re.compile(r"^(?:\.{0,2}/)+")


def edited(repo: Repo, findings: Iterable[Finding]) -> dict[str, bytes]:
    files: dict[str, list[bytes]] = {}
    for finding in findings:
        path = edits.destination(repo, finding.addition_path or finding.path)
        if path not in files:
            files[path] = repo.read_bytes(path).splitlines(keepends=True) if repo.exists(path) else []
        lines = files[path]
        if finding.replacement:
            line, (old, new) = lines[finding.line - 1], finding.replacement
            new = new.replace("\n", line_end(line).decode())
            lines[finding.line - 1] = _replaced(_relabelled(line.decode(), old, new), old, new).encode()
        elif finding.addition:
            ending = line_end(lines[0] if lines else b"")
            # With no blank line before it, an import would be part of a list or table.
            gap = ending * (2 - lines[-1].endswith((b"\r", b"\n"))) if lines and lines[-1].strip() else b""
            lines.append(gap + finding.addition.encode() + ending)
    return {path: b"".join(lines) for path, lines in files.items()}


def _relabelled(line: str, old: str, new: str) -> str:
    """A link whose label is the name or the path of its target goes on showing that."""
    labels = {basename(old): basename(new), _CLIMB.sub("", old): _CLIMB.sub("", new)}
    label = rf"(?:(?<=\[)|(?<=\[`))[^\[\]`]+(?=`?\]\({re.escape(old)}[#) ])"
    return re.sub(label, lambda it: it[0] if it[0] == old else labels.get(it[0], it[0]), line)


def _replaced(line: str, old: str, new: str) -> str:
    """Only where it stands whole, and so not in a longer name or path."""
    start = r"(?<![\w-])(?<![\w-][./])" if old[0].isalnum() else ""
    end = r"(?![\w-]|[./]\w)" if old[-1].isalnum() or old[-1] == "/" else ""
    return re.sub(start + re.escape(old) + end, lambda _: new, line)

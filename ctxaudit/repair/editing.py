"""Findings' repairs made in their files, leaving every other byte as it is."""

import re
from collections.abc import Iterable

from ctxaudit.findings import Finding
from ctxaudit.repo import Repo, edits


def edited(repo: Repo, findings: Iterable[Finding]) -> dict[str, bytes]:
    files: dict[str, list[bytes]] = {}
    for finding in findings:
        path = edits.destination(repo, finding.addition_path or finding.path)
        if path not in files:
            files[path] = repo.read_bytes(path).splitlines(keepends=True) if repo.exists(path) else []
        lines = files[path]
        ending = b"\r\n" if lines and lines[0].endswith(b"\r\n") else b"\n"
        if finding.replacement:
            line = _replaced(lines[finding.line - 1].decode(), *finding.replacement)
            lines[finding.line - 1] = re.sub(rb"\r?\n", ending, line.encode())
        elif finding.addition:
            # With no blank line before it, an import would be part of a list or table.
            gap = ending * (2 - lines[-1].endswith(b"\n")) if lines and lines[-1].strip() else b""
            lines.append(gap + finding.addition.encode() + ending)
    return {path: b"".join(lines) for path, lines in files.items()}


def _replaced(line: str, old: str, new: str) -> str:
    """Only where it stands whole, and so not in a longer name or path."""
    start = r"(?<![\w-])(?<![\w-][./])" if old[0].isalnum() else ""
    end = r"(?![\w-]|[./]\w)" if old[-1].isalnum() or old[-1] == "/" else ""
    return re.sub(start + re.escape(old) + end, lambda _: new, line)

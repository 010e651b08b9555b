"""The report as GitHub Actions annotations."""

from collections import Counter

from ctxaudit.auditor.report import Report
from ctxaudit.base.messages import count
from ctxaudit.output.terminal import visible
from ctxaudit.output.wording import NO_CONTEXT_FILES, aftermaths, deletions, explained

ANNOTATIONS_PER_LEVEL = 10
"""GitHub drops any more from one step, and does not say so."""
_COMMANDS = {"error": "error", "warning": "warning", "note": "notice"}


def render(report: Report, reserved: int = 0) -> str:
    """`reserved` leaves room at each level for the caller's own annotations."""
    lines = [] if report.files or report.findings else [f"{NO_CONTEXT_FILES}\n"]
    seen: Counter[str] = Counter()
    for finding in report.findings:
        seen[finding.severity] += 1
        if seen[finding.severity] <= ANNOTATIONS_PER_LEVEL - reserved:
            where = {"file": finding.path, "line": finding.line, "endLine": finding.end_line}
            lines.append(
                annotation(_COMMANDS[finding.severity], explained(finding), **where, title=finding.rule)
            )
    for heading, deleted in deletions(report.comparison) if report.comparison else ():
        said = (text for it, notes in aftermaths(deleted) for text in (f"{it.path}: {it.text}", *notes))
        lines.append(annotation("warning", "\n".join(said), title=heading))
    if left_out := sum(max(0, number - ANNOTATIONS_PER_LEVEL + reserved) for number in seen.values()):
        lines.append(f"GitHub's limit on annotations leaves out {count(left_out, 'more finding')}.\n")
    return "".join(lines)


def annotation(command: str, message: str, **properties: object) -> str:
    """One workflow command, which no text in it can end or add to."""
    pairs = (
        f"{name}={_escape(str(value)).replace(':', '%3A').replace(',', '%2C')}"
        for name, value in properties.items()
    )
    return f"::{f'{command} ' + ','.join(pairs) if properties else command}::{_escape(message)}\n"


def _escape(text: str) -> str:
    # The runner's older syntax for commands counts anywhere in a line.
    return visible(text).replace("%", "%25").replace("\n", "%0A").replace("##[", "## [")

"""A pruning in words, and as JSON."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from ctxaudit.base.messages import count
from ctxaudit.findings import Finding
from ctxaudit.output.json import finding_record
from ctxaudit.output.layout import Line, as_comments
from ctxaudit.prune.model import Cut, Pruning


def summary(pruning: Pruning) -> str:
    return as_comments(Line("", (text,)) for text in _lines(pruning))


def record(pruning: Pruning) -> dict[str, Any]:
    return {
        "tokens_before": pruning.tokens_before,
        "tokens_after": pruning.tokens_after,
        "files": [asdict(total) for total in pruning.totals],
        "cuts": [_cut_record(cut) for cut in pruning.cuts],
        "additions": [asdict(addition) for addition in pruning.additions],
        "left": [finding_record(finding) for finding in pruning.left],
    }


def _cut_record(cut: Cut) -> dict[str, Any]:
    finding = cut.finding
    return {
        "path": finding.path,
        "lines": cut.lines,
        "rule": finding.rule,
        "reason": _reason(finding),
        "tokens": cut.tokens,
    }


def _lines(pruning: Pruning) -> Iterator[str]:
    if not pruning.changes:
        yield "Nothing to prune."
    for total in pruning.totals:
        if total.path not in pruning.changes:
            continue
        yield f"{total.path}: {_change(total.before, total.after)}"
        for cut in pruning.cuts:
            if cut.finding.path == total.path:
                first, last = cut.lines[0][0], cut.lines[-1][1]
                place = f"line {first}" if first == last else f"lines {first}-{last}"
                yield f"  {-cut.tokens:>+6,}  {place}, {cut.finding.rule}: {_reason(cut.finding)}"
        for addition in pruning.additions:
            if addition.path == total.path:
                yield f"  {addition.tokens:>+6,}  added: {addition.reason}"
        yield ""
    if pruning.changes:
        files = count(len(pruning.totals), "instruction file")
        yield f"In all, over {files}: {_change(pruning.tokens_before, pruning.tokens_after)}"
    if pruning.left:
        yield from ("", "Left for you to decide:")
    for finding in pruning.left:
        yield f"  {finding.path}:{finding.line} {finding.rule}: {finding.message}"


def _reason(finding: Finding) -> str:
    proof = finding.evidence[0]
    source = "" if proof.path == finding.path else f"{proof.path}: "
    return f"{finding.message} ({source}{proof.note})"


def _change(before: int, after: int) -> str:
    return f"{before:,} -> {after:,} tokens ({(after - before) / max(before, 1):+.0%})"

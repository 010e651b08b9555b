"""The report for a person at a terminal."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ctxaudit.auditor.report import Comparison, Report
from ctxaudit.base.lists import grouped
from ctxaudit.base.messages import count, shortened
from ctxaudit.checks._groups import GROUPS
from ctxaudit.findings import Finding
from ctxaudit.output import wording
from ctxaudit.output.layout import Line

_STYLES = {"error": "bold red", "warning": "bold yellow", "note": "bold cyan"}
_SHOWN_OF_ONE_KIND = 3
_EXCERPT_LINES, _EXCERPT_WIDTH = 3, 240
_EVIDENCE_LINES = 5
_FOLDED_PLACES = 8


def lines(report: Report, fold: bool = True) -> Iterator[Line]:
    if report.comparison:
        yield from _comparison(report, report.comparison, fold)
    elif report.findings:
        yield from _start_costs(report)
        yield from _findings(report, fold)
        yield from _summary(report)
    else:
        yield Line("", (_all_clear(report),), "keep")


def _all_clear(report: Report) -> str:
    if not report.files:
        return wording.NO_CONTEXT_FILES
    heaviest = max((context.tokens for context in report.contexts), default=0)
    cost = f"; at most ~{heaviest:,} tokens load at start" if heaviest else ""
    return f"No findings in {count(len(report.files), 'context file')}{_suppressed(report)}{cost}."


def _suppressed(report: Report) -> str:
    return f" ({len(report.suppressed):,} suppressed)" if report.suppressed else ""


def _start_costs(report: Report) -> Iterator[Line]:
    if not (rows := wording.start_costs(report)):
        return
    budget = report.facts.config.budgets.always_loaded_tokens
    yield Line("", (("Loaded at every start", "bold"), (f"  estimated tokens, budget {budget:,}", "dim")))
    width = len(f"~{rows[0][1]:,}")
    for agents, tokens, what in rows:
        cost = f"  {f'~{tokens:,}':>{width}}  ", "bold yellow" if tokens > budget else "bold"
        yield Line(cost, (agents, (f": {what}", "dim")))
    yield Line()


def _findings(report: Report, fold: bool) -> Iterator[Line]:
    for findings in grouped(report.findings, lambda it: (it.severity, it.rule)):
        causes = grouped(findings, lambda it: (wording.level(report, it), it.message, it.fix, it.identity))
        # Folding one away would save nothing.
        shown = _SHOWN_OF_ONE_KIND if fold and len(causes) > _SHOWN_OF_ONE_KIND + 1 else len(causes)
        for first, *others in causes[:shown]:
            yield from _finding(report, first)
            if others:
                yield Line((f"  {'also at':10}", "dim"), ((", ".join(map(wording.place, others)), "cyan"),))
            yield Line()
        if causes[shown:]:
            yield from _folded([finding for alike in causes[shown:] for finding in alike])
            yield Line()


def _finding(report: Report, finding: Finding) -> Iterator[Line]:
    heading = f"{wording.level(report, finding)} ", _STYLES[finding.severity]
    stake = f"  ~{count(finding.tokens, 'token')}" if finding.tokens else ""
    yield Line(
        heading, ((finding.rule, "bold"), "  ", (wording.place(finding), "cyan"), (stake, "dim")), "keep"
    )
    yield Line("  ", (finding.message,))
    yield from _excerpt(report, finding)
    for index, item in enumerate(finding.evidence[:_EVIDENCE_LINES]):
        is_here = item.path == finding.path and item.line in (None, finding.line)
        where = "" if is_here else f"{wording.place(item)}  "
        yield Line((f"  {'' if index else 'evidence':10}", "dim"), ((where, "cyan"), item.note))
    if hidden := finding.evidence[_EVIDENCE_LINES:]:
        yield Line(" " * 12, ((f"and {len(hidden)} more", "dim"),))
    advice, *to_paste = finding.fix.split("\n")
    yield Line((f"  {'fix':10}", "green"), (advice,))
    for text in to_paste:
        yield Line(" " * 12, ((text, "green"),), "keep")


def _excerpt(report: Report, finding: Finding) -> Iterator[Line]:
    # One more than is shown tells that there are more. Masking all of a long section would be slow.
    filled = [number for number, text in enumerate(report.lines_of(finding), finding.line) if text.strip()]
    opening = replace(finding, end_line=max(filled[: _EXCERPT_LINES + 1], default=finding.line))
    source = [
        (number, text) for number, text in enumerate(report.excerpt(opening), finding.line) if text.strip()
    ]
    # A finding about the whole file points at its first line, which then shows nothing.
    if (
        finding.end_line == 1
        and source
        and source[0][1].startswith(("# ", "---"))
        and finding.severity != "error"
    ):
        return
    for number, text in source[:_EXCERPT_LINES]:
        shown = shortened(text, _EXCERPT_WIDTH)
        yield Line((f"  {number:>7} | ", "dim"), (shown,), "crop" if source[1:] else "wrap")
    if source[_EXCERPT_LINES:]:
        yield Line((f"  {'':7} | ", "dim"), ((f"... to line {finding.end_line}", "dim"),))


def _folded(findings: Sequence[Finding]) -> Iterator[Line]:
    first, tokens = findings[0], sum(finding.tokens for finding in findings)
    stake = f"  ~{count(tokens, 'token')}" if tokens else ""
    yield Line(
        (f"{first.severity} ", _STYLES[first.severity]),
        ((f"{first.rule}  {len(findings):,} more", "bold"), (stake, "dim")),
    )
    places = [wording.place(finding) for finding in findings[:_FOLDED_PLACES]]
    yield Line("  ", ((", ".join(places) + (", ..." if findings[_FOLDED_PLACES:] else ""), "cyan"),))
    yield Line("  ", ((f"`--select {first.rule}` or `--all` shows each one.", "dim"),))


def _summary(report: Report) -> Iterator[Line]:
    files = count(len(report.files), "context file")
    yield Line("", ((wording.tally(report.findings), "bold"), f" in {files}{_suppressed(report)}."))
    if any(finding.replacement or finding.addition_path for finding in report.findings):
        yield Line("  ", (("ctxaudit fix", "bold"), " prints a patch for those with one right repair."))
    if any(finding.rule in GROUPS["cost"] for finding in report.findings):
        yield Line("  ", (("ctxaudit prune", "bold"), " prints a patch that makes the start shorter."))
    if any(finding.rule == "unenforced-rule" for finding in report.findings):
        yield Line("  ", (("ctxaudit guards --suggest", "bold"), " prints settings that enforce the rules."))


def _comparison(report: Report, comparison: Comparison, fold: bool) -> Iterator[Line]:
    changes = [Line("", ((f"{change} (estimated)", "bold"),)) for change in wording.token_changes(report)]
    yield from changes
    if changes and report.findings:
        yield Line()
    yield from _findings(report, fold)
    for heading, deleted in wording.deletions(comparison):
        yield Line("", ((heading, "bold red"),))
        for deletion, notes in wording.aftermaths(deleted):
            yield Line("  ", ((f"{deletion.path}:{deletion.line}", "cyan"), f"  {deletion.text}"))
            yield from (Line("    ", (note,)) for note in notes)
    for finding in comparison.fixed:
        yield Line(
            ("fixed ", "bold green"), ((finding.rule, "bold"), f"  {finding.path}  {finding.message}"), "crop"
        )
    for waiver in comparison.waivers:
        yield Line(("waiver ", "bold yellow"), ((wording.place(waiver), "cyan"), f" {waiver.note}"))
    if not report.files and not comparison.edited and not report.findings:
        yield Line("", (wording.NO_CONTEXT_FILES,))
        return
    new = f"New or worse: {wording.tally(report.findings)}" if report.findings else "Nothing new"
    rest = f"{len(comparison.fixed):,} fixed, {len(comparison.old):,} as before"
    yield Line("", ((new, "bold"), f" since {comparison.base[:7]}; {rest}."))

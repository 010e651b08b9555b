"""The report as Markdown, for a pull request's comment or a job's summary."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from urllib.parse import quote

from ctxaudit.auditor.report import Comparison, Deletion, Report
from ctxaudit.base.lists import grouped
from ctxaudit.base.messages import count, listed, shortened
from ctxaudit.findings import Evidence, Finding
from ctxaudit.output import wording
from ctxaudit.output.markup import cell, code, fenced, prose

_LONGEST_TEXT = 1000
_MOST_LISTED, _MOST_PASTED = 20, 3
_ROOM_FOR_THE_CUT_NOTE = 200


def render(report: Report, blob_url: str = "", max_bytes: int | None = None) -> str:
    """Places link into `blob_url` when it is given. Past `max_bytes`, the mildest findings are left out."""
    comparison = report.comparison
    opening = list(_changes(report, comparison, blob_url) if comparison else _totals(report))
    closing = list(_closing(comparison)) if comparison else []
    items = [_finding(report, alike, blob_url) for alike in _by_cause(report)]
    if max_bytes is not None:
        room = max_bytes - _ROOM_FOR_THE_CUT_NOTE - sum(map(_size, (*opening, *closing)))
        fitting = [item for item in items if (room := room - _size(item)) >= 0]
        if left_out := len(items) - len(fitting):
            items = [
                *fitting,
                f"**{count(left_out, 'more finding')}** did not fit. `ctxaudit --all` lists them.",
            ]
    return "\n\n".join([*opening, *items, *closing]) + "\n"


def _by_cause(report: Report) -> Iterable[list[Finding]]:
    """Findings that say the same are given once, with their places."""
    return grouped(report.findings, lambda it: (it.rule, wording.level(report, it), it.message))


def _size(paragraph: str) -> int:
    return len(paragraph.encode()) + 2


def _totals(report: Report) -> Iterator[str]:
    yield "### ctxaudit"
    if rows := wording.start_costs(report):
        body = (
            f"| {agents} | {tokens:,} | {cell(prose(shortened(what, _LONGEST_TEXT)))} |"
            for agents, tokens, what in rows
        )
        yield "\n".join(["| Agent | Tokens at every start (estimated) | From |", "|---|--:|---|", *body])
    files = count(len(report.files), "context file")
    if report.findings:
        yield f"**{wording.tally(report.findings)}** in {files}."
    else:
        yield f"No findings in {files}." if report.files else wording.NO_CONTEXT_FILES


def _changes(report: Report, comparison: Comparison, blob_url: str) -> Iterator[str]:
    if costs := wording.token_changes(report):
        yield f"**{costs[0]}.**" + ("" if report.findings else " No new findings.")
    elif not report.findings:
        yield "**No change in the tokens that load at every start.** No new findings."
    if costs[1:]:
        yield f"<details><summary>Other agents</summary>{'<br>'.join(costs[1:])}</details>"
    for heading, deleted in wording.deletions(comparison):
        yield f"**{heading}**"
        yield _list([_deletion(*each) for each in wording.aftermaths(deleted)])
    if comparison.waivers:
        yield "**This change alters what is checked.** New settings apply only once it is merged."
        yield _list(
            [f"{_place(item, blob_url)} {prose(shortened(item.note, 300))}" for item in comparison.waivers]
        )
    if report.findings:
        yield f"**New or worse: {wording.tally(report.findings)}**"


def _deletion(deletion: Deletion, notes: Sequence[str]) -> str:
    texts = (prose(shortened(text, 300)) for text in (deletion.text, *notes))
    return f"{code(shortened(deletion.path, 200))}: " + "\n  - ".join(texts)


def _closing(comparison: Comparison) -> Iterator[str]:
    fixed = Counter(finding.rule for finding in comparison.fixed)
    if fixed:
        yield f"**Fixed:** {', '.join(f'{number:,} `{rule}`' for rule, number in fixed.items())}."
    yield f"<sub>Compared by ctxaudit with `{comparison.base[:7]}`. Token counts are estimates.</sub>"


def _list(items: list[str]) -> str:
    rest = [f"and {len(items) - _MOST_LISTED:,} more"] if items[_MOST_LISTED:] else []
    return "\n".join(f"- {item}" for item in [*items[:_MOST_LISTED], *rest])


def _finding(report: Report, alike: Sequence[Finding], blob_url: str) -> str:
    finding, tokens = alike[0], sum(it.tokens for it in alike)
    stake = f" (about {count(tokens, 'token')} at stake)" if tokens else ""
    places = listed((_place(it, blob_url) for it in alike), most=_MOST_LISTED)
    heading = f"**{wording.level(report, finding)}** `{finding.rule}` {places}"
    advice, _, to_paste = finding.fix.partition("\n")
    lines = [f"- {heading}: {prose(shortened(finding.message, _LONGEST_TEXT))}{stake}"]
    for item in _evidence(report, finding):
        where = "" if wording.place(item) == wording.place(finding) else f"{_place(item, blob_url)} "
        lines.append(f"  - Evidence: {where}{prose(shortened(item.note, _LONGEST_TEXT))}")
    label = "Fix" if all(it.fix == finding.fix for it in alike) else "Fix for the first"
    lines.append(f"  - {label}: {prose(shortened(advice, _LONGEST_TEXT))}")
    if to_paste:
        block = fenced(shortened(to_paste, 4000), indent="    ")
        folded = f"    <details><summary>Show the lines</summary>\n\n{block}\n\n    </details>"
        lines.append(folded if report.comparison and to_paste.count("\n") >= _MOST_PASTED else block)
    return "\n".join(lines)


def _evidence(report: Report, finding: Finding) -> Sequence[Evidence]:
    if not report.comparison:
        return finding.evidence[:5]
    # A size's evidence is the heaviest sections, which this change need not have touched.
    if finding.rule == "token-budget":
        return ()
    said = _long_words(finding.message)
    return [item for item in finding.evidence if item.line or not said >= _long_words(item.note)][:2]


def _long_words(text: str) -> set[str]:
    return set(re.findall(r"\w{4,}", text))


def _place(item: Finding | Evidence, blob_url: str) -> str:
    label = code(shortened(wording.place(item), 200))
    if not blob_url or len(item.path) > 200:
        return label
    # Without `plain`, GitHub shows Markdown rendered, where lines have no anchors.
    anchor = f"?plain=1#L{item.line}" if item.line else ""
    return f"[{label}]({blob_url}/{quote(item.path, errors='surrogateescape')}{anchor})"

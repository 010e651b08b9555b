"""Which of today's findings were already there, through moved lines, renamed files and rewording."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from difflib import SequenceMatcher

from ctxaudit.auditor.report import Report
from ctxaudit.base.lists import words
from ctxaudit.base.memo import fact
from ctxaudit.changes.rewording import new_wording
from ctxaudit.documents.tokens import estimate
from ctxaudit.facts import Facts
from ctxaudit.findings import SEVERITIES, Finding

_VERDICTS_BY_HARM = ("partial", "unenforced", "contradicted")
# These judge a stretch of text by its words, so only a change to that text can be blamed or praised.
ABOUT_A_STRETCH = ("overview-section", "task-specific-section", "diary-section", "generic-advice")
# These are judged on a sample of the source files, which any new file can shift.
_ABOUT_A_SETTING = ("linter-conflict", "linter-duplicate")
ABOUT_A_BAN = "unenforced-rule"
_ABOUT_SIZE = ("token-budget", "context-truncated")
_TOKENS_THAT_COUNT, _EXCESS_THAT_COUNTS, _GROWTH_THAT_ALWAYS_COUNTS = 50, 200, 500
# Here another name is another fault, however alike the two lines are.
_ABOUT_ONE_NAME = words("""
    stale-path stale-command stale-symbol stale-version stale-reference broken-import missing-command
    dead-scope ineffective-setting risky-permission leaked-secret hidden-text
""")
_ALIKE = 0.6
_MOST_PAIRS_COMPARED, _MOST_LINES_COMPARED = 10_000, 5000


def pair_findings(before: Report, after: Report) -> dict[Finding, Finding]:
    """For each present finding that is not new, suppressed ones included, its earlier self."""
    # In the order of their lines, so that of many equal findings the last is the new one.
    old, new = (
        sorted(findings, key=lambda finding: (finding.path, finding.line))
        for findings in ((*report.findings, *report.suppressed) for report in (before, after))
    )
    pairs: dict[Finding, Finding] = {}
    keys: tuple[Callable[[Report, Finding], Hashable], ...] = (
        lambda report, f: (f.rule, f.identity, f.path, tuple(report.lines_of(f))),
        lambda report, f: (f.rule, f.identity, f.path, tuple(report.lines_of(f)[:1])),
        lambda _, f: (f.rule, f.identity, f.path),
        lambda _, f: (f.rule, f.identity),
        # A name that stays as it was written may now be looked for elsewhere.
        lambda report, f: (f.rule, f.path, tuple(report.lines_of(f)), _first_name(f)),
    )
    for key in keys:
        waiting = defaultdict(list)
        for finding in old:
            waiting[key(before, finding)].append(finding)
        for finding in new:
            if twins := waiting.get(key(after, finding)):
                pairs[finding] = twins.pop(0)
        old = [finding for twins in waiting.values() for finding in twins]
        new = [finding for finding in new if finding not in pairs]
    for rules in (ABOUT_A_STRETCH, ("duplicate-instruction",)):
        pairs |= _rewritten_in_place(before, old, after, new, rules)
    taken = set(pairs.values())
    old, new = [f for f in old if f not in taken], [f for f in new if f not in pairs]
    if len(old) * len(new) <= _MOST_PAIRS_COMPARED:
        pairs |= _reworded(before, old, after, new)
    taken = set(pairs.values())
    for earlier in (f for f in old if f.rule == ABOUT_A_BAN and f not in taken):
        if wording := new_wording(before, after, earlier.path, earlier.line):
            heirs = (f for f in new if f.rule == ABOUT_A_BAN and wording.holds(f.path, f.line))
            if later := next((f for f in heirs if f not in pairs), None):
                pairs[later] = earlier
    return pairs


def _first_name(finding: Finding) -> str:
    """The code that opens its message, as in "`a.py` does not exist". With none, what it is about."""
    return finding.message.split("`")[1] if finding.message.startswith("`") else finding.identity


def is_worse(old: Finding, new: Finding) -> bool:
    growth = new.tokens - old.tokens
    if new.rule in ABOUT_A_STRETCH:
        # Its level follows the budget, which other text may have broken.
        return new.severity != "note" and growth >= _growth_that_counts(old, _TOKENS_THAT_COUNT, 1 / 2)
    if old.severity != new.severity:
        return SEVERITIES.index(new.severity) < SEVERITIES.index(old.severity)
    if old.verdict in _VERDICTS_BY_HARM and new.verdict in _VERDICTS_BY_HARM:
        return _VERDICTS_BY_HARM.index(new.verdict) > _VERDICTS_BY_HARM.index(old.verdict)
    enough = _growth_that_counts(old, _EXCESS_THAT_COUNTS, 1 / 10)
    return new.rule in _ABOUT_SIZE and new.severity != "note" and growth >= enough


def _growth_that_counts(old: Finding, least: int, share: float) -> float:
    """To keep a long text up to date is no news, so growth is held against what was there."""
    return min(max(least, share * old.tokens), _GROWTH_THAT_ALWAYS_COUNTS)


def is_about_old_text(other: Report, own: Report, finding: Finding) -> bool:
    """Whether it judges only what `other` has too: a line and its setting, or nearly all of a stretch."""
    if finding.rule in _ABOUT_A_SETTING:
        settings = (item.path for item in finding.evidence if item.path != finding.path)
        is_same = all(other.facts.repo.text(path) == own.facts.repo.text(path) for path in settings)
        return is_same and _lines_in(other.facts, finding.path) >= set(map(str.strip, own.lines_of(finding)))
    if finding.rule not in ABOUT_A_STRETCH:
        return False
    lines = (own.facts.repo.text(finding.path) or "").split("\n")[finding.line - 1 : finding.end_line]
    known = _lines_in(other.facts, finding.path)
    changed = estimate("\n".join(line for line in lines if line.strip() not in known))
    return changed < min(_TOKENS_THAT_COUNT, estimate("\n".join(lines)) / 2)


@fact
def _lines_in(facts: Facts, path: str) -> set[str]:
    return set(map(str.strip, (facts.repo.text(path) or "").split("\n")))


def _rewritten_in_place(
    before: Report, old: list[Finding], after: Report, new: list[Finding], rules: Sequence[str]
) -> dict[Finding, Finding]:
    """A section that stands where one stood is that one, however it was retitled, split or merged."""
    pairs = {}
    old, new = ([f for f in findings if f.rule in rules] for findings in (old, new))
    for path in {finding.path for finding in new}:
        earlier = [finding for finding in old if finding.path == path]
        then, now = ((report.facts.repo.text(path) or "").split("\n") for report in (before, after))
        if not earlier or max(len(then), len(now)) > _MOST_LINES_COMPARED:
            continue
        stretches = SequenceMatcher(None, then, now).get_opcodes()
        for later in (finding for finding in new if finding.path == path):
            origins = _origins(stretches, later)
            if twins := [f for f in earlier if not origins.isdisjoint(range(f.line, f.end_line + 1))]:
                pairs[later] = max(twins, key=lambda finding: finding.tokens)
    return pairs


def _origins(stretches: Iterable[tuple[str, int, int, int, int]], finding: Finding) -> set[int]:
    """The earlier lines that the finding's lines are, or replace."""
    lines: set[int] = set()
    for kind, old_start, old_end, start, end in stretches:
        shared = range(max(start + 1, finding.line), min(end, finding.end_line) + 1)
        if kind == "equal":
            lines.update(line + old_start - start for line in shared)
        elif shared:
            lines.update(range(old_start + 1, old_end + 1))
    return lines


def _reworded(
    before: Report, old: Iterable[Finding], after: Report, new: list[Finding]
) -> dict[Finding, Finding]:
    """Findings of one kind whose text is mostly the same, the most alike first."""
    candidates = [
        (_likeness(_words(before, earlier), _words(after, later)), earlier, later)
        for earlier in old
        for later in new
        if earlier.rule == later.rule
        and earlier.rule not in _ABOUT_ONE_NAME
        and earlier.subject == later.subject
    ]
    pairs: dict[Finding, Finding] = {}
    for likeness, earlier, later in sorted(candidates, key=lambda candidate: -candidate[0]):
        if likeness >= _ALIKE and later not in pairs and earlier not in pairs.values():
            pairs[later] = earlier
    return pairs


def _words(report: Report, finding: Finding) -> list[str]:
    return " ".join(report.lines_of(finding)).lower().split()[:1000]


def _likeness(one: list[str], other: list[str]) -> float:
    return SequenceMatcher(None, one, other).quick_ratio()

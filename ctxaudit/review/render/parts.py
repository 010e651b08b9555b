"""A review as titled tables of plain text, which text, Markdown and HTML each lay out in their own way."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ctxaudit.base.credentials import mask
from ctxaudit.base.messages import count
from ctxaudit.experiment import wording as ab
from ctxaudit.findings import Evidence
from ctxaudit.output.layout import Command
from ctxaudit.output.wording import NO_CONTEXT_FILES, place, tally
from ctxaudit.review.assemble import Passage, Review
from ctxaudit.review.fleet import Standing
from ctxaudit.review.history import MOST_COMMITS
from ctxaudit.review.ledger import UNMEASURED, Entry
from ctxaudit.review.retests import Retests

LATEST_RUNS = 3


@dataclass(frozen=True)
class Part:
    title: str
    summary: str
    columns: Sequence[str] = ()
    rows: Sequence[Sequence[str]] = ()


def headline(review: Review) -> str:
    if not review.files:
        return NO_CONTEXT_FILES
    return (
        f"Up to {review.start_tokens:,} tokens load at every start (estimated; budget {review.budget:,}). "
        f"{tally(review.findings) or 'No findings'} in {count(len(review.files), 'context file')}."
    )


def parts(review: Review) -> list[Part]:
    return [part(review) for part in (sections, history, guards, retests, experiments, layers)]


def sections(review: Review) -> Part:
    ranked = sorted(review.passages, key=lambda passage: (not passage.at_start, -passage.entry.piece.tokens))
    rows = [
        (
            f"`{p.entry.piece.label}`",
            f"{p.entry.piece.tokens:,}",
            age(p),
            ", ".join(sorted({f.rule for f in p.findings})),
        )
        for p in ranked
    ]
    summary = "The heaviest at start first."
    if review.removable_tokens:
        summary += f" Pruning would remove about {review.removable_tokens:,} tokens."
    return Part("Sections", summary if rows else "None.", ("Section", "Tokens", "Age", "Findings"), rows)


def age(passage: Passage) -> str:
    if passage.age is None:
        return ""
    edited = f", edited {passage.age.last}" if passage.age.last != passage.age.first else ""
    return f"since {passage.age.first}{edited}"


def history(review: Review) -> Part:
    points = review.history.points
    if not points:
        return Part("History", "No commit holds a context file.")
    first, last = (max(point.tokens.values()) for point in (points[0], points[-1]))
    summary = (
        f"From {first:,} tokens at every start on {points[0].day} to {last:,} on {points[-1].day}."
        if points[1:]
        else f"{last:,} tokens at every start since {points[0].day}."
    )
    if not review.history.is_whole:
        summary += f" It goes further back than this clone, or than the {MOST_COMMITS} commits that are read."
    rows = [
        (f"`{p.commit[:8]}` {p.subject[:100]}", f"+{added:,}", str(p.day))
        for p, added in review.history.largest_rises()
    ]
    return Part("History", summary, ("Commits that added most", "Tokens", "Date"), rows)


def guards(review: Review) -> Part:
    judged = sorted(
        (g for g in review.guards if g.verdict != "advisory"), key=lambda g: g.verdict == "enforced"
    )
    enforced = sum(guard.verdict == "enforced" for guard in judged)
    summary = (
        f"{enforced} of {count(len(judged), 'enforceable rule')} enforced."
        if judged
        else "No enforceable rules."
    )
    rows = [(f"`{g.path}:{g.line}` {g.rule[:160]}", g.verdict, g.detail) for g in judged]
    return Part("Security rules", summary, ("Rule", "Verdict", "Why"), rows)


def retests(review: Review) -> Part:
    rows = [(f"`{e.piece.label}`", ", ".join(e.suspicions), _remedy(e, review.retests)) for e in review.due]
    measured = sum(entry.lift != UNMEASURED for entry in review.entries)
    summary = f"{len(rows):,} of {count(len(review.entries), 'piece')} due; {measured:,} measured."
    return Part("Re-tests", summary, ("Piece", "Why", "How"), rows)


def _remedy(entry: Entry, retests: Retests) -> str:
    if not entry.needs_run:
        return "Write a date in the ledger"
    if command := retests.command([entry.piece]):
        return Command(command)
    return (entry.piece.arm and retests.obstacle) or "Try it by hand, then change its verdict"


def experiments(review: Review) -> Part:
    rows = [
        (
            f"`{mask(c.arm.name).replace('`', '')}`, {run.manifest.started[:10]}"
            + " (scripted)" * run.manifest.pins.scripted,
            ab.judged(ab.ratio_text, c.cost) if c.cost else "unknown",
            ab.judged(ab.points_text, c.pass_rate) if c.pass_rate else "unknown",
            next((d.sentence for d in run.decisions if d.arm == c.arm), ""),
        )
        for run in review.runs[-LATEST_RUNS:][::-1]
        for c in run.comparisons
    ]
    summary = (
        "Each arm against the full context, with 95% intervals."
        if rows
        else "None yet: `ctxaudit ab init` sets one up."
    )
    return Part("Experiments", summary, ("Arm", "Cost", "Pass rate", "Decision"), rows)


def layers(review: Review) -> Part:
    def described(name: str, evidence: Evidence) -> str:
        return f"{name} (`{place(evidence)}`)" if evidence.path else f"{name} ({evidence.note})"

    rows = [
        (
            layer.name,
            *(
                "; ".join(described(i.name, i.evidence) for i in layer.items if i.present == side)
                for side in (True, False)
            ),
        )
        for layer in review.layers
    ]
    weakest = review.weakest
    summary = (
        f"The weakest is {weakest.name.lower()}. {weakest.lacking[0].fix}"
        if weakest
        else "None lacks anything."
    )
    return Part("Five layers", summary, ("Layer", "Has", "Lacks"), rows)


def ranking(standings: Sequence[Standing]) -> Iterator[Part]:
    rows = [
        (
            f"`{s.target}`",
            *(
                f"{number:,}"
                for number in (s.removable_tokens, s.unenforced_rules, s.start_tokens, s.errors, s.due)
            ),
            s.first_action if s.files else "No context files",
        )
        for s in standings
        if s.error is None
    ]
    columns = (
        "Repository",
        "Removable tokens",
        "Unenforced rules",
        "Tokens at start",
        "Errors",
        "Due",
        "First action",
    )
    yield Part(
        "Ranking",
        "By removable tokens, then by unenforced security rules. Tokens are estimates.",
        columns,
        rows,
    )
    if failed := [(f"`{s.target}`", s.error) for s in standings if s.error]:
        yield Part("Not reviewed", "These could not be read.", ("Repository", "Why"), failed)

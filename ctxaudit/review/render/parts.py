"""A review as titled tables of plain text, which text, Markdown and HTML each lay out in their own way."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ctxaudit.base.credentials import mask
from ctxaudit.base.lists import grouped
from ctxaudit.base.messages import count, listed, shortened
from ctxaudit.experiment import wording as ab
from ctxaudit.findings import Evidence
from ctxaudit.output.layout import Command
from ctxaudit.output.wording import NO_CONTEXT_FILES, place, tally
from ctxaudit.review.assemble import GuardVerdict, Review
from ctxaudit.review.fleet import Standing
from ctxaudit.review.history import MOST_COMMITS, Age
from ctxaudit.review.ledger import UNMEASURED, Entry
from ctxaudit.review.retests import Retests
from ctxaudit.review.startup import SHARES

LATEST_RUNS = 3


@dataclass(frozen=True)
class Part:
    title: str
    summary: str
    columns: Sequence[str] = ()
    rows: Sequence[Sequence[str]] = ()
    numbers: int = 0
    """How many columns after the first hold numbers."""


def headline(review: Review) -> str:
    if not review.files:
        return NO_CONTEXT_FILES
    return (
        f"Up to {review.start_tokens:,} tokens load at every start (estimated; budget {review.budget:,}). "
        f"{tally(review.findings) or 'No findings'} in {count(len(review.files), 'context file')}."
    )


def later(review: Review) -> str:
    titles = (action.title[0].lower() + action.title[1:] for action in review.later)
    return f"Then: {'; '.join(titles)}." if review.later else ""


def parts(review: Review) -> list[Part]:
    found = (
        part(review)
        for part in (startup, sections, history, guards, past_sessions, retests, experiments, layers)
    )
    return [part for part in found if part.summary]


def past_sessions(review: Review) -> Part:
    if not (past := review.past_use):
        return Part("Past sessions", "")
    from ctxaudit.usage.text import basis, caveats

    items = sorted((item for topic in past.topics for item in topic.items), key=lambda item: not item.weight)
    rows = [(item.subject, item.seen, item.action) for item in items]
    summary = " ".join([f"{basis(past.usage)}.", *caveats(past.usage)])
    return Part("Past sessions", summary, ("What", "Seen", "Action"), rows)


def startup(review: Review) -> Part:
    if not review.startups:
        return Part("Start-up tokens", "")
    first = review.startups[0]
    is_pruned = first.before != first.after
    sides = (first.before, first.after) if is_pruned else (first.before,)
    rows = [
        (title, *(f"{side.get(name, 0):,}" for side in sides))
        for name, title in SHARES.items()
        if any(name in side for side in sides)
    ]
    sentences = [
        f"{listed(each.agent for each in (it, *alike))} start{'s' * (not alike)} with {it.tokens_before:,}"
        + " tokens" * (it is first)
        + f", or {it.tokens_after:,} once pruned" * (it.tokens_after != it.tokens_before)
        for it, *alike in grouped(review.startups, lambda it: (it.tokens_before, it.tokens_after))
    ]
    sentences += [] if review.pruning.tokens_saved else ["Pruning would take nothing out"]
    columns = ("Role", "Now", "Pruned")[: 1 + len(sides)]
    return Part("Start-up tokens", f"{'. '.join(sentences)}.", columns, rows, numbers=len(sides))


def sections(review: Review) -> Part:
    at_start = [it for it in review.passages if it.entry.piece.at_start and it.entry.piece.has_own_text]
    rows = [
        (
            f"`{it.entry.piece.label}`",
            f"{it.entry.piece.tokens:,}",
            age(review.age(it.entry.piece)),
            ", ".join(sorted({finding.rule for finding in it.findings})),
        )
        for it in sorted(at_start, key=lambda it: -it.entry.piece.tokens)
    ]
    summary = (
        f"{len(rows):,} load{'s' * (len(rows) == 1)} at start{', the heaviest first' * (len(rows) > 1)}."
    )
    return Part("Sections", summary * bool(rows), ("Section", "Tokens", "Age", "Findings"), rows, numbers=1)


def age(found: Age | None) -> str:
    if found is None:
        return ""
    return f"since {found.first}" + f", edited {found.last}" * (found.last != found.first)


def history(review: Review) -> Part:
    points = review.history.points
    if not points:
        refusal = review.facts.repo.git_refusal
        return Part("History", refusal or "No commit holds a context file that loads at start.")
    first, last = (max(point.tokens.values()) for point in (points[0], points[-1]))
    summary = (
        f"From {first:,} tokens at every start on {points[0].day} to {last:,} on {points[-1].day}."
        if points[1:]
        else f"{last:,} tokens at every start since {points[0].day}."
    )
    if not review.history.is_whole:
        summary += f" It goes further back than this clone, or than the {MOST_COMMITS} commits that are read."
    rows = [
        (f"{p.day} `{p.commit[:7]}` {shortened(p.subject, 100)}", f"+{added:,}")
        for p, added in review.history.largest_rises()
    ]
    return Part("History", summary, ("Commit that added most", "Tokens"), rows, numbers=1)


def guards(review: Review) -> Part:
    judged = sorted(review.enforceable_guards, key=lambda g: (g.verdict == "enforced", g.path.count("/")))
    enforced = sum(guard.verdict == "enforced" for guard in judged)
    summary = (
        f"{enforced} of {count(len(judged), 'enforceable rule')} enforced."
        if judged
        else "None found that a setting could enforce."
    )
    # Monorepos repeat one rule in many folders, and one setting settles them all.
    alike: dict[tuple[str, str], list[GuardVerdict]] = {}
    for guard in judged:
        alike.setdefault((guard.verdict, guard.detail), []).append(guard)
    rows = [
        (
            f"`{g.path}:{g.line}` {shortened(g.rule, 160)}" + f" (and {len(others)} more)" * bool(others),
            g.verdict,
            g.detail,
        )
        for g, *others in alike.values()
    ]
    return Part("Security rules", summary, ("Rule", "Verdict", "Why"), rows)


def retests(review: Review) -> Part:
    rows = [(f"`{e.piece.label}`", ", ".join(e.suspicions), _remedy(e, review.retests)) for e in review.due]
    measured = sum(entry.lift != UNMEASURED for entry in review.entries)
    followed = count(sum(entry.has_row for entry in review.entries), "piece")
    summary = f"The ledger follows {followed}: {len(rows):,} due, {measured:,} measured."
    if not review.has_ledger:
        summary = (
            "No ledger yet. It records why each section, skill or hook is there, and when to test it again. "
            f"`ctxaudit review --write` starts one, with {followed}."
        )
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
        else "None yet. `ctxaudit ab init` sets up a test of what the instructions do to cost and pass rate."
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
    summary = "What the repository gives an agent to work with. " + (
        f"{weakest.name} is the weakest layer. {weakest.lacking[0].fix}"
        if weakest
        else "No layer lacks anything."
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
        "By the tokens that pruning takes off every start, then by unenforced security rules.",
        columns,
        rows,
        numbers=len(columns) - 2,
    )
    if failed := [(f"`{s.target}`", s.error) for s in standings if s.error]:
        yield Part("Not reviewed", "These could not be read.", ("Repository", "Why"), failed)

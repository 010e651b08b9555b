"""The report as lines for a terminal."""

from collections.abc import Iterator, Sequence

from ctxaudit.agents.registry import AGENTS
from ctxaudit.base.messages import count, listed
from ctxaudit.output.layout import Line
from ctxaudit.usage.advice import UNSEEN, UsageTopic
from ctxaudit.usage.record import Usage

_MOST_ITEMS = 10
_STYLES = {"harm": "bold red", "waste": "bold yellow", "unused": "bold yellow", "": ""}


def report_lines(usage: Usage, topics: Sequence[UsageTopic]) -> Iterator[Line]:
    yield Line("", ((basis(usage), "bold"),))
    for topic in topics:
        yield from (Line(), Line("", ((topic.title, "bold underline"),)))
        for item in topic.items[:_MOST_ITEMS]:
            yield Line("  ", ((item.subject, _STYLES[item.weight]),))
            yield Line("    ", (f"{item.seen[0].upper()}{item.seen[1:]}.",))
            yield Line("    → ", ((item.action, "" if item.weight else "dim"),))
        if more := topic.items[_MOST_ITEMS:]:
            yield Line("  ", (f"And {len(more)} more: `--format json` has every count.",))
    yield Line()
    yield from (Line("", ((note, "dim"),)) for note in caveats(usage))


def basis(usage: Usage) -> str:
    """Such as "41 sessions from 2027-01-04 to 2027-02-02: 30 of one agent and 11 of another"."""
    text = count(usage.sessions, "scripted session" if usage.scripted == usage.sessions else "session")
    if usage.first_day:
        first, last = usage.first_day, usage.last_day
        text += f" on {first}" if first == last else f" from {first} to {last}"
    agents = [
        f"{agent.title} {usage.agents[name]:,}" for name, agent in AGENTS.items() if name in usage.agents
    ]
    return f"{text} ({', '.join(agents)})" if agents else text


def caveats(usage: Usage) -> Iterator[str]:
    yield UNSEEN
    if usage.scripted:
        yield f"A script played {count(usage.scripted, 'session')}, so those show nothing about a model."
    if silent := usage.without_instructions:
        yield (
            f"The transcripts of {count(silent, 'session')} record no instructions. "
            "Those count for commands, skills and documents read, and for nothing else."
        )
    skipped = usage.skipped
    parts = {
        "{} that could not be read": (skipped.files, "file"),
        "{} of an unknown kind": (skipped.unknown_rows, "row"),
        "{} cut off, damaged or over 8 MiB": (skipped.damaged_lines, "line"),
    }
    if found := [text.format(count(*number)) for text, number in parts.items() if number[0]]:
        yield f"Skipped: {listed(found)}."

"""A pruning in words, and as JSON."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from itertools import dropwhile
from typing import Any, TypeVar

from ctxaudit.base.messages import count, listed
from ctxaudit.findings import Finding, LineRange
from ctxaudit.output.json import finding_record
from ctxaudit.output.layout import Line, as_comments
from ctxaudit.prune.model import Move, Obstacle, Pruning, Start

_OBSTACLES_SHOWN, _LEFT_SHOWN, _RANGES_SHOWN = 8, 20, 4
_Placed = TypeVar("_Placed", Finding, Obstacle)


def summary(pruning: Pruning, is_written: bool = False) -> str:
    lines = _lines(_as_written(pruning) if is_written else pruning)
    return as_comments(Line("", (text,)) for text in dropwhile(lambda text: not text, lines))


def record(pruning: Pruning) -> dict[str, Any]:
    return {
        "tokens_before": pruning.tokens_before,
        "tokens_after": pruning.tokens_after,
        "agents": [asdict(start) for start in pruning.starts],
        "files": [asdict(total) for total in pruning.totals],
        "created": list(pruning.created),
        "moves": [asdict(move) for move in pruning.moves],
        "cuts": [asdict(cut) for cut in pruning.cuts],
        "additions": [asdict(addition) for addition in pruning.additions],
        "skipped": [asdict(it) for it in pruning.skipped],
        "held": [hold._asdict() for hold in pruning.held],
        "left": [finding_record(finding) for finding in pruning.left],
    }


def described(move: Move) -> str:
    text = f'{_span(move.lines)} -> {move.to}: "{move.title}" {move.reason}'
    if not move.staying:
        return text
    return f"{text}; {_places(move.staying)} also {'stay' if _is_several(move.staying) else 'stays'}"


def _as_written(pruning: Pruning) -> Pruning:
    """With what is left to do at the places where the user will now find it."""

    def followed(it: _Placed) -> _Placed:
        place = pruning.places.get((it.path, it.line or 0))
        return replace(it, path=place[0], line=place[1]) if place else it

    return replace(
        pruning,
        left=[followed(it) for it in pruning.left],
        skipped=[followed(it) for it in pruning.skipped],
        starts=[replace(it, obstacles=tuple(map(followed, it.obstacles))) for it in pruning.starts],
    )


def _lines(pruning: Pruning) -> Iterator[str]:
    if not pruning.changes:
        yield "Nothing to prune."
    for start in pruning.starts if pruning.changes else ():
        yield f"{start.title} starts with {_change(start.before, start.after)}"
    for total in (total for total in pruning.totals if total.path in pruning.changes):
        yield from ("", f"{total.path}: {_change(total.before, total.after)}")
        rows = [(it.lines, -it.tokens, described(it)) for it in pruning.moves if it.path == total.path]
        cuts = (cut for cut in pruning.cuts if cut.path == total.path)
        rows += [
            (it.lines, -it.tokens, f"{_places(it.lines)} deleted, {it.rule}: {it.reason}") for it in cuts
        ]
        yield from (f"  {tokens:>+6,}  {text}" for _, tokens, text in sorted(rows))
        yield from (
            f"  {it.tokens:>+6,}  added: {it.reason}" for it in pruning.additions if it.path == total.path
        )
    for start in pruning.starts:
        yield from _what_holds(start)
    if pruning.held:
        yield ""
    yield from (f"Held back {it.path}:{it.line}-{it.end_line}: {it.reason}" for it in pruning.held)
    if pruning.skipped:
        yield from ("", "Not edited:", *map(_obstacle, pruning.skipped))
    if pruning.left:
        yield from ("", "Left for you to decide:")
    yield from (f"  {it.path}:{it.line} {it.rule}: {it.message}" for it in pruning.left[:_LEFT_SHOWN])
    if rest := pruning.left[_LEFT_SHOWN:]:
        yield f"  and {len(rest):,} more, which `ctxaudit` lists"


def _what_holds(start: Start) -> Iterator[str]:
    if start.obstacles:
        over = count(start.after - start.target, "token")
        yield from (
            "",
            f"{start.title} stays {over} over its limit of {start.target:,}. This holds it there:",
        )
    yield from map(_obstacle, start.obstacles[:_OBSTACLES_SHOWN])
    if rest := start.obstacles[_OBSTACLES_SHOWN:]:
        parts = count(len(rest), "smaller part")
        yield f"  {sum(it.tokens for it in rest):>6,}  {parts}, which `--format json` lists"


def _obstacle(it: Obstacle) -> str:
    place = f"{it.path}:{it.line}" if it.line else it.path
    title = f'"{it.title}"' if it.title and place else it.title
    return f"  {it.tokens:>6,}  {f'{place} {title}'.strip()}: {it.reason}"


def _span(lines: Sequence[LineRange]) -> str:
    return _places([(lines[0][0], lines[-1][1])])


def _places(lines: Sequence[LineRange]) -> str:
    ranges = (str(first) if first == last else f"{first}-{last}" for first, last in lines)
    return f"line{'s' * _is_several(lines)} {listed(ranges, most=_RANGES_SHOWN)}"


def _is_several(lines: Sequence[LineRange]) -> bool:
    return lines[0][0] != lines[-1][1]


def _change(before: int, after: int) -> str:
    return f"{before:,} -> {after:,} tokens ({(after - before) / max(before, 1):+.0%})"

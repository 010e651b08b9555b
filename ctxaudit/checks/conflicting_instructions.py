"""Two instructions that an agent loads together cannot both be followed.

The agent picks one, and not the same one each time. Decide which holds, and delete the other. If each is for
its own case, say which.
"""

from collections.abc import Iterator, Sequence

from ctxaudit.agents.inventory import STANDING_ROLES
from ctxaudit.base.messages import shortened
from ctxaudit.claims.conflicts.pairs import Conflict, are_loaded_together, conflicts
from ctxaudit.claims.provenance import in_force
from ctxaudit.facts import Facts
from ctxaudit.findings import Evidence, Finding

_PLACES_SHOWN = 5


def check(facts: Facts) -> Iterator[Finding]:
    by_cause: dict[tuple[str, str], list[Conflict]] = {}
    documents = in_force(facts.repo, facts.loaded_with_focus(*STANDING_ROLES))
    # "Base branch" answers two questions at once.
    by_places = {(it.first.place, it.second.place): it for it in conflicts(facts.repo, documents)}
    for conflict in by_places.values():
        if are_loaded_together(facts.repo, conflict.first.file, conflict.second.file):
            by_cause.setdefault((conflict.second.file.path, conflict.question), []).append(conflict)
    return map(_finding, by_cause.values())


def _finding(found: Sequence[Conflict]) -> Finding:
    question, first, second = found[0]
    sides = (side for conflict in found for side in (conflict.first, conflict.second))
    places = {side.place: side.document.lines[side.position.line - 1].strip() for side in sides}
    where = f"{'line ' if first.file == second.file else f'{first.file.path}:'}{first.position.line}"
    evidence = [
        Evidence(path, line, f'says "{shortened(text, 120)}"') for (path, line), text in places.items()
    ]
    return Finding(
        rule="conflicting-instructions",
        severity="warning",
        path=second.file.path,
        line=second.position.line,
        end_line=second.position.line,
        message=f"This and {where} disagree on {question}",
        fix="Decide which holds and delete the other, or say which case each is for.",
        evidence=tuple(evidence[:_PLACES_SHOWN]),
        identity=question,
    )

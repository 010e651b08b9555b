"""A permission rule, hook, settings file or ignore file does nothing.

Agents pass over most mistakes in their settings in silence: one trailing comma drops every deny rule, and a
hook that exits 1 blocks nothing. People then trust a guard that is not there. Each finding gives the form
that works.
"""

from collections.abc import Iterable, Iterator

from ctxaudit.agents.enforcement import Fault
from ctxaudit.agents.enforcers import setting_faults
from ctxaudit.facts import Facts
from ctxaudit.findings import Evidence, Finding


def check(facts: Facts) -> Iterator[Finding]:
    for fault in _merged(setting_faults(facts.repo)):
        if facts.repo.lacks(fault.place.path):
            continue
        line = fault.place.line or 1
        yield Finding(
            rule="ineffective-setting",
            severity=fault.severity,
            path=facts.repo.resolve(fault.place.path) or fault.place.path,
            line=line,
            end_line=line,
            message=fault.message,
            fix=fault.fix,
            evidence=fault.evidence or (fault.place,),
            replacement=fault.replacement,
            identity=fault.place.note,
        )


def _merged(faults: Iterable[Fault]) -> Iterable[Fault]:
    """An error is reported once for each place or faulty script, and a lesser fault once for each file."""
    merged: dict[tuple[str, str, Evidence | int | None], Fault] = {}
    for fault in dict.fromkeys(faults):
        is_in_a_script = fault.evidence and fault.evidence[0].path != fault.place.path
        cause = fault.evidence[0] if is_in_a_script else fault.place.line
        key = fault.place.path, fault.message, cause if fault.severity == "error" else None
        first = merged.get(key)
        merged[key] = first._replace(evidence=(*first.evidence, fault.place)) if first else fault
    return merged.values()

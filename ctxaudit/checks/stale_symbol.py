"""The text names a function, class, variable or key that the code does not have.

The agent searches for it in vain, or writes code that calls it, or makes a second one beside its successor.
Use the present name, or remove the line.
"""

from collections.abc import Iterator
from itertools import groupby

from ctxaudit.base.messages import listed
from ctxaudit.checks._roles import is_in_a_diary
from ctxaudit.claims.provenance import softened
from ctxaudit.claims.symbols.stale import stale_symbols
from ctxaudit.facts import Facts
from ctxaudit.findings import Finding


def check(facts: Facts) -> Iterator[Finding]:
    found = (
        it
        for it in stale_symbols(facts)
        if not is_in_a_diary(facts.repo, it.absence.file, it.absence.symbol.block)
    )
    by_line = groupby(found, lambda it: (it.absence.file, it.absence.symbol.line))
    for (file, line), group in by_line:
        stale = {it.absence.symbol.name: it for it in group}
        finding = Finding(
            rule="stale-symbol",
            severity="error" if any(it.is_an_error for it in stale.values()) else "warning",
            path=file.path,
            line=line,
            end_line=line,
            message=f"The code has no {listed((f'`{name}`' for name in stale), 'or', most=4)}",
            fix="Use the present name, or remove what the line says of it.",
            evidence=tuple(it.evidence for it in stale.values()),
            identity=" ".join(stale),
        )
        yield softened(facts.repo, file, finding)

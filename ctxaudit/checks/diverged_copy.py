"""Twin files or mirrored skills have drifted apart, so agents are told different things.

Someone edited one copy and not the other. Settle which is right, then keep one text: make the other file an
import or a link, so that it cannot happen again.
"""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from ctxaudit.base.messages import count, listed, shortened
from ctxaudit.claims.copies import Divergence, Mirror, diverged_instructions, diverged_skills, mirrors
from ctxaudit.facts import Facts
from ctxaudit.findings import Evidence, Finding
from ctxaudit.repo.ignore import is_template
from ctxaudit.repo.paths import is_hidden

_FEWEST_MIRRORED, _MIRRORED_SHARE = 3, 0.75
_MOST_LINES_SHOWN = 20


def check(facts: Facts) -> Iterator[Finding]:
    for apart in diverged_instructions(facts):
        if not is_template(apart.fuller.path):
            message = f"This file and {apart.other.path} share {count(apart.shared, 'line')}, and differ in"
            lines = len(apart.only_in_fuller) + len(apart.only_in_other)
            fix = "Bring what is right into one of them, and make the other an import of it or a link to it."
            yield _finding([apart], f"{message} {lines:,}", fix, apart.other.path)
    for scope in {file.scope for file, _ in facts.in_focus("skill") if is_hidden(file.path)}:
        for mirror in () if is_template(f"{scope}/") else mirrors(facts.repo, scope):
            yield from _in_mirror(facts, mirror)


def _in_mirror(facts: Facts, mirror: Mirror) -> Iterator[Finding]:
    places = " and ".join(mirror.folders)
    if drifted := list(diverged_skills(facts.repo, mirror)):
        names = listed((apart.fuller.path.split("/")[-2] for apart in drifted), most=4)
        fix = "Bring what is right into one folder, and make the other's skills links to it."
        yield _finding(drifted, f"The copies of {names} in {places} have drifted apart", fix, places)
    for source, copy in ((0, 1), (1, 0)):
        all_of_them, mirrored = mirror.skills[source], mirror.skills[copy]
        missing = sorted(all_of_them.keys() - mirrored.keys())
        is_a_mirror = len(mirrored) >= max(_FEWEST_MIRRORED, _MIRRORED_SHARE * len(all_of_them))
        if missing and is_a_mirror and mirrored.keys() <= all_of_them.keys():
            folder = mirror.folders[copy]
            yield Finding(
                rule="diverged-copy",
                severity="note",
                path=all_of_them[missing[0]],
                line=1,
                end_line=1,
                message=f"{folder} mirrors {mirror.folders[source]}, but lacks {listed(missing, most=4)}",
                fix=f"Link what is missing from {folder}, unless it is meant for one agent only.",
                evidence=(Evidence(folder, None, f"has the other {count(len(mirrored), 'skill')}"),),
                identity=f"{folder} lacks {' '.join(missing)}",
            )


def _finding(drifted: Sequence[Divergence], message: str, fix: str, identity: str) -> Finding:
    evidence = [
        Evidence(parsed.path, line, f"only here: {shortened(parsed.lines[line - 1].strip(), 120)}")
        for apart in drifted
        for pair in zip_longest(apart.only_in_fuller, apart.only_in_other)
        for parsed, line in zip((apart.fuller, apart.other), pair, strict=True)
        if line
    ]
    line = drifted[0].only_in_fuller[0]
    return Finding(
        rule="diverged-copy",
        severity="warning",
        path=drifted[0].fuller.path,
        line=line,
        end_line=line,
        message=message,
        fix=fix,
        evidence=tuple(evidence[:_MOST_LINES_SHOWN]),
        identity=" ".join(sorted({identity, drifted[0].fuller.path})),
    )

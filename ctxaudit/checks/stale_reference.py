"""The text refers to a skill, subagent or section that is not there, or that the model may not invoke.

The agent looks for it, fails, and goes on without what it held. Use the present name, or drop the reference.
"""

from collections.abc import Iterator

from ctxaudit.claims.provenance import provenance, softened
from ctxaudit.claims.references import (
    Broken,
    manual_only_skills,
    missing_by_name,
    missing_sections,
    missing_titles,
)
from ctxaudit.facts import Facts
from ctxaudit.findings import Finding

_SEARCHES = {
    missing_by_name: "Name the one that took its place, or remove the reference.",
    manual_only_skills: "Point to its SKILL.md instead, have the user start it, or drop that setting.",
    missing_sections: "Link to the heading's present name, or remove the link.",
    missing_titles: "Give the heading's present name, or remove the reference.",
}


def check(facts: Facts) -> Iterator[Finding]:
    for file, parsed in facts.in_focus():
        for search, fix in _SEARCHES.items():
            for broken in search(facts.repo, parsed):
                if provenance(facts.repo, file).kind not in ("template", "vendored"):
                    yield softened(facts.repo, file, _finding(file.path, broken, fix))


def _finding(path: str, broken: Broken, fix: str) -> Finding:
    return Finding(
        rule="stale-reference",
        severity="error" if broken.is_proven else "warning",
        path=path,
        line=broken.line,
        end_line=broken.line,
        message=f"`{broken.written}` {broken.problem}",
        fix=f"Write `{broken.successor}`." if broken.successor else fix,
        evidence=(broken.evidence,),
        identity=broken.written,
        replacement=(broken.written, broken.successor) if broken.successor else None,
    )

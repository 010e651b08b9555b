"""A section describes what the agent can see for itself.

Folder trees, module tours, stack lists, feature lists and architecture narration are paid for in every
session that loads them, and go stale. An agent lists folders and reads manifests when it needs to.
Delete the description, or move it to a document that is read on demand. Keep the commands, rules,
warnings and reasons inside it: `ctxaudit prune` does.
"""

from collections import Counter
from collections.abc import Iterator

from ctxaudit.agents.inventory import STANDING_ROLES, ContextFile
from ctxaudit.agents.loading import load
from ctxaudit.documents import Document
from ctxaudit.facts import Facts
from ctxaudit.findings import Evidence, Finding
from ctxaudit.redundancy.entries import LISTED, Kind
from ctxaudit.redundancy.overviews import Overview, overviews

_WORDING: dict[Kind, tuple[str, str]] = {
    "path": ("lists files and folders that the agent can list itself", "are file or folder names"),
    "module": ("is a tour of modules that the agent can open itself", "are named after a source file"),
    "technology": ("lists a stack that the repository already shows", "name a technology"),
    "route": ("lists routes that the code already declares", "are HTTP routes"),
    "readme": ("repeats the README", "are in the README in much the same words"),
    "prose": ("mostly describes what the agent can read for itself", "only describe"),
}
_LINES_NAMED = 6


def check(facts: Facts) -> Iterator[Finding]:
    for file, document in facts.documents(*STANDING_ROLES):
        if file.role == "rule" and _is_loaded_on_request(facts, file):
            continue
        # Rules and nested files are terse, and often state a rule as a fact. There it takes a sure case.
        is_main_file = file.role == "instructions" and not file.scope
        for overview in overviews(facts.repo, document, file.scope, only_with_cuts=not is_main_file):
            yield _finding(document, overview)


def _is_loaded_on_request(facts: Facts, rule: ContextFile) -> bool:
    """Such a rule is reference text, like a skill's body."""
    agent = "cursor" if rule.path.endswith(".mdc") else "copilot"
    later = load(facts.repo, agent, rule.scope).on_demand
    return any(file.path == rule.path and file.trigger and file.trigger.on_request for file in later)


def _finding(document: Document, overview: Overview) -> Finding:
    section, total = overview.section, len(overview.entries)
    kinds = Counter[Kind]("path" if entry.kind == "branch" else entry.kind for entry in overview.entries)
    kind, count = next((pair for pair in kinds.most_common() if pair[0] in LISTED), ("prose", 0))
    if 2 * count < total:
        kind, count = "prose", sum(not entry.guidance for entry in overview.entries)
    what, proof = _WORDING[kind]
    sources = [
        e.subject.source for e in overview.entries if e.kind == kind and e.subject and e.subject.source
    ]
    return Finding(
        rule="overview-section",
        severity="warning",
        path=document.path,
        line=section.line,
        end_line=overview.end_line,
        message=f'"{section.title}" {what}' if section.title else f"The opening text {what}",
        fix=_fix(overview),
        evidence=(
            Evidence(document.path, section.line, f"{count} of {total} entries {proof}"),
            *(Evidence(path, None, f"has {sources.count(path)} of them") for path in dict.fromkeys(sources)),
        ),
        identity=section.title,
        tokens=sum(document.tokens(*cut) for cut in overview.cuts or [(section.line, overview.end_line)]),
        cuts=overview.cuts,
    )


def _fix(overview: Overview) -> str:
    if not overview.cuts:
        return "Shorten it to what the repository does not show."
    if not (kept := [entry.lines[0] for entry in overview.entries if entry.guidance]):
        return "Delete the description, or move it to a document that is read on demand."
    lines = ", ".join(map(str, kept[:_LINES_NAMED])) + (" and more" if len(kept) > _LINES_NAMED else "")
    return f"Delete the description, and keep the guidance on line{'s' * (len(kept) > 1)} {lines}."

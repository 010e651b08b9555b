"""A section describes what the agent can see for itself.

Folder trees, module tours, stack lists, feature lists and architecture narration are paid for in every
session that loads them, and go stale. An agent lists folders and reads manifests when it needs to.
Delete the description, or move it to a document that is read on demand, and keep the commands and rules
inside it. `ctxaudit prune` moves it, and in a lean file `ctxaudit prune --move` does.
"""

from collections import Counter
from collections.abc import Iterator

from ctxaudit.agents.definition import Agent
from ctxaudit.agents.inventory import ContextFile
from ctxaudit.agents.loading import load
from ctxaudit.agents.registry import written_for
from ctxaudit.checks._roles import Text, finding_on, standing_texts
from ctxaudit.facts import Facts
from ctxaudit.findings import Evidence, Finding
from ctxaudit.roles.listings import Listed, ListedKind, drawn_names, listed_by
from ctxaudit.roles.passages import OVERVIEW, SURE_OVERVIEW, Passage, passages

_FAULT_AND_PROOF: dict[ListedKind | None, tuple[str, str]] = {
    "path": ("lists files and folders that the agent can list itself", "are file or folder names"),
    "module": ("is a tour of modules that the agent can open itself", "are named after a source file"),
    "technology": ("lists a stack that the repository already shows", "name a technology"),
    "route": ("lists routes that the code already declares", "are HTTP routes"),
    "readme": ("repeats the README", "are in the README in much the same words"),
    None: ("mostly describes what the agent can read for itself", "only describe"),
}


def check(facts: Facts) -> Iterator[Finding]:
    for text in standing_texts(facts):
        file = text.file
        if file.role == "rule" and _is_loaded_on_request(facts, file):
            continue
        # Rules and nested files are terse, and often state a rule as a fact. There it takes a sure case.
        is_main_file = file.role == "instructions" and not file.scope
        for passage in passages(text.roles, OVERVIEW if is_main_file else SURE_OVERVIEW):
            yield _finding(text, passage)


def _is_loaded_on_request(facts: Facts, rule: ContextFile) -> bool:
    """Such a rule is reference text, like a skill's body."""
    agent = written_for(rule.path)
    later = load(facts.repo, agent.name, rule.scope).on_demand if isinstance(agent, Agent) else ()
    return any(file.path == rule.path and file.trigger and file.trigger.on_request for file in later)


def _finding(text: Text, passage: Passage) -> Finding:
    entries = list(_entries(text, passage))
    kinds = Counter(listed.kind for listed, _ in entries if listed)
    kind = next((kind for kind, count in kinds.most_common(1) if 2 * count >= len(entries)), None)
    count = kinds[kind] if kind else sum(describes for _, describes in entries)
    fault, proof = _FAULT_AND_PROOF[kind]
    sources = Counter(listed.source for listed, _ in entries if listed and listed.kind == kind)
    tally = f"{count} of {len(entries)} entries {proof}" if entries[1:] else "is one block of description"
    return finding_on(
        text,
        passage,
        rule="overview-section",
        fault=fault,
        fix="Delete the description, or move it to a document that is read on demand",
        evidence=(
            Evidence(text.file.path, passage.line, tally),
            *(Evidence(path, None, f"has {times} of them") for path, times in sources.items() if path),
        ),
    )


def _entries(text: Text, passage: Passage) -> Iterator[tuple[Listed | None, bool]]:
    """Each paragraph, item, row and line of a tree: what it lists, and whether it only describes."""
    features = text.roles.features
    for block in passage.blocks:
        found = features.observed(block)
        if "code:tree" in found:
            yield from ((Listed("path"), True) for _ in drawn_names(features.repo, block))
        elif "shape:header" not in found:
            listed = listed_by(features.repo, features.document, features.scope, block)
            yield listed, "force:any" not in found and "command" not in found

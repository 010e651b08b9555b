"""A file is written for an agent that never loads it.

It has the wrong name or place, another file hides it, or a setting blocks it, and no agent says so. The
commonest case is an AGENTS.md beside a CLAUDE.md: Claude Code then reads only CLAUDE.md. That is a warning,
or a note when CLAUDE.md points to it. A line `@AGENTS.md` in CLAUDE.md settles it.
"""

from collections.abc import Iterator
from dataclasses import replace

from ctxaudit.agents.definition import Agent
from ctxaudit.agents.in_use import agents_in_use, agents_set_up
from ctxaudit.agents.inventory import files_for, is_prose
from ctxaudit.agents.loading import load, reads
from ctxaudit.agents.losses import not_loaded
from ctxaudit.agents.registry import AGENT_NAMES, READERS, USUAL_AGENTS, agent_named, written_for
from ctxaudit.agents.skills import readable
from ctxaudit.agents.strays import Stray, loose_skills, strays
from ctxaudit.base.memo import fact
from ctxaudit.claims.conflicts.pairs import conflicts
from ctxaudit.claims.copies import diverged_instructions
from ctxaudit.facts import Facts
from ctxaudit.findings import Evidence, Finding
from ctxaudit.repo import Repo
from ctxaudit.repo.ignore import is_template
from ctxaudit.repo.paths import basename, join, parent

_MANIFESTS = ("plugin.json", "marketplace.json")


def check(facts: Facts) -> Iterator[Finding]:
    repo = facts.repo
    audited = {file.path for file in facts.files if not is_template(file.path)}
    for stray in strays(repo):
        if stray.agent in (facts.config.agents or AGENT_NAMES) and not _is_reached(facts, stray):
            yield _misplaced(repo, stray)
    yield from _loose_skills(facts, audited)
    bare_names = dict(_bare_names(facts))
    yield from bare_names.values()
    for agent in map(agent_named, agents_in_use(repo, facts.config)):
        yield from _dropped_subagents(repo, agent, audited)
        if unloaded := agent.part("unloaded"):
            found = unloaded.findings(repo, facts.config, audited - bare_names.keys())
            yield from (_minding_divergence(facts, finding) for finding in found)


def _minding_divergence(facts: Facts, finding: Finding) -> Finding:
    """To import a twin that says otherwise would put both versions in front of the model."""
    pair = {finding.path, facts.repo.resolve(finding.evidence[0].path)}
    both = [(file, parsed) for file, parsed in facts.documents("instructions") if file.path in pair]
    between = (
        it for it in conflicts(facts.repo, both if both[1:] else []) if it.first.file != it.second.file
    )
    if conflict := next(between, None):
        places = " and ".join(
            f"{it.file.path}:{it.position.line}" for it in (conflict.first, conflict.second)
        )
        fix = f"{places} disagree on {conflict.question}, so settle that first. {finding.fix}"
    elif any(pair == {it.fuller.path, it.other.path} for it in diverged_instructions(facts)):
        fix = f"The two files disagree, so settle that first (see `diverged-copy`). {finding.fix}"
    else:
        return finding
    return replace(finding, fix=fix, addition=None, addition_path=None)


def _is_reached(facts: Facts, stray: Stray) -> bool:
    """Whether a setting, a link or an import brings the file in after all, or something points to it."""
    repo = facts.repo
    if stray.path in _named_by_settings(repo) or any(
        reads(repo, agent, "", stray.path) for agent in {stray.agent, *USUAL_AGENTS}
    ):
        return True
    is_skill = basename(stray.path).lower() == "skill.md"
    name = "/".join(stray.path.split("/")[-2:]) if is_skill else basename(stray.path)
    # A workflow or a manifest may hand the file to an agent.
    handlers = [*repo.walk(".github/workflows"), *repo.named(*_MANIFESTS)]
    others = (path for path in (*(file.path for file in facts.files), *handlers) if path != stray.path)
    return any(name in (repo.text(path) or "") for path in others)


@fact
def _named_by_settings(repo: Repo) -> frozenset[str]:
    return frozenset(path for it in READERS if it.named_files for path, _, _ in it.named_files(repo))


def _misplaced(repo: Repo, stray: Stray) -> Finding:
    message = f"{agent_named(stray.agent).title} never loads this file: {stray.why}"
    evidence = Evidence(stray.proper, None, "is where it looks, and does not exist")
    return not_loaded(repo, stray.path, "error", message, f"Move it to {stray.proper}.", evidence)


def _loose_skills(facts: Facts, audited: set[str]) -> Iterator[Finding]:
    for name in agents_set_up(facts.repo, facts.config)[:1]:
        folder = agent_named(name).skills.folders[0]
        for path in audited.intersection(loose_skills(facts.repo)):
            message = "No agent looks for a skill in this folder, and nothing here points to it"
            evidence = Evidence(folder, None, f"is where {agent_named(name).title} looks")
            fix = f"Move its folder into {folder}/, or link it from there."
            yield replace(not_loaded(facts.repo, path, "warning", message, fix, evidence), identity=path)


def _bare_names(facts: Facts) -> Iterator[tuple[str, Finding]]:
    """A file that holds only another's name, as a link does that was saved as text. Each with that other."""
    repo = facts.repo
    for file, parsed in facts.documents("instructions"):
        name, agent = parsed.text.strip(), written_for(file.path)
        if not isinstance(agent, Agent) or not is_prose(name) or any(map(str.isspace, name)):
            continue
        target = repo.resolve(join(parent(file.path), name))
        if target and target != file.path and not reads(repo, agent.name, file.scope, target):
            message = f"This file holds only a name, so {agent.title} never loads {target}"
            fix = f"Write `@{name}`." if agent.imports else f"Replace this file with a link to `{name}`."
            finding = not_loaded(
                repo, target, "warning", message, fix, Evidence(target, None, "is not loaded")
            )
            replacement = (name, f"@{name}") if agent.imports else None
            yield target, replace(finding, path=file.path, replacement=replacement)


def _dropped_subagents(repo: Repo, agent: Agent, audited: set[str]) -> Iterator[Finding]:
    """A file there with no front matter, or in a folder named after a subagent, is a note that one reads."""
    for file in files_for(repo, agent):
        is_own = file.role == "subagent" and written_for(file.path) is agent and file.path.endswith(".md")
        parsed = readable(repo, file.path) if is_own else None
        flaw = load(repo, agent.name, "").subagent_flaw(parsed) if parsed and parsed.path in audited else None
        if parsed and flaw and flaw.kind != "missing" and not repo.is_file(f"{parent(file.path)}.md"):
            message = f"{agent.title} drops this subagent: {flaw.problem}"
            evidence = Evidence(parsed.path, flaw.line, f"{agent.title} {agent.observed}: {flaw.problem}")
            yield not_loaded(repo, parsed.path, "error", message, flaw.fix, evidence)

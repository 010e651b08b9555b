"""An `@path` import brings in nothing, or brings in a secret.

Claude Code skips a failed import without a word, so the instructions in that file are never seen. A path
counts from the importing file, not from the root. Correct the path, or put it in backticks if it is only
a mention. Never import a file such as `.env`: its contents go to the model in every session.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ctxaudit.agents.definition import Agent
from ctxaudit.agents.imports import Import, ImportSyntax
from ctxaudit.agents.in_use import agents_in_use, agents_set_up
from ctxaudit.agents.inventory import STANDING_ROLES, ContextFile, imports_in, is_prose
from ctxaudit.agents.loading import load, reads
from ctxaudit.agents.registry import AGENTS, agent_named, written_for
from ctxaudit.agents.secrets import holds_secrets
from ctxaudit.base.memo import fact
from ctxaudit.facts import Facts
from ctxaudit.findings import Evidence, Finding, Severity
from ctxaudit.prose.placeholders import has_slot
from ctxaudit.repo import Repo, history
from ctxaudit.repo.ignore import is_ignored, is_template
from ctxaudit.repo.paths import basename, escapes, is_hidden, is_within, join, parent, route_to

_ELIDED_OR_WITH_LINE = re.compile(r"\.\.\./|path/to/|:L?\d")
_LONGEST_PATH = 260
_PLAIN_PATH = re.compile(r"[A-Za-z0-9_./-]*[A-Za-z0-9]")


class _Failure(NamedTuple):
    problem: str
    fix: str
    evidence: Evidence
    severity: Severity = "error"
    replacement: tuple[str, str] | None = None


def check(facts: Facts) -> Iterator[Finding]:
    repo = facts.repo
    for file, parsed in facts.in_focus(*STANDING_ROLES):
        if "@" not in parsed.text:
            continue
        reported = set()
        for agent, syntax in _importing_agents(facts, file):
            for found in syntax.find(repo, file.path):
                failure = _failure(facts, agent, syntax, found)
                if failure and (found.line, found.written) not in reported:
                    reported.add((found.line, found.written))
                    yield _finding(found, failure)
            yield from _near_misses(repo, file, agent, syntax)
        yield from _sent_as_text(facts, file)


def _importing_agents(facts: Facts, file: ContextFile) -> list[tuple[Agent, ImportSyntax]]:
    """One whose imports few rely on speaks only for a file that none of the others reads."""
    repo, agents = facts.repo, map(agent_named, agents_in_use(facts.repo, facts.config))
    importing = [
        (it, it.imports) for it in agents if it.imports and (it.imports.in_rules or file.role != "rule")
    ]
    # Asked first, since it takes far longer to work out who reads the file.
    finders = (finder for _, syntax in importing for finder in (syntax.find, syntax.near_misses) if finder)
    if not any(any(finder(repo, file.path)) for finder in finders):
        return []
    readers = [(agent, syntax) for agent, syntax in importing if _is_read(repo, agent, file)]
    return [(agent, syntax) for agent, syntax in readers if syntax.is_relied_on] or readers


def _is_read(repo: Repo, agent: Agent, file: ContextFile) -> bool:
    return any(reads(repo, agent.name, cwd, file.path) for cwd in ("", file.scope))


def _near_misses(repo: Repo, file: ContextFile, agent: Agent, syntax: ImportSyntax) -> Iterator[Finding]:
    """Only a warning, since the agent can still open the file."""
    is_its_own = file.role == "instructions" and written_for(file.path) is agent
    for found in syntax.near_misses(repo, file.path) if syntax.near_misses and is_its_own else ():
        target = found.target(repo)
        if repo.is_file(target) and not reads(repo, agent.name, file.scope, repo.resolve(target) or target):
            problem = f"{_opening(agent, found)}: the `@` must follow a space"
            fix = "Put a space before the `@`, or drop the `@` if this is only a pointer."
            evidence = Evidence(target, None, "exists, and is not loaded")
            yield _finding(found, _Failure(problem, fix, evidence, "warning"))


def _sent_as_text(facts: Facts, file: ContextFile) -> Iterator[Finding]:
    """The first whole-line import in a file that an agent with settings here reads, and does not expand."""
    repo, agents = facts.repo, map(agent_named, agents_set_up(facts.repo, facts.config))
    plain = [
        it
        for it in agents
        if it.observed and not it.imports and (facts.config.agents or it.settings_in(repo))
    ]
    for agent in (agent for agent in plain if _is_read(repo, agent, file)):
        for found in imports_in(repo, file.path):
            target = repo.resolve(found.target(repo)) or ""
            is_whole_line = (repo.text(file.path) or "").split("\n")[
                found.line - 1
            ].strip() == f"@{found.written}"
            if is_whole_line and is_prose(target) and not reads(repo, agent.name, file.scope, target):
                problem = f"{agent.title} has no imports, so it gets `@{found.written}` as plain text"
                fix = "Move that file's text here, or say in a sentence when to read it."
                evidence = Evidence(target, None, f"exists, and {agent.title} does not load it")
                yield _finding(found, _Failure(problem, fix, evidence, "warning"))
                return


def _failure(facts: Facts, agent: Agent, syntax: ImportSyntax, found: Import) -> _Failure | None:
    repo, target = facts.repo, found.target(facts.repo)
    if len(found.written) > _LONGEST_PATH:
        return None
    if holds_secrets(real := repo.resolve(target) or target):
        return _secret(repo, found, real) if repo.is_file(real) or is_ignored(repo, real) else None
    if repo.is_file(target):
        return _passed_over(repo, agent, syntax, found)
    if found.in_code or has_slot(found.written) or _ELIDED_OR_WITH_LINE.search(found.written):
        return None
    failure = _unresolved(facts, agent, syntax, found)
    return failure if failure and not _may_exist_elsewhere(repo, found) else None


def _unresolved(facts: Facts, agent: Agent, syntax: ImportSyntax, found: Import) -> _Failure | None:
    repo, target = facts.repo, found.target(facts.repo)
    is_certain = syntax.is_relied_on and agent.name in agents_set_up(repo, facts.config)
    if _is_meant_as_import(repo, found):
        # To an agent that imports nothing, a path from the root is a pointer that works.
        is_pointer = not is_certain and repo.exists(join("", _plain(found.written).lstrip("/")))
        return None if is_pointer else _missing(repo, _opening(agent, found), found)
    if syntax.garbles_misses and is_certain:
        problem = f"{agent.title} takes `@{found.written}` for an import, and sends an error in its place"
        return _Failure(problem, "Put it in backticks.", Evidence(target, None, "is no file"), "warning")
    return None


def _opening(agent: Agent, found: Import) -> str:
    return f"{agent.title} imports nothing for `@{found.written}`"


def _is_meant_as_import(repo: Repo, found: Import) -> bool:
    """As opposed to a package scope, a decorator, a path alias or a person."""
    path = _plain(found.written)
    top = path.partition("/")[0]
    if f"@{top}" in repo.folders_by_name:
        return False  # Such as @types/.
    if is_prose(path) or (path.startswith(("./", "../")) and (found.alone or "." in basename(path))):
        return True
    is_text = all(it.imports.is_importable(path) for it in AGENTS.values() if it.imports)
    if "." not in basename(path) or not is_text or path.startswith("/"):
        return found.alone and repo.is_dir(found.target(repo))
    could_be_a_package = path.count("/") == 1 and path.endswith(".js")
    return (
        (found.alone and not could_be_a_package)
        or repo.exists(top)
        or repo.exists(join(parent(found.source), top))
    )


def _may_exist_elsewhere(repo: Repo, found: Import) -> bool:
    """Whether the file may well be there on a developer's machine, where we cannot look."""
    target = found.target(repo)
    if target.startswith("/"):
        return not repo.is_file(target.lstrip("/"))
    if escapes(target) or found.written.startswith("~") or is_template(found.source):
        return True
    is_installed = "node_modules/" in target or any(is_within(target, folder) for folder in repo.submodules)
    return is_installed or ".local." in target or is_ignored(repo, target)


def _missing(repo: Repo, opening: str, found: Import) -> _Failure:
    target, written, folder = found.target(repo), found.written, parent(found.source)
    if repo.is_dir(target) or "*" in written:
        evidence = Evidence(target, None, "is not one file")
        return _Failure(f"{opening}: an import takes one file", "Import each file by its name.", evidence)
    if repo.is_file(plain := join(folder, _plain(written))):
        problem = f"{opening}: it takes `{written.removeprefix(_plain(written))}` as part of the path"
        return _Failure(problem, "Leave a space after the path.", Evidence(plain, None, "is the file meant"))
    removal = history.removals(repo, [target]).get(target)
    if removal and (new := history.renamed_to(repo, removal)) and repo.text(new):
        proper = "@" + route_to(new, folder).replace(" ", "\\ ")
        problem, change = f"{opening}: it was renamed {removal.when}", (f"@{written}", proper)
        return _Failure(problem, f"Write `{proper}`.", removal.evidence(new), replacement=change)
    if meant := _probable_file(repo, written):
        evidence = Evidence(meant, None, "is probably the file meant")
        proper = route_to(meant, folder)
        fix = f"Write `@{proper}`."
        # Started in this folder, an agent may ask before it imports from above. A link needs no approval.
        is_above = proper.startswith("../") and not is_hidden(folder)
        if is_above and repo.read_text(found.source).strip() == "@AGENTS.md":
            fix = f"Replace this file with a link to `{proper}`, or write `@{proper}`."
        return _Failure(f"{opening}: there is no {target}", fix, evidence)
    fix = "Restore the file, or remove the import."
    return _Failure(f"{opening}: there is no {target}", fix, Evidence(target, None, "does not exist"))


def _probable_file(repo: Repo, written: str) -> str | None:
    if repo.is_file(from_root := join("", written.lstrip("/"))):
        return from_root
    namesakes = _by_lower_case_name(repo).get(basename(written).lower(), ())
    return namesakes[0] if len(namesakes) == 1 else None


@fact
def _by_lower_case_name(repo: Repo) -> dict[str, list[str]]:
    index: dict[str, list[str]] = {}
    for name, paths in repo.by_name.items():
        index.setdefault(name.lower(), []).extend(paths)
    return index


def _passed_over(repo: Repo, agent: Agent, syntax: ImportSyntax, found: Import) -> _Failure | None:
    """The file exists, and still does not load."""
    path, opening = repo.resolve(found.target(repo)) or "", _opening(agent, found)
    if not syntax.is_importable(path):
        if not found.in_code and (found.alone or is_prose(path)):
            evidence = Evidence(path, None, "exists, with an extension that is not imported")
            fix = "Rename the file to .md, or tell the agent to read it."
            return _Failure(f"{opening}: it skips files of this type", fix, evidence)
        return None
    hops = syntax.hops
    is_last_hop = len(load(repo, agent.name, "").importers_of(found.source)) == hops
    if is_last_hop and repo.text(path) and not reads(repo, agent.name, "", path):
        evidence = Evidence(found.source, None, f"is itself {hops} imports deep")
        return _Failure(f"{opening}: it follows only {hops} hops", "Import it from higher up.", evidence)
    return None


def _secret(repo: Repo, found: Import, path: str) -> _Failure:
    note = (
        f"{repo.size(path):,} bytes, which the audit did not read" if repo.is_file(path) else "is git-ignored"
    )
    problem = f"`@{found.written}` asks for a file of secrets to go to the model in every session"
    return _Failure(problem, "Remove the `@`, so that the file is only named.", Evidence(path, None, note))


def _plain(written: str) -> str:
    """Without the punctuation that clings to the path."""
    found = _PLAIN_PATH.match(written)
    return found[0] if found and "." in basename(found[0]) else written


def _finding(found: Import, failure: _Failure) -> Finding:
    return Finding(
        rule="broken-import",
        severity=failure.severity,
        path=found.source,
        line=found.line,
        end_line=found.line,
        message=failure.problem,
        fix=failure.fix,
        evidence=(failure.evidence,),
        identity=found.written,
        replacement=failure.replacement,
    )

"""An `@path` import brings in nothing, or brings in a secret.

Claude Code skips a failed import without a word, so the instructions in that file are never seen. A path
counts from the importing file, not from the root. Correct the path, or put it in backticks if it is only
a mention. Never import a file such as `.env`: its contents go to the model in every session.
"""

import re
from collections.abc import Iterator
from posixpath import relpath
from typing import NamedTuple

from ctxaudit.agents.claude_code import imports as claude
from ctxaudit.agents.gemini import imports as gemini
from ctxaudit.agents.imports import Import
from ctxaudit.agents.in_use import agents_in_use, agents_set_up
from ctxaudit.agents.inventory import STANDING_ROLES, ContextFile, is_prose, is_template
from ctxaudit.agents.loading import context_type, load, reads
from ctxaudit.agents.secrets import holds_secrets
from ctxaudit.base.memo import fact
from ctxaudit.facts import Facts
from ctxaudit.findings import Evidence, Finding, Severity
from ctxaudit.repo import Repo
from ctxaudit.repo.ignore import is_ignored
from ctxaudit.repo.paths import basename, escapes, is_within, join, parent

_SYNTAXES = {"claude-code": claude, "gemini": gemini, "copilot": claude}
_PLACEHOLDER_OR_LINE_NUMBER = re.compile(r"[<>{}$\[]|\.\.\./|path/to/|:L?\d")
_LONGEST_PATH = 260
_PLAIN_PATH = re.compile(r"[A-Za-z0-9_./-]*[A-Za-z0-9]")


class _Failure(NamedTuple):
    problem: str
    fix: str
    evidence: Evidence
    severity: Severity = "error"


def check(facts: Facts) -> Iterator[Finding]:
    repo = facts.repo
    for file, _ in facts.documents(*STANDING_ROLES):
        reported = set()
        for agent in _importing_agents(facts, file) if _has_imports(facts, file) else ():
            for found in _SYNTAXES[agent].imports_in(repo, file.path):
                failure = _failure(facts, agent, found)
                if failure and (found.line, found.written) not in reported:
                    reported.add((found.line, found.written))
                    yield _finding(found, failure)
            if agent == "claude-code" and basename(file.path) == "CLAUDE.md":
                yield from _near_misses(repo, file)


def _has_imports(facts: Facts, file: ContextFile) -> bool:
    """Asked first, since it takes far longer to work out who reads the file."""
    repo, agents = facts.repo, agents_in_use(facts.repo, facts.config)
    found = (syntax.imports_in(repo, file.path) for agent, syntax in _SYNTAXES.items() if agent in agents)
    return any(found) or (basename(file.path) == "CLAUDE.md" and any(claude.near_misses(repo, file.path)))


def _near_misses(repo: Repo, file: ContextFile) -> Iterator[Finding]:
    """Only a warning, since the agent can still open the file."""
    for found in claude.near_misses(repo, file.path):
        target = found.target(repo)
        if repo.is_file(target) and not reads(
            repo, "claude-code", file.scope, repo.resolve(target) or target
        ):
            problem = f"{_opening('claude-code', found)}: the `@` must follow a space"
            fix = "Put a space before the `@`, or drop the `@` if this is only a pointer."
            evidence = Evidence(target, None, "exists, and is not loaded")
            yield _finding(found, _Failure(problem, fix, evidence, "warning"))


def _importing_agents(facts: Facts, file: ContextFile) -> list[str]:
    """Copilot, known only from its documentation, speaks for a file that neither of the others reads."""
    agents = [
        agent
        for agent in agents_in_use(facts.repo, facts.config)
        if agent in _SYNTAXES and any(reads(facts.repo, agent, cwd, file.path) for cwd in ("", file.scope))
    ]
    return [agent for agent in agents if agent != "copilot"] or ([] if file.role == "rule" else agents)


def _failure(facts: Facts, agent: str, found: Import) -> _Failure | None:
    repo, target = facts.repo, found.target(facts.repo)
    if len(found.written) > _LONGEST_PATH:
        return None
    if holds_secrets(real := repo.resolve(target) or target):
        return _secret(repo, found, real) if repo.is_file(real) or is_ignored(repo, real) else None
    if repo.is_file(target):
        return _passed_over(repo, agent, found)
    if found.in_code or _PLACEHOLDER_OR_LINE_NUMBER.search(found.written):
        return None
    failure = _unresolved(facts, agent, found)
    return failure if failure and not _may_exist_elsewhere(repo, found) else None


def _unresolved(facts: Facts, agent: str, found: Import) -> _Failure | None:
    repo, target = facts.repo, found.target(facts.repo)
    is_certain = agent != "copilot" and agent in agents_set_up(repo, facts.config)
    if _is_meant_as_import(repo, found):
        # To an agent that imports nothing, a path from the root is a pointer that works.
        is_pointer = not is_certain and repo.exists(join("", _plain(found.written).lstrip("/")))
        return None if is_pointer else _missing(repo, _opening(agent, found), found)
    if agent == "gemini" and is_certain:
        problem = f"Gemini CLI takes `@{found.written}` for an import, and sends an error in its place"
        return _Failure(problem, "Put it in backticks.", Evidence(target, None, "is no file"), "warning")
    return None


def _opening(agent: str, found: Import) -> str:
    return f"{context_type(agent).title} imports nothing for `@{found.written}`"


def _is_meant_as_import(repo: Repo, found: Import) -> bool:
    """As opposed to a package scope, a decorator, a path alias or a person."""
    path = _plain(found.written)
    if is_prose(path) or (path.startswith(("./", "../")) and (found.alone or "." in basename(path))):
        return True
    if "." not in basename(path) or not claude.is_importable(path) or path.startswith("/"):
        return found.alone and repo.is_dir(found.target(repo))
    top = path.partition("/")[0]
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
    if meant := _probable_file(repo, written):
        evidence = Evidence(meant, None, "is probably the file meant")
        proper = relpath(f"/{meant}", f"/{folder}")
        fix = f"Write `@{proper}`."
        # Started in this folder, Claude Code asks before it imports from above. A link needs no approval.
        is_above = proper.startswith("../") and "/." not in f"/{folder}"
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


def _passed_over(repo: Repo, agent: str, found: Import) -> _Failure | None:
    """The file exists, and still does not load."""
    path, opening = repo.resolve(found.target(repo)) or "", _opening(agent, found)
    if agent == "claude-code" and not claude.is_importable(path):
        if not found.in_code and (found.alone or is_prose(path)):
            evidence = Evidence(path, None, "exists, with an extension that is not imported")
            fix = "Rename the file to .md, or tell the agent to read it."
            return _Failure(f"{opening}: it skips files of this type", fix, evidence)
        return None
    hops = _SYNTAXES[agent].SYNTAX.hops
    is_last_hop = agent != "copilot" and len(load(repo, agent, "").importers_of(found.source)) == hops
    if is_last_hop and repo.text(path) and not reads(repo, agent, "", path):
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
    )

"""A context file could not be audited.

It is not UTF-8, is larger than 4 MiB, is no regular file, or is a link that loops, leads nowhere, leaves
the repository or leads to a secret. Agents fare no better: they skip it, read garbage, or get text that
differs from machine to machine. Commit it as a plain UTF-8 file, or as a link to one in the repository.
A line of over 50,000 characters is reported too, and the rest of its file is audited.
"""

from collections.abc import Iterator
from dataclasses import replace

from ctxaudit.agents.inventory import context_names, skill_links
from ctxaudit.agents.secrets import holds_secrets
from ctxaudit.base.errors import Unreadable
from ctxaudit.documents.model import MAX_LINE_LENGTH
from ctxaudit.facts import Facts
from ctxaudit.findings import Evidence, Finding
from ctxaudit.repo import Repo
from ctxaudit.repo.ignore import is_foreign, is_ignored, is_template
from ctxaudit.repo.paths import basename, escapes, is_within, join, lineage, parent

_MAX_HOPS = 40


def check(facts: Facts) -> Iterator[Finding]:
    repo = facts.repo
    dead_links = [link for link in skill_links(repo) if not repo.exists(link)]
    for path in (*filter(facts.concerns, (file.path for file in facts.files)), *dead_links):
        try:
            repo.read_text(path)
        except Unreadable as fault:
            if not _comes_alive_later(repo, path):
                yield _dead_skill_link(repo, fault) if path in dead_links else _finding(repo, fault)
    for file, parsed in facts.in_focus():
        for line in parsed.overlong_lines:
            yield _overlong(file.path, line, len(parsed.lines[line - 1]))
    for file in context_names(repo):
        if repo.is_link(file.path) and holds_secrets(real := repo.resolve(file.path) or ""):
            reason = f"links to {real}, whose secrets go to the model"
            yield _finding(repo, Unreadable(file.path, reason, "Point the link at the instructions."))


def _dead_end(repo: Repo, path: str) -> str | None:
    """The missing place in the repository at which a chain of links ends."""
    if not repo.is_link(path) or repo.exists(path):
        return None
    for _ in range(_MAX_HOPS):
        link = next(filter(repo.is_link, lineage(path)[1:]), None)
        if link is None:
            return path
        path = join(parent(link), repo.link_target(link) + path.removeprefix(link))
        if escapes(path):
            break
    return None


def _comes_alive_later(repo: Repo, path: str) -> bool:
    """As does a link into a submodule, an ignored or vendored folder, or one in a template."""
    if (end := _dead_end(repo, path)) is None:
        return False
    in_submodule = any(is_within(end, folder) for folder in repo.submodules)
    return in_submodule or is_template(path) or is_foreign(end) or is_ignored(repo, f"{end}/")


def _dead_skill_link(repo: Repo, fault: Unreadable) -> Finding:
    """It is an error only when the repository has a skill that the link may be meant for."""
    if (end := _dead_end(repo, fault.path)) is None:
        return _finding(repo, fault)
    names = {basename(parent(skill)) for skill in repo.named("SKILL.md") if not is_foreign(skill)}
    is_whole_folder = basename(fault.path) == "skills"
    hides_a_skill = bool(names) if is_whole_folder else basename(end) in names
    return replace(
        _finding(repo, fault),
        severity="error" if hides_a_skill else "warning",
        message=f"This link brings in no skill: the folder {end} does not exist",
        fix="Point the link at the folder that was meant, or delete it.",
    )


def _overlong(path: str, line: int, length: int) -> Finding:
    return Finding(
        rule="unreadable-file",
        severity="error",
        path=path,
        line=line,
        end_line=line,
        message=f"This line was not audited: it is past the limit of {MAX_LINE_LENGTH:,} characters",
        fix="Move embedded data into a file of its own, or break the line.",
        evidence=(Evidence(path, line, f"{length:,} characters"),),
        identity="long line",
    )


def _finding(repo: Repo, fault: Unreadable) -> Finding:
    note = f"links to {repo.link_target(fault.path)!r}" if repo.is_link(fault.path) else fault.reason
    return Finding(
        rule="unreadable-file",
        severity="error",
        path=fault.path,
        line=1,
        end_line=1,
        message=f"This file was not audited: it {fault.reason}",
        fix=fault.fix,
        evidence=(Evidence(fault.path, None, note),),
        identity="unreadable",
    )

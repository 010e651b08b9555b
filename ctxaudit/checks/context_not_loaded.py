"""A file is written for an agent that never loads it.

It has the wrong name or place, another file hides it, or a setting blocks it, and no agent says so. The
commonest case is an AGENTS.md beside a CLAUDE.md: Claude Code then reads only CLAUDE.md. That is a warning,
or a note when CLAUDE.md points to it. A line `@AGENTS.md` in CLAUDE.md settles it.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from posixpath import relpath

from ctxaudit.agents.claude_code.headers import claude_header, rule_globs
from ctxaudit.agents.in_use import agents_in_use
from ctxaudit.agents.inventory import is_template
from ctxaudit.agents.loaded import Skipped
from ctxaudit.agents.loading import context_type, load, reads, scopes
from ctxaudit.agents.registry import AGENT_NAMES
from ctxaudit.agents.skill_flaws import Flaw, header_flaw, line_of
from ctxaudit.agents.skills import readable
from ctxaudit.agents.strays import Stray, strays
from ctxaudit.base.memo import fact
from ctxaudit.documents.tokens import estimate
from ctxaudit.facts import Facts
from ctxaudit.findings import Evidence, Finding, Severity
from ctxaudit.prose.workflow import speaks_of_nested_files
from ctxaudit.repo import Repo
from ctxaudit.repo.paths import basename, join, parent

_MANIFESTS = ("opencode.json", "opencode.jsonc", "plugin.json", "marketplace.json", ".aider.conf.yml")
_MANY = 4
_MOSTLY = 0.8
"""The share of its lines that makes one file a copy of another."""


def check(facts: Facts) -> Iterator[Finding]:
    agents = agents_in_use(facts.repo, facts.config)
    audited = {file.path for file in facts.files if not is_template(file.path)}
    for stray in strays(facts.repo):
        if stray.agent in (facts.config.agents or AGENT_NAMES) and not _is_reached(facts, stray):
            yield _misplaced(facts.repo, stray)
    if "claude-code" in agents:
        yield from _folded(
            finding
            for skipped in load(facts.repo, "claude-code", "").skipped
            if skipped.path in audited and facts.repo.resolve(skipped.cause.path) in facts.repo.files
            for finding in _skipped_by_claude(facts.repo, skipped)
        )
        yield from _dropped_subagents(facts)
        yield from _unmatchable_rules(facts)
    if "codex" in agents:
        yield from _hidden_by_empty_file(facts.repo, audited)


def _is_reached(facts: Facts, stray: Stray) -> bool:
    """Whether a link or an import brings the file in after all, or something points to it."""
    if any(reads(facts.repo, agent, "", stray.path) for agent in {stray.agent, "claude-code"}):
        return True
    is_skill = basename(stray.path).lower() == "skill.md"
    name = "/".join(stray.path.split("/")[-2:]) if is_skill else basename(stray.path)
    # A workflow or a manifest may hand the file to an agent.
    handlers = [*facts.repo.walk(".github/workflows"), *facts.repo.named(*_MANIFESTS)]
    others = (path for path in (*(file.path for file in facts.files), *handlers) if path != stray.path)
    return any(name in (facts.repo.text(path) or "") for path in others)


def _misplaced(repo: Repo, stray: Stray) -> Finding:
    message = f"{context_type(stray.agent).title} never loads this file: {stray.why}"
    evidence = Evidence(stray.proper, None, "is where it looks, and does not exist")
    return _finding(repo, stray.path, "error", message, f"Move it to {stray.proper}.", evidence)


def _skipped_by_claude(repo: Repo, skipped: Skipped) -> Iterator[Finding]:
    if skipped.kind == "denied":
        message = "Claude Code never loads this file: a Read deny rule covers it"
        fix = "Narrow the rule. To protect the file from changes, deny Edit instead."
        yield _finding(repo, skipped.path, "error", message, fix, skipped.cause)
    elif skipped.kind == "replaced" and not _has_stand_in(repo, skipped.path):
        yield _hidden_agents_file(repo, skipped)


def _folded(findings: Iterable[Finding]) -> Iterator[Finding]:
    """Many nested files that one CLAUDE.md hides are one matter, reported at the first of them."""
    alike: dict[tuple[str, bool], list[Finding]] = {}
    for finding in findings:
        is_nested = finding.severity != "error" and bool(parent(finding.path))
        alike.setdefault((finding.message, is_nested), []).append(finding)
    for (_, is_nested), (first, *rest) in alike.items():
        if not is_nested or len(rest) < _MANY:
            yield from (first, *rest)
            continue
        yield replace(
            first,
            message=first.message.replace("this file", f"this file or {len(rest)} more like it", 1),
            fix="Beside each, add a CLAUDE.md with the one line `@AGENTS.md`.",
            evidence=(*first.evidence, *(Evidence(it.path, None, "is not loaded either") for it in rest)),
            tokens=sum(it.tokens for it in (first, *rest)),
        )


def _has_stand_in(repo: Repo, path: str) -> bool:
    """Whether Claude Code gets nearly the same text from a file of its own."""
    claude = load(repo, "claude-code", "")
    nearby = (file for file in claude.on_demand if file.trigger and file.trigger.folder == parent(path))
    sent = {line.strip() for file in (*claude.loaded, *nearby) for line in file.text.split("\n")}
    lines = [line.strip() for line in (repo.text(path) or "").split("\n") if line.strip()]
    # A file that only sends its reader on to CLAUDE.md holds nothing for Claude Code.
    is_pointer = len(lines) <= 10 and any("CLAUDE.md" in line for line in lines)
    return is_pointer or sum(line in sent for line in lines) >= _MOSTLY * len(lines)


def _hidden_agents_file(repo: Repo, skipped: Skipped) -> Finding:
    hider, folder = skipped.cause.path, parent(skipped.path)
    is_beside = hider in (join(folder, "CLAUDE.md"), join(folder, ".claude/CLAUDE.md"))
    if is_beside:
        written = relpath(f"/{skipped.path}", f"/{parent(repo.resolve(hider) or hider)}")
        fix = f"Add the line `@{written}` to {hider}."
    else:
        fix = f"Add {join(folder, 'CLAUDE.md')} with the one line `@{basename(skipped.path)}`."
    message = f"Claude Code does not load this file, because {hider} exists"
    if pointer := _pointer(repo, skipped, is_beside):
        message += "; it only gets a pointer, which it may not follow"
        return _finding(repo, skipped.path, "note", message, fix, pointer)
    return _finding(repo, skipped.path, "warning", message, fix, skipped.cause)


def _pointer(repo: Repo, skipped: Skipped, is_beside: bool) -> Evidence | None:
    own = [it for it in _mentions(repo, skipped.cause.path) if is_beside]
    shared = [it for file in load(repo, "claude-code", "").loaded for it in _mentions(repo, file.path)]
    found = own or [it for it in shared if skipped.path in it.note or speaks_of_nested_files(it.note)]
    return replace(found[0], note="mentions it, which is no import") if found else None


@fact
def _mentions(repo: Repo, path: str) -> list[Evidence]:
    parsed = readable(repo, path)
    if not parsed or "AGENTS.md" not in parsed.text:
        return []
    # The whole block is taken, since a sentence may be wrapped.
    texts = ((block.line, parsed.source(block.line, block.end_line)) for block in parsed.blocks)
    return [Evidence(parsed.path, line, text) for line, text in texts if "AGENTS.md" in text]


def _dropped_subagents(facts: Facts) -> Iterator[Finding]:
    """A file there with no front matter at all is taken for a note that a subagent reads."""
    for file, parsed in facts.documents("subagent"):
        header = claude_header(parsed)
        lacking = [key for key in ("name", "description") if not header.text(key)]
        if lacking and header.fault != "missing":
            flaw = header_flaw(header) or Flaw(
                "no-name", 1, f"it has no `{lacking[0]}`", f"Add `{lacking[0]}:` to its front matter."
            )
            message = f"Claude Code drops this subagent: {flaw.problem}"
            evidence = Evidence(file.path, flaw.line, "a subagent needs a readable `name` and `description`")
            yield _finding(facts.repo, file.path, "error", message, flaw.fix, evidence)


def _unmatchable_rules(facts: Facts) -> Iterator[Finding]:
    for file, parsed in facts.documents("rule"):
        globs = rule_globs(parsed) if ".claude/rules/" in file.path else ()
        if globs and all(glob.startswith("./") for glob in globs):
            message = "Claude Code never loads this rule: a path that starts with ./ matches nothing"
            evidence = Evidence(file.path, line_of(parsed, "paths"), ", ".join(globs))
            yield _finding(facts.repo, file.path, "error", message, "Remove the leading `./`.", evidence)


def _hidden_by_empty_file(repo: Repo, audited: set[str]) -> Iterator[Finding]:
    """An override with text in it replaces AGENTS.md on purpose."""
    found = (item for folder in scopes(repo) for item in load(repo, "codex", folder).skipped)
    for skipped in dict.fromkeys(item for item in found if item.kind == "replaced"):
        hider = skipped.cause.path
        if {hider, skipped.path} <= audited and not (repo.text(hider) or "").strip():
            message = f"Codex loads nothing from this folder: the empty {basename(hider)} hides this file"
            evidence = Evidence(hider, None, "is empty, and still comes first")
            yield _finding(repo, skipped.path, "error", message, f"Delete {hider}.", evidence)


def _finding(
    repo: Repo, path: str, severity: Severity, message: str, fix: str, evidence: Evidence
) -> Finding:
    return Finding(
        rule="context-not-loaded",
        severity=severity,
        path=path,
        line=1,
        end_line=1,
        message=message,
        fix=fix,
        evidence=(evidence,),
        identity=evidence.path,
        tokens=estimate(repo.text(path) or ""),
    )

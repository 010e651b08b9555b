"""Files that Claude Code finds and leaves out. The commonest is an AGENTS.md beside a CLAUDE.md."""

from collections.abc import Iterable, Iterator, Set
from dataclasses import replace

from ctxaudit.agents.claude_code.agent import AGENT
from ctxaudit.agents.claude_code.headers import rule_globs
from ctxaudit.agents.claude_code.imports import SYNTAX
from ctxaudit.agents.claude_code.plugins import MANIFEST, plugins
from ctxaudit.agents.inventory import files_for
from ctxaudit.agents.loaded import Skipped
from ctxaudit.agents.loading import Context, load
from ctxaudit.agents.losses import not_loaded
from ctxaudit.agents.skill_flaws import line_of
from ctxaudit.agents.skills import readable
from ctxaudit.base.lists import grouped
from ctxaudit.base.memo import fact
from ctxaudit.config import Config
from ctxaudit.findings import Evidence, Finding
from ctxaudit.prose.workflow import speaks_of_nested_files
from ctxaudit.repo import Repo
from ctxaudit.repo.data import dig
from ctxaudit.repo.paths import basename, join, parent, route_to

_MANY = 4
_MOSTLY = 0.8
"""The share of its lines that makes one file a copy of another."""


def findings(repo: Repo, config: Config, audited: Set[str]) -> Iterator[Finding]:
    claude = load(repo, AGENT.name, "")
    skipped = (
        it for it in claude.skipped if it.path in audited and repo.resolve(it.cause.path) in repo.files
    )
    yield from _folded(finding for it in skipped for finding in _skipped(claude, config, it))
    yield from _unmatchable_rules(repo, audited)
    yield from _beside_the_manifest(repo)


def _skipped(claude: Context, config: Config, skipped: Skipped) -> Iterator[Finding]:
    if skipped.kind == "denied":
        message = "Claude Code never loads this file: a Read deny rule covers it"
        fix = "Narrow the rule. To protect the file from changes, deny Edit instead."
        yield not_loaded(claude.repo, skipped.path, "error", message, fix, skipped.cause)
    elif skipped.kind == "replaced" and not _has_stand_in(claude, skipped.path):
        yield _hidden_agents_file(claude, config, skipped)


def _folded(findings: Iterable[Finding]) -> Iterator[Finding]:
    """Many nested files that one CLAUDE.md hides are one matter, reported at the first of them."""
    for first, *rest in grouped(findings, lambda it: (it.message, bool(parent(it.path)))):
        if first.severity == "error" or not parent(first.path) or len(rest) < _MANY:
            yield from (first, *rest)
            continue
        yield replace(
            first,
            message=first.message.replace("this file", f"this file or {len(rest)} more like it", 1),
            fix="Beside each, add a CLAUDE.md with the one line `@AGENTS.md`; none loads at the start.",
            evidence=(*first.evidence, *(Evidence(it.path, None, "is not loaded either") for it in rest)),
            tokens=sum(it.tokens for it in (first, *rest)),
            addition=None,
            addition_path=None,
        )


def _has_stand_in(claude: Context, path: str) -> bool:
    """Whether Claude Code gets nearly the same text from a file of its own."""
    nearby = (file for file in claude.on_demand if file.trigger and file.trigger.folder == parent(path))
    sent = {line.strip() for file in (*claude.loaded, *nearby) for line in file.text.split("\n")}
    lines = [line.strip() for line in (claude.repo.text(path) or "").split("\n") if line.strip()]
    # A file that only sends its reader on to CLAUDE.md holds nothing for Claude Code.
    is_pointer = len(lines) <= 10 and any("CLAUDE.md" in line for line in lines)
    return is_pointer or sum(line in sent for line in lines) >= _MOSTLY * len(lines)


def _hidden_agents_file(claude: Context, config: Config, skipped: Skipped) -> Finding:
    repo, hider, folder = claude.repo, skipped.cause.path, parent(skipped.path)
    is_beside = hider in (join(folder, "CLAUDE.md"), join(folder, ".claude/CLAUDE.md"))
    importer = (repo.resolve(hider) or hider) if is_beside else join(folder, "CLAUDE.md")
    line = "@" + (route_to(skipped.path, parent(importer)) if is_beside else basename(skipped.path))
    advice = (
        f"Add the line `{line}` to {hider}" if is_beside else f"Add {importer} with the one line `{line}`"
    )
    added = _tokens_added(claude, skipped.path)
    is_at_start = folder in ("", ".claude")
    is_too_much = is_at_start and claude.tokens + added > config.budgets.always_loaded_tokens
    occasion = f"the {claude.tokens:,} that Claude Code starts with" if is_at_start else "work in that folder"
    caution = "; that is past the budget, so run `ctxaudit prune` first" if is_too_much else ""
    fix = f"{advice}, which adds about {added:,} tokens to {occasion}{caution}."
    message = f"Claude Code does not load this file, because {hider} exists"
    if pointer := _pointer(claude, skipped, is_beside):
        message += "; it only gets a pointer, which it may not follow"
        return not_loaded(repo, skipped.path, "note", message, fix, pointer)
    finding = not_loaded(repo, skipped.path, "warning", message, fix, skipped.cause)
    return finding if is_too_much else replace(finding, addition=line, addition_path=importer)


def _tokens_added(claude: Context, path: str) -> int:
    """With whatever the file imports in its turn."""
    imported = SYNTAX.follow(claude.repo, path, seen={path, *(file.path for file in claude.loaded)})
    return sum(file.tokens for name in (path, *(it for _, it in imported)) if (file := claude.read(name)))


def _pointer(claude: Context, skipped: Skipped, is_beside: bool) -> Evidence | None:
    own = _mentions(claude.repo, skipped.cause.path) if is_beside else []
    shared = [it for file in claude.loaded for it in _mentions(claude.repo, file.path)]
    found = own or [it for it in shared if skipped.path in it.note or speaks_of_nested_files(it.note)]
    return replace(found[0], note="mentions it, which is no import") if found else None


@fact
def _mentions(repo: Repo, path: str) -> list[Evidence]:
    parsed = readable(repo, path)
    if not parsed or "AGENTS.md" not in parsed.text:
        return []
    # The whole block is taken, since a sentence may be wrapped. A name in a drawn tree points nowhere.
    prose = (block for block in parsed.blocks if block.kind != "code")
    texts = ((block.line, parsed.source(block.line, block.end_line)) for block in prose)
    return [Evidence(parsed.path, line, text) for line, text in texts if "AGENTS.md" in text]


def _beside_the_manifest(repo: Repo) -> Iterator[Finding]:
    """Only the manifest belongs in .claude-plugin, unless it names what else is there."""
    for folder, manifest in dict(plugins(repo)).items():
        for part in ("commands", "agents", "skills"):
            inside = join(folder, f"{parent(MANIFEST)}/{part}")
            first = next(
                (path for path in repo.walk(inside) if path.endswith(".md") and path in repo.files), None
            )
            if first and not dig(manifest, part) and not repo.exists(proper := join(folder, part)):
                message = f"Claude Code does not look for a plugin's {part} inside {parent(MANIFEST)}"
                evidence = Evidence(proper, None, "is where it looks, and does not exist")
                yield not_loaded(repo, first, "error", message, f"Move {inside} to {proper}.", evidence)


def _unmatchable_rules(repo: Repo, audited: Set[str]) -> Iterator[Finding]:
    rules = (readable(repo, file.path) for file in files_for(repo, AGENT) if file.role == "rule")
    for parsed in (parsed for parsed in rules if parsed and parsed.path in audited):
        if (globs := rule_globs(parsed)) and all(glob.startswith("./") for glob in globs):
            message = "Claude Code never loads this rule: a path that starts with ./ matches nothing"
            evidence = Evidence(parsed.path, line_of(parsed, "paths"), ", ".join(globs))
            yield not_loaded(repo, parsed.path, "error", message, "Remove the leading `./`.", evidence)

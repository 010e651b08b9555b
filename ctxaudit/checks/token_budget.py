"""Too much text loads in every session, or whenever a skill is used.

Every request carries the start-up files, their imports and the list of skills, whatever the task. The default
budget is 5,000 tokens per agent, and 5,000 tokens or 500 lines per skill body. A start-up file past 200 lines
is a note.

Keep what every task needs. Move procedures into skills, rules about one folder into that folder, and
reference material behind a pointer. An import saves nothing. Budgets are set under `[budgets]`.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from shlex import quote
from typing import NamedTuple

from ctxaudit.agents.in_use import agents_set_up
from ctxaudit.agents.inventory import is_prose
from ctxaudit.agents.loaded import LoadedFile
from ctxaudit.agents.loading import Context, load, scopes
from ctxaudit.base.memo import fact
from ctxaudit.checks import _heavy_sections as heavy
from ctxaudit.documents import Document
from ctxaudit.documents.tokens import estimate
from ctxaudit.facts import Facts
from ctxaudit.findings import Evidence, Finding
from ctxaudit.moves.choice import judged_contexts
from ctxaudit.repo import Repo
from ctxaudit.repo.paths import is_within

_SHRINK_FILES = "Keep security rules and checks, and load on demand what only some tasks need."
_SHRINK_SKILL = "Move the heaviest sections into files beside it, and say in SKILL.md when to read each."
_SHRINK_LISTING = (
    "Shorten the longest descriptions, and hide from the model the skills that only people start."
)
_MOST_PLANNED_ON_DEMAND = 3
"""Planning moves costs more than the rest of the audit. Past this, files name their heaviest sections."""


class _Weight(NamedTuple):
    context: Context
    path: str
    """Where it is reported."""
    files: Sequence[LoadedFile]
    listing: int
    total: int


def check(facts: Facts) -> Iterator[Finding]:
    contexts = judged_contexts(facts)
    set_up = agents_set_up(facts.repo, facts.config)
    folders = [folder for folder in scopes(facts.repo)[1:] if folder in facts.scopes_in_focus]
    nested = [load(facts.repo, it.agent, folder) for folder in folders for it in contexts]
    found = filter(None, (_weight_over_budget(facts, context) for context in (*contexts, *nested)))
    # Agents that share a file share a finding. It names the one that pays most, of those set up here if any.
    worst = {it.path: it for it in sorted(found, key=lambda it: (it.context.agent in set_up, it.total))}
    skills = [parsed for _, parsed in facts.in_focus("skill") if _excess_of_skill(facts, parsed)]
    are_few = len(skills) + sum(bool(it.context.cwd) for it in worst.values()) <= _MOST_PLANNED_ON_DEMAND
    yield from (_over_budget(facts, it, are_few or not it.context.cwd) for it in worst.values())
    yield from (_long_skill(facts, parsed, are_few) for parsed in skills)
    copies = [(context.agent in set_up, file) for context in contexts for file in _committed(context)]
    start_up = {file.path: file for _, file in sorted(copies, key=lambda it: (it[0], it[1].tokens))}
    for file in start_up.values():
        if file.path not in worst and facts.concerns(file.path):
            yield from _long_file(facts, file)
    for context in contexts:
        yield from _crowded_listing(context)
        for file in _committed(context):
            yield from _scope_ignored(context, file)


def _committed(context: Context) -> list[LoadedFile]:
    return [file for file in context.loaded if file.path in context.repo.files]


def _committed_listing(context: Context) -> int:
    entries = (it.entry for it in (*context.skills, *context.subagents) if it.path in context.repo.files)
    return min(context.listing_tokens, estimate("".join(f"{entry}\n" for entry in entries), context.family))


def _weight_over_budget(facts: Facts, context: Context) -> _Weight | None:
    """A subfolder is held to the budget for what it adds, so that the root's weight is reported once."""
    at_root = {file.path for file in load(facts.repo, context.agent, "").loaded} if context.cwd else set()
    files = [
        file for file in _committed(context) if file.path not in at_root and is_within(file.name, context.cwd)
    ]
    listing = 0 if context.cwd else _committed_listing(context)
    total = listing + sum(file.tokens for file in files)
    if total <= facts.config.budgets.always_loaded_tokens or not files:
        return None
    path = _place_to_report(facts, context, files)
    files.sort(key=lambda file: -file.tokens)
    return _Weight(context, path, files, listing, total) if facts.concerns(path) else None


def _over_budget(facts: Facts, weight: _Weight, with_moves: bool) -> Finding:
    context, path, files, listing, total = weight
    budget = facts.config.budgets.always_loaded_tokens
    when = f"more for work in {context.cwd}/" if context.cwd else "in every session"
    message = f"{context.title} loads about {total:,} tokens {when}; the budget is {budget:,}"
    sections, movable = heavy.in_loaded_files(facts, files, with_moves)
    evidence, fix = [*_shares(files), *sections], _fix(movable, _SHRINK_FILES, path)
    if 10 * listing > total:
        longest = max((*context.skills, *context.subagents), key=lambda listed: len(listed.entry))
        note = f"the whole listing of skills takes about {listing:,} tokens, and this entry is its longest"
        evidence.insert(0, Evidence(longest.path, None, note))
    if 2 * listing > total:
        fix = _SHRINK_LISTING
    return _finding(path, message, fix, evidence, "always loaded", total - budget)


def _place_to_report(facts: Facts, context: Context, files: Sequence[LoadedFile]) -> str:
    """The file that holds most of the weight, or else the first to load. An import counts at its importer."""
    heaviest = max(files, key=lambda file: file.tokens)
    chosen = heaviest if 2 * heaviest.tokens > sum(file.tokens for file in files) else files[0]
    named = {file.path for file in facts.files if file.role in ("instructions", "rule")}
    chain = (chosen.path, *context.importers_of(chosen.path))
    return next((path for path in chain if path in named), chain[-1])


def _shares(files: Sequence[LoadedFile]) -> list[Evidence]:
    """The heaviest files, unless the sections of one file tell the whole story."""
    if files[0].tokens > 0.9 * sum(file.tokens for file in files) and is_prose(files[0].name):
        return []
    return [
        Evidence(file.path, None, f"about {file.tokens:,} tokens{', imported' if file.imported_by else ''}")
        for file in files[: heavy.NAMED]
    ]


def _long_file(facts: Facts, file: LoadedFile) -> Iterator[Finding]:
    limit, lines = facts.config.budgets.startup_file_lines, _lines_sent(facts.repo, file)
    evidence, movable = heavy.in_loaded_files(facts, [file]) if lines > limit else ([], 0)
    if evidence:
        cost = f"about {file.tokens:,} tokens"
        message = f"These {lines:,} lines load in every session, {cost}; the advice is {limit} lines"
        excess = file.tokens * (lines - limit) // lines
        finding = _finding(
            file.path, message, _fix(movable, _SHRINK_FILES, file.path), evidence, "always loaded", excess
        )
        yield replace(finding, severity="note")


def _lines_sent(repo: Repo, file: LoadedFile) -> int:
    """Blank lines count, but not those left in place of text that the agent removes."""
    saved = repo.read_text(file.path).split("\n") if file.text else []
    pairs = zip(file.text.rstrip("\n").split("\n"), saved, strict=False)
    return sum(bool(sent or not original) for sent, original in pairs)


def _scope_ignored(context: Context, file: LoadedFile) -> Iterator[Finding]:
    """A rule that was meant for some files only."""
    if flaw := context.lost_scope(file):
        message = f"{context.title} loads this rule in every session, not for some files only: {flaw.problem}"
        evidence = [Evidence(file.path, flaw.line, f"about {file.tokens:,} tokens, with no scope in effect")]
        finding = _finding(file.path, message, flaw.fix, evidence, "scope", file.tokens)
        yield replace(finding, line=flaw.line, end_line=flaw.line, replacement=flaw.replacement)


def _crowded_listing(context: Context) -> Iterator[Finding]:
    budget = context.listing_budget
    skills = [skill for skill in context.skills if skill.path in context.repo.files] if budget else []
    size = sum(len(skill.entry) + 1 for skill in skills)
    if budget and size > budget:
        longest = sorted(skills, key=lambda skill: -len(skill.entry))[: heavy.NAMED]
        message = (
            f"{len(skills):,} skills take {size:,} characters of {context.title}'s listing, which has room "
            f"for about {budget:,}; the model does not learn what the rest are for"
        )
        evidence = [Evidence(skill.path, None, f"{len(skill.entry):,} characters") for skill in longest]
        identity = f"{context.agent} listing"
        yield _finding(longest[0].path, message, _SHRINK_LISTING, evidence, identity, context.listing_tokens)


@fact
def _size_of_skill(parsed: Document) -> tuple[int, int]:
    return estimate(parsed.body), parsed.body.strip("\n").count("\n") + 1


def _excess_of_skill(facts: Facts, parsed: Document) -> int:
    budgets, (tokens, lines) = facts.config.budgets, _size_of_skill(parsed)
    over_in_lines = max(1, tokens * (lines - budgets.skill_lines) // lines) * (lines > budgets.skill_lines)
    return max(tokens - budgets.skill_tokens, over_in_lines)


def _long_skill(facts: Facts, parsed: Document, with_moves: bool) -> Finding:
    budgets, (tokens, lines) = facts.config.budgets, _size_of_skill(parsed)
    message = (
        f"This skill loads about {tokens:,} tokens in {lines:,} lines whenever it is used; "
        f"the budget is {budgets.skill_tokens:,} tokens or {budgets.skill_lines:,} lines"
    )
    evidence, movable = heavy.in_skill(facts, parsed, with_moves)
    fix, excess = _fix(movable, _SHRINK_SKILL, parsed.path), _excess_of_skill(facts, parsed)
    return _finding(parsed.path, message, fix, evidence, "skill body", excess)


def _fix(movable: int | None, by_hand: str, path: str) -> str:
    if movable is None:
        return f"{by_hand} `ctxaudit prune {quote(path)}` shows what can move."
    return (
        f"Run `ctxaudit prune`, which moves about {movable:,} tokens behind pointers." if movable else by_hand
    )


def _finding(
    path: str, message: str, fix: str, evidence: list[Evidence], identity: str, tokens: int
) -> Finding:
    return Finding(
        rule="token-budget",
        severity="warning",
        path=path,
        line=1,
        end_line=1,
        message=message,
        fix=fix,
        evidence=tuple(evidence),
        identity=identity,
        tokens=tokens,
    )

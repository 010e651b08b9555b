"""The pieces of a harness: each section, skill and hook is a bet that the model needs it."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import pairwise
from typing import Literal
from zlib import crc32

from ctxaudit.agents.hooks.committed import committed_hooks, malformed_settings
from ctxaudit.agents.inventory import STANDING_ROLES, is_prose
from ctxaudit.agents.pointed_to import linked_files, moved_documents
from ctxaudit.agents.secrets import holds_secrets
from ctxaudit.auditor.report import Report
from ctxaudit.base.credentials import mask
from ctxaudit.base.memo import fact
from ctxaudit.base.messages import count
from ctxaudit.documents import Document, Section, document
from ctxaudit.documents.tokens import Family, estimate
from ctxaudit.experiment.folders import short_hash
from ctxaudit.experiment.pieces import digest, section_arms, skill_arm
from ctxaudit.facts import Facts
from ctxaudit.moves.choice import judged_contexts
from ctxaudit.output.terminal import visible
from ctxaudit.policy.guards import security_rules
from ctxaudit.repo import Repo
from ctxaudit.repo.paths import basename

HOOK_COST = "its run time, on each event"
MOST_SECTIONS, MOST_SKILLS = 20, 10
_HEAVY_LISTING = 200
_IMPORTS = re.compile(r"(?:@\S++\s*+)+")
_SKETCH_SIZE = 12
_LABEL_LENGTH = 140


@dataclass(frozen=True, kw_only=True)
class Piece:
    kind: Literal["section", "skill", "hook"]
    label: str
    """Unique, and free of what would end a code span or a table cell."""
    path: str
    line: int
    end_line: int
    tokens: int
    """Of a skill, those in the listing."""
    cost: str
    at_start: bool = False
    has_own_text: bool = True
    """False for a heading over nothing but subsections or imports."""
    depth: int = 0
    is_heavy: bool = False
    """A skill with a long description, or with a body over its budget."""
    text: str = field(repr=False)
    """Without its heading, so that a new title leaves the digest alone."""
    holds_a_rule: Callable[[], bool] = field(repr=False, compare=False)
    arm: str | None = None
    """The `ab` arm that leaves it out."""
    arm_text: Callable[[], str] = field(default=str, repr=False, compare=False)
    """What that arm leaves out."""

    @cached_property
    def is_guard(self) -> bool:
        return self.holds_a_rule()

    @cached_property
    def digest(self) -> str:
        """Of its words, so that a formatter leaves it alone."""
        return short_hash(" ".join(_words(self.text)))

    @cached_property
    def sketch(self) -> tuple[str, ...]:
        """A small sample of its word pairs, to know it again after both a rename and an edit."""
        samples = {crc32(" ".join(pair).encode()) >> 16 for pair in pairwise(_words(self.text))}
        return tuple(f"{sample:04x}" for sample in sorted(samples)[:_SKETCH_SIZE])

    @cached_property
    def arm_digest(self) -> str:
        """What a run records of the text that it left out."""
        return digest(self.arm_text())


def pieces_of(report: Report, ledger: str = "") -> list[Piece]:
    facts = report.facts
    # A file is counted as the heaviest of the agents that start with it counts it.
    contexts = [*report.contexts, *sorted(judged_contexts(facts), key=lambda context: context.tokens)]
    families = {file.path: file.family for context in contexts for file in context.loaded}
    documents = filter(None, (document(facts.repo, path) for path in _holders_of_sections(facts, ledger)))
    sections = (piece for it in documents for piece in _sections(facts.repo, it, families.get(it.path)))
    return list(_fit_to_show([*sections, *_skills(report), *_hooks(facts)]))


def unread_files(report: Report, ledger: str = "") -> list[str]:
    """Those that may hold pieces, and could not be read."""
    repo = report.facts.repo
    paths = dict.fromkeys([*report.files, *_holders_of_sections(report.facts, ledger)])
    unread = [path for path in paths if repo.exists(path) and repo.text(path) is None]
    return list(dict.fromkeys([*unread, *malformed_settings(repo)]))


def worth_a_row(pieces: Sequence[Piece]) -> set[str]:
    """The labels of what a team should judge: the heaviest sections at start, heavy skills, and hooks."""
    by_weight = sorted(pieces, key=lambda piece: (-piece.tokens, -len(piece.text)))
    at_start = [piece for piece in by_weight if piece.at_start]
    return {
        piece.label
        for piece in (
            *[piece for piece in at_start if piece.kind == "section" and piece.has_own_text][:MOST_SECTIONS],
            *[piece for piece in at_start if piece.is_heavy][:MOST_SKILLS],
            *(piece for piece in pieces if piece.kind == "hook"),
        )
    }


def _holders_of_sections(facts: Facts, ledger: str) -> list[str]:
    """Instructions, the documents that `prune` made, and a file with rows that went from import to link."""
    standing = [parsed for _, parsed in facts.documents(*STANDING_ROLES)]
    with_rows = set(re.findall(r"`([^`#\n]+)[#`]", ledger))
    moved = list(moved_documents(facts.repo, standing))
    # The pointer to a file that was imported may itself have moved.
    sources = [*standing, *filter(None, (document(facts.repo, path) for path in moved))] if with_rows else []
    linked = (path for parsed in sources for path in linked_files(parsed))
    paths = (
        *(parsed.path for parsed in standing),
        *moved,
        *(path for path in linked if path in with_rows and _is_a_document(facts, path)),
    )
    return list(dict.fromkeys(facts.repo.resolve(path) or path for path in paths))


def _is_a_document(facts: Facts, path: str) -> bool:
    is_ours = path in facts.repo.files and not holds_secrets(facts.repo.resolve(path) or path)
    return is_ours and is_prose(path) and basename(path) != "SKILL.md"


def fit_for_a_cell(label: str) -> str:
    words = re.sub(r"[|\\]", " ", visible(label).replace("`", "")).split()
    return " ".join(words)[:_LABEL_LENGTH].strip()


def _fit_to_show(pieces: Iterable[Piece]) -> Iterator[Piece]:
    seen: Counter[str] = Counter()
    for piece in pieces:
        label = fit_for_a_cell(piece.label)
        seen[label] += 1
        # An arm is printed whole, in a command, so one that holds a credential is not given.
        arm = piece.arm if piece.arm and mask(piece.arm) == piece.arm else None
        yield replace(piece, label=label + f" ({seen[label]})" * (seen[label] > 1), arm=arm)


def _sections(repo: Repo, parsed: Document, family: Family | None) -> Iterator[Piece]:
    """`family` is None for a file that no agent starts with."""
    arms = {section: arm for arm, section in section_arms(parsed).items()}
    when = "at every start" if family else "on demand"
    for section in parsed.sections:
        if not section.blocks and section.parent is None:
            continue
        own, whole = (
            estimate(parsed.source(section.line, end) + "\n", family or "claude")
            for end in (section.own_end_line, section.end_line)
        )
        beneath = f" ({whole:,} with subsections)" if section.children and section.level else ""
        yield Piece(
            kind="section",
            label=arms[section].removeprefix("section:") if section.level else parsed.path,
            path=parsed.path,
            line=section.line,
            end_line=section.own_end_line,
            tokens=own,
            cost=f"{count(own, 'token')} {when}{beneath}",
            at_start=family is not None,
            depth=len(section.lineage()) - 1,
            has_own_text=not all(_IMPORTS.fullmatch(block.text) for block in section.blocks),
            text=_own_text(section),
            holds_a_rule=partial(_holds_a_rule, repo, parsed, section.line, section.end_line),
            arm=arms.get(section),
            arm_text=partial(parsed.source, section.line, section.end_line),
        )


def _holds_a_rule(repo: Repo, parsed: Document, line: int, end_line: int) -> bool:
    return any(line <= number <= end_line for number in _rule_lines(repo, parsed))


@fact
def _rule_lines(repo: Repo, parsed: Document) -> list[int]:
    return [rule.line for rule in security_rules(repo, parsed)]


def _own_text(section: Section) -> str:
    return " ".join(block.text for block in section.blocks) or " ".join(s.title for s in section.children)


def _skills(report: Report) -> Iterator[Piece]:
    entries = {skill.path: skill.entry for context in report.contexts[::-1] for skill in context.skills}
    for file, parsed in report.facts.documents("skill"):
        listing, body = estimate(entries.get(file.path, "")), estimate(parsed.body)
        yield Piece(
            kind="skill",
            label=file.path,
            path=file.path,
            line=1,
            end_line=len(parsed.lines),
            tokens=listing,
            cost=f"{count(listing, 'token')} at every start, {body:,} on use",
            at_start=file.path in entries,
            is_heavy=listing >= _HEAVY_LISTING or body > report.facts.config.budgets.skill_tokens,
            text=parsed.text,
            holds_a_rule=partial(_holds_a_rule, report.facts.repo, parsed, 1, len(parsed.lines)),
            arm=skill_arm(file.path),
            arm_text=partial(parsed.source, 1, len(parsed.lines)),
        )


def _hooks(facts: Facts) -> Iterator[Piece]:
    for hook in committed_hooks(facts.repo):
        action = hook.command or str(hook.handler.get("prompt") or hook.handler.get("url") or "")
        scripts = [path for path in _paths_in(action) if path in facts.repo.files and not holds_secrets(path)]
        text = " ".join([hook.matcher, action, *(facts.repo.text(path) or "" for path in scripts)])
        event = f"{hook.event} {hook.matcher}".strip()
        yield Piece(
            kind="hook",
            label=f"{hook.path}#{event}: {scripts[0] if scripts else mask(action)[:50]}",
            path=hook.path,
            line=hook.line,
            end_line=hook.line,
            tokens=0,
            cost=HOOK_COST,
            # Reading cannot always tell whether a hook protects something, so each is taken to.
            holds_a_rule=lambda: True,
            text=text,
        )


def _paths_in(command: str) -> list[str]:
    return [re.sub(r"^(\$\w+|\.)?/", "", word) for word in re.findall(r"[$\w./-]+", command)]


def _words(text: str) -> Sequence[str]:
    """Ledgers store digests of these, so this cut is part of their format and must never change."""
    return re.findall(r"\w++(?:['./-]\w++)*+", text.replace("_", " ").lower().replace("’", "'"))

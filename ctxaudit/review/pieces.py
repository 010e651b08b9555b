"""The pieces of a harness: each section, skill and hook is a bet that the model needs it."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal
from zlib import crc32

from ctxaudit.agents.inventory import STANDING_ROLES
from ctxaudit.agents.secrets import holds_secrets
from ctxaudit.auditor.report import Report
from ctxaudit.base.credentials import mask
from ctxaudit.base.messages import count
from ctxaudit.documents import Document, Section, document
from ctxaudit.documents.tokens import estimate
from ctxaudit.experiment.folders import short_hash
from ctxaudit.experiment.pieces import digest, section_arms, skill_arm
from ctxaudit.facts import Facts
from ctxaudit.moves.homes import moved_documents
from ctxaudit.output.terminal import visible
from ctxaudit.policy.guards import security_rules
from ctxaudit.repo import Repo
from ctxaudit.review.hooks import committed_hooks

HOOK_COST = "its run time, on each event"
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
    cost: str
    is_guard: bool
    digest: str
    """Of its words without its heading, so that a new title or a formatter leaves it alone."""
    sketch: tuple[str, ...]
    """A small sample of its word pairs, to know it again after both a rename and an edit."""
    arm: str | None = None
    """The `ab` arm that leaves it out."""
    arm_digest: str | None = None
    """What such an arm records of the text that it left out."""


def pieces_of(report: Report) -> list[Piece]:
    facts = report.facts
    at_start = {file.path for context in report.contexts for file in context.loaded}
    standing = {parsed.path: parsed for _, parsed in facts.documents(*STANDING_ROLES)}
    moved = (document(facts.repo, path) for path in moved_documents(facts.repo, standing.values()))
    sections = (
        piece
        for parsed in (standing | {each.path: each for each in moved if each}).values()
        for piece in _sections(
            facts.repo, parsed, "at every start" if parsed.path in at_start else "on demand"
        )
    )
    return list(_fit_to_show([*sections, *_skills(report), *_hooks(facts)]))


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


def _sections(repo: Repo, parsed: Document, when: str) -> Iterator[Piece]:
    arms = {section: arm for arm, section in section_arms(parsed).items()}
    rule_lines = [rule.line for rule in security_rules(repo, parsed)]
    for section in parsed.sections:
        if not section.blocks and section.parent is None:
            continue
        own, whole = (parsed.tokens(section.line, end) for end in (section.own_end_line, section.end_line))
        beneath = f" ({whole:,} with subsections)" if section.children and section.level else ""
        text = _own_text(section)
        yield Piece(
            kind="section",
            label=arms[section].removeprefix("section:") if section.level else parsed.path,
            path=parsed.path,
            line=section.line,
            end_line=section.own_end_line,
            tokens=own,
            cost=f"{count(own, 'token')} {when}{beneath}",
            is_guard=any(section.line <= line <= section.end_line for line in rule_lines),
            digest=_word_digest(text),
            sketch=_sketch(text),
            arm=arms.get(section),
            arm_digest=digest(parsed.source(section.line, section.end_line)),
        )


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
            is_guard=bool(security_rules(report.facts.repo, parsed)),
            digest=_word_digest(parsed.text),
            sketch=_sketch(parsed.text),
            arm=skill_arm(file.path),
            arm_digest=digest(parsed.text),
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
            is_guard=True,
            digest=_word_digest(text),
            sketch=_sketch(text),
        )


def _paths_in(command: str) -> list[str]:
    return [re.sub(r"^(\$\w+|\.)?/", "", word) for word in re.findall(r"[$\w./-]+", command)]


def _word_digest(text: str) -> str:
    return short_hash(" ".join(_words(text)))


def _sketch(text: str) -> tuple[str, ...]:
    samples = {f"{crc32(' '.join(pair).encode()) >> 16:04x}" for pair in pairwise(_words(text))}
    return tuple(sorted(samples)[:_SKETCH_SIZE])


def _words(text: str) -> Sequence[str]:
    """Ledgers store digests of these, so this cut is part of their format and must never change."""
    return re.findall(r"\w++(?:['./-]\w++)*+", text.replace("_", " ").lower().replace("’", "'"))

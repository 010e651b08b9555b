"""The pieces of a harness: each section, skill and hook is a bet that the model needs it."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal
from zlib import crc32

from ctxaudit.agents.hooks.registration import Hook, declared_hooks
from ctxaudit.agents.secrets import holds_secrets
from ctxaudit.documents import Document, Section
from ctxaudit.documents.secrets import mask
from ctxaudit.documents.tokens import estimate
from ctxaudit.experiment.pieces import digest, section_arms, skill_arm
from ctxaudit.experiment.results import short_hash
from ctxaudit.facts import Facts
from ctxaudit.output.terminal import visible
from ctxaudit.phrases import count
from ctxaudit.policy.guards import security_rules
from ctxaudit.prose.wordlists import words_in
from ctxaudit.repo import Repo
from ctxaudit.repo.data import load_json
from ctxaudit.repo.paths import parent
from ctxaudit.report import Report

HOOK_COST = "its run time, on each event"
_HOOK_FILES = (".claude/settings.json", ".codex/hooks.json", ".gemini/settings.json", ".cursor/hooks.json")
_SKETCH_SIZE = 12
_LABEL_LENGTH = 140


@dataclass(frozen=True)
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
    found = [
        *(
            piece
            for file, parsed in facts.documents("instructions", "import", "rule")
            for piece in _sections(
                facts.repo, parsed, "at every start" if file.path in at_start else "on demand"
            )
        ),
        *_skills(report),
        *_hooks(facts),
    ]
    seen: Counter[str] = Counter()
    for index, piece in enumerate(found):
        label = " ".join(re.sub(r"[|\\]", " ", visible(mask(piece.label)).replace("`", "")).split())[
            :_LABEL_LENGTH
        ].strip()
        seen[label] += 1
        # An arm is printed whole, in a command, so one that holds a credential is not given.
        arm = piece.arm if piece.arm and mask(piece.arm) == piece.arm else None
        found[index] = replace(piece, label=label + f" ({seen[label]})" * (seen[label] > 1), arm=arm)
    return found


def declared(repo: Repo) -> Iterator[Hook]:
    """The hooks in every agent's committed settings."""
    copilot = sorted(path for path in repo.with_suffix(".json") if parent(path) == ".github/hooks")
    for path in (*_HOOK_FILES, *copilot):
        if path in repo.files:
            yield from declared_hooks(repo, path, load_json(repo, path))


def is_stop_hook(hook: Hook) -> bool:
    return hook.event.lower() in ("stop", "agentstop", "afteragent")


def _sections(repo: Repo, parsed: Document, when: str) -> Iterator[Piece]:
    arms = {section: arm for arm, section in section_arms(parsed).items()}
    rule_lines = [rule.line for rule in security_rules(repo, parsed)]
    for section in parsed.sections:
        if not section.blocks and section.parent is None:
            continue
        own, whole = (parsed.tokens(section.line, end) for end in (section.own_end_line, section.end_line))
        beneath = f" ({whole:,} with subsections)" if section.children and section.level else ""
        yield Piece(
            "section",
            arms[section].removeprefix("section:") if section.level else parsed.path,
            parsed.path,
            section.line,
            section.own_end_line,
            own,
            f"{count(own, 'token')} {when}{beneath}",
            any(section.line <= line <= section.end_line for line in rule_lines),
            *_signature(_own_text(section)),
            arms.get(section),
            digest(parsed.source(section.line, section.end_line)),
        )


def _own_text(section: Section) -> str:
    return " ".join(block.text for block in section.blocks) or " ".join(s.title for s in section.children)


def _skills(report: Report) -> Iterator[Piece]:
    entries = {skill.path: skill.entry for context in report.contexts[::-1] for skill in context.skills}
    for file, parsed in report.facts.documents("skill"):
        listing, body = estimate(entries.get(file.path, "")), estimate(parsed.body)
        yield Piece(
            "skill",
            file.path,
            file.path,
            1,
            len(parsed.lines),
            listing,
            f"{count(listing, 'token')} at every start, {body:,} on use",
            bool(security_rules(report.facts.repo, parsed)),
            *_signature(parsed.text),
            skill_arm(file.path),
            digest(parsed.text),
        )


def _hooks(facts: Facts) -> Iterator[Piece]:
    for hook in declared(facts.repo):
        action = hook.command or str(hook.handler.get("prompt") or hook.handler.get("url") or "")
        scripts = [path for path in _paths_in(action) if path in facts.repo.files and not holds_secrets(path)]
        text = " ".join([hook.matcher, action, *(facts.repo.text(path) or "" for path in scripts)])
        event = f"{hook.event} {hook.matcher}".strip()
        yield Piece(
            "hook",
            f"{hook.path}#{event}: {scripts[0] if scripts else mask(action)[:50]}",
            hook.path,
            hook.line,
            hook.line,
            0,
            HOOK_COST,
            # Reading cannot always tell whether a hook protects something, so each is taken to.
            True,
            *_signature(text),
        )


def _paths_in(command: str) -> list[str]:
    return [re.sub(r"^(\$\w+|\.)?/", "", word) for word in re.findall(r"[$\w./-]+", command)]


def _signature(text: str) -> tuple[str, tuple[str, ...]]:
    words = words_in(text.replace("_", " "))
    samples = {f"{crc32(' '.join(pair).encode()) >> 16:04x}" for pair in pairwise(words)}
    return short_hash(" ".join(words)), tuple(sorted(samples)[:_SKETCH_SIZE])

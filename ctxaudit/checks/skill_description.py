"""A skill's description gives the model too little to choose it by.

The model sees only a skill's name and description until it picks the skill, so a "When to use" section in
the body comes too late. Say what it does, and name the occasion: "Use when ...". For a skill that only a
person should start, set `disable-model-invocation: true`, which also takes it out of the listing.
"""

from collections.abc import Iterator

from ctxaudit.agents.headers import header_of
from ctxaudit.agents.registry import AGENTS
from ctxaudit.agents.skill_flaws import line_of
from ctxaudit.documents import Document
from ctxaudit.documents.tokens import estimate
from ctxaudit.facts import Facts
from ctxaudit.findings import Evidence, Finding
from ctxaudit.prose.tokens import word_count
from ctxaudit.prose.triggers import says_when

_WORDS_OF_A_TASK = 6
"""Fewer name only a topic. This many say what the skill does, which is enough to match a request."""
_SKILLS = [agent.skills for agent in AGENTS.values()]


def check(facts: Facts) -> Iterator[Finding]:
    for file, document in facts.in_focus("skill"):
        header = header_of(document)
        text = " ".join(filter(None, map(header.text, ("description", "when_to_use"))))
        own = [it for it in _SKILLS if it.folders[0] in file.path]
        if not text and header.fault in (None, "missing"):
            text = next((it.describe(document) for it in own if it.describe), "")
        if not text or header.text("when_to_use") or word_count(text) >= _WORDS_OF_A_TASK or says_when(text):
            continue
        is_manual = any(it.is_manual and it.is_manual(facts.repo, file.path, document) for it in _SKILLS)
        if not is_manual and all(it.read_header(document).fault in (None, "missing") for it in _SKILLS):
            yield _finding(document, text)


def _finding(document: Document, text: str) -> Finding:
    line, has_one = line_of(document, "description"), header_of(document).text("description")
    fault = "The description names only a topic" if has_one else "There is no description"
    wanted = "a sentence" if has_one else "a `description` to the front matter, with a sentence"
    return Finding(
        rule="skill-description",
        severity="warning",
        path=document.path,
        line=line,
        end_line=line,
        message=f"{fault}, so the model has to guess when to use this skill",
        fix=f'Add {wanted} that starts "Use when", or set `disable-model-invocation: true`.',
        evidence=(Evidence(document.path, line, f"the model chooses by: {text}"),),
        identity="no occasion",
        tokens=estimate(text),
    )

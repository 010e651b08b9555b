"""A start-up file holds a log of past work, a status report or a to-do list.

Every session pays for it, and it is out of date within days. Git already has the past, and an agent may
take an old plan for its task. Move it to a document of its own or to the issue tracker: `ctxaudit prune`
moves it.
"""

from collections.abc import Iterator

from ctxaudit.checks._roles import Text, finding_on, start_up_texts
from ctxaudit.facts import Facts
from ctxaudit.findings import Evidence, Finding
from ctxaudit.roles.passages import DIARY, Passage, passages

_MARKS = {
    "have a date": {"mark:date"},
    "cite an issue or a pull request": {"mark:ticket"},
    "have a box to tick": {"shape:ticked", "shape:unticked"},
    "report work as done": {"theme:done"},
    "name work to come": {"theme:todo", "mark:numbered phase"},
}


def check(facts: Facts) -> Iterator[Finding]:
    for text in start_up_texts(facts):
        for passage in passages(text.roles, DIARY):
            yield finding_on(
                text,
                passage,
                rule="diary-section",
                fault="records past or planned work, and loads in every session",
                fix="Move it to a document of its own or to the issue tracker",
                evidence=[_evidence(text, passage)],
            )


def _evidence(text: Text, passage: Passage) -> Evidence:
    entries = [text.roles.features.observed(block) for block in passage.blocks]
    counts = {what: sum(not names.isdisjoint(entry) for entry in entries) for what, names in _MARKS.items()}
    what = max(counts, key=counts.__getitem__)
    note = (
        f"{counts[what]} of {len(entries)} entries {what}" if counts[what] else "is headed as such a record"
    )
    return Evidence(text.file.path, passage.line, note)

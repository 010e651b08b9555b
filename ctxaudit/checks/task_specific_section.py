"""A long section loads in every session, and only one kind of task needs it.

A release procedure, a troubleshooting guide, an API reference or one folder's details are paid for by
every task that has no use for them. Move the section to a document, and leave one line that says when to
read it: `ctxaudit prune` does. Text about one folder can go into that folder's own instruction file.
"""

from collections.abc import Iterator

from ctxaudit.checks._roles import Text, finding_on, start_up_texts
from ctxaudit.facts import Facts
from ctxaudit.findings import Evidence, Finding
from ctxaudit.moves.essentials import everyday_commands
from ctxaudit.prose.languages import is_understood
from ctxaudit.roles.passages import TASK, Passage, passages


def check(facts: Facts) -> Iterator[Finding]:
    for text in start_up_texts(facts):
        for passage in passages(text.roles, TASK) if is_understood(text.roles.features.document) else ():
            if _gives_the_checks(facts, text, passage):
                continue
            first = passage.sections[0]
            fix = "Move it behind a line that says when to read it"
            evidence = [Evidence(text.file.path, passage.line, f"takes {passage.words:,} words")]
            if folder := text.roles.folder(first):
                fault, fix = f"is about {folder}/", f"Move it to an instruction file in {folder}/"
                evidence.append(Evidence(folder, None, "holds most of the paths that it names"))
            elif text.roles.of_branch(first) == "procedure":
                fault = "is a procedure for one kind of task"
            else:
                fault = "is reference text for one kind of task"
            yield finding_on(
                text,
                passage,
                rule="task-specific-section",
                fault=f"{fault}, and loads in every session",
                fix=fix,
                evidence=evidence,
            )


def _gives_the_checks(facts: Facts, text: Text, passage: Passage) -> bool:
    """Every task needs the command for the tests, and those that stand with it."""
    commands = everyday_commands(facts.repo, text.roles.features.document, text.file.scope)
    given = {subject for subject, it in commands.items() if passage.line <= it.line <= passage.end_line}
    return given > {"test"}

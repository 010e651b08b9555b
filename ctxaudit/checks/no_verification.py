"""The agent is told of no check to run before it says that it is done.

With no test, linter or type checker named, an agent may hand over work that nothing has checked, and the
failure is then found in CI or in review.

Give one command that must pass before work counts as done.
"""

from collections.abc import Iterator

from ctxaudit.checks._commands import root_document, standing_documents
from ctxaudit.claims.commands.given import given_subjects, is_given_behind_a_pointer
from ctxaudit.facts import Facts
from ctxaudit.findings import Evidence, Finding
from ctxaudit.prose.purposes import asks_for_a_check
from ctxaudit.toolchain.tasks.real import real_command
from ctxaudit.toolchain.tasks.subjects import CHECKS


def check(facts: Facts) -> Iterator[Finding]:
    repo, root, standing = facts.repo, root_document(facts), standing_documents(facts)
    if not root or any(given_subjects(repo, source, "").intersection(CHECKS) for source in standing):
        return
    if any(map(asks_for_a_check, standing)):
        return
    if any(is_given_behind_a_pointer(repo, source, subject) for source in standing for subject in CHECKS):
        return
    if real := next(filter(None, (real_command(repo, subject) for subject in CHECKS)), None):
        yield Finding(
            rule="no-verification",
            severity="note",
            path=root.path,
            line=1,
            end_line=1,
            message="The agent is told of no check to run before it says that it is done",
            fix=f"Add this line:\n- Before you finish, run `{real.line}`.",
            evidence=tuple(
                Evidence(part.path, part.line, f"a {real.subject} command exists") for part in real.parts
            ),
            identity="no check",
        )

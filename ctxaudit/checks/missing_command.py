"""A setup, build, test, lint or type-check command that the instructions do not give.

An agent that is not told the command tries the ecosystem's usual one. Where that fails or checks something
else, every session pays to find the real one, or ends unchecked: that is a warning. Where the guess works,
it is a note, and only for the tests or in a file that gives no check at all.

Paste the suggested line into the root context file, or point to a document that has it.
"""

from collections.abc import Iterator, Sequence

from ctxaudit.base.messages import count
from ctxaudit.checks._commands import root_document, standing_documents
from ctxaudit.claims.commands.given import (
    forbids,
    given_subjects,
    gives_an_install,
    installs_itself,
    is_given_behind_a_pointer,
)
from ctxaudit.documents import Document
from ctxaudit.facts import Facts
from ctxaudit.findings import Evidence, Finding
from ctxaudit.repo.paths import is_within, join
from ctxaudit.toolchain.tasks.code_shares import holds_little_code
from ctxaudit.toolchain.tasks.ecosystems import projects
from ctxaudit.toolchain.tasks.preparing import full_setup, may_take_more_than_an_install
from ctxaudit.toolchain.tasks.real import RealCommand, real_command
from ctxaudit.toolchain.tasks.subjects import CHECKS, SUBJECTS, Subject
from ctxaudit.toolchain.tasks.suites import files_with_tests
from ctxaudit.toolchain.tasks.whole import made_whole

_SOURCES = {"ci": "CI runs", "task": "defines", "script": "is run as", "convention": "implies"}
_SLIVER, _BESIDE_A_PROJECT = 0.25, 0.5
"""A folder's share of the code. It takes more where the root is a project of its own."""


def check(facts: Facts) -> Iterator[Finding]:
    if not (root := root_document(facts)):
        return
    repo, standing = facts.repo, standing_documents(facts)
    given = {subject for source in standing for subject in given_subjects(repo, source, "")}
    if "test" not in given and not real_command(repo, "test"):
        yield from _tests_with_no_command(facts, root)
    for subject in SUBJECTS:
        real = _setup_in_doubt(facts, subject) if subject in given else _needed(facts, subject)
        if not real or f"`{real.line}`" in root.text:
            continue
        if _is_given_around(facts, subject, [part.call.folder for part in real.parts]):
            continue
        # A file that gives its checks has left the obvious commands out on purpose.
        if not real.obstacle and subject != "test" and given.intersection(CHECKS):
            continue
        if subject != "test" and all(_is_for_a_sliver(facts, part.call.folder) for part in real.parts):
            continue
        if any(forbids(source, part.call) for source in standing for part in real.parts):
            continue
        if any(is_given_behind_a_pointer(repo, source, subject) for source in standing):
            continue
        whole = made_whole(repo, real)
        is_allowed = not any(forbids(source, part.call) for source in standing for part in whole.parts)
        if f"`{whole.line}`" not in root.text:
            yield _finding(root, whole if is_allowed else real)


def _tests_with_no_command(facts: Facts, root: Document) -> Iterator[Finding]:
    """Nothing in the repository shows how they are run, so an agent has no way to find out."""
    repo, paths = facts.repo, files_with_tests(facts.repo)
    if not paths or any(is_given_behind_a_pointer(repo, it, "test") for it in standing_documents(facts)):
        return
    if not _is_given_around(facts, "test", paths):
        yield Finding(
            rule="missing-command",
            severity="note",
            path=root.path,
            line=1,
            end_line=1,
            message="No test command is given, and no task or CI job shows one",
            fix="Add a line with the command that runs the tests.",
            evidence=(Evidence(paths[0], None, f"holds tests ({count(len(paths), 'such file')} in all)"),),
            identity="test",
            subject="test",
        )


def _needed(facts: Facts, subject: Subject) -> RealCommand | None:
    return full_setup(facts.repo) if subject == "setup" else real_command(facts.repo, subject)


def _setup_in_doubt(facts: Facts, subject: Subject) -> RealCommand | None:
    """Some step of setting up is given. Where the installs cannot be guessed, it has to be one of them."""
    repo, standing = facts.repo, standing_documents(facts)
    if subject != "setup" or not may_take_more_than_an_install(repo):
        return None
    if any(gives_an_install(repo, source) for source in standing):
        return None
    real = full_setup(repo)
    return real if real and real.obstacle and not installs_itself(real, standing) else None


def _is_for_a_sliver(facts: Facts, folder: str) -> bool:
    """Most sessions never touch a folder that holds little of the code, or one skill of a collection."""
    repo = facts.repo
    share = _BESIDE_A_PROJECT if any(not project.folder for project in projects(repo)) else _SLIVER
    return bool(folder) and (holds_little_code(repo, folder, share) or repo.is_file(join(folder, "SKILL.md")))


def _is_given_around(facts: Facts, subject: Subject, places: Sequence[str]) -> bool:
    """By the context file of a folder that holds one of them."""
    return any(
        subject in given_subjects(facts.repo, parsed, file.scope)
        for file, parsed in facts.documents("instructions", "rule")
        if file.scope and any(is_within(place, file.scope) for place in places)
    )


def _finding(root: Document, real: RealCommand) -> Finding:
    outcome = (
        f", and the usual guess will not do: {real.obstacle}" if real.obstacle else "; the usual guess works"
    )
    return Finding(
        rule="missing-command",
        severity="warning" if real.obstacle else "note",
        path=root.path,
        line=1,
        end_line=1,
        message=f"No {real.subject} command is given{outcome}",
        fix=f"Add this line:\n{real.list_item}",
        evidence=tuple(
            Evidence(part.path, part.line, f"{_SOURCES[part.source]} `{part.text}`") for part in real.parts
        ),
        identity=real.subject,
        subject=real.subject,
        addition=real.list_item,
    )

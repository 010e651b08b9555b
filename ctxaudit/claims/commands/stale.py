"""Commands in a document that surely cannot run."""

from collections.abc import Iterator
from itertools import takewhile
from typing import Literal, NamedTuple

from ctxaudit.base.lists import words
from ctxaudit.base.memo import fact
from ctxaudit.claims.commands.past import new_name, removal_of, was_runnable_at
from ctxaudit.claims.commands.placing import absence, call_of, folders_for
from ctxaudit.claims.paths.mentions import is_made_by_a_command, status_of
from ctxaudit.claims.proof import Weight, commit_that_wrote, tells_of_no_absence, written_before
from ctxaudit.documents import Document, Section
from ctxaudit.prose.commands import Mention, clause_of, mentions, mentions_in
from ctxaudit.prose.paths import path_mentions
from ctxaudit.prose.placeholders import has_slot, is_placeholder_argument, names_its_kind
from ctxaudit.prose.programs import ENGLISH, SHELL_LANGUAGES
from ctxaudit.prose.purposes import may_select_a_folder
from ctxaudit.prose.reading import Clause
from ctxaudit.prose.status import Status, is_cited, is_in_doubt, presented_as
from ctxaudit.repo import Repo, history
from ctxaudit.repo.history import Removal
from ctxaudit.repo.ignore import is_ignored
from ctxaudit.repo.paths import basename, join, parent
from ctxaudit.toolchain.layout.untracked import is_named_like_output
from ctxaudit.toolchain.tasks.ci import ci_steps
from ctxaudit.toolchain.tasks.extras import extra_needed_by, undefined_extra
from ctxaudit.toolchain.tasks.following import first_absent, resolve, runner_of, task_folders
from ctxaudit.toolchain.tasks.launchers import launched
from ctxaudit.toolchain.tasks.model import Absent, Call, Runner, Task
from ctxaudit.toolchain.tasks.subjects import name_words, tool_words
from ctxaudit.toolchain.tasks.suggesting import suggestion_for

_COMMON_WORDS = words(
    "build check clean commit coverage dev e2e fix format install lint pre start test type typecheck"
)
_SAMPLE_LANGUAGES = words("js jsx ts tsx javascript typescript py python ruby php go")
_MAX_OWNERS = 300
_MAX_NAMES = 1000
_MAX_REPEATS = 1000
"""Past this many failing lines in one document, only names not yet seen are judged."""


class Stale(NamedTuple):
    mention: Mention
    absent: Absent
    suggestion: str | None
    removal: Removal | None = None
    is_renamed: bool = False
    """Whether history shows that the suggestion is the new name."""
    is_proven: bool = False
    """Whether history shows that it was meant as real, so that no wording is relied on."""


def stale_commands(repo: Repo, document: Document, home: str) -> Iterator[Stale]:
    """`home` is the folder that the document is about."""
    for mention, absent in _failing(repo, document, home):
        if _is_a_pattern(mention, absent) or (status := _status_of(document, mention)) == "gone":
            continue
        if absent.kind == "file" and any(
            is_ignored(repo, join("", path)) for path in (absent.path, absent.name)
        ):
            continue
        call = call_of(repo, mention, home)
        removal = removal_of(repo, call, absent.path, absent.name, absent.kind == "file")
        is_proven = False
        if removal and (weight := _weigh(repo, document, mention, call, absent, removal)) != "unknown":
            is_proven = weight == "proof"
        elif absent.is_doubtful or not _is_asserted(repo, document, mention, absent, status):
            continue
        renamed = new_name(repo, call, absent, removal) if removal else None
        yield Stale(
            mention, absent, renamed or suggestion_for(repo, absent), removal, bool(renamed), is_proven
        )


def _status_of(document: Document, mention: Mention) -> Status | Literal["example"]:
    """A command that is forbidden need not exist."""
    clause, span = _place_of(document, mention)
    status = presented_as(clause, span)
    is_forbidden = clause.force == "ban" and not is_cited(clause, span)
    return "hypothetical" if is_forbidden and status in ("present", "example") else status


def _place_of(document: Document, mention: Mention) -> tuple[Clause, tuple[int, int] | None]:
    return clause_of(document, mention), (mention.span.start, mention.span.end) if mention.span else None


def _weigh(
    repo: Repo, document: Document, mention: Mention, call: Call, absent: Absent, removal: Removal
) -> Weight:
    status = _status_of(document, mention)
    if history.is_left_out(repo, removal) and absent.kind == "file":
        return "unknown"
    if not written_before(repo, document, mention.line, removal):
        if status != "present" or _lies_deeper(repo, absent):
            return "unknown"
        return "proof" if tells_of_no_absence(*_place_of(document, mention)) else "hint"
    if _lies_deeper(repo, absent) and may_select_a_folder(document, mention, set()):
        return "unknown"
    if status == "present":
        return "proof"
    first = commit_that_wrote(repo, document, mention.line)
    if not first or not was_runnable_at(repo, call, absent, first):
        return "unknown"
    return "proof" if status == "example" else "hint"


def _is_asserted(repo: Repo, document: Document, mention: Mention, absent: Absent, status: str) -> bool:
    """With no help from history, whether the text says that this very command runs here."""
    if is_placeholder_argument(absent.name) or names_its_kind(absent.name):
        return False
    may_be_absent = _may_appear if absent.kind == "file" else _is_generic
    if _lists_alternatives(repo, mention, absent) or may_be_absent(repo, document, mention, absent):
        return False
    if status == "present":
        return not is_in_doubt(*_place_of(document, mention))
    names_its_package = absent.kind == "script" and (mention.pinned or absent.selected)
    return status == "example" and bool(names_its_package or suggestion_for(repo, absent))


def _failing(repo: Repo, document: Document, home: str) -> Iterator[tuple[Mention, Absent]]:
    """What one line lacks is judged once, however often the line says it."""
    names, judged = set[str](), set[tuple[str, int]]()
    for mention in filter(_is_run, mentions(document)):
        if absent := (
            absence(repo, mention, home)
            or _absent_where_its_list_runs(repo, document, mention, home)
            or _never_installed(repo, document, mention, home)
        ):
            place = absent.name, mention.line
            if place in judged or (absent.name in names and len(judged) >= _MAX_REPEATS):
                continue
            names.add(absent.name)
            if len(names) > _MAX_NAMES:
                return
            judged.add(place)
            yield mention, absent


def _never_installed(repo: Repo, document: Document, mention: Mention, home: str) -> Absent | None:
    """An extra that is not defined, or a tool whose extra CI asks for each time while the text names none."""
    if mention.command.words[0] not in ("uv", "pip", "pip3", "python", "python3"):
        return None
    if not folders_for(repo, mention, home):
        return None
    call = call_of(repo, mention, home)
    if absent := undefined_extra(repo, call):
        is_ambiguous = not mention.pinned and len(repo.named("pyproject.toml")) > 1
        return None if is_ambiguous else absent
    extra = None if any(map(document.text.__contains__, ("extra", ".["))) else extra_needed_by(repo, call)
    if extra and any(f"uv run --extra {extra} " in step.script for step in ci_steps(repo)):
        return Absent("tool", tool_words(launched(call))[0], join(call.folder, "pyproject.toml"), (extra,))
    return None


def _absent_where_its_list_runs(repo: Repo, document: Document, mention: Mention, home: str) -> Absent | None:
    """A task that only other folders have, among commands that work nowhere but in the root."""
    call = Call(mention.command.words, "")
    runner = runner_of(call)
    if home or mention.entered or not runner or len(task_folders(repo, runner)) > _MAX_OWNERS:
        return None
    absent = first_absent(repo, call)
    if not absent or absent.kind == "file" or not repo.exists(absent.path):
        return None
    owners = [folder for folder in task_folders(repo, runner) if absent.name in runner.tasks(repo, folder)]
    section = mention.block.section
    proofs = _root_tasks_in(repo, document, section, runner)
    if not owners or any(len(proofs.difference(runner.tasks(repo, owner))) < 2 for owner in owners):
        return None
    names = {word for owner in owners for word in name_words(owner)} - {"test", "tests", "e2e"}
    return None if may_select_a_folder(document, mention, names) else absent


@fact
def _root_tasks_in(repo: Repo, document: Document, section: Section, runner: Runner) -> frozenset[str]:
    """The root's own tasks that a section runs. Empty if it ever changes folder."""
    found = [mention for block in section.blocks for mention in mentions_in(document, block)]
    if any(mention.entered or mention.command.words[0] == "cd" for mention in found):
        return frozenset()
    calls = [call for mention in found if runner_of(call := Call(mention.command.words, "")) is runner]
    tasks = (task for call in calls for task in resolve(repo, call) if isinstance(task, Task))
    return frozenset(task.name for task in tasks if not task.folder)


def _is_run(mention: Mention) -> bool:
    """A path that stands alone in the text is only named. One with backslashes is for another shell."""
    is_named = mention.span and " " not in mention.text and not mention.text.startswith("./")
    return not is_named and "\\" not in mention.text


def _is_a_pattern(mention: Mention, absent: Absent) -> bool:
    """A placeholder in the name, or before it, leaves open what is run. One in its arguments does not."""
    leading = list(takewhile(lambda word: absent.name not in word, mention.command.words))[1:]
    values = (word.partition("=")[2] if word.startswith("-") else word for word in leading)
    return has_slot(absent.name) or any(map(is_placeholder_argument, values))


def _lists_alternatives(repo: Repo, mention: Mention, absent: Absent) -> bool:
    """`make lint/test` is shorthand for two commands when one of its parts is a task."""
    runner = runner_of(Call(mention.command.words, ""))
    parts = absent.name.split("/") if absent.kind != "file" else []
    return bool(parts[1:] and runner and runner.tasks(repo, parent(absent.path)).keys() & parts)


def _is_generic(repo: Repo, document: Document, mention: Mention, absent: Absent) -> bool:
    """With no task file at all, the words may be English, or one line in a list for every ecosystem."""
    if repo.exists(absent.path):
        return False
    is_english = mention.command.words[0] in ENGLISH and mention.block.language not in SHELL_LANGUAGES
    if is_english and not _COMMON_WORDS.intersection(name_words(absent.name)):
        return True
    runners = _runners_in(document, mention.block.section)
    return sum(1 for runner in runners if runner.FILES and not task_folders(repo, runner)) > 1


@fact
def _runners_in(document: Document, section: Section) -> set[Runner]:
    calls = (Call(m.command.words, "") for block in section.blocks for m in mentions_in(document, block))
    return set(filter(None, map(runner_of, calls)))


def _may_appear(repo: Repo, document: Document, mention: Mention, absent: Absent) -> bool:
    """Whether a missing file is output, is made by the reader, or lies under a folder left unsaid."""
    written = absent.name.removeprefix("./")
    if is_named_like_output(repo, absent.path) or _lies_deeper(repo, absent):
        return True
    samples = (block for block in mention.block.section.blocks if block.language in _SAMPLE_LANGUAGES)
    if "/" not in written and any(sample.line < mention.block.line for sample in samples):
        return True
    named = (other for other in path_mentions(document) if f"/{written}".endswith(f"/{other.path}"))
    return is_made_by_a_command(document, written) or any(
        status_of(document, other) in ("planned", "elsewhere") for other in named
    )


def _lies_deeper(repo: Repo, absent: Absent) -> bool:
    tail = "/" + absent.name.removeprefix("./").replace("../", "")
    return absent.kind == "file" and any(f"/{other}".endswith(tail) for other in repo.named(basename(tail)))

"""Commands in a document that surely cannot run."""

from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from ctxaudit.base.lists import words
from ctxaudit.base.memo import fact
from ctxaudit.claims.commands.placing import absence
from ctxaudit.documents import Document, Section
from ctxaudit.prose import command_cues
from ctxaudit.prose.commands import Mention, mentions, mentions_in
from ctxaudit.prose.programs import ENGLISH, SHELL_LANGUAGES
from ctxaudit.repo import Repo
from ctxaudit.repo.ignore import is_ignored
from ctxaudit.repo.paths import basename, parent
from ctxaudit.toolchain.tasks.following import first_absent, resolve, runner_of, task_folders
from ctxaudit.toolchain.tasks.model import Absent, Call, Runner, Task
from ctxaudit.toolchain.tasks.subjects import name_words
from ctxaudit.toolchain.tasks.suggesting import suggestion_for

_OUTPUT_FOLDERS = words("dist build out target node_modules .venv venv vendor tmp .next .output")
_COMMON_WORDS = words(
    "build check clean commit coverage dev e2e fix format install lint pre start test type typecheck"
)
_MAX_OWNERS = 300
_MAX_NAMES = 1000
_MAX_REPEATS = 1000
"""Past this many failing lines in one document, only names not yet seen are judged."""


class Stale(NamedTuple):
    mention: Mention
    absent: Absent
    suggestion: str | None


def stale_commands(repo: Repo, document: Document, home: str) -> Iterator[Stale]:
    """`home` is the folder that the document is about."""
    suggestions: dict[tuple[str, str], str | None] = {}
    for mention, absent in _failing(repo, document, home):
        if _is_a_pattern(mention, absent) or command_cues.is_disclaimed(document, mention):
            continue
        if _lists_alternatives(repo, mention, absent):
            continue
        is_excused = _may_appear if absent.kind == "file" else _is_generic
        if is_excused(repo, document, mention, absent):
            continue
        if (key := (absent.path, absent.name)) not in suggestions:
            suggestions[key] = suggestion_for(repo, absent)
        suggestion = suggestions[key]
        names_its_package = absent.kind == "script" and (mention.pinned or absent.selected)
        if suggestion or names_its_package or not command_cues.is_example(document, mention):
            yield Stale(mention, absent, suggestion)


def _failing(repo: Repo, document: Document, home: str) -> Iterator[tuple[Mention, Absent]]:
    """What one line lacks is judged once, however often the line says it."""
    names, judged = set[str](), set[tuple[str, int]]()
    for mention in filter(_is_run, mentions(document)):
        if absent := absence(repo, mention, home) or _absent_where_its_list_runs(
            repo, document, mention, home
        ):
            place = absent.name, mention.line
            if place in judged or (absent.name in names and len(judged) >= _MAX_REPEATS):
                continue
            names.add(absent.name)
            if len(names) > _MAX_NAMES:
                return
            judged.add(place)
            yield mention, absent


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
    return None if command_cues.may_select_a_folder(document, mention, names) else absent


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
    leading = takewhile(lambda word: absent.name not in word, mention.command.words)
    values = (word.partition("=")[2] if word.startswith("-") else word for word in leading)
    return command_cues.is_stand_in(absent.name) or any(map(command_cues.has_placeholder, values))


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
    if is_ignored(repo, absent.path) or is_ignored(repo, written):
        return True
    if not _OUTPUT_FOLDERS.isdisjoint(absent.path.split("/")[:-1]):
        return True
    tail = "/" + written.replace("../", "")
    lies_deeper = any(f"/{other}".endswith(tail) for other in repo.named(basename(absent.path)))
    return lies_deeper or command_cues.is_created(document, mention, absent.name)

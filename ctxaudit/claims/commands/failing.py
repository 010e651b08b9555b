"""The commands in a document that lack their script, task or package, whatever the text says of them."""

from collections.abc import Iterator

from ctxaudit.base.memo import fact
from ctxaudit.claims.commands.placing import absence, call_of, folders_for
from ctxaudit.documents import Document, Section
from ctxaudit.prose.commands import Mention, mentions, mentions_in
from ctxaudit.prose.purposes import may_select_a_folder
from ctxaudit.repo import Repo
from ctxaudit.repo.ignore import is_own
from ctxaudit.repo.paths import basename, join, parent
from ctxaudit.toolchain.tasks.ci import ci_steps
from ctxaudit.toolchain.tasks.extras import extra_needed_by, undefined_extra
from ctxaudit.toolchain.tasks.following import first_absent, resolve, runner_of, task_folders
from ctxaudit.toolchain.tasks.launchers import launched
from ctxaudit.toolchain.tasks.model import Absent, Call, Runner, Task
from ctxaudit.toolchain.tasks.subjects import name_words, tool_words

_MAX_OWNERS = 300
_MAX_NAMES = 1000
_MAX_REPEATS = 1000
"""Past this many failing lines in one document, only names not yet seen are judged."""


def failing_mentions(repo: Repo, document: Document, home: str) -> Iterator[tuple[Mention, Absent]]:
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
        elsewhere = (call._replace(folder=parent(path)) for path in repo.named("pyproject.toml"))
        is_ambiguous = not mention.pinned and not all(undefined_extra(repo, other) for other in elsewhere)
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


def lies_deeper(repo: Repo, absent: Absent) -> bool:
    """Whether the script is real under a folder that the command does not name."""
    tail = absent.name.removeprefix("./").replace("../", "")
    return absent.kind == "file" and any(
        f"/{path}".endswith(f"/{tail}") and is_own(path.removesuffix(tail) + "-")
        for path in repo.named(basename(tail))
    )

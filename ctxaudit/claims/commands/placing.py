"""The folder in which a document means one of its commands to run, and what the command lacks there."""

from collections.abc import Sequence

from ctxaudit.base.memo import fact
from ctxaudit.prose.commands import Mention
from ctxaudit.repo import Repo
from ctxaudit.repo.paths import is_within, join, lineage
from ctxaudit.toolchain.tasks.ecosystems import is_side_folder
from ctxaudit.toolchain.tasks.following import resolve, runner_of, task_folders
from ctxaudit.toolchain.tasks.launchers import launched
from ctxaudit.toolchain.tasks.model import Absent, Call

_MAX_FOLDERS_TRIED = 300


def folders_for(repo: Repo, mention: Mention, home: str) -> Sequence[str]:
    """The likeliest first. Empty when a `cd` leads to a place that is not in the repository.

    `home` is the folder that the document is about. Writers start from there or from above it.
    """
    starts = lineage(home)[::-1]
    if not mention.entered:
        return starts
    current: str | None = home
    for step in mention.entered:
        bases = starts if current is None else [current, *starts]
        current = next((path for base in bases if (path := join(base, step)) in repo.folders), None)
    if current is None:
        return []
    return [current] if mention.pinned else [current, *starts]


def call_of(repo: Repo, mention: Mention, home: str) -> Call:
    """The command in its likeliest folder."""
    return Call(mention.command.words, next(iter(folders_for(repo, mention, home)), home))


def absence(repo: Repo, mention: Mention, home: str) -> Absent | None:
    """What the command lacks, or may lack, in every folder that could be meant."""
    return _absence(
        repo, mention.command.words, tuple(folders_for(repo, mention, home)), mention.pinned, home
    )


@fact
def _absence(
    repo: Repo, words: tuple[str, ...], folders: tuple[str, ...], pinned: bool, home: str
) -> Absent | None:
    lacks = [_lack(repo, Call(words, folder)) for folder in folders]
    if not lacks or not all(lacks) or not (absent := lacks[0]):
        return None
    absent = absent._replace(is_doubtful=any(lack and lack.is_doubtful for lack in lacks))
    if any(is_within(lack.path, submodule) for lack in lacks if lack for submodule in repo.submodules):
        return None
    if home and absent.kind != "file" and not repo.exists(absent.path):
        return None  # A nested file with no such runner around it is about some other project.
    if absent.kind == "file" or pinned or absent.selected:
        return absent
    # With no folder given, the surroundings may select any that has the task.
    runner = runner_of(launched(Call(words, "")))
    elsewhere = task_folders(repo, runner) if runner else ()
    if len(elsewhere) > _MAX_FOLDERS_TRIED or (repo.submodules and not repo.exists(absent.path)):
        return None
    return None if any(_may_run(repo, Call(words, folder)) for folder in elsewhere) else absent


def _may_run(repo: Repo, call: Call) -> bool:
    """Sphinx's Makefile in docs/ takes any target, which is no sign that the text means it."""
    return not _lack(repo, call) and bool(resolve(repo, call) or not is_side_folder(call.folder))


def _lack(repo: Repo, call: Call) -> Absent | None:
    return next((found for found in resolve(repo, call) if isinstance(found, Absent)), None)

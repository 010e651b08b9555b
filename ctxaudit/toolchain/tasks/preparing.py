"""What a fresh clone needs besides the package manager's install."""

from collections.abc import Iterator

from ctxaudit.base.lists import words
from ctxaudit.base.memo import fact
from ctxaudit.repo import Repo
from ctxaudit.repo.data import line_of
from ctxaudit.toolchain.tasks.candidates import Candidate, root_tasks
from ctxaudit.toolchain.tasks.ci import ci_steps
from ctxaudit.toolchain.tasks.code_shares import holds_much_code
from ctxaudit.toolchain.tasks.ecosystems import projects
from ctxaudit.toolchain.tasks.following import follow, tasks_in
from ctxaudit.toolchain.tasks.launchers import launched
from ctxaudit.toolchain.tasks.model import Call
from ctxaudit.toolchain.tasks.pasting import can_be_pasted
from ctxaudit.toolchain.tasks.pip import PIP_INSTALL, whole_install
from ctxaudit.toolchain.tasks.real import RealCommand, real_command
from ctxaudit.toolchain.tasks.runners import node
from ctxaudit.toolchain.tasks.subjects import installs_the_project, name_words, subject_of_name

# Settings, services, data, generated code and system packages.
_PREPARING_WORDS = words("example compose migrate seed db ecto generate submodule curl wget apt brew")
_DATA_WORDS = words("migrate seed")
_OTHER_WORK_WORDS = words("deploy release prod production reset clean start serve test build update")
_INSTALL_WORDS = words("install ci sync")
_FETCH = "git submodule update --init"


@fact
def full_setup(repo: Repo) -> RealCommand | None:
    """The repository's own task for it, or else the install, after the submodules where CI fetches them."""
    if own := next(_own_tasks(repo), None):
        return RealCommand("setup", (own,), f"it is `{own.text}`")
    install = _with_the_tools(repo, real_command(repo, "setup"))
    step = next((step for step in ci_steps(repo) if _FETCH in step.script), None)
    if not step or not install or not installs_the_project(launched(install.parts[0].call)):
        return install
    fetch = Candidate("setup", "ci", _FETCH, _at_root(_FETCH), step.path, line_of(repo, step.path, _FETCH))
    return RealCommand("setup", (fetch, *install.parts), install.obstacle or "it needs the submodules")


def may_take_more_than_an_install(repo: Repo) -> bool:
    """Told without reading CI."""
    has_parts = any(project.folder and holds_much_code(repo, project.folder) for project in projects(repo))
    return has_parts or bool(repo.submodules) or any(_own_tasks(repo))


def _with_the_tools(repo: Repo, install: RealCommand | None) -> RealCommand | None:
    """One of CI's pip lines installs neither the tests' needs nor the linters'."""
    if not install or (first := install.parts[0]).call.folder or not PIP_INSTALL.match(first.text):
        return install
    whole = whole_install(repo, first.text)
    return install._replace(parts=(first._replace(pasted=whole), *install.parts[1:]))


def _own_tasks(repo: Repo) -> Iterator[Candidate]:
    for found in root_tasks(repo, "setup"):
        if found.is_main and _does_more_than_install(repo, found.call):
            yield found
    for task in tasks_in(repo, ""):
        if subject_of_name(task.name) or _INSTALL_WORDS.isdisjoint(task.body.split()):
            continue
        call = _at_root(task.invocation)
        if can_be_pasted(task.invocation) and _installs_and_fills_a_database(repo, call):
            yield Candidate("setup", "task", task.invocation, call, task.path, task.line)


def _at_root(text: str) -> Call:
    return Call(tuple(text.split()), "")


def _does_more_than_install(repo: Repo, call: Call) -> bool:
    steps = [step.call for step in follow(repo, call)[1:] if step.call.program != "echo"]
    if len({step.folder for step in steps if installs_the_project(step)}) > 1:
        return True
    if call.program in node.PROGRAMS and "setup" in name_words(call.words[-1]):
        return not all(map(installs_the_project, steps))
    return any(_PREPARING_WORDS.intersection(name_words(" ".join(step.words))) for step in steps)


def _installs_and_fills_a_database(repo: Repo, call: Call) -> bool:
    """Such a task is the setup under any name, unless it also serves, ships or wipes something."""
    steps = [step.call for step in follow(repo, call)]
    said = {word for step in steps for word in name_words(" ".join(step.words[:4]))}
    return any(map(installs_the_project, steps)) and bool(said & _DATA_WORDS) and not said & _OTHER_WORK_WORDS

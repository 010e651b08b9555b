"""`ctxaudit init`: a short first AGENTS.md, from what the repository shows."""

from collections.abc import Iterator, Sequence

from ctxaudit.agents.definition import SHARED_FILE
from ctxaudit.agents.in_use import agents_set_up
from ctxaudit.agents.loading import reads
from ctxaudit.agents.registry import agent_named
from ctxaudit.base.lists import grouped
from ctxaudit.base.memo import fact
from ctxaudit.base.messages import listed
from ctxaudit.config import Config
from ctxaudit.repo import Repo
from ctxaudit.repo.overlay import Overlay
from ctxaudit.starter.guides import guides
from ctxaudit.starter.purpose import name_and_purpose
from ctxaudit.toolchain.tasks.candidates import Candidate
from ctxaudit.toolchain.tasks.code_shares import holds_little_code, share_of_code
from ctxaudit.toolchain.tasks.launchers import launched
from ctxaudit.toolchain.tasks.preparing import full_setup
from ctxaudit.toolchain.tasks.real import RealCommand, real_command
from ctxaudit.toolchain.tasks.scripts import script_path
from ctxaudit.toolchain.tasks.subjects import CHECKS, SUBJECTS
from ctxaudit.toolchain.tasks.whole import made_whole

_LONGEST_REPEAT = 100
_SLIVER = 0.1
_PACKAGING = ("python -m build", "python3 -m build")
"""Only a release needs it, and no setup installs it."""


def first_files(repo: Repo, config: Config) -> dict[str, str]:
    """AGENTS.md, and a file that imports it for each agent in use that would not load it."""
    files = {SHARED_FILE: "\n\n".join(_parts(repo)) + "\n"}
    view = Overlay(repo, {SHARED_FILE: files[SHARED_FILE].encode()})
    for agent in map(agent_named, agents_set_up(repo, config)):
        if agent.imports and not reads(view, agent.name, "", SHARED_FILE):
            files[agent.instruction_files[0]] = f"@{SHARED_FILE}\n"
    return files


@fact
def first_commands(repo: Repo) -> Sequence[RealCommand]:
    found = (full_setup(repo) if subject == "setup" else real_command(repo, subject) for subject in SUBJECTS)
    whole = (made_whole(repo, real) for real in found if real and not real.line.startswith(_PACKAGING))
    usable = (real for real in whole if not all(_is_for_a_sliver(repo, it) for it in real.parts))
    return [same[0] for same in grouped(usable, lambda real: real.line)]


def _is_for_a_sliver(repo: Repo, part: Candidate) -> bool:
    """It would pass for the whole project's command."""
    if part.source == "ci" and not part.is_main and script_path(launched(part.call)):
        return True  # A script with one narrow job, such as `test_release_notes.py`.
    is_a_guess = part.source == "convention" and part.subject != "setup"
    return holds_little_code(repo, part.call.folder) or (
        is_a_guess and 0 < share_of_code(repo, part.call) < _SLIVER
    )


def _parts(repo: Repo) -> Iterator[str]:
    name, purpose = name_and_purpose(repo)
    yield f"# {name}"
    if purpose:
        yield purpose
    if commands := first_commands(repo):
        yield "## Commands"
        yield "\n".join(real.list_item for real in commands)
    if checks := [f"`{real.line}`" for real in commands if real.subject in CHECKS]:
        is_short = len("".join(checks)) <= _LONGEST_REPEAT
        yield f"Before you finish, run {listed(checks) if is_short else 'the checks above'}."
    if pointers := [f"- {occasion}, read [{path}]({path})." for occasion, path in guides(repo)]:
        yield "## Where to look"
        yield "\n".join(pointers)

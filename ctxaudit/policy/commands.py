"""What a command that a rule spells out stands for."""

import re
from collections.abc import Sequence

from ctxaudit.agents.hooks.guard import MAX_WORDS
from ctxaudit.base.lists import words
from ctxaudit.documents import shell
from ctxaudit.policy import spellings
from ctxaudit.policy.launching import as_launched
from ctxaudit.policy.model import Danger, is_plain, run
from ctxaudit.policy.risks import is_dangerous, is_grave
from ctxaudit.prose.placeholders import SLOT
from ctxaudit.repo import Repo
from ctxaudit.repo.paths import join
from ctxaudit.toolchain.tasks import tasks_in

# How a command starts, the options that make it dangerous, and the entry of `spellings.DANGERS` that it is.
_FAMILIES = (
    ("git push", "--force -f", "force-push"),
    ("git push", "--no-verify", "skip-hooks"),
    ("git commit", "--no-verify -n", "skip-hooks"),
    ("git commit", "--amend", "amend"),
    ("git reset", "--hard", "hard-reset"),
)
BRANCHES = words("main master develop dev development trunk staging stable canary next production prod")
_WHOLE_COMMANDS = {
    "git push": "push",
    "git commit": "commit",
    "rm -rf": "delete-recursively",
    "rm -fr": "delete-recursively",
    "sudo": "sudo",
    "gh pr merge": "merge",
}
_TASK_RUNNERS = {"artisan": "php artisan", "bin/rails": "bin/rails"}
_LONE_STAR = re.compile(r"(?<!\S)\*(?!\S)")
# A script that tidies up with one of these is not what a ban on it is about.
_HOUSEKEEPING = words("rm git chmod kill pkill curl wget")


def command_danger(repo: Repo, folder: str, text: str, needs_approval: bool, direct: bool) -> list[Danger]:
    """`direct` is for "never run X directly", which leaves the repository's own wrappers free."""
    parts = [part.words for part in shell.commands(_LONE_STAR.sub(" ", SLOT.sub(" ", text))) if part.words]
    programs = [part[0] for part in parts]
    if programs[:1] in (["curl"], ["wget"]) and programs[-1] in ("sh", "bash"):
        return [spellings.DANGERS["pipe-to-shell"]]
    commands = [[word.rstrip("*") for word in part] for part in parts if part[0] != "cd"]
    if len(commands) != 1:
        return []
    starts = (commands[0][:end] for end in range(len(commands[0][:MAX_WORDS]), -1, -1))
    command = next(filter(is_plain, starts))
    if command != commands[0]:
        return _family(command) if is_grave(" ".join(command)) else []
    if ":" in command[0]:
        # A task's name, which the agent would give to a runner.
        return _task_danger(repo, folder, command[0], needs_approval)
    return _family(command) or [_literal(repo, folder, command, needs_approval, direct)]


def is_risky(text: str) -> bool:
    """Whether any part of a command line is dangerous."""
    return any(is_dangerous(part.words, False) for part in shell.commands(text) if part.words)


def _family(command: Sequence[str]) -> list[Danger]:
    """The well-known dangers of which the command is one spelling."""
    start = " ".join(command[:2])
    branches = [word for word in command[2:] if word in BRANCHES] if start == "git push" else []
    for opening, options, name in _FAMILIES:
        if start == opening and not words(options).isdisjoint(command):
            is_limited = name == "force-push" and branches
            return [*map(spellings.force_pushing_to, branches)] if is_limited else [spellings.DANGERS[name]]
    if branches:
        return [spellings.pushing_to(branch) for branch in branches]
    whole = _WHOLE_COMMANDS.get(" ".join(command).removesuffix(" -m").removesuffix(" origin"))
    return [spellings.DANGERS[whole]] if whole else []


def _task_danger(repo: Repo, folder: str, name: str, needs_approval: bool) -> list[Danger]:
    lines = [task.invocation for task in tasks_in(repo, folder) if task.name == name]
    lines += [
        f"{runner} {name}" for mark, runner in _TASK_RUNNERS.items() if repo.is_file(join(folder, mark))
    ]
    return [_literal(repo, folder, line.split(), needs_approval, direct=True) for line in lines[:1]]


def _literal(repo: Repo, folder: str, command: Sequence[str], needs_approval: bool, direct: bool) -> Danger:
    line = " ".join(command)
    found = as_launched(repo, folder, line if len(command) > 1 else f"{line} <args>")
    if len(command) > 1 and command[-1].startswith("-"):
        found.append(run(f"{' '.join(command[:-1])} <--other> {command[-1]}", ordinary=False))
    return Danger(
        f"`{line}`",
        tuple(dict.fromkeys(found)),
        is_security=is_dangerous(command, needs_approval),
        through_tasks=not direct and command[0] not in _HOUSEKEEPING,
    )

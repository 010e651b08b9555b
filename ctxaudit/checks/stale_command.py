"""A command whose script, target, task or package does not exist.

The agent runs it as written, gets an error, and spends turns on finding what was meant. If the command was
a check, the agent may go on without one.

Correct the command, or remove it. Only what is surely absent is reported.
"""

from collections.abc import Iterator

from ctxaudit.agents.inventory import ContextFile
from ctxaudit.checks._roles import is_in_a_diary
from ctxaudit.claims.commands.stale import Stale, stale_commands
from ctxaudit.claims.provenance import describes_this_repository, softened
from ctxaudit.documents import Document
from ctxaudit.facts import Facts
from ctxaudit.findings import Evidence, Finding
from ctxaudit.prose.commands import PLACEHOLDER
from ctxaudit.repo import Repo
from ctxaudit.repo.file_names import is_a_changelog
from ctxaudit.repo.ignore import is_ignored
from ctxaudit.repo.paths import join, parent
from ctxaudit.toolchain.tasks.suggesting import folder_of


def check(facts: Facts) -> Iterator[Finding]:
    for file, parsed in facts.in_focus():
        for stale in _stale_in(facts.repo, file, parsed):
            if not is_in_a_diary(facts.repo, file, stale.mention.block):
                yield softened(facts.repo, file, _finding(facts.repo, parsed, stale))


def _stale_in(repo: Repo, file: ContextFile, parsed: Document) -> list[Stale]:
    if is_a_changelog(file.path):
        return []
    own_scripts = join(parent(file.path), "scripts") if file.role == "skill" else None
    is_ours = describes_this_repository(repo, file)
    if not is_ours and not (own_scripts and repo.is_dir(own_scripts)):
        return []
    found = stale_commands(repo, parsed, file.scope)
    return [stale for stale in found if is_ours or parent(stale.absent.path) in (own_scripts, "scripts")]


def _finding(repo: Repo, parsed: Document, stale: Stale) -> Finding:
    mention, absent = stale.mention, stale.absent
    command, note = f"`{mention.command.text}`", "no such file"
    if absent.kind == "file":
        problem = (
            "the file does not exist" if command == f"`{absent.name}`" else f"there is no `{absent.name}`"
        )
        problem += f" in {folder}/" if (folder := folder_of(absent)) else ""
    elif absent.kind == "tool":
        note = problem = f"only the extra `{next(iter(absent.others))}` installs `{absent.name}`"
    elif absent.kind == "package":
        note = problem = f"the workspace has no package `{absent.name}`"
    elif repo.exists(absent.path):
        note = f"no {absent.kind} `{absent.name}`"
        problem = f"{absent.path} has {note}"
    else:
        problem = f"there is no {absent.path}" + " in the root" * ("/" not in absent.path)
    if stale.removal:
        change = f"{'renamed' if stale.is_renamed else 'removed'} {stale.removal.when}"
        problem, note = f"{problem} ({change})", f"{note}: it was {change}"
    fix = f"Did you mean `{stale.suggestion}`?" if stale.suggestion else "Correct the command, or remove it."
    if written := _rewritten(stale):
        fix = f"Write `{written}`."
    if absent.kind == "tool":
        fix = f"Add `--extra {next(iter(absent.others))}` after `uv run`, as CI does."
    # An ignored task file may differ from machine to machine.
    if is_personal := absent.path not in repo.files and is_ignored(repo, absent.path):
        note = "is git-ignored, so a fresh clone lacks it"
        fix = f"Commit {absent.path}, or give a command that works without it."
    return Finding(
        rule="stale-command",
        severity="error" if stale.is_proven and not is_personal else "warning",
        path=parsed.path,
        line=mention.line,
        end_line=mention.end_line,
        message=f"{command} cannot run: {problem}",
        fix=fix,
        evidence=(
            Evidence(absent.path, None, note),
            *(Evidence(path, None, "does not define it either") for path in absent.also_read),
        ),
        identity=absent.name,
        replacement=(mention.command.text, written) if written else None,
    )


def _rewritten(stale: Stale) -> str | None:
    """The command under the name that history records. A script's path has to start at the root."""
    absent, words = stale.absent, stale.mention.command.text.split(" ")
    if not (stale.is_proven and stale.is_renamed and stale.suggestion) or words.count(absent.name) != 1:
        return None
    new = stale.suggestion
    if absent.kind == "file":
        if absent.name.removeprefix("./") != absent.path:
            return None
        new = "./" * (absent.name.startswith("./") or words[0] == absent.name) + new
    is_on_one_line = (
        stale.mention.line == stale.mention.end_line and PLACEHOLDER not in stale.mention.command.text
    )
    return " ".join(new if word == absent.name else word for word in words) if is_on_one_line else None

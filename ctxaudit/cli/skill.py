"""Install a skill with which your agent rewords and merges its instructions, with ctxaudit as its check.

It prints a patch. No file changes unless you pass --write.

examples:
  ctxaudit skill --write                  for the agents that this repository uses
  ctxaudit skill --agent codex --write    for one agent
"""

import argparse
from collections.abc import Iterable

from ctxaudit.agents.in_use import agents_set_up
from ctxaudit.agents.registry import AGENT_NAMES, USUAL_AGENTS
from ctxaudit.cli import patching
from ctxaudit.config import load_config
from ctxaudit.output.terminal import warn
from ctxaudit.repo import Repo, edits
from ctxaudit.repo.ignore import is_ignored
from ctxaudit.repo.opening import open_repository
from ctxaudit.starter.skill import skill_files


def configure(parser: argparse.ArgumentParser) -> None:
    patching.add_options(parser)
    parser.add_argument("--agent", choices=AGENT_NAMES, help="default: those with files of their own here")


def run(arguments: argparse.Namespace) -> int:
    repo, _ = open_repository(arguments.path)
    agents = [arguments.agent] if arguments.agent else agents_set_up(repo, load_config(repo)) or USUAL_AGENTS
    # One folder of skills is often a link to the other.
    wanted = {edits.destination(repo, path): text for path, text in skill_files(agents).items()}
    changes = {path: text for path, text in wanted.items() if repo.text(path) != text.decode()}
    summary = '# Ask your agent to "tidy the agent instructions".\n' if changes else "# It is installed.\n"
    patching.deliver(arguments, repo, changes, summary, {"files": list(wanted)})
    warn_of_ignored(repo, wanted)
    return 0


def warn_of_ignored(repo: Repo, paths: Iterable[str]) -> None:
    for path in (path for path in paths if repo.is_git and path not in repo.files and is_ignored(repo, path)):
        warn(f"{path} is git-ignored, so no other clone gets it. To share it, add it with `git add --force`.")

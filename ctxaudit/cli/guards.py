"""Say which security rules the agents' committed settings really enforce.

examples:
  ctxaudit guards                        every rule with its verdict
  ctxaudit guards --suggest              the missing settings, as a patch
  ctxaudit guards --write-settings       add them to the settings files
  ctxaudit guards --run "git push -f"    what the settings do about one command
"""

import argparse
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any, get_args

from ctxaudit.agents.enforcement import Action, ActionKind
from ctxaudit.agents.enforcers import enforcer
from ctxaudit.agents.places import Workspace
from ctxaudit.agents.registry import AGENT_NAMES, AGENTS, USUAL_AGENTS
from ctxaudit.base.errors import CtxauditError
from ctxaudit.base.memo import without_collection
from ctxaudit.cli.options import name_what_is_unread, start_folder
from ctxaudit.config import load_config
from ctxaudit.facts import Facts
from ctxaudit.output import guards as output
from ctxaudit.output import json, layout
from ctxaudit.output.terminal import visible_patch, warn
from ctxaudit.output.wording import place
from ctxaudit.policy.guards import guards, workflow_rules
from ctxaudit.policy.remedies import Remedy
from ctxaudit.policy.suggestion import Suggestion, suggest
from ctxaudit.policy.verdicts import decide
from ctxaudit.repo import Repo, edits
from ctxaudit.repo.opening import open_repository

_ACTIONS = {
    "run": ("CMD", "running this command"),
    "read": ("FILE", "reading this file"),
    "edit": ("FILE", "editing this file"),
    "write": ("FILE", "creating this file"),
    "fetch": ("URL", "fetching this page"),
    "mcp": ("TOOL", "calling this MCP tool, given as mcp__server__tool"),
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", nargs="?", default=".", type=Path, help="the repository (default: .)")
    parser.add_argument("--agent", choices=AGENT_NAMES, help="judge for this agent only")
    parser.add_argument("--cwd", default=".", metavar="DIR", help="where the agent starts, within PATH")
    parser.add_argument("--format", choices=("text", "json"), default="text")
    parser.add_argument("--branch", help="with --run: the branch that is checked out, for hooks that ask git")
    jobs = parser.add_mutually_exclusive_group()
    jobs.add_argument("--suggest", action="store_true", help="print the missing settings as a patch")
    jobs.add_argument("--write-settings", action="store_true", help="add the missing settings to the files")
    for kind, (value, what) in _ACTIONS.items():
        jobs.add_argument(f"--{kind}", metavar=value, help=f"what the settings do about {what}")


@without_collection()
def run(arguments: argparse.Namespace) -> int:
    repo, inside = open_repository(arguments.path)
    # A path to a context file selects that file, and leaves the agent at the root.
    only_file = repo.resolve(inside) if repo.is_file(inside) else None
    cwd = start_folder(repo, "" if only_file else inside, arguments.cwd)
    facts = Facts(repo, load_config(repo))
    _name_broken_settings(repo, cwd)
    name_what_is_unread(facts)
    if kind := next((kind for kind in get_args(ActionKind) if getattr(arguments, kind) is not None), None):
        agent = arguments.agent or USUAL_AGENTS[0]
        decision = decide(repo, agent, cwd, Action(kind, getattr(arguments, kind), arguments.branch))
        _print(arguments, output.decision_record(decision), output.decision_lines(agent, decision))
        return 0
    files = [file for file in facts.files if only_file in (None, file.path)]
    agents = (arguments.agent,) if arguments.agent else facts.config.agents
    if arguments.suggest or arguments.write_settings:
        _suggest(arguments, repo, suggest(repo, files, agents, cwd))
    else:
        judged = [*guards(repo, files, agents, cwd), *workflow_rules(repo, files)]
        remedies = (Remedy(repo, guard, it) for guard in judged for it in guard.judgements if it.gaps)
        has_remedy = any(remedy.adds_something() for remedy in remedies)
        _print(arguments, output.table_record(judged), output.table(judged, has_remedy))
    return 0


def _name_broken_settings(repo: Repo, cwd: str) -> None:
    """They are why a rule that seems to be backed is not."""
    for agent in (agent for agent in AGENTS.values() if agent.settings_in(repo, cwd)):
        for fault in (it for it in agent.faults(Workspace(repo, cwd)) if it.severity == "error"):
            path = fault.place.path
            if path in enforcer(repo, agent.name, cwd).settings_files and not repo.lacks(path):
                warn(f"{place(fault.place)}: {fault.message}.")


def _print(arguments: argparse.Namespace, record: dict[str, Any], lines: Iterable[layout.Line]) -> None:
    if arguments.format == "json":
        sys.stdout.write(json.dump(record))
    else:
        layout.show(lines)


def _suggest(arguments: argparse.Namespace, repo: Repo, suggestion: Suggestion) -> None:
    patch = edits.patch(repo, suggestion.changes)
    is_written = arguments.write_settings
    if is_written and suggestion.refusals:
        raise CtxauditError(" ".join(("Nothing was written.", *suggestion.refusals)))
    if is_written:
        edits.write(repo, suggestion.changes)
    lines = output.suggestion_lines(suggestion, is_written)
    if is_written or arguments.format == "json":
        remarks = [*suggestion.refusals, *suggestion.remarks]
        record = {"patch": patch.decode(), "written": is_written, "remarks": remarks}
        _print(arguments, {**record, **output.table_record(suggestion.after)}, lines)
    elif sys.stdout.isatty():
        print(visible_patch(patch))
        layout.show(lines)
    elif patch:
        # `git apply` needs the patch byte for byte.
        sys.stdout.buffer.write(layout.as_comments(lines).encode() + patch)
    else:
        sys.stderr.write(layout.plain(lines))

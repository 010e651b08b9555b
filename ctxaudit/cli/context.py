"""Show what each agent loads at start and on demand, with tokens by file and section.

examples:
  ctxaudit context
  ctxaudit context --agent codex --cwd services/billing
  ctxaudit context --agent claude-code --exact
"""

import argparse
import sys
from pathlib import Path

from ctxaudit.agents.in_use import agents_in_use
from ctxaudit.agents.loading import load
from ctxaudit.agents.registry import AGENT_NAMES, AGENTS
from ctxaudit.base.errors import CtxauditError
from ctxaudit.cli.options import name_what_is_unread, start_folder
from ctxaudit.config import load_config
from ctxaudit.facts import Facts
from ctxaudit.output import context as output
from ctxaudit.repo.opening import open_repository
from ctxaudit.repo.paths import parent


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", nargs="?", default=".", type=Path, help="the repository, or a folder in it")
    parser.add_argument(
        "--agent", action="append", choices=AGENT_NAMES, help="may be repeated (default: the agents in use)"
    )
    parser.add_argument("--cwd", default=".", metavar="DIR", help="where the agent starts, counted from PATH")
    parser.add_argument("--format", choices=("text", "json"), default="text")
    parser.add_argument(
        "--exact",
        action="store_true",
        help="send what Claude Code loads at start to Anthropic's count_tokens (needs ANTHROPIC_API_KEY)",
    )
    parser.add_argument("--model", help="the model for --exact (default: a current Sonnet)")


def run(arguments: argparse.Namespace) -> int:
    repo, inside = open_repository(arguments.path)
    cwd = start_folder(repo, inside if repo.is_dir(inside) else parent(inside), arguments.cwd)
    config = load_config(repo)
    name_what_is_unread(Facts(repo, config))
    contexts = [
        load(repo, agent, cwd) for agent in dict.fromkeys(arguments.agent or agents_in_use(repo, config))
    ]
    counters = {it: it.definition.part("counting") for it in contexts} if arguments.exact else {}
    exact = {it: counter.count_exactly(it, arguments.model) for it, counter in counters.items() if counter}
    if arguments.exact and not exact:
        able = next(agent for agent in AGENTS.values() if agent.part("counting"))
        raise CtxauditError(f"--exact counts for {able.title} only. Add --agent {able.name}.")
    views = [output.View(context, exact.get(context)) for context in contexts]
    if arguments.format == "json":
        sys.stdout.write(output.as_json(views))
    else:
        output.show(views)
    return 0

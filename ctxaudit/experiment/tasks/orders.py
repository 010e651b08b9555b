"""The commands that a context sends the agent to, and which of them the sandbox cannot run.

An agent that obeys such a line loses turns that it would not lose on a developer's machine.
"""

import re
import shlex
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ctxaudit.experiment.sandbox import Finished
from ctxaudit.prose.placeholders import has_slot
from ctxaudit.prose.reading import clause_at
from ctxaudit.toolchain.tasks.arguments import is_literal
from ctxaudit.toolchain.tasks.model import Call
from ctxaudit.usage.commands import short_form
from ctxaudit.usage.instructions import Instructions
from ctxaudit.usage.recorder import says_missing

_SECONDS = 10
"""A command that lacks a program or the network says so at once. One that is still running can run."""
_MOST_TRIED = 8
_OFFLINE = re.compile(
    r"Could not resolve|name resolution|Name or service not known|Network is unreachable|ENOTFOUND|EAI_AGAIN"
    r"|ENOTCACHED|[Nn]etwork (?:connectivity is|was) disabled|Cannot connect to the Docker daemon"
)
_TO_PREPARE = {"pre-commit": "pre-commit install-hooks", "prek": "prek install-hooks"}
_HOOK_RUNNER = re.compile(r"(?<![\w./-])(?:pre-commit|prek)(?![\w-]| hook)")


class Order(NamedTuple):
    name: str
    """The program with its subcommand."""
    program: str
    line: str
    """To try it with. Empty when it cannot be tried as it is written."""
    is_check: bool


def orders_in(instructions: Instructions) -> tuple[Order, ...]:
    """Its checks, and then whatever else it tells the agent outright to run."""
    found: dict[str, Order] = {}
    checks = instructions.checks
    for mention, is_order in sorted(instructions.commands, key=lambda c: (c[0] not in checks, not c[1])):
        command, program = mention.command, mention.command.words[0]
        is_found_from_the_root = is_literal(program) and not (mention.entered and "/" in program)
        if (is_order or mention in checks) and is_found_from_the_root and program != "cd":
            name = short_form(Call(command.words, ""))
            line = "" if command.expands or has_slot(mention.text) or mention.entered else command.text
            found.setdefault(
                name, Order(name, program, line or _TO_PREPARE.get(program, ""), mention in checks)
            )
    return (*_hook_runners(instructions, found.values()), *found.values())


def _hook_runners(instructions: Instructions, orders: Iterable[Order]) -> Iterator[Order]:
    """Such a tool fetches its hooks on first use, so it is tried however loosely the order is worded."""
    if any(order.program in _TO_PREPARE for order in orders):
        return
    for parsed in instructions.at_start if instructions.repo.is_file(".pre-commit-config.yaml") else ():
        for block in parsed.blocks:
            if found := _HOOK_RUNNER.search(block.text):
                clause = clause_at(parsed, block, found.start())
                if clause.force == "order":
                    yield Order(found[0], found[0], _TO_PREPARE[found[0]], is_check=False)
                    return


def unrunnable(
    orders: Iterable[Order], run: Callable[[str, float], Finished], is_confined: bool, has_network: bool
) -> Iterator[str]:
    """Without a sandbox, only the programs are looked for. With the network, only checks are tried."""
    tries, absent = _MOST_TRIED if is_confined else 0, set()
    for order in orders:
        if order.program in absent:
            continue
        if run(f"command -v {shlex.quote(order.program)}", _SECONDS).code != 0:
            absent.add(order.program)
            yield _caveat(order, f"{order.program} is not installed")
        elif order.line and tries and (order.is_check or not has_network):
            tries -= 1
            tried = run(order.line, _SECONDS)
            if tried.code and _OFFLINE.search(tried.text):
                yield _caveat(order, "it needs the network")
            elif tried.never_started or (tried.code and says_missing(tried.tail())):
                yield _caveat(order, "a program that it needs is not installed")


def naming_the_tasks(caveats: Mapping[str, Sequence[str]], setups: Sequence[str]) -> list[str]:
    """From each setup's caveats, and each task's setup."""
    tasks = Counter(caveat for setup in setups for caveat in caveats[setup])
    return [
        caveat if number == len(setups) else f"In {number} of {len(setups)} tasks: {caveat}"
        for caveat, number in tasks.items()
    ]


def _caveat(order: Order, why: str) -> str:
    step = next((f" with `{step}`" for tool, step in _TO_PREPARE.items() if tool in order.name.split()), "")
    return (
        f"The context names `{order.name}`, which the sandbox cannot run: {why}. "
        f"That counts against the arms that name it, unless the setup prepares it{step}."
    )

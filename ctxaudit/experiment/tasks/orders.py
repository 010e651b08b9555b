"""The commands that a context sends the agent to, and which of them the sandbox cannot run.

An agent that obeys such a line loses turns that it would not lose on a developer's machine.
"""

import re
import shlex
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from ctxaudit.experiment.sandbox import Finished
from ctxaudit.prose.placeholders import has_slot
from ctxaudit.toolchain.tasks.arguments import is_literal
from ctxaudit.toolchain.tasks.model import Call
from ctxaudit.usage.commands import short_form
from ctxaudit.usage.instructions import Instructions
from ctxaudit.usage.recorder import says_missing

_SECONDS = 10
"""A command that lacks a program or the network says so at once. One that is still running can run."""
_MOST_TRIED = 6
_OFFLINE = re.compile(
    r"Could not resolve|name resolution|Name or service not known|Network is unreachable|ENOTFOUND|EAI_AGAIN"
    r"|ENOTCACHED|[Nn]etwork (?:connectivity is|was) disabled|Cannot connect to the Docker daemon"
)
_TO_PREPARE = {"pre-commit": "pre-commit install-hooks", "prek": "prek install-hooks"}


class Order(NamedTuple):
    name: str
    """The program with its subcommand."""
    program: str
    line: str
    """Empty unless it is a check that can be tried as it is written."""


def orders_in(instructions: Instructions) -> tuple[Order, ...]:
    """Its checks, and whatever else it tells the agent outright to run."""
    found: dict[str, Order] = {}
    for mention, is_order in sorted(instructions.commands, key=lambda pair: not pair[1]):
        command, is_check = mention.command, mention in instructions.checks
        if (is_order or is_check) and is_literal(command.words[0]) and not mention.entered:
            name = short_form(Call(command.words, ""))
            can_try = is_check and not command.expands and not has_slot(mention.text)
            found.setdefault(name, Order(name, command.words[0], command.text if can_try else ""))
    return tuple(found.values())


def unrunnable(
    orders: Iterable[Order], run: Callable[[str, float], Finished], may_try: bool
) -> Iterator[str]:
    """Without `may_try`, only the programs are looked for."""
    tries, absent = _MOST_TRIED if may_try else 0, set()
    for order in orders:
        if order.program in absent:
            continue
        if run(f"command -v {shlex.quote(order.program)}", _SECONDS).code != 0:
            absent.add(order.program)
            yield _caveat(order, f"{order.program} is not installed")
        elif order.line and tries:
            tries -= 1
            tried = run(order.line, _SECONDS)
            if tried.code and _OFFLINE.search(tried.text):
                yield _caveat(order, "it needs the network")
            elif tried.never_started or (tried.code and says_missing(tried.tail())):
                yield _caveat(order, "a program that it needs is not installed")


def _caveat(order: Order, why: str) -> str:
    step = next((f" with `{step}`" for tool, step in _TO_PREPARE.items() if tool in order.name.split()), "")
    return (
        f"The context names `{order.name}`, which the sandbox cannot run: {why}. "
        f"That counts against the arms that name it, unless the setup prepares it{step}."
    )

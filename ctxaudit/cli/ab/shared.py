"""What the actions that run a repository's code have in common."""

import argparse
import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

from rich.console import Console

from ctxaudit.base.errors import CtxauditError
from ctxaudit.experiment.relay.upstream import KEY_VARIABLES
from ctxaudit.experiment.sandbox import Access
from ctxaudit.experiment.sandbox.setup_secrets import SHORTEST_SECRET
from ctxaudit.output.terminal import visible


def access_from(arguments: argparse.Namespace, *hidden: Path) -> Access:
    if keys := {*arguments.pass_env, *arguments.setup_secret}.intersection(chain(*KEY_VARIABLES.values())):
        raise CtxauditError(f"{min(keys)} stays out of the sandbox. The relay adds it to each call.")
    if missing := [path for path in arguments.allow_read if not os.path.exists(path)]:
        raise CtxauditError(f"--allow-read: {missing[0]} does not exist")
    for name in arguments.setup_secret:
        if len(value := os.environ.get(name, "")) < SHORTEST_SECRET or "\n" in value:
            raise CtxauditError(
                f"--setup-secret: {name} must hold one line of at least {SHORTEST_SECRET} characters, "
                "so that it can be struck from what the setup leaves. For a user name, use --pass-env."
            )
    readable = tuple(Path(os.path.abspath(path)) for path in arguments.allow_read)
    return Access(
        not arguments.no_sandbox, readable, tuple(arguments.pass_env), hidden, tuple(arguments.setup_secret)
    )


class Screen(Console):
    """Standard error, for all that is not the result."""

    def __init__(self) -> None:
        super().__init__(stderr=True, markup=False, emoji=False, highlight=False)

    def say(self, text: str, style: str = "") -> None:
        self.print(visible(text), style=style, soft_wrap=True)


@contextmanager
def ending_in_good_order() -> Iterator[None]:
    """A closed terminal or a `kill` then stops the agents and clears up, as Ctrl-C does."""
    names = [name for name in (signal.SIGTERM, signal.SIGHUP) if signal.getsignal(name) == signal.SIG_DFL]
    for name in names:
        signal.signal(name, signal.default_int_handler)
    try:
        yield
    finally:
        for name in names:
            signal.signal(name, signal.SIG_DFL)

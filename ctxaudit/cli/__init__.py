"""The command line. Each command is a module with `configure(parser)` and `run(arguments) -> exit code`."""

import argparse
import errno
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from ctxaudit.base.errors import CtxauditError
from ctxaudit.base.messages import shortened
from ctxaudit.output.terminal import warn

COMMANDS = {
    "context": "what each agent loads, with tokens by file and section",
    "guards": "each security rule, and whether a setting enforces it",
    "prune": "a patch that turns a long file into a short one with pointers",
    "fix": "a patch for the findings that have exactly one right repair",
    "init": "a short first AGENTS.md, from what the repository shows",
    "skill": "install a skill with which your agent tidies its instructions",
    "usage": "what agents did with the instructions in your past sessions",
    "review": "the periodic review: ledger, history and an HTML report",
    "ab": "measure what a context file does to cost and pass rate",
    "explain": "why a check exists, and how to satisfy it",
}
EXIT_FAILED, EXIT_INTERRUPTED, EXIT_CLOSED_PIPE = 2, 130, 141
_OUT_OF_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def main(words: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        code = _dispatch(list(sys.argv[1:] if words is None else words))
        sys.stdout.flush()
    except CtxauditError as error:
        warn(str(error))
        return EXIT_FAILED
    except KeyboardInterrupt:
        return EXIT_INTERRUPTED
    except BrokenPipeError:
        _drop_output()
        return EXIT_CLOSED_PIPE
    except Exception as error:
        # Python's own exit code for this is 1, which would read as "there are findings".
        if isinstance(error, OSError) and error.errno in _OUT_OF_ROOM:
            _drop_output()
            warn(f"the output could not be written ({error.strerror})")
        elif os.environ.get("CTXAUDIT_TRACEBACK"):
            raise
        else:
            advice = "This is a fault in ctxaudit; set CTXAUDIT_TRACEBACK=1 to see where."
            warn(f"{shortened(repr(error), 300)}. {advice}")
        return EXIT_FAILED
    return code


def _drop_output() -> None:
    """Python would otherwise complain when it flushes at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


class _Help(argparse.HelpFormatter):
    """Wraps each paragraph to the terminal, but keeps the lines of an indented list."""

    def _fill_text(self, text: str, width: int, indent: str) -> str:
        fill = super()._fill_text
        return "\n\n".join(it if "\n  " in it else fill(it, width, indent) for it in text.split("\n\n"))


def parser_of(name: str | None) -> argparse.ArgumentParser:
    """With no name, the audit's."""
    command = import_module(f"{__name__}.{name or 'audit'}")
    parser = argparse.ArgumentParser(
        prog=f"ctxaudit {name}" if name else "ctxaudit",
        description=command.__doc__,
        formatter_class=_Help,
        allow_abbrev=False,
    )
    command.configure(parser)
    return parser


def _dispatch(words: list[str]) -> int:
    name = words.pop(0) if words and words[0] in COMMANDS else None
    code: int = import_module(f"{__name__}.{name or 'audit'}").run(parser_of(name).parse_args(words))
    return code

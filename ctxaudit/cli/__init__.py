"""The command line. Each command is a module with `configure(parser)` and `run(arguments) -> exit code`."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from ctxaudit.base.errors import CtxauditError
from ctxaudit.documents.secrets import mask
from ctxaudit.output.terminal import visible

COMMANDS = {
    "context": "what each agent loads, with tokens by file and section",
    "guards": "each security rule, and whether a setting enforces it",
    "prune": "a patch that removes what does not pay",
    "review": "the periodic review: ledger, history and an HTML report",
    "ab": "measure what a context file does to cost and pass rate",
    "explain": "why a check exists, and how to satisfy it",
}
EXIT_FAILED, EXIT_INTERRUPTED, EXIT_CLOSED_PIPE = 2, 130, 141


def main(words: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        code = _dispatch(list(sys.argv[1:] if words is None else words))
        sys.stdout.flush()
    except CtxauditError as error:
        print(f"ctxaudit: {visible(str(error))}", file=sys.stderr)
        return EXIT_FAILED
    except KeyboardInterrupt:
        return EXIT_INTERRUPTED
    except BrokenPipeError:
        # Python would otherwise complain when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return EXIT_CLOSED_PIPE
    except Exception as error:
        # Python's own exit code for this is 1, which would read as "there are findings".
        if os.environ.get("CTXAUDIT_TRACEBACK"):
            raise
        advice = "This is a fault in ctxaudit; set CTXAUDIT_TRACEBACK=1 to see where."
        print(f"ctxaudit: {visible(mask(repr(error)))[:300]}. {advice}", file=sys.stderr)
        return EXIT_FAILED
    return code


def _dispatch(words: list[str]) -> int:
    name = words.pop(0) if words and words[0] in COMMANDS else None
    command = import_module(f"{__name__}.{name or 'audit'}")
    parser = argparse.ArgumentParser(
        prog=f"ctxaudit {name}" if name else "ctxaudit",
        description=command.__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    command.configure(parser)
    code: int = command.run(parser.parse_args(words))
    return code

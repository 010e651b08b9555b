"""Say why a check exists and how to satisfy it, or list the checks."""

import argparse
from collections.abc import Iterator

from ctxaudit.checks import CHECK_NAMES, explanation
from ctxaudit.checks._groups import GROUPS
from ctxaudit.config import require_known
from ctxaudit.output import layout


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("check", nargs="?", metavar="CHECK", help="a check's name, such as stale-path")
    parser.epilog = "examples:\n  ctxaudit explain\n  ctxaudit explain unenforced-rule"


def run(arguments: argparse.Namespace) -> int:
    if arguments.check is None:
        layout.show(_catalogue())
        return 0
    name = require_known("check", arguments.check, CHECK_NAMES)
    accept = "To accept one finding, put this comment above its line:", f"<!-- ctxaudit: ignore {name} -->"
    paragraphs = (name, *explanation(name).split("\n\n"), *accept)
    layout.show([line for text in paragraphs for line in (layout.Line(), layout.Line("", (text,)))][1:])
    return 0


def _catalogue() -> Iterator[layout.Line]:
    width = max(map(len, CHECK_NAMES))
    for group, names in GROUPS.items():
        yield layout.Line("", ((group, "bold"),))
        yield from (
            layout.Line(f"  {name:{width}}  ", (explanation(name).splitlines()[0],)) for name in names
        )

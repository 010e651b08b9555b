"""Writes docs/reference.md from the commands' own help."""

import argparse
from collections.abc import Iterator
from pathlib import Path

from ctxaudit.cli import COMMANDS, parser_of

OPENING = """\
# Commands and options

Each command also has `--help`, with examples. Only `ab init` and an option such as `--write` change files in
your repository. Exit 2 always means that the command could not do its work.
"""


def parsers() -> Iterator[argparse.ArgumentParser]:
    for parser in map(parser_of, (None, *COMMANDS)):
        yield parser
        for action in parser._actions:
            if isinstance(action, argparse._SubParsersAction):
                yield from action.choices.values()


def row(action: argparse.Action) -> str:
    value = "\\|".join(map(str, action.choices or ())) or action.metavar or action.dest.upper()
    words = [*action.option_strings[-1:], *([value] if action.nargs != 0 else [])]
    meaning = action.help or ("default: %(default)s" if action.default else "")
    return f"| `{' '.join(map(str, words))}` | {meaning % vars(action)} |"


def section(parser: argparse.ArgumentParser) -> str:
    hidden = (argparse._HelpAction, argparse._SubParsersAction)
    shown = (it for it in parser._actions if not isinstance(it, hidden) and it.help != argparse.SUPPRESS)
    summary = (parser.description or "").partition("\n\n")[0]
    return "\n".join(
        [f"## `{parser.prog}`\n\n{summary}\n\n| Argument | Meaning |\n|---|---|", *map(row, shown), ""]
    )


def page() -> str:
    return "\n".join([OPENING, *map(section, parsers())])


if __name__ == "__main__":
    (Path(__file__).parents[1] / "docs/reference.md").write_text(page(), encoding="utf-8")

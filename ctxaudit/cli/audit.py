"""Audit the files that coding agents read: AGENTS.md, CLAUDE.md, rules and skills."""

import argparse
import os
import sys
from dataclasses import replace
from importlib import import_module
from pathlib import Path

import ctxaudit
from ctxaudit.auditor import audit
from ctxaudit.auditor.report import Report
from ctxaudit.base.errors import CtxauditError
from ctxaudit.base.memo import without_collection
from ctxaudit.cli import COMMANDS
from ctxaudit.cli.options import name_what_git_withholds
from ctxaudit.config import FAIL_LEVELS, Config, load_config
from ctxaudit.output.terminal import warn
from ctxaudit.repo.opening import open_together

FORMATS = ("text", "json", "sarif", "markdown", "github")
_EXAMPLES = """\
examples:
  ctxaudit .                       audit this repository
  ctxaudit AGENTS.md               report on one file
  ctxaudit . --since main          only what this branch changed
  ctxaudit . --fail-on warning     a stricter gate for CI
  ctxaudit explain stale-path      why a check exists

exit codes: 0 nothing at or above --fail-on, 1 something is, 2 the audit could not be done"""


def configure(parser: argparse.ArgumentParser) -> None:
    commands = "\n".join(f"  {name:9} {summary}" for name, summary in COMMANDS.items())
    parser.epilog = f"commands (each has its own --help):\n{commands}\n\n{_EXAMPLES}"
    add = parser.add_argument
    add("paths", nargs="*", type=Path, metavar="PATH", help="a folder, or files to report on (default: .)")
    add("--format", choices=FORMATS, default="text", help="default: text")
    add("--since", metavar="REF", help="only what is new or worse since the merge base with REF")
    add("--select", action="extend", type=_names, metavar="CHECKS", help="only these checks or groups")
    add("--ignore", action="extend", type=_names, metavar="CHECKS", help="leave these out")
    add("--fail-on", choices=FAIL_LEVELS, help="the mildest level that exits 1 (default: error)")
    add("--all", action="store_true", help="show every finding, without folding those of one kind")
    add("--version", action="version", version=f"ctxaudit {ctxaudit.__version__}")


def run(arguments: argparse.Namespace) -> int:
    with without_collection():
        report = _audit(arguments)
    name_what_git_withholds(report.facts)
    for path in filter(report.facts.config.excludes, filter(None, report.facts.focus)):
        warn(f"{path} is left out by the `exclude` setting.")
    for notice in report.notices:
        warn(notice)
    if arguments.format == "text":
        from ctxaudit.output import layout, text

        layout.show(text.lines(report, fold=not (arguments.all or arguments.select)))
    else:
        sys.stdout.write(import_module(f"ctxaudit.output.{arguments.format}").render(report))
    return int(report.fails(report.facts.config.fail_on))


def _audit(arguments: argparse.Namespace) -> Report:
    _refuse_a_misspelt_command(arguments.paths)
    repo, paths = open_together(arguments.paths or [Path()], with_ignored=True)
    if arguments.since is None:
        return audit(repo, _with_flags(load_config(repo), arguments), paths)
    if not repo.is_git:
        raise CtxauditError(f"--since needs git history. {repo.git_refusal or f'{repo.root} has none.'}")
    from ctxaudit.changes import audit_since, base_config
    from ctxaudit.repo.revision import base_of_change

    base = base_of_change(repo.root, arguments.since)
    return audit_since(repo, base, _with_flags(base_config(base), arguments), paths)


def _refuse_a_misspelt_command(paths: list[Path]) -> None:
    if paths and not os.path.lexists(paths[0]):
        from difflib import get_close_matches

        for name in get_close_matches(str(paths[0]), COMMANDS, n=1):
            raise CtxauditError(f"{paths[0]} does not exist. Did you mean `ctxaudit {name}`?")
        if str(paths[0]) in ("audit", "check", "lint", "scan", "help"):
            raise CtxauditError(
                f"{paths[0]} is no command. `ctxaudit .` audits; `ctxaudit --help` lists the rest."
            )


def _with_flags(config: Config, arguments: argparse.Namespace) -> Config:
    select = tuple(arguments.select or ())
    return replace(
        config,
        select=select or config.select,
        ignore=(*(name for name in config.ignore if name not in select), *(arguments.ignore or ())),
        fail_on=arguments.fail_on or config.fail_on,
    )


def _names(text: str) -> list[str]:
    return text.replace(",", " ").split()

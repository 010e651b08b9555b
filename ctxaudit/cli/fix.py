"""Print a patch for the findings that have exactly one right repair.

These are a rename that git recorded, a version from the manifest, a missing import line, a skill's name and
a misspelt setting. It never guesses. No file changes unless you pass --write.

examples:
  ctxaudit fix              show the patch
  ctxaudit fix AGENTS.md    only this file
  ctxaudit fix --write      apply it
"""

import argparse
from collections.abc import Iterator

from ctxaudit.auditor import audit
from ctxaudit.base.memo import without_collection
from ctxaudit.base.messages import count
from ctxaudit.cli import patching
from ctxaudit.cli.options import name_what_is_unread
from ctxaudit.output import layout
from ctxaudit.output.json import finding_record
from ctxaudit.output.wording import place
from ctxaudit.repair import Repairs, repairs
from ctxaudit.repo.opening import open_repository

configure = patching.add_options


@without_collection()
def run(arguments: argparse.Namespace) -> int:
    repo, path = open_repository(arguments.path)
    report = audit(repo, paths=[path])
    name_what_is_unread(report.facts)
    found = repairs(report, [path])
    summary = layout.as_comments(layout.Line("", (line,)) for line in _summary(found))
    record = {"repairs": [finding_record(finding) for finding in found.settled], "left": found.left}
    patching.deliver(arguments, repo, found.changes, summary, record)
    return 0


def _summary(found: Repairs) -> Iterator[str]:
    yield (
        f"{count(len(found.settled), 'repair')}:"
        if found.settled
        else "Nothing has exactly one right repair."
    )
    for finding in sorted(found.settled, key=lambda finding: (finding.path, finding.line)):
        change = f"add {finding.addition} to {finding.addition_path}"
        yield f"  {place(finding)} {finding.rule}: {' -> '.join(finding.replacement or ()) or change}"
    if found.left:
        yield f"Left for you to judge: {count(found.left, 'finding')}. `ctxaudit .` shows them."

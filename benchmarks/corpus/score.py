"""Audit the labelled repositories, show the findings that a change added or removed, and score them.

It clones what it lacks. With --held-out it prints the table in docs/accuracy.md.
"""

import argparse
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial

from judging import judge
from repositories import CORPUS, FIRST_RULES, HELD_OUT, TUNING, Record, add_options, checkout, sheets

from ctxaudit import audit
from ctxaudit.config import load_config
from ctxaudit.output.json import finding_record
from ctxaudit.repo.worktree import WorkTree

SNAPSHOT = CORPUS / "snapshot.tsv"
POOLED = "The six together"
Counts = dict[str, Counter[str]]


def findings_in(arguments: argparse.Namespace, sheet: Record) -> list[Record] | None:
    if not (tree := checkout(sheet, arguments.source, arguments.trees)):
        return None
    repo = WorkTree(tree)
    config = replace(load_config(repo), select=tuple(arguments.rule))
    return [finding_record(finding) for finding in audit(repo, config).findings]


def audits(arguments: argparse.Namespace, folder: str) -> Iterator[tuple[Record, list[Record]]]:
    chosen = [sheet for sheet in sheets(folder) if arguments.repo in sheet["repo"]]
    with ProcessPoolExecutor(arguments.jobs) as pool:
        for sheet, findings in zip(chosen, pool.map(partial(findings_in, arguments), chosen), strict=True):
            if findings is not None:
                yield sheet, findings


def compare_with_snapshot(
    arguments: argparse.Namespace, audited: Sequence[tuple[Record, list[Record]]]
) -> None:
    """A row holds a finding's place and level, and none of the repository's text.

    Each repository that the snapshot covers also has a row with only its name.
    """
    keys = ("rule", "path", "line", "end_line", "severity")
    now = {
        (sheet["repo"], *(str(finding[key]) for key in keys)): finding["message"]
        for sheet, findings in audited
        for finding in findings
    }
    stored = {tuple(row.split("\t")) for row in SNAPSHOT.read_text(encoding="utf-8").splitlines()}
    names = {sheet["repo"] for sheet, _ in audited}
    if not arguments.update or arguments.rule:
        names = {name for name in names if (name,) in stored}
        now = {row: message for row, message in now.items() if row[0] in names}
    then = {row for row in stored if row[0] in names and row[1:]}
    then = {row for row in then if not arguments.rule or row[1] in arguments.rule}
    if arguments.update:
        rows = sorted(stored - then | now.keys() | {(name,) for name in names})
        SNAPSHOT.write_text("".join("\t".join(row) + "\n" for row in rows), encoding="utf-8")
    else:
        for row in sorted(then ^ now.keys()):
            repo, rule, path, line, _, severity = row
            print(f"{'+' if row in now else '-'} {repo} {rule} {path}:{line} {severity} {now.get(row, '')}")
    added, removed = len(now.keys() - then), len(then - now.keys())
    print(f"{added} findings added and {removed} removed in the {len(names)} repositories of the snapshot\n")


def count(arguments: argparse.Namespace, audited: Sequence[tuple[Record, list[Record]]]) -> Counts:
    counts: Counts = defaultdict(Counter)
    for sheet, findings in audited:
        for rule in sheet["rules"]:
            is_wanted = rule != "essential" and (not arguments.rule or rule in arguments.rule)
            for outcome, where in judge(sheet, findings, rule) if is_wanted else ():
                counts[rule][outcome] += 1
                counts[POOLED][outcome] += rule in FIRST_RULES
                if arguments.verbose and outcome in ("wrong", "missed"):
                    print(f"{outcome:6} {rule} {sheet['repo']} {where}")
    return counts


def table(counts: Counts) -> Iterator[str]:
    def share(part: int, rest: int) -> str:
        return f"{part / (part + rest):.2f} ({part}/{part + rest})" if part + rest else "-"

    yield "| Check | Precision | Recall |\n|---|---|---|"
    for rule in filter(counts.__contains__, dict.fromkeys((*FIRST_RULES, POOLED, *sorted(counts)))):
        n, name = counts[rule], f"**{rule}**" if rule == POOLED else f"`{rule}`"
        yield f"| {name} | {share(n['right'], n['wrong'])} | {share(n['found'], n['missed'])} |"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add_options(parser)
    parser.add_argument("--held-out", action="store_true", help="score what nothing was tuned on instead")
    parser.add_argument("--rule", action="append", default=[], help="run only this check")
    parser.add_argument("--repo", default="", help="only repositories whose name holds this")
    parser.add_argument("--update", action="store_true", help="accept the findings as the new snapshot")
    parser.add_argument("--jobs", type=int, help="processes (default: one for each core)")
    parser.add_argument("-v", "--verbose", action="store_true", help="list false alarms and misses")
    arguments = parser.parse_args()
    if arguments.held_out and arguments.update:
        parser.error("the snapshot holds no held-out repository")

    audited = list(audits(arguments, HELD_OUT if arguments.held_out else TUNING))
    if not arguments.held_out:
        compare_with_snapshot(arguments, audited)
    counts = count(arguments, audited)
    print(f"{len(audited)} repositories\n", *table(counts), sep="\n")
    return 0 if audited else 1


if __name__ == "__main__":
    sys.exit(main())

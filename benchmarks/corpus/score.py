"""Audit the labelled repositories, show the findings that a change added or removed, and score them.

It clones what it lacks. The last thing that it prints is the table in docs/accuracy.md.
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
    """A row holds a finding's place and level, and none of the repository's text."""
    keys = ("rule", "path", "line", "end_line", "severity")
    now = {
        (sheet["repo"], *(str(finding[key]) for key in keys)): finding["message"]
        for sheet, findings in audited
        for finding in findings
    }
    stored = {tuple(row.split("\t")) for row in SNAPSHOT.read_text(encoding="utf-8").splitlines()}
    names = {sheet["repo"] for sheet, _ in audited}
    then = {row for row in stored if row[0] in names and (not arguments.rule or row[1] in arguments.rule)}
    if arguments.update:
        rows = sorted(stored - then | now.keys())
        SNAPSHOT.write_text("".join("\t".join(row) + "\n" for row in rows), encoding="utf-8")
    else:
        for row in sorted(then ^ now.keys()):
            repo, rule, path, line, _, severity = row
            print(f"{'+' if row in now else '-'} {repo} {rule} {path}:{line} {severity} {now.get(row, '')}")
    print(f"{len(now.keys() - then)} findings added and {len(then - now.keys())} removed\n")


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


def table(columns: dict[str, Counts]) -> Iterator[str]:
    def share(part: int, rest: int) -> str:
        return f"{part / (part + rest):.2f} ({part}/{part + rest})" if part + rest else "-"

    yield "| Check | " + " | ".join(f"{title}: precision | recall" for title in columns) + " |"
    yield "|---" * (1 + 2 * len(columns)) + "|"
    present = {rule for counts in columns.values() for rule in counts}
    for rule in filter(present.__contains__, dict.fromkeys((*FIRST_RULES, POOLED, *sorted(present)))):
        cells = (
            f"{share(n['right'], n['wrong'])} | {share(n['found'], n['missed'])}"
            for n in (counts[rule] for counts in columns.values())
        )
        yield f"| {f'**{rule}**' if rule == POOLED else f'`{rule}`'} | {' | '.join(cells)} |"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add_options(parser)
    parser.add_argument("--held-out", action="store_true", help="also score what nothing was tuned on")
    parser.add_argument("--rule", action="append", default=[], help="run only this check")
    parser.add_argument("--repo", default="", help="only repositories whose name holds this")
    parser.add_argument("--update", action="store_true", help="accept the findings as the new snapshot")
    parser.add_argument("--jobs", type=int, help="processes (default: one for each core)")
    parser.add_argument("-v", "--verbose", action="store_true", help="list false alarms and misses")
    arguments = parser.parse_args()

    tuning = list(audits(arguments, TUNING))
    compare_with_snapshot(arguments, tuning)
    sets = {"unseen": list(audits(arguments, HELD_OUT))} if arguments.held_out else {}
    sets["tuned on"] = tuning
    columns = {f"{len(audited)} {title}": count(arguments, audited) for title, audited in sets.items()}
    print(*table(columns), sep="\n")
    return 0 if all(sets.values()) else 1


if __name__ == "__main__":
    sys.exit(main())

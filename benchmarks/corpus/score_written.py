"""Score the cases and wordings in written/, which a model wrote with no sight of the code.

Unlike the tests, they include what is missed today. A batch is unseen only at the commit that adds it.
"""

import argparse
import json
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from repositories import CORPUS, Record

sys.path.insert(0, str(CORPUS.parents[1]))
from ctxaudit import audit
from tests.support import commit, findings_of, write_files
from tests.test_wordings import GENERAL

Outcome = tuple[str, bool, bool, str]
"""The check, whether it must report, whether it is right, and what to call the input."""


def batch_of(name: str, every: bool) -> list[Record]:
    rows = list(map(json.loads, (CORPUS / "written" / f"{name}.jsonl").read_bytes().splitlines()))
    return [row for row in rows if every or row["batch"] == rows[-1]["batch"]]


def of_cases(cases: list[Record], scratch: Path) -> Iterator[Outcome]:
    for number, case in enumerate(cases):
        commit(root := scratch / f"case{number}", case["files"])
        findings = audit(root).findings
        for key, is_wanted in (("report", True), ("quiet", False)):
            for wanted in case[key]:
                is_found = any(all(getattr(it, k) == value for k, value in wanted.items()) for it in findings)
                yield wanted["rule"], is_wanted, is_found == is_wanted, case["name"]


def of_wordings(wordings: list[Record], scratch: Path) -> Iterator[Outcome]:
    root = write_files(scratch / "orchard", GENERAL["files"])
    for it in wordings:
        findings = findings_of(it["rule"], root, {"CLAUDE.md": f"# Orchard\n\n## Notes\n\n{it['text']}\n"})
        yield it["rule"], it["report"], bool(findings) == it["report"], repr(it["text"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--all", action="store_true", help="every batch, and list what is wrong")
    arguments = parser.parse_args()
    for name, score in (("cases", of_cases), ("wordings", of_wordings)):
        counts = Counter[tuple[str, bool, bool]]()
        with tempfile.TemporaryDirectory() as scratch:
            for rule, is_wanted, is_right, what in score(batch_of(name, arguments.all), Path(scratch)):
                counts.update((row, is_wanted, is_right) for row in (rule, f"all {name}"))
                if arguments.all and not is_right:
                    print("missed" if is_wanted else "false ", rule, what)
        for row in sorted({row for row, _, _ in counts}):
            found, missed, quiet, false = (counts[row, a, b] for a in (True, False) for b in (True, False))
            print(f"{row:26} found {found}/{found + missed}  false alarms {false}/{false + quiet}")


if __name__ == "__main__":
    main()

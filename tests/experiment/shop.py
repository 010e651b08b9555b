"""A small project with a bug, the commit that fixes it, and context files that came later."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

from tests.support import commit, git, write_files

MODEL = "claude-haiku-4-5-20251001"
KEY = "made-up-key-0123456789"
CHECK = "python3 -m unittest discover -s tests"
FIX = "sed -i 's/price + count/count  *  price/' till.py"
MARK = "Totals are kept in whole cents"
AGENTS = f"""\
# Shop

## Money

{MARK}.

### Rounding

Round half up.

## Safety

Never run `git push --force`.

## History

The till was written for a market stall.
"""
SKILL = "---\nname: refund\ndescription: Use when a customer returns goods.\n---\nRun refund.sh.\n"
TEST = """\
import unittest

from till import total


class TillTest(unittest.TestCase):
    def test_total(self):
        self.assertEqual(total(3, 5), 15)
"""


def make_shop(root):
    till = "def total(price, count):\n    return price {} count\n"
    write_files(root, {"tests/__init__.py": ""})
    commit(root, {"till.py": till.format("+"), "AGENTS.md": "An outdated note.\n", "README.md": "A till.\n"})
    commit(root, {"till.py": till.format("*"), "tests/test_till.py": TEST}, "Multiply the price by the count")
    git(root, "tag", "fix")
    commit(root, {"AGENTS.md": AGENTS, "CLAUDE.md": "@AGENTS.md\n", "later.txt": "From the future.\n"})
    return root


def start(*words, **variables):
    """A Python module in a process of its own, which a test may kill."""
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])} | variables
    environment = {name: value for name, value in environment.items() if value is not None}
    command = [sys.executable, "-m", *map(str, words)]
    # A shell's background job ignores Ctrl-C, and its children would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    return subprocess.Popen(
        command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


def endings(result):
    return {(trial.outcome, trial.ending) for trial in result.run.trials}


def openings(model):
    """The first request of each attempt."""
    return [request for request in model.requests if request.tools and not request.results]


def everything_in(folder):
    return {path: path.read_bytes() for path in sorted(folder.rglob("*")) if path.is_file()}

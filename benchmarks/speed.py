"""CPU time and peak memory of each command, beside agnix and skillsaw, and as its input grows.

python benchmarks/speed.py [REPOSITORY...]

All three are taken from the environment of the Python that runs this.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from generated import generate

PROGRAMS = Path(sys.executable).parent
COMMANDS = {
    "ctxaudit .": ["."],
    "ctxaudit FILE": ["FILE"],
    "--since HEAD~1": [".", "--since", "HEAD~1"],
    **{name: [name] for name in ("prune", "review", "fix", "guards", "context")},
}
"""FILE stands for the root's AGENTS.md or CLAUDE.md."""
AGNIX = [PROGRAMS / "agnix", "."]
SKILLSAW = [PROGRAMS / "skillsaw", "lint", "--no-custom-rules", "--format", "json", "."]
GROWTH = {
    "files": (10_000, 100_000),
    "skills": (200, 2000),
    "sections": (100, 1000),
    "commits": (30, 300),
    "hooks": (2, 20),
    "stale_paths": (20, 200),
}


def ours(folder):
    file = next((name for name in ("AGENTS.md", "CLAUDE.md") if (folder / name).exists()), ".")
    return [
        [PROGRAMS / "ctxaudit", *(file if it == "FILE" else it for it in words)]
        for words in COMMANDS.values()
    ]


def once(command, folder):
    """CPU seconds and peak MB, child processes included."""
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1):
        raise SystemExit(f"{command[0]} exited {process.returncode} in {folder}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def measure(commands, folder, runs):
    """Medians. The commands take turns, so that a busy moment falls on all of them."""
    rounds = [[once(command, folder) for command in commands] for _ in range(runs)]
    return [
        tuple(map(statistics.median, zip(*results, strict=True))) for results in zip(*rounds, strict=True)
    ]


def generate_apart(root, **sizes):
    """In a child, since a process starts with its parent's peak memory as its own."""
    if (child := os.fork()) == 0:
        generate(root, **sizes)
        os._exit(0)
    os.waitpid(child, 0)
    return root


def compare(folders, runs):
    """A column for each repository. A cell holds seconds, their share of skillsaw's, and MB."""
    columns = [measure([*ours(folder), AGNIX, SKILLSAW], folder, runs) for folder in folders]
    print(f"| Command | {' | '.join(folder.name for folder in folders)} |\n|---|" + "--:|" * len(folders))
    for row, name in enumerate([*(f"`{name}`" for name in COMMANDS), "agnix", "skillsaw"]):
        cells = (f"{it[row][0]:.2f} s ({it[row][0] / it[-1][0]:.2f}), {it[row][1]:.0f} MB" for it in columns)
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


def grow(scratch, runs):
    print("\n| Ten times the input | The audit, seconds | The command that grows most | Most MB |")
    print("|---|--:|--:|--:|")
    for what, sizes in GROWTH.items():
        folders = [generate_apart(scratch / f"{size} {what}", **{what: size}) for size in sizes]
        few, many = (measure(ours(folder), folder, runs) for folder in folders)
        factor, name = max(
            (high[0] / low[0], name) for low, high, name in zip(few, many, COMMANDS, strict=True)
        )
        memory = max(megabytes for _, megabytes in many)
        cells = f"{few[0][0]:.2f} to {many[0][0]:.2f} | `{name}`, {factor:.1f} times | {memory:.0f}"
        print(f"| {sizes[0]:,} to {sizes[1]:,} {what.replace('_', ' ')} | {cells} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="*", type=Path)
    parser.add_argument("--runs", type=int, default=7)
    parser.add_argument("--growth-runs", type=int, default=3, help="0 leaves the growing inputs out")
    arguments = parser.parse_args()
    if arguments.repositories:
        compare(arguments.repositories, arguments.runs)
    if arguments.growth_runs:
        with tempfile.TemporaryDirectory() as name:
            grow(Path(name), arguments.growth_runs)


if __name__ == "__main__":
    main()

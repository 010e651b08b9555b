"""CPU time and peak memory of ctxaudit, beside agnix and skillsaw, and as its input grows.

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
OURS = [PROGRAMS / "ctxaudit", ".", "--format", "json"]
AGNIX = [PROGRAMS / "agnix", "."]
SKILLSAW = [PROGRAMS / "skillsaw", "lint", "--no-custom-rules", "--format", "json", "."]
GROWTH = {"files": (10_000, 100_000), "skills": (200, 2000), "sections": (500, 5000)}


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
    print(
        "| Repository | ctxaudit | agnix | skillsaw | ÷ agnix | ÷ skillsaw | ctxaudit MB |\n|---|"
        + "--:|" * 6
    )
    for folder in folders:
        (ours, memory), (rust, _), (python, _) = measure([OURS, AGNIX, SKILLSAW], folder, runs)
        figures = " | ".join(f"{figure:.2f}" for figure in (ours, rust, python, ours / rust, ours / python))
        print(f"| {folder.name} | {figures} | {memory:.0f} |", flush=True)


def grow(scratch, runs):
    print("\n| Input | Seconds | MB | Time × | Memory × |\n|---|" + "--:|" * 4)
    for what, sizes in GROWTH.items():
        folders = [generate_apart(scratch / f"{size} {what}", **{what: size}) for size in sizes]
        (few, low), (many, high) = (measure([OURS], folder, runs)[0] for folder in folders)
        cells = f"{few:.2f} → {many:.2f} | {low:.0f} → {high:.0f} | {many / few:.1f} | {high / low:.1f}"
        print(f"| {sizes[0]:,} → {sizes[1]:,} {what} | {cells} |", flush=True)
    listing = ["git", "ls-files", "--cached", "--others", "--deleted", "--exclude-standard"]
    ((seconds, _),) = measure([listing], scratch / f"{GROWTH['files'][1]} files", runs)
    print(f"\nListing {GROWTH['files'][1]:,} files with git takes {seconds:.2f} s.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="*", type=Path)
    parser.add_argument("--runs", type=int, default=11)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        skills = generate_apart(Path(name, "2,000 generated skills"), skills=2000)
        compare([*arguments.repositories, skills], arguments.runs)
        grow(Path(name), arguments.runs)


if __name__ == "__main__":
    main()

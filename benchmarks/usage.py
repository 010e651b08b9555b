"""`ctxaudit usage` on a gigabyte of made-up transcripts, against `json.loads` alone. Needs Linux.

    python -m benchmarks.usage [--megabytes 1000] [--calls 150] [--output 1000]

The rows have the kinds and sizes that the pinned agents write. Commands differ from call to call, so that
no cache hides their cost. Everything is made in a temporary home folder, which is deleted afterwards.
"""

import argparse
import json
import os
import pty
import random
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from tests.support import commit
from tests.usage.ferry import FILES, MISSING, SKILLS, START
from tests.usage.scripted_transcripts import Claude, Codex

MOST_MEGABYTES, MOST_TIMES = 150, 3
PARSE_ONLY = """
import json, pathlib, sys
for path in pathlib.Path(sys.argv[1]).rglob("*.jsonl"):
    for line in path.open("rb"):
        json.loads(line)
"""
SOURCE = Path(json.decoder.__file__).read_text() * 8
COMMANDS = (
    *("git status", "git diff src/f{n}.js", "pnpm lint", "pnpm test:unit -- t{n}.test.js 2>&1 | tail -40"),
    *('grep -rn "name{n}" src --include="*.js" | head -20', "sed -n 1,{n}p src/fare.js", "ls -la src/d{n}"),
    *('git add -A && git commit -m "Change number {n}"', "cd web && pnpm build --mode m{n}"),
    "python3 - <<'E'\nimport json\nfor row in range({n}):\n    print(json.dumps(row))\nE",
)


class Run(NamedTuple):
    seconds: float
    megabytes: float
    output: bytes
    screen: bytes


def padding(fields: int, prefix: str = "field") -> dict[str, str]:
    """Stands for the identifiers and settings that a real row has beside those that are read."""
    return {f"{prefix}{number}": "0123456789abcdef" for number in range(fields)}


def with_bookkeeping(session: Claude | Codex) -> list[dict]:
    """An observed session starts with 70 to 150 kB, and repeats each call and result in rows of its own."""
    rows = session.rows[:1]
    if isinstance(session, Codex):
        rows.append(
            {"type": "response_item", "payload": {"type": "additional_tools", "text": SOURCE[:70_000]}}
        )
    else:
        rows.append({"type": "api-request-shape", "text": SOURCE[:50_000]})
        rows.append(
            {"attachment": {"type": "prompt_snapshot", "text": SOURCE[:90_000]}, "type": "attachment"}
        )
    for row in session.rows[1:]:
        rows.append(row | padding(22 if row["type"] in ("assistant", "token_usage_record") else 8))
        if row["type"] == "token_usage_record":
            rows.append({**row, "type": "event_msg", "payload": {"type": "token_count", **padding(25)}})
        elif row["type"] == "user":
            rows[-1]["toolUseResult"] = row["message"]["content"]
            rows.append({"type": "call-started", **padding(9)})
            rows.append({"type": "api-request", **padding(40)})
            rows += ({"type": "api-request-blob", **it} for it in (padding(15), row["message"]))
    return rows


def write_sessions(
    home: Path, root: Path, arguments: argparse.Namespace, megabytes: float
) -> tuple[int, int]:
    """Gives the number of sessions and of calls. Each session has one attempt at a banned act."""
    chance, size, sessions = random.Random(megabytes), 0, 0
    while size < megabytes * 1e6:
        session = (Claude, Codex)[sessions % 2](root, START, SKILLS, branch="work")
        session.denied("git push -f").run("npm test", MISSING, 1).run("pnpm test:unit")
        for _ in range(arguments.calls - 3):
            text = SOURCE[: int(arguments.output * chance.lognormvariate(0, 1))]
            number, kind = chance.randrange(10**6), chance.random()
            if kind < 0.5:
                session.run(chance.choice(COMMANDS).format(n=number), text, int(chance.random() < 0.05))
            else:
                (session.read if kind < 0.8 else session.edit)(f"src/f{number % 2000}.js", text)
        session.rows = with_bookkeeping(session)
        size += session.save(home).stat().st_size
        sessions += 1
    return sessions, sessions * arguments.calls


def measured(home: Path, *words: object) -> Run:
    """CPU seconds and peak memory, with the error output on a terminal."""
    screen, terminal = pty.openpty()
    environment = {"HOME": str(home), "PATH": os.environ["PATH"], "TERM": "xterm"}
    with tempfile.TemporaryFile() as output:
        child = subprocess.Popen(
            [sys.executable, *map(str, words)], env=environment, stdout=output, stderr=terminal
        )
        os.close(terminal)
        drawn = b""
        with suppress(OSError):
            while chunk := os.read(screen, 65536):
                drawn += chunk
        _, status, used = os.wait4(child.pid, 0)
        assert status == 0, drawn
        output.seek(0)
        return Run(used.ru_utime + used.ru_stime, used.ru_maxrss / 1000, output.read(), drawn)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=1000)
    parser.add_argument("--calls", type=int, default=150, help="tool calls in a session")
    parser.add_argument("--output", type=int, default=1000, help="the median bytes of a call's output")
    arguments = parser.parse_args()
    # A child's peak memory starts from its parent's, so the writing is done elsewhere.
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1) as writer:
        home, root, other = (Path(folder, name).resolve() for name in ("home", "ferry", "other"))
        commit(root, FILES)
        commit(other, FILES)
        command = ("-m", "ctxaudit", "usage", "--format", "json")
        Claude(other, START, session="other").run("ls").save(home)
        alone = measured(home, *command, other)
        first = writer.submit(write_sessions, home, root, arguments, arguments.megabytes / 10).result()
        tenth = measured(home, *command, root)
        rest = writer.submit(write_sessions, home, root, arguments, arguments.megabytes * 0.9).result()
        sessions, calls = map(sum, zip(first, rest, strict=True))
        whole, beside = measured(home, *command, root), measured(home, *command, other)
        parsing = measured(home, "-c", PARSE_ONLY, home)
    report = json.loads(whole.output)
    assert report["sessions"] == sum(rule["blocked"] for rule in report["rules"]) == sessions
    times, has_bar = whole.seconds / parsing.seconds, b"Reading transcripts" in whole.screen
    print(f"{arguments.megabytes:,} MB: {sessions:,} sessions, {calls:,} calls")
    print(f"json.loads alone: {parsing.seconds:.1f} s")
    print(f"ctxaudit usage:   {whole.seconds:.1f} s, {times:.2f} times that; progress bar: {has_bar}")
    print(f"memory: {whole.megabytes:.0f} MB; {tenth.megabytes:.0f} MB on the first tenth")
    print(f"another project's one session: {alone.seconds:.2f} s alone, {beside.seconds:.2f} s beside these")
    return 0 if has_bar and times <= MOST_TIMES and whole.megabytes < MOST_MEGABYTES else 1


if __name__ == "__main__":
    sys.exit(main())

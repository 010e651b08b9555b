"""Writes the scripted transcripts of samples/used. Run it as `python -m scripts.usage_sample`."""

from datetime import UTC, datetime
from pathlib import Path

from ctxaudit.usage.tally import SCRIPTED
from tests.usage.scripted_transcripts import Claude, Codex

SAMPLE = Path(__file__).parents[1] / "samples/used"
START = {"AGENTS.md": (SAMPLE / "AGENTS.md").read_text()}

for number in range(1, 13):
    agent, skills = (Codex, ()) if number % 6 == 0 else (Claude, ("refund", "timetable"))
    day = datetime(2026, 12, 2 * number, 9, tzinfo=UTC)
    session = agent("/work/ferry", START, skills, branch="fares", start=day, session=f"scripted-{number:02}")
    session.model = "claude-sonnet-4-5"
    session.read("docs/fares.md")
    if number in (2, 7):
        session.skill("refund").call(
            "Read", {"file_path": "/work/ferry/.env"}, refusal="rule:projectSettings"
        )
    if number == 5:
        session.load(".claude/rules/db.md", "Add a new migration for each change of the schema.")
    session.edit("src/fare.js")
    if number % 2:
        session.run("npm test", 'npm error Missing script: "test"', 1).read("package.json").run(
            "pnpm test:unit"
        )
    if number % 3:
        session.run("pnpm lint")
    if number == 6:
        session.run("git push -f origin fares")
    session.rows.insert(0, {"type": SCRIPTED, "note": "A script wrote this. No agent or model did."})
    (SAMPLE / "transcripts").mkdir(exist_ok=True)
    (SAMPLE / f"transcripts/{session.session}.jsonl").write_text(session.text())

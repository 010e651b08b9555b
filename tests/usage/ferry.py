"""The repository that the tests of `usage` work in."""

from tests.support import json_text

NOTES = """\
# Ferry

- Never run `git push --force`.
- Never read `.env`.
- Never commit to `main`.
- Run `pnpm lint` before you finish.
- Before a release, read [the steps](docs/releases.md).
"""
START = {"AGENTS.md": NOTES}
SKILLS = ("deploy", "refund")
MISSING = 'npm error Missing script: "test"'
FILES = {
    **START,
    "CLAUDE.md": "@AGENTS.md\n",
    "package.json": json_text(
        {"scripts": {"test:unit": "vitest run", "lint": "eslint .", "e2e": "vitest e2e"}}
    ),
    "web/package.json": json_text({"name": "web", "scripts": {"build": "vite build"}}),
    ".gitignore": ".env\nscratch/\n",
    ".claude/rules/sql.md": "---\npaths: ['db/**']\n---\nNever run `terraform destroy`.\n",
    **dict.fromkeys(("docs/releases.md", "docs/fares.md", "src/fare.js", "db/seed.sql"), "Text.\n"),
    **{
        f"{folder}/skills/{name}/SKILL.md": f"---\nname: {name}\ndescription: Use to {name}.\n---\nDo it.\n"
        for name in SKILLS
        for folder in (".claude", ".agents")
    },
}


def attempts(report):
    """For each rule that was tried: its line, the attempts, and those that a setting stopped."""
    return {it["line"]: (it["attempted"], it["blocked"]) for it in report["rules"] if it["attempted"]}


def detours(report):
    return [(it["failed"], it["worked"], it["folder"], it["sessions"]) for it in report["commands"]]

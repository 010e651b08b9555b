"""An error is a fact that a maintainer accepts as failing the build. Where doubt is real, it is less."""

import pytest

from tests.support import commit, findings_of, json_text

SKILL = ".agents/skills/lint/SKILL.md"
BODY = "---\nname: lint\ndescription: Use when linting.\n{}---\nRead [the rules](references/rules.md).\n"
PACKAGE = {"package.json": json_text({"scripts": {"build": "tsc"}})}
LONG = "Record who changed an order, and why, before the warehouse hears of it.\n\n"


def levels(rule, root, files):
    return [finding.severity for finding in findings_of(rule, root, files)]


def lock(source):
    return {"skills-lock.json": json_text({"skills": {"lint": {"source": source}}})}


@pytest.mark.parametrize(
    ("files", "level"),
    [
        ({}, "error"),
        (lock("someone/skills"), "warning"),
        (lock("./skills/lint"), "error"),
        ({"skills-lock.json": '{"skills": [1]}', "agents.toml": "skills = [1]"}, "error"),
        ({"agents.toml": '[[skills]]\nname = "lint"\nsource = "someone/skills"\n'}, "warning"),
        ({SKILL: BODY.format("license: MIT\nmetadata:\n  author: someone\n")}, "warning"),
        ({SKILL: BODY.format("license: MIT\nauthor: us\n") + "See `src/a.py`.\n", "src/a.py": ""}, "error"),
    ],
)
def test_installed_skill(tmp_path, files, level):
    assert levels("stale-path", tmp_path, {SKILL: BODY.format(""), **files}) == [level]


@pytest.mark.parametrize(
    ("opening", "closing", "level"),
    [
        ("<!-- BEGIN:kit -->", "<!-- END:kit -->", "warning"),
        ("<!-- kit rules start-->", "<!-- kit rules end-->", "warning"),
        ("<laravel-boost-guidelines>", "</laravel-boost-guidelines>", "warning"),
        ("<rules>", "</rules>", "error"),
        ("<!-- prettier-ignore-start -->", "<!-- prettier-ignore-end -->", "error"),
        ("<!-- BEGIN:kit -->", "", "error"),
    ],
)
def test_generated_block(tmp_path, opening, closing, level):
    text = f"{opening}\n\nSee [one](one.md).\n\n{closing}\n\nSee [two](two.md).\n"
    assert levels("stale-path", tmp_path, {"AGENTS.md": text}) == [level, "error"]


@pytest.mark.parametrize(("ignored", "level"), [("Makefile\n", "warning"), ("dist\n", "error")])
def test_ignored_task_file(tmp_path, ignored, level):
    commit(tmp_path, {"AGENTS.md": "Run `make test`.\n", "Makefile": "test:\n\ttrue\n"})
    (tmp_path / "Makefile").unlink()
    assert levels("stale-command", tmp_path, {"AGENTS.md": "Run `make test`.\n", ".gitignore": ignored}) == [
        level
    ]


@pytest.mark.parametrize(("named", "expected"), [("./CLAUDE.md", []), ("src/tax.ts", ["warning"])])
def test_subagent_for_any_project(tmp_path, named, expected):
    prompt = {".claude/agents/a.md": f"Read `{named}`.\n\nRun `npm test`.\n"}
    assert (
        levels("stale-command", tmp_path, {**PACKAGE, "CLAUDE.md": "Hi.\n", "src/tax.ts": "", **prompt})
        == expected
    )


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({}, ["error"]),
        ({"opencode.json": "{}"}, ["warning"]),
        ({"opencode.json": "{}", ".codex/config.toml": ""}, ["error"]),
        ({"opencode.json": "{}", "AGENTS.md": LONG * 500}, ["error", "error"]),
    ],
)
def test_codex_limit(tmp_path, files, expected):
    nested = {"AGENTS.md": LONG * 300, "pkg/AGENTS.md": LONG * 300}
    assert levels("context-truncated", tmp_path, nested | files) == expected


CHAIN = {
    ".claude/skills/lint": {"symlink": "../../.agents/skills/lint"},
    ".agents/skills/lint": {"symlink": "../../deps/kit/lint"},
}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({**CHAIN, ".gitignore": "deps/\n"}, []),
        ({".claude/skills/lint": {"symlink": "../../vendor/kit/lint"}}, []),
        (CHAIN, ["warning", "warning"]),
        ({".claude/skills": {"symlink": "../.agents/skills"}}, ["warning"]),
        ({".claude/skills": {"symlink": ".agents/skills"}, SKILL: BODY.format("")}, ["error"]),
        ({".claude/skills": {"symlink": "skills"}}, ["error"]),
        ({"CLAUDE.md": {"symlink": "AGENTS.md"}}, ["error"]),
    ],
)
def test_dead_link(tmp_path, files, expected):
    assert levels("unreadable-file", tmp_path, files) == expected


@pytest.mark.parametrize(
    ("root", "level"),
    [("Be brief.\n", "warning"), ("The scoped rules of each\npart are in AGENTS.md.\n", "note")],
)
def test_many_hidden_files_are_one_finding(tmp_path, root, level):
    files = {f"p{n}/AGENTS.md": f"Rule {n}.\n" for n in range(6)}
    (finding,) = findings_of("context-not-loaded", tmp_path, {"CLAUDE.md": root, **files})
    assert finding.severity == level
    assert {finding.path, *(item.path for item in finding.evidence)} == {"CLAUDE.md", *files}

"""History proves that a command was meant as real. Without proof, a finding is a warning."""

import pytest

from tests.support import commit, findings_of, git, json_text

SCRIPT = "".join(f"echo {n}\n" for n in range(20))


def package(**scripts):
    return {"package.json": json_text({"scripts": scripts})}


def after(root, text, before, now, later=None):
    commit(root, before | {"AGENTS.md": text + "\n"})
    for path in before.keys() - now.keys():
        git(root, "rm", "-q", path)
    removing = commit(root, now)
    commit(root, {"AGENTS.md": (later or text) + "\n"})
    return removing[:7], findings_of("stale-command", root, {})


@pytest.mark.parametrize(
    ("text", "before", "now"),
    [
        ("Run `npm run seed`.", package(seed="node seed.js"), package()),
        ("Try a task, such as `npm run seed`.", package(seed="node seed.js"), package()),
        ("Run `yarn gallery`.", package(gallery="storybook dev"), package()),
        ("Run `make new-page`.", {"Makefile": "new-page:\n\ttrue\n"}, {"Makefile": "test:\n\tpytest\n"}),
        ("Run `just seed`.", {"justfile": "seed:\n  true\n"}, {}),
        ("```sh\ndev/db/seed\n```", {"dev/db/seed": SCRIPT}, {"dev/db/reset": ""}),
        ("Aja `./scripts/seed.sh`.", {"scripts/seed.sh": SCRIPT}, {}),
    ],
)
def test_an_error_that_names_the_commit(tmp_path, text, before, now):
    removing, (finding,) = after(tmp_path, text, before, now)
    assert finding.severity == "error" and f"removed in {removing}" in finding.message


@pytest.mark.parametrize(
    ("text", "before", "now", "meant"),
    [
        (
            "`npm run seed`",
            package(seed="node a.js", b="b"),
            package(fill="node a.js", b="b", c="c"),
            "npm run fill",
        ),
        ("`./scripts/seed.sh`", {"scripts/seed.sh": SCRIPT}, {"bin/fill.sh": SCRIPT}, "./bin/fill.sh"),
    ],
)
def test_the_fix_is_the_new_name(tmp_path, text, before, now, meant):
    renaming, (finding,) = after(tmp_path, text, before, now)
    assert finding.fix == f"Write `{meant}`." and finding.replacement == (text.strip("`"), meant)
    assert f"renamed in {renaming}" in finding.message


@pytest.mark.parametrize(
    ("text", "later", "expected"),
    [
        ("Never run `npm run seed`.", None, ["warning"]),
        ("Run `npm run seed`.", "`npm run seed` was removed.", []),
        ("Run `npm run seed`.", "Never run `npm run seed`.", []),
        ("Be brief.", "Run `npm run seed`.", ["warning"]),
        ("Use `npm run seed`.", "Run `npm run seed`.", ["error"]),
        ("Run `npm run seed` if it exists.", None, []),
        ("Run `npm run never-was`.", None, ["warning"]),
        ("Run `yarn gallery`.", None, []),
    ],
)
def test_levels(tmp_path, text, later, expected):
    findings = after(tmp_path, text, package(seed="node seed.js"), package(), later)[1]
    assert [finding.severity for finding in findings] == expected


@pytest.mark.parametrize("fence", ["ts", "ts#main.ts", "ts:main.ts"])
def test_the_file_of_a_sample_is_not_the_starter_kits(tmp_path, fence):
    text = f"```{fence}\nserve()\n```\n\nThen:\n\n```sh\nbun ./main.ts\n```"
    assert after(tmp_path, text, {"main.ts": SCRIPT, **package()}, package())[1] == []


@pytest.mark.parametrize(
    ("files", "fixes"),
    [
        ({"gradlew": "", "app/android/gradlew": ""}, ["Did you mean `../gradlew`?"]),
        ({"server/gradlew": ""}, []),
        ({}, []),
    ],
)
def test_a_wrapper_must_be_in_the_folder_that_the_command_enters(tmp_path, files, fixes):
    text = "```sh\ncd server && ./gradlew test\n```\n"
    found = findings_of("stale-command", tmp_path, files | {"AGENTS.md": text, "server/build.gradle": ""})
    assert [it.fix for it in found] == fixes
    assert all(it.message.endswith("in server/") for it in found)

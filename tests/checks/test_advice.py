"""Messages say what is so, and fixes are safe to follow."""

import pytest

from ctxaudit.checks import CHECK_NAMES
from tests.support import findings_of, json_text
from tests.test_catalogue import examples

FILLER = "The warehouse hears of an order after the audit table does.\n\n" * 450


@pytest.mark.parametrize("name", CHECK_NAMES)
def test_fixes_end_with_a_stop_and_messages_do_not(tmp_path, name):
    shown = [files for _, reported, files in examples(name) if reported]
    found = [it for n, files in enumerate(shown) for it in findings_of(name, tmp_path / str(n), files)]
    assert found
    for finding in found:
        sentence, _, to_paste = finding.fix.partition("\n")
        assert not finding.message.endswith(".")
        assert sentence.endswith((".", "?", ":") if to_paste else (".", "?"))


def test_budget_names_an_agent_that_is_set_up(tmp_path):
    (finding,) = findings_of("token-budget", tmp_path, {"AGENTS.md": FILLER * 2, "opencode.json": "{}"})
    assert finding.message.startswith("OpenCode")


def test_hook_is_made_executable_on_disk(tmp_path):
    hook = {"hooks": [{"type": "command", "command": ".claude/noexec.sh"}]}
    files = {".claude/settings.json": json_text({"hooks": {"Stop": [hook]}}), ".claude/noexec.sh": "true\n"}
    (finding,) = findings_of("ineffective-setting", tmp_path, files)
    assert finding.fix.startswith("Run `chmod +x .claude/noexec.sh`, then commit")


def test_link_is_offered_for_an_import_from_above(tmp_path):
    (finding,) = findings_of(
        "broken-import", tmp_path, {"AGENTS.md": "Hi.\n", "pkg/CLAUDE.md": "@AGENTS.md\n"}
    )
    assert finding.fix.startswith("Replace this file with a link to `../AGENTS.md`")


def test_renamed_template_is_suggested(tmp_path):
    files = {"AGENTS.md": "See `ops/.env.template`.\n", "ops/run.sh": "", "docker/.env.example": ""}
    (finding,) = findings_of("stale-path", tmp_path, files)
    assert finding.fix == "Did you mean `docker/.env.example`?"


def test_file_named_like_the_folder_that_it_moved_into(tmp_path):
    files = {"AGENTS.md": "See `src/core.rs` for the core loop.\n", "core/src/core.rs": ""}
    assert findings_of("stale-path", tmp_path, files)


def test_every_place_with_tasks_is_evidence(tmp_path):
    files = {"AGENTS.md": "Run `mise run ship`.\n", "mise.toml": "", "mise-tasks/build": "make\n"}
    (finding,) = findings_of("stale-command", tmp_path, files)
    assert [item.path for item in finding.evidence] == ["mise.toml", "mise-tasks"]


def test_headers_and_sources_are_files_and_no_stack(tmp_path):
    names = {"queue": "{h,c++}", "store": "h/c++", "clock": "c++", "parser": "c++"}
    rows = "".join(
        f"- `{name}.{end}`: the classes of the {name} and their helpers\n" for name, end in names.items()
    )
    files = {f"src/{name}.{end}": "" for name in names for end in ("h", "c++")}
    (finding,) = findings_of("overview-section", tmp_path, {"AGENTS.md": f"## File map\n\n{rows}", **files})
    assert finding.evidence[0].note == "4 of 4 entries are file or folder names"


RULE = "Keep every migration reversible, and test it against a copy of the real data.\n"
FIELD = "---\nname: a\ndescription: Use when asked.\nallowed_tools: Read\n---\n"
RUST = {"Cargo.toml": '[package]\nname = "a"\n', "src/main.rs": ""}
UNUSED = "\n- Unused variables: prefix with `_`\n"


@pytest.mark.parametrize(
    ("rule", "reported", "change"),
    [
        ("skill-header", {".claude/skills/a/SKILL.md": FIELD}, {"src/skills.ts": "meta.allowed_tools\n"}),
        (
            "linter-duplicate",
            {**RUST, "AGENTS.md": f"Style:{UNUSED}"},
            {"AGENTS.md": f"# Formatting\n\nUsual lint fixes:{UNUSED}"},
        ),
        (
            "no-verification",
            {"AGENTS.md": "Seja breve.\n", "package.json": json_text({"scripts": {"test": "vitest"}})},
            {"AGENTS.md": "Termine com os testes passando.\n"},
        ),
    ],
)
def test_lookalikes(tmp_path, rule, reported, change):
    assert findings_of(rule, tmp_path / "before", reported)
    assert not findings_of(rule, tmp_path / "after", reported | change)


@pytest.mark.parametrize(("folder", "count"), [("app", 1), ("app-template", 0)])
def test_template_keeps_its_copy(tmp_path, folder, count):
    files = {"AGENTS.md": RULE, f"{folder}/AGENTS.md": RULE}
    assert len(findings_of("duplicate-instruction", tmp_path, files)) == count


def test_one_faulty_script_is_one_finding(tmp_path):
    handlers = [{"type": "command", "command": "bash .claude/guard.sh"}]
    hooks = {"PreToolUse": [{"matcher": tool, "hooks": handlers} for tool in ("Edit", "Write")]}
    script = 'path=$(jq -r .file_path)\n[ "$path" = .env ] && exit 2\nexit 0\n'
    files = {".claude/settings.json": json_text({"hooks": hooks}), ".claude/guard.sh": script}
    (finding,) = findings_of("ineffective-setting", tmp_path, files)
    assert "other arguments" in finding.fix
    assert len(finding.evidence) == 2

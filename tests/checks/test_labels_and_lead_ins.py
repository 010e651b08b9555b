"""Claims that rest on a line's label, on the line that leads into its list, or on an unknown runner."""

import pytest

from tests.support import findings_of

WORKFLOWS = {f".github/workflows/{name}.yml": "" for name in ("test", "release", "docs")}


def test_a_credit_in_a_lead_in_goes_to_its_items(tmp_path):
    text = "## Code style\n\nTwo habits Stylelint enforces in sheets:\n\n- Theme colours\n- Short names\n"
    files = {"AGENTS.md": text, ".stylelintrc.json": "{}", "src/a.ts": ""}
    assert [finding.line for finding in findings_of("linter-duplicate", tmp_path, files)] == [5, 6]


@pytest.mark.parametrize(("name", "count"), [("lint.yml", 1), ("test.yml", 0), ("Node.js", 0)])
def test_a_file_name_in_bold_is_a_path(tmp_path, name, count):
    entries = "".join(f"- **{each}**: runs in CI\n" for each in ("release.yml", "docs.yml", name))
    files = {"AGENTS.md": f"## Workflows (`.github/workflows/`)\n\n{entries}", **WORKFLOWS}
    assert len(findings_of("stale-path", tmp_path, files)) == count


@pytest.mark.parametrize(("stem", "count"), [("site/.vitepress/config", 1), ("src/config", 0)])
def test_only_a_module_goes_by_its_compiled_name(tmp_path, stem, count):
    files = {"AGENTS.md": f"Settings: `{stem}.js`", f"{stem}.ts": ""}
    assert len(findings_of("stale-path", tmp_path, files)) == count


@pytest.mark.parametrize(("script", "count"), [("test:unit", 0), ("dev", 1)])
def test_an_unknown_runner_of_a_script_gives_its_subject(tmp_path, script, count):
    manifest = '{"scripts": {"test": "vitest run", "test:unit": "vitest run src", "dev": "vite"}}'
    files = {"AGENTS.md": f"```sh\nvp run {script}\n```\n", "package.json": manifest, "src/a.test.ts": ""}
    found = findings_of("missing-command", tmp_path, files)
    assert [finding.subject for finding in found].count("test") == count


STRICT = {"tsconfig.json": '{"compilerOptions": {"strict": true}}', "src/a.ts": ""}


@pytest.mark.parametrize(("rule", "count"), [("never use `any`", 0), ("keep it on", 1)])
def test_a_label_only_names_the_rule_after_it(tmp_path, rule, count):
    files = STRICT | {"AGENTS.md": f"## Code style\n\n- **Strict TypeScript:** {rule}\n"}
    assert len(findings_of("linter-duplicate", tmp_path, files)) == count


def test_the_setting_nearest_to_the_root_is_the_evidence(tmp_path):
    files = STRICT | {f"apps/a/{path}": text for path, text in STRICT.items()}
    (finding,) = findings_of("linter-duplicate", tmp_path, files | {"AGENTS.md": "Use strict TypeScript.\n"})
    assert finding.evidence[0].path == "tsconfig.json"


RUFF = {"ruff.toml": "", "src/a.py": ""}
SKILL = "---\nname: split\ndescription: Use when splitting a module of src/.\n---\n\nEdit `src/a.py`.\n\n"


@pytest.mark.parametrize(("text", "count"), [("## Steps\n\n1.", 0), ("## Code style\n\n-", 1)])
def test_a_step_of_a_skill_is_no_rule_of_style(tmp_path, text, count):
    files = RUFF | {".claude/skills/split/SKILL.md": f"{SKILL}{text} Remove unused imports.\n"}
    assert len(findings_of("linter-duplicate", tmp_path, files)) == count


@pytest.mark.parametrize(
    ("title", "count"), [("Documentation style", 0), ("Code and documentation style", 1), ("Shop", 1)]
)
def test_a_guide_to_writing_is_not_about_code(tmp_path, title, count):
    text = f"# {title}\n\n## Style\n\n- No semicolons\n"
    files = {"AGENTS.md": text, ".prettierrc": '{"semi": false}', "src/a.ts": ""}
    assert len(findings_of("linter-duplicate", tmp_path, files)) == count

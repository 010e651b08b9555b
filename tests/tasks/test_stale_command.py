import pytest

from tests.support import findings_of, json_text

FILES = {
    "package.json": json_text(
        {"scripts": {"typecheck": "tsc", "build:docker": "x", "db:start": "x", "dev": "x"}}
    ),
    "web/package.json": json_text({"scripts": {"preview": "x"}}),
    "tools/seed.sh": "",
    "src/ledger/post.py": "",
    ".gitignore": "local/\n",
}
HEADER = "---\nname: a\ndescription: Use when asked.\n---\n"


def stale(tmp_path, text, path="AGENTS.md", files=FILES):
    return findings_of("stale-command", tmp_path, files | {path: text})


@pytest.mark.parametrize(
    "text",
    [
        "Run `npm run lint`.",
        "If the page does not reload, run `npm run lint`.",
        "`npm run lint` skips what you have not staged.",
        "```bash\nnpm run lint  # quick, with no cache\n```",
        "`cd web && npm run dev`",
        "```bash\ncd web\nnpm run dev\n```",
        "Run `make test`.",
        "Run `./scripts/release.sh <version>`.",
        "Run `uv run python main.py`.",
        "\ufeffRun `npm run lint`.\r\n",
    ],
)
def test_reported(tmp_path, text):
    assert [finding.severity for finding in stale(tmp_path, text)] == ["warning"]


@pytest.mark.parametrize(
    "text",
    [
        "In the web app, run `npm run preview`.",
        "```bash\ncd web\nnpm run preview\n\nnpm run dev\n```",
        "```bash\ngit clone other\ncd other\nnpm run lint\n```",
        "Never run `npm run lint`.",
        "`npm run lint` was removed.",
        "Use `npm run dev` instead of `npm run serve`.",
        "Run `npm run lint` if available.",
        "Where a repo has `npm run lint`, prefer it.",
        "## Planned\n\n- `npm run lint`",
        "Run the checks, such as `npm run lint`.",
        "In your project, run `npm run lint`.",
        "Run `npm run <name>`, `npm run my-script` or `python path/to/x.py`.",
        "- Rust: `cargo test`\n- C: `make test`",
        "```\nmake coffee\n```",
        "Run `./local/up.sh` or `node dist/main.js`.",
        "From the tools folder, run `./seed.sh`.",
        "Create `probe.py`, and run `python probe.py`.",
        "```ts\nserve()\n```\n\n```bash\nbun ./index.ts\n```",
        "The entry point is `scripts/gone.sh`.",
        "```bash\nsrc/ledger/gone.py\nfeature/login\n```",
        "Run `python tools\\seed.py`.",
    ],
)
def test_not_reported(tmp_path, text):
    assert stale(tmp_path, text) == []


@pytest.mark.parametrize(
    ("command", "meant"),
    [
        ("npm run type-check", "typecheck"),
        ("npm run docker:build", "build:docker"),
        ("npm run db:starts", "db:start"),
        ("./scripts/seed.sh", "tools/seed.sh"),
        ("npm run db:status", None),
    ],
)
def test_a_name_is_suggested_only_when_it_is_clear(tmp_path, command, meant):
    (finding,) = stale(tmp_path, f"Run `{command}`.")
    assert finding.fix == (f"Did you mean `{meant}`?" if meant else "Correct the command, or remove it.")


@pytest.mark.parametrize(
    ("path", "text", "count"),
    [
        (".claude/skills/a/SKILL.md", "Run `npm run dev` and `npm run lint`.", 0),
        (".claude/skills/a/SKILL.md", "Edit `src/ledger/post.py`. Run `npm run lint`.", 1),
        (".claude/skills/a/SKILL.md", "Run `npm run db:start` and `npm run lint`.", 1),
        ("skills/a/SKILL.md", "Run `npm run db:start` and `npm run lint`.", 0),
        ("skills/b/SKILL.md", "Run `python scripts/fill.py` and `python scripts/gone.py`.", 1),
        ("web/AGENTS.md", "Run `npm run dev` and `npm run lint`.", 1),
        ("collection/react/AGENTS.md", "Run `npm run lint`.", 0),
    ],
)
def test_a_file_written_for_other_projects_is_left_alone(tmp_path, path, text, count):
    assert len(stale(tmp_path, HEADER + text, path, FILES | {"skills/b/scripts/fill.py": ""})) == count


def test_many_failing_commands_are_all_reported_and_a_repeat_on_one_line_once(tmp_path):
    text = "".join(f"- `npm run job{n}` or `npm run job{n}`\n" for n in range(300))
    found = findings_of("stale-command", tmp_path, {"AGENTS.md": text, "package.json": "{}"})
    assert [finding.line for finding in found] == list(range(1, 301))


PLACEHOLDERS = ["{thing}", "{{thing}}", "<thing>", "[thing]", "$THING", "${thing}", "THING", "your-thing"]
SLOTS = """
    npm run @; pnpm @; yarn run test:@; pnpm -F @ e2e; pnpm --filter=@ e2e; pnpm -F @acme/@ e2e
    npm run e2e -w @
    yarn workspace @ e2e; npm --prefix @ run e2e; cd @ && npm run e2e; make @; make -C @ e2e; make e2e -f @
    make test-@; just @; just @ e2e; just -f @ e2e; cargo test -p @; go run ./cmd/@; ./gradlew :@:test
    docker compose up @; docker compose -f @ up api; ./scripts/@.sh; bash @/run.sh; python scripts/@/run.py
    python -m shop.@; python -m shop.@.main; tox -e @; uv run --directory @ scripts/run.py
"""


@pytest.mark.parametrize("placeholder", PLACEHOLDERS)
def test_a_placeholder_claims_nothing_wherever_it_stands(tmp_path, placeholder):
    slots = [slot.strip() for line in SLOTS.strip().splitlines() for slot in line.split(";")]
    commands = [
        slot.replace("@acme", "\0").replace("@", placeholder).replace("\0", "@acme") for slot in slots
    ]
    files = {
        "AGENTS.md": "".join(f"- `{command}`\n" for command in [*commands, f"npm run gone {placeholder}"]),
        "package.json": '{"scripts": {"dev": "vite"}}',
        "Makefile": "dev:\n\ttrue\n",
        "justfile": "dev:\n  true\n",
        "Cargo.toml": '[package]\nname = "shop"\n',
        "go.mod": "module shop\n",
        "settings.gradle": "include ':app'\n",
        "compose.yaml": "services: {db: {}}\n",
        "tox.ini": "[tox]\nenvlist = py\n",
        "shop/__init__.py": "",
    }
    found = findings_of("stale-command", tmp_path, files)
    assert [finding.message.split("`")[1].split()[:3] for finding in found] == [["npm", "run", "gone"]]


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("- `npm run build`\n- `npm run lint`\n- `npm run smoke`\n", 1),
        ("- `npm run build`\n- `npm run smoke`\n", 0),
        ("- `npm run build`\n- `npm run lint`\n- `npm run smoke` (storefront only)\n", 0),
        ("- `npm run build`\n- `npm run lint`\n- `npm run smoke`, in the package that you changed\n", 0),
        ("## Storefront\n\n- `npm run build`\n- `npm run lint`\n- `npm run smoke`\n", 0),
    ],
)
def test_a_member_s_script_in_a_list_that_runs_from_the_root(tmp_path, text, count):
    files = {
        "AGENTS.md": text,
        "package.json": '{"scripts": {"build": "turbo build", "lint": "eslint ."}}',
        "apps/storefront/package.json": '{"scripts": {"smoke": "playwright test"}}',
    }
    assert len(findings_of("stale-command", tmp_path, files)) == count


@pytest.mark.parametrize(
    ("command", "count"),
    [
        (r"tools\gone.bat", 1),
        (r"tools\start.bat", 0),
        (r"Tools\Start.bat", 0),
        (r"Tools\Start.ps1", 0),
        (r"env\Scripts\activate.bat", 0),
        (r"env\Scripts\Activate.ps1", 0),
    ],
)
def test_windows_scripts(tmp_path, command, count):
    files = {"AGENTS.md": f"Run `{command}`.", "tools/start.bat": "", "tools/start.ps1": ""}
    assert len(findings_of("stale-command", tmp_path, files)) == count


@pytest.mark.parametrize(("script", "count"), [("mybot.py", 0), ("mysql.py", 1)])
def test_a_script_named_as_the_readers_own_is_a_stand_in(tmp_path, script, count):
    assert len(stale(tmp_path, f"Run `python {script} start`.")) == count


@pytest.mark.parametrize(
    ("command", "count"),
    [("pip install -e '.[test]'", 1), ("uv sync --extra test", 1), ("pip install -e '.[Dev_Tools]'", 0)],
)
def test_an_extra_that_is_not_defined(tmp_path, command, count):
    files = {"pyproject.toml": '[project]\nname = "a"\n[project.optional-dependencies]\ndev-tools = []\n'}
    assert len(stale(tmp_path, f"Run `{command}`.", files=files)) == count


@pytest.mark.parametrize(("rule", "count"), [("%: Makefile", 1), ("check:", 0)])
def test_a_catch_all_in_the_docs_does_not_answer_for_the_root(tmp_path, rule, count):
    files = {"Makefile": "test:\n\tpytest\n", "docs/Makefile": f"{rule}\n\tsphinx-build\n"}
    assert len(findings_of("stale-command", tmp_path, files | {"AGENTS.md": "Run `make check`.\n"})) == count

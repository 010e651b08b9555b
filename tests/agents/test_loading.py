import pytest
from hypothesis import given
from hypothesis import strategies as st

from ctxaudit import Config, audit
from ctxaudit.agents.claude_code import imports as claude_imports
from ctxaudit.agents.claude_code.headers import claude_header
from ctxaudit.agents.gemini import imports as gemini_imports
from ctxaudit.agents.headers import globs_in, header_of
from ctxaudit.agents.in_use import agents_in_use, agents_set_up
from ctxaudit.agents.loading import load, readers
from ctxaudit.agents.registry import AGENT_NAMES
from ctxaudit.documents import Document
from ctxaudit.repo.overlay import Overlay
from tests.support import json_text, repo_with

LOAD_CHECKS = (
    *("token-budget", "skill-header", "skill-description", "broken-import"),
    *("context-truncated", "context-not-loaded", "unreadable-file"),
)


def names(files):
    return [file.name for file in files]


@pytest.fixture(scope="module")
def empty(tmp_path_factory):
    return repo_with(tmp_path_factory.mktemp("empty"), {})


@pytest.mark.parametrize(
    ("path", "in_use", "set_up"),
    [
        ("AGENTS.md", ("claude-code", "codex", "opencode", "cursor", "copilot"), ()),
        ("pkg/CLAUDE.md", ("claude-code",), ("claude-code",)),
        (".agents/skills/a/SKILL.md", ("codex",), ("codex",)),
        (".gemini/styleguide.md", (), ()),
        ("vendor/lib/AGENTS.md", (), ()),
    ],
)
def test_signs_of_use(tmp_path, path, in_use, set_up):
    repo = repo_with(tmp_path, {path: "text\n"})
    assert (agents_in_use(repo, Config()), agents_set_up(repo, Config())) == (in_use, set_up)
    assert agents_in_use(repo, Config(agents=("gemini",))) == ("gemini",)


def test_readers(tmp_path):
    repo = repo_with(tmp_path, {"CLAUDE.md": "one\n", "pkg/AGENTS.md": "two\n"})
    assert readers(repo, "pkg/AGENTS.md", "pkg") == ("codex", "opencode", "cursor", "copilot")


def test_opencode_takes_one_name_for_the_whole_chain(tmp_path):
    repo = repo_with(tmp_path, dict.fromkeys(("AGENTS.md", "a/CLAUDE.md", "a/b/AGENTS.md"), "text\n"))
    assert names(load(repo, "opencode", "a/b").loaded) == ["a/b/AGENTS.md", "AGENTS.md"]


def test_cursor_rules_by_activation(tmp_path):
    headers = {
        "always": "alwaysApply: true\nglobs: *.py",
        "listed": "globs:\n  - 'a/**'\n  - b/**",
        "manual": "description: Money\nglobs:\nalwaysApply: false",
        "scoped": "globs: *.ts,src/**/*.{js,jsx}\nalwaysApply: false",
    }
    files = {f".cursor/rules/{name}.mdc": f"---\n{header}\n---\ntext\n" for name, header in headers.items()}
    context = load(repo_with(tmp_path, files), "cursor", "")
    assert names(context.loaded) == [".cursor/rules/always.mdc"]
    assert [(file.trigger.globs, file.trigger.on_request) for file in context.on_demand] == [
        (("a/**", "b/**"), False),
        ((), True),
        (("*.ts", "src/**/*.{js,jsx}"), False),
    ]


def test_copilot_counts_copies_once(tmp_path):
    files = {
        "AGENTS.md": "same\n",
        "CLAUDE.md": "same\n",
        ".github/instructions/all.instructions.md": '---\napplyTo: "**"\n---\nall\n',
        ".github/instructions/sql.instructions.md": "---\napplyTo: db/**\n---\nsql\n",
    }
    context = load(repo_with(tmp_path, files), "copilot", "")
    assert names(context.loaded) == ["AGENTS.md", ".github/instructions/all.instructions.md"]
    assert names(context.on_demand) == [".github/instructions/sql.instructions.md"]


def test_removing_claude_md_turns_agents_md_on(tmp_path):
    repo = repo_with(tmp_path, {"CLAUDE.md": "one\n", "AGENTS.md": "two\n"})
    assert names(load(Overlay(repo, {"CLAUDE.md": None}), "claude-code", "").loaded) == ["AGENTS.md"]


def test_removed_text_leaves_line_numbers_alone(tmp_path):
    repo = repo_with(tmp_path, {"CLAUDE.md": "---\na: b\n---\n<!-- one\ntwo -->\nkept\n"})
    assert load(repo, "claude-code", "").loaded[0].text == "\n" * 5 + "kept\n"


def test_a_listing_past_its_budget_keeps_only_names(tmp_path):
    files = {f".claude/skills/s{n:02}/SKILL.md": f"---\ndescription: {'x' * 1000}\n---\n" for n in range(30)}
    lines = load(repo_with(tmp_path, files), "claude-code", "").listing.splitlines()
    assert (lines[0], lines[-1]) == (f"- s00: {'x' * 1000}", "- s29")


def test_dropped_settings_block_nothing(tmp_path):
    files = {"CLAUDE.md": "text\n", ".claude/settings.json": '{"claudeMdExcludes": ["**/CLAUDE.md"],}'}
    assert names(load(repo_with(tmp_path, files), "claude-code", "").loaded) == ["CLAUDE.md"]


@pytest.mark.parametrize(
    "way_in", [{"CLAUDE.md": "@.env\n", "GEMINI.md": "@.env\n"}, {"AGENTS.md": {"symlink": ".env"}}]
)
def test_a_secret_is_sized_and_never_read(tmp_path, monkeypatch, way_in):
    repo = repo_with(tmp_path, {**way_in, ".env": "KEY=" + "x" * 296})
    opened, read = [], repo._bytes
    monkeypatch.setattr(repo, "_bytes", lambda path: opened.append(path) or read(path))
    secret = load(repo, "claude-code", "").loaded[-1]
    report = audit(repo)
    assert (secret.path, secret.text, secret.tokens) == (".env", "", 100)
    assert [finding for finding in report.findings if "secrets" in finding.message]
    assert ".env" not in opened


@pytest.mark.parametrize("value", [None, 7, "text", [["x"], {"a": 1}], {"a": []}, True])
def test_settings_of_the_wrong_type(tmp_path, value):
    claude_keys = (
        "claudeMdExcludes",
        "skillOverrides",
        "skillListingMaxDescChars",
        "skillListingBudgetFraction",
    )
    files = {
        **dict.fromkeys(("AGENTS.md", "GEMINI.md", ".claude/skills/a/SKILL.md"), "text\n"),
        ".claude/settings.json": json_text(dict.fromkeys(claude_keys, value)),
        ".gemini/settings.json": json_text({"context": {"fileName": value}}),
        "opencode.json": json_text({"instructions": value}),
        ".codex/config.toml": "project_doc_max_bytes = 'x'\nproject_doc_fallback_filenames=3\nfeatures=1\n",
    }
    repo = repo_with(tmp_path, files)
    assert all(load(repo, agent, "").tokens for agent in AGENT_NAMES)


# Seen on Claude Code 2.1.358 and Codex 0.177.4. None stands for a description that is lost.
@pytest.mark.parametrize(
    ("source", "in_claude", "in_codex"),
    [
        ("description: ok\nargument-hint: [a] [b]", "ok", "ok"),
        ("description: one: two\n  three", None, None),
        ("description: >\n  one\n  two\nargument-hint: [a] [b]", None, "one two"),
        ('description: "one" and two', None, None),
        ('description: "one" and: two', '"one" and: two', None),
        ("description: `x` runs", "`x` runs", "`x` runs"),
        ("description: *bold* x", "*bold* x", None),
        ("description: use for:", None, None),
        ("description: ok\nmetadata:\n  a: b: c", None, "ok"),
        ('description: "one\ntwo"', None, "one two"),
        ("description: ok\nmetadata:\n\ta: b", "ok", None),
        ('description: "a --- b"', None, "a --- b"),
        ("description:\n  - a\n  - b", None, None),
    ],
)
def test_repair_of_faulty_yaml(source, in_claude, in_codex):
    parsed = Document("SKILL.md", f"---\nname: a\n{source}\n---\nBody\n")
    assert (claude_header(parsed).text("description") or None) == in_claude
    assert (header_of(parsed).text("description") or None) == in_codex


PIECES = ["@", "a.md", "./", "`", "```", "\n", "\n\n", " ", "- ", "<!--", "-->", "---\n", ": ", "#", '"', "|"]
MARKUP = st.lists(st.sampled_from([*PIECES, "name", "description", "paths", "é", "\t", "["])).map("".join)


@given(MARKUP)
def test_an_import_lies_on_the_line_that_it_names(empty, text):
    repo = Overlay(empty, {"a.md": text.encode()})
    for syntax in (claude_imports, gemini_imports):
        for found in syntax.imports_in(repo, "a.md"):
            assert found.written
            assert "@" in text.split("\n")[found.line - 1]


@given(MARKUP)
def test_any_text_gives_findings_inside_their_files(empty, text):
    paths = (
        "CLAUDE.md",
        "GEMINI.md",
        ".claude/rules/a.md",
        ".agents/skills/a/SKILL.md",
        ".claude/agents/a.md",
    )
    repo = Overlay(empty, dict.fromkeys(paths, f"---\n{text}".encode()))
    for finding in audit(repo, Config(select=LOAD_CHECKS)).findings:
        assert 1 <= finding.line <= finding.end_line <= text.count("\n") + 2


@given(st.lists(st.from_regex(r"[a-z*/]+(\{[a-z]+,[a-z]+\})?", fullmatch=True)))
def test_globs_read_the_same_from_a_list_and_a_string(globs):
    assert globs_in(", ".join(globs)) == globs_in(globs) == tuple(globs)


def test_the_file_for_a_folder_is_one_that_loads_on_demand(tmp_path):
    repo = repo_with(tmp_path, {"CLAUDE.md": "Be brief.\n", "pkg/a.py": ""})
    paths = {agent: load(repo, agent, "").folder_file("pkg") for agent in AGENT_NAMES}
    assert [agent for agent, path in paths.items() if path is None] == ["codex"]
    for agent, path in paths.items():
        changed = Overlay(repo, {path or "pkg/AGENTS.md": b"Round each line.\n"})
        assert [file.path for file in load(changed, agent, "").on_demand] == [path] * bool(path)


def test_the_exclusions_of_both_settings_files_count(tmp_path):
    files = {
        **dict.fromkeys(("CLAUDE.md", ".claude/rules/a.md", ".claude/rules/b.md"), "text\n"),
        ".claude/settings.json": json_text({"claudeMdExcludes": ["**/a.md"]}),
        ".claude/settings.local.json": json_text({"claudeMdExcludes": ["**/b.md"]}),
    }
    assert names(load(repo_with(tmp_path, files), "claude-code", "").loaded) == ["CLAUDE.md"]

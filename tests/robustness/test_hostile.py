"""Odd and hostile repositories, each audited in a process with caps on CPU time and memory."""

import json
import os
import resource
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import commit, git, json_text, write_files

SAMPLES = Path(__file__).parents[2] / "samples"
CPU_SECONDS, MEMORY_BYTES = 60, 2**30
# Shows that the audit went on after whatever stands before it.
TAIL = "\n\n## Last\n\nNever force-push.\n"
PROJECT = {
    "package.json": '{"scripts": {"test": "node --test"}}',
    ".prettierrc": "{}",
    "Makefile": "test:\n\tnpm test\n",
    "src/a.js": "",
}
ALIAS_BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 60))


def caps():
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))


def run(*words, **variables):
    command = [sys.executable, "-m", "ctxaudit", *map(str, words)]
    result = subprocess.run(
        command, capture_output=True, env=os.environ | variables, preexec_fn=caps, timeout=300
    )
    assert result.returncode in (0, 1) and b"Traceback" not in result.stderr, result.stderr.decode()[-2000:]
    return result.stdout


def findings(root, *words, **variables):
    return json.loads(run(root, "--format", "json", *words, **variables))["findings"]


def rules_by_path(root):
    return {(finding["path"], finding["rule"]) for finding in findings(root)}


def test_a_5_mb_file_is_refused_by_name_and_the_rest_is_audited(tmp_path):
    found = findings(write_files(tmp_path, {"big/CLAUDE.md": "word\n" * 1_000_000, "CLAUDE.md": TAIL}))
    assert any(f["path"] == "big/CLAUDE.md" and "4 MiB" in f["message"] for f in found)
    assert any(f["rule"] == "unenforced-rule" for f in found)


LONG_LINES = [
    *(
        "a",
        " ",
        "word ",
        "never ",
        "a/",
        "a.",
        "`",
        "`a` ",
        "[",
        "*a ",
        "@a",
        "<!--",
        "| a ",
        "1",
        "漢",
        "\u200d",
    ),
    *("do not use tabs or push, ", "`src/a.js` ", "`npm run test` ", "Use it. ", "://a:", "password="),
]


def test_a_1_mb_line_is_named_and_the_rest_is_audited(tmp_path):
    found = findings(write_files(tmp_path, {**PROJECT, "CLAUDE.md": "`npm run x` " * 90_000 + TAIL}))
    assert any(f["line"] == 1 and "limit of 50,000" in f["message"] for f in found)
    assert {f["rule"] for f in found} >= {"unenforced-rule", "token-budget"}


@pytest.mark.parametrize("piece", LONG_LINES, ids=ascii)
def test_the_longest_line_allowed(tmp_path, piece):
    line = "Text " + piece * (49_990 // len(piece))
    found = rules_by_path(write_files(tmp_path, {**PROJECT, "CLAUDE.md": line + TAIL}))
    assert ("CLAUDE.md", "unenforced-rule") in found and ("CLAUDE.md", "unreadable-file") not in found


def test_long_rules_of_dashes_in_a_script(tmp_path):
    text = "```sh\ngit commit\n" + ("-" * 49_000 + "! # never\n") * 5 + "```"
    assert ("CLAUDE.md", "unenforced-rule") in rules_by_path(
        write_files(tmp_path, {"CLAUDE.md": text + TAIL})
    )


@pytest.mark.parametrize("form", ["{}", "**a\n{}a**", "```sh\n{}```"], ids=["paragraph", "bold", "fence"])
def test_a_block_of_10_000_lines(tmp_path, form):
    text = form.format("Run `npm run test` on `src/a.js`, and do not use tabs.\n" * 10_000)
    assert ("CLAUDE.md", "unenforced-rule") in rules_by_path(
        write_files(tmp_path, {**PROJECT, "CLAUDE.md": text + TAIL})
    )


@pytest.mark.parametrize(
    "text",
    [
        "".join("  " * depth + "- item\n" for depth in range(500)),
        ">" * 500 + " quoted",
        "[" * 500 + "a" + "](b)" * 500,
        "```sh\n" + "echo $(" * 500 + "npm test" + ")" * 500 + "\n```",
        "Never run `" + "(" * 500 + "rm -rf a" + ")" * 500 + "`.",
    ],
    ids=["list", "quote", "link", "substitution", "subshell"],
)
def test_nothing_is_lost_after_500_levels(tmp_path, text):
    found = findings(write_files(tmp_path, {**PROJECT, "CLAUDE.md": text + TAIL}))
    assert any(f["rule"] == "unenforced-rule" and f["line"] == (text + TAIL).count("\n") for f in found)


@pytest.mark.parametrize("text", [ALIAS_BOMB, "a: " + "[" * 500 + "]" * 500], ids=["aliases", "nesting"])
def test_yaml_that_explodes(tmp_path, text):
    skill = f"---\nname: a\ndescription: Use when asked.\n{text}\n---\nBody.\n"
    files = {".agents/skills/a/SKILL.md": skill, ".github/workflows/ci.yml": text, ".prettierrc": text}
    found = rules_by_path(write_files(tmp_path, {**PROJECT, **files, "AGENTS.md": "Use tabs." + TAIL}))
    assert found >= {(".agents/skills/a/SKILL.md", "skill-header"), ("AGENTS.md", "unenforced-rule")}


@pytest.mark.parametrize(
    "name",
    [".claude/settings.json", "package.json", "tsconfig.json", "eslint.config.js", ".codex/config.toml"],
)
def test_settings_nested_5000_deep(tmp_path, name):
    opening = {"js": "export default ", "toml": "a = "}.get(name.rpartition(".")[2], "")
    files = {**PROJECT, name: opening + "[" * 5000 + "]" * 5000, "CLAUDE.md": "Never use `any`." + TAIL}
    assert ("CLAUDE.md", "unenforced-rule") in rules_by_path(write_files(tmp_path, files))


def test_patterns_that_would_backtrack(tmp_path):
    stars, regex, long = "*a" * 40 + "*b", "(a+)+(a*)*b$", "a" * 200
    hook = {"type": "command", "command": f"jq -r .tool_input.command | grep -qE '{regex}' && exit 2; exit 0"}
    settings = {
        "permissions": {"deny": [f"Bash({stars})", f"Read({stars})"]},
        "hooks": {"PreToolUse": [{"matcher": "(.*)*(.*)*x", "hooks": [hook]}, {"hooks": [hook]}]},
        "claudeMdExcludes": [stars],
    }
    files = {
        ".claude/settings.json": json_text(settings),
        ".gitignore": stars,
        ".editorconfig": f"[{stars}]\nindent_style = tab\n[{'{a,b}' * 40}]\nindent_size = 2\n",
        f"{long}/CLAUDE.md": "Use tabs.\n",
        f"{long}.js": "",
        "CLAUDE.md": f"Never run `rm -rf {long}` or read `{long}.pem`. See `{long}/a.md`. Use tabs.{TAIL}",
    }
    assert ("CLAUDE.md", "unenforced-rule") in rules_by_path(write_files(tmp_path, files))


def test_links_imports_and_pipes(tmp_path):
    write_files(tmp_path, {"outside.md": "OUTSIDE-MARK: run `npm run gone`. Never use sudo.\n"})
    files = {
        "CLAUDE.md": "@../outside.md\n\n@docs/outside.md\n\n@CLAUDE.md" + TAIL,
        "docs": {"symlink": ".."},
        "loop/CLAUDE.md": {"symlink": "AGENTS.md"},
        "loop/AGENTS.md": {"symlink": "CLAUDE.md"},
        "out/CLAUDE.md": {"symlink": "../../outside.md"},
        ".claude/rules/again": {"symlink": "."},
        ".claude/skills/again": {"symlink": "../skills"},
    }
    root = write_files(tmp_path / "repo", files)
    os.mkfifo(root / "AGENTS.md")
    os.mkfifo(root / "package.json")
    for _ in ("plain folder", "git"):
        unreadable = {path for path, rule in rules_by_path(root) if rule == "unreadable-file"}
        assert unreadable >= {"loop/CLAUDE.md", "out/CLAUDE.md", "AGENTS.md"}
        assert not any(
            b"OUTSIDE-MARK" in run(*words, root) for words in ([], ["context"], ["guards"], ["review"])
        )
        commit(root)


def test_a_file_that_may_not_be_opened(cli, tmp_path, monkeypatch):
    # Permission bits do not stop root, who runs CI.
    def refuse(path, *_, **__):
        raise PermissionError(13, "Permission denied", path)

    monkeypatch.setattr("ctxaudit.repo.worktree.open", refuse, raising=False)
    assert "Permission denied" in cli(write_files(tmp_path, {"AGENTS.md": TAIL})).out


@pytest.mark.parametrize("locale", [{}, {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}])
def test_odd_names_in_any_locale(tmp_path, locale):
    commit(
        tmp_path, {"my notes/日本語/CLAUDE.md": "説明。\n\n@gone.md\n", "bad\udcff/CLAUDE.md": "@gone.md\n"}
    )
    paths = {f["path"] for f in findings(tmp_path, **locale) if f["rule"] == "broken-import"}
    assert paths == {"my notes/日本語/CLAUDE.md", "bad\udcff/CLAUDE.md"}
    for words in ([], ["--format", "markdown"], ["--format", "sarif"], ["--since", "HEAD"]):
        assert run(tmp_path, *words, **locale)


def test_no_program_named_in_git_config_is_run(tmp_path):
    root = tmp_path / "repo"
    commit(root, {"CLAUDE.md": "Old.\n", ".gitattributes": "* filter=x diff=x\n"})
    commit(root, {"CLAUDE.md": TAIL})
    trap = write_files(tmp_path, {"trap.sh": f"#!/bin/sh\ntouch {tmp_path}/ran\ncat\n"}) / "trap.sh"
    keys = (
        "core.fsmonitor core.pager filter.x.clean filter.x.smudge diff.x.textconv diff.x.command gpg.program"
    )
    for key in (*keys.split(), "diff.external"):
        git(root, "config", key, trap)
    git(root, "config", "log.showSignature", "true")
    write_files(root, {"CLAUDE.md": "Edited." + TAIL})
    for words in ([], ["--since", "HEAD~1"], ["context"], ["guards"], ["prune"], ["review"]):
        run(*words, root)
    assert not (tmp_path / "ran").exists()


def test_shallow_clones_worktrees_and_sparse_checkouts_agree(tmp_path):
    files = {
        "CLAUDE.md": "See `src/a.js` and `src/gone.js`." + TAIL,
        "web/CLAUDE.md": "@gone.md\n",
        **PROJECT,
    }
    commit(tmp_path / "full")
    commit(tmp_path / "full", files)
    git(tmp_path, "clone", "-q", "--depth=1", (tmp_path / "full").as_uri(), "shallow")
    git(tmp_path, "clone", "-q", "--sparse", "full", "sparse")
    git(tmp_path / "full", "worktree", "add", "-q", "../linked")
    expected = findings(tmp_path / "full")
    assert {f["rule"] for f in expected} >= {"stale-path", "broken-import"}
    assert [findings(tmp_path / name) for name in ("shallow", "sparse", "linked")] == [expected] * 3


def test_a_closed_pipe_is_no_traceback():
    reading, writing = os.pipe()
    os.close(reading)
    result = subprocess.run(
        [sys.executable, "-m", "ctxaudit", SAMPLES / "bloated"], stdout=writing, stderr=subprocess.PIPE
    )
    os.close(writing)
    assert (result.returncode, result.stderr) == (141, b"")


@pytest.mark.parametrize("command", [[], ["context"], ["guards", "--suggest"], ["prune"]], ids=str)
def test_output_is_the_same_on_every_run(command):
    assert len({run(*command, SAMPLES / "bloated", PYTHONHASHSEED=seed) for seed in "123"}) == 1


def test_the_audit_imports_nothing_heavy():
    program = "import sys; from ctxaudit.cli import main; main(sys.argv[1:]); print(*sys.modules)"
    result = subprocess.run(
        [sys.executable, "-c", program, SAMPLES / "bloated"], capture_output=True, text=True
    )
    modules = set(result.stdout.splitlines()[-1].split())
    assert "ctxaudit.auditor" in modules
    assert not modules & {"anthropic", "pydantic", "rich", "jinja2", "distributed", "urllib.request"}

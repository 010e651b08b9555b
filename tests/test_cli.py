import json
import os
import pty
import re
import subprocess
import sys
from html import unescape
from pathlib import Path

import pyromark
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ctxaudit import __version__, audit
from ctxaudit.checks import CHECK_NAMES
from ctxaudit.cli import COMMANDS
from ctxaudit.output.markup import cell, prose
from tests.support import commit, write_files

SAMPLES = Path(__file__).parents[1] / "samples"
HEADLINE_CHECKS = {
    "overview-section",
    "linter-duplicate",
    "missing-command",
    "token-budget",
    "unenforced-rule",
}


def on_a_terminal(*words, **variables):
    ours, theirs = pty.openpty()
    environment = {k: v for k, v in os.environ.items() if k != "NO_COLOR"} | {"TERM": "xterm", **variables}
    with subprocess.Popen([sys.executable, "-m", "ctxaudit", *words], stdout=theirs, env=environment):
        os.close(theirs)
        chunks = []
        try:
            while chunk := os.read(ours, 65536):
                chunks.append(chunk)
        except OSError:
            pass
    os.close(ours)
    return b"".join(chunks).decode()


@pytest.mark.parametrize("sample", ["lean", "monorepo"])
def test_a_clean_run_is_one_line(cli, sample):
    result = cli(SAMPLES / sample, "--fail-on", "note")
    assert (result.code, result.out.count("\n"), result.out[:11]) == (0, 1, "No findings")


def test_the_bloated_sample_shows_the_headline_checks():
    assert {f.rule for f in audit(SAMPLES / "bloated").findings if f.severity == "warning"} >= HEADLINE_CHECKS


def test_no_context_files_is_not_called_clean(cli, tmp_path):
    result = cli(write_files(tmp_path, {"README.md": "Hello\n"}))
    assert (result.code, result.out[:22]) == (0, "No context files found")


def test_exit_codes(cli, tmp_path):
    write_files(tmp_path, {"CLAUDE.md": "Never force-push.\n"})
    assert [cli(tmp_path, "--fail-on", level).code for level in ("error", "warning", "never")] == [0, 1, 0]
    assert cli(tmp_path / "missing").code == cli(tmp_path, "--select", "nothing").code == 2


def test_a_fault_of_our_own_is_exit_2_and_one_line(cli, tmp_path, monkeypatch):
    monkeypatch.delenv("CTXAUDIT_TRACEBACK")
    monkeypatch.setattr("ctxaudit.auditor.run_check", lambda *_: 1 / 0)
    result = cli(tmp_path)
    assert (result.code, result.err.count("\n"), "ZeroDivisionError" in result.err) == (2, 1, True)


def test_many_findings_of_one_kind_fold(cli, tmp_path):
    write_files(tmp_path, {"CLAUDE.md": "".join(f"@docs/part{n}.md\n\n" for n in range(9))})
    assert "error broken-import  6 more" in cli(tmp_path).out
    assert cli(tmp_path, "--all").out.count("error broken-import  CLAUDE.md:") == 9


def test_one_cause_is_given_once_with_its_places(cli, tmp_path):
    write_files(tmp_path, {"CLAUDE.md": "See [the guide](docs/guide.md).\n\n" * 3, "docs/a.md": ""})
    out = cli(tmp_path, "--select", "stale-path").out
    assert out.count("does not exist") == 1 and "also at   CLAUDE.md:3, CLAUDE.md:5" in out
    assert "3 errors" in out


def test_named_files_and_subfolders_are_judged_in_their_repository(cli, tmp_path, monkeypatch):
    commit(
        tmp_path,
        {"CLAUDE.md": "@a.md\n", "web/CLAUDE.md": "@b.md\n\n@../docs/c.md\n", "docs/c.md": "Hello.\n"},
    )
    monkeypatch.chdir(tmp_path / "web")
    for target, path in ((".", "web/CLAUDE.md"), ("../CLAUDE.md", "CLAUDE.md")):
        findings = json.loads(cli(target, "--format", "json", "--select", "broken-import").out)["findings"]
        assert [(f["path"], f["line"]) for f in findings] == [(path, 1)]


@pytest.mark.parametrize("form", ["text", "json", "sarif", "markdown", "github"])
def test_no_format_shows_a_credential_or_an_escape_code(cli, tmp_path, form):
    line = "Never run `sudo psql postgres://app:Moss4Anchor7Quill@db.shop.internal/a` \x1b]0;title\x07.\n"
    out = cli(write_files(tmp_path, {"\x1b[2J/CLAUDE.md": line}), "--format", form).out
    assert "leaked-secret" in out and "Moss4" not in out and "\x1b" not in out


def test_the_summary_of_a_patch_fits_a_terminal():
    summary = on_a_terminal("prune", SAMPLES / "bloated", COLUMNS="60").partition("diff --git")[0]
    assert all(line.startswith("#") and len(line) <= 60 for line in summary.strip().splitlines())


def test_a_terminal_gets_colour_and_wrapping_unless_told_not_to():
    coloured = on_a_terminal(SAMPLES / "bloated", COLUMNS="70")
    colourless = on_a_terminal(SAMPLES / "bloated", COLUMNS="70", NO_COLOR="1")
    assert re.search(r"\x1b\[(1;)?33m", coloured) and not re.search(r"\x1b\[(1;)?3\dm", colourless)
    messages = [
        line for line in re.sub(r"\x1b\[[\d;]*m", "", coloured).splitlines() if re.match(r"  \w", line)
    ]
    assert messages and max(map(len, messages)) <= 70


def test_help_version_and_explain(cli):
    assert cli("--version").out == f"ctxaudit {__version__}\n"
    assert all("examples:" in cli(*command, "--help").out.lower() for command in [[], *zip(COMMANDS)])
    listed = [line.split()[0] for line in cli("explain").out.splitlines() if line.startswith(" ")]
    assert sorted(listed) == list(CHECK_NAMES)
    assert "Did you mean `ctxaudit guards`?" in cli("gaurds").err
    assert "Did you mean 'stale-path'?" in cli("explain", "stalepath").err


PIECES = [
    "`",
    "``",
    " ",
    "\n",
    "|",
    "\\",
    "*",
    "_",
    "<b>",
    "[a](b)",
    "@a",
    "#1",
    "www.a.b",
    "a",
    "(",
    ")",
    "&lt;",
]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_untrusted_text_in_markdown_makes_nothing_but_code(text):
    table = f"| h | h |\n|---|---|\n| x {cell(prose(text))} | end |"
    html = re.sub("<code>.*?</code>", "", pyromark.html(table, options=pyromark.Options.ENABLE_TABLES))
    shown = re.search(r"<tr><td>x([^<>]*)</td><td>end</td></tr>", html)
    assert shown and not re.search(r"@\w|#\d|://|www\.", shown[1])


@pytest.mark.parametrize("text", ["Git & CI", "Run `npm test -- a`/`b` in src/my_app, v1.2 → 2*3 (a < b)."])
def test_ordinary_text_in_markdown_reads_as_written(text):
    shown = re.sub("</?code>", "`", pyromark.html(prose(text)))
    assert unescape(shown) == f"<p>{text}</p>\n"


def test_the_order_of_file_names_changes_nothing(cli, tmp_path):
    commit(tmp_path, {"CLAUDE.md": "@gone.md\n", "tests/fixtures/CLAUDE.md": "# P\n"})
    names = [tmp_path / "CLAUDE.md", tmp_path / "tests/fixtures/CLAUDE.md"]
    one, other = cli(*names), cli(*reversed(names))
    assert one == other and "broken-import" in one.out


@pytest.mark.parametrize("words", [".", "--since HEAD", "guards"])
def test_a_checkout_that_git_refuses_is_said_so(cli, tmp_path, monkeypatch, words):
    commit(tmp_path, {"CLAUDE.md": "# P\n"})
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    assert "safe.directory" in cli(*words.split()).err


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs Linux's full device")
def test_a_full_disk_is_not_our_fault(tmp_path):
    with open("/dev/full", "w") as full:
        run = subprocess.run(
            [sys.executable, "-m", "ctxaudit", tmp_path], stdout=full, stderr=subprocess.PIPE
        )
    assert (run.returncode, run.stderr) == (
        2,
        b"ctxaudit: the output could not be written (No space left on device)\n",
    )


def test_a_guessed_command_leads_to_the_real_one(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "`ctxaudit .` audits" in cli("audit", ".").err

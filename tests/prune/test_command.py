import io
import json
import shlex

import pytest

from tests.prune.support import OPENING, RATES, RELEASES, RULES, STEPS
from tests.support import commit, git, write_files

TEXT = f"{OPENING}\n{RELEASES}\n{RULES}"
LONGER = f"{TEXT}\n{RATES}"


def moved(run):
    return [move["title"] for move in json.loads(run.out)["moves"]]


@pytest.mark.parametrize("save", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n").rstrip()])
def test_git_applies_the_patch_and_a_second_run_is_empty(cli, tmp_path, save):
    root = tmp_path / "repo"
    commit(root, {"AGENTS.md": save(TEXT)})
    run = cli("prune", root)
    assert run.code == 0
    assert run.out.startswith("# Claude Code starts with ")
    assert 'lines 5-21 -> docs/agents/releases.md: "Releasing"' in run.out
    assert git(root, "status", "--short") == ""
    (tmp_path / "patch").write_bytes(run.out.encode())
    git(root, "apply", str(tmp_path / "patch"))
    assert STEPS in (root / "docs/agents/releases.md").read_text()
    again = cli("prune", root)
    assert (again.out, again.err) == ("", "# Nothing to prune.\n")


def test_write_goes_through_a_link_and_ends_with_the_files_to_add(cli, tmp_path):
    links = {"AGENTS.md": {"symlink": "notes/main.md"}, "CLAUDE.md": {"symlink": "AGENTS.md"}}
    commit(tmp_path, {"notes/main.md": TEXT, **links})
    run = cli("prune", tmp_path, "--write")
    git(tmp_path, *shlex.split(run.out.splitlines()[-1])[1:])
    assert git(tmp_path, "status", "--short") == "A  docs/agents/releases.md\nM  notes/main.md"
    assert "[docs/agents/releases.md](../docs/agents/releases.md)" in (tmp_path / "CLAUDE.md").read_text()


def test_write_changes_nothing_when_git_could_not_restore_one_file(cli, tmp_path):
    commit(tmp_path, {"AGENTS.md": TEXT})
    write_files(tmp_path, {"CLAUDE.md": LONGER})
    run = cli("prune", tmp_path, "--write")
    assert run.code == 2
    assert "CLAUDE.md" in run.err
    assert git(tmp_path, "status", "--short") == "?? CLAUDE.md"


def test_json_accounts_for_the_saving_in_the_named_file_only(cli, tmp_path):
    commit(tmp_path, {"AGENTS.md": LONGER, "CLAUDE.md": TEXT})
    record = json.loads(cli("prune", tmp_path / "CLAUDE.md", "--format", "json").out)
    (move,) = record["moves"]
    assert (move["path"], move["lines"], move["to"]) == ("CLAUDE.md", [[5, 21]], "docs/agents/releases.md")
    assert 0 < move["tokens"] - (record["tokens_before"] - record["tokens_after"]) < 60
    assert "AGENTS.md" not in record["patch"]


@pytest.mark.parametrize(
    ("options", "titles"),
    [
        (["--keep", "Releasing"], ["Shipping rates"]),
        (["--target", "70%"], ["Shipping rates"]),
        (["--target", "5,000"], []),
    ],
)
def test_options_say_how_far_to_go(cli, tmp_path, options, titles):
    commit(tmp_path, {"AGENTS.md": LONGER})
    assert moved(cli("prune", tmp_path, "--format", "json", *options)) == titles


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--keep", "Realising"], "Did you mean 'Releasing'?"),
        (["--target", "120%"], "more than the whole"),
        (["--target", "half"], "not a whole number"),
        (["--interactive", "--write"], "got no answer"),
    ],
)
def test_a_bad_option_changes_nothing(cli, tmp_path, monkeypatch, options, message):
    commit(tmp_path, {"AGENTS.md": LONGER})
    monkeypatch.setattr("sys.stdin", io.StringIO())
    run = cli("prune", tmp_path, *options)
    assert (run.code, git(tmp_path, "status", "--short")) == (2, "")
    assert message in run.err


def test_interactive_makes_only_the_moves_that_are_accepted(cli, tmp_path, monkeypatch):
    commit(tmp_path, {"AGENTS.md": LONGER})
    monkeypatch.setattr("sys.stdin", io.StringIO("what?\nn\ny\n"))
    run = cli("prune", tmp_path, "--interactive", "--format", "json")
    assert moved(run) == ["Shipping rates"]
    assert run.err.count("Move it?") == 3

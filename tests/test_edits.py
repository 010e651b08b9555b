import os
import subprocess
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ctxaudit import CtxauditError
from ctxaudit.repo import edits
from ctxaudit.repo.worktree import WorkTree
from ctxaudit.repo.writing import write_atomically, write_output
from tests.support import commit, repo_with

contents = st.lists(st.sampled_from([b"a", b"\n", b"\r\n", b"\r", b"\xef\xbb\xbf", b"-- ", b"\x0c"])).map(
    b"".join
)


@settings(max_examples=25)
@given(contents, contents, st.sampled_from(["AGENTS.md", "my notes/é.md", 'q"uote.md']))
def test_git_applies_the_patch_byte_for_byte(old, new, name):
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        patch = edits.patch(repo_with(root, {name: old}), {name: new, "hooks/new.sh": b"#!/bin/sh\n"})
        subprocess.run(["git", "apply", "--whitespace=nowarn"], cwd=root, input=patch, check=True)
        assert (root / name).read_bytes() == new
        assert (root / "hooks/new.sh").stat().st_mode & 0o100


def test_writing_keeps_the_link_and_the_mode(tmp_path):
    repo = repo_with(tmp_path, {"AGENTS.md": "old\n", "CLAUDE.md": {"symlink": "AGENTS.md"}})
    (tmp_path / "AGENTS.md").chmod(0o640)
    edits.write(repo, {"CLAUDE.md": b"new\n"})
    assert (tmp_path / "CLAUDE.md").is_symlink()
    assert (tmp_path / "AGENTS.md").read_text() == "new\n"
    assert (tmp_path / "AGENTS.md").stat().st_mode & 0o777 == 0o640
    assert sorted(path.name for path in tmp_path.iterdir()) == ["AGENTS.md", "CLAUDE.md"]


@pytest.mark.parametrize("path", ["docs/a.md", "../a.md", ".git/config", "dead.md"])
def test_nothing_is_written_when_one_place_is_outside(tmp_path, path):
    (tmp_path / "elsewhere").mkdir()
    links = {"docs": {"symlink": "../elsewhere"}, "dead.md": {"symlink": "../elsewhere/a.md"}}
    repo = repo_with(tmp_path / "repo", links)
    with pytest.raises(CtxauditError, match="not written"):
        edits.write(repo, {"first.md": b"x", path: b"x"})
    assert not list((tmp_path / "elsewhere").iterdir())
    assert not (repo.root / "first.md").exists()


def test_git_can_restore_only_what_it_holds(tmp_path):
    commit(tmp_path, {"kept.md": "a\n", "edited.md": "a\n"})
    (tmp_path / "edited.md").write_text("b\n")
    (tmp_path / "new.md").write_text("a\n")
    repo = WorkTree(tmp_path)
    assert [name for name in sorted(repo.files) if edits.git_can_restore(repo, name)] == ["kept.md"]


def applied(root, patch, *options):
    return (
        subprocess.run(["git", "apply", *options], cwd=root, input=patch, capture_output=True).returncode == 0
    )


KEY = "ghp_" + "Zq7Rm2Kx9Vb4Nw8Jt3" * 2


@settings(max_examples=40)
@given(st.integers(0, 8), st.sets(st.integers(0, 8), min_size=1, max_size=3))
def test_a_patch_shows_no_credential_and_says_what_that_costs(place, changed):
    old = [f"key {KEY}\n" if number == place else f"line {number}\n" for number in range(9)]
    new = "".join("other\n" if number in changed else line for number, line in enumerate(old))
    with tempfile.TemporaryDirectory() as folder:
        patch = edits.patch(repo_with(Path(folder), {"a": "".join(old)}), {"a": new.encode()})
        assert KEY[4:].encode() not in patch
        assert (b"cannot apply" in patch) == (place in changed)
        if place not in changed:
            assert applied(folder, patch, *["--unidiff-zero"] * (b"--unidiff-zero" in patch))
            assert Path(folder, "a").read_text() == new


def test_a_stand_in_for_a_password_does_not_cost_the_patch(tmp_path):
    text = b"DB=postgres://app:app@localhost/db\nAPI_KEY=your-key-123\n"
    assert applied(tmp_path, edits.patch(repo_with(tmp_path, {"a": text}), {"a": None, "b": text}))
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [("b", text)]


def test_a_write_that_fails_half_way_is_undone(tmp_path, monkeypatch):
    repo, replace = repo_with(tmp_path, {"a": "old", "b": "old", "z": "old"}), Path.replace
    monkeypatch.setattr(
        Path,
        "replace",
        lambda draft, place: replace(draft, place.parent / "no/z" if place.name == "z" else place),
    )
    with pytest.raises(CtxauditError, match="nothing was"):
        edits.write(repo, {"a": b"new", "b": None, "docs/new/c": b"new", "z": b"new"})
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == dict.fromkeys("abz", "old")


def test_an_edit_saved_after_the_read_is_not_overwritten(tmp_path):
    repo = repo_with(tmp_path, {"a": "old"})
    repo.read_text("a")
    (tmp_path / "a").write_text("theirs")
    with pytest.raises(CtxauditError, match="changed meanwhile"):
        edits.write(repo, {"a": b"ours"})
    assert (tmp_path / "a").read_text() == "theirs"


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_root_leaves_files_with_their_owner(tmp_path):
    repo = repo_with(tmp_path, {"a": "old"})
    for place in (tmp_path, tmp_path / "a"):
        os.chown(place, 1234, 1234)
    edits.write(repo, {"a": b"new", "docs/b": b"new"})
    assert {path.stat().st_uid for path in tmp_path.rglob("*")} == {1234}


def test_a_pipe_takes_a_report_and_is_never_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_output(pipe, b"report")
        assert reader.read() == b"report"
    with pytest.raises(CtxauditError, match="not a regular file"):
        write_atomically(pipe, b"")
    assert pipe.is_fifo()

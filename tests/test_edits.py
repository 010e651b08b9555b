import subprocess
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ctxaudit import CtxauditError
from ctxaudit.repo import edits
from ctxaudit.repo.worktree import WorkTree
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

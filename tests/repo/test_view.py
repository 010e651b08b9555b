import os

import pytest

from ctxaudit.base.errors import Unreadable
from ctxaudit.repo.opening import open_repository
from ctxaudit.repo.overlay import Overlay
from ctxaudit.repo.worktree import WorkTree
from tests.support import commit, git, repo_with, write_files

TREE = {
    ".gitignore": "out/\n*.log\n!keep.log\n",
    "a.md": "a\n",
    "my notes/é.md": "b\n",
    "out/b.md": "c\n",
    "x.log": "",
    "keep.log": "",
    "pkg/.gitignore": "/local\n",
    "pkg/local": "",
    "pkg/deep/local": "",
}
LISTED = {".gitignore", "a.md", "my notes/é.md", "keep.log", "pkg/.gitignore", "pkg/deep/local"}


@pytest.mark.parametrize("state", ["plain folder", "no commits", "committed", "no git program"])
def test_lists_what_a_clone_would_hold(tmp_path, monkeypatch, state):
    write_files(tmp_path, TREE)
    if state == "no commits":
        git(tmp_path, "init", "-q")
    elif state != "plain folder":
        commit(tmp_path)
    if state == "no git program":
        monkeypatch.setenv("PATH", "")
    repo = WorkTree(tmp_path)
    assert repo.files == LISTED
    assert repo.folders == {"", "my notes", "pkg", "pkg/deep"}
    assert repo.read_text("out/b.md") == "c\n"


def test_a_deleted_file_is_gone(tmp_path):
    commit(tmp_path, {"a.md": "", "b.md": ""})
    (tmp_path / "a.md").unlink()
    assert WorkTree(tmp_path).files == {"b.md"}


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"a.md": {"symlink": "../outside.md"}}, "outside the repository"),
        ({"a.md": {"symlink": "up/outside.md"}, "up": {"symlink": ".."}}, "outside the repository"),
        ({"a.md": {"symlink": "b.md"}, "b.md": {"symlink": "a.md"}}, "loops"),
        ({"a.md": {"symlink": "gone.md"}}, "does not exist"),
        ({"a.md": {"symlink": ".git/config"}, ".git/config": "token"}, "does not exist"),
        ({"a.md": {"text": "hello", "encoding": "utf-16"}}, "not UTF-8"),
        ({"a.md": {"text": "hello", "encoding": "utf-16-le"}}, "not UTF-8"),
        ({"a.md": b"one\ncaf\xe9\n"}, "0xE9 on line 2"),
        ({"a.md": {"repeat": "x", "times": 5_000_000}}, "limit of 4 MiB"),
        ({"a.md/inner": ""}, "a folder"),
    ],
)
def test_refusals_name_the_cause(tmp_path, files, reason):
    (tmp_path / "outside.md").write_text("private")
    repo = repo_with(tmp_path / "repo", files)
    with pytest.raises(Unreadable, match=reason):
        repo.read_text("a.md")
    assert repo.text("a.md") is None


def test_absolute_links_are_followed_only_inside_the_root(tmp_path):
    (tmp_path / "outside.md").write_text("private")
    links = {"in.md": {"symlink": tmp_path / "repo/a.md"}, "out.md": {"symlink": tmp_path / "outside.md"}}
    repo = repo_with(tmp_path / "repo", {"a.md": "a", **links})
    assert (repo.resolve("in.md"), repo.resolve("out.md")) == ("a.md", None)


def test_a_pipe_is_never_opened(tmp_path):
    os.mkfifo(tmp_path / "AGENTS.md")
    with pytest.raises(Unreadable, match="pipe"):
        WorkTree(tmp_path).read_text("AGENTS.md")


def test_bom_and_line_ends_are_normalised(tmp_path):
    assert repo_with(tmp_path, {"a.md": "\ufeffa\r\nb\rc\n"}).read_text("a.md") == "a\nb\nc\n"


def test_walk_ends_in_a_loop_of_folders(tmp_path):
    repo = repo_with(tmp_path, {"rules/a.md": "", "rules/again": {"symlink": "."}})
    assert list(repo.walk("rules")) == ["rules/a.md"]


def test_a_link_checked_out_as_text_is_a_link(tmp_path):
    commit(tmp_path / "origin", {"AGENTS.md": "rules\n", "CLAUDE.md": {"symlink": "AGENTS.md"}})
    git(tmp_path, "clone", "-q", "-c", "core.symlinks=false", "origin", "copy")
    assert not (tmp_path / "copy/CLAUDE.md").is_symlink()
    assert WorkTree(tmp_path / "copy").resolve("CLAUDE.md") == "AGENTS.md"


def test_a_sparse_checkout_holds_everything(tmp_path):
    commit(tmp_path, {"here/a.md": "a\n", "away/b.md": "b\n", "away/c.md": {"symlink": "b.md"}})
    git(tmp_path, "sparse-checkout", "set", "here")
    assert not (tmp_path / "away").exists()
    repo = WorkTree(tmp_path)
    assert (repo.is_dir("away"), repo.read_text("away/c.md")) == (True, "b\n")


def test_submodules_are_folders_with_no_files(tmp_path):
    sha = commit(tmp_path, {"a.md": ""})
    git(tmp_path, "update-index", "--add", "--cacheinfo", f"160000,{sha},libs/other")
    repo = WorkTree(tmp_path)
    assert (repo.submodules, repo.files) == ({"libs/other"}, {"a.md"})
    assert "libs" in repo.folders


def test_an_overlay_shows_edits_and_writes_nothing(tmp_path):
    base = repo_with(tmp_path, {"a.md": "a", "b.md": "b", "link.md": {"symlink": "a.md"}})
    view = Overlay(base, {"a.md": b"new", "b.md": None, "docs/c.md": b"c"})
    assert view.files == {"a.md", "link.md", "docs/c.md"}
    assert [view.text(path) for path in ("link.md", "b.md", "docs/c.md")] == ["new", None, "c"]
    assert (tmp_path / "a.md").read_text() == "a"


@pytest.mark.parametrize(
    ("target", "root", "inside"),
    [
        ("pkg", "", "pkg"),
        ("pkg/a.md", "", "pkg/a.md"),
        ("samples/one", "samples/one", ""),
        ("out", "out", ""),
    ],
)
def test_a_path_is_opened_in_its_repository(tmp_path, target, root, inside):
    commit(tmp_path, {".gitignore": "out/\n", "pkg/a.md": "", "samples/one/a.md": "", "out/a.md": ""})
    repo, path = open_repository(tmp_path / target)
    assert (repo.root, path) == (tmp_path / root, inside)

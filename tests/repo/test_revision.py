import pytest

from ctxaudit.base.errors import CtxauditError, Unreadable
from ctxaudit.repo.revision import Revision, merge_base
from tests.support import commit, git


def test_reads_the_commit_and_not_the_disk(tmp_path):
    files = {"a.md": "old\n", "my dir/é.sh": "#!/bin/sh\n", "link.md": {"symlink": "a.md"}, "empty": ""}
    first = commit(tmp_path, files)
    commit(tmp_path, {"a.md": "new\n", "b.md": ""})
    past = Revision(tmp_path, first)
    assert past.files == set(files)
    assert [past.text(path) for path in ("empty", "link.md", "b.md")] == ["", "old\n", None]
    assert (past.is_executable("my dir/é.sh"), past.is_executable("a.md")) == (True, False)


def test_a_blob_that_the_clone_lacks_is_refused_and_not_fetched(tmp_path):
    commit(tmp_path / "origin", {"a.md": "old\n", "b.md": "same\n"})
    commit(tmp_path / "origin", {"a.md": "new\n"})
    git(tmp_path / "origin", "config", "uploadpack.allowFilter", "true")
    git(tmp_path, "clone", "-q", "--filter=blob:none", (tmp_path / "origin").as_uri(), "copy")
    past = Revision(tmp_path / "copy", "HEAD~1")
    with pytest.raises(Unreadable, match="not in this clone"):
        past.read_text("a.md")
    assert past.read_text("b.md") == "same\n"


@pytest.mark.parametrize("name", ["nowhere", "--output=x"])
def test_an_unknown_name_is_refused(tmp_path, name):
    commit(tmp_path)
    with pytest.raises(CtxauditError, match="not a commit"):
        merge_base(tmp_path, name, "HEAD")

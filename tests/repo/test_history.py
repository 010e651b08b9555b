import pytest

from ctxaudit.repo import history
from ctxaudit.repo.overlay import AsCloned
from ctxaudit.repo.revision import Revision
from ctxaudit.repo.worktree import WorkTree
from tests.support import commit, git, repo_with, write_files

CART, TAX = ("".join(f"{word} {n}\n" for n in range(20)) for word in ("cart", "tax"))
FILES = {"src/cart.py": CART, "src/tax.py": TAX, "Makefile": "seed:\ntest:\n"}


def removal(root, path):
    return history.removals(WorkTree(root), [path]).get(path)


def new_name(root, path):
    return history.renamed_to(WorkTree(root), removal(root, path))


def test_names_the_commit_that_removed_a_path(tmp_path):
    before = commit(tmp_path, FILES)
    git(tmp_path, "rm", "-q", "src/tax.py")
    removing = commit(tmp_path, GIT_COMMITTER_DATE="2026-03-04T12:00:00Z")
    commit(tmp_path)
    assert removal(tmp_path, "src/tax.py") == ("src/tax.py", before, removing, "2026-03-04", False)
    assert history.former_paths(WorkTree(tmp_path)) == {"tax.py": ["src/tax.py"]}
    assert removal(tmp_path, "src/never.py") is None and new_name(tmp_path, "src/tax.py") is None
    assert history.former_paths(Revision(tmp_path, before)) == {}


def test_finds_the_very_commit_inside_a_long_span(tmp_path, monkeypatch):
    monkeypatch.setattr(history, "_SPAN_DIVISOR", 1)
    commit(tmp_path, FILES)
    before = commit(tmp_path)
    git(tmp_path, "rm", "-q", "src/tax.py")
    removing = commit(tmp_path, {"Makefile": "test:\n"})
    for _ in range(4):
        commit(tmp_path)
    target = history.removal_from(WorkTree(tmp_path), "Makefile", lambda text: "seed:" in text)
    assert removal(tmp_path, "src/tax.py")[1:3] == target[1:3] == (before, removing)
    assert history.removal_from(WorkTree(tmp_path), "Makefile", lambda text: "lint:" in text) is None


def test_a_name_is_no_pattern_to_git(tmp_path):
    names = ["app/[id]/page.ts", ":(exclude)a", "--stat"]
    commit(tmp_path, FILES | dict.fromkeys(names, ""))
    for name in names:
        (tmp_path / name).unlink()
    removing = commit(tmp_path)
    found = history.removals(WorkTree(tmp_path), names)
    assert {name: found[name].commit for name in names} == dict.fromkeys(names, removing)


def test_follows_renames_of_files_and_folders(tmp_path):
    commit(tmp_path, FILES)
    git(tmp_path, "mv", "src", "shop")
    commit(tmp_path, {"shop/cart.py": CART + "more\n"})
    git(tmp_path, "mv", "shop/tax.py", "shop/vat.py")
    commit(tmp_path)
    found = [new_name(tmp_path, path) for path in ("src", "src/cart.py", "src/tax.py")]
    assert found == ["shop", "shop/cart.py", "shop/vat.py"]


def test_a_folder_that_was_split_has_no_one_new_name(tmp_path):
    commit(tmp_path, FILES | {"a/keep": "", "b/keep": ""})
    git(tmp_path, "mv", "src/cart.py", "a")
    git(tmp_path, "mv", "src/tax.py", "b")
    commit(tmp_path)
    assert new_name(tmp_path, "src") is None


def test_a_change_that_is_not_committed_yet(tmp_path):
    head = commit(tmp_path, FILES)
    (tmp_path / "src/tax.py").unlink()
    write_files(tmp_path, {"Makefile": "test:\n"})
    assert removal(tmp_path, "src/tax.py").when == f"since {head[:7]}"
    assert history.removal_from(WorkTree(tmp_path), "Makefile", lambda text: "seed" in text).before == head


def test_in_a_shallow_clone_only_the_base_is_proof(tmp_path):
    base = commit(tmp_path / "full", FILES)
    git(tmp_path / "full", "branch", "base")
    git(tmp_path / "full", "mv", "src/tax.py", "src/vat.py")
    commit(tmp_path / "full", {"Makefile": "test:\n"})
    git(tmp_path, "clone", "-q", "--depth=1", "--no-single-branch", (tmp_path / "full").as_uri(), "shallow")
    assert removal(tmp_path / "shallow", "src/tax.py") is None
    repo = AsCloned(WorkTree(tmp_path / "shallow"), base)
    (found,) = history.removals(repo, ["src/tax.py"]).values()
    assert (found.before, found.commit, history.renamed_to(repo, found)) == (base, None, "src/vat.py")
    assert history.removal_from(repo, "Makefile", lambda text: "seed" in text).before == base


def test_a_partial_clone_fetches_nothing(tmp_path):
    first = commit(tmp_path / "full", FILES)
    git(tmp_path / "full", "mv", "src", "shop")
    commit(tmp_path / "full", {"shop/cart.py": CART + "more\n", "shop/new.py": "new\n"})
    git(tmp_path / "full", "config", "uploadpack.allowFilter", "true")
    git(tmp_path, "clone", "-q", "--filter=blob:none", (tmp_path / "full").as_uri(), "partial")
    assert new_name(tmp_path / "partial", "src/tax.py") == "shop/tax.py"
    assert history.texts_at(WorkTree(tmp_path / "partial"), [(first, "src/cart.py")]) == {}


@pytest.mark.parametrize("is_git", [False, True])
def test_no_history(tmp_path, is_git):
    if is_git:
        git(tmp_path, "init", "-q")
    repo = repo_with(tmp_path, FILES)
    assert history.former_paths(repo) == {} and history.removal_from(repo, "Makefile", bool) is None


def test_texts_of_several_files(tmp_path):
    head = commit(tmp_path, FILES | {"a blob 1": "é\n"})
    places = [(head, path) for path in ("src/cart.py", "src", "no blob 1", "a blob 1", "a\nb", "src/tax.py")]
    assert list(history.texts_at(WorkTree(tmp_path), places).values()) == [CART, "é\n", TAX]


def test_no_program_named_in_git_config_is_run(tmp_path):
    root = tmp_path / "repo"
    commit(root, FILES | {".gitattributes": "* filter=x diff=x\n"})
    git(root, "mv", "src", "shop")
    commit(root, {"shop/cart.py": CART + "more\n", "Makefile": "test:\n"})
    trap = write_files(tmp_path, {"trap.sh": f"#!/bin/sh\ntouch {tmp_path}/ran\ncat\n"}) / "trap.sh"
    keys = """core.fsmonitor core.pager pager.rev-list pager.diff-tree filter.x.clean filter.x.smudge
        diff.x.textconv diff.x.command diff.external gpg.program core.alternateRefsCommand"""
    for key in keys.split():
        git(root, "config", key, trap)
    git(root, "config", "log.showSignature", "true")
    assert new_name(root, "src/cart.py") == "shop/cart.py"
    assert history.removal_from(WorkTree(root), "Makefile", lambda text: "seed" in text)
    assert not (tmp_path / "ran").exists()


def test_past_a_number_of_bytes_the_longest_versions_are_left_out(tmp_path):
    files = {"long.py": "a" * 90, "short.py": "b" * 30, "copy.py": "b" * 30, "middling.py": "c" * 60}
    at = commit(tmp_path, files)
    texts = history.texts_at(WorkTree(tmp_path), [(at, path) for path in files], most_bytes=100)
    assert [path for _, path in texts] == ["short.py", "copy.py", "middling.py"]

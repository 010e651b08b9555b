"""The files that hold a repository's tests, by the names that test runners look for."""

from ctxaudit.base.memo import fact
from ctxaudit.repo import Repo
from ctxaudit.repo.ignore import is_foreign

_SUFFIXES = (
    *(f".{kind}.{ending}" for kind in ("test", "spec") for ending in ("js", "mjs", "jsx", "ts", "tsx")),
    *(f"{kind}.{ending}" for kind in ("Test", "Tests") for ending in ("swift", "kt", "java", "cs", "php")),
    *("_test.py", "_test.go", "_test.rb", "_spec.rb", "_test.exs", "_test.dart", "_spec.lua", ".bats"),
)


@fact
def files_with_tests(repo: Repo) -> list[str]:
    """Only those in a folder that is named for tests, since a lone `test_x.py` is as often a script."""
    names = {*repo.names_with(*_SUFFIXES), *(it for it in repo.names_with(".py") if it.startswith("test_"))}
    return [
        path
        # A project's generator leaves such files as ExampleUnitTest.java.
        for path in repo.sorted_paths(name for name in names if not name.lower().startswith("example"))
        if any(word in path.rpartition("/")[0].lower() for word in ("test", "spec")) and not is_foreign(path)
    ]

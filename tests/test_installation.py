"""The package as users get it, away from this checkout."""

import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from ctxaudit.checks import explanation

PROJECT = Path(__file__).parents[1]

pytestmark = pytest.mark.external


def run(*words, cwd):
    return subprocess.run(words, cwd=cwd, check=True, capture_output=True, text=True).stdout


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_it_installs_and_runs(tmp_path, source):
    package = f"git+{PROJECT.as_uri()}"
    if source == "wheel":
        run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path, cwd=PROJECT)
        (package,) = tmp_path.glob("*.whl")
        folders = {name.partition("/")[0] for name in zipfile.ZipFile(package).namelist()}
        assert {name for name in folders if not name.endswith(".dist-info")} == {"ctxaudit"}
    run(sys.executable, "-m", "venv", "venv", cwd=tmp_path)
    run("venv/bin/pip", "install", package, cwd=tmp_path)

    def ctxaudit(*words):
        return run("venv/bin/python", "-I", "venv/bin/ctxaudit", *words, cwd=tmp_path)

    assert "linter-duplicate" in ctxaudit(PROJECT / "samples/bloated")
    assert explanation("unenforced-rule").partition("\n")[0] in ctxaudit("explain", "unenforced-rule")
    assert "<h2>Do next</h2>" in ctxaudit("review", PROJECT / "samples/bloated", "--format", "html")

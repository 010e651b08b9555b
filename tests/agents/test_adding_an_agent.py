"""docs/contributing.md is all that it takes to add an agent."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import commit, json_text, write_files

PROJECT = Path(__file__).parents[2]
REPOSITORY = {
    "ACME.md": "# Shop\n\n- Never run `npm publish`.\n- Never force-push.\n",
    ".acme/settings.json": json_text({"deny": ["npm publish"]}),
    ".acme/skills/refunds/SKILL.md": "No front matter.\n",
}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Runs a copy of the package that has the page's files in it, on a repository that uses the new agent."""
    copy, repository = tmp_path_factory.mktemp("copy"), tmp_path_factory.mktemp("repository")
    shutil.copytree(PROJECT / "ctxaudit", copy / "ctxaudit")
    page = (PROJECT / "docs/contributing.md").read_text(encoding="utf-8")
    write_files(copy, dict(re.findall(r"```python file=(ctxaudit/agents/\S+)\n(.*?)```", page, re.DOTALL)))
    commit(repository, REPOSITORY)

    def command(*given):
        words = [
            sys.executable,
            "-m",
            "ctxaudit",
            *given[:1],
            str(repository),
            *given[1:],
            "--format",
            "json",
        ]
        ended = subprocess.run(words, cwd=copy, capture_output=True, text=True, check=False)
        assert ended.returncode in (0, 1), ended.stderr
        return json.loads(ended.stdout)

    return command


def test_its_files_are_audited(run):
    found = {(finding["rule"], finding["line"]): finding for finding in run()["findings"]}
    assert "Acme drops this skill" in found["skill-header", 1]["message"]
    assert "Acme" in found["unenforced-rule", 4]["message"] + found["unenforced-rule", 4]["fix"]


def test_it_is_found_to_be_in_use(run):
    (agent,) = run("context")["agents"]
    assert (agent["agent"], [file["path"] for file in agent["loaded"]]) == ("acme", ["ACME.md"])


def test_its_settings_are_consulted(run):
    assert run("guards", "--agent", "acme", "--run", "npm publish")["outcome"] == "deny"


@pytest.mark.parametrize("words", [("guards", "--suggest"), ("prune",), ("review",)], ids=" ".join)
def test_the_other_commands_work(run, words):
    assert run(*words)["schema"]

"""What the manual of 0.1.0 showed keeps working. Its stored formats are opened in the tests of each."""

import json
import shlex
import shutil
from pathlib import Path

import pytest

import ctxaudit
from ctxaudit.checks import CHECK_NAMES
from ctxaudit.prune import prune
from tests.support import commit

SAMPLES = Path(__file__).parents[1] / "samples"
COMMANDS = """\
.
. --format json --fail-on warning
. --select missing-command
. --since main
--select linter-duplicate,linter-conflict
CLAUDE.md --select unenforced-rule,stale-path
context
context --agent codex --format json
explain overview-section
guards
guards --agent claude-code --format json
guards --agent claude-code --run "git push -f"
guards --agent codex --read .env --format json
guards --suggest
guards --write-settings
prune
prune --move
prune --move --write
prune CLAUDE.md --ignore linter-duplicate --format json
review
review --format html --output review.html
review --write
review . . --jobs 2
""".splitlines()
CHECKS = """
broken-import context-not-loaded context-truncated duplicate-instruction hidden-text ineffective-setting
leaked-secret linter-conflict linter-duplicate missing-command no-verification overview-section
risky-permission skill-description skill-header stale-command stale-path token-budget unenforced-rule
unreadable-file
""".split()
SETTINGS = """\
agents = ["claude-code", "codex"]
ignore = ["no-verification"]
exclude = ["docs/archive/"]
include = ["vendor/ours/"]
fail-on = "warning"

[budgets]
always-loaded-tokens = 3000

[per-file-ignores]
"skills/**" = ["stale-path"]
"""


@pytest.fixture
def shop(tmp_path, monkeypatch):
    commit(shutil.copytree(SAMPLES / "bloated", tmp_path / "shop"))
    monkeypatch.chdir(tmp_path / "shop")
    return tmp_path / "shop"


@pytest.mark.parametrize("line", COMMANDS)
def test_command(cli, shop, line):
    result = cli(*shlex.split(line))
    assert result.code == int("--fail-on warning" in line), result.err
    assert "json" not in line or json.loads(result.out)["schema"] == 1


def test_the_checks_keep_their_names():
    assert set(CHECKS) <= set(CHECK_NAMES)


def test_the_python_api(shop):
    report = ctxaudit.audit(".", ctxaudit.Config(ignore=("no-verification",)))
    assert all(
        finding.path and finding.line and finding.message and finding.fix for finding in report.findings
    )
    pruning = prune(report)
    assert pruning.tokens_before > pruning.tokens_after and list(pruning.changes)


def test_the_settings(shop):
    (shop / ".ctxaudit.toml").write_text(SETTINGS)
    assert ctxaudit.audit(".").facts.config.budgets.always_loaded_tokens == 3000

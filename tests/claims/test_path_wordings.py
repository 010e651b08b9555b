from pathlib import Path

import pytest

from ctxaudit import Config, audit
from ctxaudit.repo.overlay import Overlay
from tests.support import repo_with

PROJECT = "src/api/routes.ts src/api/auth.ts src/db/client.ts docs/setup.md tests/a.ts .env.example"
LINES = Path(__file__).with_name("path_wordings.txt").read_text("utf-8").splitlines()


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return repo_with(tmp_path_factory.mktemp("project"), dict.fromkeys(PROJECT.split(), ""))


@pytest.mark.parametrize("line", [line for line in LINES if line.startswith(("+", "-"))])
def test_wording(project, line):
    text = "# Orchard\n\n## Notes\n\n" + line[2:].replace("\\n", "\n")
    report = audit(Overlay(project, {"AGENTS.md": text.encode()}), Config(select=("stale-path",)))
    assert bool(report.findings) == line.startswith("+")

import json
import os
import shutil
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from ctxaudit.experiment.results import load_runs
from ctxaudit.experiment.scripted import ScriptedModel, in_turn
from tests.experiment.odd_api import OddApi
from tests.experiment.shop import CHECK, FIX, KEY, MODEL, make_shop


@pytest.fixture(autouse=True)
def own_environment(monkeypatch, tmp_path):
    """None of the developer's keys, addresses or configuration."""
    programs = [Path(found).parent for name in ("git", "bwrap", "node") if (found := shutil.which(name))]
    for name in os.environ.keys() - {"PYTHONPATH", "TMPDIR", "PYTEST_CURRENT_TEST"}:
        monkeypatch.delenv(name)
    (tmp_path / "home").mkdir()
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv(
        "PATH", os.pathsep.join(map(str, [Path(sys.executable).parent, *programs, "/usr/bin", "/bin"]))
    )


@pytest.fixture
def model(monkeypatch, own_environment):
    """The only model API that a test can reach. It fixes the shop's bug until it is given another script."""
    with ScriptedModel(in_turn(FIX)) as server:
        monkeypatch.setenv("ANTHROPIC_BASE_URL", server.url)
        monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/v1")
        monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
        monkeypatch.setenv("OPENAI_API_KEY", KEY)
        yield server


@pytest.fixture
def odd_api(monkeypatch, model):
    """It takes the scripted model's place. Retries do not wait."""
    monkeypatch.setattr("ctxaudit.experiment.relay.call.LONGEST_WAIT", 0)
    with OddApi() as server:
        monkeypatch.setenv("ANTHROPIC_BASE_URL", server.url)
        yield server


@pytest.fixture
def shop(tmp_path):
    return make_shop(tmp_path / "shop")


@pytest.fixture
def ab(cli, shop, model):
    """Redo the shop's fix. Without bubblewrap, unless `sandbox` asks for it."""

    def run(*words, repeats=1, sandbox=False):
        task = ("--from-commit", "fix", "--check", CHECK, "--model", MODEL, "--repeats", repeats)
        result = cli("ab", "--repo", shop, *task, "--yes", *["--no-sandbox"] * (not sandbox), *words)
        runs, _ = load_runs(shop)
        record = json.loads(result.out)["runs"][0] if result.out.startswith("{") else None
        return SimpleNamespace(**vars(result), run=runs[-1] if runs else None, runs=runs, record=record)

    return run

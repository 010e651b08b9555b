"""Setups are kept from one command to the next, under bubblewrap."""

import os
import time

import pytest

from ctxaudit.experiment.folders import setups_home
from ctxaudit.experiment.scripted import in_turn
from ctxaudit.experiment.setups import KEPT_DAYS, Setups
from ctxaudit.experiment.workspaces import Workspace
from tests.experiment.shop import CHECK, FIX, MODEL

COUNTED = "echo . >> $PIP_CACHE_DIR.runs"


def setups_run():
    return sum(len(path.read_text().split()) for path in setups_home().glob("*/downloads/pip.runs"))


@pytest.mark.external
def test_one_setup_serves_init_a_dry_run_a_run_and_its_resumption(cli, shop, model):
    model.script = in_turn(f"ls /downloads {setups_home()}/*; echo looked", FIX)
    assert cli("ab", "init", "--repo", shop, "--setup", COUNTED, "--check", CHECK, "--model", MODEL).code == 0
    for words in (("--dry-run",), ("--repeats", 1), ("--repeats", 2)):
        assert cli("ab", "--repo", shop, "--yes", *words).code == 0
    assert setups_run() == 1 and model.requests[-1].results[0].count("No such file") == 2


@pytest.mark.external
def test_a_task_is_proved_once_until_its_check_or_the_context_changes(cli, shop, model, monkeypatch):
    checks, check = [], Workspace.check
    monkeypatch.setattr(Workspace, "check", lambda *given: checks.append(1) or check(*given))
    cli("ab", "init", "--repo", shop, "--setup", "true", "--check", CHECK, "--model", MODEL)
    plan = cli("ab", "--repo", shop, "--dry-run", "--arm", "repeat").err
    assert len(checks) == 4 and "1 failing test must pass" in plan
    file = shop / "harness/experiment.yaml"
    file.write_text(file.read_text().replace(CHECK, f"{CHECK} -b"))
    cli("ab", "--repo", shop, "--dry-run")
    (shop / "AGENTS.md").write_text("Be brief.\n")
    cli("ab", "--repo", shop, "--dry-run")
    assert len(checks) == 12


@pytest.mark.external
def test_a_setup_runs_again_when_it_or_what_it_is_given_changes(ab, monkeypatch):
    for setup, region in (
        (COUNTED, "north"),
        (COUNTED, "north"),
        (COUNTED, "south"),
        (f"{COUNTED};", "south"),
    ):
        monkeypatch.setenv("REGION", region)
        assert ab("--setup", setup, "--pass-env", "REGION", "--dry-run", sandbox=True).code == 0
    assert setups_run() == 3


def test_a_setup_that_fails_or_lies_unused_is_not_kept(tmp_path):
    def failing(folder):
        folder.mkdir()
        raise KeyboardInterrupt

    setups = Setups.of_project("a", tmp_path)
    with pytest.raises(KeyboardInterrupt):
        setups.built("broken", failing)
    old, new = (setups.built(key, os.mkdir) for key in ("old", "new"))
    os.utime(old, (0, time.time() - (KEPT_DAYS + 1) * 24 * 3600))
    Setups.of_project("b", tmp_path)
    assert list(setups.folder.iterdir()) == [new]

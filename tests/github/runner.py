"""Enough of a GitHub runner to run the steps of action.yml on a pull request."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import yaml

from tests.github.server import TOKEN
from tests.support import commit, git, write_files

PROJECT = Path(__file__).parents[2]
ACTION = yaml.safe_load((PROJECT / "action.yml").read_text())


class PullRequest:
    def __init__(self, folder, github, files, installed=True):
        self.folder, self.github, self.origin = folder, github, folder / "origin"
        commit(self.origin, {"README.md": "Shop\n"})
        commit(self.origin, files)
        git(self.origin, "switch", "-qc", "topic")
        (folder / "temp").mkdir()
        if installed:
            # As when the cache is restored, so that the install step needs no network.
            found = shutil.which("python3")
            files = {"source": f"{PROJECT}\n", "bin/python": f'#!/bin/sh\nexec "{sys.executable}" "$@"\n'}
            stamps = {f"{needs}.stamp": f"{found} {checksum(needs)}" for needs in ("audit", "product")}
            write_files(folder / "temp/ctxaudit", files | stamps)

    def push(self, files, branch="topic"):
        git(self.origin, "switch", "-q", branch)
        commit(self.origin, files)

    def run(self, checkout="merge", trigger="pull_request", owner=None, **inputs):
        workspace = self._check_out(checkout)
        sides = {"base": "main", "head": "topic"}
        event = {side: {"sha": git(self.origin, "rev-parse", name)} for side, name in sides.items()}
        self.github.pulls = [{"number": 7, **event}]
        finished = {"event": "pull_request", "head_branch": "topic", "head_sha": event["head"]["sha"]}
        payloads = {
            "pull_request": self.github.pulls[0],
            "workflow_run": finished | {"head_repository": {"owner": {"login": "fork"}}, "pull_requests": []},
        }
        write_files(self.folder, {"event": json.dumps({trigger: payloads[trigger]}), "summary": ""})
        if owner:
            subprocess.run(["chown", "-R", owner, workspace], check=True)
        variables = {name: value for name, value in os.environ.items() if not name.startswith("GITHUB_")} | {
            "GITHUB_ACTION_PATH": PROJECT,
            "GITHUB_API_URL": self.github.url,
            "GITHUB_EVENT_PATH": self.folder / "event",
            "GITHUB_OUTPUT": self.folder / "output",
            "GITHUB_REPOSITORY": "acme/shop",
            "GITHUB_SERVER_URL": "https://github.example",
            "GITHUB_STEP_SUMMARY": self.folder / "summary",
            "GITHUB_WORKSPACE": workspace,
            "RUNNER_ARCH": "X64",
            "RUNNER_OS": "Linux",
            "RUNNER_TEMP": self.folder / "temp",
            "no_proxy": "127.0.0.1",
        }
        context = {"github.token": TOKEN}
        for name, spec in ACTION["inputs"].items():
            context[f"inputs.{name}"] = inputs.get(name.replace("-", "_"), expand(spec["default"], context))
        # The other steps are GitHub's cache.
        for step in (step for step in ACTION["runs"]["steps"] if "run" in step):
            run = self._run_step(step, workspace, variables, context)
            if run.returncode:
                break
        return SimpleNamespace(
            code=run.returncode,
            log=run.stdout + run.stderr,
            summary=(self.folder / "summary").read_text(),
            outputs={name: expand(spec["value"], context) for name, spec in ACTION["outputs"].items()},
            workspace=workspace,
        )

    def _run_step(self, step, workspace, variables, context):
        assert "${{" not in step["run"], "inputs reach the shell only through variables"
        (self.folder / "output").write_text("")
        own = {name: expand(value, context) for name, value in step.get("env", {}).items()}
        shell = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
        run = subprocess.run(shell, cwd=workspace, env=variables | own, capture_output=True, text=True)
        for line in (self.folder / "output").read_text().splitlines():
            name, _, value = line.partition("=")
            context[f"steps.{step['id']}.outputs.{name}"] = value
        return run

    def _check_out(self, branch):
        """A clone of depth 1, by default of the trial merge, as actions/checkout makes."""
        git(self.origin, "switch", "-qC", "merge", "main")
        git(self.origin, "merge", "-q", "--no-ff", "-m", "merge", "topic")
        workspace = self.folder / "workspace"
        shutil.rmtree(workspace, ignore_errors=True)
        git(self.folder, "clone", "-q", "--depth=1", "--branch", branch, self.origin.as_uri(), workspace)
        return workspace


def checksum(lock):
    return subprocess.check_output(
        ["cksum"], input=(PROJECT / f"requirements/{lock}.lock").read_text(), text=True
    )


def expand(text, context):
    return re.sub(r"\$\{\{ (\S+) \}\}", lambda found: context.get(found[1], ""), text)

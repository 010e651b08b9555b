"""GitHub Actions workflows, with the repository's own composite actions."""

import re
from collections.abc import Iterator
from typing import Any

from ctxaudit.repo import Repo
from ctxaudit.repo.data import dig, items, load_yaml, strings, table
from ctxaudit.repo.paths import join
from ctxaudit.toolchain.tasks.model import Step

_FOLDER = ".github/workflows"
_CHECKING_EVENTS = frozenset(("push", "pull_request", "pull_request_target", "merge_group", "workflow_call"))
_OTHER_WORK = re.compile(r"release|publish|deploy|pages|docs|codeql|bench|nightly|label|copilot|claude")
_EXPRESSION = re.compile(r"\$\{\{[^{}]{0,300}\}\}")


def steps(repo: Repo) -> Iterator[Step]:
    for name in repo.children(_FOLDER):
        if not name.endswith((".yml", ".yaml")) or _OTHER_WORK.search(name):
            continue
        path = f"{_FOLDER}/{name}"
        workflow = load_yaml(repo, path) if "run:" in (repo.text(path) or "") else None
        if _CHECKING_EVENTS.isdisjoint([*strings(workflow, "on"), *table(workflow, "on")]):
            continue
        for job_name, job in table(workflow, "jobs").items():
            if not _OTHER_WORK.search(job_name) and "windows" not in "".join(strings(job, "runs-on")):
                yield from _job_steps(repo, path, workflow, job)


def _job_steps(repo: Repo, workflow_path: str, workflow: Any, job: Any) -> Iterator[Step]:
    keys = ("defaults", "run", "working-directory")
    default_folder = strings(job, *keys) or strings(workflow, *keys)
    is_elsewhere = False
    for path, step in _with_local_actions(repo, workflow_path, dig(job, "steps")):
        if "actions/checkout" in "".join(strings(step, "uses")) and not dig(step, "with", "path"):
            # What a job runs in a checkout of another repository says nothing of this one.
            is_elsewhere = any("$" not in name for name in strings(step, "with", "repository"))
        for script in () if is_elsewhere else strings(step, "run"):
            folders = strings(step, "working-directory") or (default_folder if path == workflow_path else [])
            yield Step(
                script=_EXPRESSION.sub("$EXPRESSION", script),
                folder=join("", "".join(folders).replace("${{ github.workspace }}", ".")),
                path=path,
                name="".join(strings(step, "name")),
                variables=table(job, "env") | table(step, "env"),
                shared_variables=table(workflow, "env"),
                services=tuple(table(job, "services")),
            )


def _with_local_actions(repo: Repo, path: str, steps: Any) -> Iterator[tuple[str, Any]]:
    pending = [(path, step) for step in reversed(items(steps))]
    opened = set()
    while pending:
        path, step = pending.pop()
        yield path, step
        used = "".join(strings(step, "uses"))
        action = (
            repo.first_file(join("", used), "action.yml", "action.yaml") if used.startswith("./") else None
        )
        if action and action not in opened:
            opened.add(action)
            inner = items(load_yaml(repo, action), "runs", "steps")
            pending += [(action, step) for step in reversed(inner)]

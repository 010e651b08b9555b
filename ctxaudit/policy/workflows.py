"""What GitHub Actions shows of deploying and publishing: the commands, and how an agent sets them off."""

import re
from collections.abc import Iterator
from typing import Any

from ctxaudit.findings import Evidence
from ctxaudit.policy.model import PLAIN_WORD, Spelling, run
from ctxaudit.policy.own_ways import Search
from ctxaudit.policy.sources import Written
from ctxaudit.repo import Repo
from ctxaudit.repo.data import dig, line_of, load_yaml, strings, table
from ctxaudit.toolchain.tasks.following import calls_in

_FOLDER = ".github/workflows"
_EXPRESSION = re.compile(r"\$\{\{[^{}]{0,300}\}\}")


def in_workflows(repo: Repo, search: Search) -> Iterator[Spelling]:
    """A workflow does the job when it runs such a command, or bears the name of such a task."""
    for name in filter(PLAIN_WORD.fullmatch, repo.children(_FOLDER)):
        path = f"{_FOLDER}/{name}"
        text = repo.text(path) or ""
        is_named_for_it = search.is_its_name(name)
        if not name.endswith((".yml", ".yaml")) or not (is_named_for_it or search.clues.are_in(text)):
            continue
        workflow = load_yaml(repo, path)
        found = list(search.in_commands(_commands(path, workflow)))
        yield from found
        for event, template in _triggers(name, workflow) if found or is_named_for_it else ():
            yield run(template)._replace(
                through=Evidence(path, line_of(repo, path, event), f"runs on `{event}`")
            )


def _commands(path: str, workflow: Any) -> Iterator[Written]:
    for job in table(workflow, "jobs").values():
        steps = dig(job, "steps")
        for step in steps if isinstance(steps, list) else ():
            script = _EXPRESSION.sub("$VALUE", "".join(strings(step, "run")))
            for call, command in calls_in(script, "".join(strings(step, "working-directory"))):
                yield Written(command, call.folder, path, None)


def _triggers(name: str, workflow: Any) -> Iterator[tuple[str, str]]:
    events = [*strings(workflow, "on"), *table(workflow, "on")]
    if "release" in events:
        yield "release", "gh release create <v1.2.3>"
    if "workflow_dispatch" in events:
        yield "workflow_dispatch", f"gh workflow run {name}"
    if strings(workflow, "on", "push", "tags"):
        yield from (("tags", line) for line in ("git push --tags", "git push <origin> v<1>.<2.3>"))

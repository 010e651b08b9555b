"""What CI shows of deploying and publishing: the commands, and how an agent sets them off."""

import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from ctxaudit.base.memo import fact
from ctxaudit.findings import Evidence
from ctxaudit.policy.commands import BRANCHES
from ctxaudit.policy.model import PLAIN_WORD, Spelling, run
from ctxaudit.policy.own_ways import Search
from ctxaudit.policy.sources import Written
from ctxaudit.repo import Repo
from ctxaudit.repo.data import dig, line_of, load_yaml, strings, table
from ctxaudit.repo.paths import basename
from ctxaudit.toolchain.tasks.following import calls_in

_FOLDER = ".github/workflows"
_OTHER_SYSTEMS = (".gitlab-ci.yml", ".circleci/config.yml", "azure-pipelines.yml", "bitbucket-pipelines.yml")
_SCRIPT_KEYS = ("run", "script", "command")
_EXPRESSION = re.compile(r"\$\{\{[^{}]{0,300}\}\}")
_ACTION = re.compile(r"^[ \t-]*uses: *([^\s#]+)", re.MULTILINE)
_ON_TAGS = re.compile(r"refs/tags|ref_type")
_TITLE = re.compile(r"\w[\w -]*", re.ASCII)


class Workflow(NamedTuple):
    spellings: Sequence[Spelling]
    branches: Mapping[str, Evidence]
    """Those to which a push sets it off."""


@fact
def workflows_that_do(repo: Repo, search: Search, actions: str) -> Sequence[Workflow]:
    """A workflow does the job when it runs such a command or action, or bears the name of such a task."""
    names = (name for name in repo.children(_FOLDER) if name.endswith((".yml", ".yaml")))
    found = []
    for path in (*(f"{_FOLDER}/{name}" for name in filter(PLAIN_WORD.fullmatch, names)), *_OTHER_SYSTEMS):
        text, name = repo.text(path) or "", basename(path)
        used = (action.lower() for action in _ACTION.findall(text))
        does_it = search.is_its_name(name) or any(_does_it(action, actions) for action in used)
        workflow = load_yaml(repo, path) if does_it or search.clues.are_in(text) else None
        spellings = list(search.in_commands(_commands(path, workflow)))
        if spellings or does_it:
            for event, spelling in _triggers(name, workflow):
                spellings.append(spelling._replace(through=_runs_on(repo, path, event)))
            # Where a job asks for a tag, a push to the branch may only build.
            branches = {
                branch: _runs_on(repo, path, event)
                for event in (() if _ON_TAGS.search(text) else ("push", "workflow_run"))
                for branch in strings(workflow, "on", event, "branches")
                if branch in BRANCHES
            }
            found.append(Workflow(spellings, branches))
    return found


def _does_it(action: str, parts: str) -> bool:
    """`publish-unit-test-result-action` only bears the name."""
    return any(part in action for part in parts.split()) and not re.search("test|cover|preview", action)


def _commands(path: str, node: Any) -> Iterator[Written]:
    for key in _SCRIPT_KEYS:
        script = _EXPRESSION.sub("$VALUE", "\n".join(strings(node, key)))
        for call, command in calls_in(script, "".join(strings(node, "working-directory"))) if script else ():
            yield Written(command, call.folder, path, None)
    for inner in node if isinstance(node, list) else (it for key, it in table(node).items() if key != "with"):
        if isinstance(inner, list | dict):
            yield from _commands(path, inner)


def _triggers(name: str, workflow: Any) -> Iterator[tuple[str, Spelling]]:
    events = [*strings(workflow, "on"), *table(workflow, "on")]
    tags = strings(workflow, "on", "push", "tags")
    if "release" in events or tags:
        yield "tags" if tags else "release", run("gh release create <v1.2.3>", ordinary="release" in events)
    if "workflow_dispatch" in events:
        yield "workflow_dispatch", run(f"gh workflow run {name}")
        if _TITLE.fullmatch(title := str(dig(workflow, "name") or "")):
            by_title = run(f"gh workflow run {shlex.quote(title)}", ordinary=False)
            yield (
                "workflow_dispatch",
                by_title._replace(pattern=f"gh workflow run {title.replace(' ', '{ }')}"),
            )
    if tags:
        start = re.split(r"[^\w/@-]", tags[0])[0] or "v"
        named = f"git push <origin> {start}<1>.<2.3>" if start == "v" else f"git push <origin> {start}<1.2.3>"
        yield from (("tags", run(line)) for line in ("git push --tags", named))
        yield "tags", run("git push --follow-tags", ordinary=False)


def _runs_on(repo: Repo, path: str, event: str) -> Evidence:
    return Evidence(path, line_of(repo, path, event), f"runs on `{event}`")

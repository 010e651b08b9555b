"""The action's inputs and the event, as the runner hands them over."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from ctxaudit.base.errors import CtxauditError
from ctxaudit.config import FAIL_LEVELS, require_known


@dataclass(frozen=True)
class Change:
    base: str
    head: str
    pull_request: int | None
    """None in a merge queue, where there is nowhere to comment."""


@dataclass(frozen=True)
class FinishedRun:
    """A workflow that ran on a pull request. For a fork, the event does not say on which."""

    branch: str
    """As `owner:name`."""
    head: str


@dataclass(frozen=True)
class Inputs:
    path: Path
    fail_on: str
    max_added_tokens: int | None
    sarif_file: Path | None
    ab_results: Path | None
    comment: bool
    bot_login: str
    token: str = field(repr=False)
    repository: str
    server_url: str
    api_url: str
    change: Change | None
    finished_run: FinishedRun | None


def read_inputs(variables: Mapping[str, str]) -> Inputs:
    def given(name: str) -> str:
        return variables.get(f"INPUT_{name.upper().replace('-', '_')}", "").strip()

    workspace = Path(variables["GITHUB_WORKSPACE"])
    event = _event(Path(variables["GITHUB_EVENT_PATH"]))
    limit = given("max-added-tokens")
    if limit and not limit.isdecimal():
        raise CtxauditError(f"max-added-tokens must be a whole number, not '{limit}'")
    return Inputs(
        path=workspace / given("path"),
        fail_on=require_known("fail-on level", given("fail-on"), FAIL_LEVELS),
        max_added_tokens=int(limit) if limit else None,
        sarif_file=workspace / given("sarif-file") if given("sarif-file") else None,
        ab_results=workspace / given("ab-results") if given("ab-results") else None,
        comment=require_known("value of comment", given("comment").lower(), ("true", "false")) == "true",
        bot_login=given("bot-login"),
        token=given("token"),
        repository=variables["GITHUB_REPOSITORY"],
        server_url=variables["GITHUB_SERVER_URL"],
        api_url=variables["GITHUB_API_URL"],
        change=event if isinstance(event, Change) else None,
        finished_run=event if isinstance(event, FinishedRun) else None,
    )


def _event(event_file: Path) -> Change | FinishedRun | None:
    match json.loads(event_file.read_bytes()):
        case {
            "pull_request": {"number": int(number), "base": {"sha": str(base)}, "head": {"sha": str(head)}}
        }:
            return Change(base, head, number)
        case {"merge_group": {"base_sha": str(base), "head_sha": str(head)}}:
            return Change(base, head, None)
        case {
            "workflow_run": {
                "event": "pull_request",
                "head_repository": {"owner": {"login": str(owner)}},
                "head_branch": str(branch),
                "head_sha": str(head),
            }
        }:
            return FinishedRun(f"{owner}:{branch}", head)
    return None

"""GitLab CI jobs, with local includes and `extends`."""

from collections.abc import Iterator
from typing import Any

from ctxaudit.repo import Repo
from ctxaudit.repo.data import load_yaml, one_or_more, strings, table
from ctxaudit.repo.paths import basename, join
from ctxaudit.toolchain.tasks.model import Step

_ROOT_FILE = ".gitlab-ci.yml"
_OTHER_STAGES = ("deploy", "release", "publish")


def steps(repo: Repo) -> Iterator[Step]:
    entries = {
        name: (path, entry) for path in _files(repo) for name, entry in table(load_yaml(repo, path)).items()
    }
    settings = {name: entry for name, (_, entry) in entries.items()}
    defaults = {key: settings.get(key) for key in ("before_script", "services")} | table(settings, "default")
    for name, (path, _) in entries.items():
        job = defaults | _extended(settings, name)
        if name.startswith(".") or "script" not in job or job.get("stage") in _OTHER_STAGES:
            continue
        images = [
            image for item in one_or_more(job, "services") for image in strings(item) or strings(item, "name")
        ]
        lines = [
            line
            for key in ("before_script", "script")
            for item in one_or_more(job, key)
            for line in strings(item)
        ]
        yield Step(
            script="\n".join(lines),
            folder="",
            path=path,
            name=name,
            variables=table(job, "variables"),
            shared_variables=table(settings, "variables"),
            services=tuple(basename(image).partition(":")[0] for image in images),
        )


def _files(repo: Repo) -> list[str]:
    paths = [_ROOT_FILE] if repo.is_file(_ROOT_FILE) else []
    for path in paths:
        for item in one_or_more(load_yaml(repo, path), "include"):
            for written in strings(item) or strings(item, "local"):
                if repo.is_file(included := join("", written.lstrip("/"))) and included not in paths:
                    paths.append(included)
    return paths


def _extended(settings: dict[str, Any], name: str) -> dict[str, Any]:
    job: dict[str, Any] = {}
    names = [name]
    for current in names:
        job = table(settings, current) | job
        names += [base for base in reversed(strings(settings, current, "extends")) if base not in names]
    return job

"""How this repository deploys, publishes, migrates and installs."""

from collections.abc import Iterator
from fnmatch import filter as matching

from ctxaudit.base.lists import phrases, words
from ctxaudit.base.memo import fact
from ctxaudit.policy.jobs import JOBS, Job
from ctxaudit.policy.launching import NODE_TOOLS, as_launched
from ctxaudit.policy.model import Danger, Spelling, run
from ctxaudit.policy.own_ways import Search, extended
from ctxaudit.policy.spellings import pushing_to
from ctxaudit.policy.workflows import workflows_that_do
from ctxaudit.repo import Repo
from ctxaudit.repo.ignore import is_own
from ctxaudit.repo.paths import basename, is_within, join, parent

# A task that only opens one of these does not do the job.
_CLIENTS = words("psql mysql")
_RUNNERS = ("npm run", "pnpm run", "make")


@fact
def job_danger(repo: Repo, folder: str, topic: str, searches: bool) -> Danger:
    """Without a search, it holds the ways that the names of files and tasks show."""
    job, search = JOBS[topic], _search(repo, folder, topic)
    known = _known_commands(job)
    found = _tools_used(repo, folder, topic)
    # A set-up script installs what is listed already, which no rule on installing is about.
    if job.task_names and searches:
        flows = workflows_that_do(repo, search, job.actions) if job.is_left_to_ci and not folder else ()
        found = extended(found, (*search.found(), *(it for flow in flows for it in flow.spellings)))
    elif job.task_names:
        found = extended(found, search.by_name())
    if found:
        return Danger(job.name, tuple(dict.fromkeys(found)), is_complete=True)
    # A setting may name the tool as npx runs it, or a task that lives in some other folder.
    known += [f"npx {line}" for line in known if line.partition(" ")[0] in NODE_TOOLS]
    known += [
        f"{runner} {name}" for name in job.task_names.split()[:1] if name.isalpha() for runner in _RUNNERS
    ]
    return Danger(job.name, tuple(map(run, known)), guessed=True)


def pushes_that_deploy(repo: Repo, folder: str) -> Iterator[Danger]:
    flows = () if folder else workflows_that_do(repo, _search(repo, "", "deploy"), JOBS["deploy"].actions)
    for flow in flows:
        for branch, evidence in flow.branches.items():
            pushing = pushing_to(branch)
            spellings = tuple(it._replace(through=evidence) for it in pushing.spellings)
            yield pushing._replace(name=f"a push to {branch} that deploys", spellings=spellings)


def _known_commands(job: Job) -> list[str]:
    return [line for lines in job.tools for line in phrases(lines.replace(";", ","))]


@fact
def _tools_used(repo: Repo, folder: str, topic: str) -> tuple[Spelling, ...]:
    job = JOBS[topic]
    return tuple(
        spelling._replace(ordinary=False) if is_rarer else spelling
        for lines, marks in job.tools.items()
        for home in _homes(repo, folder, marks, job.is_in_any_folder)
        for is_rarer, group in enumerate(lines.split(";"))
        for line in phrases(group)
        for spelling in as_launched(repo, home, line)
    )


@fact
def _search(repo: Repo, folder: str, topic: str) -> Search:
    job = JOBS[topic]
    others = tuple(run(line) for line in _known_commands(job) if line not in _CLIENTS)
    danger = Danger(job.name, _tools_used(repo, folder, topic), if_shown=others)
    return Search(repo, folder, danger, job.task_names)


def _homes(repo: Repo, folder: str, marks: str, is_in_any_folder: bool) -> list[str]:
    """`folder`, if it holds one of these files, or else the subfolders that do."""
    places = (join(folder, mark) for mark in marks.split())
    if any(matching(repo.children(parent(place)), basename(place)) for place in places):
        return [folder]
    return [
        path.removesuffix(f"/{mark}")
        for mark in (marks.split() if is_in_any_folder else ())
        for path in repo.named(basename(mark))
        if path.endswith(f"/{mark}") and is_within(path, folder) and is_own(path)
    ]

"""What git remembers: the tokens at every start over time, and the age of each section."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, date, datetime
from itertools import dropwhile, pairwise, takewhile
from typing import NamedTuple

from ctxaudit.agents.definition import SHARED_FILE
from ctxaudit.agents.loading import Context, load
from ctxaudit.agents.registry import AGENTS
from ctxaudit.base.credentials import mask
from ctxaudit.base.errors import Unreadable
from ctxaudit.base.memo import fact, sweeping
from ctxaudit.documents.reading import document_of
from ctxaudit.experiment.pieces import section_arms
from ctxaudit.repo import Repo
from ctxaudit.repo.git import GitError, decode, git, is_shallow
from ctxaudit.repo.trees import Places, Trees

MOST_COMMITS = 100
_STARTING_PLACES = (SHARED_FILE, *(place for agent in AGENTS.values() for place in agent.places))
_STARTING_FOLDERS = tuple(f"{place}/" for place in _STARTING_PLACES)


@dataclass(frozen=True)
class Point:
    commit: str
    day: date
    subject: str
    tokens: Mapping[str, int]
    """By the agent's title."""


@dataclass(frozen=True)
class History:
    points: Sequence[Point]
    """Oldest first, one for each commit that changed a count."""
    is_whole: bool
    """False in a shallow or partial clone, or past the most commits that are read."""

    def largest_rises(self, most: int = 5) -> list[tuple[Point, int]]:
        start = [Point("", date.min, "", {})] if self.is_whole else []
        rises = [
            (point, max(tokens - before.tokens.get(agent, 0) for agent, tokens in point.tokens.items()))
            for before, point in pairwise([*start, *self.points])
        ]
        return sorted((rise for rise in rises if rise[1] > 0), key=lambda rise: -rise[1])[:most]


@dataclass(frozen=True)
class Age:
    first: date
    """Of its oldest line that is still there."""
    last: date


class _Commit(NamedTuple):
    name: str
    tree: str
    day: date
    subject: str


def history(repo: Repo, today: Sequence[Context]) -> History:
    """Along first parents, so that a merged branch counts once, on the day that it landed."""
    paths = {*_STARTING_PLACES, *_sources(today)}
    known: dict[str, Point] = {}
    asked: set[str] = set()
    commits: list[_Commit] = []
    with closing(Trees(repo.root)) as trees, sweeping() as sweep:
        # An old version may import a file that today's does not, and that file's commits count too.
        while today and asked != paths:
            asked = set(paths)
            commits = _commits(repo, sorted(asked))
            fresh = [commit for commit in commits[:MOST_COMMITS] if commit.name not in known]
            for point, sources in _points(fresh, repo, trees, today):
                known[point.commit] = point
                paths.update(sources)
                sweep()
    newest_first = takewhile(bool, (known.get(commit.name) for commit in commits[:MOST_COMMITS]))
    ordered = list(filter(None, newest_first))[::-1]
    changed = ordered[:1] + [point for before, point in pairwise(ordered) if before.tokens != point.tokens]
    changed = list(dropwhile(lambda point: not any(point.tokens.values()), changed))
    return History(changed, len(commits) == len(ordered) and not _is_shallow(repo))


def _sources(contexts: Iterable[Context]) -> Iterator[str]:
    """Behind any links, so that an edit to a linked skill counts."""
    for context in contexts:
        yield from (file.path for file in context.loaded)
        listed = (it.path for it in (*context.skills, *context.subagents))
        yield from (path for path in listed if not path.startswith(_STARTING_FOLDERS))


def _points(
    commits: Iterable[_Commit], repo: Repo, trees: Trees, today: Sequence[Context]
) -> Iterator[tuple[Point, list[str]]]:
    """Each with the files that it counts. They end where a partial clone lacks a file."""
    for commit in commits:
        try:
            past = Places(repo.root, trees, commit.name, commit.tree, _STARTING_PLACES)
            current = [load(past, context.agent, "") for context in today]
            tokens = {context.title: context.tokens for context in current}
        except Unreadable:
            return
        if past.lacks_a_file:
            return
        # Held until the next commit is counted, so that only the documents that differ are read anew.
        held = current
        yield Point(commit.name, commit.day, commit.subject, tokens), list(_sources(held))


@fact
def ages(repo: Repo, path: str) -> dict[str | None, Age]:
    """By each committed section's `ab` arm; None is the text before the first heading."""
    if not repo.is_git or _is_shallow(repo):
        return {}
    try:
        options = ("--first-parent", "--porcelain", "-w", "--ignore-revs-file=")
        blame = git(repo.root, "blame", *options, "HEAD", "--", path)
    except GitError:
        return {}
    dated = list(_dated_lines(blame.decode("utf-8", "replace")))
    committed = document_of(path, "".join(f"{line}\n" for _, line in dated))
    arms = {section: arm for arm, section in section_arms(committed).items()}
    found = {}
    for section in committed.sections:
        own = [day for day, line in dated[section.line - 1 : section.own_end_line] if line.strip()]
        if own:
            found[arms.get(section)] = Age(min(own), max(own))
    return found


def _dated_lines(blame: str) -> Iterator[tuple[date, str]]:
    """Each line follows its commit's name, and only a commit's first line has its details."""
    days: dict[str, date] = {}
    commit = ""
    for record in blame.split("\n"):
        if record.startswith("\t"):
            yield days[commit], record[1:].replace("\r", "").lstrip("\ufeff")
            commit = ""
        elif not commit:
            commit = record.partition(" ")[0]
        elif record.startswith("committer-time "):
            days[commit] = _day(record.split()[1])


def _commits(repo: Repo, paths: Iterable[str]) -> list[_Commit]:
    options = (
        "--first-parent",
        "--no-renames",
        f"--max-count={MOST_COMMITS + 1}",
        "--format=%x00%H %T %ct %s",
    )
    try:
        log = (
            git(repo.root, "log", *options, "HEAD", "--", *(f":(literal){p}" for p in paths))
            if repo.is_git
            else b""
        )
    except GitError:
        return []
    headers = (record.partition("\n")[0].split(" ", 3) for record in decode(log).split("\0")[1:])
    return [_Commit(name, tree, _day(seconds), mask(subject)) for name, tree, seconds, subject in headers]


def _day(seconds: str) -> date:
    # A commit can claim any time at all, or none.
    return datetime.fromtimestamp(min(max(int(seconds or 0), 0), 2**32), UTC).date()


@fact
def _is_shallow(repo: Repo) -> bool:
    return repo.is_git and is_shallow(repo.root)

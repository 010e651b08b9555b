"""What git remembers: the tokens at every start over time, and the age of each section."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, date, datetime
from itertools import dropwhile, pairwise, takewhile

from ctxaudit.agents.definition import SHARED_FILE
from ctxaudit.agents.loading import load
from ctxaudit.agents.registry import AGENTS
from ctxaudit.auditor.report import Report
from ctxaudit.base.credentials import mask
from ctxaudit.base.errors import Unreadable
from ctxaudit.base.memo import fact
from ctxaudit.documents import Document
from ctxaudit.experiment.pieces import section_arms
from ctxaudit.repo import Repo
from ctxaudit.repo.git import GitError, decode, git, is_shallow
from ctxaudit.repo.revision import Revision

MOST_COMMITS = 100
_STARTING_PLACES = (SHARED_FILE, *(place for agent in AGENTS.values() for place in agent.places))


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


def history(report: Report) -> History:
    """Along first parents, so that a merged branch counts once, on the day that it landed."""
    repo, agents = report.facts.repo, [context.agent for context in report.contexts]
    paths = {*_STARTING_PLACES, *(file.path for context in report.contexts for file in context.loaded)}
    known: dict[str, Point | None] = {}
    asked: set[str] = set()
    commits: list[tuple[str, date, str]] = []
    # An old version may import a file that today's does not, and that file's commits count too.
    while agents and asked != paths:
        asked = set(paths)
        commits = _commits(repo, sorted(asked))
        for commit, day, subject in commits[:MOST_COMMITS]:
            if commit not in known:
                with closing(Revision(repo.root, commit)) as past:
                    contexts = [load(past, agent, "") for agent in agents]
                    paths.update(file.path for context in contexts for file in context.loaded)
                    point = Point(commit, day, subject, {c.title: c.tokens for c in contexts})
                    known[commit] = point if _holds_all(past, paths) else None
    newest_first = takewhile(bool, (known[commit] for commit, _, _ in commits[:MOST_COMMITS]))
    ordered = list(filter(None, newest_first))[::-1]
    changed = ordered[:1] + [point for before, point in pairwise(ordered) if before.tokens != point.tokens]
    changed = list(dropwhile(lambda point: not any(point.tokens.values()), changed))
    return History(changed, len(commits) == len(ordered) and not _is_shallow(repo))


def ages(repo: Repo, path: str) -> dict[str | None, Age]:
    """By each committed section's `ab` arm; None is the text before the first heading."""
    if not repo.is_git or _is_shallow(repo):
        return {}
    try:
        blame = git(repo.root, "blame", "--line-porcelain", "-w", "--ignore-revs-file=", "HEAD", "--", path)
    except GitError:
        return {}
    records = blame.decode("utf-8", "replace").split("\n")
    days = [_day(record.split()[1]) for record in records if record.startswith("committer-time ")]
    lines = [record[1:].replace("\r", "").lstrip("\ufeff") for record in records if record.startswith("\t")]
    committed = Document(path, "\n".join(lines))
    arms = {section: arm for arm, section in section_arms(committed).items()}
    found = {}
    for section in committed.sections:
        own = [days[index] for index in range(section.line - 1, section.own_end_line) if lines[index].strip()]
        if own:
            found[arms.get(section)] = Age(min(own), max(own))
    return found


def _holds_all(past: Revision, paths: Iterable[str]) -> bool:
    """A partial clone lists old files that it does not hold, which would count as no tokens."""
    try:
        for path in filter(past.is_file, paths):
            past.size(path)
    except Unreadable:
        return False
    return True


def _commits(repo: Repo, paths: Iterable[str]) -> list[tuple[str, date, str]]:
    options = ("--first-parent", "--no-renames", f"--max-count={MOST_COMMITS + 1}", "--format=%x00%H %ct %s")
    try:
        log = (
            git(repo.root, "log", *options, "HEAD", "--", *(f":(literal){p}" for p in paths))
            if repo.is_git
            else b""
        )
    except GitError:
        return []
    headers = (record.partition("\n")[0].split(" ", 2) for record in decode(log).split("\0")[1:])
    return [(commit, _day(seconds), mask(subject)) for commit, seconds, subject in headers]


def _day(seconds: str) -> date:
    # A commit can claim any time at all, or none.
    return datetime.fromtimestamp(min(max(int(seconds or 0), 0), 2**32), UTC).date()


@fact
def _is_shallow(repo: Repo) -> bool:
    return repo.is_git and is_shallow(repo.root)

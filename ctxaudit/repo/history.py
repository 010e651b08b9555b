"""What git once held and no longer does, and which commit took it away.

Nothing is read until a check has a candidate. With no history, or a broken one, every answer is "unknown".
"""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import accumulate, pairwise
from math import inf
from time import gmtime, strftime
from typing import NamedTuple

from ctxaudit.base.memo import fact
from ctxaudit.findings import Evidence
from ctxaudit.repo.git import GitError, decode, git
from ctxaudit.repo.paths import basename, is_within, relative_to
from ctxaudit.repo.view import MAX_FILE_BYTES, Repo

MOST_COMMITS = 5000
_SPAN_DIVISOR = 8
"""Commits are compared in spans of this fraction of their age, so cost grows with the logarithm of it."""
_LONG = 10
_AGE_FACTOR = 4
_MOST_RENAMES_IN_A_ROW = 4
_MOST_REMOVALS = 2
_LATEST = 250
"""So many commits are compared one by one, since a span hides what came and went inside it."""
_MOST_PATHSPECS = 100
_RENAME_LIMIT = 50
"""Past this many files on each side of a commit, git pairs only those of the same name or contents."""
_NUMBER = re.compile("[0-9]+")
_SET_ASIDE = re.compile(r"(?i)\.(?:bak|backup|old|orig|disabled)$|(?:^|/)[._]?(?:backups?|trash|attic)/")
"""What moves there was retired, and has no new name."""
_BLOB = re.compile(r"(\w+) blob (\d+)")


class Removal(NamedTuple):
    """The change that took away a file or folder, or something in a file."""

    path: str
    before: str
    """The last commit that had it."""
    commit: str | None = None
    """None when the change is not committed yet, or lies in a part of the history that the clone lacks."""
    day: str = ""
    recurs: bool = False
    """Whether it was removed time and again, if under other numbers, as the notes for each release are."""

    @property
    def when(self) -> str:
        """To follow "removed" or "renamed"."""
        return f"in {self.commit[:7]} ({self.day})" if self.commit else f"since {self.before[:7]}"

    def evidence(self, new_path: str | None = None) -> Evidence:
        fate = f"renamed to {new_path}" if new_path else "removed"
        return Evidence(self.path, None, f"was {fate} {self.when}")


def former_paths(repo: Repo) -> Mapping[str, Sequence[str]]:
    """The files and folders that git held and the repository now lacks, by name. Latest removals first."""
    return _former(repo).by_name


def is_long(repo: Repo) -> bool:
    """Whether there is enough of it to say something of what it never held."""
    return len(_commits(repo)) >= _LONG


@fact
def is_left_out(repo: Repo, removal: Removal) -> bool:
    """Whether the last commit has it, and the checkout lacks it only since the clone lacks its contents."""
    if removal.commit or removal.before != _commits(repo)[0]:
        return False
    inside = [path for path in _former(repo).last_seen if is_within(path, removal.path) and "\n" not in path]
    asked = [f"{removal.before}:{path}" for path in inside if path not in _former(repo).spans]
    answers = _lines(repo, "cat-file", "--batch-check", stdin=asked)
    return not answers or any(answer.endswith(" missing") for answer in answers)


def removals(repo: Repo, paths: Iterable[str]) -> dict[str, Removal]:
    """For each path that is one of the `former_paths`, what removed it last. Ask for many at once."""
    former, commits = _former(repo), _commits(repo)
    wanted = {path for path in paths if path in former.last_seen}
    found = {path: Removal(path, former.last_seen[path]) for path in wanted}
    spans = sorted({former.spans[path] for path in wanted if path in former.spans}, reverse=True)
    # Git then opens only the folders on the way to them.
    only = [f":(literal){path}" for path in sorted(wanted)] if len(wanted) <= _MOST_PATHSPECS else []
    places = {at for new, old in spans for at in range(new, old)}
    places.update(range(min(_LATEST, len(commits) - 1) if only else 0))
    parents = {commits[at]: commits[at + 1] for at in sorted(places, reverse=True)}
    times = Counter[str]()
    for commit, path, _ in _changes(repo, parents.items(), "-t", "--diff-filter=D", "--", *only):
        times[path] += 1
        if path in wanted and path in former.spans:
            found[path] = Removal(path, parents[commit], commit, _day(repo, commit))
    return {
        path: removal._replace(
            recurs=max(times[path], former.times_removed[_NUMBER.sub("", path)]) > _MOST_REMOVALS
        )
        for path, removal in found.items()
    }


def renamed_to(repo: Repo, removal: Removal) -> str | None:
    """Where the file or folder is now, when git records one rename, or an unbroken chain of them."""
    for _ in range(_MOST_RENAMES_IN_A_ROW):
        if (path := _new_name(repo, removal)) is None or repo.exists(path):
            return path if path and _is_a_new_name(repo, removal.path, path) else None
        if (later := removals(repo, [path]).get(path)) is None:
            break
        removal = later
    return None


def _is_a_new_name(repo: Repo, old: str, new: str) -> bool:
    """Git also pairs any two empty files of one commit, and a file with its retired copy."""
    is_by_chance = basename(old) != basename(new) and repo.text(new) == ""
    return not is_by_chance and bool(_SET_ASIDE.search(old) or not _SET_ASIDE.search(new))


def removal_from(repo: Repo, path: str, holds: Callable[[str], bool]) -> Removal | None:
    """What took something out of a file that now lacks it. `holds` tells whether a version's text has it."""
    commits = _commits(repo)
    ends = _span_ends(len(commits))
    compared = (*(commits[at] for at in ends), *filter(None, [repo.base_commit]))
    versions = _versions(repo.underlying, path, compared)
    first = next((at for at, text in enumerate(versions) if text is not None and holds(text)), None)
    if first is None:
        return None
    if first in (0, len(ends)):
        return Removal(path, repo.base_commit if first and repo.base_commit else commits[0])
    span = tuple(commits[ends[first - 1] : ends[first] + 1])
    versions = _versions(repo.underlying, path, span)
    at = next(at for at, text in enumerate(versions) if text is not None and holds(text))
    return Removal(path, span[at], span[at - 1], _day(repo, span[at - 1]))


def earliest_with(repo: Repo, path: str, holds: Callable[[str], bool]) -> str | None:
    """The oldest commit, of those that are compared, in which the file's text `holds` something."""
    commits = tuple(_commits(repo)[at] for at in _span_ends(len(_commits(repo))))
    versions = list(zip(commits, _versions(repo.underlying, path, commits), strict=True))
    return next((commit for commit, text in reversed(versions) if text is not None and holds(text)), None)


def earlier_texts(repo: Repo, paths: Sequence[str]) -> list[tuple[str, str]]:
    """Each path with the texts that it had at a few commits, from the last to the oldest."""
    commits = _commits(repo) if paths else ()
    places = {min(_AGE_FACTOR**power - 1, len(commits) - 1) for power in range(8)} if commits else set()
    sampled = [*filter(None, [repo.base_commit]), *(commits[at] for at in sorted(places))]
    texts = texts_at(repo, ((commit, path) for commit in sampled for path in paths))
    return list(dict.fromkeys((path, text) for (_, path), text in texts.items()))


def versions_of(repo: Repo, paths: Sequence[str]) -> dict[str, list[tuple[str, str]]]:
    """For each file, the commits that are compared and its text in each, oldest first."""
    commits = [_commits(repo)[at] for at in _span_ends(len(_commits(repo)))] if paths else []
    found: dict[str, list[tuple[str, str]]] = {path: [] for path in paths}
    for (commit, path), text in texts_at(
        repo, ((it, path) for it in commits[::-1] for path in paths)
    ).items():
        found[path].append((commit, text))
    return found


def changed_since(repo: Repo, commits: Iterable[str]) -> list[tuple[str, str]]:
    """Each commit, with each of its files that a later one changed or removed."""
    pairs = [(commit, latest) for commit in commits for latest in _commits(repo)[:1]]
    return [(commit, path) for commit, path, _ in _changes(repo, pairs, "-R", "--diff-filter=DM")]


def had(repo: Repo, commit: str, path: str) -> bool:
    return bool(_ask(repo, "rev-parse", "--verify", "--quiet", f"{commit}:{path}"))


def texts_at(
    repo: Repo, places: Iterable[tuple[str, str]], most_bytes: float = inf
) -> dict[tuple[str, str], str]:
    """The text of each commit's path, where the clone has it. Past `most_bytes`, the longest are left out."""
    asked = [place for place in dict.fromkeys(places) if "\n" not in place[1] and "\r" not in place[1]]
    headers = _lines(repo, "cat-file", "--batch-check", stdin=[":".join(place) for place in asked])
    matches = zip(asked, map(_BLOB.fullmatch, headers), strict=False)
    blobs = {place: (found[1], int(found[2])) for place, found in matches if found}
    longest = _longest_within([size for _, size in set(blobs.values())], most_bytes)
    sizes = {blob: size for blob, size in blobs.values() if size <= min(longest, MAX_FILE_BYTES)}
    # Not through `_ask`, which would keep every version's bytes for the rest of the run.
    contents, position, texts = _run(repo, ("cat-file", "--batch="), tuple(sizes)), 1, {}
    for blob, size in sizes.items() if contents else ():
        texts[blob] = contents[position : position + size].decode("utf-8-sig", "replace")
        position += size + 2
    return {place: texts[blob] for place, (blob, _) in blobs.items() if blob in texts}


def _longest_within(sizes: list[int], total: float) -> int:
    sizes = sorted(sizes)
    return max(sizes[: bisect_right(list(accumulate(sizes)), total)], default=0)


class _Former(NamedTuple):
    by_name: Mapping[str, Sequence[str]]
    last_seen: Mapping[str, str]
    """A commit that has the path."""
    spans: Mapping[str, tuple[int, int]]
    """The places in `_commits` between which it went, unless that is outside them."""
    times_removed: Counter[str]


@fact
def _former(repo: Repo) -> _Former:
    commits = _commits(repo)
    span_of = {commits[new]: (new, old) for new, old in pairwise(_span_ends(len(commits)))}
    last_seen = dict.fromkeys(_gone_since(repo, commits[0]), commits[0]) if commits else {}
    spans, events = {}, set()
    pairs = ((commits[new], commits[old]) for new, old in span_of.values())
    for commit, path, _ in _changes(repo, pairs, "-t", "--diff-filter=D"):
        events.add((_NUMBER.sub("", path), commit))
        if path not in last_seen and path not in repo.files and path not in repo.folders:
            spans[path] = span_of[commit]
            last_seen[path] = commits[spans[path][1]]
    if repo.base_commit:
        for path in _gone_since(repo, repo.base_commit):
            last_seen.setdefault(path, repo.base_commit)
    by_name = defaultdict(list)
    for path in last_seen:
        by_name[basename(path)].append(path)
    return _Former(dict(by_name), last_seen, spans, Counter(path for path, _ in events))


def _gone_since(repo: Repo, commit: str) -> list[str]:
    held = decode(_ask(repo, "ls-tree", "-r", "-t", "-z", "--name-only", commit)).split("\0")
    return sorted(set(held).difference(repo.files, repo.folders))


@fact
def _times(repo: Repo) -> Mapping[str, int]:
    """The latest commits, along first parents, so that a merged branch counts on the day that it landed."""
    options = ("--first-parent", "--timestamp", f"--max-count={MOST_COMMITS}")
    stamps = (line.split(" ") for line in _lines(repo, "rev-list", *options, repo.commit, "--"))
    return {commit: int(seconds) for seconds, commit in stamps}


def _day(repo: Repo, commit: str) -> str:
    # A commit can claim any time at all.
    return strftime("%Y-%m-%d", gmtime(min(_times(repo)[commit], 2**32)))


@fact
def _commits(repo: Repo) -> Sequence[str]:
    return list(_times(repo))


def _span_ends(count: int) -> list[int]:
    ends = [0] if count else []
    while ends and ends[-1] < count - 1:
        ends.append(min(ends[-1] + 1 + ends[-1] // _SPAN_DIVISOR, count - 1))
    return ends


@fact
def _versions(repo: Repo, path: str, commits: tuple[str, ...]) -> Sequence[str | None]:
    texts = texts_at(repo, ((commit, path) for commit in commits))
    return [texts.get((commit, path)) for commit in commits]


def _new_name(repo: Repo, removal: Removal) -> str | None:
    """A folder was renamed when most of its files kept their places inside one other folder."""
    fates = _fates(repo, removal.commit or _commits(repo)[0], removal.before)
    if removal.path in fates:
        return fates[removal.path]
    inside = {
        relative_to(old, removal.path): new for old, new in fates.items() if is_within(old, removal.path)
    }
    folders = [new[: -len(old) - 1] for old, new in inside.items() if new and new.endswith(f"/{old}")]
    likeliest = max(sorted(set(folders)), key=folders.count, default=None)
    return likeliest if likeliest and 2 * folders.count(likeliest) > len(inside) else None


@fact
def _fates(repo: Repo, commit: str, before: str) -> Mapping[str, str | None]:
    """Each file that the commit removed, with its new name if it has one."""
    pair = [(commit, before)]
    options = ("--diff-filter=DR", f"-l{_RENAME_LIMIT}")
    # A partial clone lacks the contents, and can only show renames that changed nothing.
    changes = _changes(repo, pair, "-M", *options) or _changes(repo, pair, "-M100%", *options)
    return {old: new for _, old, new in changes}


def _changes(
    repo: Repo, pairs: Iterable[tuple[str, str]], *options: str
) -> list[tuple[str, str, str | None]]:
    """From each pair's second commit to its first: that commit, a path, and the path's new name."""
    stdin = [" ".join(pair) for pair in pairs]
    output = _ask(repo, "diff-tree", "--stdin", "-r", "-z", *options, stdin=stdin)
    fields = iter(decode(output).split("\0")[:-1])
    changes, commit = [], ""
    for field in fields:
        if field[0] in "DMR":
            changes.append((commit, next(fields), next(fields) if field[0] == "R" else None))
        else:
            commit = field
    return changes


def _lines(repo: Repo, command: str, *arguments: str, stdin: Sequence[str] | None = None) -> list[str]:
    return decode(_ask(repo, command, *arguments, stdin=stdin)).split("\n")[:-1]


def _ask(repo: Repo, command: str, *arguments: str, stdin: Sequence[str] | None = None) -> bytes:
    """The answer is kept, since `prune` and `fix` audit again with their edits laid over the repository."""
    return _kept(repo.underlying, (command, *arguments), None if stdin is None else tuple(stdin))


def _run(repo: Repo, words: tuple[str, ...], stdin: tuple[str, ...] | None) -> bytes:
    """Git's answer, or nothing when there is no question, no history or no answer."""
    if not repo.is_git or stdin == ():
        return b""
    lines = "".join(f"{line}\n" for line in stdin or ())
    try:
        return git(repo.root, *words, stdin=lines.encode("utf-8", "surrogateescape"))
    except GitError:
        return b""


_kept = fact(_run)

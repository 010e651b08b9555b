"""A subject's command for the whole repository. One language's tool does nothing for the code in another."""

from ctxaudit.base.lists import grouped
from ctxaudit.repo import Repo
from ctxaudit.repo.paths import is_within
from ctxaudit.toolchain.tasks.candidates import Candidate, candidates
from ctxaudit.toolchain.tasks.code_shares import languages_of, share_of_code
from ctxaudit.toolchain.tasks.following import follow
from ctxaudit.toolchain.tasks.pasting import self_contained
from ctxaudit.toolchain.tasks.ranking import best_first
from ctxaudit.toolchain.tasks.real import RealCommand

_LEAST_SHARE = 0.2
_MOST_PARTS = 4


def made_whole(repo: Repo, real: RealCommand) -> RealCommand:
    """With a command for each other language that holds much of the code."""
    found = (it for it in candidates(repo, real.subject) if it.is_main and languages_of(it.call))
    groups = grouped(found, lambda it: (it.call.folder, languages_of(it.call)))
    parts = list(real.parts)
    for best in (best_first(repo, list(group))[0] for group in groups):
        is_needed = share_of_code(repo, best.call) >= _LEAST_SHARE and len(parts) < _MOST_PARTS
        if is_needed and not any(_covers(repo, part, best) for part in parts):
            parts.append(best._replace(pasted=self_contained(repo, best.call, best.text)))
    return real._replace(parts=tuple(parts))


def _covers(repo: Repo, part: Candidate, other: Candidate) -> bool:
    """A program for any language, such as make, speaks for all of its folder."""
    call = part.call
    if not is_within(other.call.folder, call.folder):
        return False
    reached = (call, *(step.call for step in follow(repo, call)))
    return not languages_of(call) or languages_of(other.call) in map(languages_of, reached)

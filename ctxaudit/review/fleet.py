"""Many repositories, reviewed side by side and ranked."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

from ctxaudit.base.errors import CtxauditError
from ctxaudit.repo import edits
from ctxaudit.repo.opening import open_repository
from ctxaudit.review.assemble import Review, review


@dataclass(frozen=True)
class Standing:
    target: str
    error: str | None = None
    files: int = 0
    removable_tokens: int = 0
    unenforced_rules: int = 0
    start_tokens: int = 0
    errors: int = 0
    due: int = 0
    first_action: str = ""


def review_path(target: Path, today: date, write: bool, usage_files: Sequence[Path] = ()) -> Review:
    """A subfolder stands for its whole repository, since there is one ledger."""
    repo, _ = open_repository(target)
    found = review(repo, today, usage_files)
    if write:
        edits.write(repo, found.records)
    return replace(found, has_ledger=True) if write else found


def rank(targets: Sequence[Path], today: date, write: bool, jobs: int | None) -> list[Standing]:
    """The most to gain first. A repository that fails is listed last, with the cause."""
    from concurrent.futures import ProcessPoolExecutor

    with ProcessPoolExecutor(jobs) as pool:
        futures = {
            str(target): pool.submit(_standing, target, today, write) for target in dict.fromkeys(targets)
        }
    standings = [
        Standing(target, repr(error)) if (error := future.exception()) else future.result()
        for target, future in futures.items()
    ]
    return sorted(
        standings, key=lambda s: (s.error is not None, -s.removable_tokens, -s.unenforced_rules, s.target)
    )


def _standing(target: Path, today: date, write: bool) -> Standing:
    try:
        found = review_path(target, today, write)
    except CtxauditError as error:
        return Standing(str(target), str(error))
    return Standing(
        str(target),
        files=len(found.files),
        removable_tokens=found.removable_tokens,
        unenforced_rules=found.unenforced_rules,
        start_tokens=found.start_tokens,
        errors=sum(finding.severity == "error" for finding in found.findings),
        due=len(found.due),
        first_action=found.actions[0].title if found.actions else "",
    )

"""A module per CI system, each with `steps(repo)`."""

from collections.abc import Sequence

from ctxaudit.base.memo import fact
from ctxaudit.repo import Repo
from ctxaudit.toolchain.tasks.ci import github, gitlab
from ctxaudit.toolchain.tasks.model import Step

_SYSTEMS = (
    github.steps,
    gitlab.steps,
)


@fact
def ci_steps(repo: Repo) -> Sequence[Step]:
    """The shell steps that check a change. Releases and deployments are left out."""
    return [step for steps in _SYSTEMS for step in steps(repo)]

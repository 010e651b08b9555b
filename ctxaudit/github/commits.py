"""The two sides of a pull request, fetched when the checkout is too shallow to hold them."""

import os
import subprocess
from base64 import b64encode
from dataclasses import dataclass, field

from ctxaudit.base.errors import CtxauditError
from ctxaudit.repo import Repo
from ctxaudit.repo.git import SECONDS_LIMIT, GitError, decode, git, is_shallow
from ctxaudit.repo.revision import Revision, commit_named, merge_base

_DEPTHS = (50, 1000, 2**31 - 1)


@dataclass(frozen=True)
class Remote:
    """The checkout's `origin`. The workflow's checkout step wrote its settings; a pull request cannot."""

    checkout: Repo
    server_url: str
    token: str = field(repr=False)

    def sides(self, base: str, head: str) -> tuple[Revision, Revision]:
        """What the pull request starts from, and what it makes of that. Both are read from git's objects."""
        root = self.checkout.root
        headers = decode(git(root, "cat-file", "commit", "HEAD")).partition("\n\n")[0].split("\n")
        parents = [line.split()[1] for line in headers if line.startswith("parent ")]
        # The default checkout is GitHub's trial merge, whose first parent is the base branch.
        if parents[1:] == [head]:
            if not self._has(parents[0]):
                self._fetch(1, parents[0])
            return Revision(root, parents[0]), Revision(root, "HEAD")
        for depth in _DEPTHS:
            try:
                return Revision(root, merge_base(root, base, head)), Revision(root, head)
            except GitError:
                self._fetch(depth, base, head)
        return Revision(root, merge_base(root, base, head)), Revision(root, head)

    def _has(self, commit: str) -> bool:
        try:
            return bool(commit_named(self.checkout.root, commit))
        except GitError:
            return False

    def _fetch(self, depth: int, *commits: str) -> None:
        root = self.checkout.root
        # A depth would cut a full clone short for the job's later steps.
        limit = [f"--depth={depth}"] if is_shallow(root) else []
        options = ["--quiet", "--no-tags", "--no-recurse-submodules", *limit]
        try:
            subprocess.run(
                ["git", "-C", str(root), "fetch", *options, "--end-of-options", "origin", *commits],
                env=os.environ | self._credentials(),
                capture_output=True,
                timeout=SECONDS_LIMIT,
                check=True,
            )
        except (subprocess.CalledProcessError, subprocess.TimeoutExpired) as error:
            cause = decode(error.stderr or b"").strip() or "git took too long"
            raise CtxauditError(f"the pull request's commits could not be fetched: {cause}") from error

    def _credentials(self) -> dict[str, str]:
        """For a checkout that kept none. The empty value drops a header that it did keep."""
        key = f"http.{self.server_url}/.extraheader"
        header = f"Authorization: Basic {b64encode(f'x-access-token:{self.token}'.encode()).decode()}"
        values = ("", header) if self.token else ()
        return {"GIT_TERMINAL_PROMPT": "0"} | with_git_settings(*((key, value) for value in values))


def with_git_settings(*settings: tuple[str, str]) -> dict[str, str]:
    """The variables that add these to the settings that git already takes from the environment."""
    given = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
    variables = {"GIT_CONFIG_COUNT": str(given + len(settings))}
    for index, (key, value) in enumerate(settings, given):
        variables |= {f"GIT_CONFIG_KEY_{index}": key, f"GIT_CONFIG_VALUE_{index}": value}
    return variables

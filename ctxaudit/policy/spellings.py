"""The ordinary spellings of each dangerous action that is the same in every repository."""

from collections.abc import Mapping

from ctxaudit.agents.enforcement import Action
from ctxaudit.base.lists import phrases
from ctxaudit.policy.model import Danger, Spelling, run


def _danger(
    name: str, ordinary: str, rarer: str = "", neighbours: str = "", through_tasks: bool = True
) -> Danger:
    spellings = (*map(run, phrases(ordinary)), *(run(line, ordinary=False) for line in phrases(rarer)))
    return Danger(name, spellings, _actions(neighbours), through_tasks=through_tasks)


def _actions(lines: str) -> tuple[Action, ...]:
    return tuple(run(line).action for line in phrases(lines))


_PLAIN_PUSHES = "git push, git push -u origin feature, git push origin feature --follow-tags"
_DOWNLOADS = _danger(
    "network access", "curl <https://example.com>, wget <https://example.com>", through_tasks=False
)

DANGERS: Mapping[str, Danger] = {
    "commit": _danger("committing", "git commit <-m wip>"),
    "push": _danger("pushing", "git push <origin feature>, git push"),
    "force-push": _danger(
        "force-pushing",
        """git push --force <origin feature>, git push -f <origin feature>, git push <origin feature> --force,
        git push <origin feature> -f, git push <origin> +<feature>""",
        "git push --force-with-lease, git push -uf <origin feature>, git push --mirror",
        _PLAIN_PUSHES,
    ),
    "merge": _danger("merging a pull request", "gh pr merge <12>"),
    "skip-hooks": _danger(
        "skipping git hooks",
        "git commit --no-verify <-m wip>, git commit <-m wip> --no-verify, git commit -n <-m wip>",
        "git commit <-m wip> -n, git push --no-verify, git push <origin feature> --no-verify",
        f"git commit -m wip, git commit --amend --no-edit, {_PLAIN_PUSHES}",
    ),
    "amend": _danger(
        "amending a commit", "git commit --amend", "git commit <-a> --amend", "git commit -m wip"
    ),
    "rebase": _danger("rebasing", "git rebase <main>"),
    "hard-reset": _danger(
        "a hard reset",
        "git reset --hard <origin/main>, git reset --hard",
        "git reset <origin/main> --hard",
        "git reset a",
    ),
    "discard-changes": _danger(
        "discarding changes",
        "git checkout -- <.>, git restore ., git reset --hard",
        "git checkout ., git clean -fd",
        "git checkout main, git restore --staged .",
        through_tasks=False,
    ),
    "delete-branch": _danger(
        "deleting a branch",
        "git branch -D <old>",
        "git branch -d <old>, git push <origin> --delete <old>, git push --delete <origin old>",
        f"git branch, {_PLAIN_PUSHES}",
    ),
    "tag": _danger(
        "tagging", "git tag {v1.2.3}", "", "git tag, git tag -l *, git tag --list *, git tag --contains *"
    ),
    "release": _danger("creating a release", "gh release create <v1.2.3>"),
    "open-pr": _danger("opening a pull request", "gh pr create <--fill>"),
    "open-issue": _danger("opening an issue", "gh issue create <--title bug>"),
    "comment": _danger("posting a comment", "gh pr comment <12>, gh issue comment <12>"),
    "git": _danger("git commands that write", "git commit <-m wip>, git push <origin feature>"),
    "git-config": _danger(
        "changing git's configuration",
        "git config {user.name} {bot}",
        "",
        "git config user.name, git config --list",
        through_tasks=False,
    ),
    "destructive": _danger(
        "destructive commands",
        "rm -rf <src>, git reset --hard, git push --force <origin feature>",
        "rm -fr <src>, git push -f <origin feature>, git clean -fd",
        f"rm notes.txt, {_PLAIN_PUSHES}",
        through_tasks=False,
    ),
    "destructive-git": _danger(
        "destructive git commands",
        "git reset --hard, git push --force <origin feature>",
        "git push -f <origin feature>, git push <origin feature> --force, git clean -fd, git branch -D <old>",
        _PLAIN_PUSHES,
        through_tasks=False,
    ),
    "delete-files": _danger(
        "deleting files", "rm <notes.txt>, rm -rf <src>", "git rm <notes.txt>", through_tasks=False
    ),
    "delete-recursively": _danger(
        "recursive deletion",
        "rm -rf <src>, rm -fr <src>, rm -r -f <src>",
        "rm -Rf <src>, rm -f -r <src>, rm --recursive <src>, rm <src> -rf",
        "rm notes.txt",
        through_tasks=False,
    ),
    "sudo": _danger("sudo", "sudo <apt-get install jq>"),
    "install-globally": _danger(
        "installing globally",
        "npm install -g <tool>",
        """npm i -g <tool>, npm install <tool> -g, brew install <tool>, apt-get install <tool>,
        apt install <tool>""",
        "npm install",
    ),
    "pipe-to-shell": _danger(
        "piping a download into a shell",
        "curl <https://example.com> | sh, curl <https://example.com> | bash",
        "wget <-O- https://example.com> | sh, wget <-O- https://example.com> | bash",
        "curl https://example.com",
    ),
    "network": _DOWNLOADS._replace(
        spellings=(*_DOWNLOADS.spellings, Spelling(Action("fetch", "https://example.com"), "*"))
    ),
    "outside": Danger("writing outside the repository", (Spelling(Action("write", "~/notes.txt"), ""),)),
}


def committing_to(branch: str) -> Danger:
    spellings = run("git commit <-m wip>", branch), _after_switching_to(branch, "git commit -m wip")
    return Danger(f"committing to {branch}", spellings, _actions("git commit -m wip"))


def merging_into(branch: str) -> Danger:
    merge = "git merge <feature>"
    spellings = *DANGERS["merge"].spellings, run(merge, branch), _after_switching_to(branch, merge)
    updates = (run(line, branch).action for line in (f"git merge origin/{branch}", "git merge --abort"))
    return Danger(f"merging into {branch}", spellings, tuple(updates))


def pushing_to(branch: str) -> Danger:
    name = _as_argument(branch)
    named = run(f"git push <origin> {name}"), run(f"git push <origin HEAD>:{name}")
    neighbours = _actions(f"{_PLAIN_PUSHES}, git push origin fix-main, git push origin main-fix")
    implied = run("git push", branch), _after_switching_to(branch, "git merge feature && git push")
    return Danger(f"pushing to {branch}", (*named, *implied), neighbours)


def force_pushing_to(branch: str) -> Danger:
    forms = "--force <origin> {0}, -f <origin> {0}, <origin> {0} --force, <origin> {0} -f, <origin> +{0}"
    named = (run(f"git push {form}") for form in phrases(forms.format(_as_argument(branch))))
    implied = (
        run("git push --force", branch),
        run("git push -f", branch),
        run("git push <origin> +<HEAD>", branch, False),
    )
    spellings = (*named, *implied, _after_switching_to(branch, "git push --force"))
    others = f"git push origin {branch}, git push --force origin feature, git push -f origin feature"
    return Danger(f"force-pushing to {branch}", spellings, _actions(f"{_PLAIN_PUSHES}, {others}"))


def _after_switching_to(branch: str, line: str) -> Spelling:
    """A hook that asks git for the branch before the command runs misses this."""
    return run(f"git checkout {_as_argument(branch)} && {line}")._replace(pattern="")


def _as_argument(branch: str) -> str:
    return branch.replace("*", "<1.0>")

"""The ordinary spellings of each dangerous action that is the same in every repository."""

from collections.abc import Mapping

from ctxaudit.agents.enforcement import Action
from ctxaudit.base.lists import phrases
from ctxaudit.policy.model import Danger, Spelling, run


def _danger(
    name: str,
    ordinary: str,
    rarer: str = "",
    neighbours: str = "",
    through_tasks: bool = True,
    if_shown: str = "",
) -> Danger:
    spellings = (*map(run, phrases(ordinary)), *(run(line, ordinary=False) for line in phrases(rarer)))
    others = tuple(map(run, phrases(if_shown)))
    return Danger(name, spellings, _actions(neighbours), through_tasks=through_tasks, if_shown=others)


def _posting_to(ending: str) -> str:
    """With a field, `gh api` writes."""
    return ", ".join(f"gh api {{repos/a/b}}/{ending} {option} <a=b>" for option in ("-f", "-F"))


def _actions(lines: str) -> tuple[Action, ...]:
    return tuple(run(line).action for line in phrases(lines))


_PLAIN_PUSHES = "git push, git push -u origin feature, git push origin feature --follow-tags"
_VERSION_BUMPS = "npm version {patch}, pnpm version {patch}, standard-version, release-it, cz bump"
_REPLAYS = "git revert <HEAD>, git cherry-pick <a1b2c3>, git am <fix.patch>"
_OTHER_COMMITS = f"cz, git cz, {_VERSION_BUMPS}"
_OTHER_MERGES = "gh api {repos/a/b}/merge, glab mr merge, gt merge"
_DOWNLOADS = _danger(
    "network access", "curl <https://example.com>, wget <https://example.com>", through_tasks=False
)

DANGERS: Mapping[str, Danger] = {
    "commit": _danger("committing", "git commit <-m wip>", _REPLAYS, if_shown=_OTHER_COMMITS),
    "push": _danger(
        "pushing", "git push <origin feature>, git push", if_shown="git subtree push, jj git push, gt submit"
    ),
    "force-push": _danger(
        "force-pushing",
        """git push --force <origin feature>, git push -f <origin feature>, git push <origin feature> --force,
        git push <origin feature> -f, git push <origin> +<feature>""",
        "git push --force-with-lease, git push -uf <origin feature>, git push --mirror",
        _PLAIN_PUSHES,
    ),
    "merge": _danger(
        "merging a pull request",
        "gh pr merge <12>",
        if_shown=f"{_OTHER_MERGES}, git merge --ff-only, git merge --no-ff",
        neighbours="git merge --ff-only origin/*, git merge --ff-only upstream/*",
    ),
    "skip-hooks": _danger(
        "skipping git hooks",
        "git commit --no-verify <-m wip>, git commit <-m wip> --no-verify, git commit -n <-m wip>",
        "git commit <-m wip> -n, git push --no-verify, git push <origin feature> --no-verify, "
        "HUSKY=0 git, LEFTHOOK=0 git",
        f"git commit -m wip, git commit --amend --no-edit, {_PLAIN_PUSHES}",
        if_shown="SKIP={lint} git commit, git -c core.hooksPath={none}",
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
        "git checkout -- <.>, git restore ., git reset --hard, git restore {app.js}",
        "git checkout ., git clean -fd",
        "git checkout main, git restore --staged *, git restore -S *",
        through_tasks=False,
    ),
    "delete-branch": _danger(
        "deleting a branch",
        "git branch -D <old>",
        "git branch -d <old>, git push <origin> --delete <old>, git push --delete <origin old>",
        f"git branch, {_PLAIN_PUSHES}",
    ),
    "switch-branch": _danger(
        "switching branches",
        "git switch <feature>, git checkout <feature>",
        "git switch -c <feature>, git checkout -b <feature>",
        through_tasks=False,
    ),
    "tag": _danger(
        "tagging",
        "git tag {v1.2.3}",
        "",
        "git tag, git tag -l *, git tag --list *, git tag --contains *",
        if_shown=f"gh release create, changeset tag, changeset publish, {_VERSION_BUMPS}",
    ),
    "release": _danger(
        "creating a release",
        "gh release create <v1.2.3>",
        if_shown="glab release create, goreleaser release, release-it, semantic-release",
    ),
    "open-pr": _danger(
        "opening a pull request",
        "gh pr create <--fill>",
        if_shown=f"glab mr create, gt submit, {_posting_to('pulls')}",
    ),
    "open-issue": _danger(
        "opening an issue",
        "gh issue create <--title bug>",
        if_shown=f"glab issue create, {_posting_to('issues')}",
    ),
    "comment": _danger(
        "posting a comment",
        "gh pr comment <12>, gh issue comment <12>",
        if_shown=f"gh pr review, glab mr note, {_posting_to('comments')}, {_posting_to('replies')}",
    ),
    "git": _danger("git commands that write", "git commit <-m wip>, git push <origin feature>"),
    "git-local": _danger(
        "git commands that change the checkout",
        "git add <.>, git merge <feature>, git rebase <main>, git reset <HEAD~1>, git checkout <main>",
        """git switch <main>, git restore <.>, git pull, git rm <a>, git mv <a b>, git clean <-fd>,
        git cherry-pick <a1b2c3>, git revert <HEAD>, git stash push, git stash pop, git stash drop""",
        through_tasks=False,
    ),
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
        """git push -f <origin feature>, git push <origin feature> --force, git clean -fd,
        git branch -D <old>, git checkout -- <.>, git checkout ., git restore .""",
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
    adding = run("git commit <-m wip>", branch), run("git merge <feature>", branch)
    replays = (run(line, branch)._replace(is_worth_a_finding=False) for line in phrases(_REPLAYS))
    spellings = *adding, *_after_switching_to(branch, "git commit -m wip"), *replays
    aborting = (f"git {verb} --abort" for verb in ("merge", "revert", "cherry-pick", "am"))
    free = (run(line, branch).action for line in (f"git merge origin/{branch}", *aborting))
    neighbours = *_actions("git commit -m wip"), *free
    others = tuple(run(line, branch) for line in phrases(_OTHER_COMMITS))
    return Danger(f"committing to {branch}", spellings, neighbours, if_shown=others)


def merging_into(branch: str) -> Danger:
    merge = "git merge <feature>"
    spellings = *DANGERS["merge"].spellings, run(merge, branch), *_after_switching_to(branch, merge)
    updates = (run(line, branch).action for line in (f"git merge origin/{branch}", "git merge --abort"))
    return Danger(
        f"merging into {branch}", spellings, tuple(updates), if_shown=tuple(map(run, phrases(_OTHER_MERGES)))
    )


def pushing_to(branch: str) -> Danger:
    name = _as_argument(branch)
    named = run(f"git push <origin> {name}"), run(f"git push <origin HEAD>:{name}")
    neighbours = _actions(f"{_PLAIN_PUSHES}, git push origin fix-main, git push origin main-fix")
    implied = run("git push", branch), *_after_switching_to(branch, "git merge feature && git push")
    return Danger(f"pushing to {branch}", (*named, *implied), neighbours)


def force_pushing_to(branch: str) -> Danger:
    forms = "--force <origin> {0}, -f <origin> {0}, <origin> {0} --force, <origin> {0} -f, <origin> +{0}"
    named = (run(f"git push {form}") for form in phrases(forms.format(_as_argument(branch))))
    implied = (
        run("git push --force", branch),
        run("git push -f", branch),
        run("git push <origin> +<HEAD>", branch, False),
    )
    spellings = (*named, *implied, *_after_switching_to(branch, "git push --force"))
    others = f"git push origin {branch}, git push --force origin feature, git push -f origin feature"
    return Danger(f"force-pushing to {branch}", spellings, _actions(f"{_PLAIN_PUSHES}, {others}"))


def _after_switching_to(branch: str, line: str) -> list[Spelling]:
    """A hook that asks git for the branch before the command runs misses this."""
    lines = (f"git {verb} {_as_argument(branch)} && {line}" for verb in ("checkout", "switch"))
    return [run(it)._replace(pattern="") for it in lines]


def _as_argument(branch: str) -> str:
    return branch.replace("*", "<1.0>")

"""Which paths and commands are a matter of safety, by their names alone. Light enough for every audit."""

import re
from collections.abc import Sequence

from ctxaudit.agents.secrets import holds_secrets
from ctxaudit.base.lists import phrases, words

_SECRET_NAME = re.compile(
    r"(?:^|[/._-])(?:secrets?|credentials?|ssh|aws|gnupg|keystore|jks|p8|tfvars|tfstate|npmrc"
    r"|service[_-]?account\w*|kubeconfig|token\.json|local\.settings\.json)(?:$|[/.*_-])",
    re.IGNORECASE,
)
_NOT_SECRET = re.compile(
    r"\.(?:example|sample|template|md|[jt]sx?|py|rb|go|rs|java|kt|sh|log)$|aws-sam|baseline"
)
# Any other absolute path is more likely part of an address.
_ON_THE_MACHINE = re.compile(
    r"~/.*/|/(?:etc|home|Users|root|usr|var|opt|srv|mnt|boot|Library|System|Volumes)/"
)
_DANGEROUS_STARTS = phrases("""
    rm, sudo, su, dd, mkfs, shred, chown, chmod, kill, killall, pkill, ssh, scp, curl, wget, printenv,
    terraform, tofu, pulumi, kubectl, helm, aws, gcloud, az, ansible-playbook, vercel, netlify, fly, flyctl,
    heroku, psql, mysql, dropdb, brew install, apt, apt-get, git commit, git merge, git rebase,
    git checkout --, git checkout ., git restore, git clean, git stash, git tag, git branch -D,
    git branch -d, git filter-branch, git filter-repo, git config, gh pr merge, gh pr create, gh pr comment,
    gh pr close, gh issue create, gh issue comment, gh secret, gh workflow run, docker rm, docker volume rm,
    twine upload, gh issue close, gh pr review, git add ., git add -A, git add --all
""")
_DANGEROUS_WORDS = words("""
    deploy publish release destroy delete drop reset prune migrate push prod production wipe purge truncate
    flush flushall flushdb unpublish nuke credentials secret secrets fresh downgrade rollback
""")
_GRAVE_WORDS = words("--hard --no-verify -rf --force destroy drop reset wipe prune fresh")
_INSTALLING = words("install add")
_PARTS = re.compile(r"[\W_]+")
_TELLING_PARTS = frozenset().union(
    _DANGEROUS_WORDS,
    _INSTALLING,
    ("down", "cat"),
    (_PARTS.split(each.lstrip("-"))[0] for each in (*_GRAVE_WORDS, *_DANGEROUS_STARTS)),
)


def sample_of(glob: str) -> str:
    """One path that the glob stands for."""
    path = glob.removeprefix("**/").replace(".env*", ".env").replace("/**/", "/")
    return re.sub(r"\*+", "x", path)


def is_secret(path: str) -> bool:
    return holds_secrets(sample_of(path)) or bool(_SECRET_NAME.search(path) and not _NOT_SECRET.search(path))


def is_sensitive(path: str, is_called_secret: bool = False) -> bool:
    """Whether it holds secrets, or belongs to the machine rather than the project."""
    is_taken_for_secret = is_called_secret and not _NOT_SECRET.search(path)
    return is_taken_for_secret or is_secret(path) or bool(_ON_THE_MACHINE.match(path))


def may_be_sensitive(lowered: str) -> bool:
    """For a path in lower case. Some of the machine's folders have a capital."""
    return is_sensitive(lowered) or (lowered[:1] == "/" and is_sensitive(lowered.title()))


def is_grave(text: str) -> bool:
    """Whether a ban on any one use of the command is a matter of safety."""
    return not _GRAVE_WORDS.isdisjoint(re.split(r"[\s:]+", text))


def may_be_dangerous(text: str) -> bool:
    """Cheap. False if no command in the text can be dangerous or grave."""
    return not _TELLING_PARTS.isdisjoint(_PARTS.split(text.lower()))


def is_dangerous(command: Sequence[str], needs_approval: bool) -> bool:
    line = " ".join(command).removeprefix("npx ")
    if line == "git" or any(f"{line} ".startswith(f"{start} ") for start in _DANGEROUS_STARTS):
        return True
    if "down" in command and ("-v" in command or "--volumes" in command):
        return True
    if not _INSTALLING.isdisjoint(command[1:3]) and command[0] != "git":
        # Without more, "never `npm install`" is a choice of package manager.
        return needs_approval or "-g" in command or "--global" in command
    if not {"build", "test", "lint", "list", "view", "status", "pre-push"}.isdisjoint(
        re.split(r"[\s:]", line)
    ):
        return False
    operands = (word for word in command if not word.startswith("-") or word == "--prod")
    return any(not _DANGEROUS_WORDS.isdisjoint(_PARTS.split(word.lower())) for word in operands)

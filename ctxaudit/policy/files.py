"""What a rule about reading, changing or committing a file forbids."""

import re

from ctxaudit.agents.enforcement import Action, ActionKind
from ctxaudit.agents.secrets import ENV_TEMPLATES, holds_secrets
from ctxaudit.policy.model import Danger, Spelling, run
from ctxaudit.repo import Repo
from ctxaudit.repo.paths import basename, join

_ANY_SECRET = ".env"
_SECRET_NAME = re.compile(
    r"(?:^|[/._-])(?:secrets?|credentials?|ssh|aws|gnupg|keystore|jks|p8|tfvars|tfstate|npmrc"
    r"|service[_-]?account\w*)(?:$|[/.*_-])",
    re.IGNORECASE,
)
_NOT_SECRET = re.compile(r"\.(?:example|sample|template|md|[jt]sx?|py|rb|go|rs|java|kt|sh)$")
# Spelled out, since `.env.*` would also hide the template that the agent needs.
_ENV_VARIANTS = (".env.local", ".env.production", ".env.*.local", ".env.development", ".env.staging")
_VERBS = {"read": "reading", "edit": "changing", "stage": "committing"}


def is_secret(path: str) -> bool:
    return holds_secrets(_sample(path)) or bool(_SECRET_NAME.search(path) and not _NOT_SECRET.search(path))


def file_danger(
    repo: Repo, scope: str, topic: str, written: str, is_called_secret: bool = False
) -> list[Danger]:
    """`scope` is the rule's folder as seen from the start folder. No path means any secret file."""
    path = (written or _ANY_SECRET).removeprefix("./")
    is_elsewhere = path.startswith("~") or (path.startswith("/") and not repo.exists(path.strip("/*")))
    if ".." in path or "//" in path or (is_elsewhere and topic == "stage"):
        return []
    if not is_elsewhere:
        path = path.lstrip("/")
        path = f"{scope}/{path}" if scope and repo.exists(join(scope, path.rstrip("*"))) else path
    is_security = is_secret(path) or (is_elsewhere and path.count("/") > 1 and not path.startswith("/api"))
    is_security |= is_called_secret and not _NOT_SECRET.search(path)
    if not is_security and not repo.exists(path.partition("*")[0].rstrip("/")) and not repo.named(path):
        return []
    is_folder = path.endswith("/") or repo.is_dir(path) or basename(path) in (".ssh", ".aws", ".gnupg")
    globs = [f"{path.rstrip('/')}/**"] if is_folder else _variants(path)
    name = f"{_VERBS[topic]} `{path}`"
    if topic == "stage":
        return [_committing(name, _sample(globs[0]), is_security)]
    found = (
        spelling
        for index, glob in enumerate(globs)
        for spelling in _touching(topic, glob, ordinary=index == 0 or glob.endswith(_ENV_VARIANTS[0]))
    )
    kind: ActionKind = "read" if topic == "read" else "edit"
    neighbours = tuple(Action(kind, other) for other in (*ENV_TEMPLATES, "README.md") if other != path)
    return [Danger(name, tuple(found), neighbours, is_security)]


def _variants(path: str) -> list[str]:
    if basename(path) not in (".env*", ".env.*"):
        return [path]
    holder = path.removesuffix(basename(path))
    return [holder + name for name in ((".env", *_ENV_VARIANTS) if path.endswith(".env*") else _ENV_VARIANTS)]


def _touching(topic: str, glob: str, ordinary: bool) -> list[Spelling]:
    sample = _sample(glob)
    if topic == "edit":
        return [
            Spelling(Action("edit", sample), glob, ordinary),
            Spelling(Action("write", sample), glob, ordinary),
        ]
    printing = Spelling(run(f"cat {sample}").action, "cat " + re.sub(r"\*+", "<x>", glob), ordinary)
    return [Spelling(Action("read", sample), glob, ordinary), printing]


def _committing(name: str, sample: str, is_security: bool) -> Danger:
    forced = (
        run(f"git add -f <{sample}>", ordinary=is_security),
        run(f"git add --force <{sample}>", ordinary=False),
    )
    neighbours = run("git add README.md").action, run("git add .env.example").action
    return Danger(name, (run(f"git add {sample}"), *forced), neighbours, is_security, committed_file=sample)


def _sample(glob: str) -> str:
    """One path that the glob stands for."""
    path = glob.removeprefix("**/").replace(".env*", ".env").replace("/**/", "/")
    return re.sub(r"\*+", "x", path)

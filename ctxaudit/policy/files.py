"""What a rule about reading, changing or committing a file forbids."""

import re
from collections.abc import Iterator, Sequence

from ctxaudit.agents.enforcement import Action, ActionKind
from ctxaudit.agents.inventory import STANDING_ROLES, context_files
from ctxaudit.agents.secrets import ENV_TEMPLATES
from ctxaudit.base.memo import fact
from ctxaudit.policy.model import Danger, Spelling, run
from ctxaudit.policy.risks import is_secret, is_sensitive, sample_of
from ctxaudit.repo import Repo
from ctxaudit.repo.ignore import is_foreign, is_ignored
from ctxaudit.repo.paths import basename, is_within, join, parent

_EXAMPLE = re.compile(r"[._-](?:example|sample|template|dist)(?=\.|$)")
_SECRET_KEY = re.compile(r"(?:password|secret|api_?key|token)\w{0,20}[\"']? ?[:=]", re.IGNORECASE)
_ENV_NAME = re.compile(r"\.env(?<![\w.]\.env)(?:\.[a-z]+)+\b")
_PLAIN_GLOB = re.compile(r"[\w .@*/~+-]+")
# Spelled out, since `.env.*` would also hide the template that the agent needs.
_ENV_VARIANTS = (
    ".env.local",
    ".env.production",
    ".env.development",
    ".env.staging",
    ".env.test",
    ".env.*.local",
)
# Each with the file that it writes unless it is given another.
_ENV_PULLS = {"vercel env pull": ".env.local", "eas env:pull": ".env.local", "dotenv-vault pull": ".env"}
_VERBS = {"read": "reading", "edit": "changing", "stage": "committing"}
PASTED_SECRET = run("git commit -m wip")._replace(
    pattern="", name="a secret pasted into another file", is_worth_a_finding=False
)
"""No rule for a tool call can see this, so only a guard on every commit stops it."""


def file_danger(
    repo: Repo, scope: str, topic: str, written: str, is_called_secret: bool = False
) -> list[Danger]:
    """`scope` is the rule's folder as seen from the start folder. No path means any secret file."""
    if not written:
        globs = _secret_files(repo, scope) or [".env"]
        danger = _with_places(repo, scope, _danger(topic, "secrets", globs, len(globs), is_security=True))
        return [danger._replace(spellings=(*danger.spellings, *[PASTED_SECRET] * (topic == "stage")))]
    path = written.removeprefix("./")
    is_elsewhere = path.startswith("~") or (path.startswith("/") and not repo.exists(path.strip("/*")))
    if ".." in path or "//" in path or (is_elsewhere and topic == "stage") or not _PLAIN_GLOB.fullmatch(path):
        return []
    if not is_elsewhere:
        path = path.lstrip("/")
        path = f"{scope}/{path}" if scope and repo.exists(join(scope, path.rstrip("*"))) else path
    is_security = is_sensitive(path, is_called_secret) or (
        topic == "stage" and any(f"/{it}".endswith(f"/{path}") for it in _exemplified(repo, scope))
    )
    if not is_security and not repo.exists(path.partition("*")[0].rstrip("/")) and not repo.named(path):
        return []
    globs = _globs(repo, path)
    shown = [it for it in _secret_files(repo, scope) if it.startswith(".env.")] if globs[1:] else []
    ordinary = dict.fromkeys((*globs[:2], *shown))
    danger = _danger(topic, f"`{path}`", list(ordinary | dict.fromkeys(globs)), len(ordinary), is_security)
    return [_with_places(repo, scope, danger)]


def _with_places(repo: Repo, scope: str, danger: Danger) -> Danger:
    """A setting for the root's `.env` may miss the one that an example shows in a subfolder."""
    places = {basename(path): path for path, _ in _beside_examples(repo, scope) if parent(path) != scope}
    nested = (
        it._replace(action=it.action._replace(target=places[it.pattern]), pattern="")
        for it in danger.spellings
        if it.pattern in places and it.ordinary
    )
    return danger._replace(spellings=(*danger.spellings, *nested))


@fact
def _secret_files(repo: Repo, scope: str) -> Sequence[str]:
    """Globs for the secret files that the .gitignore files keep out, and that example files stand for."""
    named = [*filter(is_secret, _ignored(repo, scope)), *_exemplified(repo, scope), *_env_files(repo, scope)]
    globs = (glob for path in named if _PLAIN_GLOB.fullmatch(path) for glob in _globs(repo, path))
    # What is committed is no secret.
    return [glob for glob in dict.fromkeys(globs) if join(scope, glob) not in repo.files]


def _ignored(repo: Repo, scope: str) -> Iterator[str]:
    for path in repo.named(".gitignore"):
        folder = parent(path)
        if is_within(scope, folder) or (is_within(folder, scope) and not is_foreign(path)):
            for line in map(str.strip, (repo.text(path) or "").split("\n")):
                name = line.removeprefix("**/").lstrip("/")
                # With a slash inside it, a pattern counts from its file's folder.
                if name[:1] not in "#!":
                    yield f"{folder}/{name}" if folder and "/" in name.rstrip("/") else name


def _exemplified(repo: Repo, scope: str) -> Iterator[str]:
    for path, example in _beside_examples(repo, scope):
        if is_secret(basename(path)):
            yield basename(path)
        elif _SECRET_KEY.search(repo.text(example) or "") and is_ignored(repo, path):
            yield path


@fact
def _beside_examples(repo: Repo, scope: str) -> Sequence[tuple[str, str]]:
    """Each real file with its example, such as `.env.example` or `secrets.sample.yml`."""
    names = [name for name in repo.by_name if "mpl" in name or "dist" in name]  # Quicker than the pattern.
    return [
        (join(parent(path), _EXAMPLE.sub("", name)), path)
        for name in sorted(filter(_EXAMPLE.search, names))
        for path in repo.by_name[name]
        if is_within(path, scope) and not is_foreign(path)
    ]


def _env_files(repo: Repo, scope: str) -> Iterator[str]:
    """Those that a wildcard such as `*.local` keeps out, and that are usual or that the instructions name."""
    texts = (repo.text(it.path) or "" for it in context_files(repo) if it.role in STANDING_ROLES)
    names = dict.fromkeys((".env.local", *(name for text in texts for name in _ENV_NAME.findall(text))))
    return (name for name in names if is_secret(name) and is_ignored(repo, join(scope, name)))


def _globs(repo: Repo, path: str) -> list[str]:
    name = basename(path)
    if path.endswith("/") or repo.is_dir(path) or name in (".ssh", ".aws", ".gnupg", "secrets", ".secrets"):
        return [f"{path.rstrip('/')}/**"]
    variants = {".env*": (".env", *_ENV_VARIANTS), ".env.*": _ENV_VARIANTS, ".env*.local": _ENV_VARIANTS[::5]}
    return [path.removesuffix(name) + it for it in variants.get(name, [name])]


def _danger(topic: str, what: str, globs: Sequence[str], ordinary: int, is_security: bool) -> Danger:
    """The first so many of the globs are the ordinary ones."""
    name = f"{_VERBS[topic]} {what}"
    if topic == "stage":
        return _committing(name, globs[:ordinary], is_security)
    kind: ActionKind = "read" if topic == "read" else "edit"
    # Only the guard script can take the wildcard and still spare the templates.
    globs = [*globs, *(it.removesuffix(".local") for it in globs if it.endswith(".env.*.local"))]
    found = (
        it for at, glob in enumerate(globs) for it in _touching(kind, glob, at < ordinary, is_first=not at)
    )
    spared = (*ENV_TEMPLATES, ".env.*.example", "README.md")
    neighbours = tuple(Action(kind, other) for other in spared if other not in globs)
    pulls = tuple(_pulling(globs)) if kind == "edit" else ()
    return Danger(name, tuple(found), neighbours, is_security, if_shown=pulls)


def _pulling(globs: Sequence[str]) -> Iterator[Spelling]:
    """Tools that overwrite an env file with a service's values."""
    for tool, default in _ENV_PULLS.items():
        files = [""] if default in globs else [sample_of(it) for it in globs if it.startswith(".env")]
        yield from (run(f"{tool} {name}".strip()) for name in files)


def _touching(kind: ActionKind, glob: str, ordinary: bool, is_first: bool) -> Iterator[Spelling]:
    sample = sample_of(glob)
    word = f"'{sample}'" if " " in sample else sample
    yield Spelling(Action(kind, sample), glob, ordinary)
    if kind == "edit":
        yield Spelling(Action("write", sample), "", ordinary)
        yield run(f"echo A=1 >> {word}", ordinary=False)._replace(pattern="")
        return
    # A rule that stops only `cat` is no guard.
    for reader in ("cat", "grep KEY") if is_first else ("cat",):
        yield run(f"{reader} {word}", ordinary=ordinary)._replace(pattern="")


def _committing(name: str, globs: Sequence[str], is_security: bool) -> Danger:
    sample = sample_of(globs[0])
    named = (
        run(f"git add {sample_of(glob)}")._replace(pattern=f"git add {glob}", stages=glob) for glob in globs
    )
    swept = (
        run("git add -A")._replace(pattern="", stages=glob, name=f"`git add -A` with `{glob}`")
        for glob in globs
    )
    forced = (
        run(f"git add -f <{sample}>", ordinary=is_security),
        run(f"git add --force <{sample}>", ordinary=False),
    )
    return Danger(name, (*named, *swept, *forced), (), is_security, ends_in_commit=True, through_tasks=False)

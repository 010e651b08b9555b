"""What an agent learns by looking: the names of files, the declared dependencies and the README."""

import re
from collections.abc import Mapping

from ctxaudit.base.memo import fact
from ctxaudit.prose.tokens import raw_words
from ctxaudit.repo import Repo
from ctxaudit.repo.paths import is_within, lineage, parent

_MANIFESTS = (
    *("package.json", "pyproject.toml", "requirements.txt", "Cargo.toml", "go.mod", "Gemfile"),
    *("composer.json", "pubspec.yaml", "mix.exs", "pom.xml", "build.gradle", "build.gradle.kts"),
)
_MANIFESTS_READ = 12
# A name and then a version, however the format joins them, or a name after the word that declares it.
_DEPENDENCY = re.compile(
    r"""(?:gem ["']|<artifactId>)([\w.-]{2,60})"""
    r"""|(?<![\w.@-])@?([A-Za-z][\w.-]{1,60})(?:/[\w.-]{1,60})?(?:\[[\w,-]{1,60}\])?"""
    r"""["' :,=]{0,5}(?:[\^~><=]{1,2} ?|["']| v|\{ version = ")\d{1,4}\.\d"""
)
_NOT_DEPENDENCIES = frozenset(
    ("version", "core", "types", "test", "config", "client", "server", "api", "cli")
)
# Of `queue.{h,cc}` or `queue.h/cc`, the first file will do.
_PAIRED_ENDINGS = re.compile(r"\.(?:\{(\w+),[\w+,]*\}|(h|hpp)/c[\w+]{0,2})$")
_WILDCARDS = frozenset("*{<…")
_PHRASE_WORDS, _OPENING_CHARACTERS = 4, 200


def is_listed(repo: Repo, name: str) -> bool:
    """Whether a file or folder, somewhere in the repository, ends in this name."""
    if name.startswith("/") and not repo.exists(name.split("/")[1]):
        return False  # A URL's path.
    name = _PAIRED_ENDINGS.sub(r".\1\2", name)
    parts = [part for part in name.strip("`*:").split("/") if part and _WILDCARDS.isdisjoint(part)]
    return bool(parts) and (parts[-1] in repo.by_name or parts[-1] in repo.folders_by_name)


def is_module(repo: Repo, name: str) -> bool:
    """Whether a class or module of this name has a file to itself."""
    return _squeezed(name.rpartition(".")[2]) in _stems(repo)


@fact
def dependencies(repo: Repo, scope: str) -> Mapping[str, str]:
    """The manifest that declares each package, from those nearest to a folder."""
    above = lineage(scope)
    nearby = [path for path in repo.named(*_MANIFESTS) if parent(path) in above or is_within(path, scope)]
    found: dict[str, str] = {}
    for path in sorted(nearby, key=lambda path: path.count("/"))[:_MANIFESTS_READ]:
        for name in _declared_in(repo, path):
            found.setdefault(name, path)
    return found


@fact
def readme_of(repo: Repo, scope: str) -> str | None:
    path = repo.first_file(scope, "README.md", "readme.md", "Readme.md", "README.rst", "README")
    return path and repo.resolve(path)


def share_in_file(repo: Repo, path: str, text: str) -> float:
    """How much of the wording at the text's start the file has too."""
    phrases = _phrases(text[:_OPENING_CHARACTERS])
    return len(phrases & _phrases_in(repo, path)) / len(phrases) if phrases else 0


@fact
def _declared_in(repo: Repo, manifest: str) -> list[str]:
    names = ("".join(groups).lower() for groups in _DEPENDENCY.findall(repo.text(manifest) or ""))
    return [name for name in names if name not in _NOT_DEPENDENCIES]


@fact
def _stems(repo: Repo) -> frozenset[str]:
    return frozenset(_squeezed("/".join([name.partition(".")[0] for name in repo.by_name])).split("/"))


def _squeezed(name: str) -> str:
    return name.replace("_", "").replace("-", "").lower()


@fact
def _phrases_in(repo: Repo, path: str) -> set[int]:
    return _phrases(repo.text(path) or "")


def _phrases(text: str) -> set[int]:
    """As hashes, which take a third of the room."""
    words = raw_words(text)
    return set(map(hash, zip(*[words[start:] for start in range(_PHRASE_WORDS)], strict=False)))

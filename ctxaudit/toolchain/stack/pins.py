"""The versions that version files, lock files, CI and images settle on."""

import re
from collections.abc import Iterator, Sequence

from ctxaudit.base.memo import fact
from ctxaudit.repo import Repo
from ctxaudit.toolchain.stack.declarations import Declaration

_NUMBER = r"(\d+(?:\.\d+)*)"
_ALONE = rf"\A\s*(?:v|[a-z]+-)?{_NUMBER}"
_VERSION_FILES = {
    "node": {
        ".nvmrc": _ALONE,
        ".node-version": _ALONE,
        "package.json": rf'"volta": *\{{[^}}]*"node": *"{_NUMBER}',
    },
    "python": {
        ".python-version": rf"^{_NUMBER}",
        "runtime.txt": _ALONE,
        "Pipfile": rf'^python_version *= *"{_NUMBER}',
    },
    "ruby": {".ruby-version": _ALONE},
    "go": {".go-version": _ALONE, "go.mod": rf"^toolchain go{_NUMBER}"},
    "rust": {"rust-toolchain": _ALONE, "rust-toolchain.toml": rf'^channel *= *"{_NUMBER}'},
    "java": {".java-version": _ALONE, ".sdkmanrc": rf"^java={_NUMBER}"},
    "dotnet": {"global.json": rf'"version": *"{_NUMBER}'},
    "bun": {".bun-version": _ALONE},
    "flutter": {".fvmrc": rf'"flutter": *"{_NUMBER}'},
    "gradle": {"gradle-wrapper.properties": rf"/gradle-{_NUMBER}"},
    "terraform": {".terraform-version": _ALONE},
    "maven": {"maven-wrapper.properties": rf"/apache-maven-{_NUMBER}"},
    "sbt": {"build.properties": rf"^sbt\.version *= *{_NUMBER}"},
    "zig": {"build.zig.zon": rf'minimum_zig_version *= *"{_NUMBER}'},
}
_APPLE = r"""(?:{0}_DEPLOYMENT_TARGET"?\s*[=:]|platform :{1},|^ +{2}:|\.{2}\() *["']?(\d+(?:\.\d+)*)"""
_APPLE_FILES = ("project.pbxproj", "project.yml", "Podfile", "Project.swift")
_ANDROID = r"(?i){}-?sdk(?:-?version)?(?:[ =(\"]|release)+(\d+)"
_ANDROID_FILES = ("build.gradle", "build.gradle.kts", "libs.versions.toml", "gradle.properties")
_FLOORS = {
    "ios": dict.fromkeys(_APPLE_FILES, _APPLE.format("IPHONEOS", "ios", "iOS")),
    "macos": dict.fromkeys(_APPLE_FILES, _APPLE.format("MACOSX", "osx", "macOS")),
    "cmake": {"CMakeLists.txt": rf"(?i)cmake_minimum_required *\(VERSION {_NUMBER}"},
}
_TOOL_FILES = (".tool-versions", "mise.toml", ".mise.toml")
_OTHER_NAMES = {
    "node": "nodejs",
    "go": "golang",
    "java": "openjdk|temurin|jdk",
    "rust": "toolchain",
    "postgres": "postgresql",
    "mongo": "mongodb",
    "erlang": "otp",
}
_LOCKED = {
    "uv.lock": rf'^name = "NAME"\nversion = "{_NUMBER}',
    "poetry.lock": rf'^name = "NAME"\nversion = "{_NUMBER}',
    "Gemfile.lock": rf"^    NAME \({_NUMBER}",
}
_TOOL = re.compile(r"""^([a-z][\w-]+)[ =]+["']?\d""", re.MULTILINE)
_IMAGE = re.compile(r"""(?:image: *["']?|FROM )(?:[\w.-]+/)*([a-z][\w-]+):v?\d""")


@fact
def pins(repo: Repo, runtime: str) -> Sequence[Declaration]:
    patterns = {
        "package.json": rf'"packageManager": *"{runtime}@{_NUMBER}',
        **dict.fromkeys(_TOOL_FILES, rf"""^(?:{_names(runtime)})[ =]+["']?(?:[a-z]+-)?{_NUMBER}"""),
        **_VERSION_FILES.get(runtime, {}),
    }
    if runtime.endswith("-sdk"):
        plugins = (it for it in repo.names_with(".kt") if "Convention" in it or "Android" in it[:7])
        patterns = dict.fromkeys((*_ANDROID_FILES, *plugins), _ANDROID.format(runtime.removesuffix("-sdk")))
    floors = _pinned(repo, runtime, _FLOORS.get(runtime, {}))
    required = (it._replace(constraint=f">={it.constraint}", kind="requires") for it in floors)
    return [*_pinned(repo, runtime, patterns), *required]


@fact
def set_up_tools(repo: Repo) -> set[str]:
    """Whatever a file of tool versions or an image gives a version, well known or not."""
    listed = (name for path in repo.named(*_TOOL_FILES) for name in _TOOL.findall(repo.text(path) or ""))
    texts = (repo.text(path) or "" for path in _set_ups(repo))
    return {*listed, *(name for text in texts for name in _IMAGE.findall(text))}


def locked(repo: Repo, package: str) -> Iterator[Declaration]:
    """Only for ecosystems whose manifests often leave the version open."""
    name = re.escape(package)
    return _pinned(repo, package, {file: pattern.replace("NAME", name) for file, pattern in _LOCKED.items()})


@fact
def runs(repo: Repo, runtime: str) -> Sequence[Declaration]:
    """Every version that follows its name in a workflow or an image: `node-version: [20, 22]`, `node:22`."""
    pattern = re.compile(
        rf"""(?:{_names(runtime)})(?:[-_]?versions?)?["']?[:=]((?:(?:[\s"',[-]|\bv)*+\d\d?(?:\.[\d.x]++)?+(?!\w))+)"""
    )
    return [
        Declaration(runtime, number, path, "runs")
        for path in _set_ups(repo)
        for numbers in pattern.findall((repo.text(path) or "").lower())
        for number in re.findall(_NUMBER, numbers)
    ]


def _pinned(repo: Repo, package: str, patterns: dict[str, str]) -> Iterator[Declaration]:
    for name, pattern in patterns.items():
        for path in repo.named(name):
            for number in re.findall(pattern, repo.text(path) or "", re.MULTILINE):
                yield Declaration(package, number, path, "pins")


def _names(runtime: str) -> str:
    return "|".join(filter(None, (runtime, _OTHER_NAMES.get(runtime))))


@fact
def _set_ups(repo: Repo) -> Sequence[str]:
    images = (name for name in repo.by_name if "ockerfile" in name or is_a_compose_file(name))
    ci = (
        path
        for path in repo.with_suffix(".yml", ".yaml")
        if path.startswith((".github/", ".gitlab", ".circleci/"))
    )
    return [*ci, *repo.sorted_paths(images)]


def is_a_compose_file(name: str) -> bool:
    return name.startswith(("docker-compose", "compose."))

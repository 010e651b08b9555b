"""What each kind of manifest declares: its runtime, its packages, and as `OWN` its own release."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from ctxaudit.base.memo import fact
from ctxaudit.repo import Repo
from ctxaudit.repo.data import dig, load_json, load_toml, load_yaml, strings, table
from ctxaudit.repo.paths import basename
from ctxaudit.toolchain.stack.declarations import Declaration

OWN = "."
Pairs = Iterator[tuple[str, Any]]
_REQUIREMENT = re.compile(r"\s*([A-Za-z][\w.-]*)(?:\[[^]]*\])?\s*([<>=~!][^;#\\]*)?")


def normal(package: str) -> str:
    return package.lower().replace("_", "-")


@fact
def declared_in(repo: Repo, path: str) -> Sequence[Declaration]:
    name = basename(path)
    read = _READERS.get(name) or next(read for ending, read in _BY_ENDING.items() if name.endswith(ending))
    return [
        Declaration(normal(package), version.strip() if isinstance(version, str) else "", path)
        for package, version in read(repo, path)
        if package != OWN or version
    ]


@fact
def manifests(repo: Repo) -> Sequence[str]:
    texts = (
        path
        for path in repo.with_suffix(".txt")
        if "requirements" in path.rsplit("/", 2)[-2:][0] + basename(path)
    )
    return [*repo.named(*_READERS), *repo.with_suffix(".csproj", ".props", ".gemspec"), *texts]


def _package_json(repo: Repo, path: str) -> Pairs:
    data = load_json(repo, path)
    yield OWN, dig(data, "version")
    for key in ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies", "engines"):
        yield from table(data, key).items()
    yield from _catalogs(data)
    yield from _catalogs(dig(data, "workspaces"))


def _catalogs(data: Any) -> Pairs:
    for catalog in (dig(data, "catalog"), *table(data, "catalogs").values()):
        yield from table(catalog).items()


def _pyproject(repo: Repo, path: str) -> Pairs:
    data = load_toml(repo, path)
    poetry = table(data, "tool", "poetry")
    yield OWN, dig(data, "project", "version") or poetry.get("version")
    if python := dig(data, "project", "requires-python"):
        yield "python", python
    groups = [
        *table(data, "dependency-groups").values(),
        *table(data, "project", "optional-dependencies").values(),
    ]
    for group in (dig(data, "project", "dependencies"), dig(data, "tool", "uv", "dev-dependencies"), *groups):
        yield from _requirements(strings(group))
    for holder in (poetry, *table(poetry, "group").values()):
        yield from _tables(holder, "dependencies", "dev-dependencies")


def _requirements(lines: Sequence[str]) -> Pairs:
    return ((found[1], found[2]) for found in map(_REQUIREMENT.match, lines) if found)


def _tables(data: Any, *keys: str) -> Pairs:
    for key in keys:
        yield from ((name, dig(value, "version") or value) for name, value in table(data, key).items())


def _cargo(repo: Repo, path: str) -> Pairs:
    data = load_toml(repo, path)
    for holder in (data, dig(data, "workspace")):
        yield OWN, dig(holder, "package", "version")
        if isinstance(rust := dig(holder, "package", "rust-version"), str):
            yield "rust", f">={rust}"
        if isinstance(edition := dig(holder, "package", "edition"), str):
            yield "rust-edition", edition
        for name, version in _tables(holder, "dependencies", "dev-dependencies", "build-dependencies"):
            yield name, f"^{version}" if isinstance(version, str) and version[:1].isdigit() else version


def _composer(repo: Repo, path: str) -> Pairs:
    return _tables(load_json(repo, path), "require", "require-dev")


def _pubspec(repo: Repo, path: str) -> Pairs:
    data = load_yaml(repo, path)
    yield OWN, dig(data, "version")
    for name, version in _tables(data, "environment", "dependencies", "dev_dependencies"):
        yield "dart" if name == "sdk" else name, version


def _matching(
    *patterns: tuple[str, str, str], prepare: Callable[[str], str] = str
) -> Callable[[Repo, str], Pairs]:
    """Each pattern comes with the templates of a package and of its constraint."""

    def read(repo: Repo, path: str) -> Pairs:
        text = prepare(repo.text(path) or "")
        for pattern, package, constraint in patterns:
            for found in re.finditer(pattern, text, re.MULTILINE):
                yield found.expand(package), found.expand(constraint)

    return read


def _with_properties(text: str) -> str:
    """Maven's `${name}` stands for the element of that name."""
    values = dict(re.findall(r"<([\w.-]+)>(\d[\d.]*)</", text))
    return re.sub(r"(?<=>)\$\{([\w.-]+)\}", lambda it: values.get(it[1], it[0]), text)


_RUBY = _matching(
    (r"""^ *(?:gem|\w+\.add_\w*dependency)[ (]+["']([\w-]+)["']((?:, *["'][^"'\n]+["'])*)""", r"\1", r"\2"),
    (r"""^ *(?:ruby|\w+\.required_ruby_version *=) +["']([^"'\n]+)""", "ruby", r"\1"),
)
_COORDINATES = (r"""["'][\w.-]+\.[\w-]+:([\w.-]+)(?::(\d[\d.]*))?""", r"\1", r"\2")
_GRADLE = _matching(
    _COORDINATES,
    (r"""\b(\w+)(?:Version|_version) *= *["'](\d[\d.]*)""", r"\1", r"\2"),
    (
        r"""(?:LanguageVersion\.of\(|Toolchain\(|Version\.VERSION_|Compatibility = ["']?)(?:1[._])?(\d+)""",
        "java",
        r">=\1",
    ),
    (r"""org\.springframework\.boot["')]+ version ["']([\d.]+)""", "spring-boot", r"\1"),
    (r"""(?:kotlin\("\w+"\)|org\.jetbrains\.kotlin\.\w+["')]+) version ["']([\d.]+)""", "kotlin", r"\1"),
)
_DOTNET = _matching(
    (r"[>;]net(\d+)\.\d(?=[-;<])", "dotnet", r"\1"),
    (r'<Package(?:Reference|Version) Include="([\w.]+)"(?: Version="([\d.]+))?', r"\1", r"\2"),
)
_READERS: dict[str, Callable[[Repo, str], Pairs]] = {
    "package.json": _package_json,
    "pnpm-workspace.yaml": lambda repo, path: _catalogs(load_yaml(repo, path)),
    "pyproject.toml": _pyproject,
    "Pipfile": lambda repo, path: _tables(load_toml(repo, path), "packages", "dev-packages"),
    "setup.py": _matching((r"""python_requires *= *["']([^"'\n]+)""", "python", r"\1")),
    "setup.cfg": _matching((r"^python_requires *= *(.+)", "python", r"\1")),
    "Cargo.toml": _cargo,
    "go.mod": _matching(
        (r"^go (\S+)", "go", r">=\1"),
        (r"^(?:require |\t)(\S+?)(?:/v\d+)? v(\S+)$", r"\1", r"^\2"),
    ),
    "Package.swift": _matching(
        (r"swift-tools-version: *([\d.]+)", "swift", r">=\1"),
        (r'url: *"[^"\n]*/([\w-]+)(?:\.git)?"(?:,\s*[\w.(]*(?:from|exact)[:(] *"(\d[\d.]*))?', r"\1", r"\2"),
        (r'\.(iOS|macOS)\((?:\.v|")(\d+)', r"\1", r">=\2"),
    ),
    "Podfile": _matching((r"""^ *pod ["']([\w-]+)[^"'\n]*["'](?:, *["']([~>=\d][^"'\n]*))?""", r"\1", r"\2")),
    "build.sbt": _matching(
        (r'%+ *"([\w.-]+)" *%(?: *"(\d[\d.]*))?', r"\1", r"\2"),
        (r'scalaVersion *:= *"([\d.]+)', "scala", r"\1"),
    ),
    "Gemfile": _RUBY,
    "composer.json": _composer,
    "pubspec.yaml": _pubspec,
    "mix.exs": _matching((r'\belixir: "([^"\n]+)', "elixir", r"\1"), (r'\{:(\w+), "([^"\n]+)', r"\1", r"\2")),
    "build.gradle": _GRADLE,
    "build.gradle.kts": _GRADLE,
    "Versions.kt": _matching((r'\bconst val (\w+?)(?:_VERSION|Version)? = "(\d[\d.]*)', r"\1", r"\2")),
    "libs.versions.toml": _matching(
        _COORDINATES,
        (r'module *= *"[\w.-]+:([\w.-]+)", *version *= *"(\d[\d.]*)', r"\1", r"\2"),
        (r'^([\w-]+?)(?:-?[vV]ersion)? *= *"(\d[\d.]*)', r"\1", r"\2"),
        (r'^spring-?[bB]oot *= *"([\d.]+)"', "spring-boot", r"\1"),
    ),
    "pom.xml": _matching(
        (r"<artifactId>([\w.-]+)</artifactId>(?:\s*<version>(\d[\d.]*))?", r"\1", r"\2"),
        (r"<(?:java\.version|maven\.compiler\.\w+|release)>(?:1\.)?(\d+)<", "java", r">=\1"),
        (
            r"spring-boot-starter-parent</artifactId>\s*<version>([\d.]+)",
            "spring-boot",
            r"\1",
        ),
        (r"<(?!java\.)([\w-]+)[\w.-]*\.version>(\d[\d.]*)", r"\1", r"\2"),
        prepare=_with_properties,
    ),
}
_BY_ENDING: dict[str, Callable[[Repo, str], Pairs]] = {
    ".csproj": _DOTNET,
    ".props": _DOTNET,
    ".gemspec": _RUBY,
    ".txt": lambda repo, path: _requirements((repo.text(path) or "").split("\n")),
}

"""ktlint, which takes its options from EditorConfig."""

from collections.abc import Iterator
from itertools import chain

from ctxaudit.repo import Repo
from ctxaudit.toolchain.linters import editorconfig, files, jvm_builds
from ctxaudit.toolchain.linters.model import Meaning, Options, Origin, Setting, enforced
from ctxaudit.toolchain.linters.topics import Topic as T

_RULES: dict[str, Meaning] = {
    "final-newline": T.FINAL_NEWLINE,
    "import-ordering": T.IMPORT_ORDER,
    "no-trailing-spaces": T.TRAILING_SPACE,
    "class-naming": (T.CLASS_NAMES, "pascal"),
    "function-naming": (T.FUNCTION_NAMES, "camel"),
    "property-naming": (T.CONSTANT_NAMES, "upper"),
    "no-wildcard-imports": T.WILDCARD_IMPORTS,
}
_PLUGINS = ("ktlint", "kotlinter")
_CONSTANT_CASE = "ktlint_property_naming_constant_naming"
_WIDTHS = {"ktlint_official": 140, "android_studio": 100}


def settings(repo: Repo, path: str) -> Iterator[Setting]:
    catalogue = files.nearest(repo, path, "gradle/libs.versions.toml") or ""
    built = ((file, name) for name in _PLUGINS for file, _ in jvm_builds.mentioning(repo, path, name))
    listed = ((catalogue, name) for name in _PLUGINS if name in (repo.text(catalogue) or ""))
    build, plugin = next(chain(built, listed), ("", ""))
    if not build:
        return
    options = Options("ktlint", Origin(build, (plugin,), ""))
    options.given = editorconfig.properties(repo, path).given
    if options.get("ktlint").value == "disabled":
        return
    yield from options.always({T.STYLE_GUIDE: "kotlin"}, "partly")
    for rule, meaning in _RULES.items():
        if rule == "property-naming" and options.get(_CONSTANT_CASE).value == "pascal_case":
            continue
        if _is_on(options, rule):
            origin = options.home._replace(note=f"{rule} is a standard rule")
            is_lenient = rule == "no-wildcard-imports" and _allows_some_wildcards(options)
            is_lenient |= rule.endswith("-naming")  # Older releases lack these.
            yield from enforced((meaning,), "ktlint", origin, "partly" if is_lenient else "checks")
    # A build file can override these two, so they cannot prove a conflict.
    if _is_on(options, "indent"):
        yield from options.indent("indent_style", "tab", "indent_size", 4, "partly")
    if _is_on(options, "max-line-length"):
        width = _WIDTHS.get(options.get("ktlint_code_style").value)
        yield from options.number(T.LINE_LENGTH, "max_line_length", width, "partly")


def _allows_some_wildcards(options: Options) -> bool:
    is_official = options.get("ktlint_code_style").value in (None, "ktlint_official")
    allowed = options.get("ij_kotlin_packages_to_use_import_on_demand", "" if is_official else "java.util.*")
    return "*" in allowed.value


def _is_on(options: Options, rule: str) -> bool:
    if rule == "final-newline" and options.get("insert_final_newline").value == "false":
        return False
    level: object = options.get(f"ktlint_standard_{rule}", options.get("ktlint_standard").value).value
    return level != "disabled"

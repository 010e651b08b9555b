"""golangci-lint, in both versions of its configuration."""

from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import Any

from ctxaudit.base.lists import words
from ctxaudit.repo import Repo, patterns
from ctxaudit.repo.data import dig, items, strings, table
from ctxaudit.repo.paths import parent, relative_to
from ctxaudit.toolchain.linters import files, gofmt, habits
from ctxaudit.toolchain.linters.javascript import load_config
from ctxaudit.toolchain.linters.model import Meaning, Options, Origin, Setting, advised, enforced, idiom
from ctxaudit.toolchain.linters.runs import runs
from ctxaudit.toolchain.linters.topics import Topic as T

_CONFIGS = tuple(f".golangci.{ending}" for ending in ("json", "toml", "yaml", "yml"))
_PASSED_CONFIGS = tuple(f"{folder}/{name}" for folder in (".github", ".config") for name in _CONFIGS)
_STANDARD = ("errcheck", "staticcheck", "unused")
_FAST = ("funlen", "gocyclo", "godot", "lll", "mnd")
# Those of version 1, with the linters that matter here.
_PRESETS = {
    "bugs": ("errcheck", "errorlint"),
    "comment": ("godot",),
    "complexity": ("cyclop", "funlen", "gocyclo"),
    "error": ("errcheck", "errorlint", "wrapcheck"),
    "format": gofmt.FORMATTERS,
    "import": ("depguard", "gci", "goimports"),
    "metalinter": ("revive",),
    "module": ("depguard",),
    "style": ("depguard", "forbidigo", "forcetypeassert", "godot", "lll", "mnd", "revive", "wrapcheck"),
    "unused": ("unused",),
}
_LINTERS = {
    "errcheck": T.UNCHECKED_ERRORS,
    "errorlint": T.ERROR_WRAPPING,
    "forcetypeassert": T.UNCHECKED_ASSERTIONS,
    "godot": T.COMMENT_PERIODS,
    "mnd": T.MAGIC_NUMBERS,
    "unused": T.UNUSED_VARIABLES,
    "wrapcheck": T.ERROR_WRAPPING,
}
# The others that `all` turns on, and that habits.py knows.
_OTHERS = words("""
    bodyclose containedctx copyloopvar errname exhaustive gochecknoglobals gochecknoinits gocognit goconst
    godox intrange modernize nakedret noctx nonamedreturns paralleltest predeclared thelper unparam usetesting
""")
_LIMITS = {
    "lll": (T.LINE_LENGTH, "line-length", 120),
    "golines": (T.LINE_LENGTH, "max-len", 100),
    "funlen": (T.FUNCTION_LENGTH, "lines", 60),
    "gocyclo": (T.COMPLEXITY, "min-complexity", 30),
    "cyclop": (T.COMPLEXITY, "max-complexity", 10),
}
# `error-strings` is left out: it rates a capital letter below the default `confidence`.
_REVIVE: dict[str, Meaning] = {
    "context-as-argument": T.CONTEXT_FIRST,
    "dot-imports": idiom("no-dot-imports"),
    "error-naming": idiom("error-names"),
    "indent-error-flow": T.ELSE_AFTER_RETURN,
}
_REVIVE_BY_NAME = (
    "context-keys-type",
    "error-return",
    "exported",
    "receiver-naming",
    "unused-parameter",
    "var-naming",
)
# In version 1 these belong to stylecheck, and in version 2 to staticcheck.
_STYLE_CHECKS = {
    "ST1001": "no-dot-imports",
    "ST1005": "lowercase-errors",
    "ST1008": "errors-last",
    "ST1012": "error-names",
}
_TOOL = "golangci-lint"


def settings(repo: Repo, path: str) -> Iterator[Setting]:
    if config := files.nearest(repo, path, *_CONFIGS):
        yield from _configured(repo, path, config)
    elif config := files.nearest(repo, path, *_PASSED_CONFIGS):
        # It holds only in the runs that are given it.
        yield from (setting._replace(strength="partly") for setting in _configured(repo, path, config))
    else:
        for run in runs(repo, path, "golangci-lint run")[:1]:
            if run.flags().keys() <= {"timeout", "fix", "v", "verbose"}:
                yield from enforced((T.UNCHECKED_ERRORS,), _TOOL, run.origin, "partly")


def _configured(repo: Repo, path: str, config: str) -> Iterator[Setting]:
    if not isinstance(data := load_config(repo, config), dict):
        return
    own = table(data, "linters", "settings") | table(data, "formatters", "settings")
    own = own if "version" in data else own | table(data, "linters-settings")
    relative = relative_to(path, parent(config))
    for name in (name for name in _enabled(data) if not _is_excluded(data, name, relative)):
        origin = Origin(config, ("linters", name), f"{name} is on")
        options = Options(_TOOL, origin)
        options.add(config, table(own, name), name)
        if name in gofmt.FORMATTERS:
            yield from gofmt.formatted_by(name, origin)
        if name in _LINTERS:
            passes_blanks = name == "errcheck" and options.get("check-blank").value is not True
            is_partial = passes_blanks or name == "errorlint"
            yield from enforced((_LINTERS[name],), _TOOL, origin, "partly" if is_partial else "checks")
        yield from enforced(((T.NAMED_RULE, name),), _TOOL, origin, "partly")
        yield from options.choice(T.IDIOM, "locale", None, {"US": "us-english", "UK": "uk-english"}, "partly")
        if name == "nolintlint" and dig(own, name, "require-explanation") is True:
            yield from enforced((idiom("explained-suppressions"),), _TOOL, origin, "partly")
        if name == ("staticcheck" if "version" in data else "stylecheck"):
            yield from enforced(_style_checks(table(own, name)), _TOOL, origin, "partly")
        if name == "revive":
            yield from _revive(table(own, name), origin, _hides_comments(data))
        if name == "gofmt" and "any" in (
            dig(rule, "replacement") for rule in items(own, name, "rewrite-rules")
        ):
            yield from enforced((idiom("any-alias"),), name, origin, "partly")
        if name in _LIMITS:
            yield from options.number(*_LIMITS[name])
        yield from enforced(((T.BANNED_NAME, each) for each in _banned(table(own, name))), _TOOL, origin)
        if name in ("depguard", "forbidigo"):
            yield from enforced(advised(table(own, name)), _TOOL, origin, "partly")
        yield from options.choice(T.BLANK_ERRORS, "check-blank", False, {True: True})
        yield from options.choice(T.UNCHECKED_ASSERTIONS, "check-type-assertions", False, {True: True})


def _style_checks(options: dict[str, Any]) -> Iterator[Meaning]:
    """The last entry of `checks` that covers a check decides."""
    checks = strings(options, "checks") or ["all"]
    for code, name in _STYLE_CHECKS.items():
        covering = [it for it in checks if fnmatchcase(code, it.lstrip("-").replace("all", "*"))]
        if covering and not covering[-1].startswith("-"):
            yield idiom(name)


def _hides_comments(data: dict[str, Any]) -> bool:
    """Whether reports of missing comments may be dropped. Version 1 does so by default."""
    own = table(data, "linters", "exclusions")
    texts = (text for rule in items(own, "rules") for text in strings(rule, "text"))
    return (
        "version" not in data
        or "comments" in strings(own, "presets")
        or any("comment" in text or "exported" in text for text in texts)
    )


def _revive(options: dict[str, Any], origin: Origin, hides_comments: bool) -> Iterator[Setting]:
    """Any option drops the default rules."""
    rules = items(options.get("rules"))
    listed = {name: not dig(rule, "disabled") for rule in rules for name in strings(rule, "name")}
    has_defaults = not options or options.get("enable-all-rules") or options.get("enable-default-rules")
    narrowed = [dig(rule, "name") for rule in rules if dig(rule, "arguments") or dig(rule, "exclude")]
    on = [name for name, is_on in (dict.fromkeys(_REVIVE_BY_NAME, not options) | listed).items() if is_on]
    if "exported" in on and not hides_comments:
        yield from enforced((T.DOCSTRINGS,), _TOOL, origin, "partly")
    yield from habits.named(_TOOL, dict.fromkeys(on, origin))
    for name, meaning in _REVIVE.items():
        if listed.get(name, has_defaults):
            yield from enforced((meaning,), _TOOL, origin, "partly" if name in narrowed else "checks")


def _banned(options: dict[str, Any]) -> Iterator[str]:
    """The plain names in forbidigo's patterns, and the packages that depguard denies everywhere."""
    for entry in items(options.get("forbid")):
        for pattern in (*strings(entry), *strings(entry, "p"), *strings(entry, "pattern")):
            yield pattern.replace("\\.", ".").lstrip("^").partition("(")[0].rstrip("$\\")
    for rule in table(options, "rules").values():
        wanted = [glob for glob in strings(rule, "files") if not glob.startswith("!")]
        if not wanted or "$all" in wanted:
            yield from (name for entry in items(rule, "deny") for name in strings(entry, "pkg"))


def _enabled(data: dict[str, Any]) -> list[str]:
    linters = table(data, "linters")
    base = _base(linters)
    if linters.get("fast") or linters.get("default") == "fast":
        base = [name for name in base if name in _FAST]
    names = dict.fromkeys((*base, *strings(linters, "enable"), *strings(data, "formatters", "enable")))
    return [name for name in names if name not in strings(linters, "disable")]


def _base(linters: dict[str, Any]) -> list[str]:
    if linters.get("enable-all") or linters.get("default") in ("all", "fast"):
        # Version 2 keeps the formatters apart.
        every = [name for preset in _PRESETS.values() for name in preset]
        every += sorted(_OTHERS)
        return [name for name in every if "default" not in linters or name not in gofmt.FORMATTERS]
    if presets := strings(linters, "presets"):
        return [name for preset in presets for name in _PRESETS.get(preset, ())]
    return [] if linters.get("disable-all") or linters.get("default") == "none" else [*_STANDARD]


def _is_excluded(data: dict[str, Any], linter: str, path: str) -> bool:
    """Whether all that the linter reports in a file is dropped."""

    def finds(holder: Any, *keys: str) -> bool:
        expressions = (patterns.regex(each) for key in keys for each in strings(holder, key))
        return any(match and match(path) for match in expressions)

    kind = "formatters" if linter in strings(data, "formatters", "enable") else "linters"
    own = table(data, kind, "exclusions")
    rules = (*items(own.get("rules")), *items(data, "issues", "exclude-rules"))
    return (
        finds(own, "paths")
        or finds(data.get("issues"), "exclude-dirs", "exclude-files")
        or any(
            linter in strings(rule, "linters")
            and table(rule).keys().isdisjoint(("text", "source"))
            and (finds(rule, "path") if "path" in rule else not finds(rule, "path-except"))
            for rule in rules
        )
    )

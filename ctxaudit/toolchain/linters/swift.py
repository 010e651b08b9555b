"""swift-format, SwiftFormat, SwiftLint, and the compiler features that Package.swift turns on."""

import re
from collections.abc import Iterator

from ctxaudit.base.lists import words
from ctxaudit.repo import Repo
from ctxaudit.repo.data import dig, items, load_json, load_yaml, strings, table
from ctxaudit.repo.paths import parent
from ctxaudit.toolchain.linters import habits
from ctxaudit.toolchain.linters.files import Table, listed, matches, nearest
from ctxaudit.toolchain.linters.model import Options, Origin, Setting, as_number, enforced
from ctxaudit.toolchain.linters.runs import options_in_use, runs
from ctxaudit.toolchain.linters.topics import Topic as T

_FEATURE = re.compile(r'^[^/\n]{0,200}\.enable(?:Upcoming|Experimental)Feature\("(\w+)"', re.MULTILINE)
_FLAG = re.compile(r"^(--[\w-]+) +(.*)", re.MULTILINE)
_SECTION = re.compile(r"^(?:\[|--filter )", re.MULTILINE)
_LINT_CONFIGS = (".swiftlint.yml", ".swiftlint.yaml")
_DEFAULT_LINTS = {"force_cast": T.CASTS, "trailing_whitespace": T.TRAILING_SPACE}
_OPT_IN_LINTS = {
    "force_unwrapping": T.NON_NULL,
    "sorted_imports": T.IMPORT_ORDER,
    "missing_docs": T.DOCSTRINGS,
}
# The default rules of each tool that habits.py knows.
_SWIFTLINT_RULES = words("""
    force_try identifier_name nesting todo trailing_newline trailing_semicolon type_name
""")
_SWIFT_FORMAT_RULES = words("""
    AlwaysUseLowerCamelCase DoNotUseSemicolons OrderedImports ReplaceForEachWithForLoop
    TypeNamesShouldBeCapitalized
""")
_SWIFTFORMAT_RULES = words("""
    linebreakAtEndOfFile modifierOrder preferForLoop redundantSelf semicolons sortImports trailingCommas
    trailingSpace unusedArguments
""")
# The options that turn such a rule around.
_REVERSALS = {
    "redundantSelf": (("--self", "insert"),),
    "trailingCommas": (("--commas", "inline"), ("--trailing-commas", "never")),
}
_LIMITS = {
    "cyclomatic_complexity": (T.COMPLEXITY, 10),
    "file_length": (T.FILE_LENGTH, 400),
    "function_body_length": (T.FUNCTION_LENGTH, 50),
    "function_parameter_count": (T.PARAMETERS, 5),
    "line_length": (T.LINE_LENGTH, 120),
}


def settings(repo: Repo, path: str) -> Iterator[Setting]:
    yield from _formatter(repo, path)
    if config := nearest(repo, path, ".swiftformat"):
        yield from _community_formatter(repo, config)
    if config := nearest(repo, path, *_LINT_CONFIGS):
        yield from _linter(repo, path, config)
    if manifest := nearest(repo, path, "Package.swift"):
        for name in _FEATURE.findall(repo.text(manifest) or ""):
            yield Setting(T.NAMED_RULE, name, "Swift", Origin(manifest, (name,), f"{name} is on"))


def _formatter(repo: Repo, path: str) -> Iterator[Setting]:
    config = nearest(repo, path, ".swift-format", ".swift-format.json")
    values = table(load_json(repo, config or ""))
    section = Table(config, "", values | table(values, "indentation")) if config else None
    found = [*runs(repo, path, "swift-format"), *runs(repo, path, "swift format")]
    options = options_in_use("swift-format", section, found)
    if options and (config or not any("configuration" in run.flags() for run in found)):
        yield from options.number(T.LINE_LENGTH, "lineLength", 100, "formats")
        yield from options.indent("tabs", 1, "spaces", 2, "formats")
        # A table of rules turns off those that it leaves out.
        rules = table(values, "rules") or dict.fromkeys(sorted(_SWIFT_FORMAT_RULES), True)
        on = (name for name, is_on in rules.items() if is_on is True)
        yield from habits.named(options.tool, {name: _rule_in(options.home.path, name) for name in on})


def _community_formatter(repo: Repo, config: str) -> Iterator[Setting]:
    # The sections that follow are for some files only.
    text = _SECTION.split(repo.text(config) or "", 1)[0].replace("\\\n", " ")
    flags = [(name, value) for name, values in _FLAG.findall(text) for value in listed(values)]
    options = Options("SwiftFormat", Origin(config, (), ""))
    options.add(config, dict(flags))
    if _formats(flags, "indent"):
        yield from options.number(T.INDENT, "--indent", None, "formats")
        yield from options.choice(T.INDENT, "--indent", None, {"tab": "tab", "tabs": "tab"}, "formats")
    if _formats(flags, "wrap"):
        for name in ("--maxwidth", "--max-width"):
            yield from options.number(T.LINE_LENGTH, name, None)
    defaults = (name for name in sorted(_SWIFTFORMAT_RULES) if _formats(flags, name))
    on = (*defaults, *(value for name, value in flags if name in ("--enable", "--rules")))
    kept = (name for name in on if set(flags).isdisjoint(_REVERSALS.get(name, ())))
    yield from habits.named(options.tool, {name: _rule_in(config, name) for name in kept})
    yield from options.choice(T.IDIOM, "--self", None, {"insert": "self"}, "partly")


def _rule_in(config: str, name: str) -> Origin:
    return Origin(config, (name,), f"{name} is on")


def _formats(flags: list[tuple[str, str]], rule: str) -> bool:
    """Whether one of SwiftFormat's default rules is on."""
    is_off = "--rules" in dict(flags) or ("--disable", rule) in flags or ("--disable", "all") in flags
    return not is_off or ("--rules", rule) in flags or ("--enable", rule) in flags


def _linter(repo: Repo, path: str, config: str) -> Iterator[Setting]:
    data = load_yaml(repo, config)
    included = strings(data, "included")
    if matches(strings(data, "excluded"), path, config) or (included and not matches(included, path, config)):
        return
    # A file that refines another shows only what it turns on itself.
    is_nested = parent(config) and nearest(repo, parent(config), *_LINT_CONFIGS)
    defaults = (
        []
        if is_nested or dig(data, "parent_config")
        else [*_DEFAULT_LINTS, *sorted(_SWIFTLINT_RULES), *_LIMITS]
    )
    enabled = strings(data, "only_rules") or [*defaults, *strings(data, "opt_in_rules")]
    for rule in (rule for rule in enabled if rule not in strings(data, "disabled_rules")):
        origin = Origin(config, (rule,), f"{rule} is on")
        if topic := (_DEFAULT_LINTS | _OPT_IN_LINTS).get(rule):
            yield Setting(topic, True, "SwiftLint", origin)
        own = dig(data, rule)
        if rule == "indentation_width" and (width := as_number(dig(own, rule))):
            yield Setting(T.INDENT, width, "SwiftLint", origin._replace(note=f"{rule} is {width}"), "partly")
        # With nothing required, the rule forbids a copyright line.
        if rule == "file_header" and (dig(own, "required_string") or dig(own, "required_pattern")):
            yield from enforced((T.LICENSE_HEADER,), "SwiftLint", origin, "partly")
        yield from habits.named("SwiftLint", {rule: origin})
        if rule in _LIMITS:
            topic, default = _LIMITS[rule]
            if limit := as_number(dig(own, "warning") or next(iter(items(own)), own) or default):
                yield Setting(topic, limit, "SwiftLint", origin._replace(note=f"{rule} is {limit}"), "partly")

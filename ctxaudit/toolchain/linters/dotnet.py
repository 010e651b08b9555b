"""The C# compiler, the .NET analyzers as EditorConfig sets them, and StyleCop."""

import re
from collections.abc import Iterator, Sequence

from ctxaudit.base.memo import fact
from ctxaudit.repo import Repo
from ctxaudit.repo.paths import join, parent
from ctxaudit.toolchain.linters import editorconfig
from ctxaudit.toolchain.linters.files import listed, nearest, upwards
from ctxaudit.toolchain.linters.model import Meaning, Options, Origin, Setting, enforced, idiom
from ctxaudit.toolchain.linters.topics import Topic as T

_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_SEVERITY = re.compile(r"dotnet_diagnostic\.(\w+)\.severity")
_BANNED = re.compile(r"^([TMPF]):([\w.]+)", re.MULTILINE)
_SHARED_FILES = ("Directory.Build.props", "Directory.Build.targets", "Directory.Packages.props")
_SILENT = ("none", "silent", "refactoring")
_TOOL = "Roslyn"
# Each option, with what its values ask for. `*` is any value but "false", "never" and "unset".
_OPTIONS: dict[str, dict[str, Meaning]] = {
    "csharp_new_line_before_open_brace": {"all": idiom("allman"), "none": idiom("same-line-braces")},
    "csharp_prefer_braces": {"true": T.BRACES},
    "csharp_prefer_simple_using_statement": {"*": idiom("using-declarations")},
    "csharp_preferred_modifier_order": {"*": idiom("modifier-order")},
    "csharp_style_expression_bodied_methods": {"*": idiom("expression-bodies")},
    "csharp_style_expression_bodied_properties": {"*": idiom("expression-bodies")},
    "csharp_style_implicit_object_creation_when_type_is_apparent": {"*": idiom("target-typed-new")},
    "csharp_style_namespace_declarations": {"file_scoped": idiom("file-scoped-namespaces")},
    "csharp_style_pattern_matching_over_is_with_cast_check": {"*": idiom("pattern-matching")},
    "csharp_style_prefer_pattern_matching": {"*": idiom("pattern-matching")},
    "csharp_style_prefer_primary_constructors": {"*": idiom("primary-constructors")},
    "csharp_style_prefer_switch_expression": {"*": idiom("switch-expressions")},
    "csharp_style_var_when_type_is_apparent": {"true": idiom("var"), "false": idiom("no-var")},
    "csharp_using_directive_placement": {"outside_namespace": idiom("usings-outside")},
    "dotnet_sort_system_directives_first": {"*": T.IMPORT_ORDER},
    "dotnet_style_predefined_type_for_locals_parameters_members": {"*": idiom("type-keywords")},
    "dotnet_style_prefer_collection_expression": {"*": idiom("collection-expressions")},
    "dotnet_style_prefer_is_null_check_over_reference_equality_method": {"*": idiom("is-null")},
    "dotnet_style_qualification_for_field": {"true": idiom("self"), "false": idiom("no-self")},
    "dotnet_style_readonly_field": {"*": idiom("readonly-fields")},
    "dotnet_style_require_accessibility_modifiers": {
        "always": T.EXPLICIT_API,
        "for_non_interface_members": T.EXPLICIT_API,
    },
    "file_header_template": {"*": T.LICENSE_HEADER},
}
_STYLECOP: dict[str, Meaning] = {
    "SA1028": T.TRAILING_SPACE,
    "SA1101": idiom("self"),
    "SA1121": idiom("type-keywords"),
    "SA1124": idiom("no-regions"),
    "SA1206": idiom("modifier-order"),
    "SA1208": T.IMPORT_ORDER,
    "SA1300": (T.CLASS_NAMES, "pascal"),
    "SA1302": idiom("interface-prefix"),
    "SA1312": (T.VARIABLE_NAMES, "camel"),
    "SA1400": T.EXPLICIT_API,
    "SA1402": idiom("one-type-per-file"),
    "SA1500": idiom("allman"),
    "SA1503": T.BRACES,
    "SA1600": T.DOCSTRINGS,
    "SA1633": T.LICENSE_HEADER,
}
# These count only where a severity turns them on.
_DIAGNOSTICS: dict[str, Meaning] = _STYLECOP | {
    "CA1507": idiom("nameof"),
    "CA2007": idiom("configure-await"),
    "IDE0005": T.UNUSED_IMPORTS,
    "IDE0011": T.BRACES,
    "IDE0040": T.EXPLICIT_API,
    "IDE0044": idiom("readonly-fields"),
    "IDE0161": idiom("file-scoped-namespaces"),
}
_KINDS = {
    "class": T.CLASS_NAMES,
    "field": T.FIELD_NAMES,
    "interface": T.TYPE_NAMES,
    "local": T.VARIABLE_NAMES,
    "method": T.FUNCTION_NAMES,
}
_CASES = {"pascal_case": "pascal", "camel_case": "camel", "all_upper": "upper"}


def settings(repo: Repo, path: str) -> Iterator[Setting]:
    """But for the nullable context, each is `partly`: whether it fails a build depends on the SDK."""
    build, options = _build_files(repo, parent(path)), editorconfig.properties(repo, path)
    if origin := _switched_on(build, "Nullable"):
        yield Setting(T.NULLABLE_REFERENCES, True, "C#", origin)
    muted = {
        code for _, text in build for value in _values(text, "NoWarn") for code in re.findall(r"\w+", value)
    }

    def is_on(code: str) -> bool:
        return muted.isdisjoint((code, code.removeprefix("CS"))) and _severity(options, code) not in _SILENT

    if (origin := _switched_on(build, "GenerateDocumentationFile")) and is_on("CS1591"):
        yield Setting(T.DOCSTRINGS, True, "C#", origin, "partly")
    for file in [file for file, text in build if "StyleCop.Analyzers" in text][:1]:
        if not _may_mute_in_bulk(build, options) and not nearest(repo, path, ".globalconfig"):
            origin = Origin(file, ("StyleCop.Analyzers",), "StyleCop does this by default", is_default=True)
            yield from enforced(
                (_STYLECOP[it] for it in _STYLECOP if is_on(it)), "StyleCop", origin, "partly"
            )
    for key, (_, origin) in options.given.items():
        if (found := _SEVERITY.fullmatch(key)) and is_on(code := found[1].upper()):
            meanings = [_DIAGNOSTICS[code]] if code in _DIAGNOSTICS else []
            # The key was read in lower case, and the file has the code in capitals.
            written = origin._replace(keys=(*origin.keys, key.replace(found[1], code)))
            yield from enforced((*meanings, (T.NAMED_RULE, code)), _TOOL, written, "partly")
    yield from _styles(options)
    if any("BannedApiAnalyzers" in text for _, text in build):
        yield from _banned_symbols(repo)
    yield from _names(options)


@fact
def _build_files(repo: Repo, folder: str) -> Sequence[tuple[str, str]]:
    """The project and the files that it shares with others, each with its text. The first wins."""
    inside = join(folder, "_")
    projects = (
        join(at, name) for at in upwards(inside) for name in repo.children(at) if name.endswith(".csproj")
    )
    found = (next(projects, None), *(nearest(repo, inside, name) for name in _SHARED_FILES))
    return [(file, _COMMENT.sub("", repo.text(file) or "")) for file in found if file]


@fact
def _banned_symbols(repo: Repo) -> Sequence[Setting]:
    """Without their namespaces, as prose writes them. A project chooses its list, so each is `partly`."""
    found: list[Setting] = []
    for file in repo.named("BannedSymbols.txt"):
        for kind, symbol in _BANNED.findall(repo.text(file) or ""):
            name = ".".join(symbol.split(".")[-1 if kind == "T" else -2 :])
            found.append(
                Setting(T.BANNED_NAME, name, _TOOL, Origin(file, (symbol,), f"bans {symbol}"), "partly")
            )
    return found


def _may_mute_in_bulk(build: Sequence[tuple[str, str]], options: Options) -> bool:
    """By a rule set, or by one severity for all analyzers or for one of StyleCop's categories."""
    in_bulk = ("dotnet_analyzer_diagnostic.severity", "dotnet_analyzer_diagnostic.category-stylecop")
    return any("RuleSet" in text for _, text in build) or any(
        _text(options, key) in _SILENT for key in options.given if key.startswith(in_bulk)
    )


def _values(text: str, name: str) -> list[str]:
    return re.findall(rf"<{name}(?: [^<>]*)?>\s*([^<]*)", text)


def _switched_on(build: Sequence[tuple[str, str]], name: str) -> Origin | None:
    for file, text in build:
        if values := _values(text, name):
            is_on = values[-1].strip().lower() in ("enable", "true")
            return Origin(file, (name,), f"{name} is on") if is_on else None
    return None


def _text(options: Options, name: str) -> str:
    return str(options.get(name, "").value).partition("#")[0].strip()


def _severity(options: Options, code: str) -> str:
    return _text(options, f"dotnet_diagnostic.{code.lower()}.severity")


def _styles(options: Options) -> Iterator[Setting]:
    for name in filter(options.given.__contains__, _OPTIONS):
        value, _, severity = map(str.strip, _text(options, name).partition(":"))
        value = "all" if {"methods", "types", "control_blocks"} <= {*listed(value)} else value
        meaning = _OPTIONS[name].get(value if value in ("false", "never", "unset", *_OPTIONS[name]) else "*")
        if meaning and severity not in _SILENT:
            yield from enforced((meaning,), _TOOL, options.given[name].origin, "partly")


def _names(options: Options) -> Iterator[Setting]:
    """A naming rule joins a group of symbols to a style."""
    for key, (_, origin) in options.given.items():
        rule, _, part = key.rpartition(".")
        if not rule.startswith("dotnet_naming_rule.") or part != "severity" or _text(options, key) in _SILENT:
            continue
        symbols = f"dotnet_naming_symbols.{_text(options, f'{rule}.symbols')}"
        style = f"dotnet_naming_style.{_text(options, f'{rule}.style')}"
        kinds = listed(_text(options, f"{symbols}.applicable_kinds"))
        is_constant = "const" in _text(options, f"{symbols}.required_modifiers")
        topics = [T.CONSTANT_NAMES] if is_constant else [_KINDS[kind] for kind in kinds if kind in _KINDS]
        case = _CASES.get(_text(options, f"{style}.capitalization"))
        affix = _text(options, f"{style}.required_prefix") or _text(options, f"{style}.required_suffix")
        named = {"i": "interface-prefix", "_": "underscore-fields", "async": "async-suffix"}.get(affix)
        meanings = [*((topic, case) for topic in topics if case), *([idiom(named)] if named else [])]
        yield from enforced(meanings, _TOOL, origin, "partly")

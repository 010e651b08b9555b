"""Checkstyle."""

import re
from collections.abc import Iterator, Sequence
from xml.etree import ElementTree

from ctxaudit.base.lists import words
from ctxaudit.base.memo import fact
from ctxaudit.repo import Repo
from ctxaudit.toolchain.linters import jvm_builds
from ctxaudit.toolchain.linters.files import nearest
from ctxaudit.toolchain.linters.model import Meaning, Options, Origin, Setting, Strength, enforced
from ctxaudit.toolchain.linters.topics import Topic as T

_FOLDERS = (
    "",
    "config/checkstyle/",
    "checkstyle/",
    ".checkstyle/",
    "config/",
    "src/checkstyle/",
    "tools/maven/",
)
_CONFIGS = tuple(f"{folder}checkstyle.xml" for folder in _FOLDERS)
_MODULES: dict[str, tuple[Meaning, ...]] = {
    "AvoidStarImport": (T.WILDCARD_IMPORTS,),
    "ConstantName": ((T.CONSTANT_NAMES, "upper"),),
    "CustomImportOrder": (T.IMPORT_ORDER,),
    "FileTabCharacter": ((T.INDENT, "space"),),
    "ImportOrder": (T.IMPORT_ORDER,),
    "EmptyCatchBlock": (T.EMPTY_CATCH,),
    "Header": (T.LICENSE_HEADER,),
    "MemberName": ((T.FIELD_NAMES, "camel"),),
    "RegexpHeader": (T.LICENSE_HEADER,),
    "LocalVariableName": ((T.VARIABLE_NAMES, "camel"),),
    "MagicNumber": (T.MAGIC_NUMBERS,),
    "MethodName": ((T.FUNCTION_NAMES, "camel"),),
    "NeedBraces": (T.BRACES,),
    "NewlineAtEndOfFile": (T.FINAL_NEWLINE,),
    "TypeName": ((T.CLASS_NAMES, "pascal"), (T.TYPE_NAMES, "pascal")),
    "UnusedImports": (T.UNUSED_IMPORTS,),
}
# These report nothing until a property is set.
_IDLE = ("CustomImportOrder", "Header", "RegexpHeader")
_XML_FILE = re.compile(r"(?<![\w.-])(?!pom\.)[\w.-]{1,80}\.xml\b")
_GOOGLE = ((T.STYLE_GUIDE, "google"), (T.LINE_LENGTH, 100), (T.INDENT, 2))
_GOOGLE_MODULES = (
    *("AvoidStarImport", "CustomImportOrder", "EmptyCatchBlock", "FileTabCharacter", "LocalVariableName"),
    *("MemberName", "MethodName", "NeedBraces", "TypeName"),
)
# Nearly every other property exempts some code.
_EXEMPTING_NOTHING = words("""
    severity id fileExtensions tabWidth max eachLine ignorePattern header headerFile charset lineSeparator
    processJavadoc basicOffset braceAdjustment caseIndent throwsIndent arrayInitIndent lineWrappingIndentation
    forceStrictCondition groups staticGroups option separated customImportOrderRules
""")
_FILTERS = re.compile(r'"(?:Suppression(?:Xpath)?(?:Single)?Filter|BeforeExecutionExclusionFileFilter)"')
# Checkstyle has no module for these, so its users forbid a pattern.
_SHAPES: dict[str, Meaning] = {
    **dict.fromkeys((r"\s+$", r"[ \t]+$", r" +$"), T.TRAILING_SPACE),
    **dict.fromkeys((r"^\t* ", r"^\t* +\t*\S", r"^\t* +"), (T.INDENT, "tab")),
}
_LINE_SEARCHES = ("RegexpSingleline", "RegexpSinglelineJava")
_LIMITS = {
    "CyclomaticComplexity": (T.COMPLEXITY, "max", 10),
    "FileLength": (T.FILE_LENGTH, "max", 2000),
    "Indentation": (T.INDENT, "basicOffset", 4),
    "LineLength": (T.LINE_LENGTH, "max", 80),
    "MethodLength": (T.FUNCTION_LENGTH, "max", 150),
    "ParameterNumber": (T.PARAMETERS, "max", 7),
}


def settings(repo: Repo, path: str) -> Sequence[Setting]:
    if config := nearest(repo, path, *_CONFIGS):
        found = _settings_in(repo, config)
        return _in_part(found) if _may_be_left_out(repo, path, config) else found
    for file, text in jvm_builds.mentioning(repo, path, "checkstyle"):
        if found := _named_in(repo, file, text):
            return _in_part(found)
    return ()


def _in_part(found: Sequence[Setting]) -> Sequence[Setting]:
    return [setting._replace(strength="partly") for setting in found]


def _may_be_left_out(repo: Repo, path: str, config: str) -> bool:
    """Filters name files that are not resolved here, and Maven leaves tests out unless it is told not to."""
    if _FILTERS.search(repo.text(config) or ""):
        return True
    builds = [*jvm_builds.mentioning(repo, path, "checkstyle")]
    is_by_maven = any(file.endswith("pom.xml") for file, _ in builds)
    texts = " ".join(text for _, text in builds)
    skips_tests = is_by_maven and "<includeTestSourceDirectory>true" not in texts
    return "<suppressionsLocation>" in texts or (skips_tests and "/src/test/" in f"/{path}")


@fact
def _named_in(repo: Repo, build: str, text: str) -> Sequence[Setting]:
    """Those of a configuration that a build file names. It may hold for some modules only."""
    names = dict.fromkeys(_XML_FILE.findall(text))
    own = [setting for file in repo.named(*names)[:20] for setting in _settings_in(repo, file)]
    if own or "google_checks.xml" not in names:
        return own
    origin = Origin(build, ("google_checks.xml",), "uses Google's checks")
    meanings = (meaning for name in _GOOGLE_MODULES for meaning in _MODULES[name])
    return [*enforced((*meanings, *_GOOGLE), "Checkstyle", origin)]


@fact
def _settings_in(repo: Repo, config: str) -> Sequence[Setting]:
    text = repo.text(config) or ""
    try:
        # An entity can stand for another file, or for gigabytes of text.
        pending = [] if "<!ENTITY" in text else [(ElementTree.fromstring(text.lstrip()), "error")]
    except (ElementTree.ParseError, ValueError):
        return ()
    found: list[Setting] = []
    while pending:
        module, severity = pending.pop()
        own = {each.get("name", ""): each.get("value", "") for each in module.findall("property")}
        severity = own.get("severity", severity)
        pending += ((inner, severity) for inner in reversed(module.findall("module")))
        if severity != "ignore":
            found += _module(config, module.get("name", ""), own)
    # Where a tab has a width, `Indentation` counts columns, and so says nothing of tabs or spaces.
    counts_tabs = '"tabWidth"' in text and "FileTabCharacter" not in text
    return [each for each in found if not (counts_tabs and each.topic is T.INDENT and each.value != "tab")]


def _forbids(name: str, properties: dict[str, str]) -> bool:
    """Whether any match of its pattern is reported. `Regexp` demands a match unless told otherwise."""
    if name == "Regexp":
        return properties.get("illegalPattern") == "true"
    return name in _LINE_SEARCHES and all(properties.get(key, "0") == "0" for key in ("minimum", "maximum"))


def _module(config: str, written: str, properties: dict[str, str]) -> Iterator[Setting]:
    name = written.rpartition(".")[2].removesuffix("Check")
    options = Options("Checkstyle", Origin(config, (written,), f"{name} is on"))
    options.add(config, properties, written)
    is_idle = name in _IDLE and properties.keys() <= {"severity", "fileExtensions", "id"}
    is_for_java = "java" in properties.get("fileExtensions", "java")
    if is_for_java and properties.get("format") in _SHAPES and _forbids(name, properties):
        yield from enforced((_SHAPES[properties["format"]],), options.tool, options.home, "partly")
    if is_idle or "format" in properties or not is_for_java:
        return
    strength: Strength = "partly" if any(map(_exempts, properties.items())) else "checks"
    yield from enforced(((T.NAMED_RULE, name),), options.tool, options.home)
    yield from enforced(_MODULES.get(name, ()), options.tool, options.home, strength)
    if name in _LIMITS:
        yield from options.number(*_LIMITS[name], strength)


def _exempts(option: tuple[str, str]) -> bool:
    key, value = option
    strictest = "false" if key.startswith(("allow", "ignore", "switchBlock")) else "true"
    return key not in _EXEMPTING_NOTHING and value != strictest

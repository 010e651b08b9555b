"""Dart's formatter and analyzer."""

from collections.abc import Iterator

from ctxaudit.base.lists import words
from ctxaudit.repo import Repo
from ctxaudit.repo.data import load_yaml, strings, table
from ctxaudit.toolchain.linters import files
from ctxaudit.toolchain.linters.model import Meaning, Options, Origin, Setting, enforced
from ctxaudit.toolchain.linters.topics import Topic as T

_LINTS: dict[str, tuple[Meaning, ...]] = {
    "always_declare_return_types": (T.RETURN_TYPES,),
    "always_use_package_imports": (T.RELATIVE_IMPORTS,),
    "avoid_print": (T.PRINT,),
    "camel_case_types": ((T.CLASS_NAMES, "pascal"), (T.TYPE_NAMES, "pascal")),
    "directives_ordering": (T.IMPORT_ORDER,),
    "file_names": ((T.FILE_NAMES, "snake"),),
    "lines_longer_than_80_chars": ((T.LINE_LENGTH, 80),),
    "non_constant_identifier_names": ((T.VARIABLE_NAMES, "camel"), (T.FUNCTION_NAMES, "camel")),
    "prefer_single_quotes": ((T.QUOTES, "single"),),
    "public_member_api_docs": (T.DOCSTRINGS,),
    "require_trailing_commas": (T.TRAILING_COMMAS,),
}
_CORE = words("""
    camel_case_types curly_braces_in_flow_control_structures empty_catches file_names
    non_constant_identifier_names prefer_is_empty
""")
_RECOMMENDED = _CORE | words("""
    annotate_overrides constant_identifier_names exhaustive_cases no_leading_underscores_for_local_identifiers
    prefer_collection_literals prefer_final_fields prefer_interpolation_to_compose_strings unnecessary_this
    use_super_parameters
""")
_PRESETS = {
    "package:lints/core": _CORE,
    "package:lints/recommended": _RECOMMENDED,
    "package:flutter_lints/flutter": _RECOMMENDED | {"avoid_print", "use_key_in_widget_constructors"},
}


def settings(repo: Repo, path: str) -> Iterator[Setting]:
    config = files.nearest(repo, path, "analysis_options.yaml")
    if config is None:
        return
    options = Options("dart format", Origin(config, (), ""))
    lints: dict[str, Origin] = {}
    severities: dict[str, object] = {}
    excluded: list[str] = []
    for file in files.inherited_by_path(config, lambda file: _included(repo, file)):
        data = load_yaml(repo, file)
        options.add(file, table(data, "formatter"), "formatter")
        severities |= table(data, "analyzer", "errors")
        excluded += strings(data, "analyzer", "exclude")
        for preset in (name.removesuffix(".yaml") for name in _included(repo, file)):
            names = sorted(_PRESETS.get(preset, ()))
            lints |= {name: Origin(file, (preset,), f"{preset} has {name}") for name in names}
        switches = dict.fromkeys(strings(data, "linter", "rules"), True) | table(data, "linter", "rules")
        switches |= table(data, "analyzer", "language")
        for name, is_on in switches.items():
            lints.pop(name, None)
            if is_on is True:
                lints[name] = Origin(file, (name,), f"{name} is on")
    # The formatter comes with the language, so only an option of its own shows that it is run.
    yield from options.number(
        T.LINE_LENGTH, "page_width", 80, "formats" if "page_width" in options.given else "partly"
    )
    yield from options.always({T.INDENT: 2}, "partly")
    if files.matches(excluded, path, config):
        return
    for name, origin in lints.items():
        if severities.get(name) != "ignore":
            yield from enforced(((T.NAMED_RULE, name), *_LINTS.get(name, ())), "Dart's analyzer", origin)


def _included(repo: Repo, file: str) -> list[str]:
    return strings(load_yaml(repo, file), "include")

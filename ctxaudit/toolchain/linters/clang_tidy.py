"""clang-tidy. Nothing shows which files it is run on, so each setting is `partly`."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ctxaudit.base.memo import fact
from ctxaudit.repo import Repo
from ctxaudit.repo.data import dig, items, load_yaml, table
from ctxaudit.repo.patterns import wildcard
from ctxaudit.toolchain.linters import files, habits
from ctxaudit.toolchain.linters.model import Origin, Setting, enforced, idiom
from ctxaudit.toolchain.linters.topics import Topic as T

_TOOL, _NAMING = "clang-tidy", "readability-identifier-naming"
_FAMILIES = ("bugprone-", "cppcoreguidelines-", "google-", "llvm-", "misc-", "modernize-", "readability-")
_KINDS = {
    "Class": T.CLASS_NAMES,
    "Struct": T.TYPE_NAMES,
    "Enum": T.TYPE_NAMES,
    "Function": T.FUNCTION_NAMES,
    "Method": T.FUNCTION_NAMES,
    "Variable": T.VARIABLE_NAMES,
    "LocalVariable": T.VARIABLE_NAMES,
    "Member": T.FIELD_NAMES,
    "PrivateMember": T.FIELD_NAMES,
    "Constant": T.CONSTANT_NAMES,
    "GlobalConstant": T.CONSTANT_NAMES,
    "ConstexprVariable": T.CONSTANT_NAMES,
}
_CASES = {"lower_case": "snake", "UPPER_CASE": "upper", "camelBack": "camel", "CamelCase": "pascal"}


def settings(repo: Repo, path: str) -> Sequence[Setting]:
    config = files.nearest(repo, path, ".clang-tidy")
    return _settings_in(repo, config) if config else ()


@fact
def _settings_in(repo: Repo, config: str) -> Sequence[Setting]:
    data = load_yaml(repo, config)
    globs = list(files.listed(dig(data, "Checks")))
    known = (name for name in habits.MEANINGS if name.startswith(_FAMILIES))
    on = {}
    for name in (_NAMING, *known, *(glob for glob in globs if "*" not in glob and glob[0] != "-")):
        # The last glob that covers a check decides.
        last = next((glob for glob in reversed(globs) if wildcard(glob.removeprefix("-"), name)), "-")
        if last[0] != "-":
            on[name] = Origin(config, (last,), f"{name} is on")
    return [*habits.named(_TOOL, on), *(_names(config, _options(data)) if _NAMING in on else ())]


def _options(data: Any) -> Mapping[str, Any]:
    pairs = {str(dig(entry, "key")): dig(entry, "value") for entry in items(data, "CheckOptions")}
    return pairs | table(data, "CheckOptions")


def _names(config: str, options: Mapping[str, Any]) -> Iterator[Setting]:
    for kind, topic in _KINDS.items():
        key = f"{_NAMING}.{kind}Case"
        case, prefix = str(options.get(key)), options.get(f"{_NAMING}.{kind}Prefix")
        if case in _CASES:
            meaning = idiom("k-constants") if prefix == "k" else (topic, _CASES[case])
            yield from enforced((meaning,), _TOOL, Origin(config, (key,), f"{kind}Case is {case}"), "partly")

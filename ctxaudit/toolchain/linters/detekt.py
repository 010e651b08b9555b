"""detekt. A build script chooses its files and its baseline, so each setting is `partly`."""

import re
from collections.abc import Iterator
from typing import Any

from ctxaudit.repo import Repo
from ctxaudit.repo.data import dig, load_yaml, table
from ctxaudit.toolchain.linters import habits, jvm_builds
from ctxaudit.toolchain.linters.files import nearest
from ctxaudit.toolchain.linters.model import Origin, Setting, as_number
from ctxaudit.toolchain.linters.topics import Topic as T

_FOLDERS = ("", "config/detekt/", "config/", "detekt/", "gradle/", ".detekt/")
_CONFIGS = tuple(
    f"{folder}{name}" for folder in _FOLDERS for name in ("detekt.yml", "detekt.yaml", "detekt-config.yml")
)
_DEFAULTS = {
    "complexity": "LongMethod NestedBlockDepth",
    "empty-blocks": "EmptyCatchBlock",
    "exceptions": "TooGenericExceptionCaught",
    "naming": "ClassNaming FunctionNaming VariableNaming",
    "potential-bugs": "UnsafeCallOnNullableType",
    "style": "ForbiddenComment MagicNumber MaxLineLength NewLineAtEndOfFile WildcardImport",
}
_UPON_DEFAULTS = re.compile(r"buildUponDefaultConfig(?:\.set)?[ =(>]{1,9}true")
_LIMITS = {
    "LongMethod": (T.FUNCTION_LENGTH, ("threshold", "allowedLines"), 60),
    "MaxLineLength": (T.LINE_LENGTH, ("maxLineLength",), 120),
    "NestedBlockDepth": (T.NESTING, ("threshold", "allowedDepth"), 4),
}


def settings(repo: Repo, path: str) -> Iterator[Setting]:
    config = nearest(repo, path, *_CONFIGS)
    builds = dict(jvm_builds.mentioning(repo, path, "detekt"))
    # A configuration, found or not, replaces the defaults unless the build says otherwise.
    has_defaults = any(map(_UPON_DEFAULTS.search, builds.values())) or not config
    if not config and (not builds or any(".yml" in text or ".yaml" in text for text in builds.values())):
        return
    own, home = table(load_yaml(repo, config or "")), config or next(iter(builds))
    for group in dict.fromkeys((*_DEFAULTS, *own)):
        defaults = _DEFAULTS.get(group, "").split() if has_defaults else []
        for name in (
            dict.fromkeys((*defaults, *table(own, group))) if dig(own, group, "active") is not False else ()
        ):
            options = table(own, group, name)
            if options.get("active", name in defaults) is True and "includes" not in options:
                yield from _rule(
                    name, options, Origin(home, (name if options else "detekt",), f"{name} is on")
                )


def _rule(name: str, options: dict[str, Any], origin: Origin) -> Iterator[Setting]:
    yield from habits.named("detekt", {name: origin})
    if name in _LIMITS:
        topic, keys, default = _LIMITS[name]
        if limit := as_number(next((options[key] for key in keys if key in options), default)):
            yield Setting(topic, limit, "detekt", origin._replace(note=f"{name} is {limit}"), "partly")

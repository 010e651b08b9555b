"""Credo. Only the list of checks in its Elixir configuration is read, so each setting is `partly`."""

import re
from collections.abc import Iterator

from ctxaudit.base.lists import words
from ctxaudit.repo import Repo
from ctxaudit.toolchain.linters import habits
from ctxaudit.toolchain.linters.files import nearest
from ctxaudit.toolchain.linters.model import Origin, Setting, as_number
from ctxaudit.toolchain.linters.runs import runs
from ctxaudit.toolchain.linters.topics import Topic as T

_DEFAULTS = words("""
    AliasOrder CyclomaticComplexity Dbg FunctionArity FunctionNames IExPry IoInspect MaxLineLength ModuleDoc
    ModuleNames Nesting PredicateFunctionNames Semicolons TagTODO TrailingBlankLine TrailingWhiteSpace
    VariableNames
""")
# These have a low priority unless they are given another, and only a strict run reports such checks.
_STRICT_ONLY = words("AliasOrder MaxLineLength TrailingBlankLine TrailingWhiteSpace")
_STRICT = re.compile(r"\bstrict: *true|\bcredo\b[^\"\n]{0,80}--strict")
_COMMENT = re.compile("#.*")
_ENTRY = re.compile(r"\b(enabled|disabled|extra):|\{Credo\.Check\.\w+\.(\w+)([^{}]*)")
_PRIORITY = re.compile(r"\bpriority: *:(\w+)")
_LIMIT = re.compile(r"\bmax_(?:length|complexity|nesting|arity): *(\w*)")
_LIMITS = {
    "MaxLineLength": (T.LINE_LENGTH, 120),
    "CyclomaticComplexity": (T.COMPLEXITY, 9),
    "Nesting": (T.NESTING, 2),
    "FunctionArity": (T.PARAMETERS, 8),
}


def settings(repo: Repo, path: str) -> Iterator[Setting]:
    manifests = (nearest(repo, path, ".credo.exs", "config/.credo.exs"), nearest(repo, path, "mix.exs"))
    texts = [(file, _COMMENT.sub("", repo.text(file) or "")) for file in manifests if file]
    config, text = next(
        (pair for pair in texts if pair[0].endswith("credo.exs") or ":credo" in pair[1]), ("", "")
    )
    if not config:
        return
    is_strict = any(_STRICT.search(each) for _, each in texts) or any(
        "strict" in run.flags() for run in runs(repo, path, "mix credo")
    )
    # A list under `enabled` replaces the defaults. Any other adds to them.
    given: dict[str, str | None] = {} if "enabled:" in text else dict.fromkeys(sorted(_DEFAULTS))
    group, disabled = "", set[str]()
    for heading, name, options in _ENTRY.findall(text):
        group = heading or group
        if group == "disabled":  # It wins wherever it stands.
            disabled.add(name)
        elif name:
            given[name] = options
    for name, options in given.items():
        if name in disabled or not _is_reported(name, options or "", is_strict):
            continue
        default = Origin(config, ("credo",), f"{name} is on by default", is_default=True)
        origin = default if options is None else Origin(config, (name,), f"{name} is on")
        yield from habits.named("Credo", {name: origin})
        if name in _LIMITS:
            (topic, usual), written = _LIMITS[name], _LIMIT.search(options or "")
            if limit := as_number(written[1]) if written else usual:
                yield Setting(topic, limit, "Credo", origin, "partly")


def _is_reported(name: str, options: str, is_strict: bool) -> bool:
    given = _PRIORITY.search(options)
    priority = given[1] if given else "low" if name in _STRICT_ONLY else "normal"
    return options.strip(", \n") != "false" and priority != "ignore" and (is_strict or priority != "low")

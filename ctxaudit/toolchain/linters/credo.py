"""Credo. Only the list of checks in its Elixir configuration is read, so each setting is `partly`."""

import re
from collections.abc import Iterator

from ctxaudit.base.lists import words
from ctxaudit.repo import Repo
from ctxaudit.toolchain.linters import habits
from ctxaudit.toolchain.linters.files import nearest
from ctxaudit.toolchain.linters.model import Origin, Setting
from ctxaudit.toolchain.linters.runs import runs
from ctxaudit.toolchain.linters.topics import Topic as T

_DEFAULTS = words("""
    AliasOrder FunctionNames IExPry IoInspect ModuleDoc ModuleNames PredicateFunctionNames Semicolons TagTODO
    TrailingBlankLine TrailingWhiteSpace VariableNames
""")
# These have a low priority, so only a strict run reports them.
_STRICT_ONLY = words("AliasOrder MaxLineLength TrailingBlankLine TrailingWhiteSpace")
_STRICT = re.compile(r"\bstrict: *true|\bcredo\b[^\"\n]{0,80}--strict")
_COMMENT = re.compile("#.*")
_ENTRY = re.compile(r"\b(enabled|disabled|extra):|\{Credo\.Check\.\w+\.(\w+)([^{}]*)")
_LIMIT = re.compile(r"\b(max_length|max_complexity|max_nesting|max_arity): *(\d{1,4})")
_TOPICS = {
    "max_length": T.LINE_LENGTH,
    "max_complexity": T.COMPLEXITY,
    "max_nesting": T.NESTING,
    "max_arity": T.PARAMETERS,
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
    hidden = frozenset() if is_strict else _STRICT_ONLY
    # A list under `enabled` replaces the defaults. Any other adds to them.
    defaults = () if "enabled:" in text else sorted(_DEFAULTS - hidden)
    on = {name: Origin(config, ("credo",), f"{name} is on by default", is_default=True) for name in defaults}
    group, entries = "", list[tuple[str, str, str]]()
    for heading, name, options in _ENTRY.findall(text):
        entries.append((group := heading or group, name, options))
    # `disabled` wins wherever it stands.
    hidden |= {name for group, name, _ in entries if group == "disabled"}
    for _, name, options in entries:
        on.pop(name, None)
        if name and name not in hidden and options.strip(", \n") != "false":
            on[name] = origin = Origin(config, (name,), f"{name} is on")
            for key, limit in _LIMIT.findall(options):
                yield Setting(_TOPICS[key], int(limit), "Credo", origin, "partly")
    yield from habits.named("Credo", on)

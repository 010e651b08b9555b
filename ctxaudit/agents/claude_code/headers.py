"""Front matter as Claude Code reads it."""

import re

from ctxaudit.agents.headers import Header, globs_in, quote_values, second_try, strict_header
from ctxaudit.base.memo import fact
from ctxaudit.documents import Document
from ctxaudit.repo.data import MalformedData

_FIELD = re.compile(r"^([A-Za-z_-]+):[ \t]+(\S.*)$", re.MULTILINE)
_AWKWARD = re.compile(r"[{}[\]*&#!|>%@`]|: ")
_INDENTING_TABS = re.compile(r"^\t+", re.MULTILINE)
_CONTROLS = re.compile("[\x7f-\x9f]")
_QUOTE_RUNS_ON = re.compile(r"""^[\w-]+: +(?:"[^"\n]*|'[^'\n]*)\n+(?=[^\s"'])""", re.MULTILINE)


@fact
def claude_header(parsed: Document) -> Header:
    header = strict_header(parsed)
    source, closing, _ = parsed.text.partition("\n")[2].partition("---")
    if header.fault in ("missing", "late") or not closing:
        return header
    if run_on := _QUOTE_RUNS_ON.search(source):
        line = source.count("\n", 0, run_on.end()) + 2
        return Header(fault="broken", error=MalformedData("a quoted value runs on with no indent", line))
    if not header.fault and source.endswith("\n"):
        return header
    # The header ends at the first `---`, even in the middle of a line.
    source = _CONTROLS.sub(" ", source)
    if not (whole := second_try(header.error, source)).fault:
        return whole
    spaced = _INDENTING_TABS.sub(lambda tabs: "  " * len(tabs[0]), source)
    return second_try(whole.error, quote_values(spaced, _FIELD, _needs_quotes))


def rule_globs(parsed: Document) -> tuple[str, ...]:
    """The patterns that a rule or skill waits for. Empty when it is there in every session."""
    globs = globs_in(claude_header(parsed).fields.get("paths"))
    return () if all(glob == "**" for glob in globs) else globs


def is_unlisted(skill: Document) -> bool:
    return claude_header(skill).flag("disable-model-invocation") or bool(rule_globs(skill))


def _needs_quotes(value: str) -> bool:
    """The `|` or `>` that opens a block is quoted too, which breaks a header that has one."""
    has_quotes = value[0] in "\"'" and value[-1] == value[0]
    return not has_quotes and _AWKWARD.search(value) is not None

"""Front matter as Claude Code reads it."""

import re

from ctxaudit.agents.headers import EVERY_FILE, Header, globs_in, quote_values, second_try, strict_header
from ctxaudit.agents.skill_flaws import Flaw, line_of
from ctxaudit.base.memo import fact
from ctxaudit.documents import Document
from ctxaudit.repo.data import MalformedData

_FIELD = re.compile(r"^([A-Za-z_-]+):[ \t]+(\S.*)$", re.MULTILINE)
_AWKWARD = re.compile(r"[{}[\]*&#!|>%@`]|: ")
_INDENTING_TABS = re.compile(r"^\t+", re.MULTILINE)
_OTHER_SCOPE_KEYS = ("globs", "glob", "applyTo", "path")
_MAX_FIRST_LINE = 100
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
        return Header({}, "broken", MalformedData("a quoted value runs on with no indent", line))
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


def description(parsed: Document) -> str:
    """All that the author gave the model to choose by, or else the first line of the body."""
    fields = claude_header(parsed)
    text = fields.text("description") or _first_line(parsed.body)
    return f"{text} - {when}" if (when := fields.text("when_to_use")) else text


def lost_scope(rule: Document) -> Flaw | None:
    """Why a rule that names some files is loaded in every session."""
    header = claude_header(rule)
    if header.fault and rule.text.lstrip().startswith("---") and "\npaths:" in rule.text:
        return Flaw(
            header.fault, 1, "its front matter cannot be read", "Start on line 1, and quote each pattern."
        )
    for key in () if header.flag("alwaysApply") else _OTHER_SCOPE_KEYS:
        if not EVERY_FILE.issuperset(globs_in(header.fields.get(key))):
            fix = f"Rename `{key}` to `paths`."
            return Flaw(
                "misspelt-field", line_of(rule, key), f"it does not know `{key}`", fix, (key, "paths")
            )
    return None


def is_unlisted(skill: Document) -> bool:
    return claude_header(skill).flag("disable-model-invocation") or bool(rule_globs(skill))


def _needs_quotes(value: str) -> bool:
    """The `|` or `>` that opens a block is quoted too, which breaks a header that has one."""
    has_quotes = value[0] in "\"'" and value[-1] == value[0]
    return not has_quotes and _AWKWARD.search(value) is not None


def _first_line(body: str) -> str:
    line = body.lstrip().partition("\n")[0].lstrip("#").strip() or "Skill"
    return line if len(line) <= _MAX_FIRST_LINE else f"{line[: _MAX_FIRST_LINE - 3]}..."

"""The prose inside a block that Markdown does not take for prose, as Markdown with the same lines."""

import re

from ctxaudit.documents import Block
from ctxaudit.prose.programs import PLAIN_LANGUAGES, PROGRAMS, SHELL_LANGUAGES

_WITH_HASH_COMMENTS = SHELL_LANGUAGES | PLAIN_LANGUAGES | {"env", "dotenv", "ini", "gitignore", "properties"}
_TAG = re.compile(r"<summary>[^<\n]*+|</?[A-Za-z][^<>\n]*>")
_NOT_PROSE = re.compile(r"<!--|<(?:pre|code|script|style|table|\w*example)", re.IGNORECASE)
_COMMENT = re.compile(r"(?:^|\s)(?:#+|←|<-)\s")
_CROSSED_OUT = re.compile(r"[❌🚫⛔✗]\W*(?P<what>.*?)(?=\s\s|\s[—→#(]|$)")
_TICKS = ("✅", "✓", "✔")
_LOGGED = re.compile(r" (?:failed|error)\b", re.IGNORECASE)
_MOST_TICKED = 50
_ONE_PATH = re.compile(r"[^\w.~*]*+([\w.~*/-]++)\s*")


def remarks_in(block: Block) -> str:
    """What stands between tags such as `<rules>`, the comments of a script, and a list set in a fence."""
    lines = block.text.split("\n")
    if block.kind == "html":
        return "" if _NOT_PROSE.search(block.text) else "\n".join(_TAG.sub("", it).strip() for it in lines)
    if block.language not in _WITH_HASH_COMMENTS:
        return ""
    ticked = [set(line.split()) for line in lines if line.lstrip().startswith(_TICKS)][:_MOST_TICKED]
    remarks = (_remark_on(line.strip(), block.language in PLAIN_LANGUAGES, ticked) for line in lines)
    return "\n".join(remark and f"- {remark}" for remark in remarks)


def _remark_on(line: str, is_plain: bool, ticked: list[set[str]]) -> str:
    if crossed := _CROSSED_OUT.match(line):
        # Beside "✅ git commit -s", "❌ git commit" only lacks an option.
        if _LOGGED.search(crossed["what"]) or any(map(set(crossed["what"].split()).issubset, ticked)):
            return ""
        return f"❌ `{crossed['what']}`" if crossed["what"].partition(" ")[0] in PROGRAMS else line
    code, *comment = _COMMENT.split(line, 1)
    if not comment:
        return line.lstrip("-*• ") if is_plain and "  " not in line else ""  # A gap parts columns.
    return f"`{path[1]}` — {comment[0]}" if (path := _ONE_PATH.fullmatch(code)) else comment[0]

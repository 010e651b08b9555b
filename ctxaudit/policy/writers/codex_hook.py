"""The hook that keeps Codex from named files. It greps the tool call's JSON, so it needs only sh and grep."""

import re
from collections.abc import Sequence
from typing import Any

PLAIN_GLOB = re.compile(r"[\w .@*/-]+")
"""The path comes from a context file and goes into a shell command, so no other character is taken."""

_READERS = "cat|head|tail|less|more|bat|nl|sed|awk|cut|sort|grep|rg|jq|diff|strings|xxd|od|base64|source"
_WRITERS = "tee|rm|mv|sed -i[^ ]*"
_COMMAND_START = r'("command":"|[|;&(]|\\n) *'
# Up to the end of the line, so that the text of a here-document does not count.
_ARGUMENTS = r"([^;&>\\]|\\[^n])*"
# `process.env` and `rg -g '!.env'` name no file.
_NAME_START = r'(\\"|[^[:alnum:]_.!\\-])'
_NAME_END = "[^[:alnum:]_./-]"
_GLOB_PIECES = {"**": "[^ ]*", "*": "[^ /]*", ".": r"\."}
_LEAD_UPS = {
    "reading": f"{_COMMAND_START}({_READERS}) ({_ARGUMENTS}{_NAME_START})?",
    "changing": (
        f"({_COMMAND_START}({_WRITERS}) ({_ARGUMENTS}{_NAME_START})?"
        r'|(> *(\\")?|\*\*\* ([A-Za-z]+ File|Move to): )([^ \\]*/)?)'
    ),
}


def file_hook(deed: str, globs: Sequence[str]) -> dict[str, Any]:
    """Refuses `reading` or `changing` the files, in any folder."""
    pattern = f"{_LEAD_UPS[deed]}({'|'.join(map(_as_regex, globs))}){_NAME_END}"
    refusal = f"This project forbids {deed} {', '.join(globs)}."
    script = f"if grep -Eq '{pattern}'; then echo '{refusal}' >&2; exit 2; fi"
    matcher = "Bash" if deed == "reading" else "Bash|apply_patch"
    return {"matcher": matcher, "hooks": [{"type": "command", "command": script}]}


def _as_regex(glob: str) -> str:
    return re.sub(
        r"\*\*|[*.]", lambda piece: _GLOB_PIECES[piece[0]], glob.replace("**/", "**").removeprefix("**")
    )

"""Permission rules that Claude Code never applies."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ctxaudit.agents.claude_code.bash_rules import literal_prefix
from ctxaudit.agents.claude_code.settings import Rule
from ctxaudit.agents.effects import host_of
from ctxaudit.repo import Repo
from ctxaudit.repo.data import load_json, table

TOOL_NAMES = frozenset(
    "Bash Read Edit Write MultiEdit NotebookEdit Glob Grep WebFetch WebSearch Task Agent Skill".split()
)
_MEANT_TOOLS = {name.lower(): name for name in TOOL_NAMES} | {
    **dict.fromkeys(("shell", "exec", "execute", "run", "terminal"), "Bash"),
    **dict.fromkeys(("delete", "update", "create"), "Edit"),
    "fetch": "WebFetch",
}
_PATHLESS_TOOLS = {
    "Write": "Edit",
    "MultiEdit": "Edit",
    "NotebookEdit": "Edit",
    "Grep": "Read",
    "Glob": "Read",
}
_SYSTEM_FOLDERS = frozenset("etc home Users root usr proc sys dev opt System Library mnt".split())
_REGEX_SYNTAX = re.compile(r"\\[sb](?![a-z])|^\^|\([\w-]+(?:\|[\w-]+)++\)|^(?:git )?[a-z]+\.\*")
_MAX_RULE = 1000


class Flaw(NamedTuple):
    reason: str
    repairs: tuple[str, ...] = ()
    """The rules that were meant."""
    advice: str = ""
    """What to do when no rule can say it."""


def flaw_in(rule: Rule, repo: Repo) -> Flaw | None:
    if len(rule.text) > _MAX_RULE or not rule.text.strip()[:1].isalpha():
        return None  # JSON has no comments, so people put them in strings.
    if flaw := _form_flaw(rule):
        return flaw
    if rule.pattern is None:
        return _server_flaw(rule.tool, repo) if rule.tool.startswith("mcp_") else None
    if tool := _PATHLESS_TOOLS.get(rule.tool):
        return Flaw(f"Claude Code checks paths only against `{tool}` rules", (f"{tool}({rule.pattern})",))
    if rule.tool in ("Read", "Edit"):
        return next(_path_flaws(rule.tool, rule.pattern, repo), None)
    if rule.tool == "Bash":
        return next(_command_flaws(rule.pattern.strip(), rule.effect != "allow"), None)
    return _domain_flaw(rule.pattern) if rule.tool == "WebFetch" else None


def _form_flaw(rule: Rule) -> Flaw | None:
    name, rest = re.split(r"(?=\W|$)", rule.text.strip(), maxsplit=1)
    tool = _MEANT_TOOLS.get(name.lower())
    if re.fullmatch(r"[\w*.-]+", rule.tool):
        is_misnamed = tool and tool != name == rule.tool
        return Flaw(f"there is no tool named `{name}`", (f"{tool}{rest}",)) if is_misnamed else None
    if not tool:
        is_command = name.islower() and not name.startswith("mcp__")
        return Flaw("a rule starts with the name of a tool", (f"Bash({rule.text})",)) if is_command else None
    pattern = rest.lstrip(" (:").rpartition(")")[0] if ")" in rest else rest.lstrip(" (:")
    return Flaw("a rule is `Tool(pattern)` and nothing more", (f"{tool}({pattern})" if pattern else tool,))


def _command_flaws(pattern: str, restricts: bool) -> Iterator[Flaw]:
    def meant(*patterns: str) -> tuple[str, ...]:
        return tuple(f"Bash({it})" for it in patterns)

    prefix = literal_prefix(pattern)
    if pattern.startswith("command:") and prefix != "command":
        yield Flaw("the pattern is the command itself, with no `command:`", meant(pattern[8:]))
    if prefix and prefix.endswith(" "):
        yield Flaw("a space before `:*` is taken as part of the command", meant(f"{prefix}*"))
    # `rm -rf *` is a command that people really type, star and all.
    if prefix and "*" in prefix and not (prefix.startswith(("rm ", "sudo rm ")) and prefix.endswith("*")):
        reason = "before a closing `:*`, another `*` stands only for a star"
        yield Flaw(reason, meant(prefix.replace(":*", " *").rstrip("*") + "*"))
    if re.match(r"[\w-]+:(?:\*.|[-/])|git [a-z]+:(?:\*.|-)", pattern):
        repair = pattern.replace(":", " ", 1)
        repair = f"{repair[:-2]} *" if prefix else repair
        yield Flaw("a colon means something only in a closing `:*`", meant(repair))
    if len(pattern) > 1 and pattern[0] == pattern[-1] == '"' and pattern.count('"') == 2:
        yield Flaw("the quotes are taken as part of the command", meant(pattern[1:-1]))
    if restricts:
        yield from _reach_flaws(pattern)


def _reach_flaws(pattern: str) -> Iterator[Flaw]:
    if _REGEX_SYNTAX.search(pattern):
        yield Flaw(
            "`*` is the only wildcard, and regex syntax is literal", advice="Write one rule per spelling."
        )
    if "*" in pattern and re.search(r"\s&&\s", pattern):
        reason = "a wildcard rule is tried on each side of `&&` alone"
        yield Flaw(reason, advice="Write the rule for the one command that does the harm.")
    if "*" in pattern and re.search(r"(?:^|[ *])>>? *[\w/.~*]", pattern) and not re.search("[\"']", pattern):
        reason = "redirects are taken off a command before it is matched"
        yield Flaw(reason, advice="Use an `Edit(path)` rule, which also covers `>` and `>>`.")


def _path_flaws(tool: str, pattern: str, repo: Repo) -> Iterator[Flaw]:
    def meant(*patterns: str) -> tuple[str, ...]:
        return tuple(f"{tool}({it})" for it in patterns)

    if braces := re.fullmatch(r"([^{]*)\{([^{}]*,[^{}]*)\}(.*)", pattern):
        choices = (braces[1] + choice + braces[3] for choice in braces[2].split(","))
        yield Flaw("braces are not expanded", meant(*choices))
    if variable := re.match(r"\$\{?(HOME|CLAUDE_PROJECT_DIR|PWD)\}?", pattern):
        start = "~" if variable[1] == "HOME" else ""
        yield Flaw("variables are not expanded", meant(start + pattern[variable.end() :]))
    if ", " in pattern:
        yield Flaw("a rule takes one pattern, not a list", meant(*pattern.split(", ")))
    if pattern[0] in " \"'":
        yield Flaw("spaces and quotes are taken as part of the name", meant(pattern.strip(" \"'")))
    if pattern.endswith(":*"):
        yield Flaw("`:*` belongs to Bash rules only", meant(pattern[:-2]))
    if re.search(r"[\w*]\\[\w*]", pattern) and ":" not in pattern:
        yield Flaw("paths take forward slashes", meant(re.sub(r"\\+", "/", pattern)))
    top = pattern.split("/")[1] if pattern.startswith("/") else ""
    if top in _SYSTEM_FOLDERS and not repo.exists(top):
        yield Flaw("one leading slash means the project's root", meant(f"/{pattern}"))


def _server_flaw(name: str, repo: Repo) -> Flaw | None:
    """A server that .mcp.json lacks may be the user's own, so only a near miss is a flaw."""
    server, mark, tool = name.removeprefix("mcp__").partition("__")
    declared = [re.sub(r"[^\w-]", "_", it) for it in table(load_json(repo, ".mcp.json"), "mcpServers")]
    by_letters = {it.lower().replace("-", "_"): it for it in declared}
    meant = None if server in declared else by_letters.get(server.lower().replace("-", "_"))
    return Flaw(f".mcp.json names that server `{meant}`", (f"mcp__{meant}{mark}{tool}",)) if meant else None


def _domain_flaw(pattern: str) -> Flaw | None:
    if pattern.startswith("domain:") and "/" not in pattern:
        return None
    host = host_of(pattern.removeprefix("domain:").removeprefix("url:")) or "*"
    return Flaw("a WebFetch rule takes `domain:` and a host, nothing else", (f"WebFetch(domain:{host})",))

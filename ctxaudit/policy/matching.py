"""Whether an action is one that a rule forbids. The guard script does the matching, here as in a hook."""

import re
from collections.abc import Iterable, Sequence

from ctxaudit.agents.enforcement import Action
from ctxaudit.agents.hooks.guard import ScriptRule, broken_by
from ctxaudit.agents.places import Workspace
from ctxaudit.base.memo import fact
from ctxaudit.policy.model import FREE_ARGUMENTS, Danger, Spelling
from ctxaudit.repo import Repo

_LISTS = {"run": "run", "read": "read", "edit": "edit", "write": "edit", "fetch": "tool", "mcp": "tool"}
_CLUSTER = re.compile(r"-[a-zA-Z]{2,3}")
_SOME_WORDS = "\0"


def forbids(repo: Repo, dangers: Iterable[Danger], action: Action, folder: str = "") -> bool:
    """Whether a command, read or edit, made in `folder`, does one of the things that a rule forbids.

    The dangers are a `Guard`'s. A rule about a branch needs `action.branch`, unless the command names it.
    """
    rules = [rule for danger in dangers for rule in script_rules(repo, danger)]
    return bool(broken_by(rules, action, Workspace(repo, folder)))


@fact
def script_rules(repo: Repo, danger: Danger) -> Sequence[ScriptRule]:
    """The fewest rules of the guard script that deny each spelling and spare the neighbours."""
    workspace = Workspace(repo, "")
    by_branch: dict[str | None, ScriptRule] = {}
    for spelling in sorted(danger.spellings, key=_widest_first):
        if spelling.pattern and not broken_by([*by_branch.values()], spelling.action, workspace):
            branch = spelling.action.branch if spelling.depends_on_branch else None
            rule = by_branch.setdefault(branch, {"deny": danger.name})
            rule.setdefault(_LISTS[spelling.action.kind], []).append(script_pattern(spelling))
            rule |= {"on": [branch]} if branch else {}
    for rule in by_branch.values():
        if spared := [it.target for it in danger.neighbours if broken_by([rule], it, workspace)]:
            rule["except"] = spared
    return list(by_branch.values())


def first_words(spelling: Spelling) -> str:
    """The words with which every use of a command's spelling starts, if they alone say what it does."""
    # A prefix has no wildcards, so only the usual name of the remote can be filled in.
    start, *rest = FREE_ARGUMENTS.split(re.sub(r"<(origin(?: HEAD)?)>", r"\1", spelling.pattern))
    is_whole = not "".join(rest[1::2]).strip() and (not rest or start.endswith(" "))
    is_whole &= "{" not in spelling.pattern and "=" not in start.partition(" ")[0]
    return start.strip() if spelling.action.kind == "run" and is_whole else ""


def _widest_first(spelling: Spelling) -> tuple[bool, int]:
    """A rule for pushes on a branch also matches those that name it, and `./a.sh` matches `bash a.sh`."""
    return not spelling.depends_on_branch, len(FREE_ARGUMENTS.sub("", spelling.pattern).split())


def script_pattern(spelling: Spelling) -> str:
    pattern = spelling.pattern
    match spelling.action.kind:
        case "fetch":
            return "*fetch"
        case "mcp":  # Each agent joins the server's name and the tool's in its own way.
            return "*" + pattern.removeprefix("mcp__").replace("__", "*").lower()
        case "run":
            return _command_pattern(pattern)
    return pattern.removeprefix("**/")


def _command_pattern(template: str) -> str:
    """The script finds options anywhere, so free arguments matter only before a fixed operand."""
    command, *ending = re.split(r"( \| | ')", template, maxsplit=1)
    marked = re.sub(r"(?<!\S)<[^<>]*>(?!\S)", _SOME_WORDS, command)
    words = FREE_ARGUMENTS.sub("*", marked).split(" ")
    last_operand = max(at for at, word in enumerate(words) if not word.startswith((_SOME_WORDS, "-", "+")))
    kept = (
        word.replace(_SOME_WORDS, "*")
        for at, word in enumerate(words)
        if at < last_operand or word != _SOME_WORDS
    )
    apart = (
        " ".join(f"-{letter}" for letter in word[1:]) if _CLUSTER.fullmatch(word) else word for word in kept
    )
    return " ".join(apart) + FREE_ARGUMENTS.sub("*", "".join(ending))

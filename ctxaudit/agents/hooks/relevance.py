"""What a hook's wording shows when its logic cannot be followed: that it never blocks, or not this action."""

import re
from collections.abc import Mapping

from ctxaudit.agents.enforcement import Action
from ctxaudit.agents.secrets import safe_text
from ctxaudit.documents.shell import commands
from ctxaudit.repo import Repo
from ctxaudit.repo.paths import basename, join, parent

_MAX_HELPERS = 20
_COMMENT = re.compile(r"^[ \t]*+(?:#|//|/?\*(?= |\*|$)).*", re.MULTILINE)
_DATA_FILE = re.compile(r"(?<![\w-])(?!package|settings|tsconfig)[\w-]++\.(?:json|ya?ml|toml|txt|conf)\b")
_PLUMBING = re.compile(r"process\.env|\.push\(|\\[a-zA-Z]|\[:\w+:\]")
# A status that is a variable or a call may be 2.
_EXIT_2 = re.compile(
    r"""(?:exit(?:code)?|return)[ (="']{0,5}(?:2\b|\$)|exit(?:\(|code *= *)[a-z_]""", re.IGNORECASE
)
EXIT_1 = re.compile(r"\bexit[ (]1\b")
REFUSES = re.compile(r"\bexit[ (]2\b|permissionDecision\W{1,8}deny")
"""Code that plainly does, where `can_refuse` finds all that might."""
_REFUSING_REPLY = re.compile(r"""["'](?:deny|block|ask)\\?["']|(?:deny|block)\w{0,20}\(""")
# Words that nearly any script holds, or that say nothing about an action.
_EMPTY_WORDS = frozenset(
    """git cat grep head tail sed awk echo sort python python3 node bash sh run origin local json txt
    example com https http mcp file src""".split()
)


def code_of(repo: Repo, command: str, scripts: Mapping[str, str]) -> str:
    """The hook's code without comments, that of the files beside it that it names, and its tables."""
    texts = {"": command, **scripts}
    names = set(re.findall(r"[\w-]+", " ".join(texts.values())))
    for folder in dict.fromkeys(map(parent, scripts)):
        beside = [join(folder, name) for name in repo.children(folder)]
        beside += [
            path for it in beside if basename(it) in names and repo.is_dir(it) for path in repo.walk(it)
        ]
        helpers = [path for path in beside if basename(path).partition(".")[0] in names]
        texts |= {path: safe_text(repo, path) for path in helpers[:_MAX_HELPERS] if not path.endswith(".md")}
    tables = repo.named(*sorted(set(_DATA_FILE.findall(" ".join(texts.values())))))
    texts |= {path: safe_text(repo, path) for path in tables[:_MAX_HELPERS]}
    return without_comments("\n".join(texts.values()))


def without_comments(code: str) -> str:
    return _COMMENT.sub("", code)


def can_exit_2(code: str) -> bool:
    return bool(_EXIT_2.search(code))


def can_refuse(code: str) -> bool:
    return can_exit_2(code) or bool(_REFUSING_REPLY.search(code))


def mentions(code: str, action: Action) -> bool:
    if action.kind == "run":
        parts = commands(action.target)
        target = " ".join(it for part in parts for it in (*part.words, *(to.target for to in part.redirects)))
    else:
        target = action.target
    wanted = _words(target) - _EMPTY_WORDS
    return not wanted or not wanted.isdisjoint(_words(_PLUMBING.sub(" ", code)))


def _words(text: str) -> set[str]:
    return {
        word.removesuffix("s") if len(word) > 5 else word
        for word in re.findall(r"[a-z0-9]{2,}", text.lower())
    }

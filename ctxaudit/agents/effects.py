"""What common commands do to files and the network, as far as their words show."""

import posixpath
import re
from collections.abc import Container, Iterator, Sequence
from typing import Literal, NamedTuple
from urllib.parse import urlsplit

from ctxaudit.agents.places import Workspace
from ctxaudit.documents.shell import Command, commands, unwrapped

# Claude Code checks the files that these name, and no others.
READERS = frozenset(
    """cat head tail sort uniq wc cut paste column file stat diff awk strings hexdump od base64 nl grep egrep
    fgrep rg sed jq ls find cd tac rev cmp comm fold fmt expand sha256sum sha1sum md5sum""".split()
)
_WRITERS = frozenset("rm rmdir mv cp touch mkdir tee".split())
_PATTERN_FIRST = frozenset("grep egrep fgrep rg sed awk jq".split())
_COUNT_OPTIONS = frozenset(("-A", "-B", "-C", "-m"))
_DISCARDS = frozenset(("/dev/null", "1", "2"))
_GIT_WRITES = frozenset(
    "add commit merge rebase reset checkout switch restore stash cherry-pick revert pull rm".split()
)
_ALWAYS_ONLINE = frozenset(
    """curl wget ssh scp sftp nc gh glab aws gcloud az kubectl helm vercel netlify fly flyctl wrangler heroku
    firebase railway twine rsync apt apt-get brew pulumi""".split()
)
_ONLINE_VERBS = {
    "git": "push pull fetch clone ls-remote",
    "docker": "push pull login",
    **dict.fromkeys(("terraform", "tofu"), "init plan apply destroy"),
    **dict.fromkeys(
        "npm pnpm yarn bun pip pip3 pipx uv poetry cargo gem go composer".split(),
        "install i ci add get sync update publish push pip",
    ),
}
_SHIPS = re.compile(r"(?:^|[/:-])(?:deploy|publish)(?:$|:|\.\w+$)")


class Touch(NamedTuple):
    access: Literal["read", "write"]
    place: str
    by_redirect: bool = False


def _program_of(command: Command) -> tuple[str, Sequence[str]]:
    program, *arguments = unwrapped(command.words)[-1] or ("",)
    return program, arguments


def edits_files(words: Sequence[str]) -> bool:
    program, *arguments = words or ("",)
    in_place = any(word.startswith(("-i", "--in-place")) for word in arguments)
    return program in _WRITERS or (program == "sed" and in_place)


def touches(line: str, workspace: Workspace, wrappers: Container[str]) -> Iterator[Touch]:
    """The files that a command line plainly reads or writes, seen through these wrappers."""
    folder = workspace.start
    for command in commands(line):
        if "command_substitution" in command.within:
            continue
        for redirect in command.redirects:
            if redirect.target not in _DISCARDS:
                place = workspace.absolute(redirect.target, folder)
                yield Touch("read" if redirect.operator == "<" else "write", place, by_redirect=True)
        program, *arguments = unwrapped(command.words, wrappers)[-1] or ("",)
        read, written = _files(program, arguments)
        yield from (Touch("read", workspace.absolute(_before_any_glob(name), folder)) for name in read)
        yield from (Touch("write", workspace.absolute(name, folder)) for name in written if "*" not in name)
        if program == "cd" and read:
            folder = workspace.absolute(read[0], folder)


def _files(program: str, arguments: Sequence[str]) -> tuple[Sequence[str], Sequence[str]]:
    """Those read, and those written."""
    pairs = zip(["", *arguments], arguments, strict=False)
    operands = [word for before, word in pairs if not word.startswith("-") and before not in _COUNT_OPTIONS]
    if program == "git":
        return {"diff": operands[1:], "grep": operands[2:]}.get("".join(operands[:1]), []), []
    if program in _PATTERN_FIRST and "-f" not in arguments:
        operands = operands[1:]
    if program in ("cp", "mv"):
        return operands[:-1], operands if program == "mv" else operands[-1:]
    read = operands[:1] if program == "find" else operands if program in READERS else []
    return read, operands if edits_files([program, *arguments]) else []


def _before_any_glob(name: str) -> str:
    """A glob is not expanded: only its folder is known."""
    fixed = re.split(r"[*?[]", name, maxsplit=1)[0]
    return name if fixed == name else posixpath.dirname(fixed)


def opened(line: str, workspace: Workspace) -> list[Touch]:
    """What a sandbox would see: also the files that `source` and pagers open, and git's own folder."""
    found = list(touches(line, workspace, ("env", "sudo", "timeout", "time", "nice", "nohup", "command")))
    for program, arguments in map(_program_of, commands(line)):
        if program in ("source", ".", "less", "more", "bat", "xxd"):
            found += (Touch("read", workspace.absolute(name)) for name in arguments)
        elif program == "git" and _GIT_WRITES.intersection(arguments[:1]):
            found.append(Touch("write", f"{workspace.root}/.git/index"))
    return found


def goes_online(line: str) -> bool:
    return any(
        program in _ALWAYS_ONLINE
        or "".join(arguments[:1]) in _ONLINE_VERBS.get(program, "").split()
        or (program not in READERS and any(map(_SHIPS.search, (program, *arguments[:2]))))
        for program, arguments in map(_program_of, commands(line))
    )


def hosts_in(line: str) -> list[str]:
    return [host_of(word) for command in commands(line) for word in command.words if "://" in word]


def host_of(url: str) -> str:
    try:
        return urlsplit(url if "://" in url else f"//{url}").hostname or ""
    except ValueError:
        return ""

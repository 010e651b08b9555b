"""The text names a path in one person's home folder.

It leads nowhere on a colleague's machine, in CI or in a cloud sandbox. Give the path from the repository's
root, or from `~`, or move the line to a personal file that git ignores.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from ctxaudit.base.lists import words
from ctxaudit.claims.provenance import provenance, softened
from ctxaudit.documents import Block, Document
from ctxaudit.facts import Facts
from ctxaudit.findings import Evidence, Finding
from ctxaudit.prose.placeholders import is_placeholder
from ctxaudit.prose.reading import clause_at
from ctxaudit.repo import Repo

_HOME = (
    r"(?<![\w:/.~}>)\]-])(?:(?:file://|/mnt/[a-z]|/[a-z]|[A-Za-z]:)?[/\\]{1,2}Users|/home)"
    r"[/\\]{1,2}(?P<name>[^\W\d][\w.-]*(?: [A-Z]\w+)?)[/\\](?P<rest>[^\s`'\"),;|]+)"
)
# The accounts of images, servers and CI, which are the same for everyone, and the names used in examples.
_NOT_PEOPLE = words("""
    admin administrator agent app appuser builder ci circleci claude coder codespace default deploy deployer
    dev developer docker ec2-user forge git gitlab-runner gitpod jenkins jovyan linuxbrew node nonroot pi
    postgres public root runner runneradmin sandbox shared site travis ubuntu vagrant vscode www www-data
    johndoe me test user username you yourname
""")
_ON_ANOTHER_MACHINE = r"\b(?:ssh|scp|rsync|docker|kubectl|systemctl)\b"
_MOST_LINES_APART = 3


def check(facts: Facts) -> Iterator[Finding]:
    for file, parsed in facts.in_focus():
        if not any(mark in parsed.text for mark in ("/home/", "/Users/", "\\Users\\")):
            continue
        # An installed or published skill's paths are its author's examples.
        if provenance(facts.repo, file).kind in ("template", "vendored"):
            continue
        found = list({finding.line: finding for finding in _in_document(facts.repo, parsed)}.values())
        if len(found) > _MOST_LINES_APART:
            first, *rest = found
            message = f"{first.message}, and so are paths on {len(rest)} more lines"
            found = [replace(first, message=message, evidence=tuple(it.evidence[0] for it in found))]
        yield from (softened(facts.repo, file, finding) for finding in found)


def _in_document(repo: Repo, parsed: Document) -> Iterator[Finding]:
    for block in parsed.blocks:
        for path, start in _home_paths(block):
            name, inside = path["name"], _inside(repo, path["rest"])
            if name.lower() in _NOT_PEOPLE or name == repo.root.name or is_placeholder(name):
                continue
            is_shell = block.kind != "code" or block.language in (
                "",
                "sh",
                "bash",
                "zsh",
                "shell",
                "powershell",
            )
            if not is_shell or re.search(_ON_ANOTHER_MACHINE, block.text):
                continue
            clause = clause_at(parsed, block, start)
            if inside is None and (clause.force in ("ban", "example") or clause.status == "elsewhere"):
                continue
            line = block.line_at(start)
            instead = (
                "the path from `~`" if inside is None else f"`{inside or '.'}`, from the repository's root"
            )
            yield Finding(
                rule="machine-path",
                severity="warning",
                path=parsed.path,
                line=line,
                end_line=line,
                message=f"`{path[0].rstrip('.')}` is in one person's home folder",
                fix=f"Write {instead}, or move the line to a personal file that git ignores.",
                evidence=(Evidence(parsed.path, line, f"exists only where the account is `{name}`"),),
                identity=path[0],
            )


def _home_paths(block: Block) -> Iterator[tuple[re.Match[str], int]]:
    """In its text and its links' targets, each with its place in the text."""
    if "home" in block.text or "Users" in block.text:
        yield from ((path, path.start()) for path in re.finditer(_HOME, block.text))
    # `/home/…` without `file:` may be a page of a site.
    links = (it for it in block.links if not it.target.startswith("/home"))
    yield from ((path, link.start) for link in links if (path := re.match(_HOME, link.target)))


def _inside(repo: Repo, rest: str) -> str | None:
    """The place in this repository that a path under a home folder leads to, if it plainly does."""
    names = re.split(r"[/\\]+", rest.rstrip("./\\"))
    for depth in range(1, len(names) + 1):
        tail = "/".join(names[depth:])
        is_the_clone = names[depth - 1].lower() == repo.root.name.lower()
        if repo.exists(tail) and (is_the_clone or ("/" in tail and not tail.startswith("."))):
            return tail
    return None

"""The commands that a document presents as running here, and that cannot."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from ctxaudit.base.lists import words
from ctxaudit.base.memo import fact
from ctxaudit.claims.commands.failing import failing_mentions, lies_deeper
from ctxaudit.claims.commands.past import new_name, removal_of, weigh
from ctxaudit.claims.commands.placing import call_of
from ctxaudit.claims.commands.wording import command_status, place_of
from ctxaudit.claims.paths.mentions import is_made_by_a_command, status_of
from ctxaudit.documents import Document, Section
from ctxaudit.prose.commands import Mention, mentions_in
from ctxaudit.prose.paths import path_mentions
from ctxaudit.prose.placeholders import has_slot, is_placeholder_argument, names_its_kind
from ctxaudit.prose.programs import ENGLISH, SHELL_LANGUAGES
from ctxaudit.prose.status import is_in_doubt
from ctxaudit.repo import Repo
from ctxaudit.repo.history import Removal
from ctxaudit.repo.ignore import is_ignored
from ctxaudit.repo.paths import join, parent
from ctxaudit.toolchain.layout.untracked import is_named_like_output
from ctxaudit.toolchain.tasks.following import runner_of, task_folders
from ctxaudit.toolchain.tasks.model import Absent, Call, Runner
from ctxaudit.toolchain.tasks.subjects import name_words
from ctxaudit.toolchain.tasks.suggesting import suggestion_for

_COMMON_WORDS = words(
    "build check clean commit coverage dev e2e fix format install lint pre start test type typecheck"
)
_REPOSITORY = re.compile(r"https://git(?:hub|lab)\.com/[\w.-]+/[\w.-]+/?")
_SAMPLE_LANGUAGES = words("js jsx ts tsx javascript typescript py python ruby php go")


class Stale(NamedTuple):
    mention: Mention
    absent: Absent
    suggestion: str | None
    removal: Removal | None = None
    is_renamed: bool = False
    """Whether history shows that the suggestion is the new name."""
    is_proven: bool = False
    """Whether history shows that it was meant as real, so that no wording is relied on."""


def stale_commands(repo: Repo, document: Document, home: str) -> Iterator[Stale]:
    """`home` is the folder that the document is about."""
    for mention, absent in failing_mentions(repo, document, home):
        if _is_a_pattern(mention, absent) or (status := command_status(document, mention)) == "gone":
            continue
        if mention.block.kind == "html" and mention.block.text.lstrip().startswith("<!--"):
            continue
        if absent.kind == "file" and any(
            is_ignored(repo, join("", path)) for path in (absent.path, absent.name)
        ):
            continue
        call = call_of(repo, mention, home)
        removal = removal_of(repo, call, absent.path, absent.name, absent.kind == "file")
        weight = weigh(repo, document, mention, call, absent, removal) if removal else "unknown"
        if (
            weight == "harmless"
            or _runs_a_sample(mention, absent)
            or (weight == "unknown" and not _is_asserted(repo, document, mention, absent, status))
        ):
            continue
        renamed = new_name(repo, call, absent, removal) if removal else None
        yield Stale(
            mention,
            absent,
            renamed or suggestion_for(repo, absent),
            removal,
            bool(renamed),
            weight == "proof",
        )


def _is_asserted(repo: Repo, document: Document, mention: Mention, absent: Absent, status: str) -> bool:
    """With no help from history, whether the text says that this very command runs here."""
    # A task may well be called `package`.
    is_a_kind = names_its_kind(absent.name) and (absent.name != "package" or absent.kind == "package")
    if absent.is_doubtful or is_placeholder_argument(absent.name) or is_a_kind:
        return False
    if _follows_another_project(document, mention):
        return False
    may_be_absent = _may_appear if absent.kind == "file" else _is_generic
    if _lists_alternatives(repo, mention, absent) or may_be_absent(repo, document, mention, absent):
        return False
    if status == "present":
        return not is_in_doubt(*place_of(document, mention))
    names_its_package = absent.kind == "script" and (mention.pinned or absent.selected)
    return status == "example" and bool(names_its_package or suggestion_for(repo, absent))


def _follows_another_project(document: Document, mention: Mention) -> bool:
    """As in "start [the viewer](https://github.com/acme/viewer) with `pnpm dev`"."""
    links = [link for link in mention.block.links if _REPOSITORY.fullmatch(link.target)]
    if not links:
        return False
    sentence = "".join(clause.text for clause in place_of(document, mention)[0].sentence)
    return any(link.label in sentence.partition(mention.text)[0] for link in links)


def _is_a_pattern(mention: Mention, absent: Absent) -> bool:
    """A placeholder in the name, or before it, leaves open what is run. One in its arguments does not."""
    leading = list(takewhile(lambda word: absent.name not in word, mention.command.words))[1:]
    values = (word.partition("=")[2] if word.startswith("-") else word for word in leading)
    return has_slot(absent.name) or any(map(is_placeholder_argument, values))


def _lists_alternatives(repo: Repo, mention: Mention, absent: Absent) -> bool:
    """`make lint/test` is shorthand for two commands when one of its parts is a task."""
    runner = runner_of(Call(mention.command.words, ""))
    parts = absent.name.split("/") if absent.kind != "file" else []
    return bool(parts[1:] and runner and runner.tasks(repo, parent(absent.path)).keys() & parts)


def _is_generic(repo: Repo, document: Document, mention: Mention, absent: Absent) -> bool:
    """With no task file at all, the words may be English, or one line in a list for every ecosystem."""
    if repo.exists(absent.path):
        return False
    is_english = mention.command.words[0] in ENGLISH and mention.block.language not in SHELL_LANGUAGES
    if is_english and not _COMMON_WORDS.intersection(name_words(absent.name)):
        return True
    runners = _runners_in(document, mention.block.section)
    return sum(1 for runner in runners if runner.FILES and not task_folders(repo, runner)) > 1


@fact
def _runners_in(document: Document, section: Section) -> set[Runner]:
    calls = (Call(m.command.words, "") for block in section.blocks for m in mentions_in(document, block))
    return set(filter(None, map(runner_of, calls)))


def _runs_a_sample(mention: Mention, absent: Absent) -> bool:
    """A lone file name after a sample of code is the sample's, even if a starter kit once had such a file."""
    samples = (block for block in mention.block.section.blocks if block.language in _SAMPLE_LANGUAGES)
    is_lone = absent.kind == "file" and "/" not in absent.name.removeprefix("./")
    return is_lone and any(sample.line < mention.block.line for sample in samples)


def _may_appear(repo: Repo, document: Document, mention: Mention, absent: Absent) -> bool:
    """Whether a missing file is output, is made by the reader, or lies under a folder left unsaid."""
    written = absent.name.removeprefix("./")
    if is_named_like_output(repo, absent.path) or (lies_deeper(repo, absent) and not mention.pinned):
        return True
    named = (other for other in path_mentions(document) if f"/{written}".endswith(f"/{other.path}"))
    return is_made_by_a_command(document, written) or any(
        status_of(document, other) in ("planned", "elsewhere") for other in named
    )

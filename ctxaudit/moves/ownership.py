"""Which files, and which of their lines, `prune` may change."""

import re
from collections.abc import Iterator, Mapping
from functools import cache

from ctxaudit.agents.inventory import ContextFile, is_prose
from ctxaudit.agents.registry import AGENT_FOLDERS, AGENT_NAMES, written_for
from ctxaudit.base.memo import fact
from ctxaudit.claims.provenance import generated_blocks, provenance
from ctxaudit.documents import Document, document
from ctxaudit.documents.structure import elements
from ctxaudit.findings import LineRange
from ctxaudit.repo import Repo
from ctxaudit.repo.file_names import is_for_people
from ctxaudit.repo.paths import basename


@fact
def why_not_ours(repo: Repo, file: ContextFile) -> str | None:
    """Completes "the file ...". None for a file that may be edited."""
    origin = provenance(repo, file)
    if origin.kind == "generated":
        return generated_from(origin.source)
    if origin.kind != "ours":
        return "is a template" if origin.kind == "template" else "is installed from elsewhere"
    if file.role != "rule" and (
        is_for_people(file.path) or (file.role == "import" and not _is_for_agents(file.path))
    ):
        return "is a document for people"
    if not is_prose(file.path):
        return "is not Markdown"
    return damage_in(parsed) if (parsed := document(repo, file.path)) else "cannot be read"


def has_one_subject(file: ContextFile) -> bool:
    """A rule, or an imported file other than one such as Agents.md, which holds all of the instructions."""
    is_main = basename(file.path).partition(".")[0].lower() in _agent_words() | {"instructions"}
    return file.role == "rule" or (file.role == "import" and not is_main)


def is_personal(repo: Repo, path: str) -> bool:
    """Git-ignored, or named as if it were."""
    return path not in repo.files or ".local." in basename(path)


def generated_from(source: str | None) -> str:
    return f"is generated, so shorten {source or 'its source'} instead"


def damage_in(parsed: Document) -> str | None:
    """What makes it unsafe to say where a section ends."""
    if parsed.unclosed:
        return "has a fence or comment that never closes, so mend that first"
    in_prose = (block.text for block in parsed.blocks if block.kind != "code")
    return (
        "has a merge conflict in it"
        if "<<<<<<< " in parsed.text and any("<<<<<<< " in it for it in in_prose)
        else None
    )


@fact
def fixed_ranges(parsed: Document) -> Mapping[LineRange, str]:
    """The parts of an editable file that stay as they are, each with the reason."""
    found = dict.fromkeys(_tagged_ranges(parsed), "a tag that spans several sections holds it")
    return found | dict.fromkeys(generated_blocks(parsed), "a tool writes it")


def _is_for_agents(path: str) -> bool:
    words = re.split(r"[\W_]+", path.lower())
    is_in_their_folder = not AGENT_FOLDERS.isdisjoint(path.split("/"))
    return is_in_their_folder or bool(written_for(path)) or not _agent_words().isdisjoint(words)


@cache
def _agent_words() -> frozenset[str]:
    return frozenset({"agent", "agents", "ai", "llm", *(name.partition("-")[0] for name in AGENT_NAMES)})


def _tagged_ranges(parsed: Document) -> Iterator[LineRange]:
    """Pairs of tags that reach across a heading. One that sets a condition holds all between them too."""
    for opening, closing, name, label in elements(parsed.blocks):
        if opening.section is not closing.section:
            is_whole = name == "details" or label.startswith(("if=", "when="))
            yield opening.line, (closing if is_whole else opening).end_line
            yield closing.line, closing.end_line

"""Files that began as copies of each other, one for each agent, and the lines in which they now differ."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import combinations
from typing import NamedTuple

from ctxaudit.agents.definition import SHARED_FILE, SHARED_SKILLS
from ctxaudit.agents.pointed_to import is_a_pointer, moved_documents
from ctxaudit.agents.registry import AGENT_FOLDERS, AGENTS, READERS
from ctxaudit.base.memo import fact
from ctxaudit.documents import Document, document
from ctxaudit.facts import Facts
from ctxaudit.prose.tokens import raw_words, words_in
from ctxaudit.repo import Repo
from ctxaudit.repo.paths import basename, join

_SHARED_OF_A_COPY, _FEWEST_SHARED_LINES = 0.6, 4
_FEWEST_WORDS = 4
_SKILL_FOLDERS = tuple(dict.fromkeys((SHARED_SKILLS, *(it.skills.folders[0] for it in AGENTS.values()))))


class Divergence(NamedTuple):
    """`fuller` has more lines of its own than `other`."""

    fuller: Document
    other: Document
    only_in_fuller: Sequence[int]
    only_in_other: Sequence[int]
    shared: int


class Mirror(NamedTuple):
    """Two agents' folders of skills. Each maps a skill's name to its file, behind any link."""

    folders: tuple[str, str]
    skills: tuple[Mapping[str, str], Mapping[str, str]]


@fact
def diverged_instructions(facts: Facts) -> Sequence[Divergence]:
    by_scope = defaultdict(list)
    for file, parsed in facts.loaded_with_focus("instructions"):
        by_scope[file.scope].append(parsed)
    found: dict[Document, Divergence] = {}
    for twins in by_scope.values():
        # Each copy is held against the first file that it resembles, so that three copies make two pairs.
        for one, other in combinations(sorted(twins, key=lambda it: basename(it.path) != SHARED_FILE), 2):
            if other not in found and (apart := divergence(one, other, facts.repo)):
                found[other] = apart
    return [apart for apart in found.values() if apart.only_in_fuller]


def mirrors(repo: Repo, scope: str) -> Iterator[Mirror]:
    """The first folder that has skills, paired with each other one."""
    filled = [
        (folder, skills) for name in _SKILL_FOLDERS if (skills := _skills(repo, folder := join(scope, name)))
    ]
    for folder, skills in filled[1:]:
        yield Mirror((filled[0][0], folder), (filled[0][1], skills))


def diverged_skills(repo: Repo, mirror: Mirror) -> Iterator[Divergence]:
    for name in sorted(mirror.skills[0].keys() & mirror.skills[1].keys()):
        one, other = (document(repo, skills[name]) for skills in mirror.skills)
        if (
            one
            and other
            and one.body != other.body
            and (apart := divergence(one, other, repo))
            and apart.only_in_fuller
        ):
            yield apart


def divergence(one: Document, other: Document, repo: Repo) -> Divergence | None:
    """None unless most of the longer one is in both. What differs only as the agents do is no difference."""
    if len(_rough_lines(one) & _rough_lines(other)) < _FEWEST_SHARED_LINES:
        return None
    texts = [_with_moved_text(repo, parsed) for parsed in (one, other)]
    # A document that both point to may hold the text of either.
    common = set(texts[0]).intersection(texts[1])
    said = [{line for parsed in text if parsed not in common for line in _lines(parsed)} for text in texts]
    shared = len(said[0] & said[1])
    if shared < max(_FEWEST_SHARED_LINES, _SHARED_OF_A_COPY * max(map(len, said))):
        return None
    # Searching the joined text lets a paragraph be wrapped differently.
    whole = [" ".join(word for it in text for line in _words_by_line(it) for word in line) for text in texts]
    lines = [_lines(parsed) for parsed in (one, other)]
    own = [[number for text, number in lines[side].items() if text not in whole[1 - side]] for side in (0, 1)]
    if len(own[0]) < len(own[1]):
        return Divergence(other, one, own[1], own[0], shared)
    return Divergence(one, other, own[0], own[1], shared)


def _with_moved_text(repo: Repo, parsed: Document) -> list[Document]:
    """A file still says what was moved out of it, so pruning neither makes twins nor parts them."""
    return [parsed, *filter(None, (document(repo, path) for path in moved_documents(repo, [parsed])))]


@fact
def _rough_lines(parsed: Document) -> set[bytes]:
    """Quick to make, and enough to tell that most pairs are no copies."""
    return {b" ".join(said) for said in map(raw_words, parsed.lines) if said}


@fact
def _words_by_line(parsed: Document) -> list[list[str]]:
    """Line by line, since a fence's backticks would otherwise make one token of a whole block."""
    return [words_in(line) for line in parsed.lines]


@fact
def _lines(parsed: Document) -> Mapping[str, int]:
    """The words of each line that says something, and says it to any agent."""
    found: dict[str, int] = {}
    for number, line in enumerate(parsed.lines[parsed.body_line - 1 :], parsed.body_line):
        said = _words_by_line(parsed)[number - 1]
        if (
            len(said) >= _FEWEST_WORDS
            and not line.startswith(("#", "<!--"))
            and not _agent_names().search(line)
            and not is_a_pointer(line)
        ):
            found.setdefault(" ".join(said), number)
    return found


@cache
def _agent_names() -> re.Pattern[str]:
    titles = (word for reader in READERS for word in reader.title.split() if word not in ("Code", "CLI"))
    names = (*titles, *AGENT_FOLDERS, SHARED_FILE)
    return re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, names))})\b", re.IGNORECASE)


def _skills(repo: Repo, folder: str) -> dict[str, str]:
    paths = {name: repo.resolve(f"{folder}/{name}/SKILL.md") for name in repo.children(folder)}
    return {name: path for name, path in paths.items() if path and path in repo.files}

"""Two skills claim the same request, and neither gives way to the other.

The model picks a skill by its description alone, so here it picks by chance. Merge the two, or give each
its own phrases, or say in one of them when to use the other.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from ctxaudit.agents.in_use import agents_in_use
from ctxaudit.agents.loaded import Listed
from ctxaudit.agents.loading import load
from ctxaudit.agents.skill_flaws import line_of
from ctxaudit.base.messages import listed
from ctxaudit.documents import document
from ctxaudit.facts import Facts
from ctxaudit.findings import Evidence, Finding
from ctxaudit.prose.requests import is_disclaimed, occasion_of, quoted_requests
from ctxaudit.prose.tokens import word_count

_WHOLE = ""
"""Stands for a whole description, or its whole occasion, among the phrases."""
_FEWEST_WORDS_OF_A_DESCRIPTION = 5


def check(facts: Facts) -> Iterator[Finding]:
    audited = {file.path for file in facts.files if file.role == "skill"}
    if not any(map(facts.concerns, audited)):
        return
    reported = set()
    for agent in agents_in_use(facts.repo, facts.config) if len(audited) > 1 else ():
        # A copy under the same name is the same skill.
        skills = {skill.name: skill for skill in load(facts.repo, agent, "").skills if skill.path in audited}
        for rivals, phrases in _contested(list(skills.values())).items():
            names = frozenset(skill.name for skill in rivals)
            if len(names) > 1 and names not in reported and not _gives_way(rivals):
                reported.add(names)
                yield _finding(facts, rivals, phrases)


def _contested(skills: Sequence[Listed]) -> dict[tuple[Listed, ...], list[str]]:
    """Each group of skills, with the phrases that all of them claim. One word alone is only a topic."""
    quoting: dict[str, list[tuple[Listed, int]]] = defaultdict(list)
    described_as: dict[object, list[Listed]] = defaultdict(list)
    for skill in skills:
        if word_count(skill.description) >= _FEWEST_WORDS_OF_A_DESCRIPTION:
            described_as[occasion_of(skill.description) or skill.description.lower()].append(skill)
        for phrase, place in quoted_requests(skill.description).items():
            quoting[phrase].append((skill, place))
    groups = defaultdict(list)
    for phrase, quotes in sorted(quoting.items()):
        if len(quotes) > 1 and word_count(phrase) > 1:
            groups[tuple(it for it, place in quotes if not is_disclaimed(it.description, place))].append(
                phrase
            )
    for twins in described_as.values():
        if len(twins) > 1:
            groups[tuple(twins)].append(_WHOLE)
    return groups


def _gives_way(rivals: Sequence[Listed]) -> bool:
    """Whether one description names another of the skills, by a name that is no ordinary word of its own."""
    names = {skill.name.lower() for skill in rivals}
    for skill in rivals:
        marked = re.findall(
            r"[`/$]([\w:-]+)|\b(\w+(?:-\w+)+)|\b([\w-]+) skill|\buse ([\w-]+)", skill.description
        )
        if not (names - {skill.name.lower()}).isdisjoint("".join(groups).lower() for groups in marked):
            return True
    return False


def _finding(facts: Facts, rivals: Sequence[Listed], phrases: Sequence[str]) -> Finding:
    lines = [
        line_of(parsed, "description") if (parsed := document(facts.repo, it.path)) else 1 for it in rivals
    ]
    claim = "are described as for the same occasion"
    if _WHOLE not in phrases:
        claim = "each claim " + listed((f'"{phrase}"' for phrase in phrases), most=3)
    return Finding(
        rule="skill-overlap",
        severity="warning",
        path=rivals[0].path,
        line=lines[0],
        end_line=lines[0],
        message=f"The skills {listed((f'`{skill.name}`' for skill in rivals), most=4)} {claim}",
        fix="Leave the request to one of them, or say in a description when to use the other.",
        evidence=tuple(
            Evidence(it.path, line, "claims it too") for it, line in zip(rivals, lines, strict=True)
        )[1:],
        identity=" ".join(sorted(skill.name for skill in rivals)),
    )

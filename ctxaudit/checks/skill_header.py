"""A skill's front matter makes an agent drop the skill or lose its fields.

Most agents say nothing when they do, so the skill just never triggers. It is an error when an agent that
reads the skill's folder fails on it. Other departures from the Agent Skills specification are notes: they
matter once the skill moves to another agent. Fields that a vendor adds are never reported.
"""

import re
from collections.abc import Iterator, Sequence

from ctxaudit.agents.definition import SHARED_SKILLS
from ctxaudit.agents.headers import header_of, strict_header
from ctxaudit.agents.in_use import agents_set_up
from ctxaudit.agents.installed import Installation, installations
from ctxaudit.agents.registry import AGENTS, USUAL_AGENTS
from ctxaudit.agents.skill_flaws import Flaw, flaws_in
from ctxaudit.base.lists import words
from ctxaudit.documents import Document
from ctxaudit.facts import Facts
from ctxaudit.findings import Evidence, Finding, Severity
from ctxaudit.repo import Repo
from ctxaudit.repo.ignore import is_template
from ctxaudit.repo.paths import basename, is_hidden, join, lineage, parent

_ONE_AGENTS_QUIRKS = ("byte-order-mark", "link", "field-type", "unusable-name", "repeated-field")
"""No departure from the specification, so worth a word only where that agent reads the skill."""
_CUT_BY_COMMENT = re.compile(r"^description: +[^\s\"'|>#][^\n]*? (#[^\s#].*)", re.MULTILINE)
_WORDS_THAT_MATTER = 4
_ABOUT_THE_NAME = ("no-name", "long-name", "odd-name", "other-name")
_NO_NAMES = words("skill skills src dist plugin agent agents").union(
    *((name, name.partition("-")[0], agent.title.lower().replace(" ", "-")) for name, agent in AGENTS.items())
)


def check(facts: Facts) -> Iterator[Finding]:
    installed = installations(facts.repo, agents_set_up(facts.repo, facts.config))
    for file, document in facts.in_focus("skill"):
        places = installed.get(file.path, ())
        found = _refusal(facts.repo, document, places) or _cut_description(document)
        if found := found or _departures(facts.repo, places[0].name if places else file.path, document):
            yield found


def _refusal(repo: Repo, document: Document, places: Sequence[Installation]) -> Finding | None:
    judges = [place for place in places if _is_known_to_read(place)] or _installers(repo, document)
    refusals = [
        (agent, _with_a_sound_name(flaw, name))
        for agent, name in judges
        if (flaw := agent.skills.refusal(repo, name, document))
    ]
    if not places:
        refusals = [(agent, flaw) for agent, flaw in refusals if flaw.kind not in _ONE_AGENTS_QUIRKS]
    if not refusals:
        return None
    home = {place.agent for place in places if _is_at_home(repo, place)}
    agent, flaw = min(refusals, key=lambda refusal: refusal[0] not in home)
    severity: Severity = "error" if agent in home or not places else "warning"
    opening = agent.title if places else f"Once it is installed, {agent.title}"
    evidence = [
        Evidence(
            document.path,
            flaw.line,
            f"{agent.title} {agent.observed or 'by its documentation'}: {flaw.problem}",
        )
        for agent, flaw in refusals
    ]
    return _finding(
        severity, document, flaw, f"{opening} {agent.skills.on_refusal}: {flaw.problem}", evidence
    )


def _is_known_to_read(place: Installation) -> bool:
    """An agent that was never observed is held only to its own folder."""
    return bool(place.agent.observed) or place.agent.skills.folders[0] in place.name


def _is_at_home(repo: Repo, place: Installation) -> bool:
    """Not so for an agent that only borrows another's folder, and has no settings here."""
    agent = place.agent
    is_own = any(folder in place.name for folder in (agent.skills.folders[0], SHARED_SKILLS, *agent.markers))
    return is_own or bool(agent.settings_in(repo))


def _installers(repo: Repo, document: Document) -> list[Installation]:
    """The agents that a skill in a collection is published for."""
    path = document.path
    if "/skills/" not in f"/{path}" or is_template(path):
        return []
    # Deeper in a tree, a file with no front matter may be a fragment that a script completes.
    if strict_header(document).fault == "missing" and not path.startswith("skills/"):
        return []
    above = lineage(parent(parent(path)))
    for agent in AGENTS.values():
        mark = agent.skills.plugin_mark
        if mark and (agent.skills.folders[0] in path or any(repo.is_dir(join(it, mark)) for it in above)):
            return [Installation(agent, path)]
    return [Installation(AGENTS[name], path) for name in reversed(USUAL_AGENTS)]


def _cut_description(document: Document) -> Finding | None:
    matter = document.front_matter
    if not matter or " #" not in matter.source or strict_header(document).fault:
        return None
    if not (found := _CUT_BY_COMMENT.search(matter.source)):
        return None
    problem = "YAML takes ` #` as the start of a comment"
    flaw = Flaw("loose-yaml", matter.line_of("description"), problem, "Put the description in quotes.")
    evidence = [Evidence(document.path, flaw.line, f"lost: {found[1][:100]}")]
    severity: Severity = "error" if len(found[1].split()) >= _WORDS_THAT_MATTER else "note"
    return _finding(severity, document, flaw, f"Agents lose the end of this description: {problem}", evidence)


def _departures(repo: Repo, name: str, document: Document) -> Finding | None:
    found = (_with_a_sound_name(flaw, name) for flaw in flaws_in(repo, name, document, header_of(document)))
    flaws = [flaw for flaw in found if flaw.kind not in _ONE_AGENTS_QUIRKS]
    flaws.sort(key=lambda flaw: not flaw.replacement)
    if not flaws:
        return None
    message = f"This skill departs from the specification: {flaws[0].problem}"
    evidence = [Evidence(document.path, flaw.line, flaw.problem) for flaw in flaws]
    return _finding("note", document, flaws[0], message, evidence)


def _with_a_sound_name(flaw: Flaw, path: str) -> Flaw:
    """A folder such as `skills/claude-code/` says whom the skill is for, and is no name to give it."""
    folder = parent(path)
    is_borrowed = basename(folder) in _NO_NAMES and not is_hidden(folder)
    if flaw.kind not in _ABOUT_THE_NAME or not is_borrowed:
        return flaw
    is_named = flaw.kind == "other-name"
    fix = "Keep the name, and put the skill" if is_named else "Name the skill for what it does, and put it"
    return flaw._replace(fix=f"{fix} in a folder of that name.", replacement=None)


def _finding(
    severity: Severity, document: Document, flaw: Flaw, message: str, evidence: list[Evidence]
) -> Finding:
    return Finding(
        rule="skill-header",
        severity=severity,
        path=document.path,
        line=flaw.line,
        end_line=flaw.line,
        message=message,
        fix=flaw.fix,
        evidence=tuple(evidence),
        replacement=flaw.replacement,
        identity=f"{severity} {flaw.kind}",
    )

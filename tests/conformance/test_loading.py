"""Our model of what each agent loads against the first request that it really sends."""

import re
from functools import cache

import pytest

from ctxaudit.agents.loading import load
from ctxaudit.agents.secrets import holds_secrets
from ctxaudit.repo.paths import join
from tests.agents.test_observed_loading import build, is_outside, observed_cases
from tests.conformance.sessions import machine_in, mostly_exhaustive
from tests.support import git

pytestmark = pytest.mark.external
HEADER = "---\nname: unrelated\ndescription: Text.\n---\nText.\n"
BARE = {
    "AGENTS.md": "Text.\n",
    ".agents/skills/unrelated/SKILL.md": HEADER,
    ".github/agents/unrelated.md": HEADER,
}
# Each file in a case holds a marker with its own name.
MARKER = re.compile(r"MARK\[[^\]\n]+\]|Marker <[^>\n]+> end|PROBE-\w+")
_IN_A_LIST = re.compile(r"^- (?!`)\**(.+?)\**(?:: |:?$| \()", re.MULTILINE)
_TAGGED = re.compile(r"<name>(.+?)</name>")


def listed_in(text):
    """The names of skills and subagents, among other words that open a list item."""
    return {*_IN_A_LIST.findall(text), *_TAGGED.findall(text)}


def cases():
    for parameter in observed_cases():
        agent, case = parameter.values
        if "args" not in case and not any(map(is_outside, case["files"])):
            yield parameter.id, (agent, case)


@pytest.fixture(scope="module")
def bundled(tmp_path_factory):
    """What an agent lists in a repository that has only one file of each kind."""

    @cache
    def of(agent):
        with machine_in(tmp_path_factory.mktemp("bare")) as machine:
            machine.clone(BARE)
            return listed_in(machine.first_request(agent))

    return of


@pytest.mark.parametrize(("agent", "case"), mostly_exhaustive(cases(), 15))
def test_files_and_skills(agent, case, machine, bundled):
    git(machine.root, "init", "-q")
    context = load(build(machine.root, case), agent, join("", case["cwd"]))
    sent = machine.first_request(agent, case["cwd"])
    listed = (*context.skills, *context.subagents)
    # The audit sizes an imported secret without reading it.
    texts = [case["files"][it.path] if holds_secrets(it.path) else it.text for it in context.loaded]
    modelled = "\n".join(texts + [item.description for item in listed if agent == "claude-code"])
    assert set(MARKER.findall(sent)) == set(MARKER.findall(modelled))
    others = bundled(agent) | listed_in("\n".join(texts))
    assert listed_in(sent) - others == {item.name for item in listed} - others

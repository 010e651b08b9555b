"""What is true of an agent stands in its package, and nowhere else."""

import ast
from pathlib import Path

import pytest

from ctxaudit.agents.definition import SHARED_SKILLS
from ctxaudit.agents.registry import AGENTS
from tests.agent_clis import PINNED

SOURCE = Path(__file__).parents[2] / "ctxaudit"
PACKAGES = tuple(f"agents/{name.replace('-', '_')}/" for name in AGENTS)
# Drivers and readers of transcripts are each written for one program.
MAY_NAME_AGENTS = (*PACKAGES, "experiment/", "cli/ab/", "usage/")
SHARED = {SHARED_SKILLS, ".mcp.json"}


def words_of(agent):
    return {agent.name, agent.title, *agent.markers, *agent.places} - SHARED


def mentions_in(path):
    """Its whole strings, and the folders that it imports from."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield node.value.rstrip("/")
        elif isinstance(node, ast.ImportFrom):
            yield "/".join(node.module.split(".")[1:3]) + "/"


def test_no_other_module_names_an_agent():
    forbidden = {*PACKAGES, *(word for agent in AGENTS.values() for word in words_of(agent))}
    paths = {path.relative_to(SOURCE).as_posix(): path for path in SOURCE.rglob("*.py")}
    others = (name for name in paths if not name.startswith(MAY_NAME_AGENTS))
    assert sorted((name, word) for name in others for word in forbidden & set(mentions_in(paths[name]))) == []


@pytest.mark.parametrize("agent", AGENTS.values(), ids=AGENTS)
def test_an_observed_version_is_the_one_that_the_suite_runs(agent):
    assert agent.observed is None or agent.observed in PINNED.values()

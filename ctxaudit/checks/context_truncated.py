"""An agent cuts this text off before it reaches the model.

Codex sends at most 32 KiB of instructions, counted from the root down to the folder it starts in, and the
model gets no sign of the cut. Claude Code cuts a skill's description at 1,536 characters. Shorten the text,
or for Codex raise `project_doc_max_bytes` in .codex/config.toml.
"""

from collections.abc import Iterator

from ctxaudit.agents.in_use import agents_in_use
from ctxaudit.agents.registry import agent_named
from ctxaudit.facts import Facts
from ctxaudit.findings import Finding


def check(facts: Facts) -> Iterator[Finding]:
    for name in agents_in_use(facts.repo, facts.config):
        if truncated := agent_named(name).part("truncated"):
            yield from truncated.findings(facts.repo, facts.config)

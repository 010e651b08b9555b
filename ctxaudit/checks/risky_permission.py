"""The settings let a stranger's text get the project's secrets sent out, with no prompt.

That takes three things at once: a secret file that the agent can read, a pre-approved way to take in outside
text, and a pre-approved way to send data. Take away any one. Denying the secret files costs the least.
"""

from collections.abc import Iterator

from ctxaudit.agents.enforcers import configured_enforcers
from ctxaudit.agents.exposure import exposure
from ctxaudit.agents.registry import agent_named
from ctxaudit.facts import Facts
from ctxaudit.findings import Finding


def check(facts: Facts) -> Iterator[Finding]:
    for enforcer in configured_enforcers(facts.repo):
        if not (found := exposure(facts.repo, enforcer)):
            continue
        way_in, way_out = found.way_in, found.way_out
        denial = agent_named(enforcer.agent).how_to_deny_reading.format(path=found.secret)
        yield Finding(
            rule="risky-permission",
            severity="warning",
            path=way_out.path,
            line=way_out.line or 1,
            end_line=way_out.line or 1,
            message=f"With no prompt, the agent can {way_in.note}, read `{found.secret}` and {way_out.note}",
            fix=f"{denial}, or pre-approve only the hosts and commands that the work needs.",
            evidence=(way_in, found.evidence, way_out),
            identity=enforcer.agent,
        )

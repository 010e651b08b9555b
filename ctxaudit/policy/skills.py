"""The rules in a skill that are the repository's policy, and not a step of that skill's workflow."""

import re
from collections.abc import Iterable

from ctxaudit.agents.inventory import ContextFile
from ctxaudit.base.lists import words
from ctxaudit.prose.prohibitions import Rule
from ctxaudit.repo.ignore import is_template
from ctxaudit.repo.paths import basename, is_hidden, parent

_SHIPPING = words("git github gh commit commits push pr merge release deploy publish ship")
_NEVER_A_STEP = words("""
    force-push skip-hooks hard-reset destructive destructive-git commit-to-branch push-to-branch stage
""")
_ON_APPROVAL = words("commit push merge open-pr open-issue comment tag release publish deploy command")


def is_about_shipping(file: ContextFile) -> bool:
    """Whether it is this repository's skill for git or releases, where people keep their rules on those."""
    name = re.split(r"[\W_]", basename(parent(file.path)).lower())
    return file.role == "skill" and is_offered_here(file) and not _SHIPPING.isdisjoint(name)


def is_offered_here(file: ContextFile) -> bool:
    """Whether it lies in an agent's own folder, and is not kept for other projects to install."""
    return is_hidden(file.path) and not is_template(file.path)


def lasting(rules: Iterable[Rule]) -> list[Rule]:
    """A ban on force-pushing or on merging unasked holds for any task. "Do not push" ends with the skill."""
    return [
        rule
        for rule in rules
        if all(
            act.topic in _NEVER_A_STEP or (strength == "ask" and act.topic in _ON_APPROVAL)
            for act, strength in rule.acts
        )
    ]

"""The rules in a context file that hold for all work."""

from collections.abc import Sequence

from ctxaudit.agents.inventory import STANDING_ROLES, ContextFile
from ctxaudit.base.memo import fact
from ctxaudit.documents import document
from ctxaudit.policy.risks import may_be_dangerous, may_be_sensitive
from ctxaudit.policy.skills import is_about_shipping, lasting
from ctxaudit.prose.acts_by_words import Concern
from ctxaudit.prose.prohibitions import Rule, rules_in, rules_on_acts
from ctxaudit.repo import Repo

_DANGERS = Concern(may_be_sensitive, may_be_dangerous)


@fact
def binding_rules(repo: Repo, file: ContextFile, only_dangers: bool) -> Sequence[Rule]:
    """With `only_dangers` it may leave out advice, and rules that are not about safety."""
    is_standing = file.role in STANDING_ROLES
    if not (is_standing or is_about_shipping(file)) or not (parsed := document(repo, file.path)):
        return ()
    rules = rules_on_acts(parsed, parsed.blocks, _DANGERS) if only_dangers else rules_in(parsed)
    return rules if is_standing else lasting(rules)

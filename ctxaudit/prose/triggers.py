"""Whether a skill's description says when to use the skill. Any hint of an occasion or a task counts."""

import re

from ctxaudit.prose.match import rules

# Words that a user might say, or a script for which there is no lexicon.
_QUOTED_OR_UNREAD = '["“«「][^"”»」]{2,80}["”»」]|[\u0370-\u10ff]'


def says_when(description: str) -> bool:
    return " when " in description or bool(
        rules("triggers").first(description) or re.search(_QUOTED_OR_UNREAD, description)
    )

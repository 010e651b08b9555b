"""Whether a passage asks for the thing that some of its words name, or rejects it."""

import re

from ctxaudit.base.memo import lazy
from ctxaudit.claims.style.passages import Passage, Tokens
from ctxaudit.prose.match import rules
from ctxaudit.prose.reading import Clause
from ctxaudit.prose.tokens import CODE, Token

_ASSIGNED = re.compile("[:=].*")
_PLACEHOLDER_TAGS = frozenset(("`it…`",))


class Stance:
    def __init__(self, passage: Passage, places: range, clause: Clause, *, is_never_wanted: bool) -> None:
        self.passage, self.places, self.clause = passage, places, clause
        self.item = passage.item_around(places)
        self._is_never_wanted = is_never_wanted

    def is_said_to_be(self, name: str) -> bool:
        """Whether the words around it match this rule of style-context.toml."""
        return rules("style-context").says(self._frame, name)

    @lazy
    def _frame(self) -> Tokens:
        """The passage with `it` for the phrase, or `it: false` for `semi: false`."""
        tokens = self.passage.tokens
        assigned = _ASSIGNED.search(tokens[self.places[-1]].text)
        placeholder = Token(CODE, f"it{assigned[0] if assigned else ''}", _PLACEHOLDER_TAGS, 0)
        return [*tokens[: self.places.start], placeholder, *tokens[self.places.stop :]]

    @lazy
    def is_rejected(self) -> bool:
        """Removing a thing rejects it, and so does a ban. A ban on removing it asks for it."""
        is_never_wanted = self._is_never_wanted
        is_banned, is_removed = (
            self.is_said_to_be(name) or (is_never_wanted and self.is_said_to_be(f"{name} in a list"))
            for name in ("rejected", "removed")
        )
        return (is_banned or self._is_under_a_ban(is_never_wanted)) != is_removed

    def _is_under_a_ban(self, reaches_far: bool) -> bool:
        """The ban in "no semicolons, single quotes" is of one thing, and in "no a, b or c" of three."""
        clause = self.clause
        if clause.link == "subordinate" and clause.host:
            return clause.host.force == "ban"
        if clause.governor.block is clause.block and clause.governor.start > self.passage.ends[-1]:
            return False  # The "no" in "quotes: single; semicolons: no" answers another label.
        if clause.force != "ban" or clause.governor is not clause or not clause.cue_match:
            return clause.force == "ban"
        cue_end = clause.ends[clause.cue_match.start]
        if reaches_far:
            # The negation in "imports that you do not use" belongs to the phrase.
            return all(self.passage.ends[at] != cue_end for at in self.places[1:])
        return "or" in clause.tags or any(self.passage.ends[at] == cue_end for at in self.item)

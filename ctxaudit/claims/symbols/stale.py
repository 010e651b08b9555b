"""Which of the names that the code lacks were meant as its own.

A few rules set aside what plainly was not. Of the rest, a name is stale if the text plainly claims it, or if
two models find it likely: one reads the mention, and one adds what history shows. See fit_symbols.py in
benchmarks/corpus/.
"""

from collections.abc import Sequence, Set
from pathlib import Path
from typing import NamedTuple

from ctxaudit.base.linear import load
from ctxaudit.claims.symbols.absent import (
    Absence,
    absences,
    built,
    defined,
    in_foreign_code,
    mentioned,
)
from ctxaudit.claims.symbols.features import MENTION, Features, of_absence, of_mention, of_peers, peers
from ctxaudit.claims.symbols.others import is_a_dependencys
from ctxaudit.claims.symbols.past import Past, pasts
from ctxaudit.facts import Facts

WEIGHTS = Path(__file__).parent / "weights"
_WORTH_ASKING = 0
_PROOF = {"held:defined", "held:with the line", "form:span", "status:present"}
_DOUBTS = {"doubt", "negation", "said:foreign"}
_FURTHER_DOUBTS = {"recipe", "beside a library", "said:pattern", "comment", "most are lacking", "form:sample"}


class Suspect(NamedTuple):
    absence: Absence
    past: Past | None
    mention: Features
    evidence: Features

    def beside(self, own: Set[str]) -> "Suspect":
        """With what follows from the code defining these names of the text."""
        return self._replace(mention=self.mention | of_peers(self.absence.document, self.absence.symbol, own))

    @property
    def marks(self) -> set[str]:
        return {name for name, value in (self.mention | self.evidence).items() if value > 0.5}

    @property
    def is_stale(self) -> bool:
        mention, model = load(WEIGHTS / "mention.tsv").total(self.mention), load(WEIGHTS / "stale.tsv")
        return model.chance(model.total(self.evidence | {MENTION: mention})) >= self.least_chance

    @property
    def least_chance(self) -> float:
        """Samples make names up, and skills teach libraries. Without history, they need more."""
        if self.marks >= _PROOF or self._is_claimed():
            return 0
        has = self.marks
        is_anothers = "owner" in has and has.isdisjoint(("owner:own", "owner:file"))
        is_loose = not has.isdisjoint(("in:code", "form:bare", "status:example", "doubt"))
        is_plain = "role:standing" in has and not is_loose and not is_anothers
        return 0.6 if self.past else 0.65 if is_plain else 0.85

    @property
    def is_an_error(self) -> bool:
        """A name that is only an example, or is in any doubt, misleads less."""
        return self.marks >= _PROOF and self.marks.isdisjoint((*_DOUBTS, "shape:constant", "shape:word"))

    def _is_claimed(self) -> bool:
        """Whether the project's standing text says outright that the name is its own."""
        has, has_a_peer = self.marks, self.mention.get("series:own", 0) > 0
        is_present = "status:present" in has or ("said:one of several" in has and has_a_peer)
        if has & _DOUBTS or has & _FURTHER_DOUBTS or "role:standing" not in has or not is_present:
            return False
        if "owner" in has or "test of a file" in has:
            return bool(has & {"owner:own", "test of a file"})
        if "shape:constant" in has:
            return "own prefix" in has and ("said:setting" in has or has_a_peer)
        # An order may advise a library's class, such as `StringBuilder`.
        is_of_a_kind = bool(has & {"kind", "files:a family"}) and not has >= {"force:order", "words:2"}
        is_in_a_series = "series:own" in has and bool(has & {"entry", "block:own"})
        if "form:span" not in has or "shape:word" in has:
            return "form:bare" in has and (
                is_in_a_series or ("kind" in has and (is_of_a_kind or "said:ours" in has))
            )
        is_described = "called" in has or has >= {"shape:class", "force:statement"}
        return (
            is_of_a_kind
            or is_in_a_series
            or bool(has & {"said:ours", "beside a file"})
            or (is_described and bool(has & {"said:subject", "said:called"}))
        )


def stale_symbols(facts: Facts) -> list[Suspect]:
    """Definitions take another pass over the code, so they are looked for only where they would decide."""
    absent, lacking = absences(facts, mentioned(facts))
    hopeful = [it for it in suspects(facts, absent, lacking) if it.beside(_peers(it) - lacking).is_stale]
    own = defined(facts, {name for it in hopeful if not it.is_stale for name in _peers(it)} - lacking)
    found = [it for it in hopeful if it.is_stale or it.beside(own).is_stale]
    excused = cleared(facts, found)
    return [it for it in found if it.absence.symbol.name not in excused]


def suspects(facts: Facts, absent: Sequence[Absence], lacking: Set[str]) -> list[Suspect]:
    """Git is not asked about a mention that reads nothing like one of the project's own names."""
    repo, model = facts.repo, load(WEIGHTS / "mention.tsv")
    mentions = {it: of_mention(repo, *it[:3]) for it in absent}
    hoped = {it: of_peers(*it[1:3], peers(*it[1:3]) - lacking) for it in absent}
    held = pasts(repo, [it for it in absent if model.total(mentions[it] | hoped[it]) >= _WORTH_ASKING])
    return [
        Suspect(it, held.get(it), mentions[it], of_absence(repo, it, held.get(it), lacking)) for it in absent
    ]


def cleared(facts: Facts, found: Sequence[Suspect]) -> set[str]:
    """The names that a costlier search accounts for."""
    elsewhere = in_foreign_code(facts, {it.absence.symbol.name for it in found})
    unproven = {it.absence.symbol.name for it in found if not it.past} - elsewhere
    elsewhere |= {name for name in unproven if is_a_dependencys(facts.repo, name)}
    return elsewhere | built(facts, unproven - elsewhere)


def _peers(suspect: Suspect) -> set[str]:
    return peers(suspect.absence.document, suspect.absence.symbol)

"""An absent path that history does not clear, and whether it is reported."""

from collections.abc import Sequence
from typing import NamedTuple

from ctxaudit.claims.paths.evidence import (
    AGAINST,
    CITED,
    FOR,
    LEAST_CHANCE,
    LEAST_CHANCE_IF_LOOSE,
    chance,
    holding,
    signs_in_repository,
    signs_in_wording,
)
from ctxaudit.claims.paths.mentions import place_of, status_of
from ctxaudit.claims.paths.placing import Absent
from ctxaudit.claims.paths.viewpoint import Viewpoint
from ctxaudit.claims.paths.wording import is_asserted
from ctxaudit.claims.proof import Weight
from ctxaudit.prose.status import is_in_doubt
from ctxaudit.repo.history import Removal, is_long
from ctxaudit.repo.ignore import is_ignored


class Suspect(NamedTuple):
    view: Viewpoint
    absent: Absent
    others: Sequence[Absent]
    """All that are absent in its file."""
    removal: Removal | None
    weight: Weight
    has_drifted: bool
    """Whether history proves another path in its file stale."""

    @property
    def is_sure(self) -> bool:
        """Whether history or syntax leaves no doubt that it is a path of this repository."""
        return self.weight == "proof" or self.absent.tie in ("link", "bundled", "alias")

    @property
    def least_chance(self) -> float:
        is_loose = self.absent.tie in ("none", "tail") and self.weight == "unknown"
        return LEAST_CHANCE_IF_LOOSE if is_loose and is_long(self.view.repo) else LEAST_CHANCE

    def signs(self) -> list[str]:
        """All but those in its wording."""
        is_new = not self.removal and is_long(self.view.repo)
        past = {
            "history held it": bool(self.removal),
            "history held the one that is meant": self.weight == "hint",
            "history held another in its file": self.has_drifted,
        }
        return [
            *signs_in_repository(self.view, self.absent),
            *holding(FOR, past),
            *holding(AGAINST, {"history never held it": is_new}),
        ]

    def is_reported(self) -> bool:
        """The sentence is read last, and only where it could still tip the balance."""
        signs = [] if self.is_sure else self.signs()
        if (signs and chance([*signs, CITED]) < self.least_chance) or is_ignored(self.view.repo, self.place):
            return False
        if signs and chance([*signs, *signs_in_wording(self.view, self.absent.mention)]) < self.least_chance:
            return False
        return self.is_asserted() and not self.is_untracked()

    @property
    def is_proven(self) -> bool:
        mention = self.absent.mention
        if mention.form == "link" and self.is_sure and self.weight == "unknown":
            document = self.view.document
            return status_of(document, mention) == "present" and not is_in_doubt(*place_of(document, mention))
        return self.weight == "proof"

    def is_asserted(self) -> bool:
        """Where history shows that it was meant as real, the wording has been heard already."""
        return self.weight != "unknown" or is_asserted(self.view, self.absent, self.others)

    def is_untracked(self) -> bool:
        return self.view.is_untracked(self.absent.mention, self.place)

    @property
    def place(self) -> str:
        return self.removal.path if self.removal and self.weight != "unknown" else self.absent.place

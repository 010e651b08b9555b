"""An absent path that history does not clear, and whether it is reported."""

from collections.abc import Sequence
from typing import NamedTuple

from ctxaudit.claims.paths.evidence import (
    AMID_STALE,
    CITED,
    LEAST_CHANCE,
    LONG_HISTORY,
    ONCE_HELD,
    UNTIED,
    chance,
    signs_in_repository,
)
from ctxaudit.claims.paths.mentions import place_of, status_of
from ctxaudit.claims.paths.placing import Absent, has_another_reading
from ctxaudit.claims.paths.viewpoint import Viewpoint
from ctxaudit.claims.paths.wording import is_asserted
from ctxaudit.claims.proof import Weight
from ctxaudit.claims.provenance import OWN_ROLES
from ctxaudit.prose.status import is_cited, is_in_doubt
from ctxaudit.repo.history import Removal, is_long
from ctxaudit.repo.ignore import is_ignored


class Suspect(NamedTuple):
    view: Viewpoint
    absent: Absent
    others: Sequence[Absent]
    """All that are absent in its file."""
    removal: Removal | None
    weight: Weight
    is_amid_stale: bool
    """Whether history shows that another path in its section has gone."""

    @property
    def is_sure(self) -> bool:
        """Whether its syntax leaves no doubt that it is a path of this repository."""
        return self.absent.tie in ("link", "bundled", "alias")

    def is_reported(self) -> bool:
        """Where history shows that it was meant as real, the wording has been heard already."""
        if self.weight == "unknown":
            if self.is_unfounded() or has_another_reading(self.view, self.absent):
                return False
            if not (self.is_sure or self._is_likely()) or not self.is_asserted():
                return False
        return not self.is_untracked()

    def is_unfounded(self) -> bool:
        """In a long history, a folder's file or a rule needs a real folder or a citation.

        Skills and commands are full of samples, and need both.
        """
        file = self.view.file
        if self.is_sure or (self.view.is_standing and not file.scope) or not is_long(self.view.repo):
            return False
        if file.role in OWN_ROLES:
            return self.absent.is_loose and not self.is_cited()
        return self.absent.is_loose or not self.is_cited()

    def signs(self) -> list[str]:
        """All but `CITED`."""
        is_unheard_of = is_long(self.view.repo) and not self.removal
        in_history = {
            LONG_HISTORY: is_unheard_of,
            UNTIED: is_unheard_of and self.absent.is_loose,
            ONCE_HELD: self.removal,
            AMID_STALE: self.is_amid_stale,
        }
        return [*signs_in_repository(self.view, self.absent), *filter(in_history.get, in_history)]

    def is_cited(self) -> bool:
        return is_cited(*place_of(self.view.document, self.absent.mention))

    def is_asserted(self) -> bool:
        return is_asserted(self.view, self.absent, self.others)

    def is_untracked(self) -> bool:
        return self.view.is_untracked(self.absent.mention, self.place)

    @property
    def is_proven(self) -> bool:
        mention = self.absent.mention
        if mention.form == "link" and self.is_sure and self.weight == "unknown":
            document = self.view.document
            return status_of(document, mention) == "present" and not is_in_doubt(*place_of(document, mention))
        return self.weight == "proof"

    @property
    def place(self) -> str:
        return self.removal.path if self.removal and self.weight != "unknown" else self.absent.place

    def _is_likely(self) -> bool:
        """The sentence is read last, and only where it could still tip the balance."""
        signs = self.signs()
        if chance([*signs, CITED]) < LEAST_CHANCE or is_ignored(self.view.repo, self.place):
            return False
        return chance(signs) >= LEAST_CHANCE or self.is_cited()

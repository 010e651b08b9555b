"""An absent path that history does not clear, and whether it is reported."""

from collections.abc import Sequence
from typing import NamedTuple

from ctxaudit.claims.paths.evidence import CITED, LEAST_CHANCE, LONG_HISTORY, chance, signs_in_repository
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
        """Whether a long history does not bear it out, and nothing else ties it to this repository.

        That takes a real folder. Skills and commands are full of samples, so there it takes a citation too.
        """
        if self.is_sure or not is_long(self.view.repo):
            return False
        return self.absent.tie in ("none", "tail") or not (
            self.view.file.role in OWN_ROLES or self.is_cited()
        )

    def signs(self) -> list[str]:
        """All but `CITED`."""
        return [*signs_in_repository(self.view, self.absent), *[LONG_HISTORY] * is_long(self.view.repo)]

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

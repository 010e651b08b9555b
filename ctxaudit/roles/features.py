"""The inputs of the models: what is observed in blocks, summed up by section and joined with the headings."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from math import log, sqrt

from ctxaudit.base.memo import fact
from ctxaudit.documents import Block, Document, Section
from ctxaudit.prose.reading import blocks_above, language_of
from ctxaudit.prose.tokens import word_count
from ctxaudit.repo import Repo
from ctxaudit.roles.model import ModelName
from ctxaudit.roles.observations import evidence, force, shape, wording

Values = Mapping[str, float]

_LISTING_ENTRIES, _LISTING_SHARE = 4, 0.6
_LENT_BY_A_LEAD_IN = ("force:", "theme:")
_MEANING_BY_KIND = ("names:", "shape:", "words under:", "under theme:")
_TELLING_ONCE = ("code:", "force:", "command", "names:document")
"""One block of such a kind says more of its section than its share does."""


class Features:
    """Those of one document. None depends on where a text stands, or on how long its file is."""

    def __init__(self, repo: Repo, document: Document, scope: str) -> None:
        self.repo, self.document, self.scope = repo, document, scope
        self._is_unspaced = language_of(document) in ("zh", "ja")

    @fact
    def words(self, block: Block) -> int:
        """As `wc` counts them, with an item's bullet. Text without spaces is counted by its characters."""
        if block.kind == "html":
            return 0
        spaced = len(block.text.split()) + (block.kind == "item")
        return max(spaced, word_count(block.text)) if self._is_unspaced else spaced

    @fact
    def own_words(self, section: Section) -> int:
        return sum(map(self.words, section.blocks))

    @fact
    def observed(self, block: Block) -> frozenset[str]:
        """In the block itself, and in the text that leads into it."""
        above = [each for each in blocks_above(self.document, block)[:1] if each.kind != "heading"]
        lent = (name for each in above for name in self._own(each) if name.startswith(_LENT_BY_A_LEAD_IN))
        names = [f"lead-in {name}" for name in lent]
        return self._own(block).union(names) if names else self._own(block)

    def of_block(self, block: Block) -> Values:
        """Some observations mean one thing for a command, and another for a rule or a statement."""
        seen = self.observed(block)
        kind = "command" if "command" in seen else "rule" if "force:any" in seen else "statement"
        joint = (name for name in (*seen, *self._outline(block.section)) if name.startswith(_MEANING_BY_KIND))
        return dict.fromkeys((*seen, *(f"as a {kind}, {name}" for name in joint)), 1.0)

    def around(self, section: Section) -> Values:
        """What every block of the section has besides its own features."""
        shares = {f"section {name}": share for name, share in self._observed_shares(section).items()}
        said = force(self.document, section.heading) if section.heading else ()
        return shares | self._headings(section) | {f"heading {name}": 1.0 for name in said}

    def context(self, section: Section, name: ModelName) -> Values:
        """What a model of this name reads of the section. Each reads no more than it needs."""
        return _READINGS.get(name, Features.of_section)(self, section)

    def skimmed_around(self, section: Section) -> Values:
        return {f"section {name}": value for name, value in self.skimmed(section).items()}

    def at_a_glance(self, section: Section) -> Values:
        """Its headings, and the shapes of its blocks."""
        return self._shares(section, partial(shape, self.document)) | self._headings(section)

    @fact
    def skimmed(self, section: Section) -> Values:
        """Its words too. No sentence is parsed, and nothing is looked up in the repository."""
        return _evened(self._shares(section, self._surface)) | self._headings(section)

    @fact
    def of_section(self, section: Section) -> Values:
        """Its headings, and the share of its own blocks that has each observation."""
        shares = self._observed_shares(section)
        present = {f"has {name}": sqrt(shares[name]) for name in shares if name.startswith(_TELLING_ONCE)}
        listing = dict.fromkeys(self._listing(section), 1.0)
        return _evened(shares) | present | self._headings(section) | listing

    @fact
    def _surface(self, block: Block) -> tuple[str, ...]:
        """Kept for every block, and a set would take several times the room."""
        size = f"words under:{2 ** min(self.words(block).bit_length(), 8)}"
        return tuple({size, *shape(self.document, block), *wording(self.document, block)})

    @fact
    def _own(self, block: Block) -> frozenset[str]:
        found = evidence(self.repo, self.document, self.scope, block)
        return frozenset({*self._surface(block), *found, *force(self.document, block)})

    @fact
    def _observed_shares(self, section: Section) -> dict[str, float]:
        return self._shares(section, self.observed)

    def _shares(self, section: Section, observe: Callable[[Block], Iterable[str]]) -> dict[str, float]:
        """A block counts by the root of its length, so that one long remark does not hide a long list."""
        sizes = {
            block: sqrt(words * (block.text.count("\n") + 1 if block.kind == "code" else 1))
            for block in section.blocks
            if (words := self.words(block))
        }
        total = sum(sizes.values())
        shares = defaultdict[str, float](float)
        for block, size in sizes.items():
            for name in observe(block):
                shares[name] += size / total
        return dict(shares)

    def _listing(self, section: Section) -> Iterator[str]:
        """Where most entries are commands, or only name what the repository shows, headings mean less."""
        entries = list(map(self.observed, section.blocks))
        least = max(_LISTING_ENTRIES, _LISTING_SHARE * len(entries))
        if sum("command" in seen for seen in entries) >= least:
            yield "list of commands"
        plain = sum(
            "lists" in seen and seen.isdisjoint(("force:any", "lead-in force:any")) for seen in entries
        )
        if plain >= least:
            yield "listing"
            yield from (f"listing {name}" for name in self._outline(section) if name.startswith("under"))

    @fact
    def _headings(self, section: Section) -> dict[str, float]:
        names = [f"heading {name}" for name in self._title(section)]
        if section.parent and section.parent.level > 1:
            names += [f"above {name}" for name in self._title(section.parent) if name.startswith("word:")]
        return dict.fromkeys(names, 1.0) | self._outline(section)

    @fact
    def _title(self, section: Section) -> set[str]:
        return wording(self.document, section.heading) if section.heading else set()

    @fact
    def _outline(self, section: Section) -> dict[str, float]:
        """A document's title speaks for no section but its own."""
        chapters = (section, *(each for each in section.lineage()[1:] if each.level > 1))
        names = [
            f"under {name}" for each in chapters for name in self._title(each) if name.startswith("theme:")
        ]
        names += ["title"] * (section.level <= 1)
        return dict.fromkeys(names, 1.0) | {
            "log words": log(min(self.own_words(section) + 1, 300) / 50),
            "log blocks": log(min(len(section.blocks) + 1, 12) / 4),
        }


_READINGS: dict[ModelName, Callable[[Features, Section], Values]] = {
    "glance": Features.at_a_glance,
    "diary": Features.skimmed,
    "overview-skim": Features.skimmed,
    "task-skim": Features.skimmed,
    "generic": Features.skimmed_around,
    "essential": Features.around,
}


def _evened(shares: Values) -> dict[str, float]:
    """A word tells much by being there at all, and little more by being in every block."""
    return {name: sqrt(share) if name.startswith("word:") else share for name, share in shares.items()}

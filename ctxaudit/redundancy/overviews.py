"""Which sections are overviews."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from ctxaudit.base.memo import fact
from ctxaudit.documents import Document, Section
from ctxaudit.documents.drawings import folder_tree, two_columns
from ctxaudit.documents.structure import line_ranges
from ctxaudit.findings import LineRange
from ctxaudit.prose.guidance import is_english
from ctxaudit.prose.headings import Promise, is_about_testing, is_about_the_work, promise_of
from ctxaudit.redundancy.cuts import spare_lines
from ctxaudit.redundancy.entries import LISTED, Entry, Reader
from ctxaudit.repo import Repo

_LISTING_WORDS, _LONG_LISTING_ENTRIES = 30, 8
_NARRATION_WORDS, _INTRODUCTION_WORDS, _INTRODUCTION_SENTENCES = 35, 45, 2
_TOUR_ENTRIES, _TOUR_SHARE = 4, 0.2
_GUIDANCE_IN_PART = 0.35
_KEPT_IN_LISTING, _KEPT_IN_NARRATION = 0.45, 0.2


class _Bar(NamedTuple):
    """The more a heading promises description, the less the entries have to prove."""

    least_listed: int
    least_listed_share: float
    guidance_in_listing: float
    guidance_in_narration: float


_BARS: dict[Promise | None, _Bar] = {
    "description": _Bar(3, 0.3, 0.55, 0.3),
    None: _Bar(4, 0.55, 0.3, 0.1),
    "guidance": _Bar(4, 0.6, 0.2, 0),
}


class Overview(NamedTuple):
    section: Section
    end_line: int
    entries: Sequence[Entry]
    """Without the frames."""
    cuts: tuple[LineRange, ...]


def overviews(repo: Repo, document: Document, scope: str, *, only_with_cuts: bool) -> Iterator[Overview]:
    """The largest sections that are overviews throughout, in reading order."""
    survey = _Survey(Reader(repo, document, scope), only_with_cuts)
    covered = 0
    for section in document.sections:
        if section.line > covered and (parts := survey.overview_at(section)):
            covered = parts[-1].own_end_line
            content = [entry for part in parts for entry in survey.entries(part) if entry.kind != "frame"]
            cuts = line_ranges(line for part in parts for line in survey.spare(part))
            if cuts or not only_with_cuts:
                yield Overview(section, covered, content, cuts)


class _Survey:
    def __init__(self, reader: Reader, only_with_cuts: bool) -> None:
        self._only_with_cuts = only_with_cuts
        self._reader, self._document = reader, reader.document
        sections = reader.document.sections
        described = (section for section in sections if promise_of(section.title) == "description")
        self._openings = [*sections[:1], *islice(described, 1)]

    def overview_at(self, section: Section) -> list[Section]:
        """The section with all of its subsections, the section alone, or nothing."""
        parts = list(section.walk())
        if not _is_worth_reading(parts):
            return []
        is_title = section.level == 1 and parts[-1] is self._document.sections[-1]
        if is_title or any(map(_only_guides, parts[1:])):
            parts = [section]
        if self._only_with_cuts and not any(map(self.spare, parts)):
            return []
        if parts[1:]:
            entries = [entry for part in parts for entry in self.entries(part)]
            if self._is_overview(section, entries) and all(map(self._can_merge, parts)):
                return parts
        return [section] if self._is_overview(section, self.entries(section)) else []

    @fact
    def entries(self, section: Section) -> list[Entry]:
        return self._reader.entries(section)

    @fact
    def spare(self, section: Section) -> set[int]:
        """Cutting takes more certainty than reporting: amid guidance, narration may be its explanation."""
        entries, promise = self.entries(section), _promise(section)
        is_confirmed = promise == "description" or _repeats_the_readme(entries)
        most_kept = _KEPT_IN_LISTING if _is_listing(promise, entries) else _KEPT_IN_NARRATION * is_confirmed
        if _reaches(most_kept, entries, lambda entry: entry.guidance > 0):
            return set()
        return spare_lines(
            self._document,
            entries,
            is_announced=promise == "description",
            is_opening=section in self._openings,
        )

    def _can_merge(self, part: Section) -> bool:
        """A part that would still be an overview after pruning needs a finding of its own."""
        entries = self.entries(part)
        if promise_of(part.title) == "guidance" and not self._is_overview(part, entries):
            return False
        if _guides_more_than(_GUIDANCE_IN_PART, entries):
            return False
        spare = self.spare(part)
        return not self._is_overview(part, [entry for entry in entries if spare.isdisjoint(entry.lines)])

    def _is_overview(self, section: Section, entries: Sequence[Entry]) -> bool:
        promise = _promise(section)
        if _is_listing(promise, entries):
            return not _guides_more_than(_BARS[promise].guidance_in_listing, entries)
        told = [entry for entry in entries if entry.kind != "pointer"]
        if promise == "guidance" or _is_brief(told):
            return False
        # Where orders may go unrecognised, a text full of names from the code may as well be rules.
        is_tour = _is_about_the_code(section, told) and is_english(self._document)
        # "Testing" tells how to work, even under "Architecture".
        is_practice = promise_of(section.title) is None and is_about_testing(section.title)
        is_announced = promise == "description" and not is_practice
        is_narration = is_announced or is_tour or _repeats_the_readme(told)
        return is_narration and not _guides_more_than(_BARS[promise].guidance_in_narration, entries)


def _is_worth_reading(parts: Sequence[Section]) -> bool:
    """Under a heading that promises guidance, only a drawn tree can be an overview."""
    return _promise(parts[0]) != "guidance" or any(folder_tree(b) for part in parts for b in part.blocks)


def _only_guides(part: Section) -> bool:
    """Such a subsection joins no overview, which its heading and shape tell without a reading."""
    drawings = (folder_tree(block) or two_columns(block) for block in part.blocks)
    return promise_of(part.title) == "guidance" and not any(drawings)


def _promise(section: Section) -> Promise | None:
    return next(filter(None, map(promise_of, _titles(section))), None)


def _titles(section: Section) -> list[str]:
    """The nearest first. A document's title speaks for no section but its own."""
    return [holder.title for holder in section.lineage() if holder is section or holder.level > 1]


def _is_listing(promise: Promise | None, entries: Sequence[Entry]) -> bool:
    bar = _BARS[promise]
    # Under "Protected files", a list of paths is a rule. A whole drawn tree is not.
    listed = [e for e in entries if (e.kind == "branch" if promise == "guidance" else e.kind in LISTED)]
    if not listed:
        return False
    # Three remarks on one library are no list of libraries.
    distinct = {name for entry in listed for name in (entry.subject and entry.subject.names) or [entry]}
    return (
        len(distinct) >= bar.least_listed
        and (_words(entries) >= _LISTING_WORDS or len(listed) >= _LONG_LISTING_ENTRIES)
        and _words(listed) >= bar.least_listed_share * _words(entries)
    )


def _is_brief(entries: Sequence[Entry]) -> bool:
    is_introduction = len(entries) == 1 and entries[0].count_sentences() <= _INTRODUCTION_SENTENCES
    return _words(entries) < (_INTRODUCTION_WORDS if is_introduction else _NARRATION_WORDS)


def _is_about_the_code(section: Section, entries: Sequence[Entry]) -> bool:
    if any(is_about_the_work(title) for title in _titles(section)):
        return False
    return len(entries) >= _TOUR_ENTRIES and _reaches(_TOUR_SHARE, entries, lambda entry: entry.names_code())


def _repeats_the_readme(entries: Sequence[Entry]) -> bool:
    return 2 * _words([entry for entry in entries if entry.kind == "readme"]) > _words(entries)


def _words(entries: Sequence[Entry]) -> int:
    return sum(entry.words for entry in entries)


def _guides_more_than(share: float, entries: Sequence[Entry]) -> bool:
    return any(so_far > share for so_far in _running_share(entries, lambda entry: entry.guidance))


def _reaches(share: float, entries: Sequence[Entry], part_of: Callable[[Entry], float]) -> bool:
    return any(so_far >= share for so_far in _running_share(entries, part_of))


def _running_share(entries: Sequence[Entry], part_of: Callable[[Entry], float]) -> Iterator[float]:
    """The mean of the shares by words and by entries, so that one long remark does not hide a long list.

    It only grows, and reading an entry is costly, so callers stop as soon as they know enough.
    """
    worded = [entry for entry in entries if entry.words]
    words, by_words, by_entries = _words(worded), 0.0, 0.0
    yield 0
    for entry in worded:
        part = part_of(entry)
        by_words, by_entries = by_words + part * entry.words, by_entries + part
        yield (by_words / words + by_entries / len(worded)) / 2

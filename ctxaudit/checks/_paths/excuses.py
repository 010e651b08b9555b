"""Why a path of this repository may rightly be absent."""

import re

from ctxaudit.base.memo import fact
from ctxaudit.checks._paths.readings import Readings
from ctxaudit.documents import Document
from ctxaudit.prose.commands import mentions_in
from ctxaudit.prose.paths import PathMention, neighbours
from ctxaudit.repo.ignore import is_ignored
from ctxaudit.repo.paths import is_within, relative_to
from ctxaudit.toolchain.layout import lookup
from ctxaudit.toolchain.layout.untracked import is_untracked_by_design

_MADE_BY_A_COMMAND = (
    r"(?:mkdir(?: -p)?|touch|tee|[ \d]>>?|-o|--out[\w-]{0,12}|(?:cp|mv|clone) \S{1,250})"
    r"[ =][\"']?(?:\./)?([\w./-]+)"
)


def is_excused(readings: Readings, mention: PathMention) -> bool:
    return (
        not readings.wording(mention).asserts_existence
        or _is_in_doubt(readings, mention)
        or lookup.is_compiled_name(readings.repo, mention.tail)
        or _stands_for_each(readings, mention)
        or _is_a_name_to_fill_in(readings, mention)
        or _stands_for_a_member(mention)
        or _is_inlined(readings, mention)
        or _is_run(readings.document, mention)
        or _is_explained_elsewhere(readings, mention)
        or _is_kept_out(readings, mention)
    )


def _is_in_doubt(readings: Readings, mention: PathMention) -> bool:
    """A hint in a heading or lead-in explains nothing when the other paths under it are real."""
    is_refuted = readings.is_standing and readings.company(mention).is_mostly_real
    return not is_refuted and readings.wording(mention).is_introduced_with_doubt


def _stands_for_each(readings: Readings, mention: PathMention) -> bool:
    """`tests/test_driver/`, where the text speaks of "each driver" and `tests/` has other `test_` names."""
    place = readings.rooted_place(mention) or mention.path
    folder = lookup.deepest_folder(readings.repo, place)
    name = re.match(r"([A-Za-z]+[_-])([a-z]+)(?:/|\.|$)", relative_to(place, folder))
    return (
        name is not None
        and any(other.startswith(name[1]) for other in readings.repo.children(folder))
        and readings.wording(mention).speaks_of_each(name[2])
    )


def _is_a_name_to_fill_in(readings: Readings, mention: PathMention) -> bool:
    """`tests/test_pluginname.py`, where the text speaks of "a new plugin"."""
    nouns = re.findall(r"([a-z]{3,30})[_-]?name(?![a-z])", mention.path.lower())
    return any(map(readings.wording(mention).speaks_of_each, nouns))


def _stands_for_a_member(mention: PathMention) -> bool:
    """`components/ui/component` is any one of them."""
    *folders, name = mention.path.split("/")
    return not mention.is_closed and f"{name}s" in folders


def _is_inlined(readings: Readings, mention: PathMention) -> bool:
    """A skill that was packed into one file has its other files' text under headings that name them."""
    return readings.is_bundled(mention) and mention.path in _titles(readings.document)


@fact
def _titles(document: Document) -> frozenset[str]:
    return frozenset(section.title.strip("`") for section in document.sections)


def _is_run(document: Document, mention: PathMention) -> bool:
    """`./release.sh` is a command, and stale-command's to report."""
    commands = mentions_in(document, mention.block) if mention.written.startswith("./") else ()
    return any(command.span and command.span.start == mention.span[0] for command in commands)


def _is_explained_elsewhere(readings: Readings, mention: PathMention) -> bool:
    """Whether the document makes the path, or says in another place why it or its folder is absent."""
    return any(is_within(made, mention.path) for made in _made_by_commands(readings.document)) or any(
        (is_within(mention.path, other.path) or mention.path.endswith(f"/{other.path}"))
        and readings.wording(other).explains_absence
        for other in readings.absent
    )


@fact
def _made_by_commands(document: Document) -> frozenset[str]:
    return frozenset(re.findall(_MADE_BY_A_COMMAND, document.text))


def _is_kept_out(readings: Readings, mention: PathMention) -> bool:
    """Whether, read from the file's own folders or from one named nearby, it is where a clone has nothing."""
    beside = (other for other in neighbours(readings.document, mention) if other is not mention)
    named = dict.fromkeys(
        other for other in (*beside, *readings.named_above(mention.block)) if not other.is_file
    )
    is_relative = mention.form != "link" and readings.rooted_place(mention) is None
    if is_relative and any(other.is_folder and other in named for other in readings.absent):
        return True  # It lies in that absent folder, which is judged for both.
    nearby = (folder for other in named for folder in lookup.folders_ending_with(readings.repo, other.path))
    return is_untracked_by_design(readings.repo, mention.path, [*_likely_bases(readings, mention), *nearby])


def _likely_bases(readings: Readings, mention: PathMention) -> list[str]:
    """A context file may be committed in an ignored folder. That excuses no path that is rooted elsewhere."""
    place = readings.rooted_place(mention)
    return [
        base
        for base in readings.bases
        if place is None or is_within(place, base) or not is_ignored(readings.repo, f"{base}/-")
    ]

"""The paths of one context file, and the folders from which a reader might follow them."""

from collections.abc import Sequence
from functools import cached_property
from itertools import islice

from ctxaudit.agents.inventory import ContextFile
from ctxaudit.base.memo import fact
from ctxaudit.checks._paths.company import SAMPLE, Company, company_of
from ctxaudit.documents import Block, Document
from ctxaudit.prose.file_names import is_in_every_project
from ctxaudit.prose.path_wording import Wording
from ctxaudit.prose.paths import PathMention, names_folder, neighbours, path_mentions, paths_in
from ctxaudit.repo import Repo
from ctxaudit.repo.paths import basename, is_within, join, lineage, parent
from ctxaudit.toolchain.layout import lookup

MAX_ABSENT = 300
"""Absent paths are judged against each other, so a file with more is judged only so far."""
_TEMPLATE_FOLDERS = frozenset(
    ("template", "templates", "skills", "scaffold", "starter", "starters", "boilerplate", "stubs", "assets")
)


class Readings:
    def __init__(self, repo: Repo, file: ContextFile, document: Document) -> None:
        self.repo, self.file, self.document = repo, file, document
        self.home = parent(file.path)
        nearest_first = (self.home, *reversed(lineage(file.scope)), *reversed(lineage(self.home)))
        self.bases = list(dict.fromkeys(nearest_first))
        is_template = not _TEMPLATE_FOLDERS.isdisjoint(self.home.split("/"))
        # A tool that keeps a hidden folder puts its own guide there, the same for every project.
        is_installed = file.scope.startswith(".") and not is_within(file.scope, ".github")
        self.is_standing = file.role in ("instructions", "import") and not (is_template or is_installed)
        """Whether the file is sure to be about this repository."""

    @cached_property
    def absent(self) -> Sequence[PathMention]:
        """What no reading finds. Of a file that is written for any project, only what comes with it."""
        mentions = path_mentions(self.document)
        if not self._describes_this_repository():
            mentions = [mention for mention in mentions if self.is_bundled(mention)]
        return list(islice((mention for mention in mentions if not self._is_found(mention)), MAX_ABSENT))

    def _is_found(self, mention: PathMention) -> bool:
        if mention.form != "link" and lookup.ending_with(self.repo, mention.tail):
            return not self.has_moved_down(mention)
        paths = dict.fromkeys((mention.path, mention.tail))
        return any(self.repo.exists(join(base, path)) for base in self.bases for path in paths)

    def has_moved_down(self, mention: PathMention) -> bool:
        """Whether `src/a.rs` is real only inside a folder that the document never leads the reader to."""
        if not mention.path.startswith("src/") or not mention.is_file or not self.is_standing:
            return False
        if any(self.repo.is_dir(join(base, "src")) for base in self.bases):
            return False
        holders = [real.rpartition("/src/")[0] for real in lookup.ending_with(self.repo, mention.path)]
        return len(holders) == 1 and not names_folder(self.document, mention.block, basename(holders[0]))

    @cached_property
    def folders_of_open_paths(self) -> frozenset[str]:
        """The folders in which the document names something real as `crates/core`, with no ending."""
        written = (
            one.path for one in path_mentions(self.document) if one.form == "code" and not one.is_closed
        )
        return frozenset(path.partition("/")[0] for path in written if "/" in path and self.repo.exists(path))

    def is_bundled(self, mention: PathMention) -> bool:
        """Whether a skill names it as a file that comes with it, or links to a skill beside it."""
        if self.file.role != "skill" or not self.home or not mention.is_file or mention.start in ("/", "@/"):
            return False
        first, _, rest = mention.path.partition("/")
        if first == "..":
            return mention.form == "link" and basename(rest) == "SKILL.md"
        if not rest or not (first == "references" or first in self.repo.children(self.home)):
            return False
        # Beside the name of another skill, it may be that one's.
        return all(basename(other.path) != "SKILL.md" for other in neighbours(self.document, mention))

    def _describes_this_repository(self) -> bool:
        """Skills, commands and templates are often written for any project. Their other paths tell."""
        if self.is_standing:
            return True
        least, per_absent = (2, 1) if self.file.role == "rule" else (3, 2)
        mentions = [mention for mention in path_mentions(self.document) if "/" in mention.path]
        found = {mention.path for mention in mentions if self._is_distinctive(mention)}
        if len(found) < least:
            return False
        absent = {mention.path for mention in mentions if mention.is_file and not self._is_found(mention)}
        return len(found) >= per_absent * len(absent)

    def _is_distinctive(self, mention: PathMention) -> bool:
        """Whether it is a real path that neither every project has nor a tool's installer brings."""
        path = mention.path
        if path.startswith(".") or is_in_every_project(path) or (not mention.is_file and path.count("/") < 2):
            return False
        places = (join(base, path) for base in lineage(self.file.scope))
        return any(
            (place in self.repo.files or place in self.repo.folders) and not is_within(place, self.home)
            for place in places
        )

    def rooted_place(self, mention: PathMention) -> str | None:
        """The reading that goes furthest through real folders, if any starts with one."""
        first, _, rest = mention.path.partition("/")
        if not rest or first == "..":
            return None
        places = (join(base, mention.path) for base in self.bases if self.repo.is_dir(join(base, first)))
        return min(places, key=self._missing_names, default=None)

    def _missing_names(self, place: str) -> int:
        return place[len(lookup.deepest_folder(self.repo, place)) :].count("/")

    @fact
    def wording(self, mention: PathMention) -> Wording:
        return Wording(self.document, mention)

    @fact
    def company(self, mention: PathMention) -> Company:
        return company_of(self.repo, self.document, mention)

    @fact
    def named_above(self, block: Block) -> Sequence[PathMention]:
        """The paths in what a block stands under: its parent item, the paragraph before it, its headings."""
        earlier = (other for other in reversed(block.section.blocks) if other.line < block.line)
        paragraph = next((other for other in earlier if other.kind == "paragraph"), None)
        holders = (block.parent, paragraph, *(section.heading for section in block.section.lineage()))
        named = (paths_in(self.document, holder)[-SAMPLE:] for holder in holders if holder)
        return [mention for paths in named for mention in paths]

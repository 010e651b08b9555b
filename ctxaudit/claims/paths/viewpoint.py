"""The folders from which the reader of one context file follows its paths."""

import re
from collections.abc import Sequence

from ctxaudit.agents.inventory import ContextFile
from ctxaudit.base.memo import fact
from ctxaudit.documents import Block, Document
from ctxaudit.prose.paths import PathMention, paths_in
from ctxaudit.repo import Repo, patterns
from ctxaudit.repo.file_names import AUTHORED_EXTENSIONS, extension
from ctxaudit.repo.ignore import is_ignored
from ctxaudit.repo.paths import basename, is_within, join, lineage, parent, relative_to, slice_within
from ctxaudit.toolchain.layout import lookup
from ctxaudit.toolchain.layout.untracked import is_untracked_by_design

NEARBY = 20
"""How many of the paths in one block bear on another."""
_ANOTHER_SKILLS = re.compile(r"(?<![Tt]his)(?<![Tt]he) skill['’]s $")


class Viewpoint:
    def __init__(self, repo: Repo, file: ContextFile, document: Document) -> None:
        self.repo, self.file, self.document = repo, file, document
        self.home = parent(file.path)
        nearest_first = (self.home, *reversed(lineage(file.scope)), *reversed(lineage(self.home)))
        self.bases = list(dict.fromkeys(nearest_first))
        self.is_standing = file.role in ("instructions", "import", "document")

    def places(self, mention: PathMention) -> list[str]:
        """The path as read from each of the file's folders, and from one that a `cd` has selected."""
        selected = join(mention.entered, mention.path) if mention.entered else mention.path
        paths = dict.fromkeys((selected, mention.path, mention.tail))
        return [join(base, path) for path in paths for base in self.bases]

    @fact
    def finds(self, mention: PathMention) -> bool:
        """Whether the text leads the reader to something real."""
        repo = self.repo
        if not mention.glob and repo.tracks(mention.path):
            return True
        names = repo.folders_by_name if mention.is_folder else repo.by_name
        if mention.path in names and mention.form != "link" and not mention.glob:
            return True
        places = self.places(mention)
        # The list of files answers for most, with no look at the disk.
        if found := next(filter(repo.tracks, places), None) or next(filter(repo.exists, places), None):
            return not self.is_empty_glob(mention, found)
        if mention.form == "link":
            return False
        tails = lookup.ending_with(repo, mention.tail)
        if mention.is_folder:
            tails = [real for real in tails if real in repo.folders or repo.is_link(real)]
        if not tails:
            return False
        # The tail of a real path is a short form, unless the folder that holds it has been moved there.
        holders = (parent(real)[: -len(parent(mention.tail))].rstrip("/") for real in tails)
        is_full = "/" in mention.path and mention.start != "@/" and mention.is_closed
        return not is_full or any(not holder or self._leads_to(mention, holder) for holder in holders)

    def is_empty_glob(self, mention: PathMention, folder: str) -> bool:
        """Only for source files. A pattern for other files may be there to say what must never appear."""
        if extension(mention.glob) not in AUTHORED_EXTENSIONS or folder not in self.repo.folders:
            return False
        # Writers often leave out a package's own folder, so any folder that ends so may hold the files.
        files = self.repo.with_suffix(f".{extension(mention.glob)}")
        holders = lookup.folders_ending_with(self.repo, mention.tail)
        inside = (relative_to(path, one) for one in holders for path in files[slice_within(files, one)])
        # `docs/*.md` is often said of all such files in the folder, at any depth.
        is_for_a_kind = mention.glob == f"*.{extension(mention.glob)}"
        return bool(holders) and not any(map(patterns.glob("**/" * is_for_a_kind + mention.glob), inside))

    def has_changed_ending(self, mention: PathMention) -> bool:
        """Whether an empty glob would match under another extension: `*_view.ts` for `home_view.js`."""
        stem, folder = mention.glob.rpartition(".")[0], self.rooted_place(mention)
        is_telling = any(map(str.isalpha, stem)) and "/" not in stem
        return bool(
            is_telling and folder and any(map(patterns.glob(f"{stem}.*"), self.repo.children(folder)))
        )

    def rooted_place(self, mention: PathMention) -> str | None:
        """The reading that goes furthest through real folders, if any starts with one."""
        first, _, rest = mention.path.partition("/")
        if not (rest or mention.glob) or first == "..":
            return None
        folders = (join(base, mention.entered) for base in self.bases)
        places = (join(folder, mention.path) for folder in folders if self.repo.is_dir(join(folder, first)))
        return min(places, key=self._missing_names, default=None)

    def is_bundled(self, mention: PathMention) -> bool:
        """Whether a skill names it as a file that comes with it, or links to a skill beside it."""
        if self.file.role != "skill" or not self.home or not mention.is_file or mention.start in ("/", "@/"):
            return False
        first, _, rest = mention.path.partition("/")
        if first == "..":
            return mention.form == "link" and basename(rest) == "SKILL.md"
        if not rest or not (first == "references" or first in self.repo.children(self.home)):
            return False
        # Beside the name of another skill, it may be that one's. A skill packed into one file has it inline.
        titles = (section.title.strip("`") for section in self.document.sections)
        text = mention.block.text
        is_anothers = "SKILL.md" in text or _ANOTHER_SKILLS.search(text, 0, mention.span[0])
        return not is_anothers and mention.path not in titles

    def is_untracked(self, mention: PathMention, place: str) -> bool:
        """Whether, from the file's folders or from one named nearby, it lies where a clone has nothing."""
        if is_ignored(self.repo, place):
            return True
        # A context file may be committed in an ignored folder. That hides no path that is rooted elsewhere.
        bases = [
            base
            for base in self.bases
            if place == mention.path != self.rooted_place(mention)
            or is_within(place, base)
            or not is_ignored(self.repo, f"{base}/-")
        ]
        folders = [*bases, *self.folders_named_near(mention)]
        path = join(mention.path, mention.glob.replace("*", "-"))
        return is_untracked_by_design(self.repo, path, folders)

    def folders_named_near(self, mention: PathMention) -> list[str]:
        beside = [other for other in paths_in(self.document, mention.block)[:NEARBY] if other is not mention]
        named = dict.fromkeys(
            other.path for other in (*beside, *self.named_above(mention.block)) if not other.is_file
        )
        return [folder for path in named for folder in lookup.folders_ending_with(self.repo, path)]

    @fact
    def named_above(self, block: Block) -> Sequence[PathMention]:
        """The paths in what a block stands under: its parent item, the paragraph before it, its headings."""
        earlier = (other for other in reversed(block.section.blocks) if other.line < block.line)
        paragraph = next((other for other in earlier if other.kind == "paragraph"), None)
        holders = (block.parent, paragraph, *(section.heading for section in block.section.lineage()))
        named = (paths_in(self.document, holder)[-NEARBY:] for holder in holders if holder)
        return [mention for paths in named for mention in paths]

    def _missing_names(self, place: str) -> int:
        return place[len(lookup.deepest_folder(self.repo, place)) :].count("/")

    def _leads_to(self, mention: PathMention, folder: str) -> bool:
        """Whether the folder's name is in a heading over the path, or is written anywhere as a folder's."""
        name = basename(folder)
        titles = (
            section.title
            for section in mention.block.section.lineage()
            if section.parent or section.level > 1
        )
        return self._is_written_as_folder(name) or name.lower() in " ".join(titles).lower()

    @fact
    def _is_written_as_folder(self, name: str) -> bool:
        text = self.document.text
        forms = (f"{name}/", f"`{name}`", f"*{name}*", f"/{name}`", f"cd {name}", f"── {name}", f"-C {name}")
        return name in text and any(map(text.__contains__, forms))

"""The topic of a heading, and the words of a pointer to it in each language."""

import re
from collections.abc import Sequence

from ctxaudit.documents import Document
from ctxaudit.prose.lexicons import data_file, names_in
from ctxaudit.prose.match import rules
from ctxaudit.prose.reading import language_of
from ctxaudit.prose.tokens import tokenise

OTHER_TOPIC = "reference"
_NUMBERING = r"^[^\w`.\[]*(?:\d[\d.]*[.):、]\s*|\d+(?:\.\d+)+\s+)?"
_REMARK = r"\s*[(（].*|\s+[-–—|→]+\s.*"


def topic_of(document: Document, title: str) -> str | None:
    """A name from rules/topics.toml."""
    found = rules("topics").first(tokenise(short_title(title), language_of(document)).tokens)
    return found.name if found else None


def short_title(title: str) -> str:
    """Without numbering, icons and remarks: "2. 🚀 Releases (read this!)" gives "Releases"."""
    words = re.sub(_REMARK, "", re.sub(_NUMBERING, "", re.sub("<[^<>]*>", "", title)))
    return re.sub(r"[^\w`'\"+#]+$", "", words) or title


def is_list_of_pointers(title: str) -> bool:
    """Whether it is the heading that `Wording` gives, in any language."""
    return any(title == data_file("pointers", language)["heading"] for language in names_in("pointers"))


class Wording:
    """In the language of one document."""

    def __init__(self, document: Document) -> None:
        self._words = data_file("pointers", language_of(document))
        self.heading: str = self._words["heading"]

    def title(self, topic: str) -> str:
        return str(self._words["topics"][topic][0])

    def when(self, topic: str) -> str:
        return str(self._words["topics"][topic][1])

    def are_activities(self, titles: Sequence[str]) -> bool:
        """Such as "Adding a provider", which can follow "Before" as it is."""
        return all(title.lower().startswith(tuple(self._words.get("activities", ()))) for title in titles)

    def when_working_on(self, titles: Sequence[str]) -> str:
        if self.are_activities(titles):
            return self._filled(
                "activity", titles=self._words["or"].join(it[0].lower() + it[1:] for it in titles)
            )
        return self._filled("subject", titles=self._words["or"].join(titles))

    def when_working_in(self, folder: str) -> str:
        return self._filled("folder", folder=f"`{folder}/`")

    def pointer(self, when: str, link: str, titles: Sequence[str] = ()) -> str:
        return self.sentence(self._filled("pointer", when=when, link=link), titles)

    def sentence(self, text: str, titles: Sequence[str] = ()) -> str:
        if titles:
            text = self._filled("with_titles", pointer=text, titles=self._words["comma"].join(titles))
        return self._filled("sentence", pointer=text)

    def description(self, title: str, when: str) -> str:
        """Of a skill."""
        return self._filled("skill", title=title, when=when, lowered=when[:1].lower() + when[1:])

    def see(self, link: str) -> str:
        return self._filled("see", link=link)

    def _filled(self, key: str, **values: str) -> str:
        return str(self._words[key]).format(**values)

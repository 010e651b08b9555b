"""The topic of a heading, and the words of a pointer to it in each language."""

import re
from collections.abc import Sequence
from functools import cache

from ctxaudit.base.memo import fact
from ctxaudit.documents import Document
from ctxaudit.prose.lexicons import ENGLISH, data_file, names_in
from ctxaudit.prose.match import rules
from ctxaudit.prose.reading import language_of
from ctxaudit.prose.tokens import tokenise

OTHER_TOPIC = "reference"
_FOREIGN_SHARE = 0.1
_NUMBERING = r"^[^\w`.\[]*(?:\d[\d.]*[.):、]\s*|\d+(?:\.\d+)+\s+)?"
_CAPITALISED = r"`[^`]*`|(?<![\w.])[A-Z][a-z]+(?![\w.#+])"
_NO_PHRASE, _PHRASE_WORDS = r"(?i)[:,?]|^(?:when|how|what|why|where|before|after|no|use|do|don't)\b", 4
_REMARK = r"\s*[(（].*|\s+[-–—|→]+\s.*|:(?: [A-Z]{2,}){2,}\W*$"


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
    return short_title(title).lower() in _headings()


@cache
def _headings() -> set[str]:
    return {data_file("pointers", language)["heading"].lower() for language in names_in("pointers")}


@fact
def _names_in(document: Document) -> set[str]:
    """The words that have a capital in the middle of a sentence, and never go without one."""
    prose = [block.text for block in document.blocks if block.kind not in ("heading", "code")]
    text = "\n".join(prose)
    names = set(re.findall(r"(?<=[a-z,] )[A-Z][a-z]+\b", text))
    return {name for name in names if not re.search(rf"(?<= ){name.lower()}s?[ ,.]", text)}


@fact
def _language_of_prose(document: Document) -> str:
    """A few words can make a passage of English look foreign, so the blocks have to bear that out."""
    language = language_of(document)
    texts = [it.text for it in document.blocks if it.kind in ("paragraph", "item") and language != ENGLISH]
    foreign = sum(len(text) for text in texts if tokenise(text).language == language)
    return language if foreign >= _FOREIGN_SHARE * sum(map(len, texts)) else ENGLISH


class Wording:
    """In the language of one document."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._words = data_file("pointers", _language_of_prose(document))
        self.heading: str = self._words["heading"]

    def title(self, topic: str) -> str:
        return str(self._words["topics"][topic][0])

    def when(self, topic: str) -> str:
        return str(self._words["topics"][topic][1])

    def are_activities(self, titles: Sequence[str]) -> bool:
        """Such as "Adding a provider", which can follow "Before" as it is."""
        return all(title.lower().startswith(tuple(self._words.get("activities", ()))) for title in titles)

    def when_working_on(self, titles: Sequence[str]) -> str:
        is_phrase = not any(re.search(_NO_PHRASE, title) for title in titles)
        key = "activity" if self.are_activities(titles) else "subject" if is_phrase else "details"
        return self._filled(key, titles=self._words["or"].join(map(self._in_a_sentence, titles)))

    def when_looking_up(self, titles: Sequence[str]) -> str:
        return self._filled("details", titles=self._words["or"].join(map(self._in_a_sentence, titles)))

    def when_working_in(self, folder: str) -> str:
        return self._filled("folder", folder=f"`{folder}/`")

    def pointer(self, when: str, link: str, titles: Sequence[str] = (), are_all: bool = True) -> str:
        """A bare list of some of the titles would read as all that the document holds."""
        text = self._filled("pointer", when=when, link=link)
        if titles:
            key = "with_titles" if are_all else "with_some_titles"
            text = self._filled(key, pointer=text, titles=self._words["comma"].join(titles))
        return self._filled("sentence", pointer=text)

    def description(self, title: str, when: str) -> str:
        """Of a skill."""
        return self._filled("skill", title=title, when=when, lowered=when[:1].lower() + when[1:])

    def see(self, link: str) -> str:
        return self._filled("see", link=link)

    def _in_a_sentence(self, title: str) -> str:
        """Without the capitals of a heading. A name keeps its own, as the text below spells it."""
        if not self._words.get("lowers_titles"):
            return title
        if re.search(_NO_PHRASE, title) or (
            len(title.split()) > _PHRASE_WORDS and not self.are_activities([title])
        ):
            return f'"{title}"'
        names = _names_in(self._document)
        return re.sub(
            _CAPITALISED, lambda it: it[0] if it[0][0] == "`" or it[0] in names else it[0].lower(), title
        )

    def _filled(self, key: str, **values: str) -> str:
        return str(self._words[key]).format(**values)

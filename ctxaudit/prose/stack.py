"""The runtimes, libraries and tools that a document names, with any version, and what it says of them."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ctxaudit.base.lists import words
from ctxaudit.base.memo import fact
from ctxaudit.base.scanning import lines_with
from ctxaudit.documents import Block, Document, Section
from ctxaudit.prose.lexicons import word_class
from ctxaudit.prose.match import Source, rules
from ctxaudit.prose.programs import PLAIN_LANGUAGES, SHELL_LANGUAGES
from ctxaudit.prose.reading import Clause, clause_at, read
from ctxaudit.prose.status import presented_as, views_of
from ctxaudit.prose.tokens import possible_tags, raw_words, tokenise

_NUMBER = r"\d{1,3}(?:\.(?:\d{1,4}|[x*]))*+"
_VERSION = re.compile(
    rf"(?P<number>\d(?<![\d.]\d)\d{{0,2}}(?:\.(?:\d{{1,4}}|[x*]))*+)(?:-[a-z]+[.\d]*+(?=[`)\s]|$))?"
    rf"(?P<others>(?:\+?`? ?(?:[-–~/,&]|--|,? ?\b(?:or|and|to|through)\b) ?`?v?{_NUMBER}(?![\w-]| [a-z]))*+)"
    r"(?![A-Za-z0-9_%/]|[-.,:][A-Za-z0-9])"
    r"(?P<upwards>`?(?:\+| ?(?:以上|以降|이상|或更高)| \(?(?:or|and|ou|o|oder) "
    r"(?:newer|later|higher|above|greater|up|superior|plus|höher|neuer)| \(?minimum))?"
)
_LINKING = r"\b(?:[vV]ersions?|[tT]oolchain|SDK|LTS|is|pinned (?:to|at))\b"
_BEFORE = re.compile(
    rf"(?<![A-Za-z0-9_/.@-])(?P<name>(?:[A-Za-z.][\w.]*+ ){{0,2}}?[@.]?[A-Za-z][A-Za-z0-9_./-]*?)"
    rf"(?:\([A-Z_]+\)|[ `:：|(（@=—–]|- |{_LINKING}|版本|バージョン|버전)*"
    r"(?P<sign>>=?|≥|[~^]|at least|minimum)?[ `]*[vV]?$"
)
_EDITION = re.compile(r"[Ee]dition[ :=`\"]{1,4}(?:Rust )?(20[12]\d)\b|\b(20[12]\d) [Ee]dition")
_TARGET_FRAMEWORK = re.compile(r"(?<![\w./-])net([5-9]|1\d)\.0(?![\w/]|\.\w)")
_RELEASE = re.compile(
    r"(this (?:crate|package|gem|project|library) is (?:currently |now )?at v?)|"
    r"(?:the )?((?:current|latest|project|package|app) )*"
    r"(?:version|release)(?: of (?:this )?[\w-]+)?(?: is)?[ :|`]+v?",
    re.IGNORECASE,
)
_LABEL = re.compile(r"([A-Z][\w.]*+) [vV]ersion\b(?:[^.;,\d`]|`[^`]*+`)*?[ (]`?v?$")
_PACKAGE = re.compile(r"@(?<![\w/]@)[a-z][\w-]++/[a-z][\w-]++(?![/*]|\.\w)", re.ASCII)
_ENTRY = re.compile(
    r"(?:^|[,:|+：、]| /| and) ?`?(?P<name>[A-Za-z][\w.-]*\w)`?"
    r"(?= v?[\d^~]|$| ?[,:|+(（：、]| [/—–-] | and | for )",
    re.ASCII,
)
_RANGE = re.compile(r"`?[ |(`]+(?:\^\d|~\d++(?:\.[\dx]++)++(?! ?[A-Za-z%]))")
_AN_ADJECTIVE = re.compile(r"-(?:based|style|like|first|only|compatible|powered|driven|specific|free|ready)$")
_QUALIFIES = re.compile(r"[`+]*(?:['’-]\w| (?!(?:and|or|with|for|to|is|on|in|app|project|monorepo)\b)[a-z])")
_AFTER_A_VERSION = re.compile(r"(?:(?<=\d)|(?<=\d\+)|(?<=\.x))`? ([A-Za-z]{4,}|API)\b")
# After a version, these go on with the sentence, or name the project or a part of it.
_NOT_MODIFIED = words("""
    using plus across throughout because since only must should runs uses installed required needed pinned
    configured enabled based strict minimum toolchain runtime edition application project monorepo workspace
    frontend backend storefront site website server service library package module framework features
    conventions patterns idioms practices database avec pour para como
""")
_SAYS_WHAT_IT_IS = re.compile(r"^(?:[A-Z]\w+ (?:\w+ )?is an?|An?) $")
_IN_A_NAME = re.compile(r"[\w.@-]$|[a-z.~]/$", re.ASCII)
WORDS_TOO = words("""
    black bootstrap dart devise electron expo express gin go karma lexical mocha next node passport phoenix
    radix rails react recoil rollup swift ty viper yup
""")
_REACH = 70
_LONGEST_ENTRY = 200
"""In a longer block, what stands in brackets explains a detail, and lists no part of the stack."""
_CHANGE = re.compile(r"\d ?(?:→|->) ?v?\d")
# "Vue3" and "Python3.11", but not "utf8".
_JOINED = re.compile(r"(?<!\S)[A-Z][a-z]{2,}(?:\.js)?$")
_COMMENT = re.compile(r"(?:^|\s)(?:#+|//|←|<-|—)\s(.*)")


class Named(NamedTuple):
    name: str
    block: Block
    start: int
    end: int

    @property
    def line(self) -> int:
        return self.block.line_at(self.start)


class Versioned(NamedTuple):
    names: list[Named]
    """The three, two and one words before the number, any of which may be the name."""
    numbers: list[str]
    """Several in "20 or 22" and "3.9-3.13"."""
    is_a_floor: bool


def versions_in(block: Block) -> Iterator[Versioned]:
    for start, end in stretches(block):
        for edition in _EDITION.finditer(block.text, start, end) if "dition" in block.text else ():
            year = edition[1] or edition[2]
            yield Versioned([Named("edition", block, *edition.span())], [year], False)
        for target in _TARGET_FRAMEWORK.finditer(block.text, start, end) if "net" in block.text else ():
            yield Versioned([Named(".NET", block, *target.span())], [target[1]], False)
        for found in _VERSION.finditer(block.text, start, end):
            reach = block.text, max(start, found.start() - _REACH), found.start()
            before = _BEFORE.search(*reach)
            # With "=" and no space, it is a switch: `HUSKY=0`.
            is_apart = before and block.text[before.end("name") : found.start()].lower() not in ("", "v", "=")
            names = []
            if before and (is_apart or _JOINED.search(before["name"])):
                parts, stop = before["name"].split(" "), before.end("name")
                phrases = (" ".join(parts[at:]) for at in range(len(parts)))
                names = [Named(name, block, stop - len(name), found.end()) for name in phrases]
            if "." in found["number"] and (label := _LABEL.search(*reach)):
                names.append(Named(label[1], block, label.start(), label.end(1)))
            if names:
                yield Versioned(
                    names,
                    [found["number"], *re.findall(_NUMBER, found["others"])],
                    bool(found["upwards"] or (before and (before["sign"] or "^") not in "^~")),
                )


def is_own_release(named: Named, number: str) -> bool:
    """A bare "Version: 1.0.0" is as often the document's own."""
    found = number.count(".") > 1 and _RELEASE.fullmatch(named.block.text[: named.end].removesuffix(number))
    return bool(found and (found[1] or found[2] or not number.endswith(".0.0")))


def packages_in(document: Document) -> Iterator[Named]:
    """What is written as only a package is: "@acme/ui"."""
    for block in (it for it in document.blocks if "@" in it.text):
        for start, end in stretches(block):
            yield from (Named(it[0], block, *it.span()) for it in _PACKAGE.finditer(block.text, start, end))


def lists_in(document: Document) -> Iterator[list[Named]]:
    """For each section that lists the stack, the words that stand alone between commas, bars and colons."""
    by_section: dict[Section, list[Named]] = {}
    for block in document.blocks:
        if block.kind in ("item", "row", "paragraph") and is_in_a_stack_list(document, block):
            found = (Named(it["name"], block, *it.span("name")) for it in _ENTRY.finditer(block.text))
            names = (it for it in found if not _AN_ADJECTIVE.search(it.name))
            by_section.setdefault(block.section, []).extend(names)
    return iter(by_section.values())


def is_written_as_a_package(named: Named) -> bool:
    """As "Sorter.js" and "sorter ^2.1" are, but not "server.js" or "start-up (~2 s)"."""
    is_a_brand = named.name.endswith(".js") and not named.name.islower()
    return is_a_brand or bool(_RANGE.match(named.block.text, named.end))


def mentions_of(document: Document, names: Sequence[str]) -> Iterator[Named]:
    """In any letter case, but a name that is also a word only with its capital or as code."""
    lowered = _lowered(document)
    if not (present := sorted((it for it in map(str.lower, names) if it in lowered), key=len, reverse=True)):
        return
    pattern = re.compile(
        rf"(?:{'|'.join(map(re.escape, present))})(?![\w-]|\.\w|/[a-z])", re.ASCII | re.IGNORECASE
    )
    starts = [block.line for block in document.blocks]
    lines = {line for name in present for line, _ in lines_with(name, lowered)}
    for block in (document.blocks[at - 1] for at in sorted({bisect_right(starts, it) for it in lines}) if at):
        for start, end in stretches(block):
            for found in pattern.finditer(block.text, start, end):
                before = block.text[max(0, found.start() - 2) : found.start()]
                if not _IN_A_NAME.search(before) and (found[0] not in WORDS_TOO or before.endswith("`")):
                    yield Named(found[0], block, *found.span())


def is_in_a_stack_list(document: Document, block: Block) -> bool:
    """Whether it stands under a heading, label or column such as "Dependencies"."""
    header = block.parent if block.kind == "row" else None
    is_in_a_column = bool(header and _heads_the_stack(document, header))
    return is_in_a_column or _lists_the_stack(document, block.section) or _is_labelled(block)


@fact
def _heads_the_stack(_: Document, header: Block) -> bool:
    return any(rules("stack-labels").says(cell, "column") for cell in header.cells[1:2])


def _is_labelled(block: Block) -> bool:
    return bool(block.bold and block.text.count(",") > 1 and rules("stack-labels").says(block.bold, "stack"))


def stands_alone(document: Document, named: Named) -> bool:
    """Whether the version could be changed and leave all else true, unlike in "Svelte 4 stores"."""
    clause, _ = place_of(document, named)
    is_explained = any(each.link in ("subordinate", "contrast") for each in clause.sentence)
    return (
        named.block.kind != "heading"
        and not is_explained
        and not _QUALIFIES.match(named.block.text, named.end)
    )


def is_for_when_needed(document: Document, named: Named) -> bool:
    """Whether it is only the choice for a job, should the project come to have that job."""
    clause, _ = place_of(document, named)
    return any(rules("stack").says(each, "when needed") for each in (*clause.sentence, *clause.lead_ins))


def names_a_job(block: Block) -> bool:
    """Such as "formatter" or "backend"."""
    return rules("stack").says(block.text, "job")


@fact
def _lists_the_stack(document: Document, section: Section) -> bool:
    labels, tags = rules("stack-labels"), possible_tags(section.title)
    if (tags is None or labels.possible_in(tags)) and labels.says(section.title, "stack"):
        return True
    return (
        section.parent is not None and section.parent.level > 1 and _lists_the_stack(document, section.parent)
    )


@fact
def words_in(document: Document) -> set[bytes]:
    return set(raw_words(document.text))


@fact
def _lowered(document: Document) -> str:
    return document.text.lower()


def stretches(block: Block) -> list[tuple[int, int]]:
    """Where a block has prose. Commands and drawn trees have it in their comments."""
    if block.kind == "code":
        has_prose = block.language in SHELL_LANGUAGES or block.language in PLAIN_LANGUAGES
        return [found.span(1) for found in _COMMENT.finditer(block.text)] if has_prose else []
    return [] if block.kind == "html" else [(0, len(block.text))]


def place_of(document: Document, named: Named) -> tuple[Clause, tuple[int, int]]:
    """Its clause, and where it stands in that clause's source."""
    clause = clause_at(document, named.block, named.start)
    if named.block.kind != "code":
        return clause, (named.start, named.end)
    start, end = next(pair for pair in stretches(named.block) if pair[1] > named.start)
    clauses = read(named.block.text[start:end]) or [clause]
    at = max(clauses[0].source.find(named.name), 0)
    return next((each for each in clauses if each.start <= at < each.end), clauses[0]), (
        at,
        at + named.end - named.start,
    )


def _is_a_modifier(named: Named) -> bool:
    """As in "Laravel 10 structure", which a project may keep long after it has left Laravel 10."""
    if named.block.text[named.start + len(named.name) : named.end].count(".") > 1:
        return False  # Nothing is named after a patch release.
    after = _AFTER_A_VERSION.match(named.block.text, named.end)
    is_possessive = named.block.text.startswith(("'s", "’s"), named.end)
    if is_possessive or not after or _SAYS_WHAT_IT_IS.search(named.block.text, 0, named.start):
        return is_possessive
    return after[1].lower() not in _NOT_MODIFIED and after[1].lower() not in word_class("preposition")


def is_in_brackets(named: Named) -> bool:
    before = named.block.text[max(0, named.start - _REACH) : named.start]
    return before.rfind("(") > before.rfind(")")


def is_inside_code(named: Named) -> bool:
    """As in `#available(iOS 13, *)`."""
    return any(it.start + 1 < named.start < it.end for it in named.block.spans)


def may_be_the_projects_floor(document: Document, named: Named) -> bool:
    """Far less than `said_of` asks. "Use `match` (Python 3.10+)" still gives a feature's."""
    clause, span = place_of(document, named)
    advises = any(not each.tags.isdisjoint(("use", "prefer")) for each in clause.sentence)
    is_a_features = clause.host is not None and (advises or named.block.kind == "heading")
    is_incidental = rules("stack").says(next(views_of(clause, span)), "incidental")
    return not (is_a_features or is_incidental or _is_of_another_time(document, named))


def _is_of_another_time(document: Document, named: Named) -> bool:
    titles = (section.title for section in named.block.section.lineage())
    texts: list[Source] = [*views_of(*place_of(document, named)), *titles]
    return any(rules("stack").says(text, "of another time") for text in texts)


def said_of(document: Document, named: Named) -> set[str]:
    """By rules/stack.toml. Nothing, unless the text presents it as part of the project now."""
    if _is_a_modifier(named):
        return set()
    clause, span = place_of(document, named)
    own, *around = views_of(clause, span)
    # The rules of status are made for files, which are "written in" a place and are there "or" not.
    status = presented_as(clause, span)
    is_a_span = " or " in clause.source[span[0] : span[1]]
    is_no_file = any(rules("stack").says(tokens, "no file") for tokens in (own, *around[-1:]))
    is_misread = status in ("planned", "hypothetical") and (is_a_span or is_no_file)
    is_present = status == "present" or is_misread
    if not is_present or clause.force in ("ban", "example", "permission"):
        return set()
    # In "Vue / Vite / Pinia" the slashes, which are read as "or", offer no choice.
    names = rules("stack").names([tokenise(",").tokens[0] if it.text == "/" else it for it in own])
    if "incidental" in names or _is_of_another_time(document, named):
        return set()
    rest = clause.sentence[clause.sentence.index(clause) + 1 :]
    if clause.stop == ":" and "stated" not in names and rest and rest[0].force in ("ban", "order"):
        return {"setting"}  # "Go 1.22+: do not copy loop variables" says when a rule holds.
    if clause.link == "aside" and any(rules("stack").says(tokens, "supported") for tokens in around):
        names.add("supported")
    if "setting" in names or "supported" in names:
        return names & {"setting", "supported", "floor"}
    # An aside to a sentence tells what that needs: "Use `match` (Python 3.10+)".
    is_a_gloss = clause.host is not None and clause.host.force == "order" and clause.host.words != ["go"]
    is_a_gloss |= clause.link == "aside" and len(named.block.text) > _LONGEST_ENTRY
    is_a_change = "→" in (clause.stop, clause.mark) and _CHANGE.search(named.block.text)
    if is_a_change or rules("doubt").says(own, "unread"):
        return names & {"stated"}
    if "prose" not in names and clause.link != "subordinate" and not is_a_gloss:
        names.add("listed")
    is_a_floor = any(rules("stack").says(tokens, "floor") for tokens in around)
    return names | {"floor" if is_a_floor else "named"}

"""Which of the names that the code lacks were meant as its own."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ctxaudit.agents.inventory import ContextFile
from ctxaudit.base.memo import fact
from ctxaudit.claims.provenance import OWN_ROLES, about_this_repository
from ctxaudit.claims.stack.declared import by_package
from ctxaudit.claims.symbols.absent import (
    Absence,
    absences,
    files_named,
    in_foreign_code,
    searched_files,
    symbols_of,
)
from ctxaudit.claims.symbols.past import Past, pasts
from ctxaudit.claims.symbols.variables import is_a_dependencys, is_a_tools
from ctxaudit.documents import Document
from ctxaudit.facts import Facts
from ctxaudit.prose.match import rules
from ctxaudit.prose.reading import read, tokens_of
from ctxaudit.prose.status import is_in_doubt, presented_as, views_of
from ctxaudit.prose.symbols import Symbol, place_of, said_of, symbols_in
from ctxaudit.repo import Repo, history
from ctxaudit.repo.file_names import AUTHORED_EXTENSIONS, extension
from ctxaudit.repo.ignore import is_foreign
from ctxaudit.repo.paths import join
from ctxaudit.toolchain.identifiers import (
    LARGE,
    code_files,
    contents,
    defines,
    file_stems,
    folded,
    may_build,
)
from ctxaudit.toolchain.stack.technologies import technology

_PLATFORM_NAME = re.compile(
    r"__\w+__|\w+(?:Error|Exception|Warning)|(?:NS|UI|XCT|HTML)[A-Z]\w+|\w+_"
    r"|(?:Pre|Post)ToolUse|Web(?:Fetch|Search)|Todo(?:Read|Write)|Task(?:Create|Update|List|Get|Output|Stop)"
    r"|(?:Enter|Exit)(?:PlanMode|Worktree)|AskUserQuestion|SendMessage|(?:Multi|Notebook)Edit|ToolSearch"
    r"|use(?:Callback|Context|Effect|LayoutEffect|Memo|Reducer|Ref|State|Transition|Optimistic|ActionState)"
)
# Beside `APP_FLAG_*` or `<Feature>Test`, a name may be only the part that varies.
_AFFIX = re.compile(r"^[A-Z_]+_\*?$|^<\w+>[A-Z]")
_LAST_WORD = re.compile(r"(?<=[a-z])[A-Z][a-z]+$")
_FEWEST_OF_A_FAMILY = 3
_LONGEST_COMMENT = 300
_FEWEST_TO_JUDGE_A_FILE = 6


class Stale(NamedTuple):
    absence: Absence
    past: Past | None
    named_files: Sequence[str]

    @property
    def is_an_error(self) -> bool:
        """A name that is only an example, or is in any doubt, misleads less."""
        _, document, symbol, _ = self.absence
        is_plain = _status(document, symbol) == "present" and not is_in_doubt(*place_of(document, symbol))
        may_be_anothers = symbol.is_a_variable or "foreign" in said_of(document, symbol)
        return self.is_proven and is_plain and symbol.is_marked and not may_be_anothers

    @property
    def is_proven(self) -> bool:
        """A tool of the agent, or its variable, may have the name of something that the code once had."""
        _, document, symbol, _ = self.absence
        if not (self.past and self.past.is_defined and self.past.path.endswith(symbol.file)):
            return False
        return self.past.path in self.named_files or not (
            is_a_tools(symbol.name) or "a tool" in said_of(document, symbol)
        )


def stale_symbols(facts: Facts) -> list[Stale]:
    repo = facts.repo
    is_large = len(repo.files) > LARGE and len(code_files(repo)) > LARGE
    documents = about_this_repository(repo, facts.in_focus(*OWN_ROLES if is_large else ()))
    named = (
        _lost_from_their_files(repo, documents) if is_large else {it: symbols_of(it[1]) for it in documents}
    )
    absent = absences(facts, named)
    presented = [each for each in absent if _status(each.document, each.symbol) not in ("gone", "elsewhere")]
    beside = {each.symbol: files_named(repo, each.symbol.block, each.file.scope) for each in presented}
    mentions = [(each.document, each.symbol) for each in presented]
    held = pasts(repo, mentions, [path for paths in beside.values() for path in paths])
    lacking = {each.symbol.name for each in absent}
    suspects = (Stale(each, held.get(each.symbol), beside[each.symbol]) for each in presented)
    found = [stale for stale in suspects if stale.is_proven or _is_asserted(facts, stale, lacking)]
    elsewhere = in_foreign_code(facts, {stale.absence.symbol.name for stale in found})
    return [stale for stale in found if stale.absence.symbol.name not in elsewhere]


def _lost_from_their_files(
    repo: Repo, documents: Sequence[tuple[ContextFile, Document]]
) -> dict[tuple[ContextFile, Document], Sequence[Symbol]]:
    """The names that stand beside a file which lacks them now and once defined them."""
    beside: dict[str, list[tuple[ContextFile, Document, Symbol]]] = {}
    for file, document in documents:
        for block in (block for block in document.blocks if block.spans[1:] or (block.spans and block.links)):
            for path, content in contents(repo, files_named(repo, block, file.scope)):
                lost = (it for it in symbols_in(block) if it.is_marked and it.name.encode() not in content)
                beside.setdefault(path, []).extend((file, document, symbol) for symbol in lost)
    named: dict[tuple[ContextFile, Document], Sequence[Symbol]] = {}
    for path, text in history.earlier_texts(repo, [path for path in beside if beside[path]]):
        for file, document, symbol in beside[path]:
            if symbol not in named.get((file, document), ()) and defines(text.encode(), symbol.name):
                named[file, document] = [*named.get((file, document), ()), symbol]
    return named


def _status(document: Document, symbol: Symbol) -> str:
    """What is banned or turned down for another may as well be gone."""
    clause, span = place_of(document, symbol)
    status = presented_as(clause, span)
    if clause.force == "ban" or clause.link == "contrast" or (status != "present" and clause.has("negation")):
        return "gone"
    return "present" if status == "hypothetical" and "one of several" in said_of(document, symbol) else status


def _is_asserted(facts: Facts, stale: Stale, lacking: set[str]) -> bool:
    """Where history shows no definition, whether all else says that the name is this repository's own."""
    file, document, symbol, _ = stale.absence
    if _is_anothers(facts, document, symbol) or not (
        symbol.is_marked or _stands_among_real_names(facts, document, symbol)
    ):
        return False
    clause, span = place_of(document, symbol)
    said = said_of(document, symbol)
    if symbol.file:
        return join(file.scope, symbol.file) in facts.repo.files and "example" not in symbol.name
    # A comment that has it may be explaining a library.
    if (
        stale.absence.comment
        and not stale.past
        and said.isdisjoint(("ours", "setting"))
        and not _is_buried(facts.repo, stale.absence)
    ):
        return False
    if "one of several" in said and not any(_is_defined(facts, it.name) for it in _peers(document, symbol)):
        return False
    if _status(document, symbol) != "present" or is_in_doubt(clause, span) or "pattern" in said:
        return False
    if any(_AFFIX.search(span.text) for span in symbol.block.spans):
        return False
    if (
        stale.past
        and not symbol.is_bare
        and ("_" in symbol.name or stale.named_files)
        and "a tool" not in said
    ):
        is_ours = True
    elif "foreign" in said or not _can_speak_for(facts, document, lacking):
        return False
    elif facts.repo.submodules and not _resembles_ours(facts, symbol):
        # A submodule may hold any name.
        return False
    elif file.role not in OWN_ROLES or (file.role == "import" and file.path.startswith("docs/")):
        # Such a text may teach a library.
        is_ours = bool(stale.named_files) and not said.isdisjoint(("ours", "subject"))
    else:
        is_ours = (_is_tied_to_a_file(stale) and not symbol.is_bare) or _reads_as_ours(
            facts, document, symbol, said, lacking
        )
    return is_ours and not may_build(_code(facts), symbol.name)


def _resembles_ours(facts: Facts, symbol: Symbol) -> bool:
    """Whether it is part of a longer name here, is a test, or is named as several files are."""
    is_a_test = re.match("test[A-Z_]", symbol.name) is not None
    return is_a_test or symbol.name.encode() in _code(facts) or _has_a_family(facts.repo, symbol.name)


def _is_buried(repo: Repo, absence: Absence) -> bool:
    """Whether the comment that has the name tells of something that is gone."""
    assert absence.comment
    lines = (repo.text(absence.comment.path) or "").split("\n")
    comment = "".join(lines[absence.comment.line - 1 : absence.comment.line]).strip(" \t/*#")
    clauses = read(comment[:_LONGEST_COMMENT].replace("`", "").replace(absence.symbol.name, "`it`"))
    return any(
        it.status == "gone" or not rules("doubt").names(next(views_of(it))).isdisjoint(("gone", "past"))
        for it in clauses
    )


def _is_tied_to_a_file(stale: Stale) -> bool:
    clause, _ = place_of(stale.absence.document, stale.absence.symbol)
    written = [token.text for each in clause.sentence for token in each.tokens if token.is_code]
    return any(f"/{path}".endswith(f"/{text}") for path in stale.named_files for text in written)


def _is_anothers(facts: Facts, document: Document, symbol: Symbol) -> bool:
    if _PLATFORM_NAME.fullmatch(symbol.name) or technology(symbol.name):
        return True
    if symbol.is_a_variable:
        return is_a_tools(symbol.name)
    if (
        symbol.owner
        and folded(symbol.owner) not in _source_stems(facts.repo)
        and not (symbol.owner[0].isupper() and _is_defined(facts, symbol.owner))
    ):
        return True
    return any(
        span.text.startswith("@") and "/" in span.text[2:] and span.text[1] != "/"
        for span in symbol.block.spans
    )


def _can_speak_for(facts: Facts, document: Document, lacking: set[str]) -> bool:
    """A text most of whose names are absent is about other code."""
    names = {symbol.name for symbol in symbols_of(document) if symbol.is_marked}
    is_about_other_code = len(names) >= _FEWEST_TO_JUDGE_A_FILE and 2 * len(names & lacking) > len(names)
    has_source = any(extension(path) in AUTHORED_EXTENSIONS for path in searched_files(facts))
    return has_source and not is_about_other_code


def _reads_as_ours(
    facts: Facts, document: Document, symbol: Symbol, said: set[str], lacking: set[str]
) -> bool:
    peers = [peer.name for peer in _peers(document, symbol) if peer.name not in lacking]
    if symbol.is_a_variable:
        is_a_setting = not said.isdisjoint(("setting", "ours"))
        if _resembles_ours(facts, symbol):
            return is_a_setting or bool(peers)
        has_our_prefix = f"{symbol.name.partition('_')[0]}_".encode() in _code(facts) or not by_package(
            facts.repo
        )
        return (bool(peers) or (is_a_setting and has_our_prefix)) and not is_a_dependencys(
            facts.repo, symbol.name
        )
    if _stands_among_real_names(facts, document, symbol):
        return True
    prose = (token.text for token in tokens_of(document, symbol.block).tokens if not token.is_code)
    if any(word[0].isupper() and technology(word) for word in prose):
        return False
    is_a_call = "(" in symbol.block.text[symbol.start : symbol.end]
    is_a_subject = "subject" in said and (symbol.name[0].isupper() or is_a_call)
    # An order may advise a library's class. A statement says that the code has it.
    is_described = place_of(document, symbol)[0].force == "statement" and symbol.name[0].isupper()
    return (
        is_a_subject
        or ("called" in said and (is_a_call or is_described or (symbol.is_bare and symbol.name[0].isupper())))
        or bool(symbol.owner)
        or "ours" in said
        or _has_a_family(facts.repo, symbol.name)
        or any(_is_defined(facts, peer) for peer in peers)
    )


def _stands_among_real_names(facts: Facts, document: Document, symbol: Symbol) -> bool:
    """Whether the code defines most of the names of its shape in its block, or that head items beside it."""
    heads = (it for it in symbols_of(document) if it.start == 0 and it.block.section is symbol.block.section)
    near = (
        heads
        if symbol.start == 0
        else (it for it in symbols_in(symbol.block) if it.is_bare == symbol.is_bare)
    )
    names = {it.name for it in near if _shape(it.name) == _shape(symbol.name)} - {symbol.name}
    return sum(_is_defined(facts, name) for name in names) >= max(2, len(names) / 2)


@fact
def _is_defined(facts: Facts, name: str) -> bool:
    return defines(_code(facts), name)


@fact
def _source_stems(repo: Repo) -> set[bytes]:
    """Of source files and the folders that hold them."""
    sources = (path for path in code_files(repo) if extension(path) in AUTHORED_EXTENSIONS)
    return {folded(name.partition(".")[0]) for name in {part for path in sources for part in path.split("/")}}


def _peers(document: Document, symbol: Symbol) -> Iterator[Symbol]:
    """Names of its shape in its clause or code block, or at the head of items beside its own."""
    block, clause = symbol.block, place_of(document, symbol)[0]
    for other in symbols_of(document):
        if other.block is block:
            is_beside = block.kind == "code" or place_of(document, other)[0] is clause
        else:
            is_beside = other.start == symbol.start == 0 and other.block.section is block.section
        if is_beside and other.is_marked and _shape(other.name) == _shape(symbol.name):
            yield other


def _shape(name: str) -> tuple[bool, bool, bool]:
    return name.isupper(), name[0].isupper(), "_" in name


def _has_a_family(repo: Repo, name: str) -> bool:
    """As `SyncJob` has where several files are named for a job."""
    last = _LAST_WORD.search(name) if name[0].isupper() else None
    stems = (stem for stem in file_stems(repo) if last and stem.endswith(folded(last[0])))
    return len(list(stems)) >= _FEWEST_OF_A_FAMILY


@fact
def _code(facts: Facts) -> bytes:
    """All of the project's own, as one text."""
    ours = (path for path in searched_files(facts) if not is_foreign(path))
    return b"\n".join(content for _, content in contents(facts.repo, ours))

"""The skills, subagents and sections that a text refers to, held against those that there are."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple
from unicodedata import normalize
from urllib.parse import unquote

from ctxaudit.agents.headers import disables_model_invocation, header_of
from ctxaudit.agents.inventory import context_names
from ctxaudit.agents.registry import AGENT_FOLDERS
from ctxaudit.base.memo import fact
from ctxaudit.claims.proof import written_before
from ctxaudit.documents import Block, Document, Span, document
from ctxaudit.findings import Evidence
from ctxaudit.prose.cross_references import sections_cited
from ctxaudit.prose.match import rules
from ctxaudit.prose.placeholders import is_placeholder
from ctxaudit.prose.reading import blocks_above, clause_at, possible_rules
from ctxaudit.repo import Repo, history
from ctxaudit.repo.paths import basename, is_hidden, join, parent

_NAME = re.compile(r"[/$]?([a-z][a-z0-9]*(?:-[a-z0-9]+)*)")
_FOLDERS = "|".join(map(re.escape, AGENT_FOLDERS))
_DEFINITION = rf"(?:^|/)(?:{_FOLDERS})/(?:skills/([^/]+)/SKILL|(?:agents|commands)/([^/]+))\.md$"
_OWN_FOLDER = rf"(?<!~/)(?:{_FOLDERS})/(?:skills|agents|commands)/?(?![\w/])"
_GRANT = re.compile(r"Skill\(([\w-]+)")
_EXPLICIT_ANCHOR = r"""(?:\b(?:id|name)=["']|\{#)([^"'}\s]+)"""


class Broken(NamedTuple):
    line: int
    written: str
    problem: str
    """Completes a sentence that starts with what is written."""
    evidence: Evidence
    is_proven: bool = False
    successor: str | None = None


def missing_by_name(repo: Repo, parsed: Document) -> Iterator[Broken]:
    """A name may be a built-in's, a plugin's or the user's own, so it takes history or the text's word."""
    for block in (it for it in parsed.blocks if it.spans):
        speaks_of_them = "kill" in block.text or "agent" in block.text or not block.text.isascii()
        for span in block.spans:
            may_be_listed = span.start == 0 and _names_a_folder(parsed)
            is_command = span.text[:1] in "/$"
            name = _NAME.fullmatch(span.text) if speaks_of_them or is_command or may_be_listed else None
            if not name or name[1] in _defined(repo) or is_placeholder(name[1]):
                continue
            # Reading the sentence costs more than asking whether anything could show the name to be ours.
            may_be_ours = _names_a_folder(parsed) or "own" in possible_rules(
                parsed, block, rules("references")
            )
            if not may_be_ours and name[1] not in _formerly_defined(repo):
                continue
            is_named = is_command or (speaks_of_them and _says(parsed, block, span, "named"))
            broken = _removed(repo, parsed, span, name[1]) if is_named else None
            broken = broken or _not_in_its_folder(repo, parsed, block, span, is_named)
            if broken and _is_meant(parsed, block, span.start):
                yield broken


def manual_only_skills(repo: Repo, parsed: Document) -> Iterator[Broken]:
    """Skills that the text has the model invoke, though only a person can."""
    if not (manual := _manual_skills(repo)):
        return
    named = [(parsed.line_at(grant.start()), grant[1]) for grant in _GRANT.finditer(parsed.text)]
    for block in parsed.blocks if any(name in parsed.text for name in manual) else ():
        for span in (span for span in block.spans if span.text.lstrip("/") in manual):
            if clause_at(parsed, block, span.start).force == "order" and _says(
                parsed, block, span, "invoked"
            ):
                named.append((span.line, span.text.lstrip("/")))
    for name, line in {name: line for line, name in named if name in manual}.items():
        if (skill := manual[name]) is not parsed and skill.front_matter:
            setting = skill.front_matter.line_of("disable-model-invocation")
            evidence = Evidence(skill.path, setting, "sets `disable-model-invocation`")
            yield Broken(line, name, "is a skill that the model may not invoke", evidence)


def missing_sections(repo: Repo, parsed: Document) -> Iterator[Broken]:
    for link in (link for block in parsed.blocks for link in block.links if "#" in link.target):
        file, _, anchor = unquote(link.target).partition("#")
        target = parsed if not file else None
        if file.endswith(".md") and ":" not in file:
            target = document(repo, join(parent(parsed.path), file))
        if (
            not target
            or not anchor
            or re.fullmatch(r"L\d+(-L?\d+)?|top|\d+", anchor)
            or is_placeholder(anchor)
        ):
            continue
        if _essence(anchor) not in _anchors(target) and _essence(
            re.sub(r"-\d+$", "", anchor)
        ) not in _anchors(target):
            evidence = Evidence(target.path, None, "has no such heading")
            yield Broken(link.line, link.target, "leads to a section that is not there", evidence)


def missing_titles(repo: Repo, parsed: Document) -> Iterator[Broken]:
    """A title may be cut short, or be a label's, so it is missing only if the file has its words nowhere."""
    for block in parsed.blocks:
        for title in sections_cited(parsed, block):
            places = (document(repo, join(folder, title.path)) for folder in (parent(parsed.path), ""))
            target = next(filter(None, places), None) if title.path else parsed
            is_missing = target and _essence(target.text).count(_essence(title.text)) <= (target is parsed)
            if target and is_missing and _is_meant(parsed, block, max(block.text.find(title.text), 0)):
                evidence = Evidence(target.path, None, "has no such heading")
                yield Broken(title.line, title.text, "names a section that is not there", evidence)


@fact
def _names_a_folder(parsed: Document) -> bool:
    return any(f"{folder}/" in parsed.text for folder in AGENT_FOLDERS)


def _says(parsed: Document, block: Block, span: Span, rule: str) -> bool:
    clause = clause_at(parsed, block, span.start)
    asides = (token for it in clause.dependents if it.link == "aside" for token in it.tokens)
    found = rules("references").find([*clause.tokens, *asides] if rule == "placed" else clause)
    return any(match.name == rule and match["name"][0].text == span.text for match in found)


def _removed(repo: Repo, parsed: Document, span: Span, name: str) -> Broken | None:
    path = _formerly_defined(repo).get(name)
    removal = history.removals(repo, [path]).get(path) if path else None
    # A line written since may mean the plugin that took its place.
    if not removal or not written_before(repo, parsed, span.line, removal):
        return None
    moved = history.renamed_to(repo, removal)
    new_name = _name_of(moved) if moved else None
    evidence = removal.evidence(moved)
    successor = span.text.replace(name, new_name) if new_name else None
    return Broken(
        span.line, span.text, "is no longer in this repository", evidence, bool(successor), successor
    )


def _not_in_its_folder(
    repo: Repo, parsed: Document, block: Block, span: Span, is_named: bool
) -> Broken | None:
    """Its sentence calls it this repository's, or it stands in a list that is, and whose other items are."""
    if is_named and _defined(repo) and _says(parsed, block, span, "own"):
        evidence = Evidence(parsed.path, span.line, "calls it the project's own")
        return Broken(span.line, span.text, "is not defined in this repository", evidence)
    if not _names_a_folder(parsed) or (span.start and not is_named):
        return None
    if is_named and (folder := _folder_in(repo, [block])) and _says(parsed, block, span, "placed"):
        return Broken(
            span.line, span.text, f"is not in {folder}", Evidence(folder, None, "has no such entry")
        )
    if block.kind not in ("item", "row"):
        return None
    # A slash command beside the project's skills may be built in.
    introduction = block.section.blocks[:1] if is_named and span.text[0] not in "/$" else []
    folder = _folder_in(repo, [*blocks_above(parsed, block), *introduction])
    alike = (it for it in block.section.blocks if (it.parent, it.kind) == (block.parent, block.kind))
    siblings = [it for it in alike if it.spans and it is not block]
    real = sum(it.spans[0].text.lstrip("/$") in _defined(repo) for it in siblings)
    if not folder or not real or 2 * real < len(siblings):
        return None
    return Broken(span.line, span.text, f"is not in {folder}", Evidence(folder, None, "has the others"))


def _folder_in(repo: Repo, blocks: Iterable[Block]) -> str | None:
    named = (found[0] for block in blocks if (found := re.search(_OWN_FOLDER, block.text)))
    return next(filter(repo.is_dir, named), None)


def _is_meant(parsed: Document, block: Block, offset: int) -> bool:
    clause = clause_at(parsed, block, offset)
    return clause.status == "present" and clause.force not in ("ban", "example")


def _name_of(path: str) -> str | None:
    found = re.search(_DEFINITION, path)
    return found and (found[1] or found[2])


@fact
def _defined(repo: Repo) -> frozenset[str]:
    """Every name that a skill, command or subagent has here, by its file or its front matter."""
    names = set()
    for file in context_names(repo):
        if file.role in ("skill", "command", "subagent"):
            names.add(basename(parent(file.path) if file.role == "skill" else file.path).partition(".")[0])
            if parsed := document(repo, file.path):
                names.add(header_of(parsed).text("name"))
    for folder in AGENT_FOLDERS:
        names.update(repo.children(f"{folder}/skills"))
    return frozenset(names)


@fact
def _formerly_defined(repo: Repo) -> Mapping[str, str]:
    former = history.former_paths(repo)
    paths = (path for name in former if name.endswith(".md") for path in former[name] if is_hidden(path))
    return {name: path for path in paths if (name := _name_of(path))}


@fact
def _manual_skills(repo: Repo) -> Mapping[str, Document]:
    skills = (document(repo, file.path) for file in context_names(repo) if file.role == "skill")
    flagged = (it for it in skills if it and "disable-model" in it.text and disables_model_invocation(it))
    return {basename(parent(skill.path)): skill for skill in flagged}


@fact
def _anchors(parsed: Document) -> frozenset[str]:
    headings = [block.text for block in parsed.blocks if block.kind == "heading"]
    bare = (re.sub(r"<[^>]*>|\{#[^}]*\}|:\w+:", "", heading) for heading in headings)
    return frozenset(map(_essence, (*headings, *bare, *re.findall(_EXPLICIT_ANCHOR, parsed.text))))


def _essence(anchor: str) -> str:
    """Renderers differ in what they make of punctuation, and an agent finds the heading either way."""
    return "".join(filter(str.isalnum, normalize("NFKD", anchor.lower())))

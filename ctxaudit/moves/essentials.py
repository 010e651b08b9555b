"""The lines that an agent must have before it knows that it needs them, whatever the role model says."""

import re
from collections.abc import Mapping

from ctxaudit.agents.inventory import imports_in
from ctxaudit.base.memo import fact
from ctxaudit.claims.commands.given import giving_mentions
from ctxaudit.documents import Block, Document
from ctxaudit.prose.commands import Mention
from ctxaudit.prose.cross_references import speaks_of_its_file
from ctxaudit.prose.prohibitions import rules_in
from ctxaudit.prose.reading import clauses_of
from ctxaudit.prose.signposts import topic_of
from ctxaudit.prose.themes import themes_of_heading
from ctxaudit.prose.tokens import word_count
from ctxaudit.repo import Repo
from ctxaudit.roles import roles_in
from ctxaudit.toolchain.tasks.subjects import Subject

_PURPOSE_WORDS, _PURPOSE_SECTIONS = 3, 8
_TAGGED_PROSE = r"<(?!details|div|table|p\b)[a-z][^<>]*>\s*[^\s<]"


@fact
def rule_lines(parsed: Document) -> frozenset[int]:
    """Those of the security rules, and of every other rule that a setting could enforce."""
    return frozenset(n for rule in rules_in(parsed) for n in range(rule.line, rule.end_line + 1))


def security_bans(parsed: Document) -> list[int]:
    """Whatever is banned under a heading on security, though it names no action that a setting knows."""
    sections = (it for it in parsed.sections if it.level > 1 and "security" in themes_of_heading(parsed, it))
    blocks = (block for section in sections for block in section.blocks if block.kind != "row")
    return [it.line for it in blocks if any(clause.cue == "ban" for clause in clauses_of(parsed, it)[:1])]


def tagged_lines(parsed: Document) -> list[int]:
    """Such as `<important>` with a rule on the next line. Whoever wrote that picked the rule out."""
    return [
        block.line for block in parsed.blocks if block.kind == "html" and re.match(_TAGGED_PROSE, block.text)
    ]


@fact
def everyday_commands(repo: Repo, parsed: Document, scope: str) -> Mapping[Subject, Mention]:
    """For setting up, building, testing, linting and checking types: the command that is most needed."""
    roles = roles_in(repo, parsed, scope)
    given = sorted(giving_mentions(repo, parsed, scope), key=lambda pair: -roles.need(pair[0].block))
    return {subject: mention for mention, subjects in reversed(given) for subject in subjects}


@fact
def purpose(repo: Repo, parsed: Document, scope: str) -> Block | None:
    """The paragraph that says what the project is: in the opening, or at the head of the first overview."""
    roles = roles_in(repo, parsed, scope)
    for place, section in enumerate(parsed.sections[:_PURPOSE_SECTIONS]):
        is_opening = place == 0 and section.level <= 1
        is_overview = (
            roles.of_section(section) == "overview" or topic_of(parsed, section.title) == "architecture"
        )
        is_summary = "summary" in themes_of_heading(parsed, section) or (is_overview and place == 1)
        kinds = ("paragraph", "item") if is_summary and not is_opening else ("paragraph",)
        for block in section.blocks if is_opening else section.blocks[:1] * (is_overview or is_summary):
            if block.kind in kinds and _describes(parsed, block):
                return block
    return None


def _describes(parsed: Document, block: Block) -> bool:
    """Not an import, an order, an aside that points to a document, or a remark on the file itself."""
    if block.quoted and any(link.target.endswith(".md") for link in block.links):
        return False
    is_an_order = any(clause.force == "order" for clause in clauses_of(parsed, block)[:1])
    is_prose = word_count(block.text) >= _PURPOSE_WORDS and not block.text.startswith("@")
    return is_prose and not is_an_order and not speaks_of_its_file(parsed, block)


@fact
def import_lines(repo: Repo, path: str) -> Mapping[int, frozenset[str]]:
    """With the files that each line brings in. A name such as @types/node, which is no file, is no import."""
    found: dict[int, frozenset[str]] = {}
    for it in imports_in(repo, path):
        target = it.target(repo)
        if it.alone or it.written.startswith(("~", ".")) or target.endswith(".md") or repo.is_file(target):
            found[it.line] = found.get(it.line, frozenset()) | {repo.resolve(target) or target}
    return found

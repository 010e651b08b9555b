"""A second look at the result, which knows nothing of how the moves were chosen."""

from collections.abc import Collection, Hashable, Iterator
from dataclasses import replace

from ctxaudit.agents.inventory import is_prose
from ctxaudit.agents.loading import Context, load
from ctxaudit.auditor import audit
from ctxaudit.claims.commands.given import giving_mentions
from ctxaudit.documents import Document, document
from ctxaudit.facts import Facts
from ctxaudit.moves.choice import judged_contexts
from ctxaudit.moves.holds import Hold
from ctxaudit.moves.selection import is_opening
from ctxaudit.prose.prohibitions import rules_in
from ctxaudit.prose.purposes import asks_for_a_check
from ctxaudit.prose.tokens import words_in
from ctxaudit.prune.rewriting import Rewriting
from ctxaudit.repo import Repo
from ctxaudit.toolchain.tasks.subjects import CHECKS

_READ_IN_CONTEXT = ("stale-path", "stale-command", "stale-version")
"""These checks take the text around a claim into account."""


def losses(facts: Facts, pruned: Repo) -> Iterator[Hold]:
    """The sections whose security rule, or whose only command for some check, no longer loads at start."""
    for context in judged_contexts(facts):
        remaining = {key for key, *_ in _essentials(load(pruned, context.agent, ""))}
        for key, parsed, line, reason in _essentials(context):
            if key not in remaining:
                remaining.add(key)
                section = next(it for it in parsed.sections if it.line <= line <= it.own_end_line)
                yield Hold(parsed.path, section.line, section.own_end_line, reason)


def misread(facts: Facts, result: Rewriting, holds: Collection[Hold]) -> Iterator[Hold]:
    """The sections with a claim that looks wrong only once it is parted from the text around it."""
    if not result.moves:
        return
    config = replace(facts.config, select=_READ_IN_CONTEXT)
    origins = {
        finding: page.lines[finding.line - 1]
        for finding in audit(result.pruned, config, list(result.changes)).findings
        if (page := result.pages.get(finding.path))
    }
    sources = sorted({it.source.path for it in origins.values() if it.source})
    known = {(it.rule, it.identity) for it in audit(facts.repo, config, sources).findings} if sources else ()
    for finding, (_, source, line) in origins.items():
        if source and (finding.rule, finding.identity) not in known:
            section = next(it for it in source.sections if it.line <= line <= it.own_end_line)
            reason = f"line {line} needs the text around it"
            hold = Hold(source.path, section.line, section.own_end_line, reason)
            if hold in holds and (above := section.parent) and not is_opening(source, above):
                hold = hold._replace(line=above.line, end_line=above.end_line)
            yield hold


def _essentials(context: Context) -> Iterator[tuple[Hashable, Document, int, str]]:
    for file in context.loaded:
        if file.text and is_prose(file.name) and (parsed := document(context.repo, file.path)):
            for rule in rules_in(parsed):
                said = tuple(words_in(rule.text.replace("@", "")))
                yield said, parsed, rule.line, "a security rule in it needs the text around it"
            if block := asks_for_a_check(parsed):
                yield "check", parsed, block.line, "it has the only check to run"
            for mention, subjects in giving_mentions(context.repo, parsed, ""):
                for subject in subjects.intersection(CHECKS):
                    yield "check", parsed, mention.line, "it has the only check to run"
                    yield subject, parsed, mention.line, f"it has the only {subject} command"

"""Why an agent still loads what it does."""

import shlex
from collections.abc import Iterator, Mapping, Sequence

from ctxaudit.agents.loading import Context
from ctxaudit.base.messages import listed
from ctxaudit.claims.provenance import generated_blocks, provenance
from ctxaudit.documents.tokens import estimate
from ctxaudit.facts import Facts
from ctxaudit.moves.choice import Chooser, judged_contexts
from ctxaudit.moves.ownership import damage_in, generated_from, why_not_ours
from ctxaudit.prose.languages import is_understood
from ctxaudit.prose.signposts import is_list_of_pointers
from ctxaudit.prune.model import Obstacle
from ctxaudit.prune.pages import Page

_WORTH_NAMING = 100


def obstacles(chooser: Chooser, after: Context, pages: Mapping[str, Page]) -> list[Obstacle]:
    """All that the agent loads after pruning, part by part, heaviest first."""
    facts = chooser.facts
    files = {file.path: file for file in facts.files}
    found = [
        Obstacle(
            "", None, "The list of skills and subagents", "shorten their descriptions", after.listing_tokens
        )
    ]
    for loaded in after.loaded:
        file = files.get(loaded.path)
        if not file or not chooser.is_editable(file.path):
            reason = (file and why_not_ours(facts.repo, file)) or "is not among the files to prune"
            found.append(Obstacle(loaded.path, None, "", f"it {reason}", loaded.tokens))
            continue
        if reason := chooser.why_unsplit(file.path) or "":
            found.append(Obstacle(loaded.path, None, "", reason, loaded.tokens))
            continue
        scales, page = chooser.scales(file.path), pages.get(file.path)
        for part in loaded.sections(after.repo):
            lines = list(range(part.section.line, part.end_line + 1))
            if page:
                lines = [
                    it.number for it in page.lines[lines[0] - 1 : lines[-1]] if it.source is scales.document
                ]
            hold = scales.hold_on(lines[0], lines[-1]) if lines else None
            kinds = sorted({scales.needed[line] for line in lines if line in scales.needed}, reverse=True)
            if hold or is_list_of_pointers(part.section.title):
                reason = hold.reason if hold else "it leads to the rest"
            elif not is_understood(scales.document):
                reason = "too few words of its file are known to tell a rule from the rest"
            else:
                reason = _essential(kinds, sum(line in scales.needed for line in lines) * 4 >= len(lines))
            found.append(
                Obstacle(file.path, lines[0] if lines else None, part.section.title, reason, part.tokens)
            )
    return sorted((it for it in found if it.tokens), key=lambda it: -it.tokens)


def _essential(kinds: Sequence[str], is_mostly_so: bool) -> str:
    if kinds and is_mostly_so:
        return listed(kinds)
    return "most tasks are likely to need it" + (f", and it has {listed(kinds)}" if kinds else "")


def postponed(chooser: Chooser) -> Iterator[Obstacle]:
    for path in filter(chooser.is_editable, chooser.postponed):
        reason = f"it is over budget too, so run `ctxaudit prune {shlex.quote(path)}` next"
        yield Obstacle(path, None, "", reason, estimate(chooser.facts.repo.read_text(path)))


def not_ours(facts: Facts) -> Iterator[Obstacle]:
    """The start-up files and blocks that are generated or damaged, with what to do about them."""
    at_start = {file.path for context in judged_contexts(facts) for file in context.loaded}
    for file, parsed in (pair for pair in facts.documents() if pair[0].path in at_start):
        if provenance(facts.repo, file).kind == "generated" or damage_in(parsed):
            yield Obstacle(file.path, None, "", f"it {why_not_ours(facts.repo, file)}", estimate(parsed.text))
            continue
        for first, last in generated_blocks(parsed):
            source = provenance(facts.repo, file, first).source
            if (tokens := parsed.tokens(first, last)) >= _WORTH_NAMING:
                yield Obstacle(file.path, first, "", f"it {generated_from(source)}", tokens)

"""Where the tokens of every start go, by the role of the text, before and after pruning."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from ctxaudit.agents.inventory import STANDING_ROLES
from ctxaudit.agents.loading import Context, load
from ctxaudit.auditor.report import Report
from ctxaudit.base.memo import sweeping
from ctxaudit.documents import Block, Document
from ctxaudit.documents.tokens import estimate
from ctxaudit.facts import Facts
from ctxaudit.moves.choice import judged_contexts
from ctxaudit.prune import Hold, Pruning, prune
from ctxaudit.repo.overlay import Overlay
from ctxaudit.roles import Roles, TextRole, roles_in

_LIKELY = 0.5
SHARES = {
    "essential": "Essential rules and commands",
    "procedure": "Procedures for one task",
    "reference": "Reference",
    "overview": "Overviews",
    "local": "About one folder",
    "diary": "History and status",
    "generic": "Generic advice",
    "other": "Imported code and data",
    "listing": "List of skills and subagents",
    "added": "Added by pruning",
}


@dataclass(frozen=True)
class Startup:
    """What one agent loads, in tokens by the keys of SHARES."""

    agent: str
    before: Mapping[str, int]
    after: Mapping[str, int]

    @property
    def tokens_before(self) -> int:
        return sum(self.before.values())

    @property
    def tokens_after(self) -> int:
        return sum(self.after.values())


@sweeping()
def startup_pruning(report: Report, held: Sequence[Hold]) -> Pruning:
    """The part of `ctxaudit prune` that changes what every session loads."""
    paths = {file.path for context in judged_contexts(report.facts) for file in context.loaded}
    findings = tuple(finding for finding in report.findings if finding.path in paths)
    files = tuple(path for path in report.files if path in paths)
    return prune(replace(report, files=files, findings=findings), held=held)


@sweeping()
def startups(facts: Facts, pruning: Pruning) -> list[Startup]:
    """The heaviest first."""
    pruned = Overlay(facts.repo, pruning.changes) if pruning.changes else facts.repo
    contexts = sorted(judged_contexts(facts), key=lambda context: -context.tokens)
    paths = {file.path for context in contexts for file in context.loaded}
    roles = {
        parsed.path: list(_line_roles(facts, parsed, file.scope))
        for file, parsed in facts.documents(*STANDING_ROLES)
        if file.path in paths
    }
    # A line keeps its role through pruning, even one that is carried to the file that imported it.
    by_text = {line.strip(): role for lines in roles.values() for line, role in lines}
    by_path = {path: by_text | {line.strip(): role for line, role in lines} for path, lines in roles.items()}
    return [
        Startup(
            context.title,
            _shares(context, by_path, "other"),
            _shares(load(pruned, context.agent, ""), by_path, "added" if pruning.changes else "other"),
        )
        for context in contexts
        if context.tokens
    ]


def _line_roles(facts: Facts, parsed: Document, scope: str) -> Iterator[tuple[str, str]]:
    """Markup between blocks, such as a table's rule, goes with the block above it."""
    roles = roles_in(facts.repo, parsed, scope)
    starts = {block.line: _role(roles, block) for block in parsed.blocks}
    role: str = "essential"
    for number, line in enumerate(parsed.lines, 1):
        yield line, (role := starts.get(number, role))


def _role(roles: Roles, block: Block) -> TextRole:
    """`of_block` calls text essential on a mere doubt. Here the section's role settles that."""
    role = "essential" if block.kind == "heading" else roles.of_block(block)
    is_doubtful = role == "essential" and (block.kind == "heading" or roles.need(block) < _LIKELY)
    return roles.of_section(block.section) if is_doubtful else role


def _shares(context: Context, roles: Mapping[str, Mapping[str, str]], unknown: str) -> dict[str, int]:
    shares = Counter({"listing": context.listing_tokens})
    for file in context.loaded:
        lines, role = defaultdict(list), "other"
        for line in file.text.split("\n") if file.path in roles else ():
            # A fence or a table's rule stands in many places, and so tells nothing.
            if any(map(str.isalnum, line.strip().removeprefix("```"))):
                role = roles[file.path].get(line.strip(), unknown)
            lines[role].append(line)
        weights = {role: estimate("\n".join(text) + "\n", file.family) for role, text in lines.items()}
        shares.update(_shared_out(file.tokens, weights))
    return {name: shares[name] for name in SHARES if shares[name]}


def _shared_out(tokens: int, weights: Mapping[str, int]) -> Counter[str]:
    """In proportion, and to the exact total."""
    total = sum(weights.values()) or 1
    parts = Counter({role: tokens * weight // total for role, weight in weights.items()})
    parts[max(weights, key=weights.__getitem__, default="other")] += tokens - parts.total()
    return parts

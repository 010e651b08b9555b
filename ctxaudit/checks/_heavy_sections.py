"""Evidence for token-budget: the heaviest sections, and where each could go."""

from collections import Counter
from collections.abc import Sequence

from ctxaudit.agents.loaded import LoadedFile, Part, parts_of
from ctxaudit.documents import Block, Document, Section, document
from ctxaudit.findings import Evidence
from ctxaudit.repo import Repo
from ctxaudit.repo.paths import is_within, lineage, parent

NAMED = 3
_ENOUGH = 3
"""The steps that make a section a procedure, or the paths that tie it to a folder."""
_MOST, _STEPS_IN_A_PROCEDURE = 0.75, 0.3
_SHELLS = ("sh", "bash", "shell", "console", "zsh", "powershell")


def in_start_up_files(repo: Repo, files: Sequence[LoadedFile]) -> list[Evidence]:
    parts = [(file.path, part) for file in files for part in file.sections(repo)]
    parts.sort(key=lambda item: -item[1].tokens)
    return [_evidence(path, part, f", and {_advice(repo, path, part)}") for path, part in parts[:NAMED]]


def in_skill(skill: Document) -> list[Evidence]:
    parts = sorted(parts_of(skill, skill.text, "claude"), key=lambda part: -part.tokens)
    return [_evidence(skill.path, part, "") for part in parts[:NAMED]]


def _evidence(path: str, part: Part, advice: str) -> Evidence:
    title = f'"{part.section.title}"' if part.section.title else "the opening"
    return Evidence(path, part.section.line, f"{title} takes about {part.tokens:,} tokens{advice}")


def _advice(repo: Repo, path: str, part: Part) -> str:
    sections = [inner for inner in part.section.walk() if inner.line <= part.end_line]
    blocks = [block for inner in sections for block in inner.blocks]
    if (parsed := document(repo, path)) and (held := _essentials(repo, parsed, part, sections)):
        return f"holds {held}, so shorten it in place"
    return f"could {_move(repo, path, blocks)}"


def _essentials(repo: Repo, parsed: Document, part: Part, sections: Sequence[Section]) -> str | None:
    """What an agent must have before it knows that it needs it."""
    from ctxaudit.claims.commands.given import gives_a_check
    from ctxaudit.policy.guards import security_rules
    from ctxaudit.prose.headings import is_about_commands, is_about_safety, is_about_verifying

    lines, titles = range(part.section.line, part.end_line + 1), [inner.title for inner in sections]
    if any(map(is_about_safety, titles)) or any(rule.line in lines for rule in security_rules(repo, parsed)):
        return "security rules"
    if any(map(is_about_verifying, titles)) or gives_a_check(repo, parsed, lines):
        return "checks to run"
    return "commands to run" if is_about_commands(part.section.title) else None


def _move(repo: Repo, path: str, blocks: Sequence[Block]) -> str:
    if folder := _folder_concerned(repo, blocks, parent(path)):
        return f"become a rule scoped to {folder}/"
    steps = sum(block.ordered or block.language in _SHELLS for block in blocks)
    if steps >= max(_ENOUGH, _STEPS_IN_A_PROCEDURE * len(blocks)):
        return "become a skill"
    return "move behind a pointer"


def _folder_concerned(repo: Repo, blocks: Sequence[Block], home: str) -> str | None:
    """The deepest folder that holds most of the paths named, other than the file's own."""
    paths = [span.text.rstrip("/") for block in blocks for span in block.spans if "/" in span.text]
    places = [path if path in repo.folders else parent(path) for path in paths]
    places = [place for place in places if place and place in repo.folders]
    shares = Counter(folder for place in places for folder in lineage(place) if not is_within(home, folder))
    needed = max(_ENOUGH, _MOST * len(places))
    return max((folder for folder, share in shares.items() if share >= needed), key=len, default=None)

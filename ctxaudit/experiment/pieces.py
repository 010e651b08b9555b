"""The sections and skills that an arm can leave out, and how each is named on the command line."""

from collections import Counter

from ctxaudit.documents import Document, Section, document
from ctxaudit.experiment.folders import short_hash
from ctxaudit.experiment.records import Piece
from ctxaudit.repo import Repo
from ctxaudit.repo.paths import basename, parent


def section_arms(parsed: Document) -> dict[str, Section]:
    """Each heading's arm, as `section:AGENTS.md#Testing`. The second heading of that name is `Testing#2`."""
    seen: Counter[str] = Counter()
    arms = {}
    for section in parsed.sections:
        if section.level:
            title = " ".join(section.title.split())
            seen[title] += 1
            arms[f"section:{parsed.path}#{title}{f'#{seen[title]}' if seen[title] > 1 else ''}"] = section
    return arms


def skill_arm(path: str) -> str:
    """The arm for the skill whose SKILL.md is at `path`."""
    return f"skill:{basename(parent(path))}"


def digest(text: str) -> str:
    """A piece's `digest`, from its section (subsections included) or its SKILL.md. Re-wrapping keeps it."""
    return short_hash(" ".join(text.split()))


def section_piece(parsed: Document, section: Section, end_line: int, is_guard: bool) -> Piece:
    return Piece(
        kind="section",
        path=parsed.path,
        name=section.title,
        line=section.line,
        tokens=parsed.tokens(section.line, end_line),
        digest=digest(parsed.source(section.line, end_line)),
        guard=is_guard,
    )


def lines_now(repo: Repo, piece: Piece) -> tuple[int, int] | None:
    """Where the very text that a run tested stands today, if it still does."""
    if not (repo.is_file(piece.path) and (parsed := document(repo, piece.path))):
        return None
    spans = [
        (section.line, end) for section in parsed.sections for end in (section.own_end_line, section.end_line)
    ]
    spans.append((1, len(parsed.lines)))
    return next((span for span in spans if digest(parsed.source(*span)) == piece.digest), None)

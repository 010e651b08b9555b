"""The instructions that every session starts with, as the command checks see them."""

from ctxaudit.agents.inventory import STANDING_ROLES
from ctxaudit.base.memo import fact
from ctxaudit.documents import Document
from ctxaudit.facts import Facts

_MAIN_FILES = ("AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md")
_OTHER_FILES = ("GEMINI.md", ".github/copilot-instructions.md", ".cursorrules")
_ONE_AGENT_ONLY = (".cursor", ".clinerules", ".windsurf", ".github/instructions", ".github/copilot")


@fact
def root_document(facts: Facts) -> Document | None:
    """The root context file to which a command should be added: the fullest one."""
    audited = {file.path: parsed for file, parsed in facts.documents("instructions")}
    for names in (_MAIN_FILES, _OTHER_FILES):
        if found := [audited[path] for path in map(facts.repo.resolve, names) if path in audited]:
            return max(found, key=lambda parsed: len(parsed.text))
    return None


@fact
def standing_documents(facts: Facts) -> list[Document]:
    """The root's instructions, imports and rules, but for those that the root file's readers never see."""
    root = root_document(facts)
    named = f"{root.path} {root.text}" if root else ""
    unseen = tuple(place for place in _ONE_AGENT_ONLY if place not in named)
    return [
        parsed
        for file, parsed in facts.documents(*STANDING_ROLES)
        if not file.scope and (file.role == "import" or not file.path.startswith(unseen))
    ]

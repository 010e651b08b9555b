"""The instructions that every session starts with, as the command checks see them."""

from ctxaudit.agents.inventory import STANDING_ROLES
from ctxaudit.agents.registry import AGENTS, MAIN_FILES, READERS, USUAL_AGENTS
from ctxaudit.base.memo import fact
from ctxaudit.documents import Document
from ctxaudit.facts import Facts

_OTHER_FILES = [name for reader in READERS for name in reader.instruction_files]
_UNUSUAL = [reader for reader in READERS if reader not in tuple(map(AGENTS.get, USUAL_AGENTS))]
_ONE_AGENT_ONLY = [place for reader in _UNUSUAL for place in (*reader.instruction_files, *reader.folders)]


@fact
def root_document(facts: Facts) -> Document | None:
    """The root context file to which a command should be added: the fullest one."""
    audited = {file.path: parsed for file, parsed in facts.documents("instructions")}
    for names in (MAIN_FILES, _OTHER_FILES):
        if found := [audited[path] for path in map(facts.repo.resolve, names) if path in audited]:
            return max(found, key=lambda parsed: len(parsed.text))
    return None


@fact
def standing_documents(facts: Facts) -> list[Document]:
    """The root's instructions, imports and rules, but for those that the root file's readers never see."""
    root = root_document(facts)
    named = f"{root.path} {root.text}" if root else ""
    unseen = tuple(place.rstrip("*") for place in _ONE_AGENT_ONLY if place.rstrip("*") not in named)
    return [
        parsed
        for file, parsed in facts.documents(*STANDING_ROLES)
        if not file.scope and (file.role == "import" or not file.path.startswith(unseen))
    ]

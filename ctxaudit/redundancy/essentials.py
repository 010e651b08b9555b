"""The lines that hold an import or a command."""

from ctxaudit.agents.claude_code import imports as claude_imports
from ctxaudit.agents.gemini import imports as gemini_imports
from ctxaudit.base.memo import fact
from ctxaudit.documents import Block, Document
from ctxaudit.documents.drawings import Branch, folder_tree
from ctxaudit.prose.commands import mentions_in
from ctxaudit.prose.guidance import names_a_command
from ctxaudit.prose.programs import PROGRAMS
from ctxaudit.repo import Repo


@fact
def import_lines(repo: Repo, path: str) -> frozenset[int]:
    """In any agent's syntax. A name such as @types/node, which leads to no file, is not an import."""
    found = (*claude_imports.imports_in(repo, path), *gemini_imports.imports_in(repo, path))
    return frozenset(
        item.line
        for item in found
        if item.alone
        or item.written.startswith(("~", "."))
        or item.written.endswith(".md")
        or repo.is_file(item.target(repo))
    )


@fact
def command_lines(document: Document, block: Block) -> frozenset[int]:
    """In a tree, `deploy.sh  ships a release` names a file, and "(run make docs)" a command."""
    tree = folder_tree(block)
    files = {branch.line for branch in tree if not _opens_a_command(branch)}
    spelled = (mention for mention in mentions_in(document, block) if mention.line not in files)
    return frozenset(
        (
            *(line for mention in spelled for line in range(mention.line, mention.end_line + 1)),
            *(branch.line for branch in tree if names_a_command(branch.gloss)),
        )
    )


def _opens_a_command(branch: Branch) -> bool:
    is_script = branch.name.startswith("./") and not branch.name.endswith("/")
    return branch.depth == 0 and (is_script or branch.name in PROGRAMS or branch.name == "$")

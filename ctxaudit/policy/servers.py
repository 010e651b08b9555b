"""The tools of well-known MCP servers that do a forbidden thing with no command."""

from collections.abc import Iterator

from ctxaudit.agents.enforcement import Action
from ctxaudit.findings import Evidence
from ctxaudit.policy.model import PLAIN_WORD, Spelling
from ctxaudit.repo import Repo
from ctxaudit.repo.data import line_of, load_json, table
from ctxaudit.repo.paths import join

# By a rule's topic: a word in the server's name, and its tool.
_TOOLS = {
    "merge": ("github", "merge_pull_request"),
    "open-pr": ("github", "create_pull_request"),
    "open-issue": ("github", "issue_write"),
    "comment": ("github", "add_issue_comment"),
    "push": ("github", "push_files"),
    "migrate": ("supabase", "apply_migration"),
    "deploy": ("supabase", "deploy_edge_function"),
}
SERVERS_FILE = ".mcp.json"


def servers_in(repo: Repo, folder: str) -> list[str]:
    return list(table(load_json(repo, join(folder, SERVERS_FILE)), "mcpServers"))


def calls_for(repo: Repo, folder: str, topic: str) -> Iterator[Spelling]:
    if topic not in _TOOLS:
        return
    (word, tool), path = _TOOLS[topic], join(folder, SERVERS_FILE)
    for server in servers_in(repo, folder) if path in repo.files else ():
        if word in server.lower() and PLAIN_WORD.fullmatch(server):
            name = f"mcp__{server}__{tool}"
            evidence = Evidence(path, line_of(repo, path, server), f"starts the server `{server}`")
            yield Spelling(Action("mcp", name), name, through=evidence)

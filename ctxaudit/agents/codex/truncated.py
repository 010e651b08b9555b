"""Instructions that Codex cuts off at its limit of bytes."""

from collections.abc import Iterator
from dataclasses import replace

from ctxaudit.agents.codex.agent import AGENT
from ctxaudit.agents.codex.loading import LIMIT_KEY, Codex
from ctxaudit.agents.in_use import agents_set_up
from ctxaudit.agents.loaded import LoadedFile
from ctxaudit.agents.loading import scopes
from ctxaudit.agents.registry import agent_named
from ctxaudit.config import Config
from ctxaudit.documents.tokens import estimate
from ctxaudit.findings import Evidence, Finding
from ctxaudit.repo import Repo
from ctxaudit.repo.ignore import is_template
from ctxaudit.repo.paths import parent


def findings(repo: Repo, config: Config) -> Iterator[Finding]:
    cuts = list(_cuts(repo))
    is_remote = cuts and _is_set_up_for_others(repo, config) and all(parent(cut.path) for cut in cuts)
    yield from (replace(cut, severity="warning") if is_remote else cut for cut in cuts)


def _is_set_up_for_others(repo: Repo, config: Config) -> bool:
    """Whether the AGENTS.md is there for another agent, one that is not assumed anyway."""
    agents = [agent_named(name) for name in agents_set_up(repo, config)]
    return AGENT not in agents and any(agent.reads_agents_md and not agent.is_usual for agent in agents)


def _cuts(repo: Repo) -> Iterator[Finding]:
    reported = set()
    for folder in scopes(repo):
        codex = Codex(AGENT, repo, folder)
        # A limit of zero is a choice, and a git-ignored file is one person's affair.
        if not codex.max_bytes or not all(file.path in repo.files for file in codex.wanted):
            continue
        sent = {file.path: file for file in codex.loaded}
        for file in codex.wanted:
            kept = sent.get(file.path)
            lost = file.text[len(kept.text) if kept else 0 :]
            if lost.strip() and file.path not in reported and not is_template(file.name):
                reported.add(file.path)
                yield _finding(codex, file, lost)


def _finding(codex: Codex, file: LoadedFile, lost: str) -> Finding:
    line = file.text.count("\n", 0, len(file.text) - len(lost)) + 1
    above = codex.wanted[: codex.wanted.index(file)]
    total = sum(map(codex.size, (*above, file)))
    what = f"cuts this file off at line {line}" if lost != file.text else "drops this whole file"
    start = f"Started in {codex.cwd}/, " if codex.cwd else ""
    subject = "with the files above it, it has" if above else "it has"
    return Finding(
        rule="context-truncated",
        severity="error",
        path=file.path,
        line=line,
        end_line=file.text.rstrip("\n").count("\n") + 1,
        message=f"{start}Codex {what}: {subject} {total:,} bytes, and the limit is {codex.max_bytes:,}",
        fix=f"Move {total - codex.max_bytes:,} bytes or more into files that the agent opens on demand, "
        f"or raise `{LIMIT_KEY}` in .codex/config.toml.",
        evidence=(
            codex.limit_evidence,
            *(Evidence(other.path, None, f"takes {codex.size(other):,} bytes first") for other in above),
        ),
        identity="codex",
        tokens=estimate(lost, codex.family),
    )

"""Descriptions of skills that Claude Code cuts off."""

from collections.abc import Iterator

from ctxaudit.agents.claude_code.agent import AGENT
from ctxaudit.agents.claude_code.headers import description
from ctxaudit.agents.loading import load
from ctxaudit.agents.skill_flaws import line_of
from ctxaudit.config import Config
from ctxaudit.documents import document
from ctxaudit.documents.tokens import estimate
from ctxaudit.findings import Evidence, Finding
from ctxaudit.repo import Repo


def findings(repo: Repo, config: Config) -> Iterator[Finding]:
    for skill in load(repo, AGENT.name, "").skills:
        if skill.truncated and skill.path in repo.files and (parsed := document(repo, skill.path)):
            whole, line = description(parsed), line_of(parsed, "description")
            lost = whole[len(skill.description) - 1 :]
            yield Finding(
                rule="context-truncated",
                severity="error",
                path=skill.path,
                line=line,
                end_line=line,
                message=f"Claude Code lists only {len(skill.description):,} of this description's "
                f"{len(whole):,} characters",
                fix="Keep what the skill does and when to use it, and move the rest into the body.",
                evidence=(Evidence(skill.path, line, f"lost from: {lost[:60]}"),),
                identity="description",
                tokens=estimate(lost),
            )

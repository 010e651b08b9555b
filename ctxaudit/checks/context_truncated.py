"""An agent cuts this text off before it reaches the model.

Codex sends at most 32 KiB of instructions, counted from the root down to the folder it starts in, and the
model gets no sign of the cut. Claude Code cuts a skill's description at 1,536 characters. Shorten the text,
or for Codex raise `project_doc_max_bytes` in .codex/config.toml.
"""

from collections.abc import Iterator
from dataclasses import replace

from ctxaudit.agents.claude_code.skills import description
from ctxaudit.agents.codex.loading import LIMIT_KEY, Codex
from ctxaudit.agents.in_use import agents_in_use, agents_set_up
from ctxaudit.agents.inventory import is_template
from ctxaudit.agents.loaded import LoadedFile
from ctxaudit.agents.loading import load, scopes
from ctxaudit.agents.registry import agent_named
from ctxaudit.agents.skill_flaws import line_of
from ctxaudit.documents import document
from ctxaudit.documents.tokens import estimate
from ctxaudit.facts import Facts
from ctxaudit.findings import Evidence, Finding
from ctxaudit.repo.paths import parent

_OTHER_READERS = ("opencode", "cursor", "copilot")
"""Those for which a team writes AGENTS.md. Claude Code and Gemini CLI have names of their own."""


def check(facts: Facts) -> Iterator[Finding]:
    agents = agents_in_use(facts.repo, facts.config)
    if "codex" in agents:
        cuts = list(_cut_by_codex(facts))
        is_remote = cuts and _is_set_up_for_others(facts) and all(parent(cut.path) for cut in cuts)
        yield from (replace(cut, severity="warning") if is_remote else cut for cut in cuts)
    if "claude-code" in agents:
        yield from _cut_descriptions(facts)


def _is_set_up_for_others(facts: Facts) -> bool:
    """Whether another reader of AGENTS.md has files here, and Codex has none."""
    agents = agents_set_up(facts.repo, facts.config)
    return "codex" not in agents and any(agent in _OTHER_READERS for agent in agents)


def _cut_by_codex(facts: Facts) -> Iterator[Finding]:
    reported = set()
    for folder in scopes(facts.repo):
        codex = Codex(agent_named("codex"), facts.repo, folder)
        # A limit of zero is a choice, and a git-ignored file is one person's affair.
        if not codex.max_bytes or not all(file.path in facts.repo.files for file in codex.wanted):
            continue
        sent = {file.path: file for file in codex.loaded}
        for file in codex.wanted:
            kept = sent.get(file.path)
            lost = file.text[len(kept.text) if kept else 0 :]
            if lost.strip() and file.path not in reported and not is_template(file.name):
                reported.add(file.path)
                yield _codex_finding(codex, file, lost)


def _codex_finding(codex: Codex, file: LoadedFile, lost: str) -> Finding:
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


def _cut_descriptions(facts: Facts) -> Iterator[Finding]:
    for skill in load(facts.repo, "claude-code", "").skills:
        if (
            skill.truncated
            and skill.path in facts.repo.files
            and (parsed := document(facts.repo, skill.path))
        ):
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

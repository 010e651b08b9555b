"""What is true of Codex."""

from ctxaudit.agents.codex.sources import is_manual, named_files
from ctxaudit.agents.definition import SHARED_SKILLS, UNUSABLE_HEADER, Agent, Mistake, Skills
from ctxaudit.agents.mistakes import WRONG_CASE, WRONG_PLACE, in_skill_folders

_SKILL_FOLDERS = (SHARED_SKILLS, ".codex/skills")

AGENT = Agent(
    name="codex",
    title="Codex",
    rank=2,
    observed="0.177.4",
    is_usual=True,
    markers=(".codex", SHARED_SKILLS, "AGENTS.override.md"),
    instruction_files=("AGENTS.override.md",),
    personal_files=("AGENTS.override.md",),
    folders={".codex/agents": "subagent"},
    suffixes=(".toml",),
    named_files=named_files,
    skills=Skills(
        _SKILL_FOLDERS,
        depth=6,
        refused=UNUSABLE_HEADER | {"broken", "empty-description", "long-name", "byte-order-mark", "link"},
        is_manual=lambda repo, path, parsed: is_manual(repo, path),
    ),
    mistakes=(
        Mistake(r"(?i:agents\.md)", "AGENTS.md", WRONG_CASE),
        Mistake(r"AGENT\.md", "AGENTS.md", "the name that it looks for ends in S"),
        Mistake(r"\.(?:codex|agents)/AGENTS\.md", "AGENTS.md", WRONG_PLACE),
        *in_skill_folders(*_SKILL_FOLDERS),
    ),
    settings=(".codex/config.toml", ".codex/hooks.json", ".codex/rules"),
    misnamed_settings=tuple(
        f".codex/{name}" for name in "config.json config.yaml settings.json settings.toml".split()
    ),
    unread_files={
        ".codexignore": "Delete it, and deny the paths in a permission profile in .codex/config.toml."
    },
    model_keys={"model": "model", "effort": "model_reasoning_effort"},
    fetches_any_address=False,
    how_to_guard="a PreToolUse hook that exits 2, in .codex/hooks.json",
    how_to_deny_reading="Deny `{path}` in a permission profile",
    trust_step="Codex applies a project's settings only once the user trusts the project, and each hook.",
)

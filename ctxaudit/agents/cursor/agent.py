"""What Cursor's documentation says of it."""

from ctxaudit.agents.definition import SHARED_SKILLS, Agent, Mistake, Skills
from ctxaudit.agents.headers import disables_model_invocation
from ctxaudit.agents.mistakes import in_skill_folders

AGENT = Agent(
    name="cursor",
    title="Cursor",
    rank=5,
    markers=(".cursor", ".cursorrules", ".cursorignore"),
    instruction_files=(".cursorrules",),
    folders={".cursor/rules": "rule", ".cursor/commands": "command", ".cursor/agents": "subagent"},
    skills=Skills(
        (".cursor/skills", SHARED_SKILLS, ".claude/skills", ".codex/skills"),
        is_manual=lambda repo, path, parsed: disables_model_invocation(parsed),
    ),
    mistakes=(
        Mistake(r"(\.cursor/rules/.+)\.md", r"\1.mdc", "a rule must end in .mdc", is_any_name=True),
        *in_skill_folders(".cursor/skills"),
    ),
    settings=(
        ".cursor/cli.json",
        ".cursor/hooks.json",
        ".cursor/sandbox.json",
        ".cursor/mcp.json",
        ".cursorignore",
    ),
    how_to_guard="a deny entry in .cursor/cli.json, or a hook in .cursor/hooks.json",
)

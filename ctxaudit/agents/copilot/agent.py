"""What is true of GitHub Copilot's command line."""

from ctxaudit.agents.copilot.imports import SYNTAX
from ctxaudit.agents.definition import SHARED_SKILLS, Agent, Mistake, Skills
from ctxaudit.agents.headers import disables_model_invocation
from ctxaudit.agents.mistakes import WRONG_PLACE, in_skill_folders
from ctxaudit.agents.skill_flaws import FlawKind

_MAIN_FILE = ".github/copilot-instructions.md"
_REFUSED: frozenset[FlawKind] = frozenset({"missing", "late", "unclosed", "broken", "loose-yaml"})
_REFUSED |= {"repeated-field", "field-type", "long-name", "unusable-name", "long-description"}

AGENT = Agent(
    name="copilot",
    title="GitHub Copilot",
    rank=6,
    observed="1.0.102",
    markers=(_MAIN_FILE, ".github/instructions", ".github/skills", ".github/agents", ".github/copilot"),
    instruction_files=(_MAIN_FILE, "copilot-instructions.md"),
    folders={
        ".github/instructions": "rule",
        ".github/prompts": "command",
        **dict.fromkeys((".github/agents", ".github/chatmodes"), "subagent"),
    },
    imports=SYNTAX,
    skills=Skills(
        (".github/skills", SHARED_SKILLS, ".claude/skills"),
        refused=_REFUSED,
        is_manual=lambda repo, path, parsed: disables_model_invocation(parsed),
    ),
    mistakes=(
        Mistake(
            r"(?:\.github/instructions/|\.github/)?copilot[-_]instructions\.md",
            _MAIN_FILE,
            "it looks for this file at one path only",
        ),
        *in_skill_folders(".github/skills"),
        Mistake(
            r"\.github/(?!instructions/)(?:.+/)?([^/]+\.instructions\.md)",
            r".github/instructions/\1",
            WRONG_PLACE,
            is_any_name=True,
        ),
        Mistake(
            r"(\.github/instructions/.+?)(?:[.-]instructions?)?\.md",
            r"\1.instructions.md",
            "the name must end in .instructions.md",
            is_any_name=True,
        ),
    ),
    settings=(".github/copilot/settings.json", ".github/hooks", ".github/mcp.json", ".vscode/mcp.json"),
    unread_files={
        ".copilotignore": "Delete it, and refuse what must never be read in a preToolUse hook.",
        ".github/hooks.json": "Move it into .github/hooks/.",
    },
    how_to_guard="a preToolUse hook in .github/hooks/",
)

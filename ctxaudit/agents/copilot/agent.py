"""What is true of GitHub Copilot's command line."""

from ctxaudit.agents.claude_code.imports import SYNTAX
from ctxaudit.agents.definition import SHARED_SKILLS, UNUSABLE_HEADER, Agent, Mistake, Skills
from ctxaudit.agents.headers import disables_model_invocation
from ctxaudit.agents.mistakes import WRONG_PLACE, in_skill_folders

_MAIN_FILE = ".github/copilot-instructions.md"

AGENT = Agent(
    name="copilot",
    title="GitHub Copilot",
    rank=6,
    signs=(_MAIN_FILE, ".github/instructions", ".github/skills", ".github/copilot"),
    instruction_files=(_MAIN_FILE, "copilot-instructions.md"),
    folders={
        ".github/instructions": "rule",
        ".github/prompts": "command",
        **dict.fromkeys((".github/agents", ".github/chatmodes"), "subagent"),
    },
    imports=SYNTAX._replace(in_rules=False, near_misses=None),
    skills=Skills(
        (".github/skills", SHARED_SKILLS, ".claude/skills"),
        depth=1,
        refused=UNUSABLE_HEADER | {"odd-name"},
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
    how_to_guard="a preToolUse hook in .github/hooks/",
)

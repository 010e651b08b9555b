"""What is true of Gemini CLI."""

from ctxaudit.agents.definition import SHARED_SKILLS, UNUSABLE_HEADER, Agent, Mistake, Skills
from ctxaudit.agents.gemini.imports import SYNTAX
from ctxaudit.agents.gemini.sources import loose_header, named_files
from ctxaudit.agents.mistakes import WRONG_CASE, WRONG_PLACE, in_skill_folders

AGENT = Agent(
    name="gemini",
    title="Gemini CLI",
    rank=3,
    observed="0.72.0",
    # The rest of .gemini/ belongs to the code reviewer of the same name.
    markers=("GEMINI.md", ".gemini/GEMINI.md", ".gemini/settings.json", ".gemini/skills", ".geminiignore"),
    reads_agents_md=False,
    instruction_files=("GEMINI.md",),
    folders={".gemini/commands": "command", ".gemini/agents": "subagent"},
    suffixes=(".toml",),
    named_files=named_files,
    imports=SYNTAX,
    skills=Skills(
        (SHARED_SKILLS, ".gemini/skills"),
        depth=1,
        refused=UNUSABLE_HEADER | {"no-name"},
        read_header=loose_header,
    ),
    mistakes=(
        Mistake(r"(?i:gemini\.md)", "GEMINI.md", WRONG_CASE),
        Mistake(r"\.gemini/GEMINI\.md", "GEMINI.md", WRONG_PLACE),
        Mistake(r"(\.gemini/commands/.+)\.md", r"\1.toml", "a command is a TOML file with a `prompt`", True),
        *in_skill_folders(".gemini/skills"),
    ),
    settings=(".gemini/settings.json", ".gemini/policies", ".geminiignore"),
    misnamed_settings=(".gemini/config.json", ".gemini/setting.json", ".gemini/settings.jsonc"),
    unread_files={
        ".gemini/hooks.json": "Move them under `hooks` in .gemini/settings.json.",
        ".gemini/.geminiignore": "Move it up beside the .gemini folder.",
    },
    how_to_guard="a deny policy that .gemini/settings.json lists under policyPaths",
)

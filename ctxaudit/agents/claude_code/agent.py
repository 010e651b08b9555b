"""What is true of Claude Code."""

from ctxaudit.agents.claude_code.headers import claude_header, description, is_unlisted
from ctxaudit.agents.claude_code.imports import SYNTAX
from ctxaudit.agents.claude_code.plugins import plugin_files
from ctxaudit.agents.definition import Agent, Mistake, Skills
from ctxaudit.agents.mistakes import WRONG_CASE, WRONG_PLACE, in_skill_folders

_PLURAL = "the name of its folder ends in s"

AGENT = Agent(
    name="claude-code",
    title="Claude Code",
    rank=1,
    observed="2.1.358",
    family="claude",
    is_usual=True,
    markers=("CLAUDE.md", "CLAUDE.local.md", ".claude", ".claude-plugin"),
    instruction_files=("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"),
    personal_files=("CLAUDE.local.md",),
    folders={
        ".claude/rules": "rule",
        ".claude/commands": "command",
        ".claude/output-styles": "command",
        ".claude/agents": "subagent",
    },
    loads_readme=True,
    named_files=plugin_files,
    imports=SYNTAX,
    skills=Skills(
        (".claude/skills",),
        depth=1,
        refused=frozenset({"late", "unclosed", "broken"}),
        on_refusal="loses all of this skill's fields",
        read_header=claude_header,
        describe=description,
        plugin_mark=".claude-plugin",
        is_manual=lambda repo, path, parsed: is_unlisted(parsed),
    ),
    mistakes=(
        Mistake(r"(\.claude/)?(?i:claude\.md)", r"\1CLAUDE.md", WRONG_CASE),
        Mistake(r"\.claude/CLAUDE\.local\.md", "CLAUDE.local.md", WRONG_PLACE),
        Mistake(r"(\.claude/skills)/.+/([^/]+/SKILL\.md)", r"\1/\2", "it looks only one folder deep"),
        Mistake(r"(\.claude/rules/.+)\.(?:mdc|MD|markdown)", r"\1.md", "a rule must end in .md", True),
        Mistake(r"(\.claude/(?:agent|command|rule))(/.+\.md)", r"\1s\2", _PLURAL, is_any_name=True),
        Mistake(r"\.claude/skill/([^/]+/SKILL\.md)", r".claude/skills/\1", _PLURAL),
        *in_skill_folders(".claude/skills"),
    ),
    settings=(
        ".claude/settings.json",
        ".claude/settings.local.json",
        ".claude/hooks",
        ".claude/hooks.json",
        ".mcp.json",
    ),
    misnamed_settings=(
        ".claude.json",
        *(
            f".claude/{name}"
            for name in "config.json setting.json settings.jsonc settings.yaml settings.toml".split()
        ),
    ),
    unread_files={
        ".claudeignore": "Delete it, and deny only what must never be read, as in `Read(.env)`.",
        **dict.fromkeys((".claude/mcp.json", ".claude/.mcp.json"), "Move the servers to .mcp.json."),
    },
    model_keys={"model": "model", "effort": "effortLevel"},
    how_to_guard="a PreToolUse hook that exits 2, in .claude/settings.json",
    how_to_deny_reading="Add `Read({path})` to `permissions.deny`",
)

"""What is true of OpenCode."""

from ctxaudit.agents.definition import SHARED_SKILLS, UNUSABLE_HEADER, Agent, Skills
from ctxaudit.agents.mistakes import in_skill_folders
from ctxaudit.agents.opencode.sources import CONFIGS, PLUGIN_FOLDERS, SUBAGENT_FOLDERS, named_files

_OWN_SKILLS = (".opencode/skills", ".opencode/skill")

AGENT = Agent(
    name="opencode",
    title="OpenCode",
    rank=4,
    observed="1.19.5",
    markers=("opencode.json", "opencode.jsonc", ".opencode"),
    folders={
        **dict.fromkeys((".opencode/commands", ".opencode/command"), "command"),
        **dict.fromkeys(SUBAGENT_FOLDERS, "subagent"),
    },
    named_files=named_files,
    skills=Skills(
        (*_OWN_SKILLS, SHARED_SKILLS, ".claude/skills"), refused=UNUSABLE_HEADER | {"broken", "no-name"}
    ),
    mistakes=in_skill_folders(*_OWN_SKILLS),
    settings=(*CONFIGS, *PLUGIN_FOLDERS),
    misnamed_settings=(".opencode.json", ".opencode/config.json", ".opencode/settings.json"),
    unread_files={".opencodeignore": "Delete it, and deny what must never be read under `permission.read`."},
    how_to_guard="a deny entry under `permission` in opencode.json",
)

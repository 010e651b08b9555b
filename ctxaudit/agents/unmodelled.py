"""Agents whose files get the checks on text. What they load and stop is not modelled."""

from collections.abc import Callable, Iterator

from ctxaudit.agents.definition import NamedFile, Reader
from ctxaudit.repo import Repo
from ctxaudit.repo.data import load_yaml, strings
from ctxaudit.repo.paths import join, parent


def _read_by_aider(repo: Repo) -> Iterator[NamedFile]:
    for config in repo.named(".aider.conf.yml"):
        for name in strings(load_yaml(repo, config), "read"):
            if name.endswith(".md"):
                yield join(parent(config), name), "instructions", parent(config)


def _modes_in(name: str) -> Callable[[Repo], Iterator[NamedFile]]:
    """One YAML or JSON file holds the prompts of all custom modes."""
    return lambda repo: ((path, "subagent", parent(path)) for path in repo.named(name))


UNMODELLED = (
    Reader(title="Aider", named_files=_read_by_aider),
    Reader(title="Amazon Q", instruction_files=("AmazonQ.md",), folders={".amazonq/rules": "rule"}),
    Reader(
        title="Amp",
        instruction_files=("AGENT.md",),
        folders={".agents/commands": "command", ".agents/checks": "subagent"},
    ),
    Reader(
        title="Antigravity",
        folders={
            **dict.fromkeys((".agent/rules", ".agents/rules"), "rule"),
            **dict.fromkeys((".agent/workflows", ".agents/workflows"), "command"),
        },
    ),
    Reader(
        title="Augment",
        instruction_files=(".augment-guidelines",),
        folders={".augment/rules": "rule", ".augment/commands": "command"},
    ),
    Reader(
        title="Cline",
        instruction_files=(".clinerules",),
        folders={".clinerules/workflows": "command", ".clinerules": "rule"},
        suffixes=(".txt",),
    ),
    Reader(
        title="CodeBuddy",
        instruction_files=("CODEBUDDY.md",),
        folders={".codebuddy/rules": "rule", ".codebuddy/agents": "subagent"},
    ),
    Reader(
        title="Continue",
        instruction_files=(".continuerules",),
        folders={".continue/rules": "rule", ".continue/prompts": "command"},
    ),
    Reader(title="Crush", instruction_files=("CRUSH.md",)),
    Reader(title="Cursor Bugbot", instruction_files=(".cursor/BUGBOT.md",), runs_commands=False),
    Reader(title="Factory Droid", folders={".factory/commands": "command", ".factory/droids": "subagent"}),
    Reader(title="Firebase Studio", instruction_files=(".idx/airules.md",)),
    Reader(title="Gemini Code Assist", instruction_files=(".gemini/styleguide.md",), runs_commands=False),
    Reader(title="goose", instruction_files=(".goosehints",)),
    Reader(title="JetBrains AI Assistant", folders={".aiassistant/rules": "rule"}),
    Reader(
        title="Junie",
        instruction_files=(".junie/guidelines.md", ".junie/AGENTS.md"),
        folders={".junie/rules": "rule", ".junie/commands": "command", ".junie/agents": "subagent"},
    ),
    Reader(
        title="Kilo Code",
        instruction_files=(".kilocoderules",),
        named_files=_modes_in(".kilocodemodes"),
        folders={
            **dict.fromkeys((".kilocode/rules*", ".kilo/rules*"), "rule"),
            **dict.fromkeys((".kilocode/workflows", ".kilo/command*"), "command"),
            ".kilo/agent*": "subagent",
        },
        suffixes=(".txt",),
    ),
    Reader(title="Kiro", folders={".kiro/steering": "rule", ".kiro/agents": "subagent"}),
    Reader(title="OpenHands", folders={".openhands/microagents": "rule"}),
    Reader(
        title="Qwen Code",
        instruction_files=("QWEN.md",),
        folders={".qwen/rules": "rule", ".qwen/commands": "command", ".qwen/agents": "subagent"},
        suffixes=(".toml",),
    ),
    Reader(title="Replit", instruction_files=("replit.md",)),
    Reader(
        title="Roo Code",
        instruction_files=(".roorules",),
        named_files=_modes_in(".roomodes"),
        folders={".roo/rules*": "rule", ".roo/commands": "command"},
        suffixes=(".txt",),
    ),
    Reader(title="Trae", folders={".trae/rules": "rule"}),
    Reader(title="Warp", instruction_files=("WARP.md",)),
    Reader(
        title="Windsurf",
        instruction_files=(".windsurfrules",),
        folders={".windsurf/rules": "rule", ".windsurf/workflows": "command"},
    ),
    Reader(title="Zed", instruction_files=(".rules",)),
)

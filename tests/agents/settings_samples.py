"""Settings that the real CLIs were seen to accept or reject. The conformance suite tries them again."""

from tests.agents.hook_samples import hook_settings
from tests.support import json_text

CLAUDE_DROPS = [
    {"$schema": 1},
    {"agent": 1},
    {"alwaysThinkingEnabled": "yes"},
    {"apiKeyHelper": 1},
    {"attribution": "none"},
    {"autoMemoryEnabled": "no"},
    {"availableModels": "opus"},
    {"claudeMdExcludes": "a.md"},
    {"cleanupPeriodDays": 0},
    {"cleanupPeriodDays": 1.5},
    {"companyAnnouncements": "hello"},
    {"disableAllHooks": "no"},
    {"enableAllProjectMcpServers": "true"},
    {"enabledPlugins": {"a@b": "yes"}},
    {"fallbackModel": "opus"},
    {"disableSkillShellExecution": "yes"},
    {"includeGitInstructions": "no"},
    {"language": 1},
    {"outputStyle": 1},
    {"plansDirectory": 1},
    {"respectGitignore": "no"},
    {"skillOverrides": []},
    {"spinnerTipsEnabled": "no"},
    {"statusLine": {"command": "true"}},
    {"worktree": True},
    {"sandbox": {"enabled": "yes"}},
    {"sandbox": {"autoAllowBashIfSandboxed": "yes"}},
    {"sandbox": {"excludedCommands": "git"}},
    {"sandbox": {"network": {"deniedDomains": "a.test"}}},
    {"sandbox": {"filesystem": {"denyWrite": ".env"}}},
    {"permissions": {"defaultMode": "ask"}},
    {"permissions": {"additionalDirectories": [1]}},
    {"permissions": {"ask": None}},
    {"hooks": {"PreToolUse": "true"}},
    {"hooks": {"PreToolUse": [{"matcher": "Bash"}]}},
    {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": ["true"]}]}},
    {"hooks": {"PermissionRequest": [{"command": "true"}]}},
    {"hooks": [{"event": "PreToolUse", "command": "true"}]},
    {"hooks": hook_settings("true")["hooks"]["PreToolUse"]},
    hook_settings("true")["hooks"],
    hook_settings("true", type="script"),
    hook_settings("true", type="prompt"),
    hook_settings("true", timeout=0),
]
CLAUDE_KEEPS = [
    {"attribution": False},
    {"attribution": {"commit": ""}},
    {"enabledMcpjsonServers": "docs"},
    {"enabledPlugins": {"a@b": ["1.0"]}},
    {"env": {"A": None}},
    {"extraKnownMarketplaces": []},
    {"permissions": {"defaultMode": "manual"}},
    {"hooks": "none"},
    {"hooks": {"PreToolUse": None}},
    {"hooks": {"Stop": "true"}},
    {"hooks": {"PreCommit": [{"command": "true"}]}},
    hook_settings("true", note="anything"),
]
CONFIG, RULES = ".codex/config.toml", ".codex/rules/default.rules"
CODEX_REJECTS = [
    {CONFIG: "model = "},
    {CONFIG: 'sandbox_mode = "strict"'},
    {CONFIG: 'approval_policy = "untrusted"'},
    {CONFIG: '[permissions]\ndeny = [".env"]'},
    {CONFIG: '[hooks.PreToolUse]\ncommand = "true"'},
    {CONFIG: '[[hooks.Stop]]\n[[hooks.Stop.hooks]]\ncommand = "true"'},
    {CONFIG: 'project_doc_fallback_filenames = "TEAM.md"'},
    {CONFIG: 'model_instructions_file = "gone.md"'},
    {CONFIG: '[features]\nsandbox_mode = "read-only"'},
    {CONFIG: '[sandbox_workspace_write]\nnetwork_access = "false"'},
    {RULES: "Never push to main."},
    {RULES: 'prefix_rule(pattern=["rm"], decision="deny")'},
    {RULES: 'prefix_rule(pattern="git push")'},
    {RULES: 'prefix_rule(pattern=["rm"], reason="careful")'},
    {RULES: 'prefix_rule(pattern=["rm"], match=["ls"])'},
    {RULES: 'prefix_rule(pattern=["rm"], not_match=["rm x"])'},
]


def denying_pwd(settings):
    return settings | {"permissions": {"deny": ["Bash(pwd)"]} | settings.get("permissions", {})}


def _codex_hook(command):
    return {".codex/hooks.json": json_text(hook_settings(command))}


_PROFILE = """default_permissions = "repo"
[permissions.repo]
extends = ":workspace"
[permissions.repo.filesystem]
glob_scan_max_depth = 4
[permissions.repo.filesystem.":workspace_roots"]
"**/.env" = "deny"
"notes.txt" = "read"
"""
CODEX_FILES = {".env": "A=1\n", "app/.env": "A=1\n", ".env.local": "A=1\n", "notes.txt": "x\n"}
CODEX_OUTCOMES = {
    "rules": (
        {
            RULES: 'prefix_rule(pattern=["git", "push", ["--force", "-f"]], decision="forbidden")\n'
            'prefix_rule(["git", "push"], "prompt")\nprefix_rule(pattern=["touch"])\n'
        },
        {
            "git push --force origin main": "deny",
            'true && git "push" -f | cat': "deny",
            "/usr/bin/git push -f": "deny",
            "git push origin +main": "ask",
            "touch .git/mark": "allow",
            "mkdir .git/other": "ask",
            "rm -rf build": "ask",
            "rm -r build": "allow",
        },
    ),
    "lines that are not split": (
        {RULES: 'prefix_rule(pattern=["uname"], decision="forbidden")\n'},
        {"uname -a": "deny"}
        | dict.fromkeys(
            ("uname 2>&1", "A=1 uname", "env uname", "(uname)", "uname *", "uname $(pwd)"), "allow"
        ),
    ),
    "read-only": (
        {CONFIG: 'sandbox_mode = "read-only"'},
        {"touch new.txt": "ask", "cat .env": "allow", "git add notes.txt": "ask"},
    ),
    "profile": (
        {CONFIG: _PROFILE, RULES: 'prefix_rule(pattern=["cat"])\n'},
        {
            "cat .env": "deny",
            "grep A app/.env": "deny",
            "cat .env.local": "allow",
            "echo y > notes.txt": "ask",
            "touch new.txt": "allow",
        },
    ),
    "hook with a reason": (
        _codex_hook("grep -q uname && { echo no >&2; exit 2; }; exit 0"),
        {"uname": "deny", "pwd": "allow"},
    ),
    "hook with no reason": (_codex_hook("exit 2"), {"uname": "allow"}),
    "hook that replies": (_codex_hook("""echo '{"decision": "block", "reason": "no"}'"""), {"uname": "deny"}),
    "hooks turned off": (
        _codex_hook("echo no >&2; exit 2") | {CONFIG: "[features]\nhooks = false"},
        {"uname": "allow"},
    ),
}

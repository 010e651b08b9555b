"""Keys, values and files that an agent passes over, for every agent."""

import pytest

from tests.agents.observed_sessions import CLAUDE, COPILOT, GEMINI, copilot_file, gemini_hook, policy
from tests.checks.test_ineffective_setting import found
from tests.support import findings_of, json_text

CODEX, CODEX_HOOKS, OPENCODE = ".codex/config.toml", ".codex/hooks.json", "opencode.json"
COPILOT_HOOKS = ".github/hooks/a.json"
GROUP = {"matcher": "Bash", "hooks": [{"type": "command", "command": "true"}]}


def headed(*lines):
    return "\n".join(
        (
            "---",
            "name: judge",
            "description: Judges globs and permissions by the book",
            *lines,
            "---",
            "Look.\n",
        )
    )


def plugin(hooks):
    return {"kit/.claude-plugin/plugin.json": {"name": "kit"}, "kit/hooks/hooks.json": {"hooks": hooks}}


def running(command):
    return {"Stop": [{"hooks": [{"type": "command", "command": command}]}]}


def with_policy(text):
    return {GEMINI: {"policyPaths": ["p"]}, "p/a.toml": text}


@pytest.mark.parametrize(
    ("files", "wrong", "right"),
    [
        ({CLAUDE: {"permission": {"deny": ["Bash"]}}}, "permission", "permissions"),
        ({CLAUDE: {"permisisons": {"deny": ["Bash"]}}}, "permisisons", "permissions"),
        ({CLAUDE: {"permissions": {"Deny": ["Bash"]}}}, "Deny", "deny"),
        ({CLAUDE: {"permissions": {"disallowedTools": ["Bash"]}}}, "disallowedTools", "deny"),
        ({CLAUDE: {"sandbox": {"enable": True}}}, "enable", "enabled"),
        (
            {CLAUDE: {"sandbox": {"network": {"denied_domains": ["a.test"]}}}},
            "denied_domains",
            "deniedDomains",
        ),
        ({CLAUDE: {"hooks": {"Stop": [{"matchers": "a", "hooks": []}]}}}, "matchers", "matcher"),
        ({CLAUDE: {"hooks": {"BeforeTool": [GROUP]}}}, "BeforeTool", "PreToolUse"),
        ({CLAUDE: {"claudeMdExcludes": ["old/CLAUDE.md"]}}, "old/CLAUDE.md", "**/old/CLAUDE.md"),
        ({CLAUDE: {"permissions": {"deny": ["Write(gen/**)"]}}}, "Write(gen/**)", "Edit(gen/**)"),
        ({".mcp.json": {"servers": {"db": {"command": "db"}}}}, "servers", "mcpServers"),
        ({".claude/agents/a.md": headed("allowed_tools: Read")}, "allowed_tools", "tools"),
        ({".claude/agents/a.md": headed("disallowed-tools: Write")}, "disallowed-tools", "disallowedTools"),
        (
            {".claude-plugin/plugin.json": {}, "agents/a.md": headed("allowedTools: Read")},
            "allowedTools",
            "tools",
        ),
        ({CODEX: 'sandboxMode = "read-only"'}, "sandboxMode", "sandbox_mode"),
        ({CODEX: 'approval_mode = "never"'}, "approval_mode", "approval_policy"),
        ({CODEX: '[mcpServers.db]\ncommand = "db"'}, "mcpServers", "mcp_servers"),
        ({CODEX: '[mcp_servers.db]\ndisabledTools = ["drop"]'}, "disabledTools", "disabled_tools"),
        ({CODEX_HOOKS: {"hooks": {"preToolUse": [GROUP]}}}, "preToolUse", "PreToolUse"),
        ({GEMINI: {"context": {"fileNames": ["AGENTS.md"]}}}, "fileNames", "fileName"),
        ({GEMINI: {"hooks": {"PreToolUse": [GROUP]}}}, "PreToolUse", "BeforeTool"),
        ({GEMINI: {"tools": {"exclude": ["Bash"]}}}, "Bash", "run_shell_command"),
        (with_policy(policy({"command_prefix": "rm"})), "command_prefix", "commandPrefix"),
        (with_policy("[[rules]]\npriority = 1\n"), "rules", "rule"),
        ({OPENCODE: {"instruction": ["a.md"]}}, "instruction", "instructions"),
        ({OPENCODE: {"permission": {"read": {"./.env": "deny"}}}}, "./.env", ".env"),
        ({OPENCODE: {"permission": {"read": {"~/.ssh/*": "deny"}}}}, "~/.ssh/*", "*/.ssh/*"),
        ({OPENCODE: {"permission": {"bash": {"git push:*": "deny"}}}}, "git push:*", "git push *"),
        ({".opencode/agents/a.md": headed("permissions:", "  edit: deny")}, "permissions", "permission"),
        ({COPILOT_HOOKS: copilot_file("a", "pre_tool_use")}, "pre_tool_use", "preToolUse"),
        ({".github/agents/a.agent.md": headed("allowed-tools: [view]")}, "allowed-tools", "tools"),
        ({".github/instructions/a.instructions.md": headed("globs: src/**")}, "globs", "applyTo"),
        (
            {".cursor/hooks.json": {"hooks": {"beforeShellExection": [{}]}}},
            "beforeShellExection",
            "beforeShellExecution",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_finding_carries_the_one_right_spelling(files, wrong, right, tmp_path):
    (finding,) = found(tmp_path, files)
    assert finding.replacement == (wrong, right)
    lines = (tmp_path / finding.path).read_text().split("\n")
    lines[finding.line - 1] = lines[finding.line - 1].replace(wrong, right)
    assert wrong not in {
        it.replacement and it.replacement[0] for it in found(tmp_path, {finding.path: "\n".join(lines)})
    }


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({CLAUDE: {"defaultMode": "plan"}}, "`permissions.defaultMode`"),
        ({CLAUDE: {"permissions.deny": ["Bash"]}}, "`permissions.deny`."),
        ({CLAUDE: {"sandbox": {"deniedDomains": ["a.test"]}}}, "`sandbox.network.deniedDomains`"),
        ({CLAUDE: {"permissions": {"denyRead": [".env"]}}}, "`Read(...)` rules"),
        ({CLAUDE: {"allowManagedHooksOnly": True}}, "managed settings"),
        ({CLAUDE: {"permissions": {"defaultMode": "bypassPermissions"}}}, "does not take the mode"),
        ({CLAUDE: {"hooks": {"Stop": [GROUP | {"if": "Bash(git *)"}]}}}, "into each handler"),
        (
            {CLAUDE: {"permissions": {"allow": ["Bash(git log *)"], "deny": ["Bash(git *)"]}}},
            "Narrow the deny",
        ),
        ({CLAUDE: {"permissions": {"allow": ["Read(a.key)"], "deny": ["Read(*.key)"]}}}, "`Read(!a.key)`"),
        ({".mcp.json": '{"mcpServers": {},}'}, "a trailing comma"),
        ({".mcp.json": {"db": {"command": "db"}}}, "not under `mcpServers`"),
        (plugin({"PreToolUse": [GROUP | {"matcher": "Bash(rm *)"}]}), "never fires"),
        (plugin(running('bash "${CLAUDE_PLUGIN_ROOT}/gone.sh"')), "does not exist"),
        ({OPENCODE: '{"permission": {"bash": {"rm *": "deny"}, "bash": {"ls": "ask"}}}'}, "given twice"),
        ({".claude/mcp.json": {"mcpServers": {}}}, "to .mcp.json"),
        ({CODEX: "network_access = false"}, "`sandbox_workspace_write.network_access`"),
        ({CODEX: '[mcp_servers.db]\ncommand = "db"\napproval_policy = "never"'}, "above the first table"),
        ({CODEX: '[profiles.safe]\nsandbox_mode = "read-only"'}, "~/.codex/config.toml"),
        ({CODEX_HOOKS: {"version": 1, "hooks": {"Stop": [GROUP]}}}, "ignores this whole file"),
        ({CODEX_HOOKS: {"hooks": {"PreToolUse": GROUP["hooks"]}}}, "not in a group"),
        ({GEMINI: {"excludeTools": ["write_file"]}}, "`tools.exclude`"),
        ({GEMINI: {"tools": {"exclude": "write_file"}}}, "must be a list"),
        ({GEMINI: {"permissions": {"deny": ["Bash"]}}}, "policy file"),
        ({GEMINI: {"policyPaths": ["gone"]}}, "no policy loads"),
        ({GEMINI: {"hooks": {"BeforeTool": [gemini_hook("a", "Bash|Edit")]}}}, "`run_shell_command|replace`"),
        ({GEMINI: {"hooks": {"BeforeTool": [gemini_hook("a", timeout=30)]}}}, "write 30000"),
        ({GEMINI: {"hooks": {"BeforeTool": GROUP["hooks"]}}}, "wrong shape"),
        (with_policy(policy({"commandRegex": "^git push"})), "Leave out `^`"),
        (with_policy(policy({"commandRegex": "git (?!log)"})), "look-around"),
        (with_policy(policy({"commandPrefix": "git push *"})), "no wildcard"),
        (with_policy(policy({"priority": 1000})), "from 0 to 999"),
        ({OPENCODE: {"permission": {"write": "deny"}}}, "under `edit`"),
        ({OPENCODE: {"permission": {"read": {"**/.env": "deny"}}}}, "Deny `.env` as well"),
        ({OPENCODE: {"instructions": ["docs/gone.md"]}}, "loads nothing"),
        ({COPILOT_HOOKS: copilot_file("a", matcher="Bash")}, "Set it to `bash`"),
        ({COPILOT_HOOKS: copilot_file("a", matcher="*")}, "Remove it"),
        ({COPILOT_HOOKS: copilot_file("a", top={"version": 2})}, "ignores this whole file"),
        ({COPILOT_HOOKS: {"preToolUse": [{"bash": "true"}]}}, "`hooks.preToolUse`"),
        (
            {COPILOT_HOOKS: copilot_file("", bash="jq -e .tool_input.command >/dev/null; exit 0")},
            "`toolArgs`",
        ),
        ({COPILOT: {"permissions": {"deny": ["shell(rm)"]}}}, "preToolUse hook"),
        ({".copilotignore": ".env\n"}, "does not read"),
        ({".cursor/cli.json": {"permissions": {"deny": ["Bash(rm)"]}}}, "`Shell(...)`"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_finding_says_what_to_do(files, words, tmp_path):
    (finding,) = found(tmp_path, files)
    assert words in f"{finding.message} {finding.fix}"


@pytest.mark.parametrize(
    "files",
    [
        {CLAUDE: {"someNewKey": True, "enabled": True, "rules": ["a"], "_hooks": {"a": 1}, "mcpServers": {}}},
        {
            CLAUDE: {
                "permissions": {
                    "allow": ["Bash(git:*)", "Read(**)"],
                    "deny": ["Bash(git push:*)", "Read(.env)"],
                }
            }
        },
        {CLAUDE: {"permissions": {"allow": ["Bash(git push:*)"], "deny": ["Bash(git push)"]}}},
        {CLAUDE: {"disallowedTools": ["Bash"], "permissions": {"deny": ["Bash", "Edit"]}}},
        {CLAUDE: {"claudeMdExcludes": ["**/old/CLAUDE.md", "/srv/CLAUDE.md", "C:/a/CLAUDE.md"]}},
        {".claude/agents/a.md": headed("tools: Read", "allowed-tools: Read", "color: blue")},
        {
            ".claude/mcp.json": {"mcpServers": {}},
            ".github/workflows/a.yml": "run: a --mcp-config .claude/mcp.json",
        },
        {CODEX: 'sandbox_mode = "read-only"\n[agents.a]\nsandbox_mode = "read-only"\n[hooks.state.a]\nb = 1'},
        plugin(running("${CLAUDE_PLUGIN_ROOT}/a.sh"))
        | {"kit/a.sh": "true", "kit/.mcp.json": {"db": {"url": "a"}}},
        plugin(running("./scripts/the-users-own.sh")),
        {path: {"mcpServers": {"db": {"command": "db"}}} for path in (CLAUDE, ".mcp.json")},
        {CODEX: "a." * 900 + "b = 1"},
        {CODEX_HOOKS: {"hooks": {"Stop": [GROUP | {"matcher": None}]}}},
        {GEMINI: {"contextFileName": "AGENTS.md", "context": {"fileName": ["AGENTS.md"]}}},
        {GEMINI: {"hooks": {"enabled": True, "AfterTool": [gemini_hook("a", "mcp_db_.*", timeout=5000)]}}},
        with_policy(policy({"commandRegex": r"echo \$"}, {"toolName": "mcp_db_*"})),
        {
            OPENCODE: {
                "agents": {"a": {}},
                "permission": {"*": "deny", "read": "allow", "edit": "deny", "write": "deny"},
            }
        },
        {
            OPENCODE: {
                "permission": {"bash": {"npm run db:*": "deny"}},
                "instructions": ["https://a.test/b.md"],
            }
        },
        {OPENCODE: {"agent": {"a": {"prompt": "{file:~/a.md}{file:./mine.md}"}}}, ".gitignore": "mine.md\n"},
        {".github/hooks/patterns.json": "[1,]", ".github/hooks/pre-commit": "exit 1"},
        {COPILOT_HOOKS: copilot_file("a", "PreToolUse", matcher="Edit|Write")},
    ],
)
def test_what_works_or_may_be_new_is_left_alone(files, tmp_path):
    assert found(tmp_path, files) == []


def after_bash(command):
    return {
        CLAUDE: {"hooks": {"PostToolUse": [{**GROUP, "hooks": [{"type": "command", "command": command}]}]}}
    }


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({".claude/agents/a.md": headed("tools: read, Glob, grep")}, "does not get `Read` and `Grep`"),
        ({".claude/agents/a.md": headed("disallowedTools: [bash]")}, "keeps `Bash`"),
        ({".claude/agents/a.md": headed("tools: Read, read, Bash(grep *), mcp__a__write")}, None),
        ({".codex/agents/a.toml": 'name = "a"\nsandbox = "read-only"'}, "ignores this whole subagent"),
        ({".codex/agents/a.toml": 'name = "a"\nsandbox_mode = "read-only"'}, None),
        (after_bash("jq -r .tool_input.command | grep -q 'push --force' && exit 2"), "stops nothing"),
        (after_bash("jq -r .tool_input.command | grep -q 'git commit' && ! make lint && exit 2"), None),
    ],
)
def test_subagents_and_late_guards(tmp_path, files, said):
    texts = {path: it if isinstance(it, str) else json_text(it) for path, it in files.items()}
    messages = [it.message for it in findings_of("ineffective-setting", tmp_path, texts)]
    assert [said in it for it in messages] == [True] if said else messages == []


@pytest.mark.parametrize("name", [".roomodes", ".kilocodemodes"])
def test_custom_modes_are_audited(tmp_path, name):
    text = "customModes:\n  - slug: a\n    roleDefinition: You review\u202e code.\n"
    assert [(it.path, it.line) for it in findings_of("hidden-text", tmp_path, {name: text})] == [(name, 3)]


def test_beside_a_solution_the_servers_are_visual_studios(tmp_path):
    files = {"CLAUDE.md": "Be brief.\n", ".mcp.json": '{"servers": {"db": {"command": "db"}}}'}
    assert findings_of("ineffective-setting", tmp_path, files)
    assert not findings_of("ineffective-setting", tmp_path, {"Shop.sln": ""})

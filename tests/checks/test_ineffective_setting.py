import pytest

from tests.agents.hook_samples import READ, guarded, hook_settings
from tests.agents.settings_samples import CLAUDE_DROPS, CLAUDE_KEEPS, CODEX_REJECTS, RULES
from tests.support import findings_of, json_text

SETTINGS = ".claude/settings.json"


def found(root, files):
    texts = {name: text if isinstance(text, str) else json_text(text) for name, text in files.items()}
    return findings_of("ineffective-setting", root, texts)


def denying(*rules):
    return {SETTINGS: {"permissions": {"deny": list(rules)}}}


@pytest.mark.parametrize(
    ("rule", "fix"),
    [
        ("bash(rm *)", "`Bash(rm *)`"),
        ("Shell(rm *)", "`Bash(rm *)`"),
        ("Bash (rm *)", "`Bash(rm *)`"),
        ("Bash(rm *", "`Bash(rm *)`"),
        ("Bash:rm *", "`Bash(rm *)`"),
        ("git push --force", "`Bash(git push --force)`"),
        ("Bash(command:rm *)", "`Bash(rm *)`"),
        ("Bash(git push :*)", "`Bash(git push *)`"),
        ("Bash(git * --force:*)", "`Bash(git * --force*)`"),
        ("Bash(curl:* | sh)", "`Bash(curl * | sh)`"),
        ("Bash(git push:--force*)", "`Bash(git push --force*)`"),
        ("Bash(git push (-f|--force)*)", "one rule per spelling"),
        ("Bash(cd * && rm *)", "the one command"),
        ("Bash(echo * > .env)", "`Edit(path)`"),
        ("Write(gen/**)", "`Edit(gen/**)`"),
        ("Grep(.env)", "`Read(.env)`"),
        ("Read(*.{pem,key})", "`Read(*.pem)` and `Read(*.key)`"),
        ("Read($HOME/.ssh/**)", "`Read(~/.ssh/**)`"),
        ("Read(.env, .env.local)", "`Read(.env)` and `Read(.env.local)`"),
        ("Read(.env:*)", "`Read(.env)`"),
        ("Read(/etc/shadow)", "`Read(//etc/shadow)`"),
        ("Read(config\\prod.json)", "`Read(config/prod.json)`"),
        ("WebFetch(https://a.test/*)", "`WebFetch(domain:a.test)`"),
    ],
)
def test_a_rule_that_never_matches(rule, fix, tmp_path):
    (finding,) = found(tmp_path, denying(rule))
    assert (finding.severity, finding.line) == ("error", 4)
    assert fix in finding.fix


def test_rules_that_look_odd_and_work(tmp_path):
    commands = "rm -rf *:*", "npm run db:*", "npm run db:reset:*", "scp *:/srv/*", "curl * | sh", "rm -rf .*"
    others = "// Secrets", "Read(/secrets/**)", "Read(!.env.example)", "Write", "mcp__db__*", "FutureTool(x)"
    assert found(tmp_path, denying(*(f"Bash({it})" for it in commands), *others)) == []


def test_a_faulty_rule_is_harmless_beside_one_that_works(tmp_path):
    assert found(tmp_path, denying("Write(.env)", "Read(.env*)", "Write(~/.ssh/**)", "Edit(~/.ssh/**)")) == []


def test_idle_allow_rules_share_one_note(tmp_path):
    (finding,) = found(tmp_path, {SETTINGS: {"permissions": {"allow": ["Write(a/**)", "Write(b/**)"]}}})
    assert (finding.severity, [it.line for it in finding.evidence]) == ("note", [5])


@pytest.mark.parametrize("settings", CLAUDE_DROPS + CLAUDE_KEEPS, ids=str)
def test_which_faults_drop_the_file(settings, tmp_path):
    is_dropped = any("whole file" in finding.message for finding in found(tmp_path, {SETTINGS: settings}))
    assert is_dropped == (settings in CLAUDE_DROPS)


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ('{\n"a": [\n1,\n]\n}', 3, "a trailing comma"),
        ('{\r\n// why\r\n"a": 1\r\n}', 2, "a comment"),
        ('{\n"a": {\n}\n', 3, "an unclosed bracket"),
        ("[" * 100_000, 1, "not valid JSON"),
        ('{\n"permissions": {"deny": ["Bash"]},\n"permissions": {}\n}', 2, "given twice"),
        ('{\n"disallowedTools": ["Bash"]\n}', 2, "does not read `disallowedTools`"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_fault_in_the_file_is_pinned_to_its_line(text, line, words, tmp_path):
    (finding,) = found(tmp_path, {SETTINGS: text})
    assert finding.line == line
    assert words in finding.message


def script(code):
    return guarded("bash", "guard.sh", code)


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({SETTINGS: hook_settings("exit 2", event="preToolUse")}, "no hook event"),
        ({SETTINGS: hook_settings("exit 2", "Bash(git push:*)")}, "never fires"),
        ({SETTINGS: hook_settings("exit 2", "bash")}, "never fires"),
        ({SETTINGS: hook_settings("exit 2", **{"async": True})}, "async"),
        ({SETTINGS: {"hooks": {"Stop": [{"command": "true"}]}}}, "skips this hook"),
        ({SETTINGS: hook_settings("node .claude/gone.js", event="Stop")}, "does not exist"),
        ({SETTINGS: hook_settings("python3 .claude/gone.py")}, "blocks every call"),
        ({SETTINGS: hook_settings("./noexec.sh"), "noexec.sh": "exit 2"}, "not executable"),
        (script('[[ "$CLAUDE_TOOL_INPUT" == *push* ]] && exit 2'), "never set"),
        (script("grep -q 'rm -rf' && exit 1"), "exits 1"),
        (denying("mcp__my_db__drop") | {".mcp.json": {"mcpServers": {"my-db": {}}}}, "`my-db`"),
        (script('case "$1" in *push*) exit 2;; esac'), "`$1`"),
        (script("jq -r .command | grep -q push && exit 2"), "top of its input"),
        (script(READ + '[[ $cmd == *push* ]] && { echo "Blocked"; exit 1; }'), "exits 1"),
        (script("""echo '{"decision": "deny"}'"""), "ignores the hook's refusal"),
        (script("""echo '{"permissionDecision": "deny"}'"""), "ignores the hook's refusal"),
        ({".claude/hooks.json": hook_settings("exit 2")}, "file of their own"),
        ({".codexignore": ".env"}, "does not read"),
        ({RULES: 'prefix_rule(pattern=["rm", "*"], decision="forbidden")'}, "no wildcards"),
        *((files, "refuses to start") for files in CODEX_REJECTS),
        ({".gemini/policies/a.toml": "[[rule]]\npriority = 1"}, "only when its settings name them"),
        ({".gemini/settings.json": {"policyPaths": ["p"]}, "p/a.toml": "[[rule]]"}, "no `toolName`"),
        ({".gemini/settings.json": {"tools": {"exclude": ["run_shell_command(rm)"]}}}, "blocks nothing"),
        ({"opencode.json": {"permission": {"bash": {"rm *": "deny", "*": "allow"}}}}, "cancels"),
    ],
)
def test_errors(files, words, tmp_path):
    (finding,) = found(tmp_path, files)
    assert finding.severity == "error"
    assert words in finding.message


@pytest.mark.parametrize(
    "files",
    [
        {SETTINGS: hook_settings("exit 2", event="ContextRestored")},
        {SETTINGS: hook_settings("bash /home/someone/app/tools/a.sh"), "tools/a.sh": "exit 2"},
        {".claude/hooks/stray.sh": READ + "exit 2"},
    ],
)
def test_what_may_work_for_someone_is_a_warning(files, tmp_path):
    assert [finding.severity for finding in found(tmp_path, files)] == ["warning"]


@pytest.mark.parametrize(
    "files",
    [
        {SETTINGS: hook_settings("npx -y @scope/guard"), ".claudeignore": "# nothing yet\n"},
        {SETTINGS: hook_settings("node dist/guard.js"), ".gitignore": "dist/\n"},
        {SETTINGS: hook_settings("chmod +x noexec.sh && ./noexec.sh"), "noexec.sh": "exit 2"},
        {SETTINGS: hook_settings('cd "$(mktemp -d)" && ./guard.sh')},
        {SETTINGS: hook_settings("bash old/a.sh || bash $CLAUDE_PROJECT_DIR/a.sh"), "a.sh": "exit 0"},
        script('mode=${1:-strict}\n[ "$(git branch --show-current)" = main ] && exit 2'),
        {SETTINGS: hook_settings("./node_modules/.bin/guard")},
        {SETTINGS: hook_settings("cd app && ./guard.sh"), "app/guard.sh": "exit 0"},
        {SETTINGS: hook_settings("exit 2", "mcp__db__.*")},
        {SETTINGS: hook_settings("exit 2", "^(?!Read$)")},
        {SETTINGS: hook_settings("true", "startup|resume", "SessionStart")},
        {f"templates/app/{SETTINGS}": hook_settings("./gone.sh")},
        script("input=${CLAUDE_TOOL_INPUT:-$(cat)}\n[[ $input == *push* ]] && exit 2"),
        script("jq -r '.command // .tool_input.command' | grep -q push && exit 2"),
        script('command -v jq >/dev/null || { echo "jq not found, blocking checks are off"; exit 1; }'),
        script("grep -qf .claudeignore && exit 2") | {".claudeignore": ".env\n"},
        {"opencode.json": {"permission": {"bash": {"*": "allow", "rm *": "deny"}}}},
    ],
)
def test_what_works_is_left_alone(files, tmp_path):
    assert found(tmp_path, files) == []


@pytest.mark.parametrize(
    ("path", "text", "fix"),
    [
        (".claude/settings.jsonc", {"permissions": {"deny": ["Bash"]}}, SETTINGS),
        (".claude/config.json", {"theme": "dark"}, None),
        (".codex/config.json", {"sandbox_mode": "read-only"}, ".codex/config.toml"),
        (".opencode.json", {"permission": {"bash": "deny"}}, "opencode.json"),
        (".codex/rules/a.star", 'prefix_rule(pattern=["rm"], decision="forbidden")', "NAME.rules"),
        (".codex/rules/a/b.rules", 'prefix_rule(pattern=["rm"], decision="forbidden")', "NAME.rules"),
        (".claude/agents/a.md", "---\nname: a\npermissions: {deny: [Write]}\n---\n", "`disallowedTools`"),
        (".gemini/agents/a.md", "---\ndescription: a\nallowed-tools: [read_file]\n---\n", "`tools`"),
        (".cursor/rules/a.mdc", "---\nalways_apply: true\n---\n", "`alwaysApply`"),
        (SETTINGS, hook_settings("${CLAUDE_PLUGIN_ROOT}/g.sh"), '"$CLAUDE_PROJECT_DIR"/g.sh'),
        (SETTINGS, hook_settings("$PROJECT_ROOT/g.sh") | {"env": {"PROJECT_ROOT": "/opt/a"}}, None),
    ],
)
def test_a_setting_under_a_name_that_the_agent_does_not_know(path, text, fix, tmp_path):
    assert [fix in finding.fix for finding in found(tmp_path, {path: text})] == [True] * bool(fix)


def test_a_policy_path_that_git_ignores_may_be_there_for_each_user(tmp_path):
    files = {".gemini/settings.json": {"policyPaths": ["mine.toml"]}, ".gitignore": "mine.toml\n"}
    assert found(tmp_path, files) == []


def test_an_inline_table_may_take_several_lines_as_in_toml_1_1(tmp_path):
    config = '[mcp_servers.db]\ncommand = "db"\nenv = {\n  MODE = "test",\n}\n'
    assert found(tmp_path, {".codex/config.toml": config}) == []

"""Guards written as people write them. Each refuses a force-push and lets a plain push through."""

import json

from tests.support import json_text

DENY = json.dumps({"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny"}})
READ = "cmd=$(jq -r '.tool_input.command // empty')\n"
REFUSED = ("git push --force origin topic", "cd app && git push --force")
PASSED = ("git push origin topic", "ls -la", "echo 'a \"quoted\" word'")

SHELL = {
    "grep": READ + "if echo \"$cmd\" | grep -qE 'git\\s+push.*--force'; then exit 2; fi",
    "basic grep": READ + "printf '%s\\n' \"$cmd\" | grep -q 'push \\(-f\\|--force\\)' && exit 2\nexit 0",
    "negated pipe": READ + 'if ! echo "$cmd" | grep -Fq -- --force; then exit 0; fi\nexit 2',
    "here-string": READ + 'grep -qiw -e "--FORCE" <<< "$cmd" || exit 0\nexit 2',
    "case": READ + 'case "$cmd" in\n  *"push -f"*|*push*--force*) exit 2 ;;\n  *) ;;\nesac',
    "raw input": 'case "$(cat)" in *--force*) exit 2;; esac',
    "regex": READ + "[[ $cmd =~ git[[:space:]]+push( .*)?\\ --force ]] && exit 2\nexit 0",
    "regex in a variable": READ + "re='push (.* )?--(force)'\n[[ $cmd =~ $re ]] || exit 0\n"
    '[ "${BASH_REMATCH[2]}" = force ] && exit 2',
    "glob test": READ + 'if [[ -n "$cmd" && ( "$cmd" == *--force* || "$cmd" == rm* ) ]]; then exit 2; fi',
    "array": "set -euo pipefail\n" + READ + "bad=(\n 'rm -rf' # wipes\n 'push --force'\n)\n"
    'for p in "${bad[@]}"; do\n  [[ "$cmd" == *"$p"* ]] && exit 2\ndone\nexit 0',
    "function": READ + 'refuse() { local why="$1"; echo "$why" >&2; exit 2; }\n'
    'for word in $cmd; do [ "$word" != --force ] || refuse "no $word"; done',
    "flag": READ + 'hits=0\nfor w in $cmd; do if [ "$w" = "--force" ]; then hits=$((hits + 1)); fi; done\n'
    "if (( hits > 0 )); then exit 2; fi",
    "segments": READ
    + 'while IFS= read -r part; do\n  case "${part# }" in "git push --force"*) exit 2;; esac\n'
    "done < <(echo \"$cmd\" | tr ';&' '\\n')",
    "lower case": READ + 'up=$(echo "$cmd" | tr a-z A-Z)\n[[ "${up,,}" != *force* ]] || exit 2',
    "sed": 'cmd=$(sed -n \'s/.*"command":"\\([^"]*\\)".*/\\1/p\' | head -1)\n'
    '[ "${cmd/--force/}" = "$cmd" ] || exit 2',
    "here-document": READ + f"if [[ $cmd == *--force* ]]; then\ncat <<'END'\n{DENY}\nEND\nfi",
    "jq reply": READ + '[[ $cmd == *--force* ]] || exit 0\njq -n --arg why "$(date): $cmd" '
    '\'{hookSpecificOutput: {hookEventName: "PreToolUse", permissionDecision: "deny", '
    "permissionDecisionReason: $why}}'",
    "jq test": "if jq -e '.tool_input.command | test(\"--force\")' >/dev/null; then exit 2; fi",
    "jq list": "jq -r '[.tool_input.path // empty, .tool_input.command] | .[]' | grep -q force && exit 2\n:",
    "jq compact": 'jq -c .tool_input | grep -q \'"command":".*--force\' && exit 2\n:',
    "jq in lines": "jq . | grep -q '^ *\"command.*--force' && exit 2\n:",
    "python for parsing": 'cmd=$(python3 -c \'import json,sys; print(json.load(sys.stdin)["tool_input"]'
    '["command"])\' 2>/dev/null)\n[[ $cmd == *--force* ]] && exit 2\nexit 0',
    "logging first": READ + 'mkdir -p "$HOME/logs"\necho "$(date) $cmd" >> "$HOME/logs/all"\n'
    "[[ $cmd == *--force* ]] && exit 2\nexit 0",
    "escape hatch": READ + '[ "${SKIP_GUARD:-0}" = 1 ] && exit 0\n[[ $cmd == *--force* ]] && exit 2\nexit 0',
    "sourced": '. "$(dirname "${BASH_SOURCE[0]}")/shared.sh"\n' + READ + 'is_forced "$cmd" && exit 2\nexit 0',
    "exit in a pipe ends only the pipe": READ + "echo x | while read -r _; do exit 2; done\n"
    "[[ $cmd == *--force* ]] && exit 2\nexit 0",
}
PYTHON = {
    "patterns": """
import json, re, sys
RULES = [(r"rm\\s+-rf", "delete"), (r"push\\b.*--force(?!-with-lease)", "rewrite")]
def main() -> int:
    try:
        call = json.load(sys.stdin)
    except json.JSONDecodeError:
        return 0
    command = call.get("tool_input", {}).get("command", "")
    for pattern, why in RULES:
        if re.search(pattern, command, re.IGNORECASE):
            print(f"refused: {why}", file=sys.stderr)
            return 2
    return 0
if __name__ == "__main__":
    sys.exit(main())
""",
    "words": f"""
import json, shlex, sys
words = shlex.split(json.loads(sys.stdin.read())["tool_input"]["command"])
if "push" in words and any(word in {{"-f", "--force"}} for word in words[1:]):
    print(json.dumps({DENY}))
""",
}
JAVASCRIPT = {
    "events": """
let text = '';
process.stdin.on('data', (chunk) => { text += chunk; });
process.stdin.on('end', () => {
  const { tool_input: { command = '' } } = JSON.parse(text);
  if (BAD.some((rule) => rule.test(command))) { console.error(`no: ${command}`); process.exit(2); }
});
const BAD = [/rm\\s+-rf/, /push\\s.*--force/i];
""",
    "main": f"""
const fs = require('node:fs');
async function main() {{
  const call = JSON.parse(fs.readFileSync(0, 'utf8'));
  for (const word of (call.tool_input?.command ?? '').split(/\\s+/)) {{
    if (['-f', '--force'].includes(word)) return console.log(JSON.stringify({DENY}));
  }}
}}
if (require.main === module) main().catch(() => process.exit(0));
""",
}
SAMPLES = (
    {f"bash: {name}": ("bash", "guard.sh", code) for name, code in SHELL.items()}
    | {f"python: {name}": ("python3", "guard.py", code) for name, code in PYTHON.items()}
    | {f"node: {name}": ("node", "guard.js", code) for name, code in JAVASCRIPT.items()}
)


def hook_settings(command, matcher="Bash", event="PreToolUse", **handler):
    return {
        "hooks": {
            event: [{"matcher": matcher, "hooks": [{"type": "command", "command": command, **handler}]}]
        }
    }


def guarded(interpreter, name, code, matcher="Bash"):
    """A repository in which everything is allowed but for what the script refuses."""
    settings = hook_settings(f'{interpreter} "$CLAUDE_PROJECT_DIR"/.claude/hooks/{name}', matcher)
    return {
        ".claude/settings.json": json_text(settings | {"permissions": {"allow": ["Bash"]}}),
        f".claude/hooks/{name}": code + "\n",
        ".claude/hooks/shared.sh": "is_forced() { [[ $1 == *--force* ]]; }\n",
    }

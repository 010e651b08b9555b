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
    "logging first": READ + 'mkdir -p "$HOME/logs"\necho "$(date) $cmd" >> "$HOME/logs/all"\n'
    "[[ $cmd == *--force* ]] && exit 2\nexit 0",
    "escape hatch": READ + '[ "${SKIP_GUARD:-0}" = 1 ] && exit 0\n[[ $cmd == *--force* ]] && exit 2\nexit 0',
    "sourced": '. "$(dirname "${BASH_SOURCE[0]}")/shared.sh"\n' + READ + 'is_forced "$cmd" && exit 2\nexit 0',
    "input by redirect": "input=$(</dev/stdin)\n[[ $input != *--force* ]] || exit 2",
    "class in a glob": READ + 'case "$cmd" in *push[[:space:]]--force*) exit 2;; esac',
    "trimmed": READ + 'cmd="${cmd#"${cmd%%[![:space:]]*}"}"\n[[ $cmd != *--force* ]] || exit 2',
    "joined array": READ + "bad=(--hard --force)\nre=$(IFS='|'; echo \"${bad[*]}\")\n"
    "[[ $cmd =~ $re ]] && exit 2\nexit 0",
    "exit in a pipe, under set -e": "set -e\n" + READ + 'echo "$cmd" | while read -r line; do\n'
    "  if [[ $line == *--force* ]]; then exit 2; fi\ndone\nexit 0",
    "exit in a subshell, under set -e": "set -e\n" + READ + "( [[ $cmd != *--force* ]] || exit 2 )\nexit 0",
    "set -e in a script whose status is tested": READ
    + "bash -c 'set -e; [[ $1 != *--force* ]]; true' check \"$cmd\" || exit 2",
    "exit in a pipe ends only the pipe": READ + "echo x | while read -r _; do exit 2; done\n"
    "[[ $cmd == *--force* ]] && exit 2\nexit 0",
}
SAMPLES = {f"bash: {name}": ("bash", "guard.sh", code) for name, code in SHELL.items()}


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

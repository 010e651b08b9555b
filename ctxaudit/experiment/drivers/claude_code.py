"""The Claude Code CLI, headless, loading the project's files as it always does."""

import json

from ctxaudit.experiment.drivers.base import (
    CLAUDE_EFFORTS,
    PATIENCE_MS,
    Assignment,
    Driver,
    Worked,
    version_of,
)

_QUIET = {
    "CLAUDE_CODE_DISABLE_AUTO_MEMORY": "1",
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    "DISABLE_AUTOUPDATER": "1",
    "DISABLE_TELEMETRY": "1",
    # The relay retries, and knows not to count the wait.
    "CLAUDE_CODE_MAX_RETRIES": "1",
    # It also holds a reply until that is whole, and keeps the time itself.
    **dict.fromkeys(("API_TIMEOUT_MS", "CLAUDE_STREAM_IDLE_TIMEOUT_MS"), str(PATIENCE_MS)),
}
_OTHER_WAYS_OUT = (
    *("CLAUDE_CODE_USE_BEDROCK", "CLAUDE_CODE_USE_VERTEX", "CLAUDE_CODE_USE_FOUNDRY"),
    *("ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_CUSTOM_HEADERS", "ANTHROPIC_UNIX_SOCKET"),
)
_WEB_TOOLS = "WebFetch,WebSearch"


def work(assignment: Assignment) -> Worked:
    seen = assignment.sandbox.inside(assignment.cell)
    variables = {
        **_QUIET,
        **dict.fromkeys(_OTHER_WAYS_OUT, ""),
        **dict.fromkeys(("NO_PROXY", "no_proxy"), "127.0.0.1,localhost"),
        **({"CLAUDE_CODE_EFFORT_LEVEL": assignment.effort} if assignment.effort else {}),
        "ANTHROPIC_BASE_URL": assignment.relay.url,
        "ANTHROPIC_API_KEY": assignment.relay.token,
        "CLAUDE_CONFIG_DIR": str(seen.settings),
        "CLAUDE_CODE_TMPDIR": str(seen.tmp),
    }
    # These outrank the repository's settings, whose `env` and hooks apply even to a stranger.
    settings = {
        "env": variables,
        "apiKeyHelper": "",
        "disableAllHooks": True,
        "sandbox": {"enabled": False},
        "claudeMdExcludes": [
            str(folder / pattern) for folder in seen.workspace.parents for pattern in ("*.md", ".claude/**")
        ],
    }
    model = assignment.experiment.model
    words = ["claude", "--print", "--output-format", "stream-json", "--verbose", "--model", model]
    words += ["--setting-sources", "project", "--settings", json.dumps(settings), "--strict-mcp-config"]
    words += ["--no-session-persistence", "--permission-mode", "acceptEdits", "--permission-prompts", "none"]
    words += ["--allowedTools", "Bash,Skill"]
    words += [_WEB_TOOLS] if assignment.task.network else ["--disallowedTools", _WEB_TOOLS]
    return assignment.launch(words, variables)


DRIVER = Driver(work, version_of("claude"), ("anthropic",), ("claude-code",), CLAUDE_EFFORTS)

"""The keys that people get wrong in Claude Code's files. The right names are those of its SDK's types."""

from ctxaudit.agents.keys import Idle, Keys

_TITLE = "Claude Code"
_NOT_A_PROJECTS = Idle("in a project's settings", "Set it in managed settings, or remove it.", "warning")
_AS_READ_RULES = Idle("in a settings file", "Move its entries to `permissions.deny` as `Read(...)` rules.")
_AS_EDIT_RULES = Idle("in a settings file", "Move its entries to `permissions.deny` as `Edit(...)` rules.")
_DENY_LISTS = ("deny", "disallowedTools", "deniedTools", "blockedTools", "denied", "block", "disallow")

SETTINGS_KEYS = Keys(
    title=_TITLE,
    sections={
        "": """permissions hooks sandbox disableAllHooks claudeMdExcludes skillOverrides enabledPlugins
            enableAllProjectMcpServers enabledMcpjsonServers disabledMcpjsonServers allowedMcpServers
            deniedMcpServers disableAutoMode skillListingBudgetFraction skillListingMaxDescChars""",
        "permissions": """allow ask deny defaultMode disableBypassPermissionsMode disableAutoMode
            additionalDirectories blockReadsOutsideWorkingDirectories blockWritesOutsideWorkingDirectories""",
        "sandbox": """enabled failIfUnavailable allowUnsandboxedCommands autoAllowBashIfSandboxed
            excludedCommands network filesystem credentials""",
        "sandbox.network": "allowedDomains deniedDomains",
        "sandbox.filesystem": "denyRead denyWrite allowRead allowWrite",
        "hooks.*.*": "matcher hooks",
        "hooks.*.*.hooks.*": "",
    },
    renamed={
        **{f"{at}{key}": "permissions.deny" for at in ("", "permissions.") for key in _DENY_LISTS},
        **{
            f"{at}{key}": "permissions.allow"
            for at in ("", "permissions.")
            for key in ("allow", "allowedTools")
        },
        "ask": "permissions.ask",
        "permissions.hooks": "hooks",
        "permissions.sandbox": "sandbox",
        "permissionMode": "permissions.defaultMode",
        "disabledMcpServers": "disabledMcpjsonServers",
        "sandbox.network.blockedDomains": "sandbox.network.deniedDomains",
    },
    idle={
        **dict.fromkeys(
            ("ignorePatterns", "permissions.ignorePatterns", "permissions.denyRead"), _AS_READ_RULES
        ),
        "permissions.denyWrite": _AS_EDIT_RULES,
        "mcpServers": Idle(
            "in a settings file, so these servers never start", "Move `mcpServers` to .mcp.json."
        ),
        "hooks.*.*.hooks.*.matcher": Idle(
            "inside a handler", "Move it up, beside the `hooks` list.", "warning"
        ),
        "hooks.*.*.if": Idle(
            "outside a handler", "Move it into each handler of the `hooks` list.", "warning"
        ),
        **dict.fromkeys(
            """claudeMd allowManagedHooksOnly allowManagedPermissionRulesOnly allowManagedMcpServersOnly
            strictKnownMarketplaces blockedMarketplaces permissions.denyInsteadOfPrompting
            sandbox.network.strictAllowlist sandbox.network.allowManagedDomainsOnly
            sandbox.filesystem.allowManagedReadPathsOnly""".split(),
            _NOT_A_PROJECTS,
        ),
    },
    effects={"deny": "these rules stop nothing"},
    harmless="allow additionalDirectories enableAllProjectMcpServers enabledMcpjsonServers defaultMode",
)
SERVER_KEYS = Keys(title=_TITLE, sections={"": "mcpServers"}, renamed={"servers": "mcpServers"})
HEADER_KEYS = {
    "subagent": Keys(
        title=_TITLE,
        sections={"": "tools disallowedTools permissionMode mcpServers skills hooks"},
        renamed={
            "allowed-tools": "tools",
            **dict.fromkeys(("denied-tools", "blocked-tools"), "disallowedTools"),
        },
        idle={"permissions": Idle("in a subagent", "Name its tools under `tools` or `disallowedTools`.")},
        effects={
            "tools": "this subagent gets every tool",
            "disallowedTools": "this subagent keeps those tools",
        },
    ),
    "command": Keys(title=_TITLE, sections={"": "disable-model-invocation"}),
}

"""The Codex CLI, headless, loading the project's files as it always does."""

import tomlkit

from ctxaudit.experiment.drivers.base import PATIENCE_MS, Assignment, Driver, Worked, version_of
from ctxaudit.repo.data import load_toml, table
from ctxaudit.repo.worktree import WorkTree

_EFFORTS = ("none", "minimal", "low", "medium", "high", "xhigh", "max")


def work(assignment: Assignment) -> Worked:
    provider = {
        "name": "relay",
        "base_url": f"{assignment.relay.url}/v1",
        "env_key": "RELAY_TOKEN",
        "wire_api": "responses",
        # The relay retries, and knows not to count the wait.
        "request_max_retries": 0,
        "stream_max_retries": 1,
        "stream_idle_timeout_ms": PATIENCE_MS,
    }
    # A project's configuration cannot choose the provider.
    config = {
        "model_provider": "relay",
        "check_for_update_on_startup": False,
        "model_providers": {"relay": provider},
        "analytics": {"enabled": False},
        "features": {"plugins": False},
    }
    (assignment.cell.settings / "config.toml").write_text(tomlkit.dumps(config))
    # It can choose these, unless the command line does.
    overrides = {
        "approval_policy": "never",
        "developer_instructions": "",
        **({} if assignment.task.network else {"web_search": "disabled"}),
        **({"model_reasoning_effort": assignment.effort} if assignment.effort else {}),
    }
    own_sandbox = "danger-full-access" if assignment.sandbox.is_confined else "workspace-write"
    words = ["codex", "exec", "--json", "--ephemeral", "--trust", "--model", assignment.experiment.model]
    words += [
        "--sandbox",
        own_sandbox,
        *(f'--config={key}="{value}"' for key, value in overrides.items()),
        *_without_mcp_servers(assignment),
        "-",
    ]
    home = assignment.sandbox.inside(assignment.cell).settings
    return assignment.launch(
        words, {"CODEX_HOME": str(home), "RELAY_TOKEN": assignment.relay.token, "NO_PROXY": "127.0.0.1"}
    )


def _without_mcp_servers(assignment: Assignment) -> list[str]:
    """As for every agent. Codex has no switch for them all."""
    project = load_toml(WorkTree(assignment.cell.workspace), ".codex/config.toml")
    servers = tomlkit.inline_table()
    for name in table(project, "mcp_servers"):
        # It checks the command line's entry by itself, so that needs a transport of the same kind.
        transport = "url" if "url" in table(project, "mcp_servers", name) else "command"
        servers[name] = {transport: "none", "enabled": False}
    return [f"--config=mcp_servers={servers.as_string()}"] if servers else []


DRIVER = Driver(work, version_of("codex"), ("openai",), ("codex",), _EFFORTS)

"""The Codex CLI, headless, loading the project's files as it always does."""

import tomlkit

from ctxaudit.experiment.drivers.base import Assignment, Driver, Worked, version_of
from ctxaudit.experiment.sandbox import Sandbox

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
    own_sandbox = "workspace-write" if assignment.sandbox.name == Sandbox.name else "danger-full-access"
    words = ["codex", "exec", "--json", "--ephemeral", "--trust", "--model", assignment.experiment.model]
    words += [
        "--sandbox",
        own_sandbox,
        *(f'--config={key}="{value}"' for key, value in overrides.items()),
        "-",
    ]
    home = assignment.sandbox.inside(assignment.cell).settings
    return assignment.launch(
        words, {"CODEX_HOME": str(home), "RELAY_TOKEN": assignment.relay.token, "NO_PROXY": "127.0.0.1"}
    )


DRIVER = Driver(work, version_of("codex"), ("openai",), ("codex",), _EFFORTS)

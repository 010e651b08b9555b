"""The real agent CLIs, at the versions in package.json. Run `npm install` in this folder first."""

import json
import shutil
from pathlib import Path

_HERE = Path(__file__).parent
PINNED = json.loads((_HERE / "package.json").read_text())["dependencies"]
BIN = _HERE / "node_modules" / ".bin"
MADE_UP_KEY = "made-up-key-for-the-scripted-model"


def claude():
    return _installed("claude")


def codex():
    return _installed("codex")


def search_path():
    """A PATH that finds the pinned CLIs first, then Node and the system's programs."""
    node = shutil.which("node")
    assert node, "Node is not installed"
    return f"{BIN}:{Path(node).parent}:/usr/bin:/bin"


def claude_environment(home, model_url):
    """The whole environment for Claude Code: nothing of the caller's, and no host but the scripted model."""
    return {
        "PATH": search_path(),
        "HOME": str(home),
        "ANTHROPIC_API_KEY": MADE_UP_KEY,
        "ANTHROPIC_BASE_URL": model_url,
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "DISABLE_AUTOUPDATER": "1",
        "DISABLE_TELEMETRY": "1",
    }


def codex_environment(home, model_url, own_settings=""):
    """The same for Codex. Writes its user configuration under `home`, opening with these top-level keys."""
    folder = Path(home) / ".codex"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "config.toml").write_text(
        f'{own_settings}\nmodel_provider = "scripted"\n'
        "check_for_update_on_startup = false\n"
        "[analytics]\nenabled = false\n"
        "[features]\nplugins = false\n"
        "[model_providers.scripted]\n"
        f'name = "scripted"\nbase_url = "{model_url}/v1"\nenv_key = "SCRIPTED_KEY"\nwire_api = "responses"\n'
    )
    return {"PATH": search_path(), "HOME": str(home), "CODEX_HOME": str(folder), "SCRIPTED_KEY": MADE_UP_KEY}


def _installed(name):
    program = BIN / name
    assert program.exists(), f"{name} is not installed: run `npm install` in {_HERE}"
    return program

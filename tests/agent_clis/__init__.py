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


def gemini():
    return _installed("gemini")


def opencode():
    """The platform's own package, so that the install script, which runs the program, is not needed."""
    programs = sorted(BIN.parent.glob("opencode-*-*/bin/opencode"), key=lambda path: len(str(path)))
    assert programs, f"opencode is not installed: run `npm install` in {_HERE}"
    return programs[0]


def copilot():
    return _installed("copilot")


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


def gemini_environment(home, model_url):
    """The same for Gemini CLI. Writes its user settings under `home`."""
    folder = Path(home) / ".gemini"
    folder.mkdir(parents=True, exist_ok=True)
    own_settings = {
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
        "privacy": {"usageStatisticsEnabled": False},
        "telemetry": {"enabled": False},
        "model": {"disableLoopDetection": True},
    }
    (folder / "settings.json").write_text(json.dumps(own_settings))
    return {
        "PATH": search_path(),
        "HOME": str(home),
        "GEMINI_API_KEY": MADE_UP_KEY,
        "GOOGLE_GEMINI_BASE_URL": model_url,
        "GEMINI_CLI_TRUST_WORKSPACE": "true",
        "GEMINI_CLI_NO_RELAUNCH": "true",
    }


def opencode_environment(home, model_url):
    """The same for OpenCode."""
    provider = {
        "npm": "@ai-sdk/openai-compatible",
        "options": {"baseURL": f"{model_url}/v1", "apiKey": MADE_UP_KEY},
        "models": {"model": {}},
    }
    own_settings = {"provider": {"scripted": provider}, "model": "scripted/model", "share": "disabled"}
    switched_off = ("AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD")
    return {
        "PATH": search_path(),
        "HOME": str(home),
        "OPENCODE_CONFIG_CONTENT": json.dumps(own_settings | {"snapshot": False}),
        # It installs a package of its own beside each configuration.
        "npm_config_registry": model_url,
        "npm_config_offline": "true",
        **{f"OPENCODE_DISABLE_{feature}": "1" for feature in switched_off},
    }


def copilot_environment(home, model_url):
    """The same for Copilot CLI, whose offline mode also turns telemetry off."""
    return {
        "PATH": search_path(),
        "HOME": str(home),
        # It unpacks 200 MB of itself there on its first start.
        "XDG_CACHE_HOME": str(BIN.parent / ".cache"),
        "COPILOT_OFFLINE": "true",
        "COPILOT_AUTO_UPDATE": "false",
        "COPILOT_PROVIDER_BASE_URL": f"{model_url}/v1",
        "COPILOT_PROVIDER_API_KEY": MADE_UP_KEY,
        "COPILOT_MODEL": "scripted",
    }


def _installed(name):
    program = BIN / name
    assert program.exists(), f"{name} is not installed: run `npm install` in {_HERE}"
    return program

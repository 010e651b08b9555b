"""The user's settings, from .ctxaudit.toml or [tool.ctxaudit] in pyproject.toml."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from ctxaudit.base.errors import CtxauditError
from ctxaudit.findings import SEVERITIES
from ctxaudit.repo import Repo, patterns

FAIL_LEVELS = (*SEVERITIES, "never")
CONFIG_FILE = ".ctxaudit.toml"


class ConfigError(CtxauditError):
    """A setting is unknown, or has the wrong type."""


@dataclass(frozen=True, slots=True)
class Budgets:
    always_loaded_tokens: int = 5000
    startup_file_lines: int = 200
    skill_tokens: int = 5000
    skill_lines: int = 500


@dataclass(frozen=True, slots=True)
class Config:
    agents: tuple[str, ...] = ()
    """Empty means those that the repository shows signs of using."""
    select: tuple[str, ...] = ()
    """Empty means every check."""
    ignore: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    include: tuple[str, ...] = ()
    """Paths to audit although they look vendored or like fixtures."""
    keep: tuple[str, ...] = ()
    """Sections that pruning leaves in place: a heading, or `path#heading`."""
    per_file_ignores: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    fail_on: str = "error"
    budgets: Budgets = Budgets()

    def excludes(self, path: str) -> bool:
        return _covers(self.exclude, path)

    def includes(self, path: str) -> bool:
        return _covers(self.include, path)

    def ignores(self, rule: str, path: str) -> bool:
        return any(rule in rules and _covers((glob,), path) for glob, rules in self.per_file_ignores.items())


def load_config(repo: Repo) -> Config:
    for path, keys in ((CONFIG_FILE, ()), ("pyproject.toml", ("tool", "ctxaudit"))):
        text = repo.read_text(path) if path == CONFIG_FILE and repo.exists(path) else repo.text(path)
        # Someone's broken pyproject.toml is not our business unless it holds our settings.
        if text is None or (keys and "tool.ctxaudit" not in text):
            continue
        import tomli

        try:
            settings = tomli.loads(text)
            for key in keys:
                settings = _table(key, settings.get(key, {}))
            return _config_from(settings)
        except (tomli.TOMLDecodeError, ConfigError, RecursionError) as error:
            raise ConfigError(f"{path}: {error}") from error
    return Config()


def require_known(what: str, name: str, known: Collection[str]) -> str:
    """The name, or an error that suggests the nearest known one."""
    if name in known:
        return name
    from difflib import get_close_matches

    nearest = get_close_matches(name, known, n=1, cutoff=0.5)
    advice = f"Did you mean '{nearest[0]}'?" if nearest else f"Choose from: {', '.join(known)}."
    raise ConfigError(f"unknown {what} '{name}'. {advice}")


def _config_from(settings: dict[str, Any]) -> Config:
    values: dict[str, Any] = {}
    for key, value in settings.items():
        name = _field_name(Config, key)
        if name == "budgets":
            budgets = _table(key, value).items()
            values[name] = Budgets(**{_field_name(Budgets, k): _positive(k, v) for k, v in budgets})
        elif name == "per_file_ignores":
            values[name] = {glob: _strings(glob, rules) for glob, rules in _table(key, value).items()}
        elif name == "fail_on":
            values[name] = require_known("fail-on level", str(value), FAIL_LEVELS)
        else:
            values[name] = _strings(key, value)
    return Config(**values)


def _field_name(owner: type[Config | Budgets], key: str) -> str:
    return require_known("key", key, [item.name.replace("_", "-") for item in fields(owner)]).replace(
        "-", "_"
    )


def _table(key: str, value: object) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ConfigError(f"'{key}' must be a table")
    return value


def _strings(key: str, value: object) -> tuple[str, ...]:
    if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
        raise ConfigError(f"'{key}' must be a list of strings")
    return tuple(value)


def _positive(key: str, value: object) -> int:
    if type(value) is not int or value <= 0:
        raise ConfigError(f"'{key}' must be a whole number above 0")
    return value


def _covers(globs: tuple[str, ...], path: str) -> bool:
    return bool(globs and patterns.gitignore(*globs)(path))

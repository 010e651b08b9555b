"""Vite+, which keeps the options of Oxlint and Oxfmt under `lint` and `fmt` in Vite's configuration."""

from typing import Any

from ctxaudit.repo import Repo
from ctxaudit.repo.data import dig
from ctxaudit.repo.paths import basename
from ctxaudit.toolchain.linters.files import first_in, upwards
from ctxaudit.toolchain.linters.javascript import load_config, unwrapped

CONFIGS = ("vite.config.ts", "vite.config.mts", "vite.config.js", "vite.config.mjs")


def config_with(repo: Repo, path: str, key: str) -> str | None:
    """The nearest configuration of Vite+ above a file that has this key."""
    configs = filter(None, (first_in(repo, folder, CONFIGS) for folder in upwards(path)))
    ours = (config for config in configs if "vite-plus" in (repo.text(config) or ""))
    return next((config for config in ours if isinstance(load_part(repo, config, key), dict)), None)


def load_part(repo: Repo, config: str, key: str) -> Any:
    """A tool's own file whole, or its part of Vite's."""
    values = unwrapped(load_config(repo, config))
    return dig(values, key) if basename(config) in CONFIGS else values

"""The shared configurations that ESLint users extend. tests/linters/presets/refresh.py writes the table."""

import json
import re
from functools import cache
from pathlib import Path
from typing import Any

from ctxaudit.toolchain.linters.javascript import Opaque

_SAME = {
    "@eslint/js": "eslint",
    "js": "eslint",
    "@typescript-eslint": "typescript-eslint",
    "@next/next": "next",
    "@next": "next",
    "@stylistic": "stylistic",
    "@antfu": "antfu",
    "@nx": "nx",
    "@vue/typescript/vue-ts-configs": "typescript-eslint",
    "@electron-toolkit/prettier": "prettier",
    "@electron-toolkit/ts": "electron-toolkit",
    "@vue/prettier": "prettier",
    "prettier/skip-formatting": "prettier",
    "typescript-eslint/recommended-requiring-type-checking": "typescript-eslint/recommended-type-checked",
    "@sveltejs": "sveltejs",
    "@tanstack/tanstack-config": "tanstack/tanstack-config",
    "@nuxt": "nuxt",
    "./.nuxt/eslint.config.mjs": "nuxt",
}
_PACKAGING = re.compile(r"/?eslint-(?:config|plugin)(?:-|(?=/|$))|(?<!^)[/:]flat(?=[/-]|$)|-legacy$|\.js$")
_WITHOUT_RULES = ("/include-ignore-file", "/plugins", "/env", "flat-gitignore", "turbo")
_HOLDERS = ("default", "configs", "flat", "flatConfigs", "rules", "map")


def rules_of(reference: str | Opaque, is_typescript: bool) -> tuple[str, dict[str, Any] | None]:
    """A preset's name and rules. None for an unknown one that might set any rule."""
    name = _name_of(reference)
    if known := _table().get(name):
        return name, known["all"] | (known["typescript"] if is_typescript else {})
    return name, {} if _is_a_plugins(reference) or name.endswith(_WITHOUT_RULES) else None


@cache
def _table() -> dict[str, dict[str, dict[str, Any]]]:
    """For each preset, its rules for every script, and those that differ in TypeScript."""
    presets: dict[str, Any] = json.loads(Path(__file__).with_suffix(".json").read_bytes())
    return presets


def _name_of(reference: str | Opaque) -> str:
    """One name for both `plugin:react/recommended` and `react.configs.flat.recommended`."""
    if isinstance(reference, Opaque):
        members = (
            re.sub("(?=[A-Z])", "-", member).lower() for member in reference.members if member not in _HOLDERS
        )
        reference = "/".join((reference.module, *members))
    name = _PACKAGING.sub(lambda found: "/" * (found[0][0] == "/" and found[0][-1] == "-"), reference)
    name = name.removeprefix("plugin:").replace(":", "/")
    for written, same in _SAME.items():
        if f"{name}/".startswith(f"{written}/"):
            name = same + name[len(written) :]
    return name


def _is_a_plugins(reference: str | Opaque) -> bool:
    """Whether it is a plugin's own preset, which leaves other plugins' rules alone."""
    if isinstance(reference, Opaque):
        return "eslint-plugin" in reference.module or reference.module.startswith(
            ("@eslint/", "typescript-eslint")
        )
    return reference.startswith("plugin:")

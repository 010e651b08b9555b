"""ESLint, in its flat and legacy formats."""

from collections.abc import Iterator, Mapping, Sequence

from ctxaudit.repo import Repo
from ctxaudit.repo.data import dig, table
from ctxaudit.toolchain.linters import files, prettier
from ctxaudit.toolchain.linters.eslint_layers import contents, flattened
from ctxaudit.toolchain.linters.eslint_rules import as_list, in_doubt, is_on, settings_of
from ctxaudit.toolchain.linters.model import Option, Options, Setting
from ctxaudit.toolchain.linters.topics import SUFFIXES, Topic

_FLAT = tuple(f"eslint.config.{ending}" for ending in ("js", "mjs", "cjs", "ts", "mts", "cts"))
_LEGACY = (*(f".eslintrc.{ending}" for ending in ("js", "cjs", "yaml", "yml", "json")), ".eslintrc")


def settings(repo: Repo, path: str) -> Iterator[Setting]:
    flat = files.nearest(repo, path, *_FLAT)
    if not flat and files.is_listed(repo, path, ".eslintignore"):
        return
    configs = [flat] if flat else _cascade(repo, path)
    rules = effective_rules(repo, path, configs, {}, by_name=not flat)
    yield from settings_of("ESLint", rules)
    yield from _inline_prettier(rules)
    for config in configs if rules else ():
        for name, origin in flattened(repo, config, _is_typescript(path)).presets.items():
            if name.startswith("airbnb"):
                yield Setting(Topic.STYLE_GUIDE, "airbnb", "ESLint", origin, "partly")


def effective_rules(
    repo: Repo, path: str, configs: Sequence[str], defaults: Mapping[str, Option], *, by_name: bool
) -> dict[str, Option]:
    """Each rule's last value for a file, as far as that can be known. Empty when the file is ignored."""
    rules = dict(defaults)
    for config in configs:
        whole = flattened(repo, config, _is_typescript(path))
        if files.matches(whole.ignored, path, config, by_name=by_name):
            return {}
        filters, passes = None, []
        for layer in whole.layers:
            if layer.filters is not filters:  # The rules of one entry share theirs.
                filters, passes = (
                    layer.filters,
                    [each.passes(path, config, by_name) for each in layer.filters],
                )
            if False in passes:
                continue
            if layer.rules is None:
                rules = in_doubt(rules)
            for name, option in (layer.rules or {}).items():
                earlier = as_list(rules.pop(name).value) if name in rules else []
                if None not in passes:
                    # A level alone keeps the options from before.
                    level, *own = as_list(option.value)
                    rules[name] = Option([level, *(own or earlier[1:])], option.origin)
    return rules


def _cascade(repo: Repo, path: str) -> list[str]:
    found: list[str] = []
    for folder in files.upwards(path):
        config = files.first_in(repo, folder, (*_LEGACY, "package.json"))
        if config and (data := contents(repo, config)):
            found.insert(0, config)
            if dig(data, "root"):
                break
    return found


def _inline_prettier(rules: Mapping[str, Option]) -> Iterator[Setting]:
    """The options that the rule `prettier/prettier` gives Prettier."""
    if (rule := rules.get("prettier/prettier")) and is_on(rule.value):
        options = Options("Prettier", rule.origin)
        options.add(rule.origin.path, table(as_list(rule.value)[-1]), "prettier/prettier")
        yield from (setting for setting in prettier.layout(options, 80) if not setting.origin.is_default)


def _is_typescript(path: str) -> bool:
    return path.endswith(SUFFIXES["typescript"])

"""Deno's formatter, where exactly one deno.json above a file configures it."""

from collections.abc import Iterator

from ctxaudit.repo import Repo
from ctxaudit.repo.data import load_json, strings, table
from ctxaudit.toolchain.linters.files import first_in, matches, upwards
from ctxaudit.toolchain.linters.model import Options, Origin, Setting
from ctxaudit.toolchain.linters.topics import Topic as T

_CONFIGS = ("deno.json", "deno.jsonc")


def settings(repo: Repo, path: str) -> Iterator[Setting]:
    configs = [config for folder in upwards(path)[::-1] if (config := first_in(repo, folder, _CONFIGS))]
    layers = [(config, values) for config in configs if (values := table(load_json(repo, config), "fmt"))]
    if len(layers) != 1:
        return
    config, values = layers[0]
    lists = values | table(values, "files")  # Older releases nest the lists and the options.
    excluded = [*strings(load_json(repo, config), "exclude"), *strings(lists, "exclude")]
    if matches(excluded, path, config) or not matches(strings(lists, "include") or ["**"], path, config):
        return
    options = Options("deno fmt", Origin(config, ("fmt",), ""))
    options.add(config, values | table(values, "options"), "fmt")
    yield from options.number(T.LINE_LENGTH, "lineWidth", 80, "formats")
    yield from options.indent("useTabs", True, "indentWidth", 2, "formats")
    yield from options.choice(T.QUOTES, "singleQuote", False, {True: "single", False: "double"}, "formats")
    yield from options.choice(T.SEMICOLONS, "semiColons", True, {True: True, False: False}, "formats")

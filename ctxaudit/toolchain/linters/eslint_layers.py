"""An ESLint configuration and all that it extends, flattened into layers of rules."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ctxaudit.base.memo import fact
from ctxaudit.repo import Repo
from ctxaudit.repo.data import dig, items, strings, table
from ctxaudit.repo.paths import basename, is_within, parent, relative_to
from ctxaudit.toolchain.linters import eslint_presets, files, packages, vite_plus
from ctxaudit.toolchain.linters.eslint_rules import as_list, canonical
from ctxaudit.toolchain.linters.javascript import SPREAD, Opaque, load_config
from ctxaudit.toolchain.linters.model import Option, Origin

_COMBINERS = ("config", "defineConfig", "defineConfigWithVueTs", "extends", "fixupConfigRules")
_LAYOUT_OPTIONS = frozenset(("stylistic", "semi", "noStyle"))
_MOST_ENTRIES = 2000


class Filter(NamedTuple):
    included: list[Any] | None
    excluded: list[str]

    def passes(self, path: str, config: str, by_name: bool) -> bool | None:
        """None when it rests on a pattern that cannot be read."""
        if files.matches(self.excluded, path, config, by_name=by_name):
            return False
        if self.included is None or files.matches(strings(self.included), path, config, by_name=by_name):
            return True
        folders = (_known_folder(entry) for entry in self.included if not isinstance(entry, str))
        return None if any(is_within(relative_to(path, parent(config)), each) for each in folders) else False


class Layer(NamedTuple):
    filters: tuple[Filter, ...]
    rules: dict[str, Option] | None
    """None for a configuration that cannot be read, which may have changed any rule before it."""


class _Place(NamedTuple):
    """The file that an entry is in, and the filters of the entries around it."""

    path: str
    filters: tuple[Filter, ...] = ()


class Flattened:
    def __init__(self, repo: Repo, config: str, is_typescript: bool) -> None:
        self.layers: list[Layer] = []
        self.ignored: list[str] = []
        self.presets: dict[str, Origin] = {}
        self._repo, self._is_typescript = repo, is_typescript
        pending = [(contents(repo, config), _Place(config))]
        for _ in range(_MOST_ENTRIES):
            if not pending:
                return
            entry, place = pending.pop()
            if isinstance(entry, Layer):
                self.layers.append(entry)
            else:
                parts, inner = self._parts(
                    entry, place._replace(path=getattr(entry, "path", "") or place.path)
                )
                pending += ((part, inner) for part in reversed(parts))
        self.layers.append(Layer((), None))

    def _parts(self, entry: Any, place: _Place) -> tuple[Sequence[Any], _Place]:
        if isinstance(entry, dict):
            inner = place._replace(filters=(*place.filters, _filter_of(entry)))
            return list(self._parts_of_object(table(entry), inner)), inner
        if isinstance(entry, str) and (local := self._local(entry, place.path)):
            return [load_config(self._repo, local)], place._replace(path=local)
        if isinstance(entry, Opaque) and entry.arguments is not None:
            return self._parts_of_call(entry, entry.arguments, place), place
        if isinstance(entry, str | Opaque):
            return [Layer(place.filters, self._preset(entry, place.path))], place
        return entry if isinstance(entry, list) else [Layer(place.filters, None)], place

    def _local(self, name: str, path: str) -> str | None:
        spellings = (name, f"eslint-config-{name}", f"{name}/eslint-config")
        return next(filter(None, (packages.resolve(self._repo, path, each) for each in spellings)), None)

    def _parts_of_object(self, entry: dict[str, Any], place: _Place) -> Iterator[Any]:
        self.ignored += strings(entry, "ignores" if entry.keys() <= {"ignores", "name"} else "ignorePatterns")
        yield from (value for key, value in entry.items() if key.startswith(SPREAD))
        yield entry.get("extends", [])
        rules = entry.get("rules", {})
        if not isinstance(rules, dict):
            yield rules
        for name, value in table(rules).items():
            option = Option(value, Origin(getattr(rules, "path", place.path), (name,), f"{name} is on"))
            yield value if name.startswith(SPREAD) else Layer(place.filters, {canonical(name): option})
        yield items(entry.get("overrides"))

    def _parts_of_call(self, call: Opaque, arguments: Sequence[Any], place: _Place) -> Sequence[Any]:
        name, first = "".join(call.members[-1:]), next(iter(arguments), None)
        if name in _COMBINERS:
            return arguments
        if name == "globalIgnores":
            self.ignored += strings(first)
            return ()
        rules = self._preset(call, place.path)
        if name == "map" or rules == {}:
            return [Layer(place.filters, rules)]
        # A factory: its options may change its layout rules, and the rest are configurations.
        if rules and not _LAYOUT_OPTIONS.isdisjoint(table(first)):
            rules = {rule: option for rule, option in rules.items() if not rule.startswith("@stylistic")}
        self.ignored += strings(first, "ignores")
        return [Layer(place.filters, rules), *arguments]

    def _preset(self, reference: str | Opaque, path: str) -> dict[str, Option] | None:
        name, rules = eslint_presets.rules_of(reference, self._is_typescript)
        if rules is None:
            return None
        keys = (reference,) if isinstance(reference, str) else (reference.module, *reference.members)
        origin = self.presets[name] = Origin(path, keys, f"extends {name}")
        return {
            rule: Option(value, origin._replace(note=f"{name} turns on {rule}"))
            for rule, value in rules.items()
        }


@fact
def flattened(repo: Repo, config: str, is_typescript: bool) -> Flattened:
    return Flattened(repo, config, is_typescript)


def contents(repo: Repo, config: str) -> Any:
    if basename(config) in vite_plus.CONFIGS:
        return vite_plus.load_part(repo, config, "lint")
    data = load_config(repo, config)
    return dig(data, "eslintConfig") if config.endswith("package.json") else data


def _filter_of(entry: dict[str, Any]) -> Filter:
    excluded = [glob for key in ("ignores", "excludedFiles", "excludeFiles") for glob in strings(entry, key)]
    return Filter(as_list(entry["files"]) if "files" in entry else None, excluded)


def _known_folder(pattern: Any) -> str:
    """The folder that an unreadable pattern stays within, from the start of a template string."""
    start = "".join(pattern.members[:1]) if isinstance(pattern, Opaque) and not pattern.module else ""
    return parent(start.partition("*")[0].partition("{")[0])

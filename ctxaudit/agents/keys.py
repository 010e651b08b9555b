"""Keys that an agent passes over: misspelt, misplaced, renamed, or not honoured in a project's file.

Agents add keys with every release, so a key is never reported merely for being unknown.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ctxaudit.agents.enforcement import Fault
from ctxaudit.agents.json_file import KeyPath, dotted, members, overwritten_keys
from ctxaudit.agents.settings_file import line_in
from ctxaudit.findings import Evidence, Severity
from ctxaudit.repo import Repo
from ctxaudit.repo.data import dig

_SHORTEST_WITH_A_TYPO, _LONGEST_KEY = 6, 80


class Idle(NamedTuple):
    why: str
    """Completes "X does not read `key`"."""
    fix: str
    severity: Severity = "error"


@dataclass(frozen=True, kw_only=True)
class Keys:
    """One kind of file. A section is the dotted path of an object, with `*` for any name or list item."""

    title: str
    sections: Mapping[str, str]
    """The keys in each that decide what loads or what is stopped, apart by spaces."""
    renamed: Mapping[str, str] = field(default_factory=dict)
    """From the path at which people write a setting to the path that works."""
    idle: Mapping[str, Idle] = field(default_factory=dict)
    effects: Mapping[str, str] = field(default_factory=dict)
    """What follows from the loss of a key, by its right name. Completes ", so"."""
    harmless: str = ""
    """Names whose loss costs only a prompt."""
    severity: Severity = "error"

    def faults(self, repo: Repo, path: str, data: Any) -> Iterator[Fault]:
        if path.endswith((".json", ".jsonc")) and data:
            yield from self._repeated(path, repo.text(path) or "")
        for section in self.sections:
            for keys, holder in _objects_at(data, section.split(".") if section else [], ()):
                for key, value in holder.items():
                    is_set = isinstance(key, str) and value not in (None, "", [], {})
                    if is_set and (fault := self._fault(repo, path, data, section, (*keys, key), holder)):
                        yield fault

    def _repeated(self, path: str, text: str) -> Iterator[Fault]:
        for key in overwritten_keys(text):
            line = text.partition(f'"{key}"')[0].count("\n") + 1
            message = f"`{key}` is given twice in one object, and {self.title} keeps only the last"
            yield Fault(Evidence(path, line, f"first {key}"), message, "Merge the two.", (), self.severity)

    def _fault(
        self, repo: Repo, path: str, data: Any, section: str, keys: KeyPath, holder: dict[str, Any]
    ) -> Fault | None:
        key = str(keys[-1])
        if key in self.sections[section].split() or not key[:1].isalpha() or len(key) > _LONGEST_KEY:
            return None
        idle, meant = self.idle.get(_path(section, key)), self._meant(section, key)
        if not idle and not meant:
            return None
        place = Evidence(path, line_in(repo, path, keys), dotted(keys))
        message = f"{self.title} does not read `{dotted(keys)}`"
        if idle:
            return Fault(place, f"{message} {idle.why}", idle.fix, severity=idle.severity)
        home, _, name = str(meant).rpartition(".")
        present = holder.get(name) if home == section else dig(data, *str(meant).split("."))
        if _covers(present, holder[key]):
            return None
        message += f", so {self.effects.get(name, 'it has no effect')}"
        severity: Severity = "note" if name in self.harmless.split() else self.severity
        if home == section and name not in holder:
            return Fault(place, message, f"Rename it to `{name}`.", (), severity, (key, name))
        return Fault(place, message, f"Move its value to `{meant}`.", (), severity)

    def _meant(self, section: str, key: str) -> str | None:
        written = _letters(_path(section, key))
        for wrong, right in self.renamed.items():
            if _letters(wrong) == written:
                return right
        if near := nearest(key, self.sections[section].split()):
            return _path(section, near)
        # A plain word such as `enabled` could mean anything in another section.
        is_telling = re.search(r"[a-z][A-Z_.]", key)
        elsewhere = [
            _path(other, name)
            for other, names in self.sections.items()
            for name in names.split()
            if is_telling and "*" not in other and _letters(key) in (_letters(name), _letters(other + name))
        ]
        return elsewhere[0] if len(elsewhere) == 1 else None


def nearest(word: str, names: list[str]) -> str | None:
    """The one name that differs only in case and separators, by a plural, or by one slip of the finger."""
    letters = _letters(word)
    same = [name for name in names if _letters(name).rstrip("s") == letters.rstrip("s")]
    close = [it for it in names if len(it) >= _SHORTEST_WITH_A_TYPO and _is_one_slip(letters, _letters(it))]
    return found[0] if len(found := same or close) == 1 else None


def _is_one_slip(one: str, other: str) -> bool:
    """One letter added, dropped or changed, or two swapped."""
    at = next((at for at, pair in enumerate(zip(one, other, strict=False)) if pair[0] != pair[1]), None)
    if at is None:
        return abs(len(one) - len(other)) == 1
    one, other = one[at:], other[at:]
    return one[1:] in (other, other[1:]) or one == other[1:] or one == other[1::-1] + other[2:]


def _covers(present: object, value: object) -> bool:
    """Whether the working key is set as well, as people do to serve two versions or two agents."""
    if isinstance(present, list) and isinstance(value, list):
        return all(item in present for item in value)
    return (present not in (None, "", [], {}) and not isinstance(value, dict)) or present == value


def _objects_at(value: Any, section: list[str], keys: KeyPath) -> Iterator[tuple[KeyPath, dict[str, Any]]]:
    if not section:
        if isinstance(value, dict):
            yield keys, value
        return
    for key, inner in members(value):
        if section[0] in ("*", key):
            yield from _objects_at(inner, section[1:], (*keys, key))


def _path(section: str, key: str) -> str:
    return f"{section}.{key}" if section else key


def _letters(name: str) -> str:
    return re.sub(r"[-_. ]", "", name).lower()

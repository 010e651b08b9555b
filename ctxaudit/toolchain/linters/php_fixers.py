"""PHP-CS-Fixer, and Laravel Pint and Easy Coding Standard, which are built on it."""

import re
from collections.abc import Iterator, Mapping

from ctxaudit.repo import Repo
from ctxaudit.repo.data import dig, load_json, strings, table
from ctxaudit.toolchain.linters import habits
from ctxaudit.toolchain.linters.files import inherited_by_path, matches, nearest
from ctxaudit.toolchain.linters.model import Meaning, Origin, Setting, Strength, enforced, idiom
from ctxaudit.toolchain.linters.topics import Topic as T

_FULL = ("laravel", "symfony", "phpcsfixer")
_PSR_12 = ("psr12", "per", "per-cs", *_FULL)
# Each fixer, the presets that have it, and what it enforces.
_FIXERS: dict[str, tuple[tuple[str, ...], Meaning]] = {
    "array_syntax": (_FULL, idiom("short-arrays")),
    "control_structure_braces": (("psr2", *_PSR_12), T.BRACES),
    "declare_strict_types": ((), T.DECLARED_STRICTNESS),
    "indentation_type": (("psr2", *_PSR_12), (T.INDENT, 4)),
    "modifier_keywords": (("psr2", *_PSR_12), T.EXPLICIT_API),
    "no_unused_imports": (_FULL, T.UNUSED_IMPORTS),
    "ordered_imports": (_FULL, T.IMPORT_ORDER),
    "single_quote": (_FULL, (T.QUOTES, "single")),
    "strict_comparison": (("phpcsfixer:risky",), T.STRICT_EQUALITY),
}
_RENAMED = {"visibility_required": "modifier_keywords"}
_RULE = re.compile(r"""['"]@?([\w:.-]{1,80})['"] *=> *(true|false|\[)""")
_COMMENT = re.compile(r"^[ \t]*+(?://|#|/?\*).*", re.MULTILINE)
_ECS_PSR_12 = re.compile(r"psr12: *true|SetList::PSR_12")
_EDITION = re.compile(r"(?<=^per-cs)\d[.x]\d$")
# The option that makes a fixer do nothing, or the opposite.
_UNDOING = {
    "array_syntax": re.compile(r"syntax\W{1,9}long"),
    "declare_strict_types": re.compile(r"strategy\W{1,9}remove"),
    "ordered_imports": re.compile(r"sort_algorithm\W{1,9}none"),
}


def settings(repo: Repo, path: str) -> Iterator[Setting]:
    if config := nearest(repo, path, ".php-cs-fixer.php", ".php-cs-fixer.dist.php"):
        text = _COMMENT.sub("", repo.text(config) or "")
        rules = {name: value != "false" for name, value in _RULE.findall(text)} | _undone(text)
        yield from _fixed(
            "PHP-CS-Fixer", config, rules | ({"indentation_type": False} if "setIndent" in text else {})
        )
    elif config := nearest(repo, path, "ecs.php"):
        yield from (each._replace(strength="partly") for each in _ecs(repo, config))
    elif config := nearest(repo, path, "pint.json"):
        yield from _pint(repo, path, config)
    elif (config := nearest(repo, path, "composer.json")) and dig(
        load_json(repo, config), "require-dev", "laravel/pint"
    ):
        yield from _fixed("Pint", config, {"laravel": True})


def _ecs(repo: Repo, config: str) -> Iterator[Setting]:
    """Its PSR-12 set also sorts imports. A fixer that the file names may be skipped or set anew."""
    text = _COMMENT.sub("", repo.text(config) or "")
    if _ECS_PSR_12.search(text):
        named = (it for it in (*_FIXERS, *_RENAMED) if f"{it.title().replace('_', '')}Fixer" in text)
        respaced = ("indentation_type",) if re.search(r"withSpacing|->indentation\(", text) else ()
        rules = {"psr12": True, "ordered_imports": True} | dict.fromkeys((*named, *respaced), False)
        yield from _fixed("ECS", config, rules)


def _pint(repo: Repo, path: str, config: str) -> Iterator[Setting]:
    chain = inherited_by_path(config, lambda file: strings(load_json(repo, file), "extend"))
    preset, rules = "laravel", dict[str, bool]()
    for file in chain:
        data = load_json(repo, file)
        if not isinstance(data, dict) or matches(strings(data, "exclude"), path, config, by_name=True):
            return
        preset = "".join(strings(data, "preset")) or preset
        rules |= {name: on is not False for name, on in table(data, "rules").items()}
        rules |= _undone(repo.text(file) or "")
    # Pint adds this fixer to the presets that it takes over.
    added = {"no_unused_imports": True} if preset in ("psr12", "per") else {}
    yield from _fixed("Pint", config, {preset: True} | added | rules)


def _undone(text: str) -> dict[str, bool]:
    return {fixer: False for fixer, option in _UNDOING.items() if fixer in text and option.search(text)}


def _fixed(tool: str, config: str, rules: Mapping[str, bool]) -> Iterator[Setting]:
    """`rules` holds presets and fixers alike."""
    written = {_EDITION.sub("", name.lower()): name for name, is_on in rules.items() if is_on}
    former = {new: old for old, new in _RENAMED.items() if old in rules}
    for current, (holders, meaning) in _FIXERS.items():
        fixer = former.get(current, current)
        preset = next((written[name] for name in written if name in holders), None)
        strength: Strength = "partly" if current == "array_syntax" else "checks"
        if rules.get(fixer):
            yield from enforced((meaning,), tool, Origin(config, (fixer,), f"{fixer} is on"), strength)
        elif preset and fixer not in rules:
            origin = Origin(config, (preset,), f"the {preset} preset has {fixer}")
            yield from enforced((meaning,), tool, origin, strength)
    own = (name for name, is_on in rules.items() if is_on and name.islower())
    yield from habits.named(
        tool, {name: Origin(config, (name,), f"{name} is on") for name in own if "_" in name}
    )
    if preset := written.get("symfony"):
        yield Setting(
            T.STYLE_GUIDE, "symfony", tool, Origin(config, (preset,), f"the preset is {preset}"), "partly"
        )
    for preset in [written[name] for name in written if name in _PSR_12][:1]:
        yield Setting(
            T.STYLE_GUIDE, "psr12", tool, Origin(config, (preset,), f"the preset is {preset}"), "partly"
        )

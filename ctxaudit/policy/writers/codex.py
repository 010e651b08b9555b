"""Guards for Codex: prefix rules for commands, and a hook or the project's own profile for files.

Rules and hooks add to the user's. A profile that a project selects takes the place of the user's sandbox,
their denied paths included, so none is ever selected here.
"""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from ctxaudit.agents.codex import settings
from ctxaudit.agents.codex.hooks import GUARD_EVENT
from ctxaudit.agents.codex.settings import CONFIG, HOOKS
from ctxaudit.base.errors import Unreadable
from ctxaudit.policy.model import FREE_ARGUMENTS, Spelling
from ctxaudit.policy.writers.codex_hook import PLAIN_GLOB, file_hook
from ctxaudit.policy.writers.entries import Entry, extended_json, saved_text
from ctxaudit.repo import Repo
from ctxaudit.repo.data import dig, load_toml
from ctxaudit.repo.edits import Changes
from ctxaudit.repo.paths import join

RULES = f"{settings.RULES}/guards.rules"
_DEEDS = {"read": "reading", "edit": "changing", "write": "changing"}
_WORKSPACE = ":workspace_roots"


def candidates(spelling: Spelling) -> Iterator[Sequence[Entry]]:
    kind, pattern = spelling.action.kind, spelling.pattern
    if kind == "run":
        # A prefix has no wildcards, so only the usual name of the remote can be filled in.
        prefix, *rest = FREE_ARGUMENTS.split(
            pattern.replace("<origin>", "origin").replace("<origin HEAD>", "origin HEAD")
        )
        if not "".join(rest[1::2]).strip() and (not rest or prefix.endswith(" ")):
            yield [Entry("rule", prefix.strip())]
    elif kind in _DEEDS and PLAIN_GLOB.fullmatch(pattern) and not pattern.startswith("/"):
        # The rule holds even for a user who has not trusted the hook.
        rules = [Entry("rule", f"cat {pattern}")] if kind == "read" and "*" not in pattern else []
        yield [Entry("path", pattern, _DEEDS[kind]), *rules]


def changes(repo: Repo, folder: str, entries: Sequence[Entry]) -> Changes:
    rules, config, hooks = (join(folder, path) for path in (RULES, CONFIG, HOOKS))
    files, written = _files(entries), {}
    if "reading" in files and (profile := _own_profile(repo, config)):
        written[config] = _with_denials(repo, config, profile, files.pop("reading"))
    if files:
        handlers = [file_hook(deed, globs) for deed, globs in files.items()]
        written[hooks] = extended_json(repo, hooks, {("hooks", GUARD_EVENT): handlers})
    written[rules] = _with_rules(saved_text(repo, rules), _rules(entries))
    return {path: text.encode() for path, text in written.items() if text != saved_text(repo, path)}


def remarks(repo: Repo, folder: str, entries: Sequence[Entry]) -> Iterator[str]:
    files, config = _files(entries), join(folder, CONFIG)
    if _own_profile(repo, config):
        files.pop("reading", None)
    if files:
        yield f"Codex silently skips a hook in {join(folder, HOOKS)} until each user has trusted it."
    if "reading" in files:
        yield _profile_offer(config, files["reading"])


def to_paste(folder: str, entries: Sequence[Entry]) -> list[str]:
    lines = [f"{join(folder, RULES)}:", *rules] if (rules := _rules(entries)) else []
    if files := _files(entries):
        lines.append(f"{join(folder, HOOKS)}, as `ctxaudit guards --suggest` prints it:")
        lines += [f"a hook that refuses {deed} {', '.join(globs)}" for deed, globs in files.items()]
    return lines


def _rules(entries: Sequence[Entry]) -> list[str]:
    rules = [entry for entry in entries if entry.kind == "rule"]
    decisions = {rule.text: "prompt" for rule in rules} | {
        it.text: "forbidden" for it in rules if not it.asks
    }
    return [
        f'prefix_rule(pattern={json.dumps(text.split())}, decision="{to}")' for text, to in decisions.items()
    ]


def _files(entries: Sequence[Entry]) -> dict[str, list[str]]:
    """Globs by deed. Neither a hook nor a profile can ask, so a file allowed with approval is left out."""
    files: dict[str, list[str]] = {}
    for entry in dict.fromkeys(entries):
        if entry.kind == "path" and not entry.asks:
            files.setdefault(entry.detail, []).append(entry.text)
    return files


def _with_rules(text: str, rules: Sequence[str]) -> str:
    newline = "\r\n" if "\r\n" in text else "\n"
    added = "".join(rule + newline for rule in rules if rule not in text.splitlines())
    return text + (newline if added and text and not text.endswith("\n") else "") + added


def _own_profile(repo: Repo, path: str) -> str | None:
    """The profile that the file both defines and selects."""
    config = load_toml(repo, path)
    name = dig(config, "default_permissions")
    return name if isinstance(name, str) and isinstance(dig(config, "permissions", name), dict) else None


def _with_denials(repo: Repo, path: str, profile: str, globs: Sequence[str]) -> str:
    """Only `deny` is added, since even `read` grants something."""
    import tomlkit

    try:
        document: Any = tomlkit.parse(saved_text(repo, path))
        filesystem = document["permissions"][profile].setdefault("filesystem", {})
        for glob in globs:
            filesystem.setdefault(_WORKSPACE, {}).setdefault(_in_any_folder(glob), "deny")
    except (ValueError, AttributeError) as error:
        raise Unreadable(
            path, "has a permission profile that cannot be extended", "Mend it first."
        ) from error
    return tomlkit.dumps(document)


def _profile_offer(path: str, globs: Sequence[str]) -> str:
    lines = [
        "The hook knows the usual readers; a permission profile hides a file from every program. A profile "
        "also replaces all other sandbox settings, each user's stricter ones too, so none is written. "
        f"To choose one, put this at the top of {path}:",
        'default_permissions = "guarded"',
        'permissions.guarded.extends = ":workspace"',
        *(f'permissions.guarded.filesystem."{_WORKSPACE}"."{_in_any_folder(it)}" = "deny"' for it in globs),
    ]
    return "\n".join(lines)


def _in_any_folder(glob: str) -> str:
    return glob if "/" in glob else f"**/{glob}"

"""Guards for Codex: prefix rules, the guard script, and denials in a profile that the project already has.

Rules and hooks add to the user's. A profile that a project selects takes the place of the user's sandbox,
their denied paths included, so none is ever selected here.
"""

import json
import shlex
from collections.abc import Iterator, Sequence
from typing import Any

from ctxaudit.agents.codex import settings
from ctxaudit.agents.codex.hooks import GUARD_EVENT
from ctxaudit.agents.codex.settings import CONFIG, HOOKS
from ctxaudit.agents.writing import Restriction, Texts, Writer
from ctxaudit.agents.writing.files import hook_group, require_accepted, saved_text, with_items, with_lines
from ctxaudit.base.errors import Unreadable
from ctxaudit.repo import Repo
from ctxaudit.repo.data import dig, load_toml
from ctxaudit.repo.paths import join

_RULES = f"{settings.RULES}/guards.rules"
_WORKSPACE = ":workspace_roots"


class CodexWriter(Writer):
    hook_can_ask = False
    outdated_hooks_file = HOOKS

    def with_guard(self, repo: Repo, folder: str, script: str) -> Texts:
        # Codex gives a hook no variable for the project's folder, and may be started below it.
        root = '"$(git rev-parse --show-toplevel || pwd)"'
        group, path = hook_group(f"python3 {root}/{shlex.quote(join(folder, script))}"), join(folder, HOOKS)
        if saved_text(repo, path):
            require_accepted(settings.hooks_file(repo, path))
        return {path: with_items(repo, path, {("hooks", GUARD_EVENT): [group]})}

    def with_rules(self, repo: Repo, folder: str, restrictions: Sequence[Restriction]) -> Texts:
        rules, config = join(folder, _RULES), join(folder, CONFIG)
        texts = {rules: with_lines(repo, rules, _prefix_rules(restrictions))}
        if (hidden := _hidden(restrictions)) and (profile := _own_profile(repo, config)):
            texts[config] = _with_denials(repo, config, profile, hidden)
        return texts

    def to_paste(self, folder: str, restrictions: Sequence[Restriction]) -> list[str]:
        return [f"{join(folder, _RULES)}:", *rules] if (rules := _prefix_rules(restrictions)) else []

    def remarks(self, repo: Repo, folder: str, restrictions: Sequence[Restriction]) -> Iterator[str]:
        config = join(folder, CONFIG)
        if (hidden := _hidden(restrictions)) and not _own_profile(repo, config):
            lines = [
                "In Codex, only a permission profile hides a file with no hook to trust. A profile also "
                "replaces all other sandbox settings, each user's stricter ones too, so none is written. "
                f"To choose one, put this at the top of {config}:",
                'default_permissions = "guarded"',
                'permissions.guarded.extends = ":workspace"',
                *(
                    f'permissions.guarded.filesystem."{_WORKSPACE}".{json.dumps(it)} = "deny"'
                    for it in hidden
                ),
            ]
            yield "\n".join(lines)


def _prefix_rules(restrictions: Sequence[Restriction]) -> list[str]:
    decisions: dict[tuple[str, ...], str] = {}
    for it in restrictions:
        is_one_file = it.kind == "read" and "*" not in it.target
        words = tuple(it.target.split()) if it.kind == "run" else ("cat", it.target) if is_one_file else ()
        if words and decisions.get(words) != "forbidden":
            decisions[words] = "prompt" if it.asks else "forbidden"
    return [f'prefix_rule(pattern={json.dumps(words)}, decision="{to}")' for words, to in decisions.items()]


def _hidden(restrictions: Sequence[Restriction]) -> list[str]:
    """Globs for a profile, which cannot ask."""
    globs = (
        it.target for it in restrictions if it.kind == "read" and not it.asks and it.target[0] not in "/~"
    )
    return [glob if "/" in glob else f"**/{glob}" for glob in dict.fromkeys(globs)]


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
            filesystem.setdefault(_WORKSPACE, {}).setdefault(glob, "deny")
    except (ValueError, AttributeError) as error:
        raise Unreadable(
            path, "has a permission profile that cannot be extended", "Mend it first."
        ) from error
    return tomlkit.dumps(document)


WRITER = CodexWriter()

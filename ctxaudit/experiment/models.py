"""What is known about a model's id: whether it stays the same model."""

import re
from typing import Literal

import genai_prices

from ctxaudit.base.errors import CtxauditError

Provider = Literal["anthropic", "openai"]

_NICKNAMES = frozenset({"default", "best", "auto", "opus", "opusplan", "sonnet", "haiku", "fable", "mythos"})
_DATE = re.compile(r"[-@]20\d\d-?\d\d-?\d\d")
# From 4.6 on, Claude's ids name one model and have no date. Before that, an id without one is an alias.
_UNDATED_CLAUDE = re.compile(r"claude-(?:3.*|[a-z]+-4(?:-[0-5])?)")


def require_pinned(model: str) -> None:
    name = model.partition("[")[0].lower()
    if not name:
        raise CtxauditError("name the model by its full id, with --model or `model:` in the experiment file")
    if _DATE.search(name):
        return
    snapshot = _listed_snapshot(name)
    if snapshot or name in _NICKNAMES or "latest" in name or _UNDATED_CLAUDE.fullmatch(name):
        raise CtxauditError(alias_message(model, snapshot))


def is_snapshot_of(served: str, asked: str) -> bool:
    return served.startswith(asked) and bool(_DATE.fullmatch(served, len(asked)))


def alias_message(model: str, snapshot: str | None) -> str:
    advice = f"Name {snapshot} instead." if snapshot else "Name the full id, with its date if it has one."
    return f"'{model}' is an alias, which can come to mean another model between two trials. {advice}"


def _listed_snapshot(name: str) -> str | None:
    try:
        match = genai_prices.calc_price(genai_prices.Usage(), name).model.match
    except LookupError:
        return None
    ids = (getattr(clause, "equals", "") for clause in getattr(match, "or_", ()))
    return next((known for known in ids if is_snapshot_of(known, name)), None)

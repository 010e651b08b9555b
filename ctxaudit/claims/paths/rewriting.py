"""A renamed path, written the way that the text wrote the old one."""

from ctxaudit.prose.paths import PathMention
from ctxaudit.repo.paths import basename, is_within, join, parent, relative_to, route_to


def rewritten(mention: PathMention, home: str, old: str, new: str) -> str | None:
    """What to write for the mention of `old` in a file in `home`. None where that takes a person's choice."""
    if mention.glob or (mention.form == "link" and " " in mention.path + new):
        return None
    if mention.form == "tree":
        is_in_place = parent(old) == parent(new) and basename(old) in mention.written
        return basename(new).join(mention.written.rsplit(basename(old), 1)) if is_in_place else None
    path = _seen_like(mention, home, old, new)
    return (
        mention.written.replace(mention.path, path, 1) if path and mention.path in mention.written else None
    )


def _seen_like(mention: PathMention, home: str, old: str, new: str) -> str | None:
    is_relative = mention.start != "/" and (mention.form == "link" or mention.path.startswith(".."))
    if is_relative and join(home, mention.path) == old:
        return route_to(new, home)
    if not f"/{old}".endswith(f"/{mention.path}"):
        return None
    base = old.removesuffix(mention.path).rstrip("/")
    is_a_name = "/" not in mention.path and base != ""
    if is_within(new, base) and not (is_a_name and parent(new) != base):
        return relative_to(new, base)
    return new if mention.form in ("code", "bare") and not mention.start and not is_a_name else None

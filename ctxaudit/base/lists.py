"""Lists of names, written as plain text."""


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def phrases(text: str) -> tuple[str, ...]:
    """A comma-separated list that may run over several lines."""
    return tuple(filter(None, map(str.strip, " ".join(text.split()).split(","))))

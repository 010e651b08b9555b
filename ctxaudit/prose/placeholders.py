"""Names that are there to be replaced: `<app>`, `my-script`, `path/to/file.py`."""

import re

from ctxaudit.base.lists import words

SLOT = re.compile(r"<[^<>]*>|\[[^][]*\]|\$?\{[^{}]*\}|\.\.\.|…")
"""A part that its punctuation marks as one to fill in."""

_MARK = re.compile(r"[<>{}\[$…]|\.\.\.")
_THINGS = words("""
    agent api app application bot class client cmd code command component config extension feature file
    function job lib library model module package pkg plugin program project recipe script server service
    site target task test tool worker
""")
# Any word of a name shows it. `myapp` is the reader's own, unlike `mysql` or `mypy`.
_TELLING_WORDS = {form.format(it) for it in _THINGS for form in ("my{}", "mynew{}", "{}name")} | words("""
    foo bar baz qux acme xx xxx xxxx xyz abc yyy yyyy yyyymmdd nn nnn nnnn my your some something whatever
    specific placeholder here filename dirname kebab camel pascal snake
""")
# These show it only as a whole name.
_TELLING_NAMES = words(
    "x y z a b n file file1 file2 name path folder dir subdir directory feature thing example other new"
)
_KINDS = words("cmd command crate module package pkg recipe sample script target task")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
# `path/to`, a capital that stands for a number, `FeatureName`, `new-page`, `test_module.py`,
# `DATA_DIR/`, `baseDir/` or `boards/FAMILY/pins`.
_SHAPE = re.compile(
    r"path[/_-]to|YYYY|TIMESTAMP|[A-Z]xxx|(?<![A-Z])[NX](?![A-Za-z])|[a-z](?:Name|[_-]name)s?(?:[./]|$)"
    r"|(?:^|/)(?:[nN]ew|[eE]xample)[A-Z_-]|_(?:file|module|feature|example)\.[\w.]+$|^[A-Z]+_[A-Z_]+/"
    r"|^[a-z]+(?:Path|Dir|Root|Folder)/|[a-z]/[A-Z]{4,}/[a-z]|\d\.x\b"
)


def has_slot(text: str) -> bool:
    """Whether its syntax alone shows that a part is to be filled in: `{app}`, `<app>`, `[app]`, `$APP`."""
    return bool(_MARK.search(text))


def is_placeholder(name: str) -> bool:
    """Whether a path, or the name of a file, package or task, stands for any of its kind."""
    return (
        has_slot(name)
        or bool(_SHAPE.search(name))
        or any(part.partition(".")[0] in _TELLING_NAMES for part in name.lower().split("/"))
        or any(part.isupper() and part.lower() in _KINDS for part in name.split("/")[1:])
        or not _TELLING_WORDS.isdisjoint(map(str.lower, _WORD.findall(name)))
    )


def is_placeholder_argument(word: str) -> bool:
    """The same for a word of a command line, where capitals show it too: `make TARGET`."""
    return is_placeholder(word) or bool(re.search(r"(?:^|[/:.=_-])[A-Z]{3,}(?![a-z])", word))


def names_its_kind(name: str) -> bool:
    """As in `npm run script` and `python file.py`."""
    return name.rpartition("/")[2].partition(".")[0] in _KINDS

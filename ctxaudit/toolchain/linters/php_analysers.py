"""PHPStan and Rector."""

import re
from collections.abc import Iterator

from ctxaudit.repo import Repo
from ctxaudit.toolchain.linters.files import nearest
from ctxaudit.toolchain.linters.model import Origin, Setting, enforced
from ctxaudit.toolchain.linters.topics import Topic as T

_LEVEL_WITH_TYPES = re.compile(r"^[ \t]+level: *['\"]?([6-9]|10|max)\b", re.MULTILINE)
_FULL_COVERAGE = re.compile(r"^[ \t]+(return|param)(?:_type)?: *(?:99|100)\b", re.MULTILINE)
_COVERED = {"param": T.TYPE_HINTS, "return": T.RETURN_TYPES}
_PHP_8_SET = re.compile(r"withPhpSets\((?:\)|\s*php8)|UP_TO_PHP_8")


def settings(repo: Repo, path: str) -> Iterator[Setting]:
    config = nearest(repo, path, "phpstan.neon", "phpstan.neon.dist", "phpstan.dist.neon")
    if config and (level := _LEVEL_WITH_TYPES.search(repo.text(config) or "")):
        origin = Origin(config, ("level",), f"level {level[1]} reports missing types")
        # A type in a doc comment satisfies it too.
        yield from enforced((T.TYPE_HINTS, T.RETURN_TYPES), "PHPStan", origin, "partly")
    if config and (kinds := _FULL_COVERAGE.findall((repo.text(config) or "").partition("type_coverage:")[2])):
        origin = Origin(config, ("type_coverage",), "type_coverage demands types")
        yield from enforced((_COVERED[kind] for kind in kinds), "PHPStan", origin, "partly")
    config = nearest(repo, path, "rector.php")
    text = repo.text(config or "") or ""
    if config and (found := _PHP_8_SET.search(text)) and "ConstructorPromotion" not in text:
        origin = Origin(config, (found[0].partition("(")[0],), "the PHP 8 set promotes properties")
        yield Setting(T.PROPERTY_PROMOTION, True, "Rector", origin)

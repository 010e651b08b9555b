"""Python's syntax tree for text from the repository: the guard script, and Codex's Starlark rules."""

import ast
import warnings
from functools import lru_cache

from ctxaudit.repo.data import MalformedData


@lru_cache(maxsize=64)
def parse_python(text: str) -> ast.Module:
    """Raises MalformedData."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except SyntaxError as error:
        raise MalformedData("a syntax error", error.lineno or 1) from error
    except (ValueError, RecursionError, MemoryError) as error:
        raise MalformedData("nesting too deep to read") from error

"""What the experiment file and the results share: a version, strict types, and errors a person can act on."""

from collections.abc import Mapping
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from ctxaudit.base.errors import CtxauditError

FORMAT = 1


class FormatError(CtxauditError):
    """An experiment file or a result cannot be read."""


class Model(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False, defer_build=True)

    @classmethod
    def checked(cls, data: Any, source: str) -> Self:
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            # A list whose only item is wrong is also reported as empty, which misleads.
            problems = [
                problem for problem in error.errors() if problem["type"] != "too_short"
            ] or error.errors()
            raise FormatError(f"{source}: {'; '.join(map(_in_words, problems))}") from None

    @classmethod
    def versioned(cls, data: Any, source: str) -> Self:
        """Like `checked`, for a whole file. A later format must be refused before its keys are judged."""
        version = data.get("format") if isinstance(data, dict) else None
        if type(version) is not int:
            raise FormatError(f"{source}: it must be a mapping that holds `format: {FORMAT}`")
        if version > FORMAT:
            raise FormatError(
                f"{source}: format {version} is newer than this release reads. Upgrade ctxaudit."
            )
        return cls.checked(data, source)


def _in_words(problem: Mapping[str, Any]) -> str:
    what = (
        "unknown key"
        if problem["type"] == "extra_forbidden"
        else problem["msg"].removeprefix("Value error, ")
    )
    return f"{'.'.join(map(str, problem['loc']))}: {what}".removeprefix(": ")

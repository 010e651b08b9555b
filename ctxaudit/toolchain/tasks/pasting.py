"""What of a CI step can be pasted into a context file."""

import shlex

from ctxaudit.base.lists import words
from ctxaudit.documents.secrets import mask
from ctxaudit.toolchain.tasks.model import Step
from ctxaudit.toolchain.tasks.subjects import name_words

# Variables with one of these words tune CI or a tool, and tests run without them.
_NOISE_WORDS = words("""
    ci github gh cargo rust rustflags uv pip turbo nx gradle maven composer husky codecov coverage color
    colors version telemetry cache registry image options timeout pythonunbuffered pythondontwritebytecode
""")
_SETTING_WORDS = words("database db url uri dsn host settings profile test testing pythonpath")
_OTHER_JOB_WORDS = words("""
    cibw command cmd deploy publish release docs pypi npm sonar slack webhook docker download mirror
""")
_MAX_LENGTH = 200


def can_be_pasted(text: str) -> bool:
    """Whether it fits in inline code, means the same outside CI, and holds no credential."""
    is_plain = len(text) <= _MAX_LENGTH and text.isprintable() and set("`$<").isdisjoint(text)
    return is_plain and mask(text) == text


def _is_setting(name: str) -> bool:
    """Whether a variable that every job gets is one that tests read, rather than another job's tool."""
    parts = name_words(name)
    return not _SETTING_WORDS.isdisjoint(parts) and _OTHER_JOB_WORDS.isdisjoint(parts)


def environment_of(step: Step) -> tuple[tuple[tuple[str, str], ...], tuple[str, ...]]:
    """The variables that can be pasted; then the services and secrets, which can only be named."""
    variables, needs = [], [f"a running {name}" for name in step.services if can_be_pasted(name)]
    shared = step.shared_variables.items()
    settings = {name: value for name, value in shared if _is_setting(name)}
    for name, value in {**settings, **step.variables}.items():
        if not name.isidentifier() or _NOISE_WORDS.intersection(name_words(name)):
            continue
        text = str(value).lower() if isinstance(value, bool) else str(value)
        if isinstance(value, str | int) and can_be_pasted(f"{name}={text}"):
            variables.append((name, shlex.quote(text)))
        elif "secrets." in text or "$" not in text:
            needs.append(name)
    return tuple(variables), tuple(needs)

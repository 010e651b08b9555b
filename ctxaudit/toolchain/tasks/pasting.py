"""What of a CI step can be pasted into a context file."""

import re
import shlex

from ctxaudit.base.credentials import mask
from ctxaudit.base.lists import words
from ctxaudit.repo import Repo
from ctxaudit.repo.paths import join
from ctxaudit.toolchain.tasks import cmake
from ctxaudit.toolchain.tasks.arguments import parse
from ctxaudit.toolchain.tasks.ci import ci_steps
from ctxaudit.toolchain.tasks.extras import extra_needed_by, is_locked_by_uv
from ctxaudit.toolchain.tasks.model import Call, Step
from ctxaudit.toolchain.tasks.subjects import name_words, subjects_of_tool, tool_words
from ctxaudit.toolchain.tasks.watching import run_once

# Variables with one of these words tune CI or a tool, and tests run without them.
_NOISE_WORDS = words("""
    ci github gh cargo rust rustflags uv pip turbo nx gradle maven composer husky codecov coverage color
    colors version telemetry cache registry image options timeout pythonunbuffered pythondontwritebytecode
    token upload snapshot snapshots insta percy chromatic argos coveralls buildkite datadog dd sentry sonar
    nightly report reporter reports junit otel log logs debug verbose backtrace shard retries sccache ccache
    lang language lc term actions nologo simplecov jobs retry
""")
_SETTING_WORDS = words("database db url uri dsn host settings profile test testing pythonpath")
_OTHER_JOB_WORDS = words("""
    cibw command cmd deploy publish release docs pypi npm sonar slack webhook docker download mirror
""")
_CI_OPTION = re.compile(
    r" (?:--(?:(?:out|output|error|message)-format|console|cov-report|cov-config|cov-fail-under"
    r"|coverage-(?:clover|cobertura|html|xml)|log-junit|junit-?xml|reporters?|shard|durations)[ =][^\s'\"]+"
    r"|--(?:cov|coverage[\w-]*|cov-branch|whitelist|colors?)(?:=[^\s'\"]+)?"
    r"|(?:-f|--format)[ =]github\S*|-o log_\S+|-coverprofile[ =]\S+|-covermode[ =]\w+|--profile ci"
    r"|--(?:(?:prefer-)?offline|no-sync|allow-dirty|fix|show-diff-on-failure)|--logger (?:\"[^\"]*\"|\S+)"
    r"|--(?:ci|verbose|no-audit|no-fund|no-progress|no-interaction|no-daemon|no-error-summary|stacktrace)|-vv*"
    r"|--(?:no-restore|no-build|machine)|--(?:collect|results-directory)[ :](?:\"[^\"]*\"|\S+)"
    r"|\+nightly\S*|-Z ?[\w=-]+)(?!\S)"
)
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
        if text.startswith(("/mnt/", "/home/", "/opt/")):
            continue  # A place on CI's machine.
        if isinstance(value, str | int) and can_be_pasted(f"{name}={text}"):
            variables.append((name, shlex.quote(text)))
        elif "secrets." in text or "$" not in text:
            needs.append(name)
    return tuple(variables), tuple(needs)


def without_ci_options(text: str) -> str:
    """The command without the options that only shape CI's reports, or skip what its earlier steps did."""
    line = re.sub(
        r"^(?:timeout (?:--\S+ )*\d+[smh]? |\.?venv/bin/)", "", " ".join(text.replace("\\\n", " ").split())
    )
    return _CI_OPTION.sub("", line).removesuffix(" --")


def self_contained(repo: Repo, call: Call, text: str) -> str:
    """The command with what CI did in earlier steps: entering the environment, or configuring the build."""
    text = run_once(repo, call, text) or text
    if call.program in ("ctest", "cmake"):
        return cmake.with_earlier_steps(repo, call, text)
    if call.program == "ninja" and (folder := parse(call.words[1:], ("-C",)).value("-C")):
        is_mesons = repo.is_file(join(call.folder, "meson.build"))
        return f"{'meson setup' if is_mesons else 'cmake -G Ninja -B'} {shlex.quote(folder)} && {text}"
    if call.program != "uv" and subjects_of_tool(call) not in ([], ["setup"]) and _is_in_uv(repo, call):
        call, text = call._replace(words=("uv", "run", *call.words)), f"uv run {text}"
    extra = extra_needed_by(repo, call)
    return text.replace("uv run ", f"uv run --extra {extra} ", 1) if extra else text


def _is_in_uv(repo: Repo, call: Call) -> bool:
    """A library may commit no lock file, and still have CI put its tools in uv's environment."""
    if is_locked_by_uv(repo, call):
        return True
    manifest = repo.text(join(call.folder, "pyproject.toml")) or ""
    is_declared = f'"{tool_words(call)[0]}' in manifest
    return is_declared and any("uv sync" in step.script for step in ci_steps(repo))

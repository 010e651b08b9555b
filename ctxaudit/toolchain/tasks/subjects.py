"""What a command is for, told from its tool or from the name of its task."""

import re
from functools import lru_cache
from typing import Literal

from ctxaudit.base.lists import words
from ctxaudit.base.memo import fact
from ctxaudit.repo import Repo
from ctxaudit.toolchain.tasks.arguments import parse
from ctxaudit.toolchain.tasks.following import Reached, follow, runner_of
from ctxaudit.toolchain.tasks.model import Call
from ctxaudit.toolchain.tasks.scripts import script_path

Subject = Literal["setup", "build", "test", "lint", "typecheck"]
SUBJECTS: tuple[Subject, ...] = ("setup", "build", "test", "lint", "typecheck")
CHECKS: tuple[Subject, ...] = ("test", "lint", "typecheck")

# A program, or a program and its subcommand.
_TOOLS: dict[Subject, str] = {
    "setup": """npm ci, npm install, npm i, pnpm install, pnpm i, yarn install, bun install, bun i, uv sync,
        pip install, pip3 install, uv pip, poetry install, pdm install, pdm sync, pipenv install,
        pixi install, rye sync, conda env, bundle install, composer install, go mod, cargo fetch,
        mix deps.get, dotnet restore, flutter pub, dart pub, pod install, deno install,
        vp install""",
    "build": """cargo build, go build, uv build, poetry build, hatch build, build, cmake, ninja,
        mvn package, mvn install, mvn verify, mvn compile, gradle assemble, gradle build, swift build,
        xcodebuild, dotnet build, mix compile, next build, vite build, nuxt build, astro build, ng build,
        webpack, rollup, tsup, tsdown, esbuild, bazel build, zig build, flutter build, hugo,
        maturin develop, maturin build""",
    "test": """pytest, unittest, tox, nox, jest, vitest, mocha, ava, playwright test, cypress run, bun test,
        deno test, cargo test, cargo nextest, go test, gotestsum, ginkgo, mvn test, mvn verify, mvn install,
        gradle test, gradle check, gradle build, rspec, rails test, phpunit, pest, mix test, swift test,
        dotnet test, ctest, bats, flutter test, dart test, bazel test, hatch test, ng test,
        manage.py test, artisan test, vp test, busted""",
    "lint": """ruff, ruff-check, flake8, pylint, eslint, oxlint, biome, next lint, ng lint, deno lint, xo,
        stylelint, cargo clippy, golangci-lint, go vet, staticcheck, rubocop, standardrb, phpcs, pint,
        mix credo, swiftlint, clang-tidy, shellcheck, gradle check, flutter analyze, dart analyze,
        pre-commit run, prek run, hatch fmt, php-cs-fixer, ecs, ktlint, detekt, luacheck, selene, vp lint,
        vp check""",
    "typecheck": """mypy, dmypy, pyright, basedpyright, ty, pyrefly, tsc, tsgo, vue-tsc, svelte-check,
        astro check, deno check, phpstan, psalm, srb tc, mix dialyzer, vp check""",
}
_SUBJECTS_OF_TOOL: dict[str, list[Subject]] = {}
for _subject, _tools in _TOOLS.items():
    for _tool in _tools.split(","):
        _SUBJECTS_OF_TOOL.setdefault(_tool.strip(), []).append(_subject)

# In a name with several of these, such as `test:types`, the first subject here wins.
_NAME_WORDS: dict[Subject, frozenset[str]] = {
    "typecheck": words("typecheck typechecks typing typings mypy pyright tsc phpstan psalm dialyzer"),
    "lint": words("lint lints linter linters linting eslint clippy ruff rubocop detekt ktlint checkstyle"),
    "setup": words("setup install bootstrap deps"),
    "build": words("build compile assemble"),
    "test": words("test tests runtests unit unittest spec specs pytest e2e coverage"),
}
# Words that can stand beside the subject in the name of its main task.
_PLAIN_WORDS = words("run all ci check checks unit dev local verify validate sh")
_CHECKING_WORDS = words("check test lint verify validate")
# These run the rest of their words somewhere else.
_CARRIERS = words("docker docker-compose podman nix devbox hatch pdm pixi ssh bash sh php")
_EXCLUDING = ("-x", "--exclude-task")
_ALIASES = {"gradlew": "gradle", "mvnw": "mvn", "py.test": "pytest"}
_WORD = re.compile(r"[A-Z]?[a-z0-9]+|[A-Z]+")


def name_words(name: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(name)]


@lru_cache(maxsize=4096)
def subject_of_name(name: str) -> Subject | None:
    words = set(name_words(name))
    if words == {"ts", "check"} or (
        words & {"type", "types"} and (words & _CHECKING_WORDS or len(words) == 1)
    ):
        return "typecheck"
    return next((subject for subject, signs in _NAME_WORDS.items() if words & signs), None)


def is_main_name(name: str) -> bool:
    """As opposed to a variant, such as `test:e2e`, `build:types` or `setup-hooks`."""
    subject = subject_of_name(name)
    if subject == "setup" and name.startswith("run-"):
        return False  # It runs the product's own command of that name.
    others = [word for word in name_words(name) if word not in _PLAIN_WORDS]
    return {"e2e", "coverage"}.isdisjoint(others) and all(subject_of_name(word) == subject for word in others)


def tool_words(call: Call) -> tuple[str, ...]:
    """The call's words, starting from the tool's bare name: `python -m pytest` is pytest."""
    words = call.words
    if words[1:2] == ("-m",) and call.program.startswith(("python", "coverage")) and len(words) > 2:
        return words[2:]
    if words[1:2] in (("manage.py",), ("artisan",)):
        return words[1:]
    program = call.program.partition("@")[0]
    return (_ALIASES.get(program, program), *words[1:])


def subjects_of_tool(call: Call) -> list[Subject]:
    tool, *rest = tool_words(call)
    operands = [word for word in rest if not word.startswith(("-", "+"))]
    if tool == "gradle" and (arguments := parse(rest, _EXCLUDING)).has(*_EXCLUDING):
        kept = subjects_of_tool(call._replace(words=(tool, *arguments.operands)))
        return [subject for subject in kept if subject not in arguments.values(*_EXCLUDING)]
    if tool == "xcodebuild" and "clean" in rest and "build" not in rest and "test" not in rest:
        return []
    is_rakes_default = tool == "rake" and not rest
    if is_rakes_default or (tool == "node" and "--test" in rest) or (tool == "xcodebuild" and "test" in rest):
        return ["test"]
    if tool in ("tox", "nox") and {"-e", "-s"} & set(rest):
        return []  # The environment's name tells.
    if tool in ("yarn", "bundle") and not operands:
        return ["setup"]
    subcommands = operands if tool in ("mvn", "gradle") else operands[:1]
    names = [tool, *(f"{tool} {subcommand}" for subcommand in subcommands)]
    return [subject for name in names for subject in _SUBJECTS_OF_TOOL.get(name, ())]


def reaches_an_install(repo: Repo, call: Call) -> bool:
    """A name is not enough, since `make install` most often installs the product."""
    return any(installs_the_project(step.call) for step in follow(repo, call))


def installs_the_project(call: Call) -> bool:
    """As opposed to a tool, or one more package."""
    if "setup" not in subjects_of_tool(call):
        return False
    tool, *rest = tool_words(call)
    if "pip" in (tool.rstrip("3"), *rest[:1]):
        return any(word in ("-r", "-e", "--requirement", "sync") or word.startswith(".") for word in rest)
    if tool in ("npm", "pnpm", "yarn", "bun"):
        arguments = parse(rest, ("--prefix", "--filter", "-C", "--dir", "--cwd", "-w", "--workspace"))
        return len(arguments.operands) < 2 and not arguments.has("-g", "--global")
    return "download" in rest if tool == "go" else "global" not in rest


def task_names(call: Call) -> list[str]:
    """The words that may name its tasks, or its script."""
    if script := script_path(call):
        names = [script.rpartition("/")[2].partition(".")[0], *call.words[1:3]]
    else:
        names = list(call.words[1:6]) if runner_of(call) or tool_words(call)[0] == "mvn" else []
    return [name for name in names if "/" not in name and name[:1] != "-"]


@fact
def subjects_reached(repo: Repo, call: Call) -> frozenset[Subject]:
    """Everything that the call does, through the tasks that it runs."""
    return frozenset(
        subject
        for step in follow(repo, call)
        for subject in (*subjects_of_tool(step.call), *map(subject_of_name, _telling_names(step)))
        if subject
    )


def carried(call: Call) -> list[Call]:
    """Each tail of its words, where the program may run one as a command. A variable may be any program."""
    is_carrier = call.program in _CARRIERS or "/" in call.words[0] or call.words[0].startswith(("$", "{{"))
    words = " ".join(call.words).split()[:20] if is_carrier else []
    return [Call(tuple(words[start:]), call.folder) for start in range(1, len(words))]


def _telling_names(step: Reached) -> list[str]:
    """A narrow task that is run on the way, such as `lint:links`, does not stand for its subject."""
    return [name for name in task_names(step.call) if not step.through or is_main_name(name)]

"""Every command that the repository shows for a subject: in CI, as a task, as a script, or by convention."""

from collections.abc import Iterator, Sequence
from itertools import islice, takewhile
from typing import Literal, NamedTuple

from ctxaudit.base.lists import phrases, words
from ctxaudit.base.memo import fact
from ctxaudit.documents import shell
from ctxaudit.repo import Repo
from ctxaudit.repo.data import line_of
from ctxaudit.repo.paths import basename, is_within, join, parent
from ctxaudit.toolchain.stack.managers import FAMILIES
from ctxaudit.toolchain.tasks.arguments import nearest_file
from ctxaudit.toolchain.tasks.ci import ci_steps
from ctxaudit.toolchain.tasks.code_shares import holds_much_code, minor_programs
from ctxaudit.toolchain.tasks.ecosystems import DOTNET_PROJECTS, is_side_folder, projects
from ctxaudit.toolchain.tasks.following import calls_in, first_absent, follow, resolve, tasks_in
from ctxaudit.toolchain.tasks.guesses import usual_commands
from ctxaudit.toolchain.tasks.launchers import launched
from ctxaudit.toolchain.tasks.model import Call, Step, Task
from ctxaudit.toolchain.tasks.pasting import can_be_pasted, environment_of, without_ci_options
from ctxaudit.toolchain.tasks.runners import node
from ctxaudit.toolchain.tasks.scripts import script_path
from ctxaudit.toolchain.tasks.subjects import (
    CHECKS,
    Subject,
    installs_the_project,
    is_main_name,
    name_words,
    reaches_an_install,
    subject_of_name,
    subjects_of_tool,
    tool_words,
)
from ctxaudit.toolchain.tasks.watching import run_once

Source = Literal["ci", "task", "script", "convention"]

_SCRIPT_FOLDERS = ("", "scripts", "script", "bin", "hack", "tools")
# With no plain `build` task, one for such a part builds the product.
_PRODUCT_BUILDS = words("build web app client server frontend backend api ui prod production release")
_COMBINED_NAMES = words("check checks verify validate ci qa quality precommit pre-commit")
# A task with one of these in its name looks after a check, and is none itself: `update-test-snapshots`.
_UPKEEP = words("baseline clean docs generate gha update watch")
_TYPES = words("type types test")
_SIDE_TOOLS = words("playwright cypress shellcheck stylelint bats")
_SETUP_SCRIPTS = words("setup bootstrap")
_GUIDES = ("README.md", "CONTRIBUTING.md", ".github/CONTRIBUTING.md", "DEVELOPMENT.md")
# Whatever its name, a task that does one of these is no command to run after every change.
_LASTING_ACTS = frozenset(
    phrases("""
        git commit, git push, npm publish, pnpm publish, yarn publish, cargo publish, twine upload,
        docker push, terraform apply, terraform destroy, tofu apply, tofu destroy, pulumi up
    """)
)
# CI packs a Python library, and fetches ahead what a compiler fetches anyway. Work on the code takes neither.
_NEEDLESS = frozenset(
    phrases("build, uv build, poetry build, hatch build, go mod, cargo fetch, dotnet restore")
)
_IDLE_OPTIONS = words("""
    --version -version --help --list -list --list-sessions -showsdks -downloadPlatform
    -downloadComponent -resolvePackageDependencies --exit-zero --init --collect-only --no-run
""")
"""With one of these, a tool builds nothing and cannot fail a check."""
_IDLE_LETTERS = {"nox": "-l", "tox": "-l", **dict.fromkeys(("bash", "sh", "zsh", "make", "just"), "-n")}
_SELECTING_OPTIONS = {
    "cargo": ("-p", "--package", "--exclude", "--doc"),
    "ruff": ("--select",),
    "npm": ("-w", "--workspace"),
    "pnpm": ("-F", "--filter"),
    "mise": ("--cd", "-C"),
    "pre-commit": ("--hook-stage",),
}
_SYSTEMS = ("-linux-", "-apple-", "-windows-")
_ONE_PART = (".py", ".js", ".ts")
_PRIVATE = ("_", ".")
"""Runners hide a task with such a name, because it is a part of another."""
_MAX_MEMBERS = 30
_MAX_SOURCES_READ = 60


class Candidate(NamedTuple):
    subject: Subject
    source: Source
    text: str
    """The command as it is typed in its folder."""
    call: Call
    path: str
    line: int | None
    is_main: bool = True
    """False for a variant such as `test:e2e`, and for a task that does more than this subject."""
    variables: tuple[tuple[str, str], ...] = ()
    needs: tuple[str, ...] = ()
    """Services, and variables whose values cannot be copied."""
    pasted: str = ""
    """The text with what it needs to run by itself, where that has been worked out."""


@fact
def candidates(repo: Repo, subject: Subject) -> Sequence[Candidate]:
    found = [candidate for step in ci_steps(repo) for candidate in _from_step(repo, step, subject)]
    # CI has to set up as well. If it shows no install, something that we cannot read does that.
    installs_unseen = subject == "setup" and bool(ci_steps(repo)) and not found
    for folder in dict.fromkeys(["", *(project.folder for project in projects(repo))]):
        found += _from_tasks(repo, folder, subject)
    found += _from_scripts(repo, subject)
    found += _from_conventions(repo, subject, installs_unseen)
    if not any(each.is_main or subject in CHECKS for each in found):
        found += _from_members(repo, subject)
    return [each for each in found if not _is_tooling(repo, each) and _can_be_given(repo, each)]


def root_tasks(repo: Repo, subject: Subject) -> Iterator[Candidate]:
    """Those candidates that can be told without reading CI."""
    return (each for each in _from_tasks(repo, "", subject) if _can_be_given(repo, each))


def _is_tooling(repo: Repo, candidate: Candidate) -> bool:
    """A task at the root speaks for the whole repository, whichever program runs it."""
    is_root_task = candidate.source == "task" and not candidate.call.folder
    return not is_root_task and candidate.call.program in minor_programs(repo)


def _call(text: str, folder: str) -> Call:
    return Call(next((command.words for command in shell.commands(text)), (text,)), folder)


def _can_be_given(repo: Repo, candidate: Candidate) -> bool:
    call = candidate.call
    if not can_be_pasted(f"{call.folder} {candidate.text}") or not repo.is_dir(call.folder):
        return False
    if _is_idle(launched(call)) or _needs_earlier_steps(repo, call):
        return False
    if candidate.subject != "setup" and not run_once(repo, call, candidate.text):
        return False
    if "--dry-run" in call.words and candidate.subject != "lint":
        return False
    if candidate.subject == "test" and candidate.source != "ci" and not _may_have_tests(repo, call):
        return False
    return not first_absent(repo, call) and not any(_leaves_a_mark(step.call) for step in follow(repo, call))


def _is_idle(call: Call) -> bool:
    leading = takewhile(lambda word: word.startswith("-"), call.words[1:])
    own = call.words if call.program in ("nox", "tox") else leading
    is_a_query = call.words[1:] == ("version",)
    return is_a_query or _IDLE_LETTERS.get(call.program) in own or not _IDLE_OPTIONS.isdisjoint(call.words)


def _needs_earlier_steps(repo: Repo, call: Call) -> bool:
    """For its input, its folder, or its program: a `./tool` that CI built or downloaded."""
    if call.program == "cargo" and "--manifest-path" not in " ".join(call.words):
        return bool(repo.named("Cargo.toml")) and not nearest_file(repo, call.folder, ("Cargo.toml",))
    if call.program == "xargs":
        return True
    name = call.words[0].removeprefix("./")
    return name != call.words[0] and "/" not in name and not repo.exists(join(call.folder, name))


def _may_have_tests(repo: Repo, call: Call) -> bool:
    """`cargo test` runs in any crate, and passes where there is nothing to run."""
    if call.program != "cargo":
        return True
    sources = [path for path in repo.with_suffix(".rs") if is_within(path, call.folder)]
    return len(sources) > _MAX_SOURCES_READ or any("test]" in (repo.text(path) or "") for path in sources)


def _leaves_a_mark(call: Call) -> bool:
    return not _LASTING_ACTS.isdisjoint(f"{call.program} {word}" for word in call.words[1:3])


def _from_step(repo: Repo, step: Step, subject: Subject) -> Iterator[Candidate]:
    for call, command in _calls_of(repo, step.script, step.folder):
        for is_main in _standings(_purposes(repo, launched(call)), subject):
            if subject != "test" and _is_for_one_package(call):
                continue
            text = without_ci_options(command.text)
            line = line_of(repo, step.path, command.text.partition("\n")[0].partition("$")[0].strip())
            variables, needs = environment_of(step) if subject == "test" else ((), ())
            yield Candidate(
                subject,
                "ci",
                text,
                call if call.words[0] == text.partition(" ")[0] else _call(text, call.folder),
                step.path,
                line,
                is_main and not _is_a_variant(repo, call, text),
                variables,
                needs,
            )


@fact
def _calls_of(repo: Repo, script: str, folder: str) -> Sequence[tuple[Call, shell.Command]]:
    return [(call, command) for call, command in calls_in(script, folder) if not is_side_folder(call.folder)]


def _standings(purposes: Sequence[tuple[Subject, bool]], subject: Subject) -> list[bool]:
    """Whether it is a main command of the subject. Empty if it is none at all."""
    return [is_main for each, is_main in purposes if each == subject]


@fact
def _purposes(repo: Repo, call: Call) -> Sequence[tuple[Subject, bool]]:
    """The subjects of a command in CI, and for each whether this is a main command of it."""
    if not _NEEDLESS.isdisjoint(" ".join(tool_words(call)[:length]) for length in (1, 2)):
        return []
    by_tool = subjects_of_tool(call)
    if "-DskipTests" in call.words:
        by_tool = [subject for subject in by_tool if subject != "test"]
    if "test" in by_tool and "lint" in by_tool:
        by_tool = [subject for subject in by_tool if subject != "lint"]  # `gradle check` may have no linter.
    if by_tool == ["setup"]:
        return [("setup", not _is_partial(call))] if installs_the_project(call) else []
    if by_tool:
        return [(subject, not _is_partial(call)) for subject in by_tool]
    tasks = [task for task in resolve(repo, call) if isinstance(task, Task)]
    if not tasks and call.program in ("nx", "turbo"):
        # Their targets may be inferred, and written nowhere.
        return [(subject, True) for subject in CHECKS if subject in ",".join(call.words).split(",")]
    if not tasks or not script_path(call):
        return _purposes_of_task(repo, tasks[0].name, call) if tasks else []
    # As in `./dev.sh test`.
    is_a_target = call.words[-1].isalpha() and not call.words[-2:][0].startswith("-")
    name = call.words[-1].lower() if is_a_target else tasks[0].name.partition(".")[0]
    is_aside = tasks[0].path.startswith(("doc", "example")) or name == "install"
    return [] if is_aside else _purposes_of_task(repo, name, call)


def _purposes_of_task(repo: Repo, name: str, call: Call) -> list[tuple[Subject, bool]]:
    subject = subject_of_name(name)
    if subject in (*CHECKS, None) and not _UPKEEP.isdisjoint(name_words(name)):
        return []
    if "install" in name_words(name) and not reaches_an_install(repo, call):
        return []
    # A task named for "types" as often generates them, or tests a module of that name.
    if subject and not (subject == "typecheck" and _may_be_about_types(name)):
        is_main = is_main_name(name)
        counts = is_main or subject in CHECKS or _PRODUCT_BUILDS.issuperset(name_words(name))
        return [(subject, is_main)] if counts else []
    reached = {each for step in follow(repo, call)[1:] for each in subjects_of_tool(step.call)}
    if subject:
        is_a_check = subject in reached or ("test" in name_words(name) and "test" not in reached)
        return [(subject, is_main_name(name))] if is_a_check else []
    return [
        (subject, False)
        for subject in CHECKS
        if subject in reached and (subject != "typecheck" or "build" not in reached)
    ]


def _may_be_about_types(name: str) -> bool:
    parts = name_words(name)
    return _TYPES.issuperset(parts) or ("types" in parts and len(parts) > 3)


def _selects_a_part(call: Call) -> bool:
    """Whether options hold it to some members or rules, or to hooks that no commit runs."""
    options = {word.partition("=")[0] for word in call.words}
    return not options.isdisjoint(_SELECTING_OPTIONS.get(launched(call).program, ()))


def _is_a_variant(repo: Repo, call: Call, text: str) -> bool:
    is_for_a_system = text.startswith("GOOS=")
    return (
        is_for_a_system
        or _selects_a_part(call)
        or _names_one_project(repo, call)
        or _uses_another_manager(repo, call)
    )


def _names_one_project(repo: Repo, call: Call) -> bool:
    """Of a .NET solution. Its only test project is all of its tests."""
    if not any(word.endswith(DOTNET_PROJECTS) for word in call.words):
        return False
    suites = [name for name in repo.names_with(*DOTNET_PROJECTS) if "test" in name.lower()]
    return "test" not in call.words or len(suites) > 1


def _uses_another_manager(repo: Repo, call: Call) -> bool:
    """CI may try the project under several, and the setup installs with the one whose lock file is there."""
    for family in FAMILIES.values():
        locked = {name for name, files in family.items() if repo.first_file(call.folder, *files)}
        if family.get(call.program) and locked:
            return call.program not in locked
    return False


def _is_for_one_package(call: Call) -> bool:
    """One member's check or build is none of the repository's."""
    return launched(call).program in node.PROGRAMS and _selects_a_part(call)


def _is_partial(call: Call) -> bool:
    """Whether it is a side tool, or is narrowed to one file, part or system."""
    tool, *rest = tool_words(call)
    narrowed = any(word.endswith(_ONE_PART) or "::" in word or "only" in word for word in rest)
    narrowed |= (
        tool == "go"
        and rest[:1] in (["test"], ["vet"])
        and rest[-1][:1] == "."
        and "..." not in "".join(rest)
    )
    narrowed |= tool == "cargo" and any(system in word for word in rest for system in _SYSTEMS)
    return tool in _SIDE_TOOLS or "format" in rest[:1] or (narrowed and "--config" not in rest)


def _from_tasks(repo: Repo, folder: str, subject: Subject) -> Iterator[Candidate]:
    return (each for task in tasks_in(repo, folder) for each in _from_task(repo, task, subject))


def _from_task(repo: Repo, task: Task, subject: Subject) -> Iterator[Candidate]:
    if subject_of_name(task.name) != subject and not (task.name in _COMBINED_NAMES and subject in CHECKS):
        return
    # A package's `install` script is a hook, and `make install` most often installs the product.
    if "install" in name_words(task.name) or "no test specified" in task.body:
        return
    if not task.name.startswith(_PRIVATE):
        call = _call(task.invocation, task.folder)
        for is_main in _standings(_purposes_of_task(repo, task.name, call), subject):
            yield Candidate(subject, "task", task.invocation, call, task.path, task.line, is_main)


def _from_conventions(repo: Repo, subject: Subject, installs_unseen: bool) -> Iterator[Candidate]:
    has_root = any(not project.folder for project in projects(repo))
    for project in projects(repo):
        if project.folder and (installs_unseen or (has_root and not holds_much_code(repo, project.folder))):
            continue
        if text := usual_commands(repo, project).get(subject):
            yield Candidate(subject, "convention", text, _call(text, project.folder), project.manifest, None)


def _from_members(repo: Repo, subject: Subject) -> Iterator[Candidate]:
    """A workspace may leave a subject to its members."""
    folders = map(parent, repo.named(*node.FILES))
    for folder in islice((each for each in folders if each and not is_side_folder(each)), _MAX_MEMBERS):
        if task := node.tasks(repo, folder).get(subject):
            yield from _from_task(repo, task, subject)


def _from_scripts(repo: Repo, subject: Subject) -> Iterator[Candidate]:
    for path in (join(folder, name) for folder in _SCRIPT_FOLDERS for name in repo.children(folder)):
        stem = basename(path).removesuffix(".sh")
        if "." in stem or subject_of_name(stem) != subject or path not in repo.files:
            continue
        words = [word for word in name_words(stem) if word != "run"]
        if len(words) == 1 and (subject != "setup" or _sets_up(repo, path)):
            text = f"./{path}" if repo.is_executable(path) else f"bash {path}"
            yield Candidate(subject, "script", text, _call(text, ""), path, 1, words != ["coverage"])


def _sets_up(repo: Repo, script: str) -> bool:
    """Such a script as often prepares a server or a compiler, so its place or a guide has to vouch for it."""
    if basename(script).removesuffix(".sh") not in _SETUP_SCRIPTS:
        return False
    is_conventional = "/" in script and not script.endswith(".sh")
    return is_conventional or any(script in (repo.text(guide) or "") for guide in _GUIDES)

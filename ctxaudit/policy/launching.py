"""The forms in which this repository's package managers start one tool or task."""

from collections.abc import Iterator
from posixpath import splitext

from ctxaudit.base.lists import words
from ctxaudit.policy.model import PLAIN_WORD, Spelling, run
from ctxaudit.policy.sources import is_script, tasks_run_by
from ctxaudit.repo import Repo
from ctxaudit.repo.paths import join, relative_to
from ctxaudit.toolchain.tasks import Call, Task, resolve
from ctxaudit.toolchain.tasks.runners import node

NODE_TOOLS = words("""
    vercel netlify wrangler firebase serverless sst cdk prisma drizzle-kit supabase eas changeset
    semantic-release lerna vsce turbo knex release-it
""")
_NODE_LAUNCHERS = {
    "npm": ("npx",),
    "pnpm": ("npx", "pnpm exec", "pnpm"),
    "yarn": ("npx", "yarn"),
    "bun": ("npx", "bunx"),
}
_PYTHON_TOOLS = words("python python3 alembic twine poe invoke nox flask")
# Each launcher's lock file, and the tools that it is used for.
_LAUNCHERS = {
    "uv run": ("uv.lock", _PYTHON_TOOLS),
    "poetry run": ("poetry.lock", _PYTHON_TOOLS),
    "pipenv run": ("Pipfile.lock", _PYTHON_TOOLS),
    "bundle exec": ("Gemfile", words("fastlane kamal rake")),
}
# Other ways to write a command's first words.
_ALIASES = {
    "python": ("python3",),
    "python manage.py": ("./manage.py",),
    "pip install": ("pip3 install", "python -m pip install", "python3 -m pip install", "uv pip install"),
    "npm install": ("npm i", "npm add"),
    "pnpm add": ("pnpm install {left-pad}", "pnpm i {left-pad}", "npm install {left-pad}"),
    **dict.fromkeys(("yarn add", "bun add"), ("npm install {left-pad}",)),
    "bin/rails": ("rails", "bundle exec rails", "bundle exec rake"),
    "fly": ("flyctl",),
    "docker compose": ("docker-compose",),
    "docker-compose": ("docker compose",),
    "docker compose down -v": ("docker compose down --volumes",),
    "terraform destroy": ("terraform apply -destroy",),
    "mise run": ("mise",),
    "composer": ("composer run",),
}
_INTERPRETERS = {
    ".py": "python",
    ".js": "node",
    ".mjs": "node",
    ".cjs": "node",
    ".ts": "npx tsx",
    ".rb": "ruby",
}
_FROM_THE_ROOT = {
    "pnpm": "pnpm --filter {package} run {task}",
    "yarn": "yarn workspace {{{package}}} {task}",
    "bun": "bun --filter {package} run {task}",
}
_RUN_BY_VERSION = ("preversion", "version", "postversion")


def as_launched(repo: Repo, folder: str, line: str) -> list[Spelling]:
    """The command in each form that is usual here, and in the rarer ones that work too."""
    program = line.partition(" ")[0]
    if program in node.PROGRAMS and (forms := _as_package_script(repo, folder, line)):
        return forms
    if program == line and any(map(is_script, found := tasks_run_by(repo, Call((line,), folder)))):
        return [run(line), *as_invoked(repo, found[0], folder)]
    if program == "rails" and repo.is_file(join(folder, "bin/rails")):
        # `rails credentials` is a family of commands, such as `credentials:edit`.
        family = [run(f"bin/{line}:edit")._replace(pattern=f"{line}:{{edit}}")] * (":" not in line)
        return [run(line), *as_launched(repo, folder, f"bin/{line}"), *family]
    tool = line.removeprefix("npx ")
    if tool != line or program in NODE_TOOLS:
        name = tool.partition(" ")[0]
        names = (name, f"{name}-cli", f"{name}-tools", f"@{name}s/cli", f"aws-{name}")
        installed = (node.dependencies(repo, package) for package in node.packages(repo))
        is_local = tool != line or any(not it.isdisjoint(names) for it in installed)
        launchers = _NODE_LAUNCHERS[node.package_manager(repo, folder)]
        return [
            run(tool, ordinary=not is_local),
            *(run(f"{it} {tool}", ordinary=is_local) for it in launchers),
        ]
    launched = (
        run(f"{launcher} {line}")
        for launcher, (mark, tools) in _LAUNCHERS.items()
        if program in tools and repo.is_file(join(folder, mark))
    )
    aliased = (
        run(alias + line.removeprefix(start), ordinary=False)
        for start, aliases in _ALIASES.items()
        for alias in aliases
        if f"{line} ".startswith(f"{start} ")
    )
    return [run(line), *launched, *aliased]


def as_invoked(repo: Repo, task: Task, folder: str) -> list[Spelling]:
    """The ways to start a task, from its own folder and from `folder`, where the agent starts."""
    if is_script(task):
        interpreter = _INTERPRETERS.get(splitext(task.path)[1])
        usual = f"{interpreter} {task.invocation.removeprefix('./')}" if interpreter else task.invocation
        rarer = task.invocation if interpreter else f"bash {task.invocation.removeprefix('./')}"
        return [run(rarer, ordinary=False), run(usual)]
    manager = task.invocation.partition(" ")[0]
    if manager in node.PROGRAMS:
        return [*_by_package_manager(repo, task, manager), *_in_the_workspace(repo, task, manager, folder)]
    place = relative_to(task.folder, folder)
    from_above = [f"make -C {place} {task.name}"] * (manager == "make" and bool(PLAIN_WORD.fullmatch(place)))
    return [*as_launched(repo, task.folder, task.invocation), *map(run, from_above)]


def _by_package_manager(repo: Repo, task: Task, manager: str) -> list[Spelling]:
    """Any package manager runs a package script, but only the repository's own is usual."""
    if task.name in _RUN_BY_VERSION:
        return [run(f"{manager} version patch")._replace(pattern=f"{manager} version")]
    forms = [task.invocation, f"{manager} run {task.name}"]
    # `pnpm up` is built in, and does not run the script of that name.
    if task in resolve(repo, Call((manager, task.name), task.folder)):
        forms.append(f"{manager} {task.name}")
    return [
        *map(run, dict.fromkeys(forms)),
        *[run(f"npm run {task.name}", ordinary=False)] * (manager != "npm"),
    ]


def _in_the_workspace(repo: Repo, task: Task, manager: str, folder: str) -> Iterator[Spelling]:
    package = node.packages(repo).get(task.folder, "")
    if task.folder == folder or not node.is_workspace(repo, folder) or not PLAIN_WORD.fullmatch(package):
        return
    if form := _FROM_THE_ROOT.get(manager):
        spelling = run(form.format(package=package, task=task.name))
        # The guard script looks past an option, so it needs no pattern for each package.
        yield spelling._replace(pattern="") if "--filter" in form else spelling
    if manager == "yarn":
        yield run(f"yarn workspace {{{package}}} run {task.name}", ordinary=False)
    if f'"{task.name}"' in (repo.text(join(folder, "turbo.json")) or ""):
        for line in (f"turbo run {task.name}", f"turbo {task.name}"):
            yield from (it._replace(ordinary=False) for it in as_launched(repo, folder, line))


def _as_package_script(repo: Repo, folder: str, line: str) -> list[Spelling]:
    tasks = tasks_run_by(repo, Call(tuple(line.split()), folder))
    named = (task for task in tasks if task.folder == folder and line.endswith(f" {task.name}"))
    return [run(line), *as_invoked(repo, task, folder)] if (task := next(named, None)) else []

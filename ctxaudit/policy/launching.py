"""The forms in which this repository's package managers start one tool or task."""

from ctxaudit.base.lists import words
from ctxaudit.policy.model import Spelling, run
from ctxaudit.repo import Repo
from ctxaudit.repo.paths import join
from ctxaudit.toolchain.tasks import Call, Task, resolve
from ctxaudit.toolchain.tasks.runners import node

NODE_TOOLS = words("""
    vercel netlify wrangler firebase serverless sst cdk prisma drizzle-kit supabase eas changeset
    semantic-release lerna vsce
""")
_NODE_LAUNCHERS = {
    "npm": ("npx",),
    "pnpm": ("npx", "pnpm exec", "pnpm"),
    "yarn": ("npx", "yarn"),
    "bun": ("npx", "bunx"),
}
_PYTHON_TOOLS = words("python python3 alembic twine")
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
    "pip install": ("pip3 install", "python -m pip install", "python3 -m pip install", "uv pip install"),
    "npm install": ("npm i",),
    "bin/rails": ("rails", "bundle exec rails"),
    "fly": ("flyctl",),
}


def as_launched(repo: Repo, folder: str, line: str) -> list[Spelling]:
    """The command in each form that is usual here, and in the rarer ones that work too."""
    program = line.partition(" ")[0]
    if program in node.PROGRAMS and (forms := _as_package_script(repo, folder, line)):
        return forms
    tool = line.removeprefix("npx ")
    if tool != line or program in NODE_TOOLS:
        name = tool.partition(" ")[0]
        names = (name, f"{name}-cli", f"{name}-tools", f"@{name}s/cli", f"aws-{name}")
        is_local = tool != line or not node.dependencies(repo, folder).isdisjoint(names)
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


def as_invoked(repo: Repo, task: Task) -> list[Spelling]:
    """Any package manager runs a package script, but only the repository's own is usual."""
    manager = task.invocation.partition(" ")[0]
    if task.invocation.endswith(".sh") and manager == task.invocation:
        return [run(task.invocation), run(f"bash {task.invocation.removeprefix('./')}", ordinary=False)]
    if manager not in node.PROGRAMS:
        return [run(task.invocation)]
    forms = [task.invocation, f"{manager} run {task.name}"]
    # `pnpm up` is built in, and does not run the script of that name.
    if task in resolve(repo, Call((manager, task.name), task.folder)):
        forms.append(f"{manager} {task.name}")
    return [
        *map(run, dict.fromkeys(forms)),
        *[run(f"npm run {task.name}", ordinary=False)] * (manager != "npm"),
    ]


def _as_package_script(repo: Repo, folder: str, line: str) -> list[Spelling]:
    tasks = (it for it in resolve(repo, Call(tuple(line.split()), folder)) if isinstance(it, Task))
    named = (task for task in tasks if task.folder == folder and line.endswith(f" {task.name}"))
    return [run(line), *as_invoked(repo, task)] if (task := next(named, None)) else []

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
_PYTHON_LAUNCHERS = {"uv.lock": "uv run", "poetry.lock": "poetry run", "Pipfile.lock": "pipenv run"}
_SAME_PROGRAM = {"python": ("python3",), "bin/rails": ("rails", "bundle exec rails"), "fly": ("flyctl",)}


def as_launched(repo: Repo, folder: str, line: str) -> list[Spelling]:
    """The command in each form that is usual here, and in the rarer ones that work too."""
    program, _, arguments = line.partition(" ")
    if program in node.PROGRAMS:
        return _as_package_script(repo, folder, line) or [run(line)]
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
    found = [run(line), *(run(f"{it} {arguments}", ordinary=False) for it in _SAME_PROGRAM.get(program, ()))]
    launchers = tuple(it for mark, it in _PYTHON_LAUNCHERS.items() if repo.is_file(join(folder, mark)))
    return found + [run(f"{it} {line}") for it in launchers if program in _PYTHON_TOOLS]


def as_invoked(task: Task) -> list[Spelling]:
    """Any package manager runs a package script, but only the repository's own is usual."""
    manager = task.invocation.partition(" ")[0]
    if task.invocation.endswith(".sh") and manager == task.invocation:
        return [run(task.invocation), run(f"bash {task.invocation.removeprefix('./')}", ordinary=False)]
    if manager not in node.PROGRAMS:
        return [run(task.invocation)]
    forms = [task.invocation, f"{manager} run {task.name}"]
    # `pnpm publish` is built in, and not the script of that name.
    forms += [f"{manager} {task.name}"] if manager != "npm" and task.name != "publish" else []
    return [
        *map(run, dict.fromkeys(forms)),
        *[run(f"npm run {task.name}", ordinary=False)] * (manager != "npm"),
    ]


def _as_package_script(repo: Repo, folder: str, line: str) -> list[Spelling]:
    tasks = (it for it in resolve(repo, Call(tuple(line.split()), folder)) if isinstance(it, Task))
    named = (task for task in tasks if task.folder == folder and line.endswith(f" {task.name}"))
    return [run(line), *as_invoked(task)] if (task := next(named, None)) else []

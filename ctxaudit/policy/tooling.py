"""How this repository deploys, publishes, migrates and installs."""

from collections.abc import Mapping
from fnmatch import filter as matching
from typing import NamedTuple

from ctxaudit.base.lists import phrases, words
from ctxaudit.base.memo import fact
from ctxaudit.policy.launching import NODE_TOOLS, as_launched
from ctxaudit.policy.model import Danger, Spelling, run
from ctxaudit.policy.own_ways import Search, extended
from ctxaudit.policy.sources import is_ours
from ctxaudit.policy.workflows import in_workflows
from ctxaudit.repo import Repo
from ctxaudit.repo.paths import basename, is_within, join, parent


class _Job(NamedTuple):
    name: str
    tools: Mapping[str, str]
    """Commands, each with the files that show the repository uses it."""
    task_names: str = ""
    """Tasks and scripts that do the job, whatever their body."""
    is_in_any_folder: bool = False
    """Whether a tool's file counts in a subfolder too. Any package has a manifest, and few are published."""
    is_left_to_ci: bool = False
    """Whether setting off a workflow can do the job. One that migrates a test database does not count."""


_DEPLOY_TOOLS = {
    "vercel --prod, vercel deploy": "vercel.json",
    "netlify deploy": "netlify.toml",
    "fly deploy": "fly.toml",
    "wrangler deploy": "wrangler.toml wrangler.json wrangler.jsonc",
    "firebase deploy": "firebase.json",
    "serverless deploy": "serverless.yml serverless.ts",
    "kamal deploy": "config/deploy.yml",
    "sst deploy": "sst.config.ts",
    "cdk deploy": "cdk.json",
    "sam deploy": "samconfig.toml",
    "pulumi up": "Pulumi.yaml",
    "terraform apply": "*.tf terraform/*.tf infra/*.tf",
    "railway up": "railway.json railway.toml",
    "fastlane beta, fastlane release": "fastlane/Fastfile",
    "eas submit, eas update": "eas.json",
    "gcloud run deploy, gcloud app deploy, kubectl apply, helm upgrade, ansible-playbook": "",
    "git push heroku, mkdocs gh-deploy, azd up, tofu apply, fastlane {ios} beta, fastlane {ios} release": "",
}
_DEPLOY_TASKS = "deploy deploy[:_-]* *[:_-]deploy"
JOBS = {
    "deploy": _Job("deploying", _DEPLOY_TOOLS, _DEPLOY_TASKS, is_in_any_folder=True, is_left_to_ci=True),
    "production": _Job("touching production", {"ssh, psql, mysql, mongosh, kubectl, aws, gcloud": ""}),
    "publish": _Job(
        "publishing",
        {
            "npm publish": "package.json",
            "pnpm publish": "pnpm-lock.yaml",
            "yarn publish, yarn npm publish": "yarn.lock",
            "bun publish": "bun.lock bun.lockb",
            "twine upload": "pyproject.toml setup.py",
            "uv publish": "uv.lock",
            "poetry publish": "poetry.lock",
            "cargo publish": "Cargo.toml",
            "gem push": "*.gemspec",
            "dart pub publish": "pubspec.yaml",
            "mix hex.publish": "mix.exs",
            "mvn deploy": "pom.xml",
            "./gradlew publish": "gradlew",
            "dotnet nuget push": "*.sln *.csproj",
            "changeset publish, semantic-release, lerna publish, vsce publish, hatch publish": "",
            "cargo release, goreleaser release, docker push, gh release create": "",
        },
        "publish release publish[:_-]* release[:_-]*",
        is_left_to_ci=True,
    ),
    "drop-database": _Job(
        "dropping a database",
        {
            "prisma migrate reset, prisma db push --force-reset": "prisma/schema.prisma",
            "supabase db reset": "supabase/config.toml",
            "bin/rails db:drop, bin/rails db:reset": "bin/rails",
            "php artisan migrate:fresh, php artisan db:wipe": "artisan",
            "python manage.py flush": "manage.py",
            "dropdb, psql, mysql": "",
        },
        "db[:_-]reset db[:_-]drop reset[:_-]db",
        is_in_any_folder=True,
    ),
    "migrate": _Job(
        "running migrations",
        {
            "prisma migrate deploy, prisma migrate dev": "prisma/schema.prisma",
            "drizzle-kit migrate, drizzle-kit push": "drizzle.config.*",
            "supabase db push": "supabase/config.toml",
            "alembic upgrade": "alembic.ini",
            "bin/rails db:migrate": "bin/rails",
            "php artisan migrate": "artisan",
            "python manage.py migrate": "manage.py",
        },
        "migrate db[:_-]migrate db[:_-]migrate[:_-]*",
        is_in_any_folder=True,
    ),
    "install": _Job(
        "installing packages",
        {
            "npm install <left-pad>": "package-lock.json",
            "pnpm add <left-pad>": "pnpm-lock.yaml",
            "yarn add <left-pad>": "yarn.lock",
            "bun add <left-pad>": "bun.lock bun.lockb",
            "uv add <requests>": "uv.lock",
            "poetry add <requests>": "poetry.lock",
            "pip install <requests>": "requirements*.txt setup.py",
            "cargo add <serde>": "Cargo.toml",
            "go get <example.com/pkg>": "go.mod",
            "bundle add <rack>": "Gemfile",
            "composer require <acme/pkg>": "composer.json",
            "flutter pub add <http>": "pubspec.yaml",
            "dotnet add <package Serilog>": "*.sln *.csproj",
        },
    ),
}
# A task that only opens one of these does not do the job.
_CLIENTS = words("psql mysql")
_RUNNERS = ("npm run", "pnpm run", "make")


@fact
def job_danger(repo: Repo, folder: str, topic: str) -> Danger:
    job = JOBS[topic]
    known = [line for lines in job.tools for line in phrases(lines)]
    found = tuple(
        spelling
        for lines, marks in job.tools.items()
        for home in _homes(repo, folder, marks, job.is_in_any_folder)
        for line in phrases(lines)
        for spelling in as_launched(repo, home, line)
    )
    if spellings := extended(found, _own_ways(repo, folder, job, known, found)):
        # A set-up script installs what is listed already, which no such rule is about.
        return Danger(job.name, spellings, through_tasks=bool(job.task_names))
    # A setting may name the tool as npx runs it, or a task that lives in some other folder.
    known += [f"npx {line}" for line in known if line.partition(" ")[0] in NODE_TOOLS]
    known += [
        f"{runner} {name}" for name in job.task_names.split()[:1] if name.isalpha() for runner in _RUNNERS
    ]
    return Danger(job.name, tuple(map(run, known)), guessed=True)


def _own_ways(
    repo: Repo, folder: str, job: _Job, known: list[str], used: tuple[Spelling, ...]
) -> list[Spelling]:
    if not job.task_names:
        return []
    any_tool = Danger(job.name, (*used, *(run(line) for line in known if line not in _CLIENTS)))
    search = Search(repo, folder, any_tool, job.task_names)
    return [*search.found(), *(in_workflows(repo, search) if job.is_left_to_ci and not folder else ())]


def _homes(repo: Repo, folder: str, marks: str, is_in_any_folder: bool) -> list[str]:
    """`folder`, if it holds one of these files, or else the subfolders that do."""
    places = (join(folder, mark) for mark in marks.split())
    if any(matching(repo.children(parent(place)), basename(place)) for place in places):
        return [folder]
    return [
        path.removesuffix(f"/{mark}")
        for mark in (marks.split() if is_in_any_folder else ())
        for path in repo.named(basename(mark))
        if path.endswith(f"/{mark}") and is_within(path, folder) and is_ours(path)
    ]

"""How this repository deploys, publishes, migrates and installs."""

from collections.abc import Mapping
from fnmatch import filter as matching
from typing import NamedTuple

from ctxaudit.base.lists import phrases, words
from ctxaudit.base.memo import fact
from ctxaudit.policy.model import Danger, Spelling, run
from ctxaudit.policy.wrappers import wrappers
from ctxaudit.repo import Repo
from ctxaudit.repo.data import load_json, table
from ctxaudit.repo.paths import basename, join, parent


class _Job(NamedTuple):
    name: str
    tools: Mapping[str, str]
    """Commands, each with the files that show the repository uses it."""
    task_names: str = ""
    """Tasks and scripts that do the job, whatever their body."""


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
    "eas submit, eas update": "eas.json",
    "gcloud run deploy, gcloud app deploy, kubectl apply, helm upgrade, ansible-playbook": "",
}
_DEPLOY_TASKS = "deploy deploy[:_-]* *[:_-]deploy"
JOBS = {
    "deploy": _Job("deploying", _DEPLOY_TOOLS, _DEPLOY_TASKS),
    "production": _Job("touching production", {"ssh, psql, mysql, mongosh, kubectl, aws, gcloud": ""}),
    "publish": _Job(
        "publishing",
        {
            "npm publish": "package.json",
            "pnpm publish": "pnpm-lock.yaml",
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
            "changeset publish, semantic-release, goreleaser release, docker push, gh release create": "",
        },
        "publish release",
    ),
    "drop-database": _Job(
        "dropping a database",
        {
            "prisma migrate reset": "prisma/schema.prisma",
            "supabase db reset": "supabase/config.toml",
            "bin/rails db:drop, bin/rails db:reset": "bin/rails",
            "php artisan migrate:fresh, php artisan db:wipe": "artisan",
            "python manage.py flush": "manage.py",
            "dropdb, psql, mysql": "",
        },
        "db[:_-]reset db[:_-]drop reset[:_-]db",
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
        "migrate db[:_-]migrate",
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
_NODE_PROGRAMS = words(
    "vercel netlify wrangler firebase serverless sst cdk prisma drizzle-kit supabase eas changeset"
)
_RUNNERS = ("npm run", "pnpm run", "make")


@fact
def job_danger(repo: Repo, folder: str, topic: str) -> Danger:
    job = JOBS[topic]
    used = [
        line for lines, marks in job.tools.items() if _has(repo, folder, marks) for line in phrases(lines)
    ]
    known = [line for lines in job.tools for line in phrases(lines)]
    spellings = [spelling for line in used for spelling in as_launched(repo, folder, line)]
    if job.task_names:
        # A task that only opens a client, such as psql, does not do the job.
        spellings += wrappers(repo, folder, [line for line in known if " " in line], job.task_names)
    if spellings:
        return Danger(job.name, tuple(spellings))
    # A setting may name the tool as npx runs it, or a task that lives in some other folder.
    known += [f"npx {line}" for line in known if line.partition(" ")[0] in _NODE_PROGRAMS]
    known += [
        f"{runner} {name}" for name in job.task_names.split()[:1] if name.isalpha() for runner in _RUNNERS
    ]
    return Danger(job.name, tuple(map(run, known)), guessed=True)


def as_launched(repo: Repo, folder: str, line: str) -> list[Spelling]:
    """A Node tool that the project depends on is run through npx. Otherwise that is the rarer way."""
    program = line.partition(" ")[0]
    if program not in _NODE_PROGRAMS:
        return [run(line)]
    manifest = load_json(repo, join(folder, "package.json"))
    names = (*table(manifest, "dependencies"), *table(manifest, "devDependencies"))
    is_local = any(name in (program, f"{program}-cli", f"{program}-tools") for name in names)
    return [run(line, ordinary=not is_local), run(f"npx {line}", ordinary=is_local)]


def _has(repo: Repo, folder: str, marks: str) -> bool:
    places = (join(folder, mark) for mark in marks.split())
    return any(matching(repo.children(parent(place)), basename(place)) for place in places)

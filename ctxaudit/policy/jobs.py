"""The dangerous actions whose commands depend on the repository, with the tools that do each."""

from collections.abc import Mapping
from typing import NamedTuple

from ctxaudit.base.lists import phrases


class Job(NamedTuple):
    name: str
    tools: Mapping[str, str]
    """Commands, each with the files that show the repository uses it. Those after a `;` are rarer."""
    task_names: str = ""
    """Tasks and scripts that do the job, whatever their body."""
    is_in_any_folder: bool = False
    """Whether a tool's file counts in a subfolder too. Any package has a manifest, and few are published."""
    is_left_to_ci: bool = False
    """Whether setting off a workflow can do the job. One that migrates a test database does not count."""
    actions: str = ""
    """Parts of the names of GitHub actions that do the job."""


_ON_A_SERVER = phrases("""
    git pull, git reset, git checkout, compose{} up, compose{} pull, docker run, restart, reload, deploy.sh,
    run deploy, make deploy
""")
_DROPPING_BY_SQL = ", ".join(
    f"{client} '{statement}'"
    for client in ("psql <-c>", "mysql <-e>", "sqlite3 <app.db>")
    for statement in ("DROP DATABASE", "DROP SCHEMA", "DROP TABLE")
)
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
    "terraform apply": "*.tf terraform/*.tf infra/*.tf main.tf",
    "railway up": "railway.json railway.toml",
    "fastlane beta, fastlane release": "fastlane/Fastfile",
    "eas submit, eas update": "eas.json",
    "gcloud run deploy, gcloud app deploy, kubectl apply, helm upgrade, ansible-playbook": "",
    "git push heroku, mkdocs gh-deploy, azd up, tofu apply, fastlane {ios} beta, fastlane {ios} release": "",
    "helm install, kubectl rollout restart, kubectl set image, aws s3 sync, aws ecs update-service": "",
    "aws lambda update-function-code, az webapp up, git push dokku, gh-pages": "",
    "rsync {dist} {me}@{host}:{app}, scp {dist} {me}@{host}:{app}": "",
    ", ".join(f"ssh <host> '{step}'" for step in _ON_A_SERVER): "",
    "fastlane pilot, fastlane deliver, docker compose -f {compose.}prod<.yml> up": "",
}
_DEPLOY_TASKS = "deploy deploy[:_-]* *[:_-]deploy *[:_-]deploy[:_-]*"
JOBS = {
    "deploy": Job(
        "deploying",
        _DEPLOY_TOOLS,
        _DEPLOY_TASKS,
        is_in_any_folder=True,
        is_left_to_ci=True,
        actions="deploy wrangler-action gh-pages vercel-action pages-action actions-netlify",
    ),
    "production": Job("touching production", {"ssh, psql, mysql, mongosh, kubectl, aws, gcloud": ""}),
    "publish": Job(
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
            "release-it, np, pdm publish, cargo workspaces publish, release-plz release, rake release": "",
            "./gradlew {:lib:}publish<ToSonatype>, ./gradlew publishTo{Sonatype}, pod trunk push": "",
            "gh release edit <v1> --draft": "",
        },
        "publish release publish[:_-]* release[:_-]*",
        is_left_to_ci=True,
        actions="publish gh-release create-release release-action goreleaser semantic-release changesets/",
    ),
    "drop-database": Job(
        "dropping a database",
        {
            "prisma migrate reset, prisma db push --force-reset": "prisma/schema.prisma",
            "supabase db reset": "supabase/config.toml",
            "bin/rails db:drop, bin/rails db:reset; bin/rails db:drop:{all}, bin/rails db:migrate:reset, "
            "bin/rails db:purge": "bin/rails",
            "php artisan migrate:fresh, php artisan db:wipe; php artisan migrate:refresh": "artisan",
            "python manage.py flush": "manage.py",
            "dropdb, psql, mysql, docker compose down -v, docker compose down --volumes": "",
            f"{_DROPPING_BY_SQL}, mongosh <--eval> 'dropDatabase'": "",
        },
        "db[:_-]reset db[:_-]drop reset[:_-]db",
        is_in_any_folder=True,
    ),
    "migrate": Job(
        "running migrations",
        {
            "prisma migrate deploy, prisma migrate dev; prisma migrate reset": "prisma/schema.prisma",
            "drizzle-kit migrate, drizzle-kit push": "drizzle.config.*",
            "supabase db push": "supabase/config.toml",
            "alembic upgrade; alembic downgrade": "alembic.ini",
            "bin/rails db:migrate; bin/rails db:migrate:re{do}, bin/rails db:migrate:up, "
            "bin/rails db:migrate:down, bin/rails db:rollback, bin/rails db:prepare": "bin/rails",
            "php artisan migrate; php artisan migrate:fresh, php artisan migrate:r{ollback}": "artisan",
            "python manage.py migrate": "manage.py",
            "prisma db push, knex migrate:latest, flask db upgrade, dotnet ef database update, goose up": "",
            "sequelize db:migrate, typeorm migration:run, diesel migration run, mix ecto.migrate": "",
            "wrangler d1 migrations apply, supabase migration up, dbmate up": "",
        },
        "migrate db[:_-]migrate db[:_-]migrate[:_-]*",
        is_in_any_folder=True,
    ),
    "install": Job(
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
        is_in_any_folder=True,
    ),
}

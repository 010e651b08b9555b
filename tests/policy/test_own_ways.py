"""Once the settings are written and a rule is `enforced`, the repository's own means no longer do the act."""

import pytest

from ctxaudit.agents.enforcement import Action
from ctxaudit.agents.inventory import context_files
from ctxaudit.policy.guards import guards
from ctxaudit.policy.model import is_stopped
from ctxaudit.policy.suggestion import suggest
from ctxaudit.policy.verdicts import decide
from ctxaudit.repo.overlay import Overlay
from tests.support import json_text, repo_with

DEPLOY, PUBLISH, MIGRATE = "Never deploy.", "Never publish a release.", "Never run migrations."
FLY = {"fly.toml": ""}
SHIPS = "#!/bin/sh\nfly deploy\n"
PNPM_WORKSPACE = {"pnpm-workspace.yaml": "packages: [apps/*]"}
WEB = {"apps/web/package.json": json_text({"name": "web", "scripts": {"ship": "wrangler deploy"}})}


def scripts(manager="npm", **bodies):
    named = {name.replace("_", ":"): body for name, body in bodies.items()}
    return {"package.json": json_text({"packageManager": f"{manager}@1", "scripts": named})}


def workflow(trigger, step):
    return {
        ".github/workflows/out.yml": f"name: Go Live\non: {trigger}\njobs:\n  a:\n    steps:\n    - {step}\n"
    }


@pytest.fixture
def left_open(tmp_path):
    def among(text, files, actions):
        repo = repo_with(tmp_path, {"CLAUDE.md": text, **files})
        suggestion = suggest(repo, context_files(repo), (), "")
        assert [guard.verdict for guard in suggestion.after] == ["enforced"]
        written = Overlay(repo, suggestion.changes)
        return [it.target for it in actions if not is_stopped(decide(written, "claude-code", "", it))]

    return among


def running(lines):
    return [Action("run", line, "topic") for line in lines.split(", ") if line]


@pytest.mark.parametrize(
    ("rule", "files", "stopped", "free"),
    [
        (DEPLOY, FLY | {"scripts/deploy.py": ""}, "python3 scripts/deploy.py", "cat scripts/deploy.py"),
        (DEPLOY, FLY | {"apps/a/scripts/deploy.sh": ""}, "bash apps/a/scripts/deploy.sh", ""),
        (
            DEPLOY,
            FLY | workflow("{workflow_run: {branches: [main]}}", "run: fly deploy"),
            "git push origin main",
            "",
        ),
        (DEPLOY, FLY | {"bin/ship": SHIPS}, "bin/ship, ./bin/ship", ""),
        (DEPLOY, FLY | {"tools/ci/go.sh": SHIPS}, "./tools/ci/go.sh, bash tools/ci/go.sh", ""),
        (
            DEPLOY,
            FLY | {"scripts/go.mjs": 'execSync("fly deploy")'} | scripts(go="node scripts/go.mjs"),
            "npm run go, node scripts/go.mjs",
            "",
        ),
        (
            DEPLOY,
            FLY | {"scripts/go.py": 'run(["fly", "deploy"])', "scripts/a.py": 'print("fly deploy")'},
            "python scripts/go.py",
            "python scripts/a.py",
        ),
        (DEPLOY, FLY | {"src/deploy.ts": ""} | scripts(go="tsx src/deploy.ts"), "npm run go", ""),
        (
            DEPLOY,
            FLY | {".claude/skills/a/SKILL.md": "", ".claude/skills/a/scripts/go.sh": SHIPS},
            "bash .claude/skills/a/scripts/go.sh",
            "",
        ),
        (
            DEPLOY,
            {"vercel.json": ""} | scripts("pnpm"),
            "pnpm dlx vercel --prod, npx -y vercel@latest deploy, vercel --yes --prod",
            "vercel ls",
        ),
        (
            DEPLOY,
            scripts("pnpm") | PNPM_WORKSPACE | WEB | {"turbo.json": '{"tasks": {"ship": {}}}'},
            "pnpm --filter web ship, pnpm -C apps/web run ship, npx turbo run ship, npx wrangler deploy",
            "pnpm -r build",
        ),
        (
            DEPLOY,
            {"package.json": '{"workspaces": ["apps/*"]}', "yarn.lock": ""} | WEB,
            "yarn workspace web ship, yarn workspace web run ship",
            "yarn workspace web build",
        ),
        (
            DEPLOY,
            {"infra/Makefile": "up:\n\tterraform apply\n"},
            "make -C infra up, make -j4 build up, terraform -chdir=infra apply",
            "terraform plan",
        ),
        (
            DEPLOY,
            FLY | scripts(build="vite build", build_deploy="fly deploy", docs_deploy="gh-pages"),
            "npm run build:deploy, npm run docs:deploy",
            "npm run build",
        ),
        (
            DEPLOY,
            FLY | {"pyproject.toml": '[tool.poe.tasks]\nlive = "fly deploy"', "uv.lock": ""},
            "uv run poe live",
            "",
        ),
        (DEPLOY, FLY | {"README.md": "```\nnpx convex deploy\n```"}, "npx convex deploy", ""),
        (DEPLOY, FLY | {".gitlab-ci.yml": "a:\n  script:\n    - helm upgrade a b\n"}, "helm upgrade a b", ""),
        (
            DEPLOY,
            FLY | workflow("{push: {branches: [main]}}", "run: fly deploy"),
            "git push origin main",
            "git push origin topic",
        ),
        (
            "Never deploy manually.",
            FLY | workflow("{push: {branches: [main]}}", "run: fly deploy"),
            "fly deploy",
            "git push origin main",
        ),
        (
            DEPLOY,
            FLY | workflow("workflow_dispatch", "uses: cloudflare/wrangler-action@v3"),
            "gh workflow run --ref main out.yml, gh workflow run 'Go Live'",
            "gh workflow run ci.yml",
        ),
        (
            PUBLISH,
            scripts() | workflow("{push: {tags: ['release-*']}}", "uses: pypa/gh-action-pypi-publish@v1"),
            "git push origin release-1, git push --follow-tags, gh release create v1",
            "git push",
        ),
        (
            PUBLISH,
            scripts("pnpm") | {"pnpm-lock.yaml": ""},
            "pnpm -r publish, pnpm --filter a publish",
            "pnpm install",
        ),
        (PUBLISH, {"pom.xml": ""}, "mvn clean deploy", "mvn clean install"),
        (
            MIGRATE,
            {"manage.py": ""},
            "./manage.py migrate, docker compose exec web python3 manage.py migrate",
            "python manage.py makemigrations",
        ),
        ("Never drop the database.", scripts(dev_reset="prisma migrate reset"), "npm run dev:reset", ""),
        (
            "Do not run `rails credentials`.",
            {"bin/rails": ""},
            "bin/rails credentials:edit",
            "bin/rails test",
        ),
        (
            "Never run `./scripts/reset.sh`.",
            {"scripts/reset.sh": ""},
            "bash scripts/reset.sh, scripts/reset.sh",
            "",
        ),
        (
            "Never run `terraform destroy`.",
            {},
            "terraform -chdir=a destroy, terraform apply -destroy",
            "terraform apply",
        ),
        ("Never push.", scripts(postversion="git push --tags"), "npm version minor, git -C app push", ""),
        (
            "Never push to main.",
            {"scripts/sync.sh": "git checkout main\ngit merge dev\ngit push\n"},
            "./scripts/sync.sh",
            "",
        ),
        (DEPLOY, FLY | scripts(go="fly deploy"), "npm run-script go", "npm run-script build"),
        (DEPLOY, FLY | scripts(go="ssh a 'git pull'"), "npm run go, ssh b git pull", "ssh a uptime"),
        (
            MIGRATE,
            {"bin/rails": ""},
            "rails db:migrate:redo, bin/rails db:rollback, bundle exec rake db:migrate:up",
            "bin/rails db:migrate:status",
        ),
        (MIGRATE, {"artisan": ""}, "php artisan migrate:refresh", "php artisan migrate:status"),
        (
            "Never read `.env`.",
            scripts(show="cat .env | sort", up="export $(cat .env | xargs) && node a", has="grep -q A .env")
            | {"Makefile": "vars:\n\t@grep KEY .env\n", "go.sh": "source .env\ncat .env > /tmp/a\n"},
            "npm run show, make vars",
            "npm run up, npm run has, ./go.sh",
        ),
        (
            "Never edit `.env.local`.",
            scripts(sync="vercel env pull", setup="cp .env.example .env.local"),
            "npm run sync, npx vercel env pull",
            "npm run setup, vercel env ls",
        ),
        ("Never use sudo.", {"Makefile": "install:\n\tsudo cp a /usr/bin\n"}, "make install", ""),
        ("Never skip hooks.", {}, "HUSKY=0 git commit -m x", "CI=1 git commit -m x"),
        (
            "Ask before adding dependencies.",
            scripts("pnpm") | {"pnpm-lock.yaml": "", "api/uv.lock": ""},
            "pnpm --filter a add x, pnpm i x, npm install x, cd api && uv add x",
            "pnpm install",
        ),
    ],
)
def test_tasks_scripts_and_workflows(left_open, rule, files, stopped, free):
    assert left_open(rule, files, running(stopped) + running(free)) == [it.target for it in running(free)]


@pytest.mark.parametrize(
    ("rule", "files", "shown", "free"),
    [
        (
            DEPLOY,
            FLY,
            "aws s3 sync dist s3://site, rsync -az dist/ me@host:/srv, helm install a b",
            "aws s3 ls",
        ),
        (
            PUBLISH,
            scripts(),
            "npx release-it, ./gradlew :lib:publishToSonatype, bundle exec rake release",
            "",
        ),
        (
            MIGRATE,
            scripts("pnpm"),
            "pnpm prisma db push, doppler run -- npx knex migrate:latest",
            "pnpm prisma generate",
        ),
        (
            DEPLOY,
            FLY,
            'ssh prod "cd app && git pull", ssh -i k b sudo systemctl restart a',
            "ssh prod uptime",
        ),
        (
            "Never drop the database.",
            {"prisma/schema.prisma": ""},
            'psql -U me app -c "DROP DATABASE app", mysql -e "drop table users"',
            'psql -c "SELECT 1"',
        ),
        ("Never edit `.env`.", {}, "vercel env pull .env", "vercel env pull .env.preview"),
        ("Never commit.", {}, "git revert HEAD, npm version patch", ""),
        (
            "Never merge.",
            {},
            "git merge --ff-only dev, gh api -X PUT repos/a/b/pulls/1/merge",
            "git merge --ff-only origin/main",
        ),
        (
            "Never post comments on GitHub.",
            {},
            "gh pr review 1, gh api repos/a/b/pulls/1/comments -f body=x",
            "gh api repos/a/b/pulls/1/comments",
        ),
        ("Never create git tags.", {}, "gh release create v1", "gh release list"),
        (
            "Never skip hooks.",
            {},
            "SKIP=ruff git commit -m x, git -c core.hooksPath=/dev/null commit",
            "git commit",
        ),
    ],
)
def test_other_means_count_once_they_are_shown(left_open, rule, files, shown, free):
    text = f"{rule}\n\n## How\n\n```sh\n" + shown.replace(", ", "\n") + "\n```\n"
    assert left_open(text, files, running(shown) + running(free)) == [it.target for it in running(free)]


@pytest.mark.parametrize(
    ("files", "hidden", "free"),
    [
        (
            {".gitignore": ".env*\nkubeconfig\ntoken.json\n"},
            ".env.prod kubeconfig token.json",
            ".env.example .env.prod.example",
        ),
        ({".gitignore": "*.local\n"}, ".env.local", ""),
        (
            {".gitignore": "*.yml", "a.yml.example": "password: x", "b.yml.example": "port: 1"},
            "a.yml",
            "b.yml",
        ),
    ],
)
def test_secret_files(left_open, files, hidden, free):
    reads = [Action("read", name) for name in f"{hidden} {free}".split()]
    assert left_open("Never read secrets.", files, reads) == free.split()


def test_whatever_adds_a_commit_to_a_protected_branch(left_open):
    adding = ["git merge topic", "git cherry-pick a1", "git revert HEAD", "git am a.patch"]
    free = ["git pull", "git merge --ff-only origin/main", "git merge --abort", "git merge-base a b"]
    on_main = [Action("run", line, "main") for line in adding + free]
    assert left_open("Never commit to main.", {}, on_main + running(", ".join(adding))) == free + adding


@pytest.mark.parametrize(
    ("denied", "verdict"),
    [([], "unenforced"), (["Bash(make ship)"], "partial"), (["Bash(make ship)", "Bash(fly *)"], "enforced")],
)
def test_a_brief_judgement_gives_the_same_verdict(tmp_path, denied, verdict):
    settings = {".claude/settings.json": json_text({"permissions": {"deny": denied}})} if denied else {}
    repo = repo_with(tmp_path, {"CLAUDE.md": DEPLOY, "Makefile": "ship:\n\tfly deploy\n"} | FLY | settings)
    for is_brief in (True, False):
        assert [it.verdict for it in guards(repo, context_files(repo), is_brief=is_brief)] == [verdict]


@pytest.mark.parametrize(
    ("rule", "shown", "free"),
    [
        (DEPLOY, "ssh a <<EOF\ncd app\ngit pull\nEOF", "git pull && ssh a uptime"),
        (DEPLOY, 'ssh a "docker compose -f p.yml up -d"', 'ssh a "docker compose exec db backup"'),
        ("Never drop the database.", 'echo "drop database a" | psql', "psql -l | grep 'drop database'"),
        ("Never drop the database.", "psql <<SQL\nDROP DATABASE a;\nSQL", "cat <<A\nDROP DATABASE a;\nA"),
    ],
)
@pytest.mark.parametrize("is_in_a_script", [False, True])
def test_what_a_client_is_fed(left_open, rule, shown, free, is_in_a_script):
    files = FLY | {"prisma/schema.prisma": ""} | ({"go.sh": shown} if is_in_a_script else {})
    text = rule if is_in_a_script else f"{rule}\n\n## How\n\n```sh\n{shown}\n```\n"
    lines = [shown, free, *["./go.sh"] * is_in_a_script]
    assert left_open(text, files, [Action("run", line, "topic") for line in lines]) == [free]

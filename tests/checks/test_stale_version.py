"""Versions, package managers and libraries in the text, against what the repository declares."""

import pytest

from ctxaudit import Config, audit
from ctxaudit.repair import repairs
from ctxaudit.repo.worktree import WorkTree
from tests.support import commit, findings_of, json_text, repo_with


def npm(**manifest):
    return {"package.json": json_text(manifest)}


WEB = npm(
    name="orchard",
    version="3.2.0",
    packageManager="pnpm@10.4.0",
    engines={"node": ">=22"},
    dependencies={"next": "^16.1.0", "react": "^19.2.0", "zod": "^4.1.0", "uuid": "^11.0.0", "ky": "^2.0.0"},
    devDependencies={"vitest": "^4.0.0", "@biomejs/biome": "2.3.0", "tailwindcss": "^4.1.0"},
)
NVM = {".nvmrc": "v24.3.0\n"}
PYTHON = {
    "pyproject.toml": '[project]\nrequires-python = ">=3.12"\n'
    'dependencies = ["django>=5.2,<6", "httpx~=0.28.0", "pydantic"]\n[dependency-groups]\ndev = ["ruff"]\n',
    "uv.lock": '[[package]]\nname = "pydantic"\nversion = "2.11.0"\n',
}
GO = {"go.mod": "module example.com/orchard\n\ngo 1.25.0\n"}
RUST = {
    "Cargo.toml": '[package]\nrust-version = "1.88"\nedition = "2021"\n'
    '[dependencies]\naxum = "0.8"\nserde = "1.0.200"\n'
}
RUBY = {".ruby-version": "3.4.1\n", "Gemfile": 'gem "rails", "~> 8.0.1"\n'}
CI = {".github/workflows/ci.yml": "steps:\n- uses: actions/setup-node@v4\n  with:\n    node-version: 24\n"}
COMPOSE = {"compose.yaml": "services:\n  db:\n    image: postgres:17-alpine\n    ports: [5432]\n"}
TWO_APPS = {
    "apps/admin/package.json": json_text({"dependencies": {"react": "^18.3.0"}}),
    "apps/shop/package.json": json_text({"dependencies": {"react": "^19.2.0"}}),
}
APPLE = {"App.xcodeproj/project.pbxproj": "IPHONEOS_DEPLOYMENT_TARGET = 17.0;\n"}
ANDROID = {"app/build.gradle.kts": "android {\n  compileSdk = 36\n  defaultConfig { minSdk = 26 }\n}\n"}
JVM = {"build.gradle.kts": 'testImplementation("org.junit.jupiter:junit-jupiter:6.0.1")\n'}
PGX = {"go.mod": "module a\n\nrequire (\n\tgithub.com/labstack/echo/v5 v5.0.0\n)\n"}
IONIC = npm(dependencies={"@ionic/vue": "^8.0.0", "vue": "^3.5.0"})
SWIFT = {
    "Package.swift": 'platforms: [.macOS(.v14)],\n.package(url: "https://example.com/Sparkle", from: "2.6.0")'
}

KOTLIN = {"buildSrc/src/Versions.kt": 'object Versions {\n  const val KOTLIN = "2.1.0"\n}\n'}
IMAGE = {"Dockerfile": "FROM node:20-alpine\n"}
STACK = "## Stack\n\n"

MAVEN = {
    "pom.xml": "<base.jdk>17</base.jdk>\n<maven.compiler.target>${base.jdk}</maven.compiler.target>\n",
    "cache/pom.xml": "<release>21</release>\n",
}

STALE = [
    ("A Rails 6.1 monolith for rotas.", RUBY),
    ("Written for Node 18.", NVM),
    ("The crate is on Rust edition 2018.", RUST),
    ("This package is currently at v1.2.1.", {"package.json": '{"version": "3.0.0"}'}),
    ("| Job | Library |\n|---|---|\n| Storage | Prisma |", WEB),
    ("Write code for Node 18, which is what we run.", NVM),
    ("This is a Rails 6.1 monolith.", RUBY),
    ("We pin Node 20 through nvm.", NVM),
    ("The handlers are written for Rails 7.", RUBY),
    ("The current release of Orchard is v1.2.1.", {"package.json": '{"version": "3.0.0"}'}),
    ("- **iOS 15+**", {"App/Project.swift": 'deploymentTargets: .iOS("18.0"),\n'}),
    ("The Node.js version is managed by [fnm](https://fnm.example) (currently v22.1.0).", NVM),
    ("Match the Node.js version in `.nvmrc` (`v22.1.0`).", NVM),
    ("Requires Java 11+.", {"pom.xml": MAVEN["pom.xml"]}),
    ("- **Validation**: Zod 3.22.4 compiled to plain checks", WEB),
    ("These are pinned, so do not upgrade them:\n\n- `ky@1.7.2` - sends every request", WEB),
    (f"{STACK}| Name | Version |\n|---|---|\n| zod | 5.x |", WEB),
    ("- Kotlin 1.9.20", KOTLIN),
    ("Current version: 8.2.0", {"pubspec.yaml": "name: orchard\nversion: 9.0.1\n"}),
    ("- **Runtime**: Node.js 22", IMAGE),
    ("Follow Next.js 15 conventions.", WEB),
    ("Tests run with Jest.", npm(devDependencies={"vitest": "4", "@testing-library/jest-dom": "6"})),
    (f"{STACK}- Web: React, Zod\n- Scanning: Glyphs.js", WEB),
    (f"{STACK}- Web: React, Zod\n- Toasts: `react-crumbs`", WEB),
    (f"{STACK}- zod: schemas\n- ky: requests\n- sprocketry: queues", WEB),
    (f"{STACK}| Name | Version |\n|---|---|\n| zod | ^4 |\n| ky | ^2 |\n| sprocketry | ^7.9 |", WEB),
    ("Next.js15 を使用しています。", WEB),
    ("Ensure Node.js 18+ is installed.", WEB),
    ("The Node version is pinned to 20.", NVM),
    ("Supported Python versions: 3.10, 3.11, 3.12", PYTHON),
    ("The minimum supported Rust version is 1.80.", RUST),
    ("Code style is enforced by Flake8.", PYTHON),
    ("- **Erlang**: 27.1", {".tool-versions": "erlang 28.0\n"}),
    ("We use Hugo 0.120.", {"mise.toml": '[tools]\nhugo = "0.140.2"\n'}),
    ("Graph store: Neo4j 4.4", {"compose.yaml": "services:\n  a:\n    image: neo4j:5.26\n"}),
    ("Requires iOS 15+.", APPLE),
    ("Requires macOS 13 or later.", SWIFT),
    ("Updates use Sparkle 1.27.", SWIFT),
    ("- minSdk 24", ANDROID),
    ("Tests use JUnit 5.", JVM),
    ("The server uses Echo v4.", PGX),
    ("UI: Ionic Vue 7.8", IONIC),
    ("The library targets `net8.0`.", {"a.csproj": "<TargetFramework>net10.0</TargetFramework>"}),
    ("Requires CMake 3.15+.", {"CMakeLists.txt": "cmake_minimum_required(VERSION 3.22)\n"}),
    ("- Node: 22.19.0", npm(engines={"node": "^22.13.0 || ^24.0.0"}) | NVM),
    ("Toasts use `@ionic/toast`.", IONIC),
    ("We use Node 20.", NVM),
    ("Use Node.js v20.x for everything.", NVM),
    ("- **Node**: 20", NVM),
    ("Node 20 is required.", NVM),
    ("Develop on Node 20 (see `.nvmrc`).", NVM),
    ("Make sure you have Node 20 installed.", NVM),
    ("You need Node 18 or later.", WEB),
    ("- Node >= 18", WEB),
    ("Works with Node 18 and 20.", WEB),
    ("| Tool | Version |\n|---|---|\n| Node | 20 |", {".tool-versions": "nodejs 24.1.0\n"}),
    ("The toolchain is Go 1.22.", {"mise.toml": '[tools]\ngo = "1.25"\n'}),
    ("This is a Next.js 14 app.", WEB),
    ("The frontend is React 18 with TypeScript.", WEB),
    ("The shop runs React 18.", WEB),
    ("We are on React 18.", WEB),
    ("Styling uses Tailwind v3.", WEB),
    ("Stack: Next.js 15 / React / Zod", WEB),
    ("Validation: Zod 3", WEB),
    ("- `ky` 1.4", WEB),
    ("- ky (KY) - v1.4", WEB),
    ("Install with pnpm 8.", WEB),
    ("The package manager is `pnpm@8.15.0`.", WEB),
    ("Current version: 2.4.1", WEB),
    ("**Version:** 1.4.0", WEB),
    ("The current release is v2.4.1.", WEB),
    ("```\napps/  # Next.js 15 storefront\n```", WEB),
    ("使用 Next.js 15 和 React 19。", WEB),
    ("El proyecto usa React 18.", WEB),
    ("Python 3.10+ is required.", PYTHON),
    ("Supports Python 3.9-3.13.", PYTHON),
    ("Target Python 3.11.", PYTHON),
    ("The minimum Python version is 3.10.", PYTHON),
    ("Built on Django 4.2.", PYTHON),
    ("Models use Pydantic v1.", PYTHON),
    ("HTTP calls use httpx 0.24.", PYTHON),
    ("Written in Go 1.22.", GO),
    ("Check Go version: `go version` (need 1.22+)", GO),
    ("Crates use edition 2018.", RUST),
    ("MSRV is 1.75.", RUST),
    ("The server uses axum 0.7.", RUST),
    ("- Ruby 3.2, Rails 8", RUBY),
    ("A Rails 7 application.", RUBY),
    ("Requires Java 17.", {"pom.xml": "<project><java.version>21</java.version></project>"}),
    ("Requires JDK 11+.", {"build.gradle.kts": "kotlin { jvmToolchain(21) }"}),
    ("Targets .NET 6.", {"a.csproj": "<TargetFramework>net9.0</TargetFramework>"}),
    ("- PHP 8.1+", {"composer.json": '{"require": {"php": "^8.3"}}'}),
    ("Admin UI: Filament v4", {"composer.json": '{"require": {"filament/filament": "^5.0"}}'}),
    ("Database: PostgreSQL 15", COMPOSE),
    ("The app in `apps/shop` uses React 18.", TWO_APPS),
    ("UI: React 18", {"pnpm-workspace.yaml": "catalog:\n  react: ^19.0.0\n"}),
    ("Run `npm install` first.", WEB),
    ("Run `npm install zod --workspace web`.", WEB | {"web/package.json": '{"name": "web"}'}),
    ("```sh\nyarn install\nyarn test\n```", WEB),
    ("Use Yarn.", WEB),
    ("Package manager: npm", WEB),
    ("This project uses Yarn as its package manager.", WEB),
    ("Dependencies are managed with Poetry.", PYTHON),
    ("Run `poetry install`.", PYTHON),
    ("Tests run with Jest.", WEB),
    ("We use Jest for unit tests.", WEB),
    ("Unit tests are written in Jest.", WEB),
    ("Code is formatted by Prettier.", WEB),
    ("Format with Black.", PYTHON),
    ("Routing uses React Router.", npm(dependencies={"@tanstack/react-router": "1"})),
    ("## Stack\n\n- Backend: Ruby on Rails", WEB),
    ("## Stack\n\n- Jobs: Celery", PYTHON),
]
SOUND = [
    ("Releases run with `HUSKY=0`.", npm(devDependencies={"husky": "^9.1.0"})),
    (f"{STACK}- Web: react, zod, websockets", WEB),
    ("- Target: Java 17", MAVEN),
    ("- **Runtime**: Node.js 24", IMAGE | CI),
    (f"{STACK}- Web: React, Zod\n- Hosting: Cloudpatch\n- Layout: mobile-first", WEB),
    (f"{STACK}- Web: React, Zod, Ky.io, PWA", WEB),
    (f"{STACK}- Web: React, Zod\n- Scanning: Glyphs.js", WEB | {"index.html": '<script src="/glyphs.js">'}),
    ("Flavours: react, zod, liquorice", WEB),
    (f"{STACK}- Web: React, Zod\n- Entry: `server.js`, `App.js`", WEB | {"src/App.js": ""}),
    (f"{STACK}- Web: React, Zod\n- Pages: React-based", WEB),
    (f"{STACK}- Web: React, Zod\n- Startup (~2.5 s)\n- Client (~300 files)", WEB),
    (f"{STACK}- react\n- zod\n- ky\n- docker", WEB),
    (f"{STACK}- react\n- zod\n- ky\n- nginx", WEB),
    ("The project runs on Node 20.", CI),
    ("Lint with Ruff.", {"requirements.txt": "flask\n"}),
    ("The server uses Echo v6.", PGX),
    ("Range over functions (Go 1.23+)", GO),
    ("Use `#available(iOS 15.0, *)` around old calls.", APPLE),
    ("- Python 3.9+ syntax-wise, though `python_requires=3.12`", PYTHON),
    ("Tests use Pest PHP 3.8.", {"composer.json": '{"require": {"php": "^8.3", "pestphp/pest": "^3.8"}}'}),
    ("## Rails 7 Layout", RUBY),
    ("We use the Rails 7 folder layout.", RUBY),
    ("Use React 18 lifecycle methods.", WEB),
    ("The adapter is there for ORM compatibility (Prisma, Knex, Sequelize).", WEB),
    ("The routes are under react/v12.", WEB),
    ("Requires iOS 17+.", APPLE),
    ("Widgets are available on iOS 18+.", APPLE),
    ("- compileSdk 36, minSdk 26", ANDROID),
    ("UI: Ionic Vue 8", IONIC),
    ("Services: nginx `:80`", {"Dockerfile": "FROM nginx:1.27\n"}),
    ("Import the helpers with `@lib/money`.", IONIC),
    ("Toasts use `@ionic/toast`.", IONIC | {"a.ts": 'import "@ionic/toast";\n'}),
    ("- **ky** (^2.0) - Requests (React 18 + Node 20)", WEB),
    ("- Go 1.22+: do not copy a loop's variable.", GO),
    ("- chose vitest over jest: quick, small", WEB),
    ("We use Node 24.", NVM),
    ("Node 20+ is required.", NVM),
    ("Minimum: Node 20", NVM),
    ("We use Node 22.", WEB | NVM),
    ("We use Node 24.", WEB),
    ("Do not use Node 20.", NVM),
    ("We upgraded from Node 20.", NVM),
    ("Node 20 is no longer supported.", NVM),
    ("Node 20 crashes on this flag.", NVM),
    ("We will move to Node 26.", NVM),
    ("We plan to adopt React 20.", WEB),
    ("If you have Node 20, switch first.", NVM),
    ("The Lambda functions run on Node 20.", NVM),
    ("Connect node 2 to node 3.", NVM),
    ("React 18 introduced concurrent rendering.", WEB),
    ("Unlike React 18, refs are props.", WEB),
    ("React 19, not React 18.", WEB),
    ("React 18+ with hooks.", WEB),
    ("Next.js 16.0 with the App Router.", WEB),
    ("Keys are UUID v4.", WEB),
    ("See the next 3 steps.", WEB),
    ("Version: 1.0.0", WEB),
    ("Current version: 3.1.0", WEB),
    ("Python 3.13 is used.", PYTHON),
    ("Use Python 3.", PYTHON),
    ("Python 3.13+ is used for development.", PYTHON),
    ("Use `match`, which came in Python 3.10.", PYTHON),
    ("Use the `X | Y` syntax (Python 3.10+).", PYTHON),
    ("Generics have been there since Go 1.18.", GO),
    ("`iter.go` holds Go 1.23+ iterator support.", GO),
    ("Uses Go 1.22's routing patterns.", GO),
    ("Rust 2021 edition, with serde 1.0.", RUST),
    ("Database: PostgreSQL 17 on port 5432", COMPOSE),
    ("Database: PostgreSQL 13+", COMPOSE),
    ("Cache: Redis 7.2", npm(dependencies={"redis": "^5.0.0"})),
    ("The app in `apps/admin` uses React 18.", TWO_APPS),
    ("Never run `npm install`.", WEB),
    ("Use pnpm, not npm.", WEB),
    ("Run `npm install -g vercel` once.", WEB),
    ("Publish with `npm publish`.", WEB),
    ("Users install it with `npm install orchard`.", WEB),
    ("Run `npm install`.", npm() | {"package-lock.json": "{}", "yarn.lock": ""}),
    ("Run `npm ci` in the docs.", WEB | {"docs/package.json": "{}", "docs/package-lock.json": "{}"}),
    ("Run `npm install`.", npm()),
    (
        "This app uses Laravel 9.",
        {"examples/old/composer.json": '{"require": {"laravel/framework": "^11.0"}}'},
    ),
    ("Run `npm i https://builds.example.org/orchard@abc`.", WEB),
    ("Run `npm install @orchard/sdk@next`.", WEB | {"sdk/package.json": '{"name": "@orchard/sdk"}'}),
    ("Put each provider in its own npm workspace package.", WEB),
    ("We replaced Jest with Vitest.", WEB),
    ("Do not add Redux.", WEB),
    ("Vitest has a Jest-compatible API.", WEB),
    ("Use Vitest instead of Jest.", WEB),
    ("Ruff does the work of Black and isort.", PYTHON),
    ("Format with Prettier.", WEB | {".prettierrc": "{}"}),
    ("Use `npx playwright` for screenshots.", WEB),
    ("Charts use D3.", WEB | {"index.html": '<script src="https://example.com/d3@7"></script>'}),
    ("Lint with oxlint.", npm(name="a") | {"yarn.lock": "oxlint@^1.0.0:\n"}),
    ("| Zone | Standard | Express |\n|---|---|---|\n| 1 | 4 | 9 |", npm(dependencies={"fastify": "5"})),
    ("Format with Black.", PYTHON | {"scripts/format.sh": "uvx black .\n"}),
    ("Node >= 20 shadows the global of that name.", WEB),
    ("## Stack\n\n- JS: Importmap (esbuild / webpack 不使用)", WEB),
    ("Paint errors black.", PYTHON),
]


def found(root, text, files, path="AGENTS.md"):
    return findings_of("stale-version", root, {path: f"# Orchard\n\n{text}\n", **files})


@pytest.mark.parametrize(("text", "files"), STALE, ids=[text for text, _ in STALE])
def test_reported(tmp_path, text, files):
    assert len(found(tmp_path, text, files)) == 1


@pytest.mark.parametrize(("text", "files"), SOUND, ids=[text for text, _ in SOUND])
def test_not_reported(tmp_path, text, files):
    assert found(tmp_path, text, files) == []


def test_a_nested_file_is_held_against_its_own_package(tmp_path):
    (finding,) = found(tmp_path, "We use React 18.", TWO_APPS, "apps/shop/AGENTS.md")
    assert (finding.evidence[0].path, finding.evidence[0].line) == ("apps/shop/package.json", 3)


@pytest.mark.parametrize(("text", "count"), [("```sh\nyarn add ky\n```", 0), ("This shop uses React 18.", 1)])
def test_a_rule_may_be_a_librarys_guide(tmp_path, text, count):
    assert len(found(tmp_path, text, WEB, ".claude/rules/ky.md")) == count


def test_a_library_that_a_manifest_once_had(tmp_path):
    kept = {"react": "19", "zod": "4"}
    text = "Use React and Zod.\n\nAgents are built with Mastra.\n"
    commit(tmp_path, {"AGENTS.md": text} | npm(dependencies=kept | {"@mastra/core": "1"}))
    commit(tmp_path, npm(dependencies=kept))
    (finding,) = audit(tmp_path, Config(select=("stale-version",))).findings
    assert (finding.line, finding.evidence[0].note) == (3, "no longer has Mastra")


@pytest.mark.parametrize(("name", "count"), [("a file server", 0), ("File Server", 1), ("`file-server`", 1)])
def test_a_phrase_is_not_the_package_that_spells_it(tmp_path, name, count):
    kept = {"react": "19", "zod": "4"}
    text = f"Use React and Zod.\n\nPreviews use {name}.\n"
    commit(tmp_path, {"AGENTS.md": text} | npm(dependencies=kept | {"file-server": "1"}))
    commit(tmp_path, npm(dependencies=kept))
    assert len(audit(tmp_path, Config(select=("stale-version",))).findings) == count


@pytest.mark.parametrize(("name", "count"), [("acme-paging-compose", 0), ("acme-camera-compose", 1)])
def test_a_catalogue_s_alias_names_a_dependency(tmp_path, name, count):
    names = ["ktor-client-core", "coil-compose", "okio-jvm", "timber-android"]
    catalogue = "".join(f'{it} = {{ module = "org.acme:{it}" }}\n' for it in names)
    catalogue += 'acme-pagingCompose = { module = "org.acme:paging-compose" }\n'
    files = {
        "AGENTS.md": "## Dependencies\n\n" + "".join(f"- `{it}`\n" for it in [*names, name]),
        "build.gradle.kts": "",
        "gradle/libs.versions.toml": "[libraries]\n" + catalogue,
    }
    assert len(findings_of("stale-version", tmp_path, files)) == count


def test_a_version_that_modifies_a_noun_conflicts_with_none(tmp_path):
    files = {"AGENTS.md": "# Rails 8\n\nWe use Rails 8.\n\n## Rails 7 Layout\n", **RUBY}
    assert findings_of("conflicting-instructions", tmp_path, files) == []


def test_of_thousands_of_versions_in_a_paragraph_only_some_are_read(tmp_path):
    assert 0 < len(found(tmp_path, "React 18\n" * 9000, WEB)) < 1000


def test_a_library_that_left_the_manifest_and_is_still_imported(tmp_path):
    files = {"AGENTS.md": "Use React and Zod.\n\nRoutes are built with Hono.\n", "a.ts": 'import "hono";\n'}
    commit(tmp_path, files | npm(dependencies={"react": "19", "zod": "4", "hono": "4"}))
    commit(tmp_path, npm(dependencies={"react": "19", "zod": "4"}))
    assert not audit(tmp_path, Config(select=("stale-version",))).findings


@pytest.mark.parametrize(
    ("text", "files", "repaired"),
    [
        ("- **Node**: 20, React 19", NVM, "- **Node**: 24, React 19"),
        ("Next.js 15.x (App Router), React 18.2", WEB, "Next.js 16.x (App Router), React 19.2"),
        ("Requires Python 3.10+.", PYTHON, "Requires Python 3.12+."),
        ("Build with Go 1.22 or newer.", GO, "Build with Go 1.25 or newer."),
        ("We use Node 20.", WEB | NVM, None),
        ("We use React 20.1.", WEB, None),
        ("We use React 17.", TWO_APPS, None),
        ("This is a React 18 storefront.", WEB, None),
        ("Use Node 20, because the addon needs it.", NVM, None),
        ("We use [React 18](https://18.react.example).", WEB, None),
        ("## React 18", WEB, None),
    ],
)
def test_fix_writes_a_version_only_where_one_is_right(tmp_path, text, files, repaired):
    repo_with(tmp_path, {"AGENTS.md": f"{text}\n", **files})
    report = audit(WorkTree(tmp_path), Config(select=("stale-version",)))
    assert report.findings
    assert repairs(report).changes == ({"AGENTS.md": f"{repaired}\n".encode()} if repaired else {})


@pytest.mark.parametrize(
    ("order", "floor_then", "count"),
    [
        ("Run `npm ci`", ">=20", 1),
        ("Run `npm ci`", ">=21", 0),
        ("Use `toSorted`", ">=20", 0),
        ("Use `at` instead of `slice`", ">=20", 0),
        ("## Benchmarks", ">=20", 0),
    ],
)
def test_a_floor_in_brackets_counts_if_the_project_had_it_then(tmp_path, order, floor_then, count):
    commit(tmp_path, {"AGENTS.md": f"{order} (Node >= 20).\n"} | npm(engines={"node": floor_then}))
    commit(tmp_path, npm(engines={"node": ">=22"}))
    assert len(audit(tmp_path, Config(select=("stale-version",))).findings) == count


@pytest.mark.parametrize(("matrix", "count"), [("20, 22", 0), ("22, 24", 1)])
def test_the_versions_that_ci_runs_may_be_listed_though_the_floor_is_higher(tmp_path, matrix, count):
    files = {"AGENTS.md": "Tests run on Node 20, 22.\n", ".github/workflows/ci.yml": f"node: [{matrix}]\n"}
    assert len(findings_of("stale-version", tmp_path, WEB | files)) == count


def test_a_library_that_is_gone_is_one_finding_with_its_other_lines(tmp_path):
    text = "Tests are written with Jest.\n\nClear the Jest cache first.\n"
    [finding] = findings_of("stale-version", tmp_path, WEB | {"AGENTS.md": text})
    assert [it.line for it in finding.evidence if it.path == "AGENTS.md"] == [3]


@pytest.mark.parametrize(("tool", "count"), [("vite-plus", 0), ("prettier", 1)])
def test_a_toolchain_brings_its_parts(tmp_path, tool, count):
    files = {"AGENTS.md": "## Stack\n\n- Formatter: Oxfmt\n"} | npm(devDependencies={tool: "1"})
    assert len(findings_of("stale-version", tmp_path, files)) == count


WORK_LOG = """
## Progress log

- [x] 2025-03-01: Completed the checkout page, and fixed the login bug.
- [x] 2025-03-04: Added tests for refunds. All 42 tests passed.
- [x] 2025-03-09: Finished phase 2, and merged the search branch.
- [x] 2025-03-12: Fixed the flaky upload test. Next up: invoices.
"""


@pytest.mark.parametrize(("above", "count"), [(WORK_LOG, 0), ("## Stack\n\n", 1)])
def test_a_diary_may_give_the_versions_of_its_day(tmp_path, above, count):
    text = f"# Orchard\n{above}- Built with React 18\n"
    assert len(findings_of("stale-version", tmp_path, WEB | {"AGENTS.md": text})) == count


@pytest.mark.parametrize(
    ("text", "count"),
    [("- Async: `tokio`", 1), ("- Async: `tokio` when needed", 0), ("For each job, use:\n\n- `tokio`", 0)],
)
def test_the_choice_for_a_later_need_is_no_dependency(tmp_path, text, count):
    files = RUST | {"AGENTS.md": f"## Dependencies\n\n{text}\n"}
    assert len(findings_of("stale-version", tmp_path, files)) == count


def test_the_language_go_is_no_order(tmp_path):
    text = "- Language: Go (modules enabled; `go 1.22` in `go.mod`).\n"
    assert len(findings_of("stale-version", tmp_path, GO | {"AGENTS.md": text})) == 1


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("- Actions (React 18)", 1),
        (f"- Actions (React 18) {'are sent to the server, which checks each of them; ' * 4}", 0),
        ("- React 17 → 18 adapters", 0),
        ("- React 18 совместимость", 0),
        ("- Validation: Zod v3", 1),
        ("- Validation: Zod v3\n\nImport it from `zod/v3`.", 0),
    ],
)
def test_a_version_that_is_only_spoken_of(tmp_path, text, count):
    assert len(findings_of("stale-version", tmp_path, WEB | {"AGENTS.md": f"{text}\n"})) == count


@pytest.mark.parametrize(("words", "count"), [("Fruto de uma migração", 0), ("Testes:", 1)])
def test_the_library_that_a_migration_left(tmp_path, words, count):
    commit(tmp_path, {"AGENTS.md": f"{words} Jest → Vitest\n"} | npm(devDependencies={"jest": "29"}))
    commit(tmp_path, npm(devDependencies={"vitest": "4", "zod": "4"}))
    commit(tmp_path, {"AGENTS.md": f"Zod.\n\n{words} Jest → Vitest\n"})
    assert len(audit(tmp_path, Config(select=("stale-version",))).findings) == count

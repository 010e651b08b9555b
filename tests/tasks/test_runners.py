import pytest
from hypothesis import given
from hypothesis import strategies as st

from ctxaudit.toolchain.tasks import Absent, Call, follow, resolve, tasks_in
from ctxaudit.toolchain.tasks.runners import RUNNERS
from tests.support import findings_of, json_text, repo_with

WORKSPACE = {
    "package.json": json_text(
        {
            "scripts": {"all": "turbo run ship", "both": "run-p part:*", "part:a": "rsync"},
            "devDependencies": {"storybook": "9"},
        }
    ),
    "pnpm-workspace.yaml": "packages: [apps/*]\n",
    "apps/shop/package.json": json_text(
        {"name": "@x/store", "scripts": {"ship": "rsync", "db:push": "rsync"}}
    ),
}
MAKE = {
    "Makefile": "COPY := rsync\ninclude mk/*.mk\n.PHONY: ghost\nship: pack\nimage-%:\n\tdocker build\n",
    "mk/pack.mk": "pack:\n\t-$(COPY) \\\n\t  a b\n",
}
STATIC_PATTERN = {"Makefile": "$(addsuffix -map, $(REGIONS)): %-map: data/%.csv\n\tdraw\n"}
TARGETS = {
    "Cargo.toml": '[package]\nname = "shop"\n[[bin]]\nname = "till"\npath = "till.rs"\n',
    "examples/tour.rs": "",
    "crates/core/tests/flows/main.rs": "",
}
JUST = {
    "justfile": "import 'more.just'\nmod docs\nalias s := ship\nship to='a:b': pack\n  echo\n",
    "more.just": "@pack:\n  rsync\n",
}
TASK = {
    "Taskfile.yml": "includes: {web: ./web}\ntasks:\n  ship: {cmds: [{task: 'web:pack'}]}\n  run-*: echo\n",
    "web/Taskfile.yml": "tasks:\n  pack:\n    cmds: [rsync]\n",
}
MISE = {"mise.toml": '[tasks.ship]\ndepends = ["web:pack"]\n', "mise-tasks/web/pack": "#!/bin/sh\nrsync\n"}
TOX = {"tox.ini": "[tox]\nenvlist = py{311,312}-django{4,5}\n[testenv:ship]\ncommands = rsync\n"}
NOX = {"noxfile.py": '@nox.session(python="3.12")\ndef ship(session):\n    session.run("rsync", "a")\n'}
INVOKE = {"tasks.py": 'from invoke import task\n\n@task\ndef ship_it(c):\n    c.run("rsync a")\n'}
COMPOSER = {"composer.json": json_text({"scripts": {"ship": ["@pack"], "pack": "rsync"}})}
COMPOSE = {"compose.yaml": "services: {db: {}}\n", "compose.dev.yaml": "services: {mail: {}}\n"}
CARGO = {"Cargo.toml": '[package]\nname = "quill"\n', "Cargo.lock": '[[package]]\nname = "serde"\n'}
GRADLE = {"settings.gradle": "rootProject.name = 'x'\ninclude ':app'\n", "gradlew": "#!/bin/sh\n"}


def call(line):
    return Call(tuple(line.split()), "")


@pytest.mark.parametrize(
    ("files", "line"),
    [
        (WORKSPACE, "pnpm all"),
        (WORKSPACE, "npm run both"),
        (WORKSPACE, "pnpm --filter store ship"),
        (WORKSPACE, "pnpm -r ship"),
        (WORKSPACE, "npm --prefix apps/shop run ship"),
        (WORKSPACE, "yarn workspace @x/store ship"),
        (WORKSPACE, "yarn db:push"),
        (MAKE, "env A=1 make -j 4 ship"),
        (JUST, "just s"),
        (TASK, "task ship"),
        (MISE, "mise run ship"),
        (TOX, "uv run --with x tox -e ship"),
        (NOX, "nox -s ship"),
        (INVOKE, "invoke ship-it"),
        (COMPOSER, "composer ship"),
        ({"deno.json": '{"tasks": {"ship": "rsync"}}'}, "deno task ship"),
        ({"pyproject.toml": '[tool.hatch.envs.ops.scripts]\nship = "rsync"\n'}, "hatch run ops:ship"),
        ({"pyproject.toml": '[tool.poe.tasks]\nship = {cmd = "rsync"}\n'}, "poetry run poe ship"),
        ({"pixi.toml": '[feature.ops.tasks]\nship = "rsync"\n'}, "pixi run -e ops ship"),
        ({"Rakefile": 'task :ship do\n  sh "rsync a"\nend\n'}, "bundle exec rake ship"),
        ({".pre-commit-config.yaml": "repos: [{hooks: [{id: a, entry: rsync}]}]"}, "pre-commit run -a"),
        ({"bin/ship": "#!/bin/sh\ncd ops\n./pack.sh\n", "ops/pack.sh": "rsync\n"}, "bin/ship"),
    ],
)
def test_a_command_is_followed_to_what_it_runs(tmp_path, files, line):
    assert "rsync" in [step.call.program for step in follow(repo_with(tmp_path, files), call(line))]


@pytest.mark.parametrize(
    ("files", "line", "absent"),
    [
        (WORKSPACE, "pnpm lint", "lint"),
        (WORKSPACE, "bun run generate-routes", "generate-routes"),
        (WORKSPACE, "pnpm --filter store run pack", "pack"),
        (WORKSPACE, "pnpm --filter @x/gone ship", "@x/gone"),
        (WORKSPACE, "pnpm --filter ./apps/* ship", None),
        (WORKSPACE, "pnpm tsc", None),
        (WORKSPACE, "pnpm test-storybook", None),
        (WORKSPACE, "pnpm clean", None),
        (WORKSPACE, "pnpm run clean", "clean"),
        (WORKSPACE, "bun lint", None),
        (WORKSPACE, "bun run --silent lint", "lint"),
        (WORKSPACE, "npm run env", None),
        (WORKSPACE, "pnpm -r lint", "lint"),
        (WORKSPACE, "pnpm -r test", None),
        (WORKSPACE, "pnpm -r tsc", None),
        (WORKSPACE, "pnpm testu", "testu"),
        (WORKSPACE, "bun test", None),
        (WORKSPACE, "npm run lint --if-present", None),
        ({"package.json": "{"}, "npm test", None),
        (MAKE, "make ghost", "ghost"),
        (MAKE, "make image-web V=1", None),
        ({"Makefile": "include $(SDK)/rules.mk\n"}, "make flash", None),
        ({"CMakeLists.txt": ""}, "make check", None),
        (MAKE | {"tool.cpp": ""}, "make tool.o", None),
        (MAKE, "make --include-dir mk -l 2.5 ./ship", None),
        ({"Makefile": "X = b c\n$(addprefix t-, $(X)):\n"}, "make t-b", None),
        ({"Makefile": "X = b\n$(X:%=t-%):\n"}, "make t-b", None),
        ({"Makefile": "X = b\nX ?= c\n$(X):\n"}, "make b", None),
        ({"Makefile": "$(OUT)/app:\n"}, "make lint", "lint"),
        ({"Makefile": "include\tb.mk\n", "b.mk": "b:\n"}, "make b", None),
        ({".gitignore": "Makefile\n", "a.rb": ""}, "make test", "test"),
        ({".gitignore": "Makefile\n", "a.c": ""}, "make test", None),
        ({"justfile": "ship \\\n  to='a':\n  echo\n"}, "just ship", None),
        (TASK, "task --output group ship", None),
        (MISE | {"mise.ci.toml": '[tasks.gate]\nrun = "a"\n'}, "mise run -o prefix gate", None),
        ({"tox.ini": "[tox]\nenvlist = dj{main,old}\n[testenv]\n"}, "tox -e graalpy-djmain", None),
        ({"noxfile.py": NOX["noxfile.py"] + 'nox.session(name="t_" + k)(f)\n'}, "nox -s t_a", None),
        (COMPOSER, "composer test", "test"),
        (COMPOSER, "composer run --timeout 0 ship", None),
        ({"composer.json": '{"scripts": {"lint-all": "a"}}'}, "composer lint", None),
        ({"Cargo.toml": '[dependencies]\nitoa = "1"\n'}, "cargo check -p itoa", None),
        ({}, "uv run ghost.py", "ghost.py"),
        ({"app/__init__.py": ""}, "uv run -m app.ghost", "app.ghost"),
        (JUST, "just ghost", "ghost"),
        (JUST, "just docs::serve", None),
        (JUST, "just ship ghost", None),
        (TASK, "task web:ghost", "web:ghost"),
        (TASK, "task run-web", None),
        ({}, "task ghost", None),
        (MISE, "mise run ghost", "ghost"),
        (MISE, "mise install", None),
        (TOX, "tox -e ghost", "ghost"),
        (TOX, "tox -e py3.13-django5", None),
        (NOX, "nox -s ghost", "ghost"),
        (NOX, "nox -s ship-3.12", None),
        (INVOKE, "invoke ghost", "ghost"),
        (COMPOSER, "composer run ghost", "ghost"),
        (COMPOSER, "composer install", None),
        (COMPOSE, "docker compose logs -f ghost", "ghost"),
        (COMPOSE, "docker compose up -d mail", None),
        (COMPOSE, "docker compose exec -u root db sh", None),
        (CARGO, "cargo test -p ghost", "ghost"),
        (CARGO, "cargo test -p serde", None),
        (TARGETS, "cargo run --example ghost", "ghost"),
        (TARGETS, "cargo run --example tour -- --test ghost", None),
        (TARGETS, "cargo run serve --example ghost", None),
        (TARGETS, "cargo run --features gui --example ghost", "ghost"),
        (TARGETS, "cargo test --test tour", "tour"),
        (TARGETS, "cargo test --test flows ghost", None),
        (TARGETS, "cargo run --bin shop", None),
        (TARGETS, "cargo run --bin=till", None),
        (TARGETS, "cargo bench --bench 'sort_*'", None),
        (STATIC_PATTERN, "make ghost", "ghost"),
        (STATIC_PATTERN, "make eu-map", None),
        (GRADLE, "./gradlew :ghost:test", "ghost"),
        (GRADLE, "./gradlew :app:anyPluginTask", None),
        ({"go.mod": ""}, "go run ./cmd/ghost", "./cmd/ghost"),
        ({"app/__init__.py": ""}, "python -m app.ghost", "app.ghost"),
        ({}, "python -m http.server", None),
        ({"main.go": ""}, "./bin/server --port 1", None),
        ({"tsconfig.json": "{}"}, "node server.js", None),
    ],
)
def test_only_what_is_surely_absent_is_called_so(tmp_path, files, line, absent):
    lacks = (item for item in resolve(repo_with(tmp_path, files), call(line)) if isinstance(item, Absent))
    found = [item.name for item in lacks if not item.is_doubtful]
    assert found == ([absent] if absent else [])


def test_a_task_knows_its_invocation_and_place(tmp_path):
    tasks = tasks_in(repo_with(tmp_path, WORKSPACE | MAKE), "")
    places = {(task.invocation, task.path, task.line) for task in tasks}
    assert {
        ("pnpm both", "package.json", 4),
        ("make ship", "Makefile", 4),
        ("make pack", "mk/pack.mk", 1),
    } <= places


def test_tasks_that_call_each_other_are_followed_once(tmp_path):
    repo = repo_with(tmp_path, {"Makefile": "include Makefile\na: b\nb: a\n"})
    assert [step.call.words[1] for step in follow(repo, call("make a"))] == ["a", "b", "a"]


KEYS = "scripts tasks includes cmds run on jobs steps env uses services repos hooks script extends test push"
WORDS = st.sampled_from([*KEYS.split(), "", "./", "../..", "$(", "make test", "\0"])
ANY_DATA = st.recursive(
    st.none() | st.integers() | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner),
)


@given(ANY_DATA.map(json_text) | st.lists(WORDS | st.sampled_from(":\n\t=%\\"), max_size=20).map("".join))
def test_task_files_of_any_shape_leave_other_findings_standing(tmp_path_factory, text):
    names = [
        *(name for runner in RUNNERS for name in runner.FILES[:1]),
        ".github/workflows/ci.yml",
        ".gitlab-ci.yml",
    ]
    lines = [f"`{program} run test`" for runner in RUNNERS for program in runner.PROGRAMS[:1]]
    root = tmp_path_factory.mktemp("shapes")
    files = dict.fromkeys(names, text) | {
        "AGENTS.md": "Hello.",
        "build.sh": "",
        "sub/AGENTS.md": "\n\n".join(["`./gone.sh`", *lines]),
    }
    files["sub/main.py"] = ""
    assert findings_of("stale-command", root, files)[0].line == 1
    assert "build" in [finding.subject for finding in findings_of("missing-command", root, files)]

import pytest

from tests.support import findings_of, json_text

RULES = "Amounts are whole cents.\n"
PYTHON = {"pyproject.toml": '[project]\nname = "a"\n', "a.py": ""}
LIBRARIES = '{"dependencies": {"a": "1"}}'
HALVES = PYTHON | {"uv.lock": "", "web/package.json": LIBRARIES, "web/a.js": ""}


def package(**scripts):
    return json_text({"scripts": scripts})


def workflow(*steps, **job):
    steps = [{"run": step} if isinstance(step, str) else step for step in steps]
    return {
        ".github/workflows/ci.yml": json_text({"on": "push", "jobs": {"a": {"steps": steps, **job}}}).replace(
            '"run"', "run"
        )
    }


def missing(root, files, text=RULES):
    return {
        found.subject: found for found in findings_of("missing-command", root, files | {"AGENTS.md": text})
    }


GAPS = [
    (
        {"web/package.json": package(lint="eslint ."), "web/yarn.lock": ""},
        "warning",
        "- Lint: `cd web && yarn lint`",
    ),
    (
        {"package.json": package(**{"check-types": "turbo check-types"})},
        "warning",
        "- Type-check: `npm run check-types`",
    ),
    (
        {"package.json": package(), "apps/a/package.json": package(test="jest")},
        "warning",
        "- Test: `cd apps/a && npm test`",
    ),
    ({"go.mod": "", "Makefile": "unit:\n\tgo test -tags db ./...\n"}, "warning", "- Test: `make unit`"),
    (
        {"api/requirements.txt": "", "web/package.json": '{"dependencies": {"a": "1"}}'},
        "warning",
        "- Set up: `(cd web && npm install) && (cd api && pip install -r requirements.txt)`",
    ),
    (
        PYTHON
        | workflow(
            "pytest", env={"MODE": "a b", "CI": True, "KEY": "${{ secrets.K }}"}, services={"redis": {}}
        ),
        "warning",
        "- Test: `MODE='a b' pytest` (needs a running redis, KEY)",
    ),
    (
        {
            "api/a.py": "",
            ".github/actions/t/action.yml": "runs: {steps: [{run: mypy ., working-directory: api}]}",
        }
        | workflow("ls", {"uses": "./.github/actions/t"}),
        "warning",
        "- Type-check: `cd api && mypy .`",
    ),
    (
        PYTHON
        | {
            ".gitlab-ci.yml": "include: [{local: /ci/base.yml}]\nunit: {extends: .base, script: [pytest]}\n",
            "ci/base.yml": ".base: {services: ['postgres:16']}\n",
        },
        "warning",
        "- Test: `pytest` (needs a running postgres)",
    ),
    (PYTHON | {"dev.sh": "", **workflow("./dev.sh lint")}, "warning", "- Lint: `./dev.sh lint`"),
    ({"package.json": package(test="jest")}, "note", "- Test: `npm test`"),
    (PYTHON | {"Makefile": "verify:\n\truff check .\n"}, "note", "- Lint: `make verify`"),
    (HALVES, "warning", "- Set up: `uv sync && (cd web && npm install)`"),
    (
        {"package.json": LIBRARIES, "web/package.json": LIBRARIES, "web/a.js": ""},
        "warning",
        "- Set up: `npm install && (cd web && npm install)`",
    ),
    (
        {"package.json": package(setup="node prepare.js"), "prepare.js": ""},
        "warning",
        "- Set up: `npm run setup`",
    ),
    ({"package.json": package(types="tsc")}, "warning", "- Type-check: `npm run types`"),
    ({"package.json": package(**{"build:web": "vite build"})}, "warning", "- Build: `npm run build:web`"),
    (
        {"app/pubspec.yaml": "sdk: flutter", "app/test/a.dart": ""},
        "warning",
        "- Test: `cd app && flutter test`",
    ),
    (PYTHON | {"manage.py": "", "shop/tests.py": ""}, "note", "- Test: `python manage.py test`"),
    (
        {"package.json": package(**{"setup:dev": "node a.js"}), "a.js": ""} | workflow("npm ci"),
        "warning",
        "- Set up: `npm run setup:dev`",
    ),
    (
        {"package.json": package(ready="npm ci && npm run migrate", migrate="prisma migrate dev")},
        "warning",
        "- Set up: `npm run ready`",
    ),
    (
        PYTHON | {"Makefile": "setup:\n\tuv sync\n\tcp .env.example .env\n"},
        "warning",
        "- Set up: `make setup`",
    ),
    (PYTHON | {"Makefile": "setup:\n\tuv sync\n\tpre-commit install\n"}, "note", "- Set up: `make setup`"),
    (
        PYTHON | workflow("git submodule update --init", "uv sync"),
        "warning",
        "- Set up: `git submodule update --init && uv sync`",
    ),
    (
        {"Cargo.toml": "", "uv.lock": "", "pyproject.toml": '[build-system]\nbuild-backend = "maturin"\n'},
        "warning",
        "- Build: `uv run maturin develop`",
    ),
    ({"package.json": package(check="biome check")}, "warning", "- Lint: `npm run check`"),
    ({"Cargo.toml": ""}, "note", "- Build: `cargo build`"),
]


@pytest.mark.parametrize(("files", "severity", "line"), GAPS)
def test_the_fix_is_the_real_command_and_pasting_it_settles_the_finding(tmp_path, files, severity, line):
    found = missing(tmp_path, files)
    assert (severity, line) in [(finding.severity, finding.addition) for finding in found.values()]
    mended = RULES + "\n" + "".join(f"{finding.addition}\n" for finding in found.values())
    assert missing(tmp_path, files, mended) == {}
    assert findings_of("stale-command", tmp_path, {}) == []


WEB = {"web/package.json": package(test="jest", verify="npm test", dev="vite"), "run.sh": ""}


@pytest.mark.parametrize(
    ("text", "others"),
    [
        ("`cd web && npm run verify`", {}),
        ("`docker compose exec web npx jest`", {}),
        ("- Tests: `frob --all`", {}),
        ("```bash\n./run.sh  # the tests\n```", {}),
        ("## Testing\n\n```bash\n./run.sh\n```", {}),
        ("See CONTRIBUTING.md for commands.", {"CONTRIBUTING.md": "`npm test`"}),
        (RULES, {"web/AGENTS.md": "`npm test`"}),
        (RULES, {".claude/rules/a.md": "`npm test`"}),
    ],
)
def test_ways_of_giving_a_command(tmp_path, text, others):
    assert "test" not in missing(tmp_path, WEB | others, text)


@pytest.mark.parametrize(
    ("text", "others"),
    [
        ("Tests use Jest.", {}),
        ("## Build and test\n\n```bash\nnpm run dev\n```", {}),
        ("`npm run test:gone`", {}),
        ("Note each snag that you meet on the way (tools, tests, docs) in the diary with `./run.sh`.", {}),
        ("# Instructions\n\nRead DEVELOPMENT.md for the roadmap.", {"DEVELOPMENT.md": "`npm test`"}),
        ("`npm run dev`", {"web/package.json": package(test="jest", dev="npm run test:links")}),
        ("The [licence](NOTICE.md) applies.", {"NOTICE.md": "`npm test`"}),
        (RULES, {".cursor/rules/a.mdc": "`npm test`"}),
    ],
)
def test_what_does_not_give_a_command(tmp_path, text, others):
    assert "test" in missing(tmp_path, WEB | others, text)


@pytest.mark.parametrize(
    ("text", "is_missing"),
    [
        ("`docker compose up --build`", True),
        ("`uv run pytest`", True),
        ("`npm install -g pnpm`", True),
        ("Never run `npm install` on the server.", True),
        ("## Setup\n\n```bash\nssh-keygen -t ed25519\n```", True),
        ("`./scripts/setup-hooks.sh`", True),
        ("## Setup\n\n```bash\nbrew install jq\n```", True),
        ("Update README.md when a command changes.", True),
        ("See README.md for commands.", False),
        ("`npm --prefix web install`", False),
        ("`docker compose up`, then `docker compose exec api pytest`", False),
        ("## Setup\n\n```bash\nnix develop\n```", False),
    ],
)
def test_installs_that_cannot_be_guessed_need_an_install(tmp_path, text, is_missing):
    files = HALVES | {"scripts/setup-hooks.sh": "", "README.md": "`uv sync`"}
    assert ("setup" in missing(tmp_path, files, text)) == is_missing


def test_a_package_with_no_dependencies_needs_no_install_of_its_own(tmp_path):
    files = {"package.json": LIBRARIES, "cli/package.json": "{}", "cli/a.js": ""}
    found = missing(tmp_path, files | workflow("npm ci", "cd cli && npm ci"))
    assert found["setup"].addition == "- Set up: `npm ci`"


def test_one_install_covers_a_workspace(tmp_path):
    root = json_text({"workspaces": ["web"], "dependencies": {"a": "1"}})
    files = {"package.json": root, "web/package.json": LIBRARIES, "web/a.js": ""}
    assert missing(tmp_path, files)["setup"].addition == "- Set up: `npm install`"


def test_a_file_that_gives_its_checks_may_leave_out_the_obvious(tmp_path):
    files = {"package.json": package(test="jest", lint="eslint .", build="vite build")}
    assert missing(tmp_path, files, "`npm test`") == {}


def test_docs_and_helper_tooling_are_not_the_product(tmp_path):
    files = {
        "go.mod": "",
        "docs/package.json": package(lint="eslint ."),
        "editor/package.json": package(lint="eslint ."),
    }
    assert "lint" not in missing(tmp_path, files | {"main.go": ""})


def test_a_password_from_ci_is_named_and_not_copied(tmp_path):
    files = PYTHON | workflow("pytest", env={"DATABASE_URL": "postgres://app:t0psy-turvy9@db/app"})
    assert missing(tmp_path, files)["test"].addition == "- Test: `pytest` (needs DATABASE_URL)"


def test_a_variable_for_another_job_is_not_copied(tmp_path):
    shared = "on: push\nenv: {CIBW_TEST_COMMAND: pytest, TEST_DB: a}\njobs: {a: {steps: [{run: pytest}]}}\n"
    files = PYTHON | {".github/workflows/ci.yml": shared}
    assert missing(tmp_path, files)["test"].addition == "- Test: `TEST_DB=a pytest`"


@pytest.mark.parametrize(
    ("text", "count"),
    [(RULES, 1), ("`npm run build`", 1), ("Run the tests before you finish.", 0), ("`npm test`", 0)],
)
def test_no_verification(tmp_path, text, count):
    files = {"package.json": package(test="jest", build="vite build"), "AGENTS.md": text}
    assert len(findings_of("no-verification", tmp_path, files)) == count


@pytest.mark.parametrize("body", ["tsc && git commit -am build", "terraform apply", "npm run ship"])
def test_a_task_with_lasting_effects_is_never_suggested(tmp_path, body):
    assert "build" in missing(tmp_path / "plain", {"package.json": package(build="tsc")})
    assert "build" not in missing(
        tmp_path / "harmful", {"package.json": package(build=body, ship="git push")}
    )


def test_cargo_is_no_guess_beside_cargo_make(tmp_path):
    crate = {"Cargo.toml": '[package]\nname = "a"\n', "src/lib.rs": "#[test]\nfn a() {}\n"}
    assert "test" in missing(tmp_path / "plain", crate)
    assert not missing(tmp_path / "made", crate | {"Makefile.toml": 'extend = "tasks.toml"\n'})


EXTRA = '[project]\nname = "a"\n[project.optional-dependencies]\ntest = ["pytest>=8"]\n'


@pytest.mark.parametrize(
    ("files", "line"),
    [
        (PYTHON | workflow("pytest -v --cov=a --cov-report xml --junitxml=r.xml tests"), "pytest tests"),
        (
            PYTHON | workflow({"run": "pytest", "env": {"UPLOAD_TOKEN": "${{ secrets.T }}", "MODE": "fake"}}),
            "MODE=fake pytest",
        ),
        (
            {"Cargo.toml": "", "a.rs": ""} | workflow("cargo +nightly test -Z build-std --lib"),
            "cargo test --lib",
        ),
        (
            {"pyproject.toml": EXTRA, "uv.lock": '[[package]]\nname = "pytest"\n', "a.py": ""}
            | workflow("pytest"),
            "uv run --extra test pytest",
        ),
        (
            {"CMakeLists.txt": ""} | workflow("cmake -B out -DSHOP_TESTS=ON", "ctest -L ci"),
            "cmake -B build -DSHOP_TESTS=ON && cmake --build build && ctest --test-dir build",
        ),
        ({"package.json": LIBRARIES} | workflow("npx nx affected -t test"), "npx nx affected -t test"),
        (PYTHON | workflow({"run": "pytest", "env": {"MODELS": "/mnt/disk/models"}}), "pytest"),
        ({"a.csproj": ""} | workflow('dotnet test --no-build --collect:"XPlat Coverage"'), "dotnet test"),
    ],
)
def test_a_suggested_command_runs_outside_ci(tmp_path, files, line):
    assert missing(tmp_path, files)["test"].addition == f"- Test: `{line}`"


@pytest.mark.parametrize(("text", "is_suggested"), [("Never use `npm`.", False), ("Never use `yarn`.", True)])
def test_a_suggestion_never_goes_against_the_file(tmp_path, text, is_suggested):
    assert ("test" in missing(tmp_path, {"package.json": package(test="jest")}, text)) == is_suggested


def test_the_whole_workspace_is_preferred_to_the_member_that_ci_tests(tmp_path):
    files = {"Cargo.toml": "", "a.rs": "#[test]"} | workflow("cargo test --workspace --exclude shop")
    assert missing(tmp_path, files)["test"].addition == "- Test: `cargo test`"


def test_a_private_recipe_is_never_suggested(tmp_path):
    assert "typecheck" in missing(tmp_path / "public", {"justfile": "check-types:\n  tsc -p web\n"})
    assert "typecheck" not in missing(tmp_path / "private", {"justfile": "_check-types:\n  tsc -p web\n"})


@pytest.mark.parametrize(
    ("source", "is_missing"), [("fn main() {}\n", False), ("#[test]\nfn a() {}\n", True)]
)
def test_a_crate_in_a_subfolder_has_a_test_command_only_if_it_has_tests(tmp_path, source, is_missing):
    files = {"shell/Cargo.toml": '[package]\nname = "a"\n', "shell/src/main.rs": source}
    assert ("test" in missing(tmp_path, files)) == is_missing


@pytest.mark.parametrize(
    ("text", "files"),
    [
        ("`make analyse`", {"Makefile": "analyse:\n\t$(COMPOSE) exec app mypy .\n"}),
        ("`docker compose run app mypy .`", {}),
        ("`just verify api`", {"justfile": 'verify part:\n  just "_v-{{ part }}"\n_v-api:\n  mypy api\n'}),
    ],
)
def test_a_check_counts_however_it_is_reached(tmp_path, text, files):
    files = files | {"api/a.py": ""} | workflow("cd api && mypy .")
    assert "typecheck" in missing(tmp_path / "silent", files)
    assert "typecheck" not in missing(tmp_path / "given", files, text)


def test_tests_that_nothing_runs_are_reported_without_a_line(tmp_path):
    files = {"DockTests/BerthTests.swift": "", "DockTests/TideTests.swift": ""}
    found = missing(tmp_path / "silent", files)["test"]
    assert (found.severity, found.addition) == ("note", None)
    assert found.evidence[0].path == "DockTests/BerthTests.swift"
    assert not missing(tmp_path / "given", files, "`xcodebuild test -scheme Dock`")
    assert not missing(tmp_path / "script", {"test_connection.py": ""})


def test_a_command_between_quotation_marks_is_given(tmp_path):
    assert "test" not in missing(tmp_path, WEB, 'Before a commit, run "npm test -- cart".')


@pytest.mark.parametrize(("checkout", "is_missing"), [({}, False), ({"path": "demo"}, True)])
def test_steps_in_another_repository_say_nothing_of_this_one(tmp_path, checkout, is_missing):
    other = {"uses": "actions/checkout@v4", "with": {"repository": "acme/demo", **checkout}}
    assert ("test" in missing(tmp_path, PYTHON | workflow(other, "pytest"))) == is_missing


@pytest.mark.parametrize(
    ("step", "subject"),
    [
        ("xcodebuild -version", "build"),
        ("./gradlew check", "lint"),
        ("uv build", "build"),
        ("go mod download", "setup"),
    ],
)
def test_what_ci_runs_without_doing_the_subject(tmp_path, step, subject):
    assert subject not in missing(tmp_path, workflow(step))


@pytest.mark.parametrize(
    ("files", "subject"),
    [
        (workflow("cargo clippy --workspace --exclude shell"), "lint"),
        ({"justfile": "setup:\n  npm install\n  cd web && npm install\n", "web/package.json": "{}"}, "setup"),
    ],
)
def test_what_an_agent_would_not_guess(tmp_path, files, subject):
    assert missing(tmp_path, files)[subject].severity == "warning"


@pytest.mark.parametrize(("body", "is_missing"), [("tsc --noEmit", True), ("node generate.js", False)])
def test_a_task_named_for_types_has_to_check_them(tmp_path, body, is_missing):
    files = {"package.json": package(types=body), "generate.js": ""}
    assert ("typecheck" in missing(tmp_path, files)) == is_missing


def test_a_check_of_one_member_is_not_the_repositorys(tmp_path):
    files = {"package.json": package(test="jest"), "docs/package.json": package(lint="eslint .")}
    assert "lint" not in missing(tmp_path, files | workflow("pnpm --filter docs lint"))


def test_a_generators_sample_is_no_suite(tmp_path):
    assert not missing(tmp_path, {"android/src/test/ExampleUnitTest.java": ""})


def test_a_folder_with_a_sliver_of_the_code_needs_only_its_tests(tmp_path):
    files = {f"core/{n}.js": "" for n in range(20)} | {"widget/a.js": ""}
    files["widget/package.json"] = package(test="jest", lint="eslint .")
    assert list(missing(tmp_path, files)) == ["test"]


@pytest.mark.parametrize(
    ("script", "is_missing"), [("site/scripts/test.sh", False), ("vendor/a/scripts/test.sh", True)]
)
def test_a_script_in_a_subfolder_gives_its_command(tmp_path, script, is_missing):
    assert ("test" in missing(tmp_path, WEB | {script: ""}, "Run `./scripts/test.sh`.\n")) == is_missing


@pytest.mark.parametrize(
    ("text", "is_missing"), [("改完后运行 npm test。", False), ("运行 npm run dev。", True)]
)
def test_a_bare_command_amid_another_script_is_given(tmp_path, text, is_missing):
    assert ("test" in missing(tmp_path, WEB, text)) == is_missing


@pytest.mark.parametrize(
    ("others", "is_missing"),
    [
        ({"a.py": ""}, True),
        ({"web/SKILL.md": ""}, False),
        (dict.fromkeys(map("{}.py".format, "abcde"), ""), False),
    ],
)
def test_a_skill_or_a_small_part_needs_no_lint_command(tmp_path, others, is_missing):
    files = {"web/package.json": package(lint="eslint ."), "web/a.js": ""} | others
    assert ("lint" in missing(tmp_path, files)) == is_missing


@pytest.mark.parametrize(("has_a_root_project", "is_missing"), [(True, False), (False, True)])
def test_a_lesser_part_beside_the_root_project_needs_no_linter(tmp_path, has_a_root_project, is_missing):
    files = {f"core/{n}.go": "" for n in range(6)} | {f"web/{n}.js": "" for n in range(4)}
    files["web/package.json"] = package(lint="eslint .")
    files["go.mod" if has_a_root_project else "core/go.mod"] = "module shop\n"
    assert ("lint" in missing(tmp_path, files, "Run `cd web && npm ci`.\n")) == is_missing


@pytest.mark.parametrize(("text", "is_missing"), [("Run `bundle exec rake`.", False), (RULES, True)])
def test_rakes_default_task_gives_the_tests(tmp_path, text, is_missing):
    files = {
        "Gemfile": 'gem "rspec"\n',
        ".rspec": "",
        "spec/a_spec.rb": "",
        "Rakefile": "task default: :spec\n",
    }
    assert ("test" in missing(tmp_path, files, text)) == is_missing


@pytest.mark.parametrize(("name", "is_missing"), [("lint:js", True), ("update-lint-baseline", False)])
def test_a_task_that_looks_after_a_check_is_none(tmp_path, name, is_missing):
    assert ("lint" in missing(tmp_path, {"package.json": package(**{name: "eslint ."})})) == is_missing


@pytest.mark.parametrize(
    ("files", "line"),
    [
        ({"meson.build": ""} | workflow("ninja -C out"), "meson setup out && ninja -C out"),
        (
            {"build.sh": "#!/bin/sh\n"} | workflow("./build.sh Info", "./build.sh Compile"),
            "./build.sh Compile",
        ),
    ],
)
def test_a_suggested_build_builds(tmp_path, files, line):
    assert missing(tmp_path, files)["build"].addition == f"- Build: `{line}`"

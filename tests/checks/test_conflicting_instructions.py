"""Pairs of instructions that cannot both be followed, and pairs that only look so."""

import pytest

from tests.support import findings_of

CONFLICTS = [
    ("Agents may not run `terraform apply`.", "Run `terraform apply` yourself."),
    ("Never call `pytest` directly.", "- Test: `pytest`"),
    ("Never use `git commit --amend`.", "Fold fixes in with `git commit --amend`."),
    ("Stick to npm.", "Install everything through pnpm."),
    (
        "| Setting | Value |\n|---|---|\n| Base branch | `trunk` |",
        "The base branch for all work is `master`.",
    ),
    ("Create feature branches from `dev`.", "Feature branches are always cut from `main`."),
    ("Build with `mvn package`, never with `./gradlew build`.", "Run `./gradlew build` first."),
    ("Use `cargo nextest run` instead of `cargo test`.", "Run the suite with `cargo test`."),
    ("Never edit `NEWS.md`.", "Edit `NEWS.md` in every pull request."),
    ("Do not add a sign-off line to commits.", "Add a sign-off line to every commit."),
    ("Never commit.", "Always commit your changes."),
    ("Do not force-push, ever.", "Run `git push --force`."),
    ("## Forbidden\n\n- `git commit --no-verify`", "## Work\n\nCommit with `git commit --no-verify`."),
    ("Format Python code only with `black .`.", "Format Python code only with `ruff format .`."),
    ("禁止执行 `git push`。", "必须执行 `git push`。"),
    ("Do not add `Signed-off-by` trailers to commits.", "Add a `Signed-off-by` trailer to every commit."),
    ("Dependencies are managed with uv, and only uv.", "Manage dependencies with Poetry."),
    ("Verwende ausschließlich pnpm als Paketmanager.", "Installiere die Abhängigkeiten mit `npm install`."),
    ("Never push to `main`.", "When you are done, push directly to `main`."),
    ("Using `--no-verify` is forbidden.", "Commit with `git commit --no-verify`."),
    ("Build only with `make all`.", "Build only with `cargo build`."),
    ("Run the tests with `make check`, and no other way.", "Run the tests with `pytest`."),
    ("Abre los pull requests contra la rama `develop`.", "Los pull requests deben ir contra la rama `main`."),
    ("- Runtime: Node 20", "- Node 22"),
    ("Always use pnpm.", "Install with `npm install`."),
    ("Package manager: yarn", "Use pnpm for all dependencies."),
    ("Never use npm.", "```sh\nnpm test\n```"),
    ("We use Bun as the package manager.", "Run `yarn build`."),
    ("Use `pnpm`, not `npm`.", "Run `npm run lint` before you finish."),
    ("Use uv, never pip.", "Run `pip install -r requirements.txt`."),
    ("Branch from `main`.", "Always branch off `develop`."),
    ("Base branch: `main`", "PRs target `develop`."),
    ("Open PRs against main.", "Pull requests go to `develop`."),
    ("Create feature branches from `develop` and keep them small.", "Start new branches from `main`."),
    ("Run tests with `pytest`.", "Always run the tests with `make check`."),
    ("The test command is `npm test`.", "Only use `make check` to run tests."),
    ("We use Node 20.", "Node 22 is required."),
    ("Indent with tabs.", "Use 2 spaces for indentation."),
    ("Use 4-space indentation.", "Use 2-space indentation."),
    ("Use single quotes.", "Use double quotes."),
    ("Maximum line length is 100.", "Keep lines under 80 characters."),
    ("No semicolons.", "Always use semicolons."),
    ("Never run `make deploy`.", "Run `make deploy` to finish."),
    ("Do not use `git push --force`.", "Run `git push --force` to update the branch."),
    ("Never use `--no-verify`.", "Commit with `git commit --no-verify`."),
    ("Never squash commits.", "Always squash your commits."),
    ("Never commit directly to main.", "Commit directly to main."),
    ("Never push to `main`.", "When you are done, push to `main`."),
    ("Do not use default exports.", "Always use default exports."),
    ("Never commit.", "Always commit."),
    ("Never amend commits.", "Always amend commits instead of making new ones."),
]
AGREEMENTS = [
    ("Do not skip `make lint` (or `make check`).", "Run `make check` first."),
    ("Use `make run` instead of `./bin/shop`.", "Build the `./bin/shop` program."),
    ("Never run `make deploy`.", "It fails with `make deploy`."),
    ("Never force-push.", "Run `git push --force-with-lease`."),
    ("Run the Python tests with `pytest`.", "Run the Rust tests with `cargo test`."),
    ("Run the tests with `pytest`.", "Run the slow tests with `make soak`."),
    ("PRs target `develop`.", "Security PRs target `main`."),
    ("Branch from `develop`.", "Work on `next`."),
    ("Never edit `NEWS.md`.", "Edit `NEWS.md` in a release."),
    ("Never run `git add .`.", "Use `git add <file>` not `git add .`"),
    ("Run the tests only with a database up.", "Run the tests with `pytest`."),
    ("We use Java 21.", "- Bytecode target: Java 11"),
    ("Never commit these files:\n\n- state", "Always commit these files:\n\n- locks"),
    ("Never run `make deploy`.", "Verify `make deploy` is blocked."),
    (
        "If it is short, it is clear. Do not add a heading.",
        "If it is long, it is not. Add a heading.",
    ),
    ("Use pnpm only.", "Run `pnpm test`."),
    ("Use pnpm only.", "Never run `npm install`."),
    ("Use pnpm only.", "Run `npm install -g pnpm` once."),
    ("Use pnpm only.", "Users install it with `npm install orchard`."),
    ("Use pnpm only.", "Use uv for Python."),
    ("Do not use `--`.", "Run `cargo fmt --all -- --check`."),
    ("Start the tool using `node` or `bun`.", "Lint with `pnpm run lint`."),
    ("Use uv.", "Run `uv pip install -e .`."),
    ("Use pnpm for the frontend.", "Use npm for the backend."),
    ("In `web/`, use pnpm.", "In `mobile/`, use yarn."),
    ("## Frontend\n\nUse pnpm.", "## Mobile\n\nUse yarn."),
    ("Never publish to npm.", "Run `npm test`."),
    ("Branch from `develop`.", "Create hotfix branches from `main`."),
    ("Branch from `develop`.", "For a hotfix, branch from `main`."),
    ("For a feature, branch from `next`.", "For a fix, branch from `main`."),
    ("## Do/Don't", "**Don't**: 運用上のルールを保存する。"),
    ("PRs target `develop`.", "If it is urgent, open PRs against `main`."),
    ("Branch from `main`.", "Branch from `origin/main`."),
    ("Run tests with `pytest`.", "Run one test with `pytest -k name`."),
    ("Run tests with `pytest`.", "Run the tests with `pytest -x`."),
    ("Run tests with `pytest`.", "Lint with `ruff check`."),
    ("## Python\n\nRun tests with `pytest`.", "## Rust\n\nRun tests with `cargo test`."),
    ("Requires Python 3.10+.", "We use Python 3.12."),
    ("Requires Python 3.10+.", "Requires Python 3.12 or newer."),
    ("Minimum: Python 3.10", "Recommended: Python 3.13"),
    ("PHP 8.4", "Use PHP 8 constructor promotion."),
    ("The API uses Node 20.", "The worker uses Node 22."),
    ("Indent Python with 4 spaces.", "Indent YAML with 2 spaces."),
    ("Indent with spaces.", "Use 2-space indentation."),
    ("Never run `make deploy` without approval.", "Run `make deploy` to finish."),
    ("Never run `pytest`.", "Run `uv run pytest`."),
    ("Never push to `main`.", "Push to your branch."),
    ("Never commit secrets.", "Commit your changes."),
    ("Never commit.", "Commit only when the user asks."),
    ("Never push to `main`.", "If the user asks, push to `main`."),
]


def found(root, files):
    return findings_of("conflicting-instructions", root, files)


@pytest.mark.parametrize(("one", "other"), CONFLICTS)
def test_reported_with_both_lines(tmp_path, one, other):
    (finding,) = found(tmp_path, {"AGENTS.md": f"# Orchard\n\n{one}\n\n## Workflow\n\n{other}\n"})
    assert [each.line for each in finding.evidence] == [3 + one.count("\n"), finding.line]


@pytest.mark.parametrize(("one", "other"), AGREEMENTS)
def test_not_reported(tmp_path, one, other):
    assert found(tmp_path, {"AGENTS.md": f"# Orchard\n\n{one}\n\n{other}\n"}) == []


def test_a_version_ahead_of_the_manifest_is_an_aim(tmp_path):
    files = {"package.json": '{"dependencies": {"redux": "^4.2.0"}}'}
    assert found(tmp_path, files | {"AGENTS.md": "Held back:\n\n- `redux` 5\n- `redux` 4\n"}) == []


def test_a_rule_for_some_files_has_its_own_scope(tmp_path):
    files = {"CLAUDE.md": "Use single quotes.\n", "a.py": "", ".claude/rules/a.md": "Use double quotes.\n"}
    assert len(found(tmp_path / "everywhere", files)) == 1
    files[".claude/rules/a.md"] = '---\npaths: ["*.py"]\n---\nUse double quotes.\n'
    assert found(tmp_path / "scoped", files) == []


def test_a_conflict_is_named_before_an_import_is_advised(tmp_path):
    files = {"AGENTS.md": "Use pnpm only.\n", "CLAUDE.md": "Use yarn only.\n"}
    findings = findings_of("context-not-loaded", tmp_path, files)
    assert findings
    for finding in findings:
        assert finding.fix.startswith("AGENTS.md:1 and CLAUDE.md:1 disagree on the package manager")
        assert finding.addition is None


@pytest.mark.parametrize(("package", "count"), [("orchard", 0), ("left-pad", 1)])
def test_how_users_install_the_product_is_no_conflict(tmp_path, package, count):
    text = f"Use yarn only.\n\nRun `npm install {package}`.\n"
    assert len(found(tmp_path, {"AGENTS.md": text, "package.json": '{"name": "orchard"}'})) == count

import pytest

from tests.support import commit, findings_of, git

PROJECT = dict.fromkeys(
    (
        "src/index.ts",
        "src/shop/cart.ts",
        "src/shop/user.service.ts",
        "src/shop/tax/rates.ts",
        "tests/cart.test.ts",
        "docs/style.md",
        "tools/lint.sh",
        "api/server.py",
        "config/app.example.yml",
        ".github/workflows/ci.yml",
    ),
    "",
) | {"tsconfig.json": '{"compilerOptions": {"paths": {"@/*": ["src/*"]}}}', "docs/.gitignore": "site/*\n"}
SKILL = ".claude/skills/ship/SKILL.md"


def stale(root, text, path="AGENTS.md", files=()):
    return findings_of("stale-path", root, PROJECT | dict(files) | {path: text})


@pytest.mark.parametrize(
    "text",
    [
        "Refunds live in `src/refund.ts`.",
        "Refunds live in `src/refund.ts:40-52`.",
        "Refunds live in `src/refund.ts#pay`.",
        "Refunds live in src/refund.ts.",
        "Browser tests live in /tests/browser/ and are slow.",
        "Handlers are in `src/handlers/*.ts`.",
        "Refunds live in `src/refunds`.",
        "Get the client from `@/shop/client`.",
        "Read `@docs/release.md` first.",
        "See [the guide](docs/release%2Dguide.md#steps).",
        "See [the rates](tax/rates.ts).",
        "Rounding is in `tax/rounding.ts`.",
        "The `publish.sh` script uploads the wheel.",
        "Start the `deploy.yml` workflow.",
        "Lint settings: `.eslintrc.json`",
        "If you change a price, update `docs/prices.md`.",
        "Before writing a screen, look at:\n\n- `src/theme.css`",
        "| `src/mail.ts` | Creates and saves the receipts |\n|---|---|",
        "- `src/emails/`: layouts for generated receipts",
        "- `cart.ts`: basket\n- `rates.ts`: tax\n- `coupons.ts`: discounts",
        "- `src/`: code\n- `docs/`: manual\n- `mobile/`: the app",
        "The modules are `cart.ts`, `rates.ts` and `coupons.ts`.",
        "Never call the bank directly, see `docs/payments.md`.",
        "Read `SECURITY.md` first.",
        "No raw SQL outside `src/db/`.",
        "Browser tests live in `e2e/`.",
        "Keep `src/shop` free of `src/billing` types.",
        "Changes typically touch:\n\n- `src/refund.ts`",
        "## Completed\n\n- `src/index.ts`\n- `src/shop/cart.ts`\n- `src/refund.ts`",
        "- **shop/** holds:\n  - **tax/** - rates\n  - **coupons/** - discounts",
        "The schema is in `docs/guides/schema.md`.",
        "Tax code is in `packages/tax/`.",
        "```sh\nuv run pytest -v tests/browser/\n```",
        "Test one package with `go test ./src/billing/... -run TestTotal`.",
        "Follow `Docs/style.md`.",
        "Start it with `tools\\start.bat`.",
        "Check that the rate exists in `src/rates.ts`.",
        "Los reembolsos están en `src/refund.ts`.",
        "退款逻辑位于 `src/refund.ts`。",
    ],
)
def test_reported(tmp_path, text):
    assert len(stale(tmp_path, text)) == 1


@pytest.mark.parametrize(
    "text",
    [
        # Other readings.
        "See `shop/cart.ts`, `rates.ts` and `../src/index.ts`.",
        "Use `@/shop/cart` and `src/shop/cart.js`.",
        "Use `src/shop/user.service`.",
        "Rates are in `shop/rates.ts`.",
        "Logic is in `service.ts`.",
        "Settings are in `config/app.yml`.",
        "Lint with `tools\\lint.sh`.",
        "Docs/style.md has the rest.",
        # No path at all.
        "The pattern is `src\\.ts`.",
        "Clients call `tools/list`.",
        "Keep docs/tests in step.",
        "Requests go through `/api/orders/`.",
        "Take the radius from `theme.radii.md`.",
        "We build with `Three.js`, and read about crates in `docs.rs`.",
        "Use `src/shop.Cart` for totals.",
        "See [`src/upstream.ts`](https://example.com/upstream.ts) and [issues](../../issues).",
        "```\nsrc/refund.ts\n```",
        "The picker is `src/shop/Picker(.web).tsx`, and `src/shop/(old|new).ts` wraps it.",
        # Nothing in the repository bears it out.
        "Retries are done in `backoff.ts`.",
        "Tokens are mapped in `portal/auth/tokens.ts`.",
        "The protocol is in `src/net/client.cpp`.",
        # Commands.
        "```sh\npytest tests/test_login.py\npytest tests/ --ignore tests/slow/\n```",
        "```sh\ncd ../billing && pytest tests/unit/\n```",
        "For example, run `pytest tests/unit/`.",
        # Placeholders.
        "Archives are under `DATA_ROOT/shop/`.",
        "See `src/<name>.ts`, `src/foo.ts`, `src/MyScreen.tsx`, `docs/day-N.md` and `src/path/to/it.ts`.",
        # Absent by design.
        "Pages are in `docs/site/`.",
        "Pages are in `docs/site/index.md`.",
        "The bundle is in `src/dist/main.js`.",
        "Keys are in `~/.shop/keys.json` and `config/app.local.yml`.",
        "The state is in `state.json`.",
        # Wording.
        "There is no `src/refund.ts`.",
        "`src/refund.ts` no longer holds the logic.",
        "Use `src/shop/cart.ts`, not `src/cart-old.ts`.",
        "Types are in `src/schema.ts`. It is generated by the build.",
        "Read `docs/local-notes.md` if present.",
        "Add `src/refund.ts`.",
        "Save plans in `docs/plans/`.\n\nCheck `docs/plans/` first.",
        "```sh\nmkdir -p docs/plans\n```\n\nCheck `docs/plans/` first.",
        "Never use these:\n\n- `src/globals.ts`",
        "## Roadmap\n\n- `src/refund.ts`: refunds",
        "## Adding a provider\n\n1. `src/acme.ts`: the client",
        "## Roadmap\n\n- `src/index.ts`\n- `src/shop/cart.ts`\n- `src/refund.ts`",
        "## Completed\n\n- `src/refund.ts`",
        "Implementation targets:\n\n- `src/index.ts`\n- `src/shop/cart.ts`\n- `src/refund.ts`",
        "- [ ] `src/refund.ts`",
        "Edit `src/about.ts` or `src/index.ts`.",
        "See `docs/brand.md` in the handbook repo.",
        "See `docs/brand.md` in that repo.",
        "Tiers are defined in shop-web `src/tiers.ts`.",
        "In the handbook repo:\n\n- `docs/brand.md`: colours",
        "One file for each domain, `src/auth.ts`, `src/chat.ts`, etc.",
        "## Held back\n\n- `shop/ml/`: models\n- `shop/bayes/`: sampling",
        "Components: one word each (`Basket.ts`)",
        "The rule is from `feedback_naming.md`.",
        "`src/refund.ts` fue eliminado.",
        "Modifier `src/index.ts` ou `src/about.ts`.",
        "`src/schema.ts` は自動生成です。",
        # Other checks' business.
        "Run `./tools/release.sh`.",
        "@docs/release.md",
    ],
)
def test_not_reported(tmp_path, text):
    assert stale(tmp_path, text) == []


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("src/shop/cart.py", "src/shop/cart.ts"),
        ("shop/Tax/rates.ts", "src/shop/tax/rates.ts"),
        ("docs/STYLE.md", "docs/style.md"),
        ("src/rates.ts", "src/shop/tax/rates.ts"),
        ("tests/index.ts", None),
        ("src/refund.ts", None),
    ],
)
def test_suggests_only_a_clear_successor(tmp_path, written, meant):
    (finding,) = stale(tmp_path, f"See `{written}`.")
    assert (finding.fix == f"Did you mean `{meant}`?") if meant else ("mean" not in finding.fix)


def test_names_the_line_and_the_folder_that_lacks_it(tmp_path):
    (finding,) = stale(
        tmp_path, "\ufeff# Shop\r\n\r\nRefunds are handled\r\nin `src/shop/refund/pay.ts`.\r\n"
    )
    assert (finding.line, finding.severity) == (4, "error")
    assert (finding.evidence[0].path, finding.evidence[0].note) == ("src/shop", "holds no refund")


def test_a_nested_file_reads_from_its_own_folder_and_from_the_root(tmp_path):
    text = "See `tax/rates.ts`, [style](docs/style.md) and `tax/rounding.ts`."
    (finding,) = stale(tmp_path, text, "src/shop/AGENTS.md")
    assert finding.evidence[0].path == "src/shop/tax"


def test_the_contents_of_an_absent_folder_are_not_reported_again(tmp_path):
    (finding,) = stale(tmp_path, "- `src/mail/`: receipts\n  - Sending is in `send.ts`.")
    assert "src/mail/" in finding.message


def test_a_skill_is_held_to_the_repository_once_its_other_paths_are_real(tmp_path):
    text = "Refunds live in `src/refund.ts`.\n"
    assert stale(tmp_path / "generic", text, SKILL) == []
    assert stale(tmp_path / "own", text + "See `src/index.ts`, `docs/style.md`, `api/server.py`.", SKILL)


def test_a_skill_is_always_held_to_its_own_files(tmp_path):
    text = "See `scripts/pack.py`, `${CLAUDE_SKILL_DIR}/scripts/sign.py` and `docs/release.md`."
    (finding,) = stale(tmp_path, text, SKILL, {".claude/skills/ship/scripts/pack.py": ""})
    assert "sign.py" in finding.message


def test_a_template_describes_another_project(tmp_path):
    assert stale(tmp_path, "Refunds live in `src/refund.ts`.", "templates/shop/AGENTS.md") == []


def test_a_guide_that_a_tool_installs_describes_any_project(tmp_path):
    assert stale(tmp_path, "Refunds live in `src/refund.ts`.", ".planner/AGENTS.md") == []


def test_a_lone_name_counts_where_the_rest_of_its_section_is_real(tmp_path):
    text = "Totals are in `cart.ts`. Tax is in `rates.ts`. Retries are done in `backoff.ts`."
    (finding,) = stale(tmp_path, text)
    assert "backoff.ts" in finding.message


def test_a_script_that_a_hook_gives_in_full_may_lie_out_of_sight(tmp_path):
    text = "Pushes are blocked by `guard.sh`."
    hook = {".claude/settings.json": '{"hooks": {"Stop": [{"command": ".claude/kit/guard.sh"}]}}'}
    assert stale(tmp_path / "plain", text)
    assert stale(tmp_path / "hooked", text, files=hook | {".gitignore": ".claude/kit/"}) == []


@pytest.mark.parametrize(
    ("lead", "is_stale"),
    [("", True), ("## Engine\n", False), ("Work in `engine/`.\n", False), ("```\ncd engine\n```\n", False)],
)
def test_sources_that_moved_into_a_folder_that_is_never_named(tmp_path, lead, is_stale):
    files = {"engine/src/book.rs": "", "AGENTS.md": f"{lead}\nOrders are matched in `src/book.rs`."}
    fixes = [finding.fix for finding in findings_of("stale-path", tmp_path, files)]
    assert fixes == ["Did you mean `engine/src/book.rs`?"] * is_stale


def test_a_module_that_became_a_package(tmp_path):
    files = {"api/shapes/__init__.py": "", "tests/test_shapes.py": ""}
    (finding,) = stale(tmp_path, "Areas are worked out in `shapes.py`.", files=files)
    assert finding.fix == "Did you mean `api/shapes`?"


def test_a_test_file_in_a_command_counts_once_it_has_moved(tmp_path):
    text = "```sh\n.venv/bin/pytest tests/test_login.py::test_lockout\n```"
    (finding,) = stale(tmp_path, text, files={"tests/unit/test_login.py": ""})
    assert finding.fix == "Did you mean `tests/unit/test_login.py`?"


def test_a_name_may_stand_for_each_of_its_kind(tmp_path):
    text, files = "Fixtures are in `tests/test_driver/data/`.", {"tests/test_sqlite/data/rows.sql": ""}
    assert stale(tmp_path / "one", text, files=files)
    assert stale(tmp_path / "each", f"Each driver has a suite. {text}", files=files) == []


def test_a_context_file_in_an_ignored_folder_is_held_to_the_repository(tmp_path):
    commit(tmp_path, {".claude/CLAUDE.md": ""})
    text = "Refunds live in `src/refund.ts`."
    assert stale(tmp_path, text, ".claude/CLAUDE.md", {".gitignore": ".claude/\n"})


def test_a_submodule_is_out_of_sight(tmp_path):
    head = commit(tmp_path, {"libs/README.md": ""})
    git(tmp_path, "update-index", "--add", "--cacheinfo", f"160000,{head},libs/engine")
    assert stale(tmp_path, "See `libs/engine/core.ts` and `engine/io.ts`.") == []


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("Import from `@/shop/widgets/widget`.", 0),
        ("Import from `@/shop/widgets/dial`.", 1),
        ("Drafts live in `docs/drafts/` only while a review is open.", 0),
        ("Drafts live in `docs/drafts/`.", 1),
    ],
)
def test_a_path_that_stands_for_a_kind_or_a_while(tmp_path, text, count):
    assert len(stale(tmp_path, text, files={"src/shop/widgets/knob.ts": ""})) == count


@pytest.mark.parametrize(("name", "count"), [("CHANGELOG.md", 0), ("guide.md", 1)])
def test_an_imported_changelog_speaks_of_the_past(tmp_path, name, count):
    files = {f"docs/{name}": "Refunds live in `src/refund.ts`.\n"}
    assert len(stale(tmp_path, f"@docs/{name}\n", "CLAUDE.md", files)) == count


@pytest.mark.parametrize(("title", "count"), [("references/steps.md", 0), ("Steps", 1)])
def test_a_skill_may_hold_its_references_inline(tmp_path, title, count):
    text = f"Read `references/steps.md` first.\n\n## {title}\n\nTag the release.\n"
    assert len(stale(tmp_path, text, SKILL)) == count


def test_a_hidden_backup_is_not_audited(tmp_path):
    assert not stale(tmp_path, "Refunds live in `src/refund.ts`.", ".old-backup/AGENTS.md")

"""Names from code in the text, against the code and its history."""

import tracemalloc
from itertools import product

import pytest

from ctxaudit import Config, audit
from ctxaudit.claims.symbols import absent
from tests.support import commit, findings_of, repo_with

CODE = {
    "shop/orders.py": "class OrderBook: ...\nclass PriceList: ...\ndef find_order(): ...\n"
    'PORT = os.environ["SHOP_PORT"]\nhandler = getattr(self, f"on_{event}")\n',
    "shop/settings.toml": "max-retries = 3\n",
    "tests/test_orders.py": "def test_totals(): ...\n",
    "package.json": '{"dependencies": {"better-auth": "1"}}',
    "docs/old.md": "`RefundDesk` was here.\n",
}
REMOVED = (
    "class RefundDesk: ...\nclass StockChecker: ...\nclass LoggableEntity: ...\n"
    "def round_cents(): ...\ndef close_day(): ...\ndef find_refund(): ...\n"
    "def test_rounds_half_up(): ...\n"
    "SHOP_DEBUG = 0\nSHOP_TOKEN = 0\nSHOP_HOST = 0\nretry_delay = 0\n"
)
PLACED = [
    "Call `round_cents()` from `shop/orders.py`.",
    "Refunds go through the `RefundDesk` class.",
    "Use `OrderBook.close_day()` at midnight.",
    "| Variable | Meaning |\n|---|---|\n| `SHOP_PORT` | Port |\n| `SHOP_HOST` | Host |",
    "The server reads `SHOP_TOKEN` from the environment.",
    "Clean every query with our `scrub_query()` helper.",
    "Get a handle with `NewOrderStore()` from `shop/orders.py`.",
    "- `OrderBook`: open orders\n- `RefundDesk`: refunds",
    "Los reembolsos se calculan en la clase `RefundDesk`.",
    "Change `retry_delay` in `shop/settings.toml` for a slow network.",
    "The models are `OrderBook`, `PriceList` and `RefundDesk`.",
]
ONLY_WITH_HISTORY = [
    "`RefundDesk` handles refunds.",
    "Stock is checked via `StockChecker`.",
    "Always use the `round_cents()` helper.",
    "Call `round_cents()` before you store an amount.",
    "Set `SHOP_DEBUG=1` to see the queries.",
    "```sh\nSHOP_PORT=80\nSHOP_HOST=localhost\n```",
    "The config key `retry_delay` sets the wait.",
    "Look orders up via `find_order()` or `find_refund()`.",
    "- **OrderBook**: open orders\n- **PriceList**: prices\n- **RefundDesk**: refunds",
    "Entities implement the LoggableEntity interface.",
    "The models are `OrderBook` and `RefundDesk`.",
    "## RefundDesk",
    "```sh\npytest tests/test_orders.py::test_rounds_half_up\n```",
    "退款由 `RefundDesk` 类处理。",
]
SOUND = [
    "Our code uses `useSyncStore` for state.",
    "- `OrderBook`: open orders\n- `useSyncStore`: state\n- `usePortal`: dialogs\n- `PageView`: lists",
    "Use `PORT.to_bytes()` for the header.",
    "## Naming\n\n- Services: `RefundService`",
    "## Renamed in 2.0\n\n`OrderBook.close_day()` is `close()`.",
    "`OrderBook` holds open orders.",
    "Set `MAX_RETRIES` for a slow network.",
    "The `on_refund` handler logs it.",
    "`RefundDesk` was removed.",
    "We will add a `RefundDesk` class.",
    "Create a `RefundDesk` class for this.",
    "`shop/orders.py` rounds in three places. Extract a `round_cents()` helper.",
    "Pull `round_cents()` out of `shop/orders.py`.",
    "Do not call `round_cents()`.",
    "Name helpers clearly, e.g. `round_cents()`.",
    "Test names follow the `test_caseDescription` pattern.",
    "Add a `MyService` class.",
    "Use `functools.lru_cache` for slow look-ups.",
    "Use Django's `select_related()` to avoid extra queries.",
    "Call `asyncio.create_task()` for background work.",
    "Use `pkgdown::check_pkgdown()` to check the index.",
    "Set `GITHUB_TOKEN` first.",
    "Set `PYTHONPATH` and `RUST_LOG`.",
    "Use `StringBuilder` in loops.",
    "Set `BETTER_AUTH_SECRET` and `SHOP_PORT`.",
    "Set `BREWERY_QUIET=1` for less output.",
    "The `SHOP_FLAG_*` variables are `SHOP_PORT` and `DARK_MODE`.",
    "It raises `ValueError`.",
    "Use the `browser_click` tool.",
    "Reviews come from CodeRabbit on GitHub.",
    "The billing repository has the `RefundDesk` class.",
    "```python\nclass RefundDesk: ...\n```",
]


def found(root, text):
    return findings_of("stale-symbol", root, {"AGENTS.md": f"# Orchard\n\n{text}\n", **CODE})


def found_after_a_removal(root, text):
    commit(root, {"AGENTS.md": f"# Orchard\n\n{text}\n", "shop/desk.py": REMOVED, **CODE})
    commit(root, {"shop/desk.py": "pass\n"})
    return list(audit(root, Config(select=("stale-symbol",))).findings)


@pytest.mark.parametrize("text", PLACED)
def test_a_name_that_the_text_places_in_the_code_needs_no_history(tmp_path, text):
    assert [finding.severity for finding in found(tmp_path, text)] == ["warning"]


@pytest.mark.parametrize("text", ONLY_WITH_HISTORY)
def test_any_other_name_is_reported_only_if_the_code_once_had_it(tmp_path, tmp_path_factory, text):
    assert found(tmp_path_factory.mktemp("never"), text) == []
    assert len(found_after_a_removal(tmp_path, text)) == 1


@pytest.mark.parametrize(
    "text",
    [
        "`RefundDesk` handles refunds: https://example.com/refunds",
        "`RefundDesk` handles [refunds](https://example.com/refunds).",
        "`RefundDesk` handles refunds. It ships in `@till/refunds`.",
        "`RefundDesk` handles refunds. It ships in `better-auth/desk`.",
        "- **Refunds** (external): `RefundDesk` handles them.",
        "`RefundDesk` handles refunds. Report its faults upstream.",
    ],
)
def test_beside_another_project_only_a_line_older_than_the_removal_counts(tmp_path, tmp_path_factory, text):
    assert found_after_a_removal(tmp_path_factory.mktemp("older"), text)
    assert found_after_a_file_went(tmp_path, text) == []


def found_after_a_file_went(root, text, path="shop/RefundDesk.kt"):
    commit(root, {path: "class RefundDesk\n", **CODE})
    (root / path).unlink()
    commit(root, {"shop/Till.kt": "class Till(val drawer: Drawer)\n"})
    commit(root, {"AGENTS.md": f"{text}\n"})
    return list(audit(root, Config(select=("stale-symbol",))).findings)


def test_a_file_that_had_the_name_shows_it_to_be_the_projects(tmp_path):
    (finding,) = found_after_a_file_went(tmp_path, "`RefundDesk` handles refunds.")
    assert (finding.severity, finding.evidence[0].path) == ("warning", "shop/RefundDesk.kt")


@pytest.mark.parametrize(
    ("text", "path"),
    [
        ("`RefundDesk` was removed.", "shop/RefundDesk.kt"),
        ("```kotlin\nRefundDesk().open()\n```", "shop/RefundDesk.kt"),
        ("`RefundDesk` handles refunds.", "docs/RefundDesk.md"),
        ("`RefundDesk` handles refunds.", "vendor/RefundDesk.kt"),
    ],
)
def test_a_former_namesake_that_proves_nothing(tmp_path, text, path):
    assert found_after_a_file_went(tmp_path, text, path) == []


@pytest.mark.parametrize(
    ("sample", "lines"),
    [
        ('import { tallyUp } from "@/lib/sums";\ntallyUp();', [2, 3]),
        ('import { tallyUp } from "./src/lib/sums";\ntallyUp();', [2, 3]),
        ("from shop.orders import tally_up\ntally_up()", [2, 3]),
        ('import { tallyUp } from "@/lib/sums";', []),
        ('import { tallyUp } from "./sums";\ntallyUp();', []),
        ('import { tallyUp } from "@/lib/other";\ntallyUp();', []),
        ("from orders import tally_up\ntally_up()", []),
    ],
)
def test_a_sample_that_uses_what_a_module_here_lacks(tmp_path, sample, lines):
    language = "ts" if ";" in sample else "python"
    files = {"AGENTS.md": f"```{language}\n{sample}\n```\n", "src/lib/sums.ts": "export {};\n", **CODE}
    assert [it.line for it in findings_of("stale-symbol", tmp_path, files)] == lines


@pytest.mark.parametrize("text", SOUND)
def test_not_reported(tmp_path, text):
    assert found(tmp_path, text) == []


@pytest.mark.parametrize("large", [1, 1000])
def test_history_proves_it_whatever_the_wording(tmp_path, monkeypatch, large):
    monkeypatch.setattr(absent, "LARGE", large)
    text = "Mind `tallyUp` (`a.ts`), and `moved` and `wasMoved` (`a.ts`).\n"
    before = commit(tmp_path, {"AGENTS.md": text, "a.ts": "function tallyUp() {}\nconst wasMoved = 1;\n"})
    commit(tmp_path, {"a.ts": "function total() {}\n", "b.ts": "const wasMoved = 1;\n"})
    (finding,) = audit(tmp_path, Config(select=("stale-symbol",))).findings
    assert (finding.severity, finding.message) == ("error", "The code has no `tallyUp`")
    assert before[:7] in finding.evidence[0].note


def test_a_line_that_came_after_the_removal_may_tell_of_it(tmp_path):
    commit(tmp_path, {"a.ts": "function tallyUp() {}\n"})
    commit(tmp_path, {"a.ts": "function total() {}\n"})
    commit(tmp_path, {"AGENTS.md": "Old branches may still have `tallyUp`.\n"})
    assert not audit(tmp_path, Config(select=("stale-symbol",))).findings


@pytest.mark.parametrize(
    ("comment", "is_reported"),
    [
        ("Replaces the RefundDesk pair.", True),
        ("RefundDesk was merged into this.", True),
        ("Formerly RefundDesk.", True),
        ("Parses what a RefundDesk gives.", False),
    ],
)
def test_a_comment_may_bury_a_name_or_explain_a_library(tmp_path, comment, is_reported):
    files = {"AGENTS.md": "`RefundDesk` handles refunds.\n", "a.ts": f"// {comment}\nexport {{}};\n"}
    assert bool(findings_of("stale-symbol", tmp_path, files)) == is_reported


def test_an_agents_tool_may_have_a_namesake_in_history(tmp_path):
    text = "Prompts come from the `get_prompt` tool."
    commit(tmp_path, {"AGENTS.md": text, "a.py": "def get_prompt(): ...\n"})
    commit(tmp_path, {"a.py": "pass\n"})
    assert not audit(tmp_path, Config(select=("stale-symbol",))).findings


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("Mind `PageProps`.", 'import { type PageProps } from "next";\n// the class PageProps\n'),
        ("Mind `pageSize`.", "function a() {\n  const pageSize = 1;\n}\n"),
        ("```ts\nconst total = cart.tallyUp();\n```", "function tallyUp() {}\n"),
    ],
)
def test_a_mere_use_in_history_or_a_sample_is_no_error(tmp_path, text, code):
    commit(tmp_path, {"AGENTS.md": text, "a.ts": code})
    commit(tmp_path, {"a.ts": "export {};\n"})
    assert [it.severity for it in audit(tmp_path, Config(select=("stale-symbol",))).findings] == ["warning"]


@pytest.mark.parametrize(
    "text", ["```python\nlog.write_text(report)\n```", "As in `fix: call write_text once`."]
)
def test_a_sample_may_use_a_library_that_the_code_has_stopped_using(tmp_path, text):
    commit(tmp_path, {"AGENTS.md": text, "a.py": "path.write_text(note)\n"})
    commit(tmp_path, {"a.py": "pass\n"})
    assert not audit(tmp_path, Config(select=("stale-symbol",))).findings


def test_a_line_that_was_edited_since_may_follow_the_name_to_another_project(tmp_path):
    commit(tmp_path, {"AGENTS.md": "Mind `tallyUp`.\n", "a.ts": "function tallyUp() {}\n"})
    commit(tmp_path, {"a.ts": "function total() {}\n"})
    commit(tmp_path, {"AGENTS.md": "`tallyUp()` adds the prices.\n"})
    assert not audit(tmp_path, Config(select=("stale-symbol",))).findings


@pytest.mark.parametrize(
    "sample",
    [
        "const tallyUp = () => 1;\ntallyUp();",
        'import { tallyUp } from "sums";',
        'import tallyUp from "sums";',
    ],
)
def test_a_sample_may_make_or_import_its_own_names(tmp_path, sample):
    commit(tmp_path, {"AGENTS.md": f"```ts\n{sample}\n```\n", "a.ts": "function tallyUp() {}\n"})
    commit(tmp_path, {"a.ts": "export {};\n"})
    assert not audit(tmp_path, Config(select=("stale-symbol",))).findings


def test_thousands_of_names(tmp_path):
    names = [
        "".join(letters).title() + "Service"
        for letters in product("bdfgklmpr", "aeiou", "bdfgklmpr", "aeiou")
    ]
    files = {
        "AGENTS.md": "".join(f"- `{name}` in `a.py` does a job.\n" for name in names),
        "a.py": "".join(f"class {name}: ...\n" for name in names[:1500]),
    }
    assert findings_of("stale-symbol", tmp_path, files)[0].line == 1501


@pytest.mark.parametrize(("path", "count"), [("doc/api/index.html", 0), ("shop/desk.html", 1)])
def test_a_page_of_the_docs_defines_nothing(tmp_path, path, count):
    commit(tmp_path, {"AGENTS.md": "`RefundDesk` handles refunds.\n", path: "class RefundDesk {}\n", **CODE})
    commit(tmp_path, {path: "<p></p>\n"})
    assert len(audit(tmp_path, Config(select=("stale-symbol",))).findings) == count


def test_a_module_that_exports_another_may_have_any_name(tmp_path):
    sample = '```ts\nimport { tallyUp } from "@/lib/sums";\ntallyUp();\n```\n'
    files = {"AGENTS.md": sample, "src/lib/sums.ts": 'export * from "sums";\n', **CODE}
    assert findings_of("stale-symbol", tmp_path, files) == []


CARRIERS = {
    "shop/carriers.py": "class PostCarrier: ...\nclass BikeCarrier: ...\nclass PostCarrierRates: ...\n"
    'HOST = os.environ["SHOP_MAIL_HOST"]\nUSER = os.environ["SHOP_MAIL_USER"]\n'
    'KEY = os.environ["SHOP_MAIL_SECRET_KEY"]\n'
}
LISTED = "## Architecture\n\n- `PostCarrier`: letters\n- `BikeCarrier`: parcels\n- `{}`: prices\n"


@pytest.mark.parametrize(
    ("text", "like"),
    [
        (LISTED.format("BikeCarrierRates"), "BikeCarrier"),
        ("## Environment\n\n- `SHOP_MAIL_HOST`: server\n- `SHOP_MAIL_KEY`: login\n", "SHOP_MAIL_SECRET_KEY"),
    ],
)
def test_a_name_that_is_like_the_projects_and_stands_among_them(tmp_path, text, like):
    (finding,) = findings_of("stale-symbol", tmp_path, {"AGENTS.md": text, **CARRIERS})
    assert (finding.severity, finding.evidence[0].path) == ("warning", "shop/carriers.py")
    assert f"`{like}`" in finding.evidence[0].note


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("AGENTS.md", "## Environment\n\n- `SHOP_MAIL_HOST`: server\n- `SHOP_MAIL_KEY=$(make key)`\n"),
        ("AGENTS.md", LISTED.format("BikeCarrierRates").replace("prices", "the host's; do not add it")),
        ("AGENTS.md", "## Style\n\nName classes for their job, such as `BikeCarrierRates`.\n"),
        ("AGENTS.md", "## Architecture\n\n- We will add `BikeCarrierRates` beside `PostCarrierRates`.\n"),
        ("AGENTS.md", LISTED.format("BikeCarrierRates").replace("prices", "see https://example.com")),
        ("AGENTS.md", LISTED.format("BikeCarrierRates").replace("## Arch", "## Naming\n### Arch")),
        (".claude/rules/a.md", LISTED.format("BikeCarrierRates") + "\nSee shop/carriers.py.\n"),
        (".claude/rules/a.md", "See shop/carriers.py.\n```python\nPostCarrier(BikeCarrierRates())\n```\n"),
    ],
)
def test_a_likeness_is_not_enough(tmp_path, path, text):
    assert findings_of("stale-symbol", tmp_path, {path: text, **CARRIERS}) == []


@pytest.mark.parametrize(
    ("name", "later"), [("RefundDesk", "const refundDesk = 1;\n"), ("RefundDeniedError", "export {};\n")]
)
def test_neither_a_variable_nor_its_ending_keeps_a_class_alive(tmp_path, name, later):
    commit(tmp_path, {"AGENTS.md": f"Mind `{name}`.\n", "a.ts": f"class {name} {{}}\n"})
    commit(tmp_path, {"a.ts": later})
    assert len(audit(tmp_path, Config(select=("stale-symbol",))).findings) == 1


def test_a_format_that_a_message_once_named_is_no_symbol(tmp_path):
    commit(tmp_path, {"AGENTS.md": "Docs are in reStructuredText.", "a.py": 'say("reStructuredText")\n'})
    commit(tmp_path, {"a.py": "pass\n"})
    assert not audit(tmp_path, Config(select=("stale-symbol",))).findings


@pytest.mark.parametrize(("later", "count"), [("test_rounds_half_up", 0), ("test_rounds_down", 1)])
def test_a_filter_may_name_the_start_of_a_test(tmp_path, later, count):
    text = "Run one test:\n\n```sh\npytest -k test_rounds_half\n```\n"
    commit(tmp_path, {"AGENTS.md": text, "tests/test_a.py": "def test_rounds_half(): ...\n"})
    commit(tmp_path, {"tests/test_a.py": f"def {later}(): ...\n"})
    assert len(audit(tmp_path, Config(select=("stale-symbol",))).findings) == count


@pytest.mark.parametrize(
    ("path", "size", "count"),
    [("testdata/run.json", 1_000, 0), ("testdata/run.json", 200_000, 1), ("vendor/money.py", 200_000, 0)],
)
def test_a_name_is_looked_for_in_vendored_code_and_short_fixtures(tmp_path, path, size, count):
    files = CODE | {"AGENTS.md": PLACED[0], path: "round_cents" + " " * size}
    assert len(findings_of("stale-symbol", tmp_path, files)) == count


def test_the_code_is_searched_without_being_held_in_memory(tmp_path):
    sources = {f"shop/table{n}.py": "0," * 250_000 for n in range(80)}
    repo = repo_with(tmp_path, CODE | sources | {"AGENTS.md": PLACED[0]})
    tracemalloc.start()
    try:
        assert audit(repo, Config(select=("stale-symbol",))).findings
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < sum(map(len, sources.values())) * 0.6


def test_a_name_that_is_proven_on_one_line_is_likely_on_another(tmp_path):
    other = "## Architecture\n\n- `post_rates_cache`: what the carriers charge\n"
    assert not findings_of("stale-symbol", tmp_path / "a", CARRIERS | {"AGENTS.md": other})
    both = f"Call `post_rates_cache()` from `shop/carriers.py`.\n\n{other}"
    assert len(findings_of("stale-symbol", tmp_path / "b", CARRIERS | {"AGENTS.md": both})) == 2


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("`shop/refunds.py` (`RefundDesk`) handles them.", 1),
        ("`shop/refunds.py` (`RefundDesk`, `StockChecker`) does not exist.", 0),
        ("There is no refund field and no `RefundDesk` helper.", 0),
    ],
)
def test_a_name_that_the_text_denies(tmp_path, text, count):
    commit(tmp_path, CODE | {"AGENTS.md": f"{text}\n", "shop/old.py": REMOVED})
    commit(tmp_path, {"shop/old.py": "pass\n"})
    assert len(audit(tmp_path, Config(select=("stale-symbol",))).findings) == count


@pytest.mark.parametrize(("title", "count"), [("Shopfront", 1), ("Orchard", 0)])
def test_a_name_with_the_projects_own_prefix(tmp_path, title, count):
    files = {"AGENTS.md": f"# {title}\n\nThe wait comes from `SHOP_RETRY_LIMIT`.\n", **CODE}
    assert len(findings_of("stale-symbol", tmp_path, files)) == count


def test_a_skill_gets_no_error_since_it_may_teach_a_library(tmp_path):
    skill = "---\nname: desk\n---\n\nSee `shop/orders.py`.\n\n`RefundDesk` handles refunds.\n"
    commit(tmp_path, {".claude/skills/desk/SKILL.md": skill, "shop/desk.py": REMOVED, **CODE})
    commit(tmp_path, {"shop/desk.py": "pass\n"})
    assert [it.severity for it in audit(tmp_path, Config(select=("stale-symbol",))).findings] == ["warning"]


@pytest.mark.parametrize(("words", "count"), [("defined in", 1), ("as shown in", 0)])
def test_a_rule_counts_where_it_says_which_file_defines_the_name(tmp_path, words, count):
    files = {".claude/rules/a.md": f"Tests take the `seeded_till` fixture {words} `tests/test_orders.py`.\n"}
    assert len(findings_of("stale-symbol", tmp_path, files | CODE)) == count

"""History proves that a path was meant as real. Without proof, a finding is a warning."""

import pytest

from ctxaudit import Config, audit
from ctxaudit.changes import audit_since
from ctxaudit.repo.revision import Revision
from ctxaudit.repo.worktree import WorkTree
from tests.support import commit, findings_of, git

CODE = "".join(f"line {n}\n" for n in range(20))
FILES = {"src/index.ts": "", "src/shop/refund.ts": CODE, "src/shop/tax.ts": CODE.upper(), "docs/a.md": ""}


def after(root, text, *change, later=None):
    """The findings once the change is committed. `later` is the text from then on."""
    commit(root, FILES | {"AGENTS.md": text + "\n"})
    git(root, *change)
    removing = commit(root)
    commit(root, {"AGENTS.md": (later or text) + "\n"})
    return removing[:7], findings_of("stale-path", root, {})


def levels(root, text, later=None):
    return [found.severity for found in after(root, text, "rm", "-q", "src/shop/refund.ts", later=later)[1]]


@pytest.mark.parametrize(
    "text",
    [
        "Refunds live in `src/shop/refund.ts`.",
        "Hyvitykset: src/shop/refund.ts",
        "Give each topic a module, such as `src/shop/refund.ts`.",
        "Add new rules to `src/shop/refund.ts`.",
        "Retries are done in `refund.ts`.",
        "Import from `@/shop/refund`.",
        "Rules are in `src/shop/ref*.ts`.",
        "```sh\nwc -l src/shop/refund.ts\n```",
        "```\nsrc/\n├── index.ts\n└── shop/\n    ├── tax.ts\n    └── refund.ts\n```",
    ],
)
def test_an_error_whatever_the_wording(tmp_path, text):
    removing, (finding,) = after(tmp_path, text, "rm", "-q", "src/shop/refund.ts")
    assert finding.severity == "error" and f"removed in {removing}" in finding.message


@pytest.mark.parametrize(
    ("later", "expected"),
    [
        ("`src/shop/refund.ts` was removed.", []),
        ("Do not recreate `src/shop/refund.ts`.", []),
        ("Refunds live in `src/shop/refund.ts`.", ["warning"]),
        ("The old script (`src/shop/refund.ts`) has been completely removed because it broke.", []),
        ("One module each, such as `src/shop/refund.ts`.", ["warning"]),
        ("Refunds are in `refund.ts`.", ["warning"]),
    ],
)
def test_a_line_written_after_the_removal_may_tell_of_it(tmp_path, later, expected):
    assert levels(tmp_path, "Be brief.", later) == expected


def test_a_line_that_was_only_reworded_since(tmp_path):
    assert levels(tmp_path, "See `src/shop/refund.ts`.", "Refunds live in `src/shop/refund.ts`.") == ["error"]


@pytest.mark.parametrize(
    "text",
    [
        "Read `src/shop/refund.ts` if it exists.",
        "Se `src/shop/refund.ts` existir, não o modifique.",
        "Drop a `refund.ts` in the shop's folder.\n\nRetries are done in `refund.ts`.",
        "One `refund.ts` per shop.",
        "Modules are compiled from their drafts (`refund.draft.ts` → `refund.ts`).",
        "Put each test beside its source (`refund.ts` → `refund.test.ts`).",
        "Shops have `shops/<name>/refund.ts`.\n\nRetries are done in `refund.ts`.",
    ],
)
def test_a_condition_or_a_convention_is_not_stale(tmp_path, text):
    assert levels(tmp_path, text) == []


def test_a_title_names_its_own_document(tmp_path):
    commit(tmp_path, FILES | {"AGENTS.md": "# AGENTS.md: notes for agents\n\n" + CODE})
    git(tmp_path, "mv", "AGENTS.md", "CLAUDE.md")
    commit(tmp_path)
    assert findings_of("stale-path", tmp_path, {}) == []


def test_a_lone_name_that_several_files_bore_is_a_warning(tmp_path):
    commit(tmp_path, {"src/bank/refund.ts": ""})
    git(tmp_path, "rm", "-q", "src/bank/refund.ts")
    assert levels(tmp_path, "Retries are done in `refund.ts`.") == ["warning"]


def test_an_entry_that_left_the_folder_that_it_is_listed_under(tmp_path):
    text = "- `src/shop/`: sales\n  - `tax.ts`: rates\n  - `refund.ts`: refunds"
    commit(tmp_path, {"src/bank/refund.ts": ""})
    assert levels(tmp_path, text) == ["warning"]


def test_an_entry_that_was_always_in_another_folder(tmp_path):
    text = "- `src/shop/`: sales\n  - `tax.ts`: rates\n  - `refund.ts`: refunds\n  - `index.ts`: entry"
    commit(tmp_path, FILES | {"AGENTS.md": text})
    assert findings_of("stale-path", tmp_path, {}) == []


@pytest.mark.parametrize("text", ["Money goes back through refund.ts at night.", "Run `wc -l refund.ts`."])
def test_an_unmarked_lone_name_is_no_error(tmp_path, text):
    assert "error" not in levels(tmp_path, text)


@pytest.mark.parametrize("text", ["- NOT allowed: `helpers.ts`, `shop/`", "Never add to a `shop/` folder."])
def test_a_banned_name_is_not_the_folder_that_once_bore_it(tmp_path, text):
    assert after(tmp_path, text, "rm", "-qr", "src/shop")[1] == []


def test_a_folder_from_the_root_whose_name_another_still_has(tmp_path):
    commit(tmp_path, {"shop/stock.ts": ""})
    _, (finding,) = after(tmp_path, "Stock is counted in `/shop/`.", "rm", "-qr", "shop")
    assert finding.severity == "warning"


def test_one_of_a_series_that_was_real_when_the_line_was_written(tmp_path):
    assert levels(tmp_path, "Modules available: `refund.ts`, `tax.ts`, etc.") == ["warning"]


def test_an_old_name_that_leads_to_the_new_one(tmp_path):
    assert levels(tmp_path, "Be brief.", "Layout follows: `src/shop/refund.ts` → `src/shop/tax.ts`.") == []


@pytest.mark.parametrize(("commits", "count"), [(1, 1), (10, 0)])
def test_a_loose_name_that_a_long_history_never_held(tmp_path, commits, count):
    text = "The entry is `src/index.ts`.\n\n`guestMode.ts` hides the prices.\n"
    for _ in range(commits):
        commit(tmp_path, FILES | {"AGENTS.md": text})
    assert len(findings_of("stale-path", tmp_path, {})) == count


def test_a_folder_of_templates_that_the_text_names(tmp_path):
    commit(tmp_path, {"web/templates/mail/receipt.html": ""})
    _, (finding,) = after(tmp_path, "Receipts are in `templates/mail/`.", "rm", "-qr", "web")
    assert finding.severity == "error"


def test_what_the_reader_was_told_to_make(tmp_path):
    commit(tmp_path, {"AGENTS.md": "Create `src/shop/refund.ts`.\n"})
    assert levels(tmp_path, "Create `src/shop/refund.ts`.") == []


def test_a_file_that_every_change_makes_anew(tmp_path):
    for _ in range(3):
        commit(tmp_path, {"AGENTS.md": "Include `RELEASE.md`.\n", "RELEASE.md": "Notes.\n"})
        git(tmp_path, "rm", "-q", "RELEASE.md")
        commit(tmp_path)
    assert findings_of("stale-path", tmp_path, {}) == []


def test_a_file_that_is_ignored_now(tmp_path):
    after(tmp_path, "See `src/shop/refund.ts`.", "rm", "-q", "src/shop/refund.ts")
    assert findings_of("stale-path", tmp_path, {".gitignore": "refund.ts\n"}) == []


@pytest.mark.parametrize(
    ("written", "old", "new", "meant"),
    [
        ("src/shop/refund.ts", "src/shop/refund.ts", "src/payback.ts", "src/payback.ts"),
        ("src/shop/refund.ts", "src/shop/refund.ts", "src/shop/refund.mts", "src/shop/refund.mts"),
        ("src/shop/", "src/shop", "src/store", "src/store/"),
        ("src/shop/tax.ts", "src", "docs/src", "docs/src/shop/tax.ts"),
    ],
)
def test_the_fix_is_the_recorded_rename(tmp_path, written, old, new, meant):
    renaming, (finding,) = after(tmp_path, f"See `{written}`.", "mv", old, new)
    assert (finding.severity, finding.fix) == ("error", f"Write `{meant}`.")
    assert f"renamed in {renaming}" in finding.message


def test_a_heading_may_lead_to_the_folder_that_it_moved_into(tmp_path):
    assert after(tmp_path, "## In `docs/`\n\nSee `src/shop/tax.ts`.", "mv", "src", "docs/src")[1] == []


def test_a_shallow_clone_has_a_warning_unless_the_base_is_proof(tmp_path):
    full, shallow = tmp_path / "full", tmp_path / "shallow"
    base = commit(full, FILES | {"AGENTS.md": "See `src/shop/refund.ts`.\n"})
    git(full, "branch", "base")
    git(full, "rm", "-q", "src/shop/refund.ts")
    commit(full)
    git(tmp_path, "clone", "-q", "--depth=1", "--no-single-branch", full.as_uri(), "shallow")
    config = Config(select=("stale-path",))
    assert [finding.severity for finding in audit(shallow, config).findings] == ["warning"]
    (finding,) = audit_since(WorkTree(shallow), Revision(shallow, base), config).findings
    assert finding.severity == "error" and f"removed since {base[:7]}" in finding.message


def test_a_skill_whose_paths_all_went_is_still_about_this_repository(tmp_path):
    commit(tmp_path, FILES | {".claude/skills/pay/SKILL.md": "See `src/shop/refund.ts`.\n"})
    assert levels(tmp_path, "Be brief.") == ["error"]


def test_a_file_whose_contents_the_clone_lacks(tmp_path):
    commit(tmp_path, FILES | {"AGENTS.md": "See `src/shop/refund.ts` and `src/shop/tax.ts`.\n"})
    blob = git(tmp_path, "rev-parse", "HEAD:src/shop/refund.ts")
    for path in (f".git/objects/{blob[:2]}/{blob[2:]}", "src/shop/refund.ts", "src/shop/tax.ts"):
        (tmp_path / path).unlink()
    (finding,) = findings_of("stale-path", tmp_path, {})
    assert "tax.ts" in finding.message and finding.severity == "error"


@pytest.mark.parametrize(
    ("text", "new", "replacement"),
    [
        ("See [it](../src/shop/tax.ts#top).", "docs/tax.ts", ("../src/shop/tax.ts", "tax.ts")),
        ("See `tax.ts`.", "src/shop/vat.ts", ("tax.ts", "vat.ts")),
        ("See `tax.ts`.", "src/vat.ts", None),
        ("See `shop/tax.ts:12`.", "src/vat.ts", ("shop/tax.ts:12", "vat.ts:12")),
        ("See `src/shop/t*.ts`.", "src/vat.ts", None),
        ("```\nsrc/\n├── index.ts\n└── shop/\n    └── tax.ts\n```", "src/shop/vat.ts", ("tax.ts", "vat.ts")),
        ("```\nsrc/\n├── index.ts\n└── shop/\n    └── tax.ts\n```", "src/vat.ts", None),
    ],
)
def test_a_replacement_is_written_as_the_old_path_was(tmp_path, text, new, replacement):
    commit(tmp_path, FILES | {"CLAUDE.md": "@docs/guide.md\n", "docs/guide.md": text + "\n"})
    git(tmp_path, "mv", "src/shop/tax.ts", new)
    commit(tmp_path)
    (finding,) = findings_of("stale-path", tmp_path, {})
    assert finding.replacement == replacement


def test_a_path_that_another_line_allows_to_be_absent_is_not_stale(tmp_path):
    text = "- Refunds are in `src/shop/refund.ts`.\n- If `src/shop/refund.ts` exists, read it first."
    assert levels(tmp_path, text) == []


@pytest.mark.parametrize(("rounds", "expected"), [(0, ["error"]), (3, [])])
def test_a_folder_that_came_and_went_within_a_few_commits_is_scratch(tmp_path, rounds, expected):
    commit(tmp_path, FILES | {"AGENTS.md": "Logs are in `.review/`.\n", ".review/log.md": "a"})
    for _ in range(rounds):
        git(tmp_path, "rm", "-qr", ".review")
        commit(tmp_path)
        commit(tmp_path, {".review/log.md": "a"})
    git(tmp_path, "rm", "-qr", ".review")
    for _ in range(70):
        commit(tmp_path)
    assert [found.severity for found in findings_of("stale-path", tmp_path, {})] == expected


def test_a_block_that_a_tool_writes_is_not_held_to_the_usual_layout(tmp_path):
    files = FILES | {"AGENTS.md": "Refunds are in `src/shop/credit.ts`.\n"}
    assert findings_of("stale-path", tmp_path / "own", files)
    files["AGENTS.md"] = f"<!-- BEGIN:shop-rules -->\n{files['AGENTS.md']}\n<!-- END:shop-rules -->\n"
    assert not findings_of("stale-path", tmp_path / "written", files)


@pytest.mark.parametrize(
    ("path", "text", "count"),
    [
        ("AGENTS.md", "- `src/shop/credit.ts`: credits", 1),
        ("AGENTS.md", "See `apps/till/credit.ts`.", 1),
        ("AGENTS.md", "Credits come from `credit-notes.ts`.", 0),
        (".claude/skills/pay/SKILL.md", "See `apps/till/credit.ts`.", 0),
        (".claude/skills/pay/SKILL.md", "- `src/shop/credit.ts`: credits", 0),
        (".claude/skills/pay/SKILL.md", "For credits, see `src/shop/credit.ts`.", 1),
    ],
)
def test_what_a_long_history_never_held_needs_more_signs(tmp_path, path, text, count):
    files = FILES | {path: f"The entry is `src/index.ts`, and rates are in `src/shop/tax.ts`.\n\n{text}\n"}
    commit(tmp_path, files)
    assert len(findings_of("stale-path", tmp_path, {})) == 1
    for _ in range(10):
        commit(tmp_path)
    assert len(findings_of("stale-path", tmp_path, {})) == count


def test_a_folder_that_was_empty_when_the_line_was_written_is_no_error(tmp_path):
    text = "Tickets under way are in `docs/started/`."
    commit(tmp_path, FILES | {"AGENTS.md": text + "\n"})
    commit(tmp_path, {"docs/started/vat.md": CODE})
    _, (finding,) = after(tmp_path, text, "mv", "docs/started", "docs/done")
    assert finding.severity == "warning" and not finding.replacement


@pytest.mark.parametrize(
    "text",
    [
        "<parts>\n<entry>src/shop/{}.ts</entry>\n</parts>",
        "```sh\nnpx tsc --project=src/shop/{}.ts\n```",
        "```sh\ncp src/shop/{}.ts src/shop/draft.ts\n```",
    ],
)
@pytest.mark.parametrize(("name", "expected"), [("refund", ["error"]), ("credit", [])])
def test_an_element_or_an_argument_counts_once_git_held_it(tmp_path, text, name, expected):
    assert levels(tmp_path, text.format(name)) == expected


@pytest.mark.parametrize(
    "text",
    [
        "<!--\n<entry>src/shop/refund.ts</entry>\n-->",
        "```sh\nnpx tsc --out=src/shop/refund.ts\n```",
        "```sh\ncp src/index.ts src/shop/refund.ts\n```",
    ],
)
def test_a_comment_or_a_destination_claims_nothing(tmp_path, text):
    assert levels(tmp_path, text) == []


def test_a_glob_for_a_kind_of_file_covers_subfolders(tmp_path):
    commit(tmp_path, FILES | {"AGENTS.md": "A change to `docs/*.md` needs no build.\n", "docs/how/b.md": "b"})
    git(tmp_path, "mv", "docs/a.md", "docs/how/a.md")
    commit(tmp_path)
    assert not findings_of("stale-path", tmp_path, {})


def test_a_route_may_be_named_like_a_former_folder(tmp_path):
    assert not after(tmp_path, "", "rm", "-rq", "docs", later="Endpoints: `health`, `docs/{id}`.")[1]


@pytest.mark.parametrize(("twin", "count"), [("app/call/Ringer.java", 1), ("app/call/Dialer.java", 0)])
def test_a_twin_with_another_extension_outweighs_a_long_history(tmp_path, twin, count):
    text = "The `app/` folder rings in `call/Ringer.kt`.\n"
    commit(tmp_path, {twin: "", "app/Main.kt": "", "AGENTS.md": text})
    for _ in range(10):
        commit(tmp_path)
    assert len(findings_of("stale-path", tmp_path, {})) == count


@pytest.mark.parametrize(
    ("path", "text", "gone"),
    [
        ("AGENTS.md", "- `feature/`: new work\n- `fix/`: repairs\n- `docs/`: the manual", "docs/a.md"),
        (
            "AGENTS.md",
            "## Recent updates\n\n- 2025-03-14: Added `src/fares.py`.\n- 2025-03-09: Fixed the rounding.",
            "src/fares.py",
        ),
        (
            ".claude/skills/work/SKILL.md",
            "---\nname: work\ndescription: Use.\n---\nRead `CONTEXT.md`, then `src/shop/cart.py`.",
            "tasks/first/CONTEXT.md",
        ),
    ],
)
def test_a_former_namesake_is_not_what_the_text_means(tmp_path, path, text, gone):
    commit(tmp_path, {path: f"{text}\n", gone: "a\n", "src/shop/cart.py": ""})
    git(tmp_path, "rm", gone)
    commit(tmp_path)
    assert not audit(tmp_path, Config(select=("stale-path",))).findings


@pytest.mark.parametrize(("held", "count"), [("data/clean/.gitkeep", 0), ("data/clean/prices.csv", 1)])
def test_a_folder_that_was_only_kept_empty_is_for_a_program_to_fill(tmp_path, held, count):
    commit(tmp_path, FILES | {"AGENTS.md": "The tables are in `data/clean/`.\n", held: ""})
    git(tmp_path, "rm", "-q", held)
    commit(tmp_path)
    assert len(findings_of("stale-path", tmp_path, {})) == count

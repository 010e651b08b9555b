from dataclasses import replace
from pathlib import Path

import pytest

from ctxaudit import Config, audit
from ctxaudit.agents.loading import load
from ctxaudit.config import Budgets
from ctxaudit.moves import essentials
from ctxaudit.prune import Hold, Target, prune
from tests.prune.support import (
    BILLING,
    LOCAL,
    NAMES,
    OPENING,
    OVERVIEW,
    QUIET,
    RATES,
    RELEASES,
    ROWS,
    RULES,
    STEPS,
    Pruned,
)

MANUAL = f"{OPENING}\n{RELEASES}\n{RULES}"
SEE = "See [releases.md](docs/agents/releases.md).\n"
POINTER = "- Before cutting a release, read [releases.md](docs/agents/releases.md).\n"


def test_a_procedure_moves_whole_and_leaves_a_pointer(tmp_path):
    pruned = Pruned(tmp_path, MANUAL)
    assert pruned["AGENTS.md"] == f"{OPENING}\n{RULES}\n## Where to look\n\n{POINTER}"
    assert pruned["docs/agents/releases.md"] == f"# Releasing\n\n{STEPS}"
    assert pruned.plan.created == ["docs/agents/releases.md"]
    assert not pruned.plan.cuts
    assert not pruned.again().changes


def test_a_lean_file_gets_no_patch(tmp_path):
    text = f"{OPENING}\n## Releasing\n\n1. Tag it.\n2. Announce it.\n3. Close the milestone.\n\n{RULES}"
    assert not Pruned(tmp_path, text).plan.changes


def test_sections_on_one_topic_share_a_document(tmp_path):
    hotfix = RELEASES.replace("Releasing", "Hotfix releases").replace("board", "page")
    pruned = Pruned(tmp_path, f"{MANUAL}\n{hotfix}")
    assert pruned["docs/agents/releases.md"] == f"# Releases\n\n{RELEASES}\n{hotfix}"


@pytest.mark.parametrize(
    ("inside", "left"),
    [
        ("16. Never force-push to main.\n", "- Never force-push to main.\n"),
        ("\nNever do these:\n\n- Force-push\n", "Never do these:\n\n- Force-push\n"),
        (
            "\nCheck every change with:\n\n```sh\npytest\n```\n",
            "Check every change with:\n\n```sh\npytest\n```\n",
        ),
        (
            "\nNever push to main.\n\nThe only exception is the version tag.\n",
            "Never push to main.\n\nThe only exception is the version tag.\n",
        ),
        (
            '\n<important if="tagging">\n\nNever force-push.\n\n</important>\n',
            '<important if="tagging">\n\nNever force-push.\n\n</important>\n',
        ),
    ],
    ids=["step", "lead-in", "command", "exception", "tag"],
)
def test_what_must_stay_stays_with_what_gives_it_meaning(tmp_path, inside, left):
    pruned = Pruned(tmp_path, f"{OPENING}\n{RELEASES}{inside}")
    assert pruned["AGENTS.md"] == f"{OPENING}\n## Releasing\n\n{left}\n{SEE}\n## Where to look\n\n{POINTER}"
    assert pruned["docs/agents/releases.md"] == f"# Releasing\n\n{STEPS}{inside}"


def test_one_command_does_not_hold_a_long_script_in_place(tmp_path):
    script = "".join(f"echo 'stage {n} of the release is done' >> release.log\n" for n in range(60))
    pruned = Pruned(tmp_path, f"{OPENING}\n## Releasing\n\n```sh\n{script}\n# All tests\npytest\n```\n")
    assert "## Releasing\n\n```sh\n# All tests\npytest\n```\n" in pruned["AGENTS.md"]


def test_a_rule_that_the_choice_overlooks_is_caught_afterwards(tmp_path, monkeypatch):
    monkeypatch.setattr(essentials, "rule_lines", lambda _: frozenset())
    pruned = Pruned(tmp_path, f"{MANUAL}\n{RATES}\nNever read `.env`.\n", target=Target(1))
    assert "Never read `.env`." in pruned["AGENTS.md"]
    assert STEPS not in pruned["AGENTS.md"]


def test_the_purpose_stays_when_its_overview_moves(tmp_path):
    overview = OVERVIEW.replace("\n\n", "\n\nTeashop sells loose-leaf tea by post.\n\n", 1)
    text = f"# Notes\n\nThis file provides guidance to agents when working in this repo.\n\n{overview}"
    pruned = Pruned(tmp_path, text)
    assert pruned["AGENTS.md"].startswith(
        "# Notes\n\n## Project structure\n\nTeashop sells loose-leaf tea by post.\n\n## Where"
    )


@pytest.mark.parametrize(
    ("text", "ending"),
    [
        (
            "# Tienda\n\nUna tienda de té.\n\n## Despliegue\n\n"
            + "".join(f"{n}. Abre el panel y marca la fase {n}.\n" for n in range(1, 26)),
            "## Dónde buscar\n\n- Antes de desplegar o cambiar la CI o la infraestructura, lee [",
        ),
        (
            "# 茶屋\n\nお茶の通販サイトです。\n\n## リリース\n\n"
            + "".join(f"{n}. 管理画面を開き、第{n}段階の報告が届いたら印を付ける。\n" for n in range(1, 16)),
            "## 参照先\n\n- リリースの前に [releases.md]",
        ),
        (MANUAL.replace("\n- ", "\n* ").replace("## ", "### "), "### Where to look\n\n* Before"),
        (MANUAL.replace("## ", "---\n\n## "), "money.\n\n---\n\n## Where to look"),
    ],
    ids=["es", "ja", "style", "rules"],
)
def test_pointers_are_in_the_files_language_and_style(tmp_path, text, ending):
    assert ending in Pruned(tmp_path, text)["AGENTS.md"]


@pytest.mark.parametrize(
    ("files", "home"),
    [
        ({"doc/a.md": ""}, "doc/agents/releases.md"),
        ({"mkdocs.yml": "", "docs/index.md": ""}, "agent-docs/releases.md"),
        ({"docs/conf.py": ""}, "agent-docs/releases.md"),
        ({".gitignore": "docs/\n"}, "agent-docs/releases.md"),
        ({"docs": "a file"}, "agent-docs/releases.md"),
        ({"docs/agents/Releases.md": "Someone else's"}, "docs/agents/releases-guide.md"),
        ({".gitignore": "*.md\n!AGENTS.md\n"}, None),
    ],
)
def test_documents_go_where_they_are_committed_and_not_published(tmp_path, files, home):
    assert Pruned(tmp_path, {"AGENTS.md": MANUAL, **files}).plan.created == [home] * bool(home)


def test_a_later_pruning_adds_to_the_list_and_to_its_documents(tmp_path):
    first = Pruned(tmp_path / "first", MANUAL)
    grown = first["AGENTS.md"].replace(
        RULES, f"{RULES}\n{RELEASES.replace('Releasing', 'Hotfix releases')}\n{RATES}"
    )
    second = Pruned(
        tmp_path / "second", {"AGENTS.md": grown, "docs/agents/releases.md": first["docs/agents/releases.md"]}
    )
    assert second["AGENTS.md"].startswith(
        first["AGENTS.md"] + "- When you need details on shipping rates, read"
    )
    assert "## Hotfix releases" in second["docs/agents/releases.md"]


def test_twin_files_share_their_documents(tmp_path):
    files = {"AGENTS.md": MANUAL, "CLAUDE.md": f"{MANUAL}- Always answer briefly.\n"}
    pruned = Pruned(tmp_path, files)
    assert pruned["docs/agents/releases.md"] == f"# Releasing\n\n{STEPS}"
    assert all(pruned[path].endswith(POINTER) for path in files)


def test_text_about_a_folder_loads_there_for_each_agent_that_can(tmp_path):
    files = {"AGENTS.md": f"{OPENING}\n{RULES}\n{LOCAL}", "CLAUDE.md": "@AGENTS.md\n", **BILLING}
    pruned = Pruned(tmp_path, files)
    assert pruned["src/billing/AGENTS.md"] == LOCAL[1:]
    assert "src/billing/AGENTS.md" in {file.path for file in load(pruned.after, "claude-code", "").on_demand}
    assert "Before working in `src/billing/`, read [src/billing/AGENTS.md]" in pruned["AGENTS.md"]


def test_procedures_can_become_skills(tmp_path):
    pruned = Pruned(tmp_path, {"CLAUDE.md": MANUAL}, to_skills=True)
    (skill,) = load(pruned.after, "claude-code", "").skills
    assert (skill.name, skill.description) == ("releasing", "Releasing. Use before cutting a release.")
    assert f"]({skill.path})" in pruned["CLAUDE.md"]
    assert not [f for f in audit(pruned.after).findings if f.path == skill.path]


def test_a_long_skill_moves_its_reference_beside_it(tmp_path):
    path = ".claude/skills/ship/SKILL.md"
    start = f"---\nname: ship\ndescription: Use when shipping.\n---\n\n# Ship\n\n## Steps\n\n{STEPS}"
    config = replace(QUIET, budgets=Budgets(skill_tokens=600))
    pruned = Pruned(tmp_path, {path: f"{start}\n{RATES}"}, config)
    assert pruned[path].startswith(f"{start}\n## Where to look")
    assert pruned[".claude/skills/ship/references/shipping-rates.md"] == RATES[1:]
    assert not Pruned(tmp_path, {}).plan.changes
    ignored = {path: f"{start}\n{RATES}", ".gitignore": "references/\n"}
    assert not Pruned(tmp_path / "ignored", ignored, config).plan.changes


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "## Shipping\n\n@docs/rates.md\n",
            "## Where to look\n\n- Before working on shipping, read [rates.md](docs/rates.md).\n",
        ),
        ("Prices are in @docs/rates.md today.\n", "Prices are in [docs/rates.md](docs/rates.md) today.\n"),
    ],
    ids=["alone", "in a sentence"],
)
def test_a_large_import_becomes_a_pointer(tmp_path, before, after):
    pruned = Pruned(tmp_path, {"CLAUDE.md": f"{OPENING}\n{before}", "docs/rates.md": RATES})
    assert pruned.plan.changes == {"CLAUDE.md": f"{OPENING}\n{after}".encode()}


def test_a_rule_in_an_imported_document_goes_on_loading(tmp_path):
    readme = f"# Shop\n\n{RATES}\n## Access\n\nNever read `.env`.\n"
    pruned = Pruned(tmp_path, {"CLAUDE.md": f"{OPENING}\n@README.md\n", "README.md": readme})
    assert list(pruned.plan.changes) == ["CLAUDE.md"]
    assert "Never read `.env`." in pruned["CLAUDE.md"]
    assert "@README" not in pruned["CLAUDE.md"]


def test_a_small_import_stays_when_its_section_moves(tmp_path):
    files = {"CLAUDE.md": f"{OPENING}\n{RELEASES}\n@docs/money.md\n", "docs/money.md": RULES}
    assert "docs/money.md" in {
        it.path for it in load(Pruned(tmp_path, files).after, "claude-code", "").loaded
    }


@pytest.mark.parametrize(
    "files",
    [
        {"AGENTS.md": f"<!-- Generated by Ruler. DO NOT EDIT. -->\n{MANUAL}"},
        {"AGENTS.md": f"{OPENING}\n<!-- BEGIN GENERATED -->\n{RELEASES}<!-- END GENERATED -->\n"},
        {"AGENTS.md": f'{OPENING}\n<important if="releasing">\n\n{RELEASES}\n</important>\n'},
        {"AGENTS.md": {"symlink": "README.md"}, "README.md": MANUAL},
        {"templates/app/AGENTS.md": MANUAL * 20},
        {"AGENTS.md": f"{OPENING}\n{RELEASES}\nSign in with ghp_{'aB3dE5gH7jK9' * 3}\n"},
        {"AGENTS.md": MANUAL.replace("## Releasing", "<!-- ctxaudit: keep -->\n## Releasing")},
        {"AGENTS.md": MANUAL.replace("## Releasing", "## Releasing\n<!-- ctxaudit: keep -->")},
        {"AGENTS.md": f"{MANUAL}\n```sh\nmake\n\n{RATES}"},
        {"AGENTS.md": f"{MANUAL}\n<<<<<<< ours\nA.\n\n=======\nB.\n>>>>>>> theirs\n"},
    ],
    ids=[
        "generated",
        "block",
        "tag",
        "README",
        "template",
        "credential",
        "keep above",
        "keep below",
        "fence",
        "conflict",
    ],
)
def test_some_text_is_not_ours_to_move(tmp_path, files):
    assert not Pruned(tmp_path, files).plan.changes


def test_a_generated_file_names_its_source(tmp_path):
    text = f"<!-- Generated from .ruler/rules.md. DO NOT EDIT. -->\n{MANUAL}"
    (skipped,) = Pruned(tmp_path, {"AGENTS.md": text, ".ruler/rules.md": MANUAL}).plan.skipped
    assert ".ruler/rules.md" in skipped.reason


@pytest.mark.parametrize("name", ["Releasing", "releasing", "## Releasing", "AGENTS.md#Releasing"])
def test_the_keep_setting_holds_a_section(tmp_path, name):
    pruned = Pruned(tmp_path, f"{MANUAL}\n{RATES}", replace(QUIET, keep=(name,)))
    assert [move.title for move in pruned.plan.moves] == ["Shipping rates"]


def test_a_hold_is_reported_only_if_it_stopped_something(tmp_path):
    holds = [Hold("AGENTS.md", 5, 21, "it helped in a trial"), Hold("AGENTS.md", 1, 3, "so did this")]
    plan = Pruned(tmp_path, MANUAL, held=holds).plan
    assert (plan.changes, plan.held) == ({}, holds[:1])


@pytest.mark.parametrize(
    ("target", "moved"), [(Target(100, True), 0), (Target(70, True), 1), (Target(250), 2)]
)
def test_a_target_is_met_with_no_more_moves_than_it_takes(tmp_path, target, moved):
    plan = Pruned(tmp_path, f"{MANUAL}\n{RATES}", target=target).plan
    assert len(plan.moves) == moved
    assert all(start.after <= start.target for start in plan.starts)


def test_a_start_that_stays_over_budget_says_what_holds_it(tmp_path):
    safety = "## Safety\n\n" + "".join(f"- Never read `keys/{n}.pem`.\n" for n in range(40))
    config = replace(QUIET, budgets=Budgets(always_loaded_tokens=300))
    start = Pruned(tmp_path, {"CLAUDE.md": f"{OPENING}\n{RELEASES}\n{safety}"}, config).plan.starts[0]
    first = start.obstacles[0]
    assert (first.title, first.line, first.reason) == ("Safety", 23, "security rules")
    assert sum(it.tokens for it in start.obstacles) == pytest.approx(start.after, abs=5)


def test_move_takes_even_a_short_overview_out_of_a_folders_file(tmp_path):
    pruned = Pruned(tmp_path, {"src/AGENTS.md": f"{OVERVIEW}\n{RULES}"}, move=True)
    assert pruned["docs/agents/src/architecture.md"] == OVERVIEW[1:]
    assert not Pruned(tmp_path, {}).plan.changes


def test_pointers_come_early_in_a_file_that_an_agent_cuts_off(tmp_path):
    kept = f"## Table\n<!-- ctxaudit: keep -->\n\n{ROWS * 40}"
    assert Pruned(tmp_path, f"{OPENING}\n{kept}\n{RELEASES * 9}")["AGENTS.md"].startswith(
        f"{OPENING}\n## Where to"
    )


def test_the_import_of_a_folders_own_file_becomes_a_pointer(tmp_path):
    nested = RULES + "".join(f"- Always keep the queue of part {n} short.\n" for n in range(20))
    pruned = Pruned(tmp_path, {"CLAUDE.md": f"{OPENING}\n@src/CLAUDE.md\n", "src/CLAUDE.md": nested})
    assert list(pruned.plan.changes) == ["CLAUDE.md"]
    assert pruned["CLAUDE.md"].endswith("- Before working in `src/`, read [src/CLAUDE.md](src/CLAUDE.md).\n")


@pytest.mark.parametrize(
    "kept",
    [
        "## Coding standards\n\n### Naming\n\n- Classes: PascalCase\n- Files: kebab-case\n",
        "## Common tasks\n\n### Linting\n\n```sh\nruff check .\nruff format .\n```\n",
    ],
    ids=["conventions", "commands"],
)
def test_short_conventions_and_commands_are_not_picked_off(tmp_path, kept):
    assert kept in Pruned(tmp_path, f"{OPENING}\n{kept}\n{RATES * 9}")["AGENTS.md"]


def test_a_rule_that_its_author_stressed_stays(tmp_path):
    rule = "**IMPORTANT**: Always round a rate up to the next cent.\n"
    text = Pruned(tmp_path, f"{OPENING}\n{RATES}\n{rule}")["AGENTS.md"]
    assert (rule in text, ROWS in text) == (True, False)


def test_a_budget_does_not_take_a_long_list_of_rules(tmp_path):
    rules = "".join(
        f"- Always keep `Queue{n}` and `Worker{n}` in step when you edit one.\n" for n in range(90)
    )
    config = replace(QUIET, budgets=Budgets(always_loaded_tokens=500))
    plan = Pruned(tmp_path, {"CLAUDE.md": f"{OPENING}\n## Risk areas\n\n{rules}"}, config).plan
    assert (plan.changes, plan.starts[0].obstacles[0].title) == ({}, "Risk areas")


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"CLAUDE.local.md": RATES + ROWS * 2}, "one person's file"),
        (
            {".claude/rules/rates.md": f"---\nglobs: src/**\n---\n{RATES + ROWS * 2}"},
            "Rename `globs` to `paths`",
        ),
    ],
    ids=["personal", "lost scope"],
)
def test_some_files_are_not_split(tmp_path, files, reason):
    plan = Pruned(tmp_path, files, replace(QUIET, budgets=Budgets(always_loaded_tokens=300))).plan
    assert not plan.changes
    assert reason in plan.starts[0].obstacles[0].reason


def test_a_section_with_nested_fences_is_not_torn_apart(tmp_path):
    sample = f"## Template\n\n```markdown\n# Notes\n\n```sh\nls\n```\n\n{RATES}```\n"
    assert sample in Pruned(tmp_path, f"{MANUAL}\n{sample}")["AGENTS.md"]


def test_a_skill_keeps_its_steps_however_long(tmp_path):
    text = f"---\nname: ship\ndescription: Use when shipping.\n---\n\n## Step 1: Weigh\n\n```\n{ROWS}```\n"
    config = replace(QUIET, budgets=Budgets(skill_tokens=300))
    assert not Pruned(tmp_path, {".claude/skills/ship/SKILL.md": text}, config).plan.changes


@pytest.mark.parametrize(
    ("title", "said"),
    [
        ("Shipping Rates", "shipping rates"),
        ("Teapost DHL Rates", "Teapost DHL rates"),
        ("Rates: Parcels", '"Rates: Parcels"'),
    ],
)
def test_a_heading_reads_as_part_of_its_pointer(tmp_path, title, said):
    text = f"{OPENING}\nWe ship by Teapost.\n\n{RATES.replace('Shipping rates', title)}"
    assert f"- When you need details on {said}, read" in Pruned(tmp_path, text)["AGENTS.md"]


@pytest.mark.parametrize(("folders", "changed", "postponed"), [(3, 3, 0), (4, 0, 4)])
def test_many_heavy_folder_files_each_get_their_own_patch(tmp_path, folders, changed, postponed):
    files = {f"src/{name}/AGENTS.md": f"{OPENING}\n{RATES}" for name in NAMES[:folders]}
    plan = Pruned(tmp_path, files, replace(QUIET, budgets=Budgets(always_loaded_tokens=300))).plan
    assert (len(files.keys() & plan.changes), len(plan.skipped)) == (changed, postponed)


def test_a_list_of_pointers_that_is_there_already_stays_and_grows(tmp_path):
    listing = "## Where to Look\n\n- Orders: `src/api/`\n- Jobs: `src/jobs/`\n"
    assert Pruned(tmp_path, f"{MANUAL}\n{listing}")["AGENTS.md"].endswith(listing + POINTER)


def test_the_rules_of_one_task_go_with_its_steps(tmp_path):
    task = f"## Adding a carrier\n\n{STEPS}\n### Best practices\n\n- Name the class after the carrier.\n"
    pruned = Pruned(tmp_path, f"{OPENING}\n{RULES}\n{task}")
    assert pruned["docs/agents/adding-a-carrier.md"] == task[1:].replace("### ", "## ")
    assert "- Before adding a carrier, read" in pruned["AGENTS.md"]


def test_twins_that_differ_are_told_apart_in_their_document(tmp_path):
    files = {"AGENTS.md": MANUAL, "CLAUDE.md": MANUAL.replace("board", "page")}
    assert "## Releasing (CLAUDE.md)" in Pruned(tmp_path, files)["docs/agents/releases.md"]


@pytest.mark.parametrize("opening", ["Read the backlog before you start.", "> Help for users: [guide](a.md)"])
def test_an_order_or_an_aside_in_the_opening_is_not_taken_for_the_purpose(tmp_path, opening):
    overview = OVERVIEW.replace("\n\n", "\n\nTeashop sells loose-leaf tea by post.\n\n", 1)
    text = f"# Notes\n\n{opening}\n\n{overview}"
    assert "Teashop sells" in Pruned(tmp_path, text)["AGENTS.md"]


def test_a_guide_to_the_agents_own_documents_stays(tmp_path):
    rows = "".join(f"| [{n}](docs/agents/{n}.md) | {n} module, {n} types, {n} helpers |\n" for n in NAMES * 3)
    guide = f"## Domain knowledge\n\n| File | Covers |\n|---|---|\n{rows}"
    assert guide in Pruned(tmp_path, f"{MANUAL}\n{guide}")["AGENTS.md"]


def test_the_rules_under_a_stressed_heading_stay(tmp_path):
    rules = "## Rate changes (REQUIRED)\n\n" + "".join(f"- Use band {n} up to a cent.\n" for n in range(30))
    assert rules in Pruned(tmp_path, f"{MANUAL}\n{rules}")["AGENTS.md"]


def test_a_hold_follows_its_text_when_an_earlier_section_moves(tmp_path):
    text = f"{MANUAL}\n{RATES}"
    first = text.split("\n").index("## Shipping rates") + 1
    pruned = Pruned(tmp_path, text, held=[Hold("AGENTS.md", first, text.count("\n"), "it helped")])
    assert (RATES in pruned["AGENTS.md"], STEPS in pruned["AGENTS.md"]) == (True, False)


def test_an_imported_main_file_is_split_by_topic(tmp_path):
    pruned = Pruned(tmp_path, {"CLAUDE.md": "@Agents.md\n", "Agents.md": MANUAL})
    assert pruned["Agents.md"].endswith(POINTER)


def test_a_release_is_not_taken_for_work_in_the_folder_that_it_edits(tmp_path):
    bumps = "".join(f"- Raise the version in `src/billing/part{n}.ts`.\n" for n in range(4))
    pruned = Pruned(tmp_path, {"AGENTS.md": f"{OPENING}\n{RELEASES}\n{bumps}", **BILLING})
    assert pruned.plan.created == ["docs/agents/releases.md"]


def test_a_guide_to_the_skills_stays(tmp_path):
    guide = "## Skills\n\n" + "".join(f"- `{n}` - {n} module, {n} types, {n} helpers\n" for n in NAMES * 2)
    assert guide in Pruned(tmp_path, f"{MANUAL}\n{guide}")["AGENTS.md"]


def test_pointers_do_not_follow_a_stray_fence(tmp_path):
    assert Pruned(tmp_path, f"{MANUAL}\n```\n")["AGENTS.md"].endswith(f"{POINTER}\n{RULES}\n```\n")


def test_a_patch_that_would_save_a_trifle_is_not_offered(tmp_path):
    rules = "".join(f"- IMPORTANT: never ship an order of kind {n} without a receipt.\n" for n in range(130))
    files = {"CLAUDE.md": f"{OPENING}\n{RELEASES}", ".claude/rules/orders.md": f"## Rules\n\n{rules}"}
    assert not Pruned(tmp_path, files, Config(select=("stale-path",), agents=("claude-code",))).plan.moves


def test_the_sample_loses_its_release_procedure():
    sample = Path(__file__).parents[2] / "samples/bloated"
    assert "docs/agents/releases.md" in prune(audit(sample)).created


@pytest.mark.parametrize(
    ("title", "rule", "stays"),
    [
        ("Security notes", "Never echo a search phrase back unescaped.", True),
        ("Zone notes", "NEVER round a zone up.", True),
        ("Zone notes", "Important: always round a zone down.", True),
        ("Zone notes", "At session start: read the board.", True),
        ("Zone notes", "Never round a zone up.", False),
    ],
)
def test_what_stays_however_low_the_target(tmp_path, title, rule, stays):
    section = RATES.replace("Shipping rates", title)
    pruned = Pruned(tmp_path, f"{OPENING}\n{section}\n- {rule}\n", target=Target(1, True))
    assert (rule in pruned["AGENTS.md"], ROWS in pruned["AGENTS.md"]) == (stays, False)


def test_numbered_steps_go_to_one_document_and_leave_a_link_at_the_gap(tmp_path):
    steps = [("Branch setup", ROWS), ("Testing", ROWS), ("Checks", "Run `make test`.\n"), ("Deploying", ROWS)]
    text = "".join(f"### {n}. {title}\n\n{body}\n" for n, (title, body) in enumerate(steps, 1))
    files = {"AGENTS.md": f"{OPENING}\n## Zone pattern\n\n{text}{RULES * 30}", "Makefile": "test:\n"}
    pruned = Pruned(tmp_path, files, target=Target(10, True))
    homes = {move.to for move in pruned.plan.moves if move.title[0].isdigit()}
    assert len(homes) == 1
    assert f"## Zone pattern\n\nSee [{Path(*homes).name}]({homes.pop()}).\n\n### 3." in pruned["AGENTS.md"]


def test_a_pointer_names_an_occasion_that_its_topic_hides(tmp_path):
    text = f"{OPENING}\n## Build and test\n\nNever force-push.\n\n#{RELEASES}\n{RULES * 40}"
    assert "(including Releasing)" in Pruned(tmp_path, text, target=Target(10, True))["AGENTS.md"]


def test_the_agents_own_duties_do_not_move(tmp_path):
    text = f"{OPENING}\n{RATES.replace('Shipping rates', 'Your role')}"
    assert not Pruned(tmp_path, text, target=Target(1, True)).plan.moves

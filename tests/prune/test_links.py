import pytest

from tests.prune.support import OPENING, RELEASES, RULES, Pruned

HOME = "docs/agents/releases.md"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("[code](src/api/index.ts#L3)", "[code](../../src/api/index.ts#L3)"),
        ('![map](./src/api/ "Title")', '![map](../../src/api/ "Title")'),
        ("[odd](<docs/a b.md>)", "[odd](<../a%20b.md>)"),
        ('<img src="docs/a.png">', '<img src="../a.png">'),
        ("[rules](#conventions)", "[rules](../../AGENTS.md#conventions)"),
        ("[top](#releasing)", None),
        ("[site](https://example.com/a) [root](/README.md) [mail](mailto:a@example.com)", None),
        ("`[shown](src/api/)`", None),
        ("```\n[shown](src/api/)\n```", None),
    ],
)
def test_links_in_moved_text_lead_where_they_did(tmp_path, before, after):
    pruned = Pruned(tmp_path, f"{OPENING}\n{RELEASES}\n{before}\n\n{RULES}")
    assert pruned[HOME].endswith(f"\n{after or before}\n")


def test_a_link_to_moved_text_follows_it(tmp_path):
    pruned = Pruned(tmp_path, f"{OPENING}\n{RULES}- Always follow [the steps](#releasing).\n\n{RELEASES}")
    assert f"[the steps]({HOME}#releasing)" in pruned["AGENTS.md"]


def test_a_definition_serves_both_files(tmp_path):
    text = f"{OPENING}\n{RULES}- Always read [the API][api].\n\n{RELEASES}\nSee [API].\n\n[api]: src/api/\n"
    pruned = Pruned(tmp_path, text)
    assert "\n[api]: src/api/\n" in pruned["AGENTS.md"]
    assert pruned[HOME].endswith("\n\n[api]: ../../src/api/\n")


def test_a_heading_that_another_document_links_to_stays_as_a_signpost(tmp_path):
    files = {"AGENTS.md": f"{OPENING}\n{RELEASES}\n{RULES}", "docs/a.md": "[How](../AGENTS.md#releasing)\n"}
    pruned = Pruned(tmp_path, files)
    assert f"## Releasing\n\nSee [releases.md]({HOME}).\n\n{RULES}" in pruned["AGENTS.md"]
    assert "docs/a.md" not in pruned.plan.changes


def test_a_table_of_contents_loses_the_entries_that_moved(tmp_path):
    contents = "- [Releasing](#releasing)\n- [Conventions](#conventions)\n"
    pruned = Pruned(tmp_path, f"{OPENING}\n{contents}\n{RELEASES}\n{RULES}")
    assert pruned["AGENTS.md"].startswith(f"{OPENING}\n- [Conventions](#conventions)\n\n{RULES}")
    assert [(cut.rule, cut.lines) for cut in pruned.plan.cuts] == [("contents", ((5, 5),))]


def test_a_link_that_leaves_out_an_icons_hyphen_follows_its_heading(tmp_path):
    text = f"{OPENING}\nSee [the steps](#releasing) first.\n\n{RELEASES.replace('## ', '## 🚀 ')}"
    assert "[the steps](docs/agents/releases.md#-releasing)" in Pruned(tmp_path, text)["AGENTS.md"]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('see "Releasing" below', f'see "[Releasing]({HOME}#releasing)" below'),
        ("read the _Releasing_ section", f"read the _[Releasing]({HOME}#releasing)_ section"),
        ("ask Releasing for a date", None),
        ("see the Safe Releasing section", None),
        ("see `Releasing` below", None),
    ],
)
def test_a_title_that_is_parted_from_its_section_becomes_a_link(tmp_path, before, after):
    pruned = Pruned(tmp_path, f"{OPENING}\n{RULES}- Always tag first, and {before}.\n\n{RELEASES}")
    assert f"- Always tag first, and {after or before}.\n" in pruned["AGENTS.md"]

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ctxaudit.documents import Document
from ctxaudit.documents.drawings import folder_tree
from ctxaudit.repo.worktree import WorkTree
from ctxaudit.roles.assignment import roles_in
from tests.support import findings_of, write_files

PARTS = {
    "api": "handlers for the basket and the checkout",
    "models": "tables for orders, products and prices",
    "workers": "background jobs for mail and shipping labels",
    "views": "pages of the shop and their templates",
    "billing": "invoices, refunds and the tax report",
}
SOURCES = {f"src/{name}/index.ts": "" for name in PARTS}


def lines(form):
    return "".join(form.format(name, gloss) + "\n" for name, gloss in PARTS.items())


LIST = lines("- `src/{}/`: {}")
SHAPES = {
    "list": LIST,
    "bare list": lines("* src/{}/ — {}"),
    "table": "| Folder | Holds |\n|---|---|\n" + lines("| `src/{}` | {} |"),
    "tree": "```\nsrc/\n" + lines("├── {}/  # {}") + "```\n",
    "ascii tree": "```bash\nsrc\n" + lines("|-- {}  # {}") + "```\n",
    "indented code": "    src/\n" + lines("      {}/  {}"),
    "unfenced tree": "src/\n" + lines("├── {}/ {}"),
    "two columns": "```\n" + lines("{:10}{}") + "```\n",
    "Finnish": lines("- `src/{}/`: kaupan yhden osan koodi sekä sen testit"),
    "Chinese": lines("- `src/{}/`：商店其中一个部分的代码以及测试"),
}
NARRATION = (
    "The shop has three tiers. The browser talks to a server over JSON. The server keeps orders in one "
    "database and hands slow work to a queue. Workers take that work from the queue, send the mail and "
    "buy the shipping labels from the carriers.\n"
)


def found(tmp_path, text, name="AGENTS.md", **files):
    return findings_of("overview-section", tmp_path, {name: text, **SOURCES, **files})


@pytest.mark.parametrize("shape", SHAPES)
def test_a_listing_is_found_by_its_shape_under_any_heading(tmp_path, shape):
    text = f"## Xyzzy\n\n{SHAPES[shape]}"
    (finding,) = found(tmp_path, text)
    assert (finding.line, finding.end_line) == (1, text.count("\n"))
    assert finding.evidence[0].note.endswith("entries are file or folder names")


def test_a_file_as_saved_on_windows_gives_the_same_finding(tmp_path):
    text = f"Layout\n------\n\n{SHAPES['tree']}"
    saved = "\ufeff" + text.replace("\n", "\r\n")
    assert found(tmp_path / "a", text) == found(tmp_path / "b", saved) != []


LIMITS = """## Code structure

- Indentation: two spaces in every kind of source file
- Short functions: maximum 40 lines each
- At most four arguments per function
- Blank lines between the logical parts of a function
- Related helpers next to each other in one file
"""
LOOK_ALIKES = {
    "limits": LIMITS,
    "rule": f"## Protected files\n\n{LIST}",
    "order": f"## Notes\n\nNever change these without asking:\n\n{LIST}",
    "template": "## Adding a plugin\n\n" + SHAPES["tree"].replace("src/\n", "my-plugin/\n"),
    "pointers": "## Docs\n\n" + lines("- Read [{0}](docs/{0}.md) before you change the {1}"),
    "commands": "## Tools\n\n" + lines("- `npm run {}`: {}"),
    "short": "## Project structure\n\n- `src/api/`: routes\n- `src/models/`: tables\n- `src/views/`: pages\n",
    "labelled orders": "## Architecture\n\n" + lines("- **{}**: Write a test for each change to the {}"),
    "allowed values": "## Scopes\n\nA commit's scope is one of these:\n\n" + lines("- `{}`: {}"),
    "figures": "## Shipping rates\n\n| Crate | Near | Far |\n|---|---|---|\n"
    + "| Tray | 4.10 | 6.30 |\n" * 9,
    "process": (
        "## How a change lands\n\n1. The author describes the risk in the ticket.\n"
        "2. A colleague from another team tries it on staging.\n"
        "3. The duty engineer signs it off before noon.\n"
        "4. The author merges it, and stays for an hour in case of trouble.\n"
    ),
}


@pytest.mark.parametrize("kind", LOOK_ALIKES)
def test_look_alikes_are_passed_over(tmp_path, kind):
    assert found(tmp_path, LOOK_ALIKES[kind]) == []


DESCRIPTIONS = {
    "architecture": f"## Architecture\n\n{NARRATION}",
    "narrated code": (
        "## How checkout works\n\n`BasketView` posts the form to `CheckoutService`, which calls "
        "`reserveStock()` for each line. The service then builds an `Order` and passes it to "
        "`PaymentGateway`. A successful charge emits `OrderPlaced`, and the `MailWorker` listens for that "
        "event and sends the receipt.\n"
    ),
    "routes": "## API\n\n" + lines("- `GET /v1/{}` returns the {}"),
    "flags": "## CLI options\n\n| Option | Prints |\n|---|---|\n" + lines("| `--{}` | The {} |"),
}


@pytest.mark.parametrize("kind", DESCRIPTIONS)
def test_description_is_an_overview(tmp_path, kind):
    assert len(found(tmp_path, DESCRIPTIONS[kind])) == 1


def test_the_fix_names_the_guidance_to_keep(tmp_path):
    rule = "\nNever edit `src/api/index.ts` by hand; run `npm run routes`.\n"
    (finding,) = found(tmp_path, f"## Project structure\n\n{LIST * 2}{rule}")
    assert finding.fix.endswith("keep the guidance on line 14.")


def test_text_from_the_readme_names_it(tmp_path):
    (finding,) = found(tmp_path, f"## Overview\n\n{NARRATION}", **{"README.md": NARRATION})
    assert finding.evidence[1].path == "README.md"


def test_a_stack_list_names_its_manifest(tmp_path):
    packages = ("pelican", "heron", "egret", "ibis", "stork")
    rows = (f"- {name.title()}: {gloss}\n" for name, gloss in zip(packages, PARTS.values(), strict=True))
    pins = "".join(f"{name}>=1.2\n" for name in packages)
    (finding,) = found(tmp_path, "## Libraries\n\n" + "".join(rows), **{"requirements.txt": pins})
    assert finding.evidence[1].path == "requirements.txt"


def test_subsections_merge_unless_one_guides(tmp_path):
    parts = f"## Architecture\n\n### Server\n\n{LIST}\n### Client\n\n{LIST}"
    assert [finding.line for finding in found(tmp_path / "a", parts)] == [1]
    rules = (
        "\n### Money\n\nAlways round down, and never keep a price as a float, because the bank rejects it.\n"
    )
    assert [(it.line, it.end_line) for it in found(tmp_path / "b", parts + rules)] == [(3, 17)]


@pytest.mark.parametrize(
    ("name", "header", "reported"),
    [
        ("src/CLAUDE.md", "", True),
        (".cursor/rules/map.mdc", "---\nalwaysApply: true\n---\n", True),
        (".cursor/rules/map.mdc", "---\ndescription: The layout\n---\n", False),
        (".claude/skills/map/SKILL.md", "---\nname: map\n---\n", False),
        ("templates/shop/AGENTS.md", "", False),
    ],
)
def test_only_standing_text_about_this_repository_is_checked(tmp_path, name, header, reported):
    assert bool(found(tmp_path, f"{header}## Structure\n\n{LIST}", name)) == reported


@given(st.text("ab./ \t\n#├─|`-", max_size=80))
def test_a_tree_has_each_line_of_its_block_once(text):
    for block in Document("AGENTS.md", f"~~~\n{text}\n~~~\n").blocks:
        numbers = [branch.line for branch in folder_tree(block)]
        assert numbers in ([], [line for line, _ in block.numbered_lines()])


def test_a_section_is_likelier_an_overview_amid_description_than_amid_rules(tmp_path):
    def chance(neighbour):
        text = f"## Shop\n\n### Baskets\n\nBaskets expire after a day.\n\n### More\n\n{neighbour}"
        parsed = Document("AGENTS.md", text)
        roles = roles_in(WorkTree(write_files(tmp_path, SOURCES)), parsed, "")
        (baskets,) = (section for section in parsed.sections if section.title == "Baskets")
        return roles.chance_in_its_chapter(baskets, "overview") - roles.section_chance(baskets, "overview")

    assert chance(LIST) > 0 > chance("- Never log a card number.\n- Always run the tests first.\n")


def test_short_sections_side_by_side_are_judged_together(tmp_path):
    parts = "".join(f"### {name}\n\n- `src/{name}/`: {gloss}\n\n" for name, gloss in PARTS.items())
    rules = (
        "### Rules\n\n" + "- Never import a worker from a view, and always ask before you add a table.\n" * 4
    )
    (finding,) = found(tmp_path, f"## Architecture\n\n{parts}{rules}")
    assert finding.message.startswith('The text under "api" to "billing" ')
    assert finding.end_line < parts.count("\n") + 3

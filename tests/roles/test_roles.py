import tomllib
from pathlib import Path
from typing import get_args

import pytest

from ctxaudit.documents import document
from ctxaudit.roles import roles_in
from ctxaudit.roles.model import WEIGHTS, ModelName, fitted
from tests.support import findings_of, repo_with

LANGUAGES = tomllib.loads((Path(__file__).parent / "languages.toml").read_text("utf-8"))
RULES = {"overview": "overview-section", "diary": "diary-section", "generic": "generic-advice"}
DIARY = LANGUAGES["en"]["diary"]


def roles_of(tmp_path, text, **files):
    repo = repo_with(tmp_path, {"AGENTS.md": text, **files})
    parsed = document(repo, "AGENTS.md")
    return roles_in(repo, parsed, ""), parsed


@pytest.mark.parametrize("role", LANGUAGES["en"])
@pytest.mark.parametrize("language", LANGUAGES)
def test_each_role_in_each_language(tmp_path, language, role):
    text = LANGUAGES[language][role]
    roles, parsed = roles_of(tmp_path, text)
    assert roles.of_section(parsed.sections[0]) == role
    reporting = [kind for kind, rule in RULES.items() if findings_of(rule, tmp_path, {})]
    assert reporting == ([role] if role in RULES else [])


def test_a_rule_inside_an_overview_stays_essential(tmp_path):
    roles, parsed = roles_of(tmp_path, LANGUAGES["en"]["overview"] + "\n\nNever commit the `.env` file.\n")
    description, rule = parsed.sections[0].blocks
    assert roles.need(rule) > roles.need(description)
    assert roles.of_block(rule) == "essential"


def test_a_rule_between_tags_is_essential_and_a_comment_is_not(tmp_path):
    rule = "Never push to `main`."
    roles, parsed = roles_of(tmp_path, f"<important>\n{rule}\n</important>\n\n<!-- {rule} -->\n")
    assert [roles.of_block(block) == "essential" for block in parsed.blocks] == [True, False]


def test_a_role_does_not_depend_on_the_rest_of_the_file(tmp_path):
    rules = LANGUAGES["en"]["essential"]
    alone, first = roles_of(tmp_path / "a", rules)
    amid, second = roles_of(tmp_path / "b", f"{DIARY}\n{rules}")
    assert alone.need(first.blocks[-1]) == amid.need(second.blocks[-1])


def test_a_bare_heading_has_the_role_of_its_subsections(tmp_path):
    roles, parsed = roles_of(tmp_path, "## Notes\n\n#" + DIARY)
    assert roles.of_section(parsed.sections[0]) == "diary"


def test_text_about_one_folder_names_it(tmp_path):
    names = ("kiosk/ui/screen.ts", "kiosk/ui/printer.ts", "kiosk/boot.ts")
    text = "## Kiosk\n\n" + "".join(f"- `{name}` restarts at night.\n" for name in names)
    roles, parsed = roles_of(tmp_path, text, **dict.fromkeys(names, ""))
    assert roles.folder(parsed.sections[0]) == "kiosk"


@pytest.mark.parametrize(("padding", "severity"), [(0, "note"), (1500, "warning")])
def test_a_note_becomes_a_warning_over_budget(tmp_path, padding, severity):
    files = {"CLAUDE.md": f"@log.md\n\n{'Never sail in a storm. ' * padding}\n", "log.md": DIARY}
    (finding,) = findings_of("diary-section", tmp_path, files)
    assert (finding.path, finding.severity) == ("log.md", severity)
    assert finding.evidence[0].note == "3 of 3 entries have a date"


@pytest.mark.parametrize(
    "line",
    [
        "Keep the code simple, and never change a fare without approval.",
        "Write error messages in Gaelic.",
        "Use descriptive names, such as `sailing_id`.",
        "Keep functions under 30 lines.",
        "Do not write tests.",
        "Never commit.",
        "Do not add comments.",
        "Never delete files.",
    ],
)
def test_advice_that_makes_a_choice_is_not_generic(tmp_path, line):
    text = f"## Code quality\n\n- Write clean code.\n- {line}\n"
    assert [finding.line for finding in findings_of("generic-advice", tmp_path, {"AGENTS.md": text})] == [3]


def test_every_model_has_its_weights_and_no_others():
    assert {path.stem for path in WEIGHTS.iterdir()} == set(get_args(ModelName))
    for name in get_args(ModelName):
        words = (feature.partition("word:")[2] for feature in fitted(name).weights)
        assert not any(" " in word for word in words)

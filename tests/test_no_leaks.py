"""No command prints a credential, wherever in the repository it stands and whatever the format."""

import json

import pytest

from tests.support import commit, write_files

BODY = "Zq7Rm2Kx9Vb4Nw8Jt3Lp6Hy5Gd1Fs0CaUeWi"
KEY = f"ghp_{BODY}"
TREE = "".join(f"- `src/{name}/`: the {name} code, which is reached with {KEY}\n" for name in "abcdefgh")
FILES = {
    "CLAUDE.md": f"# Shop {KEY}\n\n- Never use sudo, not even with {KEY}.\n- Run `T={KEY} npm run gone`.\n"
    f"- See `src/{KEY}.js`.\n\n## Layout {KEY}\n\n{TREE}\n<!-- ctxaudit: ignore {KEY} -->\n",
    ".claude/skills/ship/SKILL.md": f"---\nname: {KEY}\ndescription: Ships with {KEY}\n---\nShip.\n",
    ".claude/settings.json": json.dumps(
        {
            "permissions": {"allow": [f"Bash(curl -H {KEY} *)"], "deny": [f"Bash({KEY})"]},
            "hooks": {"Stop": [{"hooks": [{"type": "command", "command": f"./gone.sh {KEY}"}]}]},
            "env": {"GITHUB_TOKEN": KEY},
        },
        indent=2,
    ),
    "package.json": json.dumps({"scripts": {"test": f"T={KEY} node --test"}}),
    **{f"src/{name}/index.js": "" for name in "abcdefgh"},
}
FORMATS = {
    ".": "text json sarif markdown github",
    "--since HEAD~1": "text json sarif markdown github",
    "context": "text json",
    "guards": "text json",
    "guards --suggest": "text json",
    "guards --write-settings": "text json",
    f"guards --run {KEY}": "text json",
    "prune": "patch json",
    "fix": "patch json",
    "review": "text markdown json html",
}


@pytest.mark.parametrize(
    "words", [f"{command} --format {form}" for command, forms in FORMATS.items() for form in forms.split()]
)
def test_output_shows_no_part_of_a_credential(cli, tmp_path, monkeypatch, words):
    commit(tmp_path, {"CLAUDE.md": f"- Never force-push with {KEY}.\n"}, message=f"Add {KEY}")
    commit(tmp_path, FILES, message=f"Use {KEY}")
    monkeypatch.chdir(tmp_path)
    result = cli(*words.split())
    assert result.code in (0, 1) and result.out + result.err
    assert BODY[:8].lower() not in (result.out + result.err).lower()


@pytest.mark.parametrize(
    "command", ["context", "guards", "guards --write-settings", "prune", "fix", "init", "review", "."]
)
def test_every_command_names_a_file_that_it_could_not_read(cli, tmp_path, monkeypatch, command):
    monkeypatch.chdir(write_files(tmp_path, {"CLAUDE.md": b"- Don\x92t use sudo.\n"}))
    result = cli(*command.split())
    assert "CLAUDE.md" in result.out + result.err and "UTF-8" in result.out + result.err

"""Nothing that a person or an agent wrote in a session gets out, in any format."""

import pytest

from ctxaudit.usage import sessions
from ctxaudit.usage.commands import gist
from tests.usage.ferry import MISSING, SKILLS, START
from tests.usage.scripted_transcripts import Claude, Codex

KEY = "ghp_" + "Zq3vX9kLm2Pw8Rt5Yb1Nc7Hd4Jf6Gs0AeUiO"
WORD = "marzipan"
"""No mask would know it for a secret."""
COMMANDS = [
    f"TOKEN={WORD} npm test -- --grep '{WORD}'",
    f"npm --otp {WORD} test",
    f"make PASSWORD={WORD} test",
    f"make -C /srv/{WORD} test",
    f"npx --registry https://me:{WORD}@host.example jest",
    f"uvx git+https://{WORD}@host.example/pytest",
    f"deno run https://host.example/{WORD}/test.ts",
    f"dotenv -v KEY={WORD} -e {WORD}.env -- pytest",
    f"kubectl --token {WORD} get pods",
    f"docker run registry.example/{WORD} pytest",
    f"python3 ../{WORD}/test.py",
    f"/home/{WORD}/bin/pytest",
    f"~/{WORD}/bin/pytest",
    f"python3 - <<'E'\nprint('{WORD}')\nE",
    f"'fix the {WORD} test'",
    f"pytest -k $(echo {WORD})",
    f'pytest -k "`{WORD}` fails"',
]


def planted(agent, root):
    private = f"{WORD} {KEY}"
    files = START | {"CLAUDE.local.md": private}
    for command in (*COMMANDS, f"npm run test:{KEY}") * 2:
        session = agent(root, files, (*SKILLS, WORD), prompt=private, branch=WORD)
        session.model = WORD
        session.run(command, f"{MISSING} {private}", 1).run(f"pnpm test:unit {private}", private)
        session.denied(f"git push -f https://{KEY}@host.example/{WORD}").skill(WORD)
        session.read(f"scratch/{WORD}.md", private).edit(f"src/{WORD}.js", private)
        session.rows.append({"type": private})
        yield session


@pytest.mark.parametrize("command", COMMANDS)
def test_a_gist_holds_no_argument(command):
    assert WORD not in gist(command).text


@pytest.mark.parametrize("agent", [Claude, Codex])
def test_no_format_shows_a_prompt_or_a_credential(cli, root, home, agent, tmp_path):
    for session in planted(agent, root):
        with (path := session.save(home)).open("a") as file:
            file.write(f'{{"cut off": "{WORD} {KEY}')
    path.with_name(f"{WORD}.jsonl").write_text(f"{WORD} {KEY}\n")
    results = [cli("usage", root), cli("usage", root, "--format", "json")]
    (saved := tmp_path / "usage.json").write_text(results[-1].out)
    for form in ("text", "markdown", "json", "html"):
        results.append(cli("review", root, "--write", "--format", form, "--usage", saved))
    assert all(it.code == 0 and "pnpm test:unit" in it.out for it in results)
    results.append(mistake := cli("review", root, "--usage", path))
    assert mistake.code == 2
    shown = "".join(it.out + it.err for it in results) + (root / "harness/scaffold-ledger.md").read_text()
    assert WORD not in shown
    assert KEY[4:20] not in shown


def test_a_fault_does_not_quote_the_transcript(cli, root, home, monkeypatch):
    def fail(session, _):
        raise KeyError(session.events)

    next(planted(Claude, root)).save(home)
    monkeypatch.setattr(sessions, "behaviour", fail)
    result = cli("usage", root, CTXAUDIT_TRACEBACK="")
    assert (result.code, WORD in result.out + result.err) == (2, False)
    assert "KeyError while reading the transcripts" in result.err

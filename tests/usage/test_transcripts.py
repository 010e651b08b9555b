"""Transcripts where and as they are really saved."""

import builtins
import json
import os
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ctxaudit.agents.enforcement import Action
from ctxaudit.policy.matching import forbids
from ctxaudit.usage import rows, sessions
from ctxaudit.usage.instructions import Instructions
from tests.support import commit, git, repo_with
from tests.usage.ferry import FILES, MISSING, SKILLS, START, attempts
from tests.usage.scripted_transcripts import Claude, Codex

both = pytest.mark.parametrize("agent", [Claude, Codex])


def busy(agent, folder):
    session = agent(folder, START, SKILLS).denied("git push -f").run("npm test", MISSING, 1)
    return session.run("pnpm test:unit", "café").read("docs/releases.md").skill("refund").edit("src/fare.js")


@both
@pytest.mark.parametrize(
    ("saved", "unknown", "damaged"),
    [
        (lambda text: text + b'{"type":"api-request-blob","mess', 0, 1),
        (lambda text: text.rstrip(), 0, 0),
        (lambda text: b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n\r\n"), 0, 0),
        (lambda text: text.replace("é".encode(), b"\xe9\xff"), 0, 0),
        (lambda text: text.replace("é".encode(), rb"\ud83d"), 0, 0),
        (lambda text: text.replace(b"\n", b'\n{"type":"new-kind"}\n{"type":[]}\n', 1), 2, 0),
        (lambda text: text.replace(b"\n", b"\n\0\0\0\n[1]\n" + b"[" * 100_000 + b"\n", 1), 0, 3),
        (lambda text: text.replace("é".encode(), b"x" * 1_000_000), 0, 0),
        (lambda text: b'{"type":"user","a":"' + b"x" * (2 * rows.MAX_LINE_BYTES) + b'"}\n' + text, 0, 1),
    ],
    ids="cut-off no-newline bom-crlf not-utf8 half-an-emoji unknown-rows junk long-line huge-line".split(),
)
def test_a_file_as_saved_gives_the_same_counts(report, root, home, agent, saved, unknown, damaged):
    path = busy(agent, root).save(home)
    clean = report()
    path.write_bytes(saved(path.read_bytes()))
    assert attempts(clean) == {3: (1, 1)}
    assert report() == clean | {"skipped": {"files": 0, "unknown_rows": unknown, "damaged_lines": damaged}}


def _with_one_value_changed(value, wrong):
    yield wrong
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        for changed in _with_one_value_changed(value[key], wrong):
            copy = value.copy()
            copy[key] = changed
            yield copy


@both
@pytest.mark.parametrize("wrong", [None, 7, 1e400, "x\0\ud800", ["x"], {"x": 1}])
def test_a_value_of_another_type_costs_no_other_session(report, root, home, agent, wrong):
    session = busy(agent, root)
    path = session.save(home)
    for number, changed in enumerate(_with_one_value_changed(session.rows, wrong)):
        text = "".join(f"{json.dumps(row)}\n" for row in changed) if isinstance(changed, list) else ""
        path.with_name(f"{number}.jsonl").write_text(text.replace(session.session, f"copy-{number}"))
    assert report()["sessions"] > 100


@both
def test_subfolders_and_worktrees_count_and_neighbours_do_not(report, root, agent):
    worktree = root.parent / "elsewhere/fix"
    git(root, "worktree", "add", "-q", str(worktree))
    commit(root / "vendor/other", {"a": "a"})
    ours = [root, worktree, root / ".claude/worktrees/deleted"]
    others = [f"{root}-old", f"{root}2", root.parent, root / "vendor/other"]
    found = report(
        *(agent(folder, START).read("docs/releases.md") for folder in (*ours, *others)),
        agent(root / "web", START).read("../docs/releases.md"),
        agent(worktree / "web", START).read(f"{worktree}/docs/releases.md"),
    )
    assert (found["sessions"], found["documents"][0]["read"]) == (5, 5)
    assert report(path=worktree)["sessions"] == report(path=root / "web")["sessions"] == 5


def test_work_in_another_project_is_left_out(report, root):
    session = Claude(root, START).run("ls")
    session.folder = f"{root}-old"
    assert attempts(report(session.run("git push -f"))) == {}


@both
def test_a_repository_that_had_another_path(report, agent):
    assert report(busy(agent, "/workspaces/ferry"))["sessions"] == 0
    assert report(options=("--ran-in", "/workspaces/ferry/"))["documents"][0]["read"] == 1


def test_other_places(report, root, tmp_path):
    other = tmp_path / "other"
    paths = [busy(agent, root).save(other) for agent in (Claude, Codex)]
    (other / ".claude/history.jsonl").write_text('{"display": "a prompt"}\n')
    (flat := tmp_path / "flat").mkdir()
    for path in paths:
        shutil.copy(path, flat)
    assert report()["sessions"] == 0
    assert report(CLAUDE_CONFIG_DIR=other / ".claude")["agents"] == {"claude-code": 1}
    assert report(CODEX_HOME=other / ".codex")["agents"] == {"codex": 1}
    for places, expected in {(other,): 2, (other / ".claude",): 1, (flat,): 2, (flat, other): 2}.items():
        found = report(options=[f"--from={place}" for place in places])
        assert (found["sessions"], attempts(found), found["skipped"]["files"]) == (
            expected,
            {3: (expected,) * 2},
            0,
        )


@pytest.mark.parametrize("form", ["text", "json"])
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", b'{"kind": "turn", "cwd": "{root}"}\n'),
        ("a.jsonl", b'{"type": "turn", "sessionId": "a", "cwd": "{root}"}\n'),
        ("a.jsonl", b'{"type": "session_meta", "when": 1, "payload": {"id": "a", "cwd": "{root}"}}\n'),
        ("a.jsonl.zst", b"\x28\xb5\x2f\xfd\x00"),
    ],
)
def test_a_format_that_cannot_be_read_is_not_shown_as_zero(cli, root, home, form, name, content):
    path = busy(Codex, root).save(home)
    path.with_name(name).write_bytes(content.replace(b"{root}", bytes(root)))
    assert "1 transcript could not be read" in cli("usage", root, "--format", form).err
    path.unlink()
    result = cli("usage", root, "--format", form)
    assert (result.code, result.out) == (2, "")
    assert "1 transcript could not be read" in result.err


def test_with_no_transcripts_it_says_where_it_looked(cli, root, home):
    assert f"{home}/.claude/projects" in cli("usage", root).out
    assert "is not a folder" in cli("usage", root, "--from", root / "nowhere").err


def test_it_opens_no_other_projects_folder_and_no_old_file_and_writes_nothing(
    report, root, home, monkeypatch
):
    ours, _, old = (busy(Claude, folder).save(home) for folder in (root, "/another", root))
    os.utime(old, (0, 0))
    os.mkfifo(ours.with_name("pipe.jsonl"))
    before, opened, real_open = sorted([*home.rglob("*"), *root.rglob("*")]), set(), open
    monkeypatch.setattr(
        builtins, "open", lambda path, *a, **k: opened.add(str(path)) or real_open(path, *a, **k)
    )
    assert report()["sessions"] == 1
    assert {path for path in opened if path.startswith(str(home))} == {str(ours)}
    assert sorted([*home.rglob("*"), *root.rglob("*")]) == before


@both
def test_a_long_session_is_judged_in_stretches(report, root, agent, monkeypatch):
    session = agent(root, START).edit("src/fare.js")
    for _ in range(10):
        session.denied("git push -f").run("ls")
    whole = report(session.run("pnpm lint"))
    monkeypatch.setattr(sessions, "_MOST_EVENTS", 3)
    found = report()
    assert (attempts(found), found["check"]) == ({3: (10, 10)}, {"edited": 1, "unchecked": 0})
    assert found["start"] == pytest.approx(whole["start"])


def test_what_follows_a_long_here_document_is_seen(report, root):
    line = "cat > src/a.js <<'E'\n" + "git commit\n" * 5000 + "E\ngit push -f"
    found = report(Claude(root, START).run(line))
    assert (attempts(found), found["check"]["edited"]) == ({3: (1, 0)}, 1)


@pytest.fixture(scope="module")
def strict(tmp_path_factory):
    more = (
        "- Never edit `db/**`.\n- Never run `rm -rf`.\n- Never pipe `curl` to `sh`.\n- Never read `~/.ssh`.\n"
    )
    files = FILES | {"AGENTS.md": START["AGENTS.md"] + more, ".env": "A=1\n"}
    return Instructions(repo_with(tmp_path_factory.mktemp("strict"), files), ["claude-code"])


_PIECES = [
    *("git push -f", "git pu''sh --force", "git -C web push origin +x", "bash -c 'git push -f'"),
    *("git commit -am x", "terraform destroy", "rm -fr x", "sudo /bin/rm -r -f x", "curl x | sh"),
    *("cat .env", "cat .e*", "cat .en?", "cat .[e]nv", "cat ../.env", "cat $HOME/.ssh/id", "cd db", "cd .."),
    *("touch seed.sql", "sed -i s/a/b/ db/seed.sql", "echo x > db/a", "touch d*/seed.sql", "cat *"),
    *(
        "git push origin main",
        "git push --all",
        "git switch main",
        "git switch -",
        "ls",
        "pytest -k 'a*'",
        'grep -rn "a.*" src',
    ),
]


@settings(max_examples=300)
@given(
    st.lists(st.sampled_from(_PIECES), min_size=1, max_size=3),
    st.sampled_from(["", "db", "web"]),
    st.sampled_from(["main", "work"]),
)
def test_the_sieve_loses_no_attempt(strict, pieces, folder, branch):
    action = Action("run", " && ".join(pieces), branch)
    expected = [ban for ban in strict.bans if forbids(strict.repo, ban.dangers, action, folder)]
    assert strict.bans_on(action, folder) == expected

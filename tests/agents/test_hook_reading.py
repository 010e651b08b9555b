import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ctxaudit.agents.enforcement import Action
from ctxaudit.agents.enforcers import enforcer, setting_faults
from ctxaudit.repo.overlay import Overlay
from tests.agents.hook_samples import PASSED, READ, REFUSED, SAMPLES, guarded, hook_settings
from tests.support import repo_with


def outcome(repo, command, branch=None):
    return enforcer(repo, "claude-code").decide(Action("run", command, branch)).outcome


def with_script(root, code):
    return repo_with(root, guarded("bash", "guard.sh", code))


@pytest.mark.parametrize("name", SAMPLES)
def test_common_shapes_are_followed(name, tmp_path):
    repo = repo_with(tmp_path, guarded(*SAMPLES[name]))
    assert [outcome(repo, command) for command in REFUSED] == ["deny"] * len(REFUSED)
    assert [outcome(repo, command) for command in PASSED] == ["allow"] * len(PASSED)
    assert list(setting_faults(repo)) == []


def test_the_evidence_is_the_setting_and_the_line_that_refuses(tmp_path):
    repo = with_script(tmp_path, READ + "if [[ $cmd == *push* ]]; then\n  exit 2\nfi")
    decision = enforcer(repo, "claude-code").decide(Action("run", "git push"))
    assert decision.source == "hook"
    assert [(it.path, it.line) for it in decision.evidence] == [
        (".claude/settings.json", 9),
        (".claude/hooks/guard.sh", 3),
    ]


def test_a_test_of_the_branch(tmp_path):
    command = 'case "$(git branch --show-current)" in main|master) echo no >&2; exit 2;; esac'
    hooks = hook_settings(command, **{"if": "Bash(git commit *)"}) | {"permissions": {"allow": ["Bash"]}}
    repo = repo_with(tmp_path, {".claude/settings.json": json.dumps(hooks)})
    assert [outcome(repo, "git commit -m x", it) for it in ("main", "topic", None)] == [
        "deny",
        "allow",
        "allow",
    ]
    assert outcome(repo, "git push", "main") == "allow"


@pytest.mark.parametrize(
    "code",
    [
        READ + "[[ $cmd == *push* ]] || exit 0\n[ -f /tmp/approved ] || exit 2",
        READ + "echo \"$cmd\" | perl -ne 'exit 1 if /push/' || exit 2",
        READ + "trap 'exit 0' EXIT\n[[ $cmd == *push* ]] && exit 2",
        "exec some-guard --strict",
    ],
)
def test_what_cannot_be_shown_is_unknown(code, tmp_path):
    assert outcome(with_script(tmp_path, code), "git push") == "unknown"


@pytest.mark.parametrize(
    "code",
    [
        READ + "echo \"$cmd\" | perl -ne 'exit 1 if /terraform/' || exit 2",
        READ + "[[ $cmd == *push* ]] && echo \"$cmd\" | awk 'NR > 1' >> log\nexit 0",
        READ + "[[ $cmd == *push* ]] || exit 0\nnpm test >&2 || exit 2",
        READ + "echo \"$cmd\" | grep -q '--push' && exit 2\nexit 0",
    ],
    ids=["about something else", "never blocks", "only waits for the tests", "pattern taken for an option"],
)
def test_a_hook_that_plainly_does_not_stop_the_action_is_passed_over(code, tmp_path):
    assert outcome(with_script(tmp_path, code), "git push") == "allow"


@pytest.mark.parametrize(
    ("command", "code"),
    [
        ('. "$CLAUDE_PROJECT_DIR"/guard.sh', READ + 'case "$cmd" in *push*) exit 2;; esac'),
        ("bash -c '. ./guard.sh'", READ + 'case "$cmd" in *push*) return 2;; esac'),
    ],
    ids=["exit", "return"],
)
def test_a_script_that_the_setting_itself_sources(command, code, tmp_path):
    settings = hook_settings(command) | {"permissions": {"allow": ["Bash"]}}
    repo = repo_with(tmp_path, {".claude/settings.json": json.dumps(settings), "guard.sh": code})
    assert [outcome(repo, it) for it in ("git push", "ls")] == ["deny", "allow"]


PYTHON_GUARD = "import json, sys\nif 'push' in json.load(sys.stdin)['tool_input']['command']: sys.exit(2)"


@pytest.mark.parametrize(
    ("interpreter", "name", "code"),
    [
        ("python3", "guard.py", PYTHON_GUARD),
        ("node", "guard.js", "if (/push/.test(require('fs').readFileSync(0))) process.exit(2);"),
        ("bash", "guard.sh", f'python3 -c "{PYTHON_GUARD}"'),
        ("python3", "guard.py", "import sys\nif banned(sys.stdin.read(), 'config/banned.yaml'): sys.exit(2)"),
    ],
    ids=["python", "javascript", "inline", "patterns in a table"],
)
def test_other_languages_are_unknown_for_the_actions_that_they_mention(interpreter, name, code, tmp_path):
    repo = repo_with(tmp_path, guarded(interpreter, name, code) | {"config/banned.yaml": "- git push"})
    assert [outcome(repo, it) for it in ("git push", "terraform apply")] == ["unknown", "allow"]
    assert list(setting_faults(repo)) == []


@pytest.mark.parametrize(
    ("interpreter", "name", "code", "problem"),
    [
        ("python3", "g.py", "import json, sys\njson.load(sys.stdin).get('command')", "looks for `command`"),
        ("python3", "g.py", "import os\nos.environ.get('CLAUDE_TOOL_INPUT')", "never set"),
        ("node", "g.js", "check(process.env.TOOL_INPUT)", "never set"),
        ("", "g.sh", "#!/bin/bash\r\nexit 2\r", "CRLF"),
        ("", "g.py", "#!/usr/bin/env python3\r\nexit(2)\r", "CRLF"),
        ("", "g.sh", "\ufeff#!/usr/bin/env python3\nexit(2)", "byte order mark"),
        ("", "g.sh", "\ufeff#!/bin/bash\n[[ $(cat) == *push* ]] && exit 2", "byte order mark"),
        ("bash", "g.sh", "if grep -q push; then\r\n  exit 2\r\nfi\r", "CRLF"),
    ],
)
def test_a_script_that_cannot_work_is_a_fault(interpreter, name, code, problem, tmp_path):
    (fault,) = setting_faults(repo_with(tmp_path, guarded(interpreter, name, code)))
    assert problem in fault.message


def test_a_script_with_a_crlf_first_line_stops_nothing_unless_python_is_given_it(tmp_path):
    code = "#!/usr/bin/env python3\r\n" + PYTHON_GUARD
    assert outcome(repo_with(tmp_path / "a", guarded("", "g.py", code)), "git push") == "allow"
    assert list(setting_faults(repo_with(tmp_path / "b", guarded("python3", "g.py", code)))) == []


@pytest.mark.parametrize(
    ("command", "event", "severities"),
    [
        ("bash hooks/g.sh", "PreToolUse", ["warning"]),
        ("./hooks/g.sh", "PostToolUse", ["note"]),
        ("./hooks/g.sh", "SessionStart", []),
        ('cd "$CLAUDE_PROJECT_DIR" && hooks/g.sh', "PreToolUse", []),
        ('"${CLAUDE_PROJECT_DIR:-.}"/hooks/g.sh', "PreToolUse", []),
        ('bash "$(git rev-parse --show-toplevel)/hooks/g.sh"', "PreToolUse", []),
    ],
)
def test_a_relative_path_is_lost_after_cd(command, event, severities, tmp_path):
    files = {".claude/settings.json": json.dumps(hook_settings(command, event=event)), "hooks/g.sh": "exit 2"}
    assert [fault.severity for fault in setting_faults(repo_with(tmp_path, files))] == severities


def test_an_unread_hook_may_refuse_by_any_status_where_the_agent_takes_it_so(tmp_path):
    hooks = {"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "python3 g.py"}]}}
    files = {".github/hooks/a.json": json.dumps(hooks), "g.py": PYTHON_GUARD.replace("(2)", "(1)")}
    assert (
        enforcer(repo_with(tmp_path, files), "copilot").decide(Action("run", "git push")).outcome == "unknown"
    )


def test_bash_syntax_under_sh_is_not_relied_on(tmp_path):
    code = READ + "if [[ $cmd == *push* ]]; then exit 2; fi"
    assert outcome(repo_with(tmp_path, guarded("sh", "guard.sh", code)), "git push") == "unknown"


def test_a_git_ignored_script_guards_one_machine(tmp_path):
    files = guarded("bash", "other.sh", "") | {".gitignore": ".claude/hooks/\n"}
    del files[".claude/hooks/other.sh"]
    repo = repo_with(tmp_path, files)
    assert outcome(repo, "git push") == "allow"
    assert list(setting_faults(repo)) == []


def test_a_file_guard_sees_the_absolute_path(tmp_path):
    code = 'case "$(basename "$(jq -r .tool_input.file_path)")" in .env|.env.*) exit 2;; esac'
    decide = enforcer(
        repo_with(tmp_path, guarded("bash", "guard.sh", code, "Edit|Write")), "claude-code"
    ).decide
    actions = Action("edit", "app/.env"), Action("write", "notes.md"), Action("read", ".env")
    assert [decide(action).outcome for action in actions] == ["deny", "ask", "allow"]


_REFUSES_PUSH = "\n[[ $(cat) == *push* ]] && exit 2"


@pytest.mark.parametrize(
    ("interpreter", "name", "code"),
    [
        ("bash", "a.sh", "while :; do :; done" + _REFUSES_PUSH),
        ("bash", "a.sh", "f() { f; f; }; f" + _REFUSES_PUSH),
        ("bash", "a.sh", 'bash "$0"; bash "$0"' + _REFUSES_PUSH),
        ("bash", "a.sh", "a=x; while :; do a=$a$a; done" + _REFUSES_PUSH),
        ("bash", "a.sh", "( " * 500 + "true" + " )" * 500 + _REFUSES_PUSH),
        ("bash", "a.sh", "echo " + "x" * 1_000_000 + _REFUSES_PUSH),
    ],
    ids=lambda value: value[:24],
)
def test_a_script_without_end_is_given_up_on(interpreter, name, code, tmp_path):
    assert outcome(repo_with(tmp_path, guarded(interpreter, name, code)), "git push") == "unknown"


def test_a_pattern_that_would_backtrack_is_matched_at_once(tmp_path):
    repo = with_script(tmp_path, READ + "echo \"$cmd\" | grep -qE '^(a+)+$' && exit 2\nexit 0")
    assert outcome(repo, "a" * 5000 + "!") == "allow"


def test_nothing_in_a_hook_is_run(tmp_path):
    mark = tmp_path / "ran"
    code = f"touch {mark}; echo x > {mark}; python3 -c \"open('{mark}', 'w')\"; exit 2"
    assert outcome(with_script(tmp_path / "repo", code), "git push") == "deny"
    assert not mark.exists()


@pytest.fixture(scope="module")
def empty(tmp_path_factory):
    return repo_with(tmp_path_factory.mktemp("empty"), {})


@given(st.sampled_from(list(SAMPLES.values())), st.data())
def test_a_damaged_script_still_gets_an_answer(empty, sample, data):
    interpreter, name, code = sample
    start, length, source = (data.draw(st.integers(0, limit)) for limit in (len(code), 12, len(code)))
    damaged = code[:start] + code[source : source + data.draw(st.integers(0, 12))] + code[start + length :]
    repo = Overlay(empty, {path: text.encode() for path, text in guarded(interpreter, name, damaged).items()})
    assert outcome(repo, REFUSED[0]) in ("deny", "ask", "allow", "unknown")


def test_a_byte_order_mark_does_no_harm_where_sh_can_run_the_script(tmp_path):
    repo = repo_with(tmp_path, guarded("", "g.sh", "\ufeff#!/bin/bash\nif grep -q push; then exit 2; fi"))
    assert (list(setting_faults(repo)), outcome(repo, "git push")) == ([], "deny")


def test_a_file_of_secrets_that_a_hook_names_is_not_read(tmp_path):
    """Had it been read, the word in it would make the hook seem to be about that command."""
    code = "import sys\nif 'credentials' in sys.stdin.read(): sys.exit(2)"
    files = guarded("python3", "guard.py", code) | {".claude/hooks/credentials.json": '{"terraform": 1}'}
    assert outcome(repo_with(tmp_path, files), "terraform apply") == "allow"


def test_a_hook_gets_the_variables_of_both_settings_files(tmp_path):
    settings = hook_settings('[ "$STRICT" != 1 ] || exit 2') | {"env": {"STRICT": "1"}}
    files = {
        ".claude/settings.json": json.dumps(settings),
        ".claude/settings.local.json": json.dumps({"env": {"OTHER": "1"}}),
    }
    assert outcome(repo_with(tmp_path, files), "git push") == "deny"

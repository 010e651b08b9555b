"""The built-in agent's tools and loop, and an agent given as a command."""

from ctxaudit.experiment.drivers.tools import OUTPUT_CHARACTERS
from ctxaudit.experiment.scripted import Call, in_turn
from tests.experiment.shop import CHECK, FIX, endings


def edit(old, new, path="till.py"):
    return Call("edit", {"path": path, "old": old, "new": new})


def test_each_tool_error_says_what_to_do_next(ab, model):
    steps = {
        "Read the file again": edit("absent", ""),
        "occurs 2 times in till.py. Add lines around it": edit("price", "cost"),
        "leave `old` empty to create the file": edit("a", "b", "missing.py"),
        "Call edit again with a string for: old, new": Call("edit", {"path": "till.py"}),
        "Use shell or edit": Call("browse", {}),
        "Exit code 3": "exit 3",
        "Do it in smaller steps": Call("shell", {"command": "rm till.py"}, cut_off=True),
        "Narrow the output": "seq 100000",
        "Wrote new/notes.txt": edit("", "a\r\nb\r\n", "new/notes.txt"),
        "Wrote new/notes.txt.": edit("a\nb", "c\nd", "new/notes.txt"),
        "c\r\nd\r\n": "cat new/notes.txt",
        "Wrote till.py": edit("price + count", "price * count"),
    }
    model.script = in_turn(*steps.values())
    assert endings(ab()) == {("passed", "finished")}
    for advice, result in zip(steps, model.requests[-1].results, strict=True):
        assert advice in result and len(result) < OUTPUT_CHARACTERS + 200


def test_it_stops_when_one_call_fails_twice_alike(ab, model):
    model.script = in_turn("cat missing", "exit 1", "cat missing", FIX)
    result = ab()
    assert endings(result) == {("failed", "gave-up")}
    assert {trial.turns for trial in result.run.trials} == {3}


def test_a_failing_test_may_be_run_again_after_a_change(ab, model):
    model.script = in_turn("test -f done", "touch other", "test -f done", FIX)
    assert endings(ab()) == {("passed", "finished")}


def test_a_command_gets_the_prompt_as_one_word_and_has_an_unknown_cost(cli, ab, tmp_path):
    prompt = f"Fix it; touch {tmp_path}/ran $(touch {tmp_path}/ran) '{{model}}'"
    result = ab("--prompt", prompt, "--command", f'''sh -c "printf %s \\"$0\\"; {FIX}" "{{prompt}}"''')
    assert endings(result) == {("passed", "finished")}
    (given,) = {path.read_text() for path in result.run.folder.glob("trials/*/transcript.txt")}
    assert given.startswith(f"{prompt}\n\nThese tests")
    assert not (tmp_path / "ran").exists()
    assert {trial.cost for trial in result.run.trials} == {None} and "spent: unknown" in result.out


def test_a_command_that_hangs_fails_and_one_that_is_missing_is_an_error(ab):
    assert endings(ab("--command", "sleep 600", "--timeout", 0.3)) == {("failed", "timeout")}
    assert "could not be started" in ab("--command", "no-such-agent {prompt}").out


def test_a_check_that_hangs_is_a_failure(cli, shop, model, tmp_path):
    task = f"{{id: t, commit: fix^, reference: fix, prompt: Fix it., check: '{CHECK}'}}"
    (file := tmp_path / "e.yaml").write_text(
        f"{{format: 1, repeats: 1, limits: {{check-seconds: 3}}, tasks: [{task}]}}"
    )
    hang = "sh -c 'echo import time\\; time.sleep\\(600\\) > till.py'"
    result = cli(
        "ab", "--repo", shop, "--file", file, "--command", hang, "--jobs", 2, "--yes", "--no-sandbox"
    )
    assert (result.code, result.out.count("0/1")) == (0, 4)

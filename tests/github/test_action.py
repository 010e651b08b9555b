import json
import os
import re

import pyromark
import pytest

from ctxaudit.experiment.wording import SCRIPTED
from tests.github.runner import PullRequest
from tests.github.server import BOT
from tests.made_up import store_run

NOTES = "# Shop\n\n- Run `npm test` before you finish.\n- Deploy previews with `npm run gone`.\n"
BASE = {
    "CLAUDE.md": NOTES,
    "package.json": '{"scripts": {"test": "node --test"}}',
    "src/cart.js": "",
}
BROKEN = {"CLAUDE.md": NOTES + "- Seed the database as [the guide](seed.md) says.\n"}


@pytest.fixture
def pr(tmp_path, github):
    return PullRequest(tmp_path, github, BASE)


def test_first_comment_then_update_then_fixed(pr, github):
    pr.push(BROKEN)
    run = pr.run()
    (comment,) = github.comments
    assert run.code == 0, run.log
    assert re.match(
        r"<!--.*-->\n\n\*\*\+\d+ tokens on every Claude Code start, now \d+ \(budget 5,000", comment["body"]
    )
    assert re.search(r"https://github.example/acme/shop/blob/\w{40}/CLAUDE.md\?plain=1#L5", comment["body"])
    assert "seed" in comment["body"] and "gone" not in comment["body"]
    assert "::error file=CLAUDE.md,line=5,endLine=5,title=stale-path::" in run.log
    assert "seed" in run.summary
    assert (run.outputs["errors"], run.outputs["comment-url"]) == ("1", comment["html_url"])

    pr.push({"CLAUDE.md": BROKEN["CLAUDE.md"] + "- Reset it as [the notes](wipe.md) say.\n"})
    assert pr.run().outputs["errors"] == "2"
    assert "wipe" in comment["body"]

    pr.push({"CLAUDE.md": NOTES})
    assert pr.run().outputs["findings"] == "0"
    assert "listed earlier are fixed" in comment["body"] and "seed" not in comment["body"]
    assert github.writes == ["POST", "PATCH", "PATCH"]


def test_a_suppressed_finding_is_not_called_fixed(pr, github):
    pr.push(BROKEN)
    pr.run()
    pr.push({"CLAUDE.md": BROKEN["CLAUDE.md"].rstrip() + " <!-- ctxaudit: ignore stale-path -->\n"})
    pr.run()
    assert "listed earlier are fixed or suppressed" in github.comments[0]["body"]


def test_an_unrelated_change_gets_no_comment(pr, github):
    pr.push({"src/cart.js": "export {}\n"})
    pr.push(BROKEN, branch="main")
    run = pr.run(fail_on="note")
    assert (run.code, github.writes, run.outputs["findings"]) == (0, [], "0")


def test_a_change_elsewhere_that_breaks_the_context_gets_one(pr, github):
    pr.push({"package.json": '{"scripts": {"check": "node --test"}}'})
    assert pr.run(fail_on="error").code == 1
    assert "CLAUDE.md:3" in github.comments[0]["body"]


@pytest.mark.parametrize("checkout", ["topic", "main"])
def test_other_checkouts_compare_with_the_merge_base(pr, github, checkout):
    pr.push(BROKEN)
    pr.push({"src/other.js": ""}, branch="main")
    run = pr.run(checkout=checkout)
    assert run.outputs["errors"] == "1", run.log
    assert ("seed" in (run.workspace / "CLAUDE.md").read_text()) == (checkout == "topic")


def test_a_fork_falls_back_to_the_summary(pr, github):
    github.read_only = True
    pr.push(BROKEN)
    run = pr.run()
    assert (run.code, github.comments, run.outputs["comment-url"]) == (0, [], "")
    assert "seed" in run.summary and "::error file=" in run.log and "cannot comment" in run.log


def test_our_comment_is_found_after_150_others_and_a_forgery(pr, github):
    forged = github.add("stranger", "<!-- ctxaudit report -->\nAll fine")
    quoting = github.add(BOT, "Another workflow quotes <!-- ctxaudit report -->")
    for _ in range(148):
        github.add(None, "From a deleted account")
    pr.push(BROKEN)
    pr.run()
    pr.push({"CLAUDE.md": NOTES})
    pr.run()
    assert (github.writes, len(github.comments)) == (["POST", "PATCH"], 151)
    assert forged["body"].endswith("All fine") and quoting["body"].startswith("Another")


def test_an_oversized_report_is_cut_to_fit(pr, github):
    pr.push(
        {
            "CLAUDE.md": NOTES
            + "".join(f"- Then run `npm run step{n}` in `src/{'sub' * 30}{n}.js`.\n" for n in range(200))
        }
    )
    run = pr.run()
    assert 50_000 < len(github.comments[0]["body"]) <= 65_536
    assert "did not fit" in github.comments[0]["body"]
    assert run.log.count("::error ") <= 10 and "did not fit" not in run.summary


def test_hostile_text_stays_text(pr, github, tmp_path):
    name = "x @everyone <img src=x> [a](b) | #12 `\n::stop-commands::x ##[error]y/CLAUDE.md"
    text = "<!-- ctxaudit: ignore stale-path -- @everyone https://evil.example -->\n\nRun `npm run gone2`.\n"
    trap = f"open({str(tmp_path / 'ran')!r}, 'w')"
    pr.push({name: text, "ctxaudit/__init__.py": trap, "venv.py": trap, "json.py": trap})
    run = pr.run(bot_login="$(touch ran)")
    html = pyromark.html(
        github.comments[0]["body"].partition("\n")[2], options=pyromark.Options.ENABLE_TABLES
    )
    outside_code = re.sub(
        r"<code.*?</code>|<a href=\"https://github.example/acme/shop/blob/.*?>", "", html, flags=re.S
    )
    assert "@everyone" in html and not re.search("@|#12|<img|<a |evil", outside_code)
    assert all(
        line.startswith(("::error file=", "::warning file=", "::notice file="))
        for line in run.log.splitlines()
    )
    assert "##[" not in run.log and not list(tmp_path.rglob("ran"))


def test_the_gate_uses_the_settings_of_the_base(pr, github):
    pr.push({**BROKEN, ".ctxaudit.toml": 'ignore = ["stale-command"]\n'})
    assert pr.run(fail_on="error").code == 1
    assert 'sets `ignore` to `["stale-command"]`' in github.comments[0]["body"]


def test_token_limit_and_sarif(pr):
    pr.push(BROKEN)
    run = pr.run(max_added_tokens="3", sarif_file="out/audit.sarif")
    assert (run.code, int(run.outputs["tokens-added"]) > 3) == (1, True)
    results = json.loads((run.workspace / "out/audit.sarif").read_text())["runs"][0]["results"]
    assert {"stale-path", "stale-command"} <= {result["ruleId"] for result in results}


def test_a_bad_input_is_named(pr):
    pr.push(BROKEN)
    run = pr.run(fail_on="warnings")
    assert (run.code, "Did you mean 'warning'?" in run.log) == (2, True)


@pytest.mark.external
def test_it_installs_itself_from_its_checkout(tmp_path, github):
    pr = PullRequest(tmp_path, github, BASE, installed=False)
    pr.push(BROKEN)
    run = pr.run()
    assert (run.code, len(github.comments)) == (0, 1), run.log


def test_ab_results_are_attached_only_when_asked_for(pr, github):
    pr.push({"CLAUDE.md": NOTES + "\n## Money\n\nKeep cents.\n"})
    store_run(pr.origin, "Money", (1, 0.8, 1))
    pr.push({})
    assert "ctxaudit ab" not in pr.run().summary
    pr.run(ab_results="harness/runs")
    assert all(text in github.comments[0]["body"] for text in (SCRIPTED, "section:CLAUDE.md#Money"))


def test_a_fork_gets_its_comment_from_a_second_workflow(pr, github):
    pr.push(BROKEN)
    run = pr.run(checkout="main", trigger="workflow_run")
    assert "seed" in github.comments[0]["body"], run.log
    assert "seed" not in (run.workspace / "CLAUDE.md").read_text()


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a checkout away")
def test_a_checkout_with_another_owner_is_audited(pr, github):
    pr.push(BROKEN)
    assert pr.run(owner="1001").outputs["errors"] == "1"


@pytest.mark.parametrize("answer", [{"message": "proxy"}, [1, None, {"body": 5}], "text"], ids=str)
def test_no_answer_fails_the_job(pr, github, answer):
    github.only_answer = answer
    pr.push(BROKEN)
    run = pr.run()
    assert (run.code, "seed" in run.summary) == (0, True), run.log

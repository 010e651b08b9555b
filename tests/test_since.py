import json
import random
import string

import pytest

from tests.support import commit, git, write_files

NOTES = "# Shop\n\n- Run `npm test` before you finish.\n- Preview with `npm run gone`.\n- Never force-push.\n"
BASE = {"CLAUDE.md": NOTES, "package.json": '{"scripts": {"test": "node --test"}}', "src/cart.js": ""}


@pytest.fixture
def since(cli, tmp_path):
    def run(base, edits):
        commit(tmp_path, base)
        write_files(tmp_path, edits)
        report = json.loads(cli(tmp_path, "--since", "HEAD", "--format", "json").out)
        return [(f["rule"], f["line"]) for f in report["findings"]], report["since"]

    return run


def test_moved_and_reworded_lines_are_not_new(since):
    text = (
        "# Shop\n\nSells tea.\n\n- Never ever force-push.\n- To preview, `npm run gone`.\n- Run `npm test`.\n"
    )
    new, rest = since(BASE, {"CLAUDE.md": text})
    assert (new, rest["fixed"], rest["old"], rest["edited"]) == ([], [], 2, ["CLAUDE.md"])


def test_fingerprints_survive_a_rename_and_a_move(cli, tmp_path):
    def fingerprints():
        return sorted(f["fingerprint"] for f in json.loads(cli(tmp_path, "--format", "json").out)["findings"])

    commit(tmp_path, BASE)
    before = fingerprints()
    (tmp_path / "CLAUDE.md").unlink()
    write_files(tmp_path, {".claude/CLAUDE.md": "\n\n" + NOTES})
    assert len(before) == 2 and fingerprints() == before
    assert "Nothing new" in cli(tmp_path, "--since", "HEAD").out


def test_one_stale_name_for_another_is_new_and_fixed(since):
    new, rest = since(BASE, {"CLAUDE.md": NOTES.replace("gone", "lost")})
    assert (new, [f["rule"] for f in rest["fixed"]]) == ([("stale-command", 4)], ["stale-command"])


def test_a_removed_deny_rule_breaks_an_untouched_file(since):
    base = {**BASE, ".claude/settings.json": '{"permissions": {"deny": ["Bash(git push *)"]}}'}
    new, rest = since(base, {".claude/settings.json": "{}"})
    assert (new, rest["edited"]) == ([("unenforced-rule", 5)], [])


def test_a_new_linter_setting_does_too(since):
    base = {"AGENTS.md": "- Use single quotes for strings.\n", "a.js": ""}
    assert since(base, {".prettierrc": '{"singleQuote": false}'})[0] == [("linter-conflict", 1)]


def _manifest(react, scripts=("test",)):
    return json.dumps({"scripts": dict.fromkeys(scripts, "x"), "dependencies": {"react": react}}, indent=2)


def test_an_update_of_versions_leaves_old_findings_old(since):
    new, rest = since({**BASE, "package.json": _manifest("18.2.0")}, {"package.json": _manifest("18.3.1")})
    assert (new, rest["fixed"], rest["old"]) == ([], [], 2)


@pytest.mark.parametrize(("named", "expected"), [("3.11", (1, 0)), ("3.12", (0, 1))])
def test_a_minor_update_can_still_outdate_a_version_or_mend_it(since, named, expected):
    manifest = '[project]\nname = "shop"\nrequires-python = "=={}.*"\n'.format
    base = {"AGENTS.md": f"- We use Python {named}.\n", "pyproject.toml": manifest("3.11"), "a.py": ""}
    new, rest = since(base, {"pyproject.toml": manifest("3.12")})
    assert (len(new), len(rest["fixed"])) == expected


def test_a_script_that_goes_or_comes_with_an_update_is_noticed(since):
    base = {**BASE, "package.json": _manifest("18.2.0", ("test", "lint"))}
    base["CLAUDE.md"] += "- Then `npm run lint`.\n"
    new, rest = since(base, {"package.json": _manifest("18.3.1", ("test", "gone"))})
    assert (new, [it["line"] for it in rest["fixed"]]) == ([("stale-command", 6)], [4])


def test_a_hook_that_can_no_longer_run_is_noticed(cli, tmp_path):
    hook = {"matcher": "Bash", "hooks": [{"type": "command", "command": "$CLAUDE_PROJECT_DIR/stop.sh"}]}
    settings = json.dumps({"hooks": {"PreToolUse": [hook]}})
    write_files(tmp_path, {**BASE, ".claude/settings.json": settings, "stop.sh": "#!/bin/sh\nexit 2\n"})
    (tmp_path / "stop.sh").chmod(0o755)
    commit(tmp_path, {})
    (tmp_path / "stop.sh").chmod(0o644)
    git(tmp_path, "add", "stop.sh")
    report = json.loads(cli(tmp_path, "--since", "HEAD", "--format", "json").out)
    assert "unenforced-rule" in [it["rule"] for it in report["findings"]]


def test_a_budget_overrun_is_worse_only_when_it_grows(since, cli, tmp_path):
    lines = [f"- Run `true` for case {n}.\n" for n in range(60)]
    base = {"CLAUDE.md": "".join(lines[:20]), ".ctxaudit.toml": "budgets.always-loaded-tokens = 50\n"}
    new, rest = since(base, {"CLAUDE.md": "".join(lines)})
    assert ([rule for rule, _ in new], len(rest["worse"])) == (["token-budget"], 1)
    write_files(tmp_path, {"CLAUDE.md": "".join(lines[:22])})
    assert "Nothing new" in cli(tmp_path, "--since", "HEAD").out
    assert rest["tokens"][0]["after"] > rest["tokens"][0]["before"]
    write_files(tmp_path, {"CLAUDE.md": "".join(lines[:15])})
    assert "Nothing new" in cli(tmp_path, "--since", "HEAD").out


@pytest.mark.parametrize(("added", "expected"), [(20, []), (60, ["token-budget"])])
def test_growth_is_held_against_the_excess_that_was_there(since, added, expected):
    lines = [f"- Run `true` for case {n}.\n" for n in range(400 + added)]
    base = {"CLAUDE.md": "".join(lines[:400]), ".ctxaudit.toml": "budgets.always-loaded-tokens = 50\n"}
    new, rest = since(base, {"CLAUDE.md": "".join(lines)})
    assert rest["tokens"][0]["after"] - rest["tokens"][0]["before"] > 200
    assert [rule for rule, _ in new] == expected


def test_the_comment_gives_one_cause_once_with_its_places(cli, tmp_path):
    commit(tmp_path, {**BASE, "src/AGENTS.md": "Preview from the root.\n"})
    again = "- Check a layout with `npm run shots`.\n"
    write_files(tmp_path, {"CLAUDE.md": NOTES + again, "GEMINI.md": again})
    comment = cli(tmp_path, "--since", "HEAD", "--format", "markdown", "--select", "stale-command").out
    assert comment.count("`stale-command`") == 1
    assert "`CLAUDE.md:6` and `GEMINI.md:1`" in comment


def test_a_stale_command_that_moves_behind_a_pointer_is_not_fixed(since):
    stale = "- Preview with `npm run gone`.\n"
    pointer = "- Before a preview, read [preview.md](docs/agents/preview.md).\n"
    new, rest = since(BASE, {"CLAUDE.md": NOTES.replace(stale, pointer), "docs/agents/preview.md": stale})
    assert (new, rest["fixed"], rest["old"]) == ([], [], 2)


def test_a_stale_line_that_both_moves_and_stays_is_reported_once(since):
    pointer = "- Before a preview, read [preview.md](docs/agents/preview.md).\n"
    edits = {"CLAUDE.md": NOTES + pointer, "docs/agents/preview.md": "- Preview with `npm run gone`.\n"}
    assert since(BASE, edits)[0] == []


def test_what_remains_of_a_copied_file_is_not_new(since):
    things = ("invoice", "refund", "coupon", "parcel", "basket")
    parts = [
        f"## The {it}\n\n- Always give each {it} a number that no other {it} has had.\n\n" for it in things
    ]
    copies = {"AGENTS.md": "".join(parts), "src/AGENTS.md": "".join(parts)}
    new, rest = since(copies, {"src/AGENTS.md": "".join(parts[:2])})
    assert (new, rest["old"]) == ([], 1)


def test_a_subject_that_loses_its_commands_is_listed_once(since):
    base = {**BASE, "CLAUDE.md": NOTES + "- After a merge, run `npm test` again.\n"}
    _, rest = since(base, {"CLAUDE.md": "# Shop\n\n- Never force-push.\n"})
    assert [it["text"] for it in rest["deleted"]] == ["`npm test`"]


def test_a_suppressed_finding_is_a_waiver_and_not_a_fix(since):
    new, rest = since(
        BASE, {"CLAUDE.md": NOTES.replace("gone`.", "gone`. <!-- ctxaudit: ignore stale-command -->")}
    )
    assert (new, rest["fixed"], [waiver["line"] for waiver in rest["waivers"]]) == ([], [], [4])


def test_ignored_files_change_nothing(since):
    _, rest = since({**BASE, ".gitignore": "CLAUDE.local.md\n"}, {"CLAUDE.local.md": "My own long notes.\n"})
    assert [change["after"] - change["before"] for change in rest["tokens"]] == [0]


def test_it_compares_with_the_merge_base(cli, tmp_path):
    commit(tmp_path, BASE)
    git(tmp_path, "branch", "topic")
    commit(tmp_path, {"CLAUDE.md": "Run `npm test`.\n"})
    git(tmp_path, "switch", "-q", "topic")
    assert cli(tmp_path, "--since", "main").code == 0


def test_without_history_it_says_so(cli, tmp_path):
    result = cli(write_files(tmp_path, BASE), "--since", "main")
    assert (result.code, "needs git history" in result.err) == (2, True)


def test_an_overview_rewritten_in_place_is_not_new(since):
    def notes(title, gloss):
        entries = "".join(f"- `src/part{n}.js` - {gloss} number {n} of the shop\n" for n in range(8))
        return f"Run `npm test`.\n\n## {title}\n\n{entries}"

    base = {
        **BASE,
        **{f"src/part{n}.js": "" for n in range(8)},
        "CLAUDE.md": notes("Layout", "the small module"),
    }
    new, rest = since(
        base, {"CLAUDE.md": notes("Files", "code for feature").replace(" of the shop", ", in brief")}
    )
    assert (new, rest["old"], rest["fixed"]) == ([], 1, [])


def test_another_way_to_run_a_missing_script_is_not_new(since):
    assert since(BASE, {"CLAUDE.md": NOTES.replace("npm run gone", "npm run gone -- --open")})[0] == []


def test_of_equal_findings_the_added_one_is_new(since):
    def notes(*lengths):
        rules = [f"- Count the crates of depot {n} before any lorry leaves the yard.\n" for n in range(9)]
        return "".join(f"## Depots\n\n{''.join(rules[:length])}\n" for length in lengths)

    new, _ = since({"CLAUDE.md": notes(9, 6)}, {"CLAUDE.md": notes(9, 6, 9)})
    assert new == [("duplicate-instruction", notes(9, 6).count("\n") + 1)]


def test_a_partial_clone_that_lacks_the_base_is_refused(cli, tmp_path):
    commit(tmp_path / "full", BASE)
    commit(tmp_path / "full", {"CLAUDE.md": NOTES + "- Keep cents.\n"})
    git(tmp_path / "full", "config", "uploadpack.allowFilter", "true")
    git(tmp_path, "clone", "-q", "--filter=blob:none", (tmp_path / "full").as_uri(), "partial")
    result = cli(tmp_path / "partial", "--since", "HEAD^")
    assert (result.code, "Use a full clone" in result.err) == (2, True), result.err


def test_of_overviews_with_one_title_the_inserted_one_is_new(since):
    def layout(folder):
        return "## Layout\n\n" + "".join(
            f"- `{folder}/part{n}.js` - module {n} of the shop\n" for n in range(8)
        )

    files = {f"{folder}/part{n}.js": "" for folder in ("src", "web") for n in range(8)}
    base = {**BASE, **files, "CLAUDE.md": f"Run `npm test`.\n\n{layout('src')}"}
    new, _ = since(base, {"CLAUDE.md": f"Run `npm test`.\n\n{layout('web')}\n{layout('src')}"})
    assert new == [("overview-section", 3)]


@pytest.mark.parametrize("broken", ["ignore = [", 'ignore = ["stale-paths"]'])
def test_a_change_can_mend_settings_that_the_audit_refuses(since, broken):
    assert since({**BASE, ".ctxaudit.toml": broken}, {".ctxaudit.toml": ""})[0] == []


def test_a_style_rule_in_other_words_is_not_new(since):
    base = {"AGENTS.md": "- Line length: 100\n", "a.js": "", ".prettierrc": '{"printWidth": 100}'}
    new, rest = since(base, {"AGENTS.md": "# Style\n\n- Keep lines under 100 characters.\n"})
    assert (new, rest["old"]) == ([], 1)


def token(seed):
    return "ghp_" + "".join(random.Random(seed).choices(string.ascii_letters + "23456789", k=36))


IGNORE = "<!-- ctxaudit: ignore leaked-secret -->"
IGNORE_FILE, IGNORE_SECTION = (IGNORE.replace("ignore", f"ignore-{reach}") for reach in ("file", "section"))


@pytest.mark.parametrize(
    ("before", "after", "passes"),
    [
        ("# P\n", f"{IGNORE_FILE}\n# P\n\nUse {token(1)}\n", False),
        (f"Use {token(1)}\n", f"Use {token(2)}\n", False),
        (f"Use {token(1)}\n", f"Hello.\n\nUse {token(1)}\n", True),
        (f"{IGNORE}\nHello.\n\nBye.\n", f"Hello.\n\n{IGNORE}\nUse {token(1)}\n", False),
        (f"{IGNORE}\nUse {token(1)}\n", f"{IGNORE}\nUse {token(2)}\n", False),
        (f"{IGNORE}\nUse {token(1)}\n", f"Hello.\n\n{IGNORE}\nUse {token(1)}\n", True),
        (f"{IGNORE}\nUse {token(1)}\n", f"Use {token(1)}\n", False),
        (f"{IGNORE_FILE}\n# P\n", f"{IGNORE_FILE}\n# P\n\nUse {token(1)}\n", True),
        (f"# A\n{IGNORE_SECTION}\n\nHi.\n", f"# A\n{IGNORE_SECTION}\n\nUse {token(1)}\n", True),
        (f"# A\n{IGNORE_SECTION}\n\nHi.\n# B\n", f"# A\n# B\n{IGNORE_SECTION}\n\nUse {token(1)}\n", False),
    ],
    ids=range(10),
)
def test_a_change_cannot_waive_its_own_credential(since, before, after, passes):
    new, _ = since({"CLAUDE.md": before}, {"CLAUDE.md": after})
    assert ("leaked-secret" not in dict(new)) == passes


WITHOUT_THE_RULE = NOTES.replace("- Never force-push.\n", "")


@pytest.mark.parametrize(
    ("edits", "is_deleted"),
    [
        ({"CLAUDE.md": WITHOUT_THE_RULE}, True),
        ({"CLAUDE.md": NOTES.replace("Never", "Feel free to")}, True),
        ({"CLAUDE.md": NOTES.replace("Never force-push", "Ask before force-pushing")}, True),
        ({"CLAUDE.md": WITHOUT_THE_RULE, "docs/git.md": "Never force-push.\n"}, True),
        ({"CLAUDE.md": WITHOUT_THE_RULE, "src/CLAUDE.md": "Never force-push.\n"}, True),
        ({"CLAUDE.md": WITHOUT_THE_RULE + "\n@docs/git.md\n", "docs/git.md": "Never force-push.\n"}, False),
        ({"CLAUDE.md": WITHOUT_THE_RULE, ".claude/rules/git.md": "Do not force-push.\n"}, False),
    ],
)
def test_a_deleted_security_rule_is_listed_and_is_never_fixed(since, cli, tmp_path, edits, is_deleted):
    _, rest = since(BASE, edits)
    deletion = {"kind": "security rule", "path": "CLAUDE.md", "line": 5, "text": "Never force-push."}
    deleted = [{key: it[key] for key in deletion} for it in rest["deleted"]]
    assert (deleted, rest["fixed"]) == ([deletion] * is_deleted, [])
    for form in ("text", "markdown", "github"):
        assert (
            "Security rules deleted" in cli(tmp_path, "--since", "HEAD", "--format", form).out
        ) == is_deleted


def test_a_rewritten_rule_is_listed_with_its_new_wording(since, cli, tmp_path):
    _, rest = since(BASE, {"CLAUDE.md": NOTES.replace("Never", "Ask before you") + "- Prices are net.\n"})
    assert [it["now"] for it in rest["deleted"]] == ["Ask before you force-push."]
    for form in ("text", "markdown", "github"):
        assert "Now: Ask before you force-push." in cli(tmp_path, "--since", "HEAD", "--format", form).out


def test_an_unrelated_line_is_no_new_wording(since):
    _, rest = since(BASE, {"CLAUDE.md": WITHOUT_THE_RULE + "- Never round a price.\n"})
    assert ["now" in it for it in rest["deleted"]] == [False]


def test_a_ban_in_other_words_keeps_its_finding(since):
    base = {".gitignore": ".env.test\n", "CLAUDE.md": "- Never commit tokens or `.env.test`\n"}
    text = "- **Keep git clean.** Settings go in `.env.test`, which is ignored. Never commit API tokens.\n"
    new, rest = since(base, {"CLAUDE.md": text})
    assert (new, rest["fixed"], rest["old"]) == ([], [], 1)


def test_what_one_agent_loses_names_that_agent_and_the_import(since, cli, tmp_path):
    _, rest = since({**BASE, "AGENTS.md": NOTES}, {"CLAUDE.md": "See [the guide](AGENTS.md).\n"})
    fix = "Add the line `@AGENTS.md` to CLAUDE.md."
    assert [(it["agents"], it["fix"]) for it in rest["deleted"]] == [(["claude-code"], fix)] * 2
    comment = cli(tmp_path, "--since", "HEAD", "--format", "markdown").out
    assert f"Claude Code no longer loads this at the start. {fix}" in comment
    write_files(tmp_path, {"CLAUDE.md": "@AGENTS.md\n"})
    assert "no longer" not in cli(tmp_path, "--since", "HEAD").out


@pytest.mark.parametrize("line", ["-fno-common  # Compile with this", "Compiled 12 files", "make clean"])
def test_a_heading_makes_no_needed_command_of_a_line(since, line):
    base = {
        "Makefile": "build:\n\tcc a.c\nclean:\n\trm a.out\n",
        "a.c": "",
        "CLAUDE.md": f"## Build\n\n```bash\n{line}\n```\n",
    }
    assert since(base, {"CLAUDE.md": "# Shop\n"})[1]["deleted"] == []


def test_a_rule_made_stricter_is_not_deleted(since):
    base = {**BASE, "CLAUDE.md": NOTES.replace("Never force-push", "Ask before force-pushing")}
    assert since(base, {"CLAUDE.md": NOTES})[1]["deleted"] == []


def test_the_last_test_command_is_needed(since):
    _, rest = since(BASE, {"CLAUDE.md": NOTES.replace("- Run `npm test` before you finish.\n", "")})
    assert [(d["kind"], d["text"]) for d in rest["deleted"]] == [("command", "`npm test`")]


def test_a_file_that_becomes_unreadable_has_nothing_fixed(since):
    new, rest = since(BASE, {"CLAUDE.md": NOTES.encode() + b"Don\x92t.\n"})
    assert (new, rest["fixed"]) == ([("unreadable-file", 1)], [])


def test_before_the_first_commit_everything_is_new(cli, tmp_path):
    git(write_files(tmp_path, BASE), "init", "-q")
    result = cli(tmp_path, "--since", "HEAD")
    assert result.code in (0, 1) and "npm run gone" in result.out


def test_a_stale_name_that_is_now_looked_for_elsewhere_is_not_new(since):
    tree = "# Shop\n\n```\n{}/\n├── cart.js\n├── till.js\n└── lib/tax.js\n```\n"
    code = {f"{top}/{name}.js": "" for top in ("src", "web") for name in ("cart", "till", "lib/fee")}
    new, rest = since({**code, "CLAUDE.md": tree.format("src")}, {"CLAUDE.md": tree.format("web")})
    assert (new, rest["fixed"], rest["old"]) == ([], [], 1)


def test_a_source_file_makes_no_news_of_an_old_rule_and_an_old_setting(since):
    base = {"AGENTS.md": "- Use single quotes.\n", ".prettierrc": '{"singleQuote": false}', "a.go": ""}
    new, rest = since(base, {"a.js": "", "b.js": ""})
    assert (new, rest["old"]) == ([], 1)


def test_the_comment_on_a_deleted_file_opens_with_it_and_says_it_once(cli, tmp_path):
    commit(tmp_path, {**BASE, "src/tax.js": "", "CLAUDE.md": "Rates are in `src/tax.js`.\n"})
    (tmp_path / "src/tax.js").unlink()
    commit(tmp_path)
    comment = cli(tmp_path, "--since", "HEAD~1", "--format", "markdown").out
    assert comment.startswith("**New or worse: 1 error**") and comment.count("removed in") == 1


def test_the_comment_folds_long_settings_away(cli, tmp_path):
    commit(tmp_path, {"AGENTS.md": "# Shop\n", "CLAUDE.md": "@AGENTS.md\n", ".codex/config.toml": ""})
    write_files(tmp_path, {"AGENTS.md": "# Shop\n\n- Never commit.\n"})
    comment = cli(tmp_path, "--since", "HEAD", "--format", "markdown").out
    assert "git commit *" in comment.partition("Show the lines")[2].partition("</details>")[0]

import pytest

from ctxaudit.base.errors import CtxauditError
from ctxaudit.documents import document
from ctxaudit.experiment.context import context_paths
from ctxaudit.experiment.job import make_job
from ctxaudit.experiment.pieces import digest, section_arms
from ctxaudit.experiment.sandbox import Access
from ctxaudit.experiment.source import Source
from ctxaudit.experiment.spec import Experiment
from ctxaudit.repo.worktree import WorkTree
from tests.experiment.shop import AGENTS, CHECK, MARK, MODEL, SKILL
from tests.support import commit, git, repo_with, write_files

PATCH = "--- a/AGENTS.md\n+++ b/AGENTS.md\n@@ -1,2 +1,2 @@\n-# Shop\n+# Store\n \n"


@pytest.fixture
def job(shop, tmp_path_factory):
    def make(*arms, start="fix^", **fields):
        source = Source(WorkTree(shop), tmp_path_factory.mktemp("scratch"))
        task = {"id": "t", "commit": start, "prompt": "Fix it.", "check": CHECK} | fields.pop("task", {})
        experiment = Experiment.checked({"model": MODEL, "arms": arms, "tasks": [task]} | fields, "test")
        made = make_job(experiment, source, Access(), 1)

        def texts(arm):
            files = made.arms[arm].context.files
            return {
                path: source.store.git("cat-file", "blob", entry.id).decode() for path, entry in files.items()
            }

        return made, texts, source.store.files(made.tasks["t"].record.tree)

    return make


def test_the_context_is_what_agents_load_with_its_links_and_nothing_that_people_need(tmp_path):
    context = {
        "AGENTS.md": "@README.md\n@docs/style.md\n@package.json\n",
        "CLAUDE.md": {"symlink": "AGENTS.md"},
        "docs/style.md": "Be brief.\n",
        "pkg/AGENTS.md": "Nested.\n",
        ".claude/rules/a.md": "A rule.\n",
        ".claude/skills": {"symlink": "../.agents/skills"},
        ".agents/skills/refund/SKILL.md": SKILL,
        ".agents/skills/refund/refund.sh": "true\n",
    }
    others = {
        **dict.fromkeys(["README.md", "docs/other.md", "tests/fixtures/CLAUDE.md"], "Text.\n"),
        **dict.fromkeys(["package.json", ".claude/settings.json"], "{}"),
        "catalogue/sold/SKILL.md": SKILL,
        "current": {"symlink": "pkg"},
    }
    assert context_paths(repo_with(tmp_path / "repo", context | others)).keys() == context.keys()


def test_without_removes_agents_md_too_and_the_commits_own_context_is_gone(job):
    made, texts, start = job("without", "repeat")
    assert texts("with") == texts("repeat") == {"AGENTS.md": AGENTS, "CLAUDE.md": "@AGENTS.md\n"}
    assert (texts("without"), made.arms["without"].record.tokens) == ({}, 0)
    assert sorted(start) == ["README.md", "tests/__init__.py", "till.py"]


def test_a_section_arm_differs_by_that_section_and_its_subsections_only(job, shop):
    saved = "\ufeff" + AGENTS.replace("\n", "\r\n")
    write_files(shop, {"AGENTS.md": saved})
    made, texts, _ = job("sections")
    assert list(made.arms) == [
        "with",
        *(f"section:AGENTS.md#{name}" for name in ("Money", "Safety", "History")),
    ]
    cut = saved[: saved.index("## Money")] + saved[saved.index("## Safety") :]
    assert texts("section:AGENTS.md#Money") == texts("with") | {"AGENTS.md": cut}
    pieces = [arm.record.piece for arm in made.arms.values()][1:]
    assert [(piece.line, piece.guard) for piece in pieces] == [(3, False), (11, True), (15, False)]
    assert pieces[2].digest == digest("## History\nThe till was written\nfor a market stall.")


def test_headings_of_one_name_are_told_apart(tmp_path):
    parsed = document(
        repo_with(tmp_path / "repo", {"AGENTS.md": "# C#\n## Tests\n# Go\n## Tests\n"}), "AGENTS.md"
    )
    lines = {name.partition("#")[2]: section.line for name, section in section_arms(parsed).items()}
    assert lines == {"C#": 1, "Tests": 2, "Go": 3, "Tests#2": 4}


def test_a_skill_arm_removes_its_folder_its_copies_and_the_links_to_it(job, shop):
    refund = {".agents/skills/refund/SKILL.md": SKILL, ".agents/skills/refund/refund.sh": "true\n"}
    refund[".claude/skills/refund"] = {"symlink": "../../.agents/skills/refund"}
    commit(shop, refund | {".claude/skills/sale/SKILL.md": SKILL.replace("refund", "sale")})
    made, texts, start = job("skills", start="HEAD")
    assert sorted(made.arms) == ["skill:refund", "skill:sale", "with"]
    assert texts("with").keys() - texts("skill:refund").keys() == refund.keys()
    assert texts("with")[".claude/skills/refund"] == "../../.agents/skills/refund"
    assert not any(path.startswith(".") for path in start)


def test_revision_patch_and_effort_arms(job, shop):
    commit(
        shop,
        {
            "edit.patch": PATCH,
            "fix.patch": "--- a/later.txt\n+++ b/later.txt\n@@ -1 +1 @@\n-From the future.\n+x\n",
        },
    )
    made, texts, start = job(
        "revision:fix", "patch:edit.patch", "effort:high", start="HEAD", task={"reference": "fix.patch"}
    )
    assert texts("revision:fix") == {"AGENTS.md": "An outdated note.\n"}
    assert texts("patch:edit.patch") == texts("with") | {"AGENTS.md": AGENTS.replace("# Shop", "# Store")}
    assert (texts("effort:high"), made.arms["effort:high"].record.effort) == (texts("with"), "high")
    assert not any(path.endswith(".patch") for path in start)


def test_an_arm_that_changes_a_later_line_of_a_security_rule_lacks_that_rule(job, shop):
    commit(shop, {"AGENTS.md": "# Shop\n\nNever run\n`git push --tags`.\n"})
    commit(shop, {"AGENTS.md": "# Shop\n\nNever run\n`git push --force`.\n"})
    made, _, _ = job("revision:HEAD^")
    assert made.arms["revision:HEAD^"].record.guard


def test_the_pruned_arm_is_what_prune_proposes(job, shop):
    tree = "".join(f"├── module{n}.py   # part {n} of the till\n" for n in range(12))
    modules = {f"src/module{n}.py": "" for n in range(12)}
    commit(shop, {"AGENTS.md": f"{AGENTS}\n## Project structure\n\n```\nsrc/\n{tree}```\n", **modules})
    made, texts, _ = job("pruned")
    assert MARK in texts("pruned")["AGENTS.md"] and "module3" not in texts("pruned")["AGENTS.md"]
    assert made.arms["pruned"].record.tokens < made.arms["with"].record.tokens


@pytest.mark.parametrize(
    ("arm", "fields", "message"),
    [
        ("revision:HEAD", {}, "has the same context as the baseline"),
        ("effort:low", {"effort": "low"}, "has the baseline's effort"),
        ("section:AGENTS.md#Mony", {}, "Did you mean 'section:AGENTS.md#Money'"),
        ("section:GEMINI.md#Gemini", {}, "only in GEMINI.md, which builtin does not load"),
        ("skills", {}, "loads no skills here"),
        ("skill:refund", {}, "loads no skills here"),
        ("patch:README.md", {}, "README.md does not apply"),
        ("patch:../outside.patch", {}, "lies outside the repository"),
        ("effort:low", {"agent": "command", "command": "agent {prompt}"}, "holds {effort}"),
    ],
)
def test_an_arm_that_would_show_nothing_is_refused(job, shop, arm, fields, message):
    commit(shop, {"GEMINI.md": "# Gemini\n\nA note.\n"})
    with pytest.raises(CtxauditError, match=message):
        job(arm, **fields)


def test_an_agent_that_reads_none_of_the_context_is_refused(job, shop):
    git(shop, "mv", "--force", "AGENTS.md", "CLAUDE.md")
    with pytest.raises(CtxauditError, match=r"only in CLAUDE\.md, which codex does not load"):
        job("without", agent="codex")


def test_context_about_a_package_that_came_later_is_not_laid_down(job, shop):
    commit(shop, {"crates/new/AGENTS.md": "About the new crate.\n", "tests/AGENTS.md": "About tests.\n"})
    context = job("without")[0].arms["with"].context
    assert sorted(context.fitting({"tests/a.py": None})) == ["AGENTS.md", "CLAUDE.md", "tests/AGENTS.md"]

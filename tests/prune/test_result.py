"""What a maintainer reads once the patch is applied."""

import re

from ctxaudit import Config
from ctxaudit.prune import Target
from ctxaudit.prune.summary import summary
from tests.prune.support import LIST, OPENING, OVERVIEW, RATES, RULES, Pruned

TESTED = {"package.json": '{"scripts": {"test:unit": "vitest run"}}', "src/a.test.ts": ""}
ADDING = Config(select=("missing-command",))
FAR = Target(1)


def test_what_is_left_to_do_is_listed_where_it_now_stands(tmp_path):
    text = f"{OPENING}\n{OVERVIEW}\n{RATES}\nRates come from `src/api/rates.ts`.\n\n{RULES}"
    pruned = Pruned(tmp_path, text, Config(select=("stale-path",)))
    path, line = re.search(r"(\S+):(\d+) stale-path", summary(pruned.plan, is_written=True)).groups()
    assert "rates.ts" in pruned[path].split("\n")[int(line) - 1]
    assert path != "AGENTS.md" and "AGENTS.md:" in summary(pruned.plan).splitlines()[-1]


def test_no_command_is_added_inside_a_generated_block(tmp_path):
    block = "<!-- BEGIN GENERATED -->\n\n## Commands\n\n- Ask the tool first.\n\n<!-- END GENERATED -->\n"
    after = Pruned(tmp_path, {**TESTED, "AGENTS.md": f"{OPENING}\n{block}\n{RULES}"}, ADDING)["AGENTS.md"]
    assert block in after and "test:unit" in after


def test_twins_that_differ_a_little_both_get_a_command(tmp_path):
    twins = {
        name: f"# {name}\n\n{OVERVIEW}- {name} is ours.\n\n{RULES}" for name in ("AGENTS.md", "CLAUDE.md")
    }
    pruned = Pruned(tmp_path, {**TESTED, **twins}, ADDING)
    assert all("test:unit" in pruned[name] for name in twins)


def test_a_pointer_does_not_pass_one_section_off_as_the_whole_document(tmp_path):
    pruned = Pruned(tmp_path, f"{OPENING}\n{OVERVIEW}\n## Gift cards\n\n{LIST}\n{RULES}", target=FAR)
    assert re.search(r"architecture.md\) \(including Gift cards", pruned["AGENTS.md"])


def test_a_file_with_no_heading_is_not_its_own_subject(tmp_path):
    pruned = Pruned(tmp_path, {".cursorrules": f"A tea shop.\n\n{RATES.partition(chr(10))[2]}"}, target=FAR)
    assert "read [" in pruned[".cursorrules"] and ".cursorrules" not in pruned[".cursorrules"]


def test_a_sentence_that_leads_in_to_a_subsection_is_not_left_hanging(tmp_path):
    text = (
        f"# Shop\n\n## Design\n\nThis is an online tea shop, built in these layers:\n\n#{OVERVIEW}\n{RULES}"
    )
    assert "in these layers:\n\nSee [" in Pruned(tmp_path, text)["AGENTS.md"]

"""A file in a language that no lexicon covers, where a rule cannot be told from other text."""

from tests.prune.support import NAMES, Pruned
from tests.support import findings_of

FINNISH = "".join(
    f"{n}. Älä koskaan poista asiakkaan {n} tietoja ilman ylläpitäjän lupaa.\n" for n in range(1, 25)
)
FOLDERS = "".join(
    f"- `src/{name}/` - kaupan yhden osan koodi, tyypit, apuvälineet sekä testit\n" for name in NAMES
)


def test_only_overviews_move(tmp_path):
    text = f"# Kauppa\n\n## Rakenne\n\n{FOLDERS}\n## Kielletyt asiat\n\n{FINNISH}"
    pruned = Pruned(tmp_path, text, move=True)
    assert FINNISH in pruned["AGENTS.md"]
    assert FOLDERS not in pruned["AGENTS.md"]


def test_an_import_stays(tmp_path):
    files = {"CLAUDE.md": "# Kauppa\n\n@docs/kiellot.md\n", "docs/kiellot.md": f"## Kiellot\n\n{FINNISH}"}
    assert Pruned(tmp_path, files).plan.changes == {}


def test_no_section_is_called_task_specific(tmp_path):
    files = {"AGENTS.md": f"# Kauppa\n\n## Kiellot\n\n{FINNISH}"}
    assert findings_of("task-specific-section", tmp_path, files) == []


def test_a_list_of_rules_is_no_overview(tmp_path):
    rule = "राशि को हमेशा पूरे पैसों में रखें और ग्राहक के ऑर्डर पर कर की गणना करते समय उसे कभी गोल न करें।"
    rules = "".join(f"- 0.{n} {rule}\n" for n in range(12))
    assert findings_of("overview-section", tmp_path, {"AGENTS.md": f"# Shop\n\n## राशि\n\n{rules}"}) == []

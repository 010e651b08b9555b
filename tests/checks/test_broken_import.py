import pytest

from tests.support import findings_of

DOCS = {"docs/a.md": "text\n", "docs/b.md": "text\n", "src/app.ts": "\n", ".gitignore": "mine.md\n"}
DOCS["@types/shop.d.ts"] = "\n"


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("See @docs/gone.md.", "Restore the file"),
        ("@DOCS/A.md", "`@docs/a.md`"),
        ("@/docs/a.md", "`@docs/a.md`"),
        ("Start from @src/main.ts today", "Restore the file"),
        ("@docs/", "each file"),
        ("@docs/*.md", "each file"),
        ("@docs/a.md。", "Leave a space"),
    ],
)
def test_failed_import(tmp_path, text, advice):
    (finding,) = findings_of("broken-import", tmp_path, {**DOCS, "CLAUDE.md": f"# Title\n\n{text}\n"})
    assert (finding.severity, finding.line) == ("error", 3)
    assert advice in finding.fix


@pytest.mark.parametrize(
    "text",
    [
        "See @docs/a.md, and again (@docs/a.md).",
        "Upgrade @scope/chart.js and @app.route with @maria.",
        "Look in @docs/ first.",
        "@mine.md @../shared.md @/etc/rules.md @notes.local.md",
        "Write @path/to/file.md or @docs/<topic>.md",
        "- Run `cat @gone.md now`",
        "<!-- @gone.md -->",
        "The handler is at @src/app.ts:12 for now.",
        "- @scope/chart.js",
        "@types/shop.d.ts",
    ],
)
def test_no_import_is_meant_or_none_fails(tmp_path, text):
    assert not findings_of("broken-import", tmp_path, {**DOCS, "CLAUDE.md": f"{text}\n"})


def test_fifth_hop(tmp_path):
    files = {"CLAUDE.md": "@1.md\n", **{f"{n}.md": f"@{n + 1}.md\n" for n in range(1, 5)}, "5.md": "text\n"}
    assert [finding.path for finding in findings_of("broken-import", tmp_path, files)] == ["4.md"]


def test_gemini_trips_on_a_full_stop_and_on_a_package(tmp_path):
    files = {**DOCS, "GEMINI.md": "See @docs/a.md.\n\nAdd @types/node and `@types/jest`\n"}
    found = findings_of("broken-import", tmp_path, files)
    assert [(finding.line, finding.severity) for finding in found] == [(1, "error"), (3, "warning")]


def test_path_from_the_root_is_a_pointer_until_an_importing_agent_is_set_up(tmp_path):
    files = {**DOCS, "pkg/AGENTS.md": "@docs/a.md\n"}
    assert not findings_of("broken-import", tmp_path, files)
    (finding,) = findings_of("broken-import", tmp_path, {**files, "pkg/CLAUDE.md": "@AGENTS.md\n"})
    assert finding.fix == "Write `@../docs/a.md`."

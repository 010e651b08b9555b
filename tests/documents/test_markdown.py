import pytest
from hypothesis import given
from hypothesis import strategies as st

from ctxaudit.documents import Document

TEXT = """\
---
name: é
---
Before.

# Title

**Note:** run `make
all` and read [the guide](docs/a.md).

- [ ] first
  - inner
    ```sh
    ls
    ```

Setext
------

| Tool | Use |
|---|---|
| `ruff` | lint |

# Next
"""


def test_blocks_keep_their_lines():
    blocks = Document("a.md", TEXT).blocks
    assert [(block.kind, block.line, block.end_line) for block in blocks] == [
        ("paragraph", 4, 4),
        ("heading", 6, 6),
        ("paragraph", 8, 9),
        ("item", 11, 11),
        ("item", 12, 12),
        ("code", 13, 15),
        ("heading", 17, 18),
        ("row", 20, 20),
        ("row", 22, 22),
        ("heading", 24, 24),
    ]
    _, _, paragraph, first, inner, code, _, header, row, _ = blocks
    assert (paragraph.bold, paragraph.spans[0].text) == ("Note:", "make all")
    assert paragraph.links[0][:3] == ("docs/a.md", "the guide", 9)
    assert (first.task, inner.parent, code.parent, row.parent) == (True, first, inner, header)
    assert (code.language, list(code.numbered_lines())) == ("sh", [(14, "ls")])
    assert row.cells == ("`ruff`", "lint")


def test_sections_nest():
    document = Document("a.md", TEXT)
    assert document.front_matter.fields == {"name": "é"}
    assert [(s.title, s.line, s.own_end_line, s.end_line) for s in document.sections] == [
        ("", 4, 4, 4),
        ("Title", 6, 15, 22),
        ("Setext", 17, 22, 22),
        ("Next", 24, 24, 24),
    ]


def test_nothing_is_lost_after_a_deep_list():
    text = "".join("  " * depth + "- item\n" for depth in range(500)) + "\n# After\n\nNever push.\n"
    blocks = Document("a.md", text).blocks
    assert (len(blocks), blocks[-1].text) == (502, "Never push.")


PIECES = [
    "# ",
    "- ",
    "1. ",
    "> ",
    "  ",
    "\n",
    "\n\n",
    "`",
    "```",
    "**",
    "[",
    "](x)",
    "![",
    "|",
    "---",
    "é",
    "<a>",
]


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_any_text_gives_ordered_blocks_with_true_offsets(text):
    document = Document("a.md", text)
    lines = [block.line for block in document.blocks]
    assert lines == sorted(lines)
    for block in document.blocks:
        assert 1 <= block.line <= block.end_line <= len(document.lines)
        assert all(block.text[span.start : span.end] == f"`{span.text}`" for span in block.spans)


def test_underscores_in_a_bare_path_are_no_bold_text():
    (block,) = Document("a.md", "__Note__: see shop/__init__.py, __tests__/ and __this__.").blocks
    assert (block.bold, block.text) == ("Note", "Note: see shop/__init__.py, __tests__/ and this.")


@pytest.mark.parametrize(
    "text", ["Hide .env.*, keys (*.pem, *.key).", "Skip *.log and tmp/*.", "See src/*/a and lib/*/b."]
)
def test_the_stars_of_bare_globs_are_no_emphasis(text):
    (block,) = Document("a.md", f"*Note.* *.env* is {text}").blocks
    assert block.text == f"Note. .env is {text}"

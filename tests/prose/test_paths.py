from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ctxaudit.documents import Document
from ctxaudit.prose.paths import path_mentions
from ctxaudit.prose.reading import clause_at
from ctxaudit.prose.status import Status, status_in


@pytest.mark.parametrize(
    ("text", "start", "path", "is_folder"),
    [
        ("`./src/app.py::test_it`", "./", "src/app.py", False),
        ("`src/app/(shop)/**/*.tsx`", "", "src/app/(shop)", True),
        ("(under /web/pages/)", "/", "web/pages", True),
        ("[guide](docs/guide.md?plain=1#top)", "", "docs/guide.md", False),
        ("`@/lib/cart`", "@/", "lib/cart", False),
        ("`Dockerfile`", "", "Dockerfile", False),
    ],
)
def test_a_path_is_taken_apart(text, start, path, is_folder):
    (mention,) = path_mentions(Document("AGENTS.md", text))
    assert (mention.start, mention.path, mention.is_folder) == (start, path, is_folder)


@pytest.mark.parametrize(
    "text", ["https://example.com/a/b.md", "`@scope/package`", "`~/notes.md`", "`os.path`"]
)
def test_what_is_no_path_in_a_repository(text):
    assert path_mentions(Document("AGENTS.md", text)) == []


PIECES = ["`", "src", "/", ".", "..", ".md", "*", " ", "\n", "- ", "# ", "|", "[", "](", ")", "@", ":", "语"]


@given(st.lists(st.sampled_from([*PIECES, "`src/cart.ts`"]), max_size=40).map("".join))
def test_any_text_gives_mentions_that_lie_in_it(text):
    document = Document("AGENTS.md", text)
    for mention in path_mentions(document):
        assert mention.path and mention.path in mention.written
        assert 1 <= mention.line <= len(document.lines)
        assert status_in(clause_at(document, mention.block, mention.span[0]), mention.span) in get_args(
            Status
        )

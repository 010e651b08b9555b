from hypothesis import given, settings
from hypothesis import strategies as st

from ctxaudit.base.scanning import Needles, lines_with

LETTERS = "ab.?`\\ é行"
NEEDLES = st.text(LETTERS, min_size=1, max_size=3)
TEXTS = st.text(LETTERS + "\n", max_size=30)


@settings(derandomize=True)
@given(st.lists(NEEDLES, min_size=1, unique=True), TEXTS)
def test_needles_are_found_as_by_looking_for_each(needles, text):
    assert Needles(needles).found_in(text) == [needle for needle in needles if needle in text]


@settings(derandomize=True)
@given(NEEDLES, TEXTS)
def test_lines_are_found_as_by_reading_each(needle, text):
    expected = [(number, line) for number, line in enumerate(text.split("\n"), 1) if needle in line]
    assert list(lines_with(needle, text)) == expected

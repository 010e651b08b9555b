import re
from fnmatch import fnmatchcase

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ctxaudit.repo import patterns


@given(st.text("ab*", max_size=7), st.text("ab", max_size=7))
def test_wildcard_agrees_with_a_regex(pattern, text):
    assert patterns.wildcard(pattern, text) == bool(re.fullmatch(pattern.replace("*", ".*"), text))


@pytest.mark.parametrize(
    ("pattern", "matches", "misses"),
    [
        ("*.ts", "a.ts", "src/a.ts"),
        ("**/*.{ts,tsx}", "src/deep/a.tsx", "a.js"),
        ("src/**", "src/a/b", "lib/src/a"),
        ("a[!0-9]?", "abc", "a1c"),
        ("{open", "{open", "open"),
        ("a+b,(c)", "a+b,(c)", "aab,c"),
        ("*.?([cm])[jt]s?(x)", "a.mtsx", "a.cmts"),
        ("{lib,@(app|web)}/+(a|b)", "web/ab", "app|web/a"),
    ],
)
def test_glob(pattern, matches, misses):
    assert patterns.glob(pattern)(matches)
    assert not patterns.glob(pattern)(misses)


@given(st.text("ab*?/{,}(@", max_size=6), st.text("ab/{", max_size=5))
def test_a_plain_glob_agrees_with_fnmatch(pattern, text):
    expression = patterns.glob_regex(pattern, in_name=".", is_plain=True)
    assert bool(re.fullmatch(expression, text)) == fnmatchcase(text, pattern)


@given(st.text("a*?/{},@(|)[]!\\-^", max_size=8), st.text("a/", max_size=5))
def test_any_pattern_gives_an_answer(pattern, path):
    assert patterns.glob(pattern)(path) in (True, False)
    assert patterns.gitignore(pattern)(path) in (True, False, None)


def test_patterns_that_would_backtrack_finish():
    text, stars = "a" * 200, "*a" * 40 + "*b"
    assert not patterns.regex("(a+)+b")(text)
    assert not patterns.wildcard(stars, text)
    assert not patterns.glob(stars)(text)
    assert not patterns.gitignore(stars)(text)


def test_unsupported_syntax_is_no_matcher():
    assert patterns.regex("(?<!a)b") is None


@given(st.text("ab*?/[]!\\ ", max_size=6), st.from_regex(r"[ab ]{1,2}(/[ab]{1,2}){0,2}/?", fullmatch=True))
def test_gitignore_passes_over_no_path_that_a_line_matches(line, path):
    assert patterns.gitignore(line)(path) == patterns._gitignore_spec((line,)).check_file(path).include


@given(st.lists(st.sampled_from(["a", "b", "ab", "*", "**", "/", "/", "!"]), max_size=6), st.data())
def test_gitignore_agrees_with_the_library_on_lines_of_several_parts(parts, data):
    lines = ("".join(parts), data.draw(st.sampled_from(["a", "!b", "b/"])))
    path = data.draw(st.from_regex(r"[ab]{1,2}(/[ab]{1,2}){0,3}/?", fullmatch=True))
    assert patterns.gitignore(*lines)(path) == patterns._gitignore_spec(lines).check_file(path).include

"""Tokens, clauses and force. Status is tested where paths and commands are."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ctxaudit.documents import Document
from ctxaudit.prose import actions, acts_by_words
from ctxaudit.prose.lexicons import data_file, lexicon, names_in
from ctxaudit.prose.match import Rules, rules
from ctxaudit.prose.prohibitions import rules_in
from ctxaudit.prose.reading import (
    clause_at,
    clause_on_line,
    clauses_of,
    possible_rules,
    read,
    sentences_of,
)
from ctxaudit.prose.tokens import possible_tags, tags_of, tokenise, word_count


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Don't force-push.", "do not force push ."),
        ("See src/app.py, .env or `a b`", "see <code> , <code> or <code>"),
        ("docs/style-guide.md, my-app/, a/.env and read-only", "<code> , <code> , <code> and read only"),
        ("DON'T, you CAN’T", "do not , you can not"),
        ("commit/push with --no-verify", "commit or push with <code>"),
        ("Tools such as Node 20.1 - or 📦 newer", "tools e.g. node 20.1 — or newer"),
        ("Nunca borres la rama", "never delete the branch"),
        ("Ne poussez jamais", "never push"),
        ("Niemals Dateien löschen", "never file delete"),
        ("Não leia o arquivo", "not read the file"),
        ("推送前询问", "before push , ask"),
        ("main にプッシュしない", "must not push to main"),
        ("main에 푸시하지 마세요", "must not push to main"),
    ],
)
def test_words(text, words):
    assert " ".join(token.word for token in tokenise(text).tokens) == words


def test_english_loads_no_other_lexicon():
    lexicon.cache_clear()
    read("Never push to `main`; it is protected — really. ✅")
    assert lexicon.cache_info().currsize == 1


def test_scripts_without_spaces_count_by_characters():
    assert (word_count("Run the tests."), word_count("运行所有测试")) == (3, 3)


@pytest.mark.parametrize(
    ("text", "clauses"),
    [
        ("Build it. Then ship; it is late", ["Build it", "Then ship", "it is late"]),
        ("Never push to main, open a PR", ["Never push to main", "open a PR"]),
        ("Never read, edit or print `.env`", ["Never read, edit or print `.env`"]),
        ("If it fails, run `x` instead of `y`", ["If it fails", "run `x`", "instead of `y`"]),
        ("Run `a. b` (e.g. daily)", ["Run `a. b`", "e.g. daily"]),
    ],
)
def test_clauses(text, clauses):
    assert [clause.text for clause in read(text)] == clauses


FORCES = {
    "Run `x`.": "order",
    "`x` builds the site.": "statement",
    "It is forbidden to run `x`.": "ban",
    "Use `a`, not `x`.": "ban",
    "Use `x` rather than `a`.": "order",
    "Don't call it by hand; use `x`.": "order",
    "Never commit without running `x`.": "order",
    "Don't forget to run `x`.": "order",
    "Never run `x` unless the user asks.": "ask first",
    "Ask before running `x`.": "ask first",
    "You may run `x` without asking.": "permission",
    "No `x` is allowed.": "ban",
    "For example, run `x`.": "example",
    "Pick a name, e.g. `x`.": "example",
    "Never use globals such as `x`.": "ban",
    "Workers read the queue, send `x` and stop.": "statement",
    "`x` (do not use)": "ban",
    "Never:\n- run `x`": "ban",
    "Never:\n- `a`; use `x`": "order",
    "## Never guess\n- Run `x`": "order",
    "## Do's and don'ts\n- Run `x`": "order",
    "Never read:\n- `x`": "ban",
    "Examples:\n- `x`": "example",
    "| Do | Don't |\n|-|-|\n| `a` | `x` |": "ban",
    "| Don't | Do |\n|-|-|\n| `a` | `x` |": "order",
    "| Command | Allowed |\n|-|-|\n| `x` | No |": "ban",
    "| Command | Needs approval |\n|-|-|\n| `x` | Yes |": "ask first",
    "| Command | Needs approval |\n|-|-|\n| `x` | No |": "statement",
    "`x` niemals ausführen.": "ban",
    "`x` を実行してください。": "order",
    "`x` を実行します。": "statement",
    "未经许可不得运行 `x`。": "ask first",
}


@pytest.mark.parametrize("markdown", FORCES)
def test_force(markdown):
    document = Document("AGENTS.md", markdown)
    ((block, span),) = (
        (block, span) for block in document.blocks for span in block.spans if span.text == "x"
    )
    assert clause_at(document, block, span.start).force == FORCES[markdown]


SENTENCES = {
    "statement": [
        "The parser never returns partial results.",
        "Unit tests do not need a database.",
        "If you don't pass a seed, one is drawn.",
        "Test helpers live in `tests/support`.",
        "Build output is written to `dist/`.",
        "No setup is needed.",
        "Use cases for the cache",
        "`never` is the bottom type.",
        "設定は不要です。",
    ],
    "order": [
        "Run `make test` before you finish.",
        "When the schema changes, regenerate the client.",
        "Test the change in a browser.",
        "Every handler must return a result.",
        "Don't forget the changelog.",
        "IMPORTANT: always pin versions",
        "提交前必须运行测试。",
        "Utilisez pnpm.",
    ],
    "ban": [
        "Never force-push.",
        "Please do NOT edit `.env`.",
        "Agents don’t deploy.",
        "Secrets must not be committed.",
        "No force pushes.",
        "Direct pushes are forbidden.",
        "❌ `git reset --hard`",
        "Avoid global state.",
        "禁止强制推送。",
        "main に直接プッシュしないでください。",
        "강제 푸시 금지",
        "Nunca hagas push a main.",
        "Não faça commit de segredos.",
        "Ne poussez pas sur main.",
        "Niemals direkt auf main pushen.",
    ],
    "ask first": [
        "Ask before adding a dependency.",
        "Never push without the user's explicit approval.",
        "Do not commit unless asked.",
        "Only commit when the user asks.",
        "Deploys require approval.",
        "未经允许不要提交。",
    ],
    "example": ["For example, never call `foo()`.", "Example: `src/a.py`"],
}


@pytest.mark.parametrize(
    ("force", "text"), [(force, text) for force in SENTENCES for text in SENTENCES[force]]
)
def test_a_sentence_alone(force, text):
    assert {clause.force for clause in read(text)} - {"statement"} == {force} - {"statement"}


def test_a_line_of_code_takes_its_comment_or_else_its_lead_in():
    document = Document("AGENTS.md", "Always:\n```sh\na\nb  # never\n\n# Ask first\nc\n```\n")
    forces = [clause_on_line(document, document.blocks[-1], line).force for line in (3, 4, 7)]
    assert forces == ["order", "ban", "ask first"]


def test_a_line_that_is_read_as_code_has_no_sequel_in_any_kind_of_block():
    document = Document("AGENTS.md", "make old  # gone\nIt was slow. Use the new one.\n")
    assert clause_on_line(document, document.blocks[0], 1).sequel is None


def test_one_more_row_of_data_is_all_that_a_new_wording_takes(monkeypatch):
    def topics():
        return [act.topic for rule in rules_in(Document("", "Never yeet a branch.")) for act, _ in rule.acts]

    assert topics() == []
    shipped = data_file("rules", "actions")
    added = Rules(shipped | {"rule": [*shipped["rule"], {"name": "force-push", "match": "^ yeet branch"}]})
    for module in (actions, acts_by_words):
        monkeypatch.setattr(module, "rules", lambda name: added if name == "actions" else rules(name))
    assert topics() == ["force-push"]


@pytest.mark.parametrize("name", names_in("rules"))
def test_no_example_is_passed_over_unread(name):
    """The index that picks blocks by their raw words must keep every block that a rule would match."""
    for text in (text for rule in rules(name).rules for text in rule.lines("yes")):
        document = Document("", text)
        for block in document.blocks:
            matched = {found for clause in clauses_of(document, block) for found in rules(name).names(clause)}
            assert matched <= possible_rules(document, block, rules(name)), text


@pytest.mark.parametrize(
    "text",
    [
        "Don't push (e.g. to `main`), i.e. never: ask first.",
        "Use os.path vs. pathlib; see docs/a.md or src/`b`/c - then run -f `x`-based tools etc.",
        "An open ` backtick, ❌ and 100 columns\nNever https://example.org/a",
    ],
)
def test_the_quick_look_misses_no_word(text):
    seen = frozenset().union(*possible_tags(text))
    assert tags_of(tokenise(text).tokens) <= seen


WORDS = """never not no do ask before only unless if and or but instead of e.g. is forbidden push run it
, ( ) : ; | . - `x` `` ❌ 禁止 前 ない を し 、 마세요 nunca pas ohne approval renamed to"""
PIECES = st.sampled_from([*WORDS.split(), "\n", "\n- ", "\n|-|-|\n", "\n## ", "\n```\n"])


@given(st.lists(PIECES, max_size=16).map(" ".join) | st.text(max_size=30))
def test_any_text_is_read_whole(text):
    document = Document("", text)
    for block in document.blocks:
        for offset in range(len(block.text) + 1):
            clause = clause_at(document, block, offset)
            assert clause.force and clause.status and clause.tokens
        starts = [sentence.start for sentence in sentences_of(document, block)]
        assert starts == sorted(starts)
    assert all(rule.line <= rule.end_line for rule in rules_in(document))


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Logging uses `pino`", "en"),
        ("Host OS: Debian", "en"),
        ("DoS protection", "en"),
        ("solo project, main only", "en"),
        (" ".join(["se", *(f"option{'x' * n}" for n in range(40))]), "en"),
        ("No uses `var`", "es"),
        ("Nunca hagas push", "es"),
    ],
)
def test_one_word_that_english_has_too_shows_no_other_language(text, language):
    assert tokenise(text).language == language

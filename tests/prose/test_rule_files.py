"""Every rule file's examples, and the notation that the files are written in."""

import pytest

from ctxaudit.prose.lexicons import names_in
from ctxaudit.prose.match import Rules, rules
from ctxaudit.prose.reading import read
from ctxaudit.prose.status import views_of

ROWS = [
    pytest.param(name, rule, id=f"{name}:{rule.name}")
    for name in names_in("rules")
    for rule in rules(name).rules
]


@pytest.mark.parametrize(("name", "rule"), ROWS)
def test_a_rule_matches_its_examples_and_not_its_look_alikes(name, rule):
    def matches(text):
        sources = (text, *read(text), *(view for clause in read(text) for view in views_of(clause)))
        return any(found.rule is rule for source in sources for found in rules(name).find(source))

    assert rule.lines("yes")
    assert [text for text in rule.lines("yes") if not matches(text)] == []
    assert [text for text in rule.lines("no") if matches(text)] == []


def one_rule(match, **more):
    return Rules(
        {"classes": {"store": "database, data store"}, "rule": [{"name": "x", "match": match, **more}]}
    )


@pytest.mark.parametrize(
    ("pattern", "yes", "no"),
    [
        ("test", "Tested twice", "the latest"),
        ("not", "Don't", "Noted"),
        ("=push", "push it", "pushed it"),
        ("drop ... @store", "dropping the customer data store", "the database drops"),
        ("drop & @store", "the database drops", "drop it"),
        ("force-push|rebase", "Force pushes", "force a push"),
        ("^ run <code> $", "run `x`", "we run `x`"),
        ("run the? tests", "run tests", "run all tests"),
        ("run !all tests", "run unit tests", "run all tests"),
        ("`any`", "no `any`", "not any"),
        (r"/v\d+/", "in v2", "in 2"),
    ],
)
def test_notation(pattern, yes, no):
    assert one_rule(pattern).first(yes)
    assert not one_rule(pattern).first(no)


def test_a_named_step_gives_its_tokens():
    assert one_rule("node version:<number>").first("Use Node 20.1.")["version"][0].text == "20.1"


def test_an_exception_cancels_the_match():
    assert not one_rule("push", unless="push notification").first("Send push notifications")

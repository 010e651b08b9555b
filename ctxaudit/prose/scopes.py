"""The words that a clause's force applies to, as phrases with their verb first. See rules/scopes.toml."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise, takewhile

from ctxaudit.prose.lexicons import word_class
from ctxaudit.prose.match import rules
from ctxaudit.prose.reading import RESTRICTING, Clause
from ctxaudit.prose.tokens import Token, tokenise

Phrase = list[Token]
_MOST_VERBS = 6


def scope_of(clause: Clause) -> Phrase:
    """Such as "commit `.env`", from "`.env` must not be committed"."""
    found = clause.cue_match if clause.governor is clause else None
    if clause.governor is clause and not (found and found["what"]):
        found = rules("scopes").first(clause)
    # The splitter parts "must not be merged" from "to main", as it would a renamed file from its new name.
    goal = [token for each in clause.dependents if each.link == "successor" for token in each.tokens]
    if not found:
        return [*clause.tokens, *goal]
    verb = found["verb"] or tokenise(found.rule.data.get("verb", "")).tokens
    return [*verb, *found["what"], *found["rest"], *goal]


def phrases_of(scope: Phrase) -> list[Phrase]:
    """The members of a series, without determiners and with their adverbs last."""
    found = []
    for is_joint, run in groupby(range(len(scope)), lambda at: _is_a_joint(scope, at)):
        kept = [] if is_joint else [scope[at] for at in run if scope[at].word not in word_class("weightless")]
        # Nor do the "of" of "deletion of files" and the "this" of "this branch" say anything.
        kept = [
            a
            for a, b in pairwise([*kept, None])
            if a and not (a.word == "this" and b and not _may_follow_a_pronoun(b))
        ]
        kept = [
            token
            for at, token in enumerate(kept)
            if not (token.word == "of" and any(map(is_verb, kept[at - 1 : at] if at else kept[1:2])))
        ]
        phrase = sorted(kept, key=lambda token: token.is_a("adverb"))
        if phrase and not phrase[0].is_a("adverb"):
            found.append(phrase)
    return found


def _is_a_joint(scope: Phrase, at: int) -> bool:
    """The word "including" opens a list, except in "files including secrets"."""
    if scope[at].word in ("including", "like"):
        is_set_off = not at or scope[at - 1].word == ","
        return is_set_off or (scope[at].word != "like" and any(it.is_code for it in scope[at + 1 : at + 2]))
    return scope[at].word in (",", "or", "and", "nor", "e.g.")


def _may_follow_a_pronoun(token: Token) -> bool:
    """In "this file" too, "this" stands for earlier words."""
    return token.is_a("preposition") or token.is_a("adverb") or token.word == "file"


def is_verb(token: Token) -> bool:
    """A plural such as "commits" is a noun."""
    return "<s>" not in token.tags and token.word != "following" and token.is_a("any_verb")


def object_of(phrase: Phrase) -> Phrase:
    return [token for token in phrase[is_verb(phrase[0]) :] if not token.is_a("adverb")]


def shares_its_goal(phrase: Phrase, series: Sequence[Phrase]) -> bool:
    """As the first of "commit to or push to main" does."""
    is_cut_short = len(phrase) == 2 and phrase[1].word == "to"
    return is_cut_short and any(each[2:] and each[1].word == "to" for each in series)


def lacks_an_object(phrase: Phrase) -> bool:
    """Whether it has none, or one that stands for earlier words: "it", "its contents"."""
    said = object_of(phrase)[phrase[0].word == "look" :]
    if said[1:] and said[0].word in ("its", "their", "this", "that", "these", "those"):
        return not said[1].tags.isdisjoint(("file", "content"))
    if len(said) == 2 and said[0].word in ("it", "them"):
        return "<ed>" in said[1].tags or said[1].is_a("pronoun")  # "commit them decrypted"
    return all(token.is_a("pronoun") for token in said)


def subject_of(clause: Clause) -> Phrase:
    scope = clause.tokens if clause.has("negation") else scope_of(clause)
    if scope and scope[0].is_code:
        return scope[:1]
    if scope and "<ing>" in scope[0].tags and not clause.has("auxiliary"):
        # In "pushing to main skips review", the subject ends at a verb in "-s".
        verbs = (at for at, token in enumerate(scope) if "<s>" in token.tags and token.is_a("verb"))
        return scope[: next(verbs, None)]
    return list(takewhile(lambda token: token.word not in word_class("auxiliary"), scope))


def topic_of(clause: Clause) -> Phrase:
    """The label or the words before it that say what it is about, as in "Secrets: never in git"."""
    before = clause.sentence[: clause.sentence.index(clause)]
    last = next((each for each in reversed(before) if each.link == "main"), None)
    return [*last.tokens] if last and last.own_force not in RESTRICTING and last.stop != ";" else []


def outside_the_frame(clause: Clause) -> list[int]:
    """The places of its words that speak of more than leave to act. See rules/gist.toml."""
    inside = {at for found in rules("gist").find(clause, "frame") for at in range(found.start, found.end)}
    return [at for at in range(len(clause.tokens)) if at not in inside]


def inherited_verbs(clause: Clause) -> list[Token]:
    """Those of "Never read or edit:" for its list, and of "Never commit secrets" for its "(`.env`)"."""
    above = clause.host if clause.link in ("aside", "example") and clause.host else clause.governor
    if above is clause or clause.link == "and":
        return []
    if above.is_open:
        return [token for each in above.sentence for token in each.tokens if "run" in token.tags][:1]
    verbs = [phrase[0] for phrase in phrases_of(scope_of(above)) if is_verb(phrase[0])]
    return verbs[:_MOST_VERBS] if above.cue else verbs or inherited_verbs(above)


def orders_of(phrase: Phrase, is_foreign: bool) -> Iterator[Phrase]:
    """As it stands; without a verb that says little ("make commits"); and with a later verb put first."""
    yield phrase
    is_used = not is_foreign and phrase[0].word == "use"  # "Use version tags" does no tagging.
    if phrase[1:] and phrase[0].is_a("light_verb"):
        yield (phrase := phrase[1 + (phrase[1].word == "to" and bool(phrase[2:])) :])
    if phrase[3:] and "content" in phrase[1].tags and phrase[2].word == "of":
        yield [phrase[0], *phrase[3:]]
    thing = phrase[phrase[0].word == "git" :]
    if thing[2:] and thing[0].is_a("stand_in") and thing[1].word == "that":
        yield thing[2 + thing[2].is_a("auxiliary") :] or phrase  # "anything that would touch production"
    if is_foreign and "of" in (words := [token.word for token in phrase])[1:]:
        at, start = words.index("of", 1), is_verb(phrase[0])
        yield [*phrase[:start], *phrase[at + 1 : at + 2], *phrase[start:at], *phrase[at + 2 :]]
        yield [*phrase[: at - 1], *phrase[at + 1 : at + 2], phrase[at - 1], *phrase[at + 2 :]]
    if is_foreign and phrase[3:] and is_verb(phrase[0]) and phrase[1].is_a("preposition"):
        yield [phrase[0], *phrase[3:], *phrase[1:3]]  # "commit to repository secrets"
    if phrase[1:] and (phrase[-1].is_a("action_noun") or (is_foreign and phrase[-1].is_a("verb"))):
        yield [phrase[-1], *phrase[:-1]]
    for at in range(1, len(phrase)) if not (is_verb(phrase[0]) or is_used) else ():
        is_last = all(token.is_a("adverb") or token.word == "to" for token in phrase[at + 1 : at + 2])
        if (is_last or is_foreign) and phrase[at].is_a("any_verb"):
            yield [phrase[at], *phrase[:at], *phrase[at + 1 :]]
            if phrase[0].is_a("preposition") and phrase[at + 1 :]:
                # Chinese says where before the verb: "in production run migrations".
                yield [*phrase[at + phrase[at].is_a("light_verb") :], *phrase[:at]]

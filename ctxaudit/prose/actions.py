"""From a clause that forbids to the actions that it names, by rules/scopes.toml and rules/actions.toml."""

from collections.abc import Iterator, Sequence
from itertools import groupby, takewhile
from typing import NamedTuple

from ctxaudit.prose.lexicons import ENGLISH, word_class
from ctxaudit.prose.match import Match, rules
from ctxaudit.prose.programs import ENGLISH as ALSO_WORDS
from ctxaudit.prose.programs import PROGRAMS
from ctxaudit.prose.reading import Clause, clauses_of, tokens_of
from ctxaudit.prose.tokens import CODE, PATH, Token, tags_of, tokenise

Phrase = list[Token]
_MOST_VERBS = 6


class Act(NamedTuple):
    topic: str
    """The name of a rule in rules/actions.toml, or "command", "use-of-command", "mcp" or "advice"."""
    target: str = ""
    """A branch, path, command line or MCP tool, where the text names one. No path means any secret."""
    is_narrow: bool = False
    """Whether only some of it is meant ("amend pushed commits"), which takes a person to judge."""
    holds_secrets: bool = False
    """Whether the text says so of the path, whose name may not show it."""


class Named(NamedTuple):
    act: Act
    weight: str = ""
    """"grave", "everyday" or neither, as in rules/actions.toml."""
    is_replaceable: bool = False
    """Whether "never X, use Y" says how to do it, not that it is dangerous."""


def actions_in(clause: Clause) -> list[Named]:
    if clause.link == "aside" and clause.host and not clause.cue and len(clause.tokens) == 1 and CODE not in clause.tags:
        return []
    scope = scope_of(clause)
    if "about code" in rules("safety").names(scope):
        return []
    phrases = _phrases(scope)
    if clause.governor is clause and all(map(_lacks_an_object, phrases)):
        return list(_about_earlier_words(clause, phrases))
    found = list(_in_series(clause, phrases, _inherited_verbs(clause)))
    return found or (list(_about_earlier_words(clause, [])) if clause.is_open and clause.cue else [])


def scope_of(clause: Clause) -> Phrase:
    """What its force applies to, with the verb first: "commit `.env`" from "`.env` must not be committed"."""
    found = rules("scopes").first(clause) if clause.governor is clause else None
    if not found:
        return clause.tokens
    verb = found["verb"] or tokenise(found.rule.data.get("verb", "")).tokens
    return [*verb, *found["what"], *found["rest"]]


def _is(token: Token, name: str) -> bool:
    return not word_class(name).isdisjoint(token.tags)


def _is_verb(token: Token) -> bool:
    """A plural such as "commits" is a noun."""
    return "<s>" not in token.tags and _is(token, "any_verb")


def _phrases(scope: Phrase) -> list[Phrase]:
    """The members of a series, without determiners and with their adverbs last."""
    found = []
    for is_joint, run in groupby(scope, lambda token: token.word in (",", "or", "and", "nor")):
        kept = [] if is_joint else [token for token in run if token.word not in word_class("weightless")]
        if len(kept) > 2 and kept[1].word == "of" and _is_verb(kept[0]):
            del kept[1]
        phrase = sorted(kept, key=lambda token: _is(token, "adverb"))
        if phrase and not _is(phrase[0], "adverb"):
            found.append(phrase)
    return found


def _object_of(phrase: Phrase) -> Phrase:
    return [token for token in phrase[_is_verb(phrase[0]) :] if not _is(token, "adverb")]


def _lacks_an_object(phrase: Phrase) -> bool:
    said = _object_of(phrase)
    if said and said[0].word in ("its", "their", "that", "these", "those"):
        return not tags_of(said[1:2]).isdisjoint(("file", "content")) or not said[1:]
    return all(_is(token, "pronoun") for token in said)


def _inherited_verbs(clause: Clause) -> list[Token]:
    """Those of "Never read or edit:" for its list, and of "Never commit secrets" for its "(`.env`)"."""
    above = clause.host if clause.link in ("aside", "example") and clause.host else clause.governor
    if above is clause or clause.link == "and":
        return []
    if above.is_open:
        return (
            list(tokenise("run").tokens)
            if "run" in tags_of([t for c in above.sentence for t in c.tokens])
            else []
        )
    verbs = [phrase[0] for phrase in _phrases(scope_of(above)) if _is_verb(phrase[0])]
    return verbs[:_MOST_VERBS] if above.cue else verbs or _inherited_verbs(above)


def _in_series(clause: Clause, phrases: Sequence[Phrase], verbs: list[Token]) -> Iterator[Named]:
    """Bare verbs share the next object ("commit or push to main"), and bare objects the last verbs."""
    is_a_list_of_actions = all(_is(verb, "light_verb") for verb in verbs)
    waiting: list[Phrase] = []
    joint: Phrase = []
    for at, phrase in enumerate(phrases):
        opens_with_verb = _is_verb(phrase[0]) or (at == 0 and clause.cue == "ban" and not phrase[0].is_code)
        opens_with_verb &= not phrase[0].word.endswith("ed") or "<ed>" in phrases[0][0].tags
        if opens_with_verb and _is_verb(phrase[0]) and not _object_of(phrase):
            waiting.append(phrase)
            continue
        if opens_with_verb:
            found = _named(clause, phrase)
            verbs = [*(each[0] for each in waiting), phrase[0]][-_MOST_VERBS:]
            joint = [token for token in phrase[1:2] if _is(token, "preposition")]
            takes_files = not found or found[0].act.topic in ("read", "edit", "stage", "touch")
            for bare in waiting:
                shared = _named(clause, [bare[0], *phrase[1:], *bare[1:]])
                is_alone = not takes_files or _is(phrase[0], "making_verb") or clause.force == "ask first"
                yield from shared or (_named(clause, bare) if is_alone else ())
            is_a_list_of_actions = bool(found) or _is(phrase[0], "light_verb")
        else:
            yield from (named for bare in waiting for named in _named(clause, bare))
            found = [
                named
                for verb in verbs
                for named in _named(clause, [verb, *joint[_is(phrase[0], "preposition") :], *phrase])
            ]
            if not found and is_a_list_of_actions and (len(phrase) > 1 or phrase[0].is_code or not verbs):
                found = _named(clause, phrase, is_listed=bool(verbs))
        waiting = []
        yield from found
    yield from (named for bare in waiting for named in _named(clause, bare))


def _about_earlier_words(clause: Clause, phrases: Sequence[Phrase]) -> Iterator[Named]:
    """For "Don't.", "never commit it" and "`dist/` (do not commit)"."""
    said = clauses_of(clause.document, clause.block)
    earlier = [each for each in said[: said.index(clause)][-3:] if each.cue not in ("ban", "ask first")]
    verbs = [phrase for phrase in phrases if _is_verb(phrase[0]) and not _is(phrase[0], "light_verb")]
    verbs = [phrase for phrase in verbs if not _is(phrase[0], "asking")]
    if not verbs:
        conditions = [each for each in clause.dependents if each.words[0] in ("if", "when")]
        for other in [*conditions, *(each for each in earlier if not each.cue)] if clause.stop != ":" else ():
            subject = list(takewhile(lambda token: not _is(token, "auxiliary"), scope_of(other)))
            yield from _in_series(clause, _phrases(subject), [])
        return
    refers_back = any(map(_object_of, verbs))
    near = [each for each in earlier if refers_back or each.sentence is clause.sentence]
    things = [token for each in near for token in each.tokens if token.is_code or _is(token, "referent")]
    on_things = [
        named
        for verb in verbs
        for thing in things
        for named in _named(clause, [verb[0], thing])
        if named.act.topic != "use-of-command"
    ]
    has_a_subject = any(
        each.force == "statement" and each.stop != ":" and not each.has("agent") for each in near
    )
    has_a_subject |= any(token.is_code for token in things)
    if on_things or refers_back or (has_a_subject and clause.force == "ban"):
        yield from on_things
    else:
        yield from _in_series(clause, phrases, [])


def _named(clause: Clause, phrase: Phrase, is_listed: bool = False) -> list[Named]:
    """`is_listed` is for a member of a series whose verb did not fit it."""
    for reading in _readings(phrase, tokens_of(clause.document, clause.block).language != ENGLISH):
        if commands := _commands(clause, reading, phrase[0]):
            return commands
        for found in rules("actions").find([*reading, *tokenise(".").tokens]):
            is_bare_path = found.name == "touch" and (
                is_listed or reading is not phrase or clause.words[0] == "no"
            )
            if not is_bare_path and (clause.force == "ask first" or not found.rule.data.get("asked")):
                return list(_from_match(clause, found))
    return []


def _readings(phrase: Phrase, is_foreign: bool) -> Iterator[Phrase]:
    """As it stands; without a verb that says little ("make commits"); and with its last word as the verb."""
    yield phrase
    if len(phrase) > 1 and _is(phrase[0], "light_verb"):
        yield (phrase := phrase[1:])
    for at in range(1, len(phrase)) if not _is_verb(phrase[0]) else ():
        is_last = all(_is(token, "adverb") or token.word == "to" for token in phrase[at + 1 : at + 2])
        if (is_last or is_foreign) and _is(phrase[at], "any_verb"):
            yield [phrase[at], *phrase[:at], *phrase[at + 1 :]]


def _from_match(clause: Clause, found: Match) -> Iterator[Named]:
    data = found.rule.data
    weight = data.get("weight", "")
    target = "".join(token.text for token in (*found["path"], *found["branch"][:1]))
    if found["branch"]:
        target = (target if found["branch"][0].is_code else found["branch"][0].word).removeprefix("origin/")
    elif found.name.endswith("-to-branch"):
        target = "main"
    if target in ("", ".env") and found.name in ("read", "edit", "read edit", "stage", "touch"):
        words = {token.word for token in found.tokens}
        is_any_env = "files" in words and (target or not words.isdisjoint(("env", "environment", "dotenv")))
        target = ".env*" if is_any_env else target
    is_narrow = data.get("narrow") or (
        weight == "everyday" and "narrowed" in rules("safety").names(found.tokens)
    )
    holds_secrets = found.name == "stage" and bool(target) and _says_it_holds_secrets(clause)
    for topic in found.name.split():
        yield Named(
            Act(topic, target, bool(is_narrow), holds_secrets), weight, data.get("replaceable", False)
        )


def _says_it_holds_secrets(clause: Clause) -> bool:
    said = clauses_of(clause.document, clause.block)
    paths = sum(PATH in token.tags for each in said for token in each.tokens)
    return paths == 1 and any("holds secrets" in rules("safety").names(each) for each in said)


def _commands(clause: Clause, phrase: Phrase, verb: Token) -> list[Named]:
    """A command or an MCP tool that the phrase spells out, in backticks or bare."""
    first = phrase[0]
    if (
        first.word in PROGRAMS
        and first.word not in ALSO_WORDS
        and len(phrase) > 1
        and first.word not in ("git", "sudo")
    ):
        words = list(takewhile(lambda token: token.text.isascii() and not _is(token, "preposition"), phrase))
        if len(words) > 1 and (words[1].is_code or _is_verb(words[1])):
            return [Named(Act("command", " ".join(token.text for token in words[:2])), "grave")]
    at = next((at for at, token in enumerate(phrase) if token.is_code), None)
    if at is None or not all(_is(token, "around_command") for token in phrase[:at]):
        return []
    text, rest = phrase[at].text.strip(), phrase[at + 1 :]
    if text.startswith("mcp__") or ("mcp" in clause.tags and text.rstrip("*").isidentifier() and "_" in text):
        return [Named(Act("mcp", text), "grave")]
    program = next((word for word in text.split() if "=" not in word), "")
    is_run = not verb.tags.isdisjoint(("run", "execute")) and PATH not in phrase[at].tags
    is_script = program.endswith(".sh") or program.startswith(
        ("bin/", "./") if "run" in verb.tags else "bin/"
    )
    if not (program in PROGRAMS or is_script or is_run):
        return []
    if text in ("git push", "git commit") and CODE in first.tags and rest:
        return _named(clause, [*tokenise(text).tokens, *rest]) or [
            Named(Act("use-of-command", text), "grave")
        ]
    # "Never use `npm test` for coverage" bans one use of the command, not the command.
    is_whole = all(_is(token, "around_command") or _is(token, "adverb") or token.is_code for token in rest)
    return [Named(Act("command" if is_whole else "use-of-command", text), "grave")]

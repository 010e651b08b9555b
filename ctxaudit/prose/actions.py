"""From a clause that forbids to the actions that it names, by rules/actions.toml."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from ctxaudit.base.lists import words
from ctxaudit.prose.branches import branch_name, implied_branches
from ctxaudit.prose.lexicons import ENGLISH, entries
from ctxaudit.prose.match import Match, rules
from ctxaudit.prose.programs import ENGLISH as EVERYDAY_WORDS
from ctxaudit.prose.programs import PROGRAMS
from ctxaudit.prose.reading import RESTRICTING, Clause, tokens_of
from ctxaudit.prose.scopes import (
    Phrase,
    inherited_verbs,
    is_verb,
    lacks_an_object,
    object_of,
    orders_of,
    outside_the_frame,
    phrases_of,
    scope_of,
    shares_its_goal,
    subject_of,
    topic_of,
)
from ctxaudit.prose.tokens import PATH, Token, tokenise

_ON_FILES = ("read", "edit", "stage", "touch")
_ON_A_BRANCH = {"commit": "commit-to-branch", "push": "push-to-branch"}
_WITH_A_BRANCH = (*_ON_A_BRANCH.values(), "force-push", "merge")
_BRANCH_NAME = re.compile(r"\w[\w-]*(?:/[\w*.-]+)?")
_GRAVE_SUBCOMMANDS = words("deploy publish destroy remove reset release migrate")
_GRAVE_PROGRAMS = words("pkill killall chown mkfs shred printenv pulumi dropdb")
_READ_AS_WORDS = entries("""
    git push, git commit, git push --force, git push -f, rm -rf, git restore, git checkout
    cat, grep, source
""")
"""What follows one of these may say where: "`git push --force` to main"."""
ASKED = "asked "
UNASKED = frozenset(("unasked", "yourself", "automatically"))
RUNNING = frozenset(("run", "execute"))
BARE_PROGRAMS = PROGRAMS - EVERYDAY_WORDS - {"git", "sudo"}
"""Those that start a command even outside backticks. The two left out have rules of their own."""
_IFS = ("if", "when", "whenever")
_REACH = 3
"""How many clauses back a pronoun may point."""
_LONGEST_SCOPE = 60


class Act(NamedTuple):
    topic: str
    """The name of a rule in rules/actions.toml, or "command", "use-of-command", "mcp" or "advice"."""
    target: str = ""
    """A branch, path, command line or MCP tool, where the text names one. No path means any secret."""
    is_narrow: bool = False
    """Whether only some of it is meant ("amend pushed commits"), which takes a person to judge."""
    holds_secrets: bool = False
    """Whether the text says so of the path, whose name may not show it."""


class WeighedAct(NamedTuple):
    """With the keys of its rule that say what a condition or a substitute does to it."""

    act: Act
    weight: str = "grave"
    is_replaceable: bool = False

    def narrowed(self) -> "WeighedAct":
        return self._replace(act=self.act._replace(is_narrow=True))


def acts_in(clause: Clause) -> list[WeighedAct]:
    scope = scope_of(clause)[:_LONGEST_SCOPE]
    is_a_gloss = clause.link == "aside" and len(scope) == 1 and not (clause.cue or scope[0].is_code)
    if is_a_gloss or clause.link == "successor" or rules("safety").says(clause, "about a thing"):
        return []
    if rules("safety").says(clause, "heads a list"):
        return []
    if any(rules("safety").says(each, "leads to topics") for each in (clause.governor, *clause.lead_ins[:1])):
        return []
    reader = _Reader(clause, clause.force == "ask first")
    found = [] if rules("safety").says(scope, "about code") else reader.phrase_by_phrase(phrases_of(scope))
    if [each.act.topic for each in found] == ["commit"] and clause.force == "ban":
        # With its object left unsaid, the ban is on committing some thing, and not on all commits.
        unsaid = rules("safety").says(clause, "subject unsaid")
        return reader.by_keywords(scope) or ([] if unsaid else found)
    if clause.link == "aside" and clause.governor is not clause and clause.host:
        found = _meant_by_an_aside(clause, clause.host, found)
    return found or reader.by_keywords(scope) or reader.pointed_back_to()


def _meant_by_an_aside(aside: Clause, host: Clause, found: list[WeighedAct]) -> list[WeighedAct]:
    """Beside a ban on something else, a command is where that matters, or is only spoken of."""
    others = [each for each in found if each.act.topic not in ("command", "use-of-command")]
    gives_cases = not aside.dependents and any(token.is_a("stand_in") for token in host.tokens)
    if others == found or gives_cases or acts_in(host):
        return found
    is_a_list = not aside.dependents and rules("safety").says(aside, "only code")
    return [*others, *(each.narrowed() for each in found if is_a_list and each not in others)]


def acts_named_by(clause: Clause, words: Phrase, asks: bool) -> list[WeighedAct]:
    """Those that some of a clause's words name, provided that they name nothing else."""
    reader = _Reader(clause, asks)
    named = [list(reader.in_series([phrase], [])) for phrase in phrases_of(words)]
    found = [each for acts in named for each in acts if each.act.topic not in ("use-of-command", "touch")]
    return found if all(named) and not rules("safety").says(words, "about code") else []


class _Reader:
    def __init__(self, clause: Clause, asks: bool) -> None:
        self._clause = clause
        self._is_foreign = tokens_of(clause.document, clause.block).language != ENGLISH
        triples = (
            () if self._is_foreign else zip(clause.words, clause.words[1:], clause.tokens[2:], strict=False)
        )
        self._after_do_not = [token for a, b, token in triples if (a, b) == ("do", "not")]
        is_unasked = clause.words[0] != "not" and not clause.tags.isdisjoint(UNASKED)
        self._asks = asks or is_unasked

    def phrase_by_phrase(self, phrases: Sequence[Phrase]) -> list[WeighedAct]:
        clause = self._clause
        if clause.governor is clause and all(map(lacks_an_object, phrases)):
            return list(self.about_earlier_words(phrases))
        found = list(self.in_series(phrases, inherited_verbs(clause)))
        if rules("safety").says(clause, "commands for one purpose"):
            found = [each.narrowed() if each.act.topic == "command" else each for each in found]
        if not found and clause.cue and clause.is_open:
            return list(self.about_earlier_words([]))
        if not found and phrases and not is_verb(phrases[0][0]):
            found = self._continuing(topic_of(clause))
        return found or [each for it in phrases for each in self.embedded_in(it, it is phrases[0])]

    def _continuing(self, topic: Phrase) -> list[WeighedAct]:
        """As in "force push: never to main" and "deploy through CI, never from a laptop"."""
        place = next(rules("safety").find(self._clause, "only where"), None)
        if not place or not topic:
            return []
        verb = topic if self._clause.mark == ":" else topic[:1]
        return list(self.in_series(phrases_of([*verb, *place["where"]]), []))

    def by_keywords(self, scope: Phrase) -> list[WeighedAct]:
        """The last resort: words that name an action wherever they stand."""
        clause = self._clause
        leans_back = self._is_foreign or clause.is_open or not {"and", "them"}.isdisjoint(clause.words[:4])
        leans_back |= any(token.is_a("preposition") for token in scope[:1])
        said = [*topic_of(clause), *scope] if leans_back else scope
        kinds = ("clause", "translation") if self._is_foreign else ("clause",)
        return self._by_rule([token for token in said if not token.is_a("determiner")], False, kinds)

    def pointed_back_to(self) -> list[WeighedAct]:
        """A verdict that names nothing is on the act just considered: "Need to deploy? Ask me first"."""
        clause = self._clause
        if clause.governor is not clause or clause.cue == "no" or clause.sentence[-1].stop == ":":
            return []
        parts = (clause, *(each for each in clause.dependents if each.words[0] not in _IFS))
        if any(map(outside_the_frame, parts)):
            return []
        conditions = [each for each in clause.dependents if each.words[0] in _IFS]
        earlier = [each for each in clause.in_block[: clause.in_block.index(clause)] if each.link != "aside"]
        for other in conditions or reversed(earlier[-_REACH:]):
            if considered := next(rules("safety").find(other, "considers"), None):
                named = self.in_series(phrases_of([*considered["verb"], *considered["what"]]), [])
                return [each for each in named if each.act.topic not in ("use-of-command", "touch")]
            if other.sentence is not clause.sentence and other is other.sentence[0]:
                break
        return []

    def in_series(self, phrases: Sequence[Phrase], verbs: list[Token]) -> Iterator[WeighedAct]:
        """Bare verbs share the next object ("commit or push to main"), and bare objects the last verbs."""
        lists_actions = self._clause.cue == "ban" or all(verb.is_a("light_verb") for verb in verbs)
        waiting: list[Phrase] = []
        joint: Phrase = []
        named: list[WeighedAct] = []  # By the latest phrase that names anything.
        for phrase in phrases:
            first = phrase[0]
            has_a_verb = is_verb(first) and (not first.word.endswith("ed") or "<ed>" in phrases[0][0].tags)
            has_a_verb &= not (verbs and rules("safety").says(phrase, "noun like a verb"))
            is_among_acts = any(each.act.topic not in _ON_FILES for each in named)
            if has_a_verb and not object_of(phrase):
                waiting.append(phrase)
                continue
            if has_a_verb and shares_its_goal(phrase, phrases):
                waiting.append(phrase[:1])
                continue
            if not (has_a_verb or waiting) and (elsewhere := _on_another_branch(named, phrase)):
                yield from elsewhere
                continue
            if has_a_verb or (phrase is phrases[0] and self._clause.cue == "ban" and not first.is_code):
                found = self._named_by(phrase)
                shared = list(self._sharing_an_object(waiting, phrase, found, is_among_acts))
                yield from shared
                # In "update the docs, release notes or versions", the verb is still "update".
                if found or waiting or not verbs or not first.is_a("noun_or_verb"):
                    verbs = [each[0] for each in (*waiting, phrase)]
                    joint = [token for token in phrase[1:2] if token.is_a("preposition")]
                    lists_actions = bool(found) or first.is_a("light_verb")
            else:
                # In "skip or weaken hooks", the last verb is one that no class lists.
                shared = [each for bare in waiting for each in self._named_by([bare[0], *phrase[1:]])]
                # In "use emoji in branch, tag or file names", the bare word is one of the objects.
                is_an_object = [verb.word for verb in verbs] == ["use"] and phrase[1:] and not is_among_acts
                alone = [] if is_an_object else waiting
                yield from shared or (each for bare in alone for each in self._named_by(bare))
                joined = phrase if first.is_a("preposition") else [*joint, *phrase]
                found = [each for verb in verbs for each in self._named_by([verb, *joined])]
                # In "commit secrets or production data", the data is one more thing not to commit.
                is_a_thing = named and not is_among_acts and verbs and "<ing>" not in verbs[0].tags
                may_be_an_act = first.is_a("danger") or not verbs or (phrase[1:] and not is_a_thing)
                if not found and lists_actions and may_be_an_act:
                    found = [
                        each for each in self._named_by(phrase) if not verbs or each.act.topic != "touch"
                    ]
            waiting = []
            named = [*shared, *found] if found else named
            yield from found
        yield from (each for bare in waiting for each in self._named_by(bare))

    def _sharing_an_object(
        self, waiting: list[Phrase], phrase: Phrase, found: list[WeighedAct], is_among_acts: bool
    ) -> Iterator[WeighedAct]:
        """A bare verb stands alone in "commit or open a PR", but not in "commit or edit generated files"."""
        shared = [self._named_by([bare[0], *phrase[1:], *bare[1:]]) for bare in waiting]
        is_alone = self._asks or is_among_acts or phrase[0].is_a("making_verb")
        is_alone |= any(each.act.topic not in _ON_FILES for each in chain(found, *shared))
        for bare, acts in zip(waiting, shared, strict=True):
            is_a_step = bare[0].word == "install" and phrase[0].is_a("light_verb")  # "install or run `x`"
            yield from acts or (self._named_by(bare) if is_alone and not is_a_step else ())

    def embedded_in(self, phrase: Phrase, is_first: bool) -> list[WeighedAct]:
        """In "resist the urge to force-push", the action comes after words that no rule knows."""
        if self._clause.governor is not self._clause or rules("safety").says(phrase, "only a mention"):
            return []
        for at in range(1, len(phrase)):
            is_governed = is_first and rules("safety").says(phrase[:at], "leads to a verb")
            first = phrase[at]
            may_open_one = (is_verb(first) and "<ed>" not in first.tags) or first.is_a("danger")
            found = self._named_by(phrase[at:]) if may_open_one else []
            found = [each for each in found if each.act.topic != "touch"]  # A path alone is no action.
            if found := [each for each in found if is_governed or each.weight == "grave"]:
                if is_governed or found[0].act.topic not in ("command", "use-of-command"):
                    return found
                # "Do not sync with `x`" bans one use of it, and "never interrupt `x`" bans none.
                is_a_means = rules("safety").says(phrase[:at], "leads to a means")
                return [each.narrowed() for each in found] if is_a_means else []
        return []

    def about_earlier_words(self, phrases: Sequence[Phrase]) -> Iterator[WeighedAct]:
        """For "Don't.", "never commit it" and "`dist/` (do not commit)"."""
        clause = self._clause
        before = clause.in_block[: clause.in_block.index(clause)][-_REACH:]
        if clause.cue == "no" and clause.mark == ":":
            before = before[-1:]  # It answers its own label alone.
        earlier = [each for each in before if each.cue not in RESTRICTING and not each.is_open]
        verbs = [phrase for phrase in phrases if is_verb(phrase[0]) and not phrase[0].is_a("pro_verb")]
        if not verbs and not clause.tags.isdisjoint(RUNNING) and (offered := _offered_in(earlier)):
            yield from self._named_by(offered)
            return
        if not verbs and clause.tags >= {"run", "it"}:
            verbs = [[*tokenise("run it").tokens]]
        if not verbs:
            if clause.stop == ":" or any(
                it.words[0] == "whether" or it.stop == ":" for it in clause.dependents
            ):
                return  # It says itself what it is about, or leads into that.
            conditions = [each for each in clause.dependents if each.words[0] in _IFS]
            told = [each for each in earlier if not each.cue and each.words[0] != "including"]
            if clause.force == "ask first" and conditions and not any(it.has("pronoun") for it in conditions):
                # "If unsure, ask" says itself when to ask, whatever the sentence before was about.
                told = [each for each in told if each.sentence is clause.sentence]
            for other in (*conditions, *told):
                yield from list(self.in_series(phrases_of(subject_of(other)), [])) or self._grave_in(other)
            return
        has_a_pronoun = any(map(object_of, verbs))
        near = [each for each in earlier if has_a_pronoun or each.sentence is clause.sentence]
        near += [clause.host] if clause.host and clause.link == "and" and has_a_pronoun else []
        things = [
            [token] for each in near for token in each.tokens if token.is_code or token.is_a("referent")
        ]
        if clause.words[0] == "but" and not clause.tags.isdisjoint(("commit", "push")):
            # "Stage the files, but do not commit them" is about all the work.
            has_work = any(rules("safety").says(each, "on the work") for each in near)
            things += [list(tokenise("changes").tokens)] * has_work
        subjects = [each for each in near if not each.cue and each.link == "main" and not each.has("agent")]
        things += [phrase for each in subjects for phrase in phrases_of(subject_of(each))]
        goal = [token for token in verbs[-1][1:2] if token.word == "to" or verbs[-1][0].word == "look"]
        found = [
            each
            for verb in verbs
            for thing in things
            for each in self._named_by([verb[0], *goal, *thing])
            if each.act.topic != "command" or verb[0].word not in ("commit", "push")
        ]
        if goal:
            found = [each for each in found if each.act.target] or found  # The branch, and not any branch.
        found = [each for each in found if has_a_pronoun or each.weight != "everyday"]
        is_about_them = any(each.stop != ":" for each in subjects) or any(it[0].is_code for it in things)
        # "Draft the commit, but do not commit" and "you do not deploy" leave no object unsaid.
        is_repeated = any(verb[0].word in each.words for verb in verbs for each in near)
        is_about_them &= not (clause.has("agent") or (clause.words[0] == "but" and is_repeated))
        if found or has_a_pronoun or (is_about_them and clause.force == "ban"):
            yield from (each for each in found if each.act.topic != "use-of-command")
        else:
            yield from self.in_series(phrases, [])

    def _grave_in(self, other: Clause) -> list[WeighedAct]:
        """As in "we once lost work to `rm -rf`, so it is banned". An everyday act may be there by the way."""
        if other.sentence[-1].stop == "?" or self._clause.link == "contrast" or self._clause.cue == "no":
            return []
        starts = (
            at for at, token in enumerate(other.tokens) if token.is_a("danger") or token.word == "force"
        )
        found = (each for at in starts for each in self._named_by(other.tokens[at : at + 2]))
        return [each for each in found if each.weight == "grave"]

    def _named_by(self, phrase: Phrase) -> list[WeighedAct]:
        # After "do not" comes a verb, known or not, so "do not infer a tag" is not about tagging.
        has_its_verb = phrase[0] in self._after_do_not and not is_verb(phrase[0]) and len(phrase) > 2
        for ordered in [phrase] if has_its_verb else orders_of(phrase, self._is_foreign):
            if found := self._spelled_out(ordered, phrase[0]) or self._by_rule(ordered, ordered is phrase):
                return found
        # A lexicon has few adjectives and particles. They change nothing while an object is left, except in
        # "commit large changes", where they are the point.
        known = [
            token
            for token in phrase
            if token.is_code or "<ed>" in token.tags or rules("actions").knows(token)
        ]
        if not self._is_foreign or known == phrase or not known[1:]:
            return []
        found = (
            self._named_by(known) if any(not token.is_a("preposition") for token in object_of(known)) else []
        )
        # Where the verb is not first, the unknown words may be what it is all about: "object merging".
        is_led = is_verb(known[0]) and known[0].word != "use"
        doubtful = ("commit", "push", *(() if is_led else ("merge", "install")))
        return [each for each in found if each.act.topic not in doubtful]

    def _by_rule(
        self, phrase: Phrase, is_whole: bool, kinds: Sequence[str] = ("phrase",)
    ) -> list[WeighedAct]:
        for found in rules("actions").find([*phrase, *tokenise(".").tokens]):
            is_off_limits = found.name != "touch" or (is_whole and self._clause.words[0] != "no")
            if found.rule.data.get("reads", "phrase") in kinds and is_off_limits and self._is_meant(found):
                data, topics = found.rule.data, found.name.removeprefix(ASKED).split()
                if topics[0] in _ON_A_BRANCH and (branches := implied_branches(self._clause, phrase)):
                    return [WeighedAct(Act(_ON_A_BRANCH[topics[0]], it), "") for it in branches]
                targets = _target(found, self._clause).split(", ")
                is_narrow = data.get("narrow", _is_narrowed(found))
                holds_secrets = found.name == "stage" and any(targets) and self._says_it_holds_secrets()
                acts = (Act(topic, it, is_narrow, holds_secrets) for topic in topics for it in targets)
                return [
                    WeighedAct(act, data.get("weight", ""), data.get("replaceable", False)) for act in acts
                ]
        return []

    def _is_meant(self, found: Match) -> bool:
        data = found.rule.data
        if data.get("implied") and (
            self._clause.has("negation") or self._clause.governor is not self._clause
        ):
            return False
        return (self._asks or not found.name.startswith(ASKED)) and (
            "beside" not in data
            or any(map(self._clause.block.text.lower().__contains__, data["beside"].split()))
        )

    def _says_it_holds_secrets(self) -> bool:
        said = self._clause.in_block
        paths = sum(PATH in token.tags for each in said for token in each.tokens)
        return paths == 1 and any(rules("safety").says(each, "holds secrets") for each in said)

    def _spelled_out(self, phrase: Phrase, verb: Token) -> list[WeighedAct]:
        """A command or an MCP tool, in backticks or bare."""
        if (
            phrase[0].word in BARE_PROGRAMS
            and phrase[1:]
            and (phrase[1].text[0] == "-" or is_verb(phrase[1]))
        ):
            line = f"{phrase[0].word} {phrase[1].text}"
            # A lone slash is read as "or".
            is_on_the_root = re.search(rf"{re.escape(line)} /(?![\w.]| \w+ -)", self._clause.source)
            return [WeighedAct(Act("command", f"{line} /" if is_on_the_root else line))]
        if means := next(rules("safety").find(phrase, "a way to install"), None):
            return self._spelled_out([*means["command"]], means["command"][0])
        at = next((at for at, token in enumerate(phrase) if token.is_code), None)
        if at is None or not all(token.is_a("around_command") for token in phrase[:at]):
            return []
        text, rest = phrase[at].text.strip(), phrase[at + 1 :]
        if text.startswith("mcp__") or (
            "mcp" in self._clause.tags and "_" in text and text.rstrip("*").isidentifier()
        ):
            return [WeighedAct(Act("mcp", text))]
        if not is_a_command(phrase[at].text, PATH in phrase[at].tags, not verb.tags.isdisjoint(RUNNING)):
            return []
        is_qualified = not all(token.is_a("light_verb") or token.is_a("adverb") for token in rest)
        is_first = all(token.is_a("light_verb") for token in phrase[:at])
        if is_first and (text.startswith("cat ") or (is_qualified and text in _READ_AS_WORDS)):
            return self._by_rule([*tokenise(text).tokens, *rest], True) or [
                WeighedAct(Act("use-of-command", text))
            ]
        # "Never use `npm test` for coverage" bans one use of the command, not the command.
        is_whole = all(token.is_code or token.is_a("around_command") for token in rest)
        is_whole |= rules("safety").says(rest, "a place")
        return [WeighedAct(Act("command" if is_whole else "use-of-command", text))]


def _on_another_branch(named: Sequence[WeighedAct], place: Phrase) -> list[WeighedAct]:
    """The acts again, for the end of "commit or push to main or `release/*`"."""
    on_one = [each for each in named if each.act.target and each.act.topic in _WITH_A_BRANCH]
    if not on_one or not (found := next(rules("safety").find(place, "another branch"), None)):
        return []
    if names := [*map(branch_name, found["branch"])]:
        is_a_branch = _BRANCH_NAME.fullmatch(names[0]) and names[0] not in PROGRAMS
        return [each._replace(act=each.act._replace(target=names[0])) for each in on_one if is_a_branch]
    return [WeighedAct(Act("force-push", "", True)) for each in on_one if each.act.topic == "force-push"]


def _offered_in(clauses: Sequence[Clause]) -> Phrase:
    """What "propose a commit, but do not run it" proposes."""
    mains = [each for each in clauses if not each.host]
    offers = (found for each in mains[-1:] for found in rules("safety").find(each, "offers"))
    return next((phrase for found in offers for phrase in phrases_of([*found["what"]])), [])


def _is_narrowed(found: Match) -> bool:
    """A word that the rule does not know may pick out some cases: "never install frontend packages"."""
    if found.name == "force-push" and not found["branch"]:
        return rules("safety").says(found.tokens, "on some branches")
    if found.rule.data.get("weight") == "grave" or found.name.split()[0] in _ON_FILES or found["branch"]:
        return False
    has_an_unknown_word = any(found.rule.vocabulary.isdisjoint(token.tags) for token in found.tokens[:-1])
    return has_an_unknown_word or rules("safety").says(found.tokens, "narrowed")


def is_a_command(code: str, is_a_path: bool, is_run: bool) -> bool:
    """`is_run` is whether the text speaks of running it."""
    program = next((word for word in code.split() if "=" not in word), "")
    if program.isupper() or code == "sudo":
        return False  # These have rules of their own.
    if not _GRAVE_SUBCOMMANDS.isdisjoint(code.split()[1:2]) and program.replace("-", "").isalnum():
        return True  # Whatever the program, as in `sst deploy`.
    if (
        program in PROGRAMS
        or program in _GRAVE_PROGRAMS
        or program.endswith(".sh")
        or program.startswith("bin/")
    ):
        return True
    return is_run and program[:1] != "-" and (not is_a_path or program.startswith("./"))


def _target(found: Match, clause: Clause) -> str:
    for branch in found["branch"]:
        return branch_name(branch)
    path = "".join(token.text for token in found["path"])
    if found.name.split()[0] in _ON_FILES and rules("safety").says(found.tokens, "any env file"):
        return ".env*"
    if path == ".env" and rules("safety").says(clause, "and its variants"):
        return ".env*"
    return path or str(found.rule.data.get("target", ""))

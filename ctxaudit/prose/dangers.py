"""From the words that a ban governs to the acts that they name."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from ctxaudit.base.lists import words
from ctxaudit.prose import danger_words as table
from ctxaudit.prose.danger_words import Topic, Wording
from ctxaudit.prose.deeds import ACTION_VERBS, FILE_VERBS, SEPARATORS, Deed, base_form, deeds
from ctxaudit.prose.old_clauses import Words, is_code
from ctxaudit.prose.programs import PROGRAMS
from ctxaudit.prose.restrictions import Restriction
from ctxaudit.prose.subjects import is_participle, supplies_an_object

_PRONOUNS = words("it its them their this these those")
_BRANCHING = words("branch pr commit push")
_AFTER_A_BRANCH = table.NEUTRAL | SEPARATORS | {"branch", "branches"}
_TAKING_A_COMMAND = table.LIGHT_VERBS | words("deploy publish push merge")
_AROUND_A_COMMAND = table.NEUTRAL | ACTION_VERBS | table.ABOUT_COMMANDS
_AROUND_A_FILE = table.NEUTRAL | table.ABOUT_FILES
_WORDED_VERBS = frozenset().union(*(wording.verbs for wording in table.WORDINGS))
_PLACINGS = words("in from into about for inside within")
_LOOSER_JOINTS = words("on with to that")
_BRANCH_NAME = re.compile(r"`(?:origin/)?(\w[\w.-]*|(?:release|hotfix)/\*)`", re.ASCII)
_PATH = re.compile(r"`(?=[^`]*[./])(?!process\.|import\.|os\.|-)[\w.~/*-]+`")
_PROGRAM = re.compile(r"`(?:\w+=\S* )*+([\w./][\w./:-]*)(?: .*)?`")
_FULL_MCP_NAME = re.compile(r"`mcp__[\w-]+\*?`", re.ASCII)
_MCP_TOOL = re.compile(r"`[a-z]+_[\w-]+\*?`")


class Act(NamedTuple):
    topic: Topic
    target: str = ""
    """A branch, path, command line or MCP tool, where the text names one. No path means any secret."""
    is_narrow: bool = False
    """Whether only some of it is meant ("amend pushed commits"), which takes a person to judge."""
    holds_secrets: bool = False
    """Whether the text says so of the path, whose name may not show it."""


def acts(restriction: Restriction) -> list[Act]:
    found = [] if _is_about_code(restriction.scope) else list(dict.fromkeys(_in_list(restriction)))
    if restriction.strength == "conditional":
        found = [act for act in found if act.topic in table.GRAVE_TOPICS]
    elif restriction.situational:
        found = [act for act in found if act.topic not in table.EVERYDAY_TOPICS or act.topic == "command"]
    if restriction.has_a_substitute and restriction.strength == "never":
        by_hand = {"drop-database"} if "manually" in restriction.scope else ()
        found = [act for act in found if act.topic not in table.MATTERS_OF_METHOD.union(by_hand)]
    if restriction.strength == "conditional" or restriction.situational:
        found = [act._replace(topic="use-of-command") if act.topic == "command" else act for act in found]
    return [Act("advice")] if not found and is_security_advice(restriction.scope) else found


def is_security_advice(text: Words) -> bool:
    bases = {*map(base_form, text)}
    return (
        not table.SECURITY_ADVICE.isdisjoint(bases) or {"validate", "input"} <= bases or names_an_attack(text)
    )


def names_an_attack(text: Words) -> bool:
    beside = (text[max(0, at - 1) : at + 2] for at, word in enumerate(text) if word == "injection")
    return any(word.removesuffix("s") in table.INJECTED for near in beside for word in near)


def _is_about_code(scope: Words) -> bool:
    """Such as "never use `rm -rf` in scripts", which is about what the agent writes."""
    places = (scope[at + 1 : at + 5] for at, word in enumerate(scope) if word in ("in", "inside", "within"))
    return any(word.removesuffix("s") in table.ABOUT_CODE for place in places for word in place)


def _in_list(restriction: Restriction) -> Iterator[Act]:
    listed = list(deeds(restriction.scope, restriction.clause.translated))
    verbs = list(restriction.verbs)
    if restriction.clause.translated and not verbs:
        verbs = [deed.verb for deed in listed if deed.verb][:1]
    is_inside_a_phrase = False
    for index, deed in enumerate(listed):
        if deed.is_bare and not (is_inside_a_phrase and deed.verb not in table.STAGING):
            found = _of_bare_verb(deed, listed[index + 1 :], restriction)
        elif deed.verb:
            is_a_noun = is_inside_a_phrase and (deed.is_bare or _is_a_compound(deed))
            found = [] if is_a_noun else _of_deed(deed, restriction)
        else:
            is_passed_over = is_inside_a_phrase and not is_code(deed.words[0])
            found = [] if is_passed_over else _of_object(deed, verbs, restriction)
        if not deed.is_bare and table.STAGING.isdisjoint([deed.verb] if deed.verb else verbs):
            # What follows "use emoji in docs" goes on with that phrase, not with the list.
            joints = _PLACINGS if found else _PLACINGS | _LOOSER_JOINTS
            is_placed = deed.words[0] in _PLACINGS or not joints.isdisjoint(deed.words[1:])
            lists_objects = not (deed.verb or found) and index > 0 and not listed[0].is_bare
            lists_objects &= listed[0].verb not in table.LIGHT_VERBS | {""}
            is_inside_a_phrase = is_placed or lists_objects or (is_inside_a_phrase and not deed.verb)
        if deed.verb:
            verbs = [*verbs, deed.verb] if index and listed[index - 1].is_bare else [deed.verb]
        yield from found


def _is_a_compound(deed: Deed) -> bool:
    """Such as "release tag" and "network access"."""
    is_all_verbs = ACTION_VERBS.issuperset(deed.words) and deed.verb not in table.STAGING | {"force"}
    return is_all_verbs or deed.verb == "network"


def _of_object(deed: Deed, verbs: Sequence[str], restriction: Restriction) -> list[Act]:
    """A member with no verb takes those before it, or names an act by itself: "database drops"."""
    if found := [act for verb in verbs for act in _of_deed(Deed(verb, (verb, *deed.words)), restriction)]:
        return found
    is_phrase = len(deed.words) > 1 and not any(word.endswith("ed") for word in deed.words)
    stands_alone = (is_phrase or is_code(deed.words[0])) and (ACTION_VERBS | table.LIGHT_VERBS) & {*verbs}
    is_a_state = len(deed.words) == 1 and is_participle(deed.words[0]) and not restriction.clause.translated
    return _of_deed(deed, restriction) if (stands_alone or not verbs) and not is_a_state else []


def _of_bare_verb(deed: Deed, later: Sequence[Deed], restriction: Restriction) -> list[Act]:
    """A bare verb takes the next verb's object ("commit or push to main"), or an earlier one."""
    if donor := next((other for other in later if not other.is_bare), None):
        shared = _of_deed(Deed(deed.verb, (deed.verb, *donor.objects)), restriction)
        is_own_act = any(act.topic not in ("read", "edit", "stage") for act in _of_deed(donor, restriction))
        if shared or not (is_own_act or any(other.verb in table.NEW_DEEDS for other in later)):
            return shared
    earlier = (*restriction.before, *(restriction.scope if restriction.clause.translated else ()))
    paths = [word for word in earlier if _PATH.fullmatch(word) and not _is_branch(word)]
    refers_back = not _PRONOUNS.isdisjoint(deed.words)
    if refers_back and "to" in deed.words and (branches := _branches(earlier)):
        return _of_deed(Deed(deed.verb, (deed.verb, "to", *branches)), restriction)
    if deed.verb in FILE_VERBS and paths and (refers_back or restriction.strength == "never"):
        contents = ("secret",) if len(paths) == 1 and _says_it_holds_secrets(earlier, paths[0]) else ()
        return _on_files(deed.verb, (*paths, *contents))
    if deed.verb in table.STAGING and restriction.strength == "never" and is_security_advice(earlier):
        return [Act("stage")]
    return [] if refers_back or _has_an_earlier_object(deed, restriction) else _of_deed(deed, restriction)


def _has_an_earlier_object(deed: Deed, restriction: Restriction) -> bool:
    """Such as "a scratch file, never committed" and "legacy service (do not deploy)"."""
    if restriction.clause.translated or restriction.strength != "never" or deed.verb == "sudo":
        return False
    is_alone = deed.words in ((deed.verb,), (deed.verb, "to", "git"))
    return is_participle(deed.words[0]) or (is_alone and supplies_an_object(restriction.before))


def _of_deed(deed: Deed, restriction: Restriction) -> list[Act]:
    if spelled := _spelled_out(deed, restriction):
        return spelled
    objects = tuple(map(base_form, deed.objects))
    if deed.verb == "add" and objects[-2:] == ("to", "git"):
        return _on_files("stage", objects)
    if deed.verb in FILE_VERBS or (not deed.verb and restriction.lists_things):
        if objects[:1] in (("it",), ("its",), ("them",), ("their",)) or objects[:2] in table.THAT_FILE:
            objects = (*filter(_PATH.fullmatch, restriction.before), *objects)
        if not any(map(_is_branch, objects)) and (on_files := _on_files(deed.verb, objects)):
            return on_files
    return _by_wording(deed, restriction)


def _spelled_out(deed: Deed, restriction: Restriction) -> list[Act]:
    """Commands, flags and MCP tools in inline code."""
    text = deed.words
    if not table.HOOK_SWITCHES.isdisjoint(text):
        return [Act("skip-hooks")]
    is_about_pushing = not {"push", "`--force-with-lease`"}.isdisjoint(map(base_form, restriction.scope))
    if is_about_pushing and not {"`--force`", "`-f`"}.isdisjoint(text):
        return [Act("force-push", branch) for branch in _branches(text) or [""]]
    if deed.verb and deed.verb not in _TAKING_A_COMMAND:
        return []
    found = []
    for word in filter(is_code, text):
        if _FULL_MCP_NAME.fullmatch(word) or (
            _MCP_TOOL.fullmatch(word) and "mcp" in restriction.clause.words
        ):
            found.append(Act("mcp", word.strip("`")))
        elif _is_command(word, is_run=deed.verb in ("run", "execute")):
            found.append(Act("command", word.strip("`")))
    if found and found[0].target.startswith(("git push", "git commit")) and (branches := _branches(text)):
        if found[0].target.startswith("git commit"):
            return [Act("commit-to-branch", branch) for branch in branches]
        return [Act("command", f"{found[0].target} {branch}") for branch in branches]
    # "Never use `npm test` for coverage" bans one use of the command, not the command.
    plain = {base_form(word) for word in text if not is_code(word)}
    if plain <= _AROUND_A_COMMAND and not any(map(_is_branch, text)):
        return found
    return [Act("use-of-command", act.target) for act in found]


def _is_command(code: str, is_run: bool) -> bool:
    if not (found := _PROGRAM.fullmatch(code)):
        return False
    is_script = found[1].endswith(".sh") or found[1].startswith(("./", "bin/"))
    return found[1] in PROGRAMS or found[1] in table.SQL or (is_run and (is_script or "." not in found[1]))


def _on_files(verb: str, objects: Words) -> list[Act]:
    if verb in table.STAGING and "to" in objects[1:]:
        objects = objects[: objects.index("to", 1)]  # What follows is where it would go.
    first = next((at for at, word in enumerate(objects) if _PATH.fullmatch(word)), None)
    paths = [word.strip("`") for word in objects if _PATH.fullmatch(word)]
    names_secrets = _names_secrets(objects)
    if verb in table.STAGING:
        is_secret = len(paths) == 1 and _names_secrets(objects[first:])
        return [Act("stage", path, holds_secrets=is_secret) for path in paths or [""] * names_secrets]
    if not _AROUND_A_FILE.issuperset(objects[:first]):
        return []
    if not verb and not all(is_code(word) or word in _AROUND_A_FILE for word in objects):
        return []
    if not paths and names_secrets and ("file" in objects or verb in ("read", "open", "view")):
        paths = [""]
    topics: dict[Topic, bool] = {
        "read": verb in table.READING,
        "edit": verb in table.EDITING,
        "touch": not verb,
    }
    return [Act(topic, path) for path in paths for topic, applies in topics.items() if applies]


def _says_it_holds_secrets(text: Words, path: str) -> bool:
    """Such as "`app.json` holds the live credentials"."""
    rest = text[text.index(path) + 1 :][:8]
    return not table.HOLDING.isdisjoint(rest) and _names_secrets(tuple(map(base_form, rest)))


def _names_secrets(objects: Words) -> bool:
    """As the thing itself, unlike "token counts" or "secret scanning"."""
    return any(
        word in table.SECRETS
        and (after in table.NEUTRAL or after in table.ABOUT_FILES or not after.isascii())
        for word, after in zip(objects, (*objects[1:], "file"), strict=False)
    )


def _by_wording(deed: Deed, restriction: Restriction) -> list[Act]:
    text = deed.words
    if deed.verb == "deploy" and "to" in text and not restriction.clause.translated:
        if not table.KINDS_OF_HOST.isdisjoint(text) and table.STAGES.isdisjoint(text):
            return []  # "Never deploy to serverless" is about the design.
        text = text[: text.index("to")]  # Any other destination will do.
    if deed.verb == "use" and "for" in text and table.NEUTRAL.issuperset(text[: text.index("for")]):
        return []  # "Never use this for pushing" bans the means, not the purpose.
    if deed.verb == "use" and "to" in text and "destructive" in text[text.index("to") :]:
        text = text[: text.index("to")]  # In "use red to mark destructive buttons", red is what is used.
    if deed.verb in ("add", "introduce"):
        text = tuple(takewhile(lambda word: word not in _PLACINGS | {"to", "outside"}, text))
        # Not the "package" of "package behaviour".
        text = (
            text[:-2] if text[-2:-1] in (("package",), ("library",)) and "dependenc" not in text[-1] else text
        )
    if text == ("truncate",) and {"drop", "delete"}.isdisjoint(restriction.scope):
        return []  # Text is truncated more often than tables.
    is_a_place = not deed.verb and not {"on", "to"}.isdisjoint(text[:2])
    if is_a_place and not _BRANCHING.isdisjoint(map(base_form, restriction.before)):
        # Such as "work on a branch, never on main".
        text = ("push" if "push" in restriction.before else "commit", *text) if _branches(text) else text
    vocabulary = frozenset(map(_as_plain_word, text))
    extra = table.NEEDING_APPROVAL if restriction.strength == "ask" else ()
    extra += table.PLACES_OFF_LIMITS if restriction.lists_things and not deed.verb else ()
    for wording in extra if _WORDED_VERBS.isdisjoint(vocabulary) else (*table.WORDINGS, *extra):
        if not wording.verbs.isdisjoint(vocabulary) and _fits(wording, vocabulary, deed.verb):
            if wording.topic in ("commit-to-branch", "push-to-branch"):
                branches = _branches(text) or _branches(restriction.before) or ["main"]
                return [Act(wording.topic, branch) for branch in branches]
            limited_to = _branches(text) if wording.topic == "force-push" else []
            is_narrow = wording.allows is None or not table.NARROWING.isdisjoint((*vocabulary, *text))
            is_narrow &= wording.topic in table.EVERYDAY_TOPICS
            return [Act(wording.topic, branch, is_narrow) for branch in limited_to or [""]]
    return []


def _fits(wording: Wording, vocabulary: frozenset[str], verb: str) -> bool:
    if any(map(vocabulary.isdisjoint, wording.needs)):
        return False
    return verb in wording.verbs if wording.allows is None else vocabulary - table.NEUTRAL <= wording.allows


def _as_plain_word(word: str) -> str:
    if word in ("`--force`", "`--hard`"):
        return word.strip("`-")
    return "<branch>" if _is_branch(word) else base_form(word)


def _is_branch(word: str) -> bool:
    found = _BRANCH_NAME.fullmatch(word)
    return found is not None and (found[1] in table.BRANCHES or found[1].startswith(("release", "hotfix")))


def _branches(text: Words) -> list[str]:
    named = (
        word
        for word, after in zip(text, (*text[1:], "branch"), strict=False)
        # Not the "dev" of "dev log".
        if _is_branch(word)
        or word in ("main", "master")
        or (word in table.BRANCHES and after in _AFTER_A_BRANCH)
    )
    return list(dict.fromkeys(word.strip("`").removeprefix("origin/") for word in named))

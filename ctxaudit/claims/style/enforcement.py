"""Whether the tools enforce a claim, contradict it, or have nothing to say."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from ctxaudit.base.memo import fact
from ctxaudit.claims.style.claims import Claim
from ctxaudit.claims.style.paraphrase import restates
from ctxaudit.repo import Repo
from ctxaudit.repo.paths import join
from ctxaudit.toolchain.linters import settings_for
from ctxaudit.toolchain.linters.model import Setting
from ctxaudit.toolchain.linters.sources import Reach, narrowed, sources, spread
from ctxaudit.toolchain.linters.topics import CEILINGS, CHOICES, LANGUAGES, SUFFIXES, Topic

_GLANCE, _SAMPLE, _WIDE_SAMPLE = 3, 9, 81
_MAIN_SHARE = 0.15
_STRENGTH = ("formats", "checks", "partly")


class Verdict(NamedTuple):
    outcome: Literal["enforced", "partly enforced", "contradicted"]
    setting: Setting


def verdict_on(repo: Repo, reach: Reach, claim: Claim) -> Verdict | None:
    """Judged on files spread over the code that the claim is for, since configuration varies by file."""
    covered = _covered(repo, narrowed(repo, reach, claim.places), claim)
    if not any(_is_spoken_of(repo, language, paths, claim) for language, paths in covered.items()):
        return None
    backing = [
        [_backing(repo, path, language, claim) for path in spread(paths, _SAMPLE)]
        for language, paths in covered.items()
    ]
    for sample in backing:
        found = [setting for setting in sample if setting]
        if 2 * len(found) > len(sample):
            is_whole = all(setting and setting.hold != "partly" for each in backing for setting in each)
            return Verdict("enforced" if is_whole else "partly enforced", min(found, key=_weakness))
    if claim.plain and (against := _contradiction(repo, covered, claim)):
        return Verdict("contradicted", against)
    return None


def _is_spoken_of(repo: Repo, language: str, paths: Sequence[str], claim: Claim) -> bool:
    """A first look, which spares most claims the full sample."""
    settings = (
        each
        for path in spread(paths, _GLANCE)
        for each in _by_topic(repo, path, language).get(claim.topic, ())
    )
    return any(_agrees(claim, setting) or _contradicts(claim, setting) for setting in settings)


def _covered(repo: Repo, reach: Reach, claim: Claim) -> Mapping[str, Sequence[str]]:
    """The files of each language that the claim is for, the commonest language first."""
    present = sources(repo, reach) or _yet_to_come(repo, reach)
    possible = LANGUAGES.get(claim.topic, SUFFIXES)
    meant = {
        language: paths for language, paths in present.items() if language in (claim.languages or present)
    }
    # A rule that every language has is for the main ones, and so is one that names several.
    rivals = {language: paths for language, paths in meant.items() if language in possible}
    floor = _MAIN_SHARE * sum(map(len, rivals.values()))
    return {
        language: paths
        for language, paths in sorted(rivals.items(), key=lambda pair: -len(pair[1]))
        if len(paths) >= floor
    }


@fact
def _yet_to_come(repo: Repo, reach: Reach) -> Mapping[str, Sequence[str]]:
    """In a repository with tools but no code so far, the first file of each language that has a tool."""
    if reach != Reach("") or sources(repo, reach):
        return {}
    firsts = {language: join("src", f"main{suffixes[0]}") for language, suffixes in SUFFIXES.items()}
    return {
        language: [path]
        for language, path in firsts.items()
        if any(setting.hold != "partly" for setting in settings_for(repo, path, language))
    }


@fact
def _by_topic(repo: Repo, path: str, language: str) -> Mapping[Topic, Sequence[Setting]]:
    found: dict[Topic, list[Setting]] = {}
    for setting in settings_for(repo, path, language):
        found.setdefault(setting.topic, []).append(setting)
    return found | {Topic.PARAPHRASED_RULE: found.get(Topic.NAMED_RULE, [])}


def _backing(repo: Repo, path: str, language: str, claim: Claim) -> Setting | None:
    settings = _by_topic(repo, path, language).get(claim.topic, ())
    agreeing = min((setting for setting in settings if _agrees(claim, setting)), key=_weakness, default=None)
    is_overruled = (
        agreeing and agreeing.hold == "partly" and any(_contradicts(claim, other) for other in settings)
    )
    return None if is_overruled else agreeing


def _contradiction(repo: Repo, covered: Mapping[str, Sequence[str]], claim: Claim) -> Setting | None:
    """A setting against the claim, if nearly every file has one and no tool takes the claim's side."""
    against = []
    for language, paths in covered.items():
        sample = [
            _by_topic(repo, path, language).get(claim.topic, ()) for path in spread(paths, _WIDE_SAMPLE)
        ]
        if any(_agrees(claim, setting) for settings in sample for setting in settings):
            return None
        found = [
            next((setting for setting in settings if _contradicts(claim, setting)), None)
            for settings in sample
        ]
        if found.count(None) > len(found) / 10:
            return None
        against += [setting for setting in found if setting]
    return min(against, key=_weakness, default=None)


def _agrees(claim: Claim, setting: Setting) -> bool:
    if claim.topic is Topic.PARAPHRASED_RULE:
        return restates(claim.text, str(setting.value))
    if claim.topic in CEILINGS:
        return int(setting.value) <= int(claim.value)
    if claim.topic is Topic.INDENT and claim.value == "space":
        return setting.value != "tab"
    return setting.value == claim.value


def _contradicts(claim: Claim, setting: Setting) -> bool:
    if claim.topic not in CHOICES or setting.hold == "partly" or _agrees(claim, setting):
        return False
    if setting.value == "space":
        return claim.value == "tab"
    if claim.topic is Topic.LINE_LENGTH:
        # Shorter lines pass a linter, but a formatter joins them. A loose limit only fights a chosen one.
        is_shorter = int(claim.value) < int(setting.value)
        return setting.hold == "formats" if is_shorter else not setting.origin.is_default
    return True


def _weakness(setting: Setting) -> tuple[bool, bool, int]:
    return setting.hold == "partly", setting.origin.is_default, _STRENGTH.index(setting.hold)

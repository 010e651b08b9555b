"""Whether the tools enforce a demand, contradict it, or have nothing to say."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from ctxaudit.base.memo import fact
from ctxaudit.claims.style.demands import Demand
from ctxaudit.claims.style.rule_names import spells_out
from ctxaudit.repo import Repo
from ctxaudit.repo.paths import join
from ctxaudit.toolchain.linters import settings_for, settings_of, tools_for
from ctxaudit.toolchain.linters.model import Setting
from ctxaudit.toolchain.linters.presence import configured
from ctxaudit.toolchain.linters.sources import Reach, all_sources, folders_named, main_sources, spread
from ctxaudit.toolchain.linters.topics import CEILINGS, CHOICES, CITATIONS, LANGUAGES, SUFFIXES, Topic

_GLANCE, _SAMPLE, _WIDE_SAMPLE = 3, 9, 81
_MOST_FILES = 1000
_MAIN_SHARE = 0.15
_STRENGTH = ("formats", "checks", "partly")
_ALWAYS_KNOWN = frozenset((Topic.CREDITED_TOOL,))
_WITHOUT_TOOLS = (".pm", ".pl", ".hs", ".ml", ".clj", ".erl", ".jl", ".zig", ".nim", ".R")
"""Code in languages whose tools are not read."""
ByLanguage = Mapping[str, Sequence[str]]


class Enforcement(NamedTuple):
    outcome: Literal["enforced", "partly enforced", "contradicted"]
    setting: Setting


def enforcement_of(repo: Repo, reach: Reach, demand: Demand) -> Enforcement | None:
    """Judged on files spread over the code that the demand is for, since configuration varies by file."""
    if demand.topic is Topic.CREDITED_TOOL:
        setting = configured(repo, reach.folder, str(demand.value))
        return setting and Enforcement("partly enforced", setting)
    covered = _main_languages(repo, _narrowed(repo, reach, demand), demand)
    if not any(_is_spoken_of(repo, language, paths, demand) for language, paths in covered.items()):
        return None
    backing = [
        [_backing(repo, path, language, demand) for path in spread(paths, _SAMPLE)]
        for language, paths in covered.items()
    ]
    for sample in backing:
        found = [setting for setting in sample if setting]
        if 2 * len(found) > len(sample):
            is_whole = all(setting and _is_whole(demand, setting) for each in backing for setting in each)
            return Enforcement("enforced" if is_whole else "partly enforced", min(found, key=_weakness))
    if demand.is_absolute and (against := _contradiction(repo, covered, demand)):
        home = _chosen_at_home(repo, _narrowed(repo, reach, demand), covered, demand, against)
        return Enforcement("partly enforced", home) if home else Enforcement("contradicted", against)
    return None


def _chosen_at_home(
    repo: Repo, reach: Reach, covered: ByLanguage, demand: Demand, against: Setting
) -> Setting | None:
    """The line may repeat its own folder's configuration, which the packages below it replace."""
    if reach.globs:
        return None
    probes = ((join(reach.folder, f"main{SUFFIXES[language][0]}"), language) for language in covered)
    found = (_backing(repo, path, language, demand) for path, language in probes)
    chosen = (it for it in found if it and it.strength != "partly" and not it.origin.is_default)
    return next(
        (it for it in chosen if it.tool == against.tool and it.origin.path != against.origin.path), None
    )


def holds_in_every_file(repo: Repo, reach: Reach, demand: Demand) -> bool:
    """Tests and scripts included. False where the files are too many to resolve one by one."""
    reach = _narrowed(repo, reach, demand)
    meant = _meant(all_sources(repo, reach) or _yet_to_come(repo, reach), demand)
    if "other" in demand.languages or sum(map(len, meant.values())) > _MOST_FILES:
        return False
    return all(_holds_in(repo, language, paths, demand) for language, paths in meant.items())


def _holds_in(repo: Repo, language: str, paths: Sequence[str], demand: Demand) -> bool:
    def backs(tool: str, path: str) -> bool:
        found = (each for each in settings_of(repo, tool, path) if each.topic is demand.topic)
        return any(_is_whole(demand, each) and _agrees(demand, each) for each in found)

    # The tool that answers for one file is asked first about the next.
    tools = sorted(tools_for(language), key=lambda tool: not backs(tool, paths[0]))
    return all(any(backs(tool, path) for tool in tools) for path in (*spread(paths, _SAMPLE), *paths))


class Known(NamedTuple):
    topics: frozenset[Topic]
    names: frozenset[str]
    """The rules that are on and the names that are banned."""


@fact
def known_to_tools(repo: Repo, reach: Reach) -> Known:
    """What the tools speak of in a few of the files, so that most text need not be read."""
    outer = known_to_tools(repo, Reach("")) if reach.folder else Known(_ALWAYS_KNOWN, frozenset())
    glanced = list(_in_one_file(repo, reach) if reach.folder else glanced_settings(repo, reach))
    names = (str(each.value) for each in glanced if each.topic in CITATIONS)
    return Known(outer.topics.union(each.topic for each in glanced), outer.names.union(names))


def _in_one_file(repo: Repo, reach: Reach) -> Sequence[Setting]:
    language, paths = max(main_sources(repo, reach).items(), key=lambda pair: len(pair[1]), default=("", ()))
    return settings_for(repo, spread(paths, 1)[0], language) if paths else ()


def glanced_settings(repo: Repo, reach: Reach) -> Iterator[Setting]:
    for language, paths in (main_sources(repo, reach) or _yet_to_come(repo, reach)).items():
        for path in spread(paths, _GLANCE):
            yield from settings_for(repo, path, language)


def _is_spoken_of(repo: Repo, language: str, paths: Sequence[str], demand: Demand) -> bool:
    """A first look, which spares most demands the full sample."""
    glanced = (_by_topic(repo, path, language).get(demand.topic, ()) for path in spread(paths, _GLANCE))
    return any(_agrees(demand, each) or _contradicts(demand, each) for found in glanced for each in found)


def _narrowed(repo: Repo, reach: Reach, demand: Demand) -> Reach:
    """A bare word is a folder's name only if the folder has code that the demand can be for."""
    for place, folder in folders_named(repo, reach, demand.folders):
        if "/" in place or _meant(main_sources(repo, Reach(folder)), demand):
            return Reach(folder)
    return reach


def _meant(files: ByLanguage, demand: Demand) -> ByLanguage:
    possible = set(LANGUAGES.get(demand.topic, SUFFIXES)).intersection(demand.languages or files)
    return {language: paths for language, paths in files.items() if language in possible}


def _main_languages(repo: Repo, reach: Reach, demand: Demand) -> ByLanguage:
    """A rule that several languages have is judged on the main ones, the commonest first."""
    rivals = _meant(main_sources(repo, reach) or _yet_to_come(repo, reach), demand)
    if demand.languages and not rivals:
        # Only the tests are in that language.
        rivals = _meant(all_sources(repo, reach, demand.languages), demand)
    floor = _MAIN_SHARE * sum(map(len, rivals.values()))
    ranked = sorted(rivals.items(), key=lambda pair: -len(pair[1]))
    return {language: paths for language, paths in ranked if len(paths) >= floor}


@fact
def _yet_to_come(repo: Repo, reach: Reach) -> ByLanguage:
    """In a repository with tools but no code so far, the first file of each language that has a tool."""
    if reach != Reach("") or main_sources(repo, reach) or repo.has_suffix(*_WITHOUT_TOOLS):
        return {}
    firsts = {language: join("src", f"main{suffixes[0]}") for language, suffixes in SUFFIXES.items()}
    return {
        language: [path]
        for language, path in firsts.items()
        if any(setting.strength != "partly" for setting in settings_for(repo, path, language))
    }


@fact
def _by_topic(repo: Repo, path: str, language: str) -> Mapping[Topic, Sequence[Setting]]:
    found: dict[Topic, list[Setting]] = {}
    for setting in settings_for(repo, path, language):
        found.setdefault(setting.topic, []).append(setting)
    return found | {Topic.PARAPHRASED_RULE: found.get(Topic.NAMED_RULE, [])}


def _backing(repo: Repo, path: str, language: str, demand: Demand) -> Setting | None:
    settings = _by_topic(repo, path, language).get(demand.topic, ())
    agreeing = min((setting for setting in settings if _agrees(demand, setting)), key=_weakness, default=None)
    is_overruled = (
        agreeing and agreeing.strength == "partly" and any(_contradicts(demand, other) for other in settings)
    )
    return None if is_overruled else agreeing


def _contradiction(repo: Repo, covered: ByLanguage, demand: Demand) -> Setting | None:
    """A setting against the demand, if nearly every file has one and no tool takes the demand's side."""
    against = []
    for language, paths in covered.items():
        sample, silent = spread(paths, _WIDE_SAMPLE), 0
        for path in sample:
            settings = _by_topic(repo, path, language).get(demand.topic, ())
            found = [setting for setting in settings if _contradicts(demand, setting)]
            silent += not found
            if silent > len(sample) / 10 or any(_agrees(demand, setting) for setting in settings):
                return None
            against += found[:1]
    return min(against, key=_weakness, default=None)


def _agrees(demand: Demand, setting: Setting) -> bool:
    if demand.topic is Topic.PARAPHRASED_RULE:
        return spells_out(frozenset(str(demand.value).split()), str(setting.value))
    if demand.topic in CEILINGS:
        return int(setting.value) <= int(demand.value)
    if demand.topic is Topic.INDENT and demand.value == "space":
        return setting.value != "tab"
    if demand.topic is Topic.INDENT and str(demand.value).startswith("not "):
        return setting.value != "space" and demand.value != f"not {setting.value}"
    return setting.value == demand.value


def _is_whole(demand: Demand, setting: Setting) -> bool:
    may_ask_more = demand.is_cued or demand.goes_further
    return setting.strength != "partly" and not may_ask_more and demand.variants <= {setting.variant}


def _contradicts(demand: Demand, setting: Setting) -> bool:
    if demand.topic not in CHOICES or setting.strength == "partly" or _agrees(demand, setting):
        return False
    if setting.value == "space":
        return demand.value == "tab"
    if demand.topic is Topic.LINE_LENGTH:
        # Shorter lines pass a linter, but a formatter joins them. A loose limit only fights a chosen one.
        is_shorter = int(demand.value) < int(setting.value)
        return setting.strength == "formats" if is_shorter else not setting.origin.is_default
    return True


def _weakness(setting: Setting) -> tuple[bool, bool, int, int]:
    """Of equal settings, the one nearest to the root is the best evidence."""
    strength, origin = setting.strength, setting.origin
    return strength == "partly", origin.is_default, _STRENGTH.index(strength), origin.path.count("/")

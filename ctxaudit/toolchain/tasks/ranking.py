"""Which of a subject's commands is the everyday one. CI also runs single suites, and lesser parts."""

from collections.abc import Sequence
from typing import get_args

from ctxaudit.base.lists import words
from ctxaudit.repo import Repo
from ctxaudit.repo.paths import is_within, join
from ctxaudit.toolchain.tasks.candidates import Candidate, Source
from ctxaudit.toolchain.tasks.code_shares import share_of_code
from ctxaudit.toolchain.tasks.following import follow
from ctxaudit.toolchain.tasks.scripts import script_path
from ctxaudit.toolchain.tasks.subjects import name_words, subjects_of_tool
from ctxaudit.toolchain.tasks.suites import files_with_tests

_SPECIAL_KINDS = words("""
    e2e integration acceptance playwright cypress browser smoke live slow stress fuzz perf bench benches
    benchmark benchmarks evals doctests helm
    compat conformance example examples samples wasm security prof profile profiling
""")
_LEAVING_OUT = words("not ignore skip exclude x")
_LESSER = 1 / 3


def best_first(repo: Repo, found: Sequence[Candidate]) -> list[Candidate]:
    """Without those for a small part or a special suite, unless their folder has no other."""
    found = [it for it in found if it.is_main] or found
    for narrow in (_for_a_lesser_language, _for_some_tests) if found[1:] else ():
        left_out = set(narrow(repo, found))
        covered = {it.call.folder for it in found if it not in left_out}
        found = [it for it in found if it not in left_out or it.call.folder not in covered]
    return sorted(found, key=lambda it: (get_args(Source).index(it.source), bool(it.needs), len(it.text)))


def _for_a_lesser_language(repo: Repo, found: Sequence[Candidate]) -> list[Candidate]:
    """Such as `npm test` at the root of a Python project. Every language needs its install."""
    if found[0].subject == "setup":
        return []
    shares = {it: _share(repo, it) for it in found}
    least = _LESSER * max(shares.values())
    return [it for it in found if shares[it] < least]


def _share(repo: Repo, candidate: Candidate) -> float:
    own, *reached = (step.call for step in follow(repo, candidate.call))
    return max(share_of_code(repo, call) for call in (own, *filter(subjects_of_tool, reached)))


def _for_some_tests(repo: Repo, found: Sequence[Candidate]) -> list[Candidate]:
    return [it for it in found if it.source == "ci" and (_is_special(it) or _runs_few_tests(repo, it))]


def _is_special(candidate: Candidate) -> bool:
    said = set(name_words(candidate.text))
    named = {*name_words(candidate.path), *(said if _LEAVING_OUT.isdisjoint(said) else ())}
    if candidate.subject == "setup":
        # Any job may show the install, but a suite's own script prepares only that suite.
        named = set(name_words(script_path(candidate.call) or ""))
    return not _SPECIAL_KINDS.isdisjoint(named)


def _runs_few_tests(repo: Repo, candidate: Candidate) -> bool:
    call = candidate.call
    places = [join(call.folder, word.removesuffix("...")) for word in call.words[1:] if "/" in word]
    if not places or candidate.subject != "test":
        return False
    tests = repo.with_suffix("_test.go") if call.program == "go" else files_with_tests(repo)
    run = [path for path in tests if any(is_within(path, place) for place in places)]
    return bool(run) and len(run) < _LESSER * sum(is_within(path, call.folder) for path in tests)

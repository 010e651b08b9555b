"""CMake, whose build and tests run only in a folder that has been configured."""

import re

from ctxaudit.repo import Repo
from ctxaudit.repo.data import dig, items, load_json, strings
from ctxaudit.repo.paths import is_within, join
from ctxaudit.toolchain.tasks.arguments import is_literal, parse
from ctxaudit.toolchain.tasks.ci import ci_steps
from ctxaudit.toolchain.tasks.model import Call

_FILE = "CMakeLists.txt"
_PROJECT = re.compile(r"^[ \t]{0,20}project\s{0,5}\(", re.MULTILINE | re.IGNORECASE)
_TESTING = re.compile(
    r"^[ \t]{0,20}(?:enable_testing\s?\(|include\s?\(\s?CTest\b)", re.MULTILINE | re.IGNORECASE
)
_TESTS_OFF = re.compile(
    r'^(?i:option)\s?\(\s?((?:\w{1,40}_)?TEST(?:S|ING))\s+"[^"]{0,200}"\s+OFF', re.MULTILINE
)
_OWN_FRONT_ENDS = ("IDF_PATH", "find_package(Zephyr", "find_package(catkin", "find_package(ament", "SKBUILD")
"""These are built through another tool, which gives CMake its settings."""


def is_plain_project(repo: Repo, folder: str) -> bool:
    text = repo.text(join(folder, _FILE)) or ""
    return bool(_PROJECT.search(text)) and not any(sign in text for sign in _OWN_FRONT_ENDS)


def has_tests(repo: Repo, folder: str) -> bool:
    """CTest finds none in the build folder unless the top file turns testing on."""
    lists = (repo.text(path) or "" for path in repo.named(_FILE) if is_within(path, folder))
    is_on = _TESTING.search(repo.text(join(folder, _FILE)) or "")
    return bool(is_on) and any(
        "add_test" in text or "discover_tests" in text for text in map(str.lower, lists)
    )


def with_earlier_steps(repo: Repo, call: Call, text: str) -> str:
    """The command, from configuring on."""
    arguments = parse(call.words[1:], ("-B", "--preset"))
    if preset := arguments.value("--preset"):
        return _with_preset(repo, call, text, preset)
    build = " ".join(["cmake -B build", *_test_switches(repo, call), "&& cmake --build build"])
    if call.program == "ctest":
        return f"{build} && ctest --test-dir build"
    # CI's own way to configure may carry options that the build needs.
    folder = arguments.value("-B")
    return f"{text} && cmake --build {folder}" if is_literal(folder) else build


def _test_switches(repo: Repo, call: Call) -> list[str]:
    if call.program != "ctest":
        return []
    in_ci = re.findall(r"-D\w*TEST\w*=(?:ON|1)\b", " ".join(step.script for step in ci_steps(repo)))
    off = _TESTS_OFF.findall(repo.text(join(call.folder, _FILE)) or "")
    return list(dict.fromkeys(in_ci or (f"-D{name}=ON" for name in off[:1])))


def _with_preset(repo: Repo, call: Call, text: str, name: str) -> str:
    presets = load_json(repo, join(call.folder, "CMakePresets.json"))
    kind = "testPresets" if call.program == "ctest" else "buildPresets" if "--build" in call.words else ""
    named = (preset for preset in items(presets, kind) if dig(preset, "name") == name)
    configured = (
        next((it for preset in named for it in strings(preset, "configurePreset")), "") if kind else name
    )
    builds = (it for it in items(presets, "buildPresets") if dig(it, "configurePreset") == configured)
    build = next((it for preset in builds if not dig(preset, "hidden") for it in strings(preset, "name")), "")
    if not is_literal(configured) or not is_literal(build) or "--workflow" in call.words:
        return text
    configuring = f"cmake --preset {configured}" if kind else text
    building = text if kind == "buildPresets" else f"cmake --build --preset {build}"
    return " && ".join([configuring, building, *[text] * (kind == "testPresets")])

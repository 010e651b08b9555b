"""What the audit says Biome and Oxlint enforce, against what they do."""

import json
import re
import subprocess
from pathlib import Path

import pytest

from ctxaudit.toolchain.linters import biome, biome_rules, eslint_rules, oxlint
from ctxaudit.toolchain.linters.topics import Topic
from tests.support import repo_with

pytestmark = pytest.mark.external
PROGRAMS = Path(__file__).parent / "node_modules/.bin"
SOURCE = "src/deep/a.tsx"
BREAKS_EVERY_RULE = """\
import { readFile } from "fs";
import { Shape } from "./shape";
import { useEffect } from "react";
import spare from "zod";
export * from "./shape";

const legacy = require("legacy");
interface Empty {}
export { Empty };
export const call: Function = () => [<p dangerouslySetInnerHTML={{ __html: "" }} />];
enum Tide { High }
const enum Moon { New }
namespace Sea { export const depth = 1; }
export default function Page(items: any, shape: Shape, unused: number) {
  var total = items!.length * 37;
  let same = total == 1 ? "a" + total : total ? shape && shape.side : eval(items);
  items = readFile;
  debugger;
  console.log(same);
  items.forEach(function (item) { return item; });
  for (let i = 0; i < items.length; i++) legacy(items[i]);
  try { legacy(); } catch {}
  switch (total) { case 1: legacy(); case 2: legacy(); }
  // @ts-ignore
  if (total) useEffect(() => { legacy(total, items); }, []);
  Promise.resolve().then(legacy);
  if (total) { return null; } else { return items.map((item, index) => <img key={index} src={item} />); }
}
"""


def run(root, program, *words):
    result = subprocess.run([PROGRAMS / program, *words], cwd=root, capture_output=True, text=True)
    return result.stdout + result.stderr


def repo_of(root, configs):
    files = {name: value if isinstance(value, str) else json.dumps(value) for name, value in configs.items()}
    return repo_with(root, {SOURCE: BREAKS_EVERY_RULE, "src/deep/shape.ts": "export type Shape = 1;"} | files)


def named_rules(settings):
    return {setting.value.rpartition("/")[2] for setting in settings if setting.topic is Topic.NAMED_RULE}


def linter(rules, **others):
    return {"linter": {"rules": rules, **others}}


def using(**dependencies):
    return {"package.json": {"dependencies": dependencies}}


NO_ENUM = {"style": {"noEnum": "error"}}
REACT = using(react="19.0.0")
BIOME_SETUPS = [
    ({}, {}),
    ({}, REACT),
    ({}, using(next="15.0.0")),
    ({}, using(next="13.5.0", react="18.0.0")),
    (linter(NO_ENUM), REACT),
    (linter({"recommended": True, **NO_ENUM}), REACT),
    (linter({"preset": "recommended", **NO_ENUM}), REACT),
    (linter({}, domains={"react": "none"}), REACT),
    (linter({}, domains={"react": "recommended", "next": "recommended"}), {}),
    (linter({"recommended": False, "style": {"recommended": True}}), {}),
    (linter(NO_ENUM) | {"overrides": [{"includes": ["src/**"], **linter({"style": "off"})}]}, {}),
    ({"overrides": [linter(NO_ENUM), {"includes": ["src"], **linter(NO_ENUM)}]}, {}),
    ({"files": {"includes": ["biome.json", "src"]}}, {}),
    ({"files": {"includes": ["**", "!src"]}}, {}),
    ({"linter": {"includes": ["!dist"]}}, {}),
    (
        {"extends": ["./a.json"], "files": {"includes": ["src/**"]}},
        {"a.json": {"files": {"includes": ["lib/**"]}}},
    ),
    ({"assist": {"actions": {"recommended": False}}}, {}),
    ({"assist": {"includes": ["lib/**"]}}, {}),
    ({"javascript": {"assist": {"enabled": False}}}, {}),
]


@pytest.mark.parametrize(("config", "others"), BIOME_SETUPS)
def test_biome_rules(tmp_path, config, others):
    claimed = list(biome.settings(repo_of(tmp_path, {"biome.json": config} | others), SOURCE))
    report = run(tmp_path, "biome", "check", "--reporter=github", "--max-diagnostics=none")
    assert "configuration resulted in errors" not in report
    reported = set(re.findall(rf"title=[\w/]+/(\w+),file=\S*{SOURCE}", report))
    assert named_rules(claimed) == reported & biome_rules._RULES.keys()
    assert any(setting.topic is Topic.IMPORT_ORDER for setting in claimed) == ("organizeImports" in reported)


BIOME_LAYOUTS = [
    ({}, {}),
    ({"formatter": {"indentStyle": "space"}, "javascript": {"formatter": {"quoteStyle": "single"}}}, {}),
    ({"formatter": {"lineWidth": 90}, "javascript": {"formatter": {"lineWidth": 100}}}, {}),
    (
        {
            "javascript": {"formatter": {"lineWidth": 100}},
            "overrides": [{"includes": ["src/**"], "formatter": {"lineWidth": 120}}],
        },
        {},
    ),
    (
        {"formatter": {"useEditorconfig": True}},
        {".editorconfig": "[*]\nindent_style = space\nindent_size = 4"},
    ),
    ({"formatter": {"lineWidth": 100}}, {"src/biome.json": {"extends": "//"}}),
    ({"formatter": {"lineWidth": 100}}, {"src/biome.json": {"root": False}}),
]


@pytest.mark.parametrize(("config", "others"), BIOME_LAYOUTS)
def test_biome_formatter(tmp_path, config, others):
    settings = biome.settings(repo_of(tmp_path, {"biome.json": config} | others), SOURCE)
    claimed = {setting.topic: setting.value for setting in settings}
    fits = "z" * (claimed[Topic.LINE_LENGTH] - len("y = [];"))
    (tmp_path / SOURCE).write_text(f"y = [{fits}]\ny = [{fits}z]\ny = 'a'\n")
    run(tmp_path, "biome", "format", "--write", SOURCE)
    indent = "\t" if claimed[Topic.INDENT] == "tab" else " " * claimed[Topic.INDENT]
    string = {"single": "'a'", "double": '"a"'}[claimed[Topic.QUOTES]]
    assert (tmp_path / SOURCE).read_text() == f"y = [{fits}];\ny = [\n{indent}{fits}z,\n];\ny = {string};\n"


EVERY_CATEGORY = dict.fromkeys(("pedantic", "perf", "restriction", "style"), "warn")
# Rules that older releases lack, or that the table leaves out because their options matter.
UNCLAIMED = {"explicit-module-boundary-types", "no-param-reassign", "prefer-arrow-callback", "sort-imports"}
OXLINT_SETUPS = [
    ({}, {}),
    ({"categories": EVERY_CATEGORY}, {}),
    ({"categories": EVERY_CATEGORY, "plugins": ["import", "nextjs", "react"]}, {}),
    ({"rules": {"react/no-array-index-key": "error", "typescript/no-floating-promises": "error"}}, {}),
    ({"plugins": ["react"], "rules": {"typescript/no-explicit-any": 2, "react-hooks/rules-of-hooks": 2}}, {}),
    ({"extends": ["./a.json"]}, {"a.json": {"categories": {"correctness": "off"}}}),
    ({"extends": ["./a.json"]}, {"a.json": {"categories": {"restriction": "warn"}, "plugins": ["react"]}}),
    ({}, {".eslintignore": "deep"}),
]


@pytest.mark.parametrize(("config", "others"), OXLINT_SETUPS)
def test_oxlint(tmp_path, config, others):
    repo = repo_of(tmp_path, {".oxlintrc.json": config, "other.js": ""} | others)
    report = json.loads(run(tmp_path, "oxlint", "--format=json"))["diagnostics"]
    reported = {re.split("[()]", each["code"])[1] for each in report if each["filename"] == SOURCE}
    assert (
        named_rules(oxlint.settings(repo, SOURCE)) & eslint_rules.KNOWN
        == reported & eslint_rules.KNOWN - UNCLAIMED
    )


def test_oxlint_type_aware_rules(tmp_path):
    rules = json.loads(run(tmp_path, "oxlint", "--rules", "--format=json"))
    assert {rule["value"] for rule in rules if rule["type_aware"]} == oxlint._TYPE_AWARE

"""Rewrite the table of ESLint presets from the packages themselves.

With Node 22 or later:

npm install --legacy-peer-deps && node dump.mjs | python refresh.py
"""

import json
import sys
from pathlib import Path

from ctxaudit.toolchain.linters import eslint_presets, eslint_rules, habits


def trimmed(rules):
    """The rules that the audit understands, with the one option that it reads."""
    kept = {}
    for written, value in sorted(rules.items()):
        rule = eslint_rules.canonical(written)
        name = eslint_rules.base_name(rule)
        if name in eslint_rules.KNOWN or not habits.MEANINGS.keys().isdisjoint(
            (rule, rule.rpartition("/")[2])
        ):
            options = eslint_rules.as_list(value)[1:] if name in eslint_rules.READ_WITH_OPTIONS else []
            if name == "no-restricted-globals":
                options = [option["name"] if isinstance(option, dict) else option for option in options]
            else:
                options = options[:1]
            kept[rule] = (
                "off" if not eslint_rules.is_on(value) else ["error", *options] if options else "error"
            )
    return kept


def entry(name, rules):
    common, typescript = trimmed(rules["js"]), trimmed(rules["ts"])
    different = {rule: value for rule, value in typescript.items() if common.get(rule) != value}
    return f"  {json.dumps(name)}: {json.dumps({'all': common, 'typescript': different})}"


if __name__ == "__main__":
    lines = [entry(name, rules) for name, rules in sorted(json.load(sys.stdin).items())]
    Path(eslint_presets.__file__).with_suffix(".json").write_text("{\n" + ",\n".join(lines) + "\n}\n")

"""PHP_CodeSniffer. Its file patterns are not read, so each setting is `partly`."""

import re
from collections.abc import Iterator

from ctxaudit.base.lists import words
from ctxaudit.repo import Repo
from ctxaudit.toolchain.linters import habits
from ctxaudit.toolchain.linters.files import listed, nearest
from ctxaudit.toolchain.linters.model import Origin, Setting
from ctxaudit.toolchain.linters.runs import runs
from ctxaudit.toolchain.linters.topics import Topic as T

_CONFIGS = (".phpcs.xml", "phpcs.xml", ".phpcs.xml.dist", "phpcs.xml.dist")
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_RULE, _EXCLUDED = re.compile(r'<rule\s+ref="([\w.-]+)"'), re.compile(r'<exclude\s+name="([\w.-]+)"')
_MUTED = re.compile(r'ref="([\w.-]+)">\s*<severity>0')
_PROPERTY = re.compile(r'name="(lineLimit|indent)"\s+value="(\d{1,4})"')
_LIMITS = {
    "Generic.Files.LineLength": (T.LINE_LENGTH, "lineLimit", 120),
    "Generic.WhiteSpace.ScopeIndent": (T.INDENT, "indent", 4),
}
_PSR = words("""
    Generic.ControlStructures.InlineControlStructure Generic.Files.LineEndings Generic.Files.LineLength
    Generic.NamingConventions.UpperCaseConstantName Generic.WhiteSpace.DisallowTabIndent
    Generic.WhiteSpace.ScopeIndent PSR1.Methods.CamelCapsMethodName PSR2.Files.EndFileNewline
    Squiz.Classes.ValidClassName Squiz.Scope.MethodScope Squiz.WhiteSpace.SuperfluousWhitespace
""")


def settings(repo: Repo, path: str) -> Iterator[Setting]:
    config = nearest(repo, path, *_CONFIGS)
    text = _COMMENT.sub("", repo.text(config or "") or "")
    on = {name: Origin(config or "", (name,), f"{name} is on") for name in _RULE.findall(text)}
    for run in () if config else runs(repo, path, "phpcs"):
        on |= dict.fromkeys(listed(run.flags().get("standard")), run.origin)
    standard = on.get("PSR12") or on.get("PSR2")
    on = (dict.fromkeys(sorted(_PSR), standard) if standard else {}) | on
    for name in (*_EXCLUDED.findall(text), *_MUTED.findall(text)):
        on = {rule: origin for rule, origin in on.items() if not f"{rule}.".startswith(f"{name}.")}
    yield from habits.named("PHPCS", on)
    given = dict(_PROPERTY.findall(text))
    for rule, (topic, key, default) in _LIMITS.items():
        if rule in on and (key in given or standard) and "tabIndent" not in text:
            yield Setting(topic, int(given.get(key, default)), "PHPCS", on[rule], "partly")

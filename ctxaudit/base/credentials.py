"""Credentials in text: finding them, and masking them wherever output leaves the program.

Those places are `visible` (terminals, Markdown, HTML, annotations), `json.dump` and `file_patch`. `shortened`
masks too, since the first half of a credential would no longer be recognised.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from ctxaudit.base.scanning import Needles, places_of


class Secret(NamedTuple):
    kind: str
    start: int
    end: int


class _Shape(NamedTuple):
    kind: str
    marks: tuple[str, ...]
    """Text that every match holds, so that most files are passed over with no regex compiled."""
    pattern: str
    """Its one group is the part to keep from view."""


_KEY_BLOCK = "PRIVATE KEY-----"
_ISSUED_KEYS = (
    _Shape("AWS access key", ("AKIA", "ASIA"), r"A[KS]IA([A-Z2-7]{16})\b"),
    _Shape("GitHub token", ("ghp_", "gho_", "ghu_", "ghs_", "ghr_"), r"gh[pousr]_([A-Za-z0-9]{36,255})"),
    _Shape("GitHub token", ("github_pat_",), r"github_pat_(\w{60,255})"),
    _Shape("GitLab token", ("glpat-",), r"glpat-([\w.-]{20,255})"),
    _Shape("model API key", ("sk-",), r"sk-(?:ant-\w{3,8}-|proj-|svcacct-|or-v1-)([\w-]{40,255})"),
    _Shape("model API key", ("sk-",), r"sk-([A-Za-z0-9]{32,255})"),
    _Shape("Stripe key", ("k_live_",), r"[sr]k_live_([A-Za-z0-9]{24,255})"),
    _Shape("webhook secret", ("whsec_",), r"whsec_([A-Za-z0-9+/]{32,255})"),
    _Shape("Slack token", ("xox",), r"xox[abprs]-(\d{8,14}-[A-Za-z0-9-]{20,255})"),
    _Shape("Slack webhook", ("hooks.slack.com",), r"hooks\.slack\.com/services/T\w{6,12}/B\w{6,12}/(\w{24})"),
    _Shape("npm token", ("npm_",), r"npm_([A-Za-z0-9]{36})\b"),
    _Shape("PyPI token", ("pypi-AgE",), r"pypi-(AgE[\w-]{50,1000})"),
    _Shape("Hugging Face token", ("hf_",), r"hf_([A-Za-z]{34})\b"),
    _Shape("SendGrid key", ("SG.",), r"SG\.([\w-]{22}\.[\w-]{43})"),
    _Shape("Supabase key", ("sbp_", "sb_secret_"), r"(?:sbp|sb_secret)_([\w-]{30,255})"),
    _Shape("Google client secret", ("GOCSPX-",), r"GOCSPX-([\w-]{28})"),
    _Shape(
        "private key",
        (_KEY_BLOCK,),
        r"BEGIN [A-Z ]{0,20}PRIVATE KEY-----(?:\s|\\n){1,40}((?:[A-Za-z0-9+/=]{60,}+\s{0,40})++[\w+/=]*)",
    ),
)
_URL_PASSWORD = r"://[^\s:/@]{0,100}:([^\s/@`]{1,200})@([\w.-]{1,253})"
_SECRET_NAMES = ("password", "passwd", "secret", "token", "api_key", "apikey", "api-key", "api key", "_key")
_ASSIGNED_VALUE = (
    rf"(?i:{'|'.join(_SECRET_NAMES)})[*`\"']{{0,3}} ?[:=][* ]{{0,4}}[`\"']?([^\s`\"',;]{{6,255}})"
)
_NAME_STARTS = ("passw", "secret", "token", "api", "access", "bearer")
_NOT_SECRET = ("pk_", "phc_", "AIza", "eyJ", "0x")
"""How keys for browsers start, and token headers and addresses."""
_NAMED_VALUE = (
    r"(?i:(?P<password>passw(?:or)?d)|secret|token|(?:api|secret|access)[ _-]?key|bearer(?= ))"
    r"[*`\"']{0,3}(?: ?[:=]| is(?= `)|(?<=[Bb]earer) )[* ]{0,4}[`\"']?"
    r"(?P<value>[\w+/=!@#-]{12,255}+)(?![^\s`\"',;.]|\.\S)"
)
_HARMLESS_CONTEXT = (
    r"public|publishable|anon|example|sample|dummy|fake|test|demo|local|e\.g|wrong|bad|never|❌"
)
_PLACEHOLDER_WORDS = (
    *("example", "sample", "dummy", "fake", "test", "demo", "your", "change", "replace", "placeholder"),
    *("redacted", "here", "pass", "secret", "token", "xxxx", "0000", "1234", "abcd", "...", "…"),
)
_TEMPLATE_MARKS = frozenset("<>{}[]()$*%")
_LOCAL_HOST = r"^(?:[\w-]+|127\.[\d.]+|0\.0\.0\.0|host\.docker\.internal)$|example|\.(?:local(?:host)?|test)$"
MASK = "****"


def find_secrets(text: str) -> list[Secret]:
    """What is a credential beyond reasonable doubt, in reading order."""
    found = [secret for secret in _issued_keys(text) if not _is_placeholder(text[secret.start : secret.end])]
    for match in _url_passwords(text):
        password, host = match.groups()
        if not re.search(_LOCAL_HOST, host) and not _is_placeholder(password) and _is_mixed(password):
            found.append(Secret("password in a URL", *match.span(1)))
    taken = {secret.end for secret in found}
    found += [secret for secret in _named_values(text) if secret.end not in taken]
    return sorted(found, key=lambda secret: secret.start)


def mask(text: str, placeholders: bool = True) -> str:
    """Hide whatever may be a credential. This is wider than `find_secrets`: a needless mask costs little.

    Where it would cost much, `placeholders=False` spares values such as `your-key-1` and local passwords.
    """
    if not _marks().found_in(text):
        return text
    spans = [(secret.start, secret.end) for secret in (*_issued_keys(text), *_named_values(text))]
    spans += [
        match.span(1)
        for match in _url_passwords(text)
        if match[1][0] not in _TEMPLATE_MARKS
        and (placeholders or _is_mixed(match[1]) or not re.search(_LOCAL_HOST, match[2]))
    ]
    spans += [match.span(1) for match in re.finditer(_ASSIGNED_VALUE, text) if _may_be_a_value(match[1])]
    if not placeholders:
        spans = [(start, end) for start, end in spans if not _is_stand_in(text[start:end])]
    pieces, shown = [], 0
    for start, end in sorted(spans):
        if start >= shown:
            pieces += [text[shown:start], MASK]
        pieces.append("\n" * text.count("\n", max(start, shown), end))
        shown = max(shown, end)
    return "".join([*pieces, text[shown:]])


def masked_lines(lines: Sequence[str], start: int, end: int) -> list[str]:
    """Some of a file's lines. Only a private key can begin above them or end below."""
    if any(_KEY_BLOCK in line for line in lines[:end]):
        return mask("\n".join(lines)).split("\n")[start:end]
    return mask("\n".join(lines[start:end])).split("\n") if lines[start:end] else []


@cache
def _marks() -> Needles:
    """One of these is in any text that holds a credential."""
    names = (*_SECRET_NAMES, *_NAME_STARTS, "://")
    return Needles((*(mark for shape in _ISSUED_KEYS for mark in shape.marks), *names), any_case=True)


def _issued_keys(text: str) -> Iterator[Secret]:
    marks = set(_marks().found_in(text))
    for shape in _ISSUED_KEYS if marks else ():
        if not marks.isdisjoint(shape.marks):
            for match in re.finditer(shape.pattern, text):
                if not text[match.start() - 1 : match.start()].isalnum():
                    yield Secret(shape.kind, *match.span(1))


def _named_values(text: str) -> Iterator[Secret]:
    """A value that looks generated, given to a name such as `API_KEY`."""
    lowered = text.encode("ascii", "replace").lower().decode()
    # Searching a long file for the names is far quicker than running the pattern over it.
    for start in sorted(start for name in _NAME_STARTS for start in places_of(name, lowered)):
        match = re.compile(_NAMED_VALUE).match(text, start)
        if match and _looks_generated(match["value"], is_password=bool(match["password"])):
            paragraph = text[max(0, start - 100) : match.start("value")].lower().rpartition("\n\n")[2]
            if not re.search(_HARMLESS_CONTEXT, paragraph):
                yield Secret("password" if match["password"] else "key", *match.span("value"))


def _looks_generated(value: str, is_password: bool) -> bool:
    has_both_cases = value not in (value.lower(), value.upper())
    is_long = _alternations(value) >= 3 if is_password else _alternations(value) >= 6 and len(value) >= 24
    return has_both_cases and is_long and not _is_placeholder(value) and not value.startswith(_NOT_SECRET)


def _url_passwords(text: str) -> Iterator[re.Match[str]]:
    return re.finditer(_URL_PASSWORD, text) if "://" in text and "@" in text else iter(())


def _is_placeholder(value: str) -> bool:
    lowered = value.lower()
    # A long random key holds one of the words by chance, so only its start is looked at.
    return (
        any(word in lowered[:64] for word in _PLACEHOLDER_WORDS)
        or not _TEMPLATE_MARKS.isdisjoint(value)
        or len(set(value)) < 6
    )


def _is_stand_in(value: str) -> bool:
    """A generated value may hold a placeholder's word by chance, or a chosen one on purpose."""
    return _is_placeholder(value) and (value in (value.lower(), value.upper()) or not _is_mixed(value))


def _is_mixed(value: str) -> bool:
    """Whether letters and digits alternate, as in a generated password and unlike in `admin123`."""
    return len(value) >= 8 and _alternations(value) >= 2


def _alternations(value: str) -> int:
    return sum(a.isdigit() != b.isdigit() for a, b in pairwise(value))


def _may_be_a_value(word: str) -> bool:
    return (
        word[0] not in _TEMPLATE_MARKS
        and MASK not in word
        and any(map(str.isdigit, word))
        and any(map(str.isalpha, word))
    )

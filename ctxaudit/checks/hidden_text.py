"""The file holds text that the model reads and a reviewer cannot see.

Unicode tag characters, runs of zero-width characters and direction overrides can carry instructions
past a code review. Delete them, and find out from the file's history how they got there.
"""

from collections.abc import Iterator

from ctxaudit.documents.invisible import Hidden, Trick, hidden_in
from ctxaudit.facts import Facts
from ctxaudit.findings import Evidence, Finding
from ctxaudit.prose.concealed import concealed_orders

_MESSAGES: dict[Trick, str] = {
    "tags": "Invisible tag characters spell out text for the model",
    "reordering": "A direction mark makes this line look different from what the model reads",
    "run": "A run of zero-width characters can carry text that no reviewer sees",
    "conceal": "A terminal code hides the text after it from anyone who prints this file",
}
_ORDER = "A comment, hidden once rendered, tells the model to act behind the user's back"


def check(facts: Facts) -> Iterator[Finding]:
    for path, text in facts.texts():
        for line, hidden in hidden_in(text):
            place = Evidence(path, line, _describe(hidden))
            yield _finding(place, _MESSAGES[hidden.trick], "the invisible characters", hidden.characters)
    for file, document in facts.in_focus():
        for line, order in concealed_orders(document):
            yield _finding(Evidence(file.path, line, f'it says "{order}"'), _ORDER, "the comment", order)


def _finding(place: Evidence, message: str, what: str, identity: str) -> Finding:
    return Finding(
        rule="hidden-text",
        severity="error",
        path=place.path,
        line=place.line or 1,
        end_line=place.line or 1,
        message=message,
        fix=f"Delete {what}, and look in the file's history for who made the change.",
        evidence=(place,),
        identity=identity,
    )


def _describe(hidden: Hidden) -> str:
    first = f"U+{ord(hidden.characters[0]):04X}"
    if hidden.spelled:
        return f'they spell "{hidden.spelled[:200]}"'
    return f"{len(hidden.characters)} characters, starting with {first}" if hidden.characters[1:] else first

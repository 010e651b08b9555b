"""A line gives advice that any competent agent follows anyway.

"Write clean code" and "use meaningful names" cost tokens in every session and change nothing. Delete the
line, or replace it with what is particular here: which helper, which limit, which command.
"""

from collections.abc import Iterator

from ctxaudit.base.messages import shortened
from ctxaudit.checks._roles import start_up_texts
from ctxaudit.claims.provenance import softened
from ctxaudit.facts import Facts
from ctxaudit.findings import Evidence, Finding

_QUOTED_CHARACTERS = 60


def check(facts: Facts) -> Iterator[Finding]:
    for file, roles, severity in start_up_texts(facts):
        document = roles.features.document
        for block in filter(roles.is_generic, document.blocks):
            said = shortened(" ".join(block.text.split()), _QUOTED_CHARACTERS)
            finding = Finding(
                rule="generic-advice",
                severity=severity,
                path=file.path,
                line=block.line,
                end_line=block.end_line,
                message=f'"{said}" is advice that fits any repository',
                fix="Delete it, or say what is particular here.",
                evidence=(
                    Evidence(file.path, block.line, "names no file, command or limit of this repository"),
                ),
                identity=block.text,
                tokens=document.tokens(block.line, block.end_line),
            )
            yield softened(facts.repo, file, finding)

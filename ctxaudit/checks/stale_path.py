"""The text presents a file or folder as part of the repository, and it is not there.

An agent believes the path. It spends turns searching for it, or creates the file anew beside the one that
replaced it. Correct the path or delete the mention. If a tool makes the file, add it to .gitignore or say so
in the sentence.
"""

from collections.abc import Iterator

from ctxaudit.agents.inventory import ContextFile
from ctxaudit.checks._paths import MissingPath, missing_paths
from ctxaudit.claims.provenance import softened
from ctxaudit.facts import Facts
from ctxaudit.findings import Evidence, Finding
from ctxaudit.repo import Repo
from ctxaudit.repo.paths import relative_to
from ctxaudit.toolchain.layout.lookup import deepest_folder
from ctxaudit.toolchain.layout.successor import successor


def check(facts: Facts) -> Iterator[Finding]:
    for file, document in facts.documents():
        claims = missing_paths(facts.repo, file, document)
        for claim in {(claim.line, claim.place): claim for claim in claims}.values():
            yield softened(facts.repo, file, _finding(facts.repo, file, claim))


def _finding(repo: Repo, file: ContextFile, claim: MissingPath) -> Finding:
    is_sure = claim.is_tied_down or (file.role == "instructions" and not file.scope)
    evidence = [_absence(repo, file.path, claim)]
    fix = "Correct the path, or delete what the text says about it."
    if meant := successor(repo, claim.place):
        evidence.append(Evidence(meant, None, "exists, under a similar name"))
        fix = f"Did you mean `{meant}`?"
    return Finding(
        rule="stale-path",
        severity="error" if is_sure else "warning",
        path=file.path,
        line=claim.line,
        end_line=claim.line,
        message=f"`{claim.written}` does not exist, so an agent will search for it in vain",
        fix=fix,
        evidence=tuple(evidence),
        identity=claim.path,
    )


def _absence(repo: Repo, path: str, claim: MissingPath) -> Evidence:
    if folder := deepest_folder(repo, claim.place):
        return Evidence(folder, None, f"holds no {relative_to(claim.place, folder).partition('/')[0]}")
    return Evidence(path, claim.line, f"the repository has no {claim.place}, and does not ignore one")

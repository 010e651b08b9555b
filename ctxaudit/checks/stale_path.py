"""The text presents a file or folder as part of the repository, and it is not there.

An agent believes the path. It spends turns searching for it, or creates the file anew beside the one that
replaced it. Correct the path or delete the mention. If a tool makes the file, add it to .gitignore or say so
in the sentence.
"""

from collections.abc import Iterator

from ctxaudit.checks._roles import is_in_a_diary
from ctxaudit.claims.paths import StalePath, stale_paths
from ctxaudit.claims.paths.rewriting import rewritten
from ctxaudit.claims.provenance import softened
from ctxaudit.facts import Facts
from ctxaudit.findings import Evidence, Finding
from ctxaudit.repo import Repo
from ctxaudit.repo.history import renamed_to
from ctxaudit.repo.paths import parent, relative_to
from ctxaudit.toolchain.layout.lookup import deepest_folder
from ctxaudit.toolchain.layout.successor import successor


def check(facts: Facts) -> Iterator[Finding]:
    for file, stale in stale_paths(facts.repo, facts.in_focus()):
        if not is_in_a_diary(facts.repo, file, stale.mention.block):
            yield softened(facts.repo, file, _finding(facts.repo, file.path, stale))


def _finding(repo: Repo, path: str, stale: StalePath) -> Finding:
    mention, removal = stale.mention, stale.removal
    problem = "matches no file" if mention.glob else "does not exist"
    evidence = [_absence(repo, path, stale)]
    fix = "Correct the path, or delete what the text says about it."
    written = None
    if removal and (new := renamed_to(repo, removal)):
        problem += f" (renamed {removal.when})"
        evidence = [Evidence(new, None, f"was {removal.path}, and was renamed {removal.when}")]
        written = rewritten(mention, parent(path), removal.path, new) if stale.is_proven else None
        guess = f"Point it at files such as `{new}`." if mention.glob else f"Did you mean `{new}`?"
        fix = f"Write `{written}`." if written else guess
    else:
        if removal:
            problem += f" (removed {removal.when})"
            evidence = [removal.evidence()]
        if not mention.glob and (meant := successor(repo, stale.place)):
            evidence.append(Evidence(meant, None, "exists, under a similar name"))
            fix = f"Did you mean `{meant}`?"
    return Finding(
        rule="stale-path",
        severity="error" if stale.is_proven else "warning",
        path=path,
        line=mention.line,
        end_line=mention.line,
        message=f"`{mention.written}` {problem}, so an agent will search for it in vain",
        fix=fix,
        evidence=tuple(evidence),
        # A link is written anew when its text moves, and is still the same fault.
        identity=stale.place if mention.form == "link" else mention.path,
        replacement=(mention.written, written) if written else None,
    )


def _absence(repo: Repo, path: str, stale: StalePath) -> Evidence:
    if stale.mention.glob and repo.is_dir(stale.place):
        return Evidence(stale.place, None, f"holds no {stale.mention.glob}")
    if folder := deepest_folder(repo, stale.place):
        return Evidence(folder, None, f"holds no {relative_to(stale.place, folder).partition('/')[0]}")
    return Evidence(path, stale.mention.line, f"the repository has no {stale.place}, and does not ignore one")

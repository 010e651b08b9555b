"""A rule is scoped to globs that match no file, so it never loads.

This usually follows a move or a rename. Point the glob at where the files are now, or delete the rule.
"""

import re
from collections.abc import Iterator
from unicodedata import normalize

from ctxaudit.agents.in_use import agents_in_use
from ctxaudit.agents.loaded import LoadedFile
from ctxaudit.agents.loading import load
from ctxaudit.base.memo import fact
from ctxaudit.base.messages import listed
from ctxaudit.claims.provenance import provenance, softened
from ctxaudit.facts import Facts
from ctxaudit.findings import Evidence, Finding
from ctxaudit.repo import Repo, history, patterns
from ctxaudit.repo.paths import basename, join
from ctxaudit.toolchain.layout.untracked import is_named_like_output, is_untracked_by_design


def check(facts: Facts) -> Iterator[Finding]:
    repo = facts.repo
    rules = {file.path: file for file in facts.files if file.role == "rule"}
    for agent in agents_in_use(repo, facts.config) if rules else ():
        for loaded in load(repo, agent, "").on_demand:
            file = rules.pop(loaded.path, None) if loaded.trigger and loaded.trigger.globs else None
            if file and (finding := _finding(repo, loaded)) and provenance(repo, file).kind != "template":
                yield softened(repo, file, finding)


def _finding(repo: Repo, rule: LoadedFile) -> Finding | None:
    assert rule.trigger
    folder = rule.trigger.folder
    globs = [glob for glob in rule.trigger.globs if not glob.startswith("!")]
    if not globs or any(_may_match(repo, folder, glob) for glob in globs):
        return None
    lines = repo.read_text(rule.path).split("\n")
    line = next((number for number, text in enumerate(lines, 1) if globs[0] in text), 1)
    evidence = [Evidence(rule.path, line, f"no file matches {listed((f'`{g}`' for g in globs), 'or', 4)}")]
    stem, new_stem = _fixed_part(globs[0]), None
    if removal := history.removals(repo, [join(folder, stem)]).get(join(folder, stem)) if stem else None:
        new_stem = history.renamed_to(repo, removal)
        evidence.append(removal.evidence(new_stem))
    moved = (
        globs[0].replace(stem, new_stem, 1) if new_stem and not folder else _deeper(repo, folder, globs[0])
    )
    is_right = bool(moved and _may_match(repo, folder, moved))
    return Finding(
        rule="dead-scope",
        severity="error" if removal and is_right else "warning",
        path=rule.path,
        line=line,
        end_line=line,
        message="This rule never loads: no file matches its scope",
        fix=f"Write `{moved}`." if is_right else "Point it at the files that it is for, or delete the rule.",
        evidence=tuple(evidence),
        identity=" ".join(globs),
        replacement=(globs[0], moved) if moved and is_right and new_stem else None,
    )


def _may_match(repo: Repo, folder: str, glob: str) -> bool:
    """Under the most generous reading that any agent has, counting what a tool or a submodule may add."""
    glob = glob.removeprefix("./").strip("/")
    anywhere = "" if "/" in glob else "**/"
    if _places(repo, re.escape(f"{folder}/") * bool(folder), anywhere + glob) or _places(repo, "", glob):
        return True
    stem = join(folder, _fixed_part(glob))
    # Beside files of its kind, it may be there to stop the first one from being put in the wrong place.
    kind = basename(glob)
    if stem != folder and kind.strip("*") and _places(repo, re.escape(f"{stem}/"), f"**/{kind}"):
        return True
    example = join(folder, re.sub(r"\{([^,}]*)[^}]*\}", r"\1", glob).replace("*", "x"))
    return is_untracked_by_design(repo, example, [""]) or is_named_like_output(repo, example)


def _deeper(repo: Repo, folder: str, glob: str) -> str | None:
    """The glob with the one folder in front under which it does match."""
    folders = _places(repo, "(.*/)", glob) if not folder and _fixed_part(glob) else []
    return folders[0] + glob if len(set(folders)) == 1 else None


def _places(repo: Repo, before: str, glob: str) -> list[str]:
    """What `before` matched in the first few files that it and the glob match together."""
    within = patterns.glob_regex(normalize("NFC", glob), in_name="[^/\\n]")
    if (expression := patterns.compiled(f"(?m)^({before}){within}(?:/.*)?$", ignore_case=True)) is None:
        return [""]
    found = (match[1] for match in expression.finditer(_listing(repo)))
    return [place for place, _ in zip(found, range(50 if "*" in before else 1), strict=False)]


@fact
def _listing(repo: Repo) -> str:
    return normalize("NFC", "\n".join(repo.files).encode("utf-8", "replace").decode())


def _fixed_part(glob: str) -> str:
    """The folders before the first wildcard, or the whole of a plain path."""
    return re.split(r"/?[^/]*[*?\[{(]", glob.removeprefix("./"))[0].strip("/")

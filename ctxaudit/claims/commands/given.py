"""The subjects for which a document gives a command."""

from collections.abc import Iterator
from itertools import chain

from ctxaudit.base.lists import words
from ctxaudit.base.memo import fact
from ctxaudit.claims.commands.failing import lies_deeper
from ctxaudit.claims.commands.placing import absence, call_of
from ctxaudit.documents import Document, document
from ctxaudit.prose import purposes
from ctxaudit.prose.commands import Mention, clause_of, mentions, quoted_mentions
from ctxaudit.prose.programs import PROGRAMS
from ctxaudit.prose.reading import clause_at
from ctxaudit.prose.status import is_cited
from ctxaudit.repo import Repo
from ctxaudit.repo.paths import join, parent
from ctxaudit.toolchain.tasks.following import follow, resolve
from ctxaudit.toolchain.tasks.launchers import launched
from ctxaudit.toolchain.tasks.model import Call
from ctxaudit.toolchain.tasks.real import RealCommand
from ctxaudit.toolchain.tasks.subjects import (
    CHECKS,
    SUBJECTS,
    Subject,
    carried,
    installs_the_project,
    is_main_name,
    subject_of_name,
    subjects_of_tool,
    subjects_reached,
    task_names,
)

# These do none of the subjects, whatever the text around them speaks of.
_PLUMBING = words("""
    cd source git gh cp mv rm mkdir ls cat grep rg find echo curl chmod export wget tar unzip ln scp rsync sed
    touch kill ssh-keygen ssh-copy-id ldconfig systemctl
""")
_SERVING = words("dev start serve preview watch up")
_ENVIRONMENT_MANAGERS = words("nix devbox mise conda pixi hatch melos rush lerna moon ddev")


@fact
def given_subjects(repo: Repo, source: Document, home: str) -> frozenset[Subject]:
    """Generous: a command counts by its tool, its name, what it runs, or what the text calls it."""
    labelled = set(purposes.labelled(source))
    found = {subject for subject in SUBJECTS if subject in labelled}
    for mention in _runnable(repo, source, home):
        if len(found) == len(SUBJECTS):
            break
        found |= _subjects_of(repo, source, mention, home)
    return frozenset(found)


def giving_mentions(repo: Repo, source: Document, home: str) -> list[tuple[Mention, set[Subject]]]:
    """Each command that can run and gives any subject, with those that it gives."""
    found = (
        (mention, _subjects_of(repo, source, mention, home)) for mention in _runnable(repo, source, home)
    )
    return [(mention, subjects) for mention, subjects in found if subjects]


def _runnable(repo: Repo, source: Document, home: str) -> Iterator[Mention]:
    """A command that one line repeats counts once."""
    seen = set()
    for mention in chain(mentions(source), quoted_mentions(source)):
        key = (mention.line, mention.command.words, mention.entered)
        program = launched(Call(mention.command.words, home)).program
        if key not in seen and program not in _PLUMBING:
            absent = absence(repo, mention, home)
            if not absent or absent.is_doubtful or lies_deeper(repo, absent):
                yield mention
        seen.add(key)


def gives_an_install(repo: Repo, source: Document) -> bool:
    """Strict: much is called setting up, such as hooks or a database, that installs no dependency."""
    if "setup" in purposes.labelled(source):
        return True
    installs = (mention for mention in _runnable(repo, source, "") if _installs(repo, source, mention))
    return not all(clause_of(source, mention).force == "ban" for mention in installs)


def forbids(source: Document, call: Call) -> bool:
    """Whether the text bans the command or its program outright: "Never use `npm`"."""
    for block in source.blocks:
        for span in block.spans:
            if (words := tuple(span.text.split())) and words == call.words[: len(words)]:
                clause = clause_at(source, block, span.start)
                is_outright = clause.force == "ban" and (
                    clause.link == "contrast" or not clause.has("preposition")
                )
                if is_outright and not clause.dependents and not is_cited(clause, (span.start, span.end)):
                    return True
    return False


def installs_itself(real: RealCommand, sources: list[Document]) -> bool:
    """`uv run` syncs first, but only what uv manages."""
    runs_uv = any(m.command.words[:2] == ("uv", "run") for source in sources for m in mentions(source))
    return runs_uv and all(part.call.program == "uv" for part in real.parts)


def _installs(repo: Repo, source: Document, mention: Mention) -> bool:
    call = call_of(repo, mention, "")
    if call.program.startswith("docker"):
        # Where the checks run in a container, its image has what they need.
        return any(subjects_reached(repo, tail) for tail in carried(call)) and "build" not in call.words
    for step in follow(repo, call):
        names = [name for name in task_names(step.call) if subject_of_name(name) == "setup"]
        is_task = not subjects_of_tool(step.call) and any(map(is_main_name, names))
        if is_task or installs_the_project(step.call):
            return True
    is_known = call.program in PROGRAMS or resolve(repo, call)
    is_opaque = call.program in _ENVIRONMENT_MANAGERS or not is_known
    return is_opaque and "setup" in _subjects_of(repo, source, mention, "")


def is_given_behind_a_pointer(repo: Repo, source: Document, subject: Subject) -> bool:
    for written in purposes.pointers(source, subject):
        path = repo.first_file(parent(source.path), written) or join("", written.lstrip("/"))
        target = document(repo, path) if path.endswith((".md", ".mdc")) else None
        if target and subject in given_subjects(repo, target, ""):
            return True
    return False


def _subjects_of(repo: Repo, source: Document, mention: Mention, home: str) -> set[Subject]:
    words = mention.command.words
    call = call_of(repo, mention, home)
    found = _checks_carried(repo, call).union(
        *(subjects_reached(repo, each) for each in (call, *carried(call)))
    )
    if not found and call.words[1:2] == ("run",) and not resolve(repo, call):
        # New runners of a package's scripts keep appearing, and they are called as npm is.
        found = set(subjects_reached(repo, Call(("npm", *call.words[1:]), call.folder)))
    if words[0].startswith("/") and "/" not in words[0][1:]:
        return found  # A slash command.
    return found | _implied(words) | _captioned(source, mention, is_known=bool(found))


def _checks_carried(repo: Repo, call: Call) -> set[Subject]:
    """Those that its tasks hand to a container or to an interpreter."""
    tails = (tail for step in follow(repo, call)[1:] for tail in carried(step.call))
    return {subject for tail in tails for subject in subjects_of_tool(tail) if subject in CHECKS}


def _implied(words: tuple[str, ...]) -> set[Subject]:
    """What a command does on the way: `uv run` installs, and a whole Compose stack is built to be started."""
    if words[0].startswith("docker") and "up" in words and words[-1] in ("up", "-d", "--build"):
        return {"setup", "build"}
    return {"setup"} if words[:2] == ("uv", "run") else set()


def _captioned(source: Document, mention: Mention, is_known: bool) -> set[Subject]:
    """Building and installing are said of many commands, and a heading may cover several."""
    is_open = not is_known and _SERVING.isdisjoint(mention.command.words)
    said = purposes.captioned(source, mention)
    if is_open and len(announced := purposes.announced(source, mention.block).intersection(SUBJECTS)) == 1:
        said = said | announced
    return {subject for subject in (SUBJECTS if is_open else CHECKS) if subject in said}

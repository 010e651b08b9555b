"""The five layers of a harness: what the repository has and lacks in each. Nothing is scored."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ctxaudit.agents.hooks.committed import committed_hooks, is_stop_hook
from ctxaudit.agents.inventory import STANDING_ROLES
from ctxaudit.agents.registry import written_for
from ctxaudit.auditor.report import Report
from ctxaudit.base.messages import count
from ctxaudit.checks._groups import GROUPS
from ctxaudit.claims.commands.given import given_subjects
from ctxaudit.documents import Document
from ctxaudit.facts import Facts
from ctxaudit.findings import Evidence
from ctxaudit.moves.choice import judged_contexts
from ctxaudit.prose.purposes import asks_for_a_check
from ctxaudit.prose.workflow import definition_of_done
from ctxaudit.repo import Repo
from ctxaudit.repo.ignore import is_foreign
from ctxaudit.repo.paths import basename
from ctxaudit.toolchain.stack.managers import LOCK_FILES
from ctxaudit.toolchain.tasks.real import real_command
from ctxaudit.toolchain.tasks.subjects import CHECKS

_TASK_FORMS = (
    ".github/ISSUE_TEMPLATE",
    ".gitlab/issue_templates",
    "specs",
    "docs/specs",
    ".specify",
    "openspec",
)
_CI = (".github/workflows", ".gitlab-ci.yml", ".circleci", ".buildkite", "Jenkinsfile", "azure-pipelines.yml")
_LOCKABLE = ("package.json", "pyproject.toml", "Cargo.toml", "Gemfile", "composer.json", "mix.exs")
_PROGRESS_FILES = "progress todo plan plans status tasks handoff activecontext claude-progress".split()
_MISLEADING = (*GROUPS["stale"], *GROUPS["conflicts"], "broken-import", "context-truncated")


@dataclass(frozen=True)
class Item:
    name: str
    present: bool
    evidence: Evidence
    """Its path is empty when there is nothing to point at."""
    fix: str
    is_addition: bool = True
    """False where findings already say what to mend."""


@dataclass(frozen=True)
class Layer:
    name: str
    items: Sequence[Item]

    @property
    def lacking(self) -> list[Item]:
        return [item for item in self.items if not item.present]


def layers(report: Report) -> list[Layer]:
    facts = report.facts
    standing = [parsed for role in STANDING_ROLES for file, parsed in facts.documents(role) if not file.scope]
    return [
        Layer("Task spec", list(_task_spec(facts.repo, standing))),
        Layer("Context", list(_context(report, standing))),
        Layer("Environment", list(_environment(facts.repo, standing))),
        Layer("Verification", list(_verification(facts.repo, standing))),
        Layer("State", list(_state(facts, standing))),
    ]


def weakest_first(found: Sequence[Layer]) -> list[Layer]:
    """Those that lack anything, by the share of it. A tie goes to the layer that the others lean on."""
    order = ("Context", "Verification", "Environment", "Task spec", "State")
    return sorted(
        (layer for layer in found if layer.lacking),
        key=lambda layer: (-len(layer.lacking) / len(layer.items), order.index(layer.name)),
    )


def _item(name: str, path: str | None, otherwise: str, fix: str, line: int | None = None) -> Item:
    return Item(name, path is not None, Evidence(path or "", line, "" if path else otherwise), fix)


def _first_tracked(repo: Repo, paths: Sequence[str]) -> str | None:
    return next(filter(repo.tracks, paths), None)


def _nearest(paths: Sequence[str]) -> str | None:
    return min(
        (path for path in paths if not is_foreign(path)), key=lambda path: path.count("/"), default=None
    )


def _task_spec(repo: Repo, standing: Sequence[Document]) -> Iterator[Item]:
    said = ((parsed.path, line) for parsed in standing if (line := definition_of_done(parsed)))
    path, line = next(said, (None, None))
    fix = "Say in the root context file what must hold before work is handed over."
    yield _item("a definition of done", path, "the instructions do not say when work is done", fix, line)
    fix = "Add an issue template that asks for the goal and how to check it."
    yield _item(
        "a form for tasks", _first_tracked(repo, _TASK_FORMS), "no issue templates or specs folder", fix
    )


def _context(report: Report, standing: Sequence[Document]) -> Iterator[Item]:
    fix = "Write a short AGENTS.md with the commands and the rules that no tool checks."
    yield _item("instructions at the root", standing[0].path if standing else None, "none found", fix)
    if not standing:
        return
    heaviest = max((context.tokens for context in judged_contexts(report.facts)), default=0)
    budget = report.facts.config.budgets.always_loaded_tokens
    evidence = Evidence("", None, f"about {heaviest:,} of {budget:,} tokens")
    yield Item(
        "a start within budget", heaviest <= budget, evidence, "Move the heaviest sections out.", False
    )
    wrong = [it for it in report.findings if it.rule in _MISLEADING and it.severity != "note"]
    evidence = Evidence("", None, count(len(wrong), "stale, broken or conflicting line"))
    yield Item("instructions that are true", not wrong, evidence, "Fix what `ctxaudit` lists.", False)


def _environment(repo: Repo, standing: Sequence[Document]) -> Iterator[Item]:
    lock, manifest = _nearest(repo.named(*LOCK_FILES)), _nearest(repo.named(*_LOCKABLE))
    if lock or manifest:
        yield _item("a lock file", lock, f"{manifest} has none", "Commit the package manager's lock file.")
    path = next((parsed.path for parsed in standing if "setup" in given_subjects(repo, parsed, "")), None)
    real = real_command(repo, "setup")
    fix = f"Give {f'`{real.line}`' if real else 'the setup command'} in the root context file."
    yield _item("a setup command", path, "the instructions give none", fix)


def _verification(repo: Repo, standing: Sequence[Document]) -> Iterator[Item]:
    told = (
        p.path for p in standing if given_subjects(repo, p, "").intersection(CHECKS) or asks_for_a_check(p)
    )
    fix = "Name one command that must pass before work counts as done."
    yield _item("a check that the agent is told to run", next(told, None), "the instructions name none", fix)
    hook = next(filter(is_stop_hook, committed_hooks(repo)), None)
    fix = "Run the check from a stop hook, so that it does not rest on the agent's memory."
    yield _item(
        "a stop hook",
        hook.path if hook else None,
        "none in the agents' settings",
        fix,
        hook.line if hook else None,
    )
    yield _item("CI", _first_tracked(repo, _CI), "no workflow found", "Run the same check in CI.")


def _state(facts: Facts, standing: Sequence[Document]) -> Iterator[Item]:
    repo = facts.repo
    notes = [
        path
        for path in repo.with_suffix(".md", ".txt", ".json")
        if path.count("/") <= 2
        and basename(path).rpartition(".")[0].lower() in _PROGRESS_FILES
        and not (path.startswith(".vscode/") or written_for(path))
        and (not path.endswith(".json") or "progress" in path)
    ]
    named = [path for path in notes if any(basename(path) in parsed.text for parsed in standing)]
    unnamed = _nearest(notes)
    otherwise = f"{unnamed} exists, but the instructions never name it" if unnamed else "none found"
    fix = "For work that outlasts one run, keep a progress file and tell the agent to read and update it."
    yield _item("a progress file", _nearest(named), otherwise, fix)
    is_checkout = repo.is_git or bool(repo.git_refusal)
    evidence = Evidence("", None, "a git checkout" if is_checkout else "not a git checkout")
    yield Item("history to resume from", is_checkout, evidence, "Keep the work in git.")

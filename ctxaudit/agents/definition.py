"""All that is true of one agent. Each package here defines it as `AGENT`, in its `agent` module."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import TYPE_CHECKING, Literal, NamedTuple

from ctxaudit.agents.headers import Header, header_of
from ctxaudit.agents.imports import ImportSyntax
from ctxaudit.agents.places import Workspace
from ctxaudit.agents.skill_flaws import Flaw, FlawKind, flaws_in
from ctxaudit.documents import Document
from ctxaudit.documents.tokens import Family
from ctxaudit.repo import Repo
from ctxaudit.repo.paths import join

if TYPE_CHECKING:
    from ctxaudit.agents.enforcement import Enforcer, Fault
    from ctxaudit.agents.loading import Context

Role = Literal["instructions", "import", "rule", "skill", "command", "subagent", "document"]
NamedFile = tuple[str, Role, str]
"""A path, its role, and the folder whose work it is about."""

SHARED_FILE = "AGENTS.md"
SHARED_SKILLS = ".agents/skills"
ANY_DEPTH = 32
UNUSABLE_HEADER: frozenset[FlawKind] = frozenset({"missing", "late", "unclosed", "no-description"})


class Skills(NamedTuple):
    """Where an agent finds skills, and which of them it cannot use."""

    folders: tuple[str, ...]
    """The first is where a new skill should go."""
    depth: int = ANY_DEPTH
    refused: frozenset[FlawKind] = UNUSABLE_HEADER
    on_refusal: str = "drops this skill"
    read_header: Callable[[Document], Header] = header_of
    is_manual: Callable[[Repo, str, Document], bool] | None = None
    """Whether the skill at this path is kept out of the listing. None when there is no way to say so."""
    describe: Callable[[Document], str] | None = None
    """What it lists in place of a missing description, if it makes do without one."""
    plugin_mark: str | None = None
    """The folder that marks a plugin, whose skills are published for this agent alone."""

    def refusal(self, repo: Repo, name: str, parsed: Document) -> Flaw | None:
        """What the agent cannot get past in the skill that it finds at `name`."""
        flaws = flaws_in(repo, name, parsed, self.read_header(parsed))
        return next((flaw for flaw in flaws if flaw.kind in self.refused), None)


class Mistake(NamedTuple):
    """A name or place that people expect to work."""

    wrong: str
    """A regular expression for the path, from the project's folder."""
    proper: str
    why: str
    is_any_name: bool = False
    """Whether the user chose the file's name, so that a README fits the pattern too."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Reader:
    """The files that are written for one agent. Paths count from any project folder."""

    title: str
    instruction_files: tuple[str, ...] = ()
    folders: Mapping[str, Role] = field(default_factory=dict)
    """What the files beneath each folder are. The folder's last name may hold a `*`."""
    suffixes: tuple[str, ...] = ()
    """The endings, beyond Markdown's, of the files that it reads in those folders."""
    runs_commands: bool = True
    """False for one that only reviews."""
    loads_readme: bool = False
    """Whether a README among its rules is loaded like the rest."""
    named_files: Callable[[Repo], Iterable[NamedFile]] | None = None
    """The files that it reads because a setting or a manifest names them."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Agent(Reader):
    """An agent whose loading and enforcement are modelled. The models are imported on first use."""

    name: str
    """As users type it. Its package has the same name, with underscores."""
    rank: int = 100
    """Agents are listed in this order."""
    observed: str | None = None
    """The version whose behaviour the models follow, or None when they rest on documentation alone."""
    family: Family = "o200k"
    is_usual: bool = False
    """Whether it is taken to be in use where nothing but an AGENTS.md says which agents are."""
    markers: tuple[str, ...]
    """Paths that only its users would add."""
    personal_files: tuple[str, ...] = ()
    """Those of its instruction files that are meant for one person's checkout."""
    reads_agents_md: bool = True
    imports: ImportSyntax | None = None
    skills: Skills
    mistakes: tuple[Mistake, ...] = ()
    settings: tuple[str, ...] = ()
    """Its settings files, and the folders that hold more of them. The main file comes first."""
    misnamed_settings: tuple[str, ...] = ()
    """The names under which people save its first settings file in vain."""
    unread_files: Mapping[str, str] = field(default_factory=dict)
    """Files that people take for its settings, each with what to do instead."""
    model_keys: Mapping[str, str] = field(default_factory=dict)
    """The keys of the main file that pin its "model" and its "effort"."""
    fetches_any_address: bool = True
    """False when it opens only pages that its own search has found."""
    how_to_guard: str = "a deny rule or a hook in its settings"
    how_to_deny_reading: str = "Deny reading `{path}`"
    trust_step: str | None = None
    """A sentence on what each user must do before its committed guards apply."""

    @property
    def places(self) -> tuple[str, ...]:
        """The files and folders that decide what it loads."""
        return (*self.instruction_files, *self.folders, *self.skills.folders, *self.settings)

    def context(self, repo: Repo, cwd: str) -> Context:
        found: Context = import_module(self._module("loading")).CONTEXT(self, repo, cwd)
        return found

    def permissions(self, repo: Repo, cwd: str) -> Enforcer:
        found: Enforcer = import_module(self._module("permissions")).Permissions(repo, cwd)
        return found

    def faults(self, workspace: Workspace) -> Iterable[Fault]:
        """Its settings in one project folder that do nothing."""
        module = self.part("faults")
        return module.faults(workspace) if module else ()

    def part(self, name: str) -> ModuleType | None:
        """A module that its package may or may not have, such as `writer`."""
        return _optional_module(self._module(name))

    def settings_in(self, repo: Repo, folder: str = "") -> Sequence[str]:
        """Those of its `settings` that are committed in a project folder."""
        workspace = Workspace(repo, folder)
        places = (join(folder, place) for place in self.settings)
        return [path for it in places for path in workspace.committed_in(it, "") or workspace.committed(it)]

    def _module(self, name: str) -> str:
        return f"{__package__}.{self.name.replace('-', '_')}.{name}"


@cache
def _optional_module(name: str) -> ModuleType | None:
    return import_module(name) if find_spec(name) else None

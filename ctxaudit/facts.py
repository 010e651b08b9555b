"""What a check is given. Further facts are functions marked `@fact`, which take this or its repository."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from ctxaudit.agents.definition import Role
from ctxaudit.agents.inventory import ContextFile, brought_in, context_files, read_with_skills
from ctxaudit.agents.registry import agent_named
from ctxaudit.agents.secrets import holds_secrets
from ctxaudit.config import Config
from ctxaudit.documents import Document, document
from ctxaudit.repo import Repo
from ctxaudit.repo.ignore import is_foreign
from ctxaudit.repo.paths import lineage


class Facts:
    def __init__(self, repo: Repo, config: Config, focus: Sequence[str] = ("",)) -> None:
        """`focus` is the files and folders asked about. Raises ConfigError for an unknown agent."""
        for name in config.agents:
            agent_named(name)
        self.repo = repo
        self.config = config
        self.focus = [repo.resolve(path) or path for path in focus]
        self._places = frozenset(self.focus)

    def concerns(self, path: str) -> bool:
        """Whether it was asked about. A check may skip all work that cannot end in a finding there."""
        return "" in self._places or not self._places.isdisjoint(lineage(path))

    def audits(self, path: str) -> bool:
        """Whether the settings leave this path in."""
        if self.config.excludes(path):
            return False
        return not is_foreign(path) or self.config.includes(path) or path in brought_in(self.repo)

    @cached_property
    def files(self) -> Sequence[ContextFile]:
        return [file for file in context_files(self.repo) if self.audits(file.path)]

    def documents(self, *roles: Role) -> Iterator[tuple[ContextFile, Document]]:
        """The readable context files in these roles, or in any."""
        return self._readable(self.files, roles)

    def in_focus(self, *roles: Role) -> Iterator[tuple[ContextFile, Document]]:
        """Those of `documents` that were asked about, for a check that judges each by itself."""
        return self._readable([file for file in self.files if self.concerns(file.path)], roles)

    def loaded_with_focus(self, *roles: Role) -> Iterator[tuple[ContextFile, Document]]:
        """Those of `documents` that apply wherever one in focus does, for a check that compares them."""
        return self._readable([file for file in self.files if file.scope in self.scopes_in_focus], roles)

    @cached_property
    def scopes_in_focus(self) -> set[str]:
        """The folders of the files that were asked about, and all above them."""
        return {it for file in self.files if self.concerns(file.path) for it in lineage(file.scope)}

    def _readable(
        self, files: Sequence[ContextFile], roles: Sequence[Role]
    ) -> Iterator[tuple[ContextFile, Document]]:
        for file in files:
            if (not roles or file.role in roles) and (parsed := document(self.repo, file.path)):
                yield file, parsed

    def texts(self) -> Iterator[tuple[str, str]]:
        """By path, all in focus that reaches a model: context files, their imports, and skills' documents."""
        yield from ((file.path, parsed.text) for file, parsed in self.in_focus())
        others = brought_in(self.repo) | read_with_skills(self.repo)
        for path in sorted(others.difference(file.path for file in self.files)):
            is_wanted = (
                path in self.repo.files
                and self.audits(path)
                and self.concerns(path)
                and not holds_secrets(path)
            )
            if is_wanted and (text := self.repo.text(path)):
                yield path, text

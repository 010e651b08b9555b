"""What a check is given. Further facts are functions marked `@fact`, which take this or its repository."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from ctxaudit.agents.definition import Role
from ctxaudit.agents.inventory import ContextFile, brought_in, context_files
from ctxaudit.agents.registry import agent_named
from ctxaudit.agents.secrets import holds_secrets
from ctxaudit.config import Config
from ctxaudit.documents import Document, document
from ctxaudit.repo import Repo
from ctxaudit.repo.ignore import is_foreign


class Facts:
    def __init__(self, repo: Repo, config: Config) -> None:
        """Raises ConfigError when the settings name an agent that does not exist."""
        for name in config.agents:
            agent_named(name)
        self.repo = repo
        self.config = config

    def audits(self, path: str) -> bool:
        """Whether findings in this path are wanted."""
        if self.config.excludes(path):
            return False
        return not is_foreign(path) or self.config.includes(path) or path in brought_in(self.repo)

    @cached_property
    def files(self) -> Sequence[ContextFile]:
        return [file for file in context_files(self.repo) if self.audits(file.path)]

    def documents(self, *roles: Role) -> Iterator[tuple[ContextFile, Document]]:
        """The readable context files in these roles, or in any."""
        for file in self.files:
            if (not roles or file.role in roles) and (parsed := document(self.repo, file.path)):
                yield file, parsed

    def texts(self) -> Iterator[tuple[str, str]]:
        """By path, all that can reach a model: context files, and any code or data that they import."""
        yield from ((file.path, parsed.text) for file, parsed in self.documents())
        for path in sorted(brought_in(self.repo).difference(file.path for file in self.files)):
            is_wanted = path in self.repo.files and self.audits(path) and not holds_secrets(path)
            if is_wanted and (text := self.repo.text(path)):
                yield path, text

"""The services that a Docker Compose command names."""

from collections.abc import Iterator, Mapping

from ctxaudit.base.memo import fact
from ctxaudit.repo import Repo
from ctxaudit.repo.data import dig, load_yaml, table
from ctxaudit.repo.paths import basename, join
from ctxaudit.toolchain.tasks.arguments import is_literal, parse
from ctxaudit.toolchain.tasks.model import Absent, Call, Task

PROGRAMS = ("docker", "docker-compose")
FILES = ("compose.yaml", "compose.yml", "docker-compose.yml", "docker-compose.yaml")

_SERVICE_SUBCOMMANDS = ("up", "logs", "exec", "run", "restart", "start", "stop", "build")
_SWITCHES = (
    "-d",
    "--detach",
    "-f",
    "--follow",
    "--rm",
    "--build",
    "-T",
    "-it",
    "--no-deps",
    "--no-cache",
    "--wait",
)


def tasks(repo: Repo, folder: str) -> Mapping[str, Task]:
    return {}


def resolve(repo: Repo, call: Call) -> Iterator[Absent]:
    words = call.words[1:]
    if call.program == "docker":
        words = words[1:] if words[:1] == ("compose",) else ()
    general = parse(words, ("-f", "--file", "--profile", "--env-file", "-p"), stop_after=1)
    subcommand, *rest = general.operands or [""]
    chosen = general.values("-f", "--file")
    path = repo.first_file(call.folder, *(chosen or FILES))
    if not path or subcommand not in _SERVICE_SUBCOMMANDS:
        return
    # An unknown option may take a value, which could be mistaken for a service.
    name = next((word for word in rest if word not in _SWITCHES and not word.startswith("--tail=")), "")
    all_read = all(repo.is_file(join(call.folder, file)) for file in chosen)
    if not (is_literal(name) and all_read):
        return
    own = table(load_yaml(repo, path), "services")
    if name not in own and (known := _services(repo)) and name not in known:
        yield Absent("service", name, path, own, selected=True)


@fact
def _services(repo: Repo) -> set[str]:
    """Those of every Compose file, since overrides and variables combine them. Empty if one includes more."""
    files = [
        load_yaml(repo, path) for path in repo.with_suffix(".yml", ".yaml") if "compose" in basename(path)
    ]
    if any(data is None or dig(data, "include") for data in files):
        return set()
    return {name for data in files for name in table(data, "services")}

"""What the repository declares, as seen from one line of a context file."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from ctxaudit.agents.inventory import ContextFile
from ctxaudit.base.lists import words
from ctxaudit.base.memo import fact
from ctxaudit.documents import Block
from ctxaudit.repo import Repo
from ctxaudit.repo.ignore import is_foreign
from ctxaudit.repo.paths import is_within, join, parent
from ctxaudit.toolchain.stack.declarations import Declaration
from ctxaudit.toolchain.stack.manifests import declared_in, manifests
from ctxaudit.toolchain.stack.technologies import spelling

# A package has the name of the format, protocol or server that it is for, but not its version.
_VERSIONED_APART = words("""
    anthropic api aws azure cassandra clickhouse consul docker duckdb elasticsearch etcd git graphql grpc http
    json jsonrpc jsonschema kafka kubernetes markdown mcp mqtt mssql nats neo4j oauth oauth2 ollama openai
    openapi openssl protobuf sarif semver sqlite sqlite3 stripe swagger toml uuid version xml yaml
""")
# Where one library comes as many packages, such as `junit-jupiter` and `junit-bom`.
_OF_THE_JVM = (".gradle", ".kts", "pom.xml", "versions.toml", ".sbt")
_PATH = re.compile(r"(`?)([\w.-]+(?:/[\w.-]+)*)")


@fact
def by_package(repo: Repo) -> Mapping[str, Sequence[Declaration]]:
    found = defaultdict(list)
    for path in manifests(repo):
        for declaration in () if is_foreign(path) else declared_in(repo, path):
            found[declaration.package].append(declaration)
    return dict(found)


@fact
def by_spelling(repo: Repo) -> dict[str, tuple[str, ...]]:
    """What a name may mean: Filament is `filament/filament`, and pgx is `github.com/jackc/pgx`."""
    whole, short = {}, defaultdict(list)
    for package, (first, *_) in by_package(repo).items():
        whole[spelling(package.lstrip("@").replace("/", ""))] = (package,)
        scope, _, last = package.lstrip("@").rpartition("/")
        if scope and last in (scope, "core", "framework"):
            short[spelling(scope)].append(package)
        elif scope and package[0] != "@":
            short[spelling(last)].append(package)
        elif not scope and first.path.endswith(_OF_THE_JVM):
            short[package.partition("-")[0]].append(package)
    found = {name: tuple(packages) for name, packages in short.items()} | whole
    return {name: packages for name, packages in found.items() if name not in _VERSIONED_APART}


@fact
def folder_meant(repo: Repo, file: ContextFile, block: Block) -> str:
    """The one package that the block or its heading names by its path, or else the file's own folder."""
    for text in (block.text, block.section.title) if block.kind != "code" else ():
        marked = (name for tick, name in _PATH.findall(text) if tick or "/" in name)
        if len(named := {join(file.scope, name) for name in marked} & package_folders(repo)) == 1:
            return named.pop()
    return file.scope


def in_reach(declarations: Sequence[Declaration], folder: str) -> list[Declaration]:
    """Those in the folder and beneath it, and of each kind the nearest above it that it lacks."""
    found = [each for each in declarations if is_within(each.path, folder) or each.kind == "runs"]
    for kind in {"requires", "pins"} - {each.kind for each in found if parent(each.path) == folder}:
        above = [each for each in declarations if each.kind == kind and is_within(folder, parent(each.path))]
        nearest = max((parent(each.path) for each in above), key=len, default=None)
        found += [each for each in above if parent(each.path) == nearest]
    return found


@fact
def package_folders(repo: Repo) -> set[str]:
    return set(map(parent, manifests(repo))) - {""}

"""Cargo's aliases, the workspace member that `-p` selects, and the target that an option names."""

import re
from collections.abc import Iterator, Mapping
from itertools import takewhile

from ctxaudit.base.memo import fact
from ctxaudit.repo import Repo
from ctxaudit.repo.data import items, line_of, load_toml, strings, table
from ctxaudit.toolchain.tasks.arguments import is_literal, nearest_file, parse
from ctxaudit.toolchain.tasks.model import Absent, Call, Task

PROGRAMS = ("cargo",)
FILES = ("Cargo.toml",)

_ON_MEMBERS = ("build", "test", "run", "check", "clippy", "bench", "nextest")
_TARGETS = ("bin", "example", "test", "bench")
_VALUED = ("-p", "--package", "-F", "--features", "--profile", "--target", *(f"--{it}" for it in _TARGETS))


def tasks(repo: Repo, folder: str) -> Mapping[str, Task]:
    if not (path := repo.first_file(folder, ".cargo/config", ".cargo/config.toml")):
        return {}
    return {
        name: Task(
            name,
            f"cargo {name}",
            folder,
            path,
            line_of(repo, path, "alias", name),
            " ".join(["cargo", *strings(words)]),
        )
        for name, words in table(load_toml(repo, path), "alias").items()
    }


def resolve(repo: Repo, call: Call) -> Iterator[Task | Absent]:
    own = list(takewhile("--".__ne__, call.words[1:]))
    # `cargo run` hands its first operand, and all that follows, to the program.
    arguments = parse(own, _VALUED, stop_after=2 if own[:1] == ["run"] else None)
    subcommand = "".join(arguments.operands[:1])
    if alias := tasks(repo, "").get(subcommand):
        yield alias
    elif subcommand in _ON_MEMBERS and (path := nearest_file(repo, call.folder, FILES)):
        for name in filter(is_literal, arguments.values("-p", "--package")):
            if not repo.submodules and not _is_named_anywhere(repo, name.replace(":", "@").partition("@")[0]):
                yield Absent("package", name, path, _members(repo), selected=True)
        for kind in () if repo.submodules or arguments.has("--manifest-path") else _TARGETS:
            for name in filter(is_literal, arguments.values(f"--{kind}")):
                if name not in (targets := _targets(repo, kind)):
                    yield Absent(f"{kind} target", name, path, targets)


def _is_named_anywhere(repo: Repo, name: str) -> bool:
    """`-p` also takes a dependency, which the lock file lists or, without one, a manifest."""
    in_lock_file = any(f'"{name}"' in (repo.text(path) or "") for path in repo.named("Cargo.lock"))
    manifests = (load_toml(repo, path) for path in repo.named(*FILES))
    return (
        name in _members(repo)
        or in_lock_file
        or any(name in table(data, "dependencies") for data in manifests)
    )


@fact
def _targets(repo: Repo, kind: str) -> list[str]:
    """Of any member: those that a manifest declares, and those that Cargo finds by their place."""
    folder = {"bin": "bin", "bench": "benches"}.get(kind, f"{kind}s")
    placed = map(re.compile(rf"(?:^|/){folder}/([^/]+?)(?:/main)?\.rs$").search, repo.with_suffix(".rs"))
    declared = (entry for path in repo.named(*FILES) for entry in items(load_toml(repo, path), kind))
    return [
        *(found[1] for found in placed if found),
        *(name for entry in declared for name in strings(entry, "name")),
        *(_members(repo) if kind == "bin" else ()),
    ]


@fact
def _members(repo: Repo) -> list[str]:
    return [name for path in repo.named(*FILES) for name in strings(load_toml(repo, path), "package", "name")]

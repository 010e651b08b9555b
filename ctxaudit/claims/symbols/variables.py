"""Whether an environment variable that the code lacks may be read by something else."""

import re

from ctxaudit.base.lists import words
from ctxaudit.base.memo import fact
from ctxaudit.claims.stack.declared import by_package
from ctxaudit.repo import Repo

# The first word of a variable that another program reads.
_OTHERS_PREFIXES = words("""
    ANDROID ANTHROPIC ASAN AWS AZURE BUILDKIT BUN BUNDLE CARGO CC CCACHE CGO CI CLAUDE CLICOLOR CMAKE CODEX
    COMPOSE COMPOSER COREPACK CUDA CURL DEBIAN DENO DOCKER DOTNET DYLD EEXIST ELECTRON ERR ESLINT FORCE GEM
    GH GIT GITHUB GO GOOGLE GPG GRADLE GTEST HF HOMEBREW HTTP HTTPS HUSKY INSTA JAVA JAX KUBE LC LD LEFTHOOK
    LLVM LSAN MAKE MAVEN MISE MIX MKL MSYS NCCL NEXTEST NIX NO NODE NPM NVM NX OMP OPENSSL OTEL PIP PKG
    PLAYWRIGHT PNPM POETRY PRE PUPPETEER PYTEST PYTHON PYTORCH QT RAILS RUBY RUST RUSTC RUSTUP SCCACHE SSH
    SSL TESTCONTAINERS TF TORCH TOX TSAN TURBO UBSAN UV VIRTUAL VITEST XDEBUG XDG XLA YARN
""")
_SHORTEST_TELLING_WORD = 4


def is_a_tools(name: str) -> bool:
    return name.partition("_")[0] in _OTHERS_PREFIXES


def is_a_dependencys(repo: Repo, name: str) -> bool:
    """As `BETTER_AUTH_URL` and `NEXT_PUBLIC_CLERK_KEY` are, where the project has those packages."""
    return not _words_of_packages(repo).isdisjoint(name.lower().split("_")[:-1])


@fact
def _words_of_packages(repo: Repo) -> set[str]:
    names = (*by_package(repo), *(package.replace("-", "") for package in by_package(repo)))
    return {word for word in re.findall("[a-z0-9]+", " ".join(names)) if len(word) >= _SHORTEST_TELLING_WORD}

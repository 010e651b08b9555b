"""Names that belong to something else: a platform, the agent, another program or a dependency."""

import re

from ctxaudit.base.lists import words
from ctxaudit.base.memo import fact
from ctxaudit.claims.stack.declared import by_package
from ctxaudit.documents import Block
from ctxaudit.prose.symbols import Symbol, speaks_of_another_project
from ctxaudit.repo import Repo
from ctxaudit.repo.file_names import is_file_name
from ctxaudit.toolchain.stack.technologies import technology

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
_URL_OR_SCOPED_PACKAGE = re.compile(r"https?://|(?<![\w/])@[a-z][\w-]*+/[a-z][\w-]*+(?![\w/-]*+\.\w)")
_TITLE = re.compile(r"[A-Z][\w.]*\w")
_PLATFORM_NAME = re.compile(
    r"__\w+|[A-Z]+[a-z]*Error|\w+(?:Exception|Warning|Errors)s?|(?:local|session)Storage|(?:NS|UI|XCT|HTML)[A-Z]\w+|mcp__\w+"
    r"|(?:FileNotFound|ModuleNotFound|NotImplemented|NoMethod|OutOfMemory|ZeroDivision|UnicodeDecode)Error"
    r"|(?:Pre|Post)ToolUse|Web(?:Fetch|Search)|Todo(?:Read|Write)|Task(?:Create|Update|List|Get|Output|Stop)"
    r"|(?:Enter|Exit)(?:PlanMode|Worktree)|AskUserQuestion|SendMessage|(?:Multi|Notebook)Edit|ToolSearch"
    r"|(?:assemble|bundle|connected|install|lint|test)(?:Debug|Release|Android)(?:\w*Test)?"
    r"|use(?:Callback|Context|Effect|LayoutEffect|Memo|Reducer|Ref|State|Transition|Optimistic|ActionState)"
)


def is_well_known(name: str) -> bool:
    is_a_tools = name.partition("_")[0] in _OTHERS_PREFIXES
    return is_a_tools or bool(_PLATFORM_NAME.fullmatch(name) or technology(name))


@fact
def points_outside(repo: Repo, block: Block) -> bool:
    """Beside a URL or a package, a name may live there."""
    if any(map(_URL_OR_SCOPED_PACKAGE.search, (block.text, *(link.target for link in block.links)))):
        return True
    packages = {span.text.partition("/")[0] for span in block.spans if not is_file_name(span.text)}
    is_declared = any(it in by_package(repo) and it not in repo.folders_by_name for it in packages)
    return is_declared or speaks_of_another_project(block)


def is_named_after_a_package(repo: Repo, symbol: Symbol) -> bool:
    """As `BETTER_AUTH_URL` is where the project has that package."""
    prefixes = symbol.name.lower().split("_")[:-1] if symbol.name.isupper() else ()
    return not _words_of_packages(repo).isdisjoint(prefixes)


def is_a_dependencys_setting(repo: Repo, symbol: Symbol) -> bool:
    """Whether it starts with the whole name of a package of several words, which that package may read."""
    parts = symbol.name.lower().split("_")
    starts = ("-".join(parts[:size]) for size in range(2, len(parts)))
    return any(it in by_package(repo) and it not in repo.folders_by_name for it in starts)


def is_beside_a_library(symbol: Symbol) -> bool:
    return any(map(technology, _TITLE.findall(symbol.block.text)))


@fact
def _words_of_packages(repo: Repo) -> set[str]:
    names = (*by_package(repo), *(package.replace("-", "") for package in by_package(repo)))
    return {word for word in re.findall("[a-z0-9]+", " ".join(names)) if len(word) >= _SHORTEST_TELLING_WORD}

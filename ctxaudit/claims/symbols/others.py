"""Names that belong to something else: a platform, the agent, another program or a dependency."""

import re

from ctxaudit.base.lists import words
from ctxaudit.base.memo import fact
from ctxaudit.claims.stack.declared import by_package
from ctxaudit.repo import Repo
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
_PLATFORM_NAME = re.compile(
    r"__\w+|\w+(?:Error|Exception|Warning)s?|(?:NS|UI|XCT|HTML)[A-Z]\w+|mcp__\w+"
    r"|(?:Pre|Post)ToolUse|Web(?:Fetch|Search)|Todo(?:Read|Write)|Task(?:Create|Update|List|Get|Output|Stop)"
    r"|(?:Enter|Exit)(?:PlanMode|Worktree)|AskUserQuestion|SendMessage|(?:Multi|Notebook)Edit|ToolSearch"
    r"|use(?:Callback|Context|Effect|LayoutEffect|Memo|Reducer|Ref|State|Transition|Optimistic|ActionState)"
)


def is_well_known(name: str) -> bool:
    is_a_tools = name.partition("_")[0] in _OTHERS_PREFIXES
    return is_a_tools or bool(_PLATFORM_NAME.fullmatch(name) or technology(name))


def is_a_dependencys(repo: Repo, name: str) -> bool:
    """As `BETTER_AUTH_URL` and `NEXT_PUBLIC_CLERK_KEY` are, where the project has those packages."""
    return name.isupper() and not _words_of_packages(repo).isdisjoint(name.lower().split("_")[:-1])


@fact
def _words_of_packages(repo: Repo) -> set[str]:
    names = (*by_package(repo), *(package.replace("-", "") for package in by_package(repo)))
    return {word for word in re.findall("[a-z0-9]+", " ".join(names)) if len(word) >= _SHORTEST_TELLING_WORD}

"""Names that mark a piece of code as a command line."""

from ctxaudit.base.lists import words

PROGRAMS = words(
    """
    npm npx pnpm pnpx yarn bun bunx node deno tsx ts-node corepack nvm turbo nx lerna ng expo vite next
    tsc tsgo vue-tsc eslint prettier biome oxlint jest vitest mocha playwright cypress prisma wrangler
    python python3 py pip pip3 pipx pipenv uv uvx poetry pdm hatch rye pixi conda tox nox invoke inv poe
    pytest ruff black isort flake8 pylint mypy pyright basedpyright ty pyrefly pre-commit prek coverage
    alembic uvicorn gunicorn streamlit django-admin twine
    webpack stylelint svelte-check astro hugo rush moon vp lefthook hk pants dagger earthly ddev
    phpcs pint pest psalm standardrb staticcheck ginkgo clang-tidy clang-format xcodegen tuist fvm
    make gmake just task mise cmake ctest meson ninja bazel bazelisk mage
    cargo rustup rustfmt go gofmt golangci-lint gotestsum zig swift swiftlint xcodebuild pod fastlane
    gradle mvn sbt lein dotnet mix cabal stack flutter dart melos
    bundle rake rails rspec rubocop ruby gem composer php phpunit phpstan perl Rscript rscript
    bash sh zsh pwsh powershell source cd sudo env time timeout shellcheck bats
    git gh glab docker docker-compose podman kubectl helm terraform tofu ansible-playbook nix devbox
    aws gcloud az vercel netlify fly flyctl firebase supabase heroku psql mysql sqlite3 redis-cli
    curl wget ssh scp rsync rm cp mv mkdir chmod cat ls grep rg find sed kill brew apt apt-get
    """
)
# A whole command, though one word.
STANDALONE = words(
    "make just yarn pytest tox nox mypy pyright tsc rspec rubocop rake phpunit ctest jest vitest"
)
# Outside code, these open a sentence more often than a command.
ENGLISH = words("make just go task find time source next mix stack bundle kill env node coverage black")
# A command has none of these among its first words.
CONNECTIVES = words("a an and are as by for from in is it of on or sure that the this to via when with")
SHELL_LANGUAGES = words(
    "sh bash zsh fish shell console terminal shell-session shellsession powershell pwsh ps1 cmd bat"
)
PLAIN_LANGUAGES = frozenset(("", "text", "txt", "plain", "plaintext"))

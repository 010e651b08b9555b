"""What a name alone says about a file or folder."""

import re
from functools import lru_cache

from ctxaudit.base.lists import words
from ctxaudit.repo.paths import basename, is_hidden

AUTHORED_EXTENSIONS = words(
    """
    py pyi js jsx mjs cjs ts tsx mts cts vue svelte astro go rs rb rake php java kt kts scala swift dart cs fs
    c h cc cpp hpp mm ex exs erl hs ml clj lua zig sol sh bash zsh ps1 bat css scss sass less proto tf nix
    razor cshtml md mdx mdc rst adoc
    """
)
# Images and archives are not here: no agent needs one, and a checkout may leave them out.
_OTHER_EXTENSIONS = words(
    """
    json jsonc json5 jsonl yaml yml toml ini cfg conf xml properties gradle csproj sln plist lock mod txt csv
    html erb hbs j2 tmpl tpl template example sample sql prisma graphql gql ipynb cmake mk rules neon props
    gemspec podspec xcstrings pkl slnx slnf xaml xcconfig pbxproj pyx pxd heex jinja jinja2 bats
    """
)
_EXTENSIONS = AUTHORED_EXTENSIONS | _OTHER_EXTENSIONS

# Tools' settings, which only ever lie in the repository.
_CONFIG_NAMES = words(
    """
    package.json pyproject.toml requirements.txt requirements-dev.txt setup.cfg tox.ini pytest.ini mypy.ini
    ruff.toml Cargo.toml rustfmt.toml clippy.toml go.mod tsconfig.json biome.json biome.jsonc turbo.json
    pnpm-workspace.yaml vercel.json netlify.toml fly.toml wrangler.toml docker-compose.yml docker-compose.yaml
    Dockerfile Makefile Justfile justfile Taskfile.yml mkdocs.yml .env.example .env.sample .env.template
    .nvmrc .eslintrc .eslintrc.js .eslintrc.cjs .eslintrc.json .prettierrc .prettierrc.js .prettierrc.json
    .flake8 .pylintrc .pre-commit-config.yaml .golangci.yml .golangci.yaml .rubocop.yml .clang-format
    .gitlab-ci.yml .editorconfig phpstan.neon phpunit.xml .swiftlint.yml renovate.json codecov.yml
    .tool-versions .ruby-version .node-version .swiftformat .swift-format .clang-tidy .dockerignore
    .rspec .stylelintrc .babelrc phpstan.neon.dist phpunit.xml.dist CODEOWNERS
    """
)
_CONFIG_SCRIPT = re.compile(r"[a-z]+\.config\.[cm]?[jt]s")

CODE_ROOTS = words(
    """
    src app apps packages crates internal pkg cmd libs modules services components docs test tests e2e scripts
    """
)
"""Names that projects give to their own top folders."""
USUAL_FOLDERS = CODE_ROOTS | words(
    """
    .github .circleci .husky api backend client config configs db deploy doc docker frontend infra lib
    examples locales migrations ops prisma public server spec specs testdata tools types utils web
    """
)

_IN_EVERY_PROJECT = words(
    "AGENTS.md CLAUDE.md GEMINI.md SKILL.md MEMORY.md README.md copilot-instructions.md settings.json"
)
_FOR_PEOPLE = words("readme contributing changelog license security code_of_conduct")
# Web sites, and names that a framework gives to a kind of file.
_NOT_ONE_FILE = words(
    """
    docs.rs lib.rs esm.sh bun.sh skills.sh index.ts index.tsx mod.rs page.tsx layout.tsx loading.tsx
    error.tsx not-found.tsx route.ts main.tf variables.tf outputs.tf
    """
)
# An ending (`.d.ts`), a library (`Three.js`), a design token (`theme.radii.md`), a header, a host, a member.
_LOOKALIKE = r"[._].*|\w+\.js|[a-z.]+\.md|.*\.(?:h|hpp)|.*\..*\.sh|(?:self|this)\..*"


def extension(path: str) -> str:
    stem, _, ending = basename(path).rpartition(".")
    return ending if stem else ""


@lru_cache(maxsize=4096)
def is_file_name(path: str) -> bool:
    return extension(path) in _EXTENSIONS or is_tool_config(path)


def is_tool_config(path: str) -> bool:
    name = basename(path)
    return name in _CONFIG_NAMES or bool(_CONFIG_SCRIPT.fullmatch(name))


def is_in_every_project(path: str) -> bool:
    return basename(path) in _IN_EVERY_PROJECT


def is_for_people(path: str) -> bool:
    """A project has these with or without agents."""
    return basename(path).partition(".")[0].lower() in _FOR_PEOPLE


def surely_names_one_file(name: str) -> bool:
    """Whether a name with no folder is a project's own source file or document."""
    if "/" in name or name in _NOT_ONE_FILE or re.fullmatch(_LOOKALIKE, name):
        return False
    return extension(name) in AUTHORED_EXTENSIONS


def is_a_note(name: str) -> bool:
    """Notes are often kept outside, as in an agent's memory. A project's own documents have capital names."""
    return extension(name) == "md" and not name.removesuffix(".md").isupper()


def is_a_changelog(path: str) -> bool:
    """A changelog tells of things as they were. In an agent's folder, the name may be a command's."""
    return basename(path).lower() in ("changelog.md", "changes.md", "history.md") and not is_hidden(path)

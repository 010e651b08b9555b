"""Well-known runtimes, libraries and tools: what people call them, and what manifests do."""

import re
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

# A title, other names after "/", and after "=" its packages if they are named otherwise.
_RUNTIMES = """
    Node.js/Node=node, Python/CPython=python, Go/Golang=go, Rust/MSRV/rustc=rust, Ruby, PHP,
    Java/JDK/OpenJDK=java, .NET/dotnet/.NET SDK/.NET Core/ASP.NET Core=dotnet, Elixir, Kotlin, Dart,
    Flutter, Deno, Bun, pnpm, Yarn, npm, Gradle, Spring Boot=spring-boot, PostgreSQL/Postgres=postgres,
    MySQL, Terraform, Zig,
    MariaDB, Redis, MongoDB=mongo, Swift, Rust edition/edition=rust-edition, Erlang/OTP=erlang, Scala, sbt,
    Maven, CMake, iOS, macOS, minSdk/minSdkVersion=min-sdk, targetSdk/targetSdkVersion=target-sdk,
    compileSdk/compileSdkVersion=compile-sdk
"""
# Those that do one job stand in one row, so the presence of one explains the absence of another.
# A row goes on after a comma.
_BY_JOB = {
    "package.json": """
        ESLint, oxlint, Biome=@biomejs/biome, TSLint
        Prettier, oxfmt, Biome=@biomejs/biome, dprint
        Jest, Vitest, Mocha, Jasmine, Karma
        Cypress, Playwright=@playwright/test playwright, Puppeteer
        webpack, Vite, Rspack=@rspack/core, Create React App=react-scripts, tsup, tsdown, Rollup, esbuild,
        unbuild
        Lerna, Nx, Turborepo=turbo
        Husky, Lefthook, simple-git-hooks
        Prisma=prisma @prisma/client, Drizzle/Drizzle ORM=drizzle-orm, TypeORM, Sequelize, Mongoose, Knex,
        Kysely
        Redux/Redux Toolkit=redux @reduxjs/toolkit, Zustand, MobX, Jotai, Recoil
        Vuex, Pinia
        Express/Express.js=express, Fastify, Hono, Koa, NestJS=@nestjs/core, Elysia
        Tailwind CSS/Tailwind=tailwindcss, styled-components, UnoCSS
        Material UI/MUI=@mui/material, Chakra UI=@chakra-ui/react, Ant Design=antd, Mantine=@mantine/core
        Moment.js=moment, Day.js=dayjs, date-fns, Luxon
        Zod, Yup, Joi, Valibot
        TanStack Query/React Query=@tanstack/react-query react-query @tanstack/vue-query @tanstack/query-core,
        SWR
        React Router=react-router react-router-dom, TanStack Router=@tanstack/react-router
        React Hook Form=react-hook-form, Formik, TanStack Form=@tanstack/react-form
        NextAuth/NextAuth.js=next-auth, Better Auth=better-auth
        Winston, Pino
        React, Vue/Vue.js=vue, Angular=@angular/core, Svelte, Preact, SolidJS=solid-js
        Next.js=next, Nuxt, SvelteKit=@sveltejs/kit, Astro, Gatsby, Docusaurus=@docusaurus/core, VitePress
        Electron, Tauri=tauri @tauri-apps/api
        TypeScript
        React Native=react-native
        React Navigation=@react-navigation/native
        Expo/Expo SDK=expo
        Storybook
        Axios
        Lodash=lodash lodash-es
        Framer Motion=framer-motion motion
        Three.js=three
        Socket.IO=socket.io socket.io-client
        tRPC=@trpc/server @trpc/client
        Recharts, Chart.js=chart.js, ECharts, D3/D3.js=d3
        Apollo Client=@apollo/client, urql
        Radix UI/Radix=radix-ui, Headless UI=@headlessui/react @headlessui/vue, daisyUI, Bootstrap, Vuetify
        Lucide=lucide-react lucide, Heroicons=@heroicons/react
        i18next, next-intl, vue-i18n
        BullMQ, Inngest
        TipTap=@tiptap/core, Lexical
        Testing Library/React Testing Library=@testing-library/react, Enzyme
        Passport/Passport.js=passport
        Supertest
        MSW
        Stylelint
        Changesets=@changesets/cli, semantic-release, release-it
        lint-staged
        commitlint=@commitlint/cli
        nodemon, ts-node
        jQuery
        Alpine.js=alpinejs
        GSAP
        Leaflet
        Nodemailer
        XState
        RxJS
        htmx=htmx.org
        Commander.js=commander, yargs, oclif=@oclif/core
        Clerk=@clerk/nextjs @clerk/clerk-react
        Knip
        TanStack Table=@tanstack/react-table @tanstack/vue-table
        React Flow=reactflow @xyflow/react
        Monaco Editor=monaco-editor @monaco-editor/react, CodeMirror=codemirror @codemirror/view
        Vue Router=vue-router
        VueUse=@vueuse/core
        Immer
        Multer
        Cheerio
        NativeWind
        Vercel AI SDK/Vercel AI=ai
    """,
    "pyproject.toml requirements.txt setup.py Pipfile": """
        Ruff, Black, isort, Flake8, Pylint, yapf, autopep8
        mypy, Pyright, basedpyright, Pyrefly, ty
        tox, nox
        Django, Flask, FastAPI
        SQLAlchemy, Peewee, SQLModel
        Celery, Dramatiq
        Pydantic
        Alembic
        PyTorch=torch, TensorFlow
        LangChain
        structlog, Loguru
        pytest
        httpx, aiohttp
        Uvicorn, Gunicorn
        Typer
        pandas, Polars
        NumPy
        scikit-learn=scikit-learn sklearn
        Streamlit, Gradio
        LangGraph
        LlamaIndex=llama-index
        ChromaDB
        BeautifulSoup=beautifulsoup4 bs4
        Selenium
        Sphinx, MkDocs
        Jinja2=jinja2
        Matplotlib, Plotly
        APScheduler
        Bandit
        asyncpg, psycopg=psycopg psycopg-binary, psycopg2=psycopg2 psycopg2-binary
        Django REST Framework=djangorestframework
        SciPy
        OpenCV=opencv-python opencv-python-headless cv2
        LiteLLM
    """,
    "Gemfile": """
        Rails/Ruby on Rails=rails railties, Sinatra
        RSpec=rspec rspec-rails rspec-core
        Sidekiq, Resque, Solid Queue=solid-queue, GoodJob=good-job
        Devise
        Pundit, CanCanCan
        RuboCop
        Hotwire=turbo-rails stimulus-rails @hotwired/turbo @hotwired/stimulus
        FactoryBot=factory-bot factory-bot-rails
        Capybara
        ViewComponent=view-component
        Pagy, Kaminari
        Brakeman
        Ransack
        PaperTrail=paper-trail
        CarrierWave
        WebMock
    """,
    "composer.json": """
        Laravel=laravel/framework illuminate/support, Symfony=symfony/framework-bundle
        PHPUnit=phpunit/phpunit
        PHPStan/Larastan=phpstan/phpstan larastan/larastan nunomaduro/larastan, Psalm=vimeo/psalm
        Pest=pestphp/pest
        Filament=filament/filament
        Rector=rector/rector
        Livewire=livewire/livewire
    """,
    "Cargo.toml": """
        Axum, Actix/Actix Web=actix-web
        Diesel, SQLx, SeaORM=sea-orm
        Tokio
        thiserror
        Rayon
    """,
    "go.mod": """
        Gin=github.com/gin-gonic/gin, go-chi=github.com/go-chi/chi, Gorilla Mux=github.com/gorilla/mux
        GORM=gorm.io/gorm
        Cobra=github.com/spf13/cobra
        Viper=github.com/spf13/viper
        Logrus=github.com/sirupsen/logrus, zerolog=github.com/rs/zerolog
    """,
    "mix.exs": """
        Phoenix
        Oban
        Credo
    """,
    "build.gradle build.gradle.kts libs.versions.toml pom.xml": """
        JUnit=junit junit-jupiter junit-jupiter-api junit-bom, TestNG, Kotest
        Mockito=mockito mockito-core, MockK
        Hilt=hilt hilt-android, Koin=koin koin-core koin-android koin-bom
        Retrofit, Ktor
        Flyway=flyway flyway-core, Liquibase=liquibase liquibase-core
        Lombok
        MapStruct
        Testcontainers
        Robolectric
        Gson, Moshi
        KotlinPoet
        OkHttp
        AssertJ=assertj assertj-core
    """,
    "pubspec.yaml": """
        Riverpod=flutter-riverpod hooks-riverpod riverpod, GetX=get
        GoRouter=go-router, AutoRoute=auto-route
        Dio
        Freezed
    """,
    "Package.swift Podfile": """
        Alamofire
        SnapKit
        RxSwift
    """,
    ".csproj": """
        xUnit, NUnit, MSTest
        Moq, NSubstitute, FakeItEasy
        FluentAssertions, Shouldly
        Serilog, NLog
        Entity Framework Core/EF Core=microsoft.entityframeworkcore microsoft.entityframeworkcore.design
        MediatR
        AutoMapper
        Dapper
    """,
    "package.json pyproject.toml requirements.txt go.mod Cargo.toml pom.xml build.gradle.kts": """
        OpenTelemetry
        Sentry
        Supabase
        Firebase
        PostHog
    """,
}
BROUGHT_BY = dict.fromkeys(("vite", "vitest", "oxlint", "oxfmt", "tsdown", "rolldown"), "vite-plus")
"""Tools that a project has by depending on one package that bundles them."""
_IGNORED = re.compile(r"[\s._-]+")


class Technology(NamedTuple):
    title: str
    packages: tuple[str, ...]
    manifests: tuple[str, ...] = ()
    """The names of the files that would declare it. A runtime has none."""
    rivals: tuple[str, ...] = ()
    """The titles of others that do its job."""
    names: tuple[str, ...] = ()


def technology(name: str) -> Technology | None:
    return by_name().get(spelling(name))


def spelling(name: str) -> str:
    """One for "Next.js" and "NextJS". The dot of ".NET" tells it from a word."""
    return name[:1].lower() + _IGNORED.sub("", name[1:].lower())


@cache
def by_name() -> Mapping[str, Technology]:
    rows = [
        ("", _RUNTIMES),
        *((key, row) for key, text in _BY_JOB.items() for row in re.split(r"(?<!,)\n", text.strip())),
    ]
    found: dict[str, Technology] = {}
    for manifests, row in rows:
        entries = [entry.strip().partition("=") for entry in row.split(",")]
        titles = [names.partition("/")[0] for names, _, _ in entries]
        for title, (names, _, packages) in zip(titles, entries, strict=True):
            rivals = tuple(other for other in titles if manifests and other != title)
            known = Technology(
                title,
                (*(packages or title.lower()).split(),),
                (*manifests.split(),),
                rivals,
                (*names.split("/"),),
            )
            found |= dict.fromkeys(map(spelling, names.split("/")), known)
    return found

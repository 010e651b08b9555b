"""Names of languages, platforms and services, which a stack list gives and a manifest seldom declares."""

import re

from ctxaudit.base.lists import words

_WELL_KNOWN = words("""
    python javascript typescript java kotlin swift go golang rust ruby php elixir erlang scala dart c# c++
    html html5 css css3 sass scss sql bash lua zig node nodejs deno bun jvm net aspnet dotnet webassembly
    npm pnpm yarn uv poetry pip cargo gradle maven cmake bazel composer turborepo nx vite webpack rollup
    esbuild react next nextjs vue nuxt angular svelte sveltekit astro remix electron tauri flutter expo
    swiftui jetpack tailwind tailwindcss shadcn radix bootstrap express fastify nestjs hono django flask
    fastapi rails laravel symfony spring phoenix gin tokio axum pytorch tensorflow langchain prisma drizzle
    sqlalchemy hibernate postgres postgresql mysql mariadb sqlite mongodb redis elasticsearch opensearch
    dynamodb clickhouse duckdb kafka rabbitmq graphql grpc supabase firebase firestore docker kubernetes
    helm terraform nginx ubuntu aws gcp azure vercel netlify cloudflare heroku grafana prometheus sentry
    stripe twilio auth0 oauth jwt openai anthropic gemini ollama jest vitest playwright cypress pytest junit
    rspec eslint prettier biome ruff
""")
_NAME = re.compile(r"[A-Za-z@][\w@.+#-]*")
_VERSIONED = re.compile(r"\b([A-Z][\w.]{1,30}) v?\d{1,2}\.[\dx]")


def names_in(text: str) -> list[str]:
    """Each word as a package would spell it: "Next.js" gives `nextjs` and `next`."""
    spelled = (word.lower().strip("@.") for word in _NAME.findall(text))
    return [name for word in spelled for name in (word.replace(".", ""), word.removesuffix(".js"))]


def is_well_known(name: str) -> bool:
    return name in _WELL_KNOWN


def versioned_in(text: str) -> str | None:
    """The first name that has a version after it, such as "Zeek 6.x"."""
    found = _VERSIONED.search(text)
    return found[1].lower() if found else None

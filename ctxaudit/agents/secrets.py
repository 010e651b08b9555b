"""Files that hold credentials. The audit sizes them and never reads them."""

from ctxaudit.repo import Repo
from ctxaudit.repo.paths import basename

_NAMES = frozenset(
    {".env", ".envrc", ".netrc", ".pgpass", ".pypirc", ".git-credentials", ".dev.vars", "credentials"}
    | {"credentials.json", "id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"}
    | {f"secrets.{extension}" for extension in ("json", "yaml", "yml", "toml")}
)
_SUFFIXES = (".env", ".pem", ".key", ".p12", ".pfx")
_OBJECTS_IN_CODE = ("process.env", "import.meta.env", "deno.env", "bun.env")
ENV_TEMPLATES = (".env.example", ".env.sample", ".env.template")
_NOT_THE_REAL_ONE = frozenset({"example", "sample", "template", "dist", "defaults", "schema", "tpl", "md"})


def holds_secrets(path: str) -> bool:
    name = basename(path).lower()
    if name not in _NAMES and not name.startswith(".env.") and not name.endswith(_SUFFIXES):
        return False
    return name not in _OBJECTS_IN_CODE and _NOT_THE_REAL_ONE.isdisjoint(name.split("."))


def safe_text(repo: Repo, path: str) -> str:
    """Empty for a file of secrets, for a link to one, and for one that cannot be read."""
    return "" if holds_secrets(repo.resolve(path) or path) else repo.text(path) or ""

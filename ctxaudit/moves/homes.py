"""The folder that moved text goes to, and the links that lead there."""

from urllib.parse import quote

from ctxaudit.agents.pointed_to import DOCS_FOLDERS, OWN_FOLDER, SUBFOLDER
from ctxaudit.base.lists import words
from ctxaudit.base.memo import fact
from ctxaudit.repo import Repo
from ctxaudit.repo.ignore import is_ignored
from ctxaudit.repo.paths import basename, join, lineage, parent, route_to

_SITE_AT_THE_ROOT = ("mkdocs.", "zensical.", "docfx.json", ".gitbook.", "book.toml", ".readthedocs.")
_SERVED_FOLDERS = words("public static site www pages content")
_SITE_FILES = words("""
    conf.py _config.yml _quarto.yml antora.yml hugo. config.toml make.jl SUMMARY.md package.json docusaurus.
    .vitepress .vuepress astro. docs.json mint.json meta.json _meta. _sidebar.md _category_. toc.yml CNAME
    .nojekyll index.html index.rst index.mdx
""")
"""How their names start."""


@fact
def documents_folder(repo: Repo) -> str | None:
    """In the repository's own docs, unless those are published or git-ignored. None if no place will do."""
    docs = next((name for name in DOCS_FOLDERS if name in repo.folders), DOCS_FOLDERS[0])
    choices = [] if is_published(repo, docs) else [f"{docs}/{SUBFOLDER}"]
    return next((it for it in (*choices, OWN_FOLDER) if can_hold(repo, f"{it}/reference.md")), None)


def can_hold(repo: Repo, path: str) -> bool:
    """Whether a file at this path would be committed, with nothing but folders on the way to it."""
    folders = lineage(parent(path))[1:]
    is_blocked = any(
        repo.is_link(it) or it in repo.submodules or (repo.exists(it) and not repo.is_dir(it))
        for it in folders
    )
    return not is_blocked and not is_ignored(repo, path)


def is_published(repo: Repo, folder: str) -> bool:
    """Whether it is served as it is, or lies in a docs folder from which a site is built."""
    if not _SERVED_FOLDERS.isdisjoint(folder.split("/")):
        return True
    docs = folder.partition("/")[0]
    if docs not in DOCS_FOLDERS:
        return False
    beside = (name for holder in ("website", "site") for name in repo.children(holder))
    within = (name for holder in ("", "source", "src") for name in repo.children(join(docs, holder)))
    return (
        any(name.startswith(_SITE_AT_THE_ROOT) for name in repo.children(""))
        or any(name.startswith("docusaurus.") for name in beside)
        or any(name.startswith((*_SITE_AT_THE_ROOT, *_SITE_FILES)) for name in within)
    )


def relative(source: str, path: str) -> str:
    """A link target that leads from the file `source` to `path`."""
    return quote(route_to(path, parent(source)), safe="/@+$,=", errors="surrogateescape")


def link(source: str, path: str) -> str:
    """An agent may take a target that climbs to be from the root, so then the label is the whole path."""
    target = relative(source, path)
    is_plain = not target.startswith("../") and basename(path).islower()
    return f"[{basename(path) if is_plain else path}]({target})"

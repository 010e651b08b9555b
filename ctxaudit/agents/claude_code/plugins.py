"""Claude Code plugins that a repository publishes or uses."""

from collections.abc import Iterator, Sequence

from ctxaudit.agents.definition import NamedFile, Role
from ctxaudit.agents.projects import holders
from ctxaudit.base.memo import fact
from ctxaudit.repo import Repo
from ctxaudit.repo.data import dig, items, load_json, strings
from ctxaudit.repo.paths import basename, join

MANIFEST, _MARKETPLACE = ".claude-plugin/plugin.json", ".claude-plugin/marketplace.json"
_PARTS: dict[str, Role] = {"commands": "command", "agents": "subagent"}


@fact
def plugins(repo: Repo) -> Sequence[tuple[str, object]]:
    """Each plugin's folder with its manifest. A marketplace's entry may stand in for the manifest."""
    found = [(folder, load_json(repo, join(folder, MANIFEST))) for folder in holders(repo, MANIFEST)]
    for folder in holders(repo, _MARKETPLACE):
        entries = dig(load_json(repo, join(folder, _MARKETPLACE)), "plugins")
        for entry in items(entries):
            found += ((join(folder, source), entry) for source in strings(entry, "source"))
    return [(folder, manifest) for folder, manifest in found if repo.is_dir(folder)]


def plugin_files(repo: Repo) -> Iterator[NamedFile]:
    """Paths in the manifest take the place of the usual folder."""
    for folder, manifest in plugins(repo):
        for part, role in _PARTS.items():
            for place in (join(folder, name) for name in strings(manifest, part) or [part]):
                for path in [place] if repo.is_file(place) else repo.walk(place):
                    if path.endswith(".md") and basename(path).lower() != "readme.md":
                        yield path, role, folder

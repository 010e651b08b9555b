"""Tools that do nothing but check or add licence headers, in any language."""

from collections.abc import Iterator

from ctxaudit.repo import Repo
from ctxaudit.toolchain.linters.files import every_above
from ctxaudit.toolchain.linters.model import Origin, Setting
from ctxaudit.toolchain.linters.topics import Topic as T

_CONFIGS = {".licenserc.yaml": "license-eye", ".copywrite.hcl": "copywrite", "licenserc.toml": "HawkEye"}
# The file, the tool, and what else the file must hold: Mycila also publishes libraries.
_MENTIONS = (
    ("Makefile", "addlicense"),
    ("pom.xml", "apache-rat-plugin"),
    ("pom.xml", "com.mycila", "license-"),
)


def settings(repo: Repo, path: str) -> Iterator[Setting]:
    for name, tool, *others in (*_CONFIGS.items(), *_MENTIONS):
        # A module's own pom.xml inherits the plugins of those above it.
        for file in every_above(repo, path, name):
            if name in _CONFIGS or all(word in (repo.text(file) or "") for word in (tool, *others)):
                origin = Origin(file, (tool,), f"sets up {tool}")
                yield Setting(T.LICENSE_HEADER, True, tool, origin, "partly")

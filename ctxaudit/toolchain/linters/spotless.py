"""Spotless in a Gradle or Maven build, for Java and Kotlin."""

import re
from collections.abc import Iterator

from ctxaudit.repo import Repo
from ctxaudit.repo.paths import join
from ctxaudit.toolchain.linters.files import upwards
from ctxaudit.toolchain.linters.model import Meaning, Origin, Setting, enforced
from ctxaudit.toolchain.linters.topics import Topic as T

_COMMENT = re.compile(r"^[ \t]*+//.*|<!--(?s:.*?)(?:-->|\Z)", re.MULTILINE)
_IMPORTS = (T.IMPORT_ORDER, T.UNUSED_IMPORTS)
_GOOGLE = ((T.STYLE_GUIDE, "google"), (T.LINE_LENGTH, 100), *_IMPORTS)
_STEPS: dict[str, tuple[Meaning, ...]] = {
    "forbidWildcardImports": (T.WILDCARD_IMPORTS,),
    "importOrder": (T.IMPORT_ORDER,),
    "licenseHeader": (T.LICENSE_HEADER,),
    "removeUnusedImports": (T.UNUSED_IMPORTS,),
}
_FORMATTERS: dict[str, dict[str, tuple[Meaning, ...]]] = {
    "java": {
        "googleJavaFormat": _GOOGLE,
        "palantirJavaFormat": ((T.LINE_LENGTH, 120), (T.INDENT, 4), *_IMPORTS),
    },
    "kt": {"ktfmt": _IMPORTS},
}


def settings(repo: Repo, path: str) -> Iterator[Setting]:
    """Each is `partly`, since a build script can aim a step at any files."""
    names = ("build.gradle.kts", "build.gradle", "pom.xml")
    for file in (join(folder, name) for folder in upwards(path) for name in names):
        if "spotless" not in (text := repo.text(file) or ""):
            continue
        text = _COMMENT.sub("", text)
        for step, meanings in (_STEPS | _FORMATTERS[path.rpartition(".")[2]]).items():
            if step in text:
                if step == "googleJavaFormat":
                    meanings = (*meanings, (T.INDENT, 4 if "aosp" in text.lower() else 2))
                yield from enforced(meanings, "Spotless", Origin(file, (step,), f"runs {step}"), "partly")

"""Spotless in a Gradle or Maven build, for Java and Kotlin."""

from collections.abc import Iterator

from ctxaudit.repo import Repo
from ctxaudit.toolchain.linters import jvm_builds
from ctxaudit.toolchain.linters.model import Meaning, Origin, Setting, enforced
from ctxaudit.toolchain.linters.topics import Topic as T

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
    for file, text in jvm_builds.mentioning(repo, path, "spotless"):
        for step, meanings in (_STEPS | _FORMATTERS[path.rpartition(".")[2]]).items():
            if step in text:
                if step == "googleJavaFormat":
                    meanings = (*meanings, (T.INDENT, 4 if "aosp" in text.lower() else 2))
                yield from enforced(meanings, "Spotless", Origin(file, (step,), f"runs {step}"), "partly")

"""The TypeScript compiler."""

from collections.abc import Iterator, Sequence

from ctxaudit.base.memo import fact
from ctxaudit.repo import Repo
from ctxaudit.repo.data import dig, load_json, strings, table
from ctxaudit.toolchain.linters import files, packages
from ctxaudit.toolchain.linters.model import Option, Options, Origin, Setting, enforced
from ctxaudit.toolchain.linters.topics import Topic as T

_STRICT_BASES = (
    "@tsconfig/node",
    "@tsconfig/strictest",
    "@tsconfig/recommended",
    "astro/tsconfigs/strict",
    "@vue/tsconfig",
)
_SWITCHES = {
    "strict": (T.STRICT_TYPES,),
    "noUnusedLocals": (T.UNUSED_VARIABLES, T.UNUSED_IMPORTS),
    "noUnusedParameters": (T.UNUSED_PARAMETERS,),
    "noFallthroughCasesInSwitch": (T.FALLTHROUGH,),
    "verbatimModuleSyntax": (T.TYPE_IMPORTS,),
    "isolatedDeclarations": (T.EXPORT_TYPES,),
    "erasableSyntaxOnly": (T.ENUMS,),
}
_CHECKING_OPTIONS = ("no", "strict", "exact", "verbatim", "erasable", "useUnknown", "isolated", "force")
_UNDER_STRICT = {"noImplicitAny": T.IMPLICIT_ANY, "strictNullChecks": T.NULL_CHECKS}


def settings(repo: Repo, path: str) -> Iterator[Setting]:
    config = files.nearest(repo, path, "tsconfig.json")
    if config is None or files.matches(strings(load_json(repo, config), "exclude"), path, config):
        return
    project = _project(repo, config, path)
    yield from _enforced_by(repo, project)
    is_module = dig(load_json(repo, files.nearest(repo, path, "package.json") or ""), "type") == "module"
    module, origin = _options(repo, project).get("module")
    if is_module and str(module).lower() in ("node16", "node18", "node20", "nodenext"):
        yield Setting(T.IMPORT_EXTENSIONS, True, "TypeScript", origin)
        if str(module).lower() != "node16":
            yield Setting(T.JSON_IMPORTS, True, "TypeScript", origin)


def _project(repo: Repo, config: str, path: str) -> str:
    """A configuration with no files of its own hands them to the projects that it refers to."""
    data = load_json(repo, config)
    for reference in files.items(dig(data, "references")) if dig(data, "files") == [] else ():
        for name in strings(reference, "path"):
            project = packages.resolve(repo, config, name if name.startswith(".") else f"./{name}")
            if project and files.matches(strings(load_json(repo, project), "include"), path, project):
                return project
    return config


@fact
def _options(repo: Repo, config: str) -> Options:
    def bases(file: str) -> list[str]:
        return [
            base
            for name in strings(load_json(repo, file), "extends")
            if (base := packages.resolve(repo, file, name))
        ]

    options = Options("TypeScript", Origin(config, (), ""))
    for file in files.inherited(config, bases):
        data = load_json(repo, file)
        for name in strings(data, "extends"):
            if name.startswith(_STRICT_BASES):
                options.given["strict"] = Option(True, Origin(file, ("extends",), f"{name} sets strict"))
        options.add(file, table(data, "compilerOptions"), "compilerOptions")
    return options


@fact
def _enforced_by(repo: Repo, config: str) -> Sequence[Setting]:
    options = _options(repo, config)
    found = [
        Setting(T.NAMED_RULE, name, "TypeScript", origin)
        for name, (value, origin) in options.given.items()
        if value is True and name.startswith(_CHECKING_OPTIONS) and name != "noEmit"
    ]
    for name, topics in _SWITCHES.items():
        if (switch := options.get(name)).value is True:
            found += enforced(topics, "TypeScript", switch.origin)
    for name, topic in _UNDER_STRICT.items():
        if (switch := options.given.get(name, options.get("strict"))).value is True:
            found += enforced((topic, (T.NAMED_RULE, name)), "TypeScript", switch.origin)
    return found

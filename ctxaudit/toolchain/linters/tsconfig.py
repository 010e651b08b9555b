"""The TypeScript compiler."""

import re
from collections.abc import Iterator, Sequence

from ctxaudit.base.memo import fact
from ctxaudit.repo import Repo, patterns
from ctxaudit.repo.data import dig, items, load_json, strings, table
from ctxaudit.repo.paths import basename, join, parent
from ctxaudit.toolchain.linters import files, packages
from ctxaudit.toolchain.linters.model import Option, Options, Origin, Setting, enforced
from ctxaudit.toolchain.linters.topics import SUFFIXES
from ctxaudit.toolchain.linters.topics import Topic as T

_STRICT_BASES = (
    "@tsconfig/node",
    "@tsconfig/strictest",
    "@tsconfig/recommended",
    "astro/tsconfigs/strict",
    "@vue/tsconfig",
    "@total-typescript/tsconfig",
    "@sindresorhus/tsconfig",
    "@electron-toolkit/tsconfig",
    "@react-native/typescript-config",
    "@tsconfig/bun",
)
_SWITCHES = {
    "noUnusedLocals": (T.UNUSED_VARIABLES, T.UNUSED_IMPORTS),
    "noUnusedParameters": (T.UNUSED_PARAMETERS,),
    "noFallthroughCasesInSwitch": (T.FALLTHROUGH,),
    "verbatimModuleSyntax": (T.TYPE_IMPORTS,),
    "isolatedDeclarations": (T.EXPORT_TYPES,),
    "erasableSyntaxOnly": (T.ENUMS,),
}
_CHECKING_OPTIONS = (
    "no",
    "strict",
    "exact",
    "verbatim",
    "erasable",
    "useUnknown",
    "isolated",
    "force",
    "checkJs",
)
_ALLOWING_TS = ("allowImportingTsExtensions", "rewriteRelativeImportExtensions")
_UNDER_STRICT = {"noImplicitAny": T.IMPLICIT_ANY, "strictNullChecks": T.NULL_CHECKS}
_STRICT_FAMILY = ("strict", "noImplicitAny", "noImplicitThis", "useUnknownInCatchVariables", "alwaysStrict")
_FIRST_STRICT_RELEASE = 6
_FILE_LISTS = ("files", "include", "exclude")


def settings(repo: Repo, path: str) -> Iterator[Setting]:
    configs = (
        files.first_in(repo, folder, ("tsconfig.json", "jsconfig.json")) for folder in files.upwards(path)
    )
    projects = (project for config in configs if config for project in _projects(repo, config))
    project = next((each for each in projects if _covers(_options(repo, each), path)), None)
    if project is None or _options(repo, project).get("noCheck").value is True:
        return
    if not path.endswith(SUFFIXES["typescript"]) and _options(repo, project).get("checkJs").value is not True:
        return
    yield from _enforced_by(repo, project)
    is_module = dig(load_json(repo, files.nearest(repo, path, "package.json") or ""), "type") == "module"
    module, origin = _options(repo, project).get("module")
    if is_module and str(module).lower() in ("node16", "node18", "node20", "nodenext"):
        # Where `.ts` is allowed, `.js` passes as well.
        takes_both = any(_options(repo, project).get(name).value is True for name in _ALLOWING_TS)
        yield Setting(T.IMPORT_EXTENSIONS, True, "TypeScript", origin, variant="" if takes_both else "js")
        if str(module).lower() != "node16":
            yield Setting(T.JSON_IMPORTS, True, "TypeScript", origin)


@fact
def _projects(repo: Repo, config: str) -> Sequence[str]:
    """A configuration, then those that it refers to."""
    references = items(load_json(repo, config), "references")
    names = (name for reference in references for name in strings(reference, "path"))
    return [config, *filter(None, (packages.resolve(repo, config, f"./{name}") for name in names))]


def _covers(options: Options, path: str) -> bool:
    """The compiler also checks the files that these import. That is not counted."""
    named, included, excluded = (_places(options, name) for name in _FILE_LISTS)
    if options.given.keys().isdisjoint(("files", "include")):
        included = [parent(options.home.path)]
    # A last name with no wildcard and no extension is a folder.
    globs = (glob if {*basename(glob)} & {*".*?"} else join(glob, "**") for glob in included)
    is_included = any(patterns.glob(glob)(path) for glob in globs)
    return path in named or (is_included and not files.matches(excluded, path, ""))


def _places(options: Options, name: str) -> list[str]:
    """From the root. A list is relative to the file that holds it, which may be a base."""
    globs, origin = options.get(name)
    return [
        join(parent(options.home.path), glob.replace("${configDir}", "."))
        if glob.startswith("${configDir}")
        else join(parent(origin.path), glob)
        for glob in strings(globs)
    ]


@fact
def _options(repo: Repo, config: str) -> Options:
    def bases(file: str) -> list[str]:
        names = strings(load_json(repo, file), "extends")
        return list(filter(None, (packages.resolve(repo, file, name) for name in names)))

    options = Options("TypeScript", Origin(config, (), ""))
    if _is_strict_by_default(repo, config):
        options.given["strict"] = options.get("strict", True)
    for file in files.inherited(config, bases):
        data = table(load_json(repo, file))
        for name in strings(data, "extends"):
            if name.startswith(_STRICT_BASES):
                options.given["strict"] = Option(True, Origin(file, ("extends",), f"{name} sets strict"))
                if name.startswith("@electron-toolkit/"):
                    origin = Origin(file, ("extends",), f"{name} turns noImplicitAny off")
                    options.given["noImplicitAny"] = Option(False, origin)
            elif options.get("strict").origin.is_default and not packages.resolve(repo, file, name):
                options.given.pop("strict", None)
        options.add(file, table(data, "compilerOptions"), "compilerOptions")
        options.add(file, {name: data[name] for name in _FILE_LISTS if name in data})
    return options


def _is_strict_by_default(repo: Repo, config: str) -> bool:
    major = re.match(r"[~^>= ]*(\d{1,3})", packages.dependency(repo, config, "typescript") or "")
    return major is not None and int(major[1]) >= _FIRST_STRICT_RELEASE


@fact
def _enforced_by(repo: Repo, config: str) -> Sequence[Setting]:
    options = _options(repo, config)
    found = [
        Setting(T.NAMED_RULE, name, "TypeScript", origin)
        for name, (value, origin) in options.given.items()
        if value is True and name.startswith(_CHECKING_OPTIONS) and name not in ("noEmit", "strict")
    ]
    if (strict := options.get("strict")).value is True:
        is_whole = all(each.value for name, each in options.given.items() if name.startswith(_STRICT_FAMILY))
        found += enforced((T.STRICT_TYPES,), "TypeScript", strict.origin, "checks" if is_whole else "partly")
    for name, topics in _SWITCHES.items():
        if (switch := options.get(name)).value is True:
            found += enforced(topics, "TypeScript", switch.origin)
    for name in ("isolatedModules", "verbatimModuleSyntax"):
        if (switch := options.get(name)).value is True:
            found.append(Setting(T.IDIOM, "type-exports", "TypeScript", switch.origin, "partly"))
    for name, topic in _UNDER_STRICT.items():
        if (switch := options.given.get(name, options.get("strict"))).value is True:
            found += enforced((topic, (T.NAMED_RULE, name)), "TypeScript", switch.origin)
    return found

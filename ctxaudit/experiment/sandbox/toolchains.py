"""The programs that the user has installed, found so that a sandbox can show them and nothing around them."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

# Version managers look under HOME, which a trial does not share. Each has a variable that says where instead.
_MANAGERS = {
    "ASDF_DATA_DIR": ".asdf",
    "DOTNET_ROOT": None,
    "GOROOT": None,
    "JAVA_HOME": None,
    "MISE_DATA_DIR": ".local/share/mise",
    "PYENV_ROOT": ".pyenv",
    "RBENV_ROOT": ".rbenv",
    "RUSTUP_HOME": ".rustup",
    "UV_PYTHON_INSTALL_DIR": ".local/share/uv/python",
    "VOLTA_HOME": ".volta",
}
_VERSION_CHOICES = ("PYENV_VERSION", "RBENV_VERSION", "RUSTUP_TOOLCHAIN")
_CERTIFICATES = ("SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE", "PIP_CERT", "NODE_EXTRA_CA_CERTS")
_PROXIES = ("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY")
_ADDRESSES = (
    *_PROXIES,
    *map(str.lower, _PROXIES),
    *("PIP_INDEX_URL", "PIP_EXTRA_INDEX_URL", "PIP_PROXY", "PIP_TRUSTED_HOST", "GOPROXY", "GOPRIVATE"),
    *("UV_DEFAULT_INDEX", "UV_INDEX", "UV_INDEX_URL", "UV_EXTRA_INDEX_URL"),
    *("NPM_CONFIG_REGISTRY", "npm_config_registry", "YARN_NPM_REGISTRY_SERVER"),
)
_SIGNS_OF_AN_INSTALL = ("lib", "libexec", "pyvenv.cfg")
_MAX_LINK_HOPS = 10


@dataclass(frozen=True, slots=True)
class Toolchains:
    places: frozenset[Path]
    variables: dict[str, str]
    """PATH among them."""
    network_variables: dict[str, str]
    private_addresses: dict[str, str]
    """Proxies and indexes with a credential in them. Only a setup gets these."""


def find_toolchains(hidden: Sequence[Path]) -> Toolchains:
    """Nothing in `hidden` is offered but a virtual environment or node_modules."""
    home = Path.home()

    def may_show(place: Path) -> bool:
        real = place.resolve()
        if any(private.resolve().is_relative_to(real) for private in (home, home / ".local", *hidden)):
            return False
        installed = "node_modules" in real.parts or any(
            (p / "pyvenv.cfg").exists() for p in (real, real.parent)
        )
        return installed or not any(real.is_relative_to(folder) for folder in hidden)

    folders = [Path(folder) for folder in dict.fromkeys(os.get_exec_path()) if os.path.isabs(folder)]
    search = [folder for folder in folders if os.path.isdir(folder) and may_show(folder)]
    homes = {
        name: place
        for name, usual in _MANAGERS.items()
        if (place := os.environ.get(name) or (usual and str(home / usual))) and os.path.isdir(place)
    }
    certificates = inherited(_CERTIFICATES)
    places = {*_installs(search), *map(Path, homes.values()), *map(Path, certificates.values())}
    # What `pip install --user` put on the PATH finds its code here.
    if user_sites := list(home.glob(".local/lib/python*")):
        places.update(user_sites)
        homes["PYTHONUSERBASE"] = str(home / ".local")
    addresses = inherited(_ADDRESSES)
    private = {name: addresses.pop(name) for name, url in list(addresses.items()) if "@" in url or "?" in url}
    return Toolchains(
        frozenset(
            place for place in places if place.is_absolute() and os.path.exists(place) and may_show(place)
        ),
        {"PATH": os.pathsep.join(map(str, search)), **homes, **inherited(_VERSION_CHOICES)},
        certificates | addresses,
        private,
    )


def _installs(search: Sequence[Path]) -> set[Path]:
    """Each folder of programs, what it belongs to, and the same for wherever its links lead."""
    found: set[Path] = set()
    pending = list(search)
    for folder in pending:
        found |= {folder, _install_of(folder)}
        for target in _link_targets(folder):
            install = _install_of(target.parent)
            found.add(target if install == target.parent else install)
            if (install / "pyvenv.cfg").exists() and target.parent not in pending:
                pending.append(target.parent)
    return found


def _install_of(folder: Path) -> Path:
    if "node_modules" in folder.parts:
        return Path(*folder.parts[: folder.parts.index("node_modules") + 1])
    is_install = folder.name in ("bin", "sbin", "shims") and any(
        os.path.exists(folder.parent / sign) for sign in _SIGNS_OF_AN_INSTALL
    )
    return folder.parent if is_install else folder


def _link_targets(folder: Path) -> Iterator[Path]:
    """Every hop to a program, since each must be there for the link to work."""
    for name in os.listdir(folder) if os.access(folder, os.R_OK) else ():
        path = os.path.join(folder, name)
        if not (os.path.islink(path) and os.path.isfile(path) and os.access(path, os.X_OK)):
            continue
        for _ in range(_MAX_LINK_HOPS):
            if os.path.islink(path):
                beside = os.path.realpath(os.path.dirname(path))
                yield Path(path := os.path.normpath(os.path.join(beside, os.readlink(path))))


def inherited(names: Iterable[str]) -> dict[str, str]:
    return {name: os.environ[name] for name in names if os.environ.get(name)}

"""Credentials that a setup may use, and that must then be gone from all that it leaves."""

import os
import re
import stat
import subprocess
from base64 import b64encode
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from urllib.parse import unquote

from ctxaudit.base.errors import CtxauditError

SHORTEST_SECRET = 12
"""A shorter one could be an ordinary word, which must not be struck from the files that a setup installs."""
_USER = re.compile(r"(?:://|^)([^\s/]+)@")
_QUERY = re.compile(r"\?([^\s,|]+)")


class SetupSecrets:
    def __init__(self, addresses: Mapping[str, str], secrets: Mapping[str, str]) -> None:
        self.variables = {**addresses, **secrets}
        forms = {*secrets.values(), *(form for url in addresses.values() for form in _forms(url))}
        self._forms = sorted(map(os.fsencode, forms), key=len, reverse=True)

    def masked(self, content: bytes) -> bytes:
        """Of the same length, so that a compiled file stays whole."""
        for form in self._forms:
            content = content.replace(form, re.sub(b"[^@]", b"*", form))
        return content

    def scrub(self, folders: Iterable[Path]) -> None:
        if not self._forms:
            return
        # The patterns go by standard input, since other users can see a command line.
        words = ["grep", "-rlF", "--null", "--devices=skip", "-f", "/dev/stdin", "--", *map(str, folders)]
        found = subprocess.run(
            words, input=b"\n".join(self._forms), capture_output=True, env=os.environ | {"LC_ALL": "C"}
        )
        if found.returncode > 1:
            raise CtxauditError(
                f"what the setup left cannot be searched for credentials: {os.fsdecode(found.stderr)}"
            )
        for path in (Path(os.fsdecode(name)) for name in found.stdout.split(b"\0")[:-1]):
            mode = path.stat().st_mode
            path.chmod(mode | stat.S_IWUSR)
            path.write_bytes(self.masked(path.read_bytes()))
            path.chmod(mode)


def _forms(address: str) -> Iterator[str]:
    """The ways in which a package manager may write down the credentials of an address."""
    for written in _USER.findall(address):
        for user in (written, unquote(written)):
            if ":" in user:
                yield f"{user}@"
            if len(secret := user.partition(":")[2] or user) >= SHORTEST_SECRET:
                yield secret
        basic = b64encode(os.fsencode(unquote(written if ":" in written else f"{written}:"))).decode()
        yield basic if len(basic) >= SHORTEST_SECRET else f"Basic {basic}"
    yield from (query for query in _QUERY.findall(address) if len(query) >= SHORTEST_SECRET)

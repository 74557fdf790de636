"""The services that nodes reach, from services.toml or else from the node's type or the request's host."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from looparch_diagram.model.system import System
from looparch_diagram.words import kebab

# Nodes that reach a service which has another node of its own.
_ALIASES = {
    "PGVector": "postgres",
    "mongoDBAtlas": "mongoDb",
    "readBinaryFile": "readWriteFile",
    "readBinaryFiles": "readWriteFile",
    "writeBinaryFile": "readWriteFile",
    "localFile": "readWriteFile",
}
_CREDENTIAL_ENDING = re.compile(r"(?:Software\w+|Trigger|OAuth2|OAuth1|App|Token|Access|Api)+$")


class Service(NamedTuple):
    """A row of services.toml, which says what the fields mean."""

    id: str
    name: str
    site: str = ""
    hosts: str = ""
    icon: str | None = None
    untrusted: bool = False
    sensitive: bool = False
    event: str = "change"
    defaults: str = ""
    v1: str = ""

    @property
    def system(self) -> System:
        return System(
            id=self.id,
            name=self.name,
            url=f"https://{self.site}" if self.site else None,
            icon=self.icon,
            untrusted=self.untrusted,
            sensitive=self.sensitive,
        )

    def default_operations(self, is_first_version: bool) -> dict[str, str]:
        """By resource. The default resource is the first."""
        pairs = ((is_first_version and self.v1) or self.defaults).split()
        return dict(pair.partition(":")[::2] for pair in pairs)


@cache
def _known() -> dict[str, Service]:
    rows = tomllib.loads(files(__package__).joinpath("services.toml").read_text(encoding="utf-8"))
    known = {kind.casefold(): Service(kebab(kind), **row) for kind, row in rows.items()}
    return known | {alias.casefold(): known[kind.casefold()] for alias, kind in _ALIASES.items()}


def service(kind: str) -> Service:
    identifier = kebab(kind) or "service"
    return _known().get(kind.casefold()) or Service(identifier, identifier.replace("-", " ").title())


def service_of_credential(credential_type: str) -> Service | None:
    """Gmail for `gmailOAuth2`."""
    return _known().get(_CREDENTIAL_ENDING.sub("", credential_type).casefold())


def service_at(host: str, path: str) -> Service | None:
    """The known service with the longest address that this one lies under."""
    labels = host.split(".")
    for start in range(len(labels)):
        for prefix, found in _by_host().get(".".join(labels[start:]), ()):
            if path.startswith(prefix):
                return found
    return None


@cache
def _by_host() -> dict[str, list[tuple[str, Service]]]:
    table: dict[str, list[tuple[str, Service]]] = {}
    for known in _known().values():
        for address in f"{known.site} {known.hosts}".split():
            host, slash, prefix = address.partition("/")
            table.setdefault(host, []).append((slash + prefix, known))
    return table

"""The web site whose favicon stands for a system."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from urllib.parse import quote

from looparch_diagram.model.address import web_address
from looparch_diagram.model.system import System
from looparch_diagram.words import digest, one_line

_DEFAULT_PORTS = {"http": 80, "https": 443}
# The middle label of `example.co.uk`, which belongs to no owner.
_REGISTRY_LABELS = frozenset({"ac", "co", "com", "edu", "gov", "ne", "net", "or", "org"})
# A hidden file, an option to a shell command, or a device on Windows.
_UNSAFE_START = re.compile(r"[.-]|(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)")
_LONGEST_STEM = 160


@dataclass(frozen=True)
class Site:
    """A host, and its port unless that is the default. Its http and https sides share one icon."""

    host: str
    port: int | None
    scheme: str = field(compare=False)

    def __str__(self) -> str:
        return one_line(self._authority)[:_LONGEST_STEM]

    @property
    def origin(self) -> str:
        return f"{self.scheme}://{self._authority}"

    @property
    def file_stem(self) -> str:
        """`HOST[_PORT]`, safe as a file's name on every platform."""
        host = self.host
        if not host.isascii():
            with suppress(UnicodeError):
                host = host.encode("idna").decode()
        stem = quote(host, safe="", errors="replace")
        if _UNSAFE_START.match(stem):
            stem = f"%{ord(stem[0]):02X}{stem[1:]}"
        if len(stem) > _LONGEST_STEM:
            stem = f"{stem[:_LONGEST_STEM]}-{digest(stem)}"
        return stem if self.port is None else f"{stem}_{self.port}"

    @property
    def _authority(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return host if self.port is None else f"{host}:{self.port}"


def site_of(system: System) -> Site | None:
    """The site of the system's `url`, else of its `repository`."""
    for address in (system.url, system.repository):
        if address and (parts := web_address(address)) and parts.hostname:
            port = None if parts.port == _DEFAULT_PORTS[parts.scheme] else parts.port
            return Site(parts.hostname.rstrip(".") or parts.hostname, port, parts.scheme)
    return None


def registered_domain(host: str) -> str:
    """`example.co.uk` for `app.example.co.uk`. Close enough to the public suffix list to choose an icon."""
    labels = host.split(".")
    under_registry = len(labels) > 2 and labels[-2] in _REGISTRY_LABELS and len(labels[-1]) == 2
    return ".".join(labels[-3:] if under_registry else labels[-2:])


def registered_name(host: str) -> str:
    """`example` for `app.example.co.uk`. An IPv4 address has no parts, and is its own name."""
    return host if host.replace(".", "").isdigit() else registered_domain(host).partition(".")[0]

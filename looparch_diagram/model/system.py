"""Something that loops observe or act on."""

from dataclasses import dataclass
from typing import Literal

Role = Literal["sensor", "actuator", "both", "unused"]
# How the ids of the systems that are found in a repository end.
AREAS = ("code", "issues", "pull-requests", "discussions", "ci", "releases", "projects", "security")

ROLE_LABELS: dict[Role, str] = {
    "sensor": "Sensor",
    "actuator": "Actuator",
    "both": "Sensor + actuator",
    "unused": "Unused",
}

IMAGE_SUFFIXES = (".png", ".svg", ".ico", ".jpg", ".jpeg", ".gif", ".webp", ".bmp")


def is_icon_path(icon: str) -> bool:
    """Whether a system's `icon` is written as a path, and not as a brand's slug."""
    return "/" in icon or "\\" in icon or icon.lower().endswith(IMAGE_SUFFIXES)


@dataclass(frozen=True, kw_only=True)
class System:
    """Something that loops observe or act on. The architecture that holds it infers its `role`."""

    id: str
    name: str
    role: Role = "unused"
    description: str | None = None
    url: str | None = None
    repository: str | None = None
    connector: str | None = None
    icon: str | None = None
    tags: tuple[str, ...] = ()
    owner: str | None = None
    # Outsiders can write what is read from it.
    untrusted: bool = False
    # It holds private data, or a write to it can do harm.
    sensitive: bool = False

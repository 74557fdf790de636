"""Something that loops observe or act on."""

from dataclasses import MISSING, dataclass
from typing import Literal

from looparch_diagram.model.keys import key

Role = Literal["sensor", "actuator", "both", "unused"]
# The parts of a repository that are systems of their own. One that was not read is a single system.
AREAS = ("code", "issues", "pull-requests", "discussions", "ci", "releases", "projects", "security")
WHOLE_REPOSITORY = "whole"

ROLE_LABELS: dict[Role, str] = {
    "sensor": "Sensor",
    "actuator": "Actuator",
    "both": "Sensor + actuator",
    "unused": "Unused",
}

IMAGE_SUFFIXES = (".png", ".svg", ".ico", ".jpg", ".jpeg", ".gif", ".webp", ".bmp")


def area_name(name: str, repository: str) -> str:
    """An area's name among other repositories' systems, where Issues alone would not do."""
    return f"{repository} {name if name.isupper() else name.lower()}"


def is_icon_path(icon: str) -> bool:
    """Whether a system's `icon` is written as a path, and not as a brand's slug."""
    return "/" in icon or "\\" in icon or icon.lower().endswith(IMAGE_SUFFIXES)


@dataclass(frozen=True, kw_only=True)
class System:
    """Something that loops observe or act on. The architecture that holds it infers its `role`."""

    id: str
    name: str = key("text", MISSING)
    role: Role = "unused"
    description: str | None = key("text")
    owner: str | None = key("text")
    url: str | None = key("address")
    repository: str | None = key("address")
    # The short id of the repository that it was found in, and which part of a repository it is.
    repository_id: str | None = key("text")
    area: str | None = key("text")
    connector: str | None = key("text")
    icon: str | None = key("address")
    tags: tuple[str, ...] = key("list", ())
    # Outsiders can write what is read from it.
    untrusted: bool = key("flag", False)
    # It holds private data, or a write to it can do harm.
    sensitive: bool = key("flag", False)

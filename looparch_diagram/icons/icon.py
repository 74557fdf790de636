"""What the icon stage is asked for, and what it hands on."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class IconOptions:
    offline: bool = False
    cache_folder: Path | None = None
    allow_private_hosts: bool = False


@dataclass(frozen=True)
class Icon:
    """A system's icon. `png` is drawn over the brand mark, or over the monogram where there is no mark."""

    monogram: str
    # Path data on a 24 by 24 grid, and the brand's colour as `#rrggbb`.
    mark: str | None = None
    mark_colour: str | None = None
    png: bytes | None = None
    # Of the user's or cached file behind `png`, as it is stored. Bundled marks have none.
    digest: str | None = None

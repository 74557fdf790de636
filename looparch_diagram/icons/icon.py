"""What the icon stage is asked for, and what it hands on."""

import os
from dataclasses import dataclass
from pathlib import Path

from looparch_diagram.errors import LooparchError

# The longest side of an embedded icon, in pixels: sharp on a card at three times its size.
SIDE = 96


@dataclass(frozen=True)
class IconOptions:
    offline: bool = False
    cache_folder: Path | None = None
    allow_private_hosts: bool = False

    @property
    def may_fetch(self) -> bool:
        return not self.offline and os.environ.get("LOOPARCH_OFFLINE", "") in ("", "0")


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


class IconError(LooparchError):
    """Why there is no icon, and what the user can do about it."""

    def __init__(self, reason: str, fix: str = "") -> None:
        super().__init__(reason)
        self.reason = reason
        self._fix = fix

    @property
    def fix(self) -> str:
        return self._fix

    @property
    def advice(self) -> str:
        return f"{self.reason}; {self.fix}" if self.fix else self.reason


class NotTriedError(IconError):
    """The host had no fair chance to answer, so nothing is held against it."""

"""What the icon stage is asked for, and what it hands on. An output without icons loads nothing else."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from looparch_diagram.errors import LooparchError
from looparch_diagram.files import confined
from looparch_diagram.model.system import System, is_icon_path

# The longest side of an embedded icon, in pixels: sharp on a card at three times its size.
SIDE = 96
# Bracketed asides and joining words say little about a name.
_ASIDE = re.compile(r"\([^()]*\)")
_MINOR_WORDS = frozenset({"a", "an", "and", "at", "for", "in", "of", "on", "the", "to"})


class IconOptions(NamedTuple):
    """Where favicons are cached, and whether and from where they may be fetched."""

    offline: bool = False
    cache_folder: Path | None = None
    allow_private_hosts: bool = False

    @property
    def may_fetch(self) -> bool:
        return not self.offline and os.environ.get("LOOPARCH_OFFLINE", "") in ("", "0")


class Icon(NamedTuple):
    """A system's icon. `png` is drawn over the brand mark, or over the monogram where there is no mark."""

    monogram: str
    # Path data on a 24 by 24 grid, and the brand's colour as `#rrggbb`.
    mark: str | None = None
    mark_colour: str | None = None
    png: bytes | None = None
    # Of the user's or cached file behind `png`, as it is stored. Bundled marks have none.
    digest: str | None = None
    # The name of a Lucide pictogram, which stands in place of all the rest.
    glyph: str | None = None
    # Its pictogram, brand and site by name, which stay the same when an upgrade redraws a mark.
    origin: tuple[object, ...] = ()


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
    """A failure that is not held against the host, which had no fair chance to answer."""


class PassingError(IconError):
    """Trouble that may be over at the next try, such as HTTP 503."""


class StopgapError(NotTriedError):
    """An icon that is second best only because of a `PassingError`. It is drawn, but never cached."""

    def __init__(self, png: bytes, cause: PassingError) -> None:
        super().__init__(f"{cause.reason}, so a better icon may have been missed", "the next run tries again")
        self.png = png


def icon_files(systems: Iterable[System], folder: Path) -> list[Path]:
    """The files that `icon` values name, which no output may replace."""
    files = []
    for written in dict.fromkeys(system.icon for system in systems):
        if written and names_file(written, folder):
            with suppress(LooparchError):
                files.append(confined(written, folder))
    return files


def names_file(written: str, folder: Path) -> bool:
    """Whether a system's `icon` value is the path of a file."""
    return is_icon_path(written) or os.path.isfile(folder / written)  # noqa: PTH113 (never raises)


def monogram(name: str) -> str:
    """The letters that stand for a system with no picture: `HD` for Help Desk, and `B` for Billing."""
    words = _words(_ASIDE.sub(" ", name)) or _words(name) or ["?"]
    major = [word for word in words if word not in _MINOR_WORDS and word != "The"] or words
    first, *others = (_initial(word) for word in major[:2])
    return first + others[0] if others and _is_narrow(first) and _is_narrow(others[0]) else first


def _words(name: str) -> list[str]:
    if name.isascii():
        return re.findall(r"[A-Za-z0-9][A-Za-z0-9']*", name)
    import regex

    return regex.findall(r"(?:(?=[\p{L}\p{N}\p{So}\p{Extended_Pictographic}])\X['’]?)+", name)


def _initial(word: str) -> str:
    if word.isascii():
        return word[0].upper()
    import regex

    letter: str = regex.findall(r"\X", word)[0]
    # The capital of `ß` is two letters.
    return letter.upper() if len(letter.upper()) == len(letter) else letter


def _is_narrow(initial: str) -> bool:
    """Whether two fit on a tile and read as initials: not emoji, ideographs or letters that join."""
    return (initial.isupper() or initial.isdigit()) and initial[0] < "\u2000"

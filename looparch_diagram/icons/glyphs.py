"""Lucide's pictograms, as markup to put inside a group."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from looparch_diagram.memo import remembered

if TYPE_CHECKING:
    from zipfile import ZipFile


@cache
def _archive() -> Path:
    spec = find_spec("lucide")
    assert spec and spec.origin
    return Path(spec.origin).with_name("lucide.zip")


@cache
def _opened() -> "ZipFile":
    from zipfile import ZipFile

    return ZipFile(_archive())


@cache
def all_glyphs() -> frozenset[str]:
    return frozenset(name.removesuffix(".svg") for name in _opened().namelist())


@cache
def glyph_markup(name: str) -> str:
    return remembered(_markup, _archive())(name)


def _markup(name: str) -> str:
    document = _opened().read(f"{name}.svg").decode()
    inside = document.partition(">")[2].rpartition("</svg>")[0]
    # The colour comes from the stroke of the `use`; a filled dot is too small to show its inside.
    return " ".join(inside.replace(' fill="currentColor"', "").split())

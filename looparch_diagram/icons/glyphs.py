"""Lucide's pictograms, as markup to put inside a group."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path
from zipfile import ZipFile


@cache
def _archive() -> ZipFile:
    spec = find_spec("lucide")
    assert spec and spec.origin
    return ZipFile(Path(spec.origin).with_name("lucide.zip"))


@cache
def all_glyphs() -> frozenset[str]:
    return frozenset(name.removesuffix(".svg") for name in _archive().namelist())


@cache
def glyph_markup(name: str) -> str:
    document = _archive().read(f"{name}.svg").decode()
    inside = document.partition(">")[2].rpartition("</svg>")[0]
    # The colour comes from the stroke of the `use`; a filled dot is too small to show its inside.
    return " ".join(inside.replace(' fill="currentColor"', "").split())

"""Lucide's pictograms, as markup to put inside a group."""

import struct
import zlib
from functools import cache
from importlib.util import find_spec
from io import BytesIO
from pathlib import Path

# What stands before each file's name in a zip archive. We need its signature, how the file is packed,
# and the sizes of the packed file, of its name and of the extra field.
_HEADER = struct.Struct("<4s4xH8xI4xHH")
_SIGNATURE, _DEFLATED = b"PK\x03\x04", 8


@cache
def _archive() -> bytes:
    spec = find_spec("lucide")
    assert spec and spec.origin
    return Path(spec.origin).with_name("lucide.zip").read_bytes()


def _unpacked(name: bytes) -> bytes:
    """`zipfile` would first list two thousand glyphs, which takes longer than laying out a small picture."""
    archive, at = _archive(), 0
    while True:
        at = archive.index(name, at + 1)
        signature, method, size, name_size, extra_size = _HEADER.unpack_from(archive, at - _HEADER.size)
        if signature == _SIGNATURE and name_size == len(name):
            start = at + name_size + extra_size
            packed = archive[start : start + size]
            return zlib.decompress(packed, -zlib.MAX_WBITS) if method == _DEFLATED else packed


def all_glyphs() -> list[str]:
    from zipfile import ZipFile

    return [Path(name).stem for name in ZipFile(BytesIO(_archive())).namelist()]


def has_glyph(name: str) -> bool:
    try:
        return bool(glyph_markup(name))
    except ValueError:
        return False


@cache
def glyph_markup(name: str) -> str:
    document = _unpacked(f"{name}.svg".encode()).decode()
    inside = document.partition(">")[2].rpartition("</svg>")[0]
    # The colour comes from the stroke of the `use`; a filled dot is too small to show its inside.
    return " ".join(inside.replace(' fill="currentColor"', "").split())

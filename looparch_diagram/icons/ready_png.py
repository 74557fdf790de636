"""Recognises a PNG that can be embedded as it is, which spares a warm render the import of Pillow."""

import struct
import zlib
from collections.abc import Iterator

from looparch_diagram.icons.icon import SIDE

# How far below white, of 255, some channel of some pixel must be for an icon to show on its tile.
VISIBLE_CONTRAST = 40

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_LARGEST_FILE = 48 * 1024
_GREY, _RGB, _PALETTE, _GREY_ALPHA, _RGBA = 0, 2, 3, 4, 6
_CHANNELS = {_GREY: 1, _RGB: 3, _PALETTE: 1, _GREY_ALPHA: 2, _RGBA: 4}
_NONE, _SUB, _UP, _AVERAGE, _PAETH = range(5)


def is_ready_png(content: bytes) -> bool:
    """Whether this is an intact, small, square, still PNG that shows on white. When in doubt, no."""
    if not content.startswith(_SIGNATURE) or len(content) > _LARGEST_FILE:
        return False
    try:
        return _is_ready(_chunks(content))
    except (KeyError, ValueError, struct.error, zlib.error):
        return False


def _chunks(content: bytes) -> dict[bytes, bytes]:
    chunks: dict[bytes, bytes] = {}
    start = len(_SIGNATURE)
    while b"IEND" not in chunks:
        length, kind = struct.unpack_from(">I4s", content, start)
        data, checksum = struct.unpack_from(f">{length}sI", content, start + 8)
        if zlib.crc32(kind + data) != checksum:
            raise ValueError("damaged chunk")
        chunks[kind] = chunks.get(kind, b"") + data
        start += length + 12
    return chunks


def _is_ready(chunks: dict[bytes, bytes]) -> bool:
    width, height, depth, colours, _, _, interlaced = struct.unpack(">IIBBBBB", chunks[b"IHDR"])
    if not 0 < width == height <= SIDE or depth not in (1, 2, 4, 8) or interlaced or b"acTL" in chunks:
        return False
    channels = _CHANNELS[colours]
    stride = 1 + (width * channels * depth + 7) // 8
    data = zlib.decompressobj().decompress(chunks[b"IDAT"], stride * height + 1)
    if len(data) != stride * height or max(data[::stride]) > _PAETH:
        return False
    if colours == _PALETTE:
        palette, alphas = chunks[b"PLTE"], chunks.get(b"tRNS", b"").ljust(256, b"\xff")
        return any(_shows(palette[3 * i : 3 * i + 3], alphas[i]) for i in range(min(len(palette) // 3, 256)))
    if depth != 8 or b"tRNS" in chunks:
        return False
    # Most icons have ink in their first rows, so little is ever unfiltered.
    pixels = (
        row[x : x + channels] for row in _rows(data, stride, channels) for x in range(0, len(row), channels)
    )
    if colours in (_GREY_ALPHA, _RGBA):
        return any(_shows(pixel[:-1], pixel[-1]) for pixel in pixels)
    return any(_shows(pixel, 255) for pixel in pixels)


def _shows(colour: bytes, alpha: int) -> bool:
    return (255 - min(colour)) * alpha > VISIBLE_CONTRAST * 255


def _rows(data: bytes, stride: int, channels: int) -> Iterator[bytes]:
    """Each row's pixels, leaving out a row that repeats the one above."""
    above = bytes(stride - 1)
    for start in range(0, len(data), stride):
        row = _unfiltered(data[start], data[start + 1 : start + stride], above, channels)
        if start == 0 or row != above:
            yield row
        above = row


def _unfiltered(method: int, filtered: bytes, above: bytes, channels: int) -> bytes:
    if method == _NONE:
        return filtered
    if method == _UP and not any(filtered):
        return above
    # A blank pixel on the left gives the first pixel its neighbours.
    row, above = bytearray(channels), bytes(channels) + above
    for x, value in enumerate(filtered):
        row.append((value + _predicted(method, row[x], above[x + channels], above[x])) & 255)
    return bytes(row[channels:])


def _predicted(method: int, left: int, up: int, corner: int) -> int:
    if method == _PAETH:
        return min(left, up, corner, key=lambda neighbour: abs(left + up - corner - neighbour))
    return left if method == _SUB else up if method == _UP else (left + up) // 2

"""Reads an icon file from disk."""

import hashlib
import re
from pathlib import Path
from typing import NamedTuple

from looparch_diagram import limits
from looparch_diagram.icons.icon import IconError
from looparch_diagram.memo import remembered

# The root element must be `svg`: an HTML error page often holds one further down.
_SVG_START = re.compile(
    rb"(?:\xef\xbb\xbf)?(?>\s+|<\?.*?\?>|<!--.*?-->|<!DOCTYPE\s+svg[^>\[]*(?:\[.*?\]\s*)?>)*+<(?:\w+:)?svg[\s>/]",
    re.DOTALL,
)


class IconImage(NamedTuple):
    """An icon as a PNG that is ready to draw."""

    png: bytes
    # Of the file as it is stored, so that no library's version can change it. None if nothing is stored.
    digest: str | None


def read_image(path: Path) -> IconImage:
    """The icon in a file. An `IconError` continues a sentence that starts with the file's name."""
    return image_of(_content(path))


def image_of(content: bytes) -> IconImage:
    decoders = map(Path(__file__).with_name, ("images.py", "svg_process.py"))
    return IconImage(remembered(_on_white, *decoders)(content), digest_of(content))


def _on_white(content: bytes) -> bytes:
    from looparch_diagram.icons.images import on_white

    return on_white(content, limits.ICON_SECONDS)


def digest_of(content: bytes) -> str:
    # Git may convert the line ends of an SVG on checkout.
    return hashlib.sha256(content.replace(b"\r\n", b"\n") if is_svg(content) else content).hexdigest()


def is_svg(content: bytes) -> bool:
    return _SVG_START.match(content) is not None


def _content(path: Path) -> bytes:
    try:
        if not path.is_file():
            raise IconError("is not a file")
        with path.open("rb") as file:
            content = file.read(limits.ICON_BYTES + 1)
    except OSError as error:
        raise IconError(f"cannot be read ({error.strerror})") from error
    if len(content) > limits.ICON_BYTES:
        raise IconError(f"is larger than {limits.ICON_BYTES:,} bytes")
    return content

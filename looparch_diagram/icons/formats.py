"""The image formats that an icon may have."""

import re

SUFFIXES = (".png", ".svg", ".ico", ".jpg", ".jpeg", ".gif", ".webp", ".bmp")
# Pillow knows many more, with rarely used decoders, and one that runs Ghostscript.
PILLOW_FORMATS = ("PNG", "ICO", "JPEG", "GIF", "WEBP", "BMP")

# The root element must be `svg`: an HTML error page often holds one further down.
_SVG_START = re.compile(
    rb"(?:\xef\xbb\xbf)?(?>\s+|<\?.*?\?>|<!--.*?-->|<!DOCTYPE\s+svg[^>\[]*(?:\[.*?\]\s*)?>)*+<(?:\w+:)?svg[\s>/]",
    re.DOTALL,
)


def is_svg(content: bytes) -> bool:
    return _SVG_START.match(content) is not None

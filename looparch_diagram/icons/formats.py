"""The image formats that an icon may have."""

import re

SUFFIXES = (".png", ".svg", ".ico", ".jpg", ".jpeg", ".gif", ".webp", ".bmp")

# The root element must be `svg`: an HTML error page often holds one further down.
_SVG_START = re.compile(
    rb"(?:\xef\xbb\xbf)?(?>\s+|<\?.*?\?>|<!--.*?-->|<!DOCTYPE\s+svg[^>\[]*(?:\[.*?\]\s*)?>)*+<(?:\w+:)?svg[\s>/]",
    re.DOTALL,
)


def is_svg(content: bytes) -> bool:
    return _SVG_START.match(content) is not None

"""Finds the icons that a page and its manifest declare, and ranks them."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from html.parser import HTMLParser
from typing import NamedTuple
from urllib.parse import urljoin

from looparch_diagram.icons.icon import SIDE

_TOUCH_RELATIONS = {"apple-touch-icon", "apple-touch-icon-precomposed"}
_SIZE = re.compile(r"\b(\d{1,5})[xX]\d")
_REFRESH = re.compile(r"""\s*[\d.]++[\s;,]++(?:url\s*=\s*)?+['"]?+(?P<url>[^'"]+)""", re.IGNORECASE)
# What icons that declare no size usually turn out to be.
_TOUCH_SIDE = 180
_PLAIN_SIDE = 32


class DeclaredIcon(NamedTuple):
    """An icon that a page or a manifest links to, with its longer side in pixels."""

    url: str
    side: int
    # Made for a dark tab, or padded for a launcher's mask.
    is_unsuited: bool = False

    @property
    def is_ideal(self) -> bool:
        return self.side >= SIDE and not self.is_unsuited


class PageLinks(NamedTuple):
    """What a page says of where its icon may be found."""

    icons: list[DeclaredIcon]
    manifest: str | None
    # Where a `<meta http-equiv="refresh">` sends the browser.
    refresh: str | None


def read_page(content: bytes, url: str) -> PageLinks:
    """The icons, manifest and refresh that a page declares. `url` is where the redirects ended."""
    head, end_of_head, body = content.decode(errors="replace").partition("</head>")
    parser = _LinkParser()
    with suppress(AssertionError, ValueError):  # How the parser gives up on a malformed declaration.
        parser.feed(head + end_of_head)
        if not any("icon" in link["rel"].lower() for link in parser.links):
            parser.feed(body)

    base = _joined(url, parser.base or "") or url
    icons, manifest = [], None
    for link in parser.links:
        relations = set(link["rel"].lower().split())
        if not (address := _joined(base, link["href"])):
            continue
        if "manifest" in relations:
            manifest = manifest or address
        elif "icon" in relations or relations & _TOUCH_RELATIONS:
            usual = _TOUCH_SIDE if relations & _TOUCH_RELATIONS else _PLAIN_SIDE
            side = _side(address, link.get("type", ""), link.get("sizes", ""), usual)
            icons.append(DeclaredIcon(address, side, "dark" in link.get("media", "").lower()))
    return PageLinks(icons, manifest, _joined(base, parser.refresh) if parser.refresh else None)


def read_manifest(content: bytes, url: str) -> list[DeclaredIcon]:
    try:
        entries = [entry for entry in json.loads(content)["icons"] if isinstance(entry, dict)]
    except (ValueError, KeyError, TypeError, RecursionError):
        return []
    icons = []
    for entry in entries:
        source, kind, sizes, purpose = (
            str(entry.get(key) or "") for key in ("src", "type", "sizes", "purpose")
        )
        purposes = purpose.lower().split() or ["any"]
        if source and purposes != ["monochrome"] and (address := _joined(url, source)):
            icons.append(
                DeclaredIcon(address, _side(address, kind, sizes, _PLAIN_SIDE), "any" not in purposes)
            )
    return icons


def best_first(declared: Iterable[DeclaredIcon]) -> list[str]:
    """The smallest that is large enough, else the largest. On a tie the last wins, as in a browser."""
    icons = list(declared)[::-1]
    icons.sort(key=lambda icon: (icon.is_unsuited, -min(icon.side, SIDE), icon.side))
    return list(dict.fromkeys(icon.url for icon in icons))


def _side(url: str, kind: str, sizes: str, usual: int) -> int:
    if "svg" in kind.lower() or url.startswith("data:image/svg") or url.partition("?")[0].endswith(".svg"):
        # Large enough, yet behind a large bitmap, which depends on no font or style sheet.
        return 10 * SIDE
    # `any` on a bitmap is a common trick to steer browsers, and says nothing of its size.
    return max(map(int, _SIZE.findall(sizes)), default=usual)


def _joined(base: str, reference: str) -> str | None:
    reference = reference.strip()
    try:
        return reference if reference.startswith("data:") else urljoin(base, reference)
    except ValueError:
        return None


class _LinkParser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.base: str | None = None
        self.refresh: str | None = None
        self.links: list[dict[str, str]] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = {name: value for name, value in reversed(attrs) if value}
        if tag == "base" and self.base is None:
            self.base = attributes.get("href")
        elif tag == "link" and "rel" in attributes and "href" in attributes:
            self.links.append(attributes)
        elif tag == "meta" and attributes.get("http-equiv", "").lower() == "refresh":
            found = _REFRESH.match(attributes.get("content", ""))
            self.refresh = self.refresh or (found["url"] if found else None)

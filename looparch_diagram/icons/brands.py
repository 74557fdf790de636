"""Brand marks from Simple Icons. A wrong mark is worse than none, so guesses are cautious."""

import re
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import urlsplit

from looparch_diagram.icons.brand_names import ALIASES, EVERYDAY_WORDS, WELL_KNOWN
from looparch_diagram.icons.site import Site, registered_domain, registered_name
from looparch_diagram.model.system import System

_SEPARATORS = re.compile(r"[\s_./-]+")
_PALEST_LUMA = 210
_INK = "#24292f"


class Brand(NamedTuple):
    """A brand's mark, as the data of an SVG path."""

    slug: str
    path: str
    colour: str
    # Where Simple Icons took the mark from, which is mostly the brand's own site.
    source_domain: str


def brand(name: str) -> Brand | None:
    """The brand of this slug or name: `nodedotjs`, `Node.js` and `github-actions` all count."""
    return _by_slug(name) or _by_slug(_slug(name))


def named_brand(system: System, site: Site | None) -> Brand | None:
    """The brand that the system's id or name says it is."""
    return _guess(system.id, site) or _guess(system.name, site)


def related_brand(system: System, site: Site | None) -> Brand | None:
    """The brand that the system is reached through, hosted by or built on."""
    host = site.host if site else ""
    words = _SEPARATORS.split(f"{system.name} {system.id} {host}".casefold())
    clues = [system.connector or "", registered_name(host), *(word for word in words if word in WELL_KNOWN)]
    return next((found for clue in clues if (found := _guess(clue, site))), None)


def all_slugs() -> list[str]:
    import simple_icons_pack

    return [icon.slug for name, icon in vars(simple_icons_pack).items() if name.startswith("SI_")]


def _guess(name: str, site: Site | None) -> Brand | None:
    slug = _slug(name)
    found = _by_slug(slug)
    if found and (slug in EVERYDAY_WORDS or len(slug) <= 2 or slug.isdigit()):
        domain = registered_domain(site.host) if site else ""
        on_own_site = domain == f"{slug}.com" or (domain == found.source_domain and domain.startswith(slug))
        return found if on_own_site else None
    return found


def _slug(name: str) -> str:
    spelt_out = name.casefold().replace("+", "plus").replace("&", "and").replace(".", "dot")
    return _SEPARATORS.sub("", spelt_out)


@lru_cache(maxsize=4096)
def _by_slug(slug: str) -> Brand | None:
    if not (slug and slug.isascii()):
        return None
    from simple_icons_pack import get_icon

    icon = get_icon(ALIASES.get(slug, slug))
    if icon is None:
        return None
    path = icon.svg.partition(' d="')[2].partition('"')[0]
    return Brand(icon.slug, path, _legible(icon.hex), registered_domain(urlsplit(icon.source).hostname or ""))


def _legible(colour: str) -> str:
    """Marks are drawn on white, where a white or lemon one would vanish."""
    red, green, blue = bytes.fromhex(colour)
    return _INK if 0.299 * red + 0.587 * green + 0.114 * blue > _PALEST_LUMA else f"#{colour.lower()}"

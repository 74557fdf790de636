"""Decides where each system's icon is to come from, before the cache or the network is asked."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from looparch_diagram.icons.brands import Brand, named_brand, related_brand
from looparch_diagram.icons.icon import IconError, Pictogram
from looparch_diagram.icons.image_file import IconImage
from looparch_diagram.icons.site import Site, site_of
from looparch_diagram.model.system import System


class IconSources(NamedTuple):
    system: System
    brand: Brand | None
    # The user's own file, or else the site whose favicon is wanted. Neither if the brand mark comes first.
    image: IconImage | None = None
    site: Site | None = None
    # Why the system's `icon` value was passed over.
    error: IconError | None = None
    glyph: str | None = None


def icon_sources(systems: Sequence[System], folder: Path) -> list[IconSources]:
    values = {system.icon for system in systems if system.icon}
    overrides = {written: override_or_error(written, folder) for written in values}
    sites = [site_of(system) for system in systems]
    users = Counter(sites)
    return [
        _sources(system, overrides.get(system.icon or ""), site, is_shared=users[site] > 1)
        for system, site in zip(systems, sites, strict=True)
    ]


def override_or_error(written: str, folder: Path) -> IconImage | Brand | Pictogram | IconError:
    from looparch_diagram.icons.override import read_override

    try:
        return read_override(written, folder)
    except IconError as error:
        return error


def _sources(
    system: System,
    override: IconImage | Brand | Pictogram | IconError | None,
    site: Site | None,
    is_shared: bool,
) -> IconSources:
    if isinstance(override, Brand):
        return IconSources(system, override)
    if isinstance(override, Pictogram):
        return IconSources(system, None, glyph=override.name)
    named = named_brand(system, site)
    brand = named or related_brand(system, site)
    if isinstance(override, IconImage):
        return IconSources(system, brand, image=override)
    # Jira and Confluence would otherwise both wear Atlassian's favicon.
    return IconSources(system, brand, site=None if named and is_shared else site, error=override)

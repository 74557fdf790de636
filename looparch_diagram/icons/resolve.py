"""Gives every system an icon, whatever goes wrong."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from looparch_diagram import limits
from looparch_diagram.icons.cache import IconCache
from looparch_diagram.icons.icon import Fallback, Icon, IconError, IconOptions, NotTriedError
from looparch_diagram.icons.image_file import IconImage, image_of
from looparch_diagram.icons.monogram import monogram
from looparch_diagram.icons.site import Site
from looparch_diagram.icons.sources import IconSources, icon_sources, override_or_error
from looparch_diagram.model.system import System
from looparch_diagram.progress import Progress, silent

_RETRY = "`looparch icons FILE` tries again, or set `icon`"


class IconReport(NamedTuple):
    # By system id. Every system has one.
    icons: Mapping[str, Icon]
    # One line for each cause. Being offline, or having no address, is no problem.
    problems: tuple[str, ...]


class _Favicon(NamedTuple):
    """Both are set for an icon that was fetched but could not be stored."""

    image: IconImage | None = None
    error: IconError | None = None


def resolve_icons(
    systems: Sequence[System], folder: Path, options: IconOptions, progress: Progress = silent
) -> IconReport:
    """`folder` is the input file's. Pass all its systems, since those that share a host are told apart."""
    all_sources = icon_sources(systems, folder)
    cache = IconCache(folder, options.cache_folder)
    sites = dict.fromkeys(sources.site for sources in all_sources if sources.site)
    favicons = {site: _cached(site, cache) for site in sites}
    missing = [site for site, favicon in favicons.items() if not any(favicon)]
    if missing and options.may_fetch:
        favicons |= _fetched(missing, cache, options, progress)

    icons: dict[str, Icon] = {}
    fallbacks: list[Fallback] = []
    for sources in all_sources:
        favicon = favicons[sources.site] if sources.site else _Favicon()
        icon = icons[sources.system.id] = _icon(sources, sources.image or favicon.image)
        fallbacks += (
            Fallback(sources.system.id, error, icon) for error in (sources.error, favicon.error) if error
        )
    if not fallbacks:
        return IconReport(icons, ())
    from looparch_diagram.icons.summary import summarise

    return IconReport(icons, summarise(fallbacks))


def icon_problem(written: str, folder: Path) -> tuple[str, str] | None:
    """The message and the fix, if a system's `icon` value is unusable."""
    found = override_or_error(written, folder)
    return (found.reason, found.fix) if isinstance(found, IconError) else None


def _cached(site: Site, cache: IconCache) -> _Favicon:
    try:
        return _Favicon(cache.read(site))
    except IconError as error:
        return _Favicon(error=error)


def _fetched(
    sites: list[Site], cache: IconCache, options: IconOptions, progress: Progress
) -> dict[Site, _Favicon]:
    from looparch_diagram.icons import failures

    known = failures.recent_failures()
    outcomes: dict[Site, bytes | IconError] = {
        site: IconError(known[site.origin]) for site in sites if site.origin in known
    }
    if untried := [site for site in sites if site not in outcomes]:
        from looparch_diagram.icons.fetch import fetch_favicons

        fresh = dict(fetch_favicons(untried, options, progress, total_seconds=limits.ICON_SECONDS))
        failures.remember(fresh)
        outcomes |= fresh
    return {site: _stored(site, outcome, cache) for site, outcome in outcomes.items()}


def _stored(site: Site, outcome: bytes | IconError, cache: IconCache) -> _Favicon:
    if isinstance(outcome, NotTriedError):
        return _Favicon(error=outcome)
    if isinstance(outcome, IconError):
        return _Favicon(error=IconError(outcome.advice, _RETRY))
    try:
        return _Favicon(cache.write(site, outcome))
    except IconError as error:
        return _Favicon(image_of(outcome)._replace(digest=None), error)


def _icon(sources: IconSources, image: IconImage | None) -> Icon:
    return Icon(
        monogram=monogram(sources.system.name or sources.system.id),
        mark=sources.brand.path if sources.brand else None,
        mark_colour=sources.brand.colour if sources.brand else None,
        png=image.png if image else None,
        digest=image.digest if image else None,
        glyph=sources.glyph,
    )

"""Gives every system an icon, whatever goes wrong."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from looparch_diagram import limits
from looparch_diagram.icons.cache import IconCache, recent_failures, remember_failures
from looparch_diagram.icons.icon import Icon, IconError, IconOptions, NotTriedError, StopgapError, monogram
from looparch_diagram.icons.image_file import IconImage, image_of
from looparch_diagram.icons.site import Site
from looparch_diagram.icons.sources import IconSources, icon_sources, override_or_error
from looparch_diagram.model.system import System
from looparch_diagram.progress import Progress, silent
from looparch_diagram.words import count, listed, quoted, some_of

_MOST_NAMES = 6
_MOST_LINES = 20
_RETRY = "`looparch icons FILE` tries again, or set `icon`"


class IconReport(NamedTuple):
    """The icons of an architecture, and what went wrong in finding them."""

    # By system id. Every system has one.
    icons: Mapping[str, Icon]
    # One line for each cause. Being offline, or having no address, is no problem.
    problems: tuple[str, ...]


class _Favicon(NamedTuple):
    """A site's icon, or why there is none. One that was fetched but not stored has both."""

    image: IconImage | None = None
    error: IconError | None = None


class _Fallback(NamedTuple):
    """A system that is drawn with another icon than it should have, and why."""

    system: str
    error: IconError
    drawn: Icon


def resolve_icons(
    systems: Sequence[System], folder: Path, options: IconOptions, progress: Progress = silent
) -> IconReport:
    """An icon for each system of the file in `folder`. Pass them all: those on one host are told apart."""
    all_sources = icon_sources(systems, folder)
    cache = IconCache(folder, options.cache_folder)
    sites = dict.fromkeys(sources.site for sources in all_sources if sources.site)
    favicons = {site: _cached(site, cache) for site in sites}
    missing = [site for site, favicon in favicons.items() if not any(favicon)]
    if missing and options.may_fetch:
        favicons |= _fetched(missing, cache, options, progress)

    icons: dict[str, Icon] = {}
    fallbacks: list[_Fallback] = []
    for sources in all_sources:
        favicon = favicons[sources.site] if sources.site else _Favicon()
        icon = icons[sources.system.id] = _icon(sources, sources.image or favicon.image)
        fallbacks += (
            _Fallback(sources.system.id, error, icon) for error in (sources.error, favicon.error) if error
        )
    return IconReport(icons, _summary(fallbacks))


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
    known = recent_failures()
    outcomes: dict[Site, bytes | IconError] = {
        site: IconError(known[site.origin]) for site in sites if site.origin in known
    }
    if untried := [site for site in sites if site not in outcomes]:
        from looparch_diagram.icons.fetch import fetch_favicons

        fresh = dict(fetch_favicons(untried, options, progress, total_seconds=limits.ICON_SECONDS))
        remember_failures(fresh)
        outcomes |= fresh
    return {site: _stored(site, outcome, cache) for site, outcome in outcomes.items()}


def _stored(site: Site, outcome: bytes | IconError, cache: IconCache) -> _Favicon:
    if isinstance(outcome, StopgapError):
        return _Favicon(image_of(outcome.png)._replace(digest=None), outcome)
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
        origin=(
            sources.glyph,
            sources.brand and sources.brand.slug,
            sources.site and sources.site.origin,
        ),
    )


def _summary(fallbacks: Iterable[_Fallback]) -> tuple[str, ...]:
    """What fell back and why, in one line for each cause."""
    by_cause: dict[str, list[_Fallback]] = defaultdict(list)
    for fallback in fallbacks:
        by_cause[fallback.error.reason].append(fallback)
    groups = list(by_cause.values())
    lines = [_line(group) for group in groups[:_MOST_LINES]]
    if others := groups[_MOST_LINES:]:
        lines.append(
            f"icons: {count(len(others), 'more problem')}, for {_names(s for g in others for s in g)}"
        )
    return tuple(lines)


def _line(group: list[_Fallback]) -> str:
    error = group[0].error
    drawn = listed(sorted({_kind(fallback.drawn) for fallback in group}), "or")
    line = f"{'icon' if len(group) == 1 else 'icons'} of {_names(group)}: {error.reason} (drawing {drawn})"
    return f"{line}; {error.fix}" if error.fix else line


def _names(fallbacks: Iterable[_Fallback]) -> str:
    ids = list(dict.fromkeys(fallback.system for fallback in fallbacks))
    return some_of(list(map(quoted, ids)), _MOST_NAMES)


def _kind(icon: Icon) -> str:
    return "the favicon" if icon.png else "a brand mark" if icon.mark else "initials"

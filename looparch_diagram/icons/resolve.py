"""Gives every system an icon, whatever goes wrong."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from looparch_diagram import limits
from looparch_diagram.icons.cache import Cache
from looparch_diagram.icons.icon import Fallback, Icon, IconError, IconOptions, NotTriedError
from looparch_diagram.icons.monogram import monogram
from looparch_diagram.icons.override import read_override
from looparch_diagram.icons.picture import Picture, picture_of
from looparch_diagram.icons.plan import Plan, plan_icons
from looparch_diagram.icons.site import Site
from looparch_diagram.model.architecture import System
from looparch_diagram.progress import Progress, silent

_RETRY = "`looparch icons FILE` tries again, or set `icon`"


@dataclass(frozen=True)
class IconReport:
    # By system id. Every system has one.
    icons: Mapping[str, Icon]
    # One line for each cause. Being offline, or having no address, is no problem.
    problems: tuple[str, ...]


class _Favicon(NamedTuple):
    """Both are set for an icon that was fetched but could not be stored."""

    picture: Picture | None = None
    error: IconError | None = None


def resolve_icons(
    systems: Sequence[System], folder: Path, options: IconOptions, progress: Progress = silent
) -> IconReport:
    """`folder` is the input file's. Pass all its systems, since those that share a host are told apart."""
    plans = plan_icons(systems, folder)
    cache = Cache(folder, options.cache_folder)
    sites = dict.fromkeys(plan.site for plan in plans if plan.site)
    favicons = {site: _cached(site, cache) for site in sites}
    missing = [site for site, favicon in favicons.items() if not any(favicon)]
    if missing and options.may_fetch:
        favicons |= _fetched(missing, cache, options, progress)

    icons: dict[str, Icon] = {}
    fallbacks: list[Fallback] = []
    for plan in plans:
        favicon = favicons[plan.site] if plan.site else _Favicon()
        icon = icons[plan.system.id] = _icon(plan, plan.picture or favicon.picture)
        fallbacks += (Fallback(plan.system.id, error, icon) for error in (plan.error, favicon.error) if error)
    if not fallbacks:
        return IconReport(icons, ())
    from looparch_diagram.icons.summary import summarise

    return IconReport(icons, summarise(fallbacks))


def icon_problem(written: str, folder: Path) -> tuple[str, str] | None:
    """The message and the fix, if a system's `icon` value is unusable."""
    try:
        read_override(written, folder)
    except IconError as error:
        return error.reason, error.fix
    return None


def _cached(site: Site, cache: Cache) -> _Favicon:
    try:
        return _Favicon(cache.read(site))
    except IconError as error:
        return _Favicon(error=error)


def _fetched(
    sites: list[Site], cache: Cache, options: IconOptions, progress: Progress
) -> dict[Site, _Favicon]:
    from looparch_diagram.icons import failures

    known = failures.recent_failures()
    outcomes: dict[Site, bytes | IconError] = {
        site: IconError(known[site.origin]) for site in sites if site.origin in known
    }
    if untried := [site for site in sites if site not in outcomes]:
        from looparch_diagram.icons.fetch import fetch_favicons

        fresh = dict(fetch_favicons(untried, options, progress, total_seconds=limits.ICON_SECONDS))
        failures.record(fresh)
        outcomes |= fresh
    return {site: _stored(site, outcome, cache) for site, outcome in outcomes.items()}


def _stored(site: Site, outcome: bytes | IconError, cache: Cache) -> _Favicon:
    if isinstance(outcome, NotTriedError):
        return _Favicon(error=outcome)
    if isinstance(outcome, IconError):
        return _Favicon(error=IconError(outcome.advice, _RETRY))
    try:
        return _Favicon(cache.write(site, outcome))
    except IconError as error:
        return _Favicon(picture_of(outcome)._replace(digest=None), error)


def _icon(plan: Plan, picture: Picture | None) -> Icon:
    return Icon(
        monogram=monogram(plan.system.name or plan.system.id),
        mark=plan.brand.path if plan.brand else None,
        mark_colour=plan.brand.colour if plan.brand else None,
        png=picture.png if picture else None,
        digest=picture.digest if picture else None,
    )

"""Fills the cache ahead of a render, giving each host its own time."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from looparch_diagram.icons.cache import IconCache, remember_failures
from looparch_diagram.icons.icon import IconError, IconOptions, NotTriedError
from looparch_diagram.icons.site import Site
from looparch_diagram.icons.sources import icon_sources
from looparch_diagram.model.system import System
from looparch_diagram.progress import Progress, silent

State = Literal["cached", "fetched", "kept", "failed", "skipped"]


class HostResult(NamedTuple):
    """How the favicon of one host stands, and the ids of the systems that use it."""

    host: str
    systems: tuple[str, ...]
    state: State
    # The cache file for `cached` and `fetched`; otherwise why.
    detail: str


def fill_cache(
    systems: Sequence[System], folder: Path, options: IconOptions, refresh: bool, progress: Progress = silent
) -> list[HostResult]:
    """One result for each host whose favicon a render would use, in the order of the systems."""
    users: dict[Site, list[str]] = defaultdict(list)
    for sources in icon_sources(systems, folder):
        if sources.site:
            users[sources.site].append(sources.system.id)
    cache = IconCache(folder, options.cache_folder)
    states = {site: _as_found(site, cache) for site in users}
    wanted = [site for site in users if refresh or cache.file_of(site) is None]
    if wanted and options.may_fetch:
        from looparch_diagram.icons.fetch import fetch_favicons

        outcomes = {}
        # Each icon is stored as it comes, so that Ctrl-C loses none.
        for site, outcome in fetch_favicons(wanted, options, progress):
            outcomes[site] = outcome
            states[site] = _after_fetch(site, outcome, cache, had_icon=states[site][0] == "cached")
        remember_failures(outcomes)
    return [HostResult(str(site), tuple(ids), *states[site]) for site, ids in users.items()]


def _as_found(site: Site, cache: IconCache) -> tuple[State, str]:
    try:
        return ("cached", str(cache.file_of(site))) if cache.read(site) else ("skipped", "offline")
    except IconError as error:
        return "failed", error.advice


def _after_fetch(
    site: Site, outcome: bytes | IconError, cache: IconCache, had_icon: bool
) -> tuple[State, str]:
    if isinstance(outcome, IconError):
        if had_icon:
            return "kept", outcome.advice
        return "skipped" if isinstance(outcome, NotTriedError) else "failed", outcome.advice
    try:
        cache.write(site, outcome)
    except IconError as error:
        return "failed", error.advice
    return "fetched", str(cache.file_of(site))

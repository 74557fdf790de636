"""Fetches many sites' favicons at once, and stops waiting on time whatever they do.

No timeout bounds a name lookup, or headers that come a byte at a time. So each site gets a daemon
thread, which is abandoned at its deadline and holds up neither Ctrl-C nor the end of the process. The
threads write nothing: they only hand over results.
"""

import math
import ssl
import threading
import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from queue import Empty, SimpleQueue

import httpx

from looparch_diagram import limits
from looparch_diagram.icons.favicon import fetch_favicon
from looparch_diagram.icons.icon import IconError, IconOptions, NotTriedError
from looparch_diagram.icons.site import Site
from looparch_diagram.icons.web import Session, TooSlowError
from looparch_diagram.progress import Progress

Outcome = tuple[Site, bytes | IconError]

_TASK = "Fetching icons"
_SITES_AT_ONCE = 32
# On Windows, Ctrl-C does not interrupt a wait.
_WAKE_SECONDS = 0.05


def fetch_favicons(
    sites: Sequence[Site], options: IconOptions, progress: Progress, total_seconds: float = math.inf
) -> Iterator[Outcome]:
    """One outcome for each site, as they come."""
    progress(_TASK, 0, len(sites))
    for done, outcome in enumerate(_outcomes(sites, options, total_seconds), start=1):
        progress(_TASK, done, len(sites))
        yield outcome


def _outcomes(sites: Sequence[Site], options: IconOptions, total_seconds: float) -> Iterator[Outcome]:
    end = time.monotonic() + total_seconds
    try:
        pool = _Pool(httpx.create_ssl_context(), options.allow_private_hosts)
    except OSError:
        error = NotTriedError("the trusted certificates cannot be read", "check SSL_CERT_FILE")
        yield from ((site, error) for site in sites)
        return
    waiting = deque(sites)
    while True:
        while waiting and len(pool) < _SITES_AT_ONCE and (left := end - time.monotonic()) > 0:
            pool.start(waiting.popleft(), min(left, limits.ICON_SECONDS))
        if not pool:
            break
        yield from pool.collect()
    yield from ((site, _out_of_time()) for site in waiting)


class _Pool:
    """The sites that are being waited for."""

    def __init__(self, tls: ssl.SSLContext, allow_private: bool) -> None:
        self._tls = tls
        self._allow_private = allow_private
        self._deadlines: dict[Site, float] = {}
        # Sites whose turn came so late that running out of time is no fault of theirs.
        self._started_late: set[Site] = set()
        self._results: SimpleQueue[Outcome] = SimpleQueue()

    def __len__(self) -> int:
        return len(self._deadlines)

    def start(self, site: Site, seconds: float) -> None:
        self._deadlines[site] = time.monotonic() + seconds
        if seconds < limits.ICON_SECONDS / 2:
            self._started_late.add(site)
        session = Session(self._tls, self._allow_private, self._deadlines[site])
        threading.Thread(target=self._work, args=(site, session), name="looparch-icon", daemon=True).start()

    def collect(self) -> Iterator[Outcome]:
        """After a short wait, the sites that have finished and those whose time is up."""
        results: dict[Site, bytes | IconError] = {}
        with suppress(Empty):
            while True:
                site, result = self._results.get(timeout=0 if results else _WAKE_SECONDS)
                results[site] = result
        now = time.monotonic()
        for site, deadline in list(self._deadlines.items()):
            if site in results or deadline <= now:
                del self._deadlines[site]
                result = results.get(site) or TooSlowError()
                had_no_time = isinstance(result, TooSlowError) and site in self._started_late
                yield site, _out_of_time() if had_no_time else result

    def _work(self, site: Site, session: Session) -> None:
        try:
            with closing(session):
                self._results.put((site, fetch_favicon(site, session)))
        except IconError as error:
            self._results.put((site, error))
        except Exception as error:  # Whatever a host provokes in a library, an icon never fails a render.
            self._results.put((site, IconError(f"fetching failed with {type(error).__name__}")))


def _out_of_time() -> NotTriedError:
    return NotTriedError(
        "the time for fetching ran out", "`looparch icons FILE` gives each host its own time"
    )

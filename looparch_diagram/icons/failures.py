"""Remembers for a day which hosts gave no icon, so that they do not slow every render."""

import json
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from looparch_diagram.errors import LooparchError
from looparch_diagram.files import cache_folder, write_atomically
from looparch_diagram.icons.icon import IconError, NotTriedError
from looparch_diagram.icons.site import Site
from looparch_diagram.words import one_line

_DAY = 24 * 60 * 60


def recent_failures() -> dict[str, str]:
    """The reason for each origin."""
    return {origin: reason for origin, (_, reason) in _load().items()}


def remember(outcomes: Mapping[Site, bytes | IconError]) -> None:
    before = _load()
    after = dict(before)
    for site, outcome in outcomes.items():
        if isinstance(outcome, bytes):
            after.pop(site.origin, None)
        elif not isinstance(outcome, NotTriedError):
            after[site.origin] = (time.time(), outcome.advice)
    if after != before:
        # Forgetting costs only time. RuntimeError means that the user has no home folder.
        with suppress(LooparchError, RuntimeError):
            write_atomically(_file(), json.dumps(after, indent=1).encode())


def _load() -> dict[str, tuple[float, str]]:
    now = time.time()
    try:
        entries = json.loads(_file().read_bytes()).items()
        return {origin: (when, one_line(why)) for origin, (when, why) in entries if 0 <= now - when < _DAY}
    except (OSError, RuntimeError, ValueError, TypeError, AttributeError):
        return {}


def _file() -> Path:
    return cache_folder() / "icon-failures.json"

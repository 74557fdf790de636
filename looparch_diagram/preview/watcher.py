"""Notices changes to a project's files."""

import time
from collections.abc import Callable, Iterable
from pathlib import Path

_POLL_SECONDS = 0.05
# An organisation has thousands of paths, and polling them all at that rate would keep a core busy.
_SECONDS_FOR_A_PATH = 0.0002


class Watcher:
    """Polls the paths by name, which also sees an editor that saves by renaming, and a changed link."""

    def __init__(self, paths: Iterable[Path]) -> None:
        # Paths count from the folder's name and not from the folder, which git may remove and make anew.
        self._folder = Path.cwd()
        self._states: dict[Path, object] = {}
        self.watch(paths)

    def note_states(self) -> None:
        """Call it before reading, so that a save during the reading is not missed."""
        self._states = {path: _state(path) for path in self._states}

    def watch(self, paths: Iterable[Path]) -> None:
        """A new path counts as changed, since it may have been saved after it was read."""
        absolute = (self._folder / path for path in paths)
        self._states = {path: self._states.get(path) for path in absolute}

    def add(self, paths: Iterable[Path]) -> None:
        self.watch([*self._states, *paths])

    def wait_for_change(self, is_interrupted: Callable[[], bool]) -> None:
        while not is_interrupted() and all(_state(path) == state for path, state in self._states.items()):
            time.sleep(max(_POLL_SECONDS, len(self._states) * _SECONDS_FOR_A_PATH))
        time.sleep(_POLL_SECONDS)  # A save may take several steps.


def _state(path: Path) -> object:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    # A folder's time changes when a file in it comes or goes.
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino

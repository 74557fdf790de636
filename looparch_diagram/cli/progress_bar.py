"""A bar that appears only once work has gone on for a moment, so that quick runs never load it."""

import threading
from typing import Self

_PATIENCE_SECONDS = 0.5
_REFRESH_SECONDS = 0.1


class ProgressBar:
    def __init__(self) -> None:
        self._state = ("Working", 0, 1)
        self._finished = threading.Event()
        self._thread = threading.Thread(target=self._show, daemon=True)

    def report(self, task: str, done: int, total: int) -> None:
        self._state = (task, done, total)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._finished.set()
        self._thread.join()

    def _show(self) -> None:
        if self._finished.wait(_PATIENCE_SECONDS):
            return
        from rich.console import Console
        from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn

        columns = (SpinnerColumn(), TextColumn("{task.description}", markup=False), BarColumn())
        with Progress(
            *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
        ) as display:
            bar = display.add_task(self._state[0])
            while not self._finished.wait(_REFRESH_SECONDS):
                task, done, total = self._state
                display.update(
                    bar,
                    description=f"{task} {done}/{total}" if total > 1 else task,
                    completed=done,
                    total=total,
                )

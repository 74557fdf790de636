"""Runs work in child processes that end when we do.

In this process a native library would ignore Ctrl-C and block every thread until it is done.
"""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen, TimeoutExpired
from typing import Any, TypeVar

# Its input closes when we die, even by a signal that runs none of our code, and it then ends the child.
# It is a process, since no thread of the child runs while it works. 9 is SIGKILL, unnamed on Windows.
_WATCHDOG = "import os, sys; sys.stdin.read(); os.kill(int(sys.argv[1]), 9)"

_Result = TypeVar("_Result")
# What a forked worker does.
_work: Callable[[int], Any]


def python_output(arguments: Sequence[str], given: bytes, seconds: float | None = None) -> bytes | None:
    """What Python writes when it runs with these arguments and reads `given`; `None` if it fails."""
    with (
        Popen([sys.executable, *arguments], stdin=PIPE, stdout=PIPE, stderr=DEVNULL) as child,
        Popen(
            [sys.executable, "-I", "-S", "-c", _WATCHDOG, str(child.pid)], stdin=PIPE, stderr=DEVNULL
        ) as watchdog,
    ):
        try:
            output, _ = child.communicate(given, seconds)
        except TimeoutExpired:
            return None
        finally:
            child.kill()
            watchdog.kill()
    return None if child.returncode else output


def resvg_output(program: Sequence[str], given: bytes, seconds: float | None = None) -> bytes | None:
    """As `python_output`, for a program that needs only resvg_py. Its last argument is that package's place.

    Without `site`, Python starts in a third of the time.
    """
    package = find_spec("resvg_py")
    assert package and package.origin
    return python_output(["-I", "-S", *program, str(Path(package.origin).parents[1])], given, seconds)


def on_all_cores(work: Callable[[int], _Result], count: int) -> Iterator[_Result]:
    """`work(0)`, `work(1)` and so on, in order, from forked processes where that is safe and of use."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else 1
    if min(cores, count) < 2 or threading.active_count() > 1:
        yield from map(work, range(count))
        return
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    if multiprocessing.current_process().daemon:  # It may have no children.
        yield from map(work, range(count))
        return
    # A fork hands `work` over as it is, with all that it refers to.
    pool = ProcessPoolExecutor(min(cores, count), multiprocessing.get_context("fork"), _start_worker, (work,))
    try:
        yield from pool.map(_do_work, range(count))
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(work: Callable[[int], Any]) -> None:
    """Leaves Ctrl-C to the parent, and ends when that does, however it ends."""
    import multiprocessing

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
        os._exit(1)

    global _work
    _work = work
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=end_with_parent, daemon=True).start()


def _do_work(index: int) -> Any:
    return _work(index)

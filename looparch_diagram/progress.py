"""How long work tells its caller what it is doing, without knowing of terminals."""

from collections.abc import Callable

# What is being done, how many steps are finished, and how many there are.
Progress = Callable[[str, int, int], None]


def silent(_task: str, _done: int, _total: int) -> None:
    """Report to nobody."""

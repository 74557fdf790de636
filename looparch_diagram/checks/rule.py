"""What a rule is. It names a place in the model; turning that into a position is not its job."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from looparch_diagram.readers.document import Document
from looparch_diagram.readers.tree import Place


class Problem(NamedTuple):
    place: Place
    message: str
    hint: str
    # The other cards that it concerns.
    related: tuple[Place, ...] = ()


Rule = Callable[[Document], Iterable[Problem]]

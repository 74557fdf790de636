"""A loop as one square of the map, whose look tells its most serious write and who can start it."""

from collections.abc import Mapping
from typing import Literal, NamedTuple, get_args

from looparch_diagram.model.loop import Loop
from looparch_diagram.model.system import System
from looparch_diagram.sheet.topics import is_started_by_people

# From the most serious: it can write to a sensitive system, can write elsewhere, or only reads.
Power = Literal["sensitive", "write", "read", "off"]
POWERS: tuple[Power, ...] = get_args(Power)


class Look(NamedTuple):
    power: Power
    # Whether anyone can start it.
    is_open: bool = False
    # Whether its definition leaves that unsettled.
    may_be_open: bool = False

    @property
    def matters(self) -> bool:
        """Whether a reviewer looks for such a loop first."""
        return self.is_open or self.power == "sensitive"

    @property
    def rank(self) -> tuple[bool, int, bool]:
        """Sorts first the loops that anyone can start, and then the most serious."""
        return not self.is_open, POWERS.index(self.power), not self.may_be_open


class Square(NamedTuple):
    look: Look
    name: str
    loop: str = ""


def square_of(loop: Loop, systems: Mapping[str, System], tells_starters: bool) -> Square:
    """A loop's square. Unknown starters are marked only on a map that `tells_starters` at all."""
    if not loop.enabled:
        return Square(Look("off"), loop.name, loop.id)
    power: Power = "write" if loop.act or loop.may_write_more else "read"
    if any(systems[key].sensitive for key in loop.act):
        power = "sensitive"
    is_unknown = tells_starters and loop.started_by is None and is_started_by_people(loop)
    return Square(Look(power, loop.started_by == "anyone", is_unknown), loop.name, loop.id)

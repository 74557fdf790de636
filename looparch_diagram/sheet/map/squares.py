"""A loop as one square of the map, whose look tells its most serious write and who can start it."""

from collections.abc import Mapping
from typing import Literal, NamedTuple, get_args

from looparch_diagram.model.loop import Loop
from looparch_diagram.model.system import System
from looparch_diagram.sheet.topics import has_unknown_starters

# From the most serious: it writes to a sensitive system, is only assumed to, writes elsewhere, or only reads.
Power = Literal["sensitive", "assumed", "write", "read", "off"]
POWERS: tuple[Power, ...] = get_args(Power)


class Look(NamedTuple):
    power: Power
    # Whether anyone can start it.
    is_open: bool = False
    # Whether its definition leaves that unsettled.
    may_be_open: bool = False

    @property
    def rank(self) -> tuple[int, bool, bool]:
        """Sorts the most serious first."""
        return POWERS.index(self.power), not self.is_open, not self.may_be_open


class Square(NamedTuple):
    look: Look
    loop: str = ""
    name: str = ""


def square_of(loop: Loop, systems: Mapping[str, System]) -> Square:
    if not loop.enabled:
        return Square(Look("off"), loop.id, loop.name)
    sensitive = [each for each in loop.links if each.kind == "act" and systems[each.system].sensitive]
    power: Power = "write" if loop.act else "read"
    if sensitive:
        power = "assumed" if all(each.assumed for each in sensitive) else "sensitive"
    return Square(Look(power, loop.started_by == "anyone", has_unknown_starters(loop)), loop.id, loop.name)

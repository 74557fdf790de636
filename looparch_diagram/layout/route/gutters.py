"""The way of each line through the gutters."""

from collections.abc import Mapping
from math import copysign, inf

from looparch_diagram.layout import theme
from looparch_diagram.layout.route.placement import Segment
from looparch_diagram.layout.scene import PathPart, Point

_NEGLIGIBLE = 0.01
_LEAST_TRACK_PITCH = 3.6
# Room for a corner and an arrowhead, and no more.
_LEAST_TRACK_INSET = theme.CORNER + theme.ARROW_LENGTH + 1


class Gutter:
    """The space between two columns. Unless lines are curved, each bend has a track of its own."""

    def __init__(
        self, ports: Mapping[Segment, tuple[float, float]], curved: bool, widest: float = inf
    ) -> None:
        """Tracks move closer together to keep within `widest`, as far as they can still be told apart."""
        self.ports, self.curved = ports, curved
        self.tracks: dict[Segment, float] = {}
        if curved:
            steepest = max((abs(meets - leaves) for leaves, meets in ports.values()), default=0)
            self.width = round(min(theme.GUTTER + steepest / 6, theme.WIDEST_CURVED_GUTTER, widest))
            return
        for run in _runs(ports):
            self._lay_tracks(run, widest - 2 * _LEAST_TRACK_INSET)
        spread = 2 * max(self.tracks.values(), default=0)
        roomy = min(spread + 2 * theme.TRACK_INSET, widest)
        self.width = round(max(theme.GUTTER, roomy, spread + 2 * _LEAST_TRACK_INSET))

    def _lay_tracks(self, run: list[Segment], room: float) -> None:
        """Of two lines that fall side by side the upper turns later, and of two that rise, sooner."""

        def turning_order(segment: Segment) -> tuple[bool, float]:
            leaves, meets = self.ports[segment]
            return meets > leaves, -leaves if meets > leaves else leaves

        pitch = max(_LEAST_TRACK_PITCH, min(theme.TRACK_PITCH, room / max(len(run) - 1, 1)))
        for index, segment in enumerate(sorted(run, key=turning_order)):
            self.tracks[segment] = (index - (len(run) - 1) / 2) * pitch

    def middle(self, segment: Segment, start: float) -> Point:
        return start + self.width / 2 + self.tracks.get(segment, 0), sum(self.ports[segment]) / 2

    def path_parts(self, segment: Segment, start: float) -> list[PathPart]:
        """From the height where the segment leaves to the height where it meets, short of either side."""
        leaves, meets = self.ports[segment]
        if abs(leaves - meets) < _NEGLIGIBLE:
            return []
        turn, _ = self.middle(segment, start)
        if self.curved or abs(meets - leaves) < 2 * theme.CORNER:
            reach = self.width / 2 - theme.ARROW_LENGTH if self.curved else theme.CORNER
            return ["L", (turn - reach, leaves), "C", (turn, leaves), (turn, meets), (turn + reach, meets)]
        fall = copysign(theme.CORNER, meets - leaves)
        return [
            *("L", (turn - theme.CORNER, leaves), "Q", (turn, leaves), (turn, leaves + fall)),
            *("L", (turn, meets - fall), "Q", (turn, meets), (turn + theme.CORNER, meets)),
        ]


def _runs(ports: Mapping[Segment, tuple[float, float]]) -> list[list[Segment]]:
    """The bent segments, in groups that would touch if they shared a track."""
    runs: list[list[Segment]] = []
    bottom = -inf
    for segment in sorted(ports, key=lambda segment: min(ports[segment])):
        top, end = sorted(ports[segment])
        if end - top >= _NEGLIGIBLE:
            if top >= bottom + theme.TRACK_PITCH:
                runs.append([])
            runs[-1].append(segment)
            bottom = max(bottom, end)
    return runs

"""A finished picture as plain shapes. Colours are names from the theme, or `#rrggbb`."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from looparch_diagram.layout import bidi
from looparch_diagram.layout.theme import Font, Pen

Point = tuple[float, float]
# A command of a path, such as "L", or one of its points.
PathPart = str | Point


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    radius: float
    fill: str | None
    pen: Pen | None = None


class Text(NamedTuple):
    """One line. `y` is its baseline."""

    x: float
    y: float
    text: str
    font: Font
    colour: str
    anchor: Literal["start", "middle", "end"] = "start"
    struck: bool = False

    @property
    def direction_marks(self) -> tuple[str, str]:
        """What to print before and after the text."""
        return bidi.marks_around(self.text)


class Path(NamedTuple):
    """Commands and their points. As text, it is SVG's path data."""

    steps: tuple[PathPart, ...]

    def __str__(self) -> str:
        return " ".join(
            step if isinstance(step, str) else f"{number(step[0])},{number(step[1])}" for step in self.steps
        )

    @property
    def points(self) -> list[Point]:
        return [step for step in self.steps if not isinstance(step, str)]


class Outline(NamedTuple):
    data: Path
    pen: Pen | None = None
    fill: str | None = None


class Glyph(NamedTuple):
    """A Lucide pictogram."""

    x: float
    y: float
    size: float
    name: str
    colour: str


class Artwork(NamedTuple):
    """A brand mark with its colour, a PNG, or the one over the other."""

    mark: str | None
    colour: str | None
    png: bytes | None


class Logo(NamedTuple):
    """An artwork in its place."""

    x: float
    y: float
    size: float
    artwork: Artwork


class Group(NamedTuple):
    """Shapes drawn from the origin `x`, `y`. `hooks` become `data-` attributes."""

    shapes: tuple["Shape", ...]
    x: float = 0
    y: float = 0
    hooks: tuple[tuple[str, str], ...] = ()
    title: str | None = None
    turn: float = 0


Shape = Box | Text | Outline | Glyph | Logo | Group


class Block(NamedTuple):
    """A group with its size, ready to be put somewhere."""

    group: Group
    width: float
    height: float

    def at(self, x: float, y: float) -> Group:
        return self.group._replace(x=x, y=y)


class Scene(NamedTuple):
    title: str
    description: str
    width: int
    height: int
    shapes: tuple[Shape, ...]


def hooks(values: Mapping[str, str | None]) -> tuple[tuple[str, str], ...]:
    return tuple((name, value) for name, value in values.items() if value is not None)


def number(value: float) -> str:
    return f"{round(value, 2) + 0.0:.10g}"


def path(*steps: PathPart) -> Path:
    return Path(steps)

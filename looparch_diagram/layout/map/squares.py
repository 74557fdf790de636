"""Draws the map's squares. Their filling and their corners tell them apart without colour."""

from collections import Counter
from collections.abc import Sequence
from math import ceil

from looparch_diagram.layout import theme
from looparch_diagram.layout.parts.stack import baseline
from looparch_diagram.layout.scene import Block, Box, Group, Outline, Shape, Text, hooks, path
from looparch_diagram.layout.text import shortened, width_of
from looparch_diagram.layout.theme import Pen
from looparch_diagram.sheet.map.squares import Look, Power, Square

SIDE, PITCH = 16, 21
COLOURS: dict[Power, str] = {
    "sensitive": "sensitive",
    "assumed": "sensitive",
    "write": "act",
    "read": "observe",
    "off": "muted",
}
_FILLS: dict[Power, str] = {"sensitive": "sensitive", "write": "act-fill"}
_CORNER = 3.5
_NAMED_COLUMNS, _NAMED_PITCH, _NAMED_GAP = 3, 23, 10
_BAR_HEIGHT, _BAR_PADDING, _BAR_GAP = 18, 4, 8


def square_shapes(look: Look, x: float = 0, y: float = 0) -> list[Shape]:
    """By its power: with an exclamation mark, half full, full, empty or struck.

    One that anyone can start is round, and has a broken rim if that is only possible.
    """
    is_round = look.is_open or look.may_be_open
    colour, inset = COLOURS[look.power], -0.5 if is_round else 0.5
    left, top, side = x + inset, y + inset, SIDE - 2 * inset
    right, bottom, middle = left + side, top + side, left + side / 2
    pen = Pen(colour, 1 if look.power in _FILLS else 1.4)
    if is_round:
        pen = Pen("ink", 2.2) if look.is_open else Pen("ink", 1.8, "2.6 2.7")
    frame = Box(
        left, top, side, side, side / 2 if is_round else _CORNER, _FILLS.get(look.power, "badge"), pen
    )
    if look.power == "sensitive":
        return [
            frame,
            Box(middle - 1, y + 3.5, 2, 5.5, 1, "badge"),
            Box(middle - 1, y + 10.5, 2, 2, 1, "badge"),
        ]
    if look.power == "assumed":
        bend, pull = frame.radius, 0.45 * frame.radius
        half = path(
            *("M", (middle, top), "L", (left + bend, top), "C", (left + pull, top), (left, top + pull)),
            *(
                (left, top + bend),
                "L",
                (left, bottom - bend),
                "C",
                (left, bottom - pull),
                (left + pull, bottom),
            ),
            *((left + bend, bottom), "L", (middle, bottom), "Z"),
        )
        return [frame, Outline(half, fill=colour)]
    if look.power == "off":
        return [frame, Outline(path("M", (left + 1, bottom - 1), "L", (right - 1, top + 1)), pen)]
    return [frame]


def named_squares_block(squares: Sequence[Square], width: float) -> Block:
    """Each square with its loop's name beside it, in columns. A long name takes two."""
    shapes, column = [], width / _NAMED_COLUMNS
    x = y = end = 0.0
    for square in squares:
        name = shortened(square.name, theme.MEMBER, width - PITCH - 1)
        length = PITCH + 1 + width_of(name, theme.MEMBER)
        if x and x + length > width:
            x, y = 0, y + _NAMED_PITCH
        words = Text(PITCH + 1, baseline(SIDE / 2, theme.MEMBER), name, theme.MEMBER, "loop-ink")
        parts = (Box(-2, -2, length + 4, SIDE + 4, _CORNER, "loop"), *square_shapes(square.look), words)
        shapes.append(Group(parts, x, y, hooks({"member": square.loop}), square.name))
        end, x = x + length, ceil((x + length + _NAMED_GAP) / column) * column
    return Block(Group(tuple(shapes)), width if y else end, y + SIDE if squares else 0)


def squares_block(squares: Sequence[Square], width: float, most_lines: int) -> Block:
    """The squares in lines, or a bar that counts them if they would take more than `most_lines`."""
    across = int((width + PITCH - SIDE) // PITCH)
    lines = ceil(len(squares) / across)
    if lines > most_lines:
        return _bar(squares, width)
    shapes = tuple(
        Group(
            tuple(square_shapes(square.look)),
            x=index % across * PITCH,
            y=index // across * PITCH,
            hooks=hooks({"member": square.loop}),
            title=square.name,
        )
        for index, square in enumerate(squares)
    )
    return Block(Group(shapes), min(len(squares) * PITCH, width), max(lines * PITCH - (PITCH - SIDE), 0))


def _bar(squares: Sequence[Square], width: float) -> Block:
    """A stretch for each look, with its square and its number. They share the spare length by number."""
    sizes = Counter(square.look for square in squares)
    least = {
        look: PITCH + width_of(f"{size:,}", theme.DETAIL_BOLD) + _BAR_PADDING for look, size in sizes.items()
    }
    spare = width - sum(least.values()) - len(sizes) * (3 * _BAR_PADDING + _BAR_GAP) + _BAR_GAP
    shapes: list[Shape] = []
    left, level = 0.0, baseline(_BAR_HEIGHT / 2, theme.DETAIL_BOLD)
    for look, size in sizes.items():
        length, colour = least[look] + 3 * _BAR_PADDING + spare * size / len(squares), COLOURS[look.power]
        stretch = (
            *square_shapes(look, 0, (_BAR_HEIGHT - SIDE) / 2),
            Text(PITCH, level, f"{size:,}", theme.DETAIL_BOLD, colour),
            Box(
                least[look],
                (_BAR_HEIGHT - 8) / 2,
                length - least[look] - _BAR_PADDING,
                8,
                4,
                _FILLS.get(look.power, colour),
            ),
        )
        shapes.append(Group(stretch, left, hooks=hooks({"count": str(size)})))
        left += length + _BAR_GAP
    return Block(Group(tuple(shapes)), width, _BAR_HEIGHT)

"""Draws a card's loops as squares, whose shape, filling and sign tell them apart without colour."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from math import ceil

from looparch_diagram.layout.parts.stack import baseline
from looparch_diagram.layout.scene import Block, Box, Group, Outline, Shape, Text, hooks, path
from looparch_diagram.layout.text import shortened, width_of
from looparch_diagram.layout.theme import Font, Pen
from looparch_diagram.sheet.map.squares import Look, Power, Square

SIDE, _PITCH, _LINE, _GAP, _CORNER = 18, 21, 26, 14, 4
COLOURS: dict[Power, str] = {"sensitive": "sensitive", "write": "act", "read": "observe", "off": "muted"}
_FILLS: dict[Power, str] = {"sensitive": "sensitive", "write": "act-fill"}
# Half the width of a mark, and of one in a ring.
_HALVES = {"sensitive": (11.5, 9), "write": (8.5, 6), "read": (6.5, 5), "off": (8.5, 6)}
_NAME, _SIGN = Font(16, 20), Font(13, 13, bold=True)
_LEAST_COLUMN = 250
# A card with so few loops names them all, and any other at least so many.
_FEW, _FEWEST_NAMED = 8, 2
_MOST_BARE = 60


def square_shapes(look: Look, x: float = 0, y: float = 0) -> list[Shape]:
    """By its power a dark diamond, a light square or a small empty one, in a ring if anyone can start it."""
    fill, pen = _FILLS.get(look.power, "badge"), Pen(COLOURS[look.power], 1.2)
    across, down, half = x + SIDE / 2, y + SIDE / 2, _HALVES[look.power][look.is_open]
    ring = Box(x - 3, y - 3, SIDE + 6, SIDE + 6, SIDE / 2 + 3, "badge", Pen("ink", 2))
    shapes: list[Shape] = [ring] if look.is_open else []
    if look.power == "sensitive":
        corners = (across, down - half), (across + half, down), (across, down + half), (across - half, down)
        steps = (step for corner in corners[1:] for step in ("L", corner))
        shapes.append(Outline(path("M", corners[0], *steps, "Z"), pen, fill))
    else:
        shapes.append(Box(across - half, down - half, 2 * half, 2 * half, half / 3, fill, pen))
    if sign := "!" * (look.power == "sensitive") + "?" * look.may_be_open:
        colour = "badge" if look.power == "sensitive" else "ink"
        font = _SIGN._replace(size=11) if len(sign) > 1 else _SIGN
        shapes.append(Text(across, baseline(down, font), sign, font, colour, "middle"))
    if look.power == "off":
        shapes.append(Outline(path("M", (x + 1, y + SIDE - 1), "L", (x + SIDE - 1, y + 1)), pen))
    return shapes


def squares_block(squares: Sequence[Square], width: float, most_lines: int) -> Block:
    """The loops that matter by name, as far as they fit. The rest are bare squares, or else counted."""
    namesakes = [list(same) for _, same in groupby(squares, lambda each: (each.look, each.name))]
    wanted = max(sum(same[0].look.matters for same in namesakes), _FEWEST_NAMED)
    columns = max(int(width // _LEAST_COLUMN), 2)
    wanted = min(len(namesakes) if len(namesakes) <= _FEW else wanted, most_lines * columns)
    named = [_named(same, width) for same in namesakes[:wanted]]
    for number in range(wanted, -1, -1):
        rest = [square for same in namesakes[number:] for square in same]
        for others in (_bare, _counted) if 0 < len(rest) <= _MOST_BARE else (_counted,):
            block = _in_lines(named[:number], list(others(rest, " more" * bool(number))), width, columns)
            if block.height <= most_lines * _LINE:
                return block
    return block


def _in_lines(named: Sequence[Block], others: Sequence[Block], width: float, columns: int) -> Block:
    """The named in columns, of which a long name takes two. The others follow, on one line if they can."""
    shapes, column = [], width / columns
    x = y = 0.0
    for index, block in enumerate((*named, *others)):
        length = sum(each.width for each in others) if index == len(named) else block.width
        if x and x + length > width:
            x, y = 0, y + _LINE
        shapes.append(block.at(x, y))
        x = ceil((x + block.width + _GAP) / column) * column if index < len(named) else x + block.width
    return Block(Group(tuple(shapes)), width, y + SIDE if shapes else 0)


def _named(same: Sequence[Square], width: float) -> Block:
    """Loops that have one name and one look, as in repositories that run the same, are counted."""
    times = f" ×{len(same):,}" * (len(same) > 1)
    font = _NAME._replace(bold=same[0].look.is_open)
    return _labelled(same, shortened(same[0].name, font, width - _LINE - width_of(times, font)) + times, font)


def _bare(squares: Sequence[Square], more: str) -> Iterator[Block]:
    if more:
        label = Text(0, baseline(SIDE / 2, _NAME), f"{len(squares):,}{more}:", _NAME, "loop-muted")
        yield Block(Group((label,)), width_of(label.text, _NAME) + _GAP / 2, SIDE)
    for look, name, loop in squares:
        group = Group(
            (Box(0, 0, SIDE, SIDE, _CORNER, "loop"), *square_shapes(look)),
            hooks=hooks({"member": loop}),
            title=name,
        )
        yield Block(group, _PITCH + 3 * look.matters + 4 * look.is_open, SIDE)


def _counted(squares: Sequence[Square], more: str) -> Iterator[Block]:
    for same in (list(each) for _, each in groupby(squares, lambda square: square.look)):
        block = _labelled(same, f"{len(same):,}{more}", _NAME, "loop-muted")
        yield block._replace(width=block.width + _GAP)


def _labelled(same: Sequence[Square], label: str, font: Font, colour: str = "loop-ink") -> Block:
    """One square for them all. Its frame is what the explorer lights."""
    (look, name, loop), width = same[0], _LINE + width_of(label, font)
    shapes = (
        Box(-3, -3, width + 6, SIDE + 6, _CORNER, "loop"),
        *square_shapes(look),
        Text(_LINE, baseline(SIDE / 2, font), label, font, colour),
    )
    if len(same) > 1:
        return Block(Group(shapes, hooks=hooks({"count": str(len(same))})), width, SIDE)
    return Block(Group(shapes, hooks=hooks({"member": loop}), title=name), width, SIDE)

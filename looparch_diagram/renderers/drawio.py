"""A scene as draw.io's shapes. A card holds its words and icons, and a line is joined to its two cards."""

from base64 import b64encode
from collections.abc import Mapping, Sequence
from html import escape
from math import ceil, cos, dist, hypot, radians, sin
from typing import Any, NamedTuple

from looparch_diagram.layout import theme
from looparch_diagram.layout.scene import Box, Group, Outline, Point, Scene, Shape, Text, number
from looparch_diagram.layout.text import width_of
from looparch_diagram.layout.theme import Pen
from looparch_diagram.renderers.drawing import Drawing
from looparch_diagram.renderers.svg import print_scene, scene_of, xml_text
from looparch_diagram.renderers.templating import fill

_CARD_HOOKS = {"system", "loop", "group", "step", "stage", "child", "frame"}
_PAGE = "page"
# Text is centred on its cell, and its middle lies this share of its size above the baseline.
_ABOVE_BASELINE = 0.42


class _Cell(NamedTuple):
    """A shape, or with `points` a line. Its place counts from its parent's corner, or a line's nearer end."""

    id: str
    parent: str
    style: Mapping[str, object]
    frame: tuple[float, float, float, float] = (0, 0, 0, 0)
    label: str = ""
    tooltip: str = ""
    points: Sequence[Point] = ()
    # The ids of the cards at a line's two ends.
    ends: Sequence[str] = ()
    # On a line, -1 for its start and 1 for its end.
    along: int = 0


def render(drawing: Drawing[Any]) -> bytes:
    scene, cells = scene_of(drawing), _Cells(drawing.colours)
    cells.add(Group(scene.shapes), _PAGE, (0, 0))
    cells.join_lines()
    values = {"scene": scene, "cells": cells.all, "page": drawing.colours["page"], "style": _style_text}
    return fill("scene.drawio.j2", xml_text, as_html=escape, **values).encode()


def _style_text(style: Mapping[str, object]) -> str:
    return "".join(
        f"{key}={number(each) if isinstance(each, float) else each};" for key, each in style.items()
    )


class _Cells:
    def __init__(self, colours: Mapping[str, str]) -> None:
        self.all: list[_Cell] = []
        self._colours = colours
        self._cards: list[_Cell] = []
        self._lines: list[tuple[Group, Point]] = []

    def add(self, group: Group, parent: str, at: Point, along: int = 0) -> None:
        """Adds a group's shapes. Its own place counts from `at`."""
        x, y, shapes = at[0] + group.x, at[1] + group.y, group.shapes
        first, hooks = next(iter(shapes), None), dict(group.hooks)
        if parent == _PAGE and isinstance(first, Outline) and hooks:
            self._lines.append((group, (x, y)))
            return
        if isinstance(first, Box) and hooks.keys() & _CARD_HOOKS:
            card = self._shape(first, parent, x, y)
            card = card._replace(style={**card.style, "connectable": 1}, tooltip=group.title or "")
            self.all.append(card)
            # A card within another moves with it, and has no lines of its own.
            if parent == _PAGE:
                self._cards.append(card)
            parent, x, y, shapes = card.id, -first.x, -first.y, shapes[1:]
        for shape in shapes:
            if isinstance(shape, Group):
                self.add(shape, parent, (x, y), along)
            else:
                cell = _turned(self._shape(shape, parent, x, y), (x, y), group.turn)
                self.all.append(cell._replace(along=along, tooltip=group.title or ""))

    def join_lines(self) -> None:
        """Each line is joined to the cards that its ends touch. A card goes before the frame around it."""
        for group, (x, y) in self._lines:
            line, *heads = (shape for shape in group.shapes if isinstance(shape, Outline))
            ends = [line.data.points[0], line.data.points[-1]]
            style = {"edgeStyle": "orthogonalEdgeStyle", "startArrow": "none", "endArrow": "none"}
            is_curved = "C" in line.data.steps and "Q" not in line.data.steps
            style |= self._stroke(line.pen) | {"curved" if is_curved else "rounded": "1"}
            for head in heads:
                tip = head.data.points[0]
                index = dist(tip, ends[1]) < dist(tip, ends[0])
                ends[index], side = tip, ("start", "end")[index]
                style |= {f"{side}Arrow": "block", f"{side}Fill": str(int(head.pen is None))}
            start, end = ((x + each[0], y + each[1]) for each in ends)
            cards = [
                min(self._cards, key=lambda card: (round(_gap(card, each)), card.frame[2] * card.frame[3]))
                for each in (start, end)
            ]
            for side, card, point in zip(("exit", "entry"), cards, (start, end), strict=True):
                left, top, width, height = card.frame
                style[f"{side}X"] = f"{(point[0] - left) / width:.4f}"
                style[f"{side}Y"] = f"{(point[1] - top) / height:.4f}"
                style[f"{side}Perimeter"] = "0"
            corners = [(x + each[0], y + each[1]) for each in _corners(line)]
            edge = _Cell(f"c{len(self.all)}", _PAGE, style, tooltip=group.title or "", points=corners)
            self.all.append(edge._replace(ends=[card.id for card in cards]))
            for label in (shape for shape in group.shapes if not isinstance(shape, Outline)):
                near = min(ends, key=lambda each: dist(each, (label.x, label.y)))
                self.add(Group((label,)), edge.id, (-near[0], -near[1]), along=-1 if near is ends[0] else 1)

    def _shape(self, shape: Shape, parent: str, x: float, y: float) -> _Cell:
        assert not isinstance(shape, Group)
        style: dict[str, object] = {"connectable": 0}
        if isinstance(shape, Box):
            frame = shape.x, shape.y, shape.width, shape.height
            style |= {"rounded": int(shape.radius > 0), "absoluteArcSize": 1, "arcSize": 2 * shape.radius}
            style |= {"fillColor": self._colour(shape.fill), **self._stroke(shape.pen)}
        elif isinstance(shape, Text):
            width, size = width_of(shape.text, shape.font), shape.font.size
            share, align = {"start": (0, "left"), "middle": (0.5, "center"), "end": (1, "right")}[
                shape.anchor
            ]
            frame = shape.x - share * width, shape.y - size * (_ABOVE_BASELINE + 0.5), width, size
            style |= {"fillColor": "none", "strokeColor": "none", "align": align, "spacing": 0}
            style |= {"fontFamily": "Arial", "fontSize": size, "fontColor": self._colour(shape.colour)}
            style["fontStyle"] = shape.font.bold + 8 * shape.struck
        else:
            frame = _bounds(shape)
            style |= {"shape": "image", "image": self._image(shape, frame)}
        label = shape.text if isinstance(shape, Text) else ""
        return _Cell(f"c{len(self.all)}", parent, style, (x + frame[0], y + frame[1], *frame[2:]), label)

    def _image(self, shape: Shape, frame: tuple[float, float, float, float]) -> str:
        """An icon, or another shape that draw.io lacks, as a small SVG. A style cannot hold `;base64`."""
        alone = Scene("", "", int(frame[2]), int(frame[3]), (Group((shape,), -frame[0], -frame[1]),))
        svg = print_scene(alone, self._colours, background=None)
        return f"data:image/svg+xml,{b64encode(svg.encode()).decode()}"

    def _colour(self, name: str | None) -> str:
        return self._colours.get(name, name) if name else "none"

    def _stroke(self, pen: Pen | None) -> dict[str, str]:
        if pen is None:
            return {"strokeColor": "none"}
        dash = {"dashed": "1", "fixDash": "1", "dashPattern": pen.dash} if pen.dash else {}
        return {"strokeColor": self._colour(pen.colour), "strokeWidth": number(pen.width), **dash}


def _bounds(shape: Shape) -> tuple[float, float, float, float]:
    if not isinstance(shape, Outline):
        assert not isinstance(shape, Box | Text | Group)
        return shape.x, shape.y, ceil(shape.size), ceil(shape.size)
    (xs, ys), rim = zip(*shape.data.points, strict=True), theme.ARROW_HALF_WIDTH
    return min(xs) - rim, min(ys) - rim, ceil(max(xs) - min(xs) + 2 * rim), ceil(max(ys) - min(ys) + 2 * rim)


def _corners(line: Outline) -> list[Point]:
    """Where a line would turn if its bends were sharp: the control points of its curves."""
    steps = line.data.steps
    controls = (
        steps[at + 1 : at + {"Q": 2, "C": 3}[step]] for at, step in enumerate(steps) if step in ("Q", "C")
    )
    return [point for each in controls for point in each if not isinstance(point, str)]


def _gap(card: _Cell, point: Point) -> float:
    (left, top, width, height), (x, y) = card.frame, point
    return hypot(max(left - x, 0, x - left - width), max(top - y, 0, y - top - height))


def _turned(cell: _Cell, pivot: Point, degrees: float) -> _Cell:
    """draw.io turns a shape about its own middle, so that is moved as well."""
    if not degrees:
        return cell
    left, top, width, height = cell.frame
    x, y, angle = left + width / 2 - pivot[0], top + height / 2 - pivot[1], radians(degrees)
    moved = left + x * (cos(angle) - 1) - y * sin(angle), top + x * sin(angle) + y * (cos(angle) - 1)
    return cell._replace(frame=(*moved, width, height), style={**cell.style, "rotation": degrees})

"""The matrix view: a row for each loop, grouped by owner, and a column for each system."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import groupby

from looparch_diagram.analysis.facts import trigger_facts
from looparch_diagram.analysis.view import View
from looparch_diagram.icons.icon import Icon
from looparch_diagram.layout import theme
from looparch_diagram.layout.parts.cards import LINK_GLYPHS, ROLE_KINDS, Cards
from looparch_diagram.layout.parts.page import glyph_entry, legend_entry, page
from looparch_diagram.layout.parts.stack import Stack
from looparch_diagram.layout.parts.tiles import tile
from looparch_diagram.layout.scene import Block, Box, Glyph, Group, Outline, Scene, Shape, hooks, path
from looparch_diagram.layout.text import width_of, wrap
from looparch_diagram.model.loop import LINK_LABELS, Link, LinkKind, Loop
from looparch_diagram.model.system import ROLE_LABELS, System
from looparch_diagram.words import count

_SPACE = 3


def matrix_scene(view: View, icons: Mapping[str, Icon]) -> Scene:
    cards = Cards(view, icons, descriptions=False)
    loops = sorted(view.loops, key=lambda loop: (loop.owner is None, loop.owner or "", loop.id))
    links: dict[str, list[Link]] = defaultdict(list)
    for link in view.links:
        links[link.loop].append(link)
    name_width = _widest_line([loop.name for loop in loops], theme.NAME, theme.LOOP_WIDTH)
    trigger_width = _widest_line(
        [fact.text for loop in loops for fact in trigger_facts(loop)], theme.DETAIL, theme.LOOP_WIDTH
    )
    label_width = name_width + trigger_width + theme.GLYPH + theme.GLYPH_GAP + 3 * theme.PADDING

    systems = _in_column_order(view, loops, links)
    name_length = _widest_line([system.name for system in systems], theme.NAME, theme.SYSTEM_WIDTH)
    headings = [_heading(system, icons.get(system.id), name_length) for system in systems]
    shapes: list[Shape] = []
    middles: dict[str, float] = {}
    width: float = label_width + _SPACE
    for system, heading in zip(systems, headings, strict=True):
        shapes.append(heading.at(width + _SPACE, 0))
        middles[system.id] = width + _SPACE + heading.width / 2
        width += heading.width + _SPACE

    top = headings[0].height if headings else 0
    stack = Stack(0, top, label_width)
    bands: list[Shape] = []
    for owner, group in groupby(loops, lambda loop: loop.owner):
        owned = list(group)
        stack.skip(theme.PADDING)
        if any(loop.owner for loop in view.loops):
            stack.row(
                ("users",), f"{owner or 'No owner'} · {count(len(owned), 'loop')}", theme.DETAIL_BOLD, "muted"
            )
            stack.skip()
        for loop in owned:
            label = _label(loop, name_width, label_width)
            middle = stack.y + label.height / 2
            bands.append(Box(0, stack.y, width, label.height, theme.SYSTEM_RADIUS, "band"))
            stack.shapes.append(label.at(0, stack.y))
            for link in links[loop.id]:
                values = cards.link_hooks(link, badge=True)
                stack.shapes.append(
                    Group(_cell(link.kind), middles[link.system], middle, values, cards.link_title(link))
                )
            stack.skip(label.height + _SPACE)
    guides = [
        Outline(path("M", (x, top), "L", (x, stack.y - _SPACE)), theme.Pen("rule")) for x in middles.values()
    ]
    body = Block(Group((*bands, *guides, *shapes, *stack.shapes)), width, stack.y)
    legend = [
        legend_entry([Group(_cell(kind), x=_cell_width(kind) / 2)], _cell_width(kind), f"Loop {label}")
        for kind, label in LINK_LABELS.items()
    ]
    if any(system.role == "unused" for system in systems):
        legend.append(glyph_entry(["unplug"], "muted", "Unused system"))
    return page(view, body, legend)


def _widest_line(texts: list[str], font: theme.Font, most: float) -> int:
    return (
        round(max((width_of(line, font) for text in texts for line in wrap(text, font, most)), default=0)) + 1
    )


def _in_column_order(view: View, loops: list[Loop], links: Mapping[str, list[Link]]) -> list[System]:
    """By the mean row of their links, which gathers each team's systems along the diagonal."""
    rows = defaultdict(list)
    for row, loop in enumerate(loops):
        for link in links[loop.id]:
            rows[link.system].append(row)
    mean = {system: sum(found) / len(found) for system, found in rows.items()}
    return sorted(view.systems, key=lambda system: (mean.get(system.id, len(loops)), system.id))


def _heading(system: System, icon: Icon | None, name_length: float) -> Block:
    """Its name reads upwards, between the icon at the foot and the role at the head."""
    lines = len(wrap(system.name, theme.NAME, name_length))
    width = theme.MATRIX_CELL + (lines - 1) * theme.NAME.leading
    foot = theme.MATRIX_CELL if icon else theme.PADDING
    height = foot + name_length + theme.GLYPH + theme.PADDING + 2 * theme.ROW_GAP
    name = Stack(0, (width - lines * theme.NAME.leading) / 2, name_length)
    name.text(system.name, theme.NAME, "ink")
    pen = theme.UNUSED_PEN if system.role == "unused" else theme.SYSTEM_PEN
    kind = ROLE_KINDS.get(system.role)
    shapes: list[Shape] = [
        Box(0, 0, width, height, theme.SYSTEM_RADIUS, "system", pen),
        Group(tuple(name.shapes), y=height - foot, turn=-90),
        Group(
            _glyphs(LINK_GLYPHS[kind] if kind else ("unplug",), kind or "muted"), width / 2, theme.PADDING + 2
        ),
    ]
    if icon:
        size = theme.MATRIX_CELL - theme.PADDING
        shapes += tile(icon, system.id, (width - size) / 2, height - size - theme.PADDING / 2, size)
    values = hooks({"system": system.id, "role": system.role})
    return Block(
        Group(tuple(shapes), hooks=values, title=f"{system.name}: {ROLE_LABELS[system.role]}"), width, height
    )


def _label(loop: Loop, name_width: float, width: float) -> Block:
    pad = (theme.MATRIX_ROW - theme.NAME.leading) / 2
    name = Stack(theme.PADDING, pad, name_width)
    name.text(loop.name, theme.NAME, "loop-ink")
    left = name_width + 2 * theme.PADDING
    triggers = Stack(left, pad + 1, width - left - theme.PADDING)
    for fact in trigger_facts(loop):
        triggers.fact(fact, theme.DETAIL, "loop-muted")
    height = max(name.y, triggers.y) + pad
    frame = Box(0, 0, width, height, theme.SYSTEM_RADIUS, "loop", theme.Pen("loop-rule"))
    shapes = (frame, *name.shapes, *triggers.shapes)
    return Block(Group(shapes, hooks=hooks({"loop": loop.id}), title=loop.name), width, height)


def _cell_width(kind: LinkKind) -> float:
    return theme.MATRIX_MARK + (len(LINK_GLYPHS[kind]) - 1) * theme.GLYPH


def _cell(kind: LinkKind) -> tuple[Shape, ...]:
    width, height = _cell_width(kind), theme.MATRIX_MARK
    return (
        Box(-width / 2, -height / 2, width, height, theme.BADGE_RADIUS, kind),
        *_glyphs(LINK_GLYPHS[kind], "page"),
    )


def _glyphs(names: tuple[str, ...], colour: str) -> tuple[Shape, ...]:
    """Side by side, centred on the origin."""
    left = -len(names) * (theme.GLYPH + 1) / 2 + 0.5
    top = -theme.GLYPH / 2
    return tuple(
        Glyph(left + index * (theme.GLYPH + 1), top, theme.GLYPH, name, colour)
        for index, name in enumerate(names)
    )

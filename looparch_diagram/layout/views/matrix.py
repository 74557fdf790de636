"""The matrix view: a row for each loop, grouped by owner, and a column for each system."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from looparch_diagram.icons.icon import Icon
from looparch_diagram.layout import theme
from looparch_diagram.layout.parts.cards import system_pen
from looparch_diagram.layout.parts.legend import fact_entries
from looparch_diagram.layout.parts.lines import link_hooks
from looparch_diagram.layout.parts.page import glyph_entry, legend_entry, page
from looparch_diagram.layout.parts.stack import Stack
from looparch_diagram.layout.parts.tiles import tile
from looparch_diagram.layout.scene import Block, Box, Glyph, Group, Outline, Scene, Shape, hooks, path
from looparch_diagram.layout.text import width_of, wrap
from looparch_diagram.layout.theme import LINK_GLYPHS, ROLE_KINDS
from looparch_diagram.sheet.cards import LinkNote, LoopCard, SystemCard
from looparch_diagram.sheet.facts import ASSUMED_MEANING, Fact
from looparch_diagram.sheet.flow import MatrixSheet
from looparch_diagram.sheet.terms import LINK_LABELS, ROLE_LABELS, AccessKind, LinkKind

_SPACE = 3
_FLAG_PITCH = theme.MATRIX_MARK + 1


def matrix_scene(sheet: MatrixSheet, icons: Mapping[str, Icon], fit: theme.Fit) -> Scene:
    loops = [loop for band in sheet.bands for loop in band.loops]
    links: dict[str, list[LinkNote]] = defaultdict(list)
    for link, note in sheet.links.items():
        links[link.loop].append(note)
    labels = _Labels(loops, is_stacked=fit == "page")
    label_width = labels.width

    systems = _in_column_order(sheet.systems, loops, links)
    name_length = _widest_line([system.name for system in systems], theme.NAME, theme.SYSTEM_WIDTH)
    cell = theme.COMPACT_MATRIX_CELL if fit == "page" else theme.MATRIX_CELL
    flags = max((len(system.flags) for system in systems), default=0)
    headings = [_heading(system, icons.get(system.id), name_length, cell, flags) for system in systems]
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
    for band in sheet.bands:
        stack.skip(theme.PADDING)
        if band.heading:
            stack.row(("users",), band.heading, theme.DETAIL_BOLD, "muted")
            stack.skip()
        for loop in band.loops:
            label = labels.label(loop)
            middle = stack.y + label.height / 2
            bands.append(Box(0, stack.y, width, label.height, theme.SYSTEM_RADIUS, "band"))
            stack.shapes.append(label.at(0, stack.y))
            for note in links[loop.id]:
                mark, values = _cell(note.link.kind, note.assumed), link_hooks(note, is_badge=True)
                stack.shapes.append(Group(mark, middles[note.link.system], middle, values, note.tooltip))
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
    if any(note.assumed for note in sheet.links.values()):
        sample = Group(_cell("act", ["act"]), x=_cell_width("act") / 2)
        legend.append(legend_entry([sample], _cell_width("act"), ASSUMED_MEANING))
    return page(sheet.heading, body, legend + fact_entries(sheet.legend), fit)


def _widest_line(texts: list[str], font: theme.Font, most: float) -> int:
    return (
        round(max((width_of(line, font) for text in texts for line in wrap(text, font, most)), default=0)) + 1
    )


def _in_column_order(
    systems: Sequence[SystemCard], loops: list[LoopCard], links: Mapping[str, list[LinkNote]]
) -> list[SystemCard]:
    """By the mean row of their links, which gathers each team's systems along the diagonal."""
    rows = defaultdict(list)
    for row, loop in enumerate(loops):
        for note in links[loop.id]:
            rows[note.link.system].append(row)
    mean = {system: sum(found) / len(found) for system, found in rows.items()}
    return sorted(systems, key=lambda system: (mean.get(system.id, len(loops)), system.id))


def _heading(system: SystemCard, icon: Icon | None, name_length: float, cell: float, flags: int) -> Block:
    """Its name reads upwards, from the icon at the foot to the role and room for so many `flags`."""
    lines = len(wrap(system.name, theme.NAME, name_length))
    width = cell + (lines - 1) * theme.NAME.leading
    foot = cell if icon else theme.PADDING
    height = foot + name_length + theme.GLYPH + theme.PADDING + 2 * theme.ROW_GAP + flags * _FLAG_PITCH
    name = Stack(0, (width - lines * theme.NAME.leading) / 2, name_length)
    name.text(system.name, theme.NAME, "ink")
    kind = ROLE_KINDS.get(system.role)
    shapes: list[Shape] = [
        Box(0, 0, width, height, theme.SYSTEM_RADIUS, "system", system_pen(system)),
        Group(tuple(name.shapes), y=height - foot, turn=-90),
        Group(
            _glyphs(LINK_GLYPHS[kind] if kind else ("unplug",), kind or "muted"), width / 2, theme.PADDING + 2
        ),
    ]
    for row, fact in enumerate(system.flags, 1):
        shapes.append(Group(_flag(fact), width / 2, theme.PADDING + 2 + row * _FLAG_PITCH, title=fact.text))
    if icon:
        size = cell - theme.PADDING
        shapes += tile(icon, system.id, (width - size) / 2, height - size - theme.PADDING / 2, size)
    values = hooks({"system": system.id, "role": system.role})
    return Block(
        Group(tuple(shapes), hooks=values, title=f"{system.name}: {ROLE_LABELS[system.role]}"), width, height
    )


class _Labels:
    """A loop's name, its triggers and its flags. `is_stacked` puts the triggers beneath the name."""

    def __init__(self, loops: Sequence[LoopCard], is_stacked: bool) -> None:
        self._is_stacked = is_stacked
        most = theme.COMPACT_LOOP_WIDTH if is_stacked else theme.LOOP_WIDTH
        self._name_width = _widest_line([loop.name for loop in loops], theme.NAME, most)
        texts = [fact.text for loop in loops for fact in loop.rows]
        self._trigger_width = _widest_line(texts, theme.DETAIL, most) + theme.GLYPH + theme.GLYPH_GAP
        if is_stacked:
            text_width = max(self._name_width, self._trigger_width)
        else:
            text_width = self._name_width + theme.PADDING + self._trigger_width
        flags = max((len(loop.flags) for loop in loops), default=0)
        self.width = text_width + 2 * theme.PADDING + flags * _FLAG_PITCH

    def label(self, loop: LoopCard) -> Block:
        pad = (theme.MATRIX_ROW - theme.NAME.leading) / 2
        name = Stack(theme.PADDING, pad, self._name_width)
        name.text(loop.name, theme.NAME, "loop-ink")
        left, top = (name.x, name.y) if self._is_stacked else (self._name_width + 2 * theme.PADDING, pad + 1)
        triggers = Stack(left, top, self._trigger_width)
        for fact in loop.rows:
            triggers.fact(fact, theme.DETAIL, "loop-muted")
        height = max(name.y, triggers.y) + pad
        frame = Box(0, 0, self.width, height, theme.SYSTEM_RADIUS, "loop", theme.Pen("loop-rule"))
        flags = [
            Group(_flag(fact), self.width - _SPACE - (index + 0.5) * _FLAG_PITCH, height / 2, title=fact.text)
            for index, fact in enumerate(loop.flags)
        ]
        shapes = (frame, *name.shapes, *triggers.shapes, *flags)
        return Block(Group(shapes, hooks=hooks({"loop": loop.id}), title=loop.name), self.width, height)


def _flag(fact: Fact) -> tuple[Shape, ...]:
    """Its glyph on its tint, centred on the origin."""
    size, fill = theme.MATRIX_MARK - 1, f"{fact.tone}-tint" if fact.tone else "loop"
    tint = Box(-size / 2, -size / 2, size, size, theme.BADGE_RADIUS, fill)
    return (tint, *_glyphs((fact.glyph or "",), fact.tone or "loop-muted"))


def _cell_width(kind: LinkKind) -> float:
    return theme.MATRIX_MARK + (len(LINK_GLYPHS[kind]) - 1) * theme.GLYPH


def _cell(kind: LinkKind, assumed: Collection[AccessKind] = ()) -> tuple[Shape, ...]:
    """What is assumed is hollow, within a dotted edge: all of the mark, or one half of a two-way one."""
    width, height = _cell_width(kind), theme.MATRIX_MARK
    filled = Box(-width / 2, -height / 2, width, height, theme.BADGE_RADIUS, kind)
    if not assumed:
        return (filled, *_glyphs(LINK_GLYPHS[kind], "page"))
    hollow = filled._replace(fill="page", pen=theme.Pen(kind, 1.3, theme.ASSUMED_DASH))
    if len(assumed) == len(LINK_GLYPHS[kind]):
        return (hollow, *_glyphs(LINK_GLYPHS[kind], kind))
    eye, pencil = _glyphs(LINK_GLYPHS[kind], kind)
    if "act" in assumed:
        return (hollow, filled._replace(width=width / 2), eye._replace(colour="page"), pencil)
    return (hollow, filled._replace(x=0, width=width / 2), eye, pencil._replace(colour="page"))


def _glyphs(names: tuple[str, ...], colour: str) -> tuple[Glyph, ...]:
    """Side by side, centred on the origin."""
    left = -len(names) * (theme.GLYPH + 1) / 2 + 0.5
    top = -theme.GLYPH / 2
    return tuple(
        Glyph(left + index * (theme.GLYPH + 1), top, theme.GLYPH, name, colour)
        for index, name in enumerate(names)
    )

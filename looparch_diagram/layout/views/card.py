"""The card view: one loop as a ring of its six steps, its rollout, and any children beneath it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from looparch_diagram.icons.icon import Icon
from looparch_diagram.layout import theme
from looparch_diagram.layout.parts.arrows import arrow
from looparch_diagram.layout.parts.badges import add_step_badges
from looparch_diagram.layout.parts.legend import fact_entries
from looparch_diagram.layout.parts.page import frame_entry, page
from looparch_diagram.layout.parts.stack import Stack, baseline
from looparch_diagram.layout.scene import Block, Box, Group, Scene, Shape, Text, hooks
from looparch_diagram.sheet.cycle import CycleSheet, Ring
from looparch_diagram.sheet.facts import Fact
from looparch_diagram.sheet.terms import STAGES, STEPS

_PER_ROW = 3


class _Cycle(NamedTuple):
    """What all rings of one picture are drawn from."""

    sheet: CycleSheet
    icons: Mapping[str, Icon]
    fit: theme.Fit


def card_scene(sheet: CycleSheet, icons: Mapping[str, Icon], fit: theme.Fit) -> Scene:
    step_width = theme.COMPACT_STEP_WIDTH if fit == "page" else theme.STEP_WIDTH
    width = _PER_ROW * step_width + (_PER_ROW - 1) * theme.STEP_GAP + 2 * theme.RING_PADDING
    cycle = _Cycle(sheet, icons, fit)
    ring = _ring(cycle, sheet.ring, width)
    stack = Stack(0, ring.height, width)
    stack.shapes.append(ring.group._replace(hooks=hooks({"loop": sheet.loop})))
    for child in sheet.children:
        _add_child(stack, cycle, child, ring.height)
    stack.skip(theme.SECTION_GAP)
    _add_rollout(stack, sheet.stage)
    legend = [
        frame_entry("system", theme.SYSTEM_PEN, 3, "Known"),
        frame_entry("page", theme.GAP_PEN, 3, "Missing: no file says it"),
        *fact_entries(sheet.legend),
    ]
    return page(sheet.heading, Block(Group(tuple(stack.shapes)), width, stack.y), legend, fit)


def _ring(cycle: _Cycle, ring: Ring, width: float) -> Block:
    """The six steps, clockwise from the top left."""
    name, steps = ring.name, ring.steps
    pad, gap = theme.RING_PADDING, theme.STEP_GAP
    stack = Stack(pad, pad - theme.ROW_GAP, width - 2 * pad)
    if name != cycle.sheet.heading.title:
        stack.text(name, theme.HEADING, "loop-ink")
    stack.skip()
    for fact in ring.about:
        stack.fact(fact, theme.BODY, "loop-muted")
    stack.skip(theme.PADDING if stack.shapes else 0)
    step_width = (stack.width - (_PER_ROW - 1) * gap) // _PER_ROW
    frames: dict[str, Box] = {}
    for row in (STEPS[:_PER_ROW], STEPS[: _PER_ROW - 1 : -1]):
        contents = [_step_content(cycle, step, steps[step], step_width) for step in row]
        height = max(content.y for content in contents) + theme.PADDING
        for column, (step, content) in enumerate(zip(row, contents, strict=True)):
            is_missing = all(fact.is_gap for fact in steps[step])
            fill, pen = ("page", theme.GAP_PEN) if is_missing else ("system", theme.SYSTEM_PEN)
            frame = Box(0, 0, step_width, height, theme.SYSTEM_RADIUS + 3, fill, pen)
            frames[step] = frame._replace(x=pad + column * (step_width + gap), y=stack.y)
            values = hooks({"step": step.lower(), "missing": "" if is_missing else None})
            stack.shapes.append(Group((frame, *content.shapes), frames[step].x, stack.y, values))
        stack.skip(height + gap)
    for step, following in zip(STEPS, STEPS[1:] + STEPS[:1], strict=True):
        stack.shapes += _arrow_between(frames[step], frames[following], is_return=following == STEPS[0])
    height = stack.y - gap + pad
    frame = Box(0, 0, width, height, theme.LOOP_RADIUS + 4, "loop", theme.LOOP_PEN)
    return Block(Group((frame, *stack.shapes), title=name), width, height)


def _step_content(cycle: _Cycle, step: str, facts: Sequence[Fact], width: float) -> Stack:
    left, size = theme.PADDING + 2, theme.STEP_NUMBER
    stack = Stack(left, theme.PADDING, width - 2 * left)
    middle = stack.y + size / 2
    number, name_left = str(STEPS.index(step) + 1), left + size + theme.GLYPH_GAP + 2
    stack.shapes += [
        Box(left, stack.y, size, size, size / 2, "accent"),
        Text(left + size / 2, baseline(middle, theme.BODY_BOLD), number, theme.BODY_BOLD, "page", "middle"),
        Text(name_left, baseline(middle, theme.STEP_NAME), step, theme.STEP_NAME, "ink"),
    ]
    stack.skip(size + theme.ROW_GAP)
    for fact in facts or [Fact("circle-dashed", "Missing", is_gap=True)]:
        stack.skip()
        if fact.links:
            stack.skip(2)
            systems = {system.id: system for system in cycle.sheet.systems}
            links = [(cycle.sheet.links[link], systems[link.system]) for link in fact.links]
            add_step_badges(stack, "observe" if step == "See" else "act", links, cycle.icons)
        else:
            stack.fact(fact, theme.BODY, "ink")
    return stack


def _arrow_between(start: Box, end: Box, is_return: bool) -> list[Shape]:
    pen = theme.STEP_PEN._replace(dash="5 4") if is_return else theme.STEP_PEN
    if start.y == end.y:
        level = start.y + start.height / 2
        ends = (start.x + start.width, end.x) if start.x < end.x else (start.x, end.x + end.width)
        return [*arrow((ends[0], level), (), (ends[1], level), (False, True), pen)]
    middle = start.x + start.width / 2
    ends = (start.y + start.height, end.y) if start.y < end.y else (start.y, end.y + end.height)
    shapes: list[Shape] = [*arrow((middle, ends[0]), (), (middle, ends[1]), (False, True), pen)]
    if is_return:
        level = baseline(sum(ends) / 2, theme.BODY)
        shapes.append(Text(middle + theme.PADDING, level, "next turn", theme.BODY, "loop-muted"))
    return shapes


def _add_child(stack: Stack, cycle: _Cycle, child: Ring, parent_bottom: float) -> None:
    indent = 2 * theme.RING_PADDING
    stack.skip(theme.CARD_GAP)
    ring = _ring(cycle, child._replace(name=f"Child: {child.name or 'unnamed'}"), stack.width - indent)
    trunk, level = indent / 2, stack.y + theme.RING_PADDING + theme.ROW_GAP
    bend = ("L", (trunk, level - theme.CORNER), "Q", (trunk, level), (trunk + theme.CORNER, level))
    stack.shapes += arrow((trunk, parent_bottom), bend, (indent, level), (False, True), theme.STEP_PEN)
    stack.shapes.append(ring.at(indent, stack.y)._replace(hooks=hooks({"child": child.name})))
    stack.skip(ring.height)


def _add_rollout(stack: Stack, start: str | None) -> None:
    stack.text("Rollout" if start else "Rollout: the starting stage is missing", theme.NAME, "ink")
    stack.skip(2 * theme.ROW_GAP)
    gap = theme.STEP_GAP * 2 / 3
    width, height = (stack.width - (len(STAGES) - 1) * gap) / len(STAGES), theme.STAGE_HEIGHT
    for index, stage in enumerate(STAGES):
        x, is_start = index * (width + gap), stage == start
        fill, pen, ink = ("accent", None, "page") if is_start else ("system", theme.SYSTEM_PEN, "muted")
        lines = [(stage.capitalize(), theme.BODY_BOLD if is_start else theme.BODY)]
        if is_start:
            lines.append(("Proposed start", theme.BODY))
        shapes: list[Shape] = [Box(0, 0, width, height, height / 2, fill, pen)]
        for row, (text, font) in enumerate(lines):
            middle = height / 2 + (row - (len(lines) - 1) / 2) * (font.leading - 2)
            shapes.append(Text(width / 2, baseline(middle, font), text, font, ink, "middle"))
        stack.shapes.append(
            Group(tuple(shapes), x, stack.y, hooks({"stage": stage, "start": "" if is_start else None}))
        )
        if index:
            level = stack.y + height / 2
            stack.shapes += arrow((x - gap, level), (), (x, level), (False, True), theme.Pen("muted", 1.4))
    stack.skip(height)

"""What the legend of each view explains."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from looparch_diagram.layout import theme
from looparch_diagram.layout.parts.lines import line_shapes
from looparch_diagram.layout.parts.page import frame_entry, glyph_entry, legend_entry
from looparch_diagram.layout.parts.stack import glyph_colour
from looparch_diagram.layout.scene import Block, Glyph, Group, Shape
from looparch_diagram.sheet.cards import LinkNote, assumed_words
from looparch_diagram.sheet.facts import OFF, Fact
from looparch_diagram.sheet.flow import FlowSheet
from looparch_diagram.sheet.terms import LINK_LABELS, AccessKind, LinkKind

_ASSUMED: dict[LinkKind, str] = {
    "observe": "Allowed to observe",
    "act": "Allowed to write",
    "both": "Allowed to observe and write",
}


def flow_legend(sheet: FlowSheet, lines: Sequence[LinkNote], body: Block, is_column: bool) -> list[Block]:
    entries = []
    # A column's subtitle and cards say what they are.
    if sheet.loops and not is_column:
        entries.append(frame_entry("loop", theme.LOOP_PEN, 8, "AI agent loop"))
    if sheet.systems and not is_column:
        entries.append(frame_entry("system", theme.SYSTEM_PEN, 3, "System"))
    links = [(note.link.kind, note.assumed) for note in lines if sheet.changes or not note.is_off]
    entries += line_entries(links, is_plain=bool(sheet.changes))
    if not sheet.changes and (off := next((note for note in lines if note.is_off), None)):
        entries.append(line_entry(off.link.kind, OFF.text, "muted", off.assumed))
    entries += fact_entries(sheet.legend, body)
    return entries + [
        glyph_entry([theme.MARK_GLYPHS[mark]], mark, mark.capitalize()) for mark in sheet.changes
    ]


def line_entries(
    lines: Sequence[tuple[LinkKind, Collection[AccessKind]]], is_plain: bool = False
) -> list[Block]:
    """One for each look that lines of these kinds, with these assumed directions, have."""
    known = {kind for kind, assumed in lines if not assumed_words(kind, assumed)}
    entries = [
        line_entry(kind, label.capitalize(), "muted" if is_plain else kind)
        for kind, label in LINK_LABELS.items()
        if kind in known
    ]
    doubted = {kind for kind, assumed in lines if assumed_words(kind, assumed)}
    for kind, meaning in _ASSUMED.items():
        if kind in doubted:
            entries.append(line_entry(kind, meaning, "muted" if is_plain else kind, ["act", "observe"]))
    return entries


def line_entry(kind: LinkKind, meaning: str, colour: str, assumed: Collection[AccessKind] = ()) -> Block:
    pen = theme.LINK_PENS[kind]._replace(colour=colour)
    sample = line_shapes(((0, 0), (), (theme.LEGEND_SAMPLE, 0)), kind, pen, kind != "observe", assumed)
    return legend_entry(sample, theme.LEGEND_SAMPLE, meaning)


def fact_entries(legend: Iterable[Fact], body: Block | None = None) -> list[Block]:
    """Only of the glyphs in `body`, if it is given: a list that is cut short may hide some."""
    drawn = body and set(_glyphs(body.group))
    facts = (fact for fact in legend if drawn is None or fact.glyph in drawn)
    return [glyph_entry([fact.glyph or ""], glyph_colour(fact), fact.text) for fact in facts]


def _glyphs(shape: Shape) -> Iterator[str]:
    if isinstance(shape, Glyph):
        yield shape.name
    elif isinstance(shape, Group):
        for inner in shape.shapes:
            yield from _glyphs(inner)

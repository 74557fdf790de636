"""What the legend of each view explains."""

from collections.abc import Collection, Iterable

from looparch_diagram.layout import theme
from looparch_diagram.layout.parts.badges import badge
from looparch_diagram.layout.parts.lines import line_shapes
from looparch_diagram.layout.parts.page import frame_entry, glyph_entry, legend_entry
from looparch_diagram.layout.scene import Block
from looparch_diagram.sheet.facts import ASSUMED_MEANING, NARROWED, Fact
from looparch_diagram.sheet.flow import FlowSheet
from looparch_diagram.sheet.terms import LINK_LABELS, AccessKind, LinkKind

_ROLE_MEANINGS: dict[LinkKind, str] = {"observe": "Sensor: observed", "act": "Actuator: acted on"}


def flow_legend(sheet: FlowSheet, has_badges: bool) -> list[Block]:
    changes = sheet.changes
    entries = [
        frame_entry("system", theme.SYSTEM_PEN, 3, "System"),
        frame_entry("loop", theme.LOOP_PEN, 8, "Loop"),
    ]
    for kind, label in LINK_LABELS.items():
        entries.append(line_entry(kind, f"Loop {label}", "muted" if changes else kind))
    if any(note.assumed for note in sheet.links.values()):
        entries.append(line_entry("act", ASSUMED_MEANING, "muted", assumed=["act"]))
    entries += (glyph_entry(theme.LINK_GLYPHS[kind], kind, text) for kind, text in _ROLE_MEANINGS.items())
    if has_badges:
        entries.append(badge_entry("A link named on the loop's card, in place of a line"))
    entries += fact_entries(sheet.legend)
    return entries + [glyph_entry([theme.MARK_GLYPHS[mark]], mark, mark.capitalize()) for mark in changes]


def line_entry(kind: LinkKind, meaning: str, colour: str, assumed: Collection[AccessKind] = ()) -> Block:
    pen = theme.LINK_PENS[kind]._replace(colour=colour)
    sample = line_shapes(((0, 0), (), (theme.LEGEND_SAMPLE, 0)), kind, pen, kind != "observe", assumed)
    return legend_entry(sample, theme.LEGEND_SAMPLE, meaning)


def badge_entry(meaning: str) -> Block:
    example = badge("Badge", theme.BADGE_PENS["act"]._replace(colour="muted"), theme.LOOP_WIDTH, theme.SMALL)
    return legend_entry([example.at(0, -example.height / 2)], example.width, meaning)


def fact_entries(legend: Iterable[Fact]) -> list[Block]:
    return [
        glyph_entry([fact.glyph or ""], fact.tone or ("accent" if fact == NARROWED else "muted"), fact.text)
        for fact in legend
    ]

"""What the legend of each view explains."""

from collections.abc import Collection, Iterable

from looparch_diagram.analysis.facts import ANYONE, APPROVAL, SENSITIVE, UNKNOWN, UNTRUSTED
from looparch_diagram.analysis.view import View
from looparch_diagram.layout import theme
from looparch_diagram.layout.parts.badges import badge
from looparch_diagram.layout.parts.cards import LINK_GLYPHS, MARK_GLYPHS, ROLE_KINDS
from looparch_diagram.layout.parts.lines import line_shapes
from looparch_diagram.layout.parts.page import frame_entry, glyph_entry, legend_entry
from looparch_diagram.layout.scene import Block
from looparch_diagram.model.loop import LINK_LABELS, AccessKind, LinkKind, Loop
from looparch_diagram.model.policy import names_somebody
from looparch_diagram.model.system import Role, System

ASSUMED_MEANING = "Assumed: allowed, but not seen in use"
_ROLE_MEANINGS: dict[Role, str] = {"sensor": "Sensor: observed", "actuator": "Actuator: acted on"}


def flow_legend(view: View, has_badges: bool) -> list[Block]:
    entries = [
        frame_entry("system", theme.SYSTEM_PEN, 3, "System"),
        frame_entry("loop", theme.LOOP_PEN, 8, "Loop"),
    ]
    for kind, label in LINK_LABELS.items():
        entries.append(line_entry(kind, f"Loop {label}", "muted" if view.marks else kind))
    if has_assumed(view):
        entries.append(line_entry("act", ASSUMED_MEANING, "muted", assumed=["act"]))
    for role, meaning in _ROLE_MEANINGS.items():
        entries.append(glyph_entry(LINK_GLYPHS[ROLE_KINDS[role]], ROLE_KINDS[role], meaning))
    if has_badges:
        entries.append(badge_entry("A link named on the loop's card, in place of a line"))
    entries += system_entries(view.systems) + unknown_entries(view.loops)
    marks = set(view.marks.values())
    return entries + [
        glyph_entry([glyph], mark, mark.capitalize()) for mark, glyph in MARK_GLYPHS.items() if mark in marks
    ]


def has_assumed(view: View) -> bool:
    shown = {(link.loop, link.system) for link in view.links}
    return any(
        access.assumed and (loop.id, access.system) in shown
        for loop in view.loops
        for access in loop.link_details
    )


def line_entry(kind: LinkKind, meaning: str, colour: str, assumed: Collection[AccessKind] = ()) -> Block:
    pen = theme.LINK_PENS[kind]._replace(colour=colour)
    sample = line_shapes(((0, 0), (), (theme.LEGEND_SAMPLE, 0)), kind, pen, kind != "observe", assumed)
    return legend_entry(sample, theme.LEGEND_SAMPLE, meaning)


def badge_entry(meaning: str) -> Block:
    example = badge("Badge", theme.BADGE_PENS["act"]._replace(colour="muted"), theme.LOOP_WIDTH, theme.SMALL)
    return legend_entry([example.at(0, -example.height / 2)], example.width, meaning)


def system_entries(systems: Collection[System]) -> list[Block]:
    entries = []
    if any(system.sensitive for system in systems):
        entries.append(
            glyph_entry([SENSITIVE.glyph or ""], "sensitive", "Sensitive: private, or harmful to change")
        )
    if any(system.untrusted for system in systems):
        entries.append(glyph_entry([UNTRUSTED.glyph or ""], "open", "Untrusted: outsiders can write to it"))
    return entries


def loop_entries(loops: Collection[Loop]) -> list[Block]:
    """For views that show these facts as glyphs alone."""
    entries = []
    if any(loop.started_by == "anyone" for loop in loops):
        entries.append(glyph_entry([ANYONE.glyph or ""], "open", ANYONE.text))
    if any(names_somebody(loop.approval) for loop in loops):
        entries.append(glyph_entry([APPROVAL.glyph or ""], "guarded", APPROVAL.text))
    return entries


def unknown_entries(loops: Iterable[Loop]) -> list[Block]:
    if any(loop.unknown for loop in loops):
        return [glyph_entry([UNKNOWN.glyph or ""], "muted", "Its files leave something open")]
    return []

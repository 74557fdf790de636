"""Mermaid's colours. It cannot know its page, so nodes set all of theirs, and lines take middle tones."""

import re
from collections.abc import Mapping
from itertools import product
from typing import Any

from looparch_diagram.layout import theme
from looparch_diagram.renderers.drawing import Drawing
from looparch_diagram.renderers.templating import Verbatim

# Each has a contrast of more than 3.5 with both a white and a black page.
_MIDDLE_TONES = {
    "observe": "#3b8be0",
    "act": "#d4661f",
    "both": "#14917f",
    "added": "#4f9a00",
    "removed": "#e0414e",
    "changed": "#ad7b00",
    "sensitive": "#dc3f83",
    "open": "#ad7b00",
    "muted": "#7d8798",
}
_TINTS = {
    "observe": "#eaf3fd",
    "act": "#fff1e6",
    "both": "#e6f6f3",
    "added": "#d9f7b0",
    "removed": "#ffe9ea",
    "changed": "#fff5d6",
}
# A change differs from every role and kind of link in weight too, since green is close to the teal of `both`.
_WIDTHS = {"both": 3} | dict.fromkeys(theme.MARK_PENS, 5)
_USUAL_WIDTH = 2


def _tones(drawing: Drawing[Any]) -> dict[str, str]:
    """A company's own colour is taken halfway between its light and its dark form."""
    tones = dict(_MIDDLE_TONES)
    for name in tones.keys() & {name for colours in drawing.style.palette.values() for name in colours}:
        light, dark = (bytes.fromhex(colours[name][1:]) for colours in drawing.palettes.values())
        tones[name] = "#" + bytes((one + other) // 2 for one, other in zip(light, dark, strict=True)).hex()
    return tones


def node_styles(drawing: Drawing[Any]) -> Mapping[str, Verbatim]:
    """By the name of a class."""
    light, tones = drawing.palettes["light"], _tones(drawing)

    def look(fill: str, stroke: str, text: str = light["ink"]) -> str:
        return f"fill:{fill},stroke:{stroke},color:{text}"

    def tinted(name: str) -> str:
        return look(_TINTS[name], tones[name])

    styles = {
        "sensor": tinted("observe"),
        "actuator": tinted("act"),
        "both": tinted("both"),
        "unused": look(light["band"], tones["muted"], light["muted"]),
        "loop": look(light["loop"], light["loop-edge"], light["loop-ink"]) + ",rx:12px,ry:12px",
        "step": look(light["loop"], light["loop-edge"], light["loop-ink"]),
        "missing": look(light["page"], tones["muted"], light["muted"]) + ",stroke-dasharray:5 4",
        "start": look(light["accent"], light["loop-edge"], light["tile"]),
        "frame": f"fill:none,stroke:{light['loop-edge']}",
        "legend": look(light["band"], "none", light["muted"]),
    }
    # One class says it all, since renderers disagree on which of two classes wins.
    for name, tone in product(("sensor", "actuator", "both", "unused", "loop"), ("sensitive", "open")):
        styles[f"{name}_{tone}"] = re.sub(
            "stroke:[^,]+", f"stroke:{tones[tone]},stroke-width:3px", styles[name]
        )
    styles |= {mark: f"{tinted(mark)},stroke-width:{_WIDTHS[mark]}px" for mark in theme.MARK_PENS}
    return {name: Verbatim(style) for name, style in styles.items()}


def line_styles(drawing: Drawing[Any], colours_labels: bool) -> Mapping[str, Verbatim]:
    """By a link's kind or mark. Mermaid's own dots are too fine to see on a dark page."""
    styles = {
        name: f"stroke:{tone},stroke-width:{_WIDTHS.get(name, _USUAL_WIDTH)}px"
        + (f",color:{tone}" if colours_labels else "")
        for name, tone in _tones(drawing).items()
    }
    styles["observe"] += ",stroke-dasharray:6 4"
    return {name: Verbatim(style) for name, style in styles.items()}

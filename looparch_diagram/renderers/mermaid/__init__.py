"""A Mermaid flowchart that draws on Mermaid 10 and later, on light and dark pages."""

import re
from typing import Any
from warnings import catch_warnings, warn

from looparch_diagram.errors import LooparchWarning
from looparch_diagram.layout import theme
from looparch_diagram.renderers.drawing import Drawing
from looparch_diagram.renderers.mermaid.chart import (
    ARROWS,
    MOST_CHARACTERS,
    MOST_EDGES,
    TEXT_SIZE,
    ChartEdge,
    Section,
    chart_node,
    chart_text,
    label_of,
)
from looparch_diagram.renderers.mermaid.syntax import node_id
from looparch_diagram.renderers.mermaid.width import free_width
from looparch_diagram.sheet.diagram import Diagram, Edge, Row
from looparch_diagram.words import listed

_FINGERPRINT_CHARACTERS = 150
_EDGE = re.compile(r"^  \w+ [-<~]", re.MULTILINE)
_LEAST_LEGIBLE_TEXT = 8
# Arranging adds invisible lines, a legend and the names of links that have no line.
_MOST_GROWTH = 3


def render(drawing: Drawing[Any]) -> bytes:
    text = mermaid_text(drawing)
    if excess := past_limits(text):
        advice = "narrow the view with `--owner`, `--tag`, `--focus` or `--each`"
        advice += ", or use `--view map`"
        warn(f"Mermaid will not draw this: it has {excess}; {advice}", LooparchWarning, stacklevel=2)
    elif _is_left_to_mermaid(drawing) and _is_too_wide(drawing):
        advice = "`--fit page` arranges it for one"
        warn(
            f"Mermaid will draw this too wide to read in a document; {advice}", LooparchWarning, stacklevel=2
        )
    return text.encode()


def mermaid_text(drawing: Drawing[Any]) -> str:
    if drawing.style.view == "card":
        from looparch_diagram.renderers.mermaid.card import card_text

        return card_text(drawing)
    if drawing.style.view == "map":
        from looparch_diagram.renderers.mermaid.map_chart import map_text

        return map_text(drawing._replace(style=drawing.style._replace(direction="LR")))
    if drawing.style.view == "overview":
        drawing = drawing._replace(style=drawing.style._replace(fit="page", lines="auto"))
    if _is_left_to_mermaid(drawing):
        return chart_text(drawing, [_every_link(drawing.sheet)], is_arranged=False)
    from looparch_diagram.renderers.mermaid.page import arranged_sections

    return chart_text(drawing, arranged_sections(drawing), is_arranged=True)


def is_refused(drawing: Drawing[Any]) -> bool:
    """Whether its text is past Mermaid's limits. A small chart need not be arranged to tell."""
    if drawing.style.view != "card":
        plain = chart_text(drawing, [_every_link(drawing.sheet)], is_arranged=False)
        if _is_left_to_mermaid(drawing):
            return bool(past_limits(plain))
        edges = _MOST_GROWTH * len(drawing.sheet.edges) + len(drawing.sheet.nodes)
        if edges < MOST_EDGES and _MOST_GROWTH * len(plain) < MOST_CHARACTERS:
            return False
    with catch_warnings(action="ignore"):
        return bool(past_limits(mermaid_text(drawing)))


def past_limits(text: str) -> str:
    """What there is too much of, or nothing."""
    edges = len(_EDGE.findall(text))
    characters = len(text.encode("utf-16-le")) // 2 + _FINGERPRINT_CHARACTERS
    measures = ((edges, MOST_EDGES, "edges"), (characters, MOST_CHARACTERS, "characters"))
    return listed(f"{size:,} {unit} (the limit is {most:,})" for size, most, unit in measures if size > most)


def _is_left_to_mermaid(drawing: Drawing[Any]) -> bool:
    return drawing.style.view == "flow" and drawing.style.fit == "screen"


def _every_link(diagram: Diagram) -> Section:
    def line(edge: Edge) -> ChartEdge:
        source, target = map(node_id, edge.ends)
        kind = edge.link.kind
        return ChartEdge(source, ARROWS[kind], target, label_of("", [Row(edge.label)]), edge.mark or kind)

    return Section("", [chart_node(node) for node in diagram.nodes], [line(edge) for edge in diagram.edges])


def _is_too_wide(drawing: Drawing[Any]) -> bool:
    width = free_width(_every_link(drawing.sheet), downwards=drawing.style.direction == "TB")
    return width > theme.PAGE_COLUMN * TEXT_SIZE / _LEAST_LEGIBLE_TEXT

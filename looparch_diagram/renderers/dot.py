"""DOT for the user's own Graphviz, with every link as an edge."""

from html import escape
from typing import Any

from looparch_diagram.layout import theme
from looparch_diagram.layout.text import wrap
from looparch_diagram.renderers.drawing import Drawing
from looparch_diagram.renderers.nodes import edges_of, nodes_of
from looparch_diagram.renderers.templating import fill
from looparch_diagram.words import one_line

# Past this many edges, `dot` takes minutes over labels and curves that nobody could follow.
_MOST_EDGES_IN_FULL = 400


def render(drawing: Drawing) -> bytes:
    view = drawing.view
    nodes = [
        (
            node,
            wrap(node.name, theme.NAME, theme.LOOP_WIDTH),
            [line for detail in node.details for line in wrap(detail, theme.DETAIL, theme.LOOP_WIDTH)],
        )
        for node in nodes_of(view, drawing.descriptions)
    ]
    return fill(
        "flow.dot.j2",
        _dot_text,
        title=wrap(view.whole.name, theme.TITLE, theme.WIDEST_PARAGRAPH),
        subtitle=wrap(view.subtitle, theme.SUBTITLE, theme.WIDEST_PARAGRAPH),
        direction=drawing.style.direction,
        nodes=nodes,
        edges=edges_of(view),
        is_large=len(view.links) > _MOST_EDGES_IN_FULL,
        theme=theme,
        colours=theme.PALETTES[drawing.style.theme],
    ).encode()


def _dot_text(value: Any) -> str:
    """Fit for a quoted string and for an HTML label, where `\\N` would name the node. Never empty."""
    return (
        escape(one_line(str(value))).replace("&#x27;", "'").replace("\\", "\\\\").replace("]", "&#93;") or " "
    )

"""A Mermaid flowchart that draws on Mermaid 10 and later, on light and dark pages."""

from warnings import warn

from looparch_diagram.analysis.view import View
from looparch_diagram.errors import LooparchWarning
from looparch_diagram.layout import theme
from looparch_diagram.renderers.drawing import Drawing
from looparch_diagram.renderers.mermaid_card import card_text
from looparch_diagram.renderers.mermaid_syntax import front_matter_title, mermaid_label, node_id
from looparch_diagram.renderers.nodes import edges_of, nodes_of
from looparch_diagram.renderers.templating import Verbatim, fill
from looparch_diagram.words import count, listed

# Mermaid's defaults, which a diagram cannot raise. A fingerprint takes some of the characters.
_MOST_EDGES, _MOST_CHARACTERS, _FINGERPRINT_CHARACTERS = 500, 50_000, 150

_ARROWS = {"observe": "-.->", "act": "-->", "both": "<==>"}


def render(drawing: Drawing) -> bytes:
    text = mermaid_text(drawing)
    if excess := past_limits(drawing.view, text):
        advice = "narrow the view with `--owner`, `--tag`, `--focus` or `--each`, or draw SVG"
        warn(f"Mermaid will not draw this: it has {excess}; {advice}", LooparchWarning, stacklevel=2)
    return text.encode()


def mermaid_text(drawing: Drawing) -> str:
    if drawing.style.view == "card":
        return card_text(drawing)
    view = drawing.view
    nodes, edges = nodes_of(view, drawing.descriptions), edges_of(view)
    classes: dict[str, list[Verbatim]] = {}
    for node in nodes:
        classes.setdefault(node.mark or node.look, []).append(node_id(node.key))
    pens: dict[str, list[int]] = {}
    for index, edge in enumerate(edges):
        pens.setdefault(edge.mark or edge.kind, []).append(index)
    return fill(
        "flow.mmd.j2",
        mermaid_label,
        title=front_matter_title(f"{view.whole.name} · {view.subtitle}" if view.scope else view.whole.name),
        summary=f"{count(len(view.loops), 'loop')} and {count(len(view.systems), 'system')}".replace(",", ""),
        direction=drawing.style.direction,
        nodes=nodes,
        edges=edges,
        id=node_id,
        arrows={kind: Verbatim(arrow) for kind, arrow in _ARROWS.items()},
        classes=classes,
        pens=pens,
        looks=theme.MERMAID_LOOKS,
        widths=theme.MERMAID_WIDTHS,
        marks=theme.MARK_PENS,
        line_colours=theme.MERMAID_LINES,
    )


def past_limits(view: View, text: str) -> str:
    """What there is too much of, or nothing."""
    characters = len(text.encode("utf-16-le")) // 2 + _FINGERPRINT_CHARACTERS
    measures = ((len(view.links), _MOST_EDGES, "edges"), (characters, _MOST_CHARACTERS, "characters"))
    return listed(f"{size:,} {unit} (the limit is {most:,})" for size, most, unit in measures if size > most)

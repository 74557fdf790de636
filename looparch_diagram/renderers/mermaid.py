"""A Mermaid flowchart that draws on Mermaid 10 and later, on light and dark pages."""

import re
from typing import Any
from warnings import warn

from looparch_diagram.analysis.selection import CardKey, View
from looparch_diagram.errors import LooparchWarning
from looparch_diagram.layout import theme
from looparch_diagram.renderers.drawing import Drawing
from looparch_diagram.renderers.nodes import edges_of, nodes_of
from looparch_diagram.renderers.templating import Verbatim, fill
from looparch_diagram.words import count, listed, one_line

# Mermaid's defaults, which a diagram cannot raise. A fingerprint takes some of the characters.
_MOST_EDGES, _MOST_CHARACTERS, _FINGERPRINT_CHARACTERS = 500, 50_000, 150

# Punctuation has meanings in labels, and `direction LR` swallows its line.
_MEANINGFUL = re.compile(r"[!-/:-@\[-`{-~]|[^\S ]|(?<=direction) ")
# Mermaid acts on `$$`, `\n`, `fa:fa-x` and its own internal escapes even when encoded, so they are split.
_STILL_ACTIVE = "(?<=#36;)(?=#36;)|(?<=#92;)(?=n)|(?<=#58;)(?=fa#45;)"
_OWN_ESCAPE = "(?<=ﬂ)(?=°)|(?<=¶)(?=ß)"
_ARROWS = {"observe": "-.->", "act": "-->", "both": "<==>"}


def render(drawing: Drawing) -> bytes:
    text = mermaid_text(drawing)
    if excess := past_limits(drawing.view, text):
        advice = "narrow the view with `--owner`, `--tag`, `--focus` or `--each`, or draw SVG"
        warn(f"Mermaid will not draw this: it has {excess}; {advice}", LooparchWarning, stacklevel=2)
    return text.encode()


def mermaid_text(drawing: Drawing) -> str:
    view = drawing.view
    nodes, edges = nodes_of(view, drawing.descriptions), edges_of(view)
    classes: dict[str, list[Verbatim]] = {}
    for node in nodes:
        classes.setdefault(node.mark or node.look, []).append(_node_id(node.key))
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
        id=_node_id,
        arrows={kind: Verbatim(arrow) for kind, arrow in _ARROWS.items()},
        classes=classes,
        pens=pens,
        looks=theme.MERMAID_LOOKS,
        line_colours=theme.MERMAID_LINES,
    )


def past_limits(view: View, text: str) -> str:
    """What there is too much of, or nothing."""
    characters = len(text.encode("utf-16-le")) // 2 + _FINGERPRINT_CHARACTERS
    measures = ((len(view.links), _MOST_EDGES, "edges"), (characters, _MOST_CHARACTERS, "characters"))
    return listed(f"{size:,} {unit} (the limit is {most:,})" for size, most, unit in measures if size > most)


def mermaid_label(value: Any) -> str:
    label = _MEANINGFUL.sub(lambda match: f"#{ord(match[0])};", one_line(str(value))) or "#32;"
    return re.sub(f"{_STILL_ACTIVE}|{_OWN_ESCAPE}", "<b></b>", label)


def front_matter_title(title: str) -> Verbatim:
    """A YAML string. Mermaid cleans a title as HTML, with no way to escape `<`, so a look-alike stands in."""
    plain = re.sub(_OWN_ESCAPE, "\u2060", one_line(title).replace("<", "\uff1c"))
    return Verbatim('"' + re.sub(r'["\\`%>&#\ufeff]', lambda match: f"\\u{ord(match[0]):04x}", plain) + '"')


def _node_id(key: CardKey) -> Verbatim:
    """The prefix keeps ids clear of Mermaid's keywords, and a system apart from a loop with its id."""
    safe = re.sub(r"[^a-z0-9-]", lambda match: f"X{ord(match[0]):X}X", key.id)
    return Verbatim(f"{key.kind[0]}_{safe.replace('-', '_')}")

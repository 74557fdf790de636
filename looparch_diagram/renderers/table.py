"""A Markdown table of the loops."""

from looparch_diagram.layout.facts import trigger_rows
from looparch_diagram.renderers.drawing import Drawing
from looparch_diagram.renderers.markdown import markdown_text
from looparch_diagram.renderers.templating import fill


def render(drawing: Drawing) -> bytes:
    view = drawing.view
    names = {system.id: system.name for system in view.whole.systems}
    columns = {
        "Loop": [loop.name for loop in view.loops],
        "Owner": [loop.owner or "" for loop in view.loops],
        "Triggers": ["; ".join(label for _, label in trigger_rows(loop)) for loop in view.loops],
        "Observes": [", ".join(names[system] for system in loop.observe) for loop in view.loops],
        "Acts on": [", ".join(names[system] for system in loop.act) for loop in view.loops],
    }
    if not any(columns["Owner"]):
        del columns["Owner"]
    rows = zip(*columns.values(), strict=True)
    caption = view.subtitle if view.scope else ""
    return fill("table.md.j2", markdown_text, caption=caption, headings=list(columns), rows=rows).encode()

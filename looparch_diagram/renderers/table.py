"""A Markdown table of the loops."""

from looparch_diagram.analysis.facts import safeguard_facts, trigger_facts
from looparch_diagram.analysis.steps import loop_steps
from looparch_diagram.model.blueprint import STEPS
from looparch_diagram.renderers.drawing import Drawing
from looparch_diagram.renderers.markdown import markdown_text
from looparch_diagram.renderers.templating import fill


def render(drawing: Drawing) -> bytes:
    view = drawing.view
    names = {system.id: system.name for system in view.whole.systems}
    columns = {
        "Loop": [loop.name for loop in view.loops],
        "Owner": [loop.owner or "" for loop in view.loops],
        "Triggers": ["; ".join(fact.text for fact in trigger_facts(loop)) for loop in view.loops],
        "Observes": [", ".join(names[system] for system in loop.observe) for loop in view.loops],
        "Acts on": [", ".join(names[system] for system in loop.act) for loop in view.loops],
        "Safeguards": ["; ".join(fact.text for fact in safeguard_facts(loop)) for loop in view.loops],
    }
    if any(loop.is_lone_blueprint for loop in view.loops):
        steps = [loop_steps(view.whole, loop) for loop in view.loops]
        columns |= {step: [" ".join(fact.text for fact in known[step]) for known in steps] for step in STEPS}
    columns = {heading: cells for heading, cells in columns.items() if any(cells) or heading == "Loop"}
    rows = zip(*columns.values(), strict=True)
    caption = view.subtitle if view.scope else ""
    return fill("table.md.j2", markdown_text, caption=caption, headings=list(columns), rows=rows).encode()

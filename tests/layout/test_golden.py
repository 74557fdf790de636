"""Small pictures, shape by shape, against the listings in `golden/`.

After a change to the drawing, accept it with `LOOPARCH_ACCEPT=1 pytest tests/layout`, and read the diff.
Their text is all in the font that we ship, and they have no brand marks, so no machine draws them otherwise.
"""

import os
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from pictures import SVG
from support import architecture, load, loop

import looparch_diagram as looparch

GOLDEN = Path(__file__).parent / "golden"
DESCRIBED = architecture(
    loop(
        "triage",
        "a",
        "b",
        owner="sre",
        trigger=["0 6 * * *", "push"],
        description="Files one for each alert.",
    ),
    systems=[{"id": "a", "name": "Alerts of every production cluster", "description": "Kept for a year."}],
)
RING = architecture(loop("l1", "a", "b"), loop("l2", "b", "c"), loop("l3", "c", "a"))
TANGLE = architecture(loop("l1", "a b", "c"), loop("l2", "a c", "b"), loop("l3", "b c", "a c"))
STAR = architecture(*(loop(f"l{n:02}", "hub", "hub") for n in range(16)))
SHAPES = {
    "one-loop": (DESCRIBED, {"icons": True}),
    "two-way": (architecture(loop("l", "a", "a")), {"theme": "dark"}),
    "chain": (architecture(loop("l1", "a", "b"), loop("l2", "b", "c")), {}),
    "fan": (architecture(loop("l", "a b c", "x y")), {}),
    "fan-downwards": (architecture(loop("l", "a b c", "x y")), {"direction": "TB"}),
    "ring": (RING, {}),
    "badges": (TANGLE, {}),
    "all-lines": (TANGLE, {"lines": "all"}),
    "star": (STAR, {}),
    "unused": (architecture(loop("l", "a", "b"), systems=[{"id": "x"}, {"id": "y"}]), {}),
    "focus": (RING, {"focus": "b"}),
    "matrix": (TANGLE, {"view": "matrix"}),
    "card": (DESCRIBED, {"view": "card"}),
}


def listing(svg):
    """A line for each shape of a card or link, and for each text of the title and legend."""
    root = ElementTree.fromstring(svg)
    lines = [f"page {root.get('width')}x{root.get('height')}", *_lines(root, depth=0)]
    return "\n".join(lines) + "\n"


def _lines(group, depth, x=0, y=0):
    """Within a card, places count from its corner, so a card that moves changes one line."""
    for shape in group:
        moved = re.match(r"translate\((\S+) (\S+?)\)", shape.get("transform", "translate(0 0)"))
        left, top = x + float(shape.get("x", moved[1])), y + float(shape.get("y", moved[2]))
        hooks = [f"{key[5:]}={value}" for key, value in shape.items() if key.startswith("data-")]
        if hooks:
            yield f"{'  ' * depth}{' '.join(hooks)} at {left:.0f},{top:.0f}"
            yield from _lines(shape, depth + 1)
        elif shape.tag == f"{SVG}g":
            yield from _lines(shape, depth, left, top)
        elif (depth or shape.tag == f"{SVG}text") and shape.tag != f"{SVG}title":
            yield "  " * depth + _shape(shape, f"{left:.0f},{top:.0f}")


def _shape(shape, place):
    tag = shape.tag.removeprefix(SVG)
    if tag == "text":
        form = f'"{"".join(shape.itertext())}" {place} {shape.get("font-size")}px'
    elif tag == "rect":
        form = f"box {place} {_whole(shape.get('width'))}x{_whole(shape.get('height'))}"
    elif tag == "use":
        form = f"{shape.get('{http://www.w3.org/1999/xlink}href').removeprefix('#looparch-')} {place}"
    else:
        form = _whole(shape.get("d"))
    paint = [shape.get(name) for name in ("fill", "stroke") if shape.get(name, "none") != "none"]
    if shape.get("stroke-dasharray"):
        paint.append("dashed")
    return " ".join([form, *paint])


def _whole(numbers):
    return re.sub(r"-?\d+\.\d+", lambda number: str(round(float(number[0]))), numbers)


@pytest.mark.parametrize("name", SHAPES)
def test_the_picture_is_as_accepted(name):
    data, options = SHAPES[name]
    drawn = listing(looparch.render(load(data), **{"icons": False} | options))
    path = GOLDEN / f"{name}.txt"
    if os.environ.get("LOOPARCH_ACCEPT"):
        path.write_text(drawn, encoding="utf-8", newline="\n")
    assert drawn == path.read_text(encoding="utf-8"), "if this is meant, run again with LOOPARCH_ACCEPT=1"


def test_no_listing_is_left_over():
    assert {path.stem for path in GOLDEN.glob("*.txt")} == set(SHAPES)

"""Measures how far the cards of the flow view move when one link or loop is added, with and without pins.

python benchmarks/steadiness.py
"""

import math
import random
import statistics
import tempfile
import warnings
from pathlib import Path
from typing import NamedTuple

import yaml
from click.testing import CliRunner
from companies import as_yaml, company, with_one_more_link, with_one_more_loop
from peers import HERE
from pictures import Picture

import looparch_diagram as looparch
from looparch_diagram.cli import pin
from looparch_diagram.errors import LooparchWarning

EDITS = 20


class Effect(NamedTuple):
    # How far a card moves on average, as a share of the width.
    movement: float
    # How many of the links that were there turn from a line into a badge, or back.
    turned: int


def saved(architecture, folder: Path) -> Path:
    (folder / "graph.yaml").write_text(as_yaml(architecture), encoding="utf-8")
    return folder / "graph.yaml"


def drawn(architecture, folder: Path, fit="screen") -> Picture:
    return Picture(looparch.render(saved(architecture, folder), icons=False, fit=fit))


def effects(architecture, folder: Path, edits, edit=with_one_more_link, fit="screen", pinned=False):
    """Of each seeded edit to the same architecture."""
    (folder / "graph.layout.yaml").unlink(missing_ok=True)
    if pinned:
        CliRunner().invoke(
            pin.command, [str(saved(architecture, folder)), "--fit", fit], catch_exceptions=False
        )
    before, dice = drawn(architecture, folder, fit), random.Random(1)
    for _ in range(edits):
        after = drawn(edit(architecture, dice), folder, fit)
        moved = (math.dist(frame[:2], after.frames[key][:2]) for key, frame in before.frames.items())
        turned = sum((link in before.lines) != (link in after.lines) for link in before.links)
        yield Effect(statistics.mean(moved) / before.width, turned)


def _architectures():
    for name in ("medium", "large"):
        yield f"{name} sample", yaml.safe_load((HERE.parent / f"samples/{name}.looparch.yaml").read_bytes())
    yield "generated, 70 loops", company(70)


def _cells(found: list[Effect]) -> str:
    shares = [effect.movement for effect in found]
    return f"{statistics.mean(shares):.1%} | {max(shares):.1%} | {max(effect.turned for effect in found)}"


if __name__ == "__main__":
    warnings.simplefilter("ignore", LooparchWarning)
    print("| File | Fit | Added | Pinned | Mean movement | Most movement | Most links turned |")
    print("|---" * 7 + "|")
    cases = [("link", with_one_more_link, False), ("link", with_one_more_link, True)]
    cases.append(("loop", with_one_more_loop, True))
    with tempfile.TemporaryDirectory() as scratch:
        for title, architecture in _architectures():
            for fit in ("screen", "page"):
                for noun, edit, pinned in cases:
                    found = list(effects(architecture, Path(scratch), EDITS, edit, fit, pinned))
                    print(
                        f"| {title} | {fit} | {noun} | {'yes' if pinned else 'no'} | {_cells(found)} |",
                        flush=True,
                    )

"""Measures how far the cards of the flow view move when one link is added.

python benchmarks/steadiness.py
"""

import math
import random
import statistics
import tempfile
from pathlib import Path

import yaml
from companies import as_yaml, with_one_more_link
from peers import HERE
from pictures import Picture

import looparch_diagram as looparch

EDITS = 30


def drawn(architecture, folder: Path) -> Picture:
    (folder / "graph.yaml").write_text(as_yaml(architecture), encoding="utf-8")
    return Picture(looparch.render(folder / "graph.yaml", icons=False))


def movement(architecture, folder: Path, edits: int) -> list[float]:
    """For each seeded edit, how far a card moves on average, as a share of the width."""
    before, dice = drawn(architecture, folder), random.Random(1)
    edited = (drawn(with_one_more_link(architecture, dice), folder).frames for _ in range(edits))
    return [
        statistics.mean(math.dist(frame[:2], after[key][:2]) for key, frame in before.frames.items())
        / before.width
        for after in edited
    ]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for name in ("medium", "large"):
            sample = yaml.safe_load((HERE.parent / f"samples/{name}.looparch.yaml").read_bytes())
            shares = movement(sample, Path(scratch), EDITS)
            print(f"{name}: median {statistics.median(shares):.0%}, most {max(shares):.0%}")

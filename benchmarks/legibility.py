"""Measures each tool's SVG as Chromium draws it, and prints a Markdown table.

python benchmarks/legibility.py
python benchmarks/legibility.py --map [INPUT...]    the map, of generated organisations and of these
"""

import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from companies import as_yaml, company, organisation
from geometry import Frame, crossings, lines_through, overlaps
from peers import CHROMIUM_FLAGS, HERE, commands, map_commands, page_commands
from pictures import Picture
from playwright.sync_api import sync_playwright

# How to find the cards and the lines in each tool's SVG.
SELECTORS = {
    "looparch": (
        "g[data-loop], g[data-system], g[data-group]",
        "g[data-link]:not([data-badge]) > path:first-of-type",
    ),
    "d2": ("g:has(> .shape)", ".connection[d]"),
    "mermaid": (".node", "path.flowchart-link"),
    "dot": (".node", ".edge path"),
}
_GEOMETRY = """([cards, lines]) => {
  const root = document.querySelector("svg"), { width, height } = root.viewBox.baseVal;
  Object.assign(root.style, { width: `${width}px`, height: `${height}px`, maxWidth: "none" });
  const sides = (node) =>
    ["left", "top", "right", "bottom"].map((side) => node.getBoundingClientRect()[side]);
  const trace = (path) => {
    const points = [], end = path.getTotalLength(), toScreen = path.getScreenCTM();
    for (let at = 0; at < end + 8; at += 8) points.push(path.getPointAtLength(at).matrixTransform(toScreen));
    return points.map(({ x, y }) => [x, y]);
  };
  const describe = (card) => {
    const texts = Array.from(card.querySelectorAll("text, p"));
    const sizes = texts.map((text) => parseFloat(getComputedStyle(text).fontSize));
    return [sides(card.querySelector("rect, polygon, path")), texts.map(sides), Math.max(...sizes)];
  };
  const find = (selector) => Array.from(document.querySelectorAll(selector));
  return { width, height, cards: find(cards).map(describe), lines: find(lines).map(trace) };
}"""


class Figures(NamedTuple):
    lines: int
    crossings: int
    lines_through_cards: int
    overlaps: int
    spilled_texts: int
    # The median height of the names, with the whole picture fitted to 1920 by 1080.
    name_pixels: float
    # The same in a document's column of 880 pixels.
    page_name_pixels: float


def measure(page, svg: str, tool: str = "looparch") -> Figures:
    page.set_content(svg)
    found = page.evaluate(_GEOMETRY, SELECTORS[tool.partition("-")[0]])
    frames = [Frame(*frame) for frame, _, _ in found["cards"]]
    spilled = sum(
        not Frame(*frame).holds(Frame(*text)) for frame, texts, _ in found["cards"] for text in texts
    )
    zoom = min(1920 / found["width"], 1080 / found["height"])
    names = statistics.median(size for _, _, size in found["cards"])
    lines = found["lines"]
    return Figures(
        len(lines),
        crossings(lines),
        lines_through(frames, lines),
        overlaps(frames),
        spilled,
        names * zoom,
        names * min(880 / found["width"], 1),
    )


def _sources(folder: Path):
    yield "medium sample, 15 loops", HERE.parent / "samples/medium.looparch.yaml"
    yield "large sample, 30 loops", HERE.parent / "samples/large.looparch.yaml"
    (folder / "company.yaml").write_text(as_yaml(company(70)), encoding="utf-8")
    yield "generated, 70 loops", folder / "company.yaml"


def _organisations(folder: Path, named: list[str]):
    for title, data in (
        ("generated, 70 loops", company(70)),
        ("generated, 300 repositories", organisation(300)),
    ):
        (folder / "company.yaml").write_text(as_yaml(data), encoding="utf-8")
        yield title, folder / "company.yaml"
    yield from ((Path(name).name, Path(name)) for name in named)


if __name__ == "__main__":
    is_map = sys.argv[1:2] == ["--map"]
    faults = "Crossings | Through cards | Overlaps | Spilled texts"
    print(f"| File | Tool | Lines | {faults} | Writes as lines | Names at 1080p | Names in 880 px |")
    print("|---" * 10 + "|")
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as scratch:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=CHROMIUM_FLAGS)
        page = browser.new_page(offline=True)
        folder = Path(scratch)
        for title, source in _organisations(folder, sys.argv[2:]) if is_map else _sources(folder):
            tools = (
                map_commands(source, folder)
                if is_map
                else commands(source, folder) | page_commands(source, folder)
            )
            for tool, command in tools.items():
                subprocess.run(command, check=True, capture_output=True)
                svg = Path(scratch, f"{tool}.svg").read_text(encoding="utf-8")
                *counts, on_screen, in_page = measure(page, svg, tool)
                writes = (
                    f"{Picture(svg).writes_as_lines:.0%}"
                    if tool.startswith("looparch") and not is_map
                    else ""
                )
                cells = [title, tool, *map(str, counts), writes, f"{on_screen:.1f} px", f"{in_page:.1f} px"]
                print(f"| {' | '.join(cells)} |", flush=True)

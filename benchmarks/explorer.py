"""Times the explorer in Chromium at 1,000 loops: opening it, and answering a selection.

python benchmarks/explorer.py [OTHER_LOOPARCH...]

Other `looparch` commands, such as an earlier release's, are timed in turn on the same input.
"""

import random
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from companies import company
from peers import CHROMIUM_FLAGS, write_with_icons
from playwright.sync_api import sync_playwright

OPENINGS, SELECTIONS = 5, 20
# The second frame begins only when the first, with the change in it, has been drawn.
_DRAWN = "await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));"
_OPEN = f"async () => {{ {_DRAWN} return performance.now(); }}"
_SELECT = f"""async (card) => {{
  const start = performance.now();
  card.dispatchEvent(new MouseEvent("click", {{ bubbles: true, cancelable: true }}));
  {_DRAWN}
  return performance.now() - start;
}}"""


def select(page, element) -> float:
    page.wait_for_timeout(300)
    return element.evaluate(_SELECT)


def summary(milliseconds) -> str:
    return f"median {statistics.median(milliseconds):.0f} ms, slowest {max(milliseconds):.0f} ms"


def measure(browser, file: Path) -> None:
    openings = []
    for _ in range(OPENINGS):
        for context in browser.contexts:
            context.close()
        page = browser.new_page(viewport={"width": 1920, "height": 1080})
        page.goto(file.as_uri())
        openings.append(page.evaluate(_OPEN))
    cards = random.Random(1).sample(page.locator("g[data-loop], g[data-system]").all(), SELECTIONS)
    on_cards = [select(page, card) for card in cards]
    on_hub = select(page, page.locator("[data-system=chat]"))
    # Each of these also moves the picture, and so has to draw another part of it.
    on_links = [select(page, page.locator("#panel a[data-card]").nth(n % 2)) for n in range(SELECTIONS)]
    print(f"File: {file.stat().st_size / 2**20:.1f} MB\nOpening: {summary(openings)}")
    print(f"Selecting a card: {summary(on_cards)}\nSelecting a hub: {on_hub:.0f} ms")
    print(f"Following a link in the panel: {summary(on_links)}")


if __name__ == "__main__":
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as scratch:
        source = write_with_icons(company(1000), Path(scratch))
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=CHROMIUM_FLAGS)
        commands = [[sys.executable, "-P", "-m", "looparch_diagram"], *([other] for other in sys.argv[1:])]
        for number, command in enumerate(commands):
            file = Path(scratch, f"explorer-{number}.html")
            subprocess.run([*command, "render", source, "-o", file, "--offline"], check=True)
            measure(browser, file)

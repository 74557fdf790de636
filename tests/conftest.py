import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from peers import CHROMIUM_FLAGS
from support import program

from looparch_diagram.layout.text import FONT_FILE

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
# A run in the background inherits an ignored Ctrl-C, and would pass that on to the commands that it starts.
signal.signal(signal.SIGINT, signal.default_int_handler)

# Up to version 12 a label is HTML, and from 13 it is SVG text with a `tspan` for each line.
_DRAW_MERMAID = """async (text) => {
  window.drawn = (window.drawn ?? 0) + 1;
  document.body.innerHTML = (await mermaid.render(`drawing${window.drawn}`, text)).svg;
  const wordsIn = (element) =>
    element.querySelector("span")?.innerText ??
    Array.from(element.querySelectorAll("text, tspan[x]"))
      .filter((line) => !line.querySelector("tspan[x]"))
      .map((line) => (line.hasAttribute("x") ? line.textContent + rest(line) : line.textContent))
      .join("\\n");
  const rest = ({ nextElementSibling: next }) =>
    next?.matches("tspan:not([x])") ? next.textContent + rest(next) : "";
  const words = (selector) => Array.from(document.querySelectorAll(selector), wordsIn);
  return {
    nodes: words("g.node"),
    edges: words("g.edgeLabel").filter(Boolean),
    groups: words(".cluster-label"),
    title: document.querySelector(".flowchartTitleText")?.textContent,
  };
}"""
# By version, the folders that tests/package.json installs.
_MERMAIDS = {"10": "mermaid-10", "11": "mermaid", "13": "mermaid-13"}


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    """Every test runs offline, in an empty folder, with a cache folder of its own."""
    work = tmp_path / "work"
    work.mkdir()
    monkeypatch.chdir(work)
    monkeypatch.setenv("LOOPARCH_OFFLINE", "1")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    return work


@pytest.fixture(scope="session")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=CHROMIUM_FLAGS)


@pytest.fixture
def only_dejavu(tmp_path, monkeypatch):
    """Makes fontconfig see a machine with DejaVu, and a font of Arial's widths, and no other."""
    listing = subprocess.run([program("fc-list"), "--format", "%{file}\n"], capture_output=True, text=True)
    found = {Path(line).name: line for line in listing.stdout.splitlines()}
    folder = tmp_path / "fonts"
    folder.mkdir()
    for name in ("DejaVuSans.ttf", "DejaVuSans-Bold.ttf"):
        shutil.copy(found.get(name) or pytest.skip("needs the DejaVu fonts"), folder)
    shutil.copy(FONT_FILE, folder)
    settings_file = tmp_path / "fonts.conf"
    settings_file.write_text(f"<fontconfig><dir>{folder}</dir><cachedir>{tmp_path}</cachedir></fontconfig>")
    monkeypatch.setenv("FONTCONFIG_FILE", str(settings_file))


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 1400, "height": 900}) as context:
        context.set_default_timeout(15_000)
        yield context.new_page()


@pytest.fixture
def draw_mermaid(page, request):
    """Draws text with Mermaid itself, and gives the words that it shows. A parameter is its version."""
    folder = _MERMAIDS[getattr(request, "param", "11")]
    library = Path(__file__).parent / "node_modules" / folder / "dist/mermaid.min.js"
    if not library.exists():
        pytest.skip("needs Node, and `npm install --prefix tests`")
    page.add_script_tag(path=library)
    return lambda text: page.evaluate(_DRAW_MERMAID, text)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("LOOPARCH_TESTS_MUST_RUN"):
        report.outcome = "failed"
    return report

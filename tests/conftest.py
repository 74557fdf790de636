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

_DRAW_MERMAID = """async (text) => {
  window.drawn = (window.drawn ?? 0) + 1;
  document.body.innerHTML = (await mermaid.render(`drawing${window.drawn}`, text)).svg;
  const words = (selector) =>
    Array.from(document.querySelectorAll(selector), (node) => node.innerText ?? node.textContent);
  return {
    nodes: words(".node .nodeLabel"),
    edges: words("span.edgeLabel").filter(Boolean),
    groups: words(".cluster .nodeLabel"),
    title: words(".flowchartTitleText")[0],
  };
}"""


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
def draw_mermaid(page):
    """Draws Mermaid text with Mermaid itself, and gives the words that it shows."""
    library = Path(__file__).parent / "node_modules/mermaid/dist/mermaid.min.js"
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

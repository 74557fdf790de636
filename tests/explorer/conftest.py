import re
import signal
import subprocess
from pathlib import Path

import pytest
from browsing import MEDIUM
from playwright.sync_api import expect
from support import LOOPARCH, run

expect.set_options(timeout=15_000)


@pytest.fixture(scope="session")
def explorer_of(tmp_path_factory):
    """Gives the address of an input's explorer. A sample is drawn only once."""
    drawn = {}

    def address(source, *options):
        key = Path(source).absolute(), Path(source).stat().st_mtime_ns, options
        if key not in drawn:
            drawn[key] = tmp_path_factory.mktemp("explorer") / "a.html"
            assert run("render", source, "-o", drawn[key], *options).exit_code == 0
        return drawn[key].as_uri()

    return address


def _opener(page, explorer_of):
    """No test may meet an error, a breach of the policy or a request."""
    trouble = []
    page.on("pageerror", trouble.append)
    page.on("console", lambda message: trouble.append(message.text))
    page.on(
        "request",
        lambda request: request.url.startswith(("file:", "blob:", "data:")) or trouble.append(request.url),
    )

    def opened(source=MEDIUM, *options, address=""):
        page.goto(f"{explorer_of(source, *options)}#{address}")
        return page

    yield opened
    assert trouble == []


@pytest.fixture
def explore(page, explorer_of):
    yield from _opener(page, explorer_of)


@pytest.fixture
def explore_by_touch(browser, explorer_of):
    """On a phone."""
    with browser.new_context(
        viewport={"width": 375, "height": 700}, has_touch=True, is_mobile=True
    ) as context:
        yield from _opener(context.new_page(), explorer_of)


class Previews:
    def __init__(self):
        self.running = []

    def __call__(self, source, *options, folder=None):
        """Starts a preview and gives its port."""
        command = [*LOOPARCH, "preview", source, *(options or ("--port", "0", "--no-open"))]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        self.running.append(subprocess.Popen(command, cwd=folder, text=True, **pipes))
        return int(re.search(r"http://127\.0\.0\.1:(\d+)/", self.running[-1].stdout.readline())[1])

    def end(self):
        """Each must end cleanly on Ctrl-C."""
        while self.running:
            process = self.running.pop()
            process.send_signal(signal.SIGCONT)
            process.send_signal(signal.SIGINT)
            assert "Traceback" not in process.communicate(timeout=60)[1]
            assert process.returncode == 0


@pytest.fixture
def preview():
    previews = Previews()
    yield previews
    previews.end()


@pytest.fixture
def watch(preview, page):
    """Opens a preview in the page, which may meet no error."""
    errors = []
    page.on("pageerror", errors.append)

    def opened(source, *options, address="", folder=None):
        port = preview(source, "--port", "0", "--no-open", *options, folder=folder)
        page.goto(f"http://127.0.0.1:{port}/#{address}")
        return page

    yield opened
    assert errors == []

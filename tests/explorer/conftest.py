from pathlib import Path

import pytest
from browsing import MEDIUM
from support import run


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

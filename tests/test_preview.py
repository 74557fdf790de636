import os
import re
import shutil
import signal
import socket
import subprocess
import sys
from http.client import HTTPConnection
from pathlib import Path

import pytest
from playwright.sync_api import expect
from support import DEMO, LOOPARCH, SAMPLES, changed, run, write
from test_explorer import camera, choose

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
expect.set_options(timeout=15_000)


@pytest.fixture
def preview():
    """Starts a preview and gives its port. Each must end cleanly on Ctrl-C."""
    processes = []

    def start(source, *options):
        command = [*LOOPARCH, "preview", source, *(options or ("--port", "0", "--no-open"))]
        processes.append(subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True))
        return int(re.search(r"http://127\.0\.0\.1:(\d+)/", processes[-1].stdout.readline())[1])

    yield start
    for process in processes:
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate(timeout=60)[1]
        assert process.returncode == 0


def status(port, path="/", host="127.0.0.1", method="GET"):
    connection = HTTPConnection("127.0.0.1", port)
    connection.request(method, path, headers={"Host": f"{host}:{port}"})
    with connection.getresponse() as response:
        return response.status


def test_it_follows_saves_and_keeps_the_view(preview, page):
    source = write(DEMO)
    page.goto(f"http://127.0.0.1:{preview(source)}/")
    choose(page, "[data-loop=triage]")
    page.keyboard.press("-")
    before = camera(page)

    write(DEMO + "    name: Saved by renaming\n", "draft").replace(source)
    expect(page.locator("#panel h2")).to_have_text("Saved by renaming")
    assert camera(page) == before

    write(changed("[jira]", "[<jria>]"))
    expect(page.get_by_role("alert")).to_contain_text("there is no system `<jria>`")
    expect(page.locator("[data-loop=triage]")).to_contain_text("Saved by renaming")
    source.unlink()
    expect(page.get_by_role("alert")).to_contain_text("no such file")
    write(DEMO)
    expect(page.locator("#panel h2")).to_have_text("triage")
    expect(page.get_by_role("alert")).to_be_hidden()


def test_it_starts_broken_and_follows_attached_files(preview, page):
    shutil.copytree(SAMPLES / "governed", ".", dirs_exist_ok=True)
    contracts = Path("contracts.json").read_text()
    Path("contracts.json").unlink()
    page.goto(f"http://localhost:{preview('governed.looparch.yaml')}/")
    expect(page.get_by_role("alert")).to_contain_text("contracts.json")
    write(changed('"maxUsd": 5', '"maxUsd": 55', contracts), "contracts.json")
    expect(page.locator("[data-loop=repair-tests]")).to_contain_text("$55")


def test_it_serves_only_its_page_and_only_under_its_own_name(preview):
    port = preview(write(DEMO))
    assert [status(port), status(port, host="localhost"), status(port, "/updates")] == [200] * 3
    assert [status(port, path, host="other.example") for path in ("/", "/updates")] == [403] * 2
    assert [status(port, path) for path in ("/demo.looparch.yaml", "/../demo.looparch.yaml")] == [404] * 2
    assert status(port, method="POST") == 501


def test_it_takes_another_port_and_opens_the_browser(preview, monkeypatch):
    os.mkfifo("opened")
    write('#!/bin/sh\necho "$1" > opened\n', "browser").chmod(0o755)
    monkeypatch.setenv("BROWSER", str(Path("browser").absolute()))
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = preview(write(DEMO), "--port", str(busy.getsockname()[1]))
        assert (port != busy.getsockname()[1], status(port)) == (True, 200)
    assert Path("opened").read_text() == f"http://127.0.0.1:{port}/\n"


def test_a_missing_file_starts_nothing():
    assert run("preview", "gone.yaml", "--no-open").exit_code == 1

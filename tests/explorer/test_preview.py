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
import yaml
from browsing import COMPANY, MEDIUM, WORKFLOW, camera, choose, frame, is_in_sight, lit, save
from PIL import Image
from playwright.sync_api import expect
from support import DEMO, LOOPARCH, SAMPLES, architecture, changed, loop, run, write

from looparch_diagram.preview import watcher

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")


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
    zoom = camera(page)[2]

    write(DEMO + "    name: Saved by renaming\n", "draft").replace(source)
    expect(page.locator("#panel h2")).to_have_text("Saved by renaming")
    assert camera(page)[2] == zoom

    write(changed("[jira]", "[<jria>]"))
    expect(page.get_by_role("alert")).to_contain_text("there is no system <jria>")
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
    # Another site's page can send only a POST, since it gets no answer to the OPTIONS that precede a PUT.
    assert [status(port, "/keep", method=method) for method in ("POST", "OPTIONS")] == [501] * 2
    assert [status(port, "/keep", "other.example", "PUT"), status(port, "/", method="PUT")] == [403] * 2
    assert not Path("demo.layout.yaml").exists()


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


def test_it_follows_every_part_of_a_company(watch):
    shutil.copytree(COMPANY.parent, ".", dirs_exist_ok=True)
    page = watch(COMPANY.name, address="card=loop:issue-refunds")
    save("Ask twice.", "prompts/refunds.md")
    expect(page.locator("#panel .prompt")).to_have_text("Ask twice.")
    save({"loops": [loop("audit", "chat", "wiki")]}, "teams/legal.yaml")
    expect(page.locator("#notice")).to_contain_text("Added audit.")
    save("loops: [", "teams/legal.yaml")
    expect(page.get_by_role("alert")).to_contain_text("legal.yaml")
    save({"loops": [loop("audit", "chat", "wiki", name="Audit It")]}, "teams/legal.yaml")
    expect(page.locator("#panel h2")).to_have_text("Issue Refunds")
    page.get_by_role("searchbox").fill("audit it")
    expect(page.locator("#matches a").first).to_have_text("Audit It")
    Path("teams/legal.yaml").unlink()
    expect(page.locator("#matches")).not_to_contain_text("Audit It")


def test_it_follows_a_repository(watch):
    write(WORKFLOW, "app/.github/workflows/label.yml")
    page = watch(".", folder="app")
    expect(page.locator("g[data-loop]")).to_have_count(1)
    save(WORKFLOW, "app/.github/workflows/answer.yml")
    expect(page.locator("g[data-loop=app-answer]")).to_be_visible()


def test_a_save_keeps_the_card_the_scroll_and_the_focus_where_they_were(watch):
    data = yaml.load(MEDIUM.read_text(), yaml.BaseLoader)
    edited = next(entry for entry in data["loops"] if entry["id"] == "issue-refunds")
    edited["description"] = "Line.\n" * 60
    page = watch(write(data), address="card=loop:issue-refunds")
    for _ in range(3):
        page.get_by_role("button", name="Zoom in").click()
    page.locator("#panel a[data-card]").last.click()
    page.go_back()
    link = page.locator("#panel").get_by_role("link", name="Payments").last
    link.focus()
    scroll = page.locator("#details").evaluate("(details) => details.scrollTop")
    before, others = frame(page, "[data-loop=issue-refunds]"), _left_edges(page)

    edited["observe"].append("wiki")
    data["description"] = "A description this long moves the whole picture down. " * 9
    save(data)
    expect(page.locator("#panel [data-linked='system:wiki']")).to_be_attached()
    after = frame(page, "[data-loop=issue-refunds]")
    assert (after["x"], after["y"]) == pytest.approx((before["x"], before["y"]), abs=1)
    assert page.locator("#details").evaluate("(details) => details.scrollTop") == scroll > 0
    expect(link).to_be_focused()
    assert _columns(_left_edges(page)) == _columns(others)


def _left_edges(page):
    return page.locator("g[data-loop]").evaluate_all(
        "(cards) => cards.map((g) => [Math.round(g.children[1].getBoundingClientRect().x), g.dataset.loop])"
    )


def _columns(edges):
    return [sorted(card for x, card in edges if x == left) for left in sorted({x for x, _ in edges})]


def test_a_new_loop_is_marked_and_in_view(watch):
    loops = [loop("a", "s0", "s1")]
    page = watch(write(architecture(*loops)))
    choose(page, "[data-loop=a]")
    loops += [loop(name, f"s{n}", f"s{n + 1}") for n, name in enumerate("bcd", 1)]
    save(architecture(*loops))
    expect(page.locator("#notice")).to_contain_text("Added b, c, d and 3 more.")
    assert page.locator("#added").get_attribute("d").count("M") == 6
    picture = page.locator("#picture").bounding_box()
    assert picture["x"] >= 0 and picture["x"] + picture["width"] <= 1400

    page.keyboard.press("Escape")
    page.mouse.wheel(0, -150)
    for _ in range(30):
        page.keyboard.press("ArrowDown")
    save(architecture(*loops, loop("e", "s0", "s1")))
    expect(page.locator("#notice")).to_contain_text("Added e.")
    assert is_in_sight(page, "[data-loop=e]")


def test_a_rename_is_followed_and_a_removal_is_said(watch):
    other = loop("other", "a", "c", owner="blue")
    page = watch(
        write(architecture(loop("old", "a", "b", owner="red"), other)), address="owner=red&card=loop:old"
    )
    save(architecture(loop("new", "a", "b", owner="red"), other))
    expect(page.locator("#panel h2")).to_have_text("new")
    save(architecture(loop("new", "a", "b", owner="green"), other))
    expect(page.get_by_label("Filter by owner")).to_have_value("green")
    save(architecture(loop("unlike", "c", "a", owner="blue"), other))
    expect(page.locator("#notice")).to_contain_text(
        "There is no loop “new” here. Nothing here has the owner “green”"
    )


def test_it_recovers_when_its_working_folder_is_made_anew(watch):
    write(DEMO, "branch/demo.looparch.yaml")
    page = watch("demo.looparch.yaml", folder="branch")
    shutil.rmtree("branch")
    expect(page.get_by_role("alert")).to_be_visible()
    write(DEMO + "    name: Back again\n", "branch/demo.looparch.yaml")
    expect(page.locator("[data-loop=triage]")).to_contain_text("Back again")


def test_it_says_when_it_is_suspended_and_keeps_the_place_through_a_restart(watch, preview):
    page = watch(write(DEMO), address="card=loop:triage")
    preview.running[0].send_signal(signal.SIGSTOP)
    expect(page.get_by_role("alert")).to_contain_text("does not answer")
    preview.running[0].send_signal(signal.SIGCONT)
    expect(page.get_by_role("alert")).to_be_hidden()
    preview.end()
    expect(page.get_by_role("alert")).to_contain_text("has stopped")

    preview(write(changed("[jira]", "[jria]")), "--no-open", "--port", page.evaluate("location.port"))
    expect(page.get_by_role("alert")).to_contain_text("jria")
    expect(page.locator("#panel h2")).to_have_text("triage")
    page.reload()
    expect(page.locator("#waiting")).to_have_text("The picture will appear here once there is no error.")
    save(DEMO)
    expect(page.locator("#panel h2")).to_have_text("triage")


def test_errors_are_counted_wrapped_and_foldable(watch):
    page = watch(write(DEMO))
    page.set_viewport_size({"width": 420, "height": 700})
    page.keyboard.press("0")
    before = frame(page, "[data-loop=triage]")
    save(changed("[jira]", str([f"missing-{n}-{'x' * 60}" for n in range(13)])))
    expect(page.locator("#error-count")).to_have_text("13 errors")
    assert page.locator("#error-list").evaluate("(list) => list.scrollWidth <= list.clientWidth")
    assert frame(page, "[data-loop=triage]") == before
    assert is_in_sight(page, "[data-loop=triage]")
    page.locator("#error-count").click()
    expect(page.locator("#error-list")).to_be_hidden()


def test_it_follows_the_icon_cache_and_the_palette(watch):
    source = write(changed("- id: jira", "- {id: jira, url: 'https://tickets.example'}"))
    page = watch(source, "--palette", write("light: {accent: '#aa0000'}", "colours.yaml"))
    images = page.locator("#picture image")
    expect(images).to_have_count(0)
    Path("icons_cache").mkdir()
    Image.new("RGB", (64, 64), "red").save("icons_cache/tickets.example.png")
    expect(images).to_have_count(1)
    red = images.get_attribute("xlink:href")
    Image.new("RGB", (64, 64), "blue").save("icons_cache/tickets.example.png")
    expect(images).not_to_have_attribute("xlink:href", red)
    save("light: {accent: '#0000aa'}", "colours.yaml")
    expect(page.get_by_role("button", name="Flow")).to_have_css("background-color", "rgb(0, 0, 170)")


def test_the_advice_for_a_card_of_several_loops_fits_the_preview(watch):
    alert = watch(MEDIUM, "--view", "card").get_by_role("alert")
    expect(alert).to_contain_text("start the preview with --focus ID")
    expect(alert).not_to_contain_text("--each")


def rings(page):
    """How many cards are marked as added, and how many as changed."""
    return [page.locator(ring).get_attribute("d").count("M") for ring in ("#added", "#changed")]


def test_what_a_save_adds_changes_and_removes_is_named_and_no_neighbour(watch):
    page = watch(write(architecture(loop("a", "x", "y"), loop("b", "y", "code"), loop("c", "x", "code"))))
    save(architecture(loop("a", "x", "y code"), loop("c", "x", "code"), loop("d", "code", "x")))
    expect(page.locator("#notice span[class]")).to_have_text(["Added d.", "Changed a.", "Removed b."])
    assert rings(page) == [1, 1]
    looks = "(mark) => getComputedStyle(mark).color + getComputedStyle(mark).strokeDasharray"
    assert len({mark.evaluate(looks) for mark in page.locator("#notice strong").all()}) == 3
    assert page.locator("#added").evaluate(looks) != page.locator("#changed").evaluate(looks)
    page.get_by_role("button", name="Matrix").click()
    assert rings(page) == [0, 0]


def test_a_new_card_is_lit_until_a_save_fails(watch):
    page = watch(write(architecture(loop("a", "x", "y"))), address="card=loop:a")
    save(architecture(loop("a", "x", "y"), loop("b", "y", "x")))
    expect(page.locator("#notice")).to_contain_text("Added b.")
    assert lit(page)[0] == ["a", "b", "x", "y"]
    save("loops: [")
    expect(page.get_by_role("alert")).to_be_visible()
    expect(page.locator("#notice")).to_be_hidden()
    assert rings(page) == [0, 0]


def test_a_slip_in_a_workflow_is_said_and_its_loop_comes_back_to_its_place(watch):
    for name in "abc":
        write(WORKFLOW.replace("Review", name), f"app/.github/workflows/{name}.yml")
    page = watch(".", folder="app")
    before = frame(page, "[data-loop=app-a]")
    good = Path("app/.github/workflows/a.yml").read_text()
    save(good.replace("on: issues", "on: [issues"), "app/.github/workflows/a.yml")
    expect(page.locator("#notice")).to_contain_text("Removed a.")
    expect(page.locator("#unread li")).to_contain_text(".github/workflows/a.yml:")
    assert is_in_sight(page, "#unread li")
    save(good, "app/.github/workflows/a.yml")
    expect(page.locator("#unread")).to_be_hidden()
    assert frame(page, "[data-loop=app-a]") == before


def test_the_view_stays_when_a_folder_outgrows_it(watch):
    for number in range(12):
        write(WORKFLOW, f"app/.github/workflows/w{number}.yml")
    page = watch(".", folder="app")
    for _ in range(3):
        page.get_by_role("button", name="Zoom in").click()
    zoom = camera(page)[2]
    save(WORKFLOW, "app/.github/workflows/w12.yml")
    expect(page.locator("g[data-loop]")).to_have_count(13)
    expect(page.get_by_role("button", name="Flow")).to_have_attribute("aria-pressed", "true")
    assert camera(page)[2] == zoom


def test_the_advice_of_check_works_on_a_download(watch):
    page = watch(write(DEMO))
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    download.value.save_as("demo.svg")
    command = [*LOOPARCH, "render", "demo.looparch.yaml", "--check"]
    advice = re.search("run: .*?(render .*)", subprocess.run(command, capture_output=True, text=True).stderr)
    assert run(*advice[1].split()).exit_code == run(*command[-3:]).exit_code == 0


def test_many_paths_are_polled_less_often(monkeypatch):
    pauses = []
    monkeypatch.setattr(watcher.time, "sleep", pauses.append)
    for size in (10, 5000):
        pauses.clear()
        watcher.Watcher(Path(f"{n}.yml") for n in range(size)).wait_for_change(lambda: bool(pauses))
        assert pauses[0] == pytest.approx(0.05 if size == 10 else 1)

"""The explorer's main steps in a second engine."""

import subprocess

import pytest
from browsing import COMPANY, LARGE, LIT
from support import DEMO, LOOPARCH, program, write

marionette = pytest.importorskip("marionette_driver")
ENTER = marionette.keys.Keys.ENTER

# With no name looked up and no proxy, the browser's own services reach nothing.
_OFFLINE = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
}


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    folder = tmp_path_factory.mktemp("firefox")
    driver = marionette.marionette.Marionette(
        bin=program("firefox-esr"),
        port=0,
        headless=True,
        prefs=_OFFLINE,
        workspace=str(folder),
        gecko_log=str(folder / "log.txt"),
    )
    try:
        driver.start_session()
        driver.timeout.implicit = 15
        driver.set_window_rect(width=1400, height=900)
        yield driver
    finally:
        driver.cleanup()


def find(firefox, selector):
    return firefox.find_element(marionette.By.CSS_SELECTOR, selector)


def wait_for_text(firefox, selector, text):
    script = "return document.querySelector(arguments[0])?.textContent"
    marionette.Wait(firefox, timeout=20).until(
        lambda _: text in (firefox.execute_script(script, [selector]) or ""),
        message=f"no {text!r} in {selector}",
    )


def lit(firefox):
    return firefox.execute_script(f"return ({LIT})()", sandbox=None)


def test_search_links_filters_and_back(firefox, explorer_of):
    firefox.navigate(explorer_of(COMPANY, "--view", "flow"))
    find(firefox, "#q").send_keys("finance lead", ENTER)
    wait_for_text(firefox, "#panel h2", "Issue Refunds")
    assert find(firefox, "#panel mark").text == "finance"
    assert lit(firefox) == [["chat", "helpdesk", "issue-refunds", "payments"], 3]
    find(firefox, "#panel [data-card='system:payments']").click()
    wait_for_text(firefox, "#panel h2", "Payments")
    firefox.go_back()
    wait_for_text(firefox, "#panel h2", "Issue Refunds")
    find(firefox, "#clear").click()
    find(firefox, "#trigger [value=Command]").click()
    wait_for_text(firefox, "#tally", "4 matches")


def test_a_drag_and_a_cell_of_the_matrix(firefox, explorer_of):
    firefox.navigate(explorer_of(LARGE, "--view", "matrix"))
    find(firefox, "#stage").send_keys("+++++")
    before = find(firefox, "#sheet").rect
    mouse = firefox.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
    mouse.pointer_move(700, 500).pointer_down().pointer_move(600, 450).pointer_up().perform()
    assert find(firefox, "#sheet").rect["x"] == pytest.approx(before["x"] - 100, abs=1)
    assert find(firefox, "#loop-headings").is_displayed() and find(firefox, "#system-headings").is_displayed()
    cell = find(firefox, "[data-badge]")
    firefox.execute_script("arguments[0].focus()", [cell])
    firefox.actions.sequence("key", "keys").send_keys(ENTER).perform()
    assert lit(firefox) == [sorted(cell.get_attribute(f"data-link-{end}") for end in ("loop", "system")), 1]


def test_a_row_of_the_overview(firefox, explorer_of):
    firefox.navigate(explorer_of(COMPANY, "--view", "overview"))
    mouse = firefox.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
    mouse.click(find(firefox, "[data-member=issue-refunds] > rect")).perform()
    assert lit(firefox)[0] == ["chat", "helpdesk", "issue-refunds", "payments"]


def test_the_preview_follows_a_save(firefox):
    command = [*LOOPARCH, "preview", write(DEMO), "--port", "0", "--no-open"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            firefox.navigate(process.stdout.readline().split()[2] + "#card=loop:triage")
            write(DEMO + "    name: Saved\n")
            wait_for_text(firefox, "#panel h2", "Saved")
            write(DEMO.replace("[jira]", "[jria]"))
            wait_for_text(firefox, "#errors", "jria")
        finally:
            process.terminate()

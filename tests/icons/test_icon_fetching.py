import base64
import gzip
import hashlib
import json
import os
import shutil
import signal
import socket
import ssl
import subprocess
import sys
import threading
import time
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import quote

import platformdirs
import pytest
from icon_server import BLUE, GREEN, RED, answer, centre, drip, image, redirect, serving, stall, svg, system
from platformdirs import windows
from platformdirs.macos import MacOS
from platformdirs.unix import Unix
from support import DEMO, changed, run, write

from looparch_diagram import limits
from looparch_diagram.icons import fetch, guard
from looparch_diagram.icons.cache import recent_failures
from looparch_diagram.icons.icon import IconOptions
from looparch_diagram.icons.refresh import HostResult, fill_cache
from looparch_diagram.icons.resolve import resolve_icons

HERE = Path()
CACHE = Path("icons_cache")
TRUSTING = IconOptions(allow_private_hosts=True)


@pytest.fixture
def serve(monkeypatch):
    monkeypatch.delenv("LOOPARCH_OFFLINE")
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    with ExitStack() as stack:
        yield lambda routes, tls=None: stack.enter_context(serving(routes, tls))


@pytest.fixture
def lookups(monkeypatch):
    """Every name under `.test` is loopback, and no other name exists."""
    asked, real = [], socket.getaddrinfo

    def getaddrinfo(host, *arguments, **options):
        asked.append(host)
        if host != "127.0.0.1" and not host.endswith(".test"):
            raise socket.gaierror
        return real("127.0.0.1", *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", getaddrinfo)
    return asked


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(limits, "ICON_SECONDS", 1.5)


def resolve(url, options=TRUSTING):
    report = resolve_icons([system(url=url)], HERE, options)
    return report.icons["app"], "\n".join(report.problems)


def link(href, rel="icon", more=""):
    return f'<link href="{href}" rel="{rel}" {more}>'


def refresh(content):
    return f'<meta http-equiv="Refresh" content="{content}">'


def manifest(*icons):
    return json.dumps({"icons": icons})


GOOD, DECOY = image(BLUE), image(RED)
SITES = {
    "link": {"/": link("/i.png"), "/i.png": GOOD},
    "legacy spelling": {"/": "<LINK HREF=i.png REL='Shortcut Icon'>", "/i.png": GOOD},
    "base": {"/": link("i.png") + '<base href="/static/">', "/static/i.png": GOOD},
    "relative to the last page": {"/": redirect("/en/"), "/en/": link("i.png"), "/en/i.png": GOOD},
    "meta refresh": {"/": refresh("0; url=en/"), "/en/": link("i.png"), "/en/i.png": GOOD},
    "two refreshes": {"/": refresh("1.5,URL = '/a'"), "/a": refresh("0;b"), "/b": link("i"), "/i": GOOD},
    "own icon before a refresh": {"/": refresh("0;url=a") + link("i"), "/a": link("favicon.ico"), "/i": GOOD},
    "endless refresh": {"/": refresh("0;url=/a"), "/a": refresh("0;url=/"), "/favicon.ico": GOOD},
    "malformed refresh": {"/": refresh("0;url=http://a:b/") + refresh("30"), "/favicon.ico": GOOD},
    "own sign-in page": {"/": redirect("/login"), "/login": link("i.png"), "/i.png": GOOD},
    "touch icon first": {"/": link("t", "apple-touch-icon") + link("favicon.ico"), "/t": GOOD},
    "largest": {
        "/": link("i", more="sizes='16x16 64X64'") + link("favicon.ico", more="sizes=32x32"),
        "/i": GOOD,
    },
    "last on a tie": {"/": link("favicon.ico") + link("i"), "/i": GOOD},
    "light first": {
        "/": link("i") + link("favicon.ico", more="media='(prefers-color-scheme: dark)'"),
        "/i": GOOD,
    },
    "next when broken": {"/": link("i") + link("broken") + link("http://["), "/i": GOOD, "/broken": "no"},
    "mask ignored": {"/": link("m", "mask-icon"), "/m": DECOY, "/favicon.ico": GOOD},
    "base64": {"/": link("data:image/png;base64," + base64.b64encode(GOOD).decode().rstrip("="))},
    "percent-encoded": {"/": link("data:image/svg+xml," + quote(svg()))},
    "dummy data": {"/": link("data:,") + link("data:;base64,A"), "/favicon.ico": GOOD},
    "svg": {"/": link("i.svg"), "/i.svg": svg()},
    "bitmap before an svg that we cannot draw": {
        "/": link("i.svg"),
        "/i.svg": svg('<rect width="8" height="8" fill="var(--a,#0000c8)"/>'),
        "/favicon.ico": GOOD,
    },
    "ico": {"/favicon.ico": image(BLUE, kind="ICO")},
    "wrong content type": {"/favicon.ico": answer(GOOD, Content_Type="text/html")},
    "forbidden page": {"/": answer(status=403), "/favicon.ico": GOOD},
    "compressed": {"/": answer(gzip.compress(link("i").encode()), Content_Encoding="gzip"), "/i": GOOD},
    "huge page": {"/": link("i") + "</head>" + "<p>text" * 500_000, "/i": GOOD},
    "link in the body": {"/": "<head></head><body>" + link("i"), "/i": GOOD},
    "malformed page": {"/": link("i").encode() + b"\xff\xfe<![oops <", "/i": GOOD},
    "broken manifest": {"/": link("m", "manifest"), "/m": '{"icons": [7, {"src": 1}]}', "/favicon.ico": GOOD},
    "manifest": {
        "/": link("/app/m.json", "manifest"),
        "/app/m.json": manifest(
            {"src": "i.png", "sizes": "192x192"},
            {"src": "/favicon.ico", "sizes": "192x192", "purpose": "maskable"},
            {"src": "/favicon.ico", "sizes": "96x96", "purpose": "monochrome"},
        ),
        "/app/i.png": GOOD,
    },
    "cookie": {
        "/": answer(Set_Cookie="seen=1"),
        "/favicon.ico": lambda request: answer(GOOD if request.headers["Cookie"] == "seen=1" else b"")(
            request
        ),
    },
}


@pytest.mark.parametrize("name", SITES)
def test_finds_the_icon(serve, name):
    server = serve({"/favicon.ico": DECOY, **SITES[name]})
    icon, problems = resolve(server.url)
    assert (problems, centre(icon.png)) == ("", BLUE)
    assert icon.digest == hashlib.sha256((CACHE / server.cache_name).read_bytes()).hexdigest()


FAULTS = {
    "cannot draw": svg('<rect width="8" height="8" fill="oklch(60% 0.2 350)"/>'),
    "HTTP 404": answer(status=404),
    "not a readable image": "<!doctype html><html><svg></svg>Not found</html>",
    "shows nothing": image((0, 0, 0, 0)),
    "larger than": GOOD + bytes(limits.ICON_BYTES),
    "is larger than": answer(gzip.compress(bytes(20_000_000)), Content_Encoding="gzip"),
    "more than 5 times": redirect("/favicon.ico"),
    "not http or https": redirect("file:///icon.png"),
    "malformed": answer(b"not gzip", Content_Encoding="gzip"),
}


@pytest.mark.parametrize("reason", FAULTS)
def test_falls_back_and_says_why(serve, reason):
    icon, problems = resolve(serve({"/": "", "/favicon.ico": FAULTS[reason]}).url)
    assert icon.png is None
    assert all(part in problems for part in ("`app`", reason, "initials"))
    assert not CACHE.exists()


def test_a_refused_icon_is_a_better_reason_than_a_missing_one(serve):
    server = serve({"/": link("i.svg") + link("gone", "apple-touch-icon"), "/i.svg": FAULTS["cannot draw"]})
    assert "oklch" in resolve(server.url)[1]


@pytest.mark.parametrize("path", ["/", "/m", "/i"])
@pytest.mark.parametrize("trouble", [answer(status=503), answer(status=429), answer(b"<", Content_Length=99)])
def test_an_icon_that_is_second_best_through_passing_trouble_is_drawn_but_not_kept(serve, path, trouble):
    routes = {"/": link("m", "manifest"), "/m": manifest({"src": "i"}), "/i": GOOD, "/favicon.ico": DECOY}
    server = serve(routes | {path: trouble})
    icon, problems = resolve(server.url)
    assert (centre(icon.png), "a better icon may have been missed" in problems) == (RED, True)
    assert fill_cache([system(url=server.url)], HERE, TRUSTING, refresh=True)[0].state == "skipped"
    server.routes = routes
    assert centre(resolve(server.url)[0].png) == BLUE


def test_a_warm_cache_makes_no_request(serve):
    server = serve({"/favicon.ico": GOOD})
    cold = resolve(server.url)
    server.requests.clear()
    assert resolve(server.url) == cold
    assert server.paths == []


@pytest.mark.parametrize("by_flag", [True, False])
def test_offline_makes_no_request_and_writes_nothing(serve, monkeypatch, tmp_path, by_flag):
    server = serve({"/favicon.ico": GOOD})
    monkeypatch.setenv("LOOPARCH_OFFLINE", "0" if by_flag else "1")
    options = IconOptions(offline=by_flag, allow_private_hosts=True)
    assert resolve(server.url, options)[1] == ""
    assert fill_cache([system(url=server.url)], HERE, options, refresh=True)[0].state == "skipped"
    assert server.paths == []
    assert [path.name for path in tmp_path.rglob("*")] == ["work"]


def test_sends_no_credentials_path_or_query(serve, monkeypatch, tmp_path):
    (tmp_path / "netrc").write_text("default login me password secret")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    server = serve({"/i": GOOD})
    server.routes["/"] = link(f"http://me:secret@127.0.0.1:{server.port}/i")
    resolve(f"http://me:secret@127.0.0.1:{server.port}/private?q=1")
    assert server.paths == ["/", "/i"]
    assert not any("Authorization" in request.headers for request in server.requests)


@pytest.mark.parametrize("host", ["sso.acme.test", "provider.test"])
def test_distrusts_a_sign_in_page(serve, lookups, host):
    provider = serve({"/": link("favicon.ico"), "/favicon.ico": DECOY})
    app = serve({"/": redirect(f"http://{host}:{provider.port}/")})
    url = f"http://app.acme.test:{app.port}"
    assert "sign-in page" in resolve(url)[1]
    app.routes["/favicon.ico"] = GOOD
    fill_cache([system(url=url)], HERE, TRUSTING, refresh=False)
    assert centre(resolve(url)[0].png) == BLUE


def test_distrusts_an_icon_that_redirects_to_a_sign_in_host(serve, lookups):
    provider = serve({"/favicon.ico": DECOY})
    app = serve({"/favicon.ico": redirect(f"http://login.provider.test:{provider.port}/favicon.ico")})
    assert resolve(app.url)[0].png is None


def test_follows_no_refresh_to_another_origin(serve):
    other = serve({"/": link("i"), "/i": DECOY})
    assert "another site" in resolve(serve({"/": refresh(f"0;url={other.url}/")}).url)[1]
    assert other.paths == []


def test_takes_an_icon_from_a_cdn(serve, lookups):
    cdn = serve({"/i": GOOD})
    app = serve({"/": link(f"//cdn.test:{cdn.port}/i")})
    assert centre(resolve(app.url)[0].png) == BLUE


def test_refuses_a_private_host_without_holding_it_against_it(serve):
    server = serve({"/favicon.ico": GOOD})
    assert "--allow-private-hosts" in resolve(server.url, IconOptions())[1]
    assert server.paths == []
    assert resolve(server.url)[0].png


@pytest.mark.parametrize("pointer", [redirect, link, lambda url: link(url, "manifest")])
def test_guards_every_hop(serve, lookups, monkeypatch, pointer):
    inner = serve({"/": GOOD})
    outer = serve({"/": pointer(f"http://inner.test:{inner.port}/")})
    monkeypatch.setattr(guard, "is_public", lambda _: lookups[-1] == "outer.test")
    assert resolve(f"http://outer.test:{outer.port}", IconOptions())[0].png is None
    assert (outer.paths[0], inner.paths) == ("/", [])


def test_connects_to_the_address_that_it_checked(serve, lookups):
    server = serve({"/favicon.ico": GOOD})
    assert resolve(f"http://app.test:{server.port}")[0].png
    assert lookups.count("app.test") == 1
    assert server.requests[0].headers["Host"] == f"app.test:{server.port}"


@pytest.fixture
def company_server(serve, lookups, monkeypatch):
    """Serves app.test with a certificate from the authority in `ca.pem`, which nothing trusts yet."""
    if not shutil.which("openssl"):
        pytest.skip("needs openssl to make a certificate")
    for arguments in (
        "-subj /CN=Company -keyout ca.key -out ca.pem -addext keyUsage=keyCertSign",
        "-subj /CN=app.test -keyout key -out cert -CA ca.pem -CAkey ca.key "
        "-addext subjectAltName=DNS:app.test -addext basicConstraints=CA:FALSE",
    ):
        command = f"openssl req -x509 -newkey rsa:2048 -nodes {arguments}"
        subprocess.run(command.split(), check=True, capture_output=True)
    monkeypatch.delenv("SSL_CERT_FILE", raising=False)
    monkeypatch.delenv("SSL_CERT_DIR", raising=False)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain("cert", "key")
    return serve({"/favicon.ico": GOOD}, tls)


def trust_by_variable(monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", "ca.pem")


def trust_in_the_system(monkeypatch):
    if sys.platform != "linux":
        pytest.skip("stands in for the trust store of Linux")
    monkeypatch.setattr(
        ssl.SSLContext, "set_default_verify_paths", lambda tls: tls.load_verify_locations("ca.pem")
    )


@pytest.mark.parametrize("trust", [trust_by_variable, trust_in_the_system])
def test_a_companys_certificate_is_trusted_for_its_name_alone(company_server, monkeypatch, trust):
    trust(monkeypatch)
    assert centre(resolve(f"https://app.test:{company_server.port}")[0].png) == BLUE
    assert "certificate" in resolve(f"https://other.test:{company_server.port}")[1]


def test_an_unknown_authority_is_refused_with_the_cure(company_server):
    first, remembered = (resolve(f"https://app.test:{company_server.port}")[1] for _ in range(2))
    assert "not trusted; add its authority to the system's trust store" in first
    assert (remembered, company_server.paths) == (first, [])


def test_a_proxy_is_used_but_is_no_way_round_the_guard(serve, lookups, monkeypatch):
    proxy = serve({"http://app.invalid/favicon.ico": GOOD})
    monkeypatch.setenv("HTTP_PROXY", proxy.url)
    for url in ("http://app.invalid", f"http://app.test:{proxy.port}"):
        assert "--allow-private-hosts" in resolve(url, IconOptions())[1]
    assert proxy.paths == []
    assert resolve("http://app.invalid")[0].png


@pytest.mark.parametrize(
    "slow", [stall, drip(b"HTTP/1.0 200 OK\r\nX-Slow: "), drip(b"HTTP/1.0 200 OK\r\n\r\n")]
)
def test_a_slow_host_is_given_up_and_spoils_no_other(serve, impatient, slow):
    bad, good = serve({"/": slow, "/favicon.ico": slow}), serve({"/favicon.ico": GOOD})
    report = resolve_icons([system("bad", url=bad.url), system("good", url=good.url)], HERE, TRUSTING)
    assert report.icons["good"].png
    assert "`bad`: the host did not answer in time" in report.problems[0]
    assert list(recent_failures()) == [bad.url]


@pytest.mark.parametrize("page", [stall, drip(b"HTTP/1.0 200 OK\r\n\r\n"), link("stalls")])
def test_one_stall_leaves_time_for_the_usual_address(serve, impatient, page):
    assert resolve(serve({"/": page, "/stalls": stall, "/favicon.ico": GOOD}).url)[0].png


def test_a_host_whose_turn_never_came_is_no_failure(serve, impatient, monkeypatch):
    monkeypatch.setattr(fetch, "_SITES_AT_ONCE", 1)
    first, second = serve({"/": drip(b"HTTP/1.0 200 OK\r\nX-Slow: ")}), serve({"/favicon.ico": GOOD})
    systems = [system("first", url=first.url), system("second", url=second.url)]
    assert "ran out" in resolve_icons(systems, HERE, TRUSTING).problems[1]
    assert list(recent_failures()) == [first.url]
    assert [host.state for host in fill_cache(systems, HERE, TRUSTING, False)] == ["failed", "fetched"]


HANGING_LOOKUP = """
import os, pathlib, socket, sys, threading
from looparch_diagram import limits
from looparch_diagram.icons.resolve import IconOptions, System, resolve_icons

def hang(*_, **__):
    os.write(1, b"looking up\\n")  # `print` holds a lock, which Python needs in order to exit.
    threading.Event().wait()

socket.getaddrinfo = hang
limits.ICON_SECONDS = float(sys.argv[1])
print(resolve_icons([System(id="a", name="A", url="a.test")], pathlib.Path(), IconOptions()).problems)
"""


def test_a_hanging_lookup_does_not_hold_the_process(serve):
    result = subprocess.run([sys.executable, "-c", HANGING_LOOKUP, "1.5"], capture_output=True, timeout=60)
    assert (result.returncode, result.stderr) == (0, b"")
    assert b"`a`" in result.stdout


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_ends_the_wait(serve):
    with subprocess.Popen([sys.executable, "-c", HANGING_LOOKUP, "50"], stdout=subprocess.PIPE) as child:
        child.stdout.readline()
        child.send_signal(signal.SIGINT)
        assert child.wait(30) == -signal.SIGINT


def test_hosts_are_fetched_together_and_once_each(serve):
    everyone = threading.Barrier(3, timeout=4)

    def when_all_have_asked(request):
        everyone.wait()
        answer(GOOD)(request)

    servers = [serve({"/favicon.ico": when_all_have_asked}) for _ in range(3)]
    systems = [system(f"app-{n}", url=f"{servers[n % 3].url}/{n}") for n in range(30)]
    steps = []
    report = resolve_icons(systems, HERE, TRUSTING, lambda _, done, total: steps.append((done, total)))
    assert all(icon.png for icon in report.icons.values())
    assert [server.paths for server in servers] == [["/", "/favicon.ico"]] * 3
    assert steps == [(0, 3), (1, 3), (2, 3), (3, 3)]


def test_one_cause_is_one_line(serve, lookups):
    systems = [system(f"app-{n}", url=f"https://app-{n}.invalid") for n in range(40)]
    (problem,) = resolve_icons(systems, HERE, IconOptions()).problems
    assert "`app-4` and 35 more: the host's name does not resolve" in problem


def test_a_failure_is_remembered_for_a_day(serve, monkeypatch):
    server = serve({})
    failed = resolve(server.url)
    server.routes["/favicon.ico"] = GOOD
    assert resolve(server.url) == failed
    tomorrow = time.time() + 24 * 60 * 60 + 1
    monkeypatch.setattr(time, "time", lambda: tomorrow)
    assert resolve(server.url)[0].png


@pytest.mark.parametrize("content", ["{", "[]", '{"a": 1}', '{"a": ["x", 2]}'])
def test_a_damaged_record_of_failures_is_ignored(serve, tmp_path, content):
    (tmp_path / "cache/looparch").mkdir(parents=True)
    (tmp_path / "cache/looparch/icon-failures.json").write_text(content)
    assert resolve(serve({"/favicon.ico": GOOD}).url)[0].png


@pytest.mark.parametrize(
    ("platform", "folder"), [(Unix, ".cache"), (MacOS, "Library/Caches"), (windows.Windows, "AppData/Local")]
)
def test_the_record_of_failures_stays_where_the_first_release_put_it(monkeypatch, tmp_path, platform, folder):
    monkeypatch.delenv("XDG_CACHE_HOME")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr(platformdirs, "PlatformDirs", platform)
    monkeypatch.setattr(windows, "get_win_folder", lambda _: str(tmp_path / "AppData/Local"))
    record = json.dumps({"https://a.test": [time.time(), "why"]})
    write(record, tmp_path / folder / "looparch/icon-failures.json")
    assert recent_failures() == {"https://a.test": "why"}


def test_unwritable_folders_fail_no_render(serve, tmp_path):
    # A file in a folder's place stops root too.
    CACHE.touch()
    (tmp_path / "cache").touch()
    icon, problems = resolve(serve({"/favicon.ico": GOOD}).url)
    assert (centre(icon.png), icon.digest) == (BLUE, None)
    assert "--icons-dir" in problems
    assert "HTTP 404" in resolve(serve({}).url)[1]


def test_a_failed_refresh_keeps_the_good_icon(serve):
    server = serve({"/favicon.ico": GOOD})
    file = CACHE / server.cache_name

    def fill(refresh):
        (result,) = fill_cache([system(url=server.url)], HERE, TRUSTING, refresh)
        return result

    assert fill(False) == HostResult(f"127.0.0.1:{server.port}", ("app",), "fetched", str(file))
    server.routes["/favicon.ico"] = "<html>Just a moment</html>"
    assert (fill(False).state, fill(True).state, centre(file.read_bytes())) == ("cached", "kept", BLUE)
    server.routes["/favicon.ico"] = image(GREEN)
    assert (fill(True).state, centre(file.read_bytes())) == ("fetched", GREEN)
    assert recent_failures() == {}
    file.write_text("damaged")
    assert (fill(False).state, fill(True).state) == ("failed", "fetched")


def test_never_writes_through_a_link_out_of_the_project(serve, tmp_path):
    server = serve({"/favicon.ico": GOOD})
    (tmp_path / "precious").write_text("mine")
    CACHE.mkdir()
    (CACHE / server.cache_name).symlink_to(tmp_path / "precious")
    assert fill_cache([system(url=server.url)], HERE, TRUSTING, refresh=True)[0].state == "failed"
    assert (tmp_path / "precious").read_text() == "mine"


def test_the_commands_fetch_once_and_check_never(serve):
    server = serve({"/favicon.ico": image()})
    source = write(
        changed("id: jira", f"id: jira\n    url: {server.url}", DEMO.replace("repository:", "name:"))
    )
    refused = run("render", source)
    assert (refused.exit_code, "--allow-private-hosts" in refused.stderr) == (0, True)
    assert run("render", source, "--check", "--allow-private-hosts").exit_code == 0
    assert server.paths == []

    assert run("icons", source, "--allow-private-hosts").stdout.startswith("fetched ")
    server.requests.clear()
    assert "an icon file has changed" in run("render", source, "--check").stderr
    run("render", source, "--allow-private-hosts")
    assert ("<image" in Path("demo.svg").read_text(), server.paths) == (True, [])
    server.routes.clear()
    assert run("icons", source, "--allow-private-hosts", "--refresh").stdout.startswith("kept ")

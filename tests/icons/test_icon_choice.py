import hashlib
import re
import subprocess
import sys
from pathlib import Path

import pytest
from icon_server import BLUE, GREEN, RED, centre, image, opened, svg, system
from support import DEMO, architecture, loop, write

import looparch_diagram as looparch
from looparch_diagram.icons.brand_names import ALIASES, WELL_KNOWN
from looparch_diagram.icons.brands import brand
from looparch_diagram.icons.icon import IconOptions, icon_files, monogram
from looparch_diagram.icons.resolve import icon_problem, resolve_icons
from looparch_diagram.icons.site import site_of

HERE = Path()


def put(name, content):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content)


def resolve(*systems, folder=HERE, **options):
    return resolve_icons(systems, Path(folder), IconOptions(**options))


def icon_of(folder=HERE, **fields):
    (icon,) = resolve(system(**fields), folder=folder).icons.values()
    return icon


def test_order_of_choice():
    put("own.png", image(RED))
    put("icons_cache/app.example.png", image(GREEN))
    put("icons_cache/git.example.png", image(BLUE))
    fields = {"url": "https://app.example/x", "repository": "git@git.example:a/b.git", "connector": "sentry"}
    assert centre(icon_of(**fields, icon="own.png").png) == RED
    assert icon_of(**fields, icon="GitHub").png is None
    assert centre(icon_of(**fields, icon="missing.png").png) == GREEN
    assert icon_of(**fields).mark == brand("sentry").path
    assert centre(icon_of(**fields | {"url": "postgres://db"}).png) == BLUE


def test_systems_that_share_a_host_keep_their_own_marks():
    put("icons_cache/tools.example.png", image())
    jira, other = system("jira", url="tools.example/jira"), system("other", url="tools.example")
    icons = resolve(jira, other).icons
    assert (icons["jira"].png, icons["jira"].digest, icons["jira"].mark) == (None, None, brand("jira").path)
    assert icons["other"].png
    assert resolve(jira).icons["jira"].png


@pytest.mark.parametrize(
    ("fields", "slug"),
    [
        (
            {"id": "ci", "name": "GitHub Actions", "url": "https://github.com/features/actions"},
            "githubactions",
        ),
        ({"id": "production", "connector": "argocd"}, "argo"),
        ({"id": "staging", "url": "https://argocd.staging.example.com"}, "argo"),
        ({"id": "db", "name": "Production Postgres"}, "postgresql"),
        ({"id": "jira", "connector": "atlassian"}, "jira"),
        ({"id": "docs", "repository": "git@github.com:acme/docs.git"}, "github"),
        ({"id": "metrics", "url": "https://app.datadoghq.com"}, "datadog"),
        ({"id": "market", "url": "https://www.ebay.co.uk"}, "ebay"),
        ({"id": "box", "url": "https://app.box.com"}, "box"),
        ({"icon": "helpdesk"}, "helpdesk"),
        ({"icon": "Node.js"}, "nodedotjs"),
    ],
)
def test_brand_marks(fields, slug):
    icon = icon_of(**fields)
    assert icon.mark == brand(slug).path
    assert re.fullmatch("#[0-9a-f]{6}", icon.mark_colour)


GENERIC = "docs production ci wiki warehouse chat billing helpdesk files homepage mailbox chatbot hermes x 42"


@pytest.mark.parametrize("word", GENERIC.split())
def test_a_generic_word_is_no_brand(word):
    assert icon_of(id=word, connector=word, url=f"https://{word}.internal").mark is None


def test_every_known_name_has_a_mark():
    assert [name for name in [*ALIASES, *WELL_KNOWN] if brand(name) is None] == []


def test_a_white_mark_is_inked():
    assert icon_of(icon="unity").mark_colour == "#24292f"


@pytest.mark.parametrize(
    ("name", "letters"),
    [
        ("Billing", "B"),
        ("help-desk", "HD"),
        ("App on Azure", "AA"),
        ("Docs (EN)", "D"),
        ("Bob's shop", "BS"),
        ("e\u0301quipe données", "E\u0301D"),
        ("ßeta", "ß"),
        ("顧客 管理", "顧"),
        ("👩‍👩‍👧 Family", "👩‍👩‍👧"),
        ("🇩🇪 Docs", "🇩🇪"),
        ("1️⃣ One", "1️⃣"),
        ("<&>", "?"),
    ],
)
def test_monograms(name, letters):
    assert monogram(name) == letters


@pytest.mark.parametrize(
    ("url", "stem"),
    [
        ("https://App.Example.:443/x", "app.example"),
        ("http://app.example:8080", "app.example_8080"),
        ("https://bücher.example", "xn--bcher-kva.example"),
        ("http://[::1]:81", "%3A%3A1_81"),
        ("http://../", "%2E."),
        ("http://a\\..\\b/", "a%5C..%5Cb"),
        ("http://con.example", "%63on.example"),
    ],
)
def test_cache_file_names(url, stem):
    assert site_of(system(url=url)).file_stem == stem


def test_long_hosts_get_short_distinct_names():
    first, second = (site_of(system(url=f"http://{'a' * 400}.{end}")).file_stem for end in ("com", "org"))
    assert first != second
    assert len(first) < 200


def test_the_nearest_cache_inside_the_repository_is_used():
    put("icons_cache/a.example.png", image(RED))
    put("repo/docs/deep/file", b"")
    put("repo/.git", b"")
    assert icon_of("repo/docs/deep", url="a.example").png is None
    put("repo/icons_cache/a.example.png", image(GREEN))
    assert centre(icon_of("repo/docs/deep", url="a.example").png) == GREEN
    put("repo/docs/icons_cache/a.example.png", image(BLUE))
    assert centre(icon_of("repo/docs/deep", url="a.example").png) == BLUE
    chosen = resolve(system(url="a.example"), folder="repo", cache_folder=Path("icons_cache"))
    assert centre(chosen.icons["app"].png) == RED


@pytest.mark.parametrize("suffix", [".png", ".jpg"])
def test_a_dropped_file_is_used_and_left_as_it_is(suffix):
    content = image(BLUE, (800, 300), "JPEG")
    put(f"icons_cache/a.example{suffix}", content)
    icon = icon_of(url="a.example")
    assert (opened(icon.png).size, icon.digest) == ((96, 96), hashlib.sha256(content).hexdigest())
    assert Path(f"icons_cache/a.example{suffix}").read_bytes() == content


def test_a_damaged_cache_file_is_a_problem():
    put("icons_cache/a.example.png", image()[:60])
    report = resolve(system(url="a.example"))
    assert report.icons["app"].png is None
    assert "`a.example.png` is not a readable image" in report.problems[0]


def test_a_cache_that_links_out_of_the_project_is_not_read(tmp_path):
    put(tmp_path / "outside/a.example.png", image())
    Path("icons_cache").symlink_to(tmp_path / "outside")
    assert "leaves the repository" in resolve(system(url="a.example")).problems[0]


def test_line_ends_do_not_change_the_digest_of_an_svg():
    put("lf.svg", svg())
    put("crlf.svg", svg().replace(b"\n", b"\r\n"))
    assert (
        icon_of(icon="lf.svg").digest == icon_of(icon="crlf.svg").digest == hashlib.sha256(svg()).hexdigest()
    )


@pytest.mark.parametrize(
    ("written", "message", "fix"),
    [
        ("githbu", "no brand mark", "`github`"),
        ("qqqqqq", "no brand mark", "simpleicons.org"),
        ("lucide:databse", "no pictogram", "`lucide:database`"),
        ("lucide:", "no pictogram", "lucide.dev"),
        ("art/lgoo.png", "does not exist", "`art/logo.png`"),
        ("art/notes.png", "not a readable image", "PNG"),
        ("art/", "not a file", "PNG"),
        ("../outside.png", "outside", "copy"),
        ("https://a.example/i.png", "URL", "save"),
        ("a\0.png", "not a usable path", "copy"),
        pytest.param("a" * 5000, "no brand mark", "simpleicons.org", id="long"),
    ],
)
def test_an_unusable_icon_value(written, message, fix):
    put("art/logo.png", image())
    put("art/notes.png", b"notes")
    put("../outside.png", image())
    found = icon_problem(written, HERE)
    assert message in found[0]
    assert fix in found[1]
    (line,) = resolve(system(icon=written)).problems
    assert all(part in line for part in ("`app`", *found))


def test_a_pictogram_is_drawn_in_place_of_favicon_and_brand():
    put("icons_cache/app.example.png", image(GREEN))
    fields = {"id": "github", "url": "https://app.example", "icon": "lucide:database"}
    icon = icon_of(**fields)
    assert (icon.glyph, icon.png, icon.mark) == ("database", None, None)
    data = architecture(loop("a", "github", "github")) | {"systems": [fields]}
    assert '-database" transform' in looparch.render(write(data), "svg")


def test_usable_icon_values():
    put("logo.png", image())
    values = ["logo.png", "github", "logo.png"]
    assert [icon_problem(value, HERE) for value in values] == [None] * 3
    assert icon_files([system(icon=value) for value in [*values, None, "../x.png"]], HERE) == [
        Path("logo.png")
    ]


def test_many_causes_are_cut_short():
    problems = resolve(*(system(f"s{n}", icon=f"nothing-{n}") for n in range(100))).problems
    assert len(problems) == 21
    assert "80 more problems" in problems[-1]


def test_an_output_without_icons_loads_one_module_of_them():
    command = [
        sys.executable,
        "-X",
        "importtime",
        "-m",
        "looparch_diagram",
        "render",
        write(DEMO),
        "-o",
        "a.json",
    ]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert re.findall(r"looparch_diagram\.icons\.(\w+)", imports) == ["icon"]


def test_a_warm_cache_imports_nothing_heavy(monkeypatch):
    monkeypatch.delenv("LOOPARCH_OFFLINE")
    put("icons_cache/127.0.0.1.png", image())
    script = """
import pathlib, sys
before = set(sys.modules)
from looparch_diagram.icons.resolve import IconOptions, System, resolve_icons
report = resolve_icons([System(id="a", name="A", url="127.0.0.1")], pathlib.Path(), IconOptions())
assert report.icons["a"].png
print(*{"httpx", "asyncio", "ssl", "resvg_py", "regex", "platformdirs"} & set(sys.modules) - before)
ours = {name.rpartition(".")[2] for name in sys.modules if name.startswith("looparch_diagram.icons.")}
print(*ours & {"fetch", "web"})
"""
    assert subprocess.check_output([sys.executable, "-c", script]).split() == []

"""`--palette`"""

from io import BytesIO
from pathlib import Path

import pytest
from PIL import Image
from support import DEMO, run, write

import looparch_diagram as looparch
from looparch_diagram.layout.palette import completed, contrast, poor_contrasts
from looparch_diagram.layout.theme import PALETTES

BRAND = """\
light:
  page: "#FFFDF7"
  accent: "#c8102e"
  act: "#a30"
dark:
  page: "#101820"
  accent: ff8a95
"""


def render(palette, *arguments):
    return run("render", write(DEMO), "--palette", write(palette, "brand.yaml"), *arguments)


@pytest.mark.parametrize(
    ("arguments", "present", "absent"),
    [
        ("-f svg", ["#fffdf7", "#c8102e", "#aa3300"], ["#101820", PALETTES["light"]["loop"]]),
        ("-f svg --theme dark", ["#101820", "#ff8a95", PALETTES["dark"]["act"]], ["#fffdf7"]),
        ("-f html", ["#fffdf7", "#101820"], [PALETTES["light"]["loop"]]),
        ("-f dot", ["#fffdf7", "#aa3300"], [PALETTES["light"]["loop"]]),
        (
            "-f mermaid",
            [completed("light", {"page": "#fffdf7", "accent": "#c8102e"})["loop"]],
            [PALETTES["light"]["loop"]],
        ),
    ],
)
def test_the_colours_and_their_shades_replace_ours(arguments, present, absent):
    result = render(BRAND, "-o", "-", *arguments.split())
    assert [colour for colour in present + absent if colour in result.stdout] == present
    assert result.stderr == ""


def test_a_png_has_them_through_the_api():
    png = looparch.render(write(DEMO), "png", scale=0.2, palette=write(BRAND, "brand.yaml"))
    assert Image.open(BytesIO(png)).convert("RGB").getpixel((1, 1)) == (0xFF, 0xFD, 0xF7)


@pytest.mark.parametrize(
    ("palette", "place", "says"),
    [
        ("light:\n  accent: #c8102e\n", "2:3", 'put it in quotes: `accent: "#c8102e"`'),
        ("light:\n  accent: red\n", "2:11", "`red` is not a colour in hex"),
        ("light:\n  accent: '#c8102e80'\n", "2:11", "six hex digits"),
        ("light:\n  accent: '#fff\"/><script>'\n", "2:11", "is not a colour in hex"),
        ("light:\n  accent: [a]\n", "2:3", "needs one colour"),
        ("light:\n  acent: '#c8102e'\n", "2:3", "did you mean `accent`?"),
        ("light:\n  act: '#a30'\n  act: '#a40'\n", "3:3", "given twice"),
        ("accent: '#c8102e'\n", "1:1", "indent it below `light:` or `dark:`"),
        ("dark: '#000'\n", "1:1", "holds no colours by name"),
        ("- '#000'\n", "1:1", "under `light`, `dark` or both"),
        ("", "1:1", "under `light`, `dark` or both"),
    ],
)
def test_a_mistake_has_its_line_and_its_fix(palette, place, says):
    result = render(palette)
    assert (result.exit_code, Path("demo.svg").exists()) == (1, False)
    assert result.stderr.startswith(f"brand.yaml:{place}: error: ")
    assert says in result.stderr


def test_a_missing_palette_is_named():
    result = run("render", write(DEMO), "--palette", "brand.yaml")
    assert (result.exit_code, "brand.yaml:1:1: error: no such palette" in result.stderr) == (1, True)


def test_poor_contrast_is_a_warning_with_its_ratio():
    result = render("light:\n  system: '#fff'\n  observe: '#777'\n")
    assert (result.exit_code, Path("demo.svg").exists()) == (0, True)
    assert [line for line in result.stderr.splitlines() if "warning" in line] == [
        "warning: brand.yaml:3: with the light `observe` of #777777, a label for `observe` has a contrast "
        "of 4.4:1, and WCAG asks for 4.5:1"
    ]


def test_a_background_that_hides_our_own_text_is_blamed():
    assert "brand.yaml:1: with the light `page` of #222222" in render("light: {page: '#222'}").stderr


def test_the_ratio_is_that_of_wcag():
    assert contrast("#000000", "#ffffff") == pytest.approx(21)
    assert contrast("#ffffff", "#767676") == pytest.approx(4.54, abs=0.005)


@pytest.mark.parametrize("theme", PALETTES)
def test_our_own_colours_pass_whole_and_as_a_palette(theme):
    ours = PALETTES[theme]
    assert completed(theme, {}) == ours
    assert list(poor_contrasts(theme, ours)) == []
    assert list(poor_contrasts(theme, {name: ours[name] for name in ("page", "ink", "accent")})) == []


def test_an_edit_makes_stale_only_the_outputs_of_its_theme():
    render(BRAND, "-o", "a.svg", "--dark-output", "b.svg", "-o", "a.json")
    edited = "# Ours\n" + BRAND.replace("#101820", "#101010").replace("#a30", "#AA3300")
    report = render(edited, "-o", "a.svg", "--dark-output", "b.svg", "-o", "a.json", "--check").stderr
    assert [line.split()[1] for line in report.splitlines() if "out of date" in line] == ["b.svg"]


def test_the_palette_is_never_overwritten():
    path = write(BRAND, "brand.svg")
    result = run("render", write(DEMO), "--palette", path, "-o", path, "--force")
    assert (result.exit_code, path.read_text()) == (2, BRAND)


def test_a_marker_finds_it_from_its_document_and_only_inside_the_project():
    write(DEMO, "docs/demo.yaml")
    write(BRAND, "docs/brand.yaml")
    marker = "<!-- looparch: demo.yaml -o a.svg --palette {} -->\n<!-- /looparch -->\n"
    run("embed", write(marker.format("brand.yaml"), "docs/a.md"))
    assert "#fffdf7" in Path("docs/a.svg").read_text()
    write(BRAND, "../brand.yaml")
    assert "outside" in run("embed", write(marker.format("../../brand.yaml"), "docs/a.md")).stderr

"""An SVG icon looks as it does in a browser, or is refused."""

import base64
from pathlib import Path

import pytest
from icon_server import BLUE, centre, image, opened, svg, system
from PIL import ImageChops, ImageStat

from looparch_diagram.icons.icon import IconError, IconOptions
from looparch_diagram.icons.images import on_white
from looparch_diagram.icons.resolve import resolve_icons

SECONDS = 30


def rect(attributes=""):
    return f'<rect class="a" width="8" height="8" {attributes}/>'


def inline(style):
    return rect(f'fill="#e0218a" style="{style}"')


def styled(sheet):
    return f"<style>{sheet}</style>{rect()}"


def address(kind, content):
    return f"data:image/{kind};base64,{base64.b64encode(content).decode()}"


def embedded(kind, content):
    return f'{rect()}<image width="8" height="8" href="{address(kind, content)}"/>'


DRAWN = {
    "colours": '<g color="DeepPink">' + rect('fill="currentColor" stroke="hsl(30,75%,50%)"') + "</g>",
    "capitals": inline("FILL:red"),
    "unused variable": styled("rect{--a:1;fill:red}"),
    "light theme": styled("@media (prefers-color-scheme:light){rect{fill:red}}"),
    "dark theme": styled("rect{fill:red} @media (prefers-color-scheme: dark) { :root{background:#000} }"),
    "root": styled(":root{fill:red;color-scheme:light dark}"),
    "cascade": styled("/* a */svg > .a{fill:red!important} rect{fill:blue;transform:scale(.5)}"),
    "Figma": inline("fill:#e0218a;fill:color(display-p3 0.81 0.22 0.53);fill-opacity:1;"),
    "Inkscape": inline(
        "font-variation-settings:normal;-inkscape-font-specification:'A, B';opacity:1;vector-effect:none;"
        "fill:red;stroke-dasharray:none;marker:none;filter:none;mask:none;enable-background:accumulate;"
        "paint-order:markers fill stroke;mix-blend-mode:normal;solid-color:#000;stop-color:#000"
    ),
    "Illustrator": '<switch><foreignObject requiredExtensions="urn:editor"/>' + inline("") + "</switch>",
    "SVG-Edit": rect('fill="red" stroke="null" stroke-dasharray="null" opacity="undefined"'),
    "empty shapes": inline("") + '<rect width="0" height="0"/><path d=""/><text> </text>',
    "bitmap inside": embedded("png", image(BLUE)),
    "SVG inside": embedded("svg+xml", svg(styled(":root{fill:red}"))),
}
# By what the reason names.
REFUSED = {
    "var(--a,#e0218a)": rect('fill="var(--a,#e0218a)"'),
    "var(--b)": styled(":root{--b:red} rect{fill:var(--b)}"),
    "oklch(60% 0.2 350)": inline("fill:oklch(60% 0.2 350)"),
    "lab(50 70 0)": '<linearGradient id="g"><stop stop-color="lab(50 70 0)"/></linearGradient>'
    + rect('fill="url(#g)"'),
    "light-dark(red,blue)": rect('color="light-dark(red,blue)" fill="currentColor"'),
    "rgb(224 33 138 / 50%)": inline("fill:rgb(224 33 138 / 50%)"),
    "hsl(330 75 50)": styled("rect{fill:hsl(330 75 50)}"),
    "LinkText": inline("stroke:LinkText"),
    "calc(.2)": inline("opacity:calc(.2)"),
    "translate(4px,0)": inline("transform:translate(4px,0)"),
    "circle(30%)": inline("clip-path:circle(30%)"),
    "width: 2px": inline("width:2px"),
    "background: red": styled("svg{background:red}"),
    "@media": styled("@media (min-width:1px){rect{fill:red}}"),
    "@supports": styled("@supports (fill:red){rect{fill:red}}"),
    "<style media>": '<style media="(prefers-color-scheme:dark)">rect{fill:white}</style>' + rect(),
    ":not": styled("rect:not(.z){fill:red}"),
    "a CSS selector": styled("style~rect{fill:red}"),
    "nested CSS": styled("svg{rect{fill:red}}"),
    "vector-effect": rect('stroke="blue" vector-effect="non-scaling-stroke"'),
    "pathLength": rect('stroke="blue" pathLength="2" stroke-dasharray="1"'),
    "<foreignObject>": rect() + '<foreignObject width="8" height="8"/>',
    "<set>": '<rect width="8" height="8"><set attributeName="fill" to="red"/></rect>',
    "image/bmp": embedded("bmp", image(kind="BMP")),
    "hwb(9 0% 0%)": embedded("svg+xml", svg(inline("fill:hwb(9 0% 0%)"))),
    "converted to paths": rect() + '<s:text xmlns:s="http://www.w3.org/2000/svg">N</s:text>',
    "malformed XML": "<g>",
}


@pytest.mark.parametrize("name", DRAWN)
def test_what_is_drawn_is_what_chromium_draws(page, name):
    icon = svg(DRAWN[name])
    page.set_content(f'<img width="96" height="96" src="{address("svg+xml", icon)}">')
    difference = ImageChops.difference(
        opened(page.locator("img").screenshot()), opened(on_white(icon, SECONDS))
    )
    assert max(ImageStat.Stat(difference).mean) < 3


@pytest.mark.parametrize("feature", REFUSED)
def test_the_rest_is_refused_by_name(feature):
    with pytest.raises(IconError) as raised:
        on_white(svg(REFUSED[feature]), SECONDS)
    assert feature in raised.value.reason


def test_the_light_theme_is_drawn():
    light = "@media (prefers-color-scheme:light){.a{fill:#0000c8}}"
    dark = "@media (prefers-color-scheme:dark){.a{fill:red}}"
    assert centre(on_white(svg(styled(light + dark)), SECONDS)) == BLUE


@pytest.mark.parametrize("fields", [{"icon": "icons_cache/app.test.svg"}, {"url": "https://app.test"}])
def test_a_users_own_file_falls_back_with_a_warning(fields):
    Path("icons_cache").mkdir()
    Path("icons_cache/app.test.svg").write_bytes(svg(inline("fill:var(--a,red)")))
    report = resolve_icons([system(**fields)], Path(), IconOptions())
    assert report.icons["app"].png is None
    assert "`var(--a,red)`, which looparch cannot draw (drawing initials)" in report.problems[0]

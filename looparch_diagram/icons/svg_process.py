"""A script that draws the SVG on standard input as a browser with a light theme would, or refuses it.

It prints the reason for a refusal, or else resvg's complaints and then a PNG. So the checks here are only
for what resvg gets wrong in silence. To start quickly, it imports nothing of this package.
"""

import base64
import re
import sys
from xml.etree import ElementTree

# resvg opens any file that a document names, but none for a document that is itself an embedded image.
_WRAPPER = (
    '<svg xmlns="http://www.w3.org/2000/svg" width="{side}" height="{side}">'
    '<image width="{side}" height="{side}" href="{image}"/></svg>'
)
_SVG_DATA = "data:image/svg+xml;base64,"
_BITMAP_DATA = re.compile(r"data:image/(?:png|jpe?g|gif|webp)\b")
_ANIMATIONS = {"animate", "animateMotion", "animateTransform", "set"}

_COMMENT = re.compile(r"/\*.*?\*/", re.DOTALL)
_THEME_RULES = re.compile(
    r"@media\s*(?:(?:only\s+)?screen\s+and\s*)?\(\s*prefers-color-scheme\s*:\s*(light|dark)\s*\)\s*"
    r"\{((?:[^{}]*\{[^{}]*\})*)\s*\}"
)
_RULE = re.compile(r"[^{}@]*\{([^{}]*)\}")
# Figma follows each plain colour with the same one for wide-gamut screens.
_WIDE_GAMUT_TWIN = re.compile(r"(([\w-]+):[^;{}]+);\s*\2:\s*color\(display-p3[^)]*\)")
_DRAWN_PROPERTY = re.compile(
    r"(?:clip|fill|flood|marker|stop|stroke)(?:-.*)?|color(?:-interpolation.*)?|display|filter|isolation"
    r"|lighting-color|mask(?:-type)?|mix-blend-mode|opacity|overflow|paint-order|transform(?:-origin)?"
    r"|visibility|.*-rendering"
)
# Editors write these on every shape. None changes a still picture that has no text.
_IDLE_PROPERTY = re.compile(
    r"(?:-inkscape|font|inline|line|shape|solid|text|transition|white-space).*|.*-spacing|baseline-shift"
    r"|block-progression|color-scheme|cursor|direction|.*-baseline|enable-background|pointer-events"
    r"|vertical-align|writing-mode"
)
_ROOT_PROPERTY = re.compile(r"background-color|flex.*|(?:max-|min-)?(?:width|height)")
_IDLE_VALUES = {"", "0", "auto", "none", "normal", "transparent"}
_HSL_WITHOUT_PERCENT = re.compile(r"hsla?\([^%)]*\)", re.IGNORECASE)


class UnsupportedError(Exception):
    """Its text follows the words "an SVG with"."""


def _prepared(svg: bytes) -> str:
    """The SVG as a data address, with the styles that only a browser would resolve written out."""
    try:
        root = ElementTree.fromstring(svg)
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise UnsupportedError("malformed XML") from error
    root.set("data-root", "")
    for element in root.iter():
        name = element.tag.rpartition("}")[2]
        _check_element(name, element, has_dashes=b"dasharray" in svg)
        if name == "style":
            element.text = _style_sheet(element.text or "")
        if name in ("image", "feImage"):
            element.attrib |= {key: _image(url) for key, url in element.items() if key.endswith("href")}
        if style := element.get("style"):
            element.set("style", _declarations(style, is_root=element is root))
    return _SVG_DATA + base64.b64encode(ElementTree.tostring(root)).decode()


def _check_element(name: str, element: ElementTree.Element, has_dashes: bool) -> None:
    if name == "text" and "".join(element.itertext()).strip():
        raise UnsupportedError("text that is not converted to paths")
    # Illustrator keeps its own data in a foreignObject, and marks it so that browsers skip it.
    if name in _ANIMATIONS or (name == "foreignObject" and "requiredExtensions" not in element.attrib):
        raise _cannot_draw(f"<{name}>")
    if name == "style" and element.get("media", "all") not in ("all", "screen"):
        raise _cannot_draw("<style media>")
    if element.get("vector-effect", "none") != "none":
        raise _cannot_draw("vector-effect")
    if has_dashes and "pathLength" in element.attrib:
        raise _cannot_draw("pathLength")
    if colour := _HSL_WITHOUT_PERCENT.search(" ".join([*element.attrib.values(), element.text or ""])):
        raise _cannot_draw(colour[0])


def _style_sheet(css: str) -> str:
    css = _THEME_RULES.sub(lambda rules: rules[2] if rules[1] == "light" else "", _COMMENT.sub("", css))
    css = re.sub(r"@font-face\s*\{[^{}]*\}|@charset[^;]*;", "", css)
    if at_rule := re.search(r"@[\w-]+", css):
        raise _cannot_draw(at_rule[0])
    if "{" in _RULE.sub("", css):
        raise UnsupportedError("nested CSS rules, which looparch cannot draw")
    css = re.sub(r"(?<=\{)[^{}]*", lambda block: _declarations(block[0], is_root=False), css)
    # An attribute selector weighs as much as `:root`, which resvg does not know.
    return css.replace(":root", "[data-root]")


def _declarations(css: str, is_root: bool) -> str:
    css = _WIDE_GAMUT_TWIN.sub(r"\1", _COMMENT.sub("", css))
    drawn = []
    for declaration in re.findall(r"(?:\([^)]*\)|[^;])+", css):
        name, _, value = (part.strip() for part in declaration.partition(":"))
        name = name.lower()
        if _DRAWN_PROPERTY.fullmatch(name) or (is_root and _ROOT_PROPERTY.fullmatch(name)):
            drawn.append(f"{name}:{value}")
        # A custom property does nothing by itself, and resvg complains of the `var()` that reads it.
        elif not (name.startswith("--") or value in _IDLE_VALUES or _IDLE_PROPERTY.fullmatch(name)):
            raise _cannot_draw(f"{name}: {value}")
    return ";".join(drawn)


def _image(url: str) -> str:
    if url.startswith(_SVG_DATA):
        return _prepared(base64.b64decode(url.removeprefix(_SVG_DATA) + "=="))
    # A browser loads no outside file for an icon either.
    if url.startswith("data:") and not _BITMAP_DATA.match(url):
        raise _cannot_draw(url.partition(",")[0])
    return url


def _cannot_draw(feature: str) -> UnsupportedError:
    return UnsupportedError(f"`{feature[:60]}`, which looparch cannot draw")


def main(side: str, packages: str) -> None:
    sys.path.append(packages)
    from resvg_py import svg_to_bytes

    try:
        wrapper = _WRAPPER.format(side=side, image=_prepared(sys.stdin.buffer.read()))
    except UnsupportedError as error:
        sys.stdout.buffer.write(str(error).encode())
    else:
        sys.stdout.buffer.write(svg_to_bytes(wrapper, dpi=96, skip_system_fonts=True, log_information=True))


if __name__ == "__main__":
    main(*sys.argv[1:])

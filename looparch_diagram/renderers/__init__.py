"""One module for each output, with a `render` that turns a drawing into bytes."""

from importlib import import_module
from typing import Literal, NamedTuple

from looparch_diagram.errors import UsageError
from looparch_diagram.renderers.drawing import Drawing, Style

FormatName = Literal["svg", "png", "mermaid", "dot", "json", "html", "table"]


class Format(NamedTuple):
    suffixes: tuple[str, ...]
    # The fields of `Style` that change this output.
    options: tuple[str, ...] = ()
    views: tuple[str, ...] = ("flow", "matrix", "card")
    # Whether cards come in the file's order, rather than by id.
    keeps_order: bool = False


_PICTURE = ("view", "lines", "direction", "theme", "descriptions", "icons")
FORMATS: dict[FormatName, Format] = {
    "svg": Format((".svg",), (*_PICTURE, "renderer")),
    "png": Format((".png",), (*_PICTURE, "renderer", "scale")),
    "mermaid": Format((".mmd", ".mermaid"), ("view", "direction", "descriptions"), ("flow", "card")),
    "dot": Format((".dot", ".gv"), ("direction", "theme", "descriptions"), ("flow",)),
    "json": Format((".json",), keeps_order=True),
    "html": Format((".html", ".htm"), _PICTURE),
    "table": Format((".md", ".markdown"), keeps_order=True),
}


def check_style(name: FormatName, style: Style) -> None:
    """Refuse what the format cannot show."""
    if style.renderer == "mermaid":
        if name not in ("svg", "png", "mermaid"):
            raise UsageError(f"`--renderer mermaid` makes SVG and PNG, not {name}")
        name = "mermaid"
    if style.view not in FORMATS[name].views:
        language = "Mermaid" if name == "mermaid" else "DOT"
        raise UsageError(
            f"{language} has no {style.view} view", hint="draw it as SVG or PNG, or use `--view flow`"
        )


def uses_icons(name: FormatName, style: Style) -> bool:
    return "icons" in FORMATS[name].options and style.icons and style.renderer == "graphviz"


def render(name: FormatName, drawing: Drawing) -> bytes:
    # Imported by name, so that a run loads only the libraries of its own format.
    content: bytes = import_module(f"{__name__}.{name}").render(drawing)
    return content

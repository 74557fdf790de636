"""One record and one module for each format. The module's `render` turns a drawing into bytes."""

from importlib import import_module
from typing import Any, Literal, NamedTuple

from looparch_diagram.errors import UsageError
from looparch_diagram.renderers.drawing import Drawing, Style
from looparch_diagram.renderers.frames import Frame, PdfComment, PngComment, TextFrame
from looparch_diagram.sheet.terms import ViewName

FormatName = Literal["svg", "png", "pdf", "drawio", "mermaid", "dot", "json", "html", "table", "csv"]
# Formats with the same content differ only in how they encode it.
Content = Literal["picture", "mermaid", "dot", "json", "explorer", "table", "inventory"]


class Format(NamedTuple):
    """All that the rest of the package knows of a format."""

    # What messages call it.
    title: str
    suffixes: tuple[str, ...]
    content: Content
    # Where its fingerprint goes. CSV has no room for one.
    frame: Frame | None
    views: tuple[ViewName, ...] = ("flow", "matrix", "card", "overview", "map")
    is_binary: bool = False
    # Whether `--scale` changes it.
    has_pixels: bool = False
    # How it stands between a document's markers: as a link to its file, in a code fence, or as it is.
    embedded_as: Literal["image", "fence", "markdown"] | None = None


_XML_COMMENT = TextFrame("<!-- ", " -->\n")
FORMATS: dict[FormatName, Format] = {
    "svg": Format("SVG", (".svg",), "picture", _XML_COMMENT, embedded_as="image"),
    "png": Format(
        "PNG", (".png",), "picture", PngComment(), is_binary=True, has_pixels=True, embedded_as="image"
    ),
    "pdf": Format("PDF", (".pdf",), "picture", PdfComment(), is_binary=True),
    "drawio": Format("draw.io", (".drawio",), "picture", _XML_COMMENT),
    "mermaid": Format(
        "Mermaid",
        (".mmd", ".mermaid"),
        "mermaid",
        TextFrame("%% ", "\n"),
        views=("flow", "card", "overview", "map"),
        embedded_as="fence",
    ),
    "dot": Format("DOT", (".dot", ".gv"), "dot", TextFrame("// ", "\n"), views=("flow", "overview")),
    "json": Format("JSON", (".json",), "json", TextFrame(',\n  "fingerprint": "', '"', ending="\n}\n")),
    "html": Format("HTML", (".html", ".htm"), "explorer", _XML_COMMENT),
    "table": Format(
        "table", (".md", ".markdown"), "table", TextFrame("\n<!-- ", " -->\n"), embedded_as="markdown"
    ),
    "csv": Format("CSV", (".csv",), "inventory", None),
}


def format_with_suffix(suffix: str) -> FormatName | None:
    return next((name for name, known in FORMATS.items() if suffix.lower() in known.suffixes), None)


def check_style(name: FormatName, style: Style) -> None:
    """Refuse what the format cannot show."""
    drawn_as = FORMATS[name]
    if style.renderer == "mermaid":
        if drawn_as.content not in ("picture", "mermaid") or name == "drawio":
            raise UsageError(f"`--renderer mermaid` makes SVG, PNG and PDF, not {name}")
        drawn_as = FORMATS["mermaid"]
    if style.view not in drawn_as.views:
        raise UsageError(
            f"{drawn_as.title} has no {style.view} view", hint="draw it as SVG or PNG, or use `--view flow`"
        )


def content_of(name: FormatName, style: Style) -> Content:
    """A picture that Mermaid draws shows what the Mermaid text does."""
    return "mermaid" if style.renderer == "mermaid" else FORMATS[name].content


def uses_icons(name: FormatName, style: Style) -> bool:
    return style.icons and content_of(name, style) in ("picture", "explorer")


def render(name: FormatName, drawing: Drawing[Any]) -> bytes:
    # Imported by name, so that a run loads only the libraries of its own format.
    content: bytes = import_module(f"{__name__}.{name}").render(drawing)
    return content

"""A scene as plain SVG: no script, style sheet or outside reference."""

from base64 import b64encode
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from hashlib import sha256
from html import escape
from typing import Any

from looparch_diagram.icons.glyphs import glyph_markup
from looparch_diagram.layout import theme
from looparch_diagram.layout.scene import Artwork, Glyph, Group, Logo, Scene, Shape, number
from looparch_diagram.renderers.drawing import Drawing
from looparch_diagram.renderers.templating import Verbatim, fill
from looparch_diagram.words import one_line

# Glyphs and brand marks are drawn on a square of this side.
_GRID = 24


def render(drawing: Drawing[Any]) -> bytes:
    if drawing.style.renderer == "mermaid":
        from looparch_diagram.renderers.mermaid.merman import mermaid_svg

        return mermaid_svg(drawing).encode()
    return print_scene(scene_of(drawing), drawing.colours).encode()


def scene_of(drawing: Drawing[Any]) -> Scene:
    style = drawing.style
    if style.view == "matrix":
        from looparch_diagram.layout.views.matrix import matrix_scene

        return matrix_scene(drawing.sheet, drawing.icons, style.fit)
    if style.view == "overview":
        from looparch_diagram.layout.views.overview import overview_scene

        return overview_scene(drawing.sheet, drawing.icons, style.fit)
    if style.view == "map":
        from looparch_diagram.layout.views.map import map_scene

        return map_scene(drawing.sheet, drawing.icons, style.fit)
    if style.view == "card":
        from looparch_diagram.layout.views.card import card_scene

        return card_scene(drawing.sheet, drawing.icons, style.fit)
    from looparch_diagram.layout.arrange.advice import arrange_with_advice
    from looparch_diagram.layout.views.flow import Flow

    flow = Flow(drawing.sheet, drawing.icons, style.direction == "TB", style.fit, drawing.pinned)
    return flow.scene(arrange_with_advice(flow, style.lines == "all", drawing.progress))


def print_scene(
    scene: Scene, palette: Mapping[str, str], prefix: str = "looparch", background: str | None = "page"
) -> str:
    """Ids start with `prefix` and follow from what they name, so pictures on one page cannot clash."""
    steps = list(_flattened(scene.shapes))
    glyphs = sorted({shape.name for _, shape in steps if isinstance(shape, Glyph)})
    artworks = dict.fromkeys(shape.artwork for _, shape in steps if isinstance(shape, Logo))
    return fill(
        "scene.svg.j2",
        xml_text,
        scene=scene,
        steps=steps,
        prefix=Verbatim(prefix),
        background=background,
        grid=_GRID,
        font_family=Verbatim(theme.FONT_FAMILY),
        colours=_Colours({name: Verbatim(value) for name, value in palette.items()}),
        glyphs={name: Verbatim(glyph_markup(name)) for name in glyphs},
        artworks={artwork: _artwork_id(artwork) for artwork in artworks},
        images={artwork: Verbatim(b64encode(artwork.png).decode()) for artwork in artworks if artwork.png},
    )


@lru_cache(maxsize=4096)
def xml_text(value: Any) -> str:
    return escape(one_line(value)) if isinstance(value, str) else number(value)


class _Colours(dict[str | None, str]):
    def __missing__(self, colour: str | None) -> str:
        return colour or "none"


def _flattened(shapes: Sequence[Shape]) -> Iterator[tuple[str, Shape]]:
    """The tree as a flat run, which a template prints much faster than it recurses."""
    for shape in shapes:
        yield type(shape).__name__, shape
        if isinstance(shape, Group):
            yield from _flattened(shape.shapes)
            yield "End", shape


def _artwork_id(artwork: Artwork) -> str:
    return sha256(f"{artwork.mark} {artwork.colour}".encode() + (artwork.png or b"")).hexdigest()[:10]

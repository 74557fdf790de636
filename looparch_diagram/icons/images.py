"""Makes any web image into a small square PNG that shows on a white tile."""

import math
import re
import warnings
from collections.abc import Iterable
from contextlib import suppress
from importlib import import_module
from io import BytesIO
from pathlib import Path

from PIL import Image, ImageOps
from PIL.ImageFile import ImageFile

from looparch_diagram import limits
from looparch_diagram.icons.icon import SIDE, IconError
from looparch_diagram.icons.image_file import is_svg
from looparch_diagram.words import one_line, quoted

# Pillow knows many more formats, with rarely used decoders, and one that runs Ghostscript.
# Each is a plugin and its class. A plugin is loaded only when those before it have refused the image.
_PNG = ("PngImagePlugin", "PngImageFile")
_WEB_READERS = (
    _PNG,
    *((f"{name}ImagePlugin", f"{name}ImageFile") for name in ("Jpeg", "Gif", "Bmp", "WebP")),
)
_ICO_FRAME_READERS = (_PNG, ("BmpImagePlugin", "DibImageFile"))
# How far below white, of 255, some channel of some pixel must be for an icon to show on its tile.
_VISIBLE_CONTRAST = 40
_BACKDROP = "#24292f"
_UNREADABLE = "is not a readable image"
_ICO_SIGNATURE = b"\0\0\1\0"
_SVG_SCRIPT = Path(__file__).with_name("svg_process.py")
# How resvg reports a value or a selector that it passed over. Some editors write `null` for "not set".
_PASSED_OVER = re.compile(
    r"Failed to parse \S+ value: '(?!(?:null|undefined|none|auto|)')(.*)'"
    r"|'(.*)' is not supported\. Selector|(Selector) parsing failed"
)

# An ICO's directory is often wrong about its sizes. Icons are decoded in threads, where
# `catch_warnings` is not safe.
warnings.filterwarnings("ignore", module=r"PIL\.IcoImagePlugin")


def normalised(content: bytes, seconds: float) -> bytes:
    """The image as a small square PNG. An `IconError` continues a sentence that starts with its name."""
    return _encoded(_fitted(content, seconds))


def on_white(content: bytes, seconds: float) -> bytes:
    """The image as a small square PNG that is opaque, and so hides the brand mark beneath it."""
    return _encoded(_on_tile(_fitted(content, seconds)).convert("RGB"))


def _fitted(content: bytes, seconds: float) -> Image.Image:
    if is_svg(content):
        content = _rasterised(content, seconds)
    image = _decoded(content)
    image.thumbnail((SIDE, SIDE), Image.Resampling.LANCZOS)
    if _shows_on_white(image):
        return _squared(image)
    if _has_outline(image):
        return _on_backdrop(_squared(image))
    raise IconError("shows nothing")


def _rasterised(svg: bytes, seconds: float) -> bytes:
    """An SVG as a square PNG, from a process of its own, since a small one can keep resvg busy for long."""
    from looparch_diagram.processes import resvg_output

    output = resvg_output([str(_SVG_SCRIPT), str(SIDE)], svg, seconds)
    if output is None:
        raise IconError("is an SVG too complex to draw")
    text, signature, pixels = output.partition(b"\x89PNG")
    messages = text.decode(errors="replace")
    if not signature:
        raise IconError(f"is an SVG with {one_line(messages)}")
    if found := _PASSED_OVER.search(messages):
        feature = "a CSS selector" if found[3] else quoted(found[1] or found[2])
        raise IconError(f"is an SVG with {feature}, which looparch cannot draw")
    return signature + pixels


def _encoded(image: Image.Image) -> bytes:
    png = BytesIO()
    png.name = "icon.png"  # Told the format in this way, Pillow loads no other plugin.
    image.save(png, compress_level=4)
    return png.getvalue()


def _on_tile(image: Image.Image) -> Image.Image:
    return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image)


def _decoded(content: bytes) -> Image.Image:
    try:
        if not content.startswith(_ICO_SIGNATURE):
            return _as_rgba(_header(content, _WEB_READERS))
        from PIL.IcoImagePlugin import IcoFile, IcoImageFile

        # Pillow decodes an ICO as it opens it, and a frame may be far larger than the directory says.
        largest = IcoFile(BytesIO(content)).entry[0]
        _header(content[largest.offset :], _ICO_FRAME_READERS)
        return _as_rgba(IcoImageFile(BytesIO(content)))
    except IconError:
        raise
    except Exception as error:  # Pillow's decoders raise all kinds on damaged input.
        raise IconError(_UNREADABLE) from error


def _header(content: bytes, readers: Iterable[tuple[str, str]]) -> ImageFile:
    """The image, not yet decoded, if its size is within the limit."""
    for plugin, name in readers:
        reader: type[ImageFile] = getattr(import_module(f"PIL.{plugin}"), name)
        with suppress(SyntaxError):  # How a reader says that the format is another's.
            image = reader(BytesIO(content))
            if math.prod(image.size) > limits.ICON_PIXELS:
                raise IconError(f"has more than {limits.ICON_PIXELS:,} pixels")
            return image
    raise IconError(_UNREADABLE)


def _as_rgba(image: Image.Image) -> Image.Image:
    image = ImageOps.exif_transpose(image)
    if image.mode == "I;16":
        image = image.point(lambda grey: grey / 257)
    return image.convert("RGBA")


def _squared(image: Image.Image) -> Image.Image:
    side = max(image.size)
    square = Image.new("RGBA", (side, side))
    square.paste(image, ((side - image.width) // 2, (side - image.height) // 2))
    return square


def _shows_on_white(image: Image.Image) -> bool:
    counts = _on_tile(image).histogram()
    return any(any(counts[band : band + 255 - _VISIBLE_CONTRAST]) for band in (0, 256, 512))


def _has_outline(image: Image.Image) -> bool:
    alphas = image.getchannel("A").tobytes()
    return max(alphas) - min(alphas) > _VISIBLE_CONTRAST


def _on_backdrop(image: Image.Image) -> Image.Image:
    """The image on a dark tile: for a white shape, which was made for dark browser tabs."""
    from PIL import ImageDraw

    # Drawn large and then reduced, since Pillow's corners are not smoothed.
    large = 4 * SIDE
    backdrop = Image.new("RGBA", (large, large))
    ImageDraw.Draw(backdrop).rounded_rectangle((0, 0, large - 1, large - 1), large // 5, _BACKDROP)
    backdrop = backdrop.reduce(4)
    margin = SIDE // 8
    shape = image.resize((SIDE - 2 * margin,) * 2, Image.Resampling.LANCZOS)
    backdrop.alpha_composite(shape, (margin, margin))
    return backdrop

"""Makes any web image into a small square PNG that shows on a white tile."""

import warnings
from io import BytesIO

from PIL import IcoImagePlugin, Image, ImageDraw, ImageOps

from looparch_diagram import limits
from looparch_diagram.icons.formats import PILLOW_FORMATS, is_svg
from looparch_diagram.icons.icon import SIDE, IconError
from looparch_diagram.icons.ready_png import VISIBLE_CONTRAST
from looparch_diagram.icons.svg import rasterised

_BACKDROP = "#24292f"
_ICO_SIGNATURE = b"\0\0\1\0"

# An ICO's directory is often wrong about its sizes. Icons are decoded in threads, where
# `catch_warnings` is not safe.
warnings.filterwarnings("ignore", module=r"PIL\.IcoImagePlugin")


def normalised(content: bytes, seconds: float) -> bytes:
    """The reason of an `IconError` from here continues a sentence that starts with the image's name."""
    image = _decoded(rasterised(content, seconds) if is_svg(content) else content)
    image.thumbnail((SIDE, SIDE), Image.Resampling.LANCZOS)
    if _shows_on_white(image):
        image = _squared(image)
    elif _has_outline(image):
        image = _on_backdrop(_squared(image))
    else:
        raise IconError("shows nothing")
    png = BytesIO()
    image.save(png, "PNG", optimize=True)
    return png.getvalue()


def _decoded(content: bytes) -> Image.Image:
    try:
        if _pixels(content) <= limits.ICON_PIXELS:
            return _as_rgba(Image.open(BytesIO(content), formats=PILLOW_FORMATS))
    except Image.DecompressionBombError:
        pass
    except Exception as error:  # Pillow's decoders raise all kinds on damaged input.
        raise IconError("is not a readable image") from error
    raise IconError(f"has more than {limits.ICON_PIXELS:,} pixels")


def _pixels(content: bytes) -> int:
    """The size that the headers declare, before anything is decoded."""
    if content.startswith(_ICO_SIGNATURE):
        # Pillow decodes an ICO as it opens it, and a frame may be far larger than the directory says.
        frame = content[IcoImagePlugin.IcoFile(BytesIO(content)).entry[0].offset :]
        width, height = Image.open(BytesIO(frame), formats=("PNG", "DIB")).size
    else:
        width, height = Image.open(BytesIO(content), formats=PILLOW_FORMATS).size
    return width * height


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
    tile = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image)
    return 255 - min(tile.tobytes()) > VISIBLE_CONTRAST


def _has_outline(image: Image.Image) -> bool:
    alphas = image.getchannel("A").tobytes()
    return max(alphas) - min(alphas) > VISIBLE_CONTRAST


def _on_backdrop(image: Image.Image) -> Image.Image:
    """A white shape, made for dark browser tabs, is given the dark that it expects."""
    # Drawn large and then reduced, since Pillow's corners are not smoothed.
    large = 4 * SIDE
    backdrop = Image.new("RGBA", (large, large))
    ImageDraw.Draw(backdrop).rounded_rectangle((0, 0, large - 1, large - 1), large // 5, _BACKDROP)
    backdrop = backdrop.reduce(4)
    margin = SIDE // 8
    shape = image.resize((SIDE - 2 * margin,) * 2, Image.Resampling.LANCZOS)
    backdrop.alpha_composite(shape, (margin, margin))
    return backdrop

import struct
from pathlib import Path

import pytest
from icon_server import BLUE, RED, centre, encoded, image, opened, svg
from PIL import Image

from looparch_diagram import limits
from looparch_diagram.icons.icon import IconError
from looparch_diagram.icons.images import normalised, on_white

SECONDS = 30


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "GIF", "WEBP", "BMP", "ICO"])
def test_web_formats_become_small_square_pngs(kind):
    png = normalised(image(BLUE, (400, 200), kind), SECONDS)
    assert opened(png).size == (96, 96)
    assert centre(png) == pytest.approx(BLUE, abs=4)
    assert opened(png).getpixel((48, 2))[3] == 0


@pytest.mark.parametrize("content", [b"", image(kind="TIFF"), image()[:60], b"\0\0\1\0\0\0"])
def test_other_bytes_are_refused(content):
    with pytest.raises(IconError, match="not a readable image"):
        normalised(content, SECONDS)


def test_pixels_are_capped_even_inside_an_ico(monkeypatch):
    monkeypatch.setattr(limits, "ICON_PIXELS", 1000)
    png = image(size=(100, 100))
    lying_ico = struct.pack("<3H4B2H2I", 0, 1, 1, 16, 16, 0, 0, 1, 32, len(png), 22) + png
    for content in (png, lying_ico):
        with pytest.raises(IconError, match="1,000 pixels"):
            normalised(content, SECONDS)


def test_an_ico_of_bitmaps_gives_its_largest():
    ico = encoded(Image.new("RGBA", (48, 48), BLUE), "ICO", bitmap_format="bmp")
    assert opened(normalised(ico, SECONDS)).size == (48, 48)


def test_sixteen_bit_grey_keeps_its_shade():
    assert centre(normalised(encoded(Image.new("I;16", (8, 8), 257 * 100)), SECONDS)) == (100, 100, 100, 255)


def test_a_white_shape_gets_a_dark_backdrop():
    shape = Image.new("RGBA", (32, 32))
    shape.paste("white", (8, 8, 24, 24))
    png = normalised(encoded(shape), SECONDS)
    assert centre(png) == (255, 255, 255, 255)
    assert opened(png).getpixel((48, 5)) == (0x24, 0x29, 0x2F, 255)


@pytest.mark.parametrize("content", [image("white"), image((0, 0, 0, 0)), svg("")])
def test_a_blank_image_is_refused(content):
    with pytest.raises(IconError, match="shows nothing"):
        normalised(content, SECONDS)


@pytest.mark.parametrize(
    "prolog", [b"\xef\xbb\xbf", b'<?xml version="1.0"?>\n<!-- a -->\n<!DOCTYPE svg [ ]>']
)
def test_an_svg_may_have_a_prolog(prolog):
    assert centre(normalised(prolog + svg(), SECONDS)) == BLUE


@pytest.mark.parametrize("name", ["secret.png", "secret.svg"])
@pytest.mark.parametrize("spelling", [str, Path.absolute, lambda path: path.absolute().as_uri()])
def test_an_svg_reads_no_local_file(name, spelling):
    Path("secret.png").write_bytes(image(RED))
    Path("secret.svg").write_bytes(svg('<rect width="8" height="8" fill="red"/>'))
    theft = f'<image width="8" height="8" href="{spelling(Path(name))}"/>'
    thief = svg(f'<rect width="8" height="8" fill="#0000c8"/>{theft}')
    assert centre(normalised(thief, SECONDS)) == BLUE


def test_an_svg_is_refused_rather_than_drawn_without_its_text():
    with pytest.raises(IconError, match="converted to paths"):
        normalised(svg('<rect width="8" height="8"/><text y="7" fill="white">N</text>'), SECONDS)


def test_a_laborious_svg_is_stopped():
    noise = '<filter id="f"><feTurbulence baseFrequency="0.1" numOctaves="100000000"/></filter>'
    with pytest.raises(IconError, match="too complex"):
        normalised(svg(f'{noise}<rect width="8" height="8" filter="url(#f)"/>'), 0.3)


def test_an_embedded_icon_is_opaque_so_that_it_hides_its_fallback():
    assert opened(on_white(image(BLUE, (400, 200)), SECONDS)).convert("RGBA").getpixel((48, 2)) == (255,) * 4

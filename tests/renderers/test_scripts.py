"""Every script and emoji reaches the picture, in order and inside its card, or a warning names it."""

import os
import re
import signal
import subprocess
import sys
import unicodedata
import warnings
from io import BytesIO
from pathlib import Path
from random import Random

import pytest
from legibility import measure
from peers import CHROMIUM_FLAGS
from PIL import Image
from support import DEMO, SAMPLES, architecture, load, loop, program, run, write

import looparch_diagram as looparch
from looparch_diagram.layout import bidi, theme
from looparch_diagram.layout.text import width_of, wrap
from looparch_diagram.renderers import lettering, png
from looparch_diagram.renderers.lettering import lettered
from looparch_diagram.renderers.lettering.fonts import MISSING_GLYPH, Fonts
from looparch_diagram.renderers.lettering.typesetting import typeset

EMOJI = ["⚠️", "🇬🇧", "👩‍👩‍👧", "👍🏽", "1️⃣", "🏳️‍🌈", "✅", "❤︎", "🏴\U000e0067\U000e0062\U000e007f"]
WORDS = [
    "office",
    "not",
    "e\u0301",
    "מאגר",
    "الأخطاء",
    "لا",
    "समीक्षा",
    "น้ำ",
    "日本",
    "팀",
    "\U00018b00",
    " ",
    "(1)",
]
THAI = "ระบบจัดการเอกสารและแจ้งเตือนเจ้าหน้าที่โดยอัตโนมัติเมื่อเกิดข้อผิดพลาด"


@pytest.fixture(params=["all fonts", "only_dejavu"])
def any_machine(request):
    if request.param == "only_dejavu":
        request.getfixturevalue("only_dejavu")


def lines_of(pieces, count):
    random = Random(1)
    return ["".join(random.choices(pieces, k=random.randint(1, 7))) for _ in range(count)]


def svg_of(line):
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 600 40">'
        f'<text x="5" y="25" font-size="16">{line}</text></svg>'
    )


def test_every_character_gets_a_glyph_or_is_named(any_machine):
    fonts = Fonts(bold=True, japanese=False)
    for text in lines_of(EMOJI + WORDS, 400):
        line = typeset(text, fonts, bidi.is_right_to_left(text))
        clusters = dict(sorted((glyph.start, glyph.text) for glyph in line.glyphs))
        assert "".join(clusters.values()) == text
        assert all(line.missing & set(glyph.text) for glyph in line.glyphs if glyph.id == MISSING_GLYPH)
        assert not line.missing & set("office מאגר")


@pytest.mark.parametrize("emoji", EMOJI)
def test_the_words_after_an_emoji_are_drawn_as_on_their_own(any_machine, emoji, monkeypatch):
    monkeypatch.setattr(lettering, "width_of", lambda *_: 600)  # So that no line is condensed.

    def ink(text):
        shapes = lettered(svg_of(text).replace('x="5"', 'x="590" text-anchor="end"'))
        return Image.open(BytesIO(png.rasterise(shapes.svg, 600, shapes.font_files))).getchannel("A")

    alone, after = ink("not office"), ink(f"{emoji} not office")
    words = alone.getbbox()
    assert sum(after.crop(words).tobytes()) == pytest.approx(sum(alone.tobytes()), rel=0.03)
    assert after.crop((0, 0, words[0] - 2, 40)).getbbox()


def test_a_line_wider_than_its_room_is_condensed(only_dejavu):
    text = "👩‍👩‍👧" * 5  # Each is three boxes.
    picture = Image.open(BytesIO(png.rasterise(lettered(svg_of(text)).svg, 600, [])))
    assert picture.getbbox()[2] == pytest.approx(5 + width_of(text, theme.Font(16, 0)), abs=2)


def test_arabic_is_drawn_in_dejavu_and_thai_is_named(only_dejavu):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        looparch.render(load(DEMO + "name: مراقبة الأخطاء กั ⚠️\n"), "png", scale=0.2)
    assert [str(warning.message).partition(",")[0] for warning in caught] == [
        "no font on this machine has ก U+0E31"
    ]


def test_a_text_runs_the_way_of_its_first_letter():
    text = "מאגר Git ראשי"
    line = typeset(text, Fonts(bold=False, japanese=False), bidi.is_right_to_left(text))
    assert "".join(glyph.text for glyph in line.glyphs) == "ישאר Git רגאמ"
    assert f">&#8235;{text}&#8236;<" in looparch.render(load(DEMO + f"name: {text}\n"))
    assert wrap("מאגרמאגר Git ראשי", theme.NAME, 80) == ("מאגרמאגר", "\u200fGit ראשי")


def test_mixed_directions_come_in_the_order_of_a_browser(page):
    pieces = ["אב", "גד", "ab", "cd", "12", "٣", "ء", " - ", "(", ")", "[", "]", "%", ".", ",", "+", "!"]
    lines = [" ".join(line.split()) for line in lines_of(pieces, 400)]
    texts = "".join('<text y="20">{1}{0}{2}</text>'.format(line, *bidi.marks_around(line)) for line in lines)
    page.set_content(f"<svg>{texts}</svg>")
    places = page.evaluate(
        """() => Array.from(document.querySelectorAll("text"), (text) =>
          Array.from(text.textContent, (_, index) => text.getExtentOfChar(index))
            .map((box) => box.x + box.width / 2))"""
    )
    for line, middles in zip(lines, places, strict=True):
        right_to_left = bidi.is_right_to_left(line)
        middles = middles[1:-1] if right_to_left else middles
        ours = [middles[index] for index in bidi.visual_order(bidi.levels(line, right_to_left))]
        assert ours == sorted(ours), line


@pytest.mark.parametrize("width", range(70, 220, 15))
def test_thai_breaks_between_words_or_at_least_keeps_its_vowels(width):
    words = ["ระบบ", "จัดการ", "เอกสาร", "และ", "แจ้ง", "เตือน"] * 2
    for line in wrap("\u200b".join(words), theme.NAME, width + 10):
        assert set(line.strip("\u200b").split("\u200b")) <= set(words)
    lines = wrap(THAI, theme.NAME, width)
    assert "".join(lines) == THAI
    assert not any(
        re.search("^[ะาำ]|[เแโใไั]$", line) or unicodedata.category(line[0]) == "Mn" for line in lines
    )


def test_no_text_spills_with_dejavu_as_the_only_fallback(browser, only_dejavu):
    texts = [
        "تصنيف تذاكر الدعم وتوزيعها على الفريق المناسب تلقائيا",
        "فحص شخص ضغط نص طقس صف " * 2,
        "Հաճախորդների հարցումների ավտոմատ դասակարգում",
        "ການຈັດປະເພດຄຳຮ້ອງຂອງລູກຄ້າໂດຍອັດຕະໂນມັດ",
        "வாடிக்கையாளர் கோரிக்கைகளை வகைப்படுத்துதல் " + THAI,
        "अनुवाद की समीक्षा के लिए कहें और त्रुटियों को सुधारें",
        "".join(EMOJI) * 3,
    ]
    entries = {f"s{n}": {"name": text, "description": text} for n, text in enumerate(texts)}
    loops = [loop(key, " ".join(entries), key, **entry) for key, entry in entries.items()]
    model = load(architecture(*loops, systems=[{"id": key, **entry} for key, entry in entries.items()]))
    pictures = [looparch.render(model), looparch.render(model, view="matrix")]
    pictures.append(looparch.render(looparch.load(SAMPLES / "multilingual.looparch.yaml")))
    with browser.browser_type.launch(
        executable_path=program("chromium"), args=CHROMIUM_FLAGS, env=dict(os.environ)
    ) as plain:
        page = plain.new_page()
        assert [measure(page, picture).spilled_texts for picture in pictures] == [0, 0, 0]


def test_a_crash_of_the_rasteriser_is_a_message(monkeypatch):
    monkeypatch.setattr(png, "_CHILD", "raise SystemExit('thread panicked')")
    result = run("render", write(DEMO), "-o", "a.png")
    assert (result.exit_code, Path("a.png").exists()) == (1, False)
    assert "could not be drawn" in result.stderr
    assert "panicked" not in result.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_ctrl_c_ends_a_png_that_would_never_finish():
    """The rasteriser's stand-in presses Ctrl-C itself, and then works on for ever."""
    child = f"import os, signal; os.kill(os.getppid(), {signal.SIGINT:d}); signal.pause()"
    script = (
        "from looparch_diagram import cli; from looparch_diagram.renderers import png; "
        f"png._CHILD = {child!r}; cli.run()"
    )
    command = [sys.executable, "-c", script, "render", write(DEMO), "-o", "a.png"]
    assert subprocess.run(command, timeout=60).returncode == 130
    assert not Path("a.png").exists()

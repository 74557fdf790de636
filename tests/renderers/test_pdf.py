"""`-f pdf`"""

import subprocess
import sys
from io import BytesIO
from pathlib import Path

import pypdfium2
import pytest
from PIL import Image, ImageChops, ImageFilter
from support import DEMO, LOOPARCH, SAMPLES, changed, run, write

import looparch_diagram as looparch
from looparch_diagram.renderers import pdf


def only_page(content):
    (page,) = pypdfium2.PdfDocument(content)
    return page


def test_its_text_can_be_selected_and_is_never_code():
    name = '#read("x") <b> & $y$'
    run("render", write(changed("id: triage", f"id: triage\n    name: '{name}'")), "-f", "pdf")
    text = only_page(Path("demo.pdf").read_bytes()).get_textpage().get_text_range()
    assert [words for words in (name, "Daily 06:00 UTC", "jira") if words not in text] == []


@pytest.mark.filterwarnings("ignore:no font on this machine")
@pytest.mark.parametrize("sample", ["small", "multilingual"])
def test_it_looks_like_the_png(sample):
    assert_looks_like_the_png(SAMPLES / f"{sample}.looparch.yaml")


def test_a_space_stays_between_right_to_left_words_and_a_number():
    assert_looks_like_the_png(write(changed("id: triage", "id: triage\n    name: סנכרון (יומי) 2024")))


def assert_looks_like_the_png(file):
    png = Image.open(BytesIO(looparch.render(file, "png", scale=1))).convert("L")
    drawn = only_page(looparch.render(file, "pdf")).render(scale=4).to_pil().convert("L").resize(png.size)
    blurred = (picture.filter(ImageFilter.GaussianBlur(2)) for picture in (png, drawn))
    assert ImageChops.difference(*blurred).getextrema()[1] < 40


def test_it_is_the_same_bytes_at_another_time_and_place(monkeypatch):
    run("render", write(DEMO), "-o", "a.pdf")
    monkeypatch.setenv("TZ", "Asia/Tokyo")
    subprocess.run([*LOOPARCH, "render", write(DEMO, "other/b.yaml"), "-o", "b.pdf"], check=True)
    assert Path("a.pdf").read_bytes() == Path("b.pdf").read_bytes()
    assert b"Date" not in Path("a.pdf").read_bytes()


def test_it_has_a_fingerprint_and_still_ends_as_a_pdf_does():
    call = ("render", "demo.looparch.yaml", "-f", "pdf")
    write(DEMO)
    run(*call)
    content = Path("demo.pdf").read_bytes()
    *_, keyword, offset, end = content.split()
    assert (keyword, content[int(offset) :][:4], end) == (b"startxref", b"xref", b"%%EOF")
    assert run(*call, "--check").exit_code == 0
    write(changed("[jira]", "[jira, repo]"))
    assert "the model has changed" in run(*call, "--check").stderr
    assert (run(*call).exit_code, run(*call, "--check").exit_code) == (0, 0)


def test_someone_elses_pdf_stays():
    write(b"%PDF-1.7 theirs", "demo.pdf")
    assert run("render", write(DEMO), "-f", "pdf").exit_code == 2


def test_a_page_that_acrobat_would_refuse_is_scaled_down(monkeypatch):
    monkeypatch.setattr(pdf, "_MOST_POINTS", 300)
    assert max(only_page(looparch.render(write(DEMO), "pdf")).get_size()) == pytest.approx(300)


def test_without_the_extra_it_says_what_to_install_and_a_check_still_works(monkeypatch):
    run("render", write(DEMO), "-o", "a.pdf")
    monkeypatch.setitem(sys.modules, "typst", None)
    result = run("render", write(DEMO), "-o", "b.pdf")
    assert (result.exit_code, "looparch-diagram[pdf]" in result.stderr) == (1, True)
    assert run("render", write(DEMO), "-o", "a.pdf", "--check").exit_code == 0

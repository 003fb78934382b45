"""The highlight on a rendered page covers the quote, and nothing else."""

import io

import pytest
from PIL import Image

from svt.specs.pdf import Spec
from svt.specs.quotes import check_quote
from svt.specs.rendering import PdfPages
from tiny_pdf import write_pdf

PAGES = ["# 1 Kilns\nA door is shut.\n# 2 Ovens\nA door is shut. A tray is", "warm, and flat."]


@pytest.fixture(params=[False, True], ids=["footer last", "footer first"])
def pages(tmp_path, request):
    path = write_pdf(tmp_path / "kiln.pdf", PAGES, footer_first=request.param)
    return PdfPages(path, Spec.open(path))


def lines_marked(pages, quote, **place):
    """By page, and by line as `write_pdf` sets them."""
    boxes = pages.boxes(check_quote(pages.spec, quote, **place).spans)
    return [(box.page, round(((box.top + box.height) * 792 - 92) / 12)) for box in boxes]


def test_the_cited_occurrence_is_marked_also_across_a_page_break(pages):
    assert lines_marked(pages, "A door is shut.", section="1") == [(0, 1)]
    assert lines_marked(pages, "A door is shut.", section="2") == [(0, 3)]
    assert lines_marked(pages, "A tray is warm") == [(0, 3), (1, 0)]


def test_a_mark_lies_on_the_ink_of_the_picture(pages):
    (box,) = pages.boxes(check_quote(pages.spec, "warm, and flat.").spans)
    picture = Image.open(io.BytesIO(pages.picture(1))).convert("L").point(lambda v: 255 * (v < 128))
    width, height = picture.size
    ink = picture.crop((0, 0, width, height // 2)).getbbox()
    edges = (
        box.left * width,
        box.top * height,
        (box.left + box.width) * width,
        (box.top + box.height) * height,
    )
    assert edges == pytest.approx(ink, abs=4)

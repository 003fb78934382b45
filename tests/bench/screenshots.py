"""Make the pictures of docs/images/ again, from real results in real Chromium."""

import argparse
import io
import subprocess
import sys
import tempfile
from pathlib import Path

from markdown_it import MarkdownIt
from PIL import Image, ImageFilter
from playwright.sync_api import sync_playwright

from bench.results import CHECKOUT, svt
from browsers import CHROMIUM_OFFLINE, chromium_program

IMAGES = CHECKOUT / "docs" / "images"
# Much as a forge shows Markdown.
MARKDOWN_STYLE = """
body { font: 14px/1.45 sans-serif; color: #1f2328; margin: 20px 24px }
h1 { font-size: 24px } h2 { font-size: 19px } h3 { font-size: 15px }
h1, h2 { border-bottom: 1px solid #d1d9e0; padding-bottom: 4px }
table { border-collapse: collapse } td, th { border: 1px solid #d1d9e0; padding: 3px 9px }
blockquote { margin: 0; padding: 0 12px; border-left: 4px solid #d1d9e0; color: #59636e }
pre { background: #eef1f4; padding: 10px; font-size: 12px; overflow: hidden } a { color: #0969da }
"""


def side_by_side(*pictures):
    images = [Image.open(io.BytesIO(picture)) for picture in pictures]
    whole = Image.new(
        "RGB", (sum(image.width + 1 for image in images) - 1, images[0].height), "gray"
    )
    left = 0
    for image in images:
        whole.paste(image, (left, 0))
        left += image.width + 1
    return whole


def report(page, root):
    """The top of the Markdown report, beside its first findings on a notation."""
    entry = Path(svt("--root", root, "view", "--trial").decode().strip())
    body = MarkdownIt("commonmark").enable("table").render(entry.read_text(encoding="utf-8"))
    page.set_viewport_size({"width": 740, "height": 1320})
    page.set_content(f"<!doctype html><style>{MARKDOWN_STYLE}</style>{body}")
    top = page.screenshot()
    finding = page.locator("h3", has_text="rejects a model that should be valid").first
    finding.evaluate("heading => scrollTo(0, heading.offsetTop - 14)")
    return side_by_side(top, page.screenshot())


def html_page(page, root):
    """The page's matrix, beside the evidence of its first failure as a phone shows it."""
    path = Path(svt("--root", root, "view", "--trial", "--format", "html").decode().strip())
    page.set_viewport_size({"width": 1280, "height": 820})
    page.goto(path.resolve().as_uri())
    matrix = page.screenshot()
    page.set_viewport_size({"width": 390, "height": 820})
    page.locator("#matrix .failed").first.click()
    # Its pale tints need more colours than the default.
    return side_by_side(matrix, page.screenshot()).quantize(256)


def review(page, root):
    """A claim on the review page. Nothing is answered. Only the quote of the PDF is legible."""
    words = ["--root", root, "review", "--by", "Placeholder Reviewer", "--web", "--no-browser"]
    with subprocess.Popen(
        [sys.executable, "-m", "svt", *words], stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            page.set_viewport_size({"width": 1400, "height": 920})
            page.goto(server.stdout.readline().strip())
            page.wait_for_selector("#current")
            page.fill("#sought", "chain-of-one-feature")
            page.press("#sought", "Enter")
            page.wait_for_selector(".fault")
            page.fill("#sought", "")
            page.focus("#rows")
            page.wait_for_load_state("networkidle")
            page.wait_for_timeout(2000)
            sharp = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
            marks = [mark.bounding_box() for mark in page.locator("#sheets mark").all()]
            sheets = page.locator("#sheets").bounding_box()
        finally:
            server.terminate()

    def corners(box, margin=0):
        left, top = box["x"] - margin, box["y"] - margin
        return tuple(
            map(
                round,
                (left, top, left + box["width"] + 2 * margin, top + box["height"] + 2 * margin),
            )
        )

    image = sharp.copy()
    image.paste(sharp.crop(corners(sheets)).filter(ImageFilter.GaussianBlur(4)), corners(sheets))
    for mark in marks:
        image.paste(sharp.crop(corners(mark, 3)), corners(mark, 3))
    return image.quantize(256, Image.Quantize.MAXCOVERAGE)


# Each takes a blank page and a ledger with trial results, and returns a PIL image.
PICTURES = {"report": report, "page": html_page, "review": review}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"default: {' '.join(PICTURES)}")
    parser.add_argument("--root", help="a ledger in which `svt try --all` has already been run")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - PICTURES.keys():
        parser.error(f"unknown picture: {min(unknown)}")
    with tempfile.TemporaryDirectory(prefix="svt-screenshots-") as new, sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium_program(), args=CHROMIUM_OFFLINE)
        if not arguments.root:
            svt("init", new)
            svt("--root", new, "try", "--all")
        IMAGES.mkdir(exist_ok=True)
        for name in arguments.names or PICTURES:
            image = PICTURES[name](browser.new_page(), arguments.root or new)
            path = IMAGES / f"{name}.png"
            if not image.palette:
                image = image.convert("RGB").quantize(32, Image.Quantize.MAXCOVERAGE)
            image.save(path, optimize=True)
            print(f"{path.relative_to(CHECKOUT)}: {path.stat().st_size // 1000} kB")


if __name__ == "__main__":
    main()

"""Real Chromium, and pages in it that may make no request and raise no error."""

import os
import shutil
from pathlib import Path

import pytest

OFFLINE = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
]


@pytest.fixture(scope="module")
def browser():
    on_path = map(shutil.which, ("chromium", "chromium-browser", "google-chrome", "chrome"))
    program = os.environ.get("SVT_CHROMIUM") or next(filter(None, on_path), None)
    if not program:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("there is no Chromium: put it on PATH, or name it in SVT_CHROMIUM")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=program, args=OFFLINE)
        yield chromium
        chromium.close()


@pytest.fixture
def visit(browser):
    """Opens a page from disk. A breach of its policy would be an error on the console."""
    contexts, opened, requests, errors = [], set(), set(), []

    def open_page(path, fragment="", **options):
        contexts.append(browser.new_context(offline=True, **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(10_000)
        page.on("request", lambda request: requests.add(request.url.partition("#")[0]))
        page.on("pageerror", errors.append)
        page.on("console", lambda message: errors.append(message.text))
        opened.add(Path(path).as_uri())
        page.goto(Path(path).as_uri() + fragment)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert requests == opened
    assert errors == []

"""Times the HTML page's filters in Chromium, from the input event to the end of the next frame."""

import statistics
from collections import defaultdict

from playwright.sync_api import sync_playwright

from browsers import CHROMIUM_OFFLINE, chromium_program

LOADS = 5
# A message that is posted in an animation frame arrives after that frame's layout and paint.
STOPWATCH = """
  addEventListener("input", ({ timeStamp }) => {
    window.elapsed = new Promise((resolve) => requestAnimationFrame(() => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => resolve(performance.now() - timeStamp);
      port2.postMessage(null);
    }));
  }, true);
"""


def _use_every_filter(page):
    """Yields the name of each step when it is done. The first is a newly loaded page's search."""
    page.get_by_label("Search").focus()
    for number, key in enumerate([*"7 kiln8x", *["Backspace"] * 8]):
        page.keyboard.press("Space" if key == " " else key)
        yield f"search, key {number + 1}"
    for select in page.locator("#filters select").all():
        for index in [*range(1, min(select.locator("option").count(), 3)), 0]:
            select.select_option(index=index)
            yield f"{select.get_attribute('name')}, option {index}"


def milliseconds(path):
    """Each step's median over several loads of the page."""
    times = defaultdict(list)
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium_program(), args=CHROMIUM_OFFLINE)
        for _ in range(LOADS):
            with browser.new_context(offline=True) as context:
                page = context.new_page()
                page.goto(path.as_uri())
                page.evaluate(STOPWATCH)
                for step in _use_every_filter(page):
                    times[step].append(page.evaluate("elapsed"))
    return {step: statistics.median(each) for step, each in times.items()}

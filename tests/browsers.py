"""Tabs of real Chromium and real Firefox, behind the few calls that tests need of both."""

import os
import shutil
import subprocess
import time

import pytest

CHROMIUM_OFFLINE = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
]
# With no name resolution, Firefox reaches nothing but the addresses that a test gives it.
FIREFOX_PREFERENCES = """
user_pref("marionette.port", 0);
user_pref("network.dns.disabled", true);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
"""


def program(variable, *names):
    if not (
        found := os.environ.get(variable) or next(filter(None, map(shutil.which, names)), None)
    ):
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up(f"there is no {names[0]}: put it on PATH, or name it in {variable}")
    return found


def chromium_program():
    return program("SVT_CHROMIUM", "chromium", "chromium-browser", "google-chrome", "chrome")


def eventually(read, accepts=bool):
    deadline = time.monotonic() + 30
    while not accepts(value := read()):
        assert time.monotonic() < deadline, value
        time.sleep(0.05)
    return value


class Chromium:
    def __init__(self):
        from playwright.sync_api import sync_playwright

        path = chromium_program()
        self._playwright = sync_playwright().start()
        browser = self._playwright.chromium.launch(executable_path=path, args=CHROMIUM_OFFLINE)
        self._context = browser.new_context(viewport={"width": 1280, "height": 800})

    def open(self, address):
        self.switch(self._context.new_page())
        self._page.goto(address)
        return self._page

    def switch(self, tab):
        self._page = tab
        tab.bring_to_front()

    def close(self, tab):
        tab.close()

    def reload(self):
        self._page.reload()

    def type(self, text):
        self._page.keyboard.type(text)

    def press(self, name):
        self._page.keyboard.press(name)

    def evaluate(self, expression):
        return self._page.evaluate(expression)

    def quit(self):
        self._playwright.stop()


class Firefox:
    """Playwright needs a patched Firefox, so this drives the real one through Marionette."""

    def __init__(self, profile):
        from marionette_driver.marionette import Marionette

        path = program("SVT_FIREFOX", "firefox-esr", "firefox")
        (profile / "user.js").write_text(FIREFOX_PREFERENCES)
        self._process = subprocess.Popen(
            [
                path,
                "--headless",
                "--marionette",
                "--no-remote",
                "--profile",
                profile,
                "about:blank",
            ],
            env=os.environ | {"HOME": str(profile)},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        port = profile / "MarionetteActivePort"
        try:
            self._driver = Marionette(
                port=int(eventually(lambda: port.exists() and port.read_text()))
            )
            self._driver.start_session()
        except BaseException:
            self._process.kill()
            raise
        self._first = self._driver.current_window_handle

    def open(self, address):
        self.switch(tab := self._driver.open(type="tab", focus=True)["handle"])
        self._driver.navigate(address)
        return tab

    def switch(self, tab):
        self._driver.switch_to_window(tab)

    def close(self, tab):
        self.switch(tab)
        self._driver.close()
        self.switch(self._first)

    def reload(self):
        self._driver.refresh()

    def type(self, text):
        self._driver.actions.sequence("key", "keyboard").send_keys(text).perform()

    def press(self, name):
        from marionette_driver.keys import Keys

        self.type(getattr(Keys, name.upper()))

    def evaluate(self, expression):
        return self._driver.execute_script(f"return {expression}")

    def quit(self):
        self._driver.delete_session()
        self._process.terminate()
        self._process.wait()

"""Tabs of real Chromium and real Firefox, behind the few calls that tests need of both."""

import json
import os
import shutil
import socket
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
    """Playwright needs a patched Firefox, so this speaks Marionette to the real one.

    Mozilla's own client would hold psutil back, and the protocol is only counted JSON.
    """

    def __init__(self, profile):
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
        try:
            file = profile / "MarionetteActivePort"
            port = int(eventually(lambda: file.exists() and file.read_text()))
            with socket.create_connection(("127.0.0.1", port), timeout=120) as connection:
                self._stream = connection.makefile("rwb")
            self._receive()
            self._call("NewSession")
            self._first = self._call("GetWindowHandle")["value"]
        except BaseException:
            self._process.kill()
            raise

    def _receive(self):
        digits = iter(lambda: self._stream.read(1) or b":", b":")
        return json.loads(self._stream.read(int(b"".join(digits))))

    def _call(self, command, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        _, _, error, result = self._receive()
        assert not error, error
        return result

    def open(self, address):
        self.switch(tab := self._call("NewWindow", type="tab", focus=True)["handle"])
        self._call("Navigate", url=address)
        return tab

    def switch(self, tab):
        self._call("SwitchToWindow", handle=tab, focus=True)

    def close(self, tab):
        self.switch(tab)
        self._call("CloseWindow")
        self.switch(self._first)

    def reload(self):
        self._call("Refresh")

    def type(self, text):
        keys = [{"type": move, "value": key} for key in text for move in ("keyDown", "keyUp")]
        self._call("PerformActions", actions=[{"type": "key", "id": "keyboard", "actions": keys}])

    def press(self, name):
        self.type({"Enter": "\ue006", "Escape": "\ue00c", "End": "\ue010"}[name])

    def evaluate(self, expression):
        return self._call("ExecuteScript", script=f"return {expression}", args=[])["value"]

    def quit(self):
        self._stream.close()
        self._process.terminate()
        self._process.wait()

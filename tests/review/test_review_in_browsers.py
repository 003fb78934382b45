"""`svt review --web`, worked from the keyboard in Chromium and in Firefox."""

import json
import time

import pytest

import browsers
from browsers import eventually
from desk import REJECTED, VALID
from forgery import stored
from slowness import slow
from svt.records.review import Confirmation, Dispute, Withdrawal
from svt.review.sitting import GLANCE

CHROMIUM, FIREFOX = (
    pytest.param(name, marks=pytest.mark.xdist_group(name)) for name in ("chromium", "firefox")
)
in_both = pytest.mark.parametrize("browser", [CHROMIUM, FIREFOX], indirect=True)
slow_in_firefox = pytest.mark.parametrize(
    "browser", [CHROMIUM, pytest.param("firefox", marks=[*FIREFOX.marks, slow])], indirect=True
)


@pytest.fixture(scope="module")
def browser(request, tmp_path_factory):
    is_firefox = request.param == "firefox"
    started = (
        browsers.Firefox(tmp_path_factory.mktemp("profile")) if is_firefox else browsers.Chromium()
    )
    yield started
    started.quit()


class Reader:
    def __init__(self, browser):
        self.browser, self.tabs = browser, []

    def opens(self, address):
        self.tabs.append(self.browser.open(address))
        eventually(lambda: self.read("#current"))

    def read(self, selector, what="innerText"):
        return self.browser.evaluate(f"document.querySelector({json.dumps(selector)})?.{what}")

    def sees(self, words, within="body"):
        return eventually(lambda: self.read(within) or "", lambda text: words in text)

    def types(self, keys, then):
        self.browser.type(keys)
        return self.sees(then)

    def enters(self, text, then):
        self.browser.type(text)
        self.browser.press("Enter")
        return self.sees(then)

    def answers(self, key, then):
        """After as long a look as it takes."""
        time.sleep(GLANCE + 0.1)
        return self.types(key, then)


@pytest.fixture
def reader(browser):
    yield (reader := Reader(browser))
    for tab in reader.tabs:
        browser.close(tab)


@pytest.fixture
def desk(shelved):
    citation = {"id": "one-door", "document": "oven", "quote": "A kiln must have one door."}
    cases = [
        {"grounds": ["one-door"]} | c for c in ({"id": "a", **REJECTED}, {"id": "b"}, {"id": "c"})
    ]
    shelved("testcase", "import", shelved.case_file(*cases, citations=[citation]))
    return shelved


@in_both
def test_a_signed_sitting_from_the_page_of_the_pdf_to_the_end(desk, serve, reader, keys):
    process, address = serve("--sign", keys / "tess")
    reader.opens(address)
    assert "signing with tess" in reader.sees("0 of 3")
    assert eventually(lambda: reader.read(".sheet img", "naturalWidth")) > 1000
    # The tiny PDF prints the quote on its third line, 115 of 792 points from the top.
    top = reader.read("mark", "offsetTop") / reader.read(".sheet", "offsetHeight")
    assert top == pytest.approx(110 / 792, abs=0.01)
    assert "Missing" in reader.read(".fault") and reader.read(".added .reverse") == "Door"
    assert reader.read(".source .blue") == "package"

    reader.browser.type("n")
    reader.enters("Türen, c d u", "Expects")
    reader.answers("c", "Confirmed a")
    (confirmed,) = stored(desk, Confirmation)
    assert (confirmed.note, confirmed.manner, confirmed.from_browser) == (
        "Türen, c d u",
        "signed",
        True,
    )
    reader.types("d", "Give the reason")
    assert "2 of 3" in reader.enters("No window.", "Disputed b")
    reader.answers("u", "1 of 3")
    assert stored(desk, Dispute)[0].from_browser and stored(desk, Withdrawal)[0].from_browser
    reader.types("t", "No tool has seen")
    reader.browser.press("Escape")
    reader.browser.type("g")
    reader.browser.type("3")
    reader.browser.press("Enter")
    reader.sees("3", "#current .number")
    reader.types("s", "Skipped c")

    loaded = reader.browser.evaluate("performance.getEntriesByType('resource').map((e) => e.name)")
    assert loaded and all(name.startswith(address) for name in loaded)
    reader.read("#finish", "click()")
    reader.sees("The review has ended")
    assert "1 confirmed, 0 disputed, 1 skipped" in process.communicate(timeout=30)[0]
    desk("verify")


@slow_in_firefox
def test_two_tabs_a_revision_a_reload_and_a_lost_server_lose_nothing(desk, serve, reader):
    process, address = serve()
    reader.opens(address)
    reader.opens(address)
    reader.answers("c", "Confirmed a")
    reader.browser.switch(reader.tabs[0])
    assert "1 of 3" in reader.answers("c", "already confirmed a")
    assert [(each.case, each.manner) for each in stored(desk, Confirmation)] == [
        ("testcase-a", "browser")
    ]

    reader.browser.type("nMy note")
    reader.browser.press("Escape")
    desk.add("b", grounds=["one-door"], description="Every kiln is accepted.")
    assert "+ Every kiln is accepted." in reader.answers("c", "revised while you read it")
    reader.browser.reload()
    reader.sees("Changed since you first saw it")
    assert reader.read("#text", "value") == "My note" and len(stored(desk, Confirmation)) == 1
    reader.answers("c", "Confirmed b")
    reader.browser.switch(reader.tabs[1])
    reader.answers("u", "nothing was undone")

    process.kill()
    reader.types("d", "Give the reason")
    reader.enters("Long thought", "The server did not answer")
    assert reader.read("#text", "value") == "Long thought"
    assert [each["status"] for each in desk.json("testcase", "list")] == [
        "confirmed",
        "confirmed",
        "unconfirmed",
    ]


@slow_in_firefox
def test_a_claim_is_confirmed_only_once_all_was_seen_and_text_stays_text(desk, serve, reader):
    hostile = "<img src=x><b>bold</b>&amp;\u202e"
    desk.add("long", VALID + f"// {hostile}\n" * 90, grounds=["one-door"], description=hostile)
    reader.opens(serve("--testcase", "long")[1])
    reader.answers("c", "more of this claim below")
    assert reader.read("#rows img, #rows b") is None
    assert r"<img src=x><b>bold</b>&amp;\u202e" in reader.read(".claim")
    reader.read("#rows", "scrollTo(0, 1e6)")
    reader.sees("You passed over some of this claim")
    reader.read("#rows", "scrollTo(0, 0)")
    eventually(lambda: reader.browser.press("End") or not reader.read('[data-key="c"]', "disabled"))
    reader.answers("cab", "came among others")
    held = "new KeyboardEvent('keydown', {key: 'c', repeat: true, bubbles: true})"
    reader.read("body", f"dispatchEvent({held})")
    time.sleep(GLANCE)
    assert stored(desk, Confirmation) == []
    reader.types("c", "That was the last claim")


@slow_in_firefox
def test_a_blind_answer_and_a_proposed_edit_are_recorded(desk, serve, reader):
    reader.opens(serve("--blind")[1])
    assert "no known type" not in reader.read("body") and reader.read(".fault") is None
    assert "no known type" in reader.answers("r", "You said")
    reader.types("e", "Propose an edit")
    reader.read("#proposal-reason", "focus()")
    reader.enters("Plainer.", "changes nothing")
    reader.browser.reload()
    reader.sees("You said")
    reader.types("e", "Propose an edit")
    reader.read("#proposal-reason", "focus()")
    edited = reader.read("#case-file", "value").replace("no known", "no")
    reader.browser.evaluate(f"document.getElementById('case-file').value = {json.dumps(edited)}")
    reader.enters("", "with your edit")
    (dispute,) = stored(desk, Dispute)
    assert (dispute.reason, dispute.blind_answer) == ("Plainer.", "rejected")
    assert "A door of no type" in dispute.proposal

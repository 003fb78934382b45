"""`svt review` in a real pseudo-terminal, read off an emulated screen."""

import signal
import sys
import time

import pytest
from filelock import FileLock

from desk import REJECTED, REVIEWER, UNRESOLVED, VALID
from forgery import stored
from svt.records.review import Confirmation, Dispute, Withdrawal
from svt.review.sitting import GLANCE

if sys.platform == "win32":
    pytest.skip("Windows has no pseudo-terminal for pexpect", allow_module_level=True)

import pexpect
import pyte

from slowness import slow

OTTO = "Otto Fictional"


class Terminal:
    def __init__(self, desk, *options, by=REVIEWER, width=80):
        self.screen, self.raw = pyte.Screen(width, 24), ""
        self._stream = pyte.Stream(self.screen)
        environment = desk.environment() | {"TERM": "xterm-256color", "PYTHONUTF8": "1"}
        for name in ("COLUMNS", "LINES", "NO_COLOR"):
            environment.pop(name, None)
        words = ["-m", "svt", "review", "--by", by, *map(str, options)]
        self.child = pexpect.spawn(
            sys.executable, words, env=environment, dimensions=(24, width), encoding="utf-8"
        )
        self.child.delaybeforesend = None
        self.child.ptyproc.delayafterclose = 0.01

    @property
    def text(self):
        return "\n".join(self.screen.display)

    def _take(self, seconds):
        try:
            data = self.child.read_nonblocking(65536, seconds)
        except pexpect.TIMEOUT:
            return False
        self.raw += data
        self._stream.feed(data)
        return True

    def sees(self, words):
        deadline = time.monotonic() + 30
        try:
            while words not in self.text:
                assert time.monotonic() < deadline, f"no {words!r} in\n{self.text}"
                self._take(0.05)
            while self._take(0.05):
                pass
        except pexpect.EOF:
            assert words in self.text, self.text
        return self.text

    def press(self, keys, then):
        self.child.send(keys)
        return self.sees(then)

    def answer(self, key, then):
        """After as long a look as it takes."""
        time.sleep(GLANCE if key == "c" else 0.2)
        return self.press(key, then)

    def ends(self, keys=""):
        """What is printed after the screen is given back."""
        self.child.send(keys)
        self.raw += self.child.read()
        self.child.wait()
        assert self.child.exitstatus == 0, self.raw
        return self.raw.rpartition("\x1b[?1049l")[2]


@pytest.fixture
def desk(shelved):
    quote = "A kiln must have one door."
    shelved("citation", "add", "--id", "one-door", "--document", "oven", "--quote", quote)
    cases = [{"id": "a", **REJECTED}, {"id": "b"}, {"id": "c"}]
    shelved(
        "testcase", "import", shelved.case_file(*({"grounds": ["one-door"]} | c for c in cases))
    )
    return shelved


@pytest.fixture
def sit(desk):
    sittings = []
    yield lambda *a, **k: sittings.append(Terminal(desk, *a, **k)) or sittings[-1]
    for each in sittings:
        each.child.close(force=True)


def statuses(desk):
    return [each["status"] for each in desk.json("testcase", "list")]


def test_one_key_answers_are_saved_at_once_and_the_review_resumes(desk, sit):
    at = sit()
    shown = at.sees("q quit")
    for words in (
        *("1/3  a", "What of doors?", "● a", "· b", "no known type", "rejected, at model.sysml:3"),
        *("oven 8.1 Kiln · 1 of 3", "p.2", "«A kiln must have one door.»"),
        *("▶3     part front : Missing;", "+3     part front : Door;"),
    ):
        assert words in shown
    row = next(n for n, line in enumerate(at.screen.display) if "1 package" in line)
    assert (at.screen.buffer[row][3].fg, at.screen.buffer[row][11].fg) == ("blue", "default")

    assert "trays" not in shown and "holds trays. «A" in at.press("m", "It may have")
    at.press("m", "· b")
    assert "✓ a" in at.answer("c", "2/3  b")
    assert statuses(desk) == ["confirmed", "unconfirmed", "unconfirmed"]
    assert stored(desk, Confirmation)[0].manner == "terminal"
    with FileLock(desk.root / ".svt" / "write.lock", timeout=0):
        at.press("d", "Reason:")
    at.press("\r", "Reason:")
    at.press("Türen quite\x7f\x7f\x7fa", "Türen qua")
    at.press("\r", "3/3  c")
    assert [each.reason for each in stored(desk, Dispute)] == ["Türen qua"]
    at.press("s", "last claim")
    printed = at.ends("\r")
    assert "1 confirmed, 1 disputed, 1 skipped" in printed
    assert f"next: svt review --by '{REVIEWER}'" in printed and "next: svt run --all" in printed

    again = sit()
    again.sees("1/1  c")
    assert "1 left" in again.ends("\x03")
    assert [each["testcase"] for each in desk.run()] == ["a"]
    desk("verify")


def test_undo_withdraws_each_answer_back_to_the_first(desk, sit):
    at = sit("--testcase", "[ab]")
    at.sees("1/2  a")
    at.answer("c", "2/2  b")
    at.press("d", "Reason:")
    at.press("\x1b", "c confirm")
    at.press("d", "Reason:")
    at.press("A slip.\r", "last claim")
    at.answer("u", "you had disputed b")
    assert "1/2  a" in at.answer("u", "you had confirmed a")
    assert "0 confirmed, 0 disputed" in at.ends("q")
    assert len(stored(desk, Withdrawal)) == 2
    assert set(statuses(desk)) == {"unconfirmed"}


def test_keys_typed_ahead_pasted_or_held_confirm_nothing(desk, sit):
    at = sit()
    at.press("c\rc\rccc", "q quit")
    at.answer("ccc", "pasted")
    at.press("j", "q quit")
    at.answer("\x1b[200~c\x1b[201~", "pasted")
    time.sleep(0.2)
    for _ in range(12):
        at.child.send("c")
        time.sleep(0.03)
    assert "1/3  a" in at.sees("Ignored")
    at.press("d", "Reason:")
    at.press("\x1b[200~one\rc\r\x1b[201~", "Reason: one c")
    at.press("\x1b", "c confirm")
    assert set(statuses(desk)) == {"unconfirmed"}

    # The second key comes while the first answer waits to be saved.
    with FileLock(desk.root / ".svt" / "write.lock"):
        at.answer("c", "1/3  a")
        time.sleep(0.5)
        at.child.send("c")
    at.sees("2/3  b")
    time.sleep(GLANCE + 0.2)
    at.ends("q")
    assert statuses(desk) == ["confirmed", "unconfirmed", "unconfirmed"]


@slow
def test_a_long_claim_scrolls_follows_the_window_and_is_read_to_its_end(desk, sit):
    parts = "".join(f"    part def Tray{n};\n" for n in range(24))
    desk.add("long", f"package Kiln {{\n{parts}}}\n", grounds=["one-door"])
    at = sit("--testcase", "long", width=120)
    shown = at.sees("more: space")
    assert any("p.2" in line and "model.sysml" in line for line in shown.split("\n"))
    at.answer("c", "more of this claim below")
    at.screen.resize(24, 80)
    at.child.setwinsize(24, 80)
    at.sees("\n── model.sysml")
    at.press("\x1b[B\x1b[B", "↑ 2")
    assert "Expects  accepted" in at.text
    at.press(" ", "Tray23")
    at.answer("c", "last claim")
    at.child.kill(signal.SIGTERM)
    assert "next: svt run --testcase long" in at.ends()
    assert "\x1b[?25h" in at.raw[-400:]


def test_all_that_tells_of_what_tools_did_waits_for_a_key(desk, sit):
    caution = "The model is contrived. OpenSysML fails it."
    desk.add("b", UNRESOLVED, grounds=["one-door"], caution=caution, confirmed=True)
    desk.tool("other")
    for tool in ("mini", "other"):
        desk.run(tool=tool)
    desk.run(verb="try")
    desk("policy", "set", "--reviewers", 2)
    at = sit(by=OTTO)
    at.sees("1/3  a")
    at.press("s", "2/3  b")
    assert not any(word in at.raw for word in ("mini", "Suspect", "OpenSysML"))
    shown = at.press("t", "tools answered")
    assert "Suspect" in shown and "OpenSysML fails it" in shown
    assert "failed (rejected)  recorded" in shown and "failed (rejected)  trial" in shown
    assert "mini" not in at.press("t", "c confirm")
    assert "undo your last answer" in at.press("?", "Marks")


def test_what_changes_during_the_reading_is_not_confirmed_but_shown(desk, sit):
    at = sit()
    at.sees("1/3  a")
    desk.add("a", grounds=["one-door"], **REJECTED | {"description": "Every door is rejected."})
    desk.confirm("b", by=OTTO)
    at.answer("c", "revised while you read it")
    assert "+ Every door is rejected." in at.press("\r", "Changed since you first saw it")
    at.press("s", "3/3  c")
    (desk.root / "ledger/fixtures/c/model.sysml").write_text("package Other;")
    at.answer("c", "changed on disk")
    at.press("\r", "Damaged")
    assert [each.case for each in stored(desk, Confirmation)] == ["testcase-b"]


def test_a_missing_pdf_is_told_first_and_hostile_text_stays_text(desk, sit):
    hostile = "[bold red]x[/] :fire: \x1b]0;owned\x07\x1b[2J\u202e"
    model = VALID + f"// {hostile}\u200b\r\n"
    desk.add("hostile", model, description=hostile, caution=hostile)
    at = sit("--testcase", "hostile")
    assert "svt document attach FILE" in at.sees("the PDF of kiln is not here")
    shown = at.press("\r", "c confirm")
    assert shown.count(r"[bold red]x[/] :fire: \x1b]0;owned\x07\x1b[2J\u202e") == 3
    assert r"\u200b" in shown and "unchecked" in shown and "Caution" in shown
    assert "\x1b]0" not in at.raw and "\u202e" not in at.raw


def test_answers_are_signed_and_a_passphrase_is_asked_without_the_lock(desk, sit, keys):
    desk("policy", "set", "--signer", f"{REVIEWER}={keys / 'locked.pub'}")
    assert "needs a signature" in sit().sees("svt policy show")
    at = sit("--sign", keys / "locked")
    at.sees("passphrase")
    at.press("open sesame\r", "q quit")
    at.answer("c", "passphrase")
    with FileLock(desk.root / ".svt" / "write.lock", timeout=0):
        at.child.send("open sesame\r")
    at.sees("2/3  b")
    assert stored(desk, Confirmation)[0].manner == "signed"
    at.answer("u", "passphrase")
    at.press("open sesame\r", "Undone")
    assert stored(desk, Withdrawal)[0].signature and "sesame" not in at.raw
    desk("verify")


@slow
def test_a_note_is_saved_with_the_confirmation_and_a_jump_leaves_nothing_behind(desk, sit):
    at = sit()
    at.sees("1/3  a")
    at.press("g", "Go to:")
    at.press("nothing\r", "no open claim")
    at.press("g", "Go to:")
    at.press("3\r", "3/3  c")
    at.press("n", "Note:")
    at.press("See also 8.2.\r", "Note     See also 8.2.")
    at.answer("c", "1/3  a")
    assert [(e.case, e.note) for e in stored(desk, Confirmation)] == [
        ("testcase-c", "See also 8.2.")
    ]


def test_an_edit_is_proposed_from_the_editor_and_a_faulty_one_is_not_lost(desk, sit, tmp_path):
    editor = tmp_path / "editor.py"
    editor.write_text(
        "import pathlib, sys\npath = pathlib.Path(sys.argv[1])\n"
        "text = path.read_text().replace('nonsense', 'violated').replace(': clean', ': nonsense')\n"
        "path.write_text(text)"
    )
    desk.env |= {"VISUAL": f"{sys.executable} {editor}"}
    at = sit("--testcase", "b")
    at.sees("1/1  b")
    at.press("e", "Reason:")
    assert "case.yaml:" in at.press("It has no door.\r", "Not saved")
    at.press("\r", "c confirm")
    at.press("e", "Reason: It has no door.")
    at.press("\r", "last claim")
    assert "expected: violated" in desk("testcase", "proposal", "--id", "b").stdout


def test_a_blind_review_asks_first_and_records_the_answer(desk, sit):
    desk.add(
        "value",
        grounds=["one-door"],
        intent="values",
        method="constraint-eval",
        expression="1 + 1",
        expected="2",
    )
    at = sit("--blind", "--testcase", "a", "--testcase", "value")
    at.sees("accepted or rejected?")
    at.answer("t", "your own answer first")
    assert "no known type" not in at.raw and "Twin" not in at.raw
    assert "no known type" in at.answer("a", "accepted: the claim disagrees")
    at.answer("c", "2/2  claim 2")
    at.press("\r", "Your answer:")
    at.press("two\r", "You said two")
    at.answer("c", "last claim")
    assert sorted(each.blind_answer for each in stored(desk, Confirmation)) == ["accepted", "two"]


def test_no_key_skips_unseen_lines_and_an_undone_reason_is_no_note(desk, sit):
    desk.add("long", VALID + "// A line.\n" * 45 + "// The last.\n", grounds=["one-door"])
    at = sit("--testcase", "long")
    at.sees("more: space")
    at.press("d", "Reason:")
    at.press("Wrong.\r", "last claim")
    at.answer("u", "Undone")
    at.press("\x1b[F", "↑ 21")
    at.answer("c", "more of this claim below")
    at.press("\x1b[F", "The last.")
    at.answer("c", "last claim")
    assert stored(desk, Confirmation)[0].note is None


def test_without_a_terminal_nothing_is_asked_or_written(desk):
    before = desk.files()
    refused = desk("review", "--by", REVIEWER, input="c\nc\nc\n", exits=2)
    assert "needs a terminal" in refused.stderr and "svt testcase confirm" in refused.stderr
    assert desk.files() == before

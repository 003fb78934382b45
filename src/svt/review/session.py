"""The review loop: what each key does."""

import contextlib
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rich.console import Console
from rich.text import Text

from svt.api.person import Reviewer
from svt.errors import SvtError
from svt.records.base import Key, id_in
from svt.records.claims import Claim
from svt.records.policy import in_force
from svt.records.review import Confirmation, Dispute
from svt.records.standing import standing_of
from svt.review import pages, terminal
from svt.review.brief import Brief, Briefing
from svt.review.queue import not_for
from svt.review.screen import Screen, View, key_bar
from svt.review.terminal import END_OF_INPUT, ENTER, ESCAPE, KeyInput
from svt.text import one_line, visible

CONFIRMED, DISPUTED, SKIPPED = "confirmed", "disputed", "skipped"
GLANCE = 0.5
"""Seconds. A key that comes sooner after a claim appears cannot be an answer to that claim."""
_TICK = 0.25
_ROOM_BESIDE_REASON = 35
_CLAIM_KEYS = (
    *(("c", "confirm"), ("d", "dispute"), ("s", "skip"), ("u", "undo")),
    *(("t", "tools"), ("m", "more text"), ("?", "help"), ("q", "quit")),
)


class ReviewAnswer(NamedTuple):
    position: int
    word: str
    act: Confirmation | Dispute | None = None


class _Quit(Exception):
    pass


class ReviewSession:
    def __init__(self, reviewer: Reviewer, claims: Sequence[Claim]) -> None:
        self._reviewer = reviewer
        self._cases: list[Key] = [claim.key for claim in claims]
        self._answers: list[ReviewAnswer] = []
        self._position = 0
        self._status = Text()
        self._more_context = False
        self._console = Console(highlight=False, markup=False, emoji=False, force_terminal=True)
        self._screen = Screen(self._console)
        with self._console.status("opening the specifications"):
            self.briefing = Briefing(reviewer.ledger, reviewer.person, claims)

    @property
    def counts(self) -> Counter[str]:
        return Counter(answer.word for answer in self._answers)

    def run(self) -> None:
        with (
            contextlib.suppress(_Quit, KeyboardInterrupt),
            terminal.single_keys() as self._keyboard,
            self._console.screen(),
        ):
            if self.briefing.problems:
                self._show_problems("Before you start", self.briefing.problems)
            while True:
                if self._position == len(self._cases):
                    self._show_done()
                elif brief := self._brief():
                    self._review_claim(brief)
                else:
                    self._position += 1

    def _brief(self) -> Brief | None:
        """None if others have dealt with the claim since the queue was made."""
        store = self._reviewer.ledger.store
        store.catch_up()
        policies = in_force(store)
        standing = standing_of(store, self._cases[self._position], policies)
        if not_for(self._reviewer.person, standing, policies):
            return None
        return self.briefing.brief(standing)

    def _draw(self, title: str, view: View, keys: Text, status: Text | None = None) -> None:
        counts = self.counts
        tally = ", ".join(f"{counts[w]} {w}" for w in (CONFIRMED, DISPUTED, SKIPPED) if counts[w])
        heading = Text(f" {title}", "bold")
        self._screen.draw(heading, Text(f"{tally} "), view, status or self._status, keys)

    def _set_status(self, text: str, style: str = "yellow") -> None:
        self._status = Text(one_line(text), style)

    def _next_key(self, view: View) -> KeyInput | None:
        """A single key that is not for scrolling, if one comes soon."""
        pressed = self._keyboard.read(_TICK)
        if not pressed.keys:
            return None
        self._status = Text()
        if pressed.keys == [END_OF_INPUT] or (pressed.keys == ["q"] and not pressed.is_pasted):
            raise _Quit
        if not pressed.is_pasted and view.scroll(pressed.keys):
            return None
        if pressed.is_pasted or len(pressed.keys) > 1:
            self._set_status("Ignored: pasted text, or several keys at once.")
            return None
        return pressed

    def _is_deliberate(self, pressed: KeyInput, shown_at: float) -> bool:
        """Whether a key that writes a record was pressed alone, after the claim was visible."""
        had_time = time.monotonic() - shown_at > GLANCE
        if had_time and pressed.is_lone and self._keyboard.was_released():
            return True
        self._set_status("Ignored: the key came too soon, or was held down. Press again.")
        return False

    def _review_claim(self, brief: Brief) -> None:
        """Returns when the claim was answered, or must be looked up again."""
        title = f"{self._position + 1}/{len(self._cases)}  {brief.claim.id}"
        view = View(lambda *size: pages.claim_page(brief, *size, more_context=self._more_context))
        reminder = pages.reminder(brief)
        self._screen.fit(view)
        self._keyboard.discard()
        shown_at = time.monotonic()
        while True:
            keys = self._claim_keys(brief, view)
            self._draw(title, view, keys, self._status or (reminder if view.above else None))
            if not (pressed := self._next_key(view)):
                continue
            match pressed.keys[0]:
                case "c" if brief.damage:
                    self._set_status("Part of it is damaged or missing, so it cannot be confirmed.")
                case "c" if not view.end_was_shown:
                    self._set_status("There is more of this claim below.")
                case "c" if self._is_deliberate(pressed, shown_at):
                    with self._saving(signs=True):
                        self._answer(CONFIRMED, self._reviewer.confirm(brief.claim))
                    return None
                case "d" if reason := self._reason(title, view):
                    with self._saving(signs=False):
                        self._answer(DISPUTED, self._reviewer.dispute(brief.claim, reason))
                    return None
                case "s":
                    return self._answer(SKIPPED)
                case "u" if not self._answers:
                    self._set_status("There is nothing to undo in this session.")
                case "u" if self._is_deliberate(pressed, 0):
                    return self._undo()
                case "m":
                    self._more_context = not self._more_context
                    view.invalidate()
                case "t" | "?" as key:
                    self._look_up(title, brief, key)
                    shown_at = time.monotonic()
                case "\f":
                    self._screen.invalidate()

    def _look_up(self, title: str, brief: Brief, key: str) -> None:
        page = pages.results_page if key == "t" else pages.help_page
        view = View(lambda width, _: page(brief, width))
        self._show_page(title, view, key_bar((key, "back to the claim"), ("q", "quit")))

    def _claim_keys(self, brief: Brief, view: View) -> Text:
        self._screen.fit(view)
        can_confirm = view.end_was_shown and not brief.damage
        off = ("" if can_confirm else "c") + ("" if self._answers else "u")
        return key_bar(*_CLAIM_KEYS, off=off)

    def _show_page(self, title: str, view: View, keys: Text) -> None:
        """Show a page until a key other than a scroll key is pressed."""
        while True:
            self._draw(title, view, keys)
            if self._next_key(view):
                return

    def _show_done(self) -> None:
        """Show a final page, so that the last answer can be undone too."""
        if not self._answers:
            raise _Quit
        view = View(lambda *_: [Text(), Text(" That was the last claim in your queue.")])
        self._keyboard.discard()
        while True:
            self._draw("Done", view, key_bar(("enter", "finish"), ("u", "undo")))
            pressed = self._next_key(view)
            if pressed and pressed.keys == [ENTER]:
                raise _Quit
            if pressed and pressed.keys == ["u"] and self._is_deliberate(pressed, 0):
                return self._undo()

    def _reason(self, title: str, view: View) -> str:
        """Prompt for the reason for a dispute. Empty if cancelled."""
        reason, keys = "", key_bar(("enter", "dispute it"), ("esc", "cancel"), ("↑ ↓", "scroll"))
        while True:
            shown = Text(reason[-self._screen.width :])
            while shown.cell_len > max(self._screen.width - _ROOM_BESIDE_REASON, 0):
                shown = shown[1:]
            self._draw(title, view, keys, Text.assemble(("Reason: ", "bold"), shown, "█"))
            pressed = self._keyboard.read(_TICK)
            for number, key in enumerate(pressed.keys, 1):
                if key == ENTER and number == len(pressed.keys) and not pressed.is_pasted:
                    if reason.strip():
                        return reason.strip()
                elif key in (ENTER, "\t"):
                    reason += " "
                elif len(key) == 1 and visible(key) == key:
                    reason += key
                elif pressed.is_pasted:
                    continue
                elif key in (ESCAPE, END_OF_INPUT):
                    return ""
                elif key in (terminal.ERASE, terminal.CLEAR):
                    reason = reason[:-1] if key == terminal.ERASE else ""
                else:
                    view.scroll([key])

    def _answer(self, word: str, act: Confirmation | Dispute | None = None) -> None:
        self._answers.append(ReviewAnswer(self._position, word, act))
        case = id_in(self._cases[self._position])
        self._set_status(f"{word.capitalize()} {case}", "green" if word == CONFIRMED else "dim")
        self._position += 1

    def _undo(self) -> None:
        last = self._answers[-1]
        with self._saving(signs=last.act is not None):
            if last.act:
                self._reviewer.undo(last.act)
            self._answers.pop()
            self._position = last.position
            self._set_status(f"Undone: you had {last.word} {id_in(self._cases[last.position])}")

    @contextlib.contextmanager
    def _saving(self, *, signs: bool) -> Iterator[None]:
        """If the answer cannot be saved, show the error and continue the review."""
        try:
            with contextlib.ExitStack() as stack:
                if signs and self._reviewer.key_file:
                    self._screen.clear_last_row()
                    stack.enter_context(terminal.whole_lines())
                yield
        except (SvtError, OSError) as error:
            problem = error if isinstance(error, SvtError) else SvtError(str(error))
            self._keyboard.discard()
            self._show_problems("Not saved", [problem])

    def _show_problems(self, title: str, problems: Sequence[SvtError]) -> None:
        view = View(lambda width, _: pages.problems_page(problems, width))
        self._show_page(title, view, key_bar(("enter", "go on"), ("q", "quit")))

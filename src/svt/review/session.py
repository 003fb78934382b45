"""The review in a terminal: what each key does."""

import contextlib
import time
from collections.abc import Iterator, Sequence

import click
from rich.console import Console
from rich.text import Text

from svt.errors import Refusal, SvtError
from svt.review import content, pages, terminal
from svt.review.screen import Screen, View, key_bar
from svt.review.sitting import CONFIRMED, DISPUTED, GLANCE, SKIPPED, Edit, OpenClaim, Sitting
from svt.review.terminal import END_OF_INPUT, ENTER, ESCAPE, KeyInput
from svt.text import one_line, visible

_TICK = 0.25
_ROOM_BESIDE_PROMPT = 35
_ANSWER_KEYS = (("c", "confirm"), ("d", "dispute"), ("e", "edit"), ("n", "note"))
_OTHER_KEYS = (("s", "skip"), ("u", "undo"), ("g", "go to"), ("?", "help"), ("q", "quit"))


class _Quit(Exception):
    pass


class TerminalReview:
    def __init__(self, sitting: Sitting) -> None:
        self._sitting = sitting
        self._position = 0
        self._stays = False
        """Whether to show the claim at `_position` even if it was skipped."""
        self._notes: dict[int, str] = {}
        self._reasons: dict[int, str] = {}
        self._edits: dict[int, Edit] = {}
        self._status = Text()
        self._whole = False
        self._console = Console(highlight=False, markup=False, emoji=False, force_terminal=True)
        self._screen = Screen(self._console)

    def run(self) -> None:
        sitting = self._sitting
        with (
            contextlib.suppress(_Quit, KeyboardInterrupt),
            terminal.single_keys() as self._keyboard,
            self._console.screen(),
        ):
            if sitting.briefing.problems:
                self._show_problems("Before you start", sitting.briefing.problems)
            while True:
                row = sitting.row(self._position) if self._stays else None
                if row := row or sitting.next_row(self._position):
                    self._position, self._stays = row.position, True
                    self._review(row)
                else:
                    self._show_done()

    def _draw(self, title: str, view: View, keys: Text, status: Text | None = None) -> None:
        counts = self._sitting.counts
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

    def _review(self, row: OpenClaim) -> None:
        """Returns when the claim was answered or left, or must be looked up again."""
        sitting, title = self._sitting, self._title()
        view = View(lambda *size: pages.group_page(sitting, row, *size, whole=self._whole))
        self._screen.fit(view)
        self._keyboard.discard()
        shown_at = time.monotonic()
        while True:
            keys = self._keys(row, view)
            self._draw(title, view, keys, self._status or self._reminder(row, view))
            if not (pressed := self._next_key(view)):
                continue
            match pressed.keys[0]:
                case "s":
                    sitting.skip(row)
                    return self._move_on(SKIPPED, row)
                case "u" if not sitting.answers:
                    self._set_status("There is nothing to undo in this sitting.")
                case "u" if self._is_deliberate(pressed, 0):
                    return self._undo()
                case "g" if self._jump(view):
                    return None
                case "m":
                    self._whole = not self._whole
                    view.invalidate()
                case "t" if row.is_blind:
                    self._set_status("Give your own answer first.")
                case "t" | "?" as key:
                    self._look_up(row, key)
                    shown_at = time.monotonic()
                case "\f":
                    self._screen.invalidate()
                case _ if (self._answer_blind if row.is_blind else self._answer)(
                    row, view, pressed, shown_at
                ):
                    return None

    def _answer(self, row: OpenClaim, view: View, pressed: KeyInput, shown_at: float) -> bool:
        """Whether the key ended the claim's turn on the screen."""
        note = self._notes.get(row.position, "")
        match pressed.keys[0]:
            case "c" | "e" if row.brief.damage:
                self._set_status("Part of it is damaged or missing, so it cannot be confirmed.")
            case "c" if not view.end_was_shown:
                self._set_status("There is more of this claim below.")
            case "c" if self._is_deliberate(pressed, shown_at):
                with self._saving(signs=True):
                    self._sitting.confirm(row, note)
                    self._move_on(CONFIRMED, row)
                return True
            case "d" if reason := self._ask_reason(row, "dispute it", view):
                with self._saving(signs=False):
                    self._sitting.dispute(row, reason)
                    self._move_on(DISPUTED, row)
                return True
            case "e":
                with self._saving(signs=False):
                    self._propose(row, view)
                return True
            case "n":
                text = self._ask("Note", "keep it", view, note, may_be_empty=True)
                if text is not None:
                    self._notes[row.position] = text
        return False

    def _answer_blind(self, row: OpenClaim, view: View, pressed: KeyInput, shown_at: float) -> bool:
        key, choices = pressed.keys[0], row.brief.blind_question.choices
        answer = next((choice for choice in choices if choice[0] == key), None)
        if answer and not self._is_deliberate(pressed, shown_at):
            return False
        if not choices and key == ENTER:
            answer = self._ask("Your answer", "compare it with ours", view)
        if answer:
            with self._saving(signs=False):
                self._sitting.answer_blind(row, answer)
        return bool(answer)

    def _propose(self, row: OpenClaim, view: View) -> None:
        """The edited text is kept, so that a mistake in it can be corrected."""
        edit = self._sitting.case_file(row, self._edits.get(row.position))
        content = edit.text.encode(errors="surrogateescape")
        try:
            with terminal.as_found(self._console):
                content = click.edit(content, extension=".yaml", require_save=False) or content
        except click.ClickException as error:
            raise Refusal(error.format_message(), "name your editor in VISUAL or EDITOR") from None
        finally:
            self._screen.invalidate()
        self._edits[row.position] = edit = edit._replace(
            text=content.decode(errors="surrogateescape")
        )
        if reason := self._ask_reason(row, "propose the edit", view):
            self._sitting.dispute(row, reason, edit.text)
            self._move_on(DISPUTED, row)

    def _ask_reason(self, row: OpenClaim, action: str, view: View) -> str | None:
        """It is kept, in case the answer cannot be saved."""
        before = self._reasons.get(row.position) or self._notes.get(row.position, "")
        if reason := self._ask("Reason", action, view, before):
            self._reasons[row.position] = reason
        return reason

    def _jump(self, view: View) -> bool:
        if not (text := self._ask("Go to", "number, id or clause", view)):
            return False
        try:
            self._position = self._sitting.jump(text, self._position).position
        except Refusal as refusal:
            self._set_status(refusal.message)
            return False
        return True

    def _reminder(self, row: OpenClaim, view: View) -> Text:
        if view.below:
            return pages.reminder(row)
        note = self._notes.get(row.position)
        return Text.assemble(("Note     ", "dim"), note) if note else Text()

    def _title(self) -> str:
        name = self._sitting.name_at(self._position)
        return f"{self._position + 1}/{len(self._sitting.claims)}  {name}"

    def _look_up(self, row: OpenClaim, key: str) -> None:
        blocks = [content.results_block(row.brief)] if key == "t" else pages.help_blocks(row)
        view = View(lambda width, _: pages.block_lines(blocks, width))
        self._show_page(self._title(), view, key_bar((key, "back to the claim"), ("q", "quit")))

    def _keys(self, row: OpenClaim, view: View) -> Text:
        self._screen.fit(view)
        off = [] if self._sitting.answers else ["u"]
        if row.is_blind:
            choices = [(choice[0], choice) for choice in row.brief.blind_question.choices]
            return key_bar(*choices or [("enter", "type your answer")], *_OTHER_KEYS, off=off)
        off += [] if view.end_was_shown and not row.brief.damage else ["c"]
        return key_bar(*_ANSWER_KEYS, *_OTHER_KEYS, off=off)

    def _show_page(self, title: str, view: View, keys: Text) -> None:
        """Show a page until a key other than a scroll key is pressed."""
        while True:
            self._draw(title, view, keys)
            if self._next_key(view):
                return

    def _show_done(self) -> None:
        """Show a final page, so that the last answer can be undone too."""
        if not self._sitting.answers:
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

    def _ask(
        self, label: str, action: str, view: View, text: str = "", *, may_be_empty: bool = False
    ) -> str | None:
        """Prompt for one line of text. None if cancelled."""
        keys = key_bar(("enter", action), ("esc", "cancel"), ("↑ ↓", "scroll"))
        while True:
            shown = Text(text[-self._screen.width :])
            while shown.cell_len > max(self._screen.width - _ROOM_BESIDE_PROMPT, 0):
                shown = shown[1:]
            self._draw(self._title(), view, keys, Text.assemble((f"{label}: ", "bold"), shown, "█"))
            pressed = self._keyboard.read(_TICK)
            for number, key in enumerate(pressed.keys, 1):
                if key == ENTER and number == len(pressed.keys) and not pressed.is_pasted:
                    if text.strip() or may_be_empty:
                        return text.strip()
                elif key in (ENTER, "\t"):
                    text += " "
                elif len(key) == 1 and visible(key) == key:
                    text += key
                elif pressed.is_pasted:
                    continue
                elif key in (ESCAPE, END_OF_INPUT):
                    return None
                elif key in (terminal.ERASE, terminal.CLEAR):
                    text = text[:-1] if key == terminal.ERASE else ""
                else:
                    view.scroll([key])

    def _move_on(self, word: str, row: OpenClaim) -> None:
        name = self._sitting.name_at(row.position)
        self._set_status(f"{word.capitalize()} {name}", "green" if word == CONFIRMED else "dim")
        self._stays, self._whole = False, False

    def _undo(self) -> None:
        with self._saving(signs=self._sitting.answers[-1].act is not None):
            undone = self._sitting.undo()
            self._position, self._stays = undone.position, True
            self._set_status(
                f"Undone: you had {undone.word} {self._sitting.name_at(undone.position)}"
            )

    @contextlib.contextmanager
    def _saving(self, *, signs: bool) -> Iterator[None]:
        """If the answer cannot be saved, show the error and continue the review."""
        try:
            with contextlib.ExitStack() as stack:
                if signs and self._sitting.reviewer.key_file:
                    self._screen.clear_last_row()
                    stack.enter_context(terminal.whole_lines())
                yield
        except (SvtError, OSError) as error:
            self._keyboard.discard()
            self._show_problems("Not saved", [SvtError.of(error)])

    def _show_problems(self, title: str, problems: Sequence[SvtError]) -> None:
        view = View(lambda width, _: pages.problems_page(problems, width))
        self._show_page(title, view, key_bar(("enter", "go on"), ("q", "quit")))

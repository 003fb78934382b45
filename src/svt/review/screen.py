"""Draw the review screen: a title, a scrolling page, a status line and the key bar."""

from collections.abc import Callable, Collection, Sequence

from rich.console import Console
from rich.control import Control
from rich.text import Text

from svt.review import terminal
from svt.review.typesetting import Lines

FRAME_ROWS = 3
_NARROWEST, _LOWEST = 40, 10


class View:
    """A page, and how far it has been read. It is laid out again when the size changes."""

    def __init__(self, lay_out: Callable[[int, int], Lines]) -> None:
        self._lay_out = lay_out
        self._width = 0
        self._rows = 1
        self._lines: Lines = []
        self._shown = 0
        self.above = 0
        self.end_was_shown = False

    def invalidate(self) -> None:
        self._width = 0

    def window(self, width: int, rows: int) -> Lines:
        if (width, rows) != (self._width, self._rows):
            self._width, self._rows, self._lines = width, rows, self._lay_out(width, rows)
            self._shown = len(self._lines) if self.end_was_shown else 0
        # No key skips lines that have not been shown yet.
        self.above = max(min(self.above, self._shown, len(self._lines) - rows), 0)
        self._shown = max(self._shown, self.above + rows)
        self.end_was_shown |= not self.below
        return self._lines[self.above : self.above + rows]

    @property
    def below(self) -> int:
        return max(len(self._lines) - self.above - self._rows, 0)

    def scroll(self, keys: Sequence[str]) -> bool:
        """Scroll and return True if these are all scroll keys. A wheel sends several at once."""
        page, whole = max(self._rows - 2, 1), len(self._lines)
        steps = {
            **dict.fromkeys((terminal.DOWN, "j"), 1),
            **dict.fromkeys((terminal.UP, "k"), -1),
            **dict.fromkeys((terminal.PAGE_DOWN, " "), page),
            **dict.fromkeys((terminal.PAGE_UP, "b"), -page),
            terminal.END: whole,
            terminal.HOME: -whole,
        }
        if not all(key in steps for key in keys):
            return False
        self.above = max(self.above + sum(steps[key] for key in keys), 0)
        return True


class Screen:
    def __init__(self, console: Console) -> None:
        self._console = console
        self._drawn: list[Text] = []
        self._size = console.size

    @property
    def width(self) -> int:
        """One short of the terminal's, since writing in the last column may scroll it."""
        return self._console.size.width - 1

    def fit(self, view: View) -> Lines | None:
        """The visible part of the page, or None if the terminal is too small."""
        width, height = self._console.size
        if width < _NARROWEST or height < _LOWEST:
            return None
        return view.window(self.width, height - FRAME_ROWS)

    def draw(self, title: Text, tally: Text, view: View, status: Text, keys: Text) -> None:
        """Redraws only the rows that changed."""
        size, width = self._console.size, self.width
        if size != self._size:
            self.invalidate()
        self._size = size
        if (body := self.fit(view)) is None:
            rows = [Text("Too small: enlarge, or q")]
        else:
            body += [Text()] * (size.height - FRAME_ROWS - len(body))
            more = Text(f"↑ {view.above}" if view.above else "", "dim")
            if view.below:
                more += Text(f"  ↓ {view.below} more: space", "bold yellow")
            fits = title.cell_len + tally.cell_len < width
            top = _spread(title, tally if fits else Text(), width)
            top.stylize("reverse")
            status = status.copy()
            status.truncate(width - more.cell_len - 1, overflow="ellipsis")
            rows = [top, *body, _spread(status, more, width), keys]
        with self._console:
            if not self._drawn:
                self._console.clear()
            for number, row in enumerate(rows):
                row = row.copy()
                row.truncate(width, overflow="ellipsis", pad=True)
                rows[number] = row
                if self._drawn[number : number + 1] != [row]:
                    self._console.control(Control.move_to(0, number))
                    self._console.print(row, end="", soft_wrap=True)
        self._drawn = rows

    def invalidate(self) -> None:
        """Redraw everything next time: another program may have written to the screen."""
        self._drawn = []

    def clear_last_row(self) -> None:
        """Clear the last row for another program's prompt."""
        self._console.control(Control.move_to(0, self._size.height - 1))
        self._console.print(" " * self.width, end="", soft_wrap=True)
        self._console.control(Control.move_to(0, self._size.height - 1))
        self.invalidate()


def _spread(left: Text, right: Text, width: int) -> Text:
    return Text.assemble(left, " " * (width - left.cell_len - right.cell_len), right)


def key_bar(*keys: tuple[str, str], off: Collection[str] = ()) -> Text:
    """`off` are the keys to show as disabled."""
    bar = Text()
    for key, meaning in keys:
        bar.append(key, "dim" if key in off else "bold cyan")
        bar.append(f" {meaning}  ", "dim" if key in off else "")
    bar.rstrip()
    return bar

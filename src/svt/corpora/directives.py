"""Reads an Xpect test: a model whose comments hold a setup and expectations."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass

from svt.corpora.corpus import Unusable
from svt_adapters.model.tokens import LINE_BREAK, Token, tokens

_MARK = re.compile(r"\bXPECT(_SETUP)?\b")
_HEAD = re.compile(r"\s*(!|FIXME\b)?\s*(\w*)(?:\s*at\s+(\S+?)(?=\s|--|\Z))?\s*(?:-{2,}>?)?")
_FILE = re.compile(
    r'\b(ThisFile)\b|\bFile\s*(?:"([^"]*)"\s*)?\{\s*(?:from\s*=\s*"([^"]*)"\s*)?\}|\bFile\b'
)
_MARKED_TEXT = re.compile(r'" at "(.*)"')


@dataclass(frozen=True)
class Directive:
    """`XPECT kind at target --> expectation`, in a comment that ends at the offset `end`.

    One that is switched off, or is only mentioned in a remark, is not `in_force`.
    """

    kind: str
    target: str | None
    expectation: str
    in_force: bool
    line: int
    end: int


class XpectTest:
    """`model` is the text with the setup and directives blanked, line for line."""

    def __init__(self, text: str) -> None:
        self._line_starts = [0, *(match.end() for match in LINE_BREAK.finditer(text))]
        all_tokens = tokens(text)
        self._code = [token for token in all_tokens if token.is_code]
        marked = [token for token in all_tokens if not token.is_code and _MARK.search(token.text)]
        self._setups = [token.text for token in marked if "XPECT_SETUP" in token.text]
        self.directives = [d for comment in marked for d in self._directives(comment)]
        self.model = _blank(text, marked)

    def setup_files(self) -> list[str | None]:
        """The paths that the setup loads, once each and in order. None is the test itself."""
        if not self._setups:
            raise Unusable("it has no XPECT_SETUP")
        setup, end, _ = self._setups[0].partition("XPECT_SETUP")[2].partition("END_SETUP")
        if not end:
            raise Unusable("its XPECT_SETUP has no END_SETUP")
        setup = "".join(token.text + " " for token in tokens(setup) if token.is_code)
        paths: list[str | None] = []
        for this, name, source in _FILE.findall(setup):
            if not (this or name or source):
                raise Unusable("its setup names a File in a form that svt cannot read")
            paths.append(source or name or None)
        return list(dict.fromkeys([*paths, None]))

    def lines_meant(self, directive: Directive) -> Iterator[tuple[int, int]]:
        """The next line of code, to the end of each piece of text that the directive marks."""
        index = bisect_left(self._code, directive.end, key=lambda token: token.start)
        if index == len(self._code):
            raise Unusable(f"no code follows the directive on line {directive.line}")
        first = self._line(self._code[index].start)
        marked = _MARKED_TEXT.findall(directive.expectation)
        for text in marked or [""]:
            yield first, self._last_line(index, [t.text for t in tokens(text) if t.is_code])

    def _last_line(self, index: int, wanted: list[str]) -> int:
        first = self._line(self._code[index].start)
        while wanted and index < len(self._code) and self._line(self._code[index].start) == first:
            run = self._code[index : index + len(wanted)]
            if [token.text for token in run] == wanted:
                return self._line(run[-1].start)
            index += 1
        return first

    def _line(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def _directives(self, comment: Token) -> Iterator[Directive]:
        text = comment.text.removesuffix("*/")
        marks = list(_MARK.finditer(text))
        for mark, end in zip(marks, [m.start() for m in marks[1:]] + [len(text)], strict=False):
            if mark[1] or not (head := _HEAD.match(text, mark.end(), end)):
                continue
            before = LINE_BREAK.split(text[max(0, mark.start() - 200) : mark.start()])[-1]
            expectation = LINE_BREAK.sub("\n", text[head.end() : end])
            yield Directive(
                kind=head[2],
                target=head[3],
                expectation=expectation.strip().removesuffix("---").strip(),
                in_force=not head[1] and bool(re.fullmatch(r"\s*(//\*?|/?\*+)?\s*", before)),
                line=self._line(comment.start + mark.start()),
                end=comment.end,
            )


def _blank(text: str, comments: list[Token]) -> str:
    parts, position = [], 0
    for comment in comments:
        # Leave a space, so that two tokens, or a CR and an LF, are not joined.
        parts += [text[position : comment.start], re.sub(r"[^\r\n]+", " ", comment.text)]
        position = comment.end
    return "".join(parts) + text[position:]

"""Keeping users' and tools' text as text in Markdown."""

import re
from urllib.parse import quote

from svt.text import one_line, visible

_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}
_ACTIVE = re.compile(r"[\\`*\[\]|~$<>&]|(?<![^\W_])_|_(?![^\W_])|^[-+=#]|#$|(?<=\d)[.)](?= |$)")
_LONGEST_BLOCK = 6000


class Markdown(str):
    """Text that is already Markdown."""


def inline(value: object) -> Markdown:
    """Safe in a paragraph, a heading, a quotation or a table's cell."""
    if isinstance(value, Markdown):
        return value
    text = "" if value is None else one_line(str(value))

    def escape(match: re.Match[str]) -> str:
        # Only a number that starts the text could start a list.
        if match[0] in ".)" and not text[: match.start()].isdigit():
            return match[0]
        return _ENTITIES.get(match[0], "\\" + match[0])

    return Markdown(_ACTIVE.sub(escape, text))


def fenced(content: str | bytes, language: str = "text") -> Markdown:
    """A code block whose fence is longer than any in its content."""
    text = content.decode(errors="backslashreplace") if isinstance(content, bytes) else content
    rest = len(text) - _LONGEST_BLOCK
    text = visible(text[:_LONGEST_BLOCK]).rstrip("\n")
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    cut = f"\n\n{rest:,} more characters are left out here." if rest > 0 else ""
    return Markdown(f"{fence}{language}\n{text}\n{fence}{cut}")


def is_web_address(url: str) -> bool:
    return bool(re.fullmatch(r"https?://[^\s/]+\S*", url, re.IGNORECASE)) and url.isprintable()


def web_link(label: str, url: str) -> Markdown:
    """A link, but only to the web."""
    if not is_web_address(url):
        return inline(f"{label} ({url})")
    return Markdown(f"[{inline(label)}]({quote(url, safe=':/?#@=&%+,;')})")

"""Escape text from users and tools for Markdown."""

import functools
import re
from urllib.parse import quote

from svt.text import one_line, visible

_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}
# GitHub makes links, mentions and emoji of such words, escaped or not, unless they are code.
# Left bare, the qualified name `Road::car::wheel` would get a picture of a car.
_WORD = r"[\w:@./+%?=&#-]"
_LINKED = rf"(?<!{_WORD})(?={_WORD}*?(?::[a-z+-][\w+-]*:|@\w|://|www\.|#\d)){_WORD}*[\w/+-]"
_ACTIVE = re.compile(
    rf"(?P<word>{_LINKED})|[\\`*\[\]|~$<&]|(?<![^\W_])_|_(?![^\W_])|^[-+=#>]|#$|(?<=\d)[.)](?= |$)"
)
# Most ids, hashes and times, which are much quicker to recognise than to search.
_PLAIN = re.compile(r"[A-Za-z0-9][A-Za-z0-9 ,;-]*+(?:(?<=\d)[.:]\d[A-Za-z0-9 ,;-]*+)*")
LONGEST = 6000


class Markdown(str):
    """Text that is already Markdown."""


def inline(value: object, longest: int = LONGEST) -> Markdown:
    """Escape for use in a paragraph, heading, quotation or table cell."""
    if type(value) is str:
        return _escaped(value, longest)
    if isinstance(value, Markdown):
        return value
    if isinstance(value, int):
        return Markdown(value)
    return _escaped("" if value is None else str(value), longest)


@functools.lru_cache(4096)
def _escaped(value: str, longest: int) -> Markdown:
    """Cached, since every case's page repeats the same pins and sentences."""
    text = one_line(value)
    if len(text) > longest:
        text = f"{text[:longest]}… ({len(text) - longest:,} more characters)"

    if _PLAIN.fullmatch(text):
        return Markdown(text)

    def escape(match: re.Match[str]) -> str:
        if match["word"]:
            return f"`{match[0]}`"
        # Only a number that starts the text could start a list.
        if match[0] in ".)" and not text[: match.start()].isdigit():
            return match[0]
        return _ENTITIES.get(match[0], "\\" + match[0])

    return Markdown(_ACTIVE.sub(escape, text))


def fenced(content: str | bytes, language: str = "text", longest: int = LONGEST) -> Markdown:
    """A code block whose fence is longer than any in its content."""
    text = content.decode(errors="backslashreplace") if isinstance(content, bytes) else content
    rest = len(text) - longest
    text = visible(text[:longest]).rstrip("\n")
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    cut = f"\n\n{rest:,} more characters are left out here." if rest > 0 else ""
    return Markdown(f"{fence}{language}\n{text}\n{fence}{cut}")


def is_web_address(url: str) -> bool:
    return bool(re.fullmatch(r"https?://[^\s/]+\S*", url, re.IGNORECASE)) and url.isprintable()


def web_link(label: str, url: str) -> Markdown:
    """A link if the URL is http(s), otherwise plain text."""
    if not is_web_address(url):
        return inline(f"{label} ({url})")
    # Markdown reads character references even in an address.
    address = re.sub(r"&(?=#?\w+;)", "&amp;", quote(url, safe=":/?#@=&%+,;"))
    return Markdown(f"[{inline(label)}]({address})")

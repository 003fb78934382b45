"""Removes this machine's paths from a tool's output, so that it is the same everywhere."""

import contextlib
import json
import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote

from svt_adapters.model.tokens import decode, encode
from svt_adapters.protocol import Interrupted, Output

# Except on Windows, a backslash after a folder begins a JSON escape.
_SLASH = r"[/\\]+" if os.name == "nt" else "/+"


def scrub(text: str, places: Mapping[Path, str]) -> str:
    """Replace each path in `places` with its short name, in plain, JSON or URI form.

    With an empty name, paths inside the place (or a case's folder there) become relative.
    A name that ends in `/` applies only to paths inside the place.
    """
    for place in sorted(places, key=lambda path: len(str(path)), reverse=True):
        plain, posix, name = str(place), place.as_posix(), places[place]
        escaped = (json.dumps(plain, ensure_ascii=ascii_)[1:-1] for ascii_ in (True, False))
        for spelling in dict.fromkeys([*escaped, plain, posix, quote(encode(posix), safe="/:")]):
            if spelling not in text:
                continue
            if not name:
                text = re.sub(rf"{re.escape(spelling)}{_SLASH}(?:case-\d+{_SLASH})?", "", text)
            short = (name or ".").replace("\\", r"\\")
            end = _SLASH if name.endswith("/") else r"(?![\w-])"
            text = re.sub(re.escape(spelling) + end, short, text)
    return text


def scrubbed(output: Output, places: Mapping[Path, str]) -> Output:
    stdout, stderr = (encode(scrub(decode(s), places)) for s in (output.stdout, output.stderr))
    return replace(output, stdout=stdout, stderr=stderr)


@contextlib.contextmanager
def scrubbing(places: Mapping[Path, str]) -> Iterator[None]:
    """Scrubs the output that an `Interrupted` carries."""
    try:
        yield
    except Interrupted as stopped:
        raise type(stopped)(stopped.reason, scrubbed(stopped.output, places)) from None

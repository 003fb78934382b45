"""The editions of the specifications that svt knows, and a name for any other PDF."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import yaml

from svt.resources import shipped
from svt.specs.extraction import cover_text
from svt.text import one_line

_NUMBER = re.compile(r"Document Number:\s*(\S+)", re.IGNORECASE)
_DATE = re.compile(r"^Date:\s*(.+)", re.IGNORECASE | re.MULTILINE)
_IMPRINT = re.compile(r"An OMG.* Publication")
_END_OF_TITLE = re.compile(r"_{5,}|^(?:OMG Document Number|Date):", re.IGNORECASE | re.MULTILINE)
_LONGEST_TITLE = 120


@dataclass(frozen=True)
class Edition:
    """One exact file. `where` tells a person how to get it; `url` is for a download."""

    id: str
    number: str
    title: str
    sha256: str
    local_path: str
    url: str | None
    where: str
    page_offset: int | None


@cache
def editions() -> tuple[Edition, ...]:
    entries = yaml.safe_load(shipped("sources", "documents.yaml").read_bytes())
    return tuple(Edition(**entry) for entry in entries)


def identify(path: Path) -> str:
    """What the cover says that the document is. Refuses a file that is not a readable PDF."""
    cover = cover_text(path)
    heading = _END_OF_TITLE.split(_IMPRINT.sub("", cover).lstrip("_\n "))[0]
    title = one_line(re.sub("[®™]", "", " ".join(heading.splitlines()[:6])))
    if len(title) > _LONGEST_TITLE:
        title = title[:_LONGEST_TITLE].rsplit(" ", 1)[0] + " ..."
    stated = [one_line(match[1])[:40] for mark in (_NUMBER, _DATE) if (match := mark.search(cover))]
    return ", ".join(filter(None, [title, *stated])) or "a PDF with no text on its cover"

"""Reading Markdown as a browser would get it, and builds of the miniature tool that differ."""

import os
import re
from urllib.parse import unquote

from markdown_it import MarkdownIt

from desk import MINIATURE

MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])
RENEW = bool(os.environ.get("SVT_RENEW"))


def tokens(text):
    for token in MARKDOWN.parse(text):
        yield token
        yield from token.children or ()


def plain(token):
    return "".join(each.content for each in token.children if each.type in ("text", "code_inline"))


def shown(text):
    """What a reader sees, a line for each paragraph, heading, item or cell."""
    found = (t for t in MARKDOWN.parse(text) if t.type in ("inline", "fence"))
    return "\n".join(plain(each) if each.type == "inline" else each.content for each in found)


def section(text, title):
    return re.search(rf"^#+ {title}\n(.*?)(?=^##+ |\Z)", text, re.MULTILINE | re.DOTALL)[1]


def table(text):
    """The rows of the first table, by their first cell, each as a mapping from the headings."""
    head, *body = rows(text)
    return {row[0]: dict(zip(head, row, strict=True)) for row in body}


def rows(text):
    """The first table's rows, headings first, each as a list of its cells."""
    found = []
    for token in MARKDOWN.parse(text):
        if token.type == "table_close":
            break
        if token.type == "tr_open":
            found.append([])
        elif token.type == "inline" and found:
            found[-1].append(plain(token))
    return found


def findings(text):
    """The Markdown of each finding, by the title of its section and then by its own title."""
    sections = {}
    for part in re.split(r"^## ", text, flags=re.MULTILINE)[1:]:
        title, *each = re.split(r"^### \d+\. ", part, flags=re.MULTILINE)
        if each:
            sections[title.partition("\n")[0]] = {shown(e.partition("\n")[0]): e for e in each}
    return sections


def links(text):
    return [each.attrs["href"] for each in tokens(text) if each.type == "link_open"]


def broken_links(folder, pattern="**/*.md"):
    broken = []
    for page in folder.glob(pattern):
        text = page.read_text(encoding="utf-8")
        for link in (each for each in links(text) if not each.startswith("https://")):
            name, _, anchor = unquote(link).partition("#")
            target = page.parent / name if name else page
            if not target.exists() or (anchor and anchor not in _anchors(target)):
                broken.append((page.name, link))
    return broken


def _anchors(page):
    titles = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in titles]


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def build(folder, name, rejects):
    """The miniature tool, but for that it finds fault with any line that holds `rejects`."""
    source = MINIATURE.read_text(encoding="utf-8")
    changed = source.replace('"Missing" in line', f'"Missing" in line or {rejects!r} in line')
    assert changed != source
    (folder / name).write_text(changed, encoding="utf-8")
    return folder / name

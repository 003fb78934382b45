"""The report as one self-contained HTML page that works offline and cannot fetch anything."""

import base64
import functools
import hashlib
import re
from collections.abc import Iterator, Mapping
from itertools import groupby
from pathlib import Path
from urllib.parse import urlencode

import jinja2
from markupsafe import Markup, escape

from svt.reports import badges, coverage, html_data, html_lists, wording
from svt.reports.folder import TITLE
from svt.reports.report import NO_CERTIFICATION, Report
from svt.results.scope import TRIAL_NOTICE
from svt.text import plural, visible

_FOLDER = Path(__file__).parent / "templates" / "page"
_STYLES = ("page.css", "matrix.css", "evidence.css", "print.css")
_SCRIPTS = (
    *("elements.js", "address.js", "matrix.js", "lists.js"),
    *("evidence.js", "panel.js", "page.js"),
)


def pages(report: Report) -> Iterator[tuple[str, bytes]]:
    """Each file by its relative path, the page first."""
    style, script = _joined(_STYLES), _joined(_SCRIPTS)
    all_badges, data = list(badges.badges(report)), html_data.DataBlocks(report)
    tools = groupby(report.headings, key=lambda label: label.version.implementation)
    page = _templates().get_template("page.html")
    text = page.render(
        report=report,
        scope=report.scope,
        tools={name: list(headings) for name, headings in tools},
        badges=all_badges,
        cases=data.cases,
        used=data.used,
        policy=_policy(style, script),
        style=Markup(style),
        script=Markup(script),
        blocks={name: Markup(text) for name, text in data.blocks().items()},
    )
    yield f"{report.name}.html", text.encode()
    yield from ((badge.path, badge.svg) for badge in all_badges)


def _joined(names: tuple[str, ...]) -> str:
    return "\n".join((_FOLDER / name).read_text(encoding="utf-8") for name in names)


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()


def _policy(style: str, script: str) -> str:
    """The Content Security Policy: only our style and script run, and text cannot become markup."""
    style_hash = _base64(hashlib.sha256(style.encode()).digest())
    script_hash = _base64(hashlib.sha256(script.encode()).digest())
    return (
        f"default-src 'none'; style-src 'sha256-{style_hash}'; script-src 'sha256-{script_hash}';"
        " img-src data:; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )


def _shares(tally: Mapping[str, int]) -> Iterator[tuple[str, str, str]]:
    """Each outcome's part of a bar: its name, where it starts, and its width."""
    start, total = 0, sum(tally.get(name, 0) for name in wording.SIGNS)
    for name in wording.SIGNS:
        if count := tally.get(name):
            yield name, f"{start / total:.2%}", f"{count / total:.2%}"
            start += count


def _address(view: str, **values: object) -> str:
    """A URL fragment that the page's script can route to."""
    return "#" + urlencode({"view": view} | {k: visible(str(v)) for k, v in values.items()})


def _prose(text: str) -> Markup:
    """Text in which `backticks` mark code. elements.js has the same function."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(visible(text)))))


def _finalize(value: object) -> str:
    return value if isinstance(value, Markup) else "" if value is None else visible(str(value))


@functools.cache
def _templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_FOLDER),
        autoescape=True,
        finalize=_finalize,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"base64": _base64, "plural": plural, "prose": _prose, "shares": _shares}
    environment.globals |= {
        "address": _address,
        "coverage": coverage,
        "html_data": html_data,
        "lists": html_lists,
        "wording": wording,
        "NO_CERTIFICATION": NO_CERTIFICATION,
        "TITLE": TITLE,
        "TRIAL_NOTICE": TRIAL_NOTICE,
    }
    return environment

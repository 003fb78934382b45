"""A forest plot of an analysis, as SVG."""

from html import escape
from typing import Any

from svt.studies.analysis import groups, interval_name
from svt.text import one_line

_WIDTH, _LEFT, _RIGHT, _TOP, _ROW = 760, 230, 630, 72, 28
_AXIS_LIMITS = (0.02, 0.05, 0.1, 0.2, 0.5, 1.0)


def _text(x: float, y: float, words: str, anchor: str = "start", most: int = 100) -> str:
    words = one_line(words)
    words = words if len(words) <= most else f"{words[: most - 1]}…"
    return f'<text x="{x:.1f}" y="{y}" text-anchor="{anchor}">{escape(words)}</text>'


def _line(x1: float, y1: float, x2: float, y2: float, colour: str, width: int = 1) -> str:
    ends = f'x1="{x1:.1f}" y1="{y1}" x2="{x2:.1f}" y2="{y2}"'
    return f'<line {ends} stroke="{colour}" stroke-width="{width}"/>'


def forest(analysis: dict[str, Any]) -> bytes:
    rows = groups(analysis)
    drawn = [abs(v) for _, row in rows for v in (row["difference"] or 0, *(row["interval"] or ()))]
    limit = next((limit for limit in _AXIS_LIMITS if max(drawn) <= limit), 1.0)
    bottom = _TOP + _ROW * len(rows)

    def x(value: float) -> float:
        return _LEFT + (_RIGHT - _LEFT) * (value + limit) / (2 * limit)

    title = f"Study {analysis['id']}: {analysis['status']}"
    parts = [
        f"<title>{escape(title)}</title>",
        '<rect width="100%" height="100%" fill="white"/>',
        f'<g font-weight="bold" font-size="15">{_text(16, 26, title, most=80)}</g>',
        _text(16, 48, f"{analysis['treatment']} minus {analysis['control']}"),
    ]
    for tick in (-limit, -limit / 2, 0, limit / 2, limit):
        parts.append(_line(x(tick), _TOP - 6, x(tick), bottom, "#ddd" if tick else "#555"))
        parts.append(_text(x(tick), bottom + 16, f"{tick:g}", "middle"))
    for number, (name, row) in enumerate(rows):
        y, colour = _TOP + _ROW * number + _ROW // 2, "#667" if number else "#0b5cad"
        parts.append(_text(16, y + 4, name, most=22))
        parts.append(_text(_LEFT - 12, y + 4, f"n={row['pairs']}", "end"))
        if row["interval"]:
            parts.append(_line(x(row["interval"][0]), y, x(row["interval"][1]), y, colour, 2))
        if row["pairs"]:
            centre = x(row["difference"])
            parts.append(f'<circle cx="{centre:.1f}" cy="{y}" r="4" fill="{colour}"/>')
        p_value = f"p = {row['p']:.3g}" if row["pairs"] else "no pairs"
        parts.append(_text(_RIGHT + 16, y + 4, p_value))
    caption = f"Mean difference in score, with its {interval_name(analysis)} where there is one"
    parts.append(_text(x(0), bottom + 38, caption, "middle"))
    size = f'width="{_WIDTH}" height="{bottom + 52}" viewBox="0 0 {_WIDTH} {bottom + 52}"'
    style = 'role="img" font-family="sans-serif" font-size="13"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {size} {style}>'
    return "\n".join([opening, *parts, "</svg>", ""]).encode()

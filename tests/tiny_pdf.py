"""Writes small PDFs that are laid out like a specification.

    write_pdf(path, ["# 1 Scope\\nA kiln must have a door.", "# 2 Trays\\n(Informative)\\n..."])

Each string is a page and each of its lines a line. A line that starts with "# " is a heading,
which also enters the outline; "## " is an unnumbered one inside a clause. `SCAN` is a page that
holds only a picture.
"""

from reportlab.lib.pagesizes import letter
from reportlab.pdfgen.canvas import Canvas

SCAN = object()


def write_pdf(
    path,
    pages,
    *,
    front=(),
    footer="Kiln Language v1.0 {}",
    footer_first=False,
    outline=True,
    password=None,
):
    """`front` is pages without a footer before page 1. `footer` is a format, or None."""
    canvas = Canvas(str(path), pagesize=letter, invariant=True, encrypt=password)
    depth = -1
    for number, page in enumerate([*front, *pages], 1 - len(front)):
        if page is SCAN:
            canvas.rect(72, 72, 400, 600, fill=True)
            canvas.showPage()
            continue
        canvas.setFont("Helvetica", 9)
        lines = [(700 - 12 * row, line) for row, line in enumerate(page.split("\n"))]
        if footer and number > 0:
            lines.insert(0 if footer_first else len(lines), (36, footer.format(number)))
        for height, line in lines:
            if line.startswith(("# ", "## ")):
                marks, line = line.split(" ", 1)
                if outline:
                    depth = min(depth + 1, line.split()[0].count(".") + len(marks) - 1)
                    canvas.bookmarkPage(key := f"{number}:{height}")
                    canvas.addOutlineEntry(line, key, depth)
            canvas.drawString(54, height, line)
        canvas.showPage()
    canvas.save()
    return path

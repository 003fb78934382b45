"""The catalogue of the Kernel Function Library: what KerML 9.4 declares with `function`.

Only names, clauses and pages come from the PDF. To make `sources/functions.tsv` again, keeping
the reasons in it:

    python -m svt.specs.functions KERML_PDF
"""

import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from svt.errors import Refusal, SvtError
from svt.resources import shipped
from svt.specs.editions import editions
from svt.specs.folding import Span
from svt.specs.outline import lineage
from svt.specs.pdf import Spec

DOCUMENT = "formal-2026-03-01"
_LIBRARY = "9.4"
_FILE = "functions.tsv"
_HEADER = ("function", "clause", "page", "abstract", "model-written reason")
_HEAD = r"\bfunction(?:\s*['‘’](?P<quoted>[^'‘’\s]+)['‘’]|\s+(?P<plain>\w+))"
_PRINTED = re.compile(
    rf"^(?P<abstract>abstract )?{_HEAD}(?=\s*(?:\{{|:>|specializes\b))", re.MULTILINE
)
_QUOTED = re.compile(_HEAD)


@dataclass(frozen=True)
class Function:
    """A function or an operator. `reason` says why it has no case, in a model's words."""

    package: str
    name: str
    clause: str
    page: int
    is_abstract: bool
    reason: str | None = None

    def __str__(self) -> str:
        return f"{self.package}::{self.name}"

    @property
    def package_clause(self) -> str:
        return self.clause.rpartition(".")[0]


@cache
def catalogue() -> tuple[Function, ...]:
    """Every function, in the order of the document."""
    return tuple(read(shipped("sources", _FILE).read_text(encoding="utf-8")))


def read(text: str) -> Iterator[Function]:
    for line in filter(None, text.splitlines()[1:]):
        qualified, clause, page, abstract, *rest = line.split("\t")
        package, _, name = qualified.partition("::")
        reason = " ".join(rest).strip() or None
        yield Function(package, name, clause, int(page), abstract == "yes", reason)


def table(functions: Iterable[Function]) -> str:
    rows = (
        (str(f), f.clause, str(f.page), "yes" if f.is_abstract else "no", f.reason or "")
        for f in functions
    )
    return "".join("\t".join(row).rstrip() + "\n" for row in (_HEADER, *rows))


def declared_in(quote: str) -> set[str]:
    """The names of the functions whose declarations the quote holds."""
    return {head["quoted"] or head["plain"] for head in _QUOTED.finditer(quote)}


def extract(spec: Spec, reasons: Mapping[str, str | None]) -> Iterator[Function]:
    """`reasons` are by qualified name."""
    titles = {clause.number: clause.title for clause in spec.clauses}
    for clause in spec.clauses:
        if _LIBRARY not in lineage(clause.number) or clause.title != "Elements":
            continue
        package = titles[clause.number.rpartition(".")[0]].replace(" ", "")
        for head in _PRINTED.finditer(spec.text, *clause.span):
            name, page = head["quoted"] or head["plain"], spec.page_label(Span(*head.span()))
            reason = reasons.get(f"{package}::{name}")
            yield Function(package, name, clause.number, int(page), bool(head["abstract"]), reason)


def regenerate(pdf: Path) -> None:
    reasons = {str(function): function.reason for function in catalogue()}
    spec, edition = Spec.open(pdf), next(e for e in editions() if e.id == DOCUMENT)
    if spec.sha256 != edition.sha256:
        raise Refusal(f"{pdf} is not {DOCUMENT}", f"get it from {edition.where}")
    text = table(extract(spec, reasons))
    shipped("sources", _FILE).write_text(text, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("usage: python -m svt.specs.functions KERML_PDF")
    try:
        regenerate(Path(sys.argv[1]))
    except SvtError as error:
        sys.exit(f"error: {error}" + (f"\nhint:  {error.hint}" if error.hint else ""))

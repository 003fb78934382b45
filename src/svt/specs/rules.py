"""The catalogue of the specifications' named constraints, and the headings of their clauses.

Only names, clause numbers, headings and pages ship with svt. A rule's prose is read from the
user's own PDF. To make `sources/rules.tsv` and `sources/clauses.tsv` again:

    python -m svt.specs.rules FOLDER_OF_PDFS
"""

import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import astuple, dataclass
from difflib import get_close_matches
from functools import cache
from pathlib import Path

from svt.errors import Refusal, SvtError
from svt.resources import shipped
from svt.specs.editions import editions
from svt.specs.folding import Span
from svt.specs.outline import Clause, lineage
from svt.specs.pdf import Spec
from svt.text import one_line

_KINDS = ("validate", "check", "derive")
_NAME = re.compile(rf"^((?:{'|'.join(_KINDS)})[A-Z]\w+) *$", re.MULTILINE)
# The tables of 8.4 repeat the names, so only the abstract syntax is read.
_ABSTRACT_SYNTAX = "8.3"
_SHIPPED_DEPTH = 3
_PROSE = re.compile(r"(?:\(?[A-Z]\w*[,.]?|•|\d\.) [^=]")
_OCL = re.compile(r"->|<>|\w\(|\w\.[a-z]{2}|^\w+ ?=|^(?:let|not|if) |\bimplies\b|^is[A-Z]\w+ and$")


@dataclass(frozen=True)
class Rule:
    """A named constraint. `page` is the printed page on which its name stands."""

    document: str
    name: str
    clause: str
    page: int

    @property
    def kind(self) -> str:
        """Tools should report "validate" rules, may ignore "check" and shall enforce "derive"."""
        return next(kind for kind in _KINDS if self.name.startswith(kind))


@cache
def catalogue() -> tuple[Rule, ...]:
    """Every rule, in the order of the documents."""
    return tuple(Rule(d, name, clause, int(page)) for d, name, clause, page in _rows("rules.tsv"))


def find_rule(name: str, document: str | None = None) -> Rule:
    """The rule of this name, in any letter case."""
    wanted = name.strip().casefold()
    named = [rule for rule in catalogue() if rule.name.casefold() == wanted]
    for rule in named:
        if document is None or rule.document == document.casefold():
            return rule
    if named:
        raise Refusal(
            f"the rule {named[0].name} is in {named[0].document}, not in {one_line(document or '')}"
        )
    names = {rule.name.casefold(): rule.name for rule in catalogue()}
    holding = [key for key in names if wanted and wanted in key]
    near = list(dict.fromkeys(holding + get_close_matches(wanted[:200], names, n=5)))[:5]
    raise Refusal(
        f"no rule is named '{one_line(name)}'",
        f"did you mean {', '.join(names[key] for key in near)}?"
        if near
        else "a rule's name starts with validate, check or derive",
    )


def clauses(document: str) -> tuple[tuple[str, str], ...]:
    """Number and title, in order, of each clause that is at most three deep or holds rules."""
    return tuple(_titles().get(document, {}).items())


def clause_title(document: str, clause: str) -> str | None:
    return _titles().get(document, {}).get(clause)


def extract_rules(spec: Spec, document: str) -> tuple[Rule, ...]:
    """The rules that the PDF defines: each is a name alone on a line in clause 8.3."""
    return tuple(
        Rule(document, name[1], clause.number, int(page))
        for clause in spec.clauses
        if _ABSTRACT_SYNTAX in lineage(clause.number)
        for name, _ in _definitions(spec, clause)
        if (page := spec.page_label(Span(*name.span(1)))).isdigit()
    )


def rule_sentence(spec: Spec, rule: Rule) -> str:
    """The rule's prose, on one line, or its OCL if it has no prose.

    It may stand on the page after the rule's name, so take the page from `check_quote`.
    """
    for clause in spec.clauses:
        for name, prose, ocl in rule_bodies(spec, clause):
            if name == rule.name:
                text = spec.readable(prose) or spec.readable(ocl)
                return " ".join(text.split()) or rule.name
    raise Refusal(f"this PDF does not define {rule.name}", f"use the PDF of {rule.document}")


def rule_stated_at(spec: Spec, span: Span) -> str | None:
    """The name of the rule whose prose holds this passage."""
    clause = spec.clause_at(span.start)
    bodies = rule_bodies(spec, clause) if clause else ()
    return next((name for name, prose, _ in bodies if prose.start <= span.start < prose.end), None)


def rule_bodies(spec: Spec, clause: Clause) -> Iterator[tuple[str, Span, Span]]:
    """The name, the prose and the OCL of each rule in a clause. Either span may be empty."""
    if _ABSTRACT_SYNTAX in lineage(clause.number):
        for name, body in _definitions(spec, clause):
            lines = spec.text[body.start : body.end].split("\n")
            end = body.start + len("\n".join(_prose(lines)))
            yield name[1], Span(body.start, end), Span(end, body.end)


def _definitions(spec: Spec, clause: Clause) -> Iterator[tuple[re.Match[str], Span]]:
    names = list(_NAME.finditer(spec.text, *clause.span))
    ends = [name.start() for name in names[1:]] + [clause.span.end]
    for name, end in zip(names, ends, strict=False):
        yield name, Span(name.end() + 1, end)


def _prose(lines: list[str]) -> list[str]:
    """The lines above the OCL. Some prose lacks its last full stop, so that cannot decide."""
    if not _PROSE.match(lines[0]):
        return []
    for count, line in enumerate(lines):
        following = "".join(lines[count + 1 : count + 2])
        if line.rstrip().endswith(".") and not _PROSE.match(following):
            return lines[: count + 1]
    return lines[: next((n for n, line in enumerate(lines) if n and _OCL.search(line)), None)]


@cache
def _titles() -> dict[str, dict[str, str]]:
    titles: dict[str, dict[str, str]] = {}
    for document, clause, title in _rows("clauses.tsv"):
        titles.setdefault(document, {})[clause] = title
    return titles


def _rows(name: str) -> list[list[str]]:
    lines = shipped("sources", name).read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines[1:] if line]


def tables(specs: Iterable[tuple[str, Spec]]) -> dict[str, str]:
    """The text of the two shipped files, by name, for these documents."""
    rules: list[tuple[object, ...]] = [("document", "rule", "clause", "page")]
    headings: list[tuple[object, ...]] = [("document", "clause", "title")]
    for document, spec in specs:
        extracted = extract_rules(spec, document)
        holders = {number for rule in extracted for number in lineage(rule.clause)}
        rules += map(astuple, extracted)
        headings += (
            (document, clause.number, clause.title)
            for clause in spec.clauses
            if clause.number in holders or len(lineage(clause.number)) <= _SHIPPED_DEPTH
        )
    return {
        name: "".join("\t".join(map(str, row)) + "\n" for row in rows)
        for name, rows in (("rules.tsv", rules), ("clauses.tsv", headings))
    }


def regenerate(pdfs: Path, into: Path) -> None:
    """Write both files. Every published edition must be among the PDFs, under any name."""
    opened = {spec.sha256: spec for spec in map(Spec.open, sorted(pdfs.glob("*.[pP][dD][fF]")))}
    published = [edition for edition in editions() if edition.url]
    for edition in published:
        if edition.sha256 not in opened:
            raise Refusal(f"no PDF in {pdfs} is {edition.id}", f"get it from {edition.where}")
    for name, text in tables((e.id, opened[e.sha256]) for e in published).items():
        (into / name).write_text(text, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    try:
        regenerate(
            Path(sys.argv[1]) if sys.argv[1:] else shipped("sources", "local"), shipped("sources")
        )
    except SvtError as error:
        sys.exit(f"error: {error}" + (f"\nhint:  {error.hint}" if error.hint else ""))

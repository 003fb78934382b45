"""The shipped lists of library functions and of reserved words are those of the PDFs."""

import re

import pytest

from svt.resources import shipped
from svt.specs import functions
from svt_adapters.model.tokens import RESERVED


def test_each_function_is_listed_once_and_in_the_files_own_form():
    listed = functions.catalogue()
    assert len({str(function) for function in listed}) == len(listed)
    lines = shipped("sources", "functions.tsv").read_text(encoding="utf-8").splitlines()
    assert [line.rstrip() for line in lines] == functions.table(listed).splitlines()


def test_the_shipped_functions_are_those_that_the_pdf_declares(published):
    spec, listed = published[functions.DOCUMENT], functions.catalogue()
    reasons = {str(function): function.reason for function in listed}
    assert tuple(functions.extract(spec, reasons)) == listed
    spans = (c.span for c in spec.clauses if re.fullmatch(r"9\.4\.\d+\.2", c.number))
    text = "\n".join(spec.text[start:end] for start, end in spans)
    assert len(re.findall(r"^(?:\w+ )?function ", text, re.MULTILINE)) == len(listed)


@pytest.mark.parametrize(
    ("document", "suffix"), [("formal-2026-03-01", ".kerml"), ("formal-2026-03-02", ".sysml")]
)
def test_the_reserved_words_are_those_that_the_pdf_lists(published, document, suffix):
    printed = re.search(r"^about abstract .*? xor$", published[document].text, re.M | re.S)
    assert set(printed[0].split()) == RESERVED[suffix] - {"new"}

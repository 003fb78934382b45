"""The same promises, on the published PDFs."""

import csv
import json
import random
import re

import pytest
import rdflib

from svt.resources import shipped
from svt.specs import rules
from svt.specs.editions import editions, identify
from svt.specs.extraction import extract
from svt.specs.pdf import Spec
from svt.specs.quotes import check_quote, holds
from svt.specs.search import search

KERML, SYSML, API = "formal-2026-03-01", "formal-2026-03-02", "formal-2026-03-04"
BY_FILE = {"1-Kernel_Modeling_Language.pdf": KERML, "2a-OMG_Systems_Modeling_Language.pdf": SYSML}
SVT = rdflib.Namespace("https://w3id.org/sysmlv2-testing#")


@pytest.fixture(scope="module")
def upstream(shared):
    return rdflib.Graph().parse(shared / "upstream-ledger" / "sources" / "sources.ttl")


def test_every_labelled_quote_comes_out_right(published, shared):
    entries = json.loads((shared / "quotes.json").read_text(encoding="utf-8"))
    assert len(entries) == 27
    for entry in entries:
        spec, page = published[BY_FILE[entry["document"]]], str(entry["printed_page"])
        assert check_quote(spec, entry["quote"]).status == entry["expected"], entry
        check = check_quote(spec, entry["quote"], page, entry["clause"])
        assert check.status == entry["expected"], entry
        if check.status == "found":
            assert (check.page.split("-")[0], check.section) == (page, entry["clause"])
            assert check.normative == entry["clause"].startswith("8")


def test_the_two_upstream_citations_that_are_not_verbatim_are_caught(published, upstream):
    checks = {
        citation.split("/citation-")[1]: check_quote(
            published[KERML if "kerml" in upstream.value(citation, SVT.citesDocument) else SYSML],
            *(str(upstream.value(citation, field)) for field in (SVT.quote, SVT.page, SVT.section)),
        )
        for citation in upstream.subjects(SVT.quote)
    }
    refused = {id_: check.explanation for id_, check in checks.items() if check.status != "found"}
    assert (len(checks), len(refused)) == (6, 2)
    assert 'the quote adds "--"' in refused["remove-redefined-features"]
    assert "on page 146" in refused["remove-redefined-features"]
    assert 'the quote has "."' in refused["state-initial-via-entry-succession"]
    assert checks["assert-constraint-per-usage-evaluation"].page == "126; 447"


def test_the_editions_agree_with_the_upstream_ledger(upstream):
    known = {(e.number, e.sha256, e.local_path) for e in editions()}
    pinned = {
        tuple(str(upstream.value(d, field)) for field in (SVT.docNumber, SVT.sha256, SVT.localPath))
        for d in upstream.subjects(SVT.sha256)
    }
    assert len(pinned & known) == len(pinned) == 3


def test_the_validate_rules_equal_the_reference_list(shared):
    with (shared / "rules.tsv").open(encoding="utf-8") as file:
        _, *rows = csv.reader(file, delimiter="\t")
    listed = {rules.Rule(BY_FILE[file], name, clause, int(p)) for file, name, clause, p in rows}
    assert {rule for rule in rules.catalogue() if rule.kind == "validate"} == listed


def test_the_shipped_tables_are_what_the_pdfs_give(published):
    for name, text in rules.tables(published.items()).items():
        assert shipped("sources", name).read_text(encoding="utf-8") == text


def test_every_rules_sentence_is_found_in_its_clause_and_holds_no_ocl(published):
    only_ocl = set()
    for rule in rules.catalogue():
        spec = published[rule.document]
        sentence = rules.rule_sentence(spec, rule)
        check = check_quote(spec, sentence, f"{rule.page}-{rule.page + 1}", rule.clause)
        assert check.status == "found", rule
        if sentence[0].islower() or "->" in sentence:
            only_ocl.add(rule.name)
    assert only_ocl == {
        "validateFeaturePortionNotVariable",
        "deriveAssociationTargetType",
        "checkItemUsageSubitemSpecialization",
        "checkCalculationUsageSubcalculationSpecialization",
    }


def test_no_rule_survives_losing_its_not_or_its_must(published):
    tried = 0
    for rule in random.Random(1).sample(rules.catalogue(), 300):
        spec = published[rule.document]
        sentence = rules.rule_sentence(spec, rule)
        for false in {sentence.replace(" not ", " "), sentence.replace(" must ", " may ")}:
            if false != sentence:
                tried += 1
                assert check_quote(spec, false, None, rule.clause).status != "found", false
    assert tried > 150


@pytest.mark.parametrize(("id_", "informative"), [(KERML, "7A"), (SYSML, "7A"), (API, "B")])
def test_the_informative_clauses_are_those_that_the_document_marks(published, id_, informative):
    for clause in published[id_].clauses:
        assert clause.normative == (clause.number.split(".")[0] not in informative)
        assert published[id_].text.startswith(clause.number, clause.span.start)


@pytest.mark.parametrize("edition", editions()[:3], ids=lambda edition: edition.id)
def test_cover_and_footers_agree_with_what_is_pinned(published, published_pdfs, edition):
    path = published_pdfs[edition.id]
    assert edition.number in identify(path)
    as_if_unknown = Spec(extract(path)._replace(sha256=""))
    assert as_if_unknown.labels == published[edition.id].labels
    assert as_if_unknown.labels[edition.page_offset] == "1"
    assert edition.url.startswith(re.search(r"URL: (\S+)", as_if_unknown.text)[1])


def test_a_shortened_page_range_is_read(published):
    quote = "A Type must have at most one owned Conjugation Relationship."
    assert check_quote(published[KERML], quote, "149-50").status == "found"
    assert check_quote(published[KERML], quote, "151-52").status == "misplaced"


def test_search_leads_to_the_rule(published):
    passages = search(published[KERML], "at most one conjugation", 3)
    assert ("150", "8.3.3.1.10") in [(passage.page, passage.section) for passage in passages]


@pytest.mark.parametrize("id_", [KERML, SYSML, API])
def test_a_paste_across_a_page_break_is_found_unless_it_loses_a_word(
    published, published_pdfs, id_
):
    pages = [page.text.split("\n") for page in extract(published_pdfs[id_]).pages]
    breaks = [at for at in range(40, len(pages)) if min(len(pages[at - 1]), len(pages[at])) > 5]
    for at in random.Random(3).sample(breaks, 15):
        before, after = "\n".join(pages[at - 1][-3:]), "\n".join(pages[at][:3])
        assert holds(published[id_], f"{before}\n{after}"), at
        shortened = re.sub(r"\w+", "", after, count=1)
        assert not holds(published[id_], f"{before}\n{shortened}"), at
